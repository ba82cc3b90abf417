//! The values of a yes/no or category input: a list of names, in place of curves.

use egui::{Align2, Event, Key, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use fuzzyforge::internal::model::{InputKind, Place, SetId, Severity, Variable, VariableId, name};

use super::table::{self, GAP, LINE, SWATCH};
use super::{color, inspector};
use crate::editor::authoring::values;
use crate::editor::session::editing::Subject;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Icon, enabled_unless, hinted_entry, icon_button, layout, value_cells};

const MAX_WIDTH: f32 = 400.0;
const INDEX_WIDTH: f32 = 26.0;
/// In a narrower list the names need the room, so the buttons that move them are left out.
const NARROW: f32 = 260.0;

/// Draws the list of a category's values, or says what a yes/no input's are.
pub fn list(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    if variable.kind == InputKind::YesNo {
        let rules = format!("{0} IS Yes or {0} IS No", variable.title());
        ui.weak(format!("There is nothing to shape. Rules test {rules}, and a game gives true or false."));
        return;
    }
    let width = ui.available_width().min(MAX_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    let draft_id = ui.scope_id().with((id, "new values"));
    let mut draft: Draft = ui.data_mut(|data| data.remove_temp(draft_id)).unwrap_or_default();
    let below = LINE + GAP + if draft.fault.is_some() { 44.0 } else { 0.0 };
    table::rows(ui, scene, id, variable, below, |ui, scene, set, line| {
        row(ui, scene, set, variable, line.with_max_x(line.left() + width - 8.0));
    });
    ui.add_space(GAP);
    let (_, line) = ui.allocate_space(vec2(width - 8.0, ROW));
    Icon::Add.paint(ui.painter(), line.left_center() + vec2(INDEX_WIDTH + 10.0, 0.0), colors(ui).weak);
    let field = line.with_min_x(line.left() + INDEX_WIDTH + SWATCH);
    draft.show(&mut ui.new_child(UiBuilder::new().scope_id(draft_id).max_rect(field)), scene, id, variable);
    if let Some(fault) = &draft.fault {
        ui.add_space(GAP);
        layout::banner(ui, Severity::Error, &layout::sentence(fault), |_| {});
    }
    ui.data_mut(|data| data.insert_temp(draft_id, draft));
}

fn row(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable, line: Rect) {
    let (system, set) = (scene.document.system(), &variable.sets[id.index]);
    let is_main = table::select_row(ui, scene, id, line);
    let (index, rest) = (line.with_max_x(line.left() + INDEX_WIDTH - 4.0), line.with_min_x(line.left() + INDEX_WIDTH));
    layout::text_in(
        ui.painter(),
        index,
        Align2::RIGHT_CENTER,
        &id.index.to_string(),
        theme::SMALL_NUMBER,
        colors(ui).weak,
    );
    ui.interact(index, ui.scope_id().with((id, "index")), Sense::hover())
        .on_hover_text("The number that stands for it in files and in code");

    let can_move = line.width() >= NARROW;
    let buttons = rest.with_min_x(rest.right() - if can_move { 3.0 * ROW } else { ROW });
    color::button(&mut table::cell(ui, id, "colour", rest.with_max_x(rest.left() + SWATCH)), scene, id, variable);
    let field = rest.with_min_x(rest.left() + SWATCH).with_max_x(buttons.left() - GAP);
    let focus = is_main && scene.requests.contains(&ViewRequest::Rename);
    inspector::name(
        &mut table::cell(ui, id, "name", field),
        &format!("Name of {}", set.name),
        scene,
        id,
        variable,
        focus,
    );

    let ui = &mut table::cell(ui, id, "buttons", buttons);
    ui.spacing_mut().item_spacing.x = 0.0;
    let own = Subject::Sets(id.variable, &[id.index]);
    let moves = [(Icon::Up, -1, "up", "It is first already"), (Icon::Down, 1, "down", "It is last already")];
    for (icon, by, way, end) in moves.into_iter().filter(|_| can_move) {
        let reason = (!own.can_shift(system, by)).then_some(end);
        if enabled_unless(ui, reason, |ui| icon_button(ui, icon, &format!("Move {} {way}", set.name))).clicked() {
            own.shift(system, by).into_iter().for_each(|step| scene.out.take(step));
        }
    }
    table::delete_button(ui, scene, id, set);
}

/// What has been typed for new values, and why it was not taken.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    fault: Option<String>,
}

impl Draft {
    fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
        if ui.memory(|memory| memory.has_focus(ui.scope_id().with("New values"))) {
            ui.input_mut(|input| input.events.iter_mut().for_each(join_pasted_cells));
        }
        let hint = if ui.available_width() < 220.0 { "Add values" } else { "Add values, such as Sword, Bow" };
        let field = hinted_entry(ui, "New values", &mut self.text, hint);
        self.fault.take_if(|_| field.changed());
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !is_entered || self.text.split(values::SEPARATORS).all(|value| value.trim().is_empty()) {
            return;
        }
        field.request_focus();
        match values::adding(scene.document.system(), id, variable, &self.text) {
            Ok(edit) => scene.out.edit(format!("Add {}", name::excerpt(std::mem::take(&mut self.text).trim())), edit),
            Err(fault) => self.fault = Some(fault),
        }
    }
}

/// Puts commas between cells that are pasted from a spreadsheet, which a field of one line would run together.
fn join_pasted_cells(event: &mut Event) {
    if let Event::Paste(text) = event {
        *text = Vec::from_iter(text.split(['\t', '\n', '\r']).filter(|cell| !cell.is_empty())).join(", ");
    }
}

/// Draws a button for each value in `rect`, with the probe's lit. A click moves the probe there.
pub fn buttons(ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let probed = variable.choice_index(scene.document.used_input(id.index));
    for (index, cell) in value_cells::paint(ui, rect, variable, probed) {
        let (set, is_probed) = (&variable.sets[index], probed == Some(index));
        let name = format!("{} is {}", variable.title(), set.title());
        let response = ui.interact(cell, ui.scope_id().with((id, index)), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_probed, &name));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(cell, RADIUS, (1.0, colors(ui).weak), egui::StrokeKind::Inside);
        }
        if response.on_hover_text(format!("Probe where {name}")).clicked() {
            scene.out.select(Place::Variable(id));
            scene.out.probe(id.index, index as f64);
        }
    }
}
