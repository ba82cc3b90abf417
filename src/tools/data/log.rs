//! A table that a logger wrote: columns of numbers and clock times, among which a few bad lines and cells are usual.

use std::collections::VecDeque;

use super::clock::{self, Clock};
use super::{Problem, ReadOptions, Remedy, Row, Table, TableFile, Worksheet, cell, columns, sheet, unit};
use crate::runtime::model::name;
use crate::tools::progress::Progress;

/// The share of a log's rows, or of a column's cells, that may be unreadable. More than that is no slip.
const MAX_BAD_SHARE: f64 = 0.2;
/// Instruments write a number above this, such as 9.9E+37, for a reading that is out of range.
const OVERLOAD: f64 = 1e30;
/// A column that has so many cells of text before any number is not read further.
const TEXTS_TO_GIVE_UP: usize = 200;
/// How many rows show how long the last cell of a whole row is.
const ROWS_COMPARED: usize = 10;
pub(super) const TIME_WORDS: [&str; 12] = [
    "time",
    "timestamp",
    "datetime",
    "elapsed",
    "uptime",
    "runtime",
    "clock",
    "zeit",
    "temps",
    "tiempo",
    "tempo",
    "tijd",
];

/// A whole log.
#[derive(Debug)]
pub struct Log {
    /// The columns, from left to right.
    pub columns: Vec<LogColumn>,
    /// The line of the file on which each row starts.
    pub lines: Vec<usize>,
    /// What was skipped, which the user must be told.
    pub notes: Vec<Problem>,
}

/// One column of a [`Log`].
#[derive(Debug)]
pub struct LogColumn {
    /// The column's heading as it is written, which may be empty.
    pub heading: String,
    /// The heading without its unit, or the column's number if it has no heading.
    pub name: String,
    /// The unit that the heading, the cells or the row of units give, or nothing.
    pub unit: String,
    /// What the column holds.
    pub readings: Readings,
    /// What whoever uses the column must be told of how it was read.
    pub note: Option<Problem>,
}

/// What a column of a log holds. A row with no value has NaN.
#[derive(Debug)]
pub enum Readings {
    /// Numbers, or the states of a switch as 0 and 1.
    Numbers(Vec<f64>),
    /// Dates or clock times, as seconds since the first.
    Clock(Vec<f64>),
    /// The column cannot be used, for this reason.
    Unreadable(Problem),
}

/// A column while it is read.
#[derive(Default)]
struct Reading {
    numbers: Vec<f64>,
    number_count: usize,
    clock: Clock,
    unread: Faults,
    /// The first number that only another column's decimal mark decides.
    first_in_doubt: Option<Problem>,
}

/// How often something went wrong, and the first time that it did.
#[derive(Default)]
struct Faults {
    count: usize,
    first: Option<Problem>,
}

impl Log {
    /// Reads a log. `known` are headings that it is expected to have, which help to find its header.
    ///
    /// # Errors
    /// Fails if the table has no header or no rows, is too large, or has more than a few rows that cannot be read.
    pub fn read(bytes: &[u8], known: &[&str], options: &ReadOptions) -> Result<Self, Problem> {
        Self::of(&TableFile::read(bytes, &Progress::default())?, known, options)
    }

    /// Reads a log from a file that is unpacked already.
    ///
    /// # Errors
    /// Fails as [`Self::read`] does.
    pub fn of(file: &TableFile, known: &[&str], options: &ReadOptions) -> Result<Self, Problem> {
        let source = file.sheet_with(known, options)?;
        let mut log = Self::of_worksheet(source, known, options).map_err(|problem| file.blame(source, problem))?;
        log.notes.splice(..0, file.note_on(source, options));
        Ok(log)
    }

