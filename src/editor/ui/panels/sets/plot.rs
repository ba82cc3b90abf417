//! A variable's sets on a plot, where they can be dragged: large in the Sets tab, and small in the Overview.

use egui::{
    Align2, Color32, PointerButton, Rect, Response, Role, Sense, Shape, Stroke, Ui, UiBuilder, Vec2, pos2, vec2,
};
use fuzzyforge::internal::figure::Subject;
use fuzzyforge::internal::model::{Bound, Range, SetId, Side, System, Variable, VariableId, number};

use super::State;
use super::drag::{Input, handle_name};
use crate::editor::authoring::handles;
use crate::editor::authoring::handles::Handle;
use crate::editor::session::document::Document;
use crate::editor::session::figures::FigureChoice;
use crate::editor::ui::figure_menu::figure_menu;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, Named, curves, layout, table_rows};

/// Draws the selected variable's plot, which can be zoomed.
pub fn large(ui: &mut Ui, size: Vec2, state: &mut State, scene: &mut Scene<'_>, selected: SetId, variable: &Variable) {
    let (rect, response) = ui.allocate_exact_size(size.max(vec2(120.0, 100.0)), Sense::click_and_drag());
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);

    let view = state.drag.as_ref().map(|drag| drag.view).or(state.zoom).unwrap_or_else(|| whole(variable));
    let below = if variable.unit.is_empty() { 30.0 } else { 38.0 };
    let axes = Axes::degrees(Rect::from_min_max(rect.min + vec2(40.0, 28.0), rect.max - vec2(22.0, below)), view);
    if let Some(view) = zoomed(ui, &response, &axes, variable.range.or_drawable()).filter(|_| state.drag.is_none()) {
        state.zoom = Some(view);
        ui.request_repaint();
    }
    layout::card(ui, rect);
    axes.paint_y_scale(ui, true);
    if !variable.unit.is_empty() {
        let corner = rect.shrink2(vec2(8.0, 3.0));
        layout::text_in(ui.painter(), corner, Align2::RIGHT_BOTTOM, &variable.caption(), theme::TINY, colors(ui).text);
    }
    sets(ui, response, Input { scene, drag: &mut state.drag, axes, variable, selected, has_handles: true });
}

/// Draws any variable's plot in `rect`. Only the selected set has handles, and only if `has_handles`.
pub fn small(ui: &mut Ui, rect: Rect, state: &mut State, scene: &mut Scene<'_>, id: VariableId, has_handles: bool) {
    let Some(variable) = scene.document.system().variable(id).filter(|it| !it.sets.is_empty()) else { return };
    let ui = &mut ui.new_child(UiBuilder::new().scope_id(ui.scope_id().with(id)).max_rect(rect));
    ui.shrink_clip_rect(rect);
    if variable.is_discrete() && id.side == Side::Input {
        return super::values::buttons(ui, rect.shrink(9.0), scene, id, variable);
    }
    let response = ui.interact(rect, ui.scope_id().with("plot"), Sense::click_and_drag());
    let own_drag = state.drag.as_ref().filter(|drag| drag.variable == id);
    let view = own_drag.map_or_else(|| whole(variable), |drag| drag.view);
    let axes = Axes::degrees(Rect::from_min_max(rect.min + vec2(16.0, 22.0), rect.max - vec2(16.0, 25.0)), view);
    let selected = scene.document.selection.set().filter(|set| set.variable == id);
    let (selected, has_handles) = (selected.unwrap_or(id.set(0)), has_handles && selected.is_some());
    sets(ui, response, Input { scene, drag: &mut state.drag, axes, variable, selected, has_handles });
}

