//! The list of rules, and how they are selected, folded and dragged. Only the rows in view are laid out.

use egui::{Key, Modifiers, Rect, Response, ScrollArea, Stroke, Ui, vec2};
use fuzzyforge::internal::model::Place;

use super::editing::Editing;
use super::heading;
use super::row::{self, Columns, RuleRow};
use super::rows::{Filter, Kind, RULE_HEIGHT, Rows};
use super::viewport::Viewport;
use crate::editor::session::editing;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::colors;
use crate::editor::ui::view::ViewRequest;

#[derive(Default)]
pub struct State {
    pub editing: Editing,
    viewport: Viewport,
    /// How far the list was scrolled at the end of the last frame.
    offset: f32,
    /// The list's height in the last frame, if the selected rule was in view then.
    height_with_selection: Option<f32>,
    /// Whether the selection was revealed in the last frame.
    was_revealed: bool,
    /// The rule from which Shift extends the selection.
    anchor: Option<usize>,
}

/// What a drag carries. The rules are the selected ones.
struct Dragged;

struct List<'a, 's> {
    state: &'a mut State,
    filter: &'a mut Filter,
    rows: &'a Rows,
    scene: &'a mut Scene<'s>,
    /// The row that was clicked in this frame, and the keys that were held.
    clicked: Option<(usize, Modifiers)>,
}

pub fn show(ui: &mut Ui, state: &mut State, filter: &mut Filter, rows: &mut Rows, scene: &mut Scene<'_>) {
    if rows.found.is_empty() {
        ui.weak("No rule matches. Try a phrase, such as Health IS Low, or words from a note");
        return;
    }
    let selection = &scene.document.selection;
    let current = selection.rule.and_then(|rule| rows.row_of(rule));
    if selection.rules().len() == 1 {
        state.anchor = selection.rule;
    }

    // The bar for several rules comes and goes below the list, and must not cover the selection.
    let room = ui.available_rect_before_wrap();
    let is_resized = state.height_with_selection.is_some_and(|height| height != room.height());
    let is_asked_for = |request: &ViewRequest| {
        matches!(request, ViewRequest::ScrollToSelection | ViewRequest::Rename | ViewRequest::RenameGroup)
    };
    let reveals = is_resized || scene.requests.iter().any(is_asked_for);
    // A scroll area goes no further than its last frame's end, so reaching a new end takes two frames.
    let revealed = current.filter(|_| std::mem::replace(&mut state.was_revealed, reveals) || reveals);
    if reveals {
        ui.request_repaint();
    }
    let width = Columns::new(room, scene).text.width();
    rows.fit_to(width);
    let lay_out = |rule| RuleRow::new(ui, scene, &state.editing, rule, width);
    let mut laid_out = state.viewport.lay_out(rows, room.height(), revealed, lay_out);
    let offset = state.viewport.offset(rows);

    let mut list = List { state, filter, rows, scene, clicked: None };
    list.keep_to_the_filter(current);
    if list.scene.has_keyboard && list.state.editing.typing.is_none() && ui.memory(|memory| memory.focused().is_none())
    {
        list.keys(ui, current);
    }
    // A rubber band would take a jump to a new end for an overshoot, and spring back from it.
    ui.spacing_mut().scroll.kinetic.rubber_band = false;
    let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(RULE_HEIGHT);
    if offset != list.state.offset || revealed.is_some() {
        area = area.vertical_scroll_offset(offset);
    }
    let output = area.show_viewport(ui, |ui, viewport| {
        let (_, whole) = ui.allocate_space(vec2(room.width(), list.rows.height()));
        let shown = list.rows.within(viewport.top(), viewport.bottom());
        list.state.height_with_selection = current.filter(|row| shown.contains(row)).map(|_| room.height());
        // A field that is not drawn loses the keyboard.
        let typed = current.filter(|row| list.state.editing.typing.is_some() && !shown.contains(row));
        for at in shown.chain(typed) {
            let row = &list.rows.rows[at];
            let rect = Rect::from_min_size(whole.min + vec2(0.0, row.top), vec2(whole.width(), row.height));
            list.row(ui, at, rect, laid_out.remove(&at), width);
        }
    });
    let clicked = list.clicked.filter(|_| !list.state.editing.has_moved);
    clicked.into_iter().for_each(|(row, modifiers)| list.select(row, modifiers.shift, modifiers.command));
    state.offset = output.state.clamped_offset().y;
    state.viewport.scroll_to(rows, state.offset);
}

