//! The complete rows of the chosen columns, scaled for learning.

use super::Measure;
use super::columns::{ChosenColumns, Unsuitable};
use super::rows::{Rows, Target};
use crate::runtime::model::{Range, limits, name, number};
use crate::tools::data::{Cells, Column, IncompleteRows, MAX_CLASSES, Problem, Sheet};
use crate::tools::numerics::statistics::mean;

/// The fewest rows that leave enough to hold back and judge by.
const MIN_ROWS: usize = 12;
const MAX_INPUTS: usize = 100;

/// What a system is learned from.
#[derive(Debug)]
pub struct Examples {
    pub(super) inputs: Vec<Input>,
    pub(super) output: Output,
    pub(super) output_column: Column,
    pub(super) output_unit: String,
    pub(super) rows: Rows,
    pub(super) keeps_inputs: bool,
    /// What was left out, which the user must be told.
    pub notes: Vec<Problem>,
}

#[derive(Debug)]
pub(super) struct Input {
    pub column: Column,
    pub unit: String,
    /// The input's range, rounded outward, which also scales its values to lie from 0 to 1.
    pub range: Range,
}

#[derive(Debug)]
pub(super) enum Output {
    /// A number, whose target is the value less the mean, in standard deviations.
    Number { range: Range, mean: f64, deviation: f64 },
    /// The classes as the table spelt them.
    Classes(Vec<String>),
}

impl Examples {
    /// Takes the complete rows of the chosen columns.
    ///
    /// # Errors
    /// Fails if a chosen column cannot be used, or too few rows are complete.
    pub fn of(sheet: &Sheet, columns: &ChosenColumns) -> Result<Self, Problem> {
        let numbers = input_numbers(sheet, columns)?;
        sheet.check_decimal_mark(columns.inputs.iter().copied().chain([columns.output]))?;
        let (cells, caption) = (&sheet.columns[columns.output].cells, sheet.caption(columns.output));
        let target = |row: usize| match cells {
            Cells::Numbers(values) => Ok(Some(values[row]).filter(|value| !value.is_nan()).map(Target::Number)),
            Cells::Classes(labels) => Ok(labels.rows[row].map(Target::Class)),
            Cells::Faulty(problem) => Err(problem.clone().followed_by("correct the cell, or empty it")),
            Cells::Text => Err(Problem::whole(format!(
                "{caption} has more than {MAX_CLASSES} different texts, too many for classes; choose another output"
            ))),
        };
        let (mut complete, mut targets, mut incomplete) = (Vec::new(), Vec::new(), IncompleteRows::default());
        for (row, &line) in sheet.lines.iter().enumerate() {
            match target(row)?.filter(|_| numbers.iter().all(|values| !values[row].is_nan())) {
                Some(target) => {
                    complete.push(row);
                    targets.push(target);
                }
                None => incomplete.add(line),
            }
        }
        let mut notes = Vec::from_iter(incomplete.note_of("cell", "had to be left out"));
        if complete.len() < MIN_ROWS {
            let rows = name::count(complete.len(), "complete row");
            let message = format!("too few rows: the table has {rows}, and learning needs at least {MIN_ROWS}");
            return Err(notes.pop().map_or_else(|| Problem::whole(message.clone()), |note| note.followed_by(&message)));
        }

        let column = |index: usize| Column { index, heading: sheet.columns[index].heading.clone() };
        let mut inputs = Vec::new();
        for (&index, values) in columns.inputs.iter().zip(&numbers) {
            let range = range_of(complete.iter().map(|&row| values[row]), &sheet.caption(index))?;
            inputs.push(Input { column: column(index), unit: sheet.columns[index].unit.clone(), range });
        }
        let output = match cells {
            Cells::Classes(labels) => number_classes(&labels.classes, &mut targets, &caption, &mut notes)?,
            _ => standardize(&mut targets, &caption)?,
        };
        let scaled = |&row: &usize| inputs.iter().zip(&numbers).map(move |(it, values)| it.range.fraction(values[row]));
        let rows = Rows::new(inputs.len(), complete.iter().flat_map(scaled).collect(), targets);
        let (output_column, keeps_inputs) = (column(columns.output), columns.keeps_inputs);
        let output_unit = sheet.columns[columns.output].unit.clone();
        Ok(Self { inputs, output, output_column, output_unit, rows, keeps_inputs, notes })
    }

