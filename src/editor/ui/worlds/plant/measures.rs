//! The runs' measures and margins, side by side.

use egui::{Align2, Color32, Rect, Role, Sense, Ui, vec2};
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::sim::{Better, Measure, Outcome, Spec, margins};

use super::Series;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{MeasureTable, Named, layout};

/// The keys of the measures that are always in view, in their order. Those that the plot shows come first.
const MAIN: [&str; 9] = [
    "stopped_at",
    "overshoot",
    "rise_time",
    "settling_time",
    "load_deviation",
    "recovery_time",
    "iae",
    "itae",
    "drive_travel",
];

/// Two figures that differ by less than this share are as good as each other.
const TIE: f64 = 0.005;

/// Whether the table has every measure, or only the main ones.
#[derive(Default)]
pub struct State {
    shows_all: bool,
}

/// The measures in the table's order.
pub fn in_order(spec: &Spec) -> impl Iterator<Item = &Measure> {
    let main = MAIN.into_iter().filter_map(|key| spec.measures.iter().find(|measure| measure.key == key));
    main.chain(spec.measures.iter().filter(|measure| !is_main(measure)))
}

fn is_main(measure: &Measure) -> bool {
    MAIN.contains(&measure.key.as_str())
}

impl State {
    /// The height of the table for a world, if no run stops early.
    pub fn height(&self, spec: &Spec) -> f32 {
        let measures = spec.aimable().filter(|measure| self.shows_all || is_main(measure)).count();
        // The other rows are the heading, the margins and the clamped inputs.
        (measures + 4) as f32 * MeasureTable::ROW
    }

    pub fn table(&mut self, ui: &mut Ui, series: &[Series<'_>]) {
        let spec = series.first().map(|first| first.timeline.setup().spec());
        let Some(spec) = spec.filter(|spec| !spec.measures.is_empty()) else { return };
        let (table, is_tracked) = (MeasureTable::narrow(series.len()), series[0].timeline.channels.tracked.is_some());
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let names = super::told_apart(series.iter().map(|it| it.caption));
            let headings: Vec<_> = names.into_iter().zip(series.iter().map(|it| it.kind.color(ui))).collect();
            let corner = ui.available_rect_before_wrap();
            table.heading(ui, "", &headings);
            if is_tracked {
                self.toggle(ui, Rect::from_min_size(corner.min, vec2(84.0, MeasureTable::ROW)));
            }
            in_order(spec).filter(|it| is_main(it)).for_each(|measure| measure_row(ui, &table, measure, series));
            if is_tracked {
                margin_rows(ui, &table, series);
            }
            let others = in_order(spec).filter(|it| self.shows_all && !is_main(it));
            others.for_each(|measure| measure_row(ui, &table, measure, series));
            clamped_inputs(ui, &table, series);
        });
    }

    fn toggle(&mut self, ui: &Ui, rect: Rect) {
        let (caption, mark) = if self.shows_all { ("Fewer measures", "▴") } else { ("More measures", "▾") };
        let response = ui.interact(rect, ui.scope_id().with("more"), Sense::click()).named(Role::Button, caption);
        let color = if response.hovered() || response.has_focus() { colors(ui).strong } else { colors(ui).weak };
        let word = caption.trim_end_matches(" measures");
        layout::text_in(ui.painter(), rect, Align2::LEFT_CENTER, &format!("{word} {mark}"), theme::SMALL, color);
        self.shows_all ^= response.on_hover_text("The undershoot, the final error, the ISE and the effort").clicked();
    }
}

impl Series<'_> {
    /// Whether the run can be the best at anything. One that ends early has small sums, and one that never nears its
    /// target has no overshoot and a calm drive.
    fn is_contender(&self) -> bool {
        let summary = self.timeline.summary();
        !self.is_stale && summary.outcome == Outcome::Whole && summary.has_arrived
    }
}

/// Whether there are two figures, and the first is no greater than the second or ties with it.
fn is_at_most(lower: Option<f64>, higher: Option<f64>) -> bool {
    lower.zip(higher).is_some_and(|(lower, higher)| lower <= higher * (1.0 + TIE))
}

fn stale_color(ui: &Ui) -> Color32 {
    colors(ui).weak.gamma_multiply(0.5)
}

fn measure_row(ui: &mut Ui, table: &MeasureTable, measure: &Measure, series: &[Series<'_>]) {
    let value = |it: &Series<'_>| it.timeline.summary().get(it.timeline.setup().spec(), &measure.key);
    if measure.better != Better::NearerZero && series.iter().all(|it| value(it).is_none()) {
        return;
    }
    let size = |it: &Series<'_>| value(it).filter(|_| it.is_contender()).map(f64::abs);
    let least = series.iter().filter_map(size).min_by(f64::total_cmp);
    let cell = |it: &Series<'_>| {
        let color = match measure.better {
            Better::NearerZero if is_at_most(size(it), least) => colors(ui).strong,
            Better::NearerZero if it.is_stale => stale_color(ui),
            Better::NearerZero => colors(ui).weak,
            _ => colors(ui).error,
        };
        (value(it).map_or("–".into(), |value| measure.format(value, 0)), color)
    };
    let cells: Vec<_> = series.iter().map(cell).collect();
    table.row(ui, &measure.title(), &cells).on_hover_text(&measure.help);
}

/// The margins. The last ones stay, dimmed, while the next are being found.
fn margin_rows(ui: &mut Ui, table: &MeasureTable, series: &[Series<'_>]) {
    let current = |it: &Series<'_>| it.margins.found.filter(|_| it.margins.is_current && !it.is_stale);
    for (index, measure) in margins::measures().iter().enumerate() {
        let size = |it: &Series<'_>| {
            it.margins
                .found
                .filter(|found| found.is_ok() && it.is_contender())
                .map(|found| margins::sizes(found)[index])
        };
        let greatest = series.iter().filter_map(size).max_by(f64::total_cmp);
        let caveat = |it: &Series<'_>| it.margins.found?.ok()?.caveat().filter(|_| index == 0);
        let cell = |it: &Series<'_>| {
            let color = match current(it) {
                None => stale_color(ui),
                Some(Err(_)) => colors(ui).warning,
                Some(Ok(_)) if caveat(it).is_some() => colors(ui).warning,
                Some(Ok(_)) if is_at_most(greatest, size(it)) => colors(ui).strong,
                Some(Ok(_)) => colors(ui).weak,
            };
            let mark = if caveat(it).is_some() { "*" } else { "" };
            (it.margins.found.map_or("…".into(), |found| format!("{mark}{}", margins::cells(found)[index])), color)
        };
        let cells: Vec<_> = series.iter().map(cell).collect();
        let remark = |it: &Series<'_>| match current(it) {
            None if it.is_stale => Some(format!("\n{}: out of date", it.caption)),
            None => Some(format!("\n{}: being worked out", it.caption)),
            Some(Err(why)) => Some(format!("\n{}: {why}", it.caption)),
            Some(Ok(_)) => caveat(it).map(|caveat| format!("\n* {}: {caveat}", it.caption)),
        };
        let help = measure.help.clone() + &String::from_iter(series.iter().filter_map(remark));
        table.row(ui, &measure.title(), &cells).on_hover_text(help);
    }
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
