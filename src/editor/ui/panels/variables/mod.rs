//! The Variables tab: every variable's plot at a glance, and the inference settings.

mod commitment;
pub mod decisions;
mod in_force;
mod inference;
pub mod inspector;
pub mod range;

pub use range::State;

use egui::{Align2, Frame, Role, ScrollArea, Sense, StrokeKind, Ui, vec2};
use fuzzyforge::internal::model::{Place, Side, Variable, VariableId, number};

use super::Scene;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, MARGIN, RADIUS, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Axes, Icon, Named, curves, layout, primary_button, value_cells};

const CARD_HEIGHT: f32 = 92.0;
const LEAST_CARD_WIDTH: f32 = 160.0;
/// With more variables than this, the cards are smaller.
const MAX_LARGE_CARDS: usize = 6;

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    let Some((id, variable)) = scene.document.selection.variable.and_then(|id| Some((id, system.variable(id)?))) else {
        let advice = "A system reads inputs, such as a distance, and works out outputs, such as a speed.";
        return layout::empty(ui, "Start with an input", advice, |ui| {
            scene.command(ui, Command::AddInput, |ui| primary_button(ui, Command::AddInput.caption()));
        });
    };
    layout::inspector(ui, |ui| drop(ui.push_id(id, |ui| inspector::show(ui, state, scene, id, variable))));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::NONE.inner_margin(MARGIN).show(ui, |ui| {
            for (side, title, command) in
                [(Side::Input, "Inputs", Command::AddInput), (Side::Output, "Outputs", Command::AddOutput)]
            {
                layout::heading(ui, title, |ui| scene.add_button(ui, command));
                cards(ui, scene, side);
                ui.add_space(4.0);
            }
            decisions::show(ui, scene);
            inference::show(ui, scene);
        });
    });
}

fn cards(ui: &mut Ui, scene: &mut Scene<'_>, side: Side) {
    let variables = scene.document.system().side(side);
    if variables.is_empty() {
        ui.weak(format!(
            "Add an {} for the rules to {}",
            side.noun(),
            if side == Side::Input { "test" } else { "conclude" }
        ));
    }
    let gap = ui.spacing().item_spacing.x;
    let most = Side::BOTH.map(|side| scene.document.system().side(side).len()).into_iter().max().unwrap_or(1).max(2);
    let shrink = if scene.document.system().variables().count() > MAX_LARGE_CARDS { 0.76 } else { 1.0 };
    let name_width = |variable: &Variable| layout::short_name(ui.painter(), variable.title(), theme::SMALL).size().x;
    let least = variables.iter().map(|it| name_width(it) + 22.0).fold(LEAST_CARD_WIDTH * shrink, f32::max);
    let columns = (((ui.available_width() + gap) / (least + gap)) as usize).clamp(1, most);
    let width = ((ui.available_width() + gap) / columns as f32 - gap).floor();
    for (row, chunk) in variables.chunks(columns).enumerate() {
        ui.horizontal(|ui| {
            for (column, variable) in chunk.iter().enumerate() {
                card(ui, scene, side.at(row * columns + column), variable, vec2(width, (CARD_HEIGHT * shrink).round()));
            }
        });
    }
}

fn card(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable, size: egui::Vec2) {
    let (colors, document) = (colors(ui), scene.document);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let response = response
        .named(Role::Button, &format!("Variable {}", variable.name))
        .on_hover_text("Double-click to edit its sets");
    let selected = document.selection.variable == Some(id);
    if selected && scene.requests.contains(&ViewRequest::ScrollToSelection) {
        response.scroll_to_me(None);
    }
    if response.clicked() || response.secondary_clicked() {
        scene.out.select(Place::Variable(id));
    }
    if response.double_clicked() {
        scene.out.command(Command::ShowSets);
    }
    response.context_menu(|ui| scene.selection_menu(ui));
    if !ui.is_rect_visible(rect) {
        return;
    }

    let idle = if response.hovered() || response.has_focus() { colors.weak } else { colors.border };
    let painter = ui.painter();
    painter.rect(rect, RADIUS, colors.card, (1.0, if selected { colors.accent } else { idle }), StrokeKind::Inside);
    let inner = rect.shrink2(vec2(9.0, 6.0));
    let is_faulty = document.is_faulty(id);
    if is_faulty {
        Icon::Error.paint(painter, inner.right_top() + vec2(-5.0, 8.0), colors.error);
    }
    let room = inner.with_max_x(inner.right() - if is_faulty { 16.0 } else { 0.0 });
    layout::text_in(painter, room, Align2::LEFT_TOP, variable.title(), theme::BODY, colors.strong);
    if variable.is_discrete() {
        let probed = variable.choice_index(document.probe.shown().get(id.index).copied().unwrap_or(f64::NAN));
        return drop(value_cells::paint(ui, inner.with_min_y(inner.top() + 22.0), variable, probed));
    }
    let ends = [
        (inner.left_bottom(), Align2::LEFT_BOTTOM, variable.range.min),
        (inner.right_bottom(), Align2::RIGHT_BOTTOM, variable.range.max),
    ];
    for (at, anchor, value) in ends {
        layout::text(
            painter,
            at,
            anchor,
            &number::short(number::significant(value, 4)),
            theme::TINY,
            colors.weak,
            inner.width() / 3.0,
        );
    }
    layout::text(
        painter,
        inner.center_bottom(),
        Align2::CENTER_BOTTOM,
        &variable.unit,
        theme::TINY,
        colors.weak,
        inner.width() / 3.0,
    );

    let axes = Axes::degrees(inner.with_min_y(inner.top() + 22.0).with_max_y(inner.bottom() - 18.0), variable.range);
    curves::paint_thumbnail(ui, &axes, variable);
    let trace = &document.probe.trace;
    let value = if id.side == Side::Input { trace.inputs()[id.index] } else { trace.outputs()[id.index] };
    curves::paint_marker(painter, &axes, value, colors.weak);
}
