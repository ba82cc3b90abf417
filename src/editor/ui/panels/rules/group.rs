//! The group of the selected rules, and what is shown in place of the editor when there are several.

use egui::{Popup, Ui, vec2};
use fuzzyforge::internal::model::name;

use crate::editor::authoring::groups;
use crate::editor::session::editing;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Icon, icon_button, layout, name_field};

/// The menu lists no more groups than this. Any other can be typed.
const MAX_LISTED: usize = 40;

pub fn several(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (system, selected) = (scene.document.system(), scene.document.selection.rules());
    layout::heading(ui, &name::count(selected.len(), "rule"), |ui| {
        scene.selection_buttons(ui);
        ui.add_space(10.0);
        let is_on = selected.iter().any(|&index| system.rules[index].enabled);
        scene.command(ui, Command::ToggleRule, |ui| ui.button(if is_on { "Switch off" } else { "Switch on" }));
        ui.add_space(10.0);
        field(ui, scene, scene.requests.contains(&ViewRequest::Rename));
    });
}

/// A field for the group's name and a menu of the groups, laid out from right to left.
pub fn field(ui: &mut Ui, scene: &mut Scene<'_>, focus: bool) {
    let (system, selected) = (scene.document.system(), scene.document.selection.rules());
    let first = &system.rules[selected[0]].group;
    let shared = first.as_deref().filter(|_| selected.iter().all(|&index| system.rules[index].group == *first));
    let mut chosen: Option<String> = None;
    Popup::menu(&icon_button(ui, Icon::Down, "Choose a group")).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for group in groups::names(system).take(MAX_LISTED).map(AsRef::as_ref).chain([""]) {
            if ui.selectable_label(shared == Some(group), if group.is_empty() { "No group" } else { group }).clicked() {
                chosen = Some(group.to_owned());
            }
        }
        ui.separator();
        scene.menu_item(ui, Command::GroupRules, "New group");
    });
    let focus = focus || scene.requests.contains(&ViewRequest::RenameGroup);
    let is_roomy = ui.available_width() > 230.0;
    let (_, rect) = ui.allocate_space(vec2((ui.available_width() - 70.0).clamp(50.0, 130.0), ROW));
    let typed = name_field(&mut layout::child(ui, rect, "group"), "Group", shared.unwrap_or(""), focus, |_| None);
    if is_roomy {
        ui.add_space(6.0);
        ui.weak("Group");
    }
    if let Some(group) = chosen.or(typed) {
        scene.out.take(editing::group_rules(system, selected, Some(group.as_str()).filter(|group| !group.is_empty())));
    }
}
