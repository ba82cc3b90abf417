//! The grid's cells, which are painted by click or drag. Only those in view are laid out.

use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2, pos2, vec2};

use super::grid::Brush;
use crate::analysis::grid::{Cell, Grid, Layout};
use crate::app::panels::Scene;
use crate::app::svg;
use crate::app::theme::{self, colors};
use crate::app::widgets::{Icon, Named, layout, rule_text};
use crate::model::{Place, Side, number};
use crate::session::document::Gesture;

/// The room for the sets' names at the left and the top.
const HEADERS: Vec2 = vec2(84.0, 34.0);
const MIN_CELL: Vec2 = vec2(46.0, 24.0);
const MAX_CELL: Vec2 = vec2(150.0, 96.0);

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, grid: &Grid, layout: &Layout, brush: Option<Brush>) {
    let whole = ui.available_rect_before_wrap();
    let counts = vec2(grid.columns as f32, grid.rows as f32);
    let size = ((whole.size() - HEADERS) / counts.max(Vec2::splat(1.0))).clamp(MIN_CELL, MAX_CELL).floor();
    let body = Rect::from_min_max(whole.min + HEADERS, whole.max);
    let inner = &mut ui.new_child(egui::UiBuilder::new().max_rect(body));
    let shown = ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show_viewport(inner, |ui, viewport| {
        let origin = ui.allocate_space(size * counts).1.min;
        let span = |from: f32, to: f32, step: f32, count: usize| {
            (from / step) as usize..((to / step).ceil() as usize).min(count)
        };
        let (columns, rows) = (
            span(viewport.left(), viewport.right(), size.x, grid.columns),
            span(viewport.top(), viewport.bottom(), size.y, grid.rows),
        );
        let rect_of = |(column, row): Cell| Rect::from_min_size(origin + size * vec2(column as f32, row as f32), size);
        let cells: Vec<Cell> = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row))).collect();
        let (mut painted, mut held) = (Vec::new(), false);
        for &cell in &cells {
            let response = show_cell(ui, scene, grid, layout, cell, rect_of(cell).shrink(1.5));
            held |= response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
            painted.extend(response.clicked().then_some(cell));
            if let Some(&(rule, _)) = grid.entries(cell).first().filter(|_| response.secondary_clicked()) {
                scene.out.reveal(Place::Rule(rule, None));
            }
        }
        // A quick stroke skips cells between two frames, so the whole way is painted.
        if let Some((to, moved)) =
            ui.input(|input| Some((input.pointer.latest_pos()?, input.pointer.delta()))).filter(|_| held)
        {
            let from = if ui.input(|input| input.pointer.primary_pressed()) { to } else { to - moved };
            let steps = (from.distance(to) / 6.0) as usize + 1;
            let is_crossed = |cell: &Cell| {
                (0..=steps).any(|step| rect_of(*cell).shrink(1.5).contains(from.lerp(to, step as f32 / steps as f32)))
            };
            painted = cells.iter().copied().filter(is_crossed).collect();
        }
        if let Some(edit) = brush.and_then(|brush| grid.paint(scene.document.system(), layout, &painted, brush.set())) {
            scene.out.edit_during(
                Some(Gesture::Pointer),
                if brush == Some(Brush::Erase) { "Erase rules" } else { "Paint rules" },
                edit,
            );
        }
        (origin, columns, rows)
    });

    let (origin, columns, rows) = shown.inner;
    let (colors, inputs) = (colors(ui), &scene.document.system().inputs);
    let name = |clip: Rect, at, anchor, input: usize, set: usize, width| {
        layout::text(
            &ui.painter().with_clip_rect(clip),
            at,
            anchor,
            &inputs[input].sets[set].name,
            theme::SMALL,
            colors.set(set),
            width,
        );
    };
    let extent = body.intersect(Rect::from_min_size(body.min, size * counts));
    for column in columns {
        let at = pos2(origin.x + size.x * (column as f32 + 0.5), body.top() - 3.0);
        name(whole.with_min_x(body.left()), at, Align2::CENTER_BOTTOM, layout.across, column, size.x - 4.0);
    }
    let (top, across) = (pos2(extent.center().x, whole.top()), &inputs[layout.across].name);
    layout::text(ui.painter(), top, Align2::CENTER_TOP, across, theme::TINY, colors.weak, extent.width());
    if let Some(down) = layout.down {
        for row in rows {
            let at = pos2(body.left() - 6.0, origin.y + size.y * (row as f32 + 0.5));
            name(whole.with_min_y(body.top()), at, Align2::RIGHT_CENTER, down, row, HEADERS.x - 8.0);
        }
        layout::text(
            ui.painter(),
            body.min - vec2(6.0, 4.0),
            Align2::RIGHT_BOTTOM,
            &inputs[down].name,
            theme::TINY,
            colors.weak,
            HEADERS.x - 6.0,
        );
    }
    svg::offer(ui, Rect::from_min_max(whole.min, extent.max), "Rule grid");
}

