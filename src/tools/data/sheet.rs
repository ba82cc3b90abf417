//! A table read with no system in mind: every column, as numbers or as text.

use super::dataset::MAX_ROWS;
use super::{
    Labels, Problem, ReadOptions, Remedy, Row, Table, TableFile, VariableName, Variables, Worksheet, cell, decimal,
    unit,
};
use crate::runtime::model::{Range, name};
use crate::tools::progress::Progress;

/// A column with more different texts than this holds names or remarks, not classes.
pub const MAX_CLASSES: usize = 50;
const MAX_COLUMNS: usize = 1000;
/// The most rows times columns. Short rows cost memory that the file's size does not show.
const MAX_CELLS: usize = 20_000_000;
/// How many of each column's cells are kept as they were written.
const SAMPLE_ROWS: usize = 3;

/// A whole table.
#[derive(Debug)]
pub struct Sheet {
    /// The columns, from left to right.
    pub columns: Vec<SheetColumn>,
    /// The line of the file on which each row starts.
    pub lines: Vec<usize>,
    /// What was skipped, which the user must be told.
    pub notes: Vec<Problem>,
}

/// One column of a [`Sheet`].
#[derive(Debug)]
pub struct SheetColumn {
    /// The column's heading, which may be empty.
    pub heading: String,
    /// The column's first few cells.
    pub sample: Vec<String>,
    pub cells: Cells,
    /// The unit that the cells or the row of units give, or nothing.
    pub unit: String,
    /// Whether the column shows the decimal mark, or the table needs no column to.
    settles_mark: bool,
    /// The column's first number that the decimal mark decides.
    first_in_doubt: Option<Problem>,
}

/// What a column holds.
#[derive(Debug)]
pub enum Cells {
    /// A number for each row, which is NaN where the cell is missing.
    Numbers(Vec<f64>),
    /// A few different texts.
    Classes(Labels),
    /// Many different texts.
    Text,
    /// Mostly numbers, and this cell that cannot be read as one.
    Faulty(Problem),
}

/// A column while it is read, before its kind is known.
#[derive(Default)]
struct Reading {
    sample: Vec<String>,
    numbers: Vec<f64>,
    labels: Labels,
    /// How many cells are not numbers, and the first of them.
    unread: Option<(usize, Problem)>,
    first_in_doubt: Option<Problem>,
    /// The first formula that has no saved value.
    uncalculated: Option<Problem>,
    /// Whether some cell cannot be a day and a month, and whether some cell starts as only a date does.
    has_other_than_dates: bool,
    has_leading_zero: bool,
    /// Whether some cell that was not read is no number in any form.
    has_text: bool,
}

impl Sheet {
    /// Reads a table. `known` are headings that it is expected to have, which help to find its header.
    ///
    /// # Errors
    /// Fails if the table cannot be read, has no header or no rows, or is too large.
    pub fn read(bytes: &[u8], known: &[&str], options: &ReadOptions) -> Result<Self, Problem> {
        Self::of(&TableFile::read(bytes, &Progress::default())?, known, options)
    }

    /// Reads a table from a file that is unpacked already.
    ///
    /// # Errors
    /// Fails as [`Self::read`] does.
    pub fn of(file: &TableFile, known: &[&str], options: &ReadOptions) -> Result<Self, Problem> {
        let source = file.sheet_with(known, options)?;
        let mut sheet = Self::of_worksheet(source, known, options).map_err(|problem| file.blame(source, problem))?;
        sheet.notes.splice(..0, file.note_on(source, options));
        Ok(sheet)
    }

    fn of_worksheet(source: &Worksheet, known: &[&str], options: &ReadOptions) -> Result<Self, Problem> {
        let mut table = Table::open_whole(source, &every_column(source, known, options)?, options)?;
        let mut readings: Vec<Reading> = table.headings().iter().map(|_| Reading::default()).collect();
        let (mut row, mut values, mut lines) = (Row::default(), vec![f64::NAN; readings.len()], Vec::new());
        while table.read(&mut row)? {
            check_room(lines.len(), readings.len())?;
            lines.push(row.line);
            for (column, reading) in readings.iter_mut().enumerate() {
                reading.push(row.cell(column), table.numbers(&row, &[column], &mut values).map(|()| values[column]));
                if reading.uncalculated.is_none() {
                    reading.uncalculated = table.check_calculated(&row, column).err();
                }
                if reading.first_in_doubt.is_none() && !table.is_mark_settled_by(column) {
                    reading.first_in_doubt = doubt(&row, column, &table.headings()[column]);
                }
            }
        }
        if lines.is_empty() {
            return Err(Problem::whole("the table has a header and no rows"));
        }
        let columns =
            readings.into_iter().enumerate().map(|(column, reading)| reading.finish(&table, column)).collect();
        Ok(Self { columns, lines, notes: table.take_notes() })
    }

    /// The column with this heading, which is matched as a variable's name is.
    ///
    /// # Errors
    /// Fails if there is none, or more than one.
    pub fn find(&self, wanted: &str) -> Result<usize, Problem> {
        find_heading(&Vec::from_iter(self.columns.iter().map(|column| column.heading.clone())), wanted)
    }

    /// Refuses the numbers in some columns if only other columns show their decimal mark.
    ///
    /// # Errors
    /// Fails with the first number that is in doubt.
    pub fn check_decimal_mark(&self, used: impl Iterator<Item = usize> + Clone) -> Result<(), Problem> {
        let mut used = used.map(|column| &self.columns[column]);
        let is_settled = used.clone().any(|column| column.settles_mark);
        used.find_map(|column| column.first_in_doubt.clone()).filter(|_| !is_settled).map_or(Ok(()), Err)
    }

