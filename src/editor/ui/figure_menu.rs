//! The items with which any plot becomes a figure.

use egui::Ui;

use super::action::{Outbox, UiAction};
use super::command::Command;
use crate::editor::session::figures::FigureChoice;

/// Adds Copy image and Export figure to a context menu.
pub fn figure_menu(ui: &mut Ui, choice: FigureChoice, out: &mut Outbox) {
    if ui.button("Copy image").clicked() {
        out.push(UiAction::CopyFigure { choice, marks_probe: None });
    }
    if ui.button(Command::ExportFigure.caption()).clicked() {
        out.push(UiAction::ExportFigure(choice));
    }
}
