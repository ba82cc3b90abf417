//! The worked calculation at the probe's inputs.

use egui::text::LayoutJob;
use egui::{Grid, Label, Popup, RichText, ScrollArea, Sense, TextFormat, Ui};
use fuzzyforge::internal::calculation::{Calculation, Equation, Line, PlainText, Step};
use fuzzyforge::internal::model::{self, Choice, Place, Severity};
use fuzzyforge::internal::report::{Format, calculation_text};

use crate::editor::session::document::{Document, Version};
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::view::RulesView;
use crate::editor::ui::widgets::{layout, primary_button};

/// The calculation, with the version and the inputs that it is for.
#[derive(Default)]
pub struct State(Option<(Version, Vec<f64>, Calculation)>);

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (document, probe) = (scene.document, &scene.document.probe);
    state.0.take_if(|(version, inputs, _)| *version != document.version() || inputs != probe.shown());
    let (.., calculation) = state.0.get_or_insert_with(|| {
        let calculation = Calculation::of_system(document.system(), document.engine(), &probe.trace, probe.shown());
        (document.version(), probe.shown().to_vec(), calculation)
    });
    layout::padded(colors(ui).canvas).show(ui, |ui| {
        let mut switched = None;
        layout::sides(
            ui,
            |ui| switched = super::view_switch(ui, RulesView::Calculation),
            |ui| {
                scene.command(ui, Command::ExportReport, |ui| primary_button(ui, "Report…"));
                copy_button(ui, calculation, scene.out);
            },
        );
        switched.into_iter().for_each(|action| scene.out.push(action));
        overruled(document).for_each(|message| layout::banner(ui, Severity::Note, &message, |_| {}));
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 8.0);
            ui.spacing_mut().item_spacing.y = 4.0;
            for (number, section) in (1..).zip(&calculation.sections) {
                ui.add_space(8.0);
                ui.label(RichText::new(format!("{number}  {}", section.title)).heading().color(colors(ui).strong));
                for (index, each) in section.steps.iter().enumerate() {
                    ui.push_id((number, index), |ui| step(ui, each, scene.out));
                }
            }
            let system = document.system();
            let mut methods = system.outputs.iter().map(|output| system.inference(output));
            if methods.any(|it| it.defuzzifier.uses_curve() && it.sampling.grid == model::Grid::Automatic) {
                ui.add_space(8.0);
                layout::hint(
                    ui,
                    "For sums that fit on a page, choose Exact or fewer samples under Sampling, in the Variables tab.",
                );
            }
        });
    });
}

fn copy_button(ui: &mut Ui, calculation: &Calculation, out: &mut Outbox) {
    Popup::menu(&ui.button("Copy")).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        for format in [Format::Csv, Format::Latex, Format::Markdown, Format::Html] {
            let caption = if format == Format::Csv { "plain text" } else { format.caption() };
            if ui.button(format!("As {caption}")).clicked() {
                ui.copy_text(calculation_text(calculation, format));
                out.push(UiAction::Toast(format!("Copied the calculation as {caption}")));
            }
        }
    });
}

fn step(ui: &mut Ui, step: &Step, out: &mut Outbox) {
    if !step.title.is_empty() {
        ui.add_space(4.0);
        let leads_somewhere = step.place != Place::System;
        let title = Label::new(RichText::new(&step.title).color(colors(ui).accent)).wrap();
        let title = ui.add(if leads_somewhere { title.sense(Sense::click()) } else { title });
        if leads_somewhere && title.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            out.reveal(step.place.clone());
        }
    }
    egui::Frame::NONE.inner_margin(egui::Margin { left: 12, ..Default::default() }).show(ui, |ui| {
        for (index, line) in step.lines.iter().enumerate() {
            match line {
                Line::Text(text) => drop(ui.add(Label::new(RichText::new(text).weak()).wrap())),
                Line::Equation(equation) => drop(ui.add(Label::new(set_out(ui, equation)).wrap().selectable(true))),
                Line::Table(rows) => table(ui, index, rows),
            }
        }
    });
}

/// An equation on one line, with its result standing out.
fn set_out(ui: &Ui, equation: &Equation) -> LayoutJob {
    let (colors, text, mut job) = (colors(ui), equation.written(&PlainText), LayoutJob::default());
    let (working, result) =
        text.split_at(text.rfind(" = ").filter(|_| equation.result().is_some()).unwrap_or(text.len()));
    job.append(working, 0.0, TextFormat::simple(theme::BODY, colors.text));
    job.append(result, 0.0, TextFormat::simple(theme::BODY, colors.strong));
    // The remark follows on the same line only if all of it fits there.
    let remark = TextFormat { valign: egui::Align::Center, ..TextFormat::simple(theme::SMALL, colors.weak) };
    let mut beside = job.clone();
    beside.append(&equation.remark, 18.0, remark.clone());
    if equation.remark.is_empty() || ui.painter().layout_job(beside.clone()).size().x <= ui.available_width() {
        return beside;
    }
    job.append(&format!("\n{}", equation.remark), 0.0, remark);
    job
}

fn table(ui: &mut Ui, index: usize, rows: &[Vec<String>]) {
    ScrollArea::horizontal().id_salt(index).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        Grid::new(index).spacing([22.0, 2.0]).show(ui, |ui| {
            for (number, row) in rows.iter().enumerate() {
                for cell in row {
                    let cell = RichText::new(cell);
                    ui.add(Label::new(if number == 0 { cell.small().weak() } else { cell.monospace() }).extend());
                }
                ui.end_row();
            }
        });
    });
}

/// A sentence for each decision whose memory gives it another winner than the calculation does.
fn overruled(document: &Document) -> impl Iterator<Item = String> {
    let probe = &document.probe;
    document.chain().decisions().iter().zip(&probe.decided).filter_map(|(decision, decided)| {
        let calculated = decision.winner(probe.outputs(), |it| probe.trace.contends(it)).map(|it| it.label);
        let actual = decided.verdict.winner.map(|winner| decision.contenders[winner].label.as_str());
        (calculated != actual).then(|| {
            let (winner, reason) = (actual.unwrap_or("nothing"), decided.verdict.reasons.first());
            let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
            format!("The calculation has no memory. At this moment {winner} wins {}{reason}", decision.name)
        })
    })
}
