//! "Preview this system…": a world's own questions, and then a new scenario for the system.

use egui::Ui;

use super::{buttons, title};
use crate::app::action::{Action, Outbox};
use crate::app::widgets::layout;
use crate::app::worlds::Starter;
use crate::model::Severity;
use crate::session::document::Document;
use crate::sim::{Scenario, WorldKind};

pub fn show(ui: &mut Ui, document: &Document, kind: WorldKind, starter: &mut dyn Starter, out: &mut Outbox) {
    title(ui, &format!("Preview {}", document.name()));
    let answer = starter.show(ui, document);
    let fault = answer.as_ref().err().cloned();
    fault.iter().for_each(|fault| layout::banner(ui, Severity::Error, fault, |_| {}));
    if buttons::confirm_unless(ui, fault.as_deref(), "Preview")
        && let Ok(constants) = answer
    {
        let scenario = Scenario {
            kind,
            summary: String::new(),
            notes: Vec::new(),
            seed: 1,
            constants,
            systems: vec![document.source().clone()],
        };
        out.push(Action::NewScenario(format!("{}-loop", document.name()), scenario.into()));
    }
}
