//! The structures that are worth trying for a table, and those that its rows cannot support.

use std::collections::BTreeMap;

use super::model::{Family, Model};
use super::trial::Context;
use super::{clusters, grids};
use crate::runtime::model::{name, number};
use crate::tools::learn::draft::PEAKS;
use crate::tools::learn::examples::{Examples, Output, Values};
use crate::tools::learn::rows::{Rows, Target, on_line};
use crate::tools::learn::{LearningMethod, Options};

const CLUSTER_COUNTS: [usize; 9] = [2, 3, 4, 6, 8, 12, 16, 24, 32];
const CLUSTERS_FOR_EACH_CLASS: [usize; 6] = [1, 2, 3, 4, 6, 8];
const GRID_SETS: [usize; 5] = [2, 3, 4, 5, 7];
/// Unless the user allows more, a system has at most so many tuned rules, or so many plain ones.
const MAX_TUNED_RULES: usize = 32;
const MAX_PLAIN_RULES: usize = 200;
/// The most numbers in a model that the user asks for. A step's time grows with their square.
const MAX_UNKNOWNS: usize = 1500;
/// The most numbers in a model that is only one of several tried.
const MAX_TRIED_UNKNOWNS: usize = 650;
/// A class's rule in a grid needs about so many rows.
const ROWS_FOR_EACH_CELL: usize = 2;
/// A category that the user did not name is used if its values differ by so many times what chance gives.
const MIN_CATEGORY_EFFECT: f64 = 4.0;

/// A structure, before any row is seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The indices of the inputs that the plan uses, with the numbers before the categories.
    pub inputs: Vec<usize>,
    pub method: LearningMethod,
    /// The sets on each input that the user has not given a number, or the clusters in all or for each class. Each
    /// combination of the categories' values has so many.
    pub size: usize,
}

/// Refuses a method that cannot work for these examples.
///
/// # Errors
/// Fails with the cause, and what to choose instead.
pub fn check(examples: &Examples, options: &Options) -> Result<(), String> {
    let inputs = if examples.keeps_inputs {
        Vec::from_iter(0..examples.inputs.len())
    } else {
        examples.number_inputs().collect()
    };
    examples.outputs.iter().try_for_each(|output| check_inputs(examples, options, output, &inputs))
}

/// Refuses the smallest plan for some inputs, if it is too large.
fn check_inputs(examples: &Examples, options: &Options, output: &Output, inputs: &[usize]) -> Result<(), String> {
    let (method, classes) = (options.actual_method(), output.class_count());
    let plan = Plan {
        inputs: numbers_first(examples, inputs),
        method,
        size: if method == LearningMethod::Grid { GRID_SETS[0] } else { 1 },
    };
    let (rules, rows, sets) =
        (plan.rules(examples, options, classes), examples.row_count(), plan.sets(examples, options));
    let each = if classes.is_some() { ROWS_FOR_EACH_CELL } else { sets.len() + 1 };
    let excess = match options.max_rules {
        _ if method == LearningMethod::Rules || (method == LearningMethod::Clusters && sets.len() == inputs.len()) => {
            return Ok(());
        }
        _ if rules > (rows / each) as f64 => format!("{rows} rows support at most {}", rows / each),
        Some(most) if rules > most as f64 => format!("at most {most} are allowed"),
        _ if rules > (MAX_UNKNOWNS / each) as f64 => format!("the limit is {}", MAX_UNKNOWNS / each),
        _ => return Ok(()),
    };
    let rules = number::exact(rules);
    if method == LearningMethod::Clusters {
        return Err(format!(
            "clusters need {rules} rules for the categories' values, and {excess}; use the auto method"
        ));
    }
    let counts = name::list(
        if options.sets.is_empty() { &GRID_SETS[..1] } else { &options.sets }.iter().map(usize::to_string),
        "and",
    );
    let inputs = name::count(inputs.len(), "input");
    Err(format!(
        "a grid of {counts} sets on {inputs} needs {rules} rules, and {excess}; use the auto or the clusters method"
    ))
}

pub fn numbers_first(examples: &Examples, inputs: &[usize]) -> Vec<usize> {
    let mut inputs = inputs.to_vec();
    inputs.sort_by_key(|&input| examples.inputs[input].variable.is_discrete());
    inputs
}

/// The inputs to start with. Each category multiplies the rules, so one that the user did not name is taken only if it
/// matters and the rows can support it.
pub fn first_inputs(context: &Context<'_>) -> Vec<usize> {
    let (examples, options) = (context.task.examples, context.task.options);
    let mut inputs: Vec<usize> = examples.number_inputs().collect();
    let categories = (0..examples.inputs.len()).filter(|input| !inputs.contains(input));
    let mut effects: Vec<(usize, f64)> =
        categories.map(|input| (input, effect(&context.rows, &inputs, input))).collect();
    effects.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (input, effect) in effects {
        let fits = || {
            check_inputs(examples, options, &examples.outputs[context.output], &[&inputs[..], &[input]].concat())
                .is_ok()
        };
        if examples.keeps_inputs || inputs.is_empty() || (effect > MIN_CATEGORY_EFFECT && fits()) {
            inputs.push(input);
        }
    }
    inputs
}

