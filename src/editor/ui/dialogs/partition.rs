//! Gives a variable evenly overlapping sets.

use egui::{Align2, Ui, vec2};
use fuzzyforge::internal::model::{Edit, Rule, Set, Severity, Variable, VariableId, name};
use fuzzyforge::internal::scaffold::Partition;

use super::{buttons, title};
use crate::editor::authoring::usage;
use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, RADIUS, colors};
use crate::editor::ui::widgets::{Axes, Number, choice, curves, layout};

pub struct PartitionDialog {
    /// The document that has the variable.
    pub document: DocumentId,
    variable: VariableId,
    partition: Partition,
    keep_names: bool,
}

impl PartitionDialog {
    pub fn new(document: &Document) -> Option<Self> {
        let id = document.selection.variable?;
        let variable = document.system().variable(id)?;
        let count = Some(variable.sets.len()).filter(|&count| count >= 2).unwrap_or(3);
        let vetoes = document.system().decisions.iter().flat_map(usage::vetoes);
        let keep_names = usage::Names::in_rules(document.system().rules.iter().chain(vetoes)).has(&variable.name);
        Some(Self {
            document: document.id,
            variable: id,
            partition: Partition { count, ..Partition::default() },
            keep_names,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, out: &mut Outbox) {
        let system = workspace.get(self.document).map(Document::system);
        let Some((system, old)) = system.and_then(|system| Some((system, system.variable(self.variable)?))) else {
            return ui.close();
        };
        title(ui, &format!("Even sets for {}", old.name));
        layout::row(ui, "Count", |ui| {
            for count in [2, 3, 5, 7, 9] {
                ui.selectable_value(&mut self.partition.count, count, count.to_string());
            }
            let typed = Number::whole("Number of sets", self.partition.count, 2..=100).width(52.0).show(ui);
            self.partition.count = typed.map_or(self.partition.count, |change| change.value.round() as usize);
        });
        let style = layout::row(ui, "Shape", |ui| choice(ui, "Shape of the sets", self.partition.style, 150.0));
        self.partition.style = style.unwrap_or(self.partition.style);

        let mut new = Variable { sets: self.partition.sets(old.range.or_drawable()), ..old.clone() };
        let as_many = new.sets.len() == old.sets.len();
        layout::row(ui, "Names", |ui| {
            let checkbox = egui::Checkbox::new(&mut self.keep_names, "Keep the present ones");
            ui.add_enabled(as_many, checkbox).on_disabled_hover_text("The number of sets differs");
        });
        if as_many && self.keep_names {
            // The old sets take the new places in the order in which they lie.
            let place = |index: &usize| old.sets[*index].function.outline().map_or(0.0, |outline| outline.centre());
            let mut order: Vec<usize> = (0..old.sets.len()).collect();
            order.sort_by(|a, b| place(a).total_cmp(&place(b)));
            for (index, even) in order.into_iter().zip(new.sets.clone()) {
                new.sets[index] = Set { function: even.function, ..old.sets[index].clone() };
            }
        }
        preview(ui, &new);

        let lost = |clause: &&fuzzyforge::internal::model::rule::Clause| {
            clause.names(&old.name, None) && new.find_set(&clause.set.text).is_none()
        };
        let breaks = |rule: &&Rule| rule.syntax().clauses().iter().any(lost);
        let rules = system.rules.iter().filter(breaks).count();
        let vetoes = system.decisions.iter().flat_map(usage::vetoes).filter(breaks).count();
        let broken = [
            (rules, name::count(rules, "rule")),
            (vetoes, if vetoes == 1 { "1 veto".into() } else { format!("{vetoes} vetoes") }),
        ];
        if rules + vetoes > 0 {
            let broken = name::list(broken.into_iter().filter(|it| it.0 > 0).map(|it| it.1), "and");
            let message = format!("{broken} will name a set that is gone, and need fixing");
            layout::banner(ui, Severity::Warning, &message, |_| {});
        }
        if buttons::confirm(ui, "Replace the sets") {
            out.document = self.document;
            out.edit(format!("Even sets for {}", old.name), Edit::ReplaceVariable(self.variable, new.into()));
        }
    }
}

fn preview(ui: &mut Ui, variable: &Variable) {
    let colors = colors(ui);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 120.0));
    ui.painter().rect_filled(rect, RADIUS, colors.canvas);
    let axes = Axes::degrees(rect.shrink2(vec2(36.0, 12.0)).with_min_y(rect.top() + 28.0), variable.range);
    curves::paint_sets(ui, &axes, variable, 1.0);
    let room = (axes.rect.width() / (variable.sets.len() - 1) as f32).min(72.0);
    for (index, set) in variable.sets.iter().enumerate().filter(|_| room > 36.0) {
        let top = axes.screen(set.function.value().unwrap_or(axes.x.min), 1.0) - vec2(0.0, 4.0);
        layout::text(
            ui.painter(),
            top,
            Align2::CENTER_BOTTOM,
            set.title(),
            theme::TINY,
            colors.set(variable, index),
            room,
        );
    }
}
