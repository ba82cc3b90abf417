//! The Data tab: the system's outputs for every row of a table, and its error where that is known.

mod cells;
mod columns;
mod confusion;
mod plot;
mod sorting;
mod step;
mod summary;
mod table;

use std::sync::Arc;

use egui::{Button, CentralPanel, Panel, Popup, ScrollArea, Ui};
use fuzzyforge::internal::data::{Problem, Remedy};
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::{Severity, name};

use super::Scene;
use crate::editor::session::document::{LoadedTable, Results, TableEdit};
use crate::editor::session::probing::ProbeAction;
use crate::editor::session::tables::TableUse;
use crate::editor::ui::action::Action;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{
    decimal_mark_question, enabled_unless, layout, primary_button, sheet_choice, sheet_question, table_notes,
};

pub use summary::State;

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (colors, system, chain) = (colors(ui), scene.document.system(), scene.document.chain());
    let Some(loaded) = scene.document.table.as_ref().filter(|_| !system.inputs.is_empty()) else {
        return empty(ui, scene);
    };
    let (file, current) = (loaded.source().caption(), loaded.current(chain));
    Panel::top("data").frame(layout::padded(colors.canvas)).show_separator_line(false).show(ui, |ui| {
        let results = current.and_then(Result::ok);
        let rows = results.map(|results| format!(" · {}", name::count(results.data.rows(), "row"))).unwrap_or_default();
        layout::heading(ui, &format!("{file}{rows}"), |ui| {
            scene.command(ui, Command::Fit, |ui| primary_button(ui, "Fit"));
            let export =
                enabled_unless(ui, results.is_none().then_some("The table has no results"), |ui| ui.button("Export"));
            Popup::menu(&export).show(|ui| {
                scene.menu_item(ui, Command::ExportWorkbook, "As a workbook…");
                scene.menu_item(ui, Command::ExportResults, "As CSV…");
            });
            scene.command(ui, Command::LoadTable, |ui| ui.button(Command::LoadTable.caption()));
            if loaded.is_time_log() && ui.button("Fit a plant…").clicked() {
                scene.out.push(Action::UseTable(
                    TableUse::FitLog,
                    loaded.table().on_sheet(loaded.sheet(chain).map(Into::into)),
                ));
            }
            let button = ui
                .add_enabled(loaded.columns(chain).is_some(), Button::new("Columns"))
                .on_hover_text("Choose each variable's column, and the decimal mark")
                .on_disabled_hover_text("The table's header has not been read");
            layout::flyout(&button, columns::WIDTH, |ui| {
                let options = &loaded.source().options;
                if let Some(edit) = loaded.columns(chain).and_then(|known| columns::show(ui, known, options)) {
                    scene.out.push(Action::Table(scene.document.id, edit));
                }
            });
            let mut in_words = loaded.source().in_words;
            if results.is_some_and(|results| (0..results.errors.len()).any(|output| results.has_words(output))) {
                ui.add_space(4.0);
                if ui
                    .checkbox(&mut in_words, "In words")
                    .on_hover_text("Also show each result's strongest set")
                    .changed()
                {
                    scene.out.push(Action::Table(scene.document.id, TableEdit::SetInWords(in_words)));
                }
                ui.add_space(4.0);
            }
            if let Some(sheet) = sheet_choice(ui, &loaded.table().file, loaded.sheet(chain)) {
                scene.out.push(Action::Table(scene.document.id, TableEdit::SetSheet(sheet)));
            }
        });
        let with_memory = loaded.design(chain).filter(|design| design.has_memory());
        if let Some(edit) = with_memory.and_then(|design| step::show(ui, design, loaded.source().options.step)) {
            scene.out.push(Action::Table(scene.document.id, edit));
        }
    });
    let frame = layout::padded(colors.canvas).inner_margin(egui::Margin { top: 0, ..egui::Margin::same(10) });
    CentralPanel::default().frame(frame).show(ui, |ui| match (loaded.crash(), current) {
        (Some(crash), _) => layout::crash_banner(ui, crash),
        (_, Some(Err(problem))) => {
            if let Some(edit) = refusal(ui, &file, problem) {
                scene.out.push(Action::Table(scene.document.id, edit));
            }
        }
        (_, Some(Ok(results))) => {
            let time = results.data.disagreement_on_time(&results.design);
            notes(ui, results.data.notes.iter().chain(&time).chain(&results.refusal));
            contents(ui, state, scene, loaded, results);
        }
        (_, None) => drop(ui.weak("Reading…")),
    });
}

