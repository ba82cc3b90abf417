//! The trade between size and error, as a chart and as a list that opens any candidate.

use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use egui_plot::{HLine, Line, LineStyle, Points};
use fuzzyforge::internal::learn::{Candidate, Measure, Outcome};
use fuzzyforge::internal::model::{Choice, Range, Side, name};

use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Icon, Named, chart, layout};

const FIGURE_WIDTH: f32 = 72.0;

/// Draws the chart and the list of candidates, and returns the one that was clicked.
pub fn show(ui: &mut Ui, outcome: &Outcome) -> Option<usize> {
    let (colors, measure) = (colors(ui), outcome.measure);
    layout::hint(ui, format!("{} by number of rules", measure.caption()));
    plot(ui, outcome, ui.available_height() * 0.42);
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), ROW));
    paint_row(
        ui,
        header,
        ["Click one to open it", "Training", "Validation", "Held back"],
        [colors.weak, colors.series(1), colors.series(2), colors.series(0)],
    );
    ui.painter().hline(header.x_range(), header.bottom(), colors.outline());
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let baseline = [&layout::sentence(measure.baseline()), "", "", &measure.format(outcome.baseline)];
        paint_row(ui, rect, baseline, [colors.weak; 4]);
        for (index, candidate) in outcome.candidates.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            layout::highlight(ui, rect, &response, index == outcome.chosen);
            if index == outcome.chosen {
                Icon::Check.paint(ui.painter(), rect.left_center() + vec2(11.0, 0.0), colors.accent);
            }
            let system = &candidate.system;
            let size =
                format!("{}, {}", name::count(system.rules.len(), "rule"), name::count(system.inputs.len(), "input"));
            let [training, validation, held_back] =
                [candidate.training, candidate.validation, candidate.held_back].map(|figure| measure.format(figure));
            let texts = [&*size, &training, &validation, &held_back];
            paint_row(ui, rect, texts, [colors.text, colors.text, colors.text, colors.strong]);
            let about = format!("{} on {}", candidate.method.caption(), name::list(system.names(Side::Input), "and"));
            clicked = response.named(Role::Button, &size).on_hover_text(about).clicked().then_some(index).or(clicked);
        }
    });
    clicked
}

fn paint_row(ui: &Ui, rect: Rect, texts: [&str; 4], colors: [Color32; 4]) {
    let at = |x: f32| pos2(x, rect.center().y);
    let room = rect.width() - 3.0 * FIGURE_WIDTH - 32.0;
    layout::text(ui.painter(), at(rect.left() + 24.0), Align2::LEFT_CENTER, texts[0], theme::SMALL, colors[0], room);
    for (column, from_right) in [(1, 2.0 * FIGURE_WIDTH + 8.0), (2, FIGURE_WIDTH + 8.0), (3, 8.0)] {
        let (at, text) = (at(rect.right() - from_right), texts[column]);
        layout::text(ui.painter(), at, Align2::RIGHT_CENTER, text, theme::SMALL, colors[column], FIGURE_WIDTH);
    }
}

fn plot(ui: &mut Ui, outcome: &Outcome, height: f32) {
    let (colors, scale) = (colors(ui), if outcome.measure == Measure::Accuracy { 100.0 } else { 1.0 });
    let points = |figure: fn(&Candidate) -> f64| -> Vec<[f64; 2]> {
        outcome.candidates.iter().map(|it| [it.system.rules.len() as f64, scale * figure(it)]).collect()
    };
    let (training, validation) = (points(|it| it.training), points(|it| it.validation));
    let held_back = points(|it| it.held_back);
    let top = match outcome.measure {
        Measure::Accuracy => 100.0,
        Measure::Rms => held_back.iter().chain(&validation).fold(outcome.baseline, |top, point| point[1].max(top)),
    };
    let most = held_back.last().map_or(0.0, |point| point[0]).max(8.0);
    let y = Range::new(0.0, top * 1.1).or_drawable();
    let chart =
        chart(ui, "Size and error").height(height).default_x_bounds(0.0, most * 1.08).default_y_bounds(y.min, y.max);
    chart.show(ui, |plot| {
        let baseline = HLine::new(layout::sentence(outcome.measure.baseline()), scale * outcome.baseline);
        plot.hline(baseline.color(colors.weak).style(LineStyle::dashed_dense()));
        plot.points(Points::new("Chosen", vec![held_back[outcome.chosen]]).color(colors.strong).radius(5.5));
        for (name, points, set) in
            [("Training", training, 1), ("Validation", validation, 2), ("Held back", held_back, 0)]
        {
            let color = colors.series(set);
            plot.line(Line::new(name, points.clone()).color(color).width(1.5));
            plot.points(Points::new(name, points).color(color).radius(3.0));
        }
    });
}