    fn of_worksheet(source: &Worksheet, known: &[&str], options: &ReadOptions) -> Result<Self, Problem> {
        let mut headings = sheet::every_column(source, known, options)?;
        // A logger may describe itself in a row that has more words than the header, as Campbell's TOA5 does.
        if known.is_empty() && !headings.optional.iter().any(|heading| is_time_name(&heading.name)) {
            headings = sheet::every_column(source, &TIME_WORDS, options)?;
        }
        let mut table = Table::open_with_summaries(source, &headings, options)?;
        let width = table.headings().len();
        let mut readings: Vec<Reading> = (0..width).map(|_| Reading::default()).collect();
        let (mut row, mut values, mut lines) = (Row::default(), vec![f64::NAN; width], Vec::new());
        let (mut refused, mut remarks, mut cut_off) = (Faults::default(), Faults::default(), None);
        let mut endings = VecDeque::new();
        loop {
            match table.read(&mut row) {
                Ok(true) => {}
                Ok(false) => break,
                Err(_) if join_date_and_time(&mut row, width) => {}
                Err(problem) => {
                    table.skip_refused(&row);
                    refused.add(|| problem);
                    continue;
                }
            }
            if !row.cells().any(cell::is_number) {
                remarks.add(|| Problem::at(row.line, "the row has no numbers"));
                continue;
            }
            let ending = (row.len(), row.cell(row.len() - 1).len());
            if table.is_row_unterminated() && endings.iter().min().is_some_and(|shortest| ending < *shortest) {
                cut_off = Some(Problem::at(row.line, "the last row seems to be cut off, and is left out"));
                break;
            }
            endings.truncate(ROWS_COMPARED);
            endings.push_front(ending);
            sheet::check_room(lines.len(), width)?;
            lines.push(row.line);
            for (column, reading) in readings.iter_mut().enumerate() {
                reading.push(&mut table, &row, column, &mut values);
            }
        }
        if let Some(problem) = refused.beyond_slips(lines.len()) {
            return Err(problem);
        }
        if lines.is_empty() {
            return Err(Problem::whole("the table has a header and no rows of numbers"));
        }
        let is_mark_settled = (0..width).any(|at| readings[at].number_count > 0 && table.is_mark_settled_by(at));
        let finish = |(column, reading): (usize, Reading)| reading.finish(&table, column, is_mark_settled);
        let columns = readings.into_iter().enumerate().map(finish).collect();
        let skipped = [refused, remarks].into_iter().filter_map(|faults| faults.note("row", "left out"));
        Ok(Self { columns, lines, notes: table.take_notes().into_iter().chain(skipped).chain(cut_off).collect() })
    }

    /// The column with this heading, which is matched as a variable's name is.
    ///
    /// # Errors
    /// Fails if there is none, or more than one.
    pub fn find(&self, wanted: &str) -> Result<usize, Problem> {
        sheet::find_heading(&Vec::from_iter(self.columns.iter().map(|column| column.heading.clone())), wanted)
    }
}

impl LogColumn {
    /// The words of the column's name in lower case, so that `motorPWM_2` has `motor` and `pwm`.
    pub fn words(&self) -> Vec<String> {
        words(&self.name)
    }

    /// The seconds in one of the column's units, if its unit or its name says, as `time_ms` and `Minutes` do.
    pub fn seconds_in_unit(&self) -> Option<f64> {
        match self.readings {
            Readings::Clock(_) => Some(1.0),
            _ if self.unit.is_empty() => self.words().iter().rev().find_map(|word| unit::seconds_in(word)),
            _ => unit::seconds_in(&self.unit),
        }
    }

    /// Whether the column's cells, unit or name say that it holds times.
    pub fn is_called_time(&self) -> bool {
        has_time_word(&self.name) || self.seconds_in_unit().is_some()
    }
}

fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn has_time_word(name: &str) -> bool {
    // A capital T is more likely a temperature.
    name == "t" || words(name).iter().any(|word| TIME_WORDS.contains(&word.as_str()))
}

/// Whether a heading has a word for time, or a unit of it.
fn is_time_name(heading: &str) -> bool {
    has_time_word(heading) || words(heading).iter().any(|word| unit::seconds_in(word).is_some())
}

