//! What a cell's text is, before anything is known of its table.

use crate::model::number::{self, Mark, Unclear};

/// How spreadsheets, R, pandas, databases and C spell a value that is not there.
const MISSING: [&str; 9] = ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none"];
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

/// Whether the cell shows nothing. Some DOS programs end a file with Ctrl-Z.
#[inline]
pub fn is_blank(cell: &str) -> bool {
    matches!(cell.trim_ascii(), "" | "\x1a")
}

/// Whether the cell says that it has no value.
pub fn is_missing(cell: &str) -> bool {
    is_one_of(&MISSING, cell.trim())
}

/// Whether the cell labels a row of totals.
#[inline]
pub fn is_totals_label(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && is_one_of(&TOTALS, cell.trim_end_matches([':', ' ']))
}

/// Whether the cell is a number under either decimal mark.
pub fn is_number(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit()) && number::parse_in(cell, Mark::Unknown) != Err(Unclear::NotANumber)
}

/// Whether the cell could be a unit, such as `°C`, `[m/s2]`, `1/min` or `-`. A faulty value, such as
/// `2..5`, `about 3`, `inf` or `#DIV/0!`, could not.
pub fn is_unit(cell: &str) -> bool {
    const MAX_LENGTH: usize = 24;
    let unit = cell.trim().trim_start_matches(['(', '[']);
    let unit = unit.strip_prefix("1/").unwrap_or(unit);
    let is_exponent = |at: usize| unit[..at].trim_end_matches(['^', '-']).ends_with(char::is_alphabetic);
    let is_digit = |c: char| c.is_numeric() && !matches!(c, '¹' | '²' | '³');
    let is_error_value = unit.len() > 1 && unit.starts_with('#');
    unit.chars().count() <= MAX_LENGTH
        && unit.match_indices(is_digit).all(|(at, _)| is_exponent(at))
        && unit.parse::<f64>().is_err()
        && !unit.contains(char::is_control)
        && !is_error_value
}

fn is_one_of(words: &[&str], cell: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}
