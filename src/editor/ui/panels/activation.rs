//! The activation method, which chooses the rules that fire, and its numbers.

use egui::Ui;
use fuzzyforge::internal::model::{Activation, ActivationMethod, Choice, Range, Rule, System, limits, name, number};

use crate::editor::ui::widgets::{Change, Number, choice, layout};

/// A row for the method, and one for each number that it has.
pub fn form(ui: &mut Ui, current: Activation) -> Option<Change<Activation>> {
    let (mut value, mut gesture) = (current, None);
    let picked = layout::row(ui, "Activation", |ui| choice(ui, "Activation", value.method, ui.available_width()));
    if current.method.has_count() {
        let field = Number::whole("Most rules that fire", value.count, 0..=limits::RULES);
        if let Some(count) = field.row(ui, "Most rules") {
            (value.count, gesture) = (count.value.round() as usize, count.gesture);
        }
    }
    if current.method.has_threshold() {
        layout::row(ui, if current.method.has_comparison() { "Strength" } else { "Threshold" }, |ui| {
            if current.method.has_comparison() {
                value.comparison = choice(ui, "Comparison", value.comparison, 52.0).unwrap_or(value.comparison);
                ui.add_space(4.0);
            }
            let field = Number::new("Activation threshold", value.threshold, Range::UNIT).within(Range::UNIT);
            if let Some(threshold) = field.width(ui.available_width()).show(ui) {
                gesture = threshold.store(&mut value.threshold);
            }
        });
    }
    value.method = picked.unwrap_or(value.method);
    (value != current).then_some(Change { value, gesture })
}

/// The first rule whose imported block has another activation than the system, and words for all such rules.
pub fn exceptions(system: &System) -> Option<(usize, String)> {
    let shared = system.settings.activation;
    // Two blocks with one method still choose apart from each other, unless every rule fires.
    let is_apart = |own: Activation| !(own.is_general() && shared.is_general());
    let owns = system.rules.iter().enumerate();
    let mut apart = owns.filter(|(_, rule)| rule.activation_group.as_ref().is_some_and(|own| is_apart(own.activation)));
    let (first, _) = apart.next()?;
    let words = match apart.count() {
        0 => format!("Rule {} is chosen in a block", first + 1),
        more => format!("{} are chosen in blocks", name::count(more + 1, "rule")),
    };
    Some((first, words))
}

/// The imported block that a rule is chosen in, if it has one, with a button that takes it out.
pub fn block_of_rule(ui: &mut Ui, system: &System, rule: &mut Rule) {
    let Some(block) = rule.activation_group.clone() else { return };
    let size = system.rules.iter().filter(|other| other.activation_group.as_ref() == Some(&block)).count();
    let title = if block.name.is_empty() { "its block".into() } else { name::quoted(&block.name) };
    ui.separator();
    ui.label(format!("Chosen among the {} of {title}", name::count(size, "rule")));
    layout::hint(ui, describe(block.activation));
    let leave = ui.button("Take out of the block");
    if leave.on_hover_text("The rule is then chosen by the system's activation").clicked() {
        rule.activation_group = None;
    }
}

/// Which rules fire, as a sentence without its full stop.
fn describe(activation: Activation) -> String {
    let count = if activation.count == 1 { "rule".into() } else { name::count(activation.count, "rule") };
    let threshold = number::short(activation.threshold);
    match activation.method {
        ActivationMethod::General | ActivationMethod::Proportional => activation.method.help().into(),
        ActivationMethod::Highest => format!("Only the strongest {count} can fire"),
        ActivationMethod::Lowest => format!("Only the weakest {count} above 0 can fire"),
        ActivationMethod::First => format!("Only the first {count} to reach {threshold} can fire"),
        ActivationMethod::Last => format!("Only the last {count} to reach {threshold} can fire"),
        ActivationMethod::Threshold => {
            format!("Only rules with a strength {} {threshold} fire", activation.comparison.caption())
        }
    }
}
