//! Headings, form rows, banners and other furniture.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, FontId, Frame, Galley, Label, Layout, Margin, Painter, Panel, Pos2, Rect, Response,
    RichText, ScrollArea, Sense, Ui, WidgetText, vec2,
};
use fuzzyforge::internal::model::Severity;

use super::Icon;
use crate::editor::session::Crash;
use crate::editor::ui::theme::{self, MARGIN, RADIUS, ROW, colors};

/// The frame of a panel.
pub fn padded(fill: Color32) -> Frame {
    Frame::NONE.fill(fill).inner_margin(MARGIN)
}

/// A scrolling column of properties at the right of a tab.
pub fn inspector(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    inspector_panel(ui).show(ui, |ui| scrolling(ui, contents));
}

/// An [`inspector`] with a heading that stays in view. The contents get what the heading returns.
pub fn headed_inspector<T>(ui: &mut Ui, heading: impl FnOnce(&mut Ui) -> T, contents: impl FnOnce(&mut Ui, T)) {
    inspector_panel(ui).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let margin = egui::Margin { bottom: 0, ..MARGIN.into() };
        let chosen = Frame::NONE.inner_margin(margin).show(ui, heading).inner;
        scrolling(ui, |ui| contents(ui, chosen));
    });
}

fn inspector_panel(ui: &Ui) -> Panel {
    let width = if ui.available_width() < 700.0 { 212.0 } else { 236.0 };
    Panel::right("inspector").resizable(false).exact_size(width).frame(Frame::NONE.fill(colors(ui).canvas))
}

fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::NONE.inner_margin(MARGIN).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            contents(ui);
        });
    });
}

/// A section's heading, with `controls` laid out from its right end.
pub fn heading(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui)) {
    labelled(ui, RichText::new(title).color(colors(ui).strong), controls);
}

/// One line, with `controls` laid out from its right end, and as much of `label` as fits before them.
pub fn labelled(ui: &mut Ui, label: impl Into<WidgetText>, controls: impl FnOnce(&mut Ui)) {
    sides(ui, |ui| drop(ui.add(Label::new(label).truncate())), controls);
}

/// One line, with `right` laid out first from the right end, and `left` in what remains.
pub fn sides(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    sides_of_height(ui, ROW, left, right);
}

/// One line of this height, with `right` laid out first from the right end, and `left` in what remains.
pub fn sides_of_height(ui: &mut Ui, height: f32, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = height;
        ui.spacing_mut().item_spacing.x = 3.0;
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            left(ui);
        });
    });
}

/// A form's row: a label in a column of fixed width, then the control.
pub fn row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    wide_row(ui, label, 96.0, control)
}

/// A [`row`] with a label column of the given width.
pub fn wide_row<R>(ui: &mut Ui, label: &str, width: f32, control: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal_top(|ui| {
        let (_, rect) = ui.allocate_space(vec2(width, ROW));
        text(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, label, theme::BODY, colors(ui).weak, width);
        control(ui)
    })
    .inner
}

/// Gives `contents` ids that stay the same when a message appears above them, so that a click
/// which began before it appeared still reaches its control.
pub fn stable(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.scope_builder(egui::UiBuilder::new().scope_id(ui.scope_id().with(name)), contents);
}

/// A `Ui` that fills `rect`, and draws nothing outside it.
pub fn child(ui: &mut Ui, rect: Rect, salt: impl egui::AsIdSalt) -> Ui {
    let mut child =
        ui.new_child(egui::UiBuilder::new().id_salt(salt).max_rect(rect).layout(Layout::top_down(Align::Min)));
    child.shrink_clip_rect(rect);
    child
}

/// The space between two cards.
pub const GAP: f32 = 8.0;

/// Splits `rect` into a left part of this width and, after a gap, the rest.
pub fn split(rect: Rect, width: f32) -> (Rect, Rect) {
    let x = (rect.left() + width).round();
    (rect.with_max_x(x), rect.with_min_x(x + GAP))
}

/// Splits `rect` into an upper part of this height and, after a gap, the rest.
pub fn split_down(rect: Rect, height: f32) -> (Rect, Rect) {
    let y = (rect.top() + height).round();
    (rect.with_max_y(y), rect.with_min_y(y + GAP))
}

/// The size for a plot that has this much room: all of it, unless it would be taller than `most` times its width.
pub fn landscape(room: egui::Vec2, most: f32) -> egui::Vec2 {
    vec2(room.x, room.y.min((room.x * most).round()))
}

/// A section that starts closed unless `open`, for what few people need.
pub fn fold(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    counted_fold(ui, title, "", open, contents);
}

/// Opens the [`fold`] with this title that is about to be drawn.
pub fn unfold(ui: &Ui, title: &str) {
    ui.data_mut(|data| data.insert_temp(ui.scope_id().with(title), true));
}

