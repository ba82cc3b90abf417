//! Shows which rules can be merged, and merges them.

use egui::{Label, ScrollArea, Ui};
use fuzzyforge::internal::model::{Severity, System, name};

use super::{buttons, title};
use crate::editor::authoring::groups;
use crate::editor::authoring::tidy::{Merge, Tidy};
use crate::editor::session::document::{Document, Version};
use crate::editor::session::{Derived, Jobs};
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{layout, rule_text};

const MAX_LISTED: usize = 100;
const MAX_REPLACED_LISTED: usize = 8;

#[derive(Default)]
pub struct TidyDialog {
    /// The plans without brackets and with them.
    plans: Derived<Version, [Tidy; 2]>,
    /// Whether merged rules may have brackets, once the user has said.
    allows_brackets: Option<bool>,
}

impl TidyDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, "Tidy rules");
        ui.weak("Merges rules that differ in one condition, only where every result stays the same.");
        self.plans.update(jobs, document.version(), |Version(chain), _| {
            [false, true].map(|brackets| Tidy::of(chain.interface(), &chain.members()[0].engine, brackets))
        });
        let Some([plain, bracketed]) = self.plans.answer(&document.version()) else {
            match self.plans.crash() {
                Some(crash) => layout::crash_banner(ui, crash),
                None => drop(ui.weak("Looking…")),
            }
            return buttons::close(ui, "Cancel");
        };
        let (system, is_for_unreal) = (document.system(), document.obstacles().is_empty());
        let mut brackets = self.allows_brackets.unwrap_or(true);
        if plain != bracketed && is_for_unreal && ui.checkbox(&mut brackets, "Use brackets").changed() {
            self.allows_brackets = Some(brackets);
        }
        let plan = if brackets { bracketed } else { plain };
        let height = (ui.content_rect().height() - 260.0).min(340.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
            ui,
            |ui| {
                plan.merges.iter().take(MAX_LISTED).for_each(|each| merge(ui, system, each));
                if plan.merges.len() > MAX_LISTED {
                    layout::hint(ui, format!("And {} more", plan.merges.len() - MAX_LISTED));
                }
            },
        );
        if plan.merges.is_empty() {
            let reason = match groups::order_of_rules_matters(system) {
                true => {
                    "The order of these rules matters, because some read outputs or compete to fire, so none is merged."
                }
                false => "No rules can be merged without changing a result.",
            };
            layout::banner(ui, Severity::Note, reason, |_| {});
            return buttons::close(ui, "Close");
        }
        let (before, after) = (system.rules.len(), system.rules.len() - plan.saving());
        if buttons::confirm(ui, &format!("Merge {before} rules into {after}")) {
            out.document = document.id;
            out.edit(format!("Tidy {}", name::count(before, "rule")), plan.edit());
        }
    }
}

fn merge(ui: &mut Ui, system: &System, merge: &Merge) {
    let colors = colors(ui);
    layout::padded(colors.canvas).inner_margin(8).corner_radius(theme::RADIUS).show(ui, |ui| {
        ui.set_width(ui.available_width());
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 14.0);
        for &index in merge.replaced.iter().take(MAX_REPLACED_LISTED) {
            let text = format!("− {:>3}  {}", index + 1, system.rules[index].text());
            layout::short_hint(ui, text);
        }
        if merge.replaced.len() > MAX_REPLACED_LISTED {
            layout::hint(ui, format!("− and {} more", merge.replaced.len() - MAX_REPLACED_LISTED));
        }
        ui.horizontal_top(|ui| {
            ui.colored_label(colors.good, "+");
            ui.add(Label::new(rule_text::full(&merge.rule, system, &[], colors)).wrap());
        });
    });
}
