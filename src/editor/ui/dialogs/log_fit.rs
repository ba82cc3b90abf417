//! Fit a plant to a log: the columns above, and the model drawn over the data below.

use egui::{Rect, RichText, ScrollArea, Ui, vec2};
use egui_plot::{AxisHints, Line, PlotUi, Points};
use fuzzyforge::internal::data::{Log, Problem, Readings, Remedy};
use fuzzyforge::internal::identify::{DoubtKind, Fit, LogColumns, ModelKind};
use fuzzyforge::internal::model::{Choice, Range, Severity, name, number};

use super::{buttons, title};
use crate::editor::session::log_fitting::{LogFitAction, LogFitting};
use crate::editor::session::tables::TableUse;
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{
    chart, decimal_mark_question, layout, one_of, sheet_choice, sheet_question, table_notes,
};

const MAX_HEIGHT: f32 = 400.0;
const INPUT_HEIGHT: f32 = 112.0;
const MAX_REMARKS_HEIGHT: f32 = 104.0;
/// The room for the numbers up both plots, which is the same so that their times line up.
const SCALE_WIDTH: f32 = 52.0;

pub fn show(ui: &mut Ui, fitting: &LogFitting, out: &mut Outbox) {
    title(ui, "Fit a plant to a log");
    heading(ui, fitting, out);
    if let Some(Err(problem @ Problem { remedy: Some(Remedy::Sheet(_)), .. })) = &fitting.outcome {
        if let Some(sheet) = sheet_question(ui, problem) {
            out.push(Action::UseTable(TableUse::FitLog, fitting.table.on_sheet(Some(sheet))));
        }
        return buttons::close(ui, "Cancel");
    }
    let mut act = |action: LogFitAction| out.push(Action::LogFit(action));
    if let Some((log, columns)) = &fitting.log {
        choices(ui, log, *columns, fitting.kind).into_iter().for_each(&mut act);
    }
    let height = (ui.content_rect().height() - 270.0).clamp(200.0, MAX_HEIGHT);
    let is_unreadable = fitting.log.is_none() && !fitting.is_busy();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), if is_unreadable { 80.0 } else { height }));
    let body = &mut layout::child(ui, rect, "fit");
    body.add_space(8.0);
    if fitting.is_busy() && fitting.outcome.is_some() {
        body.disable();
    }
    match (&fitting.outcome, &fitting.log) {
        (Some(Ok(fit)), Some((log, columns))) => result(body, fit, log, *columns).into_iter().for_each(&mut act),
        (Some(Err(problem)), _) => refusal(body, problem).into_iter().for_each(&mut act),
        _ => drop(body.centered_and_justified(|ui| ui.weak("Fitting…"))),
    }
    let fit = fitting.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
    let reason = match fit {
        _ if fitting.is_busy() => Some("The fit is not ready yet"),
        None => Some("There is no model"),
        Some(fit) => fit.is_meaningless().then_some("The input does not explain the output"),
    };
    if let Some(fit) = buttons::confirm_unless(ui, reason, "Design a controller").then_some(fit).flatten() {
        out.push(UiAction::UseFit(fit.clone()));
    }
}

/// The file, and the other things that can be done with a table.
fn heading(ui: &mut Ui, fitting: &LogFitting, out: &mut Outbox) {
    let (table, file) = (&fitting.table, fitting.table.source.caption());
    let rows = fitting.log.as_ref().map(|(log, _)| format!(" · {}", name::count(log.lines.len(), "row")));
    let uses =
        [("Learn rules instead", Some(TableUse::Learn)), ("Open as data", fitting.table_for.map(TableUse::Data))];
    layout::labelled(ui, RichText::new(format!("{file}{}", rows.unwrap_or_default())).weak(), |ui| {
        for (caption, wanted) in uses.into_iter().filter_map(|(caption, wanted)| Some((caption, wanted?))) {
            if ui.button(caption).clicked() {
                out.push(Action::UseTable(wanted, table.clone()));
                ui.close();
            }
        }
        if let Some(sheet) = sheet_choice(ui, &table.file, table.source.options.sheet.as_deref()) {
            out.push(Action::UseTable(TableUse::FitLog, table.on_sheet(Some(sheet))));
        }
    });
}

fn choices(ui: &mut Ui, log: &Log, columns: LogColumns, kind: Option<ModelKind>) -> Option<LogFitAction> {
    let (mut chosen, mut chosen_kind) = (columns, None);
    let caption = |at: usize| match &log.columns[at] {
        column if column.unit.is_empty() => column.name.clone(),
        column => format!("{} ({})", column.name, name::excerpt(&column.unit)),
    };
    let pick = |ui: &mut Ui, role: &str, current: usize, takes_clocks: bool| {
        let suits = |at: &usize| takes_clocks || !matches!(log.columns[*at].readings, Readings::Clock(_));
        layout::hint(ui, role);
        one_of(ui, role, current, (0..log.columns.len()).filter(suits), ui.available_width(), caption)
            .unwrap_or(current)
    };
    ui.columns_const(|[time, input, output, model]| {
        chosen.time = pick(time, "Time", columns.time, true);
        chosen.input = pick(input, "Input, which drives the plant", columns.input, false);
        chosen.output = pick(output, "Output, which is measured", columns.output, false);
        layout::hint(model, "Model");
        let kinds = [None].into_iter().chain(ModelKind::ALL.iter().copied().map(Some));
        let width = model.available_width();
        chosen_kind = one_of(model, "Model", kind, kinds, width, |kind| kind.map_or("Automatic", Choice::caption));
    });
    // Choosing the output's column as the input can only mean that the two are the wrong way round.
    let chosen = if chosen.input == chosen.output { columns.swapped() } else { chosen };
    chosen_kind.map(LogFitAction::Kind).or((chosen != columns).then_some(LogFitAction::Columns(chosen)))
}

