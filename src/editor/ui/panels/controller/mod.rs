//! The controller: a small diagram around the system, which opens its formulas and gains in the system's place.

pub mod choices;
mod diagram;
mod form;
mod formulas;
mod gains;
mod ports;

use egui::{Frame, Margin, Panel, Ui};
use fuzzyforge::internal::model::controller::ControllerPart;

use super::Scene;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::ui::theme::{MARGIN, colors};
use crate::editor::ui::view::ViewRequest;

#[derive(Default)]
pub struct State {
    /// The document whose formulas and gains are on show, in the place of its system.
    open: Option<DocumentId>,
}

impl State {
    /// Whether a document's formulas and gains are on show, whenever its diagram is.
    pub fn is_open(&self, document: &Document) -> bool {
        self.open == Some(document.id) && document.system().controller.is_some()
    }

    pub fn close(&mut self) {
        self.open = None;
    }
}

/// Draws the document's controller, if it has one, and says whether that leaves the room below it to the system.
pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) -> bool {
    let document = scene.document;
    let Some(controller) = &document.system().controller else { return true };
    let wanted = scene.requests.iter().find_map(|request| match request {
        ViewRequest::ShowController(part) => Some(*part),
        _ => None,
    });
    if wanted.is_some() {
        state.open = Some(document.id);
    }

    let (room, is_open) = (ui.available_height(), state.is_open(document));
    let frame = Frame::NONE.fill(colors(ui).canvas).inner_margin(Margin { top: 6, bottom: 0, ..Margin::same(MARGIN) });
    let diagram = diagram::Diagram::of(document, controller, room);
    let panel = Panel::top("controller").exact_size(diagram.height() + 6.0).frame(frame).show_separator_line(false);
    match panel.resizable(false).show(ui, |ui| diagram.show(ui, document, is_open)).inner {
        Some(diagram::Pick::System) => state.close(),
        Some(diagram::Pick::Controller) => scene.out.request(ViewRequest::ShowController(ControllerPart::Whole)),
        None => {}
    }
    if is_open {
        frame.show(ui, |ui| form::show(ui, controller, wanted, scene));
    }
    !is_open
}
