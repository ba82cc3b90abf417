//! Buttons, tabs and drop-downs.

use egui::{
    Button, Popup, Response, RichText, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, WidgetText, pos2, vec2,
};
use fuzzyforge::internal::model::Choice;

use super::{Icon, layout};
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};

/// How much of a drop-down's width is not its text.
const DROPDOWN_FURNITURE: f32 = 28.0;

/// Gives a widget that we paint ourselves its role and accessible name.
pub trait Named {
    fn named(self, role: Role, name: &str) -> Self;
}

impl Named for Response {
    fn named(self, role: Role, name: &str) -> Self {
        self.widget_info(|| WidgetInfo::labeled(role, self.enabled(), name));
        self
    }
}

/// Where the left button is pressing a widget, or has just let go of it. The right one is for menus.
pub fn primary_pointer(response: &Response) -> Option<egui::Pos2> {
    let is_primary = response.ctx.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
    response.interact_pointer_pos().filter(|_| is_primary)
}

/// A button with only an icon. `name` is its tooltip and its accessible name.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

/// An [`icon_button`] that can be on.
pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    bare_icon_button(ui, icon, name, on).on_hover_text(name)
}

/// An [`icon_button`] whose tooltip has a hint after its name.
pub fn hinted_icon_button(ui: &mut Ui, icon: Icon, name: &str, hint: &str) -> Response {
    bare_icon_button(ui, icon, name, false).on_hover_text(format!("{name} ({hint})"))
}

fn bare_icon_button(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    let colors = colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::click());
    let lit = response.hovered() || response.has_focus();
    if on || lit {
        ui.painter().rect_filled(rect, RADIUS, if on { colors.selected } else { colors.hover });
    }
    let idle = if lit { colors.strong } else { colors.weak };
    icon.paint(ui.painter(), rect.center(), if on { colors.accent } else { idle });
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    response
}

/// A button with an icon before its caption.
pub fn labelled_button(ui: &mut Ui, icon: Icon, caption: &str) -> Response {
    let room = egui::Atom { size: Some(vec2(11.0, 11.0)), ..Default::default() };
    let response = ui.add(Button::new((room, caption)));
    icon.paint(
        ui.painter(),
        response.rect.left_center() + vec2(13.0, 0.0),
        ui.style().interact(&response).text_color(),
    );
    response
}

/// A set's name with a dot of its colour, or with `None` a mark of a fault or of nothing.
pub fn swatch_button(ui: &mut Ui, caption: &str, color: Option<egui::Color32>, selected: bool) -> Response {
    let room = egui::Atom { size: Some(vec2(8.0, 8.0)), ..Default::default() };
    let response = ui.add(Button::selectable(selected, (room, layout::short_name(ui.painter(), caption, theme::BODY))));
    let swatch = response.rect.left_center() + vec2(11.0, 0.0);
    match color {
        Some(color) => drop(ui.painter().circle_filled(swatch, 4.0, color)),
        None => Icon::Close.paint(ui.painter(), swatch, colors(ui).error),
    }
    response
}

/// The button that a view most wants pressed.
pub fn primary_button(ui: &mut Ui, caption: &str) -> Response {
    let colors = colors(ui);
    ui.add(Button::new(RichText::new(caption).color(colors.on_accent)).fill(colors.accent).stroke((1.0, colors.accent)))
}

/// Shows a widget, which is disabled while there is a reason, and gives that reason in its tooltip.
pub fn enabled_unless(ui: &mut Ui, reason: Option<&str>, widget: impl FnOnce(&mut Ui) -> Response) -> Response {
    ui.add_enabled_ui(reason.is_none(), widget).inner.on_disabled_hover_text(reason.unwrap_or_default())
}

/// A few choices side by side, of which `current` is on. Returns another, if that is picked.
pub fn segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    current: Option<T>,
    choices: impl IntoIterator<Item = (T, impl Into<WidgetText>)>,
) -> Option<T> {
    let choices: Vec<_> = choices
        .into_iter()
        .map(|(choice, caption)| {
            (choice, caption.into().into_galley(ui, Some(egui::TextWrapMode::Extend), f32::INFINITY, theme::BODY))
        })
        .collect();
    let width =
        choices.iter().map(|(_, galley)| galley.size().x + 16.0).sum::<f32>() + 2.0 * (choices.len() as f32 - 1.0);
    let (_, rect) = ui.allocate_space(vec2(width, ROW));
    ui.painter().rect_filled(rect, RADIUS - 1, colors(ui).control.gamma_multiply(0.6));
    let ui = &mut ui
        .new_child(egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(egui::Align::Center)));
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 8.0);
    let mut picked = None;
    for (choice, galley) in choices {
        if ui.add(Button::selectable(current == Some(choice), galley)).clicked() && current != Some(choice) {
            picked = Some(choice);
        }
    }
    picked
}

/// One of a row of tabs.
pub fn tab(ui: &mut Ui, caption: &str, selected: bool) -> Response {
    let colors = colors(ui);
    let galley = ui.painter().layout_no_wrap(caption.into(), theme::BODY, egui::Color32::PLACEHOLDER);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 16.0, ROW + 8.0), Sense::click());
    let lit = selected || response.hovered() || response.has_focus();
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, if lit { colors.strong } else { colors.weak });
    if selected || response.has_focus() {
        let color = if selected { colors.accent } else { colors.weak };
        ui.painter().hline(rect.shrink(6.0).x_range(), rect.bottom() - 1.0, Stroke::new(2.0, color));
    }
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, selected, caption));
    response
}

