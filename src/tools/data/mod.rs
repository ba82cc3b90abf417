//! Tables: reading them as people save them, matching columns to variables, and measuring error.
//!
//! A [`Table`] is read as a stream, and [`Data`] holds one whole. Both know variables only by name
//! and label, so they serve one system or several alike. A [`Sheet`] has every column, for learning,
//! and so has a [`Log`], which forgives the slips of a logger.
//! A [`TableFile`] turns a workbook into text for them.
//! Whatever they skip is a note, and what they would have to guess is refused.

mod cell;
mod choices;
mod clock;
mod column_units;
mod columns;
mod dataset;
mod decimal;
mod fuzzy_result;
mod header;
mod labels;
mod lines;
mod log;
mod measures;
mod other_columns;
mod outcome;
mod quotes;
mod results;
mod row;
mod row_times;
mod sheet;
mod table;
mod table_file;
#[cfg(test)]
mod tests;
mod totals;
mod unit;
mod workbook;
mod worksheet;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use cell::{is_number, is_padded, truth};
pub use columns::{Column, VariableName, Variables, name_and_unit};
pub use dataset::Data;
pub use decimal::DecimalMark;
pub use fuzzy_result::FuzzyResult;
pub use labels::Labels;
pub use log::{Log, LogColumn, Readings};
pub use measures::{Confusion, ErrorMeasures};
pub use other_columns::OtherColumn;
pub use outcome::Outcome;
pub use results::write_results;
pub use row::Row;
pub use row_times::RowTimes;
pub use sheet::{Cells, MAX_CLASSES, Sheet, SheetColumn};
pub use table::Table;
pub use table_file::{TABLE_EXTENSIONS, TableFile, has_table_name};
pub use workbook::{WorkbookWriter, is_workbook};
pub use worksheet::Worksheet;
pub use write::{RowWriter, Writer, result_heading};

use crate::runtime::formats::Location;
use crate::runtime::model::name;

/// What the user has said about how to read a table. All the rest is worked out from the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct ReadOptions {
    /// The name of a workbook's sheet, if it is stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The decimal mark, if it is stated.
    pub decimal_mark: Option<DecimalMark>,
    /// The columns that were chosen, by the variable's name. `None` gives a variable no column.
    pub columns: BTreeMap<String, Option<Column>>,
    /// Whether a text that is none of its category's values counts as a missing cell, and not as an error.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skips_unknown: bool,
    /// The time between rows, which makes them consecutive updates of a design with memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
}

/// Something about a table that the user must hear: why it was refused, or a note on how it was read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{location}{message}", sheet.as_ref().map_or(String::new(), |it| format!("sheet {}: ", name::quoted(it))))]
pub struct Problem {
    /// The sheet that has the problem, if its workbook has several.
    sheet: Option<Box<str>>,
    location: Location,
    message: String,
    /// What the user can state to settle the problem. Each front end says how in its own terms.
    pub remedy: Option<Remedy>,
}

/// A way to settle a [`Problem`] without changing the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// State the sheet, which is likely one of those with these names.
    Sheet(Vec<String>),
    /// State the decimal mark.
    DecimalMark,
    /// Say where the values of the variable with this name come from.
    Column(String),
    /// Choose this column for the variable with this name, although it is in another unit.
    AcceptUnit(String, Column),
    /// Let a text that is none of its category's values count as missing.
    SkipUnknown,
}

impl Problem {
    /// A problem on a line of the file.
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        Self { sheet: None, location: Location::Line(line), message: message.into(), remedy: None }
    }

    /// A problem with the table as a whole.
    pub fn whole(message: impl Into<String>) -> Self {
        Self { sheet: None, location: Location::Whole, message: message.into(), remedy: None }
    }

    /// The likely sheets, if choosing one would settle the problem.
    pub fn sheets(&self) -> Option<&[String]> {
        if let Some(Remedy::Sheet(names)) = &self.remedy { Some(names) } else { None }
    }

    /// The problem with the way to fix it, unless it has a remedy already.
    pub fn followed_by(self, fix: &str) -> Self {
        if self.remedy.is_some() { self } else { Self { message: format!("{}; {fix}", self.message), ..self } }
    }

    /// A problem with a cell. `fault` is the rest of a sentence that starts with its text and its heading.
    fn of_cell(line: usize, cell: &str, heading: &str, fault: &str) -> Self {
        if cell == workbook::UNCALCULATED {
            return Self::at(line, format!("the cell under {} {}", name::excerpt(heading), cell::UNCALCULATED_FAULT));
        }
        Self::at(line, format!("{} under {} {fault}", name::quoted(cell), name::excerpt(heading)))
    }

    fn with(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

/// The rows that lack a value for some input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IncompleteRows {
    count: usize,
    first_line: usize,
}

impl IncompleteRows {
    /// Counts the row on this line.
    pub fn add(&mut self, line: usize) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
    }

    /// A note that counts the rows, if there are any. `outcome` ends its sentence, as in "got nan".
    pub fn note(self, outcome: &str) -> Option<Problem> {
        self.note_of("input", outcome)
    }

    /// A note that counts the rows, if there are any, and names what is `missing` from them.
    pub fn note_of(self, missing: &str, outcome: &str) -> Option<Problem> {
        let Self { count, first_line } = self;
        let rows = match count {
            0 => return None,
            1 => format!("1 row (line {first_line})"),
            _ => format!("{count} rows (the first on line {first_line})"),
        };
        Some(Problem::whole(format!("{rows} with a missing {missing} {outcome}")))
    }
}
