//! Reads the numbers in a table's cells, with their units and their decimal mark.

use super::Table;
use crate::tools::data::decimal::Unread;
use crate::tools::data::workbook::UNCALCULATED;
use crate::tools::data::{Problem, Remedy, Row, cell, unit};

impl Table<'_> {
    /// Reads the numbers in some `columns` of a row into the same places of `values`. A missing one is NaN, and
    /// the value of a yes/no or category input is its index.
    #[inline]
    pub fn numbers(&mut self, row: &Row, columns: &[usize], values: &mut [f64]) -> Result<(), Problem> {
        for &column in columns {
            if let Some(choices) = self.contents[column].choices() {
                values[column] = choices.read(row.cell(column)).or_else(|values| self.unknown(row, column, &values))?;
                continue;
            }
            let cell = row.cell(column);
            let plain = if row.is_stored(column) { fast_float2::parse(cell).ok() } else { self.numbers.plain(cell) };
            let plain = plain.map(|value| (value, false));
            let (value, has_unit) = plain.map_or_else(|| self.number_in_any_form(row, column), Ok)?;
            self.units[column].add_number(value, has_unit, row.line, &self.headings[column])?;
            values[column] = value;
        }
        Ok(())
    }

    /// Refuses a cell that is none of its category's `values`, or notes it and counts it as missing.
    fn unknown(&mut self, row: &Row, column: usize, values: &str) -> Result<f64, Problem> {
        let problem =
            Problem::of_cell(row.line, row.cell(column).trim(), &self.headings[column], "is not one of its values");
        if row.cell(column) == UNCALCULATED {
            return Err(problem);
        } else if !self.skips_unknown {
            return Err(problem.followed_by(&format!("use {values}")).with(Remedy::SkipUnknown));
        }
        self.note_row(problem.followed_by("it counts as missing"));
        Ok(f64::NAN)
    }

    /// Refuses a cell that is a formula with no saved value, which must not pass for a word.
    pub(in crate::tools::data) fn check_calculated(&self, row: &Row, column: usize) -> Result<(), Problem> {
        match row.is_stored(column) && row.cell(column) == UNCALCULATED {
            true => Err(Problem::of_cell(row.line, UNCALCULATED, &self.headings[column], "")),
            false => Ok(()),
        }
    }

    /// A cell's number, and whether it is written with a unit.
    fn number_in_any_form(&mut self, row: &Row, column: usize) -> Result<(f64, bool), Problem> {
        let cell = row.cell(column).trim();
        if cell::is_missing(cell) {
            return Ok((f64::NAN, false));
        }
        if !row.is_stored(column) && !self.is_surveyed && self.numbers.mark().is_none() && cell.contains(['.', ',']) {
            self.survey(row);
        }
        let (split, heading) = (unit::split_value(cell), &self.headings[column]);
        let (text, unit) = split.as_ref().map_or((cell, ""), |(text, unit)| (text, unit));
        let read = match row.is_stored(column) {
            true => fast_float2::parse(text).map_err(|_| Unread::NotANumber),
            false => self.numbers.read(text, unit, column),
        };
        let value = read.map_err(|unread| match unread {
            Unread::NotANumber => Problem::of_cell(row.line, cell, heading, "is not a finite number"),
            Unread::Mark(fault) => Problem::of_cell(row.line, cell, heading, &fault).with(Remedy::DecimalMark),
        })?;
        if !unit.is_empty() {
            self.units[column].add(unit, row.line, column, heading)?;
        }
        Ok((value, !unit.is_empty()))
    }

    /// Looks for the decimal mark in `current` and in the other rows that have arrived.
    fn survey(&mut self, current: &Row) {
        self.is_surveyed = true;
        self.numbers.survey(current, &self.contents);
        let (mut other, mut text) = (Row::default(), self.lines.buffered());
        while let Some(extent) = other.split(text, self.delimiter).ok().filter(|_| !text.is_empty()) {
            text = &text[extent.bytes..];
            self.numbers.survey(&other, &self.contents);
        }
    }
}