/// Says why there is no model, and asks for the decimal mark if that would settle it.
fn refusal(ui: &mut Ui, problem: &Problem) -> Option<LogFitAction> {
    let (needs_mark, mut mark) = (problem.remedy == Some(Remedy::DecimalMark), None);
    layout::banner(ui, if needs_mark { Severity::Warning } else { Severity::Error }, &problem.to_string(), |ui| {
        mark = needs_mark.then(|| decimal_mark_question(ui)).flatten();
    });
    mark.map(LogFitAction::DecimalMark)
}

fn result(ui: &mut Ui, fit: &Fit, log: &Log, columns: LogColumns) -> Option<LogFitAction> {
    let (input, output, mut action) = (&fit.series.input, &fit.series.output, None);
    if !fit.is_meaningless() {
        ui.add(egui::Label::new(RichText::new(fit.in_words()).color(colors(ui).strong)).wrap().selectable(true));
        let [rms, noise] = [fit.rms, fit.noise].map(|size| output.amount(number::significant(size, 2)));
        let rest =
            format!("{} with {} at {}", output.amount(fit.rest_output), input.name, input.amount(fit.rest_input));
        layout::hint(ui, format!("It rests at {rest}. The model misses by {rms} RMS, and the noise is {noise}."));
    }
    ScrollArea::vertical().id_salt("remarks").max_height(MAX_REMARKS_HEIGHT).min_scrolled_height(0.0).show(ui, |ui| {
        for doubt in &fit.doubts {
            let severity = if doubt.kind.is_grave() { Severity::Error } else { Severity::Warning };
            layout::banner(ui, severity, &doubt.message, |ui| {
                if doubt.kind == DoubtKind::Swapped && ui.button("Swap them").clicked() {
                    action = Some(LogFitAction::Columns(columns.swapped()));
                }
            });
        }
        let notes = table_notes(log.notes.iter().chain(&fit.series.notes));
        if !notes.is_empty() {
            layout::banner(ui, Severity::Note, &notes, |_| {});
        }
    });
    plots(ui, fit);
    action
}

/// The logged output with the model's over it, and the input in a strip below.
fn plots(ui: &mut Ui, fit: &Fit) {
    let (colors, series, [logged, simulated, input]) = (colors(ui), &fit.series, fit.curves());
    let room = ui.available_rect_before_wrap();
    let (upper, lower) = layout::split_down(room, room.height() - INPUT_HEIGHT.min(0.4 * room.height()) - layout::GAP);
    let spanning = |curves: &[&Vec<[f64; 2]>]| {
        let range = Range::spanning(curves.iter().copied().flatten().map(|point| point[1])).unwrap_or(Range::UNIT);
        Range::new(range.at(-0.1), range.at(1.1)).or_drawable()
    };
    let (outputs, inputs) = (spanning(&[&logged, &simulated]), spanning(&[&input]));
    let plot = |ui: &Ui, name: &str, heights: Range, shows_time: bool| {
        let axis = |hints: AxisHints<'static>, unit: &'static str| {
            let hints = hints.formatter(move |mark, _| number::short(mark.value) + unit).label_spacing(0.0..=1.0);
            vec![hints.tick_label_font(theme::TINY).tick_label_color(colors.weak)]
        };
        let plot = chart(ui, name)
            .custom_x_axes(axis(AxisHints::new_x(), " s"))
            .custom_y_axes(axis(AxisHints::new_y().min_thickness(SCALE_WIDTH), ""))
            .show_axes([shows_time, true]);
        plot.default_x_bounds(0.0, series.duration()).default_y_bounds(heights.min, heights.max)
    };

    let pane = &mut captioned(ui, upper, &series.output.caption(), |ui| {
        ui.label(RichText::new("— Model").small().color(colors.accent));
        ui.add_space(8.0);
        layout::hint(ui, "• Log");
    });
    plot(pane, "Output", outputs, false).show(pane, |plot: &mut PlotUi<'_>| {
        plot.points(Points::new("Log", logged).color(colors.weak.gamma_multiply(0.7)).radius(1.4));
        plot.line(Line::new("Model", simulated).color(colors.accent).width(2.0));
    });
    let pane = &mut captioned(ui, lower, &series.input.caption(), |_| {});
    plot(pane, "Input", inputs, true).show(pane, |plot: &mut PlotUi<'_>| {
        // As one line, long strokes at right angles have been seen to come out filled.
        for stroke in input.windows(2) {
            plot.line(Line::new(&series.input.name, stroke.to_vec()).color(colors.text).width(1.3));
        }
    });
}

/// A pane for a plot, below a line with its caption and, at the right, its `key`.
fn captioned(ui: &mut Ui, rect: Rect, caption: &str, key: impl FnOnce(&mut Ui)) -> Ui {
    let mut pane = layout::child(ui, rect, ("plot", caption));
    layout::sides_of_height(&mut pane, 16.0, |ui| layout::short_hint(ui, caption), key);
    pane
}
