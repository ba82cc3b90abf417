//! Writes a table with commas between the cells and points in the numbers.

use std::io::{self, Write};

use super::{DecimalMark, Row, Table, cell, unit};
use crate::runtime::model::{Variable, name, number};

/// Where a table of results goes, cell by cell.
pub trait RowWriter {
    /// Adds a cell that stays text: a spreadsheet will not run it as a formula.
    fn text(&mut self, cell: &str);

    /// Adds a number at full precision, which is a value of `variable` or else a degree.
    fn amount(&mut self, value: f64, variable: Option<&Variable>);

    /// The heading that an output's results should have.
    fn heading_of(&self, output: &Variable) -> String {
        output.name.clone()
    }

    /// Adds a cell of another table. `value` is what a variable read from it, or else NaN.
    fn copy_cell(&mut self, table: &Table<'_>, row: &Row, column: usize, value: f64);

    fn end_row(&mut self) -> io::Result<()>;

    /// Sends on the rows that are written, if anyone can be waiting for them.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Builds each row cell by cell, and writes it whole.
pub struct Writer<W: Write> {
    sink: W,
    line: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, line: Vec::new() }
    }

    /// Adds a cell that stays text: a spreadsheet will not run it as a formula.
    #[inline]
    pub fn text(&mut self, cell: &str) {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell::is_number(cell);
        let needs_quotes = cell.bytes().any(|byte| matches!(byte, b',' | b';' | b'"' | b'\n' | b'\r' | b'\t'));
        if is_formula || needs_quotes {
            let (quote, guard) = (if needs_quotes { "\"" } else { "" }, if is_formula { "'" } else { "" });
            self.line.extend(format!("{quote}{guard}{}{quote}", cell.replace('"', "\"\"")).bytes());
        } else {
            self.line.extend_from_slice(cell.as_bytes());
        }
        self.line.push(b',');
    }

    /// Adds one cell of another table. A name stays as it is. A number keeps its unit, and its spelling unless that
    /// has a decimal comma.
    #[inline]
    fn copy_text(&mut self, cell: &str, value: f64, mark: Option<DecimalMark>) {
        // Without an early exit, the test takes many bytes at a time.
        let is_plain = || cell.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b'-'..=b'9'));
        if value.is_nan() {
            self.text(cell);
        } else if mark == Some(DecimalMark::Point) && is_plain() || cell.bytes().all(|byte| byte.is_ascii_digit()) {
            self.line.extend_from_slice(cell.as_bytes());
            self.line.push(b',');
        } else {
            self.copy_number(cell, value, mark);
        }
    }

    fn copy_number(&mut self, cell: &str, value: f64, mark: Option<DecimalMark>) {
        let split = unit::split_value(cell);
        let (text, unit) = split.as_ref().map_or((cell, ""), |(text, unit)| (text, unit));
        let may_have_comma = mark == Some(DecimalMark::Comma) || (mark.is_none() && text.contains(','));
        let is_spelt_out = |mark: DecimalMark| mark.parse(text) == Some(value);
        match unit {
            // The cell names a value of a yes/no or category input.
            _ if !is_spelt_out(DecimalMark::Point) && !is_spelt_out(DecimalMark::Comma) => self.text(cell),
            _ if !may_have_comma && is_spelt_out(DecimalMark::Point) => self.text(cell),
            "" => self.number(value),
            "%" => self.text(&format!("{}%", number::exact(value))),
            _ => self.text(&format!("{} {unit}", number::exact(value))),
        }
    }

    /// Adds a number at full precision, in the form that [`number::exact`] gives.
    #[inline]
    pub fn number(&mut self, value: f64) {
        // Several times quicker than the standard library, and alike where there is no exponent.
        if value == 0.0 || (1e-5..1e15).contains(&value.abs()) {
            let mut buffer = zmij::Buffer::new();
            let text = buffer.format_finite(value);
            self.line.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
        } else {
            self.line.extend_from_slice(number::exact(value).as_bytes());
        }
        self.line.push(b',');
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.line.pop();
        self.line.push(b'\n');
        let written = self.sink.write_all(&self.line);
        self.line.clear();
        written
    }

    /// Sends on the rows that are written.
    pub fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl<W: Write> RowWriter for Writer<W> {
    #[inline]
    fn text(&mut self, cell: &str) {
        Self::text(self, cell);
    }

    #[inline]
    fn amount(&mut self, value: f64, _: Option<&Variable>) {
        self.number(value);
    }

    #[inline]
    fn copy_cell(&mut self, table: &Table<'_>, row: &Row, column: usize, value: f64) {
        let mark = if row.is_stored(column) { Some(DecimalMark::Point) } else { table.decimal_mark() };
        self.copy_text(row.cell(column), value, mark);
    }

    fn end_row(&mut self) -> io::Result<()> {
        Self::end_row(self)
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::flush(self)
    }
}

/// The heading for a result's column, which must not be mistaken for one of `headings`.
pub fn result_heading(output: &str, headings: &[String]) -> String {
    let is_free = |wanted: &String| !headings.iter().any(|heading| name::same(heading, wanted));
    let numbered = (2..).map(|number| format!("{output} (computed {number})"));
    [output.to_owned(), format!("{output} (computed)")].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_as_short_as_can_be_and_reads_back() {
        let edges =
            [0.0, 1.0, 1e-5, 1e15, 1e16, 120.0, 0.3].into_iter().flat_map(|x: f64| [x.next_down(), x, x.next_up()]);
        let spread = (-700..700).map(|step| 1.07f64.powi(step));
        for value in edges.chain(spread).flat_map(|value| [value, -value]) {
            let mut writer = Writer::new(Vec::new());
            writer.number(value);
            writer.end_row().unwrap();
            let text = String::from_utf8(writer.sink).unwrap();
            assert_eq!(text.trim().parse::<f64>().unwrap().to_bits(), value.to_bits(), "{text}");
            assert_eq!(text.trim().len(), number::exact(value).len(), "{text}");
        }
    }
}
