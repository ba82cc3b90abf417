//! Which variables some rules and conclusions make use of.

use std::collections::HashSet;

use fuzzyforge::internal::model::rule::Name;
use fuzzyforge::internal::model::{Decision, Rule, Shape, Variable, name};

/// Names of variables, which match without regard to case.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// The variables that some rules name, on either side of THEN.
    pub fn in_rules<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        let clauses = rules.into_iter().flat_map(|rule| rule.syntax().clauses());
        Self(clauses.map(|clause| name::fold(&clause.variable.text)).collect())
    }

    pub fn has(&self, variable: &str) -> bool {
        self.0.contains(&name::fold(variable))
    }

    /// Adds a name, and says whether it is new.
    pub fn add(&mut self, variable: &str) -> bool {
        self.0.insert(name::fold(variable))
    }
}

/// The variables that a rule's conditions name.
pub fn tested(rule: &Rule) -> impl Iterator<Item = &str> {
    rule.syntax().condition.clauses().into_iter().map(|clause| clause.variable.text.as_str())
}

/// The variables that a rule's conclusions name.
pub fn concluded(rule: &Rule) -> impl Iterator<Item = &str> {
    rule.syntax().conclusions.iter().map(|conclusion| conclusion.clause.variable.text.as_str())
}

/// The conditions of a decision's vetoes.
pub fn vetoes(decision: &Decision) -> impl Iterator<Item = &Rule> {
    decision.vetoes.iter().map(|veto| &veto.rule)
}

/// The variables that a decision compares, and those that its vetoes test.
pub fn decided_by(decision: &Decision) -> impl Iterator<Item = &str> {
    decision.outputs.iter().map(String::as_str).chain(vetoes(decision).flat_map(tested))
}

/// Whether one of an output's Takagi-Sugeno conclusions is worked out from a variable.
pub fn reads(output: &Variable, variable: &str) -> bool {
    let functions = output.sets.iter().flat_map(|set| [Some(&set.function), set.function.lower.as_deref()]);
    functions.flatten().any(|function| match &function.shape {
        Shape::Linear(linear) => linear.coefficients.iter().any(|(input, _)| name::same(input, variable)),
        Shape::Formula(formula) => {
            formula.expression().is_ok_and(|tree| tree.mentions(&|read: &Name| name::same(&read.text, variable)))
        }
        _ => false,
    })
}
