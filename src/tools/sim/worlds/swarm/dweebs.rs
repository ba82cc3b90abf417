//! What a dweeb senses, and how it steers.

use rand::RngExt;

use super::index::Index;
use super::memory::Memories;
use super::spec::{LANDMARKS, MOMENTUM, SIGNALS, SPEED, TWIDDLE};
use super::tree::Neighbour;
use super::{Behaviour, Dweeb, Params, Swarm, agent_stream, any_direction, inside};
use crate::runtime::project::ChainScratch;
use crate::tools::sim::{BoundChain, Moment, Point};

/// The snapshot that all dweebs decide from.
pub struct Senses {
    params: Params,
    seed: u64,
    step: usize,
    bullies: Index,
    /// The ids of the dweebs that are some bully's nearest, in order, and how many chase each.
    pursued_ids: Vec<(u32, usize)>,
    pursued: Index,
    survivors: f64,
}

/// Buffers that one thread reuses.
#[derive(Debug, Default)]
pub struct Workspace {
    away: Vec<[Point; LANDMARKS]>,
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

/// One dweeb's decision, taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Steering {
    /// Every signal's value.
    pub signals: [f64; SIGNALS],
    /// The weighted pulls: away from each landmark, then momentum and twiddle. They are zero for a
    /// dweeb that simply flees.
    pub pulls: [Point; TWIDDLE + 1],
    /// The move that the pulls add up to.
    pub step: Point,
}

impl Senses {
    pub fn new(swarm: &Swarm, params: Params, targets: &[Option<Neighbour>]) -> Self {
        let mut chased: Vec<usize> = targets.iter().flatten().map(|target| target.index).collect();
        chased.sort_unstable();
        let chased = || chased.chunk_by(|a, b| a == b).map(|same| (&swarm.dweebs[same[0]], same.len()));
        Self {
            params,
            seed: swarm.seed,
            step: swarm.steps,
            bullies: Index::new(swarm.bullies.iter().map(|bully| bully.position)).for_many_threads(),
            pursued_ids: chased().map(|(dweeb, pursuers)| (dweeb.id, pursuers)).collect(),
            pursued: Index::new(chased().map(|(dweeb, _)| dweeb.position)).for_many_threads(),
            survivors: swarm.dweebs.len() as f64 / swarm.population().max(1) as f64,
        }
    }

    /// Moves some dweebs.
    pub fn advance(&self, dweebs: &mut [Dweeb], controller: &BoundChain, workspace: &mut Workspace) {
        if self.params.brain == Behaviour::Flee {
            for dweeb in dweebs {
                let (distance, away) = self.away_from(self.bullies.nearest(dweeb.position, None), dweeb);
                let step = self.flee(dweeb, distance, away);
                dweeb.danger = distance;
                self.take(dweeb, step.unit(), step);
            }
            return;
        }
        let Workspace { away, inputs, outputs, scratch } = workspace;
        away.clear();
        inputs.clear();
        for dweeb in dweebs.iter_mut() {
            let (signals, directions) = self.sense(dweeb);
            dweeb.danger = signals[0];
            away.push(directions);
            inputs.extend(controller.inputs(&signals));
        }
        let width = controller.chain().output_names().len();
        outputs.resize(dweebs.len() * width, 0.0);
        controller
            .chain()
            .evaluate_batch(inputs, outputs, scratch)
            .expect("signals are finite, and there is one for each input");
        for ((dweeb, away), outputs) in dweebs.iter_mut().zip(away).zip(outputs.chunks(width)) {
            let (heading, step) = self.combine(&self.pulls(dweeb, away, controller, outputs), controller, outputs);
            self.take(dweeb, heading, step);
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
            let (signals, away) = self.sense(dweeb);
            dweeb.danger = signals[0];
            inputs.clear();
            inputs.extend(controller.inputs(&signals));
            memories.update(dweeb.id, &inputs, &mut outputs)?;
            let (heading, step) = self.combine(&self.pulls(dweeb, &away, controller, &outputs), controller, &outputs);
            self.take(dweeb, heading, step);
        }
        Ok(())
    }

