//! A small picture of what a system does: its surface, or its map of winners.

use egui::{Rect, Ui};
use fuzzyforge::internal::analysis::surface::{Quantity, Slice, Surface, main_inputs};
use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::project::Chain;

use super::map;

/// The points along each side of the picture.
const POINTS: usize = 31;

pub struct Thumbnail {
    pub slice: Slice,
    pub surface: Surface,
}

impl Thumbnail {
    /// The first output or decision against its two main inputs, unless the chain has no inputs or outputs.
    pub fn of(chain: &Chain) -> Option<Self> {
        let quantity = Quantity::first(chain);
        let (across, up) = main_inputs(chain, quantity)?;
        let slice = Slice::at_defaults(chain.interface(), quantity, across, up);
        Some(Self { surface: Surface::of(chain, &slice, POINTS, &Default::default())?, slice })
    }

    pub fn paint(&self, ui: &Ui, rect: Rect) {
        let surface = &self.surface;
        if let Quantity::Winner(_) = self.slice.quantity {
            return map::paint(ui, rect, surface, |point| map::winner_color(ui, surface, point));
        }
        let range = Range::spanning(surface.values.iter().copied()).unwrap_or(Range::UNIT).or_drawable();
        map::paint(ui, rect, surface, |point| map::viridis(range.fraction(surface.values[point])));
    }
}
