//! A table held whole: rows of inputs, perhaps with the outputs that are expected.

use super::{IncompleteRows, Labels, Problem, ReadOptions, Row, RowTimes, Table, TableFile, Variables, Worksheet};
use crate::runtime::design::Design;
use crate::tools::progress::Progress;

/// The most rows of a table that is held in memory.
pub(super) const MAX_ROWS: usize = 1_000_000;

/// The numbers in a table's rows, for some inputs and outputs. Rows that lack an input are left
/// out, and so are rows of totals.
#[derive(Debug, PartialEq)]
pub struct Data {
    /// The line of the file on which each row starts.
    pub lines: Vec<usize>,
    /// The rows one after another, with a value for each input.
    pub inputs: Vec<f64>,
    /// For each output that has a column, each row's value; NaN where it is missing.
    pub expected: Vec<Option<Vec<f64>>>,
    /// For each decision that has a column, each row's class.
    pub classes: Vec<Option<Labels>>,
    /// The time between rows, if the user has given one.
    pub step: Option<f64>,
    /// What the table's own columns of times say.
    pub times: RowTimes,
    /// What was skipped or left out, which the user must be told.
    pub notes: Vec<Problem>,
}

impl Data {
    /// Reads a table. The required variables are the inputs, and the optional ones the outputs.
    ///
    /// # Errors
    /// Fails if the table cannot be read, has no complete row, or lacks a column for an input.
    pub fn read(bytes: &[u8], variables: &Variables, options: &ReadOptions) -> Result<Self, Problem> {
        Self::of(&TableFile::read(bytes, &Progress::default())?, variables, options)
    }

    /// Reads a table from a file that is unpacked already.
    ///
    /// # Errors
    /// Fails as [`Self::read`] does.
    pub fn of(file: &TableFile, variables: &Variables, options: &ReadOptions) -> Result<Self, Problem> {
        let sheet = file.sheet_for(variables, options)?;
        let mut data = Self::of_worksheet(sheet, variables, options).map_err(|problem| file.blame(sheet, problem))?;
        data.notes.splice(..0, file.note_on(sheet, options));
        Ok(data)
    }

    fn of_worksheet(sheet: &Worksheet, variables: &Variables, options: &ReadOptions) -> Result<Self, Problem> {
        let mut table = Table::open_whole(sheet, variables, options)?;
        let (inputs, outputs) = (table.required_columns()?, table.optional_columns()?);
        let decisions = table.decision_columns();
        let mut data = Self {
            classes: decisions.iter().map(|column| column.map(|_| Labels::default())).collect(),
            lines: Vec::new(),
            inputs: Vec::new(),
            expected: outputs.iter().map(|column| column.map(|_| Vec::new())).collect(),
            step: options.step,
            times: RowTimes::find(table.headings()),
            notes: Vec::new(),
        };
        let (mut row, mut values) = (Row::default(), vec![f64::NAN; table.headings().len()]);
        let (columns, mut incomplete) = (table.numeric_columns(), IncompleteRows::default());
        while table.read(&mut row)? {
            table.numbers(&row, &columns, &mut values)?;
            data.times.add(&row);
            if inputs.iter().any(|&column| values[column].is_nan()) {
                incomplete.add(row.line);
                continue;
            }
            if data.lines.len() == MAX_ROWS {
                return Err(Problem::whole(format!("the table has more than the limit of {MAX_ROWS} rows")));
            }
            data.lines.push(row.line);
            data.inputs.extend(inputs.iter().map(|&column| values[column]));
            for (&column, expected) in outputs.iter().flatten().zip(data.expected.iter_mut().flatten()) {
                expected.push(values[column]);
            }
            for (&column, labels) in decisions.iter().flatten().zip(data.classes.iter_mut().flatten()) {
                table.check_calculated(&row, column)?;
                labels.push(row.cell(column));
            }
        }
        if data.lines.is_empty() {
            let all_incomplete = incomplete.note("had to be left out, and the table has no other");
            return Err(all_incomplete.unwrap_or_else(|| Problem::whole("the table has a header and no rows")));
        }
        data.notes = table.take_notes();
        data.notes.extend(incomplete.note("had to be left out"));
        Ok(data)
    }

    /// A note, if a design runs the rows as updates at other times than the table's own.
    pub fn disagreement_on_time(&self, design: &Design) -> Option<Problem> {
        self.times.disagreement(self.step_for(design)?)
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// One row's inputs.
    pub fn row(&self, row: usize) -> &[f64] {
        let width = self.inputs.len() / self.rows();
        &self.inputs[row * width..][..width]
    }

    pub fn has_expected(&self) -> bool {
        self.expected.iter().any(Option::is_some)
    }

    /// The numbers in some of the rows, which must be at least one.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            inputs: rows.iter().flat_map(|&row| self.row(row)).copied().collect(),
            expected: self
                .expected
                .iter()
                .map(|column| column.as_ref().map(|column| rows.iter().map(|&row| column[row]).collect()))
                .collect(),
            classes: Vec::new(),
            step: self.step,
            times: RowTimes::default(),
            notes: Vec::new(),
        }
    }
}
