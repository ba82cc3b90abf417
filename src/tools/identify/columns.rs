//! Which columns of a log are its time, its input and its output.

use super::scan::View;
use super::{ModelKind, Series};
use crate::tools::data::{DecimalMark, Log, LogColumn, Problem, ReadOptions, Readings, TableFile};

/// The most columns that are tried in pairs.
const MAX_TRIED: usize = 8;
/// What a telling name counts for, beside the share of the output that an input explains.
const NAME_WEIGHT: f64 = 0.5;
const INPUT_WORDS: &str = "u in input drive heater heat pwm duty valve power op mv co cv command cmd effort throttle \
    control applied pump relay volts voltage stellgröße";
const OUTPUT_WORDS: &str = "y out output pv measured measurement actual response temp temperature speed rpm level \
    pressure flow position angle istwert";
const BYSTANDER_WORDS: &str = "sp setpoint set target ref reference error deviation ambient sollwert";

/// The places of three columns in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogColumns {
    /// The column of times.
    pub time: usize,
    /// The column of what drives the plant.
    pub input: usize,
    /// The column of what is measured.
    pub output: usize,
}

impl LogColumns {
    /// Whether the start of a table is a log against time, which a plant could be fitted to.
    pub fn is_time_log(file: &TableFile, sheet: Option<&str>) -> bool {
        let start = file.sample();
        // A decimal mark that is in doubt is asked for later, and changes nothing about what kind of table this is.
        [None, Some(DecimalMark::Point)].into_iter().any(|decimal_mark| {
            let options = ReadOptions { sheet: sheet.map(String::from), decimal_mark, ..ReadOptions::default() };
            Log::of(&start, &[], &options).is_ok_and(|log| Self::has_time_and_signals(&log))
        })
    }

    /// Whether a table has a rising column that is called a time, and two others of numbers. One of those must be smooth
    /// or have a signal's name, which tells a log from a register of cases that is kept by date.
    fn has_time_and_signals(log: &Log) -> bool {
        let Some(time) = time_column(log).filter(|&time| log.columns[time].is_called_time()) else { return false };
        let signals = Vec::from_iter(signals(log, time).into_iter().map(|at| &log.columns[at]));
        let is_named = |column: &LogColumn| has_word(column, INPUT_WORDS) || has_word(column, OUTPUT_WORDS);
        signals.len() >= 2 && signals.into_iter().any(|column| is_named(column) || is_smooth(column))
    }

    /// The likeliest columns, by their names and by which explains which.
    ///
    /// # Errors
    /// Fails if the log does not have a column of times and two others of numbers.
    pub fn guess(log: &Log) -> Result<Self, Problem> {
        let lack = |what: &str| {
            let unreadable = log.columns.iter().filter_map(|column| match &column.readings {
                Readings::Unreadable(problem) if problem.remedy.is_some() => Some(problem.clone()),
                _ => None,
            });
            let needs = "a log needs a column each for the time, the input and the output";
            unreadable.into_iter().next().unwrap_or_else(|| Problem::whole(format!("{what}; {needs}")))
        };
        let time = time_column(log).ok_or_else(|| lack("no column rises as a time does"))?;
        let mut signals = signals(log, time);
        let is_named = |at: usize| has_word(&log.columns[at], INPUT_WORDS) || has_word(&log.columns[at], OUTPUT_WORDS);
        signals.sort_by_key(|&at| !is_named(at));
        signals.truncate(MAX_TRIED);
        let pairs = signals.iter().flat_map(|&input| signals.iter().map(move |&output| Self { time, input, output }));
        let scored = pairs.filter(|it| it.input != it.output).map(|it| (it.plausibility(log), it));
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.map(|(_, columns)| columns).ok_or_else(|| lack("there are not two columns of numbers beside the time"))
    }

    /// The columns with the input and the output the other way round.
    pub fn swapped(self) -> Self {
        Self { input: self.output, output: self.input, ..self }
    }

    /// The time, the input and the output, unless two of them are one column.
    pub(super) fn distinct(self, log: &Log) -> Result<[usize; 3], Problem> {
        let Self { time, input, output } = self;
        let (column, roles) = match () {
            () if input == output => (input, "the input and the output"),
            () if time == input => (time, "the time and the input"),
            () if time == output => (time, "the time and the output"),
            () => return Ok([time, input, output]),
        };
        Err(Problem::whole(format!("{} is both {roles}; choose three different columns", log.columns[column].name)))
    }

