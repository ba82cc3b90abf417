//! Line and bar charts, in the editor's own quiet style.

use egui::Ui;
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Plot};
use fuzzyforge::internal::model::{Range, number};

use super::axes::ticks;
use crate::editor::ui::theme::{self, colors};

/// A chart that always shows what its caller asks for, and reads out values under the pointer.
pub fn chart(ui: &Ui, name: &str) -> Plot<'static> {
    let colors = colors(ui);
    let spacer = |least_gap: f64| {
        move |input: GridInput| {
            let range = Range::new(input.bounds.0, input.bounds.1).or_drawable();
            // The base step is as long as the lower end of `grid_spacing` on the screen.
            let most = range.span() / input.base_step_size * 8.0 / least_gap;
            // A number at the very end would be cut off.
            ticks(range, most as f32)
                .filter(|&value| range.fraction(value) < 0.94)
                .map(|value| GridMark { value, step_size: range.span() })
                .collect()
        }
    };
    let axis = |hints: AxisHints<'static>| {
        vec![
            hints
                .formatter(|mark, _| number::short(mark.value))
                .label_spacing(0.0..=1.0)
                .tick_label_font(theme::TINY)
                .tick_label_color(colors.weak),
        ]
    };
    Plot::new(name)
        .reset()
        .min_size(egui::Vec2::splat(20.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_crosshair(false)
        .grid_spacing(8.0..=9.0)
        .grid_color(colors.grid)
        .x_grid_spacer(spacer(42.0))
        .y_grid_spacer(spacer(20.0))
        .custom_x_axes(axis(AxisHints::new_x()))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(34.0)))
        .label_formatter(|hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}: {} at {}", number::short(position.y), number::short(position.x)))
            }
            _ => None,
        })
}
