//! Modal dialogs. One is on show at a time.

mod buttons;
mod delete;
mod export;
mod extract;
mod figure;
mod gallery;
mod help;
mod learn;
mod log_fit;
mod loop_form;
mod move_gains;
mod new_member;
mod new_system;
mod palette;
mod partition;
mod paste;
mod path;
mod question;
mod remarks;
mod report;
mod rule_table;
mod tidy;
mod unreal;
mod widen;

pub use export::ExportDialog;
pub use figure::{FigureDialog, image};
pub use help::Help;
pub use loop_form::LoopForm;
pub use palette::Palette;
pub use partition::PartitionDialog;
pub use path::PathDialog;
pub use rule_table::RuleTableDialog;

use egui::{Id, Modal, RichText, Ui};

use super::action::{Action, Outbox};
use super::theme::colors;
use super::widgets::layout::sentence;
use crate::editor::authoring::template::TemplateKind;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::session::editing::{Broken, Step};
use crate::editor::session::{Question, Session};

pub enum Dialog {
    Failure {
        title: &'static str,
        message: String,
    },
    /// A question from the session, which is taken out when the user answers.
    Question(Option<Question>),
    /// The dialog for a project's new system: the project, and the name so far.
    NewMember(DocumentId, String),
    Delete {
        document: DocumentId,
        step: Step,
        broken: Broken,
    },
    NewSystem(Box<new_system::NewSystem>),
    Gallery(gallery::Gallery),
    /// The dialog that learns a system from a table. The session keeps its state.
    Learn,
    /// The dialog that fits a plant to a log. The session keeps its state.
    LogFit,
    RuleTable(Box<RuleTableDialog>),
    Tidy(DocumentId, Box<tidy::TidyDialog>),
    Extract(Box<extract::ExtractDialog>),
    Report(DocumentId, Box<report::ReportDialog>),
    Partition(PartitionDialog),
    Widen(DocumentId, Box<widen::WidenDialog>),
    PasteRules(DocumentId, String),
    Export(DocumentId, Box<ExportDialog>),
    Unreal(DocumentId, Box<unreal::UnrealDialog>),
    MoveGains(Box<move_gains::MoveGainsDialog>),
    ImportReport(DocumentId),
    Loop(Box<LoopForm>),
    Path(PathDialog),
    Palette(Palette),
    Help(Help),
    Figure(DocumentId, Box<FigureDialog>),
}

impl Dialog {
    /// The dialog for a new system, with one template chosen.
    pub fn new_system(kind: TemplateKind) -> Self {
        Self::NewSystem(new_system::NewSystem::new(kind).into())
    }

    /// The dialog that extracts a document's selected rules.
    pub fn extract(session: &Session, document: &Document) -> Self {
        Self::Extract(extract::ExtractDialog::new(session, document).into())
    }

    /// Whether the dialog refers to parts of this document by their places, which an edit may change.
    pub fn has_indices_into(&self, id: DocumentId) -> bool {
        match self {
            Self::Delete { document, .. } | Self::Partition(PartitionDialog { document, .. }) => *document == id,
            Self::Extract(dialog) => dialog.document == id,
            _ => false,
        }
    }

    fn width(&self) -> f32 {
        match self {
            Self::Delete { .. } | Self::PasteRules(..) | Self::Help(Help::Shortcuts | Help::RuleLanguage) => 680.0,
            Self::NewSystem(_) | Self::Gallery(_) | Self::Learn | Self::Tidy(..) | Self::Export(..) => 760.0,
            Self::LogFit | Self::Loop(_) | Self::Figure(..) => 860.0,
            Self::Path(_)
            | Self::Report(..)
            | Self::RuleTable(_)
            | Self::Question(Some(Question::Recover(_)))
            | Self::Unreal(..)
            | Self::MoveGains(_)
            | Self::ImportReport(_) => 560.0,
            _ => 460.0,
        }
    }