/// Fisher's F for how far a category's values part the classes, or what a line through the `numbers` leaves.
fn effect(rows: &Rows, numbers: &[usize], category: usize) -> f64 {
    let own = rows.with_inputs(numbers);
    let line = own.linear_fit();
    // Each key is a value of the category and a class, if there are classes.
    let (mut sums, mut counts, mut whole, mut squares) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new(), 0.0);
    for ((row, _), (numbers, target)) in rows.iter().zip(own.iter()) {
        let left = if let Target::Number(value) = target { value - on_line(&line, numbers) } else { 1.0 };
        *sums.entry((row[category] as usize, target.class())).or_insert(0.0) += left;
        *whole.entry(target.class()).or_insert(0.0) += left;
        *counts.entry(row[category] as usize).or_insert(0.0) += 1.0;
        squares += left * left;
    }
    let explained: f64 = sums.iter().map(|((value, _), sum)| sum * sum / counts[value]).sum();
    let between = explained - whole.values().map(|sum| sum * sum / rows.len() as f64).sum::<f64>();
    between / (counts.len().max(2) - 1) as f64 / ((squares - explained).max(1e-12) / rows.len() as f64)
}

impl Plan {
    /// The plans for some inputs, from small to large.
    pub fn all(context: &Context<'_>, inputs: &[usize]) -> Vec<Self> {
        let has_categories = inputs.iter().any(|&input| context.task.examples.inputs[input].variable.is_discrete());
        let sizes = match (context.method, context.class_count()) {
            (LearningMethod::Clusters, Some(_)) => CLUSTERS_FOR_EACH_CLASS.to_vec(),
            (LearningMethod::Clusters, None) => has_categories.then_some(1).into_iter().chain(CLUSTER_COUNTS).collect(),
            _ if context.task.options.sets.is_empty() => GRID_SETS.to_vec(),
            _ => GRID_SETS[..1].to_vec(),
        };
        let plans =
            sizes.into_iter().map(|size| Self { inputs: inputs.to_vec(), method: context.method, size }).enumerate();
        plans.filter(|(index, plan)| *index == 0 || plan.is_modest(context)).map(|(_, plan)| plan).collect()
    }

    /// The number of sets in a grid on each of the plan's inputs that is a number.
    fn sets(&self, examples: &Examples, options: &Options) -> Vec<usize> {
        let numbers = self.inputs.iter().filter(|&&input| !examples.inputs[input].variable.is_discrete());
        numbers.map(|&input| options.sets_of(examples, input).unwrap_or(self.size)).collect()
    }

    /// The most rules that the plan can lead to.
    fn rules(&self, examples: &Examples, options: &Options, classes: Option<usize>) -> f64 {
        let values = self.inputs.iter().map(|&input| examples.inputs[input].variable.sets.len().max(1) as f64);
        values.product::<f64>()
            * match self.method {
                LearningMethod::Clusters => (self.size * classes.unwrap_or(1)) as f64,
                _ => self.sets(examples, options).into_iter().map(|sets| sets as f64).product(),
            }
    }

    /// Whether the plan is small enough to be read, to be supported by the rows, and to be tried quickly.
    pub fn is_modest(&self, context: &Context<'_>) -> bool {
        let (examples, options, classes) = (context.task.examples, context.task.options, context.class_count());
        let (rules, numbers) = (self.rules(examples, options, classes), self.sets(examples, options).len() as f64);
        let set_unknowns = match self.method {
            LearningMethod::Rules => return true,
            LearningMethod::Clusters => 2.0 * numbers * rules,
            _ => 3.0 * numbers * self.size as f64,
        };
        let unknowns = set_unknowns + if classes.is_some() { 0.0 } else { rules * (numbers + 1.0) };
        rules <= options.max_rules.unwrap_or(MAX_TUNED_RULES) as f64
            && unknowns <= context.max_unknowns().min(MAX_TRIED_UNKNOWNS) as f64
            && 3.0 * unknowns <= 2.0 * examples.row_count() as f64
    }

    /// The model that training starts from. `rows` have only this plan's inputs.
    pub fn start(&self, context: &Context<'_>, rows: &Rows) -> Model {
        let (examples, options) = (context.task.examples, context.task.options);
        let (sets, values) = (self.sets(examples, options), &examples.outputs[context.output].values);
        if self.method == LearningMethod::Rules {
            let most = options.max_rules.map_or(MAX_PLAIN_RULES, |most| most / examples.outputs.len());
            return grids::visited(rows, Family::Triangle, &sets, most, &peaks(values));
        }
        match (self.method, context.class_count()) {
            (LearningMethod::Clusters, Some(classes)) => {
                by_group(rows, |own| clusters::for_classes(own, classes, self.size))
            }
            (LearningMethod::Clusters, None) => by_group(rows, |own| clusters::for_numbers(own, self.size)),
            (_, Some(_)) => grids::visited(rows, Family::Bell, &sets, usize::MAX, &[]),
            (_, None) => by_group(rows, |_| grids::full(&sets)),
        }
    }
}

/// The targets at which an output's sets peak under plain rules.
fn peaks(values: &Values) -> Vec<f64> {
    let Values::Numbers { range, mean, deviation } = *values else { return Vec::new() };
    range.steps(PEAKS as u32 - 1).map(|peak| (peak - mean) / deviation).collect()
}

/// The rules that `start` makes from the numbers of each group of rows that have the same categories' values.
fn by_group(rows: &Rows, start: impl Fn(&Rows) -> Model) -> Model {
    let mut groups: BTreeMap<Vec<(usize, usize)>, Vec<usize>> = BTreeMap::new();
    (0..rows.len()).for_each(|row| groups.entry(rows.choices_of(row)).or_default().push(row));
    let numbers = rows.with_inputs(&Vec::from_iter(0..rows.numbers()));
    let mut models = groups.into_iter().map(|(choices, own)| {
        let mut model = start(&numbers.select(own.into_iter()));
        model.rules.iter_mut().for_each(|rule| rule.choices = choices.clone());
        model
    });
    let mut whole = models.next().expect("there is always a row to learn from");
    models.for_each(|model| whole.append(model));
    whole
}
