//! The results, or their residuals, against what is expected or, where nothing is, against the line of the file.

use egui::Ui;
use egui_plot::{Line, LineStyle, Points};
use fuzzyforge::internal::model::{Range, System};

use crate::editor::session::document::Results;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{chart, layout};

/// The most rows that are sampled evenly for the plot. The worst rows are drawn as well.
const MAX_POINTS: usize = 3000;

/// Plots one output's results, and returns the row that was clicked.
pub fn show(
    ui: &mut Ui,
    system: &System,
    results: &Results,
    output: usize,
    as_residuals: bool,
    probed: &impl Fn(usize) -> bool,
) -> Option<usize> {
    let (colors, data, variable) = (colors(ui), &results.data, &system.outputs[output]);
    let expected = data.expected[output].as_ref();
    let point = |row: usize| {
        let x = expected.map_or(data.lines[row] as f64, |expected| expected[row]);
        [x, results.values[row * system.outputs.len() + output] - if as_residuals { x } else { 0.0 }]
    };
    let rows = (0..data.rows())
        .step_by(data.rows().div_ceil(MAX_POINTS))
        .chain(results.worst_first[output].iter().copied().take(50));
    let shown: Vec<(usize, [f64; 2])> =
        rows.map(|row| (row, point(row))).filter(|(_, point)| point.iter().all(|value| value.is_finite())).collect();
    let spanning = |axes: &[usize]| {
        let range = Range::spanning(shown.iter().flat_map(|(_, point)| axes.iter().map(|&axis| point[axis])))
            .unwrap_or(variable.range)
            .or_drawable();
        Range::new(range.at(-0.06), range.at(1.06))
    };
    let (x, y, perfect) = match expected {
        Some(_) if as_residuals => {
            let reach = spanning(&[1]).min.abs().max(spanning(&[1]).max.abs());
            (spanning(&[0]), Range::new(-reach, reach), Some(0.0))
        }
        Some(_) => (spanning(&[0, 1]), spanning(&[0, 1]), Some(1.0)),
        None => (spanning(&[0]), spanning(&[1]), None),
    };

    let (of, against) =
        (if as_residuals { "Error of " } else { "" }, if expected.is_some() { "expected" } else { "line" });
    let title = format!("{of}{} against {against}", variable.title());
    layout::hint(ui, &title);
    let drawn = chart(ui, "Data")
        .height(layout::landscape(ui.available_size(), 1.0).y)
        .default_x_bounds(x.min, x.max)
        .default_y_bounds(y.min, y.max)
        .show(ui, |plot| {
            if let Some(slope) = perfect {
                plot.line(
                    Line::new("Perfect", vec![[x.min, slope * x.min], [x.max, slope * x.max]])
                        .color(colors.weak)
                        .style(LineStyle::dashed_dense())
                        .allow_hover(false),
                );
            }
            let points = |marked: bool| {
                shown.iter().filter(|(row, _)| !marked || probed(*row)).map(|(_, point)| *point).collect::<Vec<_>>()
            };
            plot.points(
                Points::new(&variable.name, points(false)).color(colors.accent.gamma_multiply(0.75)).radius(2.2),
            );
            plot.points(Points::new("Probe", points(true)).color(colors.strong).radius(4.5));
        });
    let pointer = drawn.response.interact_pointer_pos().filter(|_| drawn.response.clicked())?;
    let distances =
        shown.iter().map(|&(row, point)| (row, drawn.transform.position_from_point(&point.into()).distance(pointer)));
    distances.filter(|(_, distance)| *distance < 10.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
}
