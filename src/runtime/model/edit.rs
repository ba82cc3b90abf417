//! Changes to a system, as data. [`Edit::apply`] is the one function that makes them.

use std::sync::Arc;

use super::controller::Controller;
use super::stray_keys::Holder;
use super::{
    Decision, Function, InputKind, Pin, Place, Range, Requirement, Rule, Set, SetId, Settings, System, Variable,
    VariableId,
};

/// One change to a system.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    SetSettings(Settings),
    SetNote(String),
    InsertVariable(VariableId, Box<Variable>),
    RemoveVariable(VariableId),
    MoveVariable(VariableId, usize),
    /// Renames a variable, and rewrites whatever uses the name.
    RenameVariable(VariableId, String),
    /// Changes anything about a variable but its name.
    ReplaceVariable(VariableId, Box<Variable>),
    /// Makes an input a number, a category or yes/no. The last two are laid out anew, even if they had that kind.
    SetKind(VariableId, InputKind),
    /// Stretches a variable's sets, and all else in its units, from the given range to the one that it has now.
    RescaleSets(VariableId, Range),
    InsertSet(SetId, Box<Set>),
    RemoveSet(SetId),
    MoveSet(SetId, usize),
    /// Renames a set, and rewrites the rules that use the name.
    RenameSet(SetId, String),
    /// Changes anything about a set but its name.
    ReplaceSet(SetId, Box<Set>),
    Reshape(SetId, Function),
    InsertRules(usize, Vec<Rule>),
    /// Removes the rules at these indices, which are in rising order.
    RemoveRules(Vec<usize>),
    ReplaceRule(usize, Rule),
    SetController(Option<Arc<Controller>>),
    /// Gives a value to the controller's parameter at this index, whose bounds widen to take it in.
    SetParameter(usize, f64),
    AddDecision(Decision),
    RemoveDecision(usize),
    ReplaceDecision(usize, Decision),
    /// Changes the condition of the veto at index `veto` of the decision at index `decision`.
    ReplaceVeto {
        decision: usize,
        veto: usize,
        rule: Rule,
    },
    AddPin(Pin),
    RemovePin(usize),
    ReplacePin(usize, Pin),
    AddRequirement(Requirement),
    RemoveRequirement(usize),
    ReplaceRequirement(usize, Requirement),
    /// Takes an unknown key out of the part of the preset that holds it.
    RemoveKey(Holder, String),
    ReplaceSystem(Box<System>),
    /// Several edits, one after another.
    All(Vec<Edit>),
}

impl Edit {
    /// Makes the change, and returns the place to look at if there is a new one.
    ///
    /// An edit whose subject no longer exists does nothing. A yes/no or category input stays laid out as its values
    /// change.
    pub fn apply(self, system: &mut System) -> Option<Place> {
        let discrete = self.discrete_input(system).and_then(|id| Some((id, system.variable(id)?.clone())));
        let place = self.make(system);
        discrete.and_then(|(id, old)| system.lay_out_choices(id, &old));
        place
    }

    /// The yes/no or category input whose values the edit may change, if there is one.
    fn discrete_input(&self, system: &System) -> Option<VariableId> {
        match self {
            Self::ReplaceVariable(id, new) => new.is_discrete().then_some(*id),
            Self::InsertSet(id, _) | Self::RemoveSet(id) | Self::MoveSet(id, _) => {
                system.variable(id.variable)?.is_discrete().then_some(id.variable)
            }
            _ => None,
        }
    }

