//! The colours of a surface's values, and the bar that explains them.

use egui::{Align2, Color32, Mesh, Rect, Ui, pos2};
use fuzzyforge::internal::analysis::surface::Surface;
use fuzzyforge::internal::model::{Range, number};

use crate::editor::ui::theme::{self, Colors, colors};
use crate::editor::ui::widgets::{Axes, ticks};

#[derive(Clone, Copy)]
pub struct Palette {
    /// The values at the two ends of the colour scale.
    pub range: Range,
    stops: [Color32; 5],
    pub is_difference: bool,
}

impl Palette {
    /// A palette over the output's range, rising evenly in lightness as the viridis scale does.
    pub fn values(surface: &Surface, output: Range) -> Self {
        let output = output.or_drawable();
        let range = Range::spanning(surface.values.iter().copied().chain([output.min, output.max])).unwrap_or(output);
        let stops = fuzzyforge::internal::figure::palette::VIRIDIS.map(theme::hex);
        Self { range: range.or_drawable(), stops, is_difference: false }
    }

    /// A palette for differences: blue below zero and orange above, with no change left blank.
    pub fn difference(surface: &Surface, output: Range, colors: &Colors) -> Self {
        let largest = surface
            .values
            .iter()
            .filter(|value| value.is_finite())
            .fold(output.or_drawable().span() / 100.0, |most, value| value.abs().max(most));
        let (below, none, above) = (colors.series(0), colors.control, colors.series(1));
        let stops = [below, none.lerp_to_gamma(below, 0.55), none, none.lerp_to_gamma(above, 0.55), above];
        Self { range: Range::new(-largest, largest).or_drawable(), stops, is_difference: true }
    }

    pub fn color(&self, value: f64) -> Color32 {
        if !value.is_finite() {
            return Color32::GRAY;
        }
        let along = self.range.fraction(value).clamp(0.0, 1.0) as f32 * 4.0;
        let index = (along as usize).min(3);
        self.stops[index].lerp_to_gamma(self.stops[index + 1], along - index as f32)
    }

    /// Paints the bar in `rect`, with its numbers to the right.
    pub fn paint_bar(&self, ui: &Ui, rect: Rect) {
        const BANDS: u32 = 48;
        let (axes, mut mesh) = (Axes { rect, x: Range::UNIT, y: self.range }, Mesh::default());
        for band in 0..BANDS {
            let [low, high] = [band, band + 1].map(|edge| self.range.at(f64::from(edge) / f64::from(BANDS)));
            mesh.add_colored_rect(
                rect.with_min_y(axes.screen_y(high)).with_max_y(axes.screen_y(low)),
                self.color(low.midpoint(high)),
            );
        }
        ui.painter().add(mesh);
        for value in ticks(self.range, rect.height() / 36.0) {
            ui.painter().text(
                pos2(rect.right() + 4.0, axes.screen_y(value)),
                Align2::LEFT_CENTER,
                number::short(value),
                theme::TINY,
                colors(ui).weak,
            );
        }
    }
}
