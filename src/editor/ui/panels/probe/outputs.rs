//! An output's number, aggregated curve and marker.

use egui::{Align2, Button, Rect, RichText, Sense, Ui, vec2};
use fuzzyforge::internal::model::{Edit, Grid, Place, Sampling, Side, number};

use super::Size;
use crate::editor::session::document::Document;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, RADIUS, colors};
use crate::editor::ui::widgets::{Axes, Icon, Named, curves, layout, ticks};

pub fn show(ui: &mut Ui, document: &Document, index: usize, size: Size, out: &mut Outbox) {
    let (colors, trace, id) = (colors(ui), &document.probe.trace, Side::Output.at(index));
    let (variable, result) = (&document.system().outputs[index], &trace.outputs[index]);
    let color = if result.fell_back { colors.warning } else { colors.strong };
    // The trace of one evaluation does not know the value that an output holds.
    let shown = document.probe.outputs()[index];
    let value = variable.range.format(shown);
    let mut make_exact = false;
    let number = |ui: &mut Ui| {
        super::unit(ui, variable.unit_after_title());
        let font = if size == Size::Compact { theme::NUMBER } else { theme::LARGE_NUMBER };
        let label = ui.label(RichText::new(&value).font(font).color(color));
        label.named(egui::Role::Label, &format!("{} is {value}", variable.name)).on_hover_text(number::exact(shown));
        if let Some(interval) = result.interval.filter(|_| size != Size::Compact && !result.fell_back) {
            let [left, right] = [interval.lower, interval.upper].map(|end| variable.range.format(end));
            ui.label(RichText::new(format!("{left} to {right} ")).font(theme::TINY).color(colors.accent));
        }
        if let Some(exact) = document.probe.exact_if_off(document.system(), index).filter(|_| size != Size::Compact) {
            let words = RichText::new(format!("exact {}", variable.range.format(exact)));
            let button = Button::new(words.font(theme::TINY).color(colors.warning)).frame_when_inactive(false);
            ui.spacing_mut().button_padding.x = 3.0;
            let advice = "Sampling puts the result visibly off the exact one. Click to make this output exact.";
            make_exact = ui.add(button).on_hover_text(advice).clicked();
        }
    };
    // On one line, the plot has what the name and the value leave.
    let mut between = Rect::NOTHING;
    let name = |ui: &mut Ui| {
        super::name_link(ui, document, id, out);
        between = ui.available_rect_before_wrap();
        between.min.x = between.min.x.max(between.max.x - 80.0);
    };
    layout::sides(ui, name, number);
    if make_exact {
        let mut changed = variable.clone();
        changed.output.sampling =
            Some(Sampling { grid: Grid::Exact, ..document.system().inference(variable).sampling });
        out.edit(format!("Make {} exact", variable.name), Edit::ReplaceVariable(id, changed.into()));
    }

    let rect = match size {
        Size::Roomy => ui.allocate_space(vec2(ui.available_width(), 75.0)).1,
        Size::Medium => ui.allocate_space(vec2(ui.available_width(), 57.0)).1,
        Size::Compact => between,
    };
    let response = ui.interact(rect, ui.scope_id().with(id), Sense::CLICK);
    if response.clone().named(egui::Role::Link, &format!("Aggregated curve of {}", variable.name)).clicked() {
        out.reveal(Place::Set(id.set(0)));
    }
    if !ui.is_rect_visible(rect) || rect.width() < 40.0 {
        return;
    }
    let below = if size == Size::Compact { 7.0 } else { 20.0 };
    let axes =
        Axes::degrees(Rect::from_min_max(rect.min + vec2(5.0, 3.0), rect.max - vec2(5.0, below)), variable.range);
    if size != Size::Compact {
        scale(ui, &axes);
    }
    curves::paint_sets(ui, &axes, variable, 0.55);
    curves::paint_conclusion(ui, &axes, (index, variable), document.engine(), trace);
    curves::paint_marker(ui.painter(), &axes, shown, if result.fell_back { colors.warning } else { colors.accent });
    if result.fell_back {
        let words = match (size, result.any_rule_fired()) {
            (Size::Compact, _) => "No rule",
            (_, true) => "The curve is empty",
            (_, false) => "No rule fired",
        };
        let plate = Rect::from_center_size(axes.rect.center(), vec2(words.len() as f32 * 6.6 + 44.0, 22.0));
        ui.painter().rect_filled(plate, RADIUS, colors.warning);
        Icon::Warning.paint(ui.painter(), plate.left_center() + vec2(15.0, 0.0), colors.canvas);
        ui.painter().text(plate.center() + vec2(9.0, 0.0), Align2::CENTER_CENTER, words, theme::BODY, colors.canvas);
        let reason = layout::sentence(&result.fallback_reason(variable));
        response.named(egui::Role::Link, &reason).on_hover_text(reason);
    }
}

/// Ticks along the result's axis, with the numbers kept inside its ends.
fn scale(ui: &Ui, axes: &Axes) {
    let (painter, room) = (ui.painter(), axes.rect.expand(5.0));
    for x in ticks(axes.x, axes.rect.width() / 48.0) {
        let foot = axes.screen(x, 0.0);
        painter.vline(foot.x, foot.y..=foot.y + 4.0, (1.0, colors(ui).weak));
        let galley = painter.layout_no_wrap(number::short(x), theme::TINY, colors(ui).weak);
        let left = (foot.x - galley.size().x / 2.0).min(room.right() - galley.size().x).max(room.left());
        painter.galley(egui::pos2(left, foot.y + 7.0), galley, colors(ui).weak);
    }
}
