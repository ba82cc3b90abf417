//! Rewrites a system for Unreal's plugin, saying beforehand what that costs.

use egui::Ui;
use fuzzyforge::internal::export::{ExportReport, chain_for_unreal};
use fuzzyforge::internal::model::{Diagnostic, Edit, Severity, System};
use fuzzyforge::internal::project::Chain;

use super::{buttons, remarks, title};
use crate::editor::session::document::{Document, Version};
use crate::editor::session::{Derived, Jobs};
use crate::editor::ui::action::Outbox;
use crate::editor::ui::widgets::layout;

/// The height of a verdict and its list, which is fixed so that the buttons stay where they are.
const HEIGHT: f32 = 180.0;

#[derive(Default)]
pub struct UnrealDialog(Derived<Version, Result<(Chain, ExportReport), Vec<Diagnostic>>>);

impl UnrealDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, &format!("Make {} Unreal-compatible", document.name()));
        ui.weak("What the plugin lacks is put another way, or left out. Undo brings it back.");
        self.0.update(jobs, document.version(), |Version(now), _| {
            // The document keeps its preview, so the report must not list that as left out.
            let system = System { preview: None, ..System::clone(now.interface()) };
            chain_for_unreal(&now.members()[0].with_system(system).into())
        });
        let trial = self.0.answer(&document.version());
        let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), HEIGHT));
        let area = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        match (self.0.crash(), trial) {
            (Some(crash), _) => layout::crash_banner(area, crash),
            (_, None) => drop(area.weak("Trying the rewrite…")),
            (_, Some(Ok((_, cost)))) => {
                let severity = if cost.warnings() > 0 { Severity::Warning } else { Severity::Note };
                layout::banner(area, severity, &cost.summary(), |_| {});
                remarks::list(area, document, &cost.losses, out);
            }
            (_, Some(Err(refusals))) => {
                layout::banner(area, Severity::Error, "This cannot be rewritten as it is", |_| {});
                remarks::list(area, document, refusals, out);
            }
        }
        let disabled_reason = match trial {
            None => Some("The trial has not finished"),
            Some(Err(_)) => Some("Fix the errors first"),
            Some(Ok(_)) => None,
        };
        let pressed = buttons::confirm_unless(ui, disabled_reason, "Rewrite");
        if let Some(Ok((rewritten, _))) = trial.filter(|_| pressed) {
            out.document = document.id;
            out.edit("Make Unreal-compatible", Edit::ReplaceSystem(System::clone(rewritten.interface()).into()));
        }
    }
}
