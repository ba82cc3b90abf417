//! Writes a table as an `.xlsx`, with numbers as numbers and text as text.

use std::collections::HashMap;
use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::notation::times_power_of_ten;
use super::rows::cell_name;
use crate::runtime::model::{Range, Variable, number};
use crate::tools::data::cell::is_padded;
use crate::tools::data::{DecimalMark, Row, RowWriter, Table, decimal, unit};

/// The most rows of a sheet, in Excel and in the others.
const MAX_ROWS: u32 = 1 << 20;
/// The most cells, which is as many as a sheet that we read may have.
const MAX_CELLS: usize = 20_000_000;
/// A spreadsheet keeps 15 digits, so a longer whole number is an id that it would spoil.
const MAX_DIGITS: usize = 15;
/// A result that needs more decimals than this is shown with an exponent.
const MAX_PLACES: usize = 8;
const WIDTHS: (usize, usize) = (10, 40);

/// A workbook of one sheet, whose first row has the headings.
pub struct WorkbookWriter {
    workbook: Workbook,
    /// The sheet keeps its finished rows in a temporary file, since a cell in memory takes about 200 bytes.
    sheet: Worksheet,
    /// The row and the column of the next cell.
    place: (u32, u16),
    cells: usize,
    /// The most letters in each column.
    widths: Vec<usize>,
    formats: HashMap<String, Format>,
    fault: Option<String>,
}

impl WorkbookWriter {
    /// # Errors
    /// Fails if no temporary file can be made.
    pub fn new() -> io::Result<Self> {
        let mut workbook = Workbook::new();
        let sheet = workbook.new_worksheet_with_low_memory().map_err(|error| {
            io::Error::other(format!("a workbook needs a temporary file ({error}); write the results as CSV"))
        })?;
        Ok(Self { workbook, sheet, place: (0, 0), cells: 0, widths: Vec::new(), formats: HashMap::new(), fault: None })
    }

    /// The bytes of the file. The same rows always give the same bytes.
    ///
    /// # Errors
    /// Fails if the workbook cannot be packed.
    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        let pack = || {
            self.sheet.set_name("Results")?.set_freeze_panes(1, 0)?;
            for (column, &letters) in (0..).zip(&self.widths) {
                self.sheet.set_column_width(column, (letters + 2).clamp(WIDTHS.0, WIDTHS.1) as f64)?;
            }
            let created = ExcelDateTime::from_ymd(1980, 1, 1)?;
            self.workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
            self.workbook.push_worksheet(self.sheet);
            self.workbook.save_to_buffer()
        };
        pack().map_err(io::Error::other)
    }

    /// Fills the next cell, which shows about so many letters.
    fn put(&mut self, letters: usize, write: impl FnOnce(&mut Self, u32, u16) -> Result<(), XlsxError>) {
        let (row, column) = self.place;
        if let Err(error) = write(self, row, column) {
            self.fault.get_or_insert_with(|| format!("{} cannot be written ({error})", cell_name(row, column.into())));
        }
        self.widths.resize(self.widths.len().max(usize::from(column) + 1), 0);
        self.widths[usize::from(column)] = self.widths[usize::from(column)].max(letters);
        (self.place.1, self.cells) = (column.saturating_add(1), self.cells + 1);
    }

    /// Adds a number with a format code, or with none.
    fn number(&mut self, value: f64, code: &str, letters: usize) {
        self.put(letters, |this, row, column| match code {
            _ if !value.is_finite() => Ok(()),
            "" => this.sheet.write_number(row, column, value).map(drop),
            _ => {
                let format = this.formats.entry(code.into()).or_insert_with(|| Format::new().set_num_format(code));
                this.sheet.write_number_with_format(row, column, value, format).map(drop)
            }
        });
    }

    /// Adds a number that `cell` spells, with the cell's unit and leading zeros.
    fn spelt_number(&mut self, value: f64, cell: &str) {
        let letters = cell.chars().count().min(WIDTHS.0 + 2);
        let split = has_more_than_digits(cell).then(|| unit::split_value(cell)).flatten();
        match split.as_ref().map(|(_, unit)| *unit) {
            Some("%") => self.number(times_power_of_ten(value, -2), &format!("{}%", decimals(value, 0)), 0),
            Some(unit) if cell.trim_start_matches(['-', '(']).starts_with(unit) => {
                self.number(value, &format!("\"{unit}\"#,##{}", decimals(value, 2)), letters);
            }
            Some(unit) => self.number(value, &format!("General\" {unit}\""), letters),
            None if is_padded(cell) => self.number(value, &"0".repeat(cell.len().min(MAX_DIGITS)), letters),
            None => self.number(value, "", letters),
        }
    }

    /// Adds a cell that a workbook stored as a number, a date or a truth value.
    fn stored(&mut self, cell: &str) {
        if let Some(value) = with_mark(cell, Some(DecimalMark::Point)) {
            self.spelt_number(value, cell);
        } else if let Some((days, code)) = date_or_time(cell) {
            self.number(days, code, cell.len());
        } else if matches!(cell, "TRUE" | "FALSE") {
            self.put(0, |this, row, column| this.sheet.write_boolean(row, column, cell == "TRUE").map(drop));
        } else {
            self.text(cell);
        }
    }
}

