//! The group of the selected rules, and the bar below the list while several are selected.

use egui::{Popup, Ui};
use fuzzyforge::internal::model::name;

use crate::editor::authoring::groups;
use crate::editor::session::editing;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::widgets::{Icon, dropdown, icon_button, layout};

/// The drop-down lists no more groups than this. Rules join any other by being dragged there.
const MAX_LISTED: usize = 200;

/// What can be done with several rules. Whatever there is no room for is in the menu.
pub fn several(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (system, selected, width) = (scene.document.system(), scene.document.selection.rules(), ui.available_width());
    layout::heading(ui, &name::count(selected.len(), "rule"), |ui| {
        Popup::menu(&icon_button(ui, Icon::More, "More for these rules")).show(|ui| scene.selection_menu(ui));
        scene.selection_buttons(ui);
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 6.0;
        if width > 400.0 {
            let extract = Command::ExtractRules;
            scene.command(ui, extract, |ui| ui.button("Extract…").on_hover_text(extract.caption()));
        }
        if width > 500.0 {
            let is_on = selected.iter().any(|&index| system.rules[index].enabled);
            scene.command(ui, Command::ToggleRule, |ui| ui.button(if is_on { "Switch off" } else { "Switch on" }));
        }
        choice(ui, scene, 120.0);
    });
}

/// A drop-down of the groups, which moves the selected rules to the one that is picked.
pub fn choice(ui: &mut Ui, scene: &mut Scene<'_>, width: f32) {
    let (system, selected) = (scene.document.system(), scene.document.selection.rules());
    let first = system.rules[selected[0]].group.as_deref();
    let shared = Some(first).filter(|_| selected.iter().all(|&index| system.rules[index].group.as_deref() == first));
    let shown = shared.map_or("Several groups", |group| group.unwrap_or("No group"));
    dropdown(ui, "Group", shown, Some(width), |ui| {
        for group in groups::names(system).take(MAX_LISTED).map(|group| Some(&**group)).chain([None]) {
            let is_current = shared == Some(group);
            if ui.selectable_label(is_current, group.unwrap_or("No group")).clicked() && !is_current {
                scene.out.take(editing::group_rules(system, selected, group));
            }
        }
        ui.separator();
        let is_whole = editing::whole_group(system, selected).is_some();
        scene.menu_item(ui, Command::GroupRules, if is_whole { "Rename the group" } else { "New group" });
    });
}
