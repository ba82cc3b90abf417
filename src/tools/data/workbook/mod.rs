//! Unpacks a workbook into sheets of text, which the one table reader then reads as it does any table, and writes
//! results as a workbook.

mod archive;
mod biff;
mod notation;
mod ods;
mod rows;
mod value;
mod write;
mod xls;
mod xlsx;

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

pub(super) use rows::{LINE_BREAK, cell_name};
pub(super) use value::UNCALCULATED;
pub use write::WorkbookWriter;

use self::archive::Family;
use super::{Problem, Worksheet};
use crate::runtime::model::name;
use crate::tools::progress::Progress;

const ZIP_MARK: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE_MARK: &[u8] = b"\xd0\xcf\x11\xe0";
const MAX_SHEETS: usize = 1000;

/// Whether a file that starts so is a workbook, whatever its name.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP_MARK) || start.starts_with(COMPOUND_FILE_MARK)
}

/// Every sheet of cells, in the order of their tabs.
pub(super) fn unpack(bytes: &[u8], progress: &Progress) -> Result<Vec<Worksheet>, Problem> {
    let read = || match bytes.starts_with(ZIP_MARK).then(|| archive::check(bytes, progress)).transpose()? {
        Some(Family::OfficeOpenXml { may_have_formulas }) => xlsx::read(bytes, may_have_formulas, progress),
        Some(Family::OpenDocument) => ods::read(bytes, progress),
        None => xls::read(bytes, progress),
    };
    // The crates that parse these formats trust some of a file's lengths.
    let sheets = panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("a length is wrong")));
    if progress.is_cancelled() { Err(stopped()) } else { sheets }
}

fn damaged(cause: impl Display) -> Problem {
    let cause = name::excerpt(&cause.to_string());
    Problem::whole(format!("the workbook is damaged ({cause}); open it in a spreadsheet, and save it again"))
}

fn encrypted() -> Problem {
    Problem::whole("the workbook has a password; save a copy without one")
}

fn stopped() -> Problem {
    Problem::whole("reading was stopped")
}

/// The refusal of a workbook that has more than the limit of `what`.
fn too_large(what: impl Display) -> Problem {
    Problem::whole(format!("the workbook has more than the limit of {what}; save the table alone, or as CSV"))
}

fn check_sheet_count(count: usize) -> Result<(), Problem> {
    if count > MAX_SHEETS { Err(too_large(format!("{MAX_SHEETS} sheets"))) } else { Ok(()) }
}
