//! Decisions: named groups of outputs, of which the highest wins.

use std::collections::HashSet;

use super::{Code, Diagnostic, Edit, Extras, Place, Side, System, name};

/// A choice among outputs, such as a game's actions. It changes no output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// The decision's name, as its author wrote it.
    pub name: String,
    /// The contenders' names. The first wins a tie.
    pub outputs: Vec<String>,
    /// The unknown keys of the decision's entry in a preset.
    pub extras: Extras,
}

impl Decision {
    pub fn new(name: impl Into<String>, outputs: Vec<String>) -> Self {
        Self { name: name.into(), outputs, extras: Extras::new() }
    }

    /// Whether an output of this name is a contender.
    pub fn has(&self, output: &str) -> bool {
        self.outputs.iter().any(|own| name::same(own, output))
    }
}

impl System {
    /// Every fault in the decisions.
    pub(super) fn decision_faults(&self) -> Vec<Diagnostic> {
        let (mut found, mut names) = (Vec::new(), HashSet::new());
        for (index, decision) in self.decisions.iter().enumerate() {
            let fault = |message: &str| {
                let message = format!("decision {}: {message}", name::excerpt(&decision.name));
                Diagnostic::error(Code::BadDecision, Place::System, message)
            };
            // The name heads a column of results and names a function in generated code.
            let is_taken = !names.insert(name::fold(&decision.name)) || self.find(&decision.name).is_some();
            let taken = is_taken.then(|| "a variable or another decision has this name".to_owned());
            found.extend(name::fault(&decision.name).or(taken).map(|message| fault(&message)));

            let is_known = |output: &String| self.find_on(Side::Output, output).is_some();
            if let Some(unknown) = decision.outputs.iter().find(|output| !is_known(output)) {
                let outputs = decision.outputs.iter().filter(|output| is_known(output)).cloned().collect();
                let fix = Edit::ReplaceDecision(index, Decision { outputs, ..decision.clone() });
                let message = name::unknown("output", unknown, self.names(Side::Output));
                found.push(fault(&message).with_fix("Leave it out", fix));
            }
        }
        found
    }

    /// Takes an output out of the decisions, unless another output still has its name.
    pub(super) fn withdraw_from_decisions(&mut self, output: &str) {
        if self.find_on(Side::Output, output).is_none() {
            self.decisions.iter_mut().for_each(|decision| decision.outputs.retain(|own| !name::same(own, output)));
        }
    }

    /// Replaces a decision. The pins that expect its winner follow a change of name.
    pub(super) fn replace_decision(&mut self, index: usize, new: Decision) -> Option<()> {
        let old = self.decisions.get_mut(index)?;
        let expected = self.pins.iter_mut().flat_map(|pin| &mut pin.winners);
        expected
            .filter(|each| name::same(&each.decision, &old.name))
            .for_each(|each| each.decision.clone_from(&new.name));
        *old = new;
        Some(())
    }
}