    fn plausibility(self, log: &Log) -> f64 {
        let named = |at: usize, words: &str| {
            let column = &log.columns[at];
            if has_word(column, BYSTANDER_WORDS) { -1.0 } else { f64::from(has_word(column, words)) }
        };
        let explained = Series::of(log, self).ok().and_then(|series| {
            let view = View::whole(&series);
            let kinds = [ModelKind::FirstOrder, ModelKind::Integrator];
            let scored = kinds.into_iter().filter_map(|kind| view.best(kind)[0]);
            let best = scored.min_by(|a, b| a.unexplained.total_cmp(&b.unexplained))?;
            // A column that follows at once is more likely worked out from the other than driven by it.
            let (dynamics, delay) = (best.guess.dynamics, best.guess.delay);
            let is_instant = !dynamics.kind.integrates() && dynamics.lag + delay < view.width();
            Some((1.0 - best.unexplained) * if is_instant { 0.7 } else { 1.0 })
        });
        explained.unwrap_or_default()
            + NAME_WEIGHT * (named(self.input, INPUT_WORDS) + named(self.output, OUTPUT_WORDS))
    }
}

fn has_word(column: &LogColumn, words: &str) -> bool {
    column.words().iter().any(|own| words.split_whitespace().any(|word| word == own))
}

/// Whether a column's neighbouring rows are much nearer to each other than rows that are far apart.
fn is_smooth(column: &LogColumn) -> bool {
    let Readings::Numbers(values) = &column.readings else { return false };
    let known = Vec::from_iter(values.iter().filter(|value| !value.is_nan()));
    let distance = |apart: usize| {
        known.iter().zip(&known[apart.min(known.len())..]).map(|(a, b)| (*a - *b).abs()).sum::<f64>()
            / known.len().saturating_sub(apart) as f64
    };
    2.0 * distance(1) < distance(known.len() / 2).max(distance(known.len() / 7))
}

/// How often a column goes on from one row to the next, if it hardly ever turns back. Only a column that is called a
/// time may run backwards, as a log with the newest row first does.
fn ticks(column: &LogColumn) -> Option<usize> {
    let (Readings::Numbers(values) | Readings::Clock(values)) = &column.readings else { return None };
    let known = Vec::from_iter(values.iter().filter(|value| !value.is_nan()));
    let [rising, falling] = [1.0, -1.0].map(|sign| known.windows(2).filter(|it| sign * (it[1] - it[0]) > 0.0).count());
    let (on, back) = if falling > rising && column.is_called_time() { (falling, rising) } else { (rising, falling) };
    (on > 10 * back).then_some(on)
}

/// The finest of the columns that are called a time, or else of all that rise. Of equals, it is the first with a unit.
fn time_column(log: &Log) -> Option<usize> {
    let rank = |(at, column): (usize, &LogColumn)| {
        let has_unit = column.seconds_in_unit().is_some();
        Some((column.is_called_time(), ticks(column)?, has_unit, std::cmp::Reverse(at)))
    };
    log.columns.iter().enumerate().filter_map(rank).max().map(|(.., at)| at.0)
}

/// The columns of numbers beside the time. Other times and counters of rows are among them only for want of any else.
fn signals(log: &Log, time: usize) -> Vec<usize> {
    let numbers =
        |at: usize| if let Readings::Numbers(values) = &log.columns[at].readings { Some(values) } else { None };
    let all: Vec<usize> = (0..log.columns.len()).filter(|&at| at != time && numbers(at).is_some()).collect();
    let is_counter = |at: usize| {
        let counts = |values: &Vec<f64>| values.windows(2).filter(|pair| pair[1] - pair[0] == 1.0).count();
        let is_time = log.columns[at].is_called_time() && ticks(&log.columns[at]).is_some();
        is_time || numbers(at).is_some_and(|values| 10 * counts(values) > 9 * values.len())
    };
    let others: Vec<usize> = all.iter().copied().filter(|&at| !is_counter(at)).collect();
    if others.len() >= 2 { others } else { all }
}
