//! Each input's range, cut into cells within which each set is all 0, all 1, or all in between.
//!
//! Whether a rule fires then depends only on which cell each input is in, so a search over cells
//! is exact where sampling would miss a sliver.

use crate::runtime::engine::{Node, RuleBase, edge};
use crate::runtime::model::{Bound, Function, Hedge, Range, SNorm, Set, Side, System, TNorm, Variable, number};

/// An end of a support this near a knot, as a share of the range, is that knot.
const SAME: f64 = 1e-13;

pub struct Cells<'a> {
    /// The cells of each input.
    pub axes: Vec<Axis>,
    rules: &'a RuleBase,
    is_type_2: bool,
}

/// One input's cells. Cell `2i` is the point `cuts[i]`, and cell `2i + 1` lies between that cut and the next.
///
/// A yes/no or category input has nothing between its values, so its cell `i` is the value `i`.
pub struct Axis {
    cuts: Vec<f64>,
    is_discrete: bool,
    /// For each set's upper curve, the first cell of each stretch of cells, and the degree throughout it.
    sets: Vec<Vec<(usize, Bounds)>>,
    /// The stretches of each set's lower curve. It may be empty if no set has a lower curve.
    lower_sets: Vec<Vec<(usize, Bounds)>>,
}

/// For each input, its first and last cell.
pub type Region = Vec<(usize, usize)>;

/// What is known of a degree throughout a region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The level that the degree is nowhere below.
    pub least: Level,
    /// The level that the degree is nowhere above.
    pub most: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Zero,
    Between,
    One,
}

impl Level {
    fn of(degree: f64) -> Self {
        if degree <= 0.0 {
            Self::Zero
        } else if degree < 1.0 {
            Self::Between
        } else {
            Self::One
        }
    }

    fn hedged(self, hedge: Hedge) -> Self {
        Self::of(hedge.apply(self as u8 as f64 / 2.0))
    }
}

impl Bounds {
    pub const ANY: Self = Self { least: Level::Zero, most: Level::One };

    pub fn exactly(level: Level) -> Self {
        Self { least: level, most: level }
    }

    pub fn hedged(self, hedge: Hedge) -> Self {
        let [a, b] = [self.least, self.most].map(|level| level.hedged(hedge));
        Self { least: a.min(b), most: a.max(b) }
    }
}

impl<'a> Cells<'a> {
    pub fn of(system: &System, rules: &'a RuleBase) -> Self {
        Self { axes: system.inputs.iter().map(Axis::of).collect(), rules, is_type_2: system.is_type_2() }
    }

    /// Every input's whole range.
    pub fn everywhere(&self) -> Region {
        self.axes.iter().map(|axis| (0, axis.last_cell())).collect()
    }

    /// The middle of a region.
    pub fn point(&self, region: &Region) -> Vec<f64> {
        self.axes.iter().zip(region).map(|(axis, &cells)| axis.inside(cells)).collect()
    }

    /// Bounds on a condition. An output's set has those that `concluded` gives for its slot.
    pub fn bounds(&self, node: &Node, region: &Region, concluded: &dyn Fn(usize) -> Bounds) -> Bounds {
        self.bounds_of(node, Bound::Upper, region, concluded)
    }