/// Handles the pointer, and paints the sets with all that lies over them.
fn sets(ui: &mut Ui, response: Response, mut input: Input<'_, '_>) {
    let Input { axes, variable, selected, has_handles, .. } = input;
    let response = response.named(Role::Canvas, &format!("Plot of {}", variable.name));
    let hover = input.handle(ui, &response);
    let Input { scene, drag, .. } = input;
    let (colors, document) = (colors(ui), scene.document);
    response.context_menu(|ui| {
        figure_menu(ui, FigureChoice::Of(Subject::Variable { member: 0, id: selected.variable }), scene.out);
        ui.separator();
        scene.selection_menu(ui);
    });

    let marked = probed(document, selected.variable);
    let tag = Some(marked).filter(|x| !x.is_nan()).map(|x| (x, reading(&axes, variable, x)));
    axes.paint_x_scale_around(ui, true, tag);
    ui.painter().hline(axes.rect.x_range(), axes.rect.bottom(), Stroke::new(1.0, colors.weak.gamma_multiply(0.6)));
    let mut order: Vec<usize> = (0..variable.sets.len()).collect();
    order.sort_by_key(|&index| index == selected.index);
    for &index in &order {
        let (width, opacity) = if has_handles && index == selected.index {
            (2.4, 0.22)
        } else if hover.set == Some(index) || (has_handles && document.selection.sets().contains(&index)) {
            (2.0, 0.16)
        } else {
            (1.4, 0.07)
        };
        curves::paint_function(
            ui.painter(),
            &axes,
            &variable.sets[index].function,
            Stroke::new(width, colors.set(variable, index)),
            opacity,
        );
    }
    scene.tuned.iter().for_each(|tuned| ghosts(ui, &axes, variable, tuned));
    document
        .results()
        .filter(|results| results.are_of_fuzzy_part() && !is_small(&axes))
        .into_iter()
        .for_each(|results| table_rows::paint_rug(ui, &axes, results, selected.variable));
    shade_outside(ui, &axes, variable.range.or_drawable());
    // Where not every name fits, those of the sets that hold at the probe matter most.
    order.sort_by_key(|&index| {
        (has_handles && index == selected.index, variable.sets[index].function.degree(marked) > 0.0)
    });
    names(ui, &axes, variable, &order);
    probe(ui, &axes, document, selected.variable, variable);
    if let Some(guide) = drag.as_ref().filter(|drag| drag.variable == selected.variable).and_then(|drag| drag.guide) {
        ui.painter().extend(Shape::dashed_line(
            &[axes.screen(guide, 0.0), axes.screen(guide, 1.0)],
            (1.0, colors.accent),
            4.0,
            3.0,
        ));
    }
    if has_handles {
        handles(ui, &axes, variable, selected.index, hover.handle);
    }
}

/// Whether a plot has room only for what matters most.
fn is_small(axes: &Axes) -> bool {
    axes.rect.width() < 300.0
}

/// A value as it is tagged on the axis.
fn reading(axes: &Axes, variable: &Variable, x: f64) -> String {
    if is_small(axes) { number::short(variable.range.round(x)) } else { variable.with_unit(x) }
}

/// A variable's value in the probe.
fn probed(document: &Document, id: VariableId) -> f64 {
    let trace = &document.probe.trace;
    if id.side == Side::Input { trace.inputs()[id.index] } else { trace.outputs()[id.index] }
}

/// The range, widened a little way toward any corner that lies outside it.
fn whole(variable: &Variable) -> Range {
    let range = variable.range.or_drawable();
    let farthest = Range::new(range.at(-0.5), range.at(1.5));
    let corners = variable.sets.iter().flat_map(|set| set.function.positions()).filter(|&x| farthest.contains(x));
    Range::spanning(corners.chain([range.min, range.max])).unwrap_or(range)
}

fn zoomed(ui: &Ui, response: &Response, axes: &Axes, range: Range) -> Option<Range> {
    let pointer = ui.pointer_hover_pos().filter(|_| response.contains_pointer())?;
    let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
    let pan = scroll.x + if response.dragged_by(PointerButton::Middle) { response.drag_delta().x } else { 0.0 };
    let factor = f64::from((-scroll.y / 300.0).exp() / pinch);
    let factor =
        factor.clamp((range.span() * 1e-4 / axes.x.span()).min(1.0), (range.span() * 8.0 / axes.x.span()).max(1.0));
    let (pivot, shift) = (axes.value(pointer)[0], -f64::from(pan) * axes.per_point());
    let moved = |x: f64| pivot + (x - pivot) * factor + shift;
    Some(Range::new(moved(axes.x.min), moved(axes.x.max)))
        .filter(|view| view.is_sound() && (factor != 1.0 || pan != 0.0))
}

