//! An output, or a decision's winner, over a grid of one or two inputs.

use rayon::prelude::*;

use crate::runtime::model::{Range, Side, System, Variable};
use crate::runtime::project::Chain;
use crate::tools::diff::Matching;
use crate::tools::progress::Progress;

/// The fewest points across the band of one value, for the bands to be drawn apart.
const MIN_BAND: usize = 3;

/// What a surface shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    /// The output at this index.
    Output(usize),
    /// The width of the type-2 interval of the output at this index.
    Width(usize),
    /// The winner of the chain's decision at this index.
    Winner(usize),
}

impl Quantity {
    /// What to show of a chain first.
    pub fn first(chain: &Chain) -> Self {
        if chain.decisions().is_empty() { Self::Output(0) } else { Self::Winner(0) }
    }

    /// This quantity of a new version as the old one has it, if it does.
    pub fn in_old_version(self, matching: &Matching) -> Option<Self> {
        match self {
            Self::Output(index) => matching.outputs.get(index)?.map(Self::Output),
            Self::Width(index) => matching.outputs.get(index)?.map(Self::Width),
            Self::Winner(index) => matching.decisions.get(index)?.map(Self::Winner),
        }
    }

    /// The indices of the outputs that the quantity is made of.
    fn outputs(self, chain: &Chain) -> Vec<usize> {
        match self {
            Self::Output(index) | Self::Width(index) => {
                Vec::from_iter((index < chain.output_names().len()).then_some(index))
            }
            Self::Winner(index) => {
                chain.decisions().get(index).iter().flat_map(|it| &it.contenders).map(|it| it.output).collect()
            }
        }
    }
}

/// The one or two inputs that the rules for a quantity test most, or else have in their formulas, in the order of their list.
pub fn main_inputs(chain: &Chain, quantity: Quantity) -> Option<(usize, Option<usize>)> {
    let (outputs, mut uses) = (quantity.outputs(chain), vec![0; chain.input_names().len()]);
    if chain.is_one_system() {
        let base = chain.members()[0].engine.rules();
        let rules = base.rules.iter().filter(|rule| rule.conclusions.iter().any(|it| outputs.contains(&it.output)));
        let tested = rules.flat_map(|rule| rule.condition.slots()).map(|slot| base.slots[slot].variable);
        tested.filter(|id| id.side == Side::Input).for_each(|id| uses[id.index] += 1);
        // An input that only the quantity's formulas have comes before one that has no bearing on it.
        let system = &chain.members()[0].system;
        let sets = Vec::from_iter(outputs.iter().filter_map(|&it| system.outputs.get(it)).flat_map(|it| &it.sets));
        for (input, count) in system.inputs.iter().zip(&mut uses) {
            *count = 2 * *count + usize::from(sets.iter().any(|set| set.has_term(&input.name)));
        }
    }
    let mut inputs: Vec<usize> = (0..uses.len()).collect();
    inputs.sort_by_key(|&input| std::cmp::Reverse(uses[input]));
    inputs.truncate(2);
    inputs.sort_unstable();
    Some((*inputs.first()?, inputs.get(1).copied()))
}

/// What to show, against which inputs, and where the others stand.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub quantity: Quantity,
    /// The index and range of the input that runs across.
    pub across: (usize, Range),
    /// The index and range of the input that runs up, if there is one.
    pub up: Option<(usize, Range)>,
    /// A value for every input.
    pub point: Vec<f64>,
}

impl Slice {
    /// A slice over the whole ranges of `across` and `up`, with the other inputs at their defaults.
    pub fn at_defaults(system: &System, quantity: Quantity, across: usize, up: Option<usize>) -> Self {
        let axis = |input: usize| (input, system.inputs[input].axis());
        Self { quantity, across: axis(across), up: up.map(axis), point: system.defaults() }
    }
}

/// Values at evenly spaced points, both ends included, row by row from the bottom.
///
/// Each value of a yes/no or category input has a band of its axis, throughout which the points are at that value.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// How many points there are across.
    pub columns: usize,
    /// How many points there are going up.
    pub rows: usize,
    /// The output at each point, or the winner's margin as a share of its range.
    pub values: Vec<f64>,
    /// Whether a rule gave each value, rather than the fallback.
    pub fired: Vec<bool>,
    /// For a decision, the winner at each point, as an index into its contenders.
    pub winners: Vec<Option<usize>>,
    /// In a map of how the winners have changed, the old winner's label at each point that has another now.
    pub replaced: Vec<Option<String>>,
    /// The columns, and the rows, after which a yes/no or category input goes on to its next value.
    seams: [Vec<usize>; 2],
}

impl Surface {
    /// A surface with `side` points along each axis. `None` if the work is cancelled, or the slice does not fit the
    /// chain.
    pub fn of(chain: &Chain, slice: &Slice, side: usize, progress: &Progress) -> Option<Self> {
        Self::sample(chain, slice, &chain.interface().inputs, None, side, progress)
    }

