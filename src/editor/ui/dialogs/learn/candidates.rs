//! The trade between size and error, as a chart and as a list that opens any candidate.

use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use egui_plot::{HLine, Line, LineStyle, Points};
use fuzzyforge::internal::learn::{Candidate, Figures, Measure, Outcome};
use fuzzyforge::internal::model::{Choice, Range, Side, name};

use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Icon, Named, chart, layout, one_of};

const FIGURE_WIDTH: f32 = 72.0;
const OUTPUT_WIDTH: f32 = 140.0;
/// A tooltip lists at most so many rules.
const MAX_LISTED_RULES: usize = 12;

/// Draws the chart and the list of candidates, and returns the one that was clicked.
pub fn show(ui: &mut Ui, outcome: &Outcome) -> Option<usize> {
    let output = caption(ui, outcome);
    let (colors, measure) = (colors(ui), outcome.outputs[output].measure);
    plot(ui, outcome, output, ui.available_height() * 0.38);
    let interval = measure.expectation(outcome.candidates[outcome.chosen].figures[output].interval);
    layout::hint(ui, format!("On new rows, expect {interval} ({} rows held back)", outcome.held_back_rows))
        .on_hover_text(
            "This is the 95% confidence interval for the marked one. Held-back rows train nothing and choose nothing",
        );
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
        let baseline =
            [&layout::sentence(measure.baseline()), "", "", &measure.format(outcome.outputs[output].baseline)];
        paint_row(ui, rect, baseline, [colors.weak; 4]);
        for (index, candidate) in outcome.candidates.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            layout::highlight(ui, rect, &response, index == outcome.chosen);
            if index == outcome.chosen {
                Icon::Check.paint(ui.painter(), rect.left_center() + vec2(11.0, 0.0), colors.accent);
                // The marked row comes into view once, and then the list is the user's to scroll.
                let (id, mark) = (ui.scope_id().with("shown mark"), (index, outcome.candidates.len()));
                if !ui.is_sizing_pass() && ui.data(|data| data.get_temp(id)) != Some(mark) {
                    ui.data_mut(|data| data.insert_temp(id, mark));
                    response.scroll_to_me(None);
                }
            }
            let (rules, inputs) = (candidate.size.rules, candidate.system.inputs.len());
            let (kind, figures) = (candidate.method.caption().to_lowercase(), candidate.figures[output]);
            let size = format!("{}, {}, {kind}", name::count(rules, "rule"), name::count(inputs, "input"));
            let [training, validation, held_back] =
                [figures.training, figures.validation, figures.held_back].map(|figure| measure.format(figure));
            let texts = [&*size, &training, &validation, &held_back];
            paint_row(ui, rect, texts, [colors.text, colors.text, colors.text, colors.strong]);
            let response = response.named(Role::Button, &size).on_hover_ui(|ui| rules_of(ui, candidate));
            clicked = response.clicked().then_some(index).or(clicked);
        }
    });
    clicked
}

/// Says what the figures are, and gives the index of the output that they are for.
fn caption(ui: &mut Ui, outcome: &Outcome) -> usize {
    let id = ui.scope_id().with("shown output");
    let output = ui.data(|data| data.get_temp(id)).filter(|&it: &usize| it < outcome.outputs.len()).unwrap_or(0);
    let text = format!("{} by size, in conditions and coefficients", outcome.outputs[output].measure.caption());
    let choose = |ui: &mut Ui| {
        let (all, caption) = (0..outcome.outputs.len(), |output: usize| &outcome.outputs[output].caption);
        if all.len() > 1
            && let Some(new) = one_of(ui, "Output to judge by", output, all, OUTPUT_WIDTH, caption)
        {
            ui.data_mut(|data| data.insert_temp(id, new));
        }
    };
    layout::sides(ui, |ui| drop(layout::hint(ui, text)), choose);
    output
}

/// A candidate's rules or, if they are too long to read here, its inputs.
fn rules_of(ui: &mut Ui, Candidate { system, method, .. }: &Candidate) {
    if method.is_short() && system.rules.len() <= MAX_LISTED_RULES {
        system.rules.iter().for_each(|rule| drop(ui.label(system.rule_as_typed(rule))));
    } else {
        ui.label(format!("{} on {}", method.caption(), name::list(system.names(Side::Input), "and")));
    }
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

fn plot(ui: &mut Ui, outcome: &Outcome, output: usize, height: f32) {
    let (measure, baseline) = (outcome.outputs[output].measure, outcome.outputs[output].baseline);
    let (colors, scale) = (colors(ui), if measure == Measure::Accuracy { 100.0 } else { 1.0 });
    let points = |figure: fn(Figures) -> f64| -> Vec<[f64; 2]> {
        outcome.candidates.iter().map(|it| [it.size.total() as f64, scale * figure(it.figures[output])]).collect()
    };
    let (training, validation) = (points(|it| it.training), points(|it| it.validation));
    let held_back = points(|it| it.held_back);
    let interval = [points(|it| it.interval.min), points(|it| it.interval.max)].map(|ends| ends[outcome.chosen]);
    let top = match measure {
        Measure::Accuracy => 100.0,
        Measure::Rms => held_back.iter().chain(&validation).fold(baseline, |top, point| point[1].max(top)),
    };
    let most = held_back.iter().fold(8.0, |most, point| point[0].max(most));
    let least = held_back.iter().chain(&validation).chain(&interval).fold(top, |least, point| point[1].min(least));
    let bottom = if measure == Measure::Accuracy { (least - 5.0).max(0.0) } else { 0.0 };
    let y = Range::new(bottom, top + 0.1 * (top - bottom)).or_drawable();
    let chart =
        chart(ui, "Size and error").height(height).default_x_bounds(0.0, most * 1.08).default_y_bounds(y.min, y.max);
    chart.show(ui, |plot| {
        let baseline = HLine::new(layout::sentence(measure.baseline()), scale * baseline);
        plot.hline(baseline.color(colors.weak).style(LineStyle::dashed_dense()));
        plot.line(Line::new("Confidence interval", interval.to_vec()).color(colors.strong).width(1.5));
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
