//! Reads a table's rows of data, and passes over those that are empty or hold units or totals.

use super::Table;
use crate::runtime::model::name;
use crate::tools::data::columns::Contents;
use crate::tools::data::lines::Lines;
use crate::tools::data::row::{BadQuote, Delimiter, Extent, MAX_ROW_BYTES};
use crate::tools::data::workbook::UNCALCULATED;
use crate::tools::data::{Problem, Remedy, Row, cell, quotes, totals, unit};

/// The most columns, which is more than a spreadsheet has. Even an empty cell takes memory in a block.
const MAX_COLUMNS: usize = 20_000;
/// The most notes of the kinds that could be made on every row.
const MAX_ROW_NOTES: usize = 10;

impl Table<'_> {
    /// Calls `visit` with every row of `text`, from its first line.
    pub(in crate::tools::data) fn each_row(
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

    /// What was skipped since the last call and, once every row is read, what is doubtful about a whole column.
    pub fn take_notes(&mut self) -> Vec<Problem> {
        if self.lines.has_ended() && self.lines.unread().is_empty() {
            self.notes
                .extend(self.units.iter_mut().zip(&self.headings).filter_map(|(it, heading)| it.take_doubt(heading)));
        }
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
    pub(in crate::tools::data) fn skip_refused(&mut self, row: &Row) {
        if self.lines.line() == row.line {
            let bytes = self.lines.unread().split_inclusive('\n').next().map_or(0, str::len);
            self.lines.consume(Extent { bytes, lines: 1 });
        }
    }

    /// Whether the row just read ends the file with no line break.
    pub(in crate::tools::data) fn is_row_unterminated(&self) -> bool {
        self.lines.is_after_unterminated_line()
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

    pub(super) fn note_row(&mut self, note: Problem) {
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
pub(super) fn next_row(lines: &mut Lines<'_>, delimiter: Delimiter, row: &mut Row) -> Result<Option<Extent>, Problem> {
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
