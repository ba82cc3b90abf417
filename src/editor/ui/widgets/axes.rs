//! The mapping between a plot's values and the screen.

use egui::{Align2, Pos2, Rect, Stroke, Ui, pos2};
use fuzzyforge::internal::model::{Range, number};

use crate::editor::ui::theme::{self, colors};

#[derive(Clone, Copy, Debug)]
pub struct Axes {
    pub rect: Rect,
    pub x: Range,
    pub y: Range,
}

impl Axes {
    /// Axes with degrees from 0 to 1 going up.
    pub fn degrees(rect: Rect, x: Range) -> Self {
        Self { rect, x: x.or_drawable(), y: Range::UNIT }
    }

    pub fn screen_x(&self, x: f64) -> f32 {
        self.rect.left() + self.x.fraction(x).clamp(-1e3, 1e3) as f32 * self.rect.width()
    }

    pub fn screen_y(&self, y: f64) -> f32 {
        self.rect.bottom() - self.y.fraction(y).clamp(-1e3, 1e3) as f32 * self.rect.height()
    }

    pub fn screen(&self, x: f64, y: f64) -> Pos2 {
        pos2(self.screen_x(x), self.screen_y(y))
    }

    pub fn value(&self, at: Pos2) -> [f64; 2] {
        let across = (at.x - self.rect.left()) / self.rect.width().max(1.0);
        let up = (self.rect.bottom() - at.y) / self.rect.height().max(1.0);
        [self.x.at(across.into()), self.y.at(up.into())]
    }

    /// How much of the x axis one point of the screen covers.
    pub fn per_point(&self) -> f64 {
        self.x.span() / f64::from(self.rect.width().max(1.0))
    }

    /// The x under the pointer, within the axis, and with no more digits than a pointer can mean.
    pub fn pointed_x(&self, at: Pos2) -> f64 {
        self.x.clamp(number::round_to(self.value(at)[0], number::round_step(self.per_point() / 2.0)))
    }

    /// Paints the numbers along the bottom and, if `lines`, the grid.
    pub fn paint_x_scale(&self, ui: &Ui, lines: bool) {
        self.paint_x_scale_around(ui, lines, None);
    }

    /// Paints the scale without the numbers that a tag would partly cover. The tag is its place and its text.
    pub fn paint_x_scale_around(&self, ui: &Ui, lines: bool, tag: Option<(f64, String)>) {
        let half_width = |text: &str| 3.5 * text.chars().count() as f32;
        let (colors, painter, rect) = (colors(ui), ui.painter(), self.rect);
        let stroke = if lines { Stroke::new(1.0, colors.grid) } else { Stroke::NONE };
        let widest = ticks(self.x, rect.width() / 40.0).map(|x| half_width(&number::exact(x))).fold(0.0, f32::max);
        let mut marks: Vec<f64> = ticks(self.x, (rect.width() / (2.0 * widest + 26.0)).clamp(2.0, 11.0)).collect();
        if marks.len() < 4 && tag.is_some() {
            // The tag may hide one of so few round values, and the rest would not say what the range is.
            marks = vec![self.x.min, self.x.max];
        }
        for x in marks {
            let (mut at, text) = (self.screen_x(x), number::exact(number::significant(x, 10)));
            painter.vline(at, rect.y_range(), stroke);
            at = at
                .max(ui.max_rect().left() + half_width(&text) + 2.0)
                .min(ui.max_rect().right() - half_width(&text) - 2.0);
            let covers = |(value, words): &(f64, String)| {
                // A tag at the plot's end is pushed inward.
                let (half, room) = (half_width(words) + 5.0, ui.max_rect());
                let centre = self.screen_x(self.x.clamp(*value)).max(room.left() + half).min(room.right() - half);
                (centre - at).abs() < half + half_width(&text)
            };
            if !tag.as_ref().is_some_and(covers) {
                painter.text(pos2(at, rect.bottom() + 8.0), Align2::CENTER_TOP, text, theme::TINY, colors.weak);
            }
        }
    }

    pub fn paint_y_scale(&self, ui: &Ui, lines: bool) {
        let (colors, painter, rect) = (colors(ui), ui.painter(), self.rect);
        let stroke = if lines { Stroke::new(1.0, colors.grid) } else { Stroke::NONE };
        for y in ticks(self.y, rect.height() / 36.0) {
            let at = self.screen_y(y);
            painter.hline(rect.x_range(), at, stroke);
            painter.text(pos2(rect.left() - 9.0, at), Align2::RIGHT_CENTER, number::exact(y), theme::TINY, colors.weak);
        }
    }
}

/// At most about `most` round values within `range`.
pub fn ticks(range: Range, most: f32) -> impl Iterator<Item = f64> {
    range.ticks(most.into())
}