    fn make(self, system: &mut System) -> Option<Place> {
        match self {
            Self::SetSettings(settings) => system.settings = settings,
            Self::SetNote(note) => system.about.note = note,
            Self::InsertVariable(id, variable) => {
                let index = insert(system.side_mut(id.side), id.index, [*variable]);
                return Some(Place::Variable(id.side.at(index)));
            }
            Self::RemoveVariable(id) => {
                let name = system.variable(id)?.name.clone();
                remove(system.side_mut(id.side), &[id.index]);
                system.withdraw_from_decisions(&name);
            }
            Self::MoveVariable(id, to) => {
                return shift(system.side_mut(id.side), id.index, to).map(|to| Place::Variable(id.side.at(to)));
            }
            Self::RenameVariable(id, name) => system.rename_variable_at(id, &name)?,
            Self::ReplaceVariable(id, new) => {
                let variable = system.variable_mut(id)?;
                *variable = Variable { name: std::mem::take(&mut variable.name), ..*new };
            }
            Self::SetKind(id, kind) => system.set_kind(id, kind)?,
            Self::RescaleSets(id, from) => system.rescale(id, from)?,
            Self::InsertSet(id, set) => {
                let index = insert(&mut system.variable_mut(id.variable)?.sets, id.index, [*set]);
                return Some(Place::Set(id.variable.set(index)));
            }
            Self::RemoveSet(id) => remove(&mut system.variable_mut(id.variable)?.sets, &[id.index]),
            Self::MoveSet(id, to) => {
                let sets = &mut system.variable_mut(id.variable)?.sets;
                return shift(sets, id.index, to).map(|to| Place::Set(id.variable.set(to)));
            }
            Self::RenameSet(id, name) => system.rename_set_at(id, &name)?,
            Self::ReplaceSet(id, new) => {
                let set = system.set_mut(id)?;
                *set = Set { name: std::mem::take(&mut set.name), ..*new };
            }
            Self::Reshape(id, function) => system.set_mut(id)?.function = function,
            Self::InsertRules(at, rules) => return Some(Place::Rule(insert(system.rules.make_mut(), at, rules), None)),
            Self::RemoveRules(indices) => remove(system.rules.make_mut(), &indices),
            Self::ReplaceRule(index, rule) => *system.rules.make_mut().get_mut(index)? = rule,
            Self::SetController(controller) => system.controller = controller,
            Self::SetParameter(index, value) => {
                Arc::make_mut(system.controller.as_mut()?).parameters.get_mut(index)?.value.set(value)
            }
            Self::AddDecision(decision) => system.decisions.push(decision),
            Self::RemoveDecision(index) => remove(&mut system.decisions, &[index]),
            Self::ReplaceDecision(index, decision) => system.replace_decision(index, decision)?,
            Self::ReplaceVeto { decision, veto, rule } => {
                system.decisions.get_mut(decision)?.vetoes.get_mut(veto)?.rule = rule
            }
            Self::AddPin(pin) => system.pins.push(pin),
            Self::RemovePin(index) => remove(&mut system.pins, &[index]),
            Self::ReplacePin(index, pin) => *system.pins.get_mut(index)? = pin,
            Self::AddRequirement(requirement) => system.requirements.push(requirement),
            Self::RemoveRequirement(index) => remove(&mut system.requirements, &[index]),
            Self::ReplaceRequirement(index, requirement) => *system.requirements.get_mut(index)? = requirement,
            Self::RemoveKey(holder, key) => holder.extras_mut(system)?.retain(|(own, _)| *own != key),
            Self::ReplaceSystem(new) => *system = *new,
            Self::All(edits) => return edits.into_iter().filter_map(|edit| edit.apply(system)).last(),
        }
        None
    }
}

/// Inserts at `index`, or at the end if that is nearer, and returns where.
fn insert<T>(list: &mut Vec<T>, index: usize, items: impl IntoIterator<Item = T>) -> usize {
    let index = index.min(list.len());
    list.splice(index..index, items);
    index
}

fn remove<T>(list: &mut Vec<T>, rising_indices: &[usize]) {
    let mut indices = 0..;
    list.retain(|_| indices.next().is_some_and(|index| rising_indices.binary_search(&index).is_err()));
}

fn shift<T>(list: &mut Vec<T>, from: usize, to: usize) -> Option<usize> {
    let item = (from < list.len()).then(|| list.remove(from))?;
    Some(insert(list, to, [item]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::Side;

    #[test]
    fn a_rename_rewrites_only_the_uses_of_that_name() {
        let mut system = crate::runtime::testing::fire_control();
        let broken = "if  weaponheat is hot and ThreatPriority IS Hot and (WeaponHeat is not HOT";
        Edit::InsertRules(0, vec![Rule::new(broken)]).apply(&mut system);
        Edit::RenameSet(Side::Input.at(2).set(1), "Glowing".into()).apply(&mut system);
        Edit::RenameVariable(Side::Input.at(2), "Heat".into()).apply(&mut system);
        assert_eq!(system.rules[0].text(), "if  Heat is Glowing and ThreatPriority IS Hot and (Heat is not Glowing");
        assert_eq!(system.rules[3].text(), "IF Heat IS Glowing THEN FireAuthorization IS Inhibit");
    }

    #[test]
    fn renaming_a_duplicate_leaves_the_rules_with_the_first() {
        let mut system = crate::runtime::testing::fire_control();
        let rules = system.rules.clone();
        system.inputs.push(system.inputs[0].clone());
        Edit::RenameVariable(Side::Input.at(3), "Other".into()).apply(&mut system);
        assert_eq!(system.rules, rules);
    }

    #[test]
    fn reshaping_shares_the_rules() {
        let before = crate::runtime::testing::fire_control();
        let mut after = before.clone();
        let id = Side::Input.at(0).set(0);
        Edit::Reshape(id, before.set(id).unwrap().function.shifted(1.0)).apply(&mut after);
        assert!(after != before && after.rules.is(&before.rules));
    }
}
