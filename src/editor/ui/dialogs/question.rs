//! The session's questions, each of which stands between the user and losing something.

use std::time::SystemTime;

use egui::{Label, RichText, ScrollArea, Ui};
use fuzzyforge::internal::files::{Consent, Objection};
use fuzzyforge::internal::model::name;

use super::{buttons, title};
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::session::settings::Location;
use crate::editor::session::storage::{Abandoned, Destination, Order, Purpose, SavePlan};
use crate::editor::session::tuning::{Conflicts, TuningAction};
use crate::editor::session::{Question, Workspace};
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::layout;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    /// The way that loses nothing. Enter gives this answer.
    Keep,
    /// The way that may lose or replace something.
    GoAhead,
    Cancel,
}

const CANCEL: (&str, Answer) = ("Cancel", Answer::Cancel);

/// Asks the question in `open`, and takes it out once it is answered.
pub fn show(ui: &mut Ui, workspace: &Workspace, open: &mut Option<Question>, out: &mut Outbox) {
    let answer = open.as_ref().and_then(|question| ask(ui, workspace, question)).filter(|&it| it != Answer::Cancel);
    let Some(question) = open.take_if(|_| answer.is_some()) else { return };
    match (question, answer == Some(Answer::Keep)) {
        (Question::Unsaved { documents, then }, true) => {
            out.push(Action::Save(SavePlan::all(workspace, &documents, Some(then))));
        }
        (Question::Unsaved { then, .. }, false) => out.push(Action::Discard(then)),
        (Question::UnappliedTuning { document, then }, keeps) => {
            let apply = TuningAction::Apply(document, Conflicts::KeepMine);
            out.push(Action::Tuning(if keeps { apply } else { TuningAction::Discard(document) }));
            out.push(Action::Proceed(then));
        }
        (Question::SaveSystemsFirst { plan, .. }, _) => out.push(Action::Save(plan.with_systems())),
        (Question::Overwrite(plan), false) => {
            let path = plan.next().and_then(|id| workspace.get(id)?.path());
            path.into_iter().for_each(|path| out.push(Action::Save(plan.clone().replacing(path))));
        }
        (Question::SaveOver(plan, place, _), false) => out.push(Action::Save(plan.replacing(&place.path))),
        (Question::ExportOver(order, ..), true) => out.push(UiAction::Pick(order.elsewhere())),
        (Question::ExportOver(order, ..), false) => {
            out.push(Action::Export(Order { consent: Consent::Anything, ..order }))
        }
        (Question::Overwrite(plan) | Question::SaveOver(plan, ..) | Question::SaveFailed { plan, .. }, _) => {
            out.push(UiAction::Pick(Purpose::SaveAs(plan)))
        }
        (Question::AllowExports { document, targets, occasion }, _) => {
            out.push(Action::AllowExports(document, targets.into_iter().map(|it| it.file).collect(), occasion))
        }
        (Question::Recover(work), true) => out.push(Action::Recover(work)),
        (Question::Recover(work), false) => out.push(Action::DiscardRecovery(work)),
    }
}

