//! A table's own column of times, to hold against the time that its rows are run apart.

use super::{Problem, Row, unit};
use crate::runtime::model::{name, number};

/// A logger's clock may be off by this share of a step without a note.
const JITTER: f64 = 0.25;

/// How far apart a table's rows are, by each of its columns of times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowTimes(Vec<TimeColumn>);

#[derive(Clone, Debug, PartialEq)]
struct TimeColumn {
    heading: String,
    column: usize,
    /// The seconds in one of the column's units.
    scale: f64,
    last: Option<f64>,
    /// The shortest and the longest time from one row to the next, each with the line where it first ends.
    extremes: Option<[(f64, usize); 2]>,
}

impl RowTimes {
    /// Finds the columns such as `t`, `Time (s)` and `time_ms`.
    pub fn find(headings: &[String]) -> Self {
        Self(headings.iter().enumerate().filter_map(|(column, heading)| TimeColumn::of(column, heading)).collect())
    }

    /// Takes in the next row.
    pub fn add(&mut self, row: &Row) {
        self.0.iter_mut().for_each(|column| column.add(row));
    }

    /// A note on a row that does not come about `step` after the one before, unless some column says that all do. A
    /// column of dates or clock times says nothing.
    pub fn disagreement(&self, step: f64) -> Option<Problem> {
        let notes = self.0.iter().filter(|column| column.extremes.is_some()).map(|column| column.disagreement(step));
        notes.collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}

impl TimeColumn {
    fn of(column: usize, heading: &str) -> Option<Self> {
        let (word, rest) = heading.split_at(heading.find(|c: char| !c.is_alphabetic()).unwrap_or(heading.len()));
        let own = unit::bare(rest.trim_start_matches(['_', ',', ' ']));
        let scale = if own.is_empty() { 1.0 } else { unit::seconds_in(own)? };
        // A capital T is more likely a temperature.
        let is_time =
            word != "T" && ["t", "seconds"].iter().chain(&super::log::TIME_WORDS).any(|it| name::same(it, word));
        is_time.then(|| Self { heading: heading.into(), column, scale, last: None, extremes: None })
    }

    /// Takes in the next row.
    fn add(&mut self, row: &Row) {
        let time = number::parse(row.cell(self.column));
        if let Some((time, last)) = time.zip(std::mem::replace(&mut self.last, time)) {
            let own = ((time - last) * self.scale, row.line);
            let [shortest, longest] = self.extremes.get_or_insert([own; 2]);
            *shortest = if own.0 < shortest.0 * (1.0 - 1e-6) { own } else { *shortest };
            *longest = if own.0 > longest.0 * (1.0 + 1e-6) { own } else { *longest };
        }
    }

    /// A note on the row that is furthest from coming `step` after the one before, unless all come about then.
    fn disagreement(&self, step: f64) -> Option<Problem> {
        let miss = |(seconds, _): &(f64, usize)| (seconds - step).abs();
        let furthest = self.extremes?.into_iter().max_by(|a, b| miss(a).total_cmp(&miss(b)));
        let (seconds, line) = furthest.filter(|it| miss(it) > JITTER * step)?;
        let [own, step] = [seconds, step].map(|it| number::short(number::significant(it, 4)));
        let heading = name::quoted(&self.heading);
        Some(Problem::at(
            line,
            match seconds > 0.0 {
                true => format!("{heading} goes on by {own} s here, but the rows are run {step} s apart"),
                false => format!(
                    "{heading} does not go on here, but the rows are run as one agent's updates, {step} s apart"
                ),
            },
        ))
    }
}
