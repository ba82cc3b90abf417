//! Lists of diagnostics. Each leads to its place, and offers its fixes.

use egui::{Label, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, vec2};
use fuzzyforge::internal::model::Diagnostic;

use crate::editor::session::document::Document;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Icon, Named, icon_button, layout};

pub fn panel(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    layout::heading(ui, "Problems", |ui| {
        if icon_button(ui, Icon::Close, "Hide the problems").clicked() {
            out.command(Command::ToggleProblems);
        }
    });
    let mut problems: Vec<&Diagnostic> = document.problems().collect();
    problems.sort_by_key(|problem| problem.severity);
    ui.spacing_mut().item_spacing.y = 2.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show_rows(
        ui,
        ROW,
        problems.len().max(1),
        |ui, shown| match problems.get(shown) {
            Some(shown) => shown.iter().for_each(|problem| row(ui, document, problem, out)),
            None => drop(ui.weak("Nothing is wrong with this system")),
        },
    );
}

fn located(document: &Document, problem: &Diagnostic) -> String {
    layout::sentence(&document.system().message_as_typed(&problem.located(document.system())))
}

fn row(ui: &mut Ui, document: &Document, problem: &Diagnostic, out: &mut Outbox) {
    let message = located(document, problem);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    layout::highlight(ui, rect, &response, false);
    Icon::of(problem.severity).paint(
        ui.painter(),
        rect.left_center() + vec2(12.0, 0.0),
        colors(ui).severity(problem.severity),
    );
    let inside = &mut ui.new_child(UiBuilder::new().max_rect(rect.with_min_x(rect.left() + 26.0)));
    layout::labelled(inside, &message, |ui| fixes(ui, document, problem, out));
    if response.named(Role::Button, &format!("Go to: {message}")).clicked() {
        out.reveal(problem.place.clone());
    }
}

/// The first `most` diagnostics, with their messages whole. Says whether one was followed.
pub fn list(ui: &mut Ui, document: &Document, problems: &[&Diagnostic], most: usize, out: &mut Outbox) -> bool {
    let mut followed = false;
    for (index, problem) in problems.iter().enumerate().take(most) {
        let message = located(document, problem);
        let background = ui.painter().add(egui::Shape::Noop);
        let item = ui.scope_builder(UiBuilder::new().id_salt((problem.severity, index)).sense(Sense::click()), |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_top(|ui| {
                Icon::of(problem.severity).show(ui, vec2(14.0, 15.0), colors(ui).severity(problem.severity));
                ui.vertical(|ui| {
                    ui.add(Label::new(RichText::new(&message).small()).wrap());
                    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
                    ui.spacing_mut().interact_size.y = 20.0;
                    fixes(ui, document, problem, out);
                });
            });
        });
        let response = item.response.named(Role::Link, &format!("Go to: {message}"));
        if response.hovered() || response.has_focus() {
            ui.painter().set(
                background,
                egui::Shape::rect_filled(response.rect.expand(3.0), RADIUS, colors(ui).control.gamma_multiply(0.6)),
            );
        }
        if response.clicked() {
            out.reveal(problem.place.clone());
            followed = true;
        }
        ui.add_space(3.0);
    }
    if problems.len() > most {
        layout::hint(ui, format!("And {} more", problems.len() - most));
    }
    followed
}

/// A button for each of a diagnostic's fixes.
pub fn fixes(ui: &mut Ui, document: &Document, problem: &Diagnostic, out: &mut Outbox) {
    let is_finding = || {
        document
            .findings()
            .is_some_and(|findings| findings.diagnostics.as_ptr_range().contains(&std::ptr::from_ref(problem)))
    };
    // A fix that was worked out for an earlier state could undo what has been done since.
    let is_current = document.is_analysed() || !is_finding();
    for fix in &problem.fixes {
        let [caption, help] = [&fix.caption, &fix.describe()].map(|it| document.system().message_as_typed(it));
        if ui.button(&caption).on_hover_text(&help).clicked() && is_current {
            if help != caption {
                out.push(UiAction::Toast(help));
            }
            out.edit(&caption, fix.edit.clone());
        }
    }
}

/// A diagnostic in a box of its own, beside the thing that it is about.
pub fn banner(ui: &mut Ui, document: &Document, problem: &Diagnostic, out: &mut Outbox) {
    layout::banner(ui, problem.severity, &document.system().message_as_typed(&problem.message), |ui| {
        if !problem.fixes.is_empty() {
            ui.horizontal_wrapped(|ui| fixes(ui, document, problem, out));
        }
    });
}
