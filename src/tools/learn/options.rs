//! What the user may choose about learning, and what cannot work.

use std::ops::RangeInclusive;

use super::examples::Examples;
use super::full;
use crate::runtime::model::{Choice, choices, name};

choices! {
    /// How rules are laid over the rows.
    LearningMethod {
        Auto: "Automatic", "Tries short rules in words and with formulas, and keeps what does best in validation";
        Words: "Words", "Short rules that each conclude a class, or a word such as High";
        Formulas: "Formulas", "Short rules that each conclude a linear formula";
        Grid: "Grid", "Bells on each input, and a Takagi-Sugeno rule for each combination (ANFIS)";
        Clusters: "Clusters", "A Takagi-Sugeno rule with Gaussian sets for each cluster of rows";
        Rules: "Plain rules", "Even triangles, and a Mamdani rule for each combination that the rows visit";
    }
}

impl LearningMethod {
    /// Whether the method's rules test a few inputs each, and not all.
    pub fn is_short(self) -> bool {
        matches!(self, Self::Auto | Self::Words | Self::Formulas)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// How rules are laid over the rows.
    pub method: LearningMethod,
    /// How many sets the inputs have: one number for all, or one for each. With none, several are tried.
    pub sets: Vec<usize>,
    /// The most rules that a candidate may have.
    pub max_rules: Option<usize>,
    /// The most conditions that a short rule may have.
    pub max_conditions: Option<usize>,
    /// The seed that decides which rows are held back.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { method: LearningMethod::Auto, sets: Vec::new(), max_rules: None, max_conditions: None, seed: 1 }
    }
}

impl Options {
    pub const SETS: RangeInclusive<usize> = 2..=15;
    pub const MAX_RULES: RangeInclusive<usize> = 2..=1000;
    pub const MAX_CONDITIONS: RangeInclusive<usize> = 1..=8;
    /// The most conditions in a short rule, unless the user says otherwise.
    pub const USUAL_CONDITIONS: usize = 3;
    /// The most sets that short rules can have on an input, which is as many as have names in words.
    pub const SHORT_SETS: usize = 7;
    /// The most short rules, whatever the user allows. The time grows with their cube.
    pub(super) const SHORT_RULES: usize = 64;

    /// The method to use. To give a number of sets and no method is to ask for a grid.
    pub fn actual_method(&self) -> LearningMethod {
        if self.method == LearningMethod::Auto && !self.sets.is_empty() { LearningMethod::Grid } else { self.method }
    }

    /// The most short rules, unless the user says otherwise: a dozen, or eight for two classes, and more only where
    /// there are many classes or outputs.
    pub(super) fn usual_short_rules(examples: &Examples) -> usize {
        match &examples.outputs[..] {
            [only] => only.class_count().map_or(12, |classes| (4 * classes).min(12).max(classes + classes / 3)),
            several => several.iter().map(|output| output.class_count().unwrap_or(0).max(6)).sum(),
        }
    }

    /// The number of sets that the user has given an input.
    pub(super) fn sets_of(&self, examples: &Examples, input: usize) -> Option<usize> {
        let numbers_before = examples.number_inputs().filter(|&other| other < input).count();
        match self.sets.len() {
            1 => self.sets.first(),
            count if count == examples.inputs.len() => self.sets.get(input),
            _ => self.sets.get(numbers_before),
        }
        .copied()
    }
}

/// Refuses options that cannot work for these examples, before any work is done.
///
/// # Errors
/// Fails with the cause, and what to choose instead.
pub fn check(examples: &Examples, options: &Options) -> Result<(), String> {
    let (method, numbers) = (options.actual_method(), Vec::from_iter(examples.number_inputs()));
    if options.sets.len() > 1 && ![numbers.len(), examples.inputs.len()].contains(&options.sets.len()) {
        let headings = name::list(numbers.iter().map(|&input| examples.inputs[input].variable.title()), "and");
        let inputs = name::count(numbers.len(), "input");
        return Err(format!(
            "{} numbers of sets are given for {inputs} of numbers; give one for all, or one each for {}",
            options.sets.len(),
            name::excerpt(&headings)
        ));
    }
    let classes: usize = examples.outputs.iter().filter_map(|output| output.class_count()).sum();
    let others = examples.outputs.iter().filter(|output| output.class_count().is_none()).count();
    let least = classes + others;
    match options.max_rules.filter(|&most| most < least) {
        Some(most) if others == 0 => {
            Err(format!("{classes} classes need a rule each, and at most {most} are allowed; allow more rules"))
        }
        Some(most) => Err(format!("the outputs need {least} rules, and at most {most} are allowed; allow more rules")),
        None if method == LearningMethod::Formulas && others == 0 => {
            Err("a formula cannot conclude a class; use the words method".into())
        }
        None if method.is_short() && options.sets.iter().any(|&sets| sets > Options::SHORT_SETS) => Err(format!(
            "the {} method has at most {} sets on an input; for more, use the grid or the rules method",
            method.key().to_lowercase(),
            Options::SHORT_SETS
        )),
        None if method.is_short() => Ok(()),
        None => full::check(examples, options),
    }
}
