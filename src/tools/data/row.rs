//! Splits text into rows of cells, with quoting as in RFC 4180.
//!
//! The `csv` crate, which the tests compare this with, cannot be used here. It accepts a quote that
//! never closes, does not split at runs of spaces, and blocks when only part of a row has arrived.

use std::ops::Range;

use super::workbook::LINE_BREAK;

/// The longest row. A longer one is most likely an unclosed quote, which would take in the rest of the stream.
pub const MAX_ROW_BYTES: usize = 1 << 20;

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Comma,
    Semicolon,
    Tab,
    Bar,
    /// Any run of spaces and tabs.
    Spaces,
    /// The commas of a workbook's sheet, in which only text has quotes.
    Cells,
}

impl Delimiter {
    /// Every delimiter of a text table, in order of preference.
    pub const ALL: [Self; 5] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Bar, Self::Spaces];

    /// The delimiter's name in a message.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Comma | Self::Cells => "commas",
            Self::Semicolon => "semicolons",
            Self::Tab => "tabs",
            Self::Bar => "bars",
            Self::Spaces => "spaces",
        }
    }

    pub fn occurs_in(self, line: &str) -> bool {
        self.cell_length(line) < line.trim_end_matches('\n').len()
    }

    fn byte(self) -> u8 {
        match self {
            Self::Comma | Self::Cells => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Bar => b'|',
            Self::Spaces => b' ',
        }
    }

    /// The length of the unquoted cell that starts `text`.
    fn cell_length(self, text: &str) -> usize {
        let ends = |byte| byte == self.byte() || byte == b'\n' || (self == Self::Spaces && byte == b'\t');
        text.bytes().position(ends).unwrap_or(text.len())
    }

    /// The length of the blanks that start `text` and do not make a cell of their own.
    fn padding(self, text: &str) -> usize {
        text.bytes().take_while(|&byte| byte == b' ' || (self == Self::Spaces && byte == b'\t')).count()
    }
}

/// How much of the text a row takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    /// The row's bytes, with the last line feed.
    pub bytes: usize,
    /// The row's lines: more than one if a quoted cell has line breaks.
    pub lines: usize,
}

/// A quote that opens a cell and does not close it. Lines count from 0 at the row's first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadQuote {
    /// The text ends before the quote closes.
    Unclosed { opens: usize },
    /// The next quote is on a later line, and not at the end of a cell.
    Unpaired { opens: usize, next: usize },
}

/// One row's cells.
#[derive(Debug, Default)]
pub struct Row {
    text: String,
    cells: Vec<Range<usize>>,
    /// In a workbook, whether each cell is a stored value and no text.
    stored: Vec<bool>,
    /// The line of the file on which the row starts.
    pub line: usize,
}

