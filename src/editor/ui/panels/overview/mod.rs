//! The Overview tab: every variable's sets above, and the rules and the surface below, all live and editable.

mod cards;
mod variable;

use egui::{Frame, Rect, ScrollArea, Ui};
use fuzzyforge::internal::model::{Side, VariableId};

use super::{Scene, Views, analysis, rules, sets};
use crate::editor::session::document::{DocumentId, Part};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{MARGIN, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{layout, primary_button};

/// The least width that the rules, and a variable's table, can be read in.
const LEAST_RULES_WIDTH: f32 = 330.0;
const LEAST_TABLE_WIDTH: f32 = 460.0;
const LEAST_SURFACE_WIDTH: f32 = 200.0;
/// The height of one row of cards, and of a few rules below it.
const LEAST_HEIGHT: f32 = 240.0;

#[derive(Default)]
pub struct State {
    /// The document whose selected variable is being edited, in the place of the rules.
    edited: Option<DocumentId>,
}

impl State {
    /// Whether the rules are on show, rather than a variable's table.
    pub fn shows_rules(&self, document: DocumentId) -> bool {
        self.edited != Some(document)
    }
}

pub fn show(ui: &mut Ui, views: &mut Views, scene: &mut Scene<'_>) {
    let document = scene.document;
    let Some(selected) = document.selection.variable else { return empty(ui, scene) };
    let latest = document.selection.latest;
    let is_asked_for = |request| scene.requests.contains(&request);
    if latest == Part::Rule && (is_asked_for(ViewRequest::Rename) || is_asked_for(ViewRequest::ScrollToSelection)) {
        views.overview.edited = None;
    } else if is_asked_for(ViewRequest::Rename) {
        views.overview.edited = Some(document.id);
    }

    Frame::NONE.inner_margin(egui::Margin { top: 6, ..egui::Margin::same(MARGIN) }).show(ui, |ui| {
        layout::heading(ui, "Variables", |ui| {
            scene.add_button(ui, Command::AddOutput);
            scene.add_button(ui, Command::AddInput);
        });
        // In a tab too short for all of its parts, the whole of it scrolls.
        let size = ui.available_size().max(egui::vec2(0.0, LEAST_HEIGHT));
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let (_, whole) = ui.allocate_space(size);
            parts(ui, whole, views, selected, scene);
        });
    });
}

fn parts(ui: &mut Ui, whole: Rect, views: &mut Views, selected: VariableId, scene: &mut Scene<'_>) {
    let (document, system, latest) = (scene.document, scene.document.system(), scene.document.selection.latest);
    let is_editing = !views.overview.shows_rules(document.id);
    let grid = cards::Grid::new(system, whole.size());
    let (upper, lower) = layout::split_down(whole, grid.height);
    let edited = is_editing.then_some(selected);
    let toggled: Option<VariableId> = scene.for_part(latest != Part::Rule, |scene| {
        grid.show(&mut layout::child(ui, upper, "cards"), &mut views.sets, edited, scene)
    });
    if let Some(id) = toggled {
        views.overview.edited = (edited != Some(id)).then_some(document.id);
    }

    let table_width = edited.and_then(|id| system.variable(id)).map(sets::table::least_width);
    let least = table_width.map_or(LEAST_RULES_WIDTH, |width| LEAST_TABLE_WIDTH.max(width + 2.0 * layout::GAP));
    let spare = lower.width() - layout::GAP - least;
    let width = (lower.width() * 0.44).min(lower.height() * 1.5).max(LEAST_SURFACE_WIDTH).min(spare);
    let has_surface = width >= LEAST_SURFACE_WIDTH
        && !system.rules.is_empty()
        && Side::BOTH.iter().all(|&side| !system.side(side).is_empty());
    let (left, right) = layout::split(lower, lower.width() - if has_surface { width + layout::GAP } else { 0.0 });
    if scene.requests.contains(&ViewRequest::Rename) {
        ui.scroll_to_rect(lower, None);
    }
    if is_editing {
        let ui = &mut layout::child(ui, left, "variable");
        if variable::show(ui, &mut views.variables, selected, scene) {
            views.overview.edited = None;
        }
    } else {
        let ui = &mut layout::child(ui, left.with_max_x(left.right() - 6.0), "rules");
        scene.for_part(latest == Part::Rule, |scene| rules::pane(ui, &mut views.rules, scene));
    }
    if has_surface {
        analysis::pane(&mut layout::child(ui, right, "surface"), &mut views.analysis, scene);
    }
}

fn empty(ui: &mut Ui, scene: &mut Scene<'_>) {
    let advice = "A system reads inputs, such as a distance, and works out outputs, such as a speed.";
    layout::empty(ui, "Start with an input", advice, |ui| {
        scene.command(ui, Command::AddInput, |ui| primary_button(ui, Command::AddInput.caption()));
        ui.add_space(8.0);
        ui.label(egui::RichText::new("Or start from rules that you have as text").color(colors(ui).weak));
        scene.command(ui, Command::PasteRules, |ui| ui.button(Command::PasteRules.caption()));
    });
}
