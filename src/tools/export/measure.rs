//! Searching the inputs' ranges for the largest difference between two systems.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::reading::{Reading, Runner};
use super::{Change, runs};
use crate::runtime::model::{Range, System, Variable, math, number};
use crate::runtime::project::{Chain, Feed, Port};

/// The rows to spread over the ranges. Half as many again go to closing in on the worst.
const ROWS: std::ops::RangeInclusive<usize> = 16..=4096;
/// The work allowed for the rows that are spread over the ranges, in the units of [`Chain::cost`].
const BUDGET: usize = 20_000_000;
/// The share of the range below which a difference is rounding.
const NOISE: f64 = 1e-9;
/// The share of the result itself below which a difference is rounding.
const LAST_DIGITS: f64 = 1e-14;

/// What two ways of evaluating give for one row.
pub struct Outcome {
    pub values: [Vec<f64>; 2],
    /// For each output, whether a rule fired on either side.
    pub fired: Vec<bool>,
}

/// How these readings of the members of `chain`, joined in the same way, depart from it.
pub fn changes(chain: &Chain, readings: &[Reading]) -> Vec<Change> {
    let mut others: Vec<Runner<'_>> = readings.iter().map(Reading::runner).collect();
    let (mut scratch, count) = (chain.scratch(), chain.output_names().len());
    search(chain.interface(), chain.cost() + others.iter().map(Runner::cost).sum::<usize>(), |row| {
        let [mut ours, mut theirs] = [vec![0.0; count], vec![0.0; count]];
        if chain.evaluate(row, &mut ours, &mut scratch).is_err() {
            ours.fill(f64::NAN);
        }
        for &member in chain.order() {
            let given = chain.inputs_of(member).map(|port| match chain.feed(port) {
                Feed::Input(index) => row[index],
                Feed::Output(from) => theirs[chain.output_index(from)],
            });
            let (given, first): (Vec<f64>, _) = (given.collect(), chain.output_index(Port { member, index: 0 }));
            others[member].evaluate(&given, &mut theirs[first..][..chain.outputs_of(member).len()]);
        }
        let fired = chain.output_ports().map(|port| scratch.fired(port) || others[port.member].fired(port.index));
        Outcome { values: [ours, theirs], fired: fired.collect() }
    })
}

/// For each output of `system`, the larger of its changes in two readings.
pub fn larger(system: &System, first: Vec<Change>, second: Vec<Change>) -> Vec<Change> {
    let of_output = |output: &Variable| {
        let own = || first.iter().chain(&second).filter(|change| change.output == output.name);
        let while_firing = own().fold(0.0, |most, change| change.while_firing.max(most));
        Some(Change { while_firing, ..own().max_by(|a, b| a.largest.total_cmp(&b.largest))?.clone() })
    };
    system.outputs.iter().filter_map(of_output).collect()
}

/// How many rows can be tried, if each is `cost` units of work.
pub fn affordable_rows(cost: usize) -> usize {
    (BUDGET / (cost + 1)).clamp(*ROWS.start(), *ROWS.end())
}

/// The largest difference in each output of `system` among these outcomes, each of which has its inputs.
///
/// An output that has no range is judged against the values that it took.
pub fn among(system: &System, outcomes: Vec<(Outcome, Vec<f64>)>) -> Vec<Change> {
    let mut outputs = system.outputs.clone();
    for (index, output) in outputs.iter_mut().enumerate().filter(|(_, it)| it.range == Range::UNBOUNDED) {
        output.range = Range::spanning(outcomes.iter().map(|(it, _)| it.values[0][index])).unwrap_or(Range::UNIT);
    }
    let mut worst = Worst::new(&outputs);
    outcomes.into_iter().for_each(|(outcome, row)| worst.note(&row, outcome));
    worst.into_changes()
}

