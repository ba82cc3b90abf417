//! The list of rules. Only the rows in view are laid out.

use egui::{Align2, Checkbox, Key, Modifiers, Rect, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, pos2, vec2};

use super::filter::Filter;
use crate::app::command::Command;
use crate::app::panels::{Scene, ViewRequest};
use crate::app::theme::{self, colors};
use crate::app::widgets::{Icon, Named, layout, rule_text};
use crate::model::{Edit, Place, number};
use crate::session::editing;

const HEIGHT: f32 = 26.0;
/// About how much of a row the number, the switch and the strength take.
const BESIDE_TEXT: f32 = 150.0;

#[derive(Default)]
pub struct State {
    /// How far the list was scrolled in the last frame.
    offset: f32,
}

/// The index of the rule that is being dragged.
struct Dragged(usize);

pub fn show(ui: &mut Ui, state: &mut State, filter: &mut Filter, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    let longest = filter.longest.and_then(|index| system.rules.get(index));
    let fits = |job| !layout::one_line(ui.painter(), job, ui.available_width() - BESIDE_TEXT).elided;
    // Cutting the end off would hide the conclusion, so a narrow list drops the keywords instead.
    let brief = longest.is_some_and(|rule| !fits(rule_text::full(rule, system, &[], colors(ui))));
    let rows = filter.rows(system);
    if rows.is_empty() {
        ui.weak("No rule has all of those words");
        return;
    }
    let selected_row = scene.document.selection.rule.and_then(|selected| rows.binary_search(&selected).ok());
    if scene.has_keyboard && ui.memory(|memory| memory.focused().is_none()) {
        keys(ui, rows, selected_row, scene);
    }
    let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(HEIGHT);
    if let Some(row) = selected_row.filter(|_| scene.requests.contains(&ViewRequest::ScrollToSelection)) {
        let top = row as f32 * HEIGHT;
        area =
            area.vertical_scroll_offset(state.offset.max(top + 2.0 * HEIGHT - ui.available_height()).min(top).max(0.0));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let shown = area.show_rows(ui, HEIGHT, rows.len(), |ui, shown| {
        rows[shown].iter().for_each(|&index| row(ui, scene, index, brief))
    });
    state.offset = shown.state.clamped_offset().y;
}

fn keys(ui: &Ui, rows: &[usize], selected_row: Option<usize>, scene: &mut Scene<'_>) {
    let moves = [
        (Key::ArrowUp, -1),
        (Key::ArrowDown, 1),
        (Key::PageUp, -10),
        (Key::PageDown, 10),
        (Key::Home, -1 << 30),
        (Key::End, 1 << 30),
    ];
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    let by: isize = moves.into_iter().map(|(key, by)| presses(key) * by).sum();
    if by != 0 {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let row = selected_row.map_or(0, |row| row.saturating_add_signed(by).min(rows.len() - 1));
        scene.out.reveal(Place::Rule(rows[row], None));
    }
}

fn row(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, brief: bool) {
    let (colors, document) = (colors(ui), scene.document);
    let (system, faults) = (document.system(), document.rule_faults(index));
    let rule = &system.rules[index];
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let id = ui.scope_id().with(index);
    let response = ui
        .interact(rect, id, Sense::CLICK | Sense::DRAG)
        .named(Role::ListItem, &format!("Rule {}: {}", index + 1, rule.text()));
    layout::highlight(ui, rect, &response, document.selection.rule == Some(index));

    let digits = system.rules.len().max(10).ilog10() as f32 + 1.0;
    let number_end = rect.left() + 4.0 + 7.0 * digits;
    ui.painter().text(
        pos2(number_end, rect.center().y),
        Align2::RIGHT_CENTER,
        index + 1,
        theme::SMALL_NUMBER,
        colors.weak,
    );
    let switch = Rect::from_min_size(pos2(number_end + 8.0, rect.top() + 1.0), vec2(20.0, HEIGHT - 2.0));
    let switched = ui
        .new_child(UiBuilder::new().scope_id(id.with("on")).max_rect(switch))
        .add(Checkbox::without_text(&mut { rule.enabled }));
    let switched = switched.accessible_name(format!("Rule {} is on", index + 1));
    if switched.on_hover_text(Command::ToggleRule.caption()).changed()
        && let Some((name, edit)) = editing::toggle_rule(system, index)
    {
        scene.out.edit(name, edit);
    }

    let status = rect.with_min_x(rect.right() - if rect.width() > 640.0 { 92.0 } else { 68.0 }).shrink2(vec2(6.0, 0.0));
    strength(ui, status, scene, index);
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if rule.enabled { 1.0 } else { 0.45 });
    let room = status.left() - switch.right() - 8.0;
    let mut galley = layout::one_line(&painter, rule_text::full(rule, system, faults, colors), room);
    let shortened = brief || galley.elided;
    for with_variables in [true, false].into_iter().filter(|_| faults.is_empty()) {
        if galley.elided || (brief && with_variables) {
            galley = layout::one_line(
                &painter,
                rule_text::brief(rule, system, with_variables, None, theme::BODY, colors),
                room,
            );
        }
    }
    painter.galley(pos2(switch.right() + 2.0, rect.center().y - galley.size().y / 2.0), galley, colors.text);

    let tips = [shortened.then(|| rule.text().to_owned()), Some(rule.about.note.clone())].into_iter().flatten();
    let tips: Vec<String> =
        tips.chain(faults.iter().map(|fault| layout::sentence(&fault.message))).filter(|tip| !tip.is_empty()).collect();
    let response = if tips.is_empty() { response } else { response.on_hover_text(tips.join("\n")) };
    if response.clicked() || response.secondary_clicked() || response.drag_started() {
        scene.out.select(Place::Rule(index, None));
    }
    if response.double_clicked() {
        scene.out.command(Command::Rename);
    }
    response.context_menu(|ui| scene.selection_menu(ui));
    reorder(ui, &response, scene, index);
}

