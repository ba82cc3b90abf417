//! The variables and sets that pasted rules need and their new system lacks. Nothing that it has is overwritten.

mod prose;

use fuzzyforge::Engine;
use fuzzyforge::internal::model::{Edit, Rule, Settings, Side, System, Variable, name};

use super::clipboard::{bare_rule, pasting_sets, pasting_variables};
use super::labels;

/// A rule with legal names, if it is worded as in a book, with articles and commas, and names nothing that is new.
pub fn reworded(system: &System, rule: &Rule) -> Option<Rule> {
    let mut rules = [rule.with_text(bare_rule(rule.text()))];
    let is_known = prose::invent_variables(system, &mut rules).is_empty();
    let [rule] = rules;
    (is_known && rule.errors().is_empty()).then_some(rule)
}

/// What makes pasted rules at home in a system.
pub struct Vocabulary {
    /// The pasted rules, with legal names in the place of labels.
    pub rules: Vec<Rule>,
    /// The edit that adds what the system lacks.
    pub edit: Edit,
    /// What is added, as in "the inputs Heat and Load and the output Fan", unless nothing is.
    pub added: Option<String>,
}

impl Vocabulary {
    /// `copied` has the rules, and the variables that came with them. Any other unknown variable is made up.
    pub fn of(system: &System, copied: &System) -> Self {
        let is_new = |variable: &&Variable| !system.has_name(&variable.name);
        let [inputs, outputs] = Side::BOTH.map(|side| copied.side(side).iter().filter(is_new).cloned().collect());
        let brought = System { inputs, outputs, settings: copied.settings.clone(), ..System::default() };
        let mut grown = Grown { system: System { rules: Default::default(), ..system.clone() }, edits: Vec::new() };
        if system.variables().next().is_none() && system.settings == Settings::default() {
            grown.change(Edit::SetSettings(copied.settings.clone()));
        }
        grown.change(pasting_variables(&grown.system, &brought));
        let sets = grown.bring_sets(copied);

        let with_names = |rule: &Rule| match labels::to_names(&grown.system, rule.text()) {
            same if same == rule.text() => rule.clone(),
            text => rule.with_text(text),
        };
        let mut rules: Vec<Rule> = copied.rules.iter().map(with_names).collect();
        for (side, variable) in prose::invent_variables(&grown.system, &mut rules) {
            grown.change(Edit::InsertVariable(side.at(usize::MAX), variable.into()));
        }

        let titles = |side| grown.system.side(side)[system.side(side).len()..].iter().map(|it| it.title().to_owned());
        let kinds =
            [("input", titles(Side::Input).collect()), ("output", titles(Side::Output).collect()), ("set", sets)];
        let phrases = kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(|(noun, names): (_, Vec<_>)| {
            format!("the {noun}{} {}", if names.len() == 1 { "" } else { "s" }, name::list(&names, "and"))
        });
        let added = phrases.reduce(|all, next| format!("{all}, and {next}"));
        Self { rules, edit: Edit::All(grown.edits), added }
    }

    /// Says how many of the rules would be faulty in `system`, and what is wrong with the first, if any would.
    pub fn faults(&self, system: &System) -> Option<String> {
        let mut grown = System { rules: self.rules.iter().cloned().collect(), ..system.clone() };
        self.edit.clone().apply(&mut grown);
        let engine = Engine::fuzzy_part(&grown);
        let mut faults: Vec<_> =
            engine.diagnostics().iter().filter(|it| it.is_error() && it.rule().is_some()).collect();
        faults.dedup_by_key(|fault| fault.rule());
        let first = grown.message_as_typed(&faults.first()?.located(&grown));
        Some(format!("{} will be marked as faulty. In {first}", name::count(faults.len(), "rule")))
    }
}

/// A system, and the edits that have made it from the one that is pasted into.
struct Grown {
    system: System,
    edits: Vec<Edit>,
}

impl Grown {
    fn change(&mut self, edit: Edit) {
        edit.clone().apply(&mut self.system);
        self.edits.push(edit);
    }

    /// Adds the copied sets that the rules name and their variables lack here. Returns what to call them.
    fn bring_sets(&mut self, copied: &System) -> Vec<String> {
        let mut added = Vec::new();
        for (_, variable) in copied.variables() {
            let Some(id) = self.system.find(&variable.name) else { continue };
            let mut lacking = variable.clone();
            lacking.sets.retain(|set| {
                self.system.find_set(&variable.name, &set.name).is_none()
                    && !copied.rules_using(&variable.name, Some(&set.name)).is_empty()
            });
            added.extend(lacking.sets.iter().map(|set| format!("{} of {}", set.title(), variable.title())));
            let end = id.set(self.system.side(id.side)[id.index].sets.len());
            pasting_sets(&self.system, &lacking, end).into_iter().for_each(|edit| self.change(edit));
        }
        added
    }
}
