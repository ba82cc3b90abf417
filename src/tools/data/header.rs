//! Finds a table's header and its delimiter, below whatever titles and remarks come first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::columns::Matcher;
use super::lines::Lines;
use super::row::{Delimiter, Extent, Row};
use super::{Problem, cell};

/// How much of the text is searched for the header.
const MAX_SEARCH_BYTES: usize = 1 << 20;
/// How many more lines are searched after a row that names every input but has no numbers under it.
const MAX_LINES_TO_BETTER: usize = 50;

/// The row that is taken for the header.
#[derive(Clone, Copy)]
pub struct Header {
    /// What separates the cells.
    pub delimiter: Delimiter,
    /// The text above the header.
    pub above: Extent,
    /// Whether the row names any variable.
    pub names_any: bool,
    score: Score,
    /// Whether the row names every required variable.
    is_complete: bool,
}

/// How much a row looks like the header. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// How many variables the row names, if the rows under it have as many cells.
    named: usize,
    /// The row's line, if there are values under the names. The first such row wins, so that no data is skipped.
    over_values: Option<Reverse<usize>>,
    /// Whether the row names something, and its cells are not just words between spaces.
    is_delimited: bool,
    /// Whether the row names something in more than one cell.
    names_several: bool,
    /// The cells that are neither blank nor numbers.
    words: usize,
}

impl Header {
    /// Reads until the header is known, and consumes nothing. The first `required` variables must have a column.
    ///
    /// It stops as soon as the lines that have arrived settle the matter, because a program that
    /// feeds us may be waiting for an answer.
    pub fn find(
        lines: &mut Lines<'_>,
        delimiters: &[Delimiter],
        matcher: &Matcher,
        required: usize,
    ) -> Result<Self, Problem> {
        let (mut best, mut searched): (Option<Self>, _) = (None, Extent::default());
        loop {
            lines.fill()?;
            let text = lines.unread();
            // A row that names a variable is scored again, now that more rows are under it.
            let start = best.take_if(|best| best.names_any).map_or(searched, |best| best.above);
            (best, searched) = Self::search(text, start, best, delimiters, matcher, required);
            let names_any = best.as_ref().is_some_and(|best| best.names_any);
            if !names_any && text.contains('\0') {
                return Err(Problem::whole("this is not a text table or a workbook; save it as CSV or .xlsx"));
            }
            let is_in_data =
                lines.has_ended() || text.lines().next_back().is_some_and(|line| looks_like_data(line, matcher));
            let is_at_limit = text.len() > MAX_SEARCH_BYTES;
            match best {
                Some(best) if best.is_complete || best.score.over_values.is_some() || is_in_data => return Ok(best),
                Some(best) if is_at_limit && names_any => return Ok(best),
                _ if is_at_limit => {
                    return Err(Problem::whole(format!(
                        "no row in the first {} MiB names an input; remove the lines above the header, or add one",
                        MAX_SEARCH_BYTES >> 20
                    )));
                }
                None if lines.has_ended() => {
                    return Err(Problem::whole("the table is empty; it needs a header that names the inputs"));
                }
                _ => {}
            }
        }
    }

    /// Looks for a better row than `best` after the text `above`. Also returns how far it looked.
    fn search(
        text: &str,
        mut above: Extent,
        mut best: Option<Self>,
        delimiters: &[Delimiter],
        matcher: &Matcher,
        required: usize,
    ) -> (Option<Self>, Extent) {
        for line in text[above.bytes..].split_inclusive('\n') {
            if let Some(best) = best.as_ref().filter(|best| best.is_complete)
                && (best.score.over_values.is_some() || above.lines > best.above.lines + MAX_LINES_TO_BETTER)
            {
                break;
            }
            if best.is_some_and(|best| best.is_repeated_after_data(text, above, matcher)) {
                break;
            }
            // A line with no letter can be the header only for want of any other.
            if best.is_none() || line.contains(char::is_alphabetic) {
                // Of a table with one column, only the rows below can show the delimiter.
                let is_one_name = matcher.variables(line.trim().trim_matches('"')).next().is_some();
                let is_possible = |it: &Delimiter| is_one_name || *it == delimiters[0] || it.occurs_in(line);
                for delimiter in delimiters.iter().copied().filter(is_possible) {
                    if delimiter == Delimiter::Spaces && best.is_some_and(|best| best.rules_out_spaces(text, above)) {
                        continue;
                    }
                    let candidate = Self::candidate(text, above, delimiter, matcher, required);
                    best = candidate.filter(|new| best.as_ref().is_none_or(|old| new.score > old.score)).or(best);
                }
            }
            above = Extent { bytes: above.bytes + line.len(), lines: above.lines + 1 };
        }
        (best, above)
    }

    /// Whether the row after `above` is this one again, below rows of data, as when a logger has started anew.
    fn is_repeated_after_data(&self, text: &str, above: Extent, matcher: &Matcher) -> bool {
        let line = |extent: Extent| text[extent.bytes..].bytes().take_while(|&it| it != b'\n').filter(|&it| it != b'"');
        let between = || text[self.above.bytes..above.bytes].lines();
        self.is_complete && line(self.above).eq(line(above)) && between().any(|it| looks_like_data(it, matcher))
    }

