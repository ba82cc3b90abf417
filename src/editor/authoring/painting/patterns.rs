//! Fills a grid by the patterns that rule tables usually have.

use fuzzyforge::internal::analysis::grid::{Cell, Grid};
use fuzzyforge::internal::model::{Variable, choices};

use super::Content;

choices! {
    /// Which way the conclusions rise across a grid that is filled diagonally.
    Diagonal {
        BottomRight: "Rising to the bottom right", "The output rises with both inputs, as in a PD controller";
        TopLeft: "Rising to the top left", "The output falls with both inputs";
        TopRight: "Rising to the top right", "The output rises with the columns and falls with the rows";
        BottomLeft: "Rising to the bottom left", "The output falls with the columns and rises with the rows";
    }
}

choices! {
    /// A symmetry by which filled cells are copied into empty ones.
    Mirror {
        Centre: "Through the centre, with opposite sets", "Opposite inputs give the opposite output, as in most controllers";
        Sideways: "Left and right", "The first column matches the last";
        Upright: "Top and bottom", "The first row matches the last";
        Diagonal: "Across the diagonal", "Rows and columns count alike";
    }
}

/// The indices of an output's sets, from the lowest on its axis to the highest.
fn ranked(output: &Variable) -> Vec<usize> {
    let place = |&set: &usize| output.sets[set].function.outline().map_or(0.0, |outline| outline.centre());
    let mut order: Vec<usize> = (0..output.sets.len()).collect();
    order.sort_by(|a, b| place(a).total_cmp(&place(b)));
    order
}

/// A conclusion for every cell, the same along each diagonal. Each step away from the middle
/// takes the next set, until they run out; with more sets than steps, the corners take the last.
pub fn diagonal(grid: &Grid, output: &Variable, direction: Diagonal) -> Vec<(Cell, Content)> {
    let order = ranked(output);
    let Some(last) = order.len().checked_sub(1).map(|last| last as f64) else { return Vec::new() };
    let [across, down] = match direction {
        Diagonal::BottomRight => [1.0, 1.0],
        Diagonal::TopLeft => [-1.0, -1.0],
        Diagonal::TopRight => [1.0, -1.0],
        Diagonal::BottomLeft => [-1.0, 1.0],
    };
    let from_middle = |index: usize, count: usize| index as f64 - (count - 1) as f64 / 2.0;
    let stride = (last / (grid.columns + grid.rows).saturating_sub(2).max(1) as f64).max(1.0);
    let content = |(column, row): Cell| {
        let steps = across * from_middle(column, grid.columns) + down * from_middle(row, grid.rows);
        Content::Set(order[(last / 2.0 + steps * stride).round().clamp(0.0, last) as usize])
    };
    grid.all_cells().map(|cell| (cell, content(cell))).collect()
}

/// A conclusion for each empty cell whose mirror image has one.
pub fn mirrored(grid: &Grid, output: &Variable, mirror: Mirror) -> Vec<(Cell, Content)> {
    let order = ranked(output);
    let mut opposite = order.clone();
    order.iter().zip(order.iter().rev()).for_each(|(&set, &other)| opposite[set] = other);
    let image = |(column, row): Cell| {
        let (far_column, far_row) = (grid.columns - 1 - column, grid.rows - 1 - row);
        let &(_, set) = grid
            .entries(match mirror {
                Mirror::Centre => (far_column, far_row),
                Mirror::Sideways => (far_column, row),
                Mirror::Upright => (column, far_row),
                Mirror::Diagonal => (row, column),
            })
            .first()?;
        Some(((column, row), Content::Set(if mirror == Mirror::Centre { opposite[set] } else { set })))
    };
    grid.empty_cells().filter_map(image).collect()
}
