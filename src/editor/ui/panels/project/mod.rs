//! The Diagram tab: a project's systems as boxes, with live values on the wires between them.

mod boxes;
mod explanation;
pub mod placement;
mod wires;

pub use explanation::explain;

use egui::scroll_area::{DragScroll, ScrollSource};
use egui::{CentralPanel, Panel, ScrollArea, Ui};
use fuzzyforge::internal::model::{Code, Diagnostic, Place, Severity, Side, name};
use fuzzyforge::internal::project::{Chain, ChainTrace, Port, Project, Wire};

use super::Scene;
use crate::editor::authoring::project_edit::ProjectEdit;
use crate::editor::session::storage::Purpose;
use crate::editor::ui::action::UiAction;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Icon, dropdown, labelled_button, layout, primary_button};
use placement::Placement;

/// More faults than this are left to the Problems panel.
const MAX_FAULTS: usize = 3;

/// What the diagram's parts draw from.
#[derive(Clone, Copy)]
struct Diagram<'a> {
    project: &'a Project,
    chain: &'a Chain,
    /// The values at the probe.
    trace: &'a ChainTrace,
    placement: &'a Placement,
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (document, chain) = (scene.document, scene.document.chain());
    let Some(project) = document.project() else { return };
    if project.systems.is_empty() {
        let advice =
            "A project joins small systems. An output feeds any input of its name, and a wire feeds any other.";
        return layout::empty(ui, "Add the first system", advice, |ui| {
            if primary_button(ui, "New system…").clicked() {
                scene.out.push(UiAction::NewMember(document.id));
            }
            existing_systems(ui, project, scene);
        });
    }
    let frame = layout::padded(colors(ui).canvas);
    Panel::top("project").frame(frame).show_separator_line(false).show(ui, |ui| {
        let advice = match project.systems.len() {
            1 => "Click a system to open it.",
            _ => "Drag from an output to an input to wire them. Click a system to open it.",
        };
        layout::labelled(ui, egui::RichText::new(advice).small().weak(), |ui| {
            existing_systems(ui, project, scene);
            if labelled_button(ui, Icon::Add, "New system…").clicked() {
                scene.out.push(UiAction::NewMember(document.id));
            }
        });
        let faults = chain
            .diagnostics()
            .iter()
            .filter(|fault| fault.is_error() && !matches!(fault.code, Code::MissingSystem | Code::BadController));
        let mut faults: Vec<&Diagnostic> = faults.collect();
        faults.dedup_by_key(|fault| &fault.place);
        faults.into_iter().take(MAX_FAULTS).for_each(|fault| fault_banner(ui, project, chain, fault, scene));
    });
    CentralPanel::default().frame(frame.inner_margin(egui::Margin { top: 0, ..frame.inner_margin })).show(ui, |ui| {
        let room = ui.available_rect_before_wrap();
        ScrollArea::both()
            .auto_shrink(false)
            .scroll_source(ScrollSource { drag: DragScroll::Always, ..ScrollSource::ALL })
            .show(ui, |ui| {
                let (chain, trace) = document.joined();
                let mut placement = Placement::of(chain, room.size());
                let (_, rect) = ui.allocate_space(placement.size.max(room.size() - egui::Vec2::splat(2.0)));
                placement.translate((rect.center() - placement.size / 2.0).round().to_vec2());
                let diagram = Diagram { project, chain, trace: &trace, placement: &placement };
                wires::paint(ui, diagram);
                (0..chain.members().len()).for_each(|member| boxes::show(ui, diagram, member, scene));
                wires::drag(ui, diagram, scene);
            });
    });
}

/// A list of the open systems that could be added, and a way to any other.
fn existing_systems(ui: &mut Ui, project: &Project, scene: &mut Scene<'_>) {
    dropdown(ui, "Add an existing system", "Add existing", None, |ui| {
        if ui.button("From a file…").clicked() {
            scene.out.push(UiAction::Pick(Purpose::AddMember(scene.document.id, None)));
        }
        let open = scene.session.workspace().documents().iter();
        for (index, each) in open.filter(|it| it.is_system() && project.find(&it.name()).is_none()).enumerate() {
            if index == 0 {
                layout::menu_heading(ui, "Open now");
            }
            if ui.button(name::excerpt(&each.name())).clicked() {
                scene.out.edit(format!("Add {}", each.name()), ProjectEdit::AddSystem(each.source().clone()));
            }
        }
    });
}

/// A fault's banner, with a button that removes a faulty wire, since the diagram does not draw one.
fn fault_banner(ui: &mut Ui, project: &Project, chain: &Chain, fault: &Diagnostic, scene: &mut Scene<'_>) {
    let wire = match &fault.place {
        Place::Wire(index) => Some(*index),
        Place::Member(member, inner) => match **inner {
            Place::Variable(id) => wire_to(project, chain, Port { member: *member, index: id.index }),
            _ => None,
        },
        _ => None,
    };
    layout::banner(ui, Severity::Error, &fault.located(chain.interface()), |ui| {
        if let Some(index) = wire.filter(|_| ui.small_button("Remove the wire").clicked()) {
            scene.out.edit("Remove a wire", ProjectEdit::RemoveWire(index));
        }
    });
}

/// The index of the wire that goes to an input.
fn wire_to(project: &Project, chain: &Chain, input: Port) -> Option<usize> {
    let address = chain.address(Side::Input, input);
    project.wires.iter().position(|wire| wire.to.same(&address))
}

impl Diagram<'_> {
    fn connect(self, from: Port, to: Port, scene: &mut Scene<'_>) {
        let wire = Wire::new(self.chain.address(Side::Output, from), self.chain.address(Side::Input, to));
        scene.out.edit(format!("Wire {} to {}", wire.from.variable, wire.to.variable), ProjectEdit::Connect(wire));
    }

    /// Removes the wire that goes to an input, if there is one.
    fn disconnect(self, input: Port, scene: &mut Scene<'_>) {
        if let Some(index) = wire_to(self.project, self.chain, input) {
            scene.out.edit(format!("Disconnect {}", self.chain.input(input).name), ProjectEdit::RemoveWire(index));
        }
    }
}
