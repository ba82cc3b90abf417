//! The Rules tab: the list, and an editor for the selected rule below it.

mod builder;
mod cells;
mod editor;
mod filter;
mod grid;
mod list;

use egui::{CentralPanel, Event, Margin, Panel, TextEdit, Ui};

use super::{Scene, ViewRequest};
use crate::app::command::Command;
use crate::app::theme::colors;
use crate::app::widgets::{layout, primary_button};
use crate::model::{Rule, name};
use crate::session::editing;

#[derive(Default)]
pub struct State {
    filter: filter::Filter,
    list: list::State,
    grid: grid::State,
    /// Whether the selected rule's editor was on show in the last frame.
    was_open: bool,
}

impl State {
    /// Whether the filter lets a rule through.
    pub fn lists(&self, rule: &Rule) -> bool {
        self.filter.matcher()(rule)
    }
}

pub fn show(ui: &mut Ui, state: &mut State, as_grid: bool, scene: &mut Scene<'_>) {
    let (colors, document) = (colors(ui), scene.document);
    let listed = document.selection.rule.filter(|&index| !as_grid && state.lists(&document.system().rules[index]));
    clipboard(ui, scene, listed);
    if as_grid {
        let mut switched = false;
        grid::show(ui, &mut state.grid, scene, |ui| switched = view_switch(ui, true));
        if switched {
            scene.out.command(Command::ShowGrid);
        }
        return;
    }
    let Some(selected) = document.selection.rule else {
        let advice = "A rule says what follows from the inputs: IF Heat IS High THEN Fan IS Fast.";
        return layout::empty(ui, "No rules yet", advice, |ui| {
            scene.command(ui, Command::AddRule, |ui| primary_button(ui, Command::AddRule.caption()));
            scene.command(ui, Command::ShowGrid, |ui| ui.button("Paint a grid"));
            scene.command(ui, Command::PasteRules, |ui| ui.button(Command::PasteRules.caption()));
        });
    };
    let is_revealed = scene.requests.contains(&ViewRequest::ScrollToSelection);
    if is_revealed && listed.is_none() {
        state.filter.text.clear();
    }
    // A rule that is being typed stays open even if its words no longer match the filter.
    let is_filtering = ui.memory(|memory| memory.has_focus(filter_id()));
    let is_open = listed.is_some() || is_revealed || (state.was_open && ui.text_edit_focused() && !is_filtering);
    state.was_open = is_open;
    let most = ui.available_height() * 0.6;
    Panel::bottom("rule editor").resizable(false).frame(layout::padded(colors.panel)).show(ui, |ui| {
        if !is_open {
            return drop(ui.weak("Select a rule to edit it"));
        }
        egui::ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.push_id(selected, |ui| editor::show(ui, scene, selected));
            },
        );
    });
    CentralPanel::default()
        .frame(layout::padded(colors.canvas).inner_margin(Margin { bottom: 0, ..Margin::same(10) }))
        .show(ui, |ui| {
            toolbar(ui, state, scene);
            list::show(ui, &mut state.list, &mut state.filter, scene);
        });
}

fn filter_id() -> egui::Id {
    egui::Id::unique("rule filter")
}

fn toolbar(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (system, focus) = (scene.document.system(), scene.requests.contains(&ViewRequest::Filter));
    let mut switched = false;
    let left = |ui: &mut Ui| {
        switched = view_switch(ui, false);
        let field = TextEdit::singleline(&mut state.filter.text).id(filter_id()).hint_text("Filter");
        let field = field.margin(Margin::symmetric(6, 4));
        let response = ui.add(field.desired_width((ui.available_width() - 90.0).min(200.0))).accessible_name("Filter");
        if focus {
            response.request_focus();
        }
        let (shown, all) = (state.filter.rows(system).len(), name::count(system.rules.len(), "rule"));
        layout::hint(ui, if shown == system.rules.len() { all } else { format!("{shown} of {all}") });
    };
    layout::sides(ui, left, |ui| {
        scene.add_button(ui, Command::AddRule);
        scene.command(ui, Command::PasteRules, |ui| ui.button(Command::PasteRules.caption()));
    });
    if switched {
        scene.out.command(Command::ShowGrid);
    }
}

/// Says whether the other view was chosen.
fn view_switch(ui: &mut Ui, as_grid: bool) -> bool {
    let mut chosen = as_grid;
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
    ui.selectable_value(&mut chosen, false, "List");
    ui.spacing_mut().item_spacing.x = spacing;
    ui.selectable_value(&mut chosen, true, "Grid");
    chosen != as_grid
}

/// Copies the `listed` rule, and pastes lines as new rules. Several lines are new rules even when
/// they are pasted into one rule's text.
fn clipboard(ui: &Ui, scene: &mut Scene<'_>, listed: Option<usize>) {
    let (document, in_text) = (scene.document, editor::has_keyboard(ui));
    let takes = |event: &mut Event| match event {
        Event::Paste(text) => scene.has_keyboard || (in_text && text.trim().contains('\n')),
        Event::Copy => scene.has_keyboard,
        _ => false,
    };
    let events: Vec<Event> = ui.input_mut(|input| input.events.extract_if(.., takes).collect());
    for event in events {
        match (event, listed) {
            (Event::Paste(text), _) => {
                editing::paste_rules(document, &text).into_iter().for_each(|(name, edit)| scene.out.edit(name, edit))
            }
            (_, Some(selected)) => ui.copy_text(document.system().rules[selected].text().to_owned()),
            _ => {}
        }
    }
}
