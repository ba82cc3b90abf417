//! Which of a table's columns to learn from.

use std::collections::HashSet;
use std::fmt;

use crate::runtime::model::{Range, name};
use crate::tools::data::{Cells, Labels, MAX_CLASSES, Problem, Remedy, Sheet, SheetColumn, is_padded};

/// A column of text is a category, and a column of numbers may be codes, if it has so many rows for each value.
const MIN_ROWS_FOR_EACH_VALUE: usize = 4;
/// More different numbers than this are seldom codes.
const MAX_LIKELY_CODES: usize = 12;
/// Words of a heading that mark a few whole numbers as codes.
const CODE_WORDS: [&str; 9] = ["category", "class", "cluster", "code", "group", "kind", "label", "species", "type"];
/// Last words of a heading that mark a column of different whole numbers as an id.
const ID_WORDS: [&str; 7] = ["id", "idx", "no", "nr", "key", "serial", "unnamed"];
/// Last words that do so if the numbers lie close together.
const COUNTER_WORDS: [&str; 6] = ["number", "num", "nummer", "ref", "reference", "code"];
/// Whole headings that mark a column as an id. In `Heat index` or `Mach number`, such a word means a quantity.
const ID_HEADINGS: [&str; 15] = [
    "index",
    "row",
    "number",
    "num",
    "nummer",
    "line",
    "record",
    "entry",
    "item",
    "sample",
    "case",
    "obs",
    "observation",
    "subject",
    "patient",
];

/// The chosen columns, by their places in the table.
#[derive(Clone, Debug, PartialEq)]
pub struct ChosenColumns {
    /// The columns that the system is to give.
    pub outputs: Vec<usize>,
    /// The outputs whose numbers are the codes of classes.
    pub coded: Vec<usize>,
    /// The columns that the system may use.
    pub inputs: Vec<usize>,
    /// Whether the user named the inputs, so that none may be dropped.
    pub keeps_inputs: bool,
}

/// Why a column is not an input by default.
#[derive(Clone, Debug, PartialEq)]
pub enum Unsuitable {
    /// The column has names or remarks, too many for a category.
    Text,
    /// The column has few texts, and too few rows for each.
    RareTexts,
    /// The column has this faulty cell among its numbers.
    Faulty(Problem),
    Constant,
    Empty,
    MostlyMissing,
    Id,
}

impl Unsuitable {
    pub fn of(sheet: &Sheet, column: usize) -> Option<Self> {
        let numbers = match &sheet.columns[column].cells {
            Cells::Numbers(numbers) => numbers,
            Cells::Classes(labels) => return Self::of_category(labels),
            Cells::Text => return Some(Self::Text),
            Cells::Faulty(problem) => return Some(Self::Faulty(problem.clone())),
        };
        let known = numbers.iter().filter(|number| !number.is_nan()).count();
        match Range::spanning(numbers.iter().copied()) {
            None => Some(Self::Empty),
            Some(range) if range.span() == 0.0 => Some(Self::Constant),
            Some(_) if 2 * known < numbers.len() => Some(Self::MostlyMissing),
            Some(_) => is_id(&sheet.columns[column], numbers).then_some(Self::Id),
        }
    }

    fn of_category(labels: &Labels) -> Option<Self> {
        let known = labels.rows.iter().flatten().count();
        match labels.classes.len() {
            _ if 2 * known < labels.rows.len() => Some(Self::MostlyMissing),
            1 => Some(Self::Constant),
            count if 2 * count > known => Some(Self::Text),
            count => (MIN_ROWS_FOR_EACH_VALUE * count > known).then_some(Self::RareTexts),
        }
    }

    /// Whether the column is numbers that only lack a decimal mark.
    pub fn needs_decimal_mark(&self) -> bool {
        matches!(self, Self::Faulty(problem) if problem.remedy == Some(Remedy::DecimalMark))
    }

    /// Whether the column can be an input all the same, if the user asks for it.
    pub fn is_usable(&self) -> bool {
        matches!(self, Self::MostlyMissing | Self::Id | Self::RareTexts) || self.needs_decimal_mark()
    }
}

/// The rest of a sentence that starts with the column's heading.
impl fmt::Display for Unsuitable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text => f.write_str("is text with too many values for a category"),
            Self::RareTexts => f.write_str("has few rows for each of its texts"),
            Self::Faulty(_) if self.needs_decimal_mark() => f.write_str("needs the decimal mark"),
            Self::Faulty(problem) => write!(f, "has text among its numbers ({problem})"),
            Self::Constant => f.write_str("is constant"),
            Self::Empty => f.write_str("is empty"),
            Self::MostlyMissing => f.write_str("is missing in most rows"),
            Self::Id => f.write_str("looks like an id"),
        }
    }
}

