//! Which inference settings are in force, given that outputs and rules may have their own.

use fuzzyforge::internal::model::{Choice, OutputSettings, RuleOperators, Side, System, Variable, VariableId, name};

/// Where an output keeps its own value of a setting.
pub type Own<T> = fn(&mut OutputSettings) -> &mut Option<T>;

/// One setting across all the outputs.
pub struct InForce<T> {
    /// The system's value if any output follows it, or else the one that all the outputs share.
    pub value: Option<T>,
    /// The outputs that use another value.
    pub exceptions: Vec<(VariableId, T)>,
    /// Whether every output has a value of its own, so that the system's decides nothing.
    is_overridden: bool,
    own: Own<T>,
}

impl<T: Copy + PartialEq> InForce<T> {
    pub fn of(outputs: &[Variable], system: T, own: Own<T>) -> Self {
        let owns: Vec<Option<T>> = outputs.iter().map(|output| *own(&mut { output.output })).collect();
        let is_overridden = !owns.is_empty() && owns.iter().all(Option::is_some);
        let shared = || owns[0].filter(|_| owns.iter().all(|each| *each == owns[0]));
        let value = if is_overridden { shared() } else { Some(system) };
        let differing = owns.iter().enumerate().filter(|(_, each)| **each != value);
        let exceptions = differing.filter_map(|(index, each)| Some((Side::Output.at(index), (*each)?))).collect();
        Self { value, exceptions, is_overridden, own }
    }

    /// Makes the outputs follow the system again if none does, so that a new value takes effect.
    pub fn release(&self, outputs: &mut [OutputSettings]) {
        outputs.iter_mut().filter(|_| self.is_overridden).for_each(|output| *(self.own)(output) = None);
    }
}

/// The first rule whose own operator differs from `shown`, and words for all such rules.
pub fn rule_exceptions<C: Choice>(
    system: &System,
    shown: Option<C>,
    own: fn(&RuleOperators) -> Option<C>,
) -> Option<(usize, String)> {
    let owns = system.rules.iter().enumerate().filter_map(|(index, rule)| Some((index, own(&rule.operators)?)));
    let mut differing = owns.filter(|&(_, operator)| Some(operator) != shown);
    let (first, operator) = differing.next()?;
    let words = match differing.count() {
        0 => format!("Rule {} uses {}", first + 1, operator.caption()),
        more => format!("{} use their own", name::count(more + 1, "rule")),
    };
    Some((first, words))
}
