//! A rule as a line of drop-downs.

use egui::{Popup, RichText, Ui, vec2};
use fuzzyforge::internal::model::rule::{Clause, Condition, Connective, Statement};
use fuzzyforge::internal::model::{Choice, Hedge, Side, System};

use crate::editor::session::editing::first_clause;
use crate::editor::ui::theme::{ROW, colors};
use crate::editor::ui::widgets::{Icon, dropdown, icon_button, layout, rule_text, word_menu};

/// Draws a rule's drop-downs, and returns the rule if it was changed.
pub fn show(ui: &mut Ui, system: &System, original: &Statement) -> Option<Statement> {
    let mut statement = original.clone();
    let mut builder = Builder { system, conditions: 0 };
    ui.spacing_mut().item_spacing = vec2(3.0, 4.0);
    line(ui, "IF", |ui| builder.group(ui, &mut statement.condition));
    line(ui, "THEN", |ui| builder.conclusions(ui, &mut statement));
    (statement != *original).then_some(statement)
}

fn line(ui: &mut Ui, keyword: &str, contents: impl FnOnce(&mut Ui)) {
    layout::wide_row(ui, keyword, 38.0, |ui| {
        let wrapping = egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), wrapping, contents);
    });
}

struct Builder<'a> {
    system: &'a System,
    /// How many conditions have been shown, which numbers their accessible names.
    conditions: usize,
}

impl Builder<'_> {
    /// The parts of a condition side by side, and a button to add one.
    fn group(&mut self, ui: &mut Ui, condition: &mut Condition) {
        let (mut connective, mut parts) = match condition.clone() {
            Condition::Joined(connective, parts) => (connective, parts),
            single => (Connective::And, vec![single]),
        };
        let (removable, mut position) = (parts.len() > 1, 0);
        parts.retain_mut(|part| {
            if position > 0 {
                word_menu(ui, &format!("Connective {}", self.conditions), &connective.to_string(), |ui| {
                    ui.selectable_value(&mut connective, Connective::And, "AND");
                    ui.selectable_value(&mut connective, Connective::Or, "OR");
                });
            }
            position += 1;
            self.part(ui, part, removable)
        });

        let used = |name: &str| condition.clauses().iter().any(|clause| clause.names(name, None));
        let fresh = first_clause(self.system, Side::Input, |input| !used(&input.name))
            .or_else(|| first_clause(self.system, Side::Input, |_| true));
        if let Some(fresh) = fresh.map(Condition::Is) {
            Popup::menu(&icon_button(ui, Icon::Add, "Add a condition")).show(|ui| {
                for each in [Connective::And, Connective::Or] {
                    if ui.button(format!("{each} another condition")).clicked() {
                        // The other connective needs brackets, which go round what is there.
                        if each != connective {
                            parts = vec![Condition::joined(connective, std::mem::take(&mut parts))];
                        }
                        parts.push(fresh.clone());
                        connective = each;
                    }
                }
            });
        }
        *condition = Condition::joined(connective, parts);
    }

    /// Draws one part of a condition, and says whether to keep it.
    fn part(&mut self, ui: &mut Ui, part: &mut Condition, removable: bool) -> bool {
        let inner = match part {
            Condition::Is(clause) => {
                self.conditions += 1;
                return self.clause(ui, clause, Side::Input, &format!("condition {}", self.conditions), removable);
            }
            Condition::Hedged(hedge, inner) => {
                ui.weak(hedge.caption());
                inner
            }
            Condition::Joined(..) => part,
        };
        ui.label("(");
        self.group(ui, inner);
        ui.label(")");
        true
    }

    fn conclusions(&mut self, ui: &mut Ui, statement: &mut Statement) {
        let (removable, mut number) = (statement.conclusions.len() > 1, 0);
        statement.conclusions.retain_mut(|conclusion| {
            number += 1;
            let words = (number > 1)
                .then_some("AND")
                .into_iter()
                .chain(conclusion.strength_hedges.iter().map(|hedge| hedge.caption()));
            words.for_each(|word| drop(ui.weak(word)));
            self.clause(ui, &mut conclusion.clause, Side::Output, &format!("conclusion {number}"), removable)
        });
        let concluded = |name: &str| statement.conclusions.iter().any(|conclusion| conclusion.clause.names(name, None));
        if let Some(fresh) = first_clause(self.system, Side::Output, |output| !concluded(&output.name))
            && icon_button(ui, Icon::Add, "Add a conclusion").clicked()
        {
            statement.conclusions.push(fresh.into());
        }
    }

    /// Draws a clause's drop-downs, and says whether to keep the clause.
    fn clause(&self, ui: &mut Ui, clause: &mut Clause, side: Side, name: &str, removable: bool) -> bool {
        let (colors, system, mut keep) = (colors(ui), self.system, true);
        let variable = system.find(&clause.variable.text).and_then(|id| system.variable(id));
        let verb = clause.hedges.iter().fold("IS".to_owned(), |verb, hedge| format!("{verb} {}", hedge.caption()));
        keep_together(ui, &[&clause.variable.text, &verb, &clause.set.text]);

        let shown =
            RichText::new(&clause.variable.text).color(if variable.is_some() { colors.text } else { colors.error });
        dropdown(ui, &format!("Variable of {name}"), shown, None, |ui| {
            for (id, each) in system
                .variables()
                .filter(|(id, each)| !each.sets.is_empty() && (side == Side::Input || id.side == side))
            {
                if id.side != side && id.index == 0 {
                    layout::menu_heading(ui, "Outputs, as earlier rules left them");
                }
                if ui.selectable_label(clause.names(&each.name, None), &each.name).clicked() {
                    let set = &each.sets[each.find_set(&clause.set.text).unwrap_or(0)];
                    (clause.variable, clause.set) = (each.name.as_str().into(), set.name.as_str().into());
                }
            }
            if removable {
                ui.separator();
                keep = !ui.button(format!("Remove {name}")).clicked();
            }
        });
        word_menu(ui, &format!("Verb of {name}"), &verb, |ui| {
            ui.selectable_value(&mut clause.hedges, Vec::new(), "IS");
            for &hedge in Hedge::ALL {
                ui.selectable_value(&mut clause.hedges, vec![hedge], format!("IS {}", hedge.caption()))
                    .on_hover_text(hedge.help());
                if hedge == Hedge::Not {
                    layout::menu_heading(ui, "Not in Unreal's plugin");
                }
            }
        });
        let known = variable.is_some_and(|variable| variable.find_set(&clause.set.text).is_some());
        let shown = RichText::new(&clause.set.text).color(if known {
            rule_text::set_color(clause, system, colors)
        } else {
            colors.error
        });
        dropdown(ui, &format!("Set of {name}"), shown, None, |ui| {
            let Some(variable) = variable else { return };
            for (index, set) in variable.sets.iter().enumerate() {
                let chosen = fuzzyforge::internal::model::name::same(&set.name, &clause.set.text);
                if ui.selectable_label(chosen, RichText::new(&set.name).color(colors.set(variable, index))).clicked() {
                    clause.set = set.name.as_str().into();
                }
            }
        });
        keep
    }
}

/// Starts a new line unless a clause with these words fits on this one.
fn keep_together(ui: &mut Ui, words: &[&str]) {
    let width = |word: &&str| {
        ui.painter().layout_no_wrap((*word).into(), crate::editor::ui::theme::BODY, egui::Color32::PLACEHOLDER).size().x
    };
    let needed = words.iter().map(width).sum::<f32>() + 72.0;
    if needed > ui.available_size_before_wrap().x && ui.cursor().left() > ui.max_rect().left() + 1.0 {
        ui.end_row();
    }
}
