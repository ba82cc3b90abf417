//! Fields for numbers, names and text. They show a value and report a change; they own nothing.

use egui::{DragValue, Id, Key, Layout, Margin, Response, TextEdit, Ui, UiBuilder, vec2};
use fuzzyforge::internal::model::{Range, limits, number};

use super::commit::commit_before_leaving;
use crate::editor::session::document::Gesture;
use crate::editor::ui::theme::{self, ROW, colors};

/// A new value, and the gesture that it is part of if more may follow.
pub struct Change<T> {
    pub value: T,
    pub gesture: Option<Gesture>,
}

impl<T> Change<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Change<U> {
        Change { value: change(self.value), gesture: self.gesture }
    }

    /// Puts the value in its place, and returns the gesture.
    pub fn store(self, place: &mut T) -> Option<Gesture> {
        *place = self.value;
        self.gesture
    }

    /// Whether the change came from a drag, rather than from typing.
    pub fn is_dragged(&self) -> bool {
        self.gesture == Some(Gesture::Pointer)
    }
}

/// A number that can be dragged or typed, with a point or a comma. Showing it never changes it.
pub struct Number<'a> {
    name: &'a str,
    value: f64,
    /// The range that a drag's speed and the precision are suited to.
    scale: Range,
    /// How many decimals to show, or `None` for as many as the value needs.
    decimals: Option<usize>,
    bounds: Range,
    size: egui::Vec2,
}

impl<'a> Number<'a> {
    pub fn new(name: &'a str, value: f64, scale: Range) -> Self {
        let bounds = Range::new(-limits::MAGNITUDE, limits::MAGNITUDE);
        Self { name, value, scale: scale.or_drawable(), decimals: None, bounds, size: vec2(72.0, ROW) }
    }

    /// A whole number within bounds.
    pub fn whole(name: &'a str, value: usize, bounds: std::ops::RangeInclusive<usize>) -> Self {
        let bounds = Range::new(*bounds.start() as f64, *bounds.end() as f64);
        let scale = Range::new(0.0, (value as f64 * 2.0).max(20.0));
        Self { decimals: Some(0), ..Self::new(name, value as f64, scale).within(bounds) }
    }

    /// Always shows the scale's number of decimals, for a value that changes as it is watched.
    pub fn steady(self) -> Self {
        Self { decimals: Some(self.scale.decimals()), ..self }
    }

    /// Keeps new values within bounds.
    pub fn within(self, bounds: Range) -> Self {
        Self { bounds, ..self }
    }

    pub fn width(self, width: f32) -> Self {
        self.size(width, ROW)
    }

    pub fn size(self, width: f32, height: f32) -> Self {
        Self { size: vec2(width, height), ..self }
    }

    /// Shows the field as a form's row, in all the width that `label` leaves.
    pub fn row(self, ui: &mut Ui, label: &str) -> Option<Change<f64>> {
        super::layout::row(ui, label, |ui| self.width(ui.available_width()).show(ui))
    }

    pub fn show(self, ui: &mut Ui) -> Option<Change<f64>> {
        // An id of its own keeps a drag alive when a message appears above the field.
        let (_, rect) = ui.allocate_space(self.size);
        let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
        let mut ui =
            ui.new_child(UiBuilder::new().scope_id(ui.scope_id().with(self.name)).max_rect(rect).layout(layout));
        ui.spacing_mut().button_padding = vec2(2.0, 2.0);
        // A number is typed into, so it looks like a field even while egui draws it as a button.
        let field = colors(&ui).field;
        let widgets = &mut ui.visuals_mut().widgets;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.weak_bg_fill = field;
        }
        let id = ui.next_auto_id();
        let typing = ui.memory(|memory| memory.has_focus(id));
        let room = ((rect.width() - 5.0) / ui.fonts_mut(|fonts| fonts.glyph_width(&theme::NUMBER, '0'))) as usize;
        let format = |value: f64, _| match self.decimals {
            _ if typing => number::exact(value),
            // A value that was typed with a digit or two more is shown as it is used.
            Some(decimals @ 1..) if has_decimals(value, decimals + 2) && !has_decimals(value, decimals) => {
                fitted(number::exact(value), value, room)
            }
            Some(decimals) => fitted(number::fixed(value, decimals), value, room),
            None => fitted(number::short(value), value, room),
        };
        let mut value = self.value;
        let field = DragValue::new(&mut value)
            .speed(number::round_step(self.scale.span() / 400.0).max(if typing && self.decimals == Some(0) {
                1.0
            } else {
                0.0
            }))
            .range(self.bounds.min..=self.bounds.max)
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .clip_text(true)
            .custom_formatter(format)
            .custom_parser(number::parse);
        let response = ui.add(field).accessible_name(self.name);
        commit_before_leaving(&response);
        if response.clicked() || response.gained_focus() {
            select_all(&ui, id);
        }
        let gesture = if response.dragged() {
            Some(Gesture::Pointer)
        } else {
            response.has_focus().then_some(Gesture::Focus(id.value()))
        };
        (value != self.value && value.is_finite()).then(|| Change { value: self.bounds.clamp(value), gesture })
    }
}

