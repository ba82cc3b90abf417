//! A rule's row: its switch, its sentence and its strength, with its note and its faults below.
//!
//! A row is laid out alike whether or not it is selected, so nothing moves when the selection does.

use std::sync::Arc;

use egui::{
    Align, Align2, Checkbox, Galley, Layout, Rect, Response, Role, Sense, StrokeKind, Ui, UiBuilder, pos2, vec2,
};
use fuzzyforge::internal::model::Diagnostic;

use super::editing::Editing;
use super::rows::RULE_HEIGHT;
use super::sentence::{LINE, Sentence};
use super::{details, picking, status};
use crate::editor::session::editing::{self, Subject};
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Icon, Named, hinted_icon_button, layout, rule_text};

/// The room for the selected row's three buttons, which stand where other rows have a bar.
const BUTTONS_WIDTH: f32 = 3.0 * ROW;
/// The room for a strength's number.
const NUMBER_WIDTH: f32 = 34.0;
/// The room at the left of a fault's message, for its icon.
const FAULT_INDENT: f32 = 18.0;
/// A row explains no more faults than this. The list of problems has them all.
const MAX_FAULTS: usize = 2;

/// Where the parts of a row's first line go.
pub struct Columns {
    pub switch: Rect,
    pub text: Rect,
    pub status: Rect,
}

impl Columns {
    pub fn new(line: Rect, scene: &Scene<'_>) -> Self {
        let digits = scene.document.system().rules.len().max(10).ilog10() as f32 + 1.0;
        let switch = Rect::from_center_size(pos2(line.left() + 24.0 + 7.0 * digits, line.center().y), vec2(20.0, ROW));
        let room = if line.width() > 480.0 { BUTTONS_WIDTH + NUMBER_WIDTH } else { BUTTONS_WIDTH };
        let status = line.with_min_x(line.right() - room).with_max_x(line.right() - 6.0);
        let in_game = scene.session.live_link().firing(scene.document).map_or(0.0, |_| status::FIRING_WIDTH);
        let left = switch.right() + 3.0;
        Self {
            switch,
            text: line.with_min_x(left).with_max_x((status.left() - 6.0 - in_game).max(left + 60.0)),
            status,
        }
    }
}

/// A rule's row, laid out.
pub struct RuleRow<'a> {
    index: usize,
    sentence: Sentence,
    /// The height of the sentence, or of the text that is being typed in its place.
    text_height: f32,
    note: Option<Arc<Galley>>,
    faults: Vec<(&'a Diagnostic, Arc<Galley>)>,
}

impl<'a> RuleRow<'a> {
    /// Lays out the row of the rule at `index`, for a sentence that may be `width` wide.
    pub fn new(ui: &Ui, scene: &Scene<'a>, editing: &Editing, index: usize, width: f32) -> Self {
        let (colors, system, faults) = (colors(ui), scene.document.system(), scene.document.rule_faults(index));
        let (rule, typing) = (&system.rules[index], editing.typing.as_ref().filter(|typing| typing.rule == index));
        let sentence = Sentence::new(ui, system, rule, faults, width, BUTTONS_WIDTH - 6.0);
        let galley = typing.map_or(sentence.galley.clone(), |typing| typing.galley(ui, system, width));
        let small = |text, color, width| ui.painter().layout(text, theme::SMALL, color, width + BUTTONS_WIDTH);
        let note = Some(rule.about.note.trim()).filter(|note| !note.is_empty());
        // A rule that is half typed is bound to be faulty, and is not told so.
        let explained = if typing.is_some_and(|typing| typing.is_touched) { 0 } else { MAX_FAULTS };
        let explain = |fault: &'a Diagnostic| {
            let message = layout::sentence(&system.message_as_typed(&fault.message));
            (fault, small(message, colors.severity(fault.severity), width - FAULT_INDENT))
        };
        Self {
            index,
            sentence,
            text_height: galley.rows.len().max(1) as f32 * LINE,
            note: note.map(|note| small(note.replace('\n', " "), colors.weak, width)),
            faults: faults.iter().take(explained).map(explain).collect(),
        }
    }

    pub fn height(&self) -> f32 {
        let faults = self.faults.iter().map(|(fault, message)| fault_height(fault, message));
        let note = self.note.as_ref().map_or(0.0, |note| note.size().y + 2.0);
        (self.text_height + RULE_HEIGHT - LINE + note + faults.sum::<f32>()).ceil()
    }

    pub fn show(self, ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, editing: &mut Editing) -> Response {
        let (colors, document, index) = (colors(ui), scene.document, self.index);
        let (rule, id) = (&document.system().rules[index], ui.scope_id().with(index));
        let name = format!("Rule {}: {}", index + 1, rule.text());
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG).named(Role::ListItem, &name);
        layout::highlight(ui, rect.shrink2(vec2(0.0, 0.5)), &response, is_selected(scene, index));
        let columns = Columns::new(rect.with_max_y(rect.top() + RULE_HEIGHT), scene);
        let is_alone = scene.availability.subject == Some(Subject::Rules(&[index]));
        switch(ui, columns.switch, scene, index);

        let text = Rect::from_min_size(
            columns.text.min + vec2(0.0, (RULE_HEIGHT - LINE) / 2.0),
            vec2(columns.text.width(), self.text_height),
        );
        let is_typed = editing.typing.as_ref().is_some_and(|typing| typing.rule == index);
        if is_typed {
            let frame = text.expand2(vec2(4.0, 1.0));
            ui.painter().rect(
                frame,
                RADIUS - 1,
                ui.visuals().text_edit_bg_color(),
                (1.0, colors.accent),
                StrokeKind::Inside,
            );
            editing.type_in(ui, text, scene);
        } else {
            if is_alone && let Some(change) = picking::words(ui, scene, index, &self.sentence, text.min) {
                editing.reword(scene, index, change);
            }
            let mut painter = ui.painter().clone();
            painter.multiply_opacity(if rule.enabled { 1.0 } else { 0.45 });
            painter.galley(text.min, self.sentence.galley.clone(), colors.text);
        }
        let has_buttons = is_alone && !is_typed;
        if has_buttons {
            buttons(ui, columns.status, scene, editing, index);
        }
        if !has_buttons || columns.status.width() > BUTTONS_WIDTH {
            strength(ui, columns.status, scene, index, has_buttons || is_typed);
        }
        self.note_and_faults(ui, rect.with_min_x(text.left()).with_min_y(text.bottom()), scene);

        let Some(share) = scene.session.live_link().firing(document).map(|shares| shares[index]) else {
            return response;
        };
        status::firing(ui, columns.status, share);
        response.on_hover_text(format!("It fires in {} of the game's moments", status::percent(share)))
    }

    fn note_and_faults(&self, ui: &mut Ui, mut room: Rect, scene: &mut Scene<'_>) {
        let id = ui.scope_id().with(self.index);
        let label = |ui: &Ui, at, galley: &Arc<Galley>, number: usize| {
            ui.painter().galley(at, galley.clone(), colors(ui).weak);
            ui.interact(Rect::from_min_size(at, galley.size()), id.with(number), Sense::hover())
                .named(Role::Label, galley.text());
        };
        if let Some(note) = &self.note {
            label(ui, room.min, note, 0);
            room.min.y += note.size().y + 2.0;
        }
        for (number, (fault, message)) in (1..).zip(&self.faults) {
            Icon::of(fault.severity).paint(
                ui.painter(),
                room.min + vec2(7.0, 8.0),
                colors(ui).severity(fault.severity),
            );
            let at = room.min + vec2(FAULT_INDENT, 1.0);
            label(ui, at, message, number);
            let line = Rect::from_min_size(at + vec2(0.0, message.size().y + 2.0), vec2(room.right() - at.x, ROW));
            problems::fixes(&mut strip(ui, line, id.with(("fixes", number))), scene.document, fault, scene.out);
            room.min.y += fault_height(fault, message);
        }
    }
}