impl RowWriter for WorkbookWriter {
    fn text(&mut self, cell: &str) {
        self.put(cell.chars().count(), |this, row, column| match row {
            0 => this.sheet.write_string_with_format(row, column, cell, &Format::new().set_bold()).map(drop),
            _ => this.sheet.write_string(row, column, cell).map(drop),
        });
    }

    fn amount(&mut self, value: f64, variable: Option<&Variable>) {
        let (range, unit) = variable.map_or((Range::UNIT, ""), |it| (it.range, it.unit.trim()));
        let digits = match range.decimals() {
            0 => "0".into(),
            places @ ..=MAX_PLACES => format!("0.{}", "0".repeat(places)),
            _ => "0.000E+00".into(),
        };
        match unit {
            _ if range == Range::UNBOUNDED => self.number(value, "", 0),
            "%" => self.number(times_power_of_ten(value, -2), &format!("{digits}%"), 0),
            _ if number::is_unit_first(unit) => {
                self.number(value, &format!("\"{unit}\"#,##{digits}"), range.format(value).len())
            }
            _ => self.number(value, &digits, range.format(value).len()),
        }
    }

    /// A workbook is for people, so its headings are as they were typed.
    fn heading_of(&self, output: &Variable) -> String {
        output.title().into()
    }

    fn copy_cell(&mut self, table: &Table<'_>, row: &Row, column: usize, value: f64) {
        let (cell, trimmed) = (row.cell(column), row.cell(column).trim());
        if row.is_stored(column) {
            self.stored(cell);
        } else if !value.is_nan() && table.choices(column).is_none() && !is_padded(trimmed) {
            self.spelt_number(value, trimmed);
        } else if let Some(value) =
            (!table.is_of_workbook() && is_quantity(trimmed)).then(|| with_mark(trimmed, table.likely_mark())).flatten()
        {
            self.spelt_number(value, trimmed);
        } else {
            self.text(cell);
        }
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.place = (self.place.0 + 1, 0);
        let too_large = || format!("a workbook of results may have {MAX_ROWS} rows and {MAX_CELLS} cells");
        let fault = (self.place.0 > MAX_ROWS || self.cells > MAX_CELLS).then(too_large).or(self.fault.take());
        fault.map_or(Ok(()), |fault| Err(io::Error::other(format!("{fault}; write the results as CSV"))))
    }
}

/// The digits of a format code that shows a number to at most two places, and to at `least` so many if it has any.
fn decimals(value: f64, least: usize) -> &'static str {
    let places = [1.0, 10.0].into_iter().position(|scale| number::tidy(value * scale).fract() == 0.0).unwrap_or(2);
    ["0", "0.0", "0.00"][if places == 0 { 0 } else { places.max(least) }]
}

fn has_more_than_digits(cell: &str) -> bool {
    !cell.bytes().all(|byte| matches!(byte, b','..=b'9'))
}

/// Whether a cell of a text table would lose nothing as a number, as 007, +4930123, 12E3 and a card's number would.
fn is_quantity(cell: &str) -> bool {
    let digits = cell.trim_start_matches('-');
    if digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let has_exponent = digits.contains(['e', 'E']) && !digits.contains(['-', '+']);
    let is_code = !digits.contains(['.', ',']) && (digits.len() > MAX_DIGITS || has_exponent);
    unit::split(cell).is_some() || !(is_code || cell.starts_with('+') || cell.contains(' '))
}

/// A cell's number without its unit, unless that needs another decimal mark than `mark`, or one that is not known.
fn with_mark(cell: &str, mark: Option<DecimalMark>) -> Option<f64> {
    let split = has_more_than_digits(cell).then(|| unit::split_value(cell)).flatten();
    let digits = split.as_ref().map_or(cell, |(digits, _)| digits);
    match (mark, DecimalMark::needed_by(digits)) {
        (Some(mark), Some(own)) if mark != own => None,
        (Some(mark), _) | (None, Some(mark)) => mark.parse(digits),
        (None, None) => DecimalMark::Point.parse(digits).filter(|_| decimal::doubt(digits).is_none()),
    }
}

/// The days and the format code of a date or a time in our own spelling.
fn date_or_time(cell: &str) -> Option<(f64, &'static str)> {
    let seconds = |time: &str| time.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?));
    let day = |date| Some(ExcelDateTime::parse_from_str(date).ok()?.to_excel());
    let has_fraction = cell.contains('.');
    match cell.split_once(' ') {
        _ if !cell.starts_with(|c: char| c.is_ascii_digit()) => None,
        Some((date, time)) => {
            let code = if has_fraction { "yyyy-mm-dd hh:mm:ss.000" } else { "yyyy-mm-dd hh:mm:ss" };
            Some((day(date)? + seconds(time)? / 86_400.0, code))
        }
        None if cell.contains(':') => {
            Some((seconds(cell)? / 86_400.0, if has_fraction { "[hh]:mm:ss.000" } else { "[hh]:mm:ss" }))
        }
        None => Some((day(cell)?, "yyyy-mm-dd")),
    }
}
