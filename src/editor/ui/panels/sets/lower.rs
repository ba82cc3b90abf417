//! The selected set's lower curve, which makes it type-2.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, Function, Range, SetId, Shape, Variable};

use super::parameters;
use crate::editor::authoring::conversion;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::widgets::{Change, Icon, Number, icon_button, layout};

/// How far a new lower curve lies inside the upper.
const FIRST_BAND: f64 = 0.2;

/// The button that gives a type-1 set a lower curve.
pub fn offer(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let set = &variable.sets[id.index];
    if set.function.lower.is_none()
        && conversion::can_widen(scene.document.system(), id)
        && ui.button("Add a lower curve").on_hover_text("Make this set type-2").clicked()
    {
        let function = set.function.widened(FIRST_BAND, variable.range.or_drawable());
        scene.out.edit(format!("Add a lower curve to {}", set.name), Edit::Reshape(id, function));
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let (set, range) = (&variable.sets[id.index], variable.range.or_drawable());
    let Some(lower) = set.function.lower.as_deref() else { return };
    let is_value = set.function.is_interval_of_values();
    ui.add_space(4.0);
    let form = lower.form().filter(|&form| Some(form) != set.function.form());
    let title = if is_value { "Other end" } else { "Lower curve" };
    layout::heading(ui, &form.map_or(title.into(), |form| format!("{title}: {}", form.caption())), |ui| {
        if icon_button(ui, Icon::Close, "Remove the lower curve").clicked() {
            scene.out.edit(
                format!("Remove the lower curve of {}", set.name),
                Edit::Reshape(id, set.function.without_lower()),
            );
        }
    });
    let fields = |ui: &mut Ui| {
        if matches!(lower.shape, Shape::Points(_)) {
            layout::hint(ui, "Drag its points on the plot.");
            return None;
        }
        parameters::show(ui, scene.document.system(), variable, lower, is_value)
    };
    let reshaped = ui.push_id("lower", fields).inner;
    let height = Number::new("Lower height", lower.height, Range::UNIT).within(Range::new(0.001, 1.0));
    let raised = (!is_value).then(|| height.row(ui, "Height"));
    let raised = raised.flatten().map(|change| change.map(|height| Function { height, ..lower.clone() }));
    let Some(change) = reshaped.or(raised) else { return };
    // A typed value is taken as it is, since the next one may make the band sound again.
    let (is_dragged, Change { value, gesture }) = (change.is_dragged(), change);
    let function = set.function.with_lower(Some(value));
    if !is_dragged || is_value || function.crossing(range).is_none() {
        scene.out.edit_during(gesture, format!("Reshape {}", set.name), Edit::Reshape(id, function));
    }
}
