//! A variable's sets as a table: a row for each, and below them a line that takes new rows.

use egui::{Align2, Event, Key, Rect, ScrollArea, Ui, UiBuilder, vec2};
use fuzzyforge::internal::model::{
    Edit, Function, Kind, Place, Set, SetId, Severity, Shape, Variable, VariableId, name, number,
};

use super::{color, inspector, parameters, shape, values};
use crate::editor::authoring::set_rows;
use crate::editor::session::editing::Subject;
use crate::editor::ui::action::UiAction;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Icon, hinted_entry, icon_button, icon_toggle, layout};

pub(super) const LINE: f32 = ROW + 4.0;
const HEAD: f32 = 17.0;
pub(super) const GAP: f32 = 4.0;
pub(super) const SWATCH: f32 = 22.0;
/// The width of the swatch, the buttons and the scroll bar.
const FIXED: f32 = SWATCH + 2.0 * ROW + GAP + 6.0;
const LEAST_NAME: f32 = 100.0;
const LEAST_SHAPE: f32 = 96.0;

/// The height at which every row shows.
pub fn height(variable: &Variable) -> f32 {
    HEAD + LINE * (variable.sets.len() + 1) as f32 + GAP
}

/// The width at which every number shows whole.
pub fn least_width(variable: &Variable) -> f32 {
    let (count, width) = number_columns(variable);
    FIXED + LEAST_NAME + LEAST_SHAPE + count as f32 * width
}

/// How many columns of numbers there are, and how wide the longest number needs them.
fn number_columns(variable: &Variable) -> (usize, f32) {
    let rows = || variable.sets.iter().filter_map(|set| set.function.curve()).map(shown_values);
    let digits = rows().flatten().map(|&value| number::short(value).len()).max().unwrap_or(0).clamp(4, 8);
    (
        rows().map(<[f64]>::len).max().unwrap_or(0).max(3),
        (digits as f32 * 0.605 * theme::NUMBER.size).ceil() + 6.0 + GAP,
    )
}

/// The widths of the columns, each with the gap after it.
#[derive(Clone, Copy)]
struct Columns {
    name: f32,
    shape: f32,
    number: f32,
    numbers: usize,
}

impl Columns {
    fn new(width: f32, variable: &Variable) -> Self {
        let ((numbers, wanted), free) = (number_columns(variable), width - FIXED);
        let shape = (free * 0.26).min(free - LEAST_NAME - wanted * numbers as f32).clamp(LEAST_SHAPE, 150.0);
        let [usual, most] = [(free - shape) * 0.68, free - shape - 0.7 * LEAST_NAME].map(|all| all / numbers as f32);
        let number = usual.max(wanted.min(most)).floor().min(100.0);
        Self { name: (free - shape - number * numbers as f32).min(220.0), shape, number, numbers }
    }

    fn cell(line: Rect, left: f32, width: f32) -> Rect {
        Rect::from_min_size(line.min + vec2(left, (line.height() - ROW).max(0.0) / 2.0), vec2(width - GAP, ROW))
    }

    fn name(self, line: Rect) -> Rect {
        Self::cell(line, SWATCH, self.name)
    }

    fn shape(self, line: Rect) -> Rect {
        Self::cell(line, SWATCH + self.name, self.shape)
    }

    fn number(self, line: Rect, index: usize) -> Rect {
        Self::cell(line, SWATCH + self.name + self.shape + self.number * index as f32, self.number)
    }

    fn buttons(self, line: Rect) -> Rect {
        self.number(line, self.numbers).with_max_x(self.number(line, self.numbers).left() + 2.0 * ROW)
    }
}

/// A curve's numbers, without the tolerance of a singleton that has none.
fn shown_values(curve: &fuzzyforge::internal::model::shape::Curve) -> &[f64] {
    if curve.kind == Kind::Singleton && curve.params[1] == 0.0 { &curve.params[..1] } else { curve.values() }
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    if variable.is_discrete() {
        return values::list(ui, scene, id, variable);
    }
    take_pasted_rows(ui, scene);
    let columns = Columns::new(ui.available_width(), variable);
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, head) = ui.allocate_space(vec2(ui.available_width(), HEAD));
    headings(ui, head, columns, variable);

    let draft_id = ui.scope_id().with((id, "new rows"));
    let mut draft: Draft = ui.data_mut(|data| data.remove_temp(draft_id)).unwrap_or_default();
    let below = LINE + GAP + if draft.fault.is_some() { 44.0 } else { 0.0 };
    rows(ui, scene, id, variable, below, |ui, scene, set, line| row(ui, scene, set, variable, line, columns));
    ui.add_space(GAP);
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let even = line.with_max_x(columns.buttons(line).right());
    let even = even.with_min_x(even.right() - 92.0);
    let field = columns.name(line).with_max_x(even.left() - GAP);
    Icon::Add.paint(ui.painter(), line.left_center() + vec2(10.0, 0.0), colors(ui).weak);
    draft.show(&mut ui.new_child(UiBuilder::new().scope_id(draft_id).max_rect(field)), scene, id);
    let button = &mut ui.new_child(UiBuilder::new().max_rect(even));
    scene.command(button, Command::EvenSets, |ui| ui.button(Command::EvenSets.caption()));
    if let Some(fault) = &draft.fault {
        ui.add_space(GAP);
        layout::banner(ui, Severity::Error, fault, |_| {});
    }
    ui.data_mut(|data| data.insert_temp(draft_id, draft));
}