/// A button that opens a list. Unlike egui's combo box it wraps with the line that it is on.
/// With no `width` it is as wide as its text.
pub fn dropdown(
    ui: &mut Ui,
    name: &str,
    shown: impl Into<WidgetText>,
    width: Option<f32>,
    items: impl FnOnce(&mut Ui),
) -> Response {
    let colors = colors(ui);
    let shown = shown.into();
    let value = shown.text().to_owned();
    let room = width.unwrap_or(220.0) - DROPDOWN_FURNITURE;
    let font = layout::fitting_font(ui.painter(), &value, theme::BODY, room);
    let galley = shown.into_galley(ui, Some(egui::TextWrapMode::Truncate), room, font);
    let size = vec2(width.unwrap_or(galley.size().x + DROPDOWN_FURNITURE), ROW);
    let (rect, mut response) = ui.allocate_exact_size(size, Sense::click());
    if galley.elided {
        response = response.on_hover_text(&value);
    }
    // Only the arrow's end is filled, which sets a drop-down apart from both a button and a field.
    let visuals = ui.style().interact(&response);
    let cap = rect.with_min_x(rect.right() - 18.0);
    ui.painter().rect_filled(cap, egui::CornerRadius { nw: 0, sw: 0, ..visuals.corner_radius }, visuals.bg_fill);
    let outline = if response.has_focus() { colors.accent } else { colors.edge };
    ui.painter().rect_stroke(rect, visuals.corner_radius, (1.0, outline), egui::StrokeKind::Inside);
    ui.painter().galley(pos2(rect.left() + 6.0, rect.center().y - galley.size().y / 2.0), galley, visuals.text_color());
    Icon::Down.paint(ui.painter(), cap.center(), visuals.text_color());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(value.clone()),
        ..WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), name)
    });
    list_below(&response, items);
    response
}

/// The width at which a drop-down shows all of `text`.
pub fn dropdown_width(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(text.into(), theme::BODY, egui::Color32::PLACEHOLDER).size().x
        + DROPDOWN_FURNITURE
        + 1.0
}

/// A drop-down of `choices` that shows the caption of `current`. Returns another, if that is picked.
pub fn one_of<T: Copy + PartialEq, Caption: Into<WidgetText>>(
    ui: &mut Ui,
    name: &str,
    current: T,
    choices: impl IntoIterator<Item = T>,
    width: f32,
    caption: impl Fn(T) -> Caption,
) -> Option<T> {
    let mut picked = current;
    dropdown(ui, name, caption(current), Some(width), |ui| {
        for each in choices {
            ui.selectable_value(&mut picked, each, caption(each));
        }
    });
    (picked != current).then_some(picked)
}

/// The list that a button opens.
fn list_below(button: &Response, items: impl FnOnce(&mut Ui)) {
    let shown = Popup::menu(button).show(|ui| {
        ui.set_min_width(button.rect.width() - 12.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = 6.0;
        ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0).show(ui, items);
    });
    // The click that opens the list also raises the dialog that it is in, which could cover it.
    if let Some(list) = shown.map(|shown| shown.response.layer_id).filter(|list| list.order == button.layer_id.order) {
        button.ctx.set_sublayer(button.layer_id, list);
    }
}

/// A drop-down of a [`Choice`].
pub fn choice<C: Choice>(ui: &mut Ui, name: &str, current: C, width: f32) -> Option<C> {
    mixed_choice(ui, name, Some(current), C::ALL, width)
}

/// A drop-down of a [`Choice`] for several things at once. `current` is `None` if they differ. Those not in `plain` are
/// set apart as beyond Unreal's plugin.
pub fn mixed_choice<C: Choice>(ui: &mut Ui, name: &str, current: Option<C>, plain: &[C], width: f32) -> Option<C> {
    let mut picked = None;
    dropdown(ui, name, current.map_or("Mixed", C::caption), Some(width), |ui| {
        picked = choice_items(ui, current, plain)
    })
    .on_hover_text(current.map_or("A choice here replaces each one's own", C::help));
    picked.filter(|&picked| Some(picked) != current)
}

/// A drop-down of a [`Choice`] that follows the system's unless it is given. Says whether it changed.
pub fn optional_choice<C: Choice>(ui: &mut Ui, name: &str, current: &mut Option<C>, inherited: C) -> bool {
    let before = *current;
    let shown = current.map_or(RichText::new(inherited.caption()).weak(), |own| own.caption().into());
    dropdown(ui, name, shown, Some(ui.available_width()), |ui| {
        ui.selectable_value(current, None, "As the system");
        ui.separator();
        *current = choice_items(ui, *current, C::ALL).or(*current);
    });
    *current != before
}

fn choice_items<C: Choice>(ui: &mut Ui, current: Option<C>, plain: &[C]) -> Option<C> {
    let mut picked = None;
    let beyond: Vec<C> = C::ALL.iter().copied().filter(|choice| !plain.contains(choice)).collect();
    for (index, &choice) in plain.iter().chain(&beyond).enumerate() {
        if index == plain.len() {
            layout::menu_heading(ui, "Not in Unreal's plugin");
        }
        if ui.selectable_label(Some(choice) == current, choice.caption()).on_hover_text(choice.help()).clicked() {
            picked = Some(choice);
        }
    }
    picked
}
