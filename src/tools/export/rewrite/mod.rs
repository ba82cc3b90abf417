//! Rewriting a system into the part of the model that a format can hold.
//!
//! Variables and sets keep their indices throughout, and new sets go last, so that each loss has a
//! place in the original system.

mod activation;
mod chains;
mod condition;
mod curve;
mod derived;
mod fit;
mod formulas;
mod nearest;
mod quirks;
mod rules;
mod sets;
mod settings;
mod type_2;
mod values;

use std::collections::{BTreeSet, HashMap};

use super::profile::{Feature, Profile};
use super::report::Losses;
use super::write::{fits_in_fis, name_in_fis};
use crate::runtime::model::rule::{Clause, Statement};
use crate::runtime::model::{
    About, Function, Place, Range, Rule, Set, SetId, Side, System, Tuning, Variable, VariableId, name,
};

/// A system with no faults as `profile` can hold it, unless the losses have a refusal among them.
pub fn rewrite(system: &System, profile: &Profile) -> (System, Losses) {
    let mut draft = Draft::new(system, profile);
    if !profile.has(Feature::EditorData) {
        draft.list_editor_data();
        draft.list_switched_off_rules();
    }
    draft.remove_lower_curves();
    draft.fit_reduction();
    let concluded = draft.concluded_outputs();
    draft.drop_activations();
    draft.inline_chains();
    draft.fit_settings();
    draft.fit_rules();
    draft.fit_sets();
    draft.share_block_operators();
    profile.quirks.iter().for_each(|&quirk| draft.avoid(quirk));
    if profile.has(Feature::Lags) {
        draft.restore_lower_curves();
    }
    for &output in concluded.difference(&draft.concluded_outputs()) {
        draft.losses.leave_without_rules(Side::Output.at(output), &system.outputs[output].name);
    }
    draft.finish()
}

/// A system part of the way through being rewritten.
struct Draft<'a> {
    original: &'a System,
    profile: &'a Profile,
    /// The rewritten system, apart from its rules.
    system: System,
    rules: Vec<DraftRule>,
    /// Sets by the folded names of their variable and themselves.
    ids: HashMap<(String, String), SetId>,
    /// The sets made to stand for clauses, by those clauses' sets and hedges.
    derived: HashMap<String, Option<SetId>>,
    losses: Losses,
}

#[derive(Clone)]
struct DraftRule {
    /// The index of the original rule that this one came from.
    origin: usize,
    /// The rule with its original text. What it says now is in `statement`.
    rule: Rule,
    statement: Statement,
}

impl DraftRule {
    fn place(&self) -> Place {
        Place::Rule(self.origin, None)
    }
}

impl<'a> Draft<'a> {
    fn new(original: &'a System, profile: &'a Profile) -> Self {
        let mut ids = HashMap::new();
        for (id, variable, set) in original.sets() {
            ids.entry((name::fold(&variable.name), name::fold(&set.name))).or_insert(id);
        }
        let rule =
            |(origin, rule): (usize, &Rule)| DraftRule { origin, rule: rule.clone(), statement: rule.syntax().clone() };
        Self {
            original,
            profile,
            system: original.clone(),
            rules: original.rules.iter().enumerate().map(rule).collect(),
            ids,
            derived: HashMap::new(),
            losses: Losses::default(),
        }
    }

    fn finish(mut self) -> (System, Losses) {
        let rule = |DraftRule { rule, statement, .. }| {
            let stands = !rule.enabled || (statement == *rule.syntax() && !rule.text().contains('('));
            if stands { rule } else { rule.with_text(statement.to_string()) }
        };
        self.system.rules = self.rules.into_iter().map(rule).collect();
        (self.system, self.losses)
    }

    /// The set that a clause of a sound rule names.
    fn id(&self, clause: &Clause) -> SetId {
        self.ids[&(name::fold(&clause.variable.text), name::fold(&clause.set.text))]
    }

    fn variable(&self, id: VariableId) -> &Variable {
        &self.system.side(id.side)[id.index]
    }

    fn set(&self, id: SetId) -> &Set {
        &self.variable(id.variable).sets[id.index]
    }

    fn set_mut(&mut self, id: SetId) -> &mut Set {
        &mut self.system.side_mut(id.variable.side)[id.variable.index].sets[id.index]
    }

    /// A set's place, or its variable's if the set is new.
    fn place(&self, id: SetId) -> Place {
        if self.original.set(id).is_some() { Place::Set(id) } else { Place::Variable(id.variable) }
    }

    fn is_weighted(&self, id: VariableId) -> bool {
        !self.system.uses_curves(id)
    }

