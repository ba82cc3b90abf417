//! Where each document is probed.
//!
//! A member of a project shares the project's sliders. Its inputs that other systems feed follow
//! their wires, until the user moves one to ask what if.
//!
//! A design with a controller is probed at its own inputs. Moving a fuzzy input that the controller works out
//! leaves the controller out, until one of the design's inputs is moved again.

use fuzzyforge::internal::project::{Feed, Port};

use super::Workspace;
use super::document::{Document, DocumentId, Probe, ProbePoint, ProbedMoment, Update, given_to_member};
use super::preview::Preview;

/// A change to where a document is probed.
#[derive(Clone, Debug)]
pub enum ProbeAction {
    /// Gives the fuzzy input at this index a value.
    Set(usize, f64),
    /// Shows the fuzzy part alone at these inputs, with no memory.
    SetAll(Vec<f64>),
    /// Gives the design's input at this index a value.
    SetDesignInput(usize, f64),
    /// Moves the sliders to a moment's inputs, and keeps what the design remembered then.
    Moment(ProbedMoment),
    /// Goes back to the first update of a fresh state, at the same inputs.
    Forget,
    /// Has the controller work the fuzzy inputs out, or leaves it out.
    FollowFormulas(bool),
    /// Makes the input at this index follow its wire, or stop.
    Follow(usize, bool),
    /// Puts every input back to its default, and forgets the memory.
    Reset,
}

/// The project that a member is probed in, and what feeds one of its inputs there.
pub fn feed<'a>(workspace: &'a Workspace, member: &'a Document, input: usize) -> Option<(&'a Document, Feed)> {
    let (project, index) = workspace.home_project(member)?;
    let is_linked = project.chain().members().get(index).is_some_and(|linked| input < linked.system.inputs.len());
    is_linked.then(|| (project, project.chain().feed(Port { member: index, index: input })))
}

pub(super) fn act(workspace: &mut Workspace, id: DocumentId, action: ProbeAction) {
    let Some(probe) = workspace.get(id).map(|document| &document.probe) else { return };
    match action {
        ProbeAction::Set(input, value) => set(workspace, id, input, Some(value)),
        ProbeAction::SetAll(values) => move_to(workspace, id, ProbePoint::Fuzzy(values)),
        ProbeAction::SetDesignInput(input, value) => {
            set_design_input(workspace, id, input, Some(value));
            act(workspace, id, ProbeAction::FollowFormulas(true));
        }
        ProbeAction::Moment(moment) => {
            let update = moment.carried_to(probe.design(), &probe.design_values(&probe.own_values()));
            move_to(workspace, id, ProbePoint::Update(update));
            let members = workspace.get(id).into_iter().flat_map(|it| workspace.named_by(it)).map(|it| it.id);
            for member in Vec::from_iter(members) {
                let probe = workspace.get_mut(member).map(|member| &mut member.probe);
                probe.into_iter().for_each(|probe| (probe.is_direct, probe.memory) = (false, None));
            }
        }
        ProbeAction::Forget => with_its_project(workspace, id, |probe| probe.memory = None),
        ProbeAction::FollowFormulas(true) => with_its_project(workspace, id, |probe| probe.is_direct = false),
        ProbeAction::FollowFormulas(false) => with_its_project(workspace, id, Probe::go_direct),
        ProbeAction::Reset => {
            let (fuzzy, of_design) = (probe.inputs.len(), probe.design_inputs.len());
            (0..fuzzy).for_each(|input| set(workspace, id, input, None));
            (0..of_design).for_each(|input| set_design_input(workspace, id, input, None));
            with_its_project(workspace, id, |probe| (probe.is_direct, probe.memory) = (false, None));
        }
        ProbeAction::Follow(input, follows) => {
            let Some(probe) = workspace.get_mut(id).map(|document| &mut document.probe) else { return };
            if let Some(&shown) = probe.shown().get(input) {
                (probe.inputs[input].value, probe.inputs[input].follows) = (Some(shown), follows);
            }
        }
    }
}

/// Changes a document's probe, and that of the project that it is probed in.
fn with_its_project(workspace: &mut Workspace, id: DocumentId, change: impl Fn(&mut Probe)) {
    let project = workspace.get(id).and_then(|it| workspace.home_project(it)).map(|(project, _)| project.id);
    for id in project.into_iter().chain([id]) {
        workspace.get_mut(id).into_iter().for_each(|document| change(&mut document.probe));
    }
}

/// Has the sliders stand for a point.
fn move_to(workspace: &mut Workspace, id: DocumentId, point: ProbePoint) {
    match point {
        ProbePoint::Fuzzy(values) => {
            let finite = values.into_iter().enumerate().filter(|(_, value)| value.is_finite());
            finite.for_each(|(input, value)| set(workspace, id, input, Some(value)));
            act(workspace, id, ProbeAction::Forget);
        }
        ProbePoint::Update(update) => {
            for (input, &value) in update.inputs.iter().enumerate() {
                set_design_input(workspace, id, input, Some(value));
            }
            let Some(probe) = workspace.get_mut(id).map(|document| &mut document.probe) else { return };
            let is_first = update == Update::first(probe.design(), update.inputs.clone());
            probe.memory = (probe.design().has_memory() && !is_first).then_some((update.state, update.dt));
            probe.is_direct = false;
        }
    }
}

