//! Has a project's pins and requirements follow an edit of one of its systems, as that system's own do.

use std::sync::Arc;

use fuzzyforge::internal::model::{Decision, Edit, Side, System, Variable, name};
use fuzzyforge::internal::project::{Chain, Feed, Port, Project};

use super::document::Rescaling;
use super::renaming::renamed_values;
use crate::editor::authoring::project_edit::Rename;

/// What has become of a project's inputs, outputs and decisions, as edits of a system that has only those.
pub struct TestUpdate {
    before: System,
    edits: Vec<Edit>,
}

impl TestUpdate {
    /// The update after the system at `member` has been edited, if the tests need one.
    pub fn between(before: &Chain, after: &Chain, member: usize, rescalings: &[Rescaling]) -> Option<Self> {
        let (old, new) = (before.interface(), after.interface());
        let renames = Rename::between(old, new).into_iter();
        let mut edits = Vec::from_iter(renames.filter_map(|it| Some(Edit::RenameVariable(old.find(&it.old)?, it.new))));
        edits.extend(renamed_decisions(before, after));
        for (index, was) in old.inputs.iter().enumerate().filter(|(_, input)| input.is_discrete()) {
            let Some(now) = new.find_on(Side::Input, &was.name).map(|at| &new.inputs[at]) else { continue };
            let id = Side::Input.at(index);
            let renamed = renamed_values((was, now)).into_iter();
            edits.extend(renamed.filter_map(|(old, new)| Some(Edit::RenameSet(id.set(was.find_set(&old)?), new))));
            if !was.sets.iter().map(|set| &set.name).eq(now.sets.iter().map(|set| &set.name)) {
                edits.push(Edit::ReplaceVariable(id, now.clone().into()));
            }
        }
        for Rescaling { variable, from, to } in rescalings.iter().copied() {
            let port = Port { member, index: variable.index };
            let is_port = before.members().get(member).is_some_and(|it| it.system.variable(variable).is_some());
            // An input that several systems read has the first one's units.
            let index = match variable.side {
                _ if !is_port => continue,
                Side::Output => before.output_index(port),
                Side::Input
                    if let Feed::Input(input) = before.feed(port)
                        && before.first_reader(input) == port =>
                {
                    input
                }
                Side::Input => continue,
            };
            let (id, rescaled) =
                (variable.side.at(index), Variable { range: to, ..old.side(variable.side)[index].clone() });
            edits.extend([Edit::ReplaceVariable(id, rescaled.into()), Edit::RescaleSets(id, from)]);
        }
        let decisions = before.decision_names().map(|name| Decision::new(name, Vec::new())).collect();
        let (inputs, outputs) = (old.inputs.clone(), old.outputs.clone());
        (!edits.is_empty()).then(|| Self { before: System { inputs, outputs, decisions, ..System::default() }, edits })
    }

    pub fn apply(&self, project: &mut Arc<Project>) {
        let (pins, requirements) = (project.pins.clone(), project.requirements.clone());
        let mut system = System { pins, requirements, ..self.before.clone() };
        Edit::All(self.edits.clone()).apply(&mut system);
        // A pin forgets a value that is removed, and undoing that in the member would not give it back.
        let has_same_values = system.inputs.iter().zip(&self.before.inputs).all(|(a, b)| a.sets.len() == b.sets.len());
        let project = Arc::make_mut(project);
        project.requirements = system.requirements;
        if has_same_values {
            project.pins = system.pins;
        }
    }
}

/// An edit for each decision that stands where it stood, under a name that is new.
fn renamed_decisions(before: &Chain, after: &Chain) -> Vec<Edit> {
    let has = |chain: &Chain, wanted: &str| chain.decision_names().any(|own| name::same(own, wanted));
    let pairs = before.decision_names().zip(after.decision_names()).enumerate();
    pairs
        .filter(|_| before.decisions().len() == after.decisions().len())
        .filter(|(_, (old, new))| !has(after, old) && !has(before, new))
        .map(|(index, (_, new))| Edit::ReplaceDecision(index, Decision::new(new, Vec::new())))
        .collect()
}
