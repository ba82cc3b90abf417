//! What a cell's text is, before anything is known of its table.

use unicode_normalization::UnicodeNormalization;

use super::unit;
use crate::runtime::model::number::{self, Mark, Unclear};

/// How spreadsheets, R, pandas, databases and C spell a value that is not there.
const MISSING: [&str; 9] = ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none"];

/// The rest of a sentence about a formula that has no value.
pub const UNCALCULATED_FAULT: &str =
    "is a formula with no saved value; open the workbook in a spreadsheet, recalculate it and save it";

/// Whether the cell shows nothing. Some DOS programs end a file with Ctrl-Z.
#[inline]
pub fn is_blank(cell: &str) -> bool {
    matches!(cell.trim_ascii(), "" | "\x1a")
}

/// Whether the cell says that it has no value.
pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim();
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell among words has no value. Python writes None for a missing number, but there it is a word like any
/// other.
pub fn is_missing_word(cell: &str) -> bool {
    is_missing(cell) && !cell.trim().eq_ignore_ascii_case("none")
}

/// A cell's words with one plain space between them, and each accent joined to its letter. Cells that look alike then
/// are alike.
pub fn words(cell: &str) -> String {
    Vec::from_iter(cell.split_whitespace()).join(" ").nfc().collect()
}

/// What a cell says, if it is one of the ways to write yes or no.
pub fn truth(cell: &str) -> Option<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(cell.trim()));
    [(["no", "n", "false"], false), (["yes", "y", "true"], true)].into_iter().find(|it| is_among(it.0)).map(|it| it.1)
}

/// Whether two texts are ways to write the same of yes and no.
pub fn are_same_truth(a: &str, b: &str) -> bool {
    truth(a).is_some() && truth(a) == truth(b)
}

/// Whether the cell is a whole number with leading zeros, such as 007.
pub fn is_padded(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the cell is a number under either decimal mark, with or without a unit.
pub fn is_number(cell: &str) -> bool {
    let is_bare_number = |text: &str| number::parse_in(text, Mark::Unknown) != Err(Unclear::NotANumber);
    is_bare_number(cell) || unit::split(cell).is_some_and(|(number, _)| is_bare_number(&number))
}

/// Whether the cell could be a date with no year, such as `01.03` or `24.12.`.
pub fn is_day_and_month(cell: &str) -> bool {
    let is_up_to = |digits: &str, most: u8| digits.parse().is_ok_and(|number| (1..=most).contains(&number));
    let parts = cell.trim().trim_end_matches('.').split_once('.');
    parts.is_some_and(|(day, month)| day.len() <= 2 && month.len() == 2 && is_up_to(day, 31) && is_up_to(month, 12))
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