/// Mends a row that has one cell too many because spaces part its cells, and also its date from its time.
fn join_date_and_time(row: &mut Row, width: usize) -> bool {
    let is_date = |&column: &usize| clock::is_date_and_time(row.cell(column), row.cell(column + 1));
    let date = (0..width).filter(|_| row.len() == width + 1).find(is_date);
    date.inspect(|&column| row.join(column)).is_some()
}

fn switch_state(text: &str) -> Option<f64> {
    let is = |word: &str| word.eq_ignore_ascii_case(text);
    cell::truth(text).or((is("on") || is("off")).then(|| is("on"))).map(f64::from)
}

impl Reading {
    fn push(&mut self, table: &mut Table<'_>, row: &Row, column: usize, values: &mut [f64]) {
        let (text, index) = (row.cell(column).trim(), self.numbers.len());
        let is_text = self.number_count == 0 && self.unread.count > TEXTS_TO_GIVE_UP + index / 2;
        if self.clock.add(index, text) {
            return self.numbers.push(f64::NAN);
        } else if is_text {
            self.unread.count += 1;
            return self.numbers.push(f64::NAN);
        }
        let number = match table.numbers(row, &[column], values).map(|()| values[column]) {
            Ok(number) if number.abs() > OVERLOAD => {
                Err(Problem::of_cell(row.line, text, &table.headings()[column], "stands for an overload"))
            }
            read => read.or_else(|problem| switch_state(text).ok_or(problem)),
        };
        let number = number.unwrap_or_else(|problem| {
            self.unread.add(|| problem);
            f64::NAN
        });
        self.numbers.push(number);
        self.number_count += usize::from(!number.is_nan());
        if self.first_in_doubt.is_none() && !table.is_mark_settled_by(column) {
            self.first_in_doubt = sheet::doubt(row, column, &table.headings()[column]);
        }
    }

    fn finish(self, table: &Table<'_>, column: usize, is_mark_settled: bool) -> LogColumn {
        let heading = table.headings()[column].clone();
        let (own, unit) = columns::name_and_unit(&heading).unwrap_or((&heading, table.unit(column)));
        let name =
            Some(own.trim()).filter(|own| !own.is_empty()).map_or(format!("column {}", column + 1), name::excerpt);
        let (unit, clock_count) = (unit.trim().to_owned(), self.clock.count());
        let mut note = self.unread.note("cell", "left out");
        let about_mark = self.unread.first.clone().filter(|first| first.remedy == Some(Remedy::DecimalMark));
        let fault = about_mark.or(self.first_in_doubt.filter(|_| !is_mark_settled));
        let readings = match fault.or(self.unread.beyond_slips(self.number_count)) {
            _ if clock_count > self.number_count + self.unread.count => {
                let times = self.clock.finish(self.numbers.len());
                let assumed = format!("{name} is read as hours and minutes; write minutes and seconds as 00:12:30");
                note = times.assumes_hours.then(|| Problem::whole(assumed));
                Readings::Clock(times.seconds)
            }
            Some(problem) => Readings::Unreadable(problem),
            None if self.number_count == 0 => Readings::Unreadable(Problem::whole(format!("{name} has no numbers"))),
            None => Readings::Numbers(self.numbers),
        };
        LogColumn { heading, name, unit, readings, note }
    }
}

impl Faults {
    fn add(&mut self, problem: impl FnOnce() -> Problem) {
        self.count += 1;
        self.first.get_or_insert_with(problem);
    }

    /// The first fault, if there are too many beside so many `sound` rows or cells.
    fn beyond_slips(&self, sound: usize) -> Option<Problem> {
        self.first.clone().filter(|_| self.count as f64 > MAX_BAD_SHARE * (sound + self.count) as f64)
    }

    /// A note on the first fault, which counts the other rows or cells that had the same `outcome`.
    fn note(&self, noun: &str, outcome: &str) -> Option<Problem> {
        let first = self.first.clone()?;
        Some(first.followed_by(&match self.count - 1 {
            0 => format!("it is {outcome}"),
            others => format!("it and {} are {outcome}", name::count(others, &format!("other {noun}"))),
        }))
    }
}