/// Whether a rule is among what the commands act on. In a tab that also shows variables, one of those may be instead.
pub fn is_selected(scene: &Scene<'_>, rule: usize) -> bool {
    matches!(scene.availability.subject, Some(Subject::Rules(_))) && scene.document.selection.has_rule(rule)
}

fn fault_height(fault: &Diagnostic, message: &Galley) -> f32 {
    message.size().y + 3.0 + if fault.fixes.is_empty() { 0.0 } else { ROW + 2.0 }
}

/// A `Ui` that fills `rect` from left to right.
fn strip(ui: &mut Ui, rect: Rect, id: egui::Id) -> Ui {
    ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

/// The rule's number, and the box that switches it off.
fn switch(ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, index: usize) {
    let (system, number) = (scene.document.system(), rect.left_center() - vec2(8.0, 0.0));
    ui.painter().text(number, Align2::RIGHT_CENTER, index + 1, theme::SMALL_NUMBER, colors(ui).weak);
    let mut is_on = system.rules[index].enabled;
    let checkbox = ui
        .new_child(UiBuilder::new().scope_id(ui.scope_id().with(("on", index))).max_rect(rect))
        .add(Checkbox::without_text(&mut is_on));
    if checkbox
        .accessible_name(format!("Rule {} is on", index + 1))
        .on_hover_text(Command::ToggleRule.caption())
        .changed()
    {
        scene.out.take(editing::toggle_rules(system, &[index]));
    }
}

/// The selected rule's buttons. Their ids do not depend on the row, so a form stays open while its rule is moved.
fn buttons(ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, editing: &mut Editing, index: usize) {
    let system = scene.document.system();
    let (rule, ui) = (&system.rules[index], &mut strip(ui, rect, ui.scope_id().with("buttons")));
    ui.spacing_mut().item_spacing.x = 0.0;
    let adding = ui.add_enabled_ui(rule.errors().is_empty(), |ui| picking::add_button(ui, system, rule.syntax()));
    adding.response.on_disabled_hover_text("Fix the rule's text first");
    adding.inner.into_iter().for_each(|change| editing.reword(scene, index, change));
    scene.command(ui, Command::Rename, |ui| hinted_icon_button(ui, Icon::Edit, "Edit as text", "Enter"));
    details::button(ui, scene, index);
}

/// The rule's strength, or why it has none. A `brief` one leaves out all but the number.
fn strength(ui: &Ui, rect: Rect, scene: &Scene<'_>, index: usize, brief: bool) {
    let (document, system) = (scene.document, scene.document.system());
    let rule = &system.rules[index];
    if document.engine().rules().get(index).is_some() {
        let bar = (!brief).then(|| rule_text::conclusion_color(rule, system, colors(ui)));
        status::strength(ui, rect, document.probe.trace.strengths()[index], bar);
    } else if !brief || !rule.enabled {
        status::left_out(ui, rect, rule.enabled);
    }
}
