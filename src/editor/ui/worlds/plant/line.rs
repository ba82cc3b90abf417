//! A run's line in its own pattern and colour.

use egui::{Pos2, Rect, Shape, Stroke, Ui};

use super::SeriesKind;
use crate::editor::ui::theme::colors;

/// A line that is longer than so many times its width and its height together is noise. Drawn as usual, it would hide
/// the others.
const NOISY: f32 = 3.0;

pub fn is_noisy(points: &[Pos2]) -> bool {
    let (extent, lengths) = (Rect::from_points(points), points.windows(2).map(|it| it[0].distance(it[1])));
    lengths.sum::<f32>() > NOISY * (extent.width() + extent.height())
}

/// Paints a line. With no `kind` it is the target's.
pub fn paint(ui: &Ui, points: Vec<Pos2>, kind: Option<SeriesKind>, opacity: f32) {
    let color = kind.map_or(colors(ui).text, |kind| kind.color(ui)).gamma_multiply(opacity);
    let is_noisy = is_noisy(&points);
    let shapes = match kind {
        Some(SeriesKind::Edited) => vec![Shape::line(points, Stroke::new(if is_noisy { 1.0 } else { 2.0 }, color))],
        _ if is_noisy => vec![Shape::line(points, Stroke::new(1.0, color.gamma_multiply(0.4)))],
        Some(SeriesKind::Saved) => vec![Shape::line(points, Stroke::new(1.2, color))],
        Some(SeriesKind::Baseline) => {
            dashes(&points, 5.0, 5.0).into_iter().map(|dash| Shape::line(dash, Stroke::new(1.5, color))).collect()
        }
        None => dashes(&points, 1.0, 3.5).iter().map(|dash| Shape::circle_filled(dash[0], 0.9, color)).collect(),
    };
    ui.painter().extend(shapes);
}

/// A line cut into dashes by the distance along it. Each dash is one piece, however short the line's segments are.
/// [`Shape::dashed_line`] makes a shape of each segment, and those that are shorter than a pixel vanish.
fn dashes(points: &[Pos2], dash: f32, gap: f32) -> Vec<Vec<Pos2>> {
    let Some(&first) = points.first() else { return Vec::new() };
    let (mut dashes, mut is_drawing, mut left) = (vec![vec![first]], true, dash);
    for pair in points.windows(2) {
        let (mut from, to) = (pair[0], pair[1]);
        while from.distance(to) > left {
            from += (to - from).normalized() * left;
            match dashes.last_mut().filter(|_| is_drawing) {
                Some(open) => open.push(from),
                None => dashes.push(vec![from]),
            }
            (is_drawing, left) = (!is_drawing, if is_drawing { gap } else { dash });
        }
        left -= from.distance(to);
        dashes.last_mut().filter(|_| is_drawing).into_iter().for_each(|open| open.push(to));
    }
    dashes
}