    /// Bounds on one end of a condition's degree. Under NOT, the upper end comes from a lower curve.
    fn bounds_of(&self, node: &Node, bound: Bound, region: &Region, concluded: &dyn Fn(usize) -> Bounds) -> Bounds {
        let of = |part| self.bounds_of(part, bound, region, concluded);
        match node {
            Node::Is(slot) => match self.rules.slots[*slot] {
                set if set.variable.side == Side::Input => {
                    self.axes[set.variable.index].bounds(set.index, bound, region[set.variable.index])
                }
                _ if bound == Bound::Lower && self.is_type_2 => Bounds { least: Level::Zero, ..concluded(*slot) },
                _ => concluded(*slot),
            },
            Node::Hedged(hedge, inner) => {
                self.bounds_of(inner, bound.before(&[*hedge]), region, concluded).hedged(*hedge)
            }
            // Past 1 these operators obey no rule of an AND: max(0, 1.5 + 0 − 1) is above 0.
            Node::All(and, parts) if !and.keeps_support() && node.may_pass_one(self.rules.input_slots) => {
                let all = parts.iter().try_fold(Bounds::exactly(Level::One), |all, part| {
                    let own = of(part);
                    let may_pass_one = own.most == Level::One && part.may_pass_one(self.rules.input_slots);
                    (!may_pass_one).then(|| both(*and, all, own))
                });
                all.unwrap_or(Bounds::ANY)
            }
            Node::All(and, parts) => {
                let mut all = Bounds::exactly(Level::One);
                for part in parts {
                    all = both(*and, all, of(part));
                    if all.most == Level::Zero {
                        break;
                    }
                }
                all
            }
            Node::Any(or, parts) => parts.iter().map(of).fold(Bounds::exactly(Level::Zero), |a, b| either(*or, a, b)),
        }
    }

    /// Bounds on a condition, knowing nothing of the outputs.
    pub fn own_bounds(&self, node: &Node, region: &Region) -> Bounds {
        self.bounds(node, region, &|_| Bounds::ANY)
    }

    /// Cuts a region in two where one of a condition's sets changes, if any does.
    pub fn split(&self, node: &Node, region: &Region) -> Option<[Region; 2]> {
        let sets =
            node.slots().into_iter().map(|slot| self.rules.slots[slot]).filter(|set| set.variable.side == Side::Input);
        let cuts = sets.flat_map(|set| {
            let (input, axis) = (set.variable.index, &self.axes[set.variable.index]);
            let pairs =
                axis.lower_sets.get(set.index).into_iter().chain([&axis.sets[set.index]]).flat_map(|it| it.windows(2));
            let inner = pairs.filter(move |pair| region[input].0 < pair[1].0 && pair[1].0 <= region[input].1);
            inner.map(move |pair| (pair[0].1.least != Level::Zero && pair[1].1.least != Level::Zero, input, pair[1].0))
        });
        // The edge of a support settles more than the edge of a plateau.
        let (_, input, cell) = cuts.min_by_key(|cut| cut.0)?;
        let mut halves = [region.clone(), region.clone()];
        (halves[0][input].1, halves[1][input].0) = (cell - 1, cell);
        Some(halves)
    }
}

fn both(and: TNorm, a: Bounds, b: Bounds) -> Bounds {
    let may_vanish = !and.keeps_support() && a.least.max(b.least) < Level::One;
    Bounds { least: if may_vanish { Level::Zero } else { a.least.min(b.least) }, most: a.most.min(b.most) }
}

pub fn either(or: SNorm, a: Bounds, b: Bounds) -> Bounds {
    let may_saturate = or.apply(0.6, 0.6) >= 1.0 && a.most.min(b.most) > Level::Zero;
    Bounds { least: a.least.max(b.least), most: if may_saturate { Level::One } else { a.most.max(b.most) } }
}

impl Axis {
    fn of(input: &Variable) -> Self {
        if input.is_discrete() { Self::of_choices(input) } else { Self::of_numbers(input) }
    }

    fn of_choices(input: &Variable) -> Self {
        let cuts: Vec<f64> = (0..input.sets.len().max(1)).map(|index| index as f64).collect();
        let stretches = |bound, set: &Set| {
            let degree = |x: f64| if set.function.is_drawable() { set.function.bound(bound).degree(x) } else { 0.0 };
            let mut all = Vec::from_iter(cuts.iter().map(|&x| Bounds::exactly(Level::of(degree(x)))).enumerate());
            all.dedup_by_key(|stretch| stretch.1);
            all
        };
        let [sets, lower_sets] =
            [Bound::Upper, Bound::Lower].map(|bound| input.sets.iter().map(|set| stretches(bound, set)).collect());
        Self { cuts, is_discrete: true, sets, lower_sets }
    }

