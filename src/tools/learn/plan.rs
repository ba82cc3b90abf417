//! The structures that are worth trying for a table, and those that its rows cannot support.

use super::examples::Examples;
use super::model::{Family, Model};
use super::rows::Rows;
use super::{LearningMethod, Options, clusters, grids, system};
use crate::runtime::model::name;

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
/// The fewest values that each input needs for a grid to be tried unasked. Bells can be steep between fewer.
const MIN_VALUES_FOR_BELLS: usize = 16;
/// A class's rule in a grid needs about so many rows.
const ROWS_FOR_EACH_CELL: usize = 2;

/// A structure, before any row is seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The indices of the inputs that the plan uses.
    pub inputs: Vec<usize>,
    /// The plan's method, which is never `Auto`.
    pub method: LearningMethod,
    /// The sets on each input, or the clusters in all or for each class.
    pub size: usize,
}

/// Refuses options that cannot work for these examples, before any work is done.
///
/// # Errors
/// Fails with the cause, and what to choose instead.
pub fn check(examples: &Examples, options: &Options) -> Result<(), String> {
    if let Some((classes, most)) =
        examples.class_count().zip(options.max_rules).filter(|(classes, most)| classes > most)
    {
        return Err(format!("{classes} classes need a rule each, and at most {most} are allowed; allow more rules"));
    }
    let (inputs, sets) = (examples.inputs.len(), options.sets.unwrap_or(GRID_SETS[0]));
    if methods(options) != [LearningMethod::Grid] {
        return Ok(());
    }
    let (rules, rows) = ((sets as f64).powi(inputs as i32), examples.row_count());
    let each = if examples.class_count().is_some() { ROWS_FOR_EACH_CELL } else { inputs + 1 };
    let excess = match options.max_rules {
        _ if rules > (rows / each) as f64 => format!("{rows} rows support at most {}", rows / each),
        Some(most) if rules > most as f64 => format!("at most {most} are allowed"),
        _ if rules > (MAX_UNKNOWNS / each) as f64 => format!("the limit is {}", MAX_UNKNOWNS / each),
        _ => return Ok(()),
    };
    let (inputs, rules) = (name::count(inputs, "input"), crate::runtime::model::number::exact(rules));
    Err(format!("a grid of {sets} sets on {inputs} needs {rules} rules, and {excess}; use the clusters method"))
}

/// The methods to try. Clusters have no number of sets, so asking for one means a grid.
pub fn methods(options: &Options) -> Vec<LearningMethod> {
    match options.method {
        LearningMethod::Auto if options.sets.is_some() => vec![LearningMethod::Grid],
        LearningMethod::Auto => vec![LearningMethod::Clusters, LearningMethod::Grid],
        method => vec![method],
    }
}

impl Plan {
    /// A method's plans for some inputs, from small to large.
    pub fn all(examples: &Examples, options: &Options, method: LearningMethod, inputs: &[usize]) -> Vec<Self> {
        let is_coarse = |&input: &usize| examples.rows.thinned(1000).distinct(input) < MIN_VALUES_FOR_BELLS;
        if method != methods(options)[0] && inputs.iter().any(is_coarse) {
            return Vec::new();
        }
        let sizes = match (method, options.sets, examples.class_count()) {
            (LearningMethod::Clusters, _, Some(_)) => CLUSTERS_FOR_EACH_CLASS.to_vec(),
            (LearningMethod::Clusters, _, None) => CLUSTER_COUNTS.to_vec(),
            (_, Some(sets), _) => vec![sets],
            _ => GRID_SETS.to_vec(),
        };
        // The smallest is always tried, unless another method can stand in for it.
        let is_needed = |index: usize| index == 0 && methods(options)[0] == method;
        let plans = sizes.into_iter().map(|size| Self { inputs: inputs.to_vec(), method, size }).enumerate();
        plans.filter(|(index, plan)| is_needed(*index) || plan.is_modest(examples, options)).map(|(_, it)| it).collect()
    }

    /// Whether the plan is small enough to be read, to be supported by the rows, and to be tried quickly.
    fn is_modest(&self, examples: &Examples, options: &Options) -> bool {
        let (inputs, classes) = (self.inputs.len(), examples.class_count());
        let (rules, set_unknowns) = match self.method {
            LearningMethod::Rules => return true,
            LearningMethod::Clusters => {
                (self.size * classes.unwrap_or(1), 2 * inputs * self.size * classes.unwrap_or(1))
            }
            _ => (self.size.saturating_pow(inputs as u32), 3 * inputs * self.size),
        };
        let unknowns =
            rules.saturating_mul(if classes.is_some() { 0 } else { inputs + 1 }).saturating_add(set_unknowns);
        rules <= options.max_rules.unwrap_or(MAX_TUNED_RULES)
            && unknowns <= MAX_TRIED_UNKNOWNS
            && 3 * unknowns <= 2 * examples.row_count()
    }

    /// The model that training starts from. `rows` have only this plan's inputs.
    pub fn start(&self, examples: &Examples, options: &Options, rows: &Rows) -> Model {
        match (self.method, examples.class_count()) {
            (LearningMethod::Clusters, Some(classes)) => clusters::for_classes(rows, classes, self.size),
            (LearningMethod::Clusters, None) => clusters::for_numbers(rows, self.size),
            (LearningMethod::Rules, _) => {
                let most = options.max_rules.unwrap_or(MAX_PLAIN_RULES);
                grids::visited(rows, Family::Triangle, self.size, most, &system::levels(&examples.output))
            }
            (_, Some(_)) => grids::visited(rows, Family::Bell, self.size, usize::MAX, &[]),
            (_, None) => grids::full(self.inputs.len(), self.size),
        }
    }
}
