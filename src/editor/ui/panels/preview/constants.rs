//! The form for a world's constants.

use egui::Ui;
use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::sim::{Constant, Domain, Effect};

use crate::editor::session::document::{Revision, ScenarioEdit};
use crate::editor::ui::widgets::{Change, Number, layout, one_of};
use crate::editor::ui::worlds::WorldScene;

pub fn form(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let [present, saved] = [Revision::Present, Revision::Saved].map(|revision| &scene.scenario(revision).constants);
    layout::heading(ui, "World", |ui| {
        let button = ui.add_enabled(present != saved, egui::Button::new("Restore the scenario's"));
        if button.on_disabled_hover_text("Nothing has changed").clicked() {
            scene.edit("Restore the constants", ScenarioEdit::Constants(saved.clone()), None);
        }
    });
    let constants: Vec<(&Constant, f64)> = present.iter().collect();
    ui.spacing_mut().item_spacing.x = 16.0;
    ui.columns(2, |columns| {
        for (index, &(constant, value)) in constants.iter().enumerate() {
            let ui = &mut columns[2 * index / constants.len()];
            let caption = layout::sentence(&constant.key.replace('_', " "));
            let row = ui.scope(|ui| layout::wide_row(ui, &caption, 110.0, |ui| field(ui, &caption, constant, value)));
            let restarts = if constant.effect == Effect::Initial { ". Changing it restarts the run" } else { "" };
            row.response.on_hover_text(format!("{}{restarts}", constant.help));
            if let Some(new) = row.inner {
                let edit = ScenarioEdit::Constant(constant.key.clone(), constant.domain.write(new.value));
                scene.edit(format!("Change {}", caption.to_lowercase()), edit, new.gesture);
            }
        }
    });
}

fn field(ui: &mut Ui, name: &str, constant: &Constant, value: f64) -> Option<Change<f64>> {
    let (width, at_once) = (ui.available_width(), |value| Change { value, gesture: None });
    match constant.domain {
        Domain::Number(range) => {
            let scale = Range::new(0.0, range.max.min(4.0 * value.max(constant.default).max(0.25)));
            Number::new(name, value, scale).within(range).width(width).show(ui)
        }
        Domain::Whole(range) => {
            let field = Number::whole(name, value as usize, range.min as usize..=range.max as usize);
            field.width(width).show(ui).map(|change| change.map(f64::round))
        }
        Domain::Flag => {
            let checkbox = ui.add(egui::Checkbox::without_text(&mut (value != 0.0))).accessible_name(name);
            checkbox.changed().then_some(1.0 - value).map(at_once)
        }
        Domain::Word(words) => {
            let picked = one_of(ui, name, value as usize, 0..words.len(), width, |each| layout::sentence(words[each]));
            picked.map(|index| at_once(index as f64))
        }
    }
}
