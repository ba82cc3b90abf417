//! The snapshot that everyone decides from, and the signals that it gives a dweeb or a bully.

use super::index::Index;
use super::spec::{BULLY, DWEEB, DweebOutput, NEIGHBOURS, SIGNALS, Signal};
use super::tree::{Neighbour, Tree};
use super::{Behaviour, Dweeb, Params, Swarm, Tactics};
use crate::tools::sim::{Point, Setup};

/// The distance to something that does not exist.
const FAR: f64 = 1e6;

/// The world as it is before anyone moves.
pub struct Senses {
    pub params: Params,
    pub seed: u64,
    pub step: usize,
    pub bullies: Index,
    /// The ids of the dweebs that are some bully's nearest, in order, and how many chase each.
    pursued_ids: Vec<(u32, usize)>,
    pursued: Index,
    survivors: f64,
    /// All of the dweebs, if a system that runs takes notice of its neighbours.
    crowd: Option<Crowd>,
}

struct Crowd {
    tree: Tree,
    /// Each dweeb's id and last move, in the order of the ids.
    moves: Vec<(u32, Point)>,
}

/// What one agent senses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sensed {
    pub signals: [f64; SIGNALS],
    /// The unit vectors away from the nearest bully, wall, corner and pursued dweeb.
    pub from_bully: Point,
    pub from_wall: Point,
    pub from_corner: Point,
    pub from_pursued: Point,
    /// The unit vectors away from the nearest neighbour, along the neighbours' moves, and toward their middle.
    pub from_neighbour: Point,
    pub with_neighbours: Point,
    pub to_neighbours: Point,
}

/// A neighbour's distance, and the direction away from it. One that does not exist is far away, in no direction.
#[inline(always)]
pub fn away_from(neighbour: Option<Neighbour>, at: Point) -> (f64, Point) {
    neighbour.map_or((FAR, Point::default()), |neighbour| (neighbour.distance, (at - neighbour.position).unit()))
}

/// Whether a fuzzy system that runs needs to know which dweebs are around an agent.
fn needs_crowd(setup: &Setup, params: &Params) -> bool {
    let [dweeb, bully] = [DWEEB, BULLY].map(|role| &setup.controllers[role]);
    let reads = [Signal::DweebDistance, Signal::DweebSpeed, Signal::Neighbours].map(|it| dweeb.reads(it as usize));
    let steers = [DweebOutput::Separate, DweebOutput::Align, DweebOutput::Cohere].map(|it| dweeb.gives(it as usize));
    (params.brain == Behaviour::Fuzzy && (reads.contains(&true) || steers.contains(&true)))
        || (params.bully_brain == Tactics::Fuzzy && bully.reads(Signal::Neighbours as usize))
}

impl Senses {
    /// The snapshot of a swarm, in which each bully has the target at its own index.
    pub fn new(swarm: &Swarm, setup: &Setup, targets: &[Option<Neighbour>]) -> Self {
        let params = Params::of(&setup.constants);
        let mut chased: Vec<usize> = targets.iter().flatten().map(|target| target.index).collect();
        chased.sort_unstable();
        let chased = || chased.chunk_by(|a, b| a == b).map(|same| (&swarm.dweebs[same[0]], same.len()));
        let crowd = needs_crowd(setup, &params).then(|| Crowd {
            tree: Tree::new(swarm.dweebs.iter().map(|dweeb| dweeb.position)),
            moves: swarm.dweebs.iter().map(|dweeb| (dweeb.id, dweeb.last_move())).collect(),
        });
        Self {
            params,
            seed: swarm.seed,
            step: swarm.steps,
            bullies: Index::new(swarm.bullies.iter().map(|bully| bully.position)).for_many_threads(),
            pursued_ids: chased().map(|(dweeb, pursuers)| (dweeb.id, pursuers)).collect(),
            pursued: Index::new(chased().map(|(dweeb, _)| dweeb.position)).for_many_threads(),
            survivors: swarm.dweebs.len() as f64 / swarm.population().max(1) as f64,
            crowd,
        }
    }

