//! Exports a system, saying beforehand what the format cannot hold.

use std::sync::Arc;

use egui::Ui;

use super::{buttons, report, title};
use crate::app::action::{Outbox, UiAction};
use crate::app::widgets::{choice, layout};
use crate::export::{Export, Target, export};
use crate::model::{Choice, Diagnostic, Severity};
use crate::session::document::{Document, Version};
use crate::session::storage::{Payload, Purpose};
use crate::session::{Derived, Jobs};

#[derive(Default)]
pub struct ExportDialog {
    trial: Derived<(Version, Target), Result<Export, Vec<Diagnostic>>>,
}

impl ExportDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, &format!("Export {}", document.name()));
        // The format outlives the dialog, since the next export is likely to be of the same kind.
        let key = egui::Id::unique("export format");
        let mut target: Target = ui.data(|data| data.get_temp(key)).unwrap_or_default();
        ui.horizontal(|ui| {
            target = choice(ui, "Format", target, Target::ALL, 200.0).unwrap_or(target);
            ui.data_mut(|data| data.insert_temp(key, target));
            ui.add(egui::Label::new(egui::RichText::new(target.help()).small().weak()).truncate());
        });
        let (question, name) = ((document.version(), target), document.name());
        self.trial
            .update(jobs, question.clone(), move |(Version(now), target), _| export(now.interface(), &name, target));
        let trial = self.trial.answer(&question);
        report::area(ui, |ui| match (self.trial.crash(), trial) {
            (Some(crash), _) => layout::banner(ui, Severity::Error, &crash.to_string(), |_| {}),
            (_, None) => drop(ui.weak("Trying the export…")),
            (_, Some(Ok(export))) => report::show(ui, document, &export.report, out),
            (_, Some(Err(refusals))) => {
                layout::banner(ui, Severity::Error, "This system cannot be exported as it is", |_| {});
                report::list(ui, document, refusals, out);
            }
        });
        let ready = trial.and_then(|trial| trial.as_ref().ok());
        let disabled_reason = if trial.is_none() { "The trial has not finished" } else { "Fix the errors first" };
        let pressed = buttons::confirm_unless(ui, ready.is_none().then_some(disabled_reason), "Export…");
        if let Some(ready) = ready.filter(|_| pressed) {
            out.push(UiAction::Pick(Purpose::Export(payload(document, target, ready.text.clone()))));
        }
    }
}

fn payload(document: &Document, target: Target, text: String) -> Arc<Payload> {
    let system = document.system().clone();
    let contents = move |stem: &str, _: &_| match target {
        // The names in generated code follow the file's.
        Target::C | Target::Rust => {
            export(&system, stem, target).map(|export| export.text.into()).map_err(|refusals| refusals[0].to_string())
        }
        _ => Ok(text.clone().into()),
    };
    Payload::new(document.name(), target.extension(), contents)
}