impl Row {
    /// A cell's text, which is empty past the end of a short row.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |range| &self.text[range.clone()])
    }

    #[inline]
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|range| &self.text[range.clone()])
    }

    /// Whether a cell is a workbook's number, date or truth value, whose spelling is ours and in no doubt.
    #[inline]
    pub(super) fn is_stored(&self, column: usize) -> bool {
        self.stored.get(column) == Some(&true)
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Makes one cell of the one at `column` and the next, with a space between them.
    pub(super) fn join(&mut self, column: usize) {
        let joined = format!("{} {}", self.cell(column), self.cell(column + 1));
        self.push(&[&joined]);
        self.cells.swap_remove(column);
        self.cells.remove(column + 1);
    }

    /// One line's cells, with quotes taken as ordinary text.
    pub(super) fn ignoring_quotes(line: &str, delimiter: Delimiter) -> Self {
        let mut row = Self::default();
        match delimiter {
            Delimiter::Spaces => line.split_ascii_whitespace().for_each(|cell| row.push(&[cell])),
            _ => line.split(char::from(delimiter.byte())).for_each(|cell| row.push(&[cell])),
        }
        row
    }

    /// Becomes the row that starts `text`, which is one or more whole lines.
    #[inline]
    pub(super) fn split(&mut self, text: &str, delimiter: Delimiter) -> Result<Extent, BadQuote> {
        self.text.clear();
        self.cells.clear();
        if delimiter == Delimiter::Cells {
            return self.split_cells_of_sheet(text);
        }
        if delimiter != Delimiter::Spaces {
            // Most rows have no quotes, and are copied in one piece.
            let (separator, mut start) = (delimiter.byte(), 0);
            for (at, byte) in text.bytes().enumerate() {
                if byte == separator || byte == b'\n' {
                    self.cells.push(std::mem::replace(&mut start, at + 1)..at);
                    if byte == b'\n' {
                        self.text.push_str(&text[..at]);
                        return Ok(Extent { bytes: at + 1, lines: 1 });
                    }
                } else if byte == b'"' {
                    break;
                }
            }
            self.cells.clear();
        }
        self.split_cell_by_cell(text, delimiter)
    }

    fn split_cells_of_sheet(&mut self, text: &str) -> Result<Extent, BadQuote> {
        self.stored.clear();
        let mut rest = text;
        loop {
            let (quoted, after) = quoted_part(rest, Delimiter::Cells).ok_or(BadQuote::Unclosed { opens: 0 })?;
            let (stored, after) = after.split_at(Delimiter::Cells.cell_length(after));
            self.stored.push(!stored.is_empty());
            match quoted.contains(['"', LINE_BREAK]) {
                true => self.push(&[&quoted.replace("\"\"", "\"").replace(LINE_BREAK, "\n")]),
                false => self.push(&[quoted, stored]),
            }
            match after.strip_prefix(',') {
                Some(next) => rest = next,
                None => return Ok(Extent { bytes: text.len() - after.len().saturating_sub(1), lines: 1 }),
            }
        }
    }

    fn split_cell_by_cell(&mut self, text: &str, delimiter: Delimiter) -> Result<Extent, BadQuote> {
        let (mut rest, mut breaks) = (text, 0);
        loop {
            if delimiter == Delimiter::Spaces {
                rest = &rest[delimiter.padding(rest)..];
                if rest.is_empty() || rest.starts_with('\n') {
                    break;
                }
            }
            let (quoted, after) = quoted_part(rest, delimiter).ok_or(BadQuote::Unclosed { opens: breaks })?;
            let (unquoted, after) = after.split_at(delimiter.cell_length(after));
            let opens = breaks;
            breaks += quoted.matches('\n').count();
            if breaks > opens && !unquoted.trim_ascii().is_empty() {
                return Err(BadQuote::Unpaired { opens, next: breaks });
            }
            match quoted.contains('"') {
                true => self.push(&[&quoted.replace("\"\"", "\""), unquoted]),
                false => self.push(&[quoted, unquoted]),
            }
            rest = after;
            if rest.is_empty() || rest.starts_with('\n') {
                break;
            }
            rest = &rest[1..];
        }
        Ok(Extent { bytes: text.len() - rest.len().saturating_sub(1), lines: breaks + 1 })
    }

    fn push(&mut self, parts: &[&str]) {
        let start = self.text.len();
        self.text.extend(parts.iter().copied());
        self.cells.push(start..self.text.len());
    }
}

/// What is between the quotes of the cell that starts `text`, and the text after them, unless the quote
/// does not close. The first is empty if the cell is not quoted.
fn quoted_part(text: &str, delimiter: Delimiter) -> Option<(&str, &str)> {
    if let Some(inner) = text.strip_prefix('"') {
        return closing_quote(inner, false).map(|end| (&inner[..end], &inner[end + 1..]));
    }
    // After a space, as in `1, "a, b"`, quotes count only if they enclose the rest of the cell.
    let padded = text[delimiter.padding(text)..].strip_prefix('"').and_then(|inner| {
        let end = closing_quote(inner, true)?;
        let after = &inner[end + 1..];
        (delimiter.cell_length(after) == delimiter.padding(after)).then_some((&inner[..end], after))
    });
    Some(padded.unwrap_or(("", text)))
}

/// The offset of the first quote that is not doubled.
fn closing_quote(text: &str, within_line: bool) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().take_while(|&(_, byte)| !within_line || byte != b'\n');
    loop {
        let (at, _) = bytes.find(|&(_, byte)| byte == b'"')?;
        if !matches!(bytes.next(), Some((_, b'"'))) {
            return Some(at);
        }
    }
}
