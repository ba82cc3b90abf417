//! What has changed since the saved version, or since another file, and where the results changed most.

use egui::{Label, RichText, Role, Sense, Ui, UiBuilder};
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::diff::{Change, Difference};
use fuzzyforge::internal::model::Place;
use fuzzyforge::internal::proof::{Effort, point_in_words};

use crate::editor::session::Derived;
use crate::editor::session::document::Version;
use crate::editor::ui::action::Action;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{RADIUS, colors};
use crate::editor::ui::widgets::{Named, dropdown, layout};

const MAX_LISTED: usize = 200;
/// The window compares with less effort than the command, so that the answer follows an edit within a moment.
const EFFORT: Effort = Effort(Effort::FULL.0 / 6);

/// The difference between an earlier version and the present one.
pub type Comparison = Derived<[Version; 2], Difference>;

/// Shows the comparison. Returns the quantity whose change was picked, if one was.
pub fn show(ui: &mut Ui, comparison: &mut Comparison, scene: &mut Scene<'_>) -> Option<Quantity> {
    let document = scene.document;
    let shown = document.other_version.as_ref().map_or("the saved version", |(name, _)| name);
    dropdown(ui, "Version to compare with", format!("Since {shown}"), Some(ui.available_width()), |ui| {
        if ui.selectable_label(document.other_version.is_none(), "The saved version").clicked() {
            scene.out.push(Action::CompareWithSaved(document.id));
        }
        if ui.selectable_label(false, "Another file…").clicked() {
            scene.out.command(Command::CompareWithFile);
        }
    });
    let question = [document.earlier_version(), document.version()];
    comparison.update(scene.session.jobs(), question.clone(), |[old, new], progress| {
        Difference::of(&old.0, &new.0, EFFORT, progress)
    });
    comparison.crash().into_iter().for_each(|crash| layout::crash_banner(ui, crash));
    let Some(([_, new], difference)) = comparison.latest().filter(|([old, _], _)| *old == question[0]) else {
        ui.weak("Comparing…");
        return None;
    };
    // What is listed may be for the design as it was a moment ago, whose places can mean other things.
    let is_current = *new == question[1];
    ui.multiply_opacity(if is_current { 1.0 } else { 0.6 });
    if difference.changes.is_empty() {
        layout::hint(
            ui,
            "Nothing has changed. After an edit, this lists it, and the plot shows where the results moved.",
        );
        return None;
    }

    list(ui, "Requirements", &difference.verdicts, is_current, scene);
    layout::menu_heading(
        ui,
        if difference.has_other_controller { "Results, without the controller" } else { "Results" },
    );
    let decisions = difference
        .decisions
        .iter()
        .map(|it| (it.words(&new.0), it.example.as_ref().map(|it| &it.at), Quantity::Winner(it.decision)));
    let outputs = difference
        .outputs
        .iter()
        .map(|it| (it.words(&new.0), (it.largest > 0.0).then_some(&it.at), Quantity::Output(it.output)));
    let (moved, still): (Vec<_>, Vec<_>) = decisions.chain(outputs).partition(|(_, at, _)| at.is_some());
    let mut picked = None;
    for (words, at, quantity) in
        moved.iter().take(MAX_LISTED).filter_map(|(words, at, quantity)| Some((words, (*at)?, quantity)))
    {
        let place = format!("At {}", point_in_words(&difference.inputs, at));
        if entry(ui, words, Some(&place), true) && is_current {
            scene.out.reveal(Place::Point(at[..new.0.input_names().len()].to_vec()));
            picked = Some(*quantity);
        }
    }
    match (moved.is_empty(), still.len()) {
        (true, 0) => drop(layout::hint(ui, "The two have no output in common")),
        (true, _) => drop(layout::hint(ui, "No result was found to change")),
        (false, 0) => {}
        (false, _) => drop(layout::hint(ui, "No other result was found to change")),
    }

    list(ui, "Edits", &difference.changes, is_current, scene);
    picked
}

/// Some changes under a heading. Each leads to its place, if the list `is_current`.
fn list(ui: &mut Ui, heading: &str, changes: &[Change], is_current: bool, scene: &mut Scene<'_>) {
    if !changes.is_empty() {
        layout::menu_heading(ui, heading);
    }
    for change in changes.iter().take(MAX_LISTED) {
        let words = layout::sentence(&scene.document.system().message_as_typed(&change.words));
        if let (true, Some(place)) = (entry(ui, &words, None, change.place.is_some()) && is_current, &change.place) {
            scene.out.reveal(place.clone());
        }
    }
    if changes.len() > MAX_LISTED {
        layout::hint(ui, format!("And {} more, which the diff command lists", changes.len() - MAX_LISTED));
    }
}

/// A sentence and a quieter one below it. Says whether it was clicked.
fn entry(ui: &mut Ui, words: &str, detail: Option<&str>, is_link: bool) -> bool {
    let background = ui.painter().add(egui::Shape::Noop);
    let item = ui.scope_builder(UiBuilder::new().sense(if is_link { Sense::click() } else { Sense::hover() }), |ui| {
        ui.set_width(ui.available_width());
        (ui.style_mut().interaction.selectable_labels, ui.spacing_mut().item_spacing.y) = (false, 1.0);
        ui.add(Label::new(RichText::new(words).small()).wrap());
        detail.into_iter().for_each(|detail| drop(layout::hint(ui, detail)));
    });
    ui.add_space(3.0);
    if !is_link {
        return false;
    }
    let response = item.response.named(Role::Link, &format!("Go to: {words}"));
    if response.hovered() || response.has_focus() {
        let tint = colors(ui).control.gamma_multiply(0.6);
        ui.painter().set(background, egui::Shape::rect_filled(response.rect.expand(3.0), RADIUS, tint));
    }
    response.clicked()
}
