//! The complete rows of the chosen columns, scaled for learning.

use std::collections::BTreeMap;

use super::Measure;
use super::columns::{ChosenColumns, Unsuitable};
use super::rows::{Rows, Tally, Target};
use crate::runtime::model::{Range, Side, System, Variable, limits, name, number};
use crate::tools::data::{self, Cells, Column, IncompleteRows, Labels, MAX_CLASSES, Problem, ReadOptions, Sheet};
use crate::tools::numerics::statistics::mean;

/// The fewest rows that leave enough to hold back and judge by.
const MIN_ROWS: usize = 12;
const MAX_INPUTS: usize = 100;
const MAX_OUTPUTS: usize = 8;
/// The usual stand-ins for a missing value, with either sign.
const MISSING_CODES: [f64; 7] = [99.0, 99.9, 999.0, 999.9, 9999.0, 9999.9, 99999.0];

/// What a system is learned from.
#[derive(Debug)]
pub struct Examples {
    pub(super) inputs: Vec<Input>,
    pub(super) outputs: Vec<Output>,
    pub(super) rows: Rows,
    /// The line of the file that each row is on.
    pub(super) lines: Vec<usize>,
    pub(super) keeps_inputs: bool,
    /// What was left out, which the user must be told.
    pub notes: Vec<Problem>,
}

#[derive(Debug)]
pub(super) struct Input {
    pub column: Column,
    /// The input with its name, unit and range, and a category's values. A number's range is rounded outward, and
    /// scales its values to lie from 0 to 1.
    pub variable: Variable,
}

#[derive(Debug)]
pub(super) struct Output {
    pub column: Column,
    /// What to call the column in a message.
    pub caption: String,
    pub unit: String,
    pub values: Values,
}

#[derive(Debug)]
pub(super) enum Values {
    /// Numbers, whose targets are the values less the mean, in standard deviations.
    Numbers { range: Range, mean: f64, deviation: f64 },
    /// The classes as the table spelt them.
    Classes(Vec<String>),
}

/// A column with a number for each row, which is NaN where the cell is missing.
struct Cleaned {
    values: Vec<f64>,
    /// What each number stands for, if they are the indices of texts.
    texts: Option<Vec<String>>,
}

impl Examples {
    /// Why a log against time is a poor table to learn from.
    pub const TIME_LOG: &str =
        "this looks like a log against time, whose rows depend on those before them, and learning takes each row alone";

    /// Takes the complete rows of the chosen columns.
    ///
    /// # Errors
    /// Fails if a chosen column cannot be used, or too few rows are complete.
    pub fn of(sheet: &Sheet, columns: &ChosenColumns) -> Result<Self, Problem> {
        check_counts(columns)?;
        let inputs = columns.inputs.iter().map(|&index| input_column(sheet, columns, index));
        let inputs: Vec<Cleaned> = inputs.collect::<Result<_, _>>()?;
        sheet.check_decimal_mark(columns.inputs.iter().chain(&columns.outputs).copied())?;
        let outputs = columns.outputs.iter().map(|index| output_column(sheet, *index, columns.coded.contains(index)));
        let outputs: Vec<Cleaned> = outputs.collect::<Result<_, _>>()?;
        let (mut complete, mut incomplete) = (Vec::new(), IncompleteRows::default());
        for (row, &line) in sheet.lines.iter().enumerate() {
            match inputs.iter().chain(&outputs).any(|column| column.values[row].is_nan()) {
                true => incomplete.add(line),
                false => complete.push(row),
            }
        }
        let mut notes = Vec::from_iter(incomplete.note_of("cell", "had to be left out"));
        if complete.len() < MIN_ROWS {
            let rows = name::count(complete.len(), "complete row");
            let message = format!("too few rows: the table has {rows}, and learning needs at least {MIN_ROWS}");
            return Err(notes.pop().map_or_else(|| Problem::whole(message.clone()), |note| note.followed_by(&message)));
        }

        let [inputs, outputs] =
            [inputs, outputs].map(|columns| Vec::from_iter(columns.into_iter().map(|it| it.select(&complete))));
        let captions = columns.inputs.iter().chain(&columns.outputs).map(|&index| sheet.caption(index));
        notes.extend(inputs.iter().chain(&outputs).zip(captions).filter_map(|(own, caption)| {
            if own.texts.is_some() { own.lone_texts(&caption) } else { own.missing_code(&caption) }
        }));
        let inputs = columns.inputs.iter().zip(inputs).map(|(&index, own)| Input::new(sheet, index, own));
        let (inputs, cells): (Vec<Input>, Vec<Vec<f64>>) = inputs.collect::<Result<_, _>>()?;
        let outputs = columns.outputs.iter().zip(outputs).map(|(&index, own)| Output::new(sheet, index, own));
        let (outputs, targets): (Vec<Output>, Vec<Vec<Target>>) = outputs.collect::<Result<_, _>>()?;
        let cells = (0..complete.len()).flat_map(|row| cells.iter().map(move |column| column[row])).collect();
        let rows = Rows::new(inputs.iter().map(|input| input.variable.sets.len()).collect(), cells, targets);
        let lines = complete.iter().map(|&row| sheet.lines[row]).collect();
        Ok(Self { inputs, outputs, rows, lines, keeps_inputs: columns.keeps_inputs, notes })
    }