fn ask(ui: &mut Ui, workspace: &Workspace, question: &Question) -> Option<Answer> {
    let names =
        |ids: &[DocumentId]| name::list(ids.iter().filter_map(|&id| workspace.get(id)).map(Document::title), "and");
    let save = |ids: &[DocumentId]| (if ids.len() > 1 { "Save all" } else { "Save" }, Answer::Keep);
    let elsewhere = ("Save elsewhere…", Answer::Keep);
    match question {
        Question::Unsaved { documents, .. } => {
            title(ui, "Save your changes?");
            ui.label(format!("The changes to {} will be lost unless you save them.", names(documents)));
            buttons::choose(ui, &[save(documents), ("Don't save", Answer::GoAhead), CANCEL])
        }
        Question::UnappliedTuning { document, .. } => {
            title(ui, "Apply the tuning?");
            ui.label(format!("What the tuner found for {} will be lost unless you apply it.", names(&[*document])));
            buttons::choose(ui, &[("Apply", Answer::Keep), ("Don't apply", Answer::GoAhead), CANCEL])
        }
        Question::SaveSystemsFirst { documents, .. } => {
            title(ui, "Save the systems first");
            ui.label(format!(
                "A scenario only names its systems' files, so {} must be saved before it.",
                names(documents)
            ));
            buttons::choose(ui, &[save(documents), CANCEL])
        }
        Question::Overwrite(plan) => {
            title(ui, &layout::sentence(&format!("{} has changed on disk", names(plan.next().as_slice()))));
            let path = plan.next().and_then(|id| workspace.get(id)?.path()).unwrap_or("its file".as_ref());
            ui.label(format!("Another program has written {} since you opened or saved it.", path.display()));
            ui.weak("Overwriting it loses that change.");
            buttons::choose(ui, &[elsewhere, ("Overwrite", Answer::GoAhead), CANCEL])
        }
        Question::SaveOver(_, place, objection) => replace(ui, place, objection, elsewhere),
        Question::ExportOver(_, place, objection) => replace(ui, place, objection, ("Export elsewhere…", Answer::Keep)),
        Question::SaveFailed { message, plan } => {
            title(ui, &layout::sentence(&format!("{} was not saved", names(plan.next().as_slice()))));
            ui.add(Label::new(message).selectable(true));
            ui.weak("Nothing was written there, and your changes are still open.");
            buttons::choose(ui, &[elsewhere, CANCEL])
        }
        Question::AllowExports { document, targets, .. } => {
            title(ui, "Write these files?");
            ui.label(format!(
                "{} remembers exports that you have not made from it on this computer:",
                names(&[*document])
            ));
            ScrollArea::vertical().max_height(200.0).auto_shrink([false, true]).show(ui, |ui| {
                for target in targets {
                    let replaces = if target.exists { " (replaces the file there)" } else { "" };
                    ui.label(RichText::new(format!("{target}{replaces}")).color(colors(ui).strong));
                }
            });
            buttons::choose(ui, &[("Don't write", Answer::Cancel), ("Allow", Answer::GoAhead)])
        }
        Question::Recover(abandoned) => recover(ui, abandoned),
    }
}

fn replace(ui: &mut Ui, place: &Destination, objection: &Objection, elsewhere: (&str, Answer)) -> Option<Answer> {
    title(ui, &format!("Replace {}?", name::excerpt(&place.file.file_name().unwrap_or_default().to_string_lossy())));
    ui.label(format!("{place} {objection}."));
    ui.weak("Replacing it cannot be undone.");
    buttons::choose(ui, &[elsewhere, ("Replace", Answer::GoAhead), CANCEL])
}

fn recover(ui: &mut Ui, abandoned: &Abandoned) -> Option<Answer> {
    title(ui, "Recover unsaved work?");
    ui.label("fuzzyforge stopped before these changes were saved. Recovering them changes no file.");
    ScrollArea::vertical().max_height(240.0).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (draft, written) in &abandoned.drafts {
            let source = match &draft.label.source {
                Some(Location::File(path)) => path.display().to_string(),
                Some(Location::Preset(_)) => format!("A copy of a built-in {}", draft.content.noun()),
                None => "Never saved".into(),
            };
            let left = |ui: &mut Ui| {
                ui.label(RichText::new(name::excerpt(&draft.label.name)).color(colors(ui).strong));
                layout::short_hint(ui, source);
            };
            layout::sides(ui, left, |ui| drop(layout::hint(ui, written.map(age).unwrap_or_default())));
        }
    });
    buttons::choose(ui, &[("Recover", Answer::Keep), ("Later", Answer::Cancel), ("Discard", Answer::GoAhead)])
}

fn age(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() as usize / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{} ago", name::count(minutes, "minute")),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