/// The largest difference in each output of `system`. One call of `evaluate` is `cost` units of work.
pub fn search(system: &System, cost: usize, mut evaluate: impl FnMut(&[f64]) -> Outcome) -> Vec<Change> {
    let rows = affordable_rows(cost);
    let axes: Vec<Axis> = system.inputs.iter().map(Axis::of).collect();
    let mut search = Search { system, evaluate: &mut evaluate, worst: Worst::new(&system.outputs) };
    let mut random = Pcg64::seed_from_u64(0);

    for fraction in [0.0, 0.5, 1.0] {
        search.visit(axes.iter().map(|axis| axis.range.at(fraction)));
    }
    let corners = axes.iter().try_fold(1usize, |count, axis| count.checked_mul(axis.corners.len()));
    let corners = corners.filter(|&count| count <= rows / 2).unwrap_or(0);
    for mut index in 0..corners {
        search.visit(axes.iter().map(|axis| {
            let corner = axis.corners[index % axis.corners.len()];
            index /= axis.corners.len();
            corner
        }));
    }
    for row in corners..rows {
        let on_corner = [0.0, 0.5, 0.9][row % 3];
        search.visit(axes.iter().map(|axis| match random.random_bool(on_corner) {
            true => axis.corners[random.random_range(0..axis.corners.len())],
            false => axis.range.at(random.random()),
        }));
    }

    let changed: Vec<usize> = (0..system.outputs.len()).filter(|&index| search.worst.has_changed(index)).collect();
    let steps = rows / 2 / changed.len().max(1);
    for &output in &changed {
        for step in 0..steps {
            let reach = 0.1 * math::pow(1e-4, step as f64 / steps as f64);
            let from = search.worst.changes[output].at.clone();
            search.visit(axes.iter().zip(from).map(|(axis, x)| match random.random_bool(0.6) {
                true => axis.range.clamp(x + axis.range.span() * reach * random.random_range(-1.0..1.0)),
                false => x,
            }));
        }
    }
    search.worst.into_changes()
}

struct Axis {
    range: Range,
    /// The ends of the range and the sets' corners within it.
    corners: Vec<f64>,
}

impl Axis {
    fn of(input: &Variable) -> Self {
        let range = input.range.or_drawable();
        let positions = input.sets.iter().flat_map(|set| set.function.positions());
        let corners = number::distinct(positions.filter(|&x| range.contains(x)).chain([range.min, range.max]));
        Self { range, corners }
    }
}

struct Search<'a> {
    system: &'a System,
    evaluate: &'a mut dyn FnMut(&[f64]) -> Outcome,
    worst: Worst<'a>,
}

impl Search<'_> {
    fn visit(&mut self, row: impl Iterator<Item = f64>) {
        let row: Vec<f64> =
            self.system.inputs.iter().zip(row).map(|(input, x)| runs::nearest_value(input, x)).collect();
        self.worst.note(&row, (self.evaluate)(&row));
    }
}

/// The largest difference so far in each output.
struct Worst<'a> {
    outputs: &'a [Variable],
    changes: Vec<Change>,
}

impl<'a> Worst<'a> {
    fn new(outputs: &'a [Variable]) -> Self {
        let none = |output: &Variable| Change { output: output.name.clone(), ..Change::default() };
        Self { outputs, changes: outputs.iter().map(none).collect() }
    }

    fn has_changed(&self, output: usize) -> bool {
        self.changes[output].share_of_range > NOISE
    }

    fn into_changes(self) -> Vec<Change> {
        self.changes.into_iter().filter(|change| change.share_of_range > NOISE).collect()
    }

    fn note(&mut self, row: &[f64], Outcome { values, fired }: Outcome) {
        for (index, worst) in self.changes.iter_mut().enumerate() {
            let difference = match (values[0][index], values[1][index]) {
                (a, b) if a == b || (a.is_nan() && b.is_nan()) => 0.0,
                (a, b) if a.is_nan() || b.is_nan() => f64::INFINITY,
                // A result far outside its range has rounding of its own size.
                (a, b) if (a - b).abs() <= LAST_DIGITS * a.abs().min(b.abs()) => 0.0,
                (a, b) => (a - b).abs(),
            };
            let span = self.outputs[index].range.or_drawable().span();
            if difference > NOISE * span && fired[index] {
                worst.while_firing = worst.while_firing.max(difference);
            }
            if difference > worst.largest {
                (worst.largest, worst.share_of_range) = (difference, difference / span);
                worst.at = row.into();
                worst.values = [values[0][index], values[1][index]];
            }
        }
    }
}
