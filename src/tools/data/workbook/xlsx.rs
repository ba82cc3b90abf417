//! Reads an `.xlsx` or an `.xlsm`, a cell at a time.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use quick_xml::events::Event;
use zip::ZipArchive;

use super::archive::{self, Watched};
use super::notation::Notation;
use super::rows::Rows;
use super::value::Value;
use super::{Problem, check_sheet_count, damaged, too_large};
use crate::tools::data::worksheet::{Block, MAX_GRID_ROWS, Worksheet};
use crate::tools::progress::Progress;

/// The most styles, fonts, fills and borders together. Excel allows about 65,000 styles.
const MAX_STYLES: usize = 250_000;
/// The longest tag of a font's name or a number format, which each style has a copy of.
const MAX_STYLE_TAG_BYTES: usize = 1024;

pub fn read(bytes: &[u8], may_have_formulas: bool, progress: &Progress) -> Result<Vec<Worksheet>, Problem> {
    let is_stale = survey(bytes)?;
    let mut workbook = Xlsx::new(Watched::new(bytes, progress)).map_err(damaged)?;
    let (tabs, mut sheets) = (workbook.sheets_metadata().to_vec(), Vec::new());
    check_sheet_count(tabs.len())?;
    let mut book = Book { workbook: &mut workbook, notations: Vec::new(), may_have_formulas, is_stale };
    for tab in tabs.iter().filter(|tab| tab.typ == SheetType::WorkSheet) {
        let rows = book.sheet(&tab.name).map_err(damaged)?;
        rows.finish(&tab.name, tab.visible != SheetVisible::Visible, &mut sheets)?;
    }
    Ok(sheets)
}

/// Holds the styles to their limits, and says whether the workbook asks for its formulas to be calculated as it opens.
fn survey(bytes: &[u8]) -> Result<bool, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut is_stale, mut styles) = (false, 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = part.name_raw().to_ascii_lowercase();
        if !name.ends_with(b"workbook.xml") && !name.ends_with(b"styles.xml") {
            continue;
        }
        archive::walk(part, |event| {
            let Event::Start(tag) = event else { return Ok(()) };
            match tag.local_name().as_ref() {
                "calcPr" => {
                    is_stale = matches!(archive::attribute(&tag, "fullCalcOnLoad").as_deref(), Some("1" | "true"))
                }
                "xf" | "font" | "fill" | "border" => styles += 1,
                "name" | "numFmt" if tag.len() > MAX_STYLE_TAG_BYTES => return Err(damaged("a style is too long")),
                _ => {}
            }
            if styles > MAX_STYLES { Err(too_large(format!("{MAX_STYLES} styles"))) } else { Ok(()) }
        })?;
    }
    Ok(is_stale)
}

struct Book<'a, 'b> {
    workbook: &'a mut Xlsx<Watched<'b>>,
    /// The notation of each style.
    notations: Vec<Notation>,
    may_have_formulas: bool,
    /// Whether a program that calculates nothing wrote the workbook. Some of those save 0 for every formula.
    is_stale: bool,
}

impl Book<'_, '_> {
    /// Reads a sheet. Calamine gives a cell's style or its formula but not both, so a cell in doubt takes a second pass.
    fn sheet(&mut self, name: &str) -> Result<Rows, XlsxError> {
        let (mut rows, has_doubt) = self.cells(name, &HashSet::new())?;
        let uncalculated = if has_doubt && self.may_have_formulas { self.uncalculated(name)? } else { HashSet::new() };
        if !uncalculated.is_empty() {
            rows = self.cells(name, &uncalculated)?.0;
        }
        if rows.count() as usize <= MAX_GRID_ROWS {
            let merged = self.workbook.merge_cells_by_sheet_name(name)?;
            rows.merged = merged.iter().map(|it| Block { first: it.start, last: it.end }).collect();
        }
        Ok(rows)
    }

    /// The sheet's rows, and whether some cell has a value that an uncalculated formula would have too.
    fn cells(&mut self, name: &str, uncalculated: &HashSet<(u32, u32)>) -> Result<(Rows, bool), XlsxError> {
        let mut reader = self.workbook.worksheet_cells_reader(name)?;
        if self.notations.is_empty() {
            let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
            self.notations = formats.map(|it| Notation::of_code(it.map_or("", |it| &it.format_code))).collect();
        }
        let (mut rows, mut has_doubt, plain) = (Rows::default(), false, Notation::default());
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let is_in_doubt = may_be_uncalculated(cell.get_value(), self.is_stale);
            has_doubt |= is_in_doubt;
            let value = match is_in_doubt && uncalculated.contains(&cell.get_position()) {
                true => Value::Uncalculated,
                false => Value::of(cell.get_value(), self.notations.get(style).unwrap_or(&plain)),
            };
            if !rows.push(cell.get_position(), &value) {
                return Ok((rows, false));
            }
        }
        Ok((rows, has_doubt))
    }

    /// The places of the formulas that have no saved value.
    fn uncalculated(&mut self, name: &str) -> Result<HashSet<(u32, u32)>, XlsxError> {
        let (mut reader, mut places) = (self.workbook.worksheet_cells_reader(name)?, HashSet::new());
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            if cell.formula.is_some() && may_be_uncalculated(&cell.value, self.is_stale) {
                places.insert(cell.pos);
            }
        }
        Ok(places)
    }
}

fn may_be_uncalculated(value: &DataRef<'_>, is_stale: bool) -> bool {
    match value {
        DataRef::Empty => true,
        DataRef::Float(number) => is_stale && *number == 0.0,
        DataRef::DateTime(serial) => is_stale && serial.as_f64() == 0.0,
        _ => false,
    }
}
