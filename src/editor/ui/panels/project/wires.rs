//! Paints the wires with their values, and lets the user draw new ones.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Id, Painter, Pos2, Response, Shape, Ui, vec2};
use fuzzyforge::internal::model::Side;
use fuzzyforge::internal::project::{Feed, Port};

use super::Diagram;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};

/// A row reaches this far beyond its box, so that its dot can be grabbed and dropped on.
pub const REACH: f32 = 8.0;

/// The input or output that a wire is being drawn from.
#[derive(Clone, Copy)]
struct Held(Side, Port);

fn held_id() -> Id {
    Id::unique("held wire")
}

pub fn paint(ui: &Ui, diagram: Diagram<'_>) {
    let (Diagram { chain, trace, placement, .. }, colors) = (diagram, colors(ui));
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.ui_contains_pointer());
    let is_hovered = |side, port| pointer.is_some_and(|at| placement.row(side, port).contains(at));
    for (from, to) in chain.links() {
        let is_lit = is_hovered(Side::Output, from) || is_hovered(Side::Input, to);
        let stroke = if is_lit { (2.2, colors.strong) } else { (1.5, colors.accent.lerp_to_gamma(colors.canvas, 0.2)) };
        placement.route(from, to).windows(2).for_each(|pair| curve(ui.painter(), pair[0], pair[1], stroke));
    }
    // Each value is shown once, where its wires leave the output.
    let wired: std::collections::HashSet<Port> = chain.links().map(|(from, _)| from).collect();
    for (from, value) in chain.output_ports().zip(&trace.outputs).filter(|(from, _)| wired.contains(from)) {
        let galley =
            ui.painter().layout_no_wrap(chain.output(from).range.format(*value), theme::SMALL_NUMBER, colors.strong);
        let at = placement.port(Side::Output, from) + vec2(7.0, 0.0);
        let plate = Align2::LEFT_CENTER.anchor_size(at, galley.size() + vec2(8.0, 3.0));
        ui.painter().rect_filled(plate, 8, colors.selected);
        ui.painter().galley(plate.center() - galley.size() / 2.0, galley, colors.strong);
    }
}

fn curve(painter: &Painter, from: Pos2, to: Pos2, stroke: (f32, Color32)) {
    // It leaves level, under its value, and bends only after that.
    let reach = ((to.x - from.x).abs() * 0.9).max(24.0);
    let points = [from, from + vec2(reach, 0.0), to - vec2(reach * 0.45, 0.0), to];
    painter.add(Shape::CubicBezier(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke)));
}

/// Starts a wire if a drag has begun on this row.
pub fn offer(ui: &Ui, row: &Response, side: Side, port: Port) {
    if row.drag_started() {
        ui.data_mut(|data| data.insert_temp(held_id(), Held(side, port)));
    }
}

/// Follows the pointer with the wire that is being drawn, and connects it when it is dropped.
/// An input's wire that is dropped on nothing is removed.
pub fn drag(ui: &Ui, diagram: Diagram<'_>, scene: &mut Scene<'_>) {
    let (Diagram { chain, placement, .. }, colors) = (diagram, colors(ui));
    let Some(Held(side, port)) = ui.data(|data| data.get_temp(held_id())) else { return };
    let ports = |side| {
        (0..chain.members().len()).flat_map(move |member| {
            (0..chain.members()[member].system.side(side).len()).map(move |index| Port { member, index })
        })
    };
    let (is_down, is_cancelled) = ui.input(|input| (input.pointer.any_down(), input.key_pressed(egui::Key::Escape)));
    let pointer = ui.ctx().pointer_interact_pos().filter(|_| !is_cancelled && ports(side).any(|each| each == port));
    if !is_down || pointer.is_none() {
        ui.data_mut(|data| data.remove::<Held>(held_id()));
    }
    let Some(pointer) = pointer else { return };

    let other = if side == Side::Input { Side::Output } else { Side::Input };
    let candidates = || ports(other).filter(|each| each.member != port.member);
    let target =
        candidates().find(|&each| placement.row(other, each).expand2(vec2(2.0 * REACH, 0.0)).contains(pointer));
    if is_down {
        for each in candidates() {
            let radius = if Some(each) == target { 7.0 } else { 5.5 };
            ui.painter().circle_stroke(placement.port(other, each), radius, (1.5, colors.accent));
        }
        let (fixed, loose) = (placement.port(side, port), target.map_or(pointer, |each| placement.port(other, each)));
        let (from, to) = if side == Side::Output { (fixed, loose) } else { (loose, fixed) };
        curve(ui.painter(), from, to, (2.0, colors.strong));
        ui.scroll_to_rect(egui::Rect::from_center_size(pointer, vec2(24.0, 24.0)), None);
        return;
    }
    match target.map(|target| if side == Side::Output { (port, target) } else { (target, port) }) {
        Some((from, to)) if chain.feed(to) != Feed::Output(from) => diagram.connect(from, to, scene),
        None if side == Side::Input && !placement.boxes.iter().any(|rect| rect.contains(pointer)) => {
            diagram.disconnect(port, scene);
        }
        _ => {}
    }
}
