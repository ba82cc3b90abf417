//! The status bar: problems, messages and, for those who ask, whether Unreal can load the system.

use egui::{Button, Popup, RichText, ScrollArea, Ui, vec2};
use fuzzyforge::internal::export::UnrealCheck;
use fuzzyforge::internal::model::{Place, Severity, name};

use crate::editor::session::Session;
use crate::editor::session::document::Document;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Icon, layout};

pub fn show(ui: &mut Ui, session: &Session, toast: Option<&str>, out: &mut Outbox) {
    let document = session.workspace().active();
    let (mut toggled, mut shows_game) = (false, false);
    let left = |ui: &mut Ui| {
        toggled = document.is_some_and(|document| problems(ui, document).clicked());
        if let Some((words, clients)) = super::game::status(ui, session.live_link()) {
            shows_game = item(ui, Icon::Link, colors(ui).good, &words).on_hover_text(clients).clicked();
        }
        if let Some(message) = toast {
            ui.add_space(8.0);
            ui.add(egui::Label::new(RichText::new(message).small().color(colors(ui).accent)).truncate());
        }
    };
    layout::sides(ui, left, |ui| match (&session.storage().export, document.filter(|it| it.is_system())) {
        _ if let Some(unpacking) = session.unpacking() => {
            if progress(ui, unpacking.job.fraction(), "Opening") {
                out.push(Action::StopUnpacking);
            }
        }
        (Some(export), _) => {
            if progress(ui, export.job.fraction(), "Exporting") {
                out.push(Action::StopExport);
            }
        }
        (None, Some(document)) if session.settings.checks_unreal => compatibility(ui, document, out),
        (None, _) => {}
    });
    if shows_game {
        out.command(Command::ShowGame);
    }
    if toggled {
        out.command(Command::ToggleProblems);
    }
}

/// Shows how far some work has got, and says whether it is to be stopped.
fn progress(ui: &mut Ui, fraction: f64, remark: &str) -> bool {
    ui.allocate_ui(vec2(260.0, ui.available_height()), |ui| layout::progress(ui, fraction, remark)).inner
}

fn item(ui: &mut Ui, icon: Icon, color: egui::Color32, text: &str) -> egui::Response {
    let room = egui::Atom { size: Some(vec2(12.0, 12.0)), ..Default::default() };
    let response = ui.add(Button::new((room, RichText::new(text).small())).frame_when_inactive(false));
    icon.paint(ui.painter(), response.rect.left_center() + vec2(12.0, 0.0), color);
    response
}

fn problems(ui: &mut Ui, document: &Document) -> egui::Response {
    let colors = colors(ui);
    let counts =
        [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (severity, document.count(severity)));
    let shown = counts.iter().filter(|&&(severity, count)| severity != Severity::Note || count > 0);
    let text: Vec<String> = shown.map(|(severity, count)| name::count(*count, &severity.to_string())).collect();
    let (icon, color) = match counts[..2].iter().find(|(_, count)| *count > 0) {
        Some(&(severity, _)) => (Icon::of(severity), colors.severity(severity)),
        None => (Icon::Check, colors.good),
    };
    // Until the findings catch up with an edit, the counts are not to be trusted.
    let is_current = (document.is_analysed() || document.analysis_crash().is_some())
        && document.verdicts().are_settled(&document.version());
    let (color, text) =
        if is_current { (color, text.join(" · ")) } else { (colors.weak, text.join(" · ") + " · checking…") };
    item(ui, icon, color, &text).on_hover_text("Show or hide the problems")
}

fn compatibility(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    const MAX_LISTED: usize = 200;
    let (colors, UnrealCheck { obstacles, cautions }) = (colors(ui), document.unreal_check());
    let response = match (obstacles.first(), cautions.first()) {
        (Some(first), _) => item(ui, Icon::Note, colors.warning, &format!("Not for Unreal: {}", first.what)),
        _ if document.count(Severity::Error) > 0 => return,
        (None, Some(first)) => item(ui, Icon::Note, colors.warning, &format!("Check for Unreal: {}", first.what)),
        (None, None) => item(ui, Icon::Check, colors.good, "Unreal-compatible"),
    };
    Popup::menu(&response).width(340.0).show(|ui| {
        ui.set_width(340.0);
        if obstacles.is_empty() && cautions.is_empty() {
            ui.label("Unreal's Fuzzy Logic plugin can load this system's file.");
            return;
        }
        let mut entry = |ui: &mut Ui, what: &str, place: &Place| {
            let words = place.describe(document.system()).unwrap_or("settings".into());
            if ui.add(Button::new(layout::sentence(what)).shortcut_text(words)).clicked() {
                out.reveal(place.clone());
            }
        };
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            if !obstacles.is_empty() {
                ui.label("This system uses features that Unreal's plugin lacks:");
                ui.scope(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    obstacles.iter().take(MAX_LISTED).for_each(|it| entry(ui, &it.what, &it.place));
                });
            }
            for (index, alike) in cautions.chunk_by(|a, b| a.what == b.what).enumerate() {
                if index > 0 || !obstacles.is_empty() {
                    ui.separator();
                }
                ui.scope(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    alike.iter().take(MAX_LISTED).for_each(|it| entry(ui, it.what, &it.place));
                    // A menu would justify the lines.
                    ui.vertical(|ui| ui.weak(format!("{}.", layout::sentence(alike[0].advice))));
                });
            }
        });
        if !obstacles.is_empty() {
            ui.separator();
            if ui.button(Command::MakeUnrealCompatible.caption()).clicked() {
                out.command(Command::MakeUnrealCompatible);
            }
        }
    });
}
