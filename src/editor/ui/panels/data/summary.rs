//! The right side of the Data tab: how well one output or decision matches the table.

use std::sync::Arc;

use egui::{Align2, Role, Sense, Ui, vec2};
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::data::ErrorMeasures;
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::learn;
use fuzzyforge::internal::model::{System, number};

use super::sorting::Sorting;
use super::{confusion, plot};
use crate::editor::session::document::{Probe, ResultColumn, Results};
use crate::editor::session::figures::FigureChoice;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, Named, dropdown, icon_button, layout, segments};

#[derive(Default)]
pub struct State {
    /// The output or decision that the user chose to look at, with its title, since another system may be on show by now.
    chosen: Option<(Quantity, String)>,
    as_residuals: bool,
    worst_first: bool,
    pub(super) sorting: Sorting,
    /// The row that was last put in the probe.
    pub(super) clicked_row: Option<usize>,
    /// The design and the time between rows that the probed row's state is from, if rows are updates.
    pub(super) clicked_in: Option<(Design, f64)>,
}

impl State {
    /// Tells whether a row is on show in the probe. Of consecutive updates, others may have its inputs but not its state.
    pub fn probed_rows<'a>(&self, results: &'a Results, probe: &'a Probe) -> impl Fn(usize) -> bool + use<'a> {
        let inputs = probe.update().map_or(probe.shown(), |update| &update.inputs);
        let (are_updates, clicked) = (results.data.step_for(&results.design).is_some(), self.clicked_row);
        move |row| results.data.row(row) == inputs && (!are_updates || clicked == Some(row))
    }

    /// The order in which the rows are to be listed, unless it is the table's own.
    pub fn order<'a>(&'a self, system: &System, results: &'a Results) -> Option<&'a [usize]> {
        if !self.worst_first {
            return self.sorting.order(results);
        }
        let order = match self.shown(&quantities(system, results))?.0 {
            Quantity::Output(output) | Quantity::Width(output) => &results.worst_first[output],
            Quantity::Winner(decision) => &results.decisions[decision].wrong_first,
        };
        Some(&order[..]).filter(|order| !order.is_empty())
    }

    /// The output that the user chose to look at, whose columns then come first among the results.
    pub(super) fn leading_output(&self, system: &System, results: &Results) -> Option<usize> {
        match self.shown(&quantities(system, results)).filter(|_| self.chosen.is_some())?.0 {
            Quantity::Output(output) | Quantity::Width(output) => Some(output),
            Quantity::Winner(_) => None,
        }
    }

    /// Takes a click on a column's heading.
    pub(super) fn sort_by(&mut self, column: ResultColumn, results: &Arc<Results>) {
        self.worst_first = false;
        self.sorting.click(column, results);
    }

    fn shown<'a>(&self, all: &[(Quantity, &'a str)]) -> Option<(Quantity, &'a str)> {
        all.iter()
            .find(|(quantity, title)| self.chosen.as_ref().is_some_and(|it| it.0 == *quantity && it.1 == *title))
            .or(all.first())
            .copied()
    }
}

/// The decisions that the table has classes for, and then the outputs.
fn quantities<'a>(system: &'a System, results: &'a Results) -> Vec<(Quantity, &'a str)> {
    let decisions = results.decisions.iter().enumerate().filter(|(_, decided)| decided.confusion.is_some());
    let outputs = system.outputs.iter().enumerate().map(|(index, it)| (Quantity::Output(index), it.title()));
    decisions.map(|(index, it)| (Quantity::Winner(index), it.decision.name.as_str())).chain(outputs).collect()
}

