//! Choosing a set's colour.

use egui::{Popup, Role, Sense, Ui, vec2};
use fuzzyforge::internal::model::{Choice, Edit, Hue, Set, SetId, Variable};

use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Named, swatch_button};

/// A patch of the set's colour, which opens the list of colours.
pub fn button(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let (colors, set) = (colors(ui), &variable.sets[id.index]);
    let (rect, response) = ui.allocate_exact_size(vec2(20.0, ROW), Sense::click());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, colors.hover);
    }
    ui.painter().circle_filled(rect.center(), 6.0, colors.set(variable, id.index));
    let response =
        response.named(Role::ComboBox, &format!("Colour of {}", set.name)).on_hover_text("Choose its colour");
    let mut hue = set.hue;
    Popup::menu(&response).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = 8.0;
        for &each in Hue::ALL {
            if swatch_button(ui, each.caption(), Some(colors.hue(each)), set.hue == Some(each)).clicked() {
                hue = Some(each);
            }
        }
        ui.separator();
        ui.selectable_value(&mut hue, None, "Automatic");
    });
    if hue != set.hue {
        scene.out.edit(format!("Colour {}", set.name), Edit::ReplaceSet(id, Set { hue, ..set.clone() }.into()));
    }
}