/// Whether the numbers are all different and whole, and have leading zeros or a heading such as `PatientId` or none.
/// Counting 1, 2, 3 is not enough, since curves are tabulated so.
fn is_id(SheetColumn { heading, sample, .. }: &SheetColumn, numbers: &[f64]) -> bool {
    let is_among = |known: &[&str], word: &str| known.iter().any(|known| name::same(known, word));
    let words = || heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let before_id = heading.strip_suffix("Id").or_else(|| heading.strip_suffix("ID"));
    let is_named_so = words().all(|word| is_among(&ID_HEADINGS, word))
        || words().next_back().is_some_and(|word| is_among(&ID_WORDS, word))
        || before_id.is_some_and(|start| start.ends_with(char::is_lowercase));
    // An order's number counts on with few gaps, and a Reynolds number does not.
    let is_dense = Range::spanning(numbers.iter().copied()).is_some_and(|it| it.span() < 5.0 * numbers.len() as f64);
    let is_counter = is_dense && words().next_back().is_some_and(|word| is_among(&COUNTER_WORDS, word));
    let mut seen = HashSet::new();
    (is_named_so || is_counter || sample.iter().any(|cell| is_padded(cell)))
        && numbers.iter().all(|number| number.fract() == 0.0 && seen.insert(number.to_bits()))
}

/// How likely it is that a column's numbers are the codes of classes, and not a quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codes {
    /// There are a few whole numbers, as a count or a rating has too.
    Possible,
    /// There are just two, or the heading has a word such as `Class`.
    Likely,
}

impl Codes {
    pub fn of(sheet: &Sheet, column: usize) -> Option<Self> {
        let Cells::Numbers(numbers) = &sheet.columns[column].cells else { return None };
        let codes = few_numbers(numbers).filter(|codes| codes.iter().all(|code| code.fract() == 0.0))?;
        let mut words = sheet.columns[column].heading.split(|c: char| !c.is_alphabetic());
        match codes.len() {
            count if count < 2 || MIN_ROWS_FOR_EACH_VALUE * count > numbers.len() => None,
            _ if !sheet.columns[column].unit.is_empty() => None,
            count if count == 2 || words.any(|word| CODE_WORDS.iter().any(|it| name::same(it, word))) => {
                Some(Self::Likely)
            }
            count => (count <= MAX_LIKELY_CODES).then_some(Self::Possible),
        }
    }
}

/// The different numbers in rising order, unless there are too many for classes.
pub(super) fn few_numbers(numbers: &[f64]) -> Option<Vec<f64>> {
    let mut few = Vec::new();
    for number in numbers.iter().filter(|number| !number.is_nan()) {
        if !few.contains(number) {
            few.push(*number + 0.0);
            (few.len() <= MAX_CLASSES).then_some(())?;
        }
    }
    few.sort_by(f64::total_cmp);
    Some(few)
}

/// The last column that could be an output.
pub fn guess_output(sheet: &Sheet) -> usize {
    let could_be = |&column: &usize| match &sheet.columns[column].cells {
        Cells::Classes(labels) => labels.classes.len() > 1 && 2 * labels.classes.len() <= sheet.lines.len(),
        _ => Unsuitable::of(sheet, column).is_none_or(|why| why.needs_decimal_mark()),
    };
    (0..sheet.columns.len()).rev().find(could_be).unwrap_or(sheet.columns.len() - 1)
}

impl ChosenColumns {
    /// Takes every other column of numbers or categories as an input. Also returns those that are left out, and why.
    pub fn guess(sheet: &Sheet, outputs: &[usize]) -> (Self, Vec<(usize, Unsuitable)>) {
        let (mut inputs, mut left_out) = (Vec::new(), Vec::new());
        for column in (0..sheet.columns.len()).filter(|column| !outputs.contains(column)) {
            // Learning then stops to ask for the mark, and does not go on without the column.
            match Unsuitable::of(sheet, column).filter(|why| !why.needs_decimal_mark()) {
                Some(why) => left_out.push((column, why)),
                None => inputs.push(column),
            }
        }
        if inputs.is_empty() {
            // A curve is often tabulated at 0, 1, 2 and so on.
            inputs.extend(left_out.extract_if(.., |(_, why)| *why == Unsuitable::Id).map(|(column, _)| column));
        }
        (Self { outputs: outputs.to_vec(), coded: Vec::new(), inputs, keeps_inputs: false }, left_out)
    }
}