/// Says why the table cannot be used, and asks what would settle that. Returns the answer.
fn refusal(ui: &mut Ui, file: &str, problem: &Problem) -> Option<TableEdit> {
    let mut edit = None;
    match &problem.remedy {
        Some(Remedy::Sheet(_)) => edit = sheet_question(ui, problem).map(TableEdit::SetSheet),
        Some(Remedy::DecimalMark) => layout::banner(ui, Severity::Warning, &format!("In {file}, {problem}"), |ui| {
            edit = decimal_mark_question(ui).map(|mark| TableEdit::SetDecimalMark(Some(mark)));
        }),
        remedy => {
            let choose = if matches!(remedy, Some(Remedy::Column(_))) { " or choose one under Columns" } else { "" };
            layout::banner(
                ui,
                Severity::Error,
                &format!("The table cannot be used. {file}: {problem}{choose}"),
                |ui| {
                    if *remedy == Some(Remedy::SkipUnknown) && ui.button("Leave such rows out").clicked() {
                        edit = Some(TableEdit::SkipUnknown);
                    }
                    if let Some(Remedy::AcceptUnit(variable, column)) = remedy
                        && ui.button("Use its numbers as they are").clicked()
                    {
                        edit = Some(TableEdit::ChooseColumn(variable.clone(), Some(column.clone())));
                    }
                },
            );
        }
    }
    edit
}

fn empty(ui: &mut Ui, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    let (advice, command) = if system.inputs.is_empty() {
        ("This system has no inputs yet for a table to fill.".into(), Command::AddInput)
    } else {
        let advice = format!(
            "Load or paste a table with a column for {}. Add one for an output to see the error, and to fit the system to it.",
            name::list(Design::of(scene.document.chain()).input_names(), "and")
        );
        (advice, Command::LoadTable)
    };
    layout::empty(ui, "Try a table of inputs", &advice, |ui| {
        scene.command(ui, command, |ui| primary_button(ui, command.caption()));
        scene.command(ui, Command::Learn, |ui| ui.button(Command::Learn.caption()));
    });
}

/// What was skipped or left out. A long list scrolls, so that the rows stay in view.
fn notes<'a>(ui: &mut Ui, notes: impl Iterator<Item = &'a Problem>) {
    const MAX_HEIGHT: f32 = 76.0;
    let lines = table_notes(notes);
    if !lines.is_empty() {
        ScrollArea::vertical().id_salt("notes").max_height(MAX_HEIGHT).min_scrolled_height(0.0).show(ui, |ui| {
            layout::banner(ui, Severity::Warning, &lines, |_| {});
        });
        ui.add_space(4.0);
    }
}

fn contents(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, loaded: &LoadedTable, results: &Arc<Results>) {
    let system = &results.variables;
    let (mut clicked, probed) = (None, &state.probed_rows(results, &scene.document.probe));
    let (in_words, room) = (loaded.source().in_words, ui.available_width());
    if !system.outputs.is_empty() {
        // The plot gives way to the rows' columns.
        let width = (room - table::natural_width(ui, results, in_words)).clamp(0.32 * room, 0.36 * room);
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 12, ..Default::default() });
        Panel::right("data plot")
            .resizable(false)
            .exact_size(width.max(190.0))
            .frame(frame)
            .show_separator_line(false)
            .show(ui, |ui| clicked = summary::show(ui, state, system, results, probed, scene.out));
    }
    // An edit changes the state that a row starts from, so the row that is in the probe goes there again.
    let run = results.data.step_for(&results.design).map(|step| (results.design.clone(), step));
    let is_stale =
        run.as_ref().zip(state.clicked_in.as_ref()).is_some_and(|(now, then)| !now.0.is(&then.0) || now.1 != then.1);
    let again = state.clicked_row.filter(|&row| is_stale && row < results.data.rows() && probed(row));
    state.clicked_in = run;
    state.sorting.update(scene.session.jobs(), results, in_words);
    let listing = table::Listing {
        in_words,
        leading: state.leading_output(system, results),
        sort: state.sorting.sort(),
        order: state.order(system, results),
    };
    match table::show(ui, results, &listing, probed) {
        Some(table::Click::Row(row)) => clicked = Some(row),
        Some(table::Click::Heading(column)) => {
            state.sort_by(column, results);
            ui.request_repaint();
        }
        None => {}
    }
    if let Some(row) = clicked.or(again) {
        state.clicked_row = Some(row);
        scene.out.push(Action::Probe(scene.document.id, ProbeAction::Moment(results.moment(row))));
    }
}