    /// How a dweeb is about to decide. `moment` gives its update for the design's inputs.
    pub fn explain(&self, dweeb: &Dweeb, controller: &BoundChain, moment: impl Fn(Vec<f64>) -> Moment) -> Steering {
        let (signals, away) = self.sense(dweeb);
        let Moment { design, inputs, before, dt } = moment(controller.inputs(&signals).collect());
        let trace = design.trace(&before, dt, &inputs);
        let Some(trace) = trace.ok().filter(|_| self.params.brain == Behaviour::Fuzzy) else {
            return Steering { signals, pulls: Default::default(), step: self.flee(dweeb, signals[0], away[0]) };
        };
        let pulls = self.pulls(dweeb, &away, controller, &trace.outputs);
        Steering { signals, pulls, step: self.combine(&pulls, controller, &trace.outputs).1 }
    }

    /// The signals, and the unit vector away from each landmark.
    #[inline(always)]
    fn sense(&self, dweeb: &Dweeb) -> ([f64; SIGNALS], [Point; LANDMARKS]) {
        let (Point { x, y }, side) = (dweeb.position, self.params.arena);
        let corner = Point::new(if x < side / 2.0 { 0.0 } else { side }, if y < side / 2.0 { 0.0 } else { side });
        let inward = Point::new((side / 2.0 - corner.x).signum(), (side / 2.0 - corner.y).signum());
        let offset = dweeb.position - corner;
        let wall = if offset.x.abs() <= offset.y.abs() {
            (offset.x.abs(), Point::new(inward.x, 0.0))
        } else {
            (offset.y.abs(), Point::new(0.0, inward.y))
        };
        let from_corner = if offset == Point::default() { inward } else { offset };

        let own = self.pursued_ids.binary_search_by_key(&dweeb.id, |pursued| pursued.0).ok();
        let bully = self.away_from(self.bullies.nearest(dweeb.position, None), dweeb);
        let pursued = self.away_from(self.pursued.nearest(dweeb.position, own), dweeb);
        let pursuers = own.map_or(0.0, |own| self.pursued_ids[own].1 as f64);
        (
            [bully.0, wall.0, offset.length(), pursued.0, pursuers, self.survivors],
            [bully.1, wall.1, from_corner.unit(), pursued.1],
        )
    }

    /// A neighbour's distance, and the direction away from it. One that does not exist is far away, in no direction.
    fn away_from(&self, neighbour: Option<Neighbour>, dweeb: &Dweeb) -> (f64, Point) {
        const FAR: f64 = 1e6;
        neighbour.map_or((FAR, Point::default()), |neighbour| {
            (neighbour.distance, (dweeb.position - neighbour.position).unit())
        })
    }

    fn flee(&self, dweeb: &Dweeb, distance: f64, away: Point) -> Point {
        if distance < self.params.freeze_within {
            return Point::default();
        }
        let mut random = agent_stream(self.seed, self.step, dweeb.id);
        (if random.random::<f64>() < self.params.dweeb_twiddle { any_direction(&mut random) } else { away })
            * self.params.dweeb_speed
    }

    fn pulls(
        &self,
        dweeb: &Dweeb,
        away: &[Point; LANDMARKS],
        controller: &BoundChain,
        outputs: &[f64],
    ) -> [Point; TWIDDLE + 1] {
        std::array::from_fn(|index| {
            let direction = match index {
                MOMENTUM => dweeb.heading,
                TWIDDLE => any_direction(&mut agent_stream(self.seed, self.step, dweeb.id)),
                landmark => away[landmark],
            };
            direction * controller.output(outputs, index).clamp(-1e100, 1e100)
        })
    }

    /// The heading and the step that a dweeb's pulls add up to.
    fn combine(&self, pulls: &[Point], controller: &BoundChain, outputs: &[f64]) -> (Point, Point) {
        let heading = pulls.iter().fold(Point::default(), |sum, &pull| sum + pull).unit();
        (heading, heading * (controller.output(outputs, SPEED).clamp(0.0, 1.0) * self.params.dweeb_speed))
    }

    fn take(&self, dweeb: &mut Dweeb, heading: Point, step: Point) {
        (dweeb.previous, dweeb.position, dweeb.heading) =
            (dweeb.position, inside(dweeb.position + step, &self.params), heading);
    }
}
