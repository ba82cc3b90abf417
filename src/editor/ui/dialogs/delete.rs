//! Asks what to do about what deleting something would break.

use egui::{ScrollArea, Ui};
use fuzzyforge::internal::model::{Edit, name};

use super::{buttons, title};
use crate::editor::session::document::Document;
use crate::editor::session::editing::{Broken, Step};
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::rule_text;

#[derive(Clone, Copy)]
enum Answer {
    WithRules,
    Alone,
    Cancel,
}

pub fn show(ui: &mut Ui, document: &Document, step: &Step, Broken { rules, others }: &Broken, out: &mut Outbox) {
    let (system, count) = (document.system(), name::count(rules.len(), "rule"));
    title(ui, &format!("{}?", step.name));
    let users = name::list([&count].into_iter().filter(|_| !rules.is_empty()).chain(others), "and");
    ui.label(format!("It is used by {users}. What you keep shows as an error until you fix it."));
    ScrollArea::vertical().max_height(220.0).auto_shrink([false, true]).show_rows(
        ui,
        16.0,
        rules.len(),
        |ui, shown| {
            for (index, rule) in rules[shown].iter().filter_map(|&index| Some((index, system.rules.get(index)?))) {
                ui.spacing_mut().interact_size.y = 16.0;
                ui.horizontal(|ui| {
                    ui.weak(format!("Rule {}", index + 1));
                    ui.add(egui::Label::new(rule_text::full(rule, system, &[], colors(ui))).truncate());
                });
            }
        },
    );
    out.document = document.id;
    let with_rules = format!("Delete with {count}");
    let answers =
        [(&*with_rules, Answer::WithRules), ("Delete, keep the rules", Answer::Alone), ("Cancel", Answer::Cancel)];
    let without_rules = [("Delete it", Answer::Alone), ("Cancel", Answer::Cancel)];
    match buttons::choose(ui, if rules.is_empty() { &without_rules[..] } else { &answers }) {
        Some(Answer::WithRules) => {
            out.edit(&step.name, Edit::All(vec![step.edit.clone(), Edit::RemoveRules(rules.to_vec())]))
        }
        Some(Answer::Alone) => out.take(step.clone()),
        Some(Answer::Cancel) | None => {}
    }
}
