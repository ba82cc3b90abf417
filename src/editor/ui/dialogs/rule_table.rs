//! New system from a table of rules: what the table was taken to say, before it is opened.

use egui::{Grid, Label, RichText, ScrollArea, Ui};
use fuzzyforge::internal::data::{Problem, Remedy};
use fuzzyforge::internal::model::{Set, Severity, Side, System, name};
use fuzzyforge::internal::rule_table::RuleTable;

use super::{buttons, title};
use crate::editor::session::document::OpenTable;
use crate::editor::session::tables::TableUse;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{layout, sheet_choice, sheet_question, table_notes};

const MAX_HEIGHT: f32 = 340.0;
const RULES_SHOWN: usize = 3;

pub struct RuleTableDialog {
    table: OpenTable,
    read: Result<RuleTable, Problem>,
}

impl RuleTableDialog {
    pub fn new(table: OpenTable) -> Self {
        Self { read: RuleTable::read(&table.file, &table.source.options), table }
    }

    pub fn show(&mut self, ui: &mut Ui, out: &mut Outbox) {
        title(ui, "New system from a table of rules");
        let (table, file) = (&self.table, self.table.source.caption());
        let sheet = self.read.as_ref().map_or(table.source.options.sheet.clone(), |read| read.sheet.clone());
        let mut chosen = None;
        layout::labelled(ui, RichText::new(&file).weak(), |ui| {
            if self.read.as_ref().map_or(true, |read| read.may_be_cases)
                && ui.button("Learn from it as cases instead").clicked()
            {
                out.push(Action::UseTable(TableUse::Learn, table.on_sheet(sheet.clone())));
                ui.close();
            }
            chosen = sheet_choice(ui, &table.file, sheet.as_deref());
        });
        ui.add_space(4.0);
        match &self.read {
            Ok(read) => {
                ScrollArea::vertical()
                    .max_height(MAX_HEIGHT)
                    .min_scrolled_height(0.0)
                    .show(ui, |ui| contents(ui, read));
                if buttons::confirm(ui, &format!("Open with {}", name::count(read.system.rules.len(), "rule"))) {
                    out.push(Action::NewSystem(table.source.stem(), read.system.clone().into()));
                    out.command(Command::ShowOverview);
                }
            }
            Err(problem) => {
                match problem.remedy {
                    Some(Remedy::Sheet(_)) => chosen = sheet_question(ui, problem).or(chosen),
                    _ => layout::banner(
                        ui,
                        Severity::Error,
                        &format!("The table cannot be used. {file}: {problem}"),
                        |_| {},
                    ),
                }
                buttons::close(ui, "Close");
            }
        }
        if chosen.is_some() {
            *self = Self::new(self.table.on_sheet(chosen));
        }
    }
}

fn contents(ui: &mut Ui, read: &RuleTable) {
    let system = &read.system;
    variables(ui, system);
    ui.add_space(6.0);
    for rule in system.rules.iter().take(RULES_SHOWN) {
        ui.add(Label::new(RichText::new(system.rule_as_typed(rule)).small().weak()).truncate());
    }
    if system.rules.len() > RULES_SHOWN {
        layout::hint(ui, format!("and {} more", system.rules.len() - RULES_SHOWN));
    }
    let notes = table_notes(read.notes.iter());
    if !notes.is_empty() {
        ui.add_space(4.0);
        layout::banner(ui, Severity::Warning, &notes, |_| {});
    }
}

/// Each variable with its sets, from the lowest to the highest.
fn variables(ui: &mut Ui, system: &System) {
    Grid::new("variables").num_columns(3).spacing([14.0, 4.0]).show(ui, |ui| {
        for side in Side::BOTH {
            for variable in system.side(side) {
                ui.weak(layout::sentence(side.noun()));
                ui.label(RichText::new(name::excerpt(variable.title())).color(colors(ui).strong));
                ui.add(Label::new(Vec::from_iter(variable.sets.iter().map(Set::title)).join(" · ")).wrap());
                ui.end_row();
            }
        }
    });
}
