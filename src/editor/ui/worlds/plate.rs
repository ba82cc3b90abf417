//! Words over a picture, on plates that keep them legible.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

/// The plates that have been drawn over one picture.
pub struct Plates<'a> {
    painter: &'a Painter,
    fill: Color32,
    taken: Vec<Rect>,
}

impl<'a> Plates<'a> {
    /// Plates of the colour of a picture's `ground`.
    pub fn new(painter: &'a Painter, ground: Color32) -> Self {
        Self { painter, fill: ground.gamma_multiply(0.8), taken: Vec::new() }
    }

    /// Keeps a part of the picture free of words.
    pub fn avoid(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Draws words, moved into the picture if they would stick out. They are left out if they would cover earlier ones
    /// or a part that is avoided. Says whether they were drawn.
    pub fn add(&mut self, at: Pos2, anchor: Align2, words: &str, font: FontId, color: Color32) -> bool {
        let (galley, padding) = (self.painter.layout_no_wrap(words.into(), font, color), vec2(3.0, 0.5));
        let (wanted, room) = (anchor.anchor_size(at, galley.size() + 2.0 * padding), self.painter.clip_rect());
        let plate = Rect::from_min_size(wanted.min.min(room.max - wanted.size()).max(room.min), wanted.size());
        let fits =
            room.expand(12.0).contains(at) && self.taken.iter().all(|other| !other.intersects(plate.shrink(1.0)));
        if fits {
            self.painter.rect_filled(plate, 3, self.fill);
            self.painter.galley(plate.min + padding, galley, color);
            self.taken.push(plate);
        }
        fits
    }
}
