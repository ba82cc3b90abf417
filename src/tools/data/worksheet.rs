//! One sheet of a workbook, or all of a text table.

use super::row::Delimiter;
use super::{Problem, ReadOptions, Row, Table, Variables, cell, header, workbook};
use crate::runtime::formats::text;

/// The most rows of a sheet that is taken cell by cell, as a table of rules is.
pub const MAX_GRID_ROWS: usize = 10_000;

/// The text of one table.
#[derive(Debug, Default, PartialEq)]
pub struct Worksheet {
    /// The sheet's name. A text table has none.
    pub name: Option<String>,
    pub is_hidden: bool,
    /// A text table's own bytes, or a line for each of a sheet's rows.
    pub(super) text: Vec<u8>,
    /// Why the sheet cannot be read at all.
    pub(super) refusal: Option<Problem>,
    /// The row and the column of the first formula that has no saved value.
    pub(super) uncalculated: Option<(u32, u32)>,
    /// The merged cells, if the sheet is short enough to be a grid.
    pub(super) merged: Vec<Block>,
}

/// A rectangle of cells, by the rows and columns of its corners, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub first: (u32, u32),
    pub last: (u32, u32),
}

impl Worksheet {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.refusal.is_none()
    }

    /// The sheet's first lines, up to so many bytes.
    pub(super) fn start(&self, bytes: usize) -> Self {
        let start = &self.text[..self.text.len().min(bytes)];
        let end = start.iter().rposition(|&byte| byte == b'\n').filter(|_| self.name.is_some());
        let text = start[..end.map_or(start.len(), |end| end + 1)].to_vec();
        Self {
            name: self.name.clone(),
            is_hidden: self.is_hidden,
            text,
            refusal: self.refusal.clone(),
            ..Self::default()
        }
    }

    /// A note on the first formula that has no saved value.
    pub(super) fn note(&self) -> Option<Problem> {
        let (row, column) = self.uncalculated?;
        let message = format!("{} {}", workbook::cell_name(row, column), cell::UNCALCULATED_FAULT);
        Some(Problem::at(row as usize + 1, message))
    }

    /// Whether a workbook's sheet has rows of cases, as a cover, notes or a list of the columns' meanings do not.
    pub fn has_cases(&self) -> bool {
        const SAMPLE_BYTES: usize = 32 << 10;
        const MIN_ROWS: usize = 8;
        let start = self.start(SAMPLE_BYTES);
        let rows: Vec<Row> = header::rows(&text::decode(&start.text), Delimiter::Cells).collect();
        let filled = |row| Row::cells(row).filter(|it| !cell::is_blank(it));
        let rows: Vec<&Row> = rows.iter().filter(|row| filled(row).count() > 1).collect();
        let cells = || rows.iter().flat_map(|row| filled(row));
        let (count, numbers) = (cells().count(), cells().filter(|it| cell::is_number(it)).count());
        let distinct = cells().collect::<std::collections::HashSet<_>>().len();
        let is_long = rows.len() >= MIN_ROWS || self.text.len() > SAMPLE_BYTES;
        self.refusal.is_some() || (is_long && (5 * numbers >= count || 2 * distinct <= count))
    }

    /// Every row's line and cells, with no header in mind. Each of some merged cells has the value of them all.
    ///
    /// # Errors
    /// Fails if the table cannot be split into cells, or has more than [`MAX_GRID_ROWS`] rows.
    pub fn grid(&self) -> Result<Vec<(usize, Vec<String>)>, Problem> {
        const MAX_CELLS: usize = 1_000_000;
        let too_large = || Problem::whole(format!("the table has more than {MAX_GRID_ROWS} rows or {MAX_CELLS} cells"));
        let delimiter = Table::of(self, &Variables::default(), &ReadOptions::default())?.delimiter();
        let (mut rows, mut room) = (Vec::<(usize, Vec<String>)>::new(), MAX_CELLS);
        Table::each_row(&self.text, delimiter, |row| {
            room = room.checked_sub(row.len()).filter(|_| rows.len() < MAX_GRID_ROWS).ok_or_else(too_large)?;
            rows.push((row.line, row.cells().map(|cell| cell.trim().to_owned()).collect()));
            Ok(())
        })?;
        let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        room = MAX_CELLS.checked_sub(width * rows.len()).ok_or_else(too_large)?;
        rows.iter_mut().for_each(|(_, cells)| cells.resize(width, String::new()));
        for &Block { first, last } in &self.merged {
            let Some(value) = rows.get(first.0 as usize).and_then(|row| row.1.get(first.1 as usize)).cloned() else {
                continue;
            };
            for (_, cells) in rows.iter_mut().take(last.0 as usize + 1).skip(first.0 as usize) {
                for cell in cells.iter_mut().take(last.1 as usize + 1).skip(first.1 as usize) {
                    room = room.checked_sub(1 + value.len() / 16).ok_or_else(too_large)?;
                    cell.clone_from(&value);
                }
            }
        }
        Ok(rows)
    }
}
