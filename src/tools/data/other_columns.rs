//! The columns of a table that belong to no variable, such as names and ids.

use super::{Data, DecimalMark, Problem, ReadOptions, Row, Table, TableFile, Variables, cell, unit};
use crate::runtime::model::number::{self, Mark};

/// The most cells that are kept. Later columns of a larger table are left out.
const MAX_CELLS: usize = 20_000_000;

/// A column that belongs to no variable, with a cell for each row of a [`Data`].
#[derive(Debug, Default)]
pub struct OtherColumn {
    /// The column's place in the table, from 0.
    pub index: usize,
    pub heading: String,
    /// The most letters in any cell.
    pub letters: usize,
    /// Each row's number, if most cells are numbers. It is NaN for the others.
    pub numbers: Option<Vec<f64>>,
    /// The cells one after another, and where each ends.
    text: String,
    ends: Vec<u32>,
}

impl OtherColumn {
    /// The columns that `data` did not read and that are not empty, from left to right.
    ///
    /// # Errors
    /// Fails if `data` was not read from this file, with these variables and options.
    pub fn all(
        file: &TableFile,
        variables: &Variables,
        options: &ReadOptions,
        data: &Data,
    ) -> Result<Vec<Self>, Problem> {
        let mut table = Table::open_with_summaries(file.sheet_for(variables, options)?, variables, options)?;
        let used: Vec<usize> = table.columns().flatten().collect();
        let others = table.headings().iter().enumerate().filter(|(index, _)| !used.contains(index));
        let new = |(index, heading): (usize, &String)| {
            (Self { index, heading: heading.clone(), ..Self::default() }, Vec::new())
        };
        let mut columns: Vec<(Self, Vec<f64>)> = others.map(new).take(MAX_CELLS / data.rows()).collect();
        let (mut row, mut values, numeric) =
            (Row::default(), vec![0.0; table.headings().len()], table.numeric_columns());
        let mut lines = data.lines.iter().peekable();
        while !columns.is_empty() && table.read(&mut row)? {
            if lines.next_if_eq(&&row.line).is_none() {
                continue;
            }
            // The variables' numbers are what shows the decimal mark.
            table.numbers(&row, &numeric, &mut values)?;
            let mark = table.likely_mark();
            for (column, numbers) in &mut columns {
                let text = row.cell(column.index).trim();
                column.text.push_str(text);
                column.ends.push(column.text.len() as u32);
                column.letters = column.letters.max(text.chars().count());
                numbers
                    .push(number_in(text, if row.is_stored(column.index) { Some(DecimalMark::Point) } else { mark }));
            }
        }
        let finish = |(column, numbers): (Self, Vec<f64>)| {
            let filled = (0..numbers.len()).filter(|&row| !cell::is_missing(column.cell(row))).count();
            let are_numbers = 2 * numbers.iter().filter(|number| !number.is_nan()).count() > filled;
            Self { numbers: are_numbers.then_some(numbers), ..column }
        };
        Ok(columns.into_iter().filter(|(column, _)| column.letters > 0).map(finish).collect())
    }

    /// A row's cell, as it is written.
    pub fn cell(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[row] as usize]
    }
}

fn number_in(text: &str, mark: Option<DecimalMark>) -> f64 {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return f64::NAN;
    }
    let read = |text: &str| mark.map_or_else(|| number::parse_in(text, Mark::Unknown).ok(), |mark| mark.parse(text));
    read(text).or_else(|| read(&unit::split(text)?.0)).unwrap_or(f64::NAN)
}
