//! Reads an `.ods`, a cell at a time.
//!
//! Calamine cannot be used here. It gives a percentage and an amount of money as bare numbers, and it holds every repeat
//! of a cell in memory before any limit can be checked.

use std::collections::HashSet;
use std::io::Cursor;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::archive::{self, Watched, attribute};
use super::notation::Notation;
use super::rows::Rows;
use super::value::Value;
use super::{Problem, damaged, encrypted};
use crate::tools::data::worksheet::{Block, MAX_GRID_ROWS, Worksheet};
use crate::tools::progress::Progress;

/// The most text in one row, which is also the table reader's limit.
const MAX_ROW_BYTES: usize = crate::tools::data::row::MAX_ROW_BYTES;

/// A row or a column beyond every limit. Counts and places stop there, so that their sums cannot overflow.
const FAR: u32 = 1 << 30;

pub fn read(bytes: &[u8], progress: &Progress) -> Result<Vec<Worksheet>, Problem> {
    if let Ok(manifest) = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?.by_name("META-INF/manifest.xml") {
        archive::walk(manifest, |event| match event {
            Event::Start(tag) if tag.local_name().as_ref() == "encryption-data" => Err(encrypted()),
            _ => Ok(()),
        })?;
    }
    let mut archive = ZipArchive::new(Watched::new(bytes, progress)).map_err(damaged)?;
    let mut reader = Content::default();
    archive::walk(archive.by_name("content.xml").map_err(damaged)?, |event| reader.take(event))?;
    match reader {
        Content { is_spreadsheet: false, .. } => Err(archive::no_workbook()),
        Content { sheet: Some(_), .. } => Err(damaged("a sheet is cut short")),
        Content { sheets, .. } => Ok(sheets),
    }
}

