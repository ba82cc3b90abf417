//! Modal dialogs. One is on show at a time.

mod confirm;
mod export;
mod help;
mod palette;
mod partition;
mod paste;
mod path;
mod plots;
mod recover;
mod report;
mod unreal;

use egui::{Align, Id, Key, Layout, Modal, RichText, Ui};

pub use help::Help;
pub use palette::Palette;
pub use partition::PartitionDialog;
pub use path::PathDialog;

use super::action::Outbox;
use super::document::{Document, DocumentId};
use super::editing::Subject;
use super::storage::{Abandoned, Next};
use super::svg::Plot;
use super::theme::colors;
use super::widgets::layout::sentence;
use super::widgets::primary_button;
use super::workspace::Workspace;

pub enum Dialog {
    Failure {
        title: String,
        message: String,
    },
    SaveFailed {
        document: DocumentId,
        message: String,
        next: Next,
    },
    Overwrite {
        document: DocumentId,
        next: Next,
    },
    Unsaved {
        documents: Vec<DocumentId>,
        next: Next,
    },
    /// The work is taken out when the user answers.
    Recover(Option<Abandoned>),
    Delete {
        document: DocumentId,
        subject: Subject,
        rules: Vec<usize>,
    },
    Partition(PartitionDialog),
    PasteRules(DocumentId, String),
    Export(DocumentId, Box<export::ExportDialog>),
    Unreal(DocumentId, Box<unreal::UnrealDialog>),
    ImportReport(DocumentId),
    Path(PathDialog),
    Palette(Palette),
    Help(Help),
    ChoosePlot,
}

impl Dialog {
    pub fn failure(title: &str, message: impl ToString) -> Self {
        Self::Failure { title: title.into(), message: message.to_string() }
    }

    /// Whether it refers to parts of this document by their places, which an edit may change.
    pub fn has_indices_into(&self, id: DocumentId) -> bool {
        match self {
            Self::Delete { document, .. } | Self::Partition(PartitionDialog { document, .. }) => *document == id,
            _ => false,
        }
    }

    fn width(&self) -> f32 {
        match self {
            Self::Delete { .. } | Self::PasteRules(..) | Self::Help(Help::Shortcuts | Help::RuleLanguage) => 680.0,
            Self::Path(_) | Self::Recover(_) | Self::Export(..) | Self::Unreal(..) | Self::ImportReport(_) => 560.0,
            _ => 460.0,
        }
    }

    /// Draws the contents, which close the dialog with `ui.close()`.
    fn show(&mut self, ui: &mut Ui, workspace: &Workspace, plots: &[Plot], out: &mut Outbox) {
        let about = |ui: &mut Ui, id: &DocumentId, show: &mut dyn FnMut(&mut Ui, &Document)| match workspace.get(*id) {
            Some(document) => show(ui, document),
            None => ui.close(),
        };
        match self {
            Self::Failure { title: heading, message } => {
                title(ui, heading);
                ui.add(egui::Label::new(sentence(message)).selectable(true));
                buttons(ui, "OK", &[]);
            }
            Self::SaveFailed { document, message, next } => confirm::save_failed(ui, *document, message, *next, out),
            Self::Unsaved { documents, next } => confirm::unsaved(ui, workspace, documents, *next, out),
            Self::Overwrite { document, next } => {
                about(ui, document, &mut |ui, it| confirm::overwrite(ui, it, *next, out))
            }
            Self::Recover(abandoned) => recover::show(ui, abandoned, out),
            Self::Delete { document, subject, rules } => {
                about(ui, document, &mut |ui, it| confirm::delete(ui, it, *subject, rules, out))
            }
            Self::Partition(dialog) => dialog.show(ui, workspace, out),
            Self::PasteRules(document, text) => about(ui, document, &mut |ui, it| paste::show(ui, it, text, out)),
            Self::Export(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, out)),
            Self::Unreal(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, out)),
            Self::ImportReport(document) => about(ui, document, &mut |ui, it| report::of_import(ui, it, out)),
            Self::Path(dialog) => dialog.show(ui, out),
            Self::Palette(palette) => palette.show(ui, out),
            Self::ChoosePlot => plots::show(ui, plots, out),
            Self::Help(help) => help.show(ui),
        }
    }
}

pub fn show(ui: &Ui, dialogs: &mut Vec<Dialog>, workspace: &Workspace, plots: &[Plot], out: &mut Outbox) {
    let Some(dialog) = dialogs.last_mut() else {
        return;
    };
    let id = Id::unique(("dialog", std::mem::discriminant(dialog)));
    // Anchored by its top, so that it does not jump when its contents grow.
    let top = egui::vec2(0.0, (ui.content_rect().height() - 560.0).max(40.0) * 0.5);
    let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, top);
    let modal = Modal::new(id).area(area).frame(egui::Frame::window(ui.style())).show(ui.ctx(), |ui| {
        ui.set_width(dialog.width());
        dialog.show(ui, workspace, plots, out);
    });
    // A stray click beside the dialog must not throw away what was typed into it.
    let keeps_text = matches!(dialog, Dialog::PasteRules(..)) && modal.backdrop_response.clicked();
    if modal.should_close() && !keeps_text {
        dialogs.pop();
        ui.request_repaint();
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(colors(ui).strong));
    ui.add_space(4.0);
}

/// The row of buttons at a dialog's foot. Each closes it; returns the caption of the one pressed.
/// Enter presses the main one unless something else has the keyboard.
fn buttons<'a>(ui: &mut Ui, main: &'a str, others: &[&'a str]) -> Option<&'a str> {
    buttons_unless(ui, None, main, others)
}

/// As [`buttons`], with the main one disabled while there is a `hindrance`.
fn buttons_unless<'a>(ui: &mut Ui, hindrance: Option<&str>, main: &'a str, others: &[&'a str]) -> Option<&'a str> {
    let entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    let mut pressed = None;
    ui.add_space(8.0);
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        let button = ui.add_enabled_ui(hindrance.is_none(), |ui| primary_button(ui, main)).inner;
        let clicked = button.on_disabled_hover_text(hindrance.unwrap_or_default()).clicked();
        if clicked || (entered && hindrance.is_none() && !ui.is_sizing_pass()) {
            pressed = Some(main);
        }
        pressed = others.iter().copied().filter(|&caption| ui.button(caption).clicked()).last().or(pressed);
    });
    if pressed.is_some() {
        ui.close();
    }
    pressed
}
