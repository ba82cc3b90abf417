//! Writes a sheet's cells as lines of text, so that a line's number is its row's.
//!
//! Commas part the cells. Text is always in quotes and a stored value never is, which tells the table reader that a
//! stored number has a decimal point.

use super::value::{UNCALCULATED, Value};
use super::{Problem, damaged, too_large};
use crate::runtime::model::limits;
use crate::tools::data::worksheet::{Block, Worksheet};

/// What stands for a line break within a cell.
pub const LINE_BREAK: char = '\x0b';
/// The most rows times columns, up to a sheet's last value.
const MAX_CELLS: u64 = 20_000_000;
/// The most text in all sheets together.
pub const MAX_TEXT_BYTES: usize = 128 << 20;

/// One sheet while it is written.
#[derive(Default)]
pub struct Rows {
    text: String,
    /// The row and the column that `text` has reached, from 0.
    end: (u32, u32),
    width: u32,
    uncalculated: Option<(u32, u32)>,
    /// Why the sheet cannot be used. The workbook's other sheets still can.
    refusal: Option<Problem>,
    /// The sheet's merged cells.
    pub merged: Vec<Block>,
}

impl Rows {
    /// Adds a cell, which must come after all before it. Returns whether the sheet takes any more.
    pub fn push(&mut self, (row, column): (u32, u32), value: &Value<'_>) -> bool {
        if self.refusal.is_some() || matches!(value, Value::Empty) || matches!(value, Value::Text(it) if it.is_empty())
        {
            return self.refusal.is_none();
        }
        if self.width > 0 && (row, column) <= self.end {
            return self.refuse(damaged(format!("{} is out of order", cell_name(row, column))));
        }
        self.width = self.width.max(column.saturating_add(1));
        if (u64::from(row) + 1) * u64::from(self.width) > MAX_CELLS {
            let cell = cell_name(row, column);
            return self.refuse(Problem::whole(format!(
                "with {cell}, the sheet spans more than the limit of {MAX_CELLS} cells; delete what is outside the table"
            )));
        }
        let (rows, columns) = (row - self.end.0, if row == self.end.0 { column - self.end.1 } else { column });
        self.text.extend(std::iter::repeat_n('\n', rows as usize).chain(std::iter::repeat_n(',', columns as usize)));
        self.end = (row, column);
        match value {
            Value::Empty => {}
            Value::Stored(text) => self.text.push_str(text),
            Value::Text(text) => self.push_text(text),
            Value::Uncalculated => {
                self.uncalculated.get_or_insert(self.end);
                self.text.push_str(UNCALCULATED);
            }
        }
        self.text.len() <= limits::FILE_BYTES
            || self.refuse(Problem::whole(format!(
                "the sheet has more than the limit of {} MiB of text; leave out some rows or columns",
                limits::FILE_BYTES >> 20
            )))
    }

    /// How many rows there are, up to the last value.
    pub fn count(&self) -> u32 {
        self.end.0 + u32::from(self.width > 0)
    }

    /// Adds the sheet to those of its workbook, unless they would be too large together.
    pub fn finish(mut self, name: &str, is_hidden: bool, sheets: &mut Vec<Worksheet>) -> Result<(), Problem> {
        self.text.extend((self.width > 0).then_some('\n'));
        let Self { text, uncalculated, refusal, merged, .. } = self;
        let name = Some(name.to_owned());
        sheets.push(Worksheet { name, is_hidden, text: text.into_bytes(), refusal, uncalculated, merged });
        super::check_sheet_count(sheets.len())?;
        match sheets.iter().map(|sheet| sheet.text.len()).sum::<usize>() > MAX_TEXT_BYTES {
            true => Err(too_much_text()),
            false => Ok(()),
        }
    }

    fn push_text(&mut self, text: &str) {
        self.text.push('"');
        for letter in text.chars() {
            match letter {
                '"' => self.text.push_str("\"\""),
                '\n' => self.text.push(LINE_BREAK),
                '\r' | '\0' => {}
                other => self.text.push(other),
            }
        }
        self.text.push('"');
    }

    fn refuse(&mut self, problem: Problem) -> bool {
        self.refusal = Some(problem);
        false
    }
}

pub fn too_much_text() -> Problem {
    too_large(format!("{} MiB of text", MAX_TEXT_BYTES >> 20))
}

/// What a spreadsheet calls a cell, such as `C2`. Rows and columns count from 0.
pub fn cell_name(row: u32, column: u32) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("{}{}", String::from_iter(letters.iter().rev()), u64::from(row) + 1)
}
