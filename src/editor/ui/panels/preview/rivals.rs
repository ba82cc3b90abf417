//! The list of the other designs that a whole run can be compared with.

use egui::{Button, Popup, Ui};
use fuzzyforge::internal::model::name;

use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::widgets::layout;
use crate::editor::ui::worlds::WorldScene;

pub fn picker(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let comparison = scene.preview.comparison.as_ref();
    let chosen = comparison.and_then(|it| it.rival.as_ref()).map(|rival| rival.document);
    let button =
        ui.add(Button::selectable(chosen.is_some(), "Compare")).on_hover_text("Show another design beside this");
    Popup::menu(&button).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_saved = chosen.is_none() && comparison.is_some_and(|it| it.pinned.is_none());
        if ui.selectable_label(is_saved, "With the saved design").clicked() {
            scene.act(PreviewAction::CompareWith(None));
        }
        let others = scene.preview.possible_rivals(scene.workspace);
        for other in &others {
            if ui.selectable_label(chosen == Some(other.id), format!("With {}", name::excerpt(&other.name()))).clicked()
            {
                scene.act(PreviewAction::CompareWith(Some(other.id)));
            }
        }
        if others.is_empty() {
            ui.add_space(4.0);
            layout::hint(ui, "Any other open design that can run here is listed too.");
        }
    });
}
