//! Three columns of a log, made ready to fit.

use super::LogColumns;
use super::dynamics::Change;
use super::row_order::{self, Sample, median};
use crate::runtime::model::{Range, math, name, number};
use crate::tools::data::{Log, LogColumn, Problem, Readings};

const MIN_ROWS: usize = 8;
/// A change of the input by this share of its range is a move, and not noise.
const MOVE: f64 = 0.25;
/// So many usual steps with no row are a gap, in which the input may have moved unseen.
const GAP_STEPS: f64 = 8.0;
/// The most gaps after which the plant's state is fitted anew.
const MAX_GAPS: usize = 4;
/// The range of times since 1970 that count milliseconds, if they are of this age.
const EPOCH_MILLISECONDS: Range = Range::new(1e12, 4e12);
/// The numbers that a spreadsheet has for the dates of this century.
const SPREADSHEET_DAYS: Range = Range::new(36_526.0, 73_050.0);
const DAY: f64 = 86_400.0;

/// A logged input and output against time, in seconds from the first row.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// What drives the plant.
    pub input: Signal,
    /// What is measured of the plant.
    pub output: Signal,
    /// The usual time between rows.
    pub row_step: f64,
    /// The times of the rows that have an output, in rising order.
    pub times: Vec<f64>,
    /// The output at each of the times.
    pub outputs: Vec<f64>,
    /// What was left out of the columns or assumed about them, which the user must be told.
    pub notes: Vec<Problem>,
    /// The input in the first row.
    pub(super) first_input: f64,
    /// Each change of the input, to a value that is counted from the first.
    pub(super) changes: Vec<Change>,
    /// The times at which the input has moved by a good part of its range.
    pub(super) moves: Vec<f64>,
    /// The times at which rows resume after a gap that may hide a move.
    pub(super) gap_ends: Vec<f64>,
}

/// The input or the output of a log.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    /// The column's heading without its unit.
    pub name: String,
    /// The column's unit, or nothing.
    pub unit: String,
    /// The least and the greatest value in the log.
    pub range: Range,
}

impl Signal {
    fn of(column: &LogColumn, values: impl Iterator<Item = f64>) -> Self {
        let range = Range::spanning(values.filter(|value| !value.is_nan())).unwrap_or(Range::new(0.0, 0.0));
        Self { name: column.name.clone(), unit: column.unit.clone(), range }
    }

    /// The name with the unit, for an axis.
    pub fn caption(&self) -> String {
        if self.unit.is_empty() { self.name.clone() } else { format!("{} ({})", self.name, self.unit) }
    }

    /// A value with the unit, for a sentence.
    pub fn amount(&self, value: f64) -> String {
        format!("{} {}", number::exact(value), self.unit).trim_end().to_owned()
    }

    /// A value without the digits that are nothing beside the range.
    pub(super) fn rounded(&self, value: f64) -> f64 {
        number::round_to(value, math::pow(10.0, math::log10(self.range.span()).floor() - 3.0))
    }

    /// The refusal of this input, which `behaves` in some way that is no move.
    pub(super) fn stillness(&self, behaves: &str, output: &Self) -> Problem {
        let (own, level) = (&self.name, self.amount(number::significant(self.range.middle(), 4)));
        Problem::whole(format!(
            "the input {own} does not move (it {behaves} {level}), so the log cannot show how {} follows it; \
             log a step of {own}, with some rows from before the step",
            output.name
        ))
    }
}

