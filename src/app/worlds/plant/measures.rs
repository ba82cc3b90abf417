//! The runs' measures, side by side.

use egui::{Align2, Color32, FontId, Response, Role, Sense, Ui, pos2, vec2};

use super::Series;
use crate::app::theme::{self, colors};
use crate::app::widgets::{Named, layout};
use crate::sim::{Better, Measure, Outcome, Spec};

const LINE: f32 = 15.0;
/// The height of a table with every measure.
pub const HEIGHT: f32 = 10.0 * LINE;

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
            // A run that ended early has small sums, which must not pass for good ones.
            let size = |it: &Series<'_>| {
                value(it).filter(|_| !it.is_stale && it.recording.report.outcome == Outcome::Whole).map(f64::abs)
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
    });
}

/// A caption, and cells that are aligned at their right ends.
pub fn line(ui: &mut Ui, caption: &str, cells: &[(String, Color32)], font: FontId) -> Response {
    const CAPTION_WIDTH: f32 = 74.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
    let width = ((rect.width() - CAPTION_WIDTH) / cells.len() as f32).min(130.0);
    layout::text(
        ui.painter(),
        rect.left_center(),
        Align2::LEFT_CENTER,
        caption,
        theme::SMALL,
        colors(ui).text,
        CAPTION_WIDTH + 8.0,
    );
    for (index, (text, color)) in cells.iter().rev().enumerate() {
        let at = pos2(rect.right() - index as f32 * width, rect.center().y);
        ui.painter().text(at, Align2::RIGHT_CENTER, text, font.clone(), *color);
    }
    let words: Vec<&str> = cells.iter().map(|(text, _)| text.as_str()).collect();
    response.named(Role::Label, &format!("{caption}: {}", words.join(", ")))
}