    /// Where a variable's curves count: its range, and some way beyond if nothing clamps it.
    fn domain(&self, id: VariableId) -> Range {
        let variable = self.variable(id);
        let range = variable.range.or_drawable();
        let is_open = id.side == Side::Input && !variable.clamp && !self.original.inputs[id.index].clamp;
        if is_open { Range::new(range.min - range.span(), range.max + range.span()) } else { range }
    }

    /// Reserves a name like `wanted` for the set at `id`.
    fn claim_name(&mut self, id: SetId, wanted: &str) -> String {
        let variable = name::fold(&self.variable(id.variable).name);
        let free = name::unused(wanted, |set| self.ids.contains_key(&(variable.clone(), name::fold(set))));
        self.ids.insert((variable, name::fold(&free)), id);
        free
    }

    fn add_set(&mut self, variable: VariableId, wanted: &str, function: Function) -> SetId {
        let id = variable.set(self.variable(variable).sets.len());
        let set = Set::new(self.claim_name(id, wanted), function);
        self.system.side_mut(variable.side)[variable.index].sets.push(set);
        id
    }

    fn active_rules(&self) -> impl Iterator<Item = &DraftRule> {
        self.rules.iter().filter(|rule| rule.rule.enabled)
    }

    fn concluded_outputs(&self) -> BTreeSet<usize> {
        let conclusions = self.active_rules().flat_map(|rule| &rule.statement.conclusions);
        conclusions.map(|conclusion| self.id(&conclusion.clause).variable.index).collect()
    }

    /// Takes out a rule that cannot be expressed. `what` is the thing that the format lacks.
    fn switch_off(&mut self, rule: &mut DraftRule, what: &str) {
        rule.rule.enabled = false;
        rule.rule.operators = self.original.rules[rule.origin].operators;
        let message = format!("the rule is {}, since {} cannot hold {what}", self.fate(), self.profile.name);
        self.losses.warn(rule.place(), message);
    }

    /// What becomes of a rule that is not to fire.
    fn fate(&self) -> &'static str {
        if self.profile.has(Feature::EditorData) { "switched off" } else { "left out" }
    }

    fn list_editor_data(&mut self) {
        let system = self.original;
        let variables = || system.variables().map(|(_, variable)| variable);
        let sets = || system.sets().map(|(.., set)| set);
        let inner = || sets().map(|set| &set.about).chain(system.rules.iter().map(|rule| &rule.about));
        let abouts = || inner().chain(variables().map(|variable| &variable.about)).chain([&system.about]);
        let any_about = |test: fn(&About) -> bool| abouts().any(test);
        let mut tunings = sets().map(|set| set.tuning).chain(system.rules.iter().map(|rule| rule.tuning));
        let mut extras = [&system.extras, &system.orphans, &system.settings.extras]
            .into_iter()
            .chain(variables().flat_map(|variable| [&variable.extras, &variable.range_extras]))
            .chain(sets().flat_map(|set| [&set.extras, &set.function.extras]))
            .chain(system.rules.iter().map(|rule| &rule.extras))
            .chain(abouts().flat_map(|about| [&about.extras, &about.tuning_extras]));
        let names = variables().map(|it| (&it.name, &it.about)).chain(sets().map(|it| (&it.name, &it.about)));
        let written = names.filter(|(name, about)| name_in_fis(name, &about.label).is_some()).count();
        let written = written + usize::from(fits_in_fis(&system.about.label));
        let kept_labels = if self.profile.has(Feature::FreeNames) { written } else { 0 };
        let present = [
            ("labels", abouts().filter(|about| !about.label.is_empty()).count() > kept_labels),
            ("notes", any_about(|about| !about.note.is_empty())),
            ("units", variables().any(|variable| !variable.unit.is_empty())),
            ("default values", variables().any(|variable| variable.default != 0.0)),
            ("groups of rules", system.rules.iter().any(|rule| rule.group.is_some())),
            ("decisions", !system.decisions.is_empty()),
            ("pins", !system.pins.is_empty()),
            ("requirements", !system.requirements.is_empty()),
            ("the preview", system.preview.is_some()),
            ("tuning limits", tunings.any(|tuning| tuning != Tuning::Default)),
            ("unknown keys", extras.any(|extras| !extras.is_empty())),
        ];
        let lost = name::list(present.iter().filter(|(_, present)| *present).map(|(what, _)| what), "and");
        if !lost.is_empty() {
            self.losses.omit(Place::System, format!("{} has no place for {lost}", self.profile.name));
        }
    }
}
