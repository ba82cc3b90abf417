//! Rewrites a system for Unreal's plugin, saying beforehand what that costs.

use egui::Ui;

use super::{buttons, report, title};
use crate::app::action::Outbox;
use crate::app::widgets::layout;
use crate::export::{Report, unreal_compatible};
use crate::model::{Edit, Severity, System};
use crate::session::document::{Document, Version};
use crate::session::{Derived, Jobs};

#[derive(Default)]
pub struct UnrealDialog(Derived<Version, (System, Report)>);

impl UnrealDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, &format!("Make {} Unreal-compatible", document.name()));
        ui.weak("What the plugin lacks is put another way, or left out. Undo brings it back.");
        self.0.update(jobs, document.version(), |Version(now), _| unreal_compatible(now.interface()));
        let trial = self.0.answer(&document.version());
        report::area(ui, |ui| match (self.0.crash(), trial) {
            (Some(crash), _) => layout::banner(ui, Severity::Error, &crash.to_string(), |_| {}),
            (_, None) => drop(ui.weak("Trying the rewrite…")),
            (_, Some((_, cost))) => report::show(ui, document, cost, out),
        });
        let pressed = buttons::confirm_unless(ui, trial.is_none().then_some("The trial has not finished"), "Rewrite");
        if let Some((system, _)) = trial.filter(|_| pressed) {
            out.document = document.id;
            out.edit("Make Unreal-compatible", Edit::ReplaceSystem(system.clone().into()));
        }
    }
}