fn strength(ui: &Ui, rect: Rect, scene: &Scene<'_>, index: usize) {
    let (colors, document) = (colors(ui), scene.document);
    let rule = &document.system().rules[index];
    if document.engine().rules().get(index).is_none() {
        let (word, color) = if rule.enabled { ("Faulty", colors.error) } else { ("Off", colors.weak) };
        let text = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, word, theme::SMALL, color);
        if rule.enabled {
            Icon::Error.paint(ui.painter(), text.left_center() - vec2(10.0, 0.0), color);
        }
        return;
    }
    let strength = document.probe.trace.strengths()[index];
    let color = if strength > 0.0 { colors.strong } else { colors.weak };
    let text = ui.painter().text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        number::fixed(strength, 2),
        theme::SMALL_NUMBER,
        color,
    );
    let bar = rect.with_max_x(text.left() - 6.0).shrink2(vec2(0.0, (HEIGHT - 6.0) / 2.0));
    layout::bar(ui, bar, strength, rule_text::conclusion_color(rule, document.system(), colors));
}

fn reorder(ui: &Ui, response: &egui::Response, scene: &mut Scene<'_>, index: usize) {
    response.dnd_set_drag_payload(Dragged(index));
    let Some(from) = response.dnd_hover_payload::<Dragged>().map(|dragged| dragged.0).filter(|&from| from != index)
    else {
        return;
    };
    let y = if from < index { response.rect.bottom() } else { response.rect.top() };
    ui.painter().hline(response.rect.x_range(), y, Stroke::new(2.0, colors(ui).accent));
    ui.scroll_to_rect(response.rect.expand(HEIGHT), None);
    if response.dnd_release_payload::<Dragged>().is_some() {
        scene.out.edit(format!("Move rule {}", from + 1), Edit::MoveRule(from, index));
    }
}
