//! Where each document is probed.
//!
//! A member of a project shares the project's sliders. Its inputs that other systems feed follow
//! their wires, until the user moves one to ask what if.

use fuzzyforge::internal::project::{Feed, Port};

use super::Workspace;
use super::document::{Document, DocumentId};
use super::preview::Preview;

/// A change to where a document is probed.
#[derive(Clone, Debug)]
pub enum ProbeAction {
    /// Gives the input at this index a value.
    Set(usize, f64),
    SetAll(Vec<f64>),
    /// Makes the input at this index follow its wire, or stop.
    Follow(usize, bool),
    /// Puts every input back to its default.
    Reset,
}

/// The project that a member is probed in, and what feeds one of its inputs there.
pub fn feed<'a>(workspace: &'a Workspace, member: &'a Document, input: usize) -> Option<(&'a Document, Feed)> {
    let (project, index) = workspace.home_project(member)?;
    let is_linked = project.chain().members().get(index).is_some_and(|linked| input < linked.system.inputs.len());
    is_linked.then(|| (project, project.chain().feed(Port { member: index, index: input })))
}

pub(super) fn act(workspace: &mut Workspace, id: DocumentId, action: ProbeAction) {
    let count = workspace.get(id).map_or(0, |document| document.probe.inputs.len());
    match action {
        ProbeAction::Set(input, value) => set(workspace, id, input, Some(value)),
        ProbeAction::SetAll(values) => {
            let finite = values.into_iter().enumerate().filter(|(_, value)| value.is_finite());
            finite.for_each(|(input, value)| set(workspace, id, input, Some(value)));
        }
        ProbeAction::Reset => (0..count).for_each(|input| set(workspace, id, input, None)),
        ProbeAction::Follow(input, follows) => {
            let Some(probe) = workspace.get_mut(id).map(|document| &mut document.probe) else { return };
            if let Some(&shown) = probe.shown().get(input) {
                (probe.inputs[input].value, probe.inputs[input].follows) = (Some(shown), follows);
            }
        }
    }
}

/// Moves one input's slider. With no value, the input takes its default, or what its wire brings.
fn set(workspace: &mut Workspace, id: DocumentId, input: usize, value: Option<f64>) {
    if let Some((project, Feed::Input(shared))) = workspace.get(id).and_then(|it| feed(workspace, it, input)) {
        set(workspace, project.id, shared, value);
    }
    if let Some(slider) = workspace.get_mut(id).and_then(|document| document.probe.inputs.get_mut(input)) {
        (slider.value, slider.follows) = (value, value.is_none());
    }
}

/// Moves the sliders to where a run has the probes.
pub(super) fn keep(workspace: &mut Workspace, preview: &Preview) {
    let imposed = |document: &Document| Some((document.id, preview.probed_inputs(document)?));
    let mut all: Vec<_> = workspace.documents().iter().filter_map(imposed).collect();
    // Systems share a project's sliders, and the one on show must keep exactly what it shows.
    all.sort_by_key(|(id, _)| workspace.active().is_some_and(|active| active.id == *id));
    all.into_iter().for_each(|(id, values)| act(workspace, id, ProbeAction::SetAll(values)));
}

/// Brings every probe up to date, the projects' before their members'.
pub(super) fn refresh(workspace: &mut Workspace, preview: &Preview) {
    let mut order: Vec<(bool, DocumentId)> = workspace.documents().iter().map(|it| (it.is_system(), it.id)).collect();
    order.sort_by_key(|(is_system, _)| *is_system);
    for (_, id) in order {
        let Some(document) = workspace.get(id) else { continue };
        let values = preview.probed_inputs(document).unwrap_or_else(|| values(workspace, document));
        if let Some(document) = workspace.get_mut(id) {
            document.probe.show(&document.chain().clone(), values);
        }
    }
}

fn values(workspace: &Workspace, document: &Document) -> Vec<f64> {
    let mut values = document.probe.own_values(document.system());
    let Some((project, member)) = workspace.home_project(document) else { return values };
    for (index, (value, given)) in values.iter_mut().zip(&project.probe.chain_trace.given[member]).enumerate() {
        let is_shared = matches!(project.chain().feed(Port { member, index }), Feed::Input(_));
        if given.is_finite() && (is_shared || document.probe.inputs[index].follows) {
            *value = *given;
        }
    }
    values
}
