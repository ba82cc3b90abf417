//! How a decision keeps to a choice: its margin and least time, and each action's cooldown and veto.

use egui::{Align2, Label, RichText, Ui, vec2};
use fuzzyforge::internal::model::{Decision, Diagnostic, Edit, Place, Range, Side, Veto, limits, name};

use crate::editor::ui::action::Action;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::condition::{self, Typed};
use crate::editor::ui::widgets::{Change, Number, layout};

const TITLE: &str = "Margin, cooldowns and vetoes";
const NUMBER_WIDTH: f32 = 56.0;
/// The room for the unit after a time.
const SECONDS_WIDTH: f32 = 20.0;
/// The range that a drag of a time is suited to, in seconds.
const TIMES: Range = Range::new(0.0, 20.0);

/// Draws the fields, which are folded away while the decision uses none of them.
pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, decision: &Decision) {
    let wanted = scene.requests.iter().find_map(|request| match *request {
        ViewRequest::ShowDecision { decision, veto } if decision == index => Some(veto),
        _ => None,
    });
    if wanted.is_some() {
        layout::unfold(ui, TITLE);
    }
    let is_used = decision.margin != 0.0 || decision.min_time != 0.0;
    let is_used = is_used || !decision.cooldowns.is_empty() || !decision.vetoes.is_empty();
    layout::fold(ui, TITLE, is_used, |ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
        let mut fields = Fields { scene, index, decision, wanted_veto: wanted.flatten() };
        ui.horizontal(|ui| fields.keeping(ui));
        fields.actions(ui);
        if wanted == Some(None) {
            ui.scroll_to_rect(ui.min_rect(), None);
        }
    });
}

struct Fields<'a, 's> {
    scene: &'a mut Scene<'s>,
    /// The decision's index.
    index: usize,
    decision: &'a Decision,
    /// The index of the veto that is to get the keyboard in this frame.
    wanted_veto: Option<usize>,
}

impl Fields<'_, '_> {
    fn change<T>(&mut self, what: &str, change: Option<Change<T>>, set: impl FnOnce(&mut Decision, T)) {
        if let Some(Change { value, gesture }) = change {
            let mut changed = self.decision.clone();
            set(&mut changed, value);
            self.scene.out.edit_during(gesture, format!("Change {what}"), Edit::ReplaceDecision(self.index, changed));
        }
    }

    fn keeping(&mut self, ui: &mut Ui) {
        let (system, Decision { name: own, margin, min_time, outputs, .. }) =
            (self.scene.document.system(), self.decision);
        let first = outputs.first().and_then(|output| system.find_on(Side::Output, output));
        let scale = first.map_or(Range::UNIT, |index| system.outputs[index].range);
        ui.weak("Margin").on_hover_text("The last winner stays while it is at most this far behind the best");
        let change = amount(ui, &format!("Margin of {own}"), *margin, scale);
        self.change(&format!("the margin of {own}"), change, |decision, margin| decision.margin = margin);
        ui.add_space(8.0);
        ui.weak("Least time").on_hover_text("A new winner stays for this long, unless it can no longer win");
        let change = amount(ui, &format!("Least time of {own}"), *min_time, TIMES);
        self.change(&format!("the least time of {own}"), change, |decision, time| decision.min_time = time);
        ui.weak("s");
    }

    /// A table with a row for each action.
    fn actions(&mut self, ui: &mut Ui) {
        let (system, colors) = (self.scene.document.system(), colors(ui));
        let titles: Vec<String> = self.decision.outputs.iter().map(|output| system.message_as_typed(output)).collect();
        let widths = titles.iter().map(|title| layout::short_name(ui.painter(), title, theme::BODY).size().x + 2.0);
        let name_width = widths.fold(40.0, f32::max).min(ui.available_width() * 0.25);
        let (_, head) = ui.allocate_space(vec2(ui.available_width(), 15.0));
        let gap = ui.spacing().item_spacing.x;
        for (x, words) in
            [(name_width + gap, "Cooldown"), (name_width + NUMBER_WIDTH + 2.0 * gap + SECONDS_WIDTH, "Vetoed when")]
        {
            ui.painter().text(head.left_bottom() + vec2(x, 0.0), Align2::LEFT_BOTTOM, words, theme::TINY, colors.weak);
        }
        for (at, (output, title)) in self.decision.outputs.iter().zip(&titles).enumerate() {
            layout::stable(ui, &format!("action {at}"), |ui| self.action(ui, output, title, name_width));
        }
    }

    fn action(&mut self, ui: &mut Ui, output: &str, title: &str, name_width: f32) {
        let (document, index) = (self.scene.document, self.index);
        let at = self.decision.vetoes.iter().position(|veto| name::same(&veto.output, output));
        let is_own = |fault: &&Diagnostic| matches!(fault.place, Place::Veto { decision, veto, .. } if decision == index && Some(veto) == at);
        let faults: Vec<Diagnostic> = document.engine().diagnostics().iter().filter(is_own).cloned().collect();
        layout::wide_row(ui, title, name_width, |ui| {
            let change = amount(ui, &format!("Cooldown of {output}"), self.decision.cooldown(output), TIMES);
            self.change(&format!("the cooldown of {output}"), change, |decision, time| {
                let own = decision.cooldowns.iter().position(|(own, _)| name::same(own, output));
                put(&mut decision.cooldowns, own, (time > 0.0).then(|| (output.to_owned(), time)));
            });
            ui.add_sized([SECONDS_WIDTH - ui.spacing().item_spacing.x, ROW], Label::new(RichText::new("s").weak()));
            let (label, rule) = (format!("Veto of {output}"), at.map(|at| &self.decision.vetoes[at].rule));
            let focus = at.is_some() && at == self.wanted_veto;
            match condition::field(ui, &label, document.system(), rule, &faults, focus) {
                Some(Typed::Cancelled) => self.scene.out.push(Action::CancelGesture(document.id)),
                Some(Typed::Changed(change)) => {
                    self.change(&format!("the veto of {output}"), Some(change), |decision, text| {
                        put(&mut decision.vetoes, at, (!text.is_empty()).then(|| Veto::new(output, text)));
                    })
                }
                None => {}
            }
        });
        faults.iter().take(2).for_each(|fault| problems::banner(ui, document, fault, self.scene.out));
    }
}

/// A field for a number that cannot be negative.
fn amount(ui: &mut Ui, name: &str, value: f64, scale: Range) -> Option<Change<f64>> {
    Number::new(name, value, scale).within(Range::new(0.0, limits::MAGNITUDE)).size(NUMBER_WIDTH, ROW).show(ui)
}

/// Replaces the item at an index, or adds one if there is no index. With no item, the old one is removed.
fn put<T>(list: &mut Vec<T>, at: Option<usize>, item: Option<T>) {
    list.splice(at.map_or(list.len()..list.len(), |at| at..at + 1), item);
}
