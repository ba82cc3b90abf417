//! The rows with their results. Only those in view are laid out.

use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, System, Variable};

use crate::editor::session::document::Results;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};

const HEIGHT: f32 = 20.0;
const LINE_WIDTH: f32 = 40.0;
const MIN_WIDTH: f32 = 56.0;
const MAX_WIDTH: f32 = 190.0;

#[derive(Clone, Copy)]
enum Column {
    Input(usize),
    Winner(usize),
    ExpectedWinner(usize),
    Result(usize),
    Expected(usize),
    Miss(usize),
}

impl Column {
    /// What the column says in a row, and in which colour.
    fn cell(self, ui: &Ui, system: &System, results: &Results, row: usize) -> (String, Color32) {
        let (colors, data) = (colors(ui), &results.data);
        let result = |output: usize| results.values[row * system.outputs.len() + output];
        let expected = |output: usize| data.expected[output].as_ref().map_or(f64::NAN, |column| column[row]);
        let absent = || ("–".to_owned(), colors.weak);
        let number =
            |range: Range, value: f64, color| if value.is_nan() { absent() } else { (range.format(value), color) };
        match self {
            Self::Input(input) => {
                let (input, value) = (&system.inputs[input], data.row(row)[input]);
                input
                    .choice_name(value)
                    .map_or_else(|| number(input.range, value, colors.text), |it| (it.into(), colors.text))
            }
            Self::Winner(decision) => {
                let decided = &results.decisions[decision];
                let color = if decided.is_wrong(row) { colors.warning } else { colors.strong };
                decided.winner(row).map_or_else(absent, |it| (it.into(), color))
            }
            Self::ExpectedWinner(decision) => {
                let class = data.classes[decision].as_ref().and_then(|labels| labels.of(row));
                class.map_or_else(absent, |it| (it.into(), colors.text))
            }
            Self::Result(output) => (system.outputs[output].range.format(result(output)), colors.strong),
            Self::Expected(output) => number(system.outputs[output].range, expected(output), colors.text),
            Self::Miss(output) => {
                let (range, miss) = (system.outputs[output].range, result(output) - expected(output));
                number(range, miss, if miss.abs() > 0.05 * range.span() { colors.warning } else { colors.text })
            }
        }
    }
}

/// Lists the rows, marking those that are `probed`. Returns the row that was chosen.
pub fn show(
    ui: &mut Ui,
    system: &System,
    results: &Results,
    order: Option<&[usize]>,
    probed: &impl Fn(usize) -> bool,
) -> Option<usize> {
    let (colors, data) = (colors(ui), &results.data);
    let mut columns: Vec<(Column, &str)> =
        (0..).map(Column::Input).zip(system.inputs.iter().map(Variable::title)).collect();
    for (index, decided) in results.decisions.iter().enumerate() {
        columns.push((Column::Winner(index), &decided.decision.name));
        columns.extend(decided.confusion.is_some().then_some((Column::ExpectedWinner(index), "Expected")));
    }
    for (index, output) in system.outputs.iter().enumerate() {
        columns.push((Column::Result(index), output.title()));
        if data.expected[index].is_some() {
            columns.extend([(Column::Expected(index), "Expected"), (Column::Miss(index), "Error")]);
        }
    }
    let digits = |range: Range| range.format(range.min).len().max(range.format(range.max).len());
    let widest = |&(column, heading): &(Column, _)| match column {
        Column::Winner(index) | Column::ExpectedWinner(index) => {
            let labels = results.decisions[index].decision.contenders.iter().map(|it| it.label.chars().count());
            (heading, labels.max().unwrap_or(0))
        }
        Column::Input(index) if system.inputs[index].is_discrete() => {
            (heading, system.inputs[index].sets.iter().map(|set| set.title().chars().count()).max().unwrap_or(0))
        }
        Column::Input(index) => (heading, digits(system.inputs[index].range)),
        Column::Result(index) | Column::Expected(index) => (heading, digits(system.outputs[index].range)),
        Column::Miss(index) => (heading, digits(system.outputs[index].range) + 1),
    };
    let widths = widths(ui, columns.iter().map(widest));
    let ends: Vec<f32> = widths
        .iter()
        .scan(LINE_WIDTH, |end, width| {
            *end += width;
            Some(*end)
        })
        .collect();
    let size = vec2(ends.last().unwrap_or(&LINE_WIDTH) + 8.0, HEIGHT);
    let right_of = |rect: Rect, column: usize| pos2(rect.left() + ends[column], rect.center().y);

    let mut chosen = None;
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, header) = ui.allocate_space(size + vec2(0.0, 4.0));
        ui.painter().hline(header.x_range(), header.bottom(), colors.outline());
        ui.painter().text(
            header.left_center() + vec2(LINE_WIDTH - 6.0, 0.0),
            Align2::RIGHT_CENTER,
            "Line",
            theme::SMALL,
            colors.weak,
        );
        for (at, &(column, heading)) in columns.iter().enumerate() {
            let color =
                if matches!(column, Column::Winner(_) | Column::Result(_)) { colors.strong } else { colors.weak };
            layout::text(
                ui.painter(),
                right_of(header, at),
                Align2::RIGHT_CENTER,
                heading,
                theme::SMALL,
                color,
                widths[at] - 6.0,
            );
        }
        ScrollArea::vertical().auto_shrink([true, false]).min_scrolled_height(0.0).show_rows(
            ui,
            HEIGHT,
            data.rows(),
            |ui, shown| {
                for row in shown.map(|at| order.map_or(at, |order| order[at])) {
                    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
                    layout::highlight(ui, rect, &response, probed(row));
                    ui.painter().text(
                        rect.left_center() + vec2(LINE_WIDTH - 6.0, 0.0),
                        Align2::RIGHT_CENTER,
                        data.lines[row],
                        theme::SMALL_NUMBER,
                        colors.weak,
                    );
                    for (at, &(column, _)) in columns
                        .iter()
                        .enumerate()
                        .filter(|(at, _)| ui.clip_rect().expand(MAX_WIDTH).contains(right_of(rect, *at)))
                    {
                        let (text, color) = column.cell(ui, system, results, row);
                        layout::text(
                            ui.painter(),
                            right_of(rect, at),
                            Align2::RIGHT_CENTER,
                            &text,
                            theme::SMALL_NUMBER,
                            color,
                            widths[at] - 4.0,
                        );
                    }
                    chosen = response
                        .named(Role::Row, &format!("Line {}", data.lines[row]))
                        .clicked()
                        .then_some(row)
                        .or(chosen);
                }
            },
        );
    });
    chosen
}

/// The columns' widths: enough for each one's heading and count of letters, plus an even share of any spare room.
fn widths<'a>(ui: &Ui, headings: impl Iterator<Item = (&'a str, usize)>) -> Vec<f32> {
    let needed = |heading: &str| ui.painter().layout_no_wrap(heading.into(), theme::SMALL, colors(ui).weak).size().x;
    let least: Vec<f32> = headings
        .map(|(heading, letters)| (needed(heading).max(7.0 * letters as f32) + 10.0).clamp(MIN_WIDTH, MAX_WIDTH))
        .collect();
    let spare = (ui.available_width() - LINE_WIDTH - 10.0 - least.iter().sum::<f32>()).max(0.0) / least.len() as f32;
    least.into_iter().map(|width| (width + spare).min(MAX_WIDTH)).collect()
}