    /// How many complete rows there are.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn measure(&self) -> Measure {
        if self.class_count().is_some() { Measure::Accuracy } else { Measure::Rms }
    }

    pub(super) fn class_count(&self) -> Option<usize> {
        if let Output::Classes(classes) = &self.output { Some(classes.len()) } else { None }
    }
}

fn input_numbers<'a>(sheet: &'a Sheet, columns: &ChosenColumns) -> Result<Vec<&'a [f64]>, Problem> {
    match columns.inputs.len() {
        0 => return Err(Problem::whole("there is no input; the table needs a column of numbers besides the output")),
        1..=MAX_INPUTS => {}
        count => {
            return Err(Problem::whole(format!(
                "there are {count} inputs, and the limit is {MAX_INPUTS}; choose fewer"
            )));
        }
    }
    let numbers = |&index: &usize| match (&sheet.columns[index].cells, Unsuitable::of(sheet, index)) {
        _ if index == columns.output => {
            Err(Problem::whole(format!("{} is the output, so it cannot be an input too", sheet.caption(index))))
        }
        (Cells::Faulty(problem), _) => Err(problem.clone().followed_by("correct the cell, or empty it")),
        (Cells::Numbers(values), why) if why.as_ref().is_none_or(Unsuitable::is_usable) => Ok(&values[..]),
        (_, why) => {
            let why = why.unwrap_or(Unsuitable::Text);
            Err(Problem::whole(format!("{} {why}, so it cannot be an input; leave it out", sheet.caption(index))))
        }
    };
    columns.inputs.iter().map(numbers).collect()
}

/// The smallest range with round ends that holds the values.
fn range_of(values: impl Iterator<Item = f64>, caption: &str) -> Result<Range, Problem> {
    let exact = Range::spanning(values).filter(|range| range.span() > 0.0);
    let exact = exact.ok_or_else(|| {
        Problem::whole(format!("{caption} is constant in the complete rows, so there is nothing to learn from it"))
    })?;
    let step = number::round_step(exact.span() / 50.0);
    let (min, max) = ((exact.min / step + 1e-9).floor() * step, (exact.max / step - 1e-9).ceil() * step);
    let range = Range::new(number::round_to(min, step).min(exact.min), number::round_to(max, step).max(exact.max));
    // A coefficient is the ratio of two columns' spans, and must stay within the limit too.
    let limit = limits::MAGNITUDE.sqrt() / 1e10;
    match range.min.abs().max(range.max.abs()) <= limit && range.span() >= 1.0 / limit {
        true => Ok(range),
        false => Err(Problem::whole(format!("the numbers under {caption} are too large or small; use another unit"))),
    }
}

fn standardize(targets: &mut [Target], caption: &str) -> Result<Output, Problem> {
    let values = || targets.iter().map(|target| target.value());
    let (range, average) = (range_of(values(), caption)?, mean(values()).unwrap_or_default());
    let deviation = mean(values().map(|value| (value - average).powi(2))).unwrap_or(1.0).sqrt();
    targets.iter_mut().for_each(|target| *target = Target::Number((target.value() - average) / deviation));
    Ok(Output::Number { range, mean: average, deviation })
}

/// Numbers the classes that complete rows have.
fn number_classes(
    classes: &[String],
    targets: &mut [Target],
    caption: &str,
    notes: &mut Vec<Problem>,
) -> Result<Output, Problem> {
    let count = |class: usize| targets.iter().filter(|&&target| target == Target::Class(class)).count();
    let present: Vec<usize> = (0..classes.len()).filter(|&class| count(class) > 0).collect();
    let single: Vec<&String> = present.iter().filter(|&&class| count(class) == 1).map(|&it| &classes[it]).collect();
    if present.len() < 2 {
        return Err(Problem::whole(format!("{caption} is constant, so there is nothing to learn; add other classes")));
    } else if 2 * single.len() > present.len() {
        let message = format!("{caption} looks like an id, since most of its texts occur once; choose another output");
        return Err(Problem::whole(message));
    } else if !single.is_empty() {
        let classes = name::list(single.into_iter().map(|class| name::quoted(class)), "and");
        notes.push(Problem::whole(format!("under {caption}, only one row has {classes}; check the spelling")));
    }
    for target in targets {
        *target = Target::Class(present.partition_point(|&class| Some(class) < target.class()));
    }
    Ok(Output::Classes(present.into_iter().map(|class| classes[class].clone()).collect()))
}