    /// What to call a column in a message.
    pub fn caption(&self, column: usize) -> String {
        match &self.columns[column].heading {
            heading if heading.is_empty() => format!("column {}", column + 1),
            heading => name::excerpt(heading),
        }
    }
}

/// A variable for each of a table's headings. With those the table is read as for a system, so that units and decimal
/// marks are found alike. `known` are headings that help to find the header.
pub(super) fn every_column(source: &Worksheet, known: &[&str], options: &ReadOptions) -> Result<Variables, Problem> {
    let as_variables = |headings: &mut dyn Iterator<Item = &str>| Variables {
        optional: headings.map(VariableName::plain).collect(),
        ..Variables::default()
    };
    let headings = Table::of(source, &as_variables(&mut known.iter().copied()), options)?.headings().to_vec();
    if headings.len() > MAX_COLUMNS {
        let message = format!("the table has {} columns, and the limit is {MAX_COLUMNS}", headings.len());
        return Err(Problem::whole(message));
    }
    if 2 * headings.iter().filter(|heading| cell::is_number(heading)).count() > headings.len() {
        return Err(Problem::whole("the table has no header; add a first row that names each column"));
    }
    Ok(as_variables(&mut headings.iter().map(|heading| heading.trim_start_matches('#').trim_start())))
}

/// Refuses another row after so many `rows`, if the table is at its limit.
pub(super) fn check_room(rows: usize, columns: usize) -> Result<(), Problem> {
    if rows == MAX_ROWS || rows * columns > MAX_CELLS {
        let message = format!("the table has more than the limit of {MAX_ROWS} rows or {MAX_CELLS} cells");
        return Err(Problem::whole(message));
    }
    Ok(())
}

/// The place of the one heading that fits `wanted`, as it would a variable's name.
pub(super) fn find_heading(headings: &[String], wanted: &str) -> Result<usize, Problem> {
    let variables = Variables { optional: vec![VariableName::plain(wanted.trim())], ..Variables::default() };
    let found = super::columns::Matcher::new(&variables).columns(headings, &variables, &ReadOptions::default());
    let missing = || Problem::whole(name::unknown("column", wanted, headings.iter().map(String::as_str)));
    let unclear = |problem: Problem| Problem::whole(problem.message);
    found[0].resolve(&VariableName::plain(&name::quoted(wanted)), headings, 0).map_err(unclear)?.ok_or_else(missing)
}

/// The refusal of a cell, if the decimal mark decides what number it is.
pub(super) fn doubt(row: &Row, column: usize, heading: &str) -> Option<Problem> {
    let cell = row.cell(column).trim();
    let doubt = (cell.contains(['.', ',']) && !row.is_stored(column)).then(|| match unit::split_value(cell) {
        Some((number, _)) => decimal::doubt(&number),
        None => decimal::doubt(cell),
    })??;
    Some(Problem::of_cell(row.line, cell, heading, &doubt).with(Remedy::DecimalMark))
}

impl Reading {
    fn push(&mut self, text: &str, number: Result<f64, Problem>) {
        if self.sample.len() < SAMPLE_ROWS {
            self.sample.push(text.trim().to_owned());
        }
        if self.labels.classes.len() <= MAX_CLASSES {
            self.labels.push(text);
        }
        if !self.has_other_than_dates && !cell::is_missing(text) {
            self.has_other_than_dates = !cell::is_day_and_month(text);
            self.has_leading_zero |= text.trim_start().starts_with('0');
        }
        self.numbers.push(number.unwrap_or_else(|problem| {
            self.has_text |= !cell::is_number(text);
            self.unread.get_or_insert((0, problem)).0 += 1;
            f64::NAN
        }));
    }

    fn finish(self, table: &Table<'_>, column: usize) -> SheetColumn {
        let numbers = self.numbers.iter().filter(|number| !number.is_nan()).count();
        let is_dates = !self.has_other_than_dates && (self.has_leading_zero || self.unread.is_some());
        let (unit, has_few_texts) = (table.unit(column), self.labels.classes.len() <= MAX_CLASSES);
        // In classes such as `0 No` and `1 Yes`, the first word was taken for a unit. It goes with one number only.
        let is_one_number = Range::spanning(self.numbers.iter().copied()).is_some_and(|read| read.span() == 0.0);
        let is_numbered_words = has_few_texts && is_one_number && !unit.is_empty() && !unit::is_known(unit);
        let cells = match self.unread {
            _ if let Some(problem) = self.uncalculated => Cells::Faulty(problem),
            _ if is_dates => Cells::Text,
            None => Cells::Numbers(self.numbers),
            Some((_, first)) if !self.has_text || first.remedy == Some(Remedy::DecimalMark) => Cells::Faulty(first),
            Some((count, first)) if count < numbers && !is_numbered_words => Cells::Faulty(first),
            Some(_) if has_few_texts => Cells::Classes(self.labels),
            Some(_) => Cells::Text,
        };
        SheetColumn {
            heading: table.headings()[column].clone(),
            sample: self.sample,
            cells,
            unit: unit.to_owned(),
            settles_mark: table.is_mark_settled_by(column),
            first_in_doubt: self.first_in_doubt,
        }
    }
}
