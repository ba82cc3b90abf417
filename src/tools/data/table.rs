//! A table that is read as a stream, one row at a time.

use std::io::Read;

use super::choices::Choices;
use super::column_units::ColumnUnit;
use super::columns::{self, Contents, Match, Matcher};
use super::decimal::{NumberReader, Unread};
use super::header::{self, Header};
use super::lines::Lines;
use super::row::{BadQuote, Delimiter, Extent, MAX_ROW_BYTES};
use super::workbook::UNCALCULATED;
use super::{
    DecimalMark, Problem, ReadOptions, Remedy, Row, VariableName, Variables, Worksheet, cell, quotes, table_file,
    totals, unit,
};
use crate::runtime::model::name;

/// The most columns, which is more than a spreadsheet has. Even an empty cell takes memory in a block.
const MAX_COLUMNS: usize = 20_000;
/// The most notes of the kinds that could be made on every row.
const MAX_ROW_NOTES: usize = 10;

/// A table whose header has been found.
pub struct Table<'a> {
    lines: Lines<'a>,
    delimiter: Delimiter,
    headings: Vec<String>,
    header_line: usize,
    variables: Variables,
    /// The column of each of [`Variables::all`].
    matches: Vec<Match>,
    /// What each column holds.
    contents: Vec<Contents>,
    numbers: NumberReader,
    /// Whether the rows that have arrived were searched for the decimal mark.
    is_surveyed: bool,
    /// What is known of each column's unit.
    units: Vec<ColumnUnit>,
    /// The lines of the rows that are skipped because they sum up others, in order.
    summaries: Vec<usize>,
    /// Whether no row has been read yet, so that the next may hold units.
    is_at_top: bool,
    /// The first row of empty cells since the last row with any.
    empty_row: Option<usize>,
    notes: Vec<Problem>,
    row_notes: usize,
}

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
    pub(super) fn open_whole(
        sheet: &'a Worksheet,
        variables: &Variables,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let summaries = totals::lines(Self::open_with_summaries(sheet, variables, options)?);
        Ok(Self { summaries, ..Self::open_with_summaries(sheet, variables, options)? })
    }

    /// Opens a table with all its rows at hand, and keeps the rows that sum up others.
    pub(super) fn open_with_summaries(
        sheet: &'a Worksheet,
        variables: &Variables,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let mut table = Self::of(sheet, variables, options)?;
        while table.fill()? {}
        Ok(table)
    }

    /// Calls `visit` with every row of `text`, from its first line.
    pub(super) fn each_row(
        text: &[u8],
        delimiter: Delimiter,
        mut visit: impl FnMut(&Row) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let (mut lines, mut row) = (Lines::new(text), Row::default());
        while !lines.has_ended() {
            lines.fill()?;
            while next_row(&mut lines, delimiter, &mut row)?.is_some() {
                visit(&row)?;
            }
        }
        Ok(())
    }

    pub(super) fn is_of_workbook(&self) -> bool {
        self.delimiter == Delimiter::Cells
    }

    pub(super) fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    /// For each of [`Variables::all`], whether some heading names it, even if that leaves its column unclear.
    pub(super) fn named(&self) -> impl Iterator<Item = bool> {
        self.matches.iter().map(|found| !matches!(found, Match::None | Match::ChosenIsAbsent))
    }

    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// The column of each of [`Variables::all`], where that is clear.
    pub fn columns(&self) -> impl Iterator<Item = Option<usize>> {
        self.matches.iter().map(|found| found.column())
    }

    /// The columns that the required and the optional variables have.
    pub fn numeric_columns(&self) -> Vec<usize> {
        self.columns().take(self.matches.len() - self.variables.decisions.len()).flatten().collect()
    }

    /// The column of each decision, where that is clear.
    pub fn decision_columns(&self) -> Vec<Option<usize>> {
        self.columns().skip(self.matches.len() - self.variables.decisions.len()).collect()
    }

    /// The column of each required variable.
    pub fn required_columns(&self) -> Result<Vec<usize>, Problem> {
        let column = |(input, found): (&VariableName, &Match)| {
            found
                .resolve(input, &self.headings, self.header_line)?
                .ok_or_else(|| columns::no_column(&input.name, &self.headings, &self.contents, self.header_line))
        };
        self.variables.required.iter().zip(&self.matches).map(column).collect()
    }

    /// The column of each optional variable that has one.
    pub fn optional_columns(&self) -> Result<Vec<Option<usize>>, Problem> {
        let pairs = self.variables.optional.iter().zip(&self.matches[self.variables.required.len()..]);
        pairs.map(|(variable, found)| found.resolve(variable, &self.headings, self.header_line)).collect()
    }

    /// The decimal mark, as far as it is known from the numbers read so far.
    pub fn decimal_mark(&self) -> Option<DecimalMark> {
        self.numbers.mark()
    }

    /// The decimal mark of the columns that no variable reads, as far as that is clear.
    pub(super) fn likely_mark(&self) -> Option<DecimalMark> {
        self.numbers.likely_mark()
    }

    /// Whether a column's numbers can be read with no other column to show the decimal mark.
    pub(super) fn is_mark_settled_by(&self, column: usize) -> bool {
        self.numbers.is_settled_by(column)
    }

    /// The unit that a column's cells or the row of units have given so far, or nothing.
    pub(super) fn unit(&self, column: usize) -> &str {
        self.units[column].written()
    }

    /// What a column's cells may say, if it belongs to a yes/no or category input.
    pub(super) fn choices(&self, column: usize) -> Option<&Choices> {
        self.contents.get(column)?.choices()
    }

    /// Whether a cell names a value of its column's yes/no or category input, whatever else the word may mean.
    pub(super) fn names_a_choice(&self, row: &Row, column: usize) -> bool {
        self.choices(column).is_some_and(|choices| choices.is_named_by(row.cell(column)))
    }

    /// What was skipped since the last call.
    pub fn take_notes(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.notes)
    }

    /// Waits for more of the table. Returns false if it had already ended.
    pub fn fill(&mut self) -> Result<bool, Problem> {
        let had_ended = self.lines.has_ended();
        self.is_surveyed = false;
        self.lines.fill().map(|()| !had_ended)
    }

    /// Reads the next row of data, and says whether one had arrived. It never waits: [`Self::fill`] does.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, Problem> {
        while let Some(extent) = next_row(&mut self.lines, self.delimiter, row)? {
            let width = self.headings.len();
            let is_sheet = self.is_of_workbook();
            let may_be_joined = !is_sheet && (row.len() < width || extent.lines > 1);
            // This is how pandas and R write a missing value in a table of one column.
            let is_quoted_empty = width == 1 && self.lines.consumed(extent) == "\"\"\n";
            if may_be_joined && self.lines.consumed(extent).contains('"') {
                let required = self.variables.required.len();
                let inputs = self.columns().take(required).flatten();
                let numeric: Vec<usize> = inputs.filter(|&column| self.choices(column).is_none()).collect();
                let pattern = quotes::Pattern { delimiter: self.delimiter, width, numeric: &numeric };
                if let Some(note) = pattern.check(row, self.lines.consumed(extent))? {
                    self.note_row(note);
                }
            }
            if row.cells().all(cell::is_blank) && !is_quoted_empty {
                self.empty_row =
                    self.empty_row.or(((is_sheet || row.len() >= width) && !self.is_at_top).then_some(row.line));
                continue;
            }
            if let Some(line) = self.empty_row.take() {
                self.note_row(Problem::at(line, "the row is empty, and is skipped"));
            }
            if std::mem::take(&mut self.is_at_top) && self.is_units(row) {
                let units = name::list(row.cells().map(str::trim).filter(|unit| !unit.is_empty()), "and");
                self.notes.push(Problem::at(row.line, format!("skipped as a row of units ({units})")));
                self.take_units(row)?;
                continue;
            }
            // Sums that were never calculated leave only the label to go by.
            let is_uncalculated_total = is_sheet
                && totals::is_label(row.cell(0))
                && !self.names_a_choice(row, 0)
                && row.cells().any(|cell| cell == UNCALCULATED);
            if is_uncalculated_total || self.summaries.binary_search(&row.line).is_ok() {
                self.note_row(Problem::at(row.line, "the row has the totals or averages of others, and is left out"));
                continue;
            }
            if is_sheet && !row.cells().skip(width).all(cell::is_blank) {
                self.note_row(Problem::at(row.line, "the cells beyond the last heading are left out"));
            } else if !is_sheet && row.len() != width {
                self.check_width(row)?;
            }
            if totals::is_label(row.cell(0)) && !self.names_a_choice(row, 0) {
                self.note_row(Problem::at(row.line, "this looks like a row of totals, but is read as data"));
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Goes on after [`Self::read`] has refused `row`.
    pub(super) fn skip_refused(&mut self, row: &Row) {
        if self.lines.line() == row.line {
            let bytes = self.lines.unread().split_inclusive('\n').next().map_or(0, str::len);
            self.lines.consume(Extent { bytes, lines: 1 });
        }
    }

    /// Whether the row just read ends the file with no line break.
    pub(super) fn is_row_unterminated(&self) -> bool {
        self.lines.is_after_unterminated_line()
    }

    /// Reads the numbers in some `columns` of a row into the same places of `values`. A missing one is NaN, and
    /// the value of a yes/no or category input is its index.
    #[inline]
    pub fn numbers(&mut self, row: &Row, columns: &[usize], values: &mut [f64]) -> Result<(), Problem> {
        for &column in columns {
            if let Some(choices) = self.contents[column].choices() {
                let refusal =
                    |fault: String| Problem::of_cell(row.line, row.cell(column).trim(), &self.headings[column], &fault);
                values[column] = choices.read(row.cell(column)).map_err(refusal)?;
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

    /// Refuses a cell that is a formula with no saved value, which must not pass for a word.
    pub(super) fn check_calculated(&self, row: &Row, column: usize) -> Result<(), Problem> {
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

    /// Takes each column's unit from a row of units. A dash means none.
    fn take_units(&mut self, row: &Row) -> Result<(), Problem> {
        for (column, written) in row.cells().map(unit::bare).enumerate().take(self.units.len()) {
            if !cell::is_missing(written) && written != "-" {
                self.units[column].add(written, row.line, column, &self.headings[column])?;
            }
        }
        Ok(())
    }

    fn note_row(&mut self, note: Problem) {
        self.row_notes += 1;
        if self.row_notes <= MAX_ROW_NOTES {
            self.notes.push(note);
        } else if self.row_notes == MAX_ROW_NOTES + 1 {
            self.notes.push(Problem { message: format!("{}; later rows get no such notes", note.message), ..note });
        }
    }

    fn is_units(&self, row: &Row) -> bool {
        let own = || row.cells().zip(&self.contents).filter(|(_, contents)| contents.is_variable());
        // A yes/no or category input has no unit, so a word in its column is a value, even if it is misspelt.
        let is_choice = |(cell, contents): (&str, &Contents)| {
            contents
                .choices()
                .is_some_and(|it| it.is_named_by(cell) || !(cell::is_missing(cell) || unit::bare(cell) == "-"))
        };
        let mut given = own().map(|(cell, _)| cell).filter(|cell| !cell::is_missing(cell)).peekable();
        given.peek().is_some() && given.all(cell::is_unit) && !row.cells().any(cell::is_number) && !own().any(is_choice)
    }

    /// Refuses a row whose cells may not be under their own headings.
    fn check_width(&self, row: &Row) -> Result<(), Problem> {
        let (width, first) = (self.headings.len(), row.cell(0));
        let counts = || format!("the row has {} and the header {width}", name::count(row.len(), "cell"));
        let refuse = |cause: &str| Err(Problem::at(row.line, format!("{}; {cause}", counts())));
        if row.len() > width {
            return match self.delimiter {
                _ if row.cells().skip(width).all(cell::is_blank) => Ok(()),
                Delimiter::Comma if width == 1 => {
                    refuse("the comma may be a decimal mark").map_err(|problem| problem.with(Remedy::DecimalMark))
                }
                Delimiter::Comma => refuse("if the numbers have decimal commas, separate the columns with semicolons"),
                other => refuse(&format!("give row names a heading, and quote text that has {}", other.plural())),
            };
        }
        let splits_it = |other: &Delimiter| {
            let cells = Row::ignoring_quotes(first, *other);
            cells.len() == width && cells.cells().any(cell::is_number)
        };
        let may_be_unsplit = row.len() == 1 && (self.delimiter == Delimiter::Spaces || !cell::is_number(first));
        match Delimiter::ALL.iter().filter(|&&other| may_be_unsplit && other != self.delimiter).find(|it| splits_it(it))
        {
            Some(other) => refuse(&format!(
                "it is separated by {} and the header by {}, so use one for both",
                other.plural(),
                self.delimiter.plural()
            )),
            None if self.delimiter == Delimiter::Spaces => {
                refuse("spaces do not show which cell is empty, so write NA in it")
            }
            None => Ok(()),
        }
    }
}

/// Splits off the next row, if all of it has arrived, and returns how much text it took.
#[inline]
fn next_row(lines: &mut Lines<'_>, delimiter: Delimiter, row: &mut Row) -> Result<Option<Extent>, Problem> {
    let text = lines.unread();
    if text.is_empty() {
        return Ok(None);
    }
    row.line = lines.line();
    let extent = match row.split(text, delimiter) {
        Ok(extent) => extent,
        Err(BadQuote::Unclosed { .. }) if !lines.has_ended() && text.len() <= MAX_ROW_BYTES => return Ok(None),
        Err(quote) => return Err(quotes::refusal(quote, row.line, lines.has_ended())),
    };
    if row.len() > MAX_COLUMNS {
        return Err(Problem::at(row.line, format!("the row has {} cells, and the limit is {MAX_COLUMNS}", row.len())));
    }
    lines.consume(extent);
    Ok(Some(extent))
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
