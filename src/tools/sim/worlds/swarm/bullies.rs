//! How a bully steers.
//!
//! A plain bully heads for its target, and stops on that spot if it can reach it. One that anticipates heads for the
//! point one dweeb's step beyond its target.

use rand::RngExt;

use super::dweebs::weight;
use super::memory::Memories;
use super::senses::{Sensed, Senses};
use super::spec::BullyOutput;
use super::{Bully, Dweeb, Steering, Tactics, agent_stream, any_direction, bully_id, inside};
use crate::tools::sim::{BoundChain, Moment, Point};

/// An anticipating bully lunges this much farther than its step to land on its mark.
const LUNGE: f64 = 0.5;

/// A bully with its index, and the dweeb that is nearest to it.
#[derive(Clone, Copy)]
pub struct Pursuit<'a> {
    pub index: usize,
    pub bully: &'a Bully,
    pub target: Option<&'a Dweeb>,
}

impl Senses {
    /// Where a bully that runs no fuzzy system goes.
    pub fn chase(&self, Pursuit { index, bully, target }: Pursuit<'_>) -> Point {
        let (position, params) = (bully.position, &self.params);
        let mut random = agent_stream(self.seed, self.step, bully_id(index));
        if random.random::<f64>() < params.bully_twiddle {
            return position + any_direction(&mut random) * params.bully_speed;
        }
        let Some(target) = target.map(|dweeb| dweeb.position).filter(|_| params.bully_speed > 0.0) else {
            return position;
        };
        let (mark, reach) = match params.anticipate {
            true => {
                (inside(target + (target - position).unit() * params.dweeb_speed, params), params.bully_speed + LUNGE)
            }
            false => (target, params.bully_speed),
        };
        if target.distance(position) <= reach { mark } else { position + (mark - position).unit() * params.bully_speed }
    }

    /// Where a fuzzy bully goes and the mark that it aims at, or why its design refuses. `buffers` are for the design's inputs and outputs.
    pub fn hunt(
        &self,
        pursuit: Pursuit<'_>,
        controller: &BoundChain,
        memories: &mut Memories,
        [inputs, outputs]: &mut [Vec<f64>; 2],
    ) -> Result<(Point, Option<Point>), String> {
        let sensed = self.of_bully(pursuit.index, pursuit.bully.position, pursuit.target);
        inputs.clear();
        inputs.extend(controller.inputs(&sensed.signals));
        outputs.resize(controller.design().output_names().len(), 0.0);
        memories.update(pursuit.index as u32, inputs, outputs)?;
        let (_, step) = self.steer_bully(pursuit, &sensed, controller, outputs);
        Ok((pursuit.bully.position + step, self.mark(pursuit, controller, outputs)))
    }

    /// The place ahead of its target that a fuzzy bully aims at.
    fn mark(&self, pursuit: Pursuit<'_>, controller: &BoundChain, outputs: &[f64]) -> Option<Point> {
        let lead = weight(controller, outputs, BullyOutput::Lead as usize);
        pursuit.target.map(|target| inside(target.position + target.last_move() * lead, &self.params))
    }

    /// How a bully is about to decide. `moment` gives its update for the design's inputs.
    pub fn explain_bully(
        &self,
        pursuit: Pursuit<'_>,
        controller: &BoundChain,
        moment: impl Fn(Vec<f64>) -> Moment,
    ) -> Steering {
        let sensed @ Sensed { signals, .. } = self.of_bully(pursuit.index, pursuit.bully.position, pursuit.target);
        let Moment { design, inputs, before, dt } = moment(controller.inputs(&signals).collect());
        let trace = design.trace(&before, dt, &inputs);
        let Some(trace) = trace.ok().filter(|_| self.params.bully_brain == Tactics::Fuzzy) else {
            return Steering { signals, pulls: Vec::new(), step: self.chase(pursuit) - pursuit.bully.position };
        };
        let (pulls, step) = self.steer_bully(pursuit, &sensed, controller, &trace.outputs);
        Steering { signals, pulls: ["chase", "spread", "stagger"].into_iter().zip(pulls).collect(), step }
    }

    /// A fuzzy bully's pulls, and the step that they add up to. It goes no further than its mark is away.
    fn steer_bully(
        &self,
        pursuit: Pursuit<'_>,
        sensed: &Sensed,
        controller: &BoundChain,
        outputs: &[f64],
    ) -> ([Point; 3], Point) {
        let weight = |output: BullyOutput| weight(controller, outputs, output as usize);
        let to_mark = self.mark(pursuit, controller, outputs).map(|mark| mark - pursuit.bully.position);
        let pulls = [
            to_mark.unwrap_or_default().unit() * weight(BullyOutput::Chase),
            sensed.from_bully * weight(BullyOutput::Spread),
            any_direction(&mut agent_stream(self.seed, self.step, bully_id(pursuit.index)))
                * weight(BullyOutput::Stagger),
        ];
        let full = weight(BullyOutput::Pace).clamp(0.0, 1.0) * self.params.bully_speed;
        (pulls, (pulls[0] + pulls[1] + pulls[2]).unit() * to_mark.map_or(full, |it| it.length().min(full)))
    }
}