    /// How many complete rows there are.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// How many columns are predicted.
    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    /// The first row's value for each input of a system that was learned from the examples.
    pub fn first_row(&self, system: &System) -> Vec<f64> {
        let value = |variable: &Variable| {
            let heading = if variable.about.label.is_empty() { &variable.name } else { &variable.about.label };
            let index = self.inputs.iter().position(|input| input.column.heading == *heading);
            index.map_or(variable.default, |index| number::tidy(self.inputs[index].unscaled(self.rows.row(0).0[index])))
        };
        system.inputs.iter().map(value).collect()
    }

    /// How to read a table like the examples' for a system that was learned from them. Only a
    /// decision needs its column stated, because variables have the headings as their labels.
    pub fn read_options(&self, system: &System, options: &ReadOptions) -> ReadOptions {
        let columns =
            self.outputs.iter().filter(|output| output.class_count().is_some()).map(|it| Some(it.column.clone()));
        let names = system.decisions.iter().map(|decision| decision.name.clone());
        ReadOptions { columns: BTreeMap::from_iter(names.zip(columns)), ..options.clone() }
    }

    /// The indices of the learned system's outputs that stand for one of the examples': one, or one for each class.
    pub fn variables_of(&self, output: usize) -> std::ops::Range<usize> {
        let count = |output: &Output| output.class_count().unwrap_or(1);
        let first = self.outputs[..output].iter().map(count).sum();
        first..first + count(&self.outputs[output])
    }

    /// The indices of the inputs that are numbers.
    pub(super) fn number_inputs(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.inputs.len()).filter(|&input| !self.inputs[input].variable.is_discrete())
    }
}

impl Cleaned {
    fn of_labels(labels: &Labels) -> Self {
        let values = labels.rows.iter().map(|class| class.map_or(f64::NAN, |class| class as f64));
        Self { values: values.collect(), texts: Some(labels.classes.clone()) }
    }

    /// A note on the texts that only one row has, which are often slips.
    fn lone_texts(&self, caption: &str) -> Option<Problem> {
        let is_lone = |index: usize| self.values.iter().filter(|&&value| value == index as f64).count() == 1;
        let lone = self.texts.iter().flatten().enumerate().filter(|&(index, _)| is_lone(index));
        let texts = name::list(lone.map(|(_, text)| name::quoted(text)), "and");
        (!texts.is_empty())
            .then(|| Problem::whole(format!("under {caption}, only one row has {texts}; check the spelling")))
    }

    /// A note on a number such as -999, which loggers and surveys write for a missing value, if it lies far from the rest.
    fn missing_code(&self, caption: &str) -> Option<Problem> {
        let is_code = |value: f64| MISSING_CODES.contains(&value.abs());
        let others = || self.values.iter().copied().filter(|&value| !is_code(value));
        let (least, most) = (others().reduce(f64::min)?, others().reduce(f64::max)?);
        let is_far = |value: &f64| (least - value).max(value - most) > most - least;
        let code = self.values.iter().copied().find(is_far)?;
        let rows = name::count(self.values.iter().filter(|&&value| value == code).count(), "row");
        let note = format!("under {caption}, {code} in {rows} is far from the rest, and is learned as a value");
        Some(Problem::whole(note).followed_by("if it stands for a missing one, empty those cells"))
    }

