//! A run over a grid: the way that it took, and the cells that it never reached.

use egui::{Pos2, Rect, Ui, Vec2, vec2};
use fuzzyforge::internal::analysis::grid::Cell;
use fuzzyforge::internal::model::System;

use super::Part;
use crate::editor::session::preview::RunPath;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::run_path;

/// A cell is reached once its sets all hold to this degree. Some shapes never fall to 0.
const REACHED: f64 = 0.01;
/// A run is thinned so that no more degrees than these are worked out in a frame.
const MAX_DEGREES: usize = 300_000;

pub struct Visits {
    /// Whether the run reached each cell, row by row.
    is_reached: Vec<bool>,
    columns: usize,
    /// The run's places in units of cells, with `None` where it is outside this grid.
    places: Vec<Option<Vec2>>,
}

impl Visits {
    pub fn of(path: &RunPath, system: &System, Part { grid, layout }: &Part) -> Self {
        let degree = |input: usize, set: usize, sample: usize| {
            let (variable, value) = (&system.inputs[input], path.value(input, sample));
            let value = value.map(|value| if variable.clamp { variable.range.clamp(value) } else { value });
            value.map_or(0.0, |value| variable.sets[set].function.degree(value))
        };
        let held = |input: Option<usize>, sample: usize| -> Vec<(usize, f64)> {
            let Some(input) = input else { return vec![(0, 1.0)] };
            let degrees = (0..system.inputs[input].sets.len()).map(|set| (set, degree(input, set, sample)));
            degrees.filter(|(_, degree)| *degree >= REACHED).collect()
        };
        let centre = |sets: &[(usize, f64)]| {
            let total: f64 = sets.iter().map(|(_, degree)| degree).sum();
            (total > 0.0)
                .then(|| (sets.iter().map(|&(set, degree)| set as f64 * degree).sum::<f64>() / total) as f32 + 0.5)
        };
        let mut is_reached = vec![false; grid.columns * grid.rows];
        let place = |sample: usize| {
            let mut fixed =
                layout.fixed.iter().enumerate().filter_map(|(input, set)| Some(degree(input, (*set)?, sample)));
            fixed.all(|degree| degree >= REACHED).then_some(())?;
            let (across, down) = (held(Some(layout.across), sample), held(layout.down, sample));
            for (row, _) in &down {
                across.iter().for_each(|(column, _)| is_reached[row * grid.columns + column] = true);
            }
            Some(vec2(centre(&across)?, centre(&down)?))
        };
        let places =
            path.samples(MAX_DEGREES / (grid.columns + grid.rows + layout.fixed.len()).max(30)).map(place).collect();
        Self { is_reached, columns: grid.columns, places }
    }

    pub fn summary(&self) -> String {
        format!("The run reaches {} of {}", self.is_reached.iter().filter(|&&it| it).count(), self.is_reached.len())
    }

    /// Dims the unreached cells and paints the run's way. `origin` is the first cell's corner, and `size` a cell's.
    pub fn paint(&self, ui: &Ui, cells: &[Cell], origin: Pos2, size: Vec2) {
        for &(column, row) in cells.iter().filter(|(column, row)| !self.is_reached[row * self.columns + column]) {
            let rect = Rect::from_min_size(origin + size * vec2(column as f32, row as f32), size).shrink(1.0);
            ui.painter().rect_filled(rect, 4, colors(ui).canvas.gamma_multiply(0.62));
        }
        run_path(ui, self.places.iter().map(|place| Some(origin + size * (*place)?)));
    }
}
