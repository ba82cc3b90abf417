//! Tables as spreadsheets save them, read as a stream.

mod dialect;
mod lines;
mod write;

use std::borrow::Cow;
use std::io::{self, Read};

use csv::ByteRecord;

pub use write::{Writer, result_heading};

use super::{Location, ReadError, text};
use crate::model::number::{self, Mark, Unclear};
use crate::model::{Variable, name};
use dialect::Dialect;
use lines::Lines;

/// How much of the start is looked at to learn the dialect.
const SAMPLE_BYTES: u64 = 64 << 10;
/// More than a spreadsheet has. Even an empty cell takes memory, in each row of a block.
const MAX_COLUMNS: usize = 20_000;

/// A table whose header has been found.
pub struct Table<'a> {
    reader: csv::Reader<Lines<'a>>,
    header: Vec<String>,
    header_line: usize,
    dialect: Dialect,
}

/// One row's cells.
#[derive(Default)]
pub struct Row(ByteRecord);

impl<'a> Table<'a> {
    /// Finds the header: the row, under any delimiter, that names most of `variables`.
    pub fn open(mut source: impl Read + 'a, variables: &[&Variable]) -> Result<Self, ReadError> {
        let start = read_up_to(&mut source, 4)?;
        let encoding = text::utf16(&start);
        let source = io::Cursor::new(start).chain(source);
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let mut source = builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(source);
        let sample = read_up_to(&mut source, SAMPLE_BYTES)?;
        let dialect = Dialect::sniff(&sample, variables)?;

        let source = Lines::new(io::Cursor::new(sample).chain(source));
        let mut table = Self { reader: dialect.reader(source), header: Vec::new(), header_line: 1, dialect };
        let mut row = Row::default();
        for _ in 0..=dialect.rows_above {
            table.read_any(&mut row)?;
        }
        table.header = row.cells().map(|cell| cell.trim().to_owned()).collect();
        while table.header.last().is_some_and(String::is_empty) {
            table.header.pop();
        }
        table.header_line = row.line();
        Ok(table)
    }

    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The column headed by a variable's name or, failing that, its label.
    pub fn column(&self, variable: &Variable) -> Result<Option<usize>, ReadError> {
        let columns = |matches: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.header.len()).filter(|&column| matches(&self.header[column])).collect()
        };
        let by_name = columns(&|heading| name::same(heading, &variable.name));
        match if by_name.is_empty() { columns(&|heading| variable.answers_to(heading)) } else { by_name }[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            [first, second, ..] => {
                let message =
                    format!("columns {} and {} are both {}; rename one", first + 1, second + 1, variable.name);
                Err(ReadError::new(Location::Line(self.header_line), message))
            }
        }
    }

    /// The error for an input that has no column. `fix` is another way out.
    pub fn missing(&self, input: &str, fix: &str) -> ReadError {
        let headings = self.header.iter().map(String::as_str);
        let found = match name::nearest(input, headings.clone()) {
            Some(slip) => format!("is {} a slip for it? If not,", name::quoted(slip)),
            None => format!("the header has {}, so", name::list(headings.take(12), "and")),
        };
        ReadError::new(
            Location::Line(self.header_line),
            format!("no column for the input {input}; {found} add one or {fix}"),
        )
    }

    /// Reads the next row that is not blank, and says whether there was one.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        while self.read_any(row)? {
            let filled = |cell: &[u8]| !cell.trim_ascii().is_empty() && cell != b"\x1a";
            if row.0.iter().skip(self.header.len()).any(filled) {
                let cause = if self.dialect.delimiter == b',' {
                    "; if the numbers have decimal commas, separate the columns with semicolons"
                } else {
                    ""
                };
                let message = format!("the row has {} cells and the header {}{cause}", row.0.len(), self.header.len());
                return Err(ReadError::new(Location::Line(row.line()), message));
            }
            if row.0.iter().any(filled) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The number in a cell.
    #[inline]
    pub fn number(&self, row: &Row, column: usize) -> Result<f64, ReadError> {
        let plain = || fast_float2::parse(row.bytes(column)).ok().filter(|value: &f64| value.is_finite());
        let plain = if self.has_decimal_commas() { None } else { plain() };
        plain.map_or_else(|| self.number_in_any_form(row, column), Ok)
    }

    fn number_in_any_form(&self, row: &Row, column: usize) -> Result<f64, ReadError> {
        let cell = row.cell(column);
        number::parse_in(&cell, self.dialect.mark).map_err(|why| {
            let (cell, heading) = (cell.trim(), name::excerpt(&self.header[column]));
            let message = match why {
                _ if cell.is_empty() => format!("the cell under {heading} is empty; fill it or remove the row"),
                Unclear::NotANumber => format!("{} under {heading} is not a finite number", name::quoted(cell)),
                Unclear::Ambiguous => format!(
                    "the comma in {} under {heading} may be a decimal mark or group thousands; write the number without it",
                    name::quoted(cell)
                ),
            };
            ReadError::new(Location::Line(row.line()), message)
        })
    }

    /// Whether its numbers are written with decimal commas.
    pub fn has_decimal_commas(&self) -> bool {
        self.dialect.mark == Mark::Comma
    }

    fn read_any(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        self.reader.get_mut().start_row();
        let line = self.reader.position().line() as usize;
        let found = self
            .reader
            .read_byte_record(&mut row.0)
            .map_err(|error| ReadError::new(Location::Line(line), error.to_string()))?;
        // The reader counts a row as starting at the blank lines before it, so count from its end.
        let is_one_line = self.reader.position().line() <= line as u64 + 1;
        let inner_breaks =
            if is_one_line { 0 } else { row.0.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64 };
        let mut position = self.reader.position().clone();
        position.set_line((position.line().saturating_sub(1 + inner_breaks)).max(1));
        row.0.set_position(Some(position));
        if row.0.len() > MAX_COLUMNS {
            let message = format!("the row has {} cells, and the limit is {MAX_COLUMNS}", row.0.len());
            return Err(ReadError::new(Location::Line(row.line()), message));
        }
        Ok(found)
    }
}

impl Row {
    /// The line of the file on which it starts.
    pub fn line(&self) -> usize {
        self.0.position().map_or(1, |position| position.line() as usize)
    }

    /// A cell's text, which is empty past the end of a short row.
    #[inline]
    pub fn cell(&self, column: usize) -> Cow<'_, str> {
        text::decode_bytewise(self.bytes(column))
    }

    #[inline]
    fn bytes(&self, column: usize) -> &[u8] {
        self.0.get(column).unwrap_or_default()
    }

    fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.0.iter().map(text::decode_bytewise)
    }
}

fn read_up_to(source: &mut impl Read, count: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    source.take(count).read_to_end(&mut bytes).map_err(|error| ReadError::new(Location::Whole, error.to_string()))?;
    Ok(bytes)
}
