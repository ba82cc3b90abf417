//! Tells quotes that were typed as text, such as ditto marks, from those that enclose a cell.
//!
//! A stray quote takes in every row up to the next quote. Two of them can even make valid CSV.

use super::row::{BadQuote, Delimiter, MAX_ROW_BYTES, Row};
use super::{Problem, cell};

const FIX: &str = "close it, or write a quote that is text as \"\"\"\"";

/// The error for a row on `line` that could not be split.
pub fn refusal(quote: BadQuote, line: usize, has_ended: bool) -> Problem {
    let (opens, fault) = match quote {
        BadQuote::Unclosed { opens } if has_ended => (opens, "is never closed".into()),
        BadQuote::Unclosed { opens } => (opens, format!("is not closed within {} MiB", MAX_ROW_BYTES >> 20)),
        BadQuote::Unpaired { opens, next } => {
            (opens, format!("is not closed before the next one, on line {}", line + next))
        }
    };
    Problem::at(line + opens, format!("a quote opens here and {fault}; {FIX}"))
}

/// A note if the `text` of a header on `line` runs over further lines that have numbers in them.
pub fn check_header(text: &str, delimiter: Delimiter, line: usize) -> Option<Problem> {
    let has_number = |later| Row::ignoring_quotes(later, delimiter).cells().any(cell::is_number);
    text.lines().skip(1).any(has_number).then(|| joined_lines(line, line + text.lines().count() - 1))
}

fn joined_lines(first: usize, last: usize) -> Problem {
    let message = format!(
        "a quote opens here and closes on line {last}, so these lines are read as one row; if they are rows of their \
         own, remove the quotes"
    );
    Problem::at(first, message)
}

/// What a row of the table looks like.
pub struct Pattern<'a> {
    pub delimiter: Delimiter,
    /// How many cells the header has.
    pub width: usize,
    /// The columns that must hold numbers.
    pub numeric: &'a [usize],
}

impl Pattern<'_> {
    /// Checks a row whose quotes pair up, given the text that it was split from.
    ///
    /// Returns a note if its lines also read as rows of their own.
    ///
    /// # Errors
    /// Fails if ditto marks have joined its lines or its cells.
    pub fn check(&self, row: &Row, text: &str) -> Result<Option<Problem>, Problem> {
        let lines: Vec<Row> = text.lines().map(|line| Row::ignoring_quotes(line, self.delimiter)).collect();
        let dittos = |line: &Row| line.cells().filter(|cell| cell.trim() == "\"").count();
        let (last, has_dittos) = (row.line + lines.len() - 1, lines.iter().map(dittos).sum::<usize>() >= 2);
        let joined = match &lines[..] {
            [only] if has_dittos && only.len() == self.width => "the cells up to the next one".into(),
            [_] => return Ok(None),
            _ if lines.iter().filter(|line| self.fits(line)).count() < 2 && !(has_dittos && self.are_full(&lines)) => {
                return Ok(None);
            }
            _ if has_dittos => format!("the rows down to line {last}"),
            _ => return Ok(Some(joined_lines(row.line, last))),
        };
        Err(Problem::at(row.line, format!("a quote opens here, as a ditto mark does, and takes in {joined}; {FIX}")))
    }

    /// Whether a line reaches every numeric column and has a number in one.
    fn fits(&self, line: &Row) -> bool {
        match self.numeric.iter().max() {
            Some(&last) => line.len() > last && self.numeric.iter().any(|&at| cell::is_number(line.cell(at))),
            None => self.width > 1 && line.len() == self.width,
        }
    }

    fn are_full(&self, lines: &[Row]) -> bool {
        lines.iter().all(|line| line.len() == self.width)
    }
}
