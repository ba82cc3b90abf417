//! Reads a table's numbers, and works out whether `1.500` is one and a half or fifteen hundred.

use serde::{Deserialize, Serialize};

use super::columns::Contents;
use super::row::Row;
use super::{cell, unit};
use crate::runtime::model::number::{self, Mark};

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DecimalMark {
    /// The point, as in 1,234.5.
    Point,
    /// The comma, as in 1.234,5.
    Comma,
}

impl DecimalMark {
    /// The only mark under which the text is a number, if there is just one.
    pub(super) fn needed_by(text: &str) -> Option<Self> {
        match number::mark_of(text) {
            Mark::Point => Some(Self::Point),
            Mark::Comma => Some(Self::Comma),
            Mark::Unknown => None,
        }
        .filter(|mark| mark.parse(text).is_some())
    }

    /// The mark that a number proves its table to have. One that may be a date proves nothing.
    fn proved_by(text: &str) -> Option<Self> {
        Self::needed_by(text).filter(|_| !cell::is_day_and_month(text))
    }

    pub(super) fn parse(self, text: &str) -> Option<f64> {
        number::parse_in(text, if self == Self::Point { Mark::Point } else { Mark::Comma }).ok()
    }

    fn noun(self) -> &'static str {
        if self == Self::Point { "point" } else { "comma" }
    }
}

/// The two things that a number could be, as the rest of a sentence about it, if the mark decides between them.
pub fn doubt(text: &str) -> Option<String> {
    if !text.contains(['.', ',']) || number::mark_of(text) != Mark::Unknown {
        return None;
    }
    let (a, b) = (DecimalMark::Point.parse(text)?, DecimalMark::Comma.parse(text)?);
    let [small, large] = if a.abs() < b.abs() { [a, b] } else { [b, a] }.map(number::exact);
    (a != b).then(|| format!("may be {small} or, with grouped thousands, {large}"))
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
    fn add(&mut self, mark: DecimalMark) {
        *self = if *self == Self::None || *self == Self::One(mark) { Self::One(mark) } else { Self::Both };
    }

    fn mark(self) -> Option<DecimalMark> {
        if let Self::One(mark) = self { Some(mark) } else { None }
    }
}

/// Why a cell was not read.
pub enum Unread {
    NotANumber,
    /// The decimal mark is at fault. The text is the rest of a sentence about the cell.
    Mark(String),
}

/// Reads the numbers of one table, and learns its decimal mark from them.
pub struct NumberReader {
    stated: Option<DecimalMark>,
    /// The mark that all numbers are read with from now on.
    settled: Option<DecimalMark>,
    /// What each column proves.
    columns: Vec<Evidence>,
    /// What the variables' columns prove together. In the others, `1,2` may be a list and `1.2` a version.
    variables: Evidence,
    /// Whether commas or spaces separate the columns. Programs that write those write decimal points.
    is_from_program: bool,
}

impl NumberReader {
    pub fn new(width: usize, is_from_program: bool, stated: Option<DecimalMark>) -> Self {
        let columns = vec![Evidence::None; width];
        Self { stated, settled: stated, columns, variables: Evidence::None, is_from_program }
    }

    /// The mark of the whole table, once it has one.
    #[inline]
    pub fn mark(&self) -> Option<DecimalMark> {
        self.settled
    }

    /// The mark of a column that no variable reads: the table's, or else the one that its delimiter implies.
    pub fn likely_mark(&self) -> Option<DecimalMark> {
        self.settled.or(self.implies_point().then_some(DecimalMark::Point))
    }

    /// Whether a column's numbers can be read with no help from other columns.
    pub fn is_settled_by(&self, column: usize) -> bool {
        self.stated.is_some() || self.columns[column].mark().is_some() || self.implies_point()
    }

    /// The cell's value if it has no grouped thousands, and there is nothing to learn from it.
    #[inline]
    pub fn plain(&self, cell: &str) -> Option<f64> {
        let value = match self.settled {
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

    /// Learns from all of a row's cells, except names such as `7.62`. `contents` has an entry for each column.
    pub fn survey(&mut self, row: &Row, contents: &[Contents]) {
        for (column, ((cell, evidence), contents)) in row.cells().zip(&mut self.columns).zip(contents).enumerate() {
            let may_be_news = match evidence {
                Evidence::None => cell.contains(['.', ',']),
                Evidence::One(DecimalMark::Point) => cell.contains(','),
                Evidence::One(DecimalMark::Comma) => cell.contains('.'),
                Evidence::Both => false,
            };
            if !may_be_news || contents.choices().is_some() || row.is_stored(column) {
                continue;
            }
            let without_unit = unit::split_value(cell).map(|(number, _)| number);
            if let Some(mark) = DecimalMark::proved_by(without_unit.as_deref().unwrap_or(cell)) {
                evidence.add(mark);
                if contents.is_variable() {
                    self.variables.add(mark);
                }
            }
        }
    }

    /// Reads a number of a column, from which `unit` has been taken. Until the table has a mark, the
    /// rows that have arrived must have been surveyed.
    pub fn read(&mut self, text: &str, unit: &str, column: usize) -> Result<f64, Unread> {
        self.settled = self.settled.or(self.variables.mark());
        let Some(doubt) = doubt(text) else {
            let own = if self.stated.is_some() { DecimalMark::needed_by(text) } else { DecimalMark::proved_by(text) };
            if let Some((own, settled)) = own.zip(self.settled).filter(|(own, settled)| own != settled) {
                let cause = if self.stated.is_some() { "the mark is stated to be" } else { "other rows have" };
                return Err(Unread::Mark(format!("has a decimal {}, but {cause} a {}", own.noun(), settled.noun())));
            }
            return number::parse_in(text, Mark::Unknown).map_err(|_| Unread::NotANumber);
        };
        // The delimiter is not enough to take a comma for grouping, unless it is in dollars or pounds.
        let suits_point = !text.contains(',') || matches!(unit, "$" | "£");
        if self.settled.is_none() && suits_point && self.implies_point() {
            self.settled = Some(DecimalMark::Point);
        }
        self.settled.or(self.columns[column].mark()).and_then(|mark| mark.parse(text)).ok_or(Unread::Mark(doubt))
    }

    fn implies_point(&self) -> bool {
        let has_no_comma = |column: &Evidence| matches!(column, Evidence::None | Evidence::One(DecimalMark::Point));
        self.is_from_program && self.columns.iter().all(has_no_comma)
    }
}
