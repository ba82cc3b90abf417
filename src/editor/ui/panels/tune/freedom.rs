//! Which sets and weights the tuner may move, and within what bounds. The choices are saved.

use egui::{RichText, Ui};
use fuzzyforge::internal::model::{Edit, Range, Set, System, Tuning};
use fuzzyforge::internal::sim::Moving;

use crate::editor::ui::action::Outbox;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Change, Icon, Number, icon_toggle, layout};

/// The most rules that are listed. More are no use without a filter; their weights move or not as a whole.
const MAX_RULES: usize = 200;

pub fn sets(ui: &mut Ui, scene: &mut Scene<'_>, moving: Moving) {
    for_each_system(ui, "sets", scene, |ui, system, out| sets_of(ui, system, moving, out));
}

pub fn weights(ui: &mut Ui, scene: &mut Scene<'_>, moving: Moving) {
    for_each_system(ui, "weights", scene, |ui, system, out| weights_of(ui, system, moving, out));
}

/// Shows a list for the document's system, or for each of a project's under its name.
fn for_each_system(ui: &mut Ui, list: &str, scene: &mut Scene<'_>, show: impl Fn(&mut Ui, &System, &mut Outbox)) {
    layout::stable(ui, list, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if scene.document.is_system() {
            return show(ui, scene.document.system(), scene.out);
        }
        for member in scene.session.workspace().named_by(scene.document) {
            scene.out.document = member.id;
            layout::menu_heading(ui, &member.name());
            ui.push_id(member.id, |ui| show(ui, member.system(), scene.out));
        }
        scene.out.document = scene.document.id;
    });
}

fn sets_of(ui: &mut Ui, system: &System, moving: Moving, out: &mut Outbox) {
    for (id, variable) in system.variables().filter(|(_, variable)| !variable.is_discrete()) {
        let frees = |tuning| moving.frees_set(id.side, tuning);
        let free = variable.sets.iter().filter(|set| frees(set.tuning)).count();
        layout::counted_fold(ui, variable.title(), &format!("{free} of {}", variable.sets.len()), false, |ui| {
            for (index, set) in variable.sets.iter().enumerate() {
                let caption = RichText::new(set.title()).color(colors(ui).set(variable, index));
                if let Some(change) =
                    row(ui, &format!("{} {}", variable.name, set.name), caption, set.tuning, variable.range, frees)
                {
                    let edit = Edit::ReplaceSet(id.set(index), Set { tuning: change.value, ..set.clone() }.into());
                    out.edit_during(change.gesture, format!("Change how {} is tuned", set.name), edit);
                }
                if let Tuning::Within(bounds) = set.tuning
                    && set.function.positions().iter().any(|&x| !bounds.contains(x))
                {
                    layout::hint(ui, "The bounds stretch to where the set now lies");
                }
            }
        });
    }
}

fn weights_of(ui: &mut Ui, system: &System, moving: Moving, out: &mut Outbox) {
    let frees = |tuning| moving.frees_weight(tuning);
    let free = system.rules.iter().filter(|rule| frees(rule.tuning)).count();
    layout::counted_fold(ui, "Each rule", &format!("{free} of {}", system.rules.len()), false, |ui| {
        for (index, rule) in system.rules.iter().enumerate().take(MAX_RULES) {
            let name = format!("Rule {}", index + 1);
            let shown = ui.scope(|ui| row(ui, &name, RichText::new(&name), rule.tuning, Range::UNIT, frees));
            shown.response.on_hover_text(rule.text());
            if let Some(change) = shown.inner {
                let mut changed = rule.clone();
                let gesture = change.store(&mut changed.tuning);
                out.edit_during(
                    gesture,
                    format!("Change how rule {} is tuned", index + 1),
                    Edit::ReplaceRule(index, changed),
                );
            }
        }
    });
}

fn row(
    ui: &mut Ui,
    name: &str,
    caption: RichText,
    tuning: Tuning,
    range: Range,
    frees: impl Fn(Tuning) -> bool,
) -> Option<Change<Tuning>> {
    let (free, bounded) = (frees(tuning), matches!(tuning, Tuning::Within(_)));
    let (mut switched, mut bounds_switched) = (false, false);
    let checkbox = |ui: &mut Ui| {
        ui.add_space(14.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        switched = ui.checkbox(&mut { free }, caption).accessible_name(format!("{name} may move")).changed();
    };
    layout::sides(ui, checkbox, |ui| {
        bounds_switched = icon_toggle(ui, Icon::Fit, &format!("Bounds for {name}"), bounded).clicked()
    });
    let value = match (switched, bounds_switched) {
        (true, _) if frees(Tuning::Default) != free => Tuning::Default,
        (true, _) if free => Tuning::Locked,
        (_, true) if bounded => Tuning::Default,
        (true, _) | (_, true) => Tuning::Within(range),
        _ => return if let Tuning::Within(bounds) = tuning { bounds_fields(ui, name, bounds, range) } else { None },
    };
    Some(Change { value, gesture: None })
}

fn bounds_fields(ui: &mut Ui, name: &str, bounds: Range, range: Range) -> Option<Change<Tuning>> {
    let change = layout::wide_row(ui, "", 28.0, |ui| {
        let width = (ui.available_width() - 6.0) / 2.0;
        let min = Number::new(&format!("Least for {name}"), bounds.min, range).width(width).show(ui);
        let max = Number::new(&format!("Most for {name}"), bounds.max, range).width(width).show(ui);
        let min = min.map(|change| change.map(|min| Range::new(min, bounds.max.max(min))));
        min.or(max.map(|change| change.map(|max| Range::new(bounds.min.min(max), max))))
    });
    change.map(|change| change.map(Tuning::Within))
}