impl Series {
    /// Takes the rows of a log that can be fitted.
    pub(super) fn of(log: &Log, columns: LogColumns) -> Result<Self, Problem> {
        let [time, input, output] = columns.distinct(log)?.map(|at| &log.columns[at]);
        let mut notes: Vec<Problem> = [time, input, output].iter().filter_map(|it| it.note.clone()).collect();
        let (times, inputs, outputs) = (seconds(time, &mut notes)?, numbers(input)?, numbers(output)?);
        let sample =
            |at: usize| Sample { time: times[at], input: inputs[at], output: outputs[at], line: log.lines[at] };
        let (rows, untimed): (Vec<_>, Vec<_>) = (0..times.len()).map(sample).partition(|row| row.time.is_finite());
        if let Some(first) = untimed.first().filter(|_| time.note.is_none()) {
            let count = name::count(untimed.len(), "such row");
            notes.push(Problem::at(first.line, format!("the row has no {}; {count} left out", time.name)));
        }
        check_count(rows.len())?;
        let mut rows = row_order::in_order(rows, &time.name, &mut notes)?;
        rows.drain(..rows.iter().position(|row| !row.input.is_nan()).unwrap_or(rows.len()));
        let mut measured: Vec<Sample> = rows.iter().copied().filter(|row| !row.output.is_nan()).collect();
        check_count(measured.len())?;
        notes.extend(remove_spikes(&mut measured, &output.name));
        // What the input does after the last output shows nothing.
        let (start, end, first_input) = (rows[0].time, measured[measured.len() - 1].time, rows[0].input);
        rows.retain(|row| row.time < end && !row.input.is_nan());

        let input = Signal::of(input, rows.iter().map(|row| row.input));
        let output = Signal::of(output, measured.iter().map(|row| row.output));
        let row_step = row_order::usual_step(&measured).ok_or_else(|| too_few(1))?;
        if input.range.span() == 0.0 {
            return Err(input.stillness("stays at", &output));
        } else if output.range.span() == 0.0 {
            let (own, level) = (&output.name, output.amount(output.range.min));
            let fix = "check the columns, or log a larger step for longer";
            return Err(Problem::whole(format!("the output {own} does not move (it stays at {level}); {fix}")));
        }
        let changed = rows.windows(2).filter(|pair| pair[1].input != pair[0].input);
        let changes: Vec<Change> =
            changed.map(|pair| Change { time: pair[1].time - start, value: pair[1].input - first_input }).collect();
        let mut level = 0.0;
        let is_move = |change: &&Change| {
            let is_far = (change.value - level).abs() >= MOVE * input.range.span();
            level = if is_far { change.value } else { level };
            is_far
        };
        let moves: Vec<f64> = changes.iter().filter(is_move).map(|change| change.time).collect();
        let gap_ends = gap_ends(&rows, moves.len(), input.range).into_iter().map(|time| time - start).collect();
        let (times, outputs) = measured.iter().map(|row| (row.time - start, row.output)).unzip();
        Ok(Self { input, output, row_step, times, outputs, notes, first_input, changes, moves, gap_ends })
    }