/// Whether `value` can be written in full with this many decimals.
fn has_decimals(value: f64, decimals: usize) -> bool {
    number::parse(&number::fixed(value, decimals)) == Some(value)
}

/// `text` if it has at most `room` characters, or else `value` with as many digits as do fit.
fn fitted(text: String, value: f64, room: usize) -> String {
    let rounded = (1..=6).rev().flat_map(|digits| {
        let plain = number::exact(number::significant(value, digits));
        [plain, format!("{:e}", number::significant(value, digits))]
    });
    std::iter::once(text.clone()).chain(rounded).find(|it| it.chars().count() <= room).unwrap_or(text)
}

fn line(text: &mut String, id: Id, width: f32) -> TextEdit<'_> {
    TextEdit::singleline(text).id(id).desired_width(width).margin(Margin::symmetric(6, 4))
}

/// A line of a dialog's form. Its text is selected as it takes the keyboard, so typing replaces it.
pub fn entry(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let id = ui.scope_id().with(name);
    let response = ui.add_sized([width, ROW], line(text, id, width).hint_text(hint.to_owned())).accessible_name(name);
    if !response.has_focus() || response.gained_focus() {
        select_all(ui, id);
    }
    response
}

/// A line as wide as there is room for, whose text its caller keeps.
pub fn hinted_entry(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> Response {
    ui.add(line(text, ui.scope_id().with(name), ui.available_width()).hint_text(hint.to_owned())).accessible_name(name)
}

/// Text that takes effect as it is typed. It grows to several lines if `rows` is more than 1.
pub fn text_field(ui: &mut Ui, name: &str, current: &str, hint: &str, rows: usize) -> Option<Change<String>> {
    let (id, mut text) = (ui.scope_id().with(name), current.to_owned());
    let field = match rows {
        1 => line(&mut text, id, ui.available_width()),
        _ => TextEdit::multiline(&mut text)
            .id(id)
            .desired_rows(rows)
            .desired_width(ui.available_width())
            .margin(Margin::symmetric(6, 4)),
    };
    let changed = ui.add(field.hint_text(hint.to_owned())).accessible_name(name).changed();
    changed.then_some(Change { value: text, gesture: Some(Gesture::Focus(id.value())) })
}

/// A name, which takes effect when the field is left, and only if `fault` finds nothing wrong.
pub fn name_field(
    ui: &mut Ui,
    name: &str,
    current: &str,
    focus: bool,
    fault: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let id = ui.scope_id().with(name);
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id.with("draft")));
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let response = ui.add(line(&mut text, id, ui.available_width())).accessible_name(name);
    if focus {
        response.request_focus();
        select_all(ui, id);
    }
    let fault = if text.trim() == current { None } else { fault(text.trim()) };
    if let Some(fault) = &fault {
        complain(ui, &response, fault);
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            response.request_focus();
        }
    }
    commit_before_leaving(&response);
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id.with("draft"), text));
        return None;
    }
    let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    (!cancelled && fault.is_none() && text.trim() != current).then(|| text.trim().to_owned())
}

fn complain(ui: &Ui, field: &Response, fault: &str) {
    let color = colors(ui).error;
    ui.painter().rect_stroke(field.rect, 4, (1.0, color), egui::StrokeKind::Inside);
    egui::Tooltip::for_widget(field).show(|ui| ui.colored_label(color, super::layout::sentence(fault)));
}

/// Selects a text field's whole text, so that typing replaces it.
pub(super) fn select_all(ui: &Ui, id: Id) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(limits::TEXT_BYTES))));
    state.store(ui.ctx(), id);
}

/// How many steps the arrow keys or a screen reader ask a slider of our own to move.
pub fn arrow_steps(ui: &Ui, slider: &Response) -> isize {
    use egui::accesskit::Action::{Decrement, Increment};
    let filter = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(slider.id, filter));
    let focused = usize::from(slider.has_focus());
    ui.input(|input| {
        let count = |key, action| {
            (focused * input.num_presses(key) + input.num_accesskit_action_requests(slider.id, action)) as isize
        };
        (count(Key::ArrowRight, Increment) - count(Key::ArrowLeft, Decrement))
            * if input.modifiers.shift { 10 } else { 1 }
    })
}
