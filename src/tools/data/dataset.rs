//! A table held whole: rows of inputs, perhaps with the outputs that are expected.

use super::{
    IncompleteRows, Labels, Outcome, Problem, ReadOptions, Row, RowTimes, Table, Variables, Writer, result_heading,
};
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
        let mut table = Table::open_whole(bytes, variables, options)?;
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

/// The table in `bytes` with a column added for each output and decision, in the form that `eval --csv` prints.
/// If `progress` is cancelled, rows are missing.
pub fn with_results(
    bytes: &[u8],
    options: &ReadOptions,
    design: &Design,
    progress: &Progress,
) -> Result<Vec<u8>, Problem> {
    let variables = &Variables::of_design(design);
    let data = Data::read(bytes, variables, options)?;
    let (Outcome { values: results, winners, .. }, width) = (data.outcome(design), variables.optional.len());
    let mut table = Table::open_with_summaries(bytes, variables, options)?;
    let mut headings = table.headings().to_vec();
    let (mut row, mut values) = (Row::default(), vec![f64::NAN; headings.len()]);
    let added = design.output_names().chain(design.decision_names());
    added.for_each(|result| headings.push(result_heading(result, &headings)));

    let mut text = Vec::new();
    let mut writer = Writer::new(&mut text);
    let end_row = |writer: &mut Writer<_>| writer.end_row().expect("writing to memory cannot fail");
    headings.iter().for_each(|heading| writer.text(heading));
    end_row(&mut writer);
    let columns = table.numeric_columns();
    progress.expect(data.rows());
    while !progress.is_cancelled() && table.read(&mut row)? {
        progress.advance();
        for &column in &columns {
            // Only a row of totals can still have text among its numbers.
            if table.numbers(&row, &[column], &mut values).is_err() {
                values[column] = f64::NAN;
            }
        }
        writer.copy(&row, &values, table.decimal_mark());
        let index = data.lines.binary_search(&row.line).ok();
        (0..width).for_each(|output| writer.number(index.map_or(f64::NAN, |index| results[index * width + output])));
        for (decision, winners) in design.decisions().iter().zip(&winners) {
            writer.text(index.and_then(|index| winners[index]).map_or("", |at| &decision.contenders[at].label));
        }
        end_row(&mut writer);
    }
    Ok(text)
}