/// Has `draw` fill a line for each set that is in view, in a list that scrolls and leaves `below` points free.
pub(super) fn rows(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    id: VariableId,
    variable: &Variable,
    below: f32,
    mut draw: impl FnMut(&mut Ui, &mut Scene<'_>, SetId, Rect),
) {
    let room = (ui.available_height() - below).max(LINE);
    let mut area =
        ScrollArea::vertical().id_salt(id).max_height(room).min_scrolled_height(0.0).auto_shrink([false, true]);
    let selected = scene.document.selection.set().filter(|set| set.variable == id);
    if let Some(set) = selected.filter(|_| scene.requests.contains(&ViewRequest::ScrollToSelection)) {
        area = area.vertical_scroll_offset(((set.index + 1) as f32 * LINE - room).max(0.0));
    }
    area.show_rows(ui, LINE, variable.sets.len(), |ui, shown| {
        for index in shown {
            let (_, line) = ui.allocate_space(vec2(ui.available_width(), LINE));
            draw(ui, scene, id.set(index), line);
        }
    });
}

/// Rows that are pasted into any field go into the table, since no field could hold them.
fn take_pasted_rows(ui: &Ui, scene: &mut Scene<'_>) {
    let is_typing = ui.text_edit_focused() && ui.memory(|memory| memory.top_modal_layer().is_none());
    let is_rows = |event: &mut Event| is_typing && matches!(event, Event::Paste(text) if set_rows::looks_like(text));
    for event in ui.input_mut(|input| input.events.extract_if(.., is_rows).collect::<Vec<_>>()) {
        if let Event::Paste(text) = event {
            scene.out.push(UiAction::Paste(text));
        }
    }
}

/// Names the columns. Those of the numbers have names of their own only if all the sets have one shape.
fn headings(ui: &Ui, head: Rect, columns: Columns, variable: &Variable) {
    let write = |cell: Rect, anchor, words: &str| {
        layout::text_in(ui.painter(), cell.expand2(vec2(1.5, 0.0)), anchor, words, theme::TINY, colors(ui).weak);
    };
    write(columns.name(head).shrink2(vec2(7.0, 0.0)), Align2::LEFT_TOP, "Name");
    write(columns.shape(head).shrink2(vec2(7.0, 0.0)), Align2::LEFT_TOP, "Shape");
    let mut curves = variable.sets.iter().filter_map(|set| set.function.curve());
    let Some(curve) = curves.next() else { return };
    if columns.number < 56.0 || curves.any(|other| other.kind != curve.kind) {
        let all = columns.number(head, 0).union(columns.number(head, columns.numbers - 1));
        return write(all, Align2::CENTER_TOP, "Parameters");
    }
    for (index, param) in curve.kind.spec().params.iter().enumerate().take(shown_values(curve).len()) {
        let words = layout::words(param.key);
        // In a narrow column the order says which is left and which right.
        let short = words.split_once(' ').filter(|_| columns.number < 78.0).map(|(_, noun)| layout::sentence(noun));
        write(columns.number(head, index), Align2::CENTER_TOP, &short.unwrap_or(words));
    }
}

/// Marks a selected set's row, and selects the set once its row is pressed or takes the keyboard. Says whether it is the
/// main one of the selection.
pub(super) fn select_row(ui: &Ui, scene: &mut Scene<'_>, id: SetId, band: Rect) -> bool {
    let document = scene.document;
    let is_selected = document.selection.variable == Some(id.variable) && document.selection.sets().contains(&id.index);
    if is_selected {
        ui.painter().rect_filled(band, RADIUS, colors(ui).selected);
    }
    let is_main = document.selection.set() == Some(id);
    let is_pressed = ui.rect_contains_pointer(band) && ui.input(|input| input.pointer.primary_pressed());
    let focus = ui.memory(|memory| memory.focused()).and_then(|focused| ui.ctx().read_response(focused));
    let is_entered =
        focus.is_some_and(|it| it.layer_id == ui.layer_id() && band.contains_rect(it.rect) && it.gained_focus());
    if is_pressed || (is_entered && !is_main) {
        scene.out.select(Place::Set(id));
    }
    is_main
}

/// A place for one of the controls in a set's row.
pub(super) fn cell(ui: &mut Ui, id: SetId, name: &str, rect: Rect) -> Ui {
    let builder = UiBuilder::new().scope_id(ui.scope_id().with((id, name))).max_rect(rect);
    ui.new_child(builder.layout(egui::Layout::left_to_right(egui::Align::Center)))
}

fn row(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable, line: Rect, columns: Columns) {
    let (document, set) = (scene.document, &variable.sets[id.index]);
    let is_main = select_row(ui, scene, id, line.with_max_x(columns.buttons(line).right()));
    let mut cell = |name: &str, rect: Rect| cell(ui, id, name, rect);
    color::button(&mut cell("colour", Columns::cell(line, 0.0, SWATCH + GAP)), scene, id, variable);
    let focus = is_main && scene.requests.contains(&ViewRequest::Rename);
    inspector::name(
        &mut cell("name", columns.name(line)),
        &format!("Name of {}", set.name),
        scene,
        id,
        variable,
        focus,
    );
    shape::show(&mut cell("shape", columns.shape(line)), &format!("Shape of {}", set.name), scene, id, variable);

    let range = variable.range.or_drawable();
    if let Some(&curve) = set.function.curve() {
        for (index, param) in curve.kind.spec().params.iter().enumerate().take(shown_values(&curve).len()) {
            let (ui, name) = (&mut cell(param.key, columns.number(line, index)), layout::words(param.key));
            ui.interact(ui.max_rect(), ui.scope_id().with("help"), egui::Sense::hover()).on_hover_text(&name);
            let name = format!("{name} of {}", set.name);
            if let Some(Change { value, gesture }) = parameters::number(ui, &name, &set.function, curve, index, range) {
                let function = set.function.with_upper(&Function { shape: value, ..set.function.clone() }, range);
                scene.out.edit_during(gesture, format!("Reshape {}", set.name), Edit::Reshape(id, function));
            }
        }
    } else {
        let room = columns.number(line, 0).with_max_x(columns.buttons(line).left()).shrink2(vec2(6.0, 0.0));
        let ui = &mut cell("summary", room);
        ui.add(egui::Label::new(egui::RichText::new(summary(&set.function.shape)).weak()).truncate());
    }

    let ui = &mut cell("buttons", columns.buttons(line));
    ui.spacing_mut().item_spacing.x = 0.0;
    let is_faulty = document.declaration_faults().any(|fault| fault.place == Place::Set(id));
    let is_unusual = set.function.inverted || set.function.height != 1.0 || set.function.lower.is_some();
    let more = match is_faulty {
        true => icon_toggle(ui, Icon::Error, &format!("What is wrong with {}", set.name), true),
        false => icon_toggle(ui, Icon::More, &format!("More for {}", set.name), is_unusual),
    };
    layout::flyout(&more, 236.0, |ui| {
        layout::heading(ui, set.title(), |ui| scene.selection_buttons(ui));
        inspector::beyond_the_table(ui, scene, id, variable);
    });
    delete_button(ui, scene, id, set);
}

pub(super) fn delete_button(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, set: &Set) {
    let document = scene.document;
    if icon_button(ui, Icon::Delete, &format!("Delete {}", set.name)).clicked() {
        match Subject::Sets(id.variable, &[id.index]) {
            own if own.dependants(document.system()).is_empty() => scene.out.take(own.delete(document.system())),
            // The command asks what is to become of the rules.
            _ => {
                scene.out.select(Place::Set(id));
                scene.out.command(Command::Delete);
            }
        }
    }
}

/// A shape that has no fixed list of numbers, in a few words.
fn summary(shape: &Shape) -> String {
    match shape {
        Shape::Points(points) => name::count(points.len(), "point"),
        Shape::Formula(formula) => formula.text().to_owned(),
        Shape::Linear(linear) => format!("A constant and {}", name::count(linear.coefficients.len(), "factor")),
        Shape::Curve(_) | Shape::Unreadable { .. } => String::new(),
    }
}

/// What has been typed for a new row, and why it was not taken.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    fault: Option<String>,
}

impl Draft {
    fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId) {
        let hint = "Type or paste rows, such as Low [0 0 10 20]";
        let field = hinted_entry(ui, "New row", &mut self.text, hint).on_hover_text(
            "Three numbers make a triangle, and four a trapezoid. \
             Name another shape as MATLAB does: Warm gaussmf [sigma center].",
        );
        self.fault.take_if(|_| field.changed());
        if !(field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))) || self.text.trim().is_empty() {
            return;
        }
        field.request_focus();
        match set_rows::read(&self.text) {
            Ok(rows) => {
                let system = scene.document.system();
                let Some(edit) = set_rows::entering(system, id, &rows) else { return };
                if let Edit::ReplaceVariable(_, new) = &edit
                    && system.variable(id).is_some_and(|old| old.range != new.range)
                {
                    scene.out.push(UiAction::Toast(format!("The range of {} is now {}", new.title(), new.range)));
                }
                scene.out.edit(format!("Enter {}", rows[0].title()), edit);
                self.text.clear();
            }
            Err(fault) => self.fault = Some(fault),
        }
    }
}
