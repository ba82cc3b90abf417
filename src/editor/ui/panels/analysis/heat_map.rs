//! An output against two inputs, as colour.

use egui::{Align2, Color32, Pos2, Rect, Response, Ui, pos2, vec2};
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::model::Range;

use super::Picture;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, layout, map, primary_pointer, run_path, table_rows};

/// Draws the heat map, and returns the inputs that the pointer moved.
pub fn show(ui: &Ui, response: &Response, picture: &Picture<'_>) -> Vec<(usize, f64)> {
    let Picture { system, slice, surface, palette, output, .. } = picture;
    let Some(up) = slice.up else { return Vec::new() };
    let card = response.rect;
    let axes = picture.map_axes(ui, card, 62.0);
    let rect = axes.rect;
    let color =
        |point: usize| if surface.fired[point] { palette.color(surface.values[point]) } else { colors(ui).canvas };
    map::paint(ui, rect, surface, color);
    if surface.fired.contains(&false) {
        hatch(ui, rect, |at| !surface.fired[map::point_at(rect, surface, at)]);
    }
    picture.paint_across_scale(ui, &axes, false);
    picture.paint_upward_scale(ui, &axes);
    palette
        .paint_bar(ui, Rect::from_min_max(rect.right_top() + vec2(10.0, 0.0), rect.right_bottom() + vec2(20.0, 0.0)));
    let taken = picture.paint_captions(ui, &axes, &system.inputs[up.0].caption());
    picture.paint_title(ui, card.with_min_x(taken.right()), &picture.caption());
    dots(ui, picture, &axes);
    interact(ui, response, picture, &axes, |point| match surface.fired[point] {
        true => output.with_unit(surface.values[point]),
        false => "no rule fires".into(),
    })
}

/// Paints the probe on a map, reads out the point under the pointer, and returns the inputs that it moved.
pub fn interact(
    ui: &Ui,
    response: &Response,
    picture: &Picture<'_>,
    axes: &Axes,
    describe: impl Fn(usize) -> String,
) -> Vec<(usize, f64)> {
    let Picture { system, slice, surface, probe, .. } = picture;
    picture.paint_region(ui, axes);
    if let Some((up, _)) = slice.up {
        picture.paint_path(ui, |at| axes.rect.lerp_inside([at[0], 1.0 - at[1]]));
        paint_probe(ui, axes.screen(axes.x.clamp(probe.0[slice.across.0]), axes.y.clamp(probe.0[up])));
    }
    let pointed = |at: Pos2| {
        let up = slice.up.map(|(input, range)| (input, range.round(range.clamp(axes.value(at)[1]))));
        let both = [(slice.across.0, axes.pointed_x(at))].into_iter().chain(up);
        both.map(|(input, value)| (input, system.inputs[input].nearest_value(value)))
    };
    if let Some(at) = response.hover_pos().filter(|at| axes.rect.contains(*at) && !response.dragged()) {
        let place: Vec<String> = pointed(at).map(|(input, value)| system.inputs[input].with_unit(value)).collect();
        let value = describe(map::point_at(axes.rect, surface, at));
        response.clone().on_hover_text_at_pointer(format!("{}: {value}", place.join(", ")));
    }
    primary_pointer(response).into_iter().flat_map(pointed).collect()
}

/// Paints the rows of the system's table on a map.
pub fn dots(ui: &Ui, picture: &Picture<'_>, axes: &Axes) {
    picture.paint_rows(ui, |at, _| Some(axes.rect.lerp_inside([at[0], 1.0 - at[1]])));
}

/// A ring that shows on any colour.
pub fn paint_probe(ui: &Ui, at: Pos2) {
    ui.painter().circle_stroke(at, 5.5, (4.0, Color32::from_black_alpha(170)));
    ui.painter().circle_stroke(at, 6.5, (2.0, Color32::WHITE));
}

