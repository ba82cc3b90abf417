//! The Rules tab: the list, in whose rows the rules are edited, the grid, the viewer, or the calculation.

mod calculation;
mod details;
mod editing;
mod grid;
mod group;
mod heading;
mod list;
mod picking;
mod row;
mod rows;
mod sentence;
mod status;
mod typing;
mod viewer;
mod viewport;

use egui::{CentralPanel, Frame, Margin, Panel, Popup, RichText, TextEdit, Ui};
use fuzzyforge::internal::model::name;

use super::Scene;
use crate::editor::authoring::groups;
use crate::editor::authoring::query::Query;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::ui::action::UiAction;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::view::{RulesView, ViewRequest};
use crate::editor::ui::widgets::{Icon, icon_button, layout, primary_button, segments};

const ADVICE: &str = "A rule says what follows from the inputs: IF Heat IS High THEN Fan IS Fast.";

#[derive(Default)]
pub struct State {
    filter: rows::Filter,
    /// The document that the list is for.
    listed: DocumentId,
    rows: rows::Rows,
    list: list::State,
    grid: grid::State,
    viewer: viewer::State,
    calculation: calculation::State,
}

impl State {
    /// Whether the filter lets the selected rule through.
    pub fn lists_selection(&self, document: &Document) -> bool {
        document.selection.rule.is_some_and(|index| self.filter.typed == Some(index) || self.finds(document, &[index]))
    }

    fn finds(&self, document: &Document, rules: &[usize]) -> bool {
        let query = Query::new(&self.filter.text, document.system());
        rules.iter().all(|&index| query.finds(&document.system().rules[index]))
    }
}

pub fn show(ui: &mut Ui, state: &mut State, view: RulesView, scene: &mut Scene<'_>) {
    if view == RulesView::Grid {
        return grid::show(ui, &mut state.grid, scene);
    }
    if scene.document.selection.rule.is_none() {
        return layout::empty(ui, "No rules yet", ADVICE, |ui| {
            scene.command(ui, Command::AddRule, |ui| primary_button(ui, Command::AddRule.caption()));
            scene.command(ui, Command::ShowGrid, |ui| ui.button("Paint a grid"));
            scene.command(ui, Command::PasteRules, |ui| ui.button(Command::PasteRules.caption()));
        });
    }
    if view == RulesView::Viewer {
        return viewer::show(ui, &mut state.viewer, scene);
    }
    if view == RulesView::Calculation {
        return calculation::show(ui, &mut state.calculation, scene);
    }
    let frame = layout::padded(colors(ui).canvas).inner_margin(Margin { bottom: 0, ..Margin::same(10) });
    CentralPanel::default().frame(frame).show(ui, |ui| editable_list(ui, state, scene, toolbar));
}

/// The list alone under a slim heading, for a tab that shows it among other things.
pub fn pane(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    state.filter.text.clear();
    if scene.document.selection.rule.is_some() {
        return editable_list(ui, state, scene, slim_heading);
    }
    slim_heading(ui, state, scene);
    ui.weak(ADVICE);
    scene.command(ui, Command::PasteRules, |ui| ui.button(Command::PasteRules.caption()));
}

/// The list of a system that has rules, below what `heading` draws.
fn editable_list(
    ui: &mut Ui,
    state: &mut State,
    scene: &mut Scene<'_>,
    heading: fn(&mut Ui, &mut State, &mut Scene<'_>),
) {
    let (document, selected) = (scene.document, scene.document.selection.rules());
    if std::mem::replace(&mut state.listed, document.id) != document.id {
        state.filter.folded.clear();
        state.list = list::State::default();
    }
    state.list.editing.update(ui, scene);
    state.filter.typed = state.list.editing.typing.as_ref().map(|typing| typing.rule);
    let is_revealed = scene.requests.contains(&ViewRequest::ScrollToSelection);
    if is_revealed && state.filter.typed.is_none() && !state.finds(document, selected) {
        state.filter.text.clear();
    }
    if let &[only] = selected
        && (is_revealed || state.filter.typed.is_some())
    {
        state.filter.folded.remove(&document.system().rules[only].group);
    }
    heading(ui, state, scene);
    state.rows.update(document.system(), &state.filter);
    if selected.len() > 1 && row::is_selected(scene, selected[0]) {
        let frame = Frame::NONE.inner_margin(Margin::symmetric(4, 6));
        Panel::bottom(ui.scope_id().with("several rules"))
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| group::several(ui, scene));
    }
    layout::stable(ui, "list", |ui| list::show(ui, &mut state.list, &mut state.filter, &mut state.rows, scene));
}

fn slim_heading(ui: &mut Ui, _: &mut State, scene: &mut Scene<'_>) {
    let count = scene.document.system().rules.len();
    let title = |ui: &mut Ui| {
        ui.label(RichText::new("Rules").color(colors(ui).strong));
        layout::short_hint(ui, if count == 0 { "None yet".into() } else { count.to_string() });
    };
    layout::sides(ui, title, |ui| scene.add_button(ui, Command::AddRule));
}

fn toolbar(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (system, focus) = (scene.document.system(), scene.requests.contains(&ViewRequest::Filter));
    let (mut switched, mut folds) = (None, None);
    let left = |ui: &mut Ui| {
        switched = view_switch(ui, RulesView::List);
        let field = TextEdit::singleline(&mut state.filter.text).id_salt("filter").hint_text("Filter");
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
    let views = [
        (RulesView::List, "List"),
        (RulesView::Grid, "Grid"),
        (RulesView::Viewer, "Viewer"),
        (RulesView::Calculation, "Calculation"),
    ];
    segments(ui, Some(current), views).map(UiAction::ShowRules)
}