/// Moves one fuzzy input's slider. With no value, the input takes its default, or what its wire brings.
fn set(workspace: &mut Workspace, id: DocumentId, input: usize, value: Option<f64>) {
    if let Some((project, Feed::Input(shared))) = workspace.get(id).and_then(|it| feed(workspace, it, input)) {
        set(workspace, project.id, shared, value);
    }
    let Some(probe) = workspace.get_mut(id).map(|document| &mut document.probe) else { return };
    if probe.is_worked_out(input) {
        probe.go_direct();
    }
    if let Some(slider) = probe.inputs.get_mut(input) {
        (slider.value, slider.follows) = (value, value.is_none());
    }
}

/// Moves the slider of one of the design's inputs. With no value, it takes its default, or what a project gives it.
fn set_design_input(workspace: &mut Workspace, id: DocumentId, input: usize, value: Option<f64>) {
    let Some(document) = workspace.get(id) else { return };
    if let Some(fuzzy) = document.probe.fuzzy_input_of(input) {
        return set(workspace, id, fuzzy, value);
    }
    if let Some((project, shared)) = shared_design_input(workspace, document, input) {
        set_design_input(workspace, project, shared, value);
    }
    if let Some(slider) = workspace.get_mut(id).and_then(|document| document.probe.design_inputs.get_mut(input)) {
        (slider.value, slider.follows) = (value, value.is_none());
    }
}

/// The project that a member is probed in, and the index there of one of its design's inputs, unless it is fed.
fn shared_design_input(workspace: &Workspace, member: &Document, input: usize) -> Option<(DocumentId, usize)> {
    let (project, _) = workspace.home_project(member)?;
    Some((project.id, project.design().input_index(member.design().input_names().nth(input)?)?))
}

/// Moves the sliders to where a run has the probes.
pub(super) fn keep(workspace: &mut Workspace, preview: &Preview) {
    let imposed = |document: &Document| Some((document.id, preview.probed_point(document)?));
    let mut all: Vec<_> = workspace.documents().iter().filter_map(imposed).collect();
    // Systems share a project's sliders, and the one on show must keep exactly what it shows.
    all.sort_by_key(|(id, _)| workspace.active().is_some_and(|active| active.id == *id));
    all.into_iter().for_each(|(id, point)| move_to(workspace, id, point));
}

/// Brings every probe up to date, the projects' before their members'.
pub(super) fn refresh(workspace: &mut Workspace, preview: &Preview) {
    let mut order: Vec<(bool, DocumentId)> = workspace.documents().iter().map(|it| (it.is_system(), it.id)).collect();
    order.sort_by_key(|(is_system, _)| *is_system);
    for (_, id) in order {
        let Some(document) = workspace.get(id) else { continue };
        let point = preview.probed_point(document).unwrap_or_else(|| point(workspace, document));
        if let Some(document) = workspace.get_mut(id) {
            document.probe.show(point);
        }
    }
}

/// The point that a document's sliders stand for, with what its project gives it.
fn point(workspace: &Workspace, document: &Document) -> ProbePoint {
    let (probe, design) = (&document.probe, document.design());
    let Some((project, member)) = workspace.home_project(document) else { return probe.own_point() };
    let mut fuzzy = probe.own_values();
    for (index, (value, given)) in fuzzy.iter_mut().zip(&project.probe.chain_trace.given[member]).enumerate() {
        let is_shared = matches!(project.chain().feed(Port { member, index }), Feed::Input(_));
        if given.is_finite() && (is_shared || probe.inputs[index].follows) {
            *value = *given;
        }
    }
    if probe.is_direct || !design.has_memory() || (project.probe.is_direct && design.has_controller()) {
        return ProbePoint::Fuzzy(fuzzy);
    }

    let mut update = Update::first(design, probe.design_values(&fuzzy));
    for (index, (value, input)) in update.inputs.iter_mut().zip(design.input_names()).enumerate() {
        let follows = probe.design_inputs[index].follows || shared_design_input(workspace, document, index).is_some();
        let trace = project.probe.design_trace().filter(|_| follows && probe.fuzzy_input_of(index).is_none());
        *value = trace.and_then(|trace| given_to_member(project.design(), trace, member, input)).unwrap_or(*value);
    }
    if let Some((state, dt)) = &probe.memory {
        (update.state, update.dt) = (state.clone(), *dt);
    } else if let Some(whole) = project.probe.update() {
        (update.state, update.dt) = (design.adopt(project.design(), &whole.state), whole.dt);
    }
    ProbePoint::Update(update)
}