fn show_cell(ui: &Ui, scene: &Scene<'_>, grid: &Grid, layout: &Layout, cell: Cell, rect: Rect) -> egui::Response {
    let (colors, painter, document) = (colors(ui), ui.painter(), scene.document);
    let (system, trace, entries) = (document.system(), &document.probe.trace, grid.entries(cell));
    let sets = &system.outputs[layout.output].sets;
    let axes = [Some((layout.across, cell.0)), layout.down.map(|down| (down, cell.1))];
    let place = axes
        .into_iter()
        .flatten()
        .map(|(input, set)| system.inputs[input].sets[set].name.as_str())
        .collect::<Vec<_>>()
        .join(", ");
    let response = ui
        .interact(rect, ui.scope_id().with(cell), Sense::click_and_drag())
        .named(Role::Button, &format!("Cell {place}"));

    let tip = match (entries.first(), grid.cover(cell)) {
        (None, Some(rule)) => {
            painter.rect_stroke(rect, 4, (1.0, colors.hover), StrokeKind::Inside);
            let words = format!("by rule {}", rule + 1);
            let color = rule_text::conclusion_color(&system.rules[rule], system, colors).gamma_multiply(0.8);
            layout::text(painter, rect.center(), Align2::CENTER_CENTER, &words, theme::TINY, color, rect.width());
            format!("No rule of its own, but rule {} covers it: {}", rule + 1, system.rules[rule].text())
        }
        (None, None) => {
            // How strongly a rule here would fire, so that a hole under the probe shows.
            let degrees = layout
                .sets(cell)
                .into_iter()
                .enumerate()
                .filter_map(|(input, set)| Some(document.engine().degree(trace, Side::Input.at(input).set(set?))));
            let would = degrees.fold(1.0, f64::min) as f32;
            painter.rect_filled(rect, 4, colors.warning.gamma_multiply(0.2 * would));
            let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            painter.extend(egui::Shape::dashed_line(&corners, (1.0, colors.warning.gamma_multiply(0.55)), 4.0, 4.0));
            painter.text(rect.center(), Align2::CENTER_CENTER, "empty", theme::TINY, colors.weak);
            "No rule. Click or drag to paint one.".into()
        }
        (Some(&(_, set)), _) => {
            let strength = entries.iter().map(|entry| trace.strengths()[entry.0]).fold(0.0, f64::max);
            let (color, glow) = (colors.set(set), strength as f32);
            painter.rect(
                rect,
                4,
                colors.canvas.lerp_to_gamma(color, 0.2 + 0.35 * glow),
                (2.0, color.gamma_multiply(glow.sqrt())),
                StrokeKind::Inside,
            );
            let (caption, text_color): (&str, Color32) =
                if grid.conflicts(cell) { ("Conflict", colors.error) } else { (&sets[set].name, colors.strong) };
            let lift = if strength > 0.0 && rect.height() > 32.0 { 6.5 } else { 0.0 };
            layout::text(
                painter,
                rect.center() - vec2(0.0, lift),
                Align2::CENTER_CENTER,
                caption,
                theme::SMALL,
                text_color,
                rect.width() - 6.0,
            );
            if lift > 0.0 {
                painter.text(
                    rect.center() + vec2(0.0, lift),
                    Align2::CENTER_CENTER,
                    number::fixed(strength, 2),
                    theme::SMALL_NUMBER,
                    colors.text,
                );
            }
            if grid.conflicts(cell) {
                painter.rect_stroke(rect, 4, (2.0, colors.error), StrokeKind::Inside);
                Icon::Warning.paint(painter, rect.left_top() + vec2(10.0, 10.0), colors.error);
            }
            let rules =
                entries.iter().take(6).map(|&(rule, _)| format!("Rule {}: {}\n", rule + 1, system.rules[rule].text()));
            rules.collect::<String>() + "Right-click to edit its text."
        }
    };
    if response.hovered() || response.has_focus() {
        painter.rect_stroke(rect, 4, (1.0, colors.strong), StrokeKind::Outside);
    }
    response.on_hover_text(tip)
}
