//! The way that a run took, as a line that shows on any colour.

use egui::{Color32, Pos2, Stroke, Ui};

use super::curves;

/// Points that are closer than this add nothing but ragged corners.
const LEAST_GAP: f32 = 1.5;

/// Paints a run's way as a line with a dot at its start, broken wherever a point is `None`.
pub fn run_path(ui: &Ui, points: impl Iterator<Item = Option<Pos2>>) {
    let mut points: Vec<Option<Pos2>> = points.collect();
    points.dedup_by(|next, last| next.zip(*last).map_or(next == last, |(a, b)| a.distance(b) < LEAST_GAP));
    for (width, color) in [(3.5, Color32::from_black_alpha(130)), (1.5, Color32::WHITE)] {
        curves::broken_line(ui.painter(), &points, Stroke::new(width, color));
        if let Some(&start) = points.iter().flatten().next() {
            ui.painter().circle_filled(start, 2.0 + width / 2.0, color);
        }
    }
}
