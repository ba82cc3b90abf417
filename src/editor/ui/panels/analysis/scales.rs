//! The scales of a surface's inputs: numbers, or the names of a yes/no or category input's values.

use egui::{Align2, Rect, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, Variable};

use super::Picture;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, layout};

/// The room to the left of a plot that the numbers of its upright scale take.
const NUMBERS_WIDTH: f32 = 44.0;
const MAX_NAME_WIDTH: f32 = 84.0;
/// The width of the gap between the bands of two values.
const BORDER: f32 = 4.0;

impl Picture<'_> {
    pub fn across(&self) -> &Variable {
        &self.system.inputs[self.slice.across.0]
    }

    fn up(&self) -> Option<&Variable> {
        self.slice.up.map(|(input, _)| &self.system.inputs[input])
    }

    /// The axes of a map in `card`, which leave room for the scales, and `right` points on that side.
    pub fn map_axes(&self, ui: &Ui, card: Rect, right: f32) -> Axes {
        let names = self.up().filter(|up| up.is_discrete()).into_iter().flat_map(|up| &up.sets);
        let widths = names.map(|set| layout::short_name(ui.painter(), set.title(), theme::TINY).size().x);
        let left = widths.map(|width| width.min(MAX_NAME_WIDTH) + 16.0).fold(NUMBERS_WIDTH, f32::max);
        let rect = Rect::from_min_max(card.min + vec2(left, 26.0), card.max - vec2(right, 38.0));
        Axes { rect, x: self.slice.across.1, y: self.slice.up.map_or(Range::UNIT, |up| up.1) }
    }

    /// Paints the scale of the input that runs across. Numbers get a grid if `lines`.
    pub fn paint_across_scale(&self, ui: &Ui, axes: &Axes, lines: bool) {
        let input = self.across();
        if !input.is_discrete() {
            return axes.paint_x_scale(ui, lines);
        }
        let band = axes.rect.width() / axes.x.span() as f32;
        let stride = (34.0 / band.max(0.01)).ceil();
        for (index, set) in input.sets.iter().enumerate().step_by(stride as usize) {
            let (at, room) = (pos2(axes.screen_x(index as f64), axes.rect.bottom() + 8.0), band * stride - 4.0);
            layout::text(ui.painter(), at, Align2::CENTER_TOP, set.title(), theme::TINY, colors(ui).weak, room);
        }
        for x in borders(input, band) {
            ui.painter().vline(axes.screen_x(x), axes.rect.y_range(), (BORDER, colors(ui).card));
        }
    }

    /// Paints the scale of the input that runs up, if there is one.
    pub fn paint_upward_scale(&self, ui: &Ui, axes: &Axes) {
        let Some(input) = self.up() else { return };
        if !input.is_discrete() {
            return axes.paint_y_scale(ui, false);
        }
        let band = axes.rect.height() / axes.y.span() as f32;
        for (index, set) in input.sets.iter().enumerate().step_by((13.0 / band.max(0.01)).ceil() as usize) {
            let (at, color) = (pos2(axes.rect.left() - 9.0, axes.screen_y(index as f64)), colors(ui).weak);
            layout::text(ui.painter(), at, Align2::RIGHT_CENTER, set.title(), theme::TINY, color, MAX_NAME_WIDTH);
        }
        for y in borders(input, band) {
            ui.painter().hline(axes.rect.x_range(), axes.screen_y(y), (BORDER, colors(ui).card));
        }
    }
}

/// Where the bands of an input's values meet, unless they are too narrow to be parted.
fn borders(input: &Variable, band: f32) -> impl Iterator<Item = f64> {
    (1..input.sets.len()).filter(move |_| band > 3.0 * BORDER).map(|index| index as f64 - 0.5)
}