    /// How a surface has changed since an `old` version: an output's difference, or the winners with those that they
    /// replace. It is the plain surface if the old version lacks its quantity.
    pub fn since(old: &Chain, new: &Chain, slice: &Slice, side: usize, progress: &Progress) -> Option<Self> {
        let (mut surface, matching) = (Self::of(new, slice, side, progress)?, Matching::of(old, new));
        let Some(quantity) = slice.quantity.in_old_version(&matching) else { return Some(surface) };
        let slice_then = Slice { quantity, ..slice.clone() };
        let before = Self::sample(old, &slice_then, &new.interface().inputs, Some(&matching), side, progress)?;
        let (Quantity::Winner(then), Quantity::Winner(now)) = (quantity, slice.quantity) else {
            surface.values.iter_mut().zip(&before.values).for_each(|(value, other)| *value -= other);
            return Some(surface);
        };
        let (then, now) = (&old.decisions()[then].contenders, &new.decisions()[now].contenders);
        let replaced = |((&old, &new), value): ((&Option<usize>, &Option<usize>), &f64)| {
            let is_same = new.map(|new| matching.outputs[now[new].output]) == old.map(|old| Some(then[old].output));
            (!is_same && !value.is_nan()).then(|| old.map_or("nothing".into(), |old| then[old].label.clone()))
        };
        surface.replaced = before.winners.iter().zip(&surface.winners).zip(&before.values).map(replaced).collect();
        Some(surface)
    }

    /// Samples a chain along the axes of `inputs`. With a `matching` those are a newer version's, and a point that the
    /// chain lacks is undefined.
    fn sample(
        chain: &Chain,
        slice: &Slice,
        inputs: &[Variable],
        matching: Option<&Matching>,
        side: usize,
        progress: &Progress,
    ) -> Option<Self> {
        let contenders = slice.quantity.outputs(chain);
        let rows = if slice.up.is_some() { side } else { 1 };
        let value_at = |(input, range): (usize, Range), index: usize| {
            inputs[input].nearest_value(range.at(index as f64 / (side - 1) as f64))
        };
        let along = |axis: (usize, Range), index: usize, point: &mut [f64]| point[axis.0] = value_at(axis, index);
        let row = |row: usize| {
            let (mut point, mut outputs, mut scratch) =
                (slice.point.clone(), vec![0.0; chain.output_names().len()], chain.scratch());
            if let Some(up) = slice.up {
                along(up, row, &mut point);
            }
            let cell = |column| {
                along(slice.across, column, &mut point);
                let converted = match matching.map(|matching| matching.old_point(&point)) {
                    Some(None) => return Some((f64::NAN, (false, None))),
                    converted => converted.flatten(),
                };
                chain
                    .evaluate(converted.as_ref().unwrap_or(&point), &mut outputs, &mut scratch)
                    .ok()
                    .filter(|()| !progress.is_cancelled())?;
                Some(match slice.quantity {
                    Quantity::Output(index) => (*outputs.get(index)?, (scratch.fired(chain.output_port(index)), None)),
                    Quantity::Width(index) => {
                        let port = (index < outputs.len()).then(|| chain.output_port(index))?;
                        (scratch.interval(port).map_or(0.0, |it| it.upper - it.lower), (scratch.fired(port), None))
                    }
                    Quantity::Winner(index) => {
                        chain.winner(index, &outputs, &scratch).map_or((0.0, (false, None)), |winner| {
                            let span = chain.interface().outputs[winner.output].range.or_drawable().span();
                            (
                                winner.margin / span,
                                (true, contenders.iter().position(|&output| output == winner.output)),
                            )
                        })
                    }
                })
            };
            (0..side).map(cell).collect::<Option<Vec<_>>>()
        };
        let cells: Vec<Vec<_>> = (0..rows).into_par_iter().with_min_len(32).map(row).collect::<Option<_>>()?;
        let (values, (fired, winners)) = cells.into_iter().flatten().unzip();
        let seams = [Some(slice.across), slice.up].map(|axis| {
            // Where the bands are narrower, seams would leave nothing to see between them.
            let axis =
                axis.filter(|&(input, _)| inputs[input].is_discrete() && MIN_BAND * inputs[input].sets.len() <= side);
            (0..side - 1).filter(|&at| axis.is_some_and(|axis| value_at(axis, at) != value_at(axis, at + 1))).collect()
        });
        Some(Self { columns: side, rows, values, fired, winners, replaced: Vec::new(), seams })
    }

    /// Whether the patch whose lowest corner is `point` joins two values of a yes/no or category input, or lies within
    /// `reach` points of one that does.
    pub fn is_on_seam(&self, point: usize, reach: usize) -> bool {
        let place = [point % self.columns, point / self.columns];
        self.seams.iter().zip(place).any(|(seams, at)| seams.iter().any(|seam| seam.abs_diff(at) <= reach))
    }

    /// The column of points that lies `fraction` of the way across.
    pub fn column_at(&self, fraction: f64) -> usize {
        (fraction.clamp(0.0, 1.0) * (self.columns - 1) as f64).round() as usize
    }
}