impl<'s> List<'_, 's> {
    /// Keeps the selection, and Select all, to the rules that the filter finds, since commands act on it.
    fn keep_to_the_filter(&mut self, current: Option<usize>) {
        let (selection, found) = (&self.scene.document.selection, &self.rows.found);
        let is_found = |rule: &usize| found.binary_search(rule).is_ok();
        let main = Place::Rule(selection.rule.filter(is_found).unwrap_or(found[0]), None);
        if self.scene.requests.contains(&ViewRequest::SelectAll) {
            self.scene.out.select_several(main, found.clone());
        } else if current.is_some()
            && found.len() < self.scene.document.system().rules.len()
            && !selection.rules().iter().all(is_found)
        {
            self.scene.out.select_several(main, selection.rules().iter().copied().filter(is_found).collect());
        }
    }

    fn keys(&mut self, ui: &Ui, current: Option<usize>) {
        let extends = ui.input(|input| {
            input.events.iter().any(|event| matches!(event, egui::Event::Key { modifiers, .. } if modifiers.shift))
        });
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let moves = [
            (Key::ArrowUp, -1),
            (Key::ArrowDown, 1),
            (Key::PageUp, -10),
            (Key::PageDown, 10),
            (Key::Home, -1 << 30),
            (Key::End, 1 << 30),
        ];
        let by: isize = moves.into_iter().map(|(key, by)| presses(key) * by).sum();
        let [folds, unfolds, edits] = [Key::ArrowLeft, Key::ArrowRight, Key::Enter].map(|key| presses(key) > 0);
        if by != 0 || folds || unfolds {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        if by != 0 {
            // The heading of an open group is no stop, since its rules are.
            let is_stop = |&row: &usize| self.rows.rows[row].kind != Kind::Heading { is_folded: false };
            let stops: Vec<usize> = (0..self.rows.rows.len()).filter(is_stop).collect();
            let from = current.map(|current| stops.partition_point(|&stop| stop < current));
            self.select(
                stops[from.map_or(0, |from| from.saturating_add_signed(by).min(stops.len() - 1))],
                extends,
                false,
            );
            self.scene.out.request(ViewRequest::ScrollToSelection);
        }
        match current {
            Some(row) if folds || unfolds => self.fold(row, folds),
            Some(_) if edits => self.scene.out.command(Command::Rename),
            _ => {}
        }
    }

    /// Selects a row's rules alone, or with all from the anchor, or `toggles` them among the others.
    fn select(&mut self, row: usize, extends: bool, toggles: bool) {
        let (selection, own) = (&self.scene.document.selection, self.rows.rules(row));
        let anchor = self.state.anchor.and_then(|rule| self.rows.row_of(rule)).filter(|_| extends);
        let mut all = anchor.map_or(own, |anchor| self.rows.rules_between(anchor, row)).to_vec();
        let mut main = own[0];
        if toggles && own.iter().all(|&rule| selection.has_rule(rule)) {
            all = selection.rules().iter().copied().filter(|rule| own.binary_search(rule).is_err()).collect();
            main = all.first().copied().unwrap_or(main);
        } else if toggles {
            all.extend(selection.rules());
        }
        if anchor.is_none() {
            self.state.anchor = Some(main);
        }
        self.scene.out.select_several(Place::Rule(main, None), all);
    }

    /// Folds or unfolds a row's group. Folding a selected rule selects its group, so nothing unseen is acted on alone.
    fn fold(&mut self, row: usize, folds: bool) {
        let (document, first) = (self.scene.document, self.rows.rules(row)[0]);
        let group = document.system().rules[first].group.clone();
        let heading = self.rows.rows[..=row].iter().rposition(|row| row.kind != Kind::Rule);
        let Some(heading) = heading.filter(|_| folds) else {
            self.filter.folded.remove(&group);
            return;
        };
        if self.rows.rules(heading).iter().any(|&rule| document.selection.has_rule(rule)) {
            self.select(heading, false, false);
        }
        self.filter.folded.insert(group);
    }

    fn row(&mut self, ui: &mut Ui, at: usize, rect: Rect, laid_out: Option<RuleRow<'s>>, width: f32) {
        let (rules, kind) = (self.rows.rules(at), self.rows.rows[at].kind);
        let response = match kind {
            Kind::Rule => {
                let row =
                    laid_out.unwrap_or_else(|| RuleRow::new(ui, self.scene, &self.state.editing, rules[0], width));
                row.show(ui, rect, self.scene, &mut self.state.editing)
            }
            Kind::Heading { is_folded } => {
                let is_renamed = self.state.editing.renames_group
                    && self.scene.document.selection.rule.is_some_and(|rule| rules.binary_search(&rule).is_ok());
                let (response, is_toggled) = heading::show(ui, rect, self.scene, rules, is_folded, is_renamed);
                if is_toggled {
                    self.fold(at, !is_folded);
                    ui.request_repaint();
                }
                response
            }
        };
        let is_selected = rules.iter().all(|&rule| row::is_selected(self.scene, rule));
        if response.clicked() {
            self.clicked = Some((at, ui.input(|input| input.modifiers)));
        } else if (response.secondary_clicked() || response.drag_started()) && !is_selected {
            self.select(at, false, false);
        }
        if response.double_clicked() && ui.input(|input| input.modifiers.is_none()) {
            // A group of one rule is still renamed as a group.
            self.scene.out.request(if kind == Kind::Rule { ViewRequest::Rename } else { ViewRequest::RenameGroup });
        }
        response.context_menu(|ui| self.scene.selection_menu(ui));
        self.reorder(ui, &response, rules, kind);
    }

    fn reorder(&mut self, ui: &Ui, response: &Response, rules: &[usize], kind: Kind) {
        response.dnd_set_drag_payload(Dragged);
        let document = self.scene.document;
        let dragged = document.selection.rules();
        if response.dnd_hover_payload::<Dragged>().is_none() || document.selection.has_rule(rules[0]) {
            return;
        }
        let after = kind == Kind::Rule && dragged[0] < rules[0];
        let y = if after || kind != Kind::Rule { response.rect.bottom() } else { response.rect.top() };
        ui.painter().hline(response.rect.x_range(), y, Stroke::new(2.0, colors(ui).accent));
        ui.scroll_to_rect(response.rect.expand(RULE_HEIGHT), None);
        if response.dnd_release_payload::<Dragged>().is_some() {
            editing::move_rules(document.system(), dragged, rules[0], after)
                .into_iter()
                .for_each(|step| self.scene.out.take(step));
        }
    }
}
