//! The list of rules, and how they are selected, folded and dragged. Only the rows in view are laid out.

use egui::style::ScrollAnimation;
use egui::{Key, Modifiers, Rect, Response, ScrollArea, Stroke, Ui, vec2};
use fuzzyforge::internal::model::Place;

use super::row;
use super::rows::{Filter, Kind, RULE_HEIGHT, Row, Rows};
use crate::editor::session::editing;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::colors;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{layout, rule_text};

/// About how much of a row the number, the switch and the strength take.
const BESIDE_TEXT: f32 = 150.0;

#[derive(Default)]
pub struct State {
    /// The list's height in the last frame, if the selected rule was in view then.
    height_with_selection: Option<f32>,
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
}

pub fn show(ui: &mut Ui, state: &mut State, filter: &mut Filter, rows: &Rows, scene: &mut Scene<'_>) {
    if rows.found.is_empty() {
        ui.weak("No rule matches. Try a phrase, such as Health IS Low, or words from a note");
        return;
    }
    let (system, selection) = (scene.document.system(), &scene.document.selection);
    let fits = |job| !layout::one_line(ui.painter(), job, ui.available_width() - BESIDE_TEXT).elided;
    // Cutting the end off would hide the conclusion, so a narrow list drops the keywords instead.
    let brief = rows.longest.is_some_and(|index| !fits(rule_text::full(&system.rules[index], system, &[], colors(ui))));
    let current = selection.rule.and_then(|rule| rows.row_of(rule));
    if selection.rules().len() == 1 {
        state.anchor = selection.rule;
    }

    // The editor below grows and shrinks with the selection, and must not cover it.
    let is_resized = state.height_with_selection.is_some_and(|height| height != ui.available_height());
    let (scrolls, height) =
        (is_resized || scene.requests.contains(&ViewRequest::ScrollToSelection), ui.available_height());
    let mut list = List { state, filter, rows, scene };
    list.keep_to_the_filter(current);
    if list.scene.has_keyboard && ui.memory(|memory| memory.focused().is_none()) {
        list.keys(ui, current);
    }
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(RULE_HEIGHT).show_viewport(ui, |ui, viewport| {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), rows.height()));
        let rect_of = |row: &Row| Rect::from_min_size(whole.min + vec2(0.0, row.top), vec2(whole.width(), row.height));
        if let Some(row) = current.filter(|_| scrolls) {
            let with_neighbours = rect_of(&rows.rows[row]).expand2(vec2(0.0, RULE_HEIGHT.min(height / 5.0)));
            ui.scroll_to_rect_animation(with_neighbours, None, ScrollAnimation::none());
            ui.request_repaint();
        }
        let shown = rows.within(viewport.top(), viewport.bottom());
        list.state.height_with_selection = current.filter(|row| scrolls || shown.contains(row)).map(|_| height);
        for at in shown {
            list.row(ui, at, rect_of(&rows.rows[at]), brief);
        }
    });
}

impl List<'_, '_> {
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

    fn row(&mut self, ui: &mut Ui, at: usize, rect: Rect, brief: bool) {
        let (rules, kind) = (self.rows.rules(at), self.rows.rows[at].kind);
        let response = match kind {
            Kind::Rule => row::rule(ui, rect, self.scene, rules[0], brief),
            Kind::Heading { is_folded } => {
                let (response, is_toggled) = row::heading(ui, rect, self.scene, rules, is_folded);
                if is_toggled {
                    self.fold(at, !is_folded);
                    ui.request_repaint();
                }
                response
            }
        };
        let is_selected = rules.iter().all(|&rule| self.scene.document.selection.has_rule(rule));
        if response.clicked() {
            let modifiers = ui.input(|input| input.modifiers);
            self.select(at, modifiers.shift, modifiers.command);
        } else if (response.secondary_clicked() || response.drag_started()) && !is_selected {
            self.select(at, false, false);
        }
        if response.double_clicked() && ui.input(|input| input.modifiers.is_none()) {
            self.scene.out.command(Command::Rename);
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