    fn of_numbers(input: &Variable) -> Self {
        let range = input.range.or_drawable();
        let has_lower = input.sets.iter().any(|set| set.function.lower.is_some());
        let curves =
            |bound| input.sets.iter().map(move |set| set.function.is_drawable().then(|| set.function.bound(bound)));
        let functions = || curves(Bound::Upper).chain(curves(Bound::Lower).filter(|_| has_lower));
        let own_cuts: Vec<Vec<f64>> =
            functions().map(|function| function.map_or_else(Vec::new, |function| cuts(function, range))).collect();
        let all = number::distinct(own_cuts.iter().flatten().copied().chain([range.min, range.max]));
        let stretches = |(function, own): (Option<&Function>, &Vec<f64>)| {
            let Some(function) = function else { return vec![(0, Bounds::exactly(Level::Zero))] };
            let mut stretches = Vec::new();
            for (index, &cut) in own.iter().enumerate() {
                let (cell, at) =
                    (2 * all.partition_point(|&other| other < cut), |x| Bounds::exactly(Level::of(function.degree(x))));
                stretches.push((cell, at(cut)));
                stretches.extend(own.get(index + 1).map(|&next| (cell + 1, at(cut.midpoint(next)))));
            }
            stretches.dedup_by_key(|stretch| stretch.1);
            stretches
        };
        let mut sets: Vec<_> = functions().zip(&own_cuts).map(stretches).collect();
        Self { lower_sets: sets.split_off(input.sets.len()), sets, cuts: all, is_discrete: false }
    }

    fn last_cell(&self) -> usize {
        if self.is_discrete { self.cuts.len() - 1 } else { 2 * self.cuts.len() - 2 }
    }

    fn bounds(&self, set: usize, bound: Bound, (first, last): (usize, usize)) -> Bounds {
        let stretches = self.lower_sets.get(set).filter(|_| bound == Bound::Lower).unwrap_or(&self.sets[set]);
        let from = stretches.partition_point(|stretch| stretch.0 <= first) - 1;
        let within = stretches[from..].iter().take_while(|stretch| stretch.0 <= last).map(|stretch| stretch.1);
        within.reduce(|a, b| Bounds { least: a.least.min(b.least), most: a.most.max(b.most) }).unwrap_or(Bounds::ANY)
    }

    /// The values that some cells span.
    pub fn extent(&self, (first, last): (usize, usize)) -> Range {
        let (first, last) = if self.is_discrete { (first, last) } else { (first / 2, last.div_ceil(2)) };
        Range::new(self.cuts[first], self.cuts[last])
    }

    /// The value that the input can take that is nearest to `x`, which is within its range.
    pub fn nearest(&self, x: f64) -> f64 {
        if self.is_discrete { x.round() } else { x }
    }

    /// A value in some cells, as round as can be had near their middle.
    fn inside(&self, cells: (usize, usize)) -> f64 {
        let extent = self.extent(cells);
        let step = number::round_step(extent.span() / 10.0);
        let round = number::round_to(extent.middle(), step);
        self.nearest(if extent.min < round && round < extent.max { round } else { extent.middle() })
    }
}

/// A function's knots, and the points between them where it reaches 0 or 1. A Gaussian does so
/// where the arithmetic underflows, and the engine then sees a true 0.
fn cuts(function: &Function, range: Range) -> Vec<f64> {
    let mut cuts = function.knots(range);
    let level = |x: f64| Level::of(function.degree(x));
    for index in (1..cuts.len()).rev().filter(|_| !function.is_straight()) {
        let (left, right) = (cuts[index - 1], cuts[index]);
        let near = SAME * range.span();
        for (from, to) in [(right, left), (left, right)]
            .into_iter()
            .filter(|&(from, to)| level(from) != Level::Between && level(from) != level(to))
        {
            let last = edge(from, to, |x| level(x) == level(from));
            // A smooth top rounds to 1 over a hair's breadth, which is not worth a cell.
            let hair = if level(from) == Level::One { 1e-6 * range.span() } else { near };
            if (last - from).abs() > hair && (last - to).abs() > near {
                cuts.insert(index, last);
            }
        }
    }
    cuts.sort_by(f64::total_cmp);
    cuts
}
