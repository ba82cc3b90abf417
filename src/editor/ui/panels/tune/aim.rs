//! The measure to lower, the limits to keep, and the gains that move along with a system.

use egui::{Label, RichText, Ui};
use fuzzyforge::internal::model::{Range, limits, number};
use fuzzyforge::internal::sim::{Aim, Gain, Spec};

use crate::editor::ui::widgets::{Icon, Number, dropdown, icon_button, layout};

/// The value that a new limit starts at, which suits an overshoot in percent.
const FIRST_LIMIT: f64 = 5.0;

/// Draws the form for the aim, and returns the aim if the user has changed it.
pub fn form(ui: &mut Ui, aim: &Aim, spec: &Spec) -> Option<Aim> {
    let mut new = aim.clone();
    let caption = |key: &str| spec.aimable_measure(key).map_or(key.to_owned(), |measure| measure.caption.clone());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.weak("Least");
        dropdown(ui, "Measure to lower", caption(&aim.measure), None, |ui| {
            for measure in spec.aimable() {
                ui.selectable_value(&mut new.measure, measure.key.clone(), &measure.caption)
                    .on_hover_text(&measure.help);
            }
        });
        new.limits.retain_mut(|(key, most)| {
            let name = caption(key);
            ui.add(Label::new(RichText::new(format!(" {name} ≤")).weak()).extend());
            let label = format!("Limit on {name}");
            let field = Number::new(&label, *most, Range::new(0.0, 4.0 * most.max(0.25)));
            let change = field.within(Range::new(0.0, limits::MAGNITUDE)).width(44.0).show(ui);
            *most = change.map_or(*most, |change| change.value);
            !icon_button(ui, Icon::Close, &format!("Remove the limit on {name}")).clicked()
        });
        dropdown(ui, "Add a limit", "Add a limit", None, |ui| {
            for measure in spec.aimable().filter(|measure| aim.limits.iter().all(|(key, _)| *key != measure.key)) {
                if ui.button(&measure.caption).on_hover_text(&measure.help).clicked() {
                    new.limits.push((measure.key.clone(), FIRST_LIMIT));
                }
            }
        });
    });
    (new != *aim).then_some(new)
}

/// The gains that will move, each with its bounds.
pub fn gains(ui: &mut Ui, gains: &[Gain]) {
    for Gain { key, bounds, .. } in gains {
        layout::labelled(ui, key, |ui| {
            layout::hint(ui, format!("{} to {}", number::brief(bounds.min), number::brief(bounds.max)));
        });
    }
}
