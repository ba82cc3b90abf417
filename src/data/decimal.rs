//! Reads a table's numbers, and works out whether `1.500` is one and a half or fifteen hundred.

use serde::{Deserialize, Serialize};

use super::row::{Delimiter, Row};
use super::{Problem, Remedy};
use crate::model::name;
use crate::model::number::{self, Mark};

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DecimalMark {
    /// As in 1,234.5.
    Point,
    /// As in 1.234,5.
    Comma,
}

impl DecimalMark {
    /// The mark that a number's own text proves.
    fn proved_by(cell: &str) -> Option<Self> {
        match number::mark_of(cell) {
            Mark::Point => Some(Self::Point),
            Mark::Comma => Some(Self::Comma),
            Mark::Unknown => None,
        }
        .filter(|mark| mark.parse(cell).is_some())
    }

    fn parse(self, cell: &str) -> Option<f64> {
        number::parse_in(cell, if self == Self::Point { Mark::Point } else { Mark::Comma }).ok()
    }

    fn noun(self) -> &'static str {
        if self == Self::Point { "point" } else { "comma" }
    }
}

/// Whether a cell is a different number under each decimal mark.
fn is_ambiguous(cell: &str) -> bool {
    let both = || DecimalMark::Point.parse(cell).zip(DecimalMark::Comma.parse(cell));
    cell.contains(['.', ',']) && number::mark_of(cell) == Mark::Unknown && both().is_some_and(|(a, b)| a != b)
}

/// The marks that some cells prove.
#[derive(Clone, Copy, Default, PartialEq)]
enum Evidence {
    #[default]
    None,
    One(DecimalMark),
    Both,
}

impl Evidence {
    fn add(&mut self, mark: Option<DecimalMark>) {
        match (*self, mark) {
            (Self::None, Some(mark)) => *self = Self::One(mark),
            (Self::One(known), Some(mark)) if known != mark => *self = Self::Both,
            _ => {}
        }
    }
}

/// A mark that was used without proof.
struct Guess {
    mark: DecimalMark,
    /// The first cell that depended on it, and its line.
    cell: String,
    line: usize,
}

/// Reads the numbers of one table, and learns its decimal mark from them.
pub struct NumberReader {
    delimiter: Delimiter,
    stated: Option<DecimalMark>,
    /// From the variables' columns.
    evidence: Evidence,
    /// From the other columns, where `1,2` may be a list and `1.2` a version.
    hints: Evidence,
    /// Whether the variables' columns have a comma in any number.
    has_commas: bool,
    has_surveyed: bool,
    guess: Option<Guess>,
}

impl NumberReader {
    pub fn new(delimiter: Delimiter, stated: Option<DecimalMark>) -> Self {
        let (evidence, hints) = Default::default();
        Self { delimiter, stated, evidence, hints, has_commas: false, has_surveyed: false, guess: None }
    }

    /// The mark in use, once there is one.
    #[inline]
    pub fn mark(&self) -> Option<DecimalMark> {
        let proved = if let Evidence::One(mark) = self.evidence { Some(mark) } else { None };
        self.stated.or(self.guess.as_ref().map(|guess| guess.mark)).or(proved)
    }

    /// The cell's value if it has no grouped thousands, and there is nothing to learn from it.
    #[inline]
    pub fn plain(&self, cell: &str) -> Option<f64> {
        let value = match self.mark() {
            Some(DecimalMark::Point) => fast_float2::parse(cell).ok(),
            _ if cell.as_bytes().contains(&b'.') => None,
            None => fast_float2::parse(cell).ok(),
            Some(DecimalMark::Comma) => {
                let mut buffer = [0; 32];
                let copy = buffer.get_mut(..cell.len())?;
                copy.iter_mut().zip(cell.bytes()).for_each(|(to, byte)| *to = if byte == b',' { b'.' } else { byte });
                fast_float2::parse(copy).ok()
            }
        };
        value.filter(|value: &f64| value.is_finite())
    }

