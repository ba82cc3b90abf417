//! Opens a table: finds its header, and matches its columns to variables.

use std::io::Read;

use super::Table;
use super::rows::next_row;
use crate::runtime::model::name;
use crate::tools::data::column_units::ColumnUnit;
use crate::tools::data::columns::{Contents, Matcher};
use crate::tools::data::decimal::NumberReader;
use crate::tools::data::header::{self, Header};
use crate::tools::data::lines::Lines;
use crate::tools::data::row::Delimiter;
use crate::tools::data::{
    DecimalMark, Problem, ReadOptions, Row, Variables, Worksheet, cell, quotes, table_file, totals,
};

impl<'a> Table<'a> {
    /// Finds the header of a text table, which is the row that names most of `variables` under any delimiter.
    pub fn open(source: impl Read + 'a, variables: &Variables, options: &ReadOptions) -> Result<Self, Problem> {
        match &options.sheet {
            Some(sheet) => Err(table_file::no_sheets(sheet)),
            None => Self::with_delimiters(source, &Delimiter::ALL, variables, options),
        }
    }

    /// Finds the header of a sheet.
    pub fn of(sheet: &'a Worksheet, variables: &Variables, options: &ReadOptions) -> Result<Self, Problem> {
        sheet.refusal.clone().map_or(Ok(()), Err)?;
        let delimiters: &[Delimiter] = if sheet.name.is_some() { &[Delimiter::Cells] } else { &Delimiter::ALL };
        let mut table = Self::with_delimiters(&sheet.text[..], delimiters, variables, options)?;
        table.notes.extend(sheet.note());
        Ok(table)
    }

    fn with_delimiters(
        source: impl Read + 'a,
        delimiters: &[Delimiter],
        variables: &Variables,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let (mut lines, matcher) = (Lines::new(source), Matcher::new(variables));
        let Header { mut delimiter, above, names_any, .. } =
            Header::find(&mut lines, delimiters, &matcher, variables.required.len())?;
        let data_above = lines.unread()[..above.bytes].lines().position(|line| header::looks_like_data(line, &matcher));
        lines.consume(above);

        let (mut row, is_quoted) = (Row::default(), lines.unread().starts_with('"'));
        let extent = loop {
            match next_row(&mut lines, delimiter, &mut row)? {
                Some(extent) => break extent,
                None => lines.fill()?,
            }
        };
        let joined = quotes::check_header(lines.consumed(extent), delimiter, row.line);
        lines.discard_consumed();
        let mut headings = header::headings(&row, delimiter);
        if !names_any && !variables.required.is_empty() && are_all_values(&headings, &matcher) {
            let inputs = name::list(variables.required.iter().map(|input| &input.name), "and");
            return Err(Problem::at(row.line, format!("the table has no header; add a first row that names {inputs}")));
        }
        if let Some(first) = headings.first_mut().filter(|first| !matcher.is_exact(first))
            && let Some(name) = first.strip_prefix('#').filter(|name| matcher.variables(name).next().is_some())
        {
            *first = name.trim().to_owned();
        }
        if is_quoted && has_row_names(&mut lines, delimiter, headings.len())? {
            headings.insert(0, String::new());
        }
        if headings.len() == 1 && delimiter != Delimiter::Cells && options.decimal_mark == Some(DecimalMark::Comma) {
            delimiter = Delimiter::Semicolon;
        }

        let matches = matcher.columns(&headings, variables, options);
        let mut contents = vec![Contents::Other; headings.len()];
        let mut units = vec![ColumnUnit::default(); headings.len()];
        for (variable, column) in variables.all().zip(&matches).filter_map(|(it, found)| Some((it, found.column()?))) {
            if !contents[column].is_variable() {
                contents[column] = variable.choices.clone().map_or(Contents::Values, Contents::Choices);
            }
            if !variable.unit.is_empty() && !options.columns.contains_key(&variable.name) {
                units[column].variable = Some(variable.clone());
            }
        }
        // A table of one column has no delimiter to go by.
        let is_from_program = headings.len() > 1 && matches!(delimiter, Delimiter::Comma | Delimiter::Spaces);
        let numbers = NumberReader::new(headings.len(), is_from_program, options.decimal_mark);
        let skipped = |index: usize| {
            Problem::at(index + 1, format!("the numbers here are skipped, since the header is on line {}", row.line))
        };
        Ok(Self {
            lines,
            delimiter,
            headings,
            header_line: row.line,
            variables: variables.clone(),
            matches,
            contents,
            numbers,
            skips_unknown: options.skips_unknown,
            is_surveyed: false,
            units,
            summaries: Vec::new(),
            is_at_top: true,
            empty_row: None,
            notes: data_above.map(skipped).into_iter().chain(joined).collect(),
            row_notes: 0,
        })
    }

    /// Opens a table with all its rows at hand, so that any of them can show the decimal mark, and
    /// those that sum up others can be skipped.
    pub(in crate::tools::data) fn open_whole(
        sheet: &'a Worksheet,
        variables: &Variables,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let summaries = totals::lines(Self::open_with_summaries(sheet, variables, options)?);
        Ok(Self { summaries, ..Self::open_with_summaries(sheet, variables, options)? })
    }

    /// Opens a table with all its rows at hand, and keeps the rows that sum up others.
    pub(in crate::tools::data) fn open_with_summaries(
        sheet: &'a Worksheet,
        variables: &Variables,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let mut table = Self::of(sheet, variables, options)?;
        while table.fill()? {}
        Ok(table)
    }
}

/// Whether rows start with a quoted name that has no heading, as R's `write.table` writes them.
/// Between commas, the extra cell could as well come from a decimal comma.
fn has_row_names(lines: &mut Lines<'_>, delimiter: Delimiter, headings: usize) -> Result<bool, Problem> {
    if matches!(delimiter, Delimiter::Comma | Delimiter::Cells) {
        return Ok(false);
    }
    if lines.unread().is_empty() {
        lines.fill()?;
    }
    let is_one_longer = |row: Row| row.len() == headings + 1 && !cell::is_blank(row.cell(headings));
    Ok(lines.unread().starts_with('"') && header::rows(lines.unread(), delimiter).next().is_some_and(is_one_longer))
}

fn are_all_values(headings: &[String], matcher: &Matcher) -> bool {
    let is_value = |word: &str| matcher.is_value(word) || cell::is_missing(word);
    headings.iter().all(|heading| is_value(heading) || heading.split([' ', '\t', ';', '|']).all(is_value))
}
