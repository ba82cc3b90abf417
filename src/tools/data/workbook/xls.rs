//! Reads an `.xls`. Calamine gives its values, and [`Survey`] what calamine does not tell of them.

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::biff::Survey;
use super::rows::Rows;
use super::value::Value;
use super::{Problem, archive, damaged, encrypted, stopped, too_large};
use crate::tools::data::worksheet::{Block, Worksheet};
use crate::tools::progress::Progress;

/// The most cells that the values and the formulas of all sheets span. Calamine holds every one, even if it is empty.
const MAX_CELLS: usize = 10_000_000;

pub fn read(bytes: &[u8], progress: &Progress) -> Result<Vec<Worksheet>, Problem> {
    let survey = Survey::of(&records(bytes)?)?;
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => too_large(format!("{MAX_CELLS} cells")),
        other => damaged(other),
    })?;
    let (tabs, mut sheets) = (workbook.sheets_metadata().to_vec(), Vec::new());
    progress.expect(tabs.len());
    for (index, tab) in tabs.iter().enumerate().filter(|(_, tab)| tab.typ == SheetType::WorkSheet) {
        let (range, mut rows) = (workbook.worksheet_range(&tab.name).map_err(damaged)?, Rows::default());
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            if progress.is_cancelled() {
                return Err(stopped());
            }
            let (place, cell) = ((top + row as u32, left + column as u32), borrowed(cell));
            let value = survey.notation(index, place).map_or(Value::Uncalculated, |it| Value::of(&cell, it));
            if !rows.push(place, &value) {
                break;
            }
        }
        let merged = workbook.merge_cells_by_sheet_name(&tab.name).map_err(damaged)?;
        rows.merged = merged.iter().map(|it| Block { first: it.start, last: it.end }).collect();
        rows.finish(&tab.name, tab.visible != SheetVisible::Visible, &mut sheets)?;
        progress.advance();
    }
    Ok(sheets)
}

/// The stream of a compound file that has the workbook's records.
fn records(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    // This is how an `.xlsx` with a password is stored.
    if file.exists("EncryptedPackage") {
        return Err(encrypted());
    }
    let stream = file.open_stream("Workbook").or_else(|_| file.open_stream("Book"));
    let mut records = Vec::new();
    stream.map_err(|_| archive::no_workbook())?.read_to_end(&mut records).map_err(damaged)?;
    Ok(records)
}

fn borrowed(cell: &Data) -> DataRef<'_> {
    match cell {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::DateTime(serial) => DataRef::DateTime(*serial),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}