    fn select(self, rows: &[usize]) -> Self {
        Self { values: rows.iter().map(|&row| self.values[row]).collect(), ..self }
    }
}

impl Input {
    /// The input for a column, and its scaled values.
    fn new(sheet: &Sheet, index: usize, Cleaned { mut values, texts }: Cleaned) -> Result<(Self, Vec<f64>), Problem> {
        let own = &sheet.columns[index];
        let (name, range) = (name::legal(&own.heading, "Column"), range_of(&values, &sheet.caption(index))?);
        let variable = match texts {
            Some(texts) => {
                let variable = discrete(name, &texts);
                let places: Vec<usize> = texts.iter().filter_map(|text| variable.find_choice(text)).collect();
                values.iter_mut().for_each(|value| *value = places[*value as usize] as f64);
                variable
            }
            None => {
                values.iter_mut().for_each(|value| *value = range.fraction(*value));
                let default = number::tidy(range.middle());
                Variable { default, unit: own.unit.clone(), ..Variable::new(Side::Input, name, range) }
            }
        };
        Ok((Self { column: Column { index, heading: own.heading.clone() }, variable }, values))
    }

    /// A scaled value in the table's own unit. A category's index is not scaled.
    pub fn unscaled(&self, value: f64) -> f64 {
        if self.variable.is_discrete() { value } else { self.variable.range.at(value) }
    }
}

/// A yes/no or category input that takes each of the texts.
fn discrete(name: String, texts: &[String]) -> Variable {
    if texts.len() == 2 && texts.iter().all(|text| data::truth(text).is_some()) {
        let mut input = Variable::yes_no(name);
        for text in texts {
            if input.find_choice(text).is_none() {
                input.sets[usize::from(data::truth(text) == Some(true))].about.label = text.to_uppercase();
            }
        }
        return input;
    }
    // A text that is a legal name keeps it, so that its cells are never taken for another value's.
    let mut names: Vec<String> = Vec::new();
    for text in texts {
        let is_taken = |wanted: &str| names.iter().chain(texts).any(|other| name::same(other, wanted));
        names.push(if name::fault(text).is_none() {
            text.clone()
        } else {
            name::unused(&name::legal(text, "Value"), is_taken)
        });
    }
    let mut input = Variable::category(name, &names);
    for (set, text) in input.sets.iter_mut().zip(texts).filter(|(set, text)| set.name != **text) {
        set.about.label = text.clone();
    }
    input
}

impl Output {
    /// The output for a column, and its targets.
    fn new(sheet: &Sheet, index: usize, own: Cleaned) -> Result<(Self, Vec<Target>), Problem> {
        let (caption, column) = (sheet.caption(index), &sheet.columns[index]);
        let (values, targets) = match &own.texts {
            Some(texts) => number_classes(texts, &own.values, &caption)?,
            None => standardize(&own.values, &caption)?,
        };
        let (unit, column) = (column.unit.clone(), Column { index, heading: column.heading.clone() });
        Ok((Self { column, caption, unit, values }, targets))
    }

    pub fn class_count(&self) -> Option<usize> {
        if let Values::Classes(classes) = &self.values { Some(classes.len()) } else { None }
    }

    pub fn measure(&self) -> Measure {
        if self.class_count().is_some() { Measure::Accuracy } else { Measure::Rms }
    }

    /// A tally as the figure that the user sees.
    pub fn figure(&self, tally: Tally) -> f64 {
        match self.values {
            Values::Numbers { deviation, .. } => tally.loss() * deviation,
            Values::Classes(_) => tally.right as f64 / tally.rows as f64,
        }
    }
}

