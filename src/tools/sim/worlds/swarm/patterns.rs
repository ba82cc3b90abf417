//! Measures of the patterns that fuzzy dweebs can form. `docs/swarm.md` says what each is for.
//!
//! Distances are fractions of the arena's side.

use super::tree::Neighbour;
use super::{Bully, Dweeb, Params, inside};
use crate::tools::sim::{Point, ratio};

/// Steps before this are left out, while the crowd finds its places.
const WARM_UP: usize = 50;
/// A dweeb is far when no bully is within this.
const FAR: f64 = 0.25;
/// A bully this near its target is a chase.
const CHASED: f64 = 0.1;
/// A dweeb this near a corner is in it.
const IN_CORNER: f64 = 0.15;
/// A target is on a diagonal if it is nearer to one than this, measured along an axis.
const NEAR_DIAGONAL: f64 = 0.1;
/// A bully visits a corner by coming this near.
const NEAR_CORNER: f64 = 0.3;
/// A bully crosses if its next visit is to the opposite corner, within so many steps.
const MAX_CROSSING: usize = 200;
/// A bully within so many of its steps is about to strike, and a dweeb that takes less than this share of a step
/// stands still.
const STRIKING: f64 = 1.25;
const STILL: f64 = 0.25;
/// A dweeb is marked once it has played a part for so many steps, and stays marked for as many after.
const STEADY: usize = 6;
/// With more bullies than this, the parts are counted but nobody is marked.
const MAX_MARKS: usize = 100;

/// A part that a dweeb plays, as the measures count it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The dweeb is chased along a diagonal, while most of the others wait in the corners.
    Runner,
    /// All of the bullies are after the dweeb, and far from the others.
    Decoy,
    /// The dweeb stands still while a bully is about to strike.
    PlayingDead,
}

/// A dweeb that plays a part, or has done so until lately.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub dweeb: u32,
    pub part: Part,
    /// For how many steps the dweeb has played the part, and the last of them.
    steps: usize,
    last: usize,
}

impl Mark {
    /// Whether the dweeb has played the part for too long for that to be chance.
    pub fn is_steady(&self) -> bool {
        self.steps >= STEADY
    }

    /// Whether the dweeb has played the part for so long that it is likely to go on.
    pub fn is_lasting(&self) -> bool {
        self.steps >= 2 * STEADY
    }
}

#[derive(Clone, Debug, Default)]
pub struct Patterns {
    /// The parts that are being played, the oldest first.
    pub marks: Vec<Mark>,
    steps: f64,
    corner_watch: f64,
    decoy: f64,
    chases: f64,
    chases_on_diagonal: f64,
    crossings: f64,
    strikes: f64,
    strikes_at_the_still: f64,
    /// For each bully, the corner that it was last near, and when.
    last_corners: Vec<Option<(Point, usize)>>,
}

impl Patterns {
    pub fn new(bullies: usize) -> Self {
        Self { last_corners: vec![None; bullies], ..Self::default() }
    }

    /// Takes in the snapshot that a step was decided from. The dweebs have moved; the bullies not.
    pub fn observe(
        &mut self,
        step: usize,
        params: &Params,
        bullies: &[Bully],
        dweebs: &[Dweeb],
        targets: &[Option<Neighbour>],
    ) {
        let (side, is_counted) = (params.arena, step > WARM_UP && 2 * dweebs.len() > params.dweebs);
        let (count, has_marks) = (f64::from(is_counted), bullies.len() <= MAX_MARKS);
        if !is_counted && !has_marks {
            return;
        }
        let corner = |at: Point| Point::new(f64::from(at.x > side / 2.0), f64::from(at.y > side / 2.0));
        let to_corner = |at: Point| at.distance(corner(at) * side) / side;
        let far = dweebs.iter().filter(|dweeb| dweeb.danger > FAR * side);
        let share = |count: usize| count as f64 / dweebs.len() as f64;
        let chased = targets.iter().flatten().filter(|target| target.distance <= CHASED * side);
        let mut parts: Vec<(usize, Part)> = Vec::new();

        self.steps += count;
        // This is the share of the free dweebs that are far and in a corner. A runner is marked from a lower share than
        // `corner_watch` counts.
        let mut watching = 0.0;
        if let Some(first) = chased.clone().next() {
            watching = share(far.clone().filter(|dweeb| to_corner(dweeb.previous) <= IN_CORNER).count());
            let is_decoy = targets.iter().flatten().all(|it| it.index == first.index) && share(far.count()) >= 0.8;
            self.corner_watch += count * f64::from(watching >= 0.7);
            self.decoy += count * f64::from(is_decoy);
            parts.extend((is_decoy && bullies.len() > 1).then_some((first.index, Part::Decoy)));
        }
        for target in chased.filter(|target| to_corner(target.position) > IN_CORNER) {
            let Point { x, y } = target.position;
            let is_on_diagonal = (x - y).abs().min((x + y - side).abs()) < NEAR_DIAGONAL * side;
            self.chases += count;
            self.chases_on_diagonal += count * f64::from(is_on_diagonal);
            parts.extend((is_on_diagonal && watching >= 0.4).then_some((target.index, Part::Runner)));
        }
        for target in targets.iter().flatten().filter(|target| target.distance <= STRIKING * params.bully_speed) {
            // A dweeb that a wall stops is not playing.
            let dweeb = &dweebs[target.index];
            let is_free = inside(dweeb.previous + dweeb.heading * params.dweeb_speed, params) != dweeb.position;
            let is_still = dweeb.last_move().length() < STILL * params.dweeb_speed
                && (is_free || dweeb.heading == Point::default());
            self.strikes += count;
            self.strikes_at_the_still += count * f64::from(is_still);
            parts.extend(is_still.then_some((target.index, Part::PlayingDead)));
        }
        let near_corners =
            bullies.iter().zip(&mut self.last_corners).filter(|(it, _)| to_corner(it.position) <= NEAR_CORNER);
        for (bully, last) in near_corners.filter(|_| is_counted) {
            let here = corner(bully.position);
            let is_crossing =
                |(from, then): (Point, usize)| from.x != here.x && from.y != here.y && step - then <= MAX_CROSSING;
            self.crossings += f64::from(last.replace((here, step)).is_some_and(is_crossing));
        }
        parts.into_iter().filter(|_| has_marks).for_each(|(index, part)| self.mark(dweebs[index].id, part, step));
        self.marks.retain(|mark| step - mark.last <= STEADY);
    }

    fn mark(&mut self, dweeb: u32, part: Part, step: usize) {
        match self.marks.iter_mut().find(|mark| (mark.dweeb, mark.part) == (dweeb, part)) {
            Some(mark) => (mark.steps, mark.last) = (mark.steps + usize::from(mark.last < step), step),
            None => self.marks.push(Mark { dweeb, part, steps: 1, last: step }),
        }
    }

    /// The patterns' measures so far: corner watch, on diagonal, crossings, decoy and playing dead.
    pub fn measures(&self) -> [Option<f64>; 5] {
        [
            ratio(self.corner_watch, self.steps),
            ratio(self.chases_on_diagonal, self.chases),
            ratio(self.crossings, self.last_corners.len() as f64),
            ratio(self.decoy, self.steps),
            ratio(self.strikes_at_the_still, self.strikes),
        ]
    }
}