/// The document's content while it is read.
#[derive(Default)]
struct Content {
    is_spreadsheet: bool,
    sheets: Vec<Worksheet>,
    /// The name of the latest style, and of those that hide a sheet.
    style: Option<String>,
    hiding_styles: HashSet<String>,
    /// The present sheet's name, and whether it is hidden.
    sheet: Option<(String, bool)>,
    rows: Rows,
    /// The row and the column of the next cell.
    place: (u32, u32),
    row_repeats: u32,
    /// The present row's values, each with its first column and how many columns it fills.
    row: Vec<(u32, u32, Value<'static>)>,
    row_bytes: usize,
    cell: Option<Cell>,
    /// How deep the reader is within something that has no value of the sheet's, such as a comment or a drawing.
    skipped_depth: usize,
}

/// A cell while it is read.
#[derive(Default)]
struct Cell {
    kind: String,
    /// The attribute that has the value, unless the value is the shown text.
    value: Option<String>,
    currency: String,
    has_formula: bool,
    is_error: bool,
    repeats: u32,
    shown: String,
    paragraphs: usize,
    is_in_paragraph: bool,
}

impl Content {
    fn take(&mut self, event: Event<'_>) -> Result<(), Problem> {
        match event {
            Event::Start(_) if self.skipped_depth > 0 => self.skipped_depth += 1,
            Event::End(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            _ if self.skipped_depth > 0 => {}
            Event::Start(tag) => self.start(&tag)?,
            Event::End(tag) => self.end(tag.local_name().as_ref())?,
            Event::Text(text) => self.show(&text.xml10_content())?,
            Event::CData(text) => self.show(&text.xml10_content())?,
            Event::GeneralRef(name) => {
                self.show(&quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart<'_>) -> Result<(), Problem> {
        match (tag.local_name().as_ref(), &mut self.cell) {
            ("p" | "h", Some(cell)) => {
                cell.shown.extend((cell.paragraphs > 0).then_some('\n'));
                (cell.paragraphs, cell.is_in_paragraph) = (cell.paragraphs + 1, true);
            }
            ("s", Some(_)) => {
                self.show(&" ".repeat((count(attribute(tag, "c").as_deref())? as usize).min(MAX_ROW_BYTES)))?
            }
            ("tab", Some(_)) => self.show("\t")?,
            ("line-break", Some(_)) => self.show("\n")?,
            (name, Some(cell)) => self.skipped_depth = usize::from(!cell.is_in_paragraph || name == "annotation"),
            ("spreadsheet", _) => self.is_spreadsheet = true,
            ("style", _) => self.style = attribute(tag, "name"),
            ("table-properties", _) if attribute(tag, "display").as_deref() == Some("false") => {
                self.hiding_styles.extend(self.style.take());
            }
            ("shapes" | "tracked-changes" | "dde-links", _) => self.skipped_depth = 1,
            ("table", _) if self.is_spreadsheet => {
                let is_hidden = attribute(tag, "style-name").is_some_and(|style| self.hiding_styles.contains(&style));
                let name = attribute(tag, "name").unwrap_or_else(|| format!("Sheet{}", self.sheets.len() + 1));
                (self.sheet, self.place) = (Some((name, is_hidden)), (0, 0));
            }
            ("table-row", _) => self.row_repeats = count(attribute(tag, "number-rows-repeated").as_deref())?,
            ("table-cell", _) if self.sheet.is_some() => self.start_cell(tag)?,
            ("covered-table-cell", _) => {
                let repeats = count(attribute(tag, "number-columns-repeated").as_deref())?;
                (self.place.1, self.skipped_depth) = (FAR.min(self.place.1 + repeats), 1);
            }
            _ => {}
        }
        Ok(())
    }

    fn start_cell(&mut self, tag: &BytesStart<'_>) -> Result<(), Problem> {
        let (mut cell, mut last) = (Cell { repeats: 1, ..Cell::default() }, self.place);
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let text = quick_xml::escape::unescape(&attribute.value).map_err(damaged)?;
            match attribute.key.local_name().as_ref() {
                "value-type" if text == "error" => cell.is_error = true,
                "value-type" => cell.kind = text.into(),
                "value" | "date-value" | "time-value" | "boolean-value" | "string-value" => {
                    cell.value = Some(text.into())
                }
                "currency" => cell.currency = text.into(),
                "formula" => cell.has_formula = true,
                "number-columns-repeated" => cell.repeats = count(Some(&text))?,
                "number-rows-spanned" => last.0 = last.0.saturating_add(count(Some(&text))? - 1),
                "number-columns-spanned" => last.1 = last.1.saturating_add(count(Some(&text))? - 1),
                _ => {}
            }
        }
        if last != self.place && (self.place.0 as usize) < MAX_GRID_ROWS {
            self.rows.merged.push(Block { first: self.place, last });
        }
        self.cell = Some(cell);
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), Problem> {
        match name {
            "p" | "h" => self.cell.iter_mut().for_each(|cell| cell.is_in_paragraph = false),
            "table-cell" => {
                let Some(cell) = self.cell.take() else { return Ok(()) };
                let (column, repeats) = (self.place.1, cell.repeats);
                self.place.1 = FAR.min(column + repeats);
                match cell.into_value()? {
                    Value::Empty => {}
                    value => self.row.push((column, repeats, value)),
                }
                self.add_bytes(1)?;
            }
            "table-row" => {
                let rows = self.place.0..self.place.0 + self.row_repeats;
                (self.place, self.row_bytes) = ((FAR.min(rows.end), 0), 0);
                let cells = || {
                    let columns = |&(first, repeats, _): &(u32, u32, _)| first..first + repeats;
                    self.row.iter().flat_map(move |run| columns(run).map(move |column| (column, &run.2)))
                };
                for row in rows.take_while(|_| !self.row.is_empty()) {
                    if !cells().all(|(column, value)| self.rows.push((row, column), value)) {
                        break;
                    }
                }
                self.row.clear();
            }
            "table" => {
                if let Some((name, is_hidden)) = self.sheet.take() {
                    std::mem::take(&mut self.rows).finish(&name, is_hidden, &mut self.sheets)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds to the text that the present cell shows.
    fn show(&mut self, text: &str) -> Result<(), Problem> {
        let Some(cell) = self.cell.as_mut().filter(|cell| cell.is_in_paragraph) else { return Ok(()) };
        cell.shown.push_str(text);
        self.add_bytes(text.len())
    }

    fn add_bytes(&mut self, bytes: usize) -> Result<(), Problem> {
        self.row_bytes += bytes;
        if self.row_bytes > MAX_ROW_BYTES {
            let message = format!("the row is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20);
            return Err(Problem::at(self.place.0 as usize + 1, message));
        }
        Ok(())
    }
}

impl Cell {
    fn into_value(self) -> Result<Value<'static>, Problem> {
        let Self { kind, value, currency, has_formula, is_error, shown, paragraphs, .. } = self;
        let wrong = |text: &str| damaged(format!("{text} is no {kind}"));
        // A spreadsheet that has calculated a formula also saves the text that it shows.
        let is_placeholder = paragraphs == 0 && value.as_deref().is_none_or(|it| it.parse() == Ok(0.0));
        Ok(match (kind.as_str(), value) {
            _ if has_formula && is_placeholder => Value::Uncalculated,
            _ if is_error => Value::Text(if shown.is_empty() { "#VALUE!".into() } else { shown.into() }),
            // LibreOffice saves a truth value so if its cell has a format for numbers.
            ("float", Some(text)) if matches!((&*text, &*shown), ("1", "TRUE") | ("0", "FALSE")) => {
                Value::truth(text == "1")
            }
            ("float" | "percentage" | "currency", Some(text)) => {
                let number = text.trim().parse().map_err(|_| wrong(&text))?;
                let notation = match (kind.as_str(), Notation::of_shown(number, shown.trim())) {
                    ("percentage", _) => Notation { is_percentage: true, ..Notation::default() },
                    ("currency", shown) if shown.unit.is_empty() => shown.with_unit(&currency),
                    (_, shown) => shown,
                };
                Value::number(number, &notation)
            }
            ("boolean", Some(text)) => Value::truth(text.eq_ignore_ascii_case("true") || text == "1"),
            ("date", Some(text)) => Value::iso_date(&text, shown.contains(':')),
            ("time", Some(text)) => {
                let days = jiff::SpanRelativeTo::days_are_24_hours();
                let seconds = text.parse::<jiff::Span>().and_then(|span| span.total((jiff::Unit::Second, days)));
                seconds.map_or_else(|_| Value::Text(text.into()), Value::time)
            }
            (_, value) => match value.filter(|it| !it.is_empty()).unwrap_or(shown) {
                text if text.is_empty() => Value::Empty,
                text => Value::Text(text.into()),
            },
        })
    }
}

/// A count of repeats, which is 1 unless it is given.
fn count(text: Option<&str>) -> Result<u32, Problem> {
    let Some(text) = text else { return Ok(1) };
    let count = text.parse::<u64>().ok().filter(|&count| count > 0);
    count.map(|count| count.min(FAR.into()) as u32).ok_or_else(|| damaged(format!("{text} is no count")))
}
