//! "Preview this system…": a world's own questions, and then a preview that the design keeps.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, Severity};
use fuzzyforge::internal::sim::{Scenario, WorldKind};

use super::{buttons, title};
use crate::editor::session::document::Document;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::widgets::layout;
use crate::editor::ui::worlds::{NewPreview, Starter};

pub fn show(ui: &mut Ui, document: &Document, kind: WorldKind, starter: &mut dyn Starter, out: &mut Outbox) {
    title(ui, &format!("Preview {}", document.name()));
    let answer = starter.show(ui, document);
    let fault = answer.as_ref().err().cloned();
    fault.iter().for_each(|fault| layout::banner(ui, Severity::Error, fault, |_| {}));
    if buttons::confirm_unless(ui, fault.as_deref(), "Preview")
        && let Ok(NewPreview { constants, controller }) = answer
    {
        let edit = controller.map(|controller| Edit::SetController(Some(controller)));
        let scenario =
            Scenario { kind, summary: String::new(), notes: Vec::new(), seed: 1, constants, systems: Vec::new() };
        out.push(Action::SetPreview {
            document: document.id,
            name: "Make a preview".into(),
            edit,
            scenario: scenario.into(),
        });
    }
}