/// Where the tuner would put each set, dashed.
fn ghosts(ui: &Ui, axes: &Axes, variable: &Variable, tuned: &System) {
    for (index, set) in variable.sets.iter().enumerate() {
        let ghost = tuned.find_set(&variable.name, &set.name).and_then(|id| tuned.set(id));
        if let Some(ghost) = ghost.filter(|ghost| ghost.function != set.function && ghost.function.is_drawable()) {
            let points = curves::points(&ghost.function, axes);
            let raised = points.chunk_by(|a, b| a.y.min(b.y) < axes.rect.bottom());
            raised.for_each(|run| {
                ui.painter().extend(Shape::dashed_line(run, (1.6, colors(ui).set(variable, index)), 5.0, 4.0))
            });
        }
    }
}

fn shade_outside(ui: &Ui, axes: &Axes, range: Range) {
    let rect = axes.rect.expand2(vec2(0.0, 2.0));
    for outside in [
        rect.with_max_x(axes.screen_x(range.min).min(rect.right())),
        rect.with_min_x(axes.screen_x(range.max).max(rect.left())),
    ] {
        if outside.width() > 0.5 {
            ui.painter().rect_filled(outside, 0, colors(ui).panel.gamma_multiply(0.7));
        }
    }
}

/// Writes each set's name above its top, so that colour is not the only cue. The last in `order`
/// has first claim on the room.
fn names(ui: &Ui, axes: &Axes, variable: &Variable, order: &[usize]) {
    let mut taken: Vec<Rect> = Vec::new();
    for (index, set) in
        order.iter().rev().map(|&index| (index, &variable.sets[index])).filter(|(_, set)| set.function.is_drawable())
    {
        let points = curves::points(&set.function, axes);
        let top = points.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
        let mut summit = points.iter().skip_while(|point| point.y > top + 0.5).take_while(|point| point.y <= top + 0.5);
        let Some(first) = summit.next().filter(|_| top < axes.rect.bottom() - 1.0) else { continue };
        let x = first.x.midpoint(summit.last().unwrap_or(first).x);
        let galley = layout::short_name(ui.painter(), set.title(), theme::SMALL);
        let half = galley.size().x / 2.0;
        let x = x.max(axes.rect.left() - 14.0 + half).min(axes.rect.right() + 14.0 - half);
        let rect = Align2::CENTER_BOTTOM.anchor_size(pos2(x, top - 8.0), galley.size());
        let is_free = |rect: &Rect| {
            let is_whole = rect.left() >= ui.clip_rect().left() && rect.right() <= ui.clip_rect().right();
            is_whole && taken.iter().all(|other| !other.expand2(vec2(3.0, 0.0)).intersects(*rect))
        };
        if let Some(rect) =
            [0.0, 0.5, -0.5, 1.0, -1.0].map(|aside| rect.translate(vec2(aside * half, 0.0))).into_iter().find(is_free)
        {
            ui.painter().galley(rect.min, galley, colors(ui).set(variable, index));
            taken.push(rect);
        }
    }
}

