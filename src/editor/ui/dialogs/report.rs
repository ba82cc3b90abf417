//! Exports a report or a table of the rules, showing the table first.

use egui::{Label, RichText, ScrollArea, Ui};
use fuzzyforge::internal::model::Choice;
use fuzzyforge::internal::report::{Arrangement, Contents, Format, ReportFiles};

use super::{buttons, title};
use crate::editor::session::document::{Document, Version};
use crate::editor::session::storage::{Payload, Purpose};
use crate::editor::session::{Derived, Jobs};
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{choice, layout, segments};

const MAX_LINES: usize = 60;

#[derive(Default)]
pub struct ReportDialog {
    format: Format,
    arrangement: Arrangement,
    table: Derived<(Version, Format, Arrangement), String>,
}

impl ReportDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, &format!("Report on {}", document.name()));
        ui.horizontal(|ui| {
            self.format = choice(ui, "Kind of report", self.format, 200.0).unwrap_or(self.format);
            if self.format != Format::Html {
                let arrangements = Arrangement::ALL.iter().map(|&it| (it, it.caption()));
                self.arrangement = segments(ui, Some(self.arrangement), arrangements).unwrap_or(self.arrangement);
            }
        });
        let (format, arrangement) = (self.format, self.arrangement);
        layout::hint(ui, if format == Format::Html { format.help() } else { arrangement.help() });
        if format != Format::Html {
            self.preview(ui, document, jobs);
        }
        if buttons::confirm(ui, "Export…") {
            let (name, chain) = (document.name(), document.chain().clone());
            let contents = move |stem: &str, progress: &_| {
                Ok(ReportFiles::new(&name, stem, &chain, format, &Contents::Rules(arrangement), progress).text.into())
            };
            out.push(UiAction::Pick(Purpose::Export(Payload::new(document.name(), format.extension(), contents))));
        }
    }

    fn preview(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs) {
        let question = (document.version(), self.format, self.arrangement);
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
