//! Exports a report with figures and the worked calculation, or a table of the rules.

use egui::{Label, RichText, ScrollArea, Ui};
use fuzzyforge::internal::data::Data;
use fuzzyforge::internal::learn;
use fuzzyforge::internal::model::{Choice, name};
use fuzzyforge::internal::report::{Arrangement, Chapters, Contents, Format, MeasuredOn, ReportFiles};

use super::{buttons, title};
use crate::editor::session::document::{Document, Revision, Version};
use crate::editor::session::storage::{Payload, Purpose};
use crate::editor::session::{Derived, Jobs};
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{layout, segments};

/// How many lines of a table are shown.
const MAX_LINES: usize = 60;
const REPORT_FORMATS: [Format; 3] = [Format::Html, Format::Latex, Format::Markdown];
const TABLE_FORMATS: [Format; 3] = [Format::Csv, Format::Latex, Format::Markdown];

#[derive(Default)]
pub struct ReportDialog {
    is_table: bool,
    /// The chosen format's place among those of a report, or of a table.
    format: usize,
    arrangement: Arrangement,
    omits_calculation: bool,
    omits_pins: bool,
    omits_findings: bool,
    omits_loop: bool,
    omits_table: bool,
    table: Derived<(Version, Format, Arrangement), String>,
}

impl ReportDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, &format!("Report on {}", document.name()));
        let kinds = [(false, "Whole report"), (true, "Table of rules")];
        self.is_table = row(ui, "Contents", self.is_table, kinds);
        let formats = if self.is_table { TABLE_FORMATS } else { REPORT_FORMATS };
        self.format = row(ui, "Format", self.format, formats.iter().map(|it| it.caption()).enumerate());
        let format = formats[self.format];
        let contents = if self.is_table {
            self.arrangement =
                row(ui, "Layout", self.arrangement, Arrangement::ALL.iter().map(|&it| (it, it.caption())));
            layout::hint(ui, self.arrangement.help());
            self.preview(ui, document, format, jobs);
            Contents::Rules(self.arrangement)
        } else {
            self.whole(ui, document, format)
        };
        if buttons::confirm(ui, "Export…") {
            let payload = Payload::of_report(document.name(), document.chain().clone(), format, contents);
            out.push(UiAction::Pick(Purpose::Export(payload)));
        }
    }

    /// Says what a whole report has, and asks about the rest.
    fn whole(&mut self, ui: &mut Ui, document: &Document, format: Format) -> Contents {
        let (system, inputs) = (document.system(), document.probe.shown());
        let point = name::list(system.inputs.iter().zip(inputs).map(|(input, &value)| input.equation(value)), "and");
        let offer = |ui: &mut Ui, is_omitted: &mut bool, caption: &str| {
            let mut is_wanted = !*is_omitted;
            ui.checkbox(&mut is_wanted, caption);
            *is_omitted = !is_wanted;
            is_wanted
        };
        ui.add_space(4.0);
        ui.label("It has each variable's sets, the rules and the surfaces, and:");
        let own = document.scenario(Revision::Present).filter(|it| it.constants.world().model().is_some());
        let preview = own.cloned().map(Ok).or(document.preview_fault().map(|fault| Err(fault.to_string())));
        let preview =
            preview.filter(|_| offer(ui, &mut self.omits_loop, "The loop: its diagram, responses and margins"));
        let is_learned = learn::origin_of(system).is_some();
        let is_measured = |data: &Data| data.has_expected() || data.classes.iter().any(Option::is_some);
        let table = document.table.as_ref().zip(document.results()).filter(|(_, results)| is_measured(&results.data));
        let table = table.map(|(own, results)| MeasuredOn {
            caption: own.source().caption(),
            data: results.data.clone(),
            is_learned,
        });
        let table = table.filter(|it| offer(ui, &mut self.omits_table, &format!("How well it matches {}", it.caption)));
        let has_calculation = offer(ui, &mut self.omits_calculation, "The rule viewer and the worked calculation");
        ui.add_enabled(
            has_calculation,
            Label::new(RichText::new(format!("At the probe's inputs: {point}")).small().weak()),
        );
        let pins = format!("Both at {} too", name::count(system.pins.len(), "pinned point"));
        let has_pins = has_calculation && !system.pins.is_empty() && offer(ui, &mut self.omits_pins, &pins);
        if has_calculation && system.pins.is_empty() {
            layout::hint(ui, "To work more cases, pin each one in the probe");
        }
        offer(ui, &mut self.omits_findings, "The findings: gaps, conflicts and faults");
        layout::hint(ui, if format == Format::Html { format.help() } else { "The figures are written beside it" });
        let inputs = has_calculation.then(|| inputs.to_vec());
        // A report sets out a first update, so it has no place for a later moment's memory.
        let first = document.probe.update().filter(|it| has_calculation && it.state.is_fresh());
        let design_inputs = first.map(|update| update.inputs.clone());
        Contents::Whole(Chapters {
            inputs,
            design_inputs,
            has_pins,
            omits_findings: self.omits_findings,
            preview,
            table,
        })
    }

    fn preview(&mut self, ui: &mut Ui, document: &Document, format: Format, jobs: &Jobs) {
        let question = (document.version(), format, self.arrangement);
        self.table.update(jobs, question.clone(), |(Version(chain), format, arrangement), progress| {
            ReportFiles::new("", "", &chain, format, &Contents::Rules(arrangement), progress).text
        });
        let table = self.table.answer(&question);
        let start = table.map_or(String::new(), |text| text.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n"));
        layout::padded(colors(ui).canvas).corner_radius(theme::RADIUS).show(ui, |ui| {
            ScrollArea::both().max_height(200.0).min_scrolled_height(200.0).auto_shrink(false).show(ui, |ui| {
                ui.add(Label::new(RichText::new(start).font(theme::SMALL_NUMBER)).extend());
            });
        });
        let button = ui.add_enabled(table.is_some(), egui::Button::new("Copy the table"));
        if let Some(table) = table.filter(|_| button.clicked()) {
            ui.copy_text(table.clone());
            ui.close();
        }
    }
}

/// A labelled row of choices. Returns the one that is now chosen.
fn row<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: T,
    all: impl IntoIterator<Item = (T, &'static str)>,
) -> T {
    layout::wide_row(ui, label, 64.0, |ui| segments(ui, Some(current), all)).unwrap_or(current)
}
