//! Asks what to call a new system in a project. The name is that of its file, and wires go by it.

use egui::{TextEdit, Ui};
use fuzzyforge::internal::model::name;

use super::{buttons, title};
use crate::editor::session::Workspace;
use crate::editor::session::document::Document;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::layout;

pub fn show(ui: &mut Ui, workspace: &Workspace, project: &Document, text: &mut String, out: &mut Outbox) {
    title(ui, &format!("New system in {}", project.name()));
    let field = TextEdit::singleline(text).hint_text("Its name, such as Threat").desired_width(f32::INFINITY).margin(6);
    let response = ui.add(field).accessible_name("Name of the system");
    let wanted = text.trim();
    let is_taken =
        workspace.unused_name(wanted) != wanted || project.project().is_some_and(|it| it.find(wanted).is_some());
    let fault = name::fault(wanted).or(is_taken.then(|| "something of that name is open already".into()));
    if ui.memory(|memory| memory.focused().is_none()) && fault.is_some() {
        response.request_focus();
    }
    match fault.as_ref().filter(|_| !wanted.is_empty()) {
        Some(fault) => ui.label(egui::RichText::new(layout::sentence(fault)).small().color(colors(ui).error)),
        None => layout::hint(ui, "It is saved beside the project, as a file of this name."),
    };
    if buttons::confirm_unless(ui, fault.is_some().then_some("Type a name first"), "Create") {
        out.push(Action::NewMember(project.id, wanted.to_owned()));
        out.command(Command::ShowVariables);
    }
}
