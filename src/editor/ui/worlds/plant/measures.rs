//! The runs' measures, side by side.

use egui::{Align2, Color32, FontId, Response, Role, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::sim::{Aim, Better, Measure, Spec};

use super::Series;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};

const LINE: f32 = 15.0;
/// The height of a table with every measure.
pub const HEIGHT: f32 = 11.0 * LINE;

/// The measures that describe a step come first, since they are what the plot shows.
pub fn in_order(spec: &Spec) -> impl Iterator<Item = &Measure> {
    let first = spec.measures.iter().position(|measure| measure.key == "overshoot").unwrap_or(0);
    let (sums, rest) = spec.measures.split_at(first);
    rest.iter().chain(sums)
}

pub fn table(ui: &mut Ui, series: &[Series<'_>]) {
    let Some(spec) = series.first().map(|first| first.recording.setup.spec()).filter(|spec| !spec.measures.is_empty())
    else {
        return;
    };
    let colors = colors(ui);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let headings: Vec<_> = series.iter().map(|it| (it.caption.to_owned(), it.kind.color(ui))).collect();
        line(ui, "", &headings, theme::SMALL);
        for measure in in_order(spec) {
            let value = |it: &Series<'_>| it.recording.report.get(it.recording.setup.spec(), &measure.key);
            // A run that ends early has small sums, and one that never arrives has no overshoot. Neither
            // must pass for a good one.
            let aim = Aim { measure: measure.key.clone(), limits: Vec::new() };
            let size = |it: &Series<'_>| {
                let is_fair = aim.shortfall(it.recording.setup.constants.world(), &it.recording.report).is_none();
                value(it).filter(|_| is_fair && !it.is_stale).map(f64::abs)
            };
            let least = series.iter().filter_map(size).min_by(f64::total_cmp);
            if measure.better != Better::NearerZero && series.iter().all(|it| value(it).is_none()) {
                continue;
            }
            let cell = |it: &Series<'_>| {
                let color = match measure.better {
                    Better::NearerZero if size(it).is_some() && size(it) == least => colors.strong,
                    Better::NearerZero if it.is_stale => colors.weak.gamma_multiply(0.5),
                    Better::NearerZero => colors.weak,
                    _ => colors.error,
                };
                (value(it).map_or("–".into(), |value| measure.format(value, 0)), color)
            };
            let cells: Vec<_> = series.iter().map(cell).collect();
            line(ui, &measure.caption, &cells, theme::SMALL_NUMBER).on_hover_text(&measure.help);
        }
        clamped_inputs(ui, series);
    });
}

/// How often each run has taken an input outside its range. The line is there even if none has, so
/// that the sliders below stay still during a drag.
fn clamped_inputs(ui: &mut Ui, series: &[Series<'_>]) {
    let cell = |it: &Series<'_>| match it.recording.report.clamped.iter().map(|own| own.samples).sum::<usize>() {
        _ if it.recording.setup.controllers.is_empty() => ("–".into(), colors(ui).weak),
        0 => ("0".into(), colors(ui).weak),
        count => (count.to_string(), colors(ui).warning),
    };
    let cells: Vec<_> = series.iter().map(cell).collect();
    let mut help = "How often an input lay outside its range, so that its system saw the nearest end".to_owned();
    for it in series {
        for own in &it.recording.report.clamped {
            let samples = name::count(own.samples, "sample");
            help += &format!("\n{}: {} was outside {} at {samples}", it.caption, own.input, own.range);
        }
    }
    line(ui, "Inputs clamped", &cells, theme::SMALL_NUMBER).on_hover_text(help);
}

/// A caption, and cells that are aligned at their right ends.
pub fn line(ui: &mut Ui, caption: &str, cells: &[(String, Color32)], font: FontId) -> Response {
    const CAPTION_WIDTH: f32 = 74.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
    let width = ((rect.width() - CAPTION_WIDTH) / cells.len() as f32).min(130.0);
    // The caption may take the room that the first cell leaves.
    let first = cells
        .first()
        .map_or(0.0, |(text, color)| ui.painter().layout_no_wrap(text.clone(), font.clone(), *color).size().x);
    let room = rect.width() - cells.len().saturating_sub(1) as f32 * width - first - 6.0;
    layout::text(
        ui.painter(),
        rect.left_center(),
        Align2::LEFT_CENTER,
        caption,
        theme::SMALL,
        colors(ui).text,
        room.max(CAPTION_WIDTH),
    );
    for (index, (text, color)) in cells.iter().rev().enumerate() {
        let at = pos2(rect.right() - index as f32 * width, rect.center().y);
        ui.painter().text(at, Align2::RIGHT_CENTER, text, font.clone(), *color);
    }
    let words: Vec<&str> = cells.iter().map(|(text, _)| text.as_str()).collect();
    response.named(Role::Label, &format!("{caption}: {}", words.join(", ")))
}