/// A [`fold`] with a word at its right on what is inside.
pub fn counted_fold(ui: &mut Ui, title: &str, count: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    let colors = colors(ui);
    let id = ui.scope_id().with(title);
    let open = ui.data(|data| data.get_temp(id)).unwrap_or(open);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let response = ui.interact(rect, id, Sense::click());
    let color = if response.hovered() || response.has_focus() { colors.strong } else { colors.weak };
    (if open { Icon::Down } else { Icon::Right }).paint(ui.painter(), rect.left_center() + vec2(5.0, 0.0), color);
    let count = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, count, theme::SMALL, colors.weak);
    let room = rect.with_min_x(rect.left() + 16.0).with_max_x(count.left() - 4.0);
    text_in(ui.painter(), room, Align2::LEFT_CENTER, title, theme::BODY, color);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, open, title));
    let open = open != response.clicked();
    ui.data_mut(|data| data.insert_temp(id, open));
    if open {
        ui.scope_builder(egui::UiBuilder::new().scope_id(id.with("contents")), contents);
    }
}

/// A small form that a button opens. Unlike a menu, it stays open while its own drop-downs are.
pub fn flyout(button: &Response, width: f32, contents: impl FnOnce(&mut Ui)) {
    let (ctx, id) = (&button.ctx, button.id.with("flyout"));
    let was_open = ctx.data(|data| data.get_temp(id)).unwrap_or(false);
    let mut open = was_open != button.clicked();
    let closes = if egui::Popup::is_any_open(ctx) {
        egui::PopupCloseBehavior::IgnoreClicks
    } else {
        egui::PopupCloseBehavior::CloseOnClickOutside
    };
    let frame = Frame::popup(&ctx.global_style()).inner_margin(MARGIN);
    egui::Popup::from_response(button)
        .align(egui::RectAlign::TOP_START)
        .id(id)
        .open_bool(&mut open)
        .close_behavior(closes)
        .frame(frame)
        .gap(4.0)
        .show(|ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 4.0;
            contents(ui);
        });
    ctx.data_mut(|data| data.insert_temp(id, open));
}

/// Low lines that wrap, for a legend's entries.
pub fn legend(ui: &mut Ui, entries: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal_wrapped(entries);
    });
}

/// Opens a button's [`flyout`] as if it had been clicked.
pub fn open_flyout(button: &Response) {
    button.ctx.data_mut(|data| data.insert_temp(button.id.with("flyout"), true));
}

/// A row of small buttons that scrolls sideways, with its bar clear of them.
pub fn chips(ui: &mut Ui, salt: &str, contents: impl FnOnce(&mut Ui)) {
    const BAR: f32 = 5.0;
    ui.scope(|ui| {
        (ui.spacing_mut().scroll.bar_width, ui.spacing_mut().item_spacing) = (BAR, vec2(2.0, 0.0));
        egui::ScrollArea::horizontal().id_salt(salt).show(ui, |ui| {
            ui.horizontal(contents);
            ui.add_space(BAR);
        });
    });
    ui.add_space(-BAR);
}

/// A caption between the items of a menu.
pub fn menu_heading(ui: &mut Ui, title: &str) {
    ui.separator();
    ui.add_space(2.0);
    hint(ui, title);
    ui.add_space(4.0);
}

/// Small, quiet text.
pub fn hint(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().weak())
}

/// Small, quiet text on one line, cut short if there is no room for it.
pub fn short_hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).small().weak()).truncate());
}

/// A fault in a few words, under the field that causes it.
pub fn complain(ui: &mut Ui, message: &str) {
    ui.add(Label::new(RichText::new(sentence(message)).small().color(colors(ui).error)).wrap());
}

/// A tinted box with a message, and `more` below it.
pub fn banner(ui: &mut Ui, severity: Severity, message: &str, more: impl FnOnce(&mut Ui)) {
    let colors = colors(ui);
    let (color, fill) = colors.tint(severity);
    Frame::NONE.fill(fill).corner_radius(RADIUS).inner_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            Icon::of(severity).show(ui, vec2(14.0, 15.0), color);
            ui.vertical(|ui| {
                ui.add(Label::new(RichText::new(sentence(message)).small().color(colors.text)).wrap());
                more(ui);
            });
        });
    });
}

/// A banner that says why some work in the background broke off.
pub fn crash_banner(ui: &mut Ui, crash: &Crash) {
    banner(ui, Severity::Error, &crash.to_string(), |_| {});
}

/// What an empty view shows: what it is for, and `buttons` for the next step.
pub fn empty(ui: &mut Ui, title: &str, advice: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.add_space(((ui.available_height() - 130.0) * 0.45).max(4.0));
        ui.set_max_width(ui.available_width().min(420.0));
        ui.label(RichText::new(title).heading().color(colors(ui).strong));
        ui.weak(advice);
        ui.add_space(6.0);
        buttons(ui);
    });
}

