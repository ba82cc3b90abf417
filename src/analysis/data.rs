//! A table of inputs, perhaps with the outputs that are expected, and a system's error on it.

use rayon::prelude::*;

use crate::engine::Engine;
use crate::formats::table::{Row, Table, Writer, result_heading};
use crate::formats::{Location, ReadError};
use crate::model::{Side, System};

/// Rows of a table that is held in memory.
pub const MAX_ROWS: usize = 1_000_000;

/// A table matched to one system's variables.
#[derive(Debug, PartialEq)]
pub struct Data {
    /// The line of the file on which each row starts.
    pub lines: Vec<usize>,
    /// The rows one after another, with a value for each input.
    pub inputs: Vec<f64>,
    /// For each output that has a column, each row's value; NaN where the cell is empty.
    pub expected: Vec<Option<Vec<f64>>>,
}

/// How far an output is from what is expected, over the rows that have both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Error {
    /// The root of the mean square.
    pub rms: f64,
    pub worst: f64,
    pub rows: usize,
    /// Rows with an expected value for which the output is undefined.
    pub undefined: usize,
}

impl Data {
    /// # Errors
    /// If the table cannot be read, has no rows, or lacks a column for an input.
    pub fn read(bytes: &[u8], system: &System) -> Result<Self, ReadError> {
        crate::formats::check_size(bytes)?;
        let mut table = open(bytes, system)?;
        let input_column = |input| table.column(input)?.ok_or_else(|| table.missing(&input.name, "rename the input"));
        let inputs: Vec<usize> = system.inputs.iter().map(input_column).collect::<Result<_, _>>()?;
        let outputs: Vec<Option<usize>> =
            system.outputs.iter().map(|output| table.column(output)).collect::<Result<_, _>>()?;
        let mut data = Self {
            lines: Vec::new(),
            inputs: Vec::new(),
            expected: outputs.iter().map(|column| column.map(|_| Vec::new())).collect(),
        };
        let mut row = Row::default();
        while table.read(&mut row)? {
            if data.lines.len() == MAX_ROWS {
                return Err(ReadError::new(
                    Location::Whole,
                    format!("the table has more than the limit of {MAX_ROWS} rows"),
                ));
            }
            data.lines.push(row.line());
            for &column in &inputs {
                data.inputs.push(table.number(&row, column)?);
            }
            for (&column, expected) in outputs.iter().flatten().zip(data.expected.iter_mut().flatten()) {
                let is_unknown =
                    ["", "nan", "na", "n/a"].iter().any(|word| row.cell(column).trim().eq_ignore_ascii_case(word));
                expected.push(if is_unknown { f64::NAN } else { table.number(&row, column)? });
            }
        }
        if data.lines.is_empty() {
            Err(ReadError::new(Location::Whole, "the table has a header and no rows"))
        } else {
            Ok(data)
        }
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

    /// Some of the rows, which must be at least one.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            inputs: rows.iter().flat_map(|&row| self.row(row)).copied().collect(),
            expected: self
                .expected
                .iter()
                .map(|column| column.as_ref().map(|column| rows.iter().map(|&row| column[row]).collect()))
                .collect(),
        }
    }

    /// Each row's outputs, one row after another. `engine` is of a system with the same variables.
    pub fn results(&self, engine: &Engine) -> Vec<f64> {
        const BLOCK: usize = 4096;
        let (width, results) = (self.row(0).len(), self.expected.len());
        let mut outputs = vec![f64::NAN; self.rows() * results];
        outputs.par_chunks_mut(BLOCK * results.max(1)).enumerate().for_each(|(block, outputs)| {
            let inputs = &self.inputs[block * BLOCK * width..][..outputs.len() / results * width];
            engine
                .evaluate_batch(inputs, outputs, &mut engine.scratch())
                .expect("a table's numbers are finite, and there is one for each input");
        });
        outputs
    }

    /// An output's result less what is expected of it, for each row. It is NaN where either is missing.
    pub fn misses<'a>(&'a self, results: &'a [f64], output: usize) -> impl Iterator<Item = f64> + Clone + 'a {
        let computed = results.iter().skip(output).step_by(self.expected.len());
        computed.zip(self.expected[output].iter().flatten()).map(|(computed, expected)| computed - expected)
    }

    /// `None` unless some row has both a result and an expected value.
    pub fn error(&self, results: &[f64], output: usize) -> Option<Error> {
        let misses = self.misses(results, output).filter(|miss| miss.is_finite());
        let rms = crate::statistics::mean(misses.clone().map(|miss| miss * miss))?.sqrt();
        let (rows, known) =
            (misses.clone().count(), self.expected[output].iter().flatten().filter(|value| !value.is_nan()).count());
        Some(Error { rms, worst: misses.fold(0.0, |worst, miss| miss.abs().max(worst)), rows, undefined: known - rows })
    }
}

/// The table in `bytes` with a column added for each output, in the form that `eval --csv` prints.
pub fn with_results(bytes: &[u8], system: &System, engine: &Engine) -> Result<Vec<u8>, ReadError> {
    let results = Data::read(bytes, system)?.results(engine);
    let (mut table, mut row, mut text) = (open(bytes, system)?, Row::default(), Vec::new());
    let (mut headings, columns) = (table.header().to_vec(), table.header().len());
    system.names(Side::Output).for_each(|output| headings.push(result_heading(output, &headings)));
    let mut is_variable = vec![false; columns];
    for (_, variable) in system.variables() {
        if let Some(column) = table.column(variable)? {
            is_variable[column] = true;
        }
    }
    let mut writer = Writer::new(&mut text);
    let end_row = |writer: &mut Writer<_>| writer.end_row().expect("writing to memory cannot fail");
    headings.iter().for_each(|heading| writer.text(heading));
    end_row(&mut writer);
    let mut results = results.into_iter();
    while table.read(&mut row)? {
        for (column, &is_variable) in is_variable.iter().enumerate() {
            match is_variable.then(|| table.number(&row, column)) {
                Some(Ok(value)) if table.has_decimal_commas() => writer.number(value),
                _ => writer.text(&row.cell(column)),
            }
        }
        results.by_ref().take(system.outputs.len()).for_each(|value| writer.number(value));
        end_row(&mut writer);
    }
    Ok(text)
}

fn open<'a>(bytes: &'a [u8], system: &System) -> Result<Table<'a>, ReadError> {
    Table::open(bytes, &system.variables().map(|(_, variable)| variable).collect::<Vec<_>>())
}