    /// Whether [`Self::survey`] should come before this cell is read.
    pub fn needs_evidence(&self, cell: &str) -> bool {
        self.stated.is_none() && !self.has_surveyed && is_ambiguous(cell)
    }

    /// Learns from all of a row's cells. `is_variable` has an entry for each column.
    pub fn survey(&mut self, row: &Row, is_variable: &[bool]) {
        self.has_surveyed = true;
        for (cell, &is_variable) in row.cells().zip(is_variable) {
            let evidence = if is_variable { &mut self.evidence } else { &mut self.hints };
            evidence.add(DecimalMark::proved_by(cell));
            self.has_commas |= is_variable && cell.contains(',') && is_ambiguous(cell);
        }
    }

    /// Reads a cell on `line` under `heading`. The first guess that is worth a word is added to `notes`.
    pub fn read(&mut self, cell: &str, heading: &str, line: usize, notes: &mut Vec<Problem>) -> Result<f64, Problem> {
        let cell = cell.trim();
        let about =
            |rest: &str| Problem::at(line, format!("{} under {} {rest}", name::quoted(cell), name::excerpt(heading)));
        let proved = DecimalMark::proved_by(cell);
        if let Some(conflict) = proved.and_then(|proved| self.conflict(proved)) {
            return Err(about(&conflict).with(Remedy::DecimalMark));
        }
        self.evidence.add(proved);
        if !is_ambiguous(cell) {
            return number::parse_in(cell, Mark::Unknown).map_err(|_| about("is not a finite number"));
        }

        let known = self.mark();
        let mark = known.unwrap_or_else(|| self.likeliest_mark());
        // A comma is never taken to group thousands on a guess.
        let is_certain = self.stated.is_some() || self.evidence == Evidence::One(mark);
        let value = mark.parse(cell).filter(|_| is_certain || mark == DecimalMark::Comma || !cell.contains(','));
        let value = value.ok_or_else(|| {
            about("has a comma that may be a decimal mark or group thousands").with(Remedy::DecimalMark)
        })?;
        if known.is_none() {
            self.guess = Some(Guess { mark, cell: cell.to_owned(), line });
            let is_doubtful = !self.is_from_program() && self.hints != Evidence::One(DecimalMark::Point);
            if is_doubtful || mark == DecimalMark::Comma || self.evidence == Evidence::Both {
                let guess = format!("is read as {}, on the guess of a decimal {}", number::exact(value), mark.noun());
                notes.push(about(&guess).with(Remedy::DecimalMark));
            }
        }
        Ok(value)
    }

    /// What is wrong, if anything, with a number that proves this mark.
    fn conflict(&self, proved: DecimalMark) -> Option<String> {
        let used = self.mark().filter(|&used| used != proved)?.noun();
        let but = match (&self.guess, self.stated) {
            (_, Some(_)) => format!("the decimal mark is stated to be a {used}"),
            (Some(Guess { cell, line, .. }), _) if self.evidence != Evidence::Both => {
                format!("{} on line {line} was read with a decimal {used}", name::quoted(cell))
            }
            _ => return None,
        };
        Some(format!("has a decimal {}, but {but}", proved.noun()))
    }

    fn likeliest_mark(&self) -> DecimalMark {
        // Spreadsheets separate with semicolons where the comma is the decimal mark.
        let suggests_comma = (self.has_commas && self.delimiter == Delimiter::Semicolon)
            || (self.hints == Evidence::One(DecimalMark::Comma) && !self.is_from_program());
        if suggests_comma && self.evidence == Evidence::None { DecimalMark::Comma } else { DecimalMark::Point }
    }

    /// Whether the delimiter is one that goes with decimal points wherever it is used.
    fn is_from_program(&self) -> bool {
        matches!(self.delimiter, Delimiter::Comma | Delimiter::Spaces)
    }
}
