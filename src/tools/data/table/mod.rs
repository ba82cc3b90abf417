//! A table that is read as a stream, one row at a time.

mod numbers;
mod opening;
mod rows;

use super::choices::Choices;
use super::column_units::ColumnUnit;
use super::columns::{self, Contents, Match};
use super::decimal::NumberReader;
use super::lines::Lines;
use super::row::Delimiter;
use super::{DecimalMark, Problem, Row, VariableName, Variables};

/// A table whose header has been found.
pub struct Table<'a> {
    lines: Lines<'a>,
    delimiter: Delimiter,
    headings: Vec<String>,
    header_line: usize,
    variables: Variables,
    /// The column of each of [`Variables::all`].
    matches: Vec<Match>,
    /// What each column holds.
    contents: Vec<Contents>,
    numbers: NumberReader,
    /// Whether a text that is none of its category's values counts as missing.
    skips_unknown: bool,
    /// Whether the rows that have arrived were searched for the decimal mark.
    is_surveyed: bool,
    /// What is known of each column's unit.
    units: Vec<ColumnUnit>,
    /// The lines of the rows that are skipped because they sum up others, in order.
    summaries: Vec<usize>,
    /// Whether no row has been read yet, so that the next may hold units.
    is_at_top: bool,
    /// The first row of empty cells since the last row with any.
    empty_row: Option<usize>,
    notes: Vec<Problem>,
    row_notes: usize,
}

impl Table<'_> {
    pub(super) fn is_of_workbook(&self) -> bool {
        self.delimiter == Delimiter::Cells
    }

    pub(super) fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    /// For each of [`Variables::all`], whether some heading names it, even if that leaves its column unclear.
    pub(super) fn named(&self) -> impl Iterator<Item = bool> {
        self.matches.iter().map(|found| !matches!(found, Match::None | Match::ChosenIsAbsent))
    }

    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// The column of each of [`Variables::all`], where that is clear.
    pub fn columns(&self) -> impl Iterator<Item = Option<usize>> {
        self.matches.iter().map(|found| found.column())
    }

    /// The columns that the required and the optional variables have.
    pub fn numeric_columns(&self) -> Vec<usize> {
        self.columns().take(self.matches.len() - self.variables.decisions.len()).flatten().collect()
    }

    /// The column of each decision, where that is clear.
    pub fn decision_columns(&self) -> Vec<Option<usize>> {
        self.columns().skip(self.matches.len() - self.variables.decisions.len()).collect()
    }

    /// The column of each required variable.
    pub fn required_columns(&self) -> Result<Vec<usize>, Problem> {
        let column = |(input, found): (&VariableName, &Match)| {
            found
                .resolve(input, &self.headings, self.header_line)?
                .ok_or_else(|| columns::no_column(&input.name, &self.headings, &self.contents, self.header_line))
        };
        self.variables.required.iter().zip(&self.matches).map(column).collect()
    }

    /// The column of each optional variable that has one.
    pub fn optional_columns(&self) -> Result<Vec<Option<usize>>, Problem> {
        let pairs = self.variables.optional.iter().zip(&self.matches[self.variables.required.len()..]);
        pairs.map(|(variable, found)| found.resolve(variable, &self.headings, self.header_line)).collect()
    }

    /// The decimal mark, as far as it is known from the numbers read so far.
    pub fn decimal_mark(&self) -> Option<DecimalMark> {
        self.numbers.mark()
    }

    /// The decimal mark of the columns that no variable reads, as far as that is clear.
    pub(super) fn likely_mark(&self) -> Option<DecimalMark> {
        self.numbers.likely_mark()
    }

    /// Whether a column's numbers can be read with no other column to show the decimal mark.
    pub(super) fn is_mark_settled_by(&self, column: usize) -> bool {
        self.numbers.is_settled_by(column)
    }

    /// The unit that a column's cells or the row of units have given so far, or nothing.
    pub(super) fn unit(&self, column: usize) -> &str {
        self.units[column].written()
    }

    /// What a column's cells may say, if it belongs to a yes/no or category input.
    pub(super) fn choices(&self, column: usize) -> Option<&Choices> {
        self.contents.get(column)?.choices()
    }

    /// Whether a cell names a value of its column's yes/no or category input, whatever else the word may mean.
    pub(super) fn names_a_choice(&self, row: &Row, column: usize) -> bool {
        self.choices(column).is_some_and(|choices| choices.is_named_by(row.cell(column)))
    }
}
