//! The ways to begin something of one's own, for as long as only examples are open.

use egui::{Button, Ui, vec2};

use crate::editor::authoring::template::TemplateKind;
use crate::editor::session::Workspace;
use crate::editor::session::document::Origin;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{ROW, colors};

#[derive(Clone, Copy)]
enum Start {
    Template(TemplateKind),
    Command(Command),
}

/// The ways to begin, each with its caption and where it leads.
const STARTS: [(Start, &str, &str); 7] = [
    (Start::Command(Command::NewBlank), "A blank system", "Add your own inputs, sets and rules"),
    (Start::Template(TemplateKind::Rating), "A rating…", "Combine several qualities into one score"),
    (Start::Command(Command::NewLoop), "A controller…", "Close a loop around your plant, tune it and export C"),
    (Start::Command(Command::FitLog), "From a plant's log…", "Fit a plant to a step test, and control it"),
    (Start::Template(TemplateKind::Decision), "A game enemy…", "Watch it fight, then put it in your game"),
    (Start::Command(Command::Learn), "From a table…", "Learn rules from a workbook or a CSV file"),
    (Start::Command(Command::Open), "From a file…", "MATLAB's .fis, type-2 too, or .fcl, .fll and presets"),
];

/// Whether nothing of the user's own is open.
pub fn are_wanted(workspace: &Workspace) -> bool {
    workspace.listed().iter().all(|(document, _)| matches!(document.origin(), Origin::Preset(_)))
}

/// Draws a button for each way to begin.
pub fn show(ui: &mut Ui, out: &mut Outbox) {
    for (start, caption, detail) in STARTS {
        if link(ui, caption, detail) {
            out.push(match start {
                Start::Template(kind) => UiAction::NewSystem(kind),
                Start::Command(command) => UiAction::Command(command),
            });
        }
    }
}

/// Draws the button that opens the gallery.
pub fn examples(ui: &mut Ui, out: &mut Outbox) {
    if link(ui, Command::Examples.caption(), "A tipper, three enemies, a turret, a swarm and control loops") {
        out.command(Command::Examples);
    }
}

/// A line that says where it leads: beside it if there is room, or in its tooltip. Says whether it was clicked.
fn link(ui: &mut Ui, caption: &str, detail: &str) -> bool {
    let button = Button::new(egui::RichText::new(caption).color(colors(ui).accent));
    let button = button.frame_when_inactive(false).truncate().min_size(vec2(ui.available_width(), ROW - 2.0));
    let has_room = ui.available_width() > 420.0;
    if has_room { ui.add(button.shortcut_text(detail)) } else { ui.add(button).on_hover_text(detail) }.clicked()
}
