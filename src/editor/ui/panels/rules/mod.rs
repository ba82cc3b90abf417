//! The Rules tab: the list with an editor for the selected rule below it, the grid, or the viewer.

mod builder;
mod editor;
mod grid;
mod group;
mod list;
mod row;
mod rows;
mod viewer;

use egui::{CentralPanel, Event, Margin, Panel, Popup, TextEdit, Ui};
use fuzzyforge::internal::model::name;

use super::Scene;
use crate::editor::authoring::groups;
use crate::editor::authoring::query::Query;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::view::{RulesView, ViewRequest};
use crate::editor::ui::widgets::{Icon, icon_button, layout, primary_button, segments};

#[derive(Default)]
pub struct State {
    filter: rows::Filter,
    /// The document that the filter is for.
    filtered: DocumentId,
    rows: rows::Rows,
    list: list::State,
    grid: grid::State,
    viewer: viewer::State,
    /// Whether the selected rule's editor was on show in the last frame.
    was_open: bool,
}

impl State {
    /// Whether the filter lets the selected rule through.
    pub fn lists_selection(&self, document: &Document) -> bool {
        document.selection.rule.is_some_and(|index| self.finds(document, &[index]))
    }

    fn finds(&self, document: &Document, rules: &[usize]) -> bool {
        let query = Query::new(&self.filter.text, document.system());
        rules.iter().all(|&index| query.finds(&document.system().rules[index]))
    }
}

pub fn show(ui: &mut Ui, state: &mut State, view: RulesView, scene: &mut Scene<'_>) {
    let (colors, document) = (colors(ui), scene.document);
    if view == RulesView::Grid {
        return grid::show(ui, &mut state.grid, scene);
    }
    let Some(selected) = document.selection.rule else {
        let advice = "A rule says what follows from the inputs: IF Heat IS High THEN Fan IS Fast.";
        return layout::empty(ui, "No rules yet", advice, |ui| {
            scene.command(ui, Command::AddRule, |ui| primary_button(ui, Command::AddRule.caption()));
            scene.command(ui, Command::ShowGrid, |ui| ui.button("Paint a grid"));
            scene.command(ui, Command::PasteRules, |ui| ui.button(Command::PasteRules.caption()));
        });
    };
    if view == RulesView::Viewer {
        return viewer::show(ui, &mut state.viewer, scene);
    }
    paste_lines(ui, scene.out);
    if std::mem::replace(&mut state.filtered, document.id) != document.id {
        state.filter.folded.clear();
    }
    let (is_listed, is_alone) = (state.lists_selection(document), document.selection.rules().len() == 1);
    let is_revealed = scene.requests.contains(&ViewRequest::ScrollToSelection);
    if is_revealed && !state.finds(document, document.selection.rules()) {
        state.filter.text.clear();
    }
    if is_revealed && is_alone {
        state.filter.folded.remove(&document.system().rules[selected].group);
    }
    // A rule that is being typed stays open even if its words no longer match the filter.
    let is_filtering = ui.memory(|memory| memory.has_focus(filter_id()));
    let is_open = is_listed || is_revealed || (state.was_open && ui.text_edit_focused() && !is_filtering);
    state.was_open = is_open;
    // In a short tab the list needs the room, so the drop-downs are a scroll away.
    let most = if ui.available_height() < 300.0 {
        58.0 + 30.0 * document.rule_faults(selected).len().min(2) as f32
    } else {
        ui.available_height() * 0.5
    };
    Panel::bottom("rule editor").resizable(false).frame(layout::padded(colors.panel)).show(ui, |ui| {
        let area = egui::ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]);
        match (is_open, is_alone) {
            (false, _) => drop(ui.weak("Select a rule to edit it")),
            (true, false) => group::several(ui, scene),
            (true, true) => drop(area.show(ui, |ui| ui.push_id(selected, |ui| editor::show(ui, scene, selected)))),
        }
    });
    let frame = layout::padded(colors.canvas).inner_margin(Margin { bottom: 0, ..Margin::same(10) });
    CentralPanel::default().frame(frame).show(ui, |ui| {
        toolbar(ui, state, scene);
        list::show(ui, &mut state.list, &mut state.filter, &state.rows, scene);
    });
}

fn filter_id() -> egui::Id {
    egui::Id::unique("rule filter")
}

fn toolbar(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (system, focus) = (scene.document.system(), scene.requests.contains(&ViewRequest::Filter));
    let (mut switched, mut folds) = (None, None);
    let left = |ui: &mut Ui| {
        switched = view_switch(ui, RulesView::List);
        let field = TextEdit::singleline(&mut state.filter.text).id(filter_id()).hint_text("Filter");
        let field =
            field.margin(Margin::symmetric(6, 4)).desired_width((ui.available_width() - 100.0).clamp(70.0, 220.0));
        let response =
            ui.add(field).accessible_name("Filter").on_hover_text("Words, or a phrase such as Health IS Low");
        if focus {
            response.request_focus();
        }
        state.rows.update(system, &state.filter);
        let (shown, all) = (state.rows.found.len(), name::count(system.rules.len(), "rule"));
        let count = if shown == system.rules.len() { all } else { format!("{shown} of {all}") };
        layout::short_hint(ui, count);
    };
    layout::sides(ui, left, |ui| {
        Popup::menu(&icon_button(ui, Icon::More, "More for the rules")).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for command in [Command::PasteRules, Command::Tidy, Command::ExportReport] {
                scene.command(ui, command, |ui| ui.button(command.caption()));
            }
            ui.separator();
            for (caption, all) in [("Fold every group", true), ("Unfold every group", false)] {
                let button = ui.add_enabled(groups::names(system).next().is_some(), egui::Button::new(caption));
                folds = button.on_disabled_hover_text("There are no groups yet").clicked().then_some(all).or(folds);
            }
        });
        scene.add_button(ui, Command::AddRule);
    });
    if let Some(all) = folds {
        state.filter.folded = system.rules.iter().filter(|_| all).map(|rule| rule.group.clone()).collect();
        ui.request_repaint();
    }
    switched.into_iter().for_each(|action| scene.out.push(action));
}

/// The buttons that choose among the views. Returns what to do, if another was chosen.
fn view_switch(ui: &mut Ui, current: RulesView) -> Option<UiAction> {
    let views = [(RulesView::List, "List"), (RulesView::Grid, "Grid"), (RulesView::Viewer, "Viewer")];
    segments(ui, Some(current), views).map(UiAction::ShowRules)
}

/// Takes several lines that are pasted into one rule's text as new rules.
fn paste_lines(ui: &Ui, out: &mut Outbox) {
    let in_text = editor::has_keyboard(ui);
    let is_lines = |event: &mut Event| in_text && matches!(event, Event::Paste(text) if text.trim().contains('\n'));
    for event in ui.input_mut(|input| input.events.extract_if(.., is_lines).collect::<Vec<_>>()) {
        if let Event::Paste(text) = event {
            out.push(UiAction::Paste(text));
        }
    }
}