/// Paints the background of a row in a list.
pub fn highlight(ui: &Ui, rect: Rect, response: &Response, selected: bool) {
    let colors = colors(ui);
    if selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            RADIUS,
            if selected { colors.selected } else { colors.control.gamma_multiply(0.6) },
        );
    }
    if response.has_focus() {
        ui.painter().rect_stroke(rect, RADIUS, (1.0, colors.accent), egui::StrokeKind::Inside);
    }
}

/// Paints the background of a plot.
pub fn card(ui: &Ui, rect: Rect) {
    ui.painter().add(card_shape(ui, rect));
}

pub fn card_shape(ui: &Ui, rect: Rect) -> egui::Shape {
    egui::epaint::RectShape::new(rect, RADIUS, colors(ui).card, colors(ui).outline(), egui::StrokeKind::Inside).into()
}

/// A line with a progress bar, a remark and a Stop button. Says whether Stop was pressed.
pub fn progress(ui: &mut Ui, fraction: f64, remark: &str) -> bool {
    let mut stopped = false;
    let rail = |ui: &mut Ui| {
        let (_, rect) = ui.allocate_space(vec2((ui.available_width() - 6.0).max(0.0), 6.0));
        bar(ui, rect, fraction, colors(ui).accent);
    };
    sides(ui, rail, |ui| {
        stopped = ui.button("Stop").clicked();
        if !remark.is_empty() {
            ui.add_sized([64.0, ROW], Label::new(RichText::new(remark).small().weak()));
        }
    });
    ui.request_repaint_after(std::time::Duration::from_millis(100));
    stopped
}

/// Paints a bar that is `fraction` full.
pub fn bar(ui: &Ui, rect: Rect, fraction: f64, color: Color32) {
    ui.painter().rect_filled(rect, 2, colors(ui).control);
    if fraction > 0.0 {
        let width = (rect.width() * fraction.min(1.0) as f32).max(2.0);
        ui.painter().rect_filled(rect.with_max_x(rect.left() + width), 2, color);
    }
}

/// Text is not made smaller than this to fit.
const LEAST_FONT_SIZE: f32 = 10.0;

/// The most room that a name takes on a plot or among others.
pub const NAME_WIDTH: f32 = 150.0;

/// Lays a job out on one line, cut short with an ellipsis if it is wider than `width`.
pub fn one_line(painter: &Painter, mut job: LayoutJob, width: f32) -> Arc<Galley> {
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    job.break_on_newline = false;
    painter.layout_job(job)
}

/// A name that leaves room for its neighbours, however long it is.
pub fn short_name(painter: &Painter, name: &str, font: FontId) -> Arc<Galley> {
    one_line(painter, LayoutJob::simple_singleline(name.to_owned(), font, Color32::PLACEHOLDER), NAME_WIDTH)
}

/// Paints text on one line that is at most `width` wide, in smaller type if that keeps it whole. Returns where it went.
pub fn text(painter: &Painter, at: Pos2, anchor: Align2, text: &str, font: FontId, color: Color32, width: f32) -> Rect {
    let font = fitting_font(painter, text, font, width);
    let galley = one_line(painter, LayoutJob::simple_singleline(text.to_owned(), font, color), width);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, color);
    rect
}

/// Paints text on one line at a side, a corner or the middle of `rect`, and no wider than it. Returns where it went.
pub fn text_in(painter: &Painter, rect: Rect, anchor: Align2, words: &str, font: FontId, color: Color32) -> Rect {
    text(painter, anchor.pos_in_rect(&rect), anchor, words, font, color, rect.width())
}

/// `font`, or a smaller size of it if `text` would then fit `width`. Where no size does, the smallest shows most.
pub fn fitting_font(painter: &Painter, text: &str, font: FontId, width: f32) -> FontId {
    let needed = painter.layout_no_wrap(text.into(), font.clone(), Color32::PLACEHOLDER).size().x;
    if needed <= width {
        return font;
    }
    // Half points keep the sizes few, since each one takes room in the atlas of glyphs.
    let size = ((font.size * width / needed - 0.2) * 2.0).floor() / 2.0;
    FontId { size: size.max(LEAST_FONT_SIZE.min(font.size)), ..font }
}

/// A message as the window shows it, with a capital.
pub fn sentence(message: &str) -> String {
    let mut chars = message.chars();
    chars.next().map_or_else(String::new, |first| first.to_uppercase().chain(chars).collect())
}

/// A key as words: "LeftFoot" becomes "Left foot".
pub fn words(key: &str) -> String {
    sentence(&fuzzyforge::internal::model::name::in_words(key))
}