fn check_counts(columns: &ChosenColumns) -> Result<(), Problem> {
    let message = match (columns.inputs.len(), columns.outputs.len()) {
        (0, _) => "there is no input; the table needs a column of numbers or categories besides the output".into(),
        (count, _) if count > MAX_INPUTS => {
            format!("there are {count} inputs, and the limit is {MAX_INPUTS}; choose fewer")
        }
        (_, count) if count > MAX_OUTPUTS => {
            format!("there are {count} outputs, and the limit is {MAX_OUTPUTS}; choose fewer")
        }
        _ => return Ok(()),
    };
    Err(Problem::whole(message))
}

fn input_column(sheet: &Sheet, columns: &ChosenColumns, index: usize) -> Result<Cleaned, Problem> {
    let caption = sheet.caption(index);
    match (&sheet.columns[index].cells, Unsuitable::of(sheet, index).filter(|why| !why.is_usable())) {
        _ if columns.outputs.contains(&index) => {
            Err(Problem::whole(format!("{caption} is the output, so it cannot be an input too")))
        }
        (Cells::Faulty(problem), _) => Err(problem.clone().followed_by("correct the cell, or empty it")),
        (Cells::Numbers(values), None) => Ok(Cleaned { values: values.clone(), texts: None }),
        (Cells::Classes(labels), None) => Ok(Cleaned::of_labels(labels)),
        (_, why) => {
            let why = why.unwrap_or(Unsuitable::Text);
            Err(Problem::whole(format!("{caption} {why}, so it cannot be an input; leave it out")))
        }
    }
}

fn output_column(sheet: &Sheet, index: usize, is_coded: bool) -> Result<Cleaned, Problem> {
    let too_many = |what: &str, fix: &str| {
        let caption = sheet.caption(index);
        Problem::whole(format!("{caption} has more than {MAX_CLASSES} different {what}, too many for classes; {fix}"))
    };
    match &sheet.columns[index].cells {
        Cells::Numbers(values) if is_coded => {
            let codes =
                super::columns::few_numbers(values).ok_or_else(|| too_many("numbers", "learn it as a number"))?;
            let class =
                |value: &f64| codes.iter().position(|code| code == value).map_or(f64::NAN, |class| class as f64);
            let texts = codes.iter().map(|&code| number::exact(code)).collect();
            Ok(Cleaned { values: values.iter().map(class).collect(), texts: Some(texts) })
        }
        Cells::Numbers(values) => Ok(Cleaned { values: values.clone(), texts: None }),
        Cells::Classes(labels) => Ok(Cleaned::of_labels(labels)),
        Cells::Faulty(problem) => Err(problem.clone().followed_by("correct the cell, or empty it")),
        Cells::Text => Err(too_many("texts", "choose another output")),
    }
}

/// The smallest range with round ends that holds the values.
fn range_of(values: &[f64], caption: &str) -> Result<Range, Problem> {
    let exact = Range::spanning(values.iter().copied()).filter(|range| range.span() > 0.0);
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

fn standardize(values: &[f64], caption: &str) -> Result<(Values, Vec<Target>), Problem> {
    let (range, average) = (range_of(values, caption)?, mean(values.iter().copied()).unwrap_or_default());
    let deviation = mean(values.iter().map(|value| (value - average).powi(2))).unwrap_or(1.0).sqrt();
    let targets = values.iter().map(|value| Target::Number((value - average) / deviation)).collect();
    Ok((Values::Numbers { range, mean: average, deviation }, targets))
}

/// Numbers the classes that complete rows have. `rows` are indices among `classes`.
fn number_classes(classes: &[String], rows: &[f64], caption: &str) -> Result<(Values, Vec<Target>), Problem> {
    let count = |class: usize| rows.iter().filter(|&&own| own == class as f64).count();
    let present: Vec<usize> = (0..classes.len()).filter(|&class| count(class) > 0).collect();
    let lone = present.iter().filter(|&&class| count(class) == 1).count();
    if present.len() < 2 {
        return Err(Problem::whole(format!("{caption} is constant, so there is nothing to learn; add other classes")));
    } else if 2 * lone > present.len() {
        let message = format!("{caption} looks like an id, since most of its values occur once; choose another output");
        return Err(Problem::whole(message));
    }
    let targets =
        rows.iter().map(|&own| Target::Class(present.partition_point(|&class| class < own as usize))).collect();
    Ok((Values::Classes(present.into_iter().map(|class| classes[class].clone()).collect()), targets))
}
