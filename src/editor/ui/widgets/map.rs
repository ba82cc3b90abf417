//! A surface painted as a map of colours.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Ui, vec2};
use fuzzyforge::internal::analysis::surface::Surface;
use fuzzyforge::internal::engine::Decision;

use super::layout;
use crate::editor::ui::theme::{self, colors};

/// The colour that lies `fraction` of the way along the scale for values.
pub fn viridis(fraction: f64) -> Color32 {
    theme::hex(fuzzyforge::internal::figure::palette::viridis(fraction))
}

/// The colour of the contender that wins at a point, which is stronger where it wins by more.
pub fn winner_color(ui: &Ui, surface: &Surface, point: usize) -> Color32 {
    let (colors, lead) = (colors(ui), (surface.values[point] as f32 * 2.5).min(1.0));
    surface.winners[point]
        .map_or(colors.canvas, |winner| colors.card.lerp_to_gamma(colors.series(winner), 0.5 + 0.4 * lead))
}

/// Where a point of the surface lies in `rect`. A surface of one row runs along the middle.
fn centre(rect: Rect, surface: &Surface, point: usize) -> Pos2 {
    let along = |index: usize, count: usize| if count > 1 { index as f32 / (count - 1) as f32 } else { 0.5 };
    rect.lerp_inside(vec2(
        along(point % surface.columns, surface.columns),
        1.0 - along(point / surface.columns, surface.rows),
    ))
}

/// The point of the surface that is nearest to a place in `rect`.
pub fn point_at(rect: Rect, surface: &Surface, at: Pos2) -> usize {
    let nearest = |fraction: f32, count: usize| ((fraction * (count - 1) as f32).round() as usize).min(count - 1);
    let row = nearest((rect.bottom() - at.y) / rect.height(), surface.rows);
    row * surface.columns + nearest((at.x - rect.left()) / rect.width(), surface.columns)
}

/// Paints a surface as a map. Each point colours the patch around it, so a jump stays sharp.
pub fn paint(ui: &Ui, rect: Rect, surface: &Surface, color: impl Fn(usize) -> Color32) {
    let patch = rect.size() / vec2(surface.columns as f32 - 1.0, (surface.rows as f32 - 1.0).max(1.0));
    let mut mesh = Mesh::default();
    for point in 0..surface.values.len() {
        mesh.add_colored_rect(
            Rect::from_center_size(centre(rect, surface, point), patch).intersect(rect),
            color(point),
        );
    }
    ui.painter().add(mesh);
}

/// Writes each contender's name well inside a region where it wins, so that colour is not the only cue.
pub fn name_regions(ui: &Ui, rect: Rect, surface: &Surface, decision: &Decision) {
    let depths = depths(surface);
    for (index, contender) in decision.contenders.iter().enumerate() {
        let own = (0..depths.len()).filter(|&point| surface.winners[point] == Some(index));
        let deepest = own.clone().map(|point| depths[point]).max();
        let deepest: Vec<usize> = own.filter(|&point| Some(depths[point]) == deepest).collect();
        let Some(&point) = deepest.get(deepest.len() / 2) else { continue };
        let galley = layout::short_name(ui.painter(), &contender.label, theme::SMALL);
        let size = galley.size() + vec2(10.0, 4.0);
        let room = Rect::from_center_size(rect.center(), (rect.size() - size - vec2(6.0, 6.0)).max(egui::Vec2::ZERO));
        let plate = Align2::CENTER_CENTER.anchor_size(room.clamp(centre(rect, surface, point)), size);
        ui.painter().rect_filled(plate, 4, colors(ui).card.gamma_multiply(0.85));
        ui.painter().galley(plate.min + vec2(5.0, 2.0), galley, colors(ui).strong);
    }
}

/// For each point, how many steps it is from another winner or the edge, along its row or column.
fn depths(surface: &Surface) -> Vec<usize> {
    let (columns, rows) = (surface.columns, surface.rows);
    let mut depths = vec![usize::MAX; columns * rows];
    let across = (0..rows).map(|row| (0..columns).map(|column| row * columns + column).collect::<Vec<_>>());
    let up = (0..columns).filter(|_| rows > 1).map(|column| (0..rows).map(|row| row * columns + column).collect());
    for line in across.chain(up) {
        for run in line.chunk_by(|&a, &b| surface.winners[a] == surface.winners[b]) {
            for (step, &point) in run.iter().enumerate() {
                depths[point] = depths[point].min(step).min(run.len() - 1 - step);
            }
        }
    }
    depths
}