    /// Whether this is the row after `above`, and its delimiter sets off every input and recurs on the
    /// next line. Spaces are then part of the headings.
    fn rules_out_spaces(&self, text: &str, above: Extent) -> bool {
        let mut lines = text[above.bytes..].lines().filter(|line| !cell::is_blank(line)).take(2);
        self.above == above && self.is_complete && self.names_any && lines.all(|line| self.delimiter.occurs_in(line))
    }

    /// Scores the row that follows `above`, unless it cannot be a header.
    fn candidate(text: &str, above: Extent, delimiter: Delimiter, matcher: &Matcher, required: usize) -> Option<Self> {
        let mut rows = rows(&text[above.bytes..], delimiter);
        let headings = headings(&rows.next()?, delimiter);
        if headings.is_empty() {
            return None;
        }
        let words: Vec<usize> = (0..headings.len()).filter(|&at| is_word(&headings[at])).collect();
        let (mut named, mut known) = (BTreeSet::new(), BTreeSet::new());
        for &column in &words {
            for variable in matcher.variables(&headings[column]) {
                named.insert(variable);
                known.insert(column);
            }
        }
        let is_spaced = delimiter == Delimiter::Spaces;
        let wanted = if is_spaced { 3 } else { usize::from(!named.is_empty()) };
        let below: Vec<Row> =
            rows.take(MAX_LINES_TO_BETTER).filter(|row| !row.cells().all(cell::is_blank)).take(wanted).collect();

        // Any sentence splits at spaces, so the rows below must bear it out. They may start with a row name.
        let width = headings.len();
        let is_as_wide = |row: &Row| row.len() == width + 1 || (width > 1 && row.len() == width);
        let has_numbers = |row: &Row| row.cells().filter(|cell| matcher.is_value(cell)).count() > 1;
        let is_borne_out = match (is_spaced, named.is_empty()) {
            (false, _) => true,
            (true, false) => below.iter().any(is_as_wide) || (below.is_empty() && width > 1),
            (true, true) => below.first().is_some_and(|row| is_as_wide(row) && has_numbers(row)),
        };
        if !is_borne_out && known.len() < 2 {
            return None;
        }
        let has_values = |row: &&Row| {
            let row_names = usize::from(is_spaced && row.len() > width);
            let is_value = |cell| matcher.is_value(cell) || (cell::is_missing(cell) && !cell::is_blank(cell));
            is_borne_out && known.iter().any(|&at| is_value(row.cell(at + row_names)))
        };
        let score = Score {
            named: if is_borne_out { named.len() } else { 0 },
            over_values: below.first().filter(has_values).map(|_| Reverse(above.lines)),
            is_delimited: !is_spaced && !known.is_empty(),
            names_several: known.len() > 1,
            words: words.len(),
        };
        // A title that mentions one input looks like a header until the next line arrives.
        let may_be_title = is_spaced && below.is_empty() && known.len() < 2;
        let is_complete = is_borne_out && !may_be_title && named.range(..required).count() == required;
        Some(Self { delimiter, above, names_any: !named.is_empty(), score, is_complete })
    }
}

/// The headings in a header row, without the empty ones at its end.
pub fn headings(row: &Row, delimiter: Delimiter) -> Vec<String> {
    let mut headings: Vec<String> = Vec::new();
    for (column, cell) in row.cells().map(str::trim).enumerate() {
        // Spaces also set off numpy's comment mark, and a unit from its name.
        match headings.last_mut() {
            None if delimiter == Delimiter::Spaces && column == 0 && cell == "#" => {}
            Some(name) if delimiter == Delimiter::Spaces && cell.starts_with(['(', '[']) => name.extend([" ", cell]),
            _ => headings.push(cell.to_owned()),
        }
    }
    while headings.pop_if(|heading| cell::is_blank(heading)).is_some() {}
    headings
}

/// The rows of `text`, where quotes may be part of a title. A line whose quote does not close soon
/// is split as if it had none.
pub fn rows(mut text: &str, delimiter: Delimiter) -> impl Iterator<Item = Row> {
    const MAX_LINES: usize = 20;
    std::iter::from_fn(move || {
        let line = text.split_inclusive('\n').next()?;
        let next_lines = || &text[..text.split_inclusive('\n').take(MAX_LINES).map(str::len).sum()];
        let mut row = Row::default();
        let extent = row.split(line, delimiter).or_else(|_| row.split(next_lines(), delimiter)).ok();
        text = &text[extent.map_or(line.len(), |extent| extent.bytes)..];
        Some(if extent.is_some() { row } else { Row::ignoring_quotes(line.trim_end_matches('\n'), delimiter) })
    })
}

/// Whether a line is mostly values, whatever its delimiter.
pub fn looks_like_data(line: &str, matcher: &Matcher) -> bool {
    let cells = line.split([',', ';', '\t', '|', ' ']).filter(|cell| !cell::is_blank(cell));
    2 * cells.clone().filter(|cell| matcher.is_value(cell)).count() > cells.count()
}

fn is_word(cell: &str) -> bool {
    !cell::is_blank(cell) && !cell::is_number(cell)
}
