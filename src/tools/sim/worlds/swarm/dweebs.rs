//! How a dweeb steers.

use rand::RngExt;

use super::memory::Memories;
use super::senses::{Sensed, Senses, away_from};
use super::spec::DweebOutput::{self, *};
use super::spec::{SIGNALS, Signal};
use super::{Behaviour, Dweeb, agent_stream, any_direction, inside};
use crate::runtime::project::ChainScratch;
use crate::tools::sim::{BoundChain, Moment, Point};

/// The outputs that weight a pull, each with its word for a view.
const PULLS: [(DweebOutput, &str); 9] = [
    (FleeBully, "bully"),
    (AvoidWall, "wall"),
    (AvoidCorner, "corner"),
    (AvoidPursued, "pursued"),
    (Momentum, "momentum"),
    (Twiddle, "twiddle"),
    (Separate, "separate"),
    (Align, "align"),
    (Cohere, "cohere"),
];

/// Buffers that one thread reuses.
#[derive(Debug, Default)]
pub struct Workspace {
    sensed: Vec<Sensed>,
    inputs: Vec<f64>,
    outputs: Vec<f64>,
    scratch: ChainScratch,
}

/// A copy of a world starts with empty buffers.
impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// One agent's decision, taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Steering {
    /// Every signal's value.
    pub signals: [f64; SIGNALS],
    /// The weighted pulls, each with a word for it. An agent that runs no fuzzy system has none.
    pub pulls: Vec<(&'static str, Point)>,
    /// The move that the pulls add up to.
    pub step: Point,
}

/// An output as the weight of a pull, kept small enough for any sum of pulls to have a length.
pub fn weight(controller: &BoundChain, outputs: &[f64], index: usize) -> f64 {
    controller.output(outputs, index).clamp(-1e100, 1e100)
}

impl Senses {
    /// Moves some dweebs.
    pub fn advance(&self, dweebs: &mut [Dweeb], controller: &BoundChain, workspace: &mut Workspace) {
        if self.params.brain == Behaviour::Flee {
            for dweeb in dweebs {
                let (distance, away) = away_from(self.bullies.nearest(dweeb.position, None), dweeb.position);
                let step = self.flee(dweeb, distance, away);
                self.take(dweeb, distance, (step.unit(), step));
            }
            return;
        }
        let Workspace { sensed, inputs, outputs, scratch } = workspace;
        sensed.clear();
        sensed.extend(dweebs.iter().map(|dweeb| self.of_dweeb(dweeb)));
        inputs.clear();
        sensed.iter().for_each(|sensed| inputs.extend(controller.inputs(&sensed.signals)));
        let width = controller.chain().output_names().len();
        outputs.resize(dweebs.len() * width, 0.0);
        controller
            .chain()
            .evaluate_batch(inputs, outputs, scratch)
            .expect("signals are finite, and there is one for each input");
        for ((dweeb, sensed), outputs) in dweebs.iter_mut().zip(sensed).zip(outputs.chunks(width)) {
            self.take(
                dweeb,
                sensed.signals[Signal::BullyDistance as usize],
                self.steer(dweeb, sensed, controller, outputs),
            );
        }
    }

    /// Moves dweebs whose design has a memory, one after another, or says why it refuses.
    pub fn advance_with(
        &self,
        memories: &mut Memories,
        dweebs: &mut [Dweeb],
        controller: &BoundChain,
    ) -> Result<(), String> {
        let (mut inputs, mut outputs) = (Vec::new(), vec![0.0; controller.design().output_names().len()]);
        for dweeb in dweebs {
            let sensed = self.of_dweeb(dweeb);
            inputs.clear();
            inputs.extend(controller.inputs(&sensed.signals));
            memories.update(dweeb.id, &inputs, &mut outputs)?;
            self.take(
                dweeb,
                sensed.signals[Signal::BullyDistance as usize],
                self.steer(dweeb, &sensed, controller, &outputs),
            );
        }
        Ok(())
    }

    /// How a dweeb is about to decide. `moment` gives its update for the design's inputs.
    pub fn explain(&self, dweeb: &Dweeb, controller: &BoundChain, moment: impl Fn(Vec<f64>) -> Moment) -> Steering {
        let sensed @ Sensed { signals, .. } = self.of_dweeb(dweeb);
        let Moment { design, inputs, before, dt } = moment(controller.inputs(&signals).collect());
        let trace = design.trace(&before, dt, &inputs);
        let Some(trace) = trace.ok().filter(|_| self.params.brain == Behaviour::Fuzzy) else {
            let step = self.flee(dweeb, signals[Signal::BullyDistance as usize], sensed.from_bully);
            return Steering { signals, pulls: Vec::new(), step };
        };
        let pulls = PULLS.map(|(output, word)| (word, self.pull(output, dweeb, &sensed, controller, &trace.outputs)));
        Steering { signals, pulls: pulls.into(), step: self.steer(dweeb, &sensed, controller, &trace.outputs).1 }
    }

    fn flee(&self, dweeb: &Dweeb, distance: f64, away: Point) -> Point {
        if distance < self.params.freeze_within {
            return Point::default();
        }
        let mut random = agent_stream(self.seed, self.step, dweeb.id);
        (if random.random::<f64>() < self.params.dweeb_twiddle { any_direction(&mut random) } else { away })
            * self.params.dweeb_speed
    }

    #[inline(always)]
    fn pull(
        &self,
        output: DweebOutput,
        dweeb: &Dweeb,
        sensed: &Sensed,
        controller: &BoundChain,
        outputs: &[f64],
    ) -> Point {
        let direction = match output {
            FleeBully => sensed.from_bully,
            AvoidWall => sensed.from_wall,
            AvoidCorner => sensed.from_corner,
            AvoidPursued => sensed.from_pursued,
            Momentum => dweeb.heading,
            Twiddle => any_direction(&mut agent_stream(self.seed, self.step, dweeb.id)),
            Separate => sensed.from_neighbour,
            Align => sensed.with_neighbours,
            Cohere => sensed.to_neighbours,
            Speed => Point::default(),
        };
        direction * weight(controller, outputs, output as usize)
    }

    /// The heading and the step that a dweeb's pulls add up to.
    #[inline(always)]
    fn steer(&self, dweeb: &Dweeb, sensed: &Sensed, controller: &BoundChain, outputs: &[f64]) -> (Point, Point) {
        let add = |sum: Point, &(output, _): &(DweebOutput, &str)| {
            sum + self.pull(output, dweeb, sensed, controller, outputs)
        };
        let heading = PULLS.iter().fold(Point::default(), add).unit();
        (heading, heading * (controller.output(outputs, Speed as usize).clamp(0.0, 1.0) * self.params.dweeb_speed))
    }

    fn take(&self, dweeb: &mut Dweeb, danger: f64, (heading, step): (Point, Point)) {
        let position = inside(dweeb.position + step, &self.params);
        *dweeb = Dweeb { id: dweeb.id, position, previous: dweeb.position, heading, danger };
    }
}