    #[inline(always)]
    pub fn of_dweeb(&self, dweeb: &Dweeb) -> Sensed {
        let mut sensed = self.at(dweeb.position, None, Some(dweeb.id));
        if let Some(crowd) = &self.crowd {
            let own = crowd.moves.binary_search_by_key(&dweeb.id, |(id, _)| *id).ok();
            self.look_around(crowd, dweeb.position, own, &mut sensed);
        }
        sensed
    }

    /// What the bully at this index senses. It knows where its target is, however far away.
    pub fn of_bully(&self, index: usize, at: Point, target: Option<&Dweeb>) -> Sensed {
        let mut sensed = self.at(at, Some(index), target.map(|dweeb| dweeb.id));
        self.crowd.iter().for_each(|crowd| self.look_around(crowd, at, None, &mut sensed));
        target.into_iter().for_each(|it| self.note_nearest(at.distance(it.position), it.last_move(), &mut sensed));
        sensed
    }

    /// What is sensed at a place, apart from neighbours. One bully and one pursued dweeb may be left out.
    #[inline(always)]
    fn at(&self, at: Point, own_bully: Option<usize>, own_dweeb: Option<u32>) -> Sensed {
        let side = self.params.arena;
        let corner = Point::new(if at.x < side / 2.0 { 0.0 } else { side }, if at.y < side / 2.0 { 0.0 } else { side });
        let inward = Point::new((side / 2.0 - corner.x).signum(), (side / 2.0 - corner.y).signum());
        let offset = at - corner;
        let wall = if offset.x.abs() <= offset.y.abs() {
            (offset.x.abs(), Point::new(inward.x, 0.0))
        } else {
            (offset.y.abs(), Point::new(0.0, inward.y))
        };
        let own = own_dweeb.and_then(|id| self.pursued_ids.binary_search_by_key(&id, |pursued| pursued.0).ok());
        let bully = away_from(self.bullies.nearest(at, own_bully), at);
        let pursued = away_from(self.pursued.nearest(at, own), at);
        let pursuers = own.map_or(0.0, |own| self.pursued_ids[own].1 as f64);
        let mut signals = [0.0; SIGNALS];
        for (signal, value) in [
            (Signal::BullyDistance, bully.0),
            (Signal::WallDistance, wall.0),
            (Signal::CornerDistance, offset.length()),
            (Signal::PursuedDistance, pursued.0),
            (Signal::Pursuers, pursuers),
            (Signal::Survivors, self.survivors),
            (Signal::DweebDistance, FAR),
        ] {
            signals[signal as usize] = value;
        }
        Sensed {
            signals,
            from_bully: bully.1,
            from_wall: wall.1,
            from_corner: if offset == Point::default() { inward } else { offset }.unit(),
            from_pursued: pursued.1,
            ..Sensed::default()
        }
    }

    fn look_around(&self, crowd: &Crowd, at: Point, own: Option<usize>, sensed: &mut Sensed) {
        let (mut heading, mut offset, mut count) = (Point::default(), Point::default(), 0.0);
        for neighbour in crowd.tree.around::<NEIGHBOURS>(at, self.params.sight, own) {
            let (_, moved) = crowd.moves[neighbour.index];
            if count == 0.0 {
                self.note_nearest(neighbour.distance, moved, sensed);
                sensed.from_neighbour = (at - neighbour.position).unit();
            }
            (heading, offset, count) = (heading + moved, offset + (neighbour.position - at), count + 1.0);
        }
        (sensed.with_neighbours, sensed.to_neighbours) = (heading.unit(), offset.unit());
        sensed.signals[Signal::Neighbours as usize] = count;
    }

    fn note_nearest(&self, distance: f64, moved: Point, sensed: &mut Sensed) {
        sensed.signals[Signal::DweebDistance as usize] = distance;
        sensed.signals[Signal::DweebSpeed as usize] =
            (moved.length() / self.params.dweeb_speed.max(f64::MIN_POSITIVE)).min(1.0);
    }
}
