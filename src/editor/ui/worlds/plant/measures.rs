//! The runs' measures, side by side.

use egui::Ui;
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::sim::{Aim, Better, Measure, Spec};

use super::Series;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::MeasureTable;

/// The height of a table with every measure.
pub const HEIGHT: f32 = 11.0 * MeasureTable::ROW;

/// The measures in the table's order. Those that describe a step come first, since the plot shows them.
pub fn in_order(spec: &Spec) -> impl Iterator<Item = &Measure> {
    let first = spec.measures.iter().position(|measure| measure.key == "overshoot").unwrap_or(0);
    let (sums, rest) = spec.measures.split_at(first);
    rest.iter().chain(sums)
}

pub fn table(ui: &mut Ui, series: &[Series<'_>]) {
    let Some(spec) = series.first().map(|first| first.timeline.setup().spec()).filter(|spec| !spec.measures.is_empty())
    else {
        return;
    };
    let (colors, table) = (colors(ui), MeasureTable::even(series.len()));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let headings: Vec<_> = series.iter().map(|it| (it.caption.to_owned(), it.kind.color(ui))).collect();
        table.heading(ui, "", &headings);
        for measure in in_order(spec) {
            let value = |it: &Series<'_>| it.timeline.summary().get(it.timeline.setup().spec(), &measure.key);
            // A run that ends early has small sums, and one that never arrives has no overshoot. Neither
            // must pass for a good one.
            let aim = Aim { measure: measure.key.clone(), limits: Vec::new() };
            let size = |it: &Series<'_>| {
                let is_fair = aim.shortfall(it.timeline.setup().constants.world(), it.timeline.summary()).is_none();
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
            table.row(ui, &measure.caption, &cells).on_hover_text(&measure.help);
        }
        clamped_inputs(ui, &table, series);
    });
}

/// How often each run has taken an input outside its range. The line is there even if none has, so
/// that the sliders below stay still during a drag.
fn clamped_inputs(ui: &mut Ui, table: &MeasureTable, series: &[Series<'_>]) {
    let cell = |it: &Series<'_>| match it.timeline.summary().clamped.iter().map(|own| own.samples).sum::<usize>() {
        _ if it.timeline.setup().controllers.is_empty() => ("–".into(), colors(ui).weak),
        0 => ("0".into(), colors(ui).weak),
        count => (count.to_string(), colors(ui).warning),
    };
    let cells: Vec<_> = series.iter().map(cell).collect();
    let mut help = "How often an input lay outside its range, so that its system saw the nearest end".to_owned();
    for it in series {
        for own in &it.timeline.summary().clamped {
            let samples = name::count(own.samples, "sample");
            help += &format!("\n{}: {} was outside {} at {samples}", it.caption, own.input, own.range);
        }
    }
    table.row(ui, "Inputs clamped", &cells).on_hover_text(help);
}
