//! What a plant's formulas amount to, whatever the values of its parameters.

use std::collections::{HashMap, HashSet};

use super::Plant;
use crate::runtime::model::formula::{Builtin, CONSTANTS, Expression};
use crate::runtime::model::name;
use crate::runtime::model::signal::{Formula, Function, STEP, TIME, Term};

/// For each folded name of a signal, state or transfer function, the formula that moves it.
type Sources<'a> = HashMap<String, &'a Formula>;

/// The roots, and then the formulas of all that bears on them.
fn behind<'a>(sources: &Sources<'a>, roots: impl IntoIterator<Item = &'a Formula>) -> Vec<&'a Formula> {
    let (mut names, mut formulas, mut next) = (HashSet::new(), Vec::from_iter(roots), 0);
    while let Some(&formula) = formulas.get(next) {
        let new = formula.names().map(name::fold).filter_map(|own| sources.get(&own).filter(|_| names.insert(own)));
        formulas.extend(new);
        next += 1;
    }
    formulas
}

/// Whether an expression changes at some time after the start, by a `step` or by comparing the time.
fn switches_in_time(expression: &Expression<Term>) -> bool {
    let is_time =
        |it: &Expression<Term>| matches!(it, Expression::Variable(Term::Name(own)) if name::same(&own.text, TIME));
    match expression {
        Expression::Variable(Term::Call(Function::Step, time)) => time[0] != Expression::Number(0.0),
        Expression::Call(builtin, arguments) if builtin.is_comparison() && arguments.iter().any(is_time) => true,
        Expression::Call(_, arguments) | Expression::Variable(Term::Call(_, arguments)) => {
            arguments.iter().any(switches_in_time)
        }
        _ => false,
    }
}

/// Whether an expression is made of gains, sums, limits and the functions with a memory. What is integrated may be
/// anything, since that is where an anti-windup is written.
fn is_pid_like(expression: &Expression<Term>) -> bool {
    use Builtin::{Add, Divide, Max, Min, Multiply, Negate, Subtract};
    match expression {
        Expression::Number(_) | Expression::Variable(Term::Name(_) | Term::Call(Function::Integral, _)) => true,
        Expression::Call(Add | Subtract | Multiply | Divide | Negate | Min | Max, arguments)
        | Expression::Variable(Term::Call(
            Function::Rate | Function::Previous | Function::Lowpass | Function::Clamp,
            arguments,
        )) => arguments.iter().all(is_pid_like),
        _ => false,
    }
}

impl Plant {
    fn sources(&self) -> Sources<'_> {
        let signals = self.signals.iter().map(|it| (&it.name, &it.value));
        let states = self.states.iter().map(|it| (&it.name, &it.value.rate));
        let blocks = self.transfer_functions.iter().map(|it| (&it.name, &it.value.input));
        signals.chain(states).chain(blocks).map(|(own, formula)| (name::fold(own), formula)).collect()
    }

    /// Whether a controller bears on a formula, which it does if that leads to a name from outside the plant.
    pub fn responds(&self, formula: &Formula) -> bool {
        let (sources, constants) = (self.sources(), CONSTANTS.iter().map(|(own, _)| *own).chain([TIME, STEP]));
        let known: HashSet<String> =
            self.parameters.iter().map(|it| &*it.name).chain(constants).map(name::fold).collect();
        let mut read = behind(&sources, [formula]).into_iter().flat_map(Formula::names).map(name::fold);
        read.any(|own| !known.contains(&own) && !sources.contains_key(&own))
    }

    /// Whether something switches in time that bears on the controlled value, and not on the target. Where no controller
    /// bears on that value, a step is the input that it responds to, and no load.
    pub fn has_load(&self) -> bool {
        let Some(track) = self.track.as_ref().filter(|track| self.responds(&track.actual)) else { return false };
        let sources = self.sources();
        let [of_actual, of_target] = [&track.actual, &track.target].map(|root| behind(&sources, [root]));
        let is_load = |formula: &&Formula| !of_target.iter().any(|own| std::ptr::eq(*own, *formula));
        of_actual.into_iter().filter(is_load).any(|formula| formula.expression().is_ok_and(switches_in_time))
    }

    /// Whether the baseline could be a PID or a part of one. A relay is not, and nor is a drive with no feedback.
    pub fn baseline_is_pid(&self) -> bool {
        let sources = self.sources();
        let read = behind(&sources, self.baseline.iter().map(|it| &it.value));
        let is_output = |own: &str| self.baseline.iter().any(|it| name::same(&it.name, own));
        let has_feedback = read[self.baseline.len()..].iter().flat_map(|formula| formula.names()).any(is_output);
        // A formula that only the baseline reads may be the condition of an anti-windup.
        let is_drive = |own: &str| sources.values().flat_map(|it| it.names()).any(|read| name::same(read, own));
        let mut drives = self.baseline.iter().filter(|it| is_drive(&it.name));
        has_feedback && drives.all(|it| it.value.expression().is_ok_and(is_pid_like))
    }
}