fn probe(ui: &Ui, axes: &Axes, document: &Document, id: VariableId, variable: &Variable) {
    let (colors, trace) = (colors(ui), &document.probe.trace);
    let (x, color) = if id.side == Side::Input {
        (trace.inputs()[id.index], colors.strong)
    } else {
        curves::paint_conclusion(ui, axes, (id.index, variable), document.engine(), trace);
        if variable.sets.iter().all(|set| !set.function.has_curve()) && axes.rect.width() > 400.0 {
            let words = "Stems are the formulas' values at the probe, as tall as their rules are strong";
            let at = axes.rect.left_top() - vec2(0.0, 20.0);
            layout::text(ui.painter(), at, Align2::LEFT_TOP, words, theme::TINY, colors.weak, axes.rect.width());
        }
        (trace.outputs()[id.index], if trace.outputs[id.index].fell_back { colors.warning } else { colors.strong })
    };
    if x.is_nan() {
        return;
    }
    curves::paint_marker(ui.painter(), axes, x, color);
    let at = axes.screen(axes.x.clamp(x), 0.0);
    let value = match reading(axes, variable, x) {
        value if x < axes.x.min => format!("← {value}"),
        value if x > axes.x.max => format!("{value} →"),
        value => value,
    };
    tag(ui, at + vec2(0.0, 6.0), Align2::CENTER_TOP, value, color, colors.card);
    if id.side == Side::Output || !axes.x.contains(x) {
        return;
    }
    curves::paint_degrees(ui, axes, variable, x, 4.0);
    let mut degrees: Vec<(usize, f64)> =
        (0..variable.sets.len()).map(|set| (set, document.engine().degree(trace, id.set(set)))).collect();
    degrees.retain(|&(_, degree)| degree >= 0.005);
    degrees.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (anchor, aside) =
        if at.x > axes.rect.right() - 80.0 { (Align2::RIGHT_CENTER, -9.0) } else { (Align2::LEFT_CENTER, 9.0) };
    let mut floor = axes.rect.top() + 12.0;
    // A small plot has room for the dots only, and the probe has their numbers.
    degrees.truncate(if is_small(axes) { 0 } else { 6 });
    for (&(set, degree), below) in degrees.iter().zip((0..degrees.len()).rev()) {
        let y = axes.screen_y(degree).min(axes.rect.bottom() - 10.0 - 17.0 * below as f32).max(floor);
        tag(
            ui,
            pos2(at.x + aside, y),
            anchor,
            document.engine().degree_interval(trace, id.set(set)).map_or(number::fixed(degree, 2), |it| it.format(2)),
            colors.card.gamma_multiply(0.85),
            colors.set(variable, set),
        );
        floor = y + 17.0;
    }
}

fn handles(ui: &Ui, axes: &Axes, variable: &Variable, selected: usize, lit: Option<Handle>) {
    let (colors, function) = (colors(ui), &variable.sets[selected].function);
    let shown = handles::band_handles(function, variable.range.middle())
        .into_iter()
        .map(|handle| (handle, axes.screen(handle.x, handle.y)));
    for (handle, at) in shown.filter(|(_, at)| axes.rect.expand(10.0).contains(*at)) {
        if lit != Some(handle) {
            ui.painter().circle(
                at,
                if handle.bound == Bound::Lower { 3.5 } else { 4.5 },
                colors.card,
                (2.0, colors.set(variable, selected)),
            );
            continue;
        }
        ui.painter().circle(at, 6.0, colors.set(variable, selected), (2.0, colors.strong));
        let value = function.bound(handle.bound).curve().map_or(handle.x, |curve| curve.params[handle.index]);
        let text = format!("{} {}", handle_name(function, handle), number::short(value));
        let (anchor, offset) = if handle.y > 0.5 { (Align2::CENTER_TOP, 13.0) } else { (Align2::CENTER_BOTTOM, -13.0) };
        tag(ui, at + vec2(0.0, offset), anchor, text, colors.hover, colors.strong);
    }
}

/// A number on a small plate, kept inside the plot.
fn tag(ui: &Ui, at: egui::Pos2, anchor: Align2, text: String, fill: Color32, color: Color32) {
    let galley = layout::one_line(
        ui.painter(),
        egui::text::LayoutJob::simple_singleline(text, theme::SMALL_NUMBER, color),
        240.0,
    );
    let (rect, room) = (anchor.anchor_size(at, galley.size() + vec2(8.0, 4.0)), ui.max_rect().shrink(3.0));
    let rect = rect.translate(vec2((room.left() - rect.left()).max(0.0) + (room.right() - rect.right()).min(0.0), 0.0));
    ui.painter().rect_filled(rect, 3, fill);
    ui.painter().galley(rect.min + vec2(4.0, 2.0), galley, color);
}