    /// Draws the contents, which close the dialog with `ui.close()`.
    fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Outbox) {
        let (workspace, jobs) = (session.workspace(), session.jobs());
        let about = |ui: &mut Ui, id: &DocumentId, show: &mut dyn FnMut(&mut Ui, &Document)| match workspace.get(*id) {
            Some(document) => show(ui, document),
            None => ui.close(),
        };
        match self {
            Self::Failure { title: heading, message } => {
                title(ui, heading);
                ui.add(egui::Label::new(sentence(message)).selectable(true));
                buttons::close(ui, "OK");
            }
            Self::Question(question) => question::show(ui, workspace, question, out),
            Self::NewMember(project, text) => {
                about(ui, project, &mut |ui, it| new_member::show(ui, workspace, it, text, out))
            }
            Self::Delete { document, step, broken } => {
                about(ui, document, &mut |ui, it| delete::show(ui, it, step, broken, out))
            }
            Self::NewSystem(dialog) => dialog.show(ui, out),
            Self::Gallery(gallery) => gallery.show(ui, out),
            Self::Learn => match session.learning() {
                Some(learning) => learn::show(ui, learning, out),
                None => ui.close(),
            },
            Self::LogFit => match session.log_fitting() {
                Some(fitting) => log_fit::show(ui, fitting, out),
                None => ui.close(),
            },
            Self::RuleTable(dialog) => dialog.show(ui, out),
            Self::Tidy(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, jobs, out)),
            Self::Report(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, jobs, out)),
            Self::Widen(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, out)),
            Self::Extract(dialog) => dialog.show(ui, session, out),
            Self::Partition(dialog) => dialog.show(ui, workspace, out),
            Self::PasteRules(document, text) => about(ui, document, &mut |ui, it| paste::show(ui, it, text, out)),
            Self::Export(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, jobs, out)),
            Self::Unreal(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, it, jobs, out)),
            Self::ImportReport(document) => about(ui, document, &mut |ui, it| remarks::of_import(ui, it, out)),
            Self::Loop(form) => form.show(ui, session, out),
            Self::MoveGains(dialog) => dialog.show(ui, session, out),
            Self::Path(dialog) => dialog.show(ui, out),
            Self::Palette(palette) => palette.show(ui, out),
            Self::Figure(document, dialog) => about(ui, document, &mut |ui, it| dialog.show(ui, session, it, out)),
            Self::Help(help) => help.show(ui),
        }
    }
}

pub fn show(ui: &Ui, dialogs: &mut Vec<Dialog>, session: &Session, out: &mut Outbox) {
    let Some(dialog) = dialogs.last_mut() else {
        return;
    };
    let id = Id::unique(("dialog", std::mem::discriminant(dialog)));
    // Anchored by its top, so that it does not jump when its contents grow.
    let top = egui::vec2(0.0, (ui.content_rect().height() - 560.0).max(40.0) * 0.5);
    let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, top);
    let modal = Modal::new(id).area(area).frame(egui::Frame::window(ui.style())).show(ui.ctx(), |ui| {
        ui.set_width(dialog.width().min(ui.content_rect().width() - 56.0));
        dialog.show(ui, session, out);
    });
    // A stray click beside the dialog must not throw away what was typed into it.
    let keeps_text = matches!(
        dialog,
        Dialog::PasteRules(..) | Dialog::NewSystem(_) | Dialog::Learn | Dialog::LogFit | Dialog::Loop(_)
    ) && modal.backdrop_response.clicked();
    if modal.should_close() && !keeps_text {
        match dialogs.pop() {
            Some(Dialog::Learn) => out.push(Action::EndLearning),
            Some(Dialog::LogFit) => out.push(Action::EndLogFit),
            _ => {}
        }
        ui.request_repaint();
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(colors(ui).strong));
    ui.add_space(4.0);
}

/// A name that was typed for a new system, made fit to be a file's stem. An empty one gives `otherwise`.
fn file_stem(typed: &str, otherwise: &str) -> String {
    let name = typed.trim().replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    if name.is_empty() { otherwise.into() } else { name }
}