/// Paints diagonal lines over the parts of `rect` where nothing fires.
pub fn hatch(ui: &Ui, rect: Rect, is_gap: impl Fn(Pos2) -> bool) {
    let stroke = (1.0, colors(ui).warning.gamma_multiply(0.8));
    for offset in (-rect.height() as i32..rect.width() as i32).step_by(7) {
        let along =
            (0..=rect.height() as i32).map(|rise| rect.left_bottom() + vec2((offset + rise) as f32, -rise as f32));
        let points: Vec<Pos2> = along.filter(|at| rect.contains(*at)).collect();
        for stretch in points.split(|at| !is_gap(*at)).filter(|stretch| stretch.len() > 1) {
            ui.painter().line_segment([stretch[0], stretch[stretch.len() - 1]], stroke);
        }
    }
}

impl Picture<'_> {
    /// Paints a run's way. `screen` places a point that is given as a fraction of each input's axis.
    pub fn paint_path(&self, ui: &Ui, screen: impl Fn([f32; 2]) -> Pos2) {
        const MAX_POINTS: usize = 4000;
        let Some(path) = &self.path else { return };
        let along = |(input, range): (usize, Range), sample| {
            Some(range.fraction(range.clamp(path.value(input, sample)?)) as f32)
        };
        let point = |sample| {
            Some([along(self.slice.across, sample)?, self.slice.up.map_or(Some(0.0), |up| along(up, sample))?])
        };
        run_path(ui, path.samples(MAX_POINTS).map(|sample| point(sample).map(&screen)));
    }

    /// Paints the table's rows, in the colour of what each expects. `screen` places a row that is given
    /// as a fraction of each input's axis, and of the scale of values if it expects one.
    pub fn paint_rows(&self, ui: &Ui, screen: impl Fn([f32; 2], Option<f32>) -> Option<Pos2>) {
        let Some(results) = self.table else { return };
        for row in table_rows::sample(results) {
            let (expected, color) = match self.slice.quantity {
                Quantity::Winner(decision) => (None, table_rows::class_color(ui, results, decision, row)),
                Quantity::Width(_) => (None, None),
                Quantity::Output(output) => {
                    let expected = results.data.expected[output].as_ref().map(|it| it[row]).filter(|it| !it.is_nan());
                    (expected, expected.map(|value| self.palette.color(value)))
                }
            };
            let along =
                |(input, range): (usize, Range)| range.fraction(range.clamp(results.data.row(row)[input])) as f32;
            let height = expected.map(|value| self.palette.range.fraction(value).clamp(0.0, 1.0) as f32);
            if let Some(at) = screen([along(self.slice.across), self.slice.up.map_or(0.5, along)], height) {
                table_rows::paint_dot(ui, at, color.unwrap_or(Color32::WHITE));
            }
        }
    }

    /// A caption that says what the plotted values are.
    pub fn caption(&self) -> String {
        let lead = match self.slice.quantity {
            Quantity::Width(_) => "Width of the interval of ",
            _ if self.palette.is_difference => "Change in ",
            _ => "",
        };
        format!("{lead}{}", self.output.caption())
    }

    /// Writes what is shown in the card's top right corner.
    pub fn paint_title(&self, ui: &Ui, card: Rect, title: &str) {
        let at = pos2(card.right() - 8.0, card.top() + 6.0);
        layout::text(ui.painter(), at, Align2::RIGHT_TOP, title, theme::TINY, colors(ui).weak, card.width() - 16.0);
    }

    /// Names both axes and, if there is any, the hatching. Returns where the upward axis's name went.
    pub fn paint_captions(&self, ui: &Ui, axes: &Axes, upward: &str) -> Rect {
        let (colors, painter, rect) = (colors(ui), ui.painter(), axes.rect);
        let across = &*self.system.inputs[self.slice.across.0].caption();
        let write =
            |at, anchor, name| layout::text(painter, at, anchor, name, theme::TINY, colors.text, rect.width() + 36.0);
        let below = write(rect.right_bottom() + vec2(0.0, 21.0), Align2::RIGHT_TOP, across);
        if self.surface.fired.contains(&false) {
            let at = rect.left_bottom() + vec2(-36.0, 21.0);
            let fitting = [(116.0, "Hatched: no rule fires"), (90.0, "Hatched: no rule")];
            if let Some((_, words)) = fitting.into_iter().find(|(width, _)| below.left() - at.x > *width) {
                painter.text(at, Align2::LEFT_TOP, words, theme::TINY, colors.warning);
            }
        }
        write(rect.left_top() - vec2(36.0, 20.0), Align2::LEFT_TOP, upward)
    }
}
