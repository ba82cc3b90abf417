//! The controls of a plant's or a controller's parameter.

use egui::{Slider, SliderClamping, Ui};
use fuzzyforge::internal::model::{Range, number};

use super::{Change, Number, layout};
use crate::editor::session::document::Gesture;

const NUMBER_WIDTH: f32 = 56.0;

/// A parameter's name, a slider between its bounds, and its number.
pub fn gain_slider(ui: &mut Ui, name: &str, value: f64, bounds: Range) -> Option<Change<f64>> {
    layout::wide_row(ui, name, 74.0, |ui| slider_and_number(ui, name, value, Some(bounds), ui.available_width()))
}

/// A slider if there are bounds, and a number that may be typed past them. Together they take `width`.
pub fn slider_and_number(
    ui: &mut Ui,
    name: &str,
    value: f64,
    bounds: Option<Range>,
    width: f32,
) -> Option<Change<f64>> {
    let Some(bounds) = bounds else {
        ui.add_space(width - NUMBER_WIDTH);
        return Number::new(name, value, Range::new(0.0, 4.0 * value.abs())).width(NUMBER_WIDTH).show(ui);
    };
    ui.spacing_mut().slider_width = width - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let mut slid = value;
    let slider = Slider::new(&mut slid, bounds.min..=bounds.max)
        .logarithmic(bounds.min * bounds.max > 0.0)
        .clamping(SliderClamping::Never)
        .smart_aim(false)
        .show_value(false);
    let response = ui.add(slider).accessible_name(format!("{name} slider"));
    let gesture = Some(if response.is_pointer_button_down_on() { Gesture::Pointer } else { Gesture::Key });
    let slid = response.changed().then(|| Change { value: bounds.clamp(number::significant(slid, 3)), gesture });
    let scale = Range::new(0.0, (4.0 * value.abs()).clamp(bounds.span() / 100.0, bounds.span()));
    Number::new(name, value, scale).width(NUMBER_WIDTH).show(ui).or(slid)
}