/// Draws the summary of one output or decision, and returns the row that was clicked.
pub fn show(
    ui: &mut Ui,
    state: &mut State,
    system: &System,
    results: &Results,
    probed: &impl Fn(usize) -> bool,
    out: &mut Outbox,
) -> Option<usize> {
    let all = quantities(system, results);
    let (quantity, name) = state.shown(&all)?;
    if all.len() > 1 {
        dropdown(ui, "Output to plot", name, Some(ui.available_width()), |ui| {
            for &(each, name) in &all {
                if ui.selectable_label(each == quantity, name).clicked() {
                    state.chosen = Some((each, name.into()));
                }
            }
        });
    }
    match quantity {
        Quantity::Winner(index) => {
            let (decided, confusion) = (&results.decisions[index], results.decisions[index].confusion.as_ref()?);
            let wrong = confusion.rows() - confusion.right();
            figures(
                ui,
                &[("Rows right", format!("{:.1}%", 100.0 * confusion.accuracy())), ("Rows wrong", wrong.to_string())],
            );
            flattery(ui, results);
            order_and_export(ui, state, "Wrong rows first", quantity, out);
            confusion::show(ui, &decided.decision, confusion, &decided.winners)
        }
        Quantity::Output(output) | Quantity::Width(output) => {
            if let Some(error) = results.errors[output] {
                error_figures(ui, error);
                flattery(ui, results);
                order_and_export(ui, state, "Worst rows first", quantity, out);
                let views = [(false, "Results"), (true, "Residuals")];
                state.as_residuals = segments(ui, Some(state.as_residuals), views).unwrap_or(state.as_residuals);
            }
            plot::show(ui, system, results, output, state.as_residuals && results.errors[output].is_some(), probed)
        }
    }
}

/// Warns that a learned system's figures may be from its own rows, and gives the held-back ones under the pointer.
fn flattery(ui: &mut Ui, results: &Results) {
    if let Some(origin) = results.design.chain().members().iter().find_map(|it| learn::origin_of(&it.system)) {
        layout::hint(ui, "Rows that it learned from flatter these figures").on_hover_text(origin);
    }
}

/// The switch for the rows' order, and the button that makes a figure of the fit.
fn order_and_export(ui: &mut Ui, state: &mut State, caption: &str, quantity: Quantity, out: &mut Outbox) {
    let order = |ui: &mut Ui| {
        if ui.checkbox(&mut state.worst_first, caption).changed() {
            state.sorting.clear();
        }
    };
    layout::sides(ui, order, |ui| {
        if icon_button(ui, Icon::Export, Command::ExportFigure.caption()).clicked() {
            out.push(UiAction::ExportFigure(FigureChoice::Fit(quantity)));
        }
    });
}

fn error_figures(ui: &mut Ui, error: ErrorMeasures) {
    let brief = |value: f64| number::brief(number::significant(value, 3));
    let r_squared = error.r_squared.map_or("–".into(), |value| number::brief(number::round_to(value, 1e-4)));
    let all = [
        ("RMS error", brief(error.rms)),
        ("Mean absolute", brief(error.mean_absolute)),
        ("R²", r_squared),
        ("Worst", brief(error.worst)),
    ];
    all.chunks(if ui.available_width() < 300.0 { 2 } else { 4 }).for_each(|line| figures(ui, line));
    if error.undefined > 0 {
        layout::hint(ui, format!("Not counting {} undefined", error.undefined));
    }
}

/// Figures side by side, each under its caption.
fn figures(ui: &mut Ui, figures: &[(&str, String)]) {
    let (colors, width) = (colors(ui), ui.available_width() / figures.len() as f32);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (caption, value) in figures {
            let (rect, response) = ui.allocate_exact_size(vec2(width.floor(), 30.0), Sense::hover());
            layout::text(ui.painter(), rect.left_top(), Align2::LEFT_TOP, caption, theme::TINY, colors.weak, width);
            layout::text(
                ui.painter(),
                rect.left_bottom(),
                Align2::LEFT_BOTTOM,
                value,
                theme::BODY,
                colors.strong,
                width,
            );
            response.named(Role::Label, &format!("{caption} {value}"));
        }
    });
}
