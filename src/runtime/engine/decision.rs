//! Picks the winner of each decision from the results of an evaluation.

use std::collections::{HashMap, HashSet};

use super::{Engine, Scratch};
use crate::runtime::model::{System, name};

/// A decision with its outputs' names resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The decision's name, as its author wrote it.
    pub name: String,
    /// The outputs that compete, in the order in which they win a tie. Unknown names are left out.
    pub contenders: Vec<Contender>,
}

/// One of a decision's outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Contender {
    /// The output's index among the results.
    pub output: usize,
    /// The output's name in its own system.
    pub name: String,
    /// The output's label, or its name if it has none.
    pub label: String,
}

/// The output that wins a decision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Winner<'a> {
    /// The output's index among the results.
    pub output: usize,
    /// The output's label, or its name if it has none.
    pub label: &'a str,
    /// The lead over the runner-up: 0 in a tie, and infinite if no rule fired for any other output.
    pub margin: f64,
}

impl Decision {
    pub(super) fn all_of(system: &System) -> Vec<Self> {
        if system.decisions.is_empty() {
            return Vec::new();
        }
        // In reverse, so that the first of two outputs with one name is the one meant.
        let outputs = system.outputs.iter().enumerate().rev();
        let indices: HashMap<String, usize> =
            outputs.map(|(index, output)| (name::fold(&output.name), index)).collect();
        let contender = |output: usize| {
            let variable = &system.outputs[output];
            let label = Some(variable.about.label.trim()).filter(|label| !label.is_empty()).unwrap_or(&variable.name);
            Contender { output, name: variable.name.clone(), label: label.to_owned() }
        };
        let resolved = system.decisions.iter().map(|decision| {
            let mut seen = HashSet::new();
            let outputs = decision.outputs.iter().filter_map(|output| indices.get(&name::fold(output)).copied());
            let contenders = outputs.filter(|&output| seen.insert(output)).map(contender).collect();
            Self { name: decision.name.clone(), contenders }
        });
        resolved.collect()
    }

    /// The contender with this name or label.
    pub fn find(&self, wanted: &str) -> Option<&Contender> {
        let by = |text: fn(&Contender) -> &str| self.contenders.iter().find(|it| name::same(text(it), wanted));
        by(|it| &it.name).or_else(|| by(|it| &it.label))
    }

    /// The highest of the contenders for which a rule `fired`. An undefined value never wins.
    pub fn winner(&self, outputs: &[f64], fired: impl Fn(usize) -> bool) -> Option<Winner<'_>> {
        let (mut best, mut second) = (None::<(&Contender, f64)>, f64::NEG_INFINITY);
        for contender in self.contenders.iter().filter(|contender| fired(contender.output)) {
            let value = *outputs.get(contender.output)?;
            match best {
                _ if value.is_nan() => {}
                Some((_, top)) if value <= top => second = second.max(value),
                _ => second = best.replace((contender, value)).map_or(second, |(_, top)| top),
            }
        }
        best.map(|(contender, top)| Winner { output: contender.output, label: &contender.label, margin: top - second })
    }
}

impl Engine {
    /// The names of the system's decisions, in the order that [`Self::winner`] counts them in.
    pub fn decision_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.decisions.iter().map(|decision| decision.name.as_str())
    }

    /// The winner of the decision at this index: the highest of its outputs, and the first in a tie.
    ///
    /// Pass `outputs` and `scratch` as [`Self::evaluate`] or [`Self::step`] has just left them; a
    /// batch does not keep what is needed. An output for which no rule fired cannot win, whatever
    /// its fallback. So there is no winner if none fired for any of them, or if there is no such decision.
    pub fn winner(&self, decision: usize, outputs: &[f64], scratch: &Scratch) -> Option<Winner<'_>> {
        self.decisions.get(decision)?.winner(outputs, |output| scratch.fired(output))
    }

    #[doc(hidden)]
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }
}
