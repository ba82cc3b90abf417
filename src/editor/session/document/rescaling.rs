//! The changes of units that a system has been through.
//!
//! Two versions of a system do not show whether its sets were rescaled or only moved, and a project's tests must follow
//! the one and not the other. So each state of a document lists its rescalings, and undo takes them back with it.

use fuzzyforge::internal::model::{Edit, Range, System, VariableId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rescaling {
    pub variable: VariableId,
    pub from: Range,
    pub to: Range,
}

impl Rescaling {
    /// The rescalings that an edit makes in a system.
    pub(super) fn in_edit(edit: &Edit, system: &System) -> Vec<Self> {
        let steps = if let Edit::All(steps) = edit { &steps[..] } else { std::slice::from_ref(edit) };
        let rescaling = |(index, step): (usize, &Edit)| {
            let Edit::RescaleSets(variable, from) = *step else { return None };
            let given = steps[..index].iter().rev().find_map(|earlier| match earlier {
                Edit::ReplaceVariable(own, new) if *own == variable => Some(new.range),
                _ => None,
            });
            Some(Self { variable, from, to: given.unwrap_or(system.variable(variable)?.range) })
        };
        steps.iter().enumerate().filter_map(rescaling).collect()
    }

    /// The rescalings that lead from one state of a document to another, given the list that each has.
    pub fn between(before: &[Self], after: &[Self]) -> Vec<Self> {
        let shared = before.iter().zip(after).take_while(|(a, b)| a == b).count();
        let undone = before[shared..].iter().rev().map(|it| Self { from: it.to, to: it.from, ..*it });
        undone.chain(after[shared..].iter().copied()).collect()
    }
}