    /// The time of the last row.
    pub fn duration(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The corners of the input against time, as it is held between rows.
    pub fn input_outline(&self) -> Vec<[f64; 2]> {
        let mut corners = vec![[0.0, self.first_input]];
        for change in &self.changes {
            let held = corners[corners.len() - 1][1];
            corners.extend([[change.time, held], [change.time, self.first_input + change.value]]);
        }
        corners.push([self.duration(), corners[corners.len() - 1][1]]);
        corners
    }

    /// The series with only about so many of its outputs, if it has many more. A third of them follow the first move
    /// closely, so that a quick response is not lost.
    pub(super) fn sampled(&self, rows: usize) -> Option<Self> {
        let (count, first) = (self.times.len(), self.times.partition_point(|&time| time < self.first_move()));
        let is_kept = |at: &usize| at.is_multiple_of(3 * count / (2 * rows)) || (first..first + rows / 3).contains(at);
        (count > 2 * rows).then(|| {
            let (times, outputs) = (0..count).filter(is_kept).map(|at| (self.times[at], self.outputs[at])).unzip();
            Self { times, outputs, ..self.clone() }
        })
    }

    pub(super) fn first_move(&self) -> f64 {
        self.moves.first().copied().unwrap_or_default()
    }

    pub(super) fn last_move(&self) -> f64 {
        self.moves.last().copied().unwrap_or_default()
    }

    /// The longest time from a move of the input to the next, or to the end.
    pub(super) fn longest_hold(&self) -> f64 {
        let ends = self.moves.iter().skip(1).copied().chain([self.duration()]);
        self.moves.iter().zip(ends).map(|(start, end)| end - start).fold(self.row_step, f64::max)
    }

    /// Whether the input moves often enough that it may have done so just before the log too.
    pub(super) fn is_busy(&self) -> bool {
        self.moves.len() > 2
    }

    /// The series without so many of its first outputs.
    pub(super) fn without_first(&self, count: usize) -> Self {
        Self { times: self.times[count..].to_vec(), outputs: self.outputs[count..].to_vec(), ..self.clone() }
    }

    /// Whether the input is scattered about one level, as a measured constant is.
    pub(super) fn is_input_only_noise(&self) -> bool {
        let range = self.input.range;
        10 * self.moves.len() > self.times.len() && range.span() < 0.2 * range.middle().abs()
    }
}

fn too_few(rows: usize) -> Problem {
    let rows = name::count(rows, "row");
    Problem::whole(format!("the log has {rows} with a time, an input and an output, and a fit needs {MIN_ROWS}"))
}

fn check_count(rows: usize) -> Result<(), Problem> {
    if rows < MIN_ROWS { Err(too_few(rows)) } else { Ok(()) }
}

fn numbers(column: &LogColumn) -> Result<&[f64], Problem> {
    match &column.readings {
        Readings::Numbers(values) => Ok(values),
        Readings::Clock(_) => Err(Problem::whole(format!("{} holds clock times; choose another column", column.name))),
        Readings::Unreadable(problem) => Err(problem.clone()),
    }
}

/// A column of times in seconds.
fn seconds(column: &LogColumn, notes: &mut Vec<Problem>) -> Result<Vec<f64>, Problem> {
    let values = if let Readings::Clock(seconds) = &column.readings { seconds } else { numbers(column)? };
    let (own, first) = (&column.name, values.iter().copied().find(|value| !value.is_nan()).unwrap_or_default());
    let scale = column.seconds_in_unit().unwrap_or_else(|| {
        let (unit, scale) = match first {
            _ if EPOCH_MILLISECONDS.contains(first) => ("milliseconds", 1e-3),
            _ if SPREADSHEET_DAYS.contains(first) && are_whole_seconds_in_days(values) => ("days", DAY),
            _ => ("seconds", 1.0),
        };
        let is_plain = column.unit.is_empty() && column.is_called_time() && !SPREADSHEET_DAYS.contains(first);
        if scale != 1.0 || !is_plain {
            let fix = "if it does not, put its unit in its heading, as in \"Time (min)\" or \"Time (d)\"";
            notes.push(Problem::whole(format!("{own} is taken to count {unit}; {fix}")));
        }
        scale
    });
    Ok(values.iter().map(|value| (value - first) * scale).collect())
}

/// Whether some times are round as days, and are not as seconds.
fn are_whole_seconds_in_days(times: &[f64]) -> bool {
    let are_whole = |scale: f64| {
        times.iter().filter(|time| !time.is_nan()).all(|time| (time * scale - (time * scale).round()).abs() < 0.05)
    };
    are_whole(DAY) && !are_whole(1000.0)
}

/// Leaves out the outputs that leap far from their neighbours and back, as a sensor's dropouts do, and says so.
fn remove_spikes(rows: &mut Vec<Sample>, output: &str) -> Option<Problem> {
    const WINDOW: usize = 5;
    let sorted_around = |at: usize| {
        let first = at.saturating_sub(WINDOW / 2).min(rows.len() - WINDOW);
        let mut near: [f64; WINDOW] = std::array::from_fn(|offset| rows[first + offset].output);
        near.sort_by(f64::total_cmp);
        near
    };
    let windows: Vec<_> = (0..rows.len()).map(sorted_around).collect();
    let usual = Range::spanning(windows.iter().map(|near| near[2]))?;
    let (span, jitter) = (usual.span(), median(rows.windows(2).map(|pair| (pair[1].output - pair[0].output).abs()))?);
    let is_spike = |at: usize| {
        let (own, near) = (rows[at].output, &windows[at]);
        let agreement = near.windows(3).map(|three| three[2] - three[0]).fold(f64::INFINITY, f64::min);
        // At the ends of the log, nothing shows that the output comes back.
        let is_at_end = at < WINDOW / 2 || at + WINDOW / 2 >= rows.len();
        let leap = if is_at_end { (own - usual.clamp(own)).abs() } else { (own - near[2]).abs() };
        leap > (0.2 * span).max(8.0 * jitter).max(8.0 * agreement)
    };
    let spikes: Vec<bool> = (0..rows.len()).map(is_spike).collect();
    let count = spikes.iter().filter(|&&it| it).count();
    let are_rare = span > 0.0 && 20 * count <= rows.len();
    let first = rows[spikes.iter().position(|&it| it).filter(|_| are_rare)?];
    let mut spikes = spikes.into_iter();
    rows.retain(|_| spikes.next() == Some(false));
    let (value, count) = (number::short(first.output), name::count(count, "such spike"));
    Some(Problem::at(first.line, format!("{output} leaps to {value} and back; {count} left out")))
}

/// The ends of the longest gaps in which the input, which makes so many `moves` over its `range`, may have moved.
fn gap_ends(rows: &[Sample], moves: usize, range: Range) -> Vec<f64> {
    let Some(step) = row_order::usual_step(rows) else { return Vec::new() };
    let (duration, length) = (rows[rows.len() - 1].time - rows[0].time, |pair: &[Sample]| pair[1].time - pair[0].time);
    let may_hide_move = |pair: &&[Sample]| {
        let is_busy = moves > 2 && moves as f64 * length(pair) > 0.2 * duration;
        length(pair) > GAP_STEPS * step && (is_busy || (pair[1].input - pair[0].input).abs() > 0.02 * range.span())
    };
    let mut gaps: Vec<&[Sample]> = rows.windows(2).filter(may_hide_move).collect();
    gaps.sort_by(|a, b| length(b).total_cmp(&length(a)));
    gaps.iter().take(MAX_GAPS.min(rows.len() / 20)).map(|pair| pair[1].time).collect()
}
