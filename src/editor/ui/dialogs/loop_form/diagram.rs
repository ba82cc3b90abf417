//! The loop's block diagram. Each block shows its main settings, and opens them all.

use egui::{Align2, CursorIcon, Pos2, Rect, Role, Sense, Shape, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use fuzzyforge::internal::model::{Choice, choices, number};

use super::LoopForm;
use crate::editor::ui::theme::{self, RADIUS, colors};
use crate::editor::ui::widgets::layout;

const BLOCK_HEIGHT: f32 = 40.0;
const ROW_GAP: f32 = 14.0;
const JUNCTION: f32 = 7.0;

choices! {
    /// A block of the diagram.
    Block {
        Plant: "Plant", "The transfer function, and where the plant rests";
        Setpoint: "Setpoint", "The values to reach, and their unit";
        Controller: "Controller", "The structure, the sample time, and what each variable does";
        Drive: "Drive", "The limits that both controllers meet, and their unit";
        Load: "Load", "A step that is added to the plant's input";
        Sensor: "Sensor", "The noise on the measurement";
    }
}

/// Draws the diagram, and returns the block that was clicked. `step` is the sample time that the loop has come to.
pub fn show(ui: &mut Ui, form: &LoopForm, step: Option<f64>) -> Option<Block> {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), 2.0 * BLOCK_HEIGHT + ROW_GAP + layout::GAP));
    let across = |share: f32| (whole.left() + share * whole.width()).round();
    let place = |row: f32, from: f32, to: f32| {
        let top = whole.top() + row * (BLOCK_HEIGHT + ROW_GAP);
        Rect::from_x_y_ranges(across(from)..=across(to), top..=top + BLOCK_HEIGHT)
    };
    let [setpoint, controller, drive, plant] =
        [(0.0, 0.15), (0.225, 0.435), (0.47, 0.61), (0.69, 0.95)].map(|(from, to)| place(0.0, from, to));
    let (sensor, load) = (place(1.0, 0.225, 0.435), place(1.0, 0.58, 0.72));
    let (main, back) = (setpoint.center().y, sensor.center().y);
    let [compared, loaded] = [0.1875, 0.65].map(|share| pos2(across(share), main));

    let beside = |junction: Pos2, side: f32| junction + vec2(side * JUNCTION, 0.0);
    let below = |junction: Pos2| junction + vec2(0.0, JUNCTION);
    wire(ui, &[setpoint.right_center(), beside(compared, -1.0)]);
    wire(ui, &[beside(compared, 1.0), controller.left_center()]);
    wire(ui, &[controller.right_center(), drive.left_center()]);
    wire(ui, &[drive.right_center(), beside(loaded, -1.0)]);
    wire(ui, &[beside(loaded, 1.0), plant.left_center()]);
    wire(ui, &[plant.right_center(), pos2(whole.right(), main)]);
    wire(ui, &[pos2(loaded.x, load.top()), below(loaded)]);
    // The way back passes below the load.
    let (tap, under, up) = (across(0.97), load.bottom() + 5.0, across(0.5));
    wire(ui, &[pos2(tap, main), pos2(tap, under), pos2(up, under), pos2(up, back), sensor.right_center()]);
    wire(ui, &[sensor.left_center(), pos2(compared.x, back), below(compared)]);
    for (junction, sign) in [(compared, "−"), (loaded, "+")] {
        ui.painter().circle_stroke(junction, JUNCTION, (1.2, colors(ui).weak));
        ui.painter().text(junction, Align2::CENTER_CENTER, sign, theme::SMALL, colors(ui).text);
    }

    let places = [
        (Block::Setpoint, setpoint),
        (Block::Controller, controller),
        (Block::Drive, drive),
        (Block::Plant, plant),
        (Block::Load, load),
        (Block::Sensor, sensor),
    ];
    let clicked = places.map(|(block, rect)| {
        show_block(ui, block, rect, &summary(block, form, step), block == form.block).then_some(block)
    });
    clicked.into_iter().flatten().next()
}

/// A block's main settings in a few words.
fn summary(block: Block, form: &LoopForm, step: Option<f64>) -> String {
    let own = &form.description;
    let with_unit = |text: String, unit: &str| format!("{text} {}", unit.trim());
    match block {
        Block::Plant => own.plant.split_whitespace().collect::<Vec<_>>().join(" "),
        Block::Setpoint => {
            with_unit(own.setpoints.iter().map(|&it| number::short(it)).collect::<Vec<_>>().join(", "), &own.unit)
        }
        Block::Controller => {
            let structure =
                form.wiring.structure.or(form.present_structure()).map_or("The design's own", Choice::caption);
            own.step.or(step).map_or(structure.into(), |step| format!("{structure}, every {} s", number::short(step)))
        }
        Block::Drive => {
            with_unit(format!("{} to {}", number::short(own.drive.min), number::short(own.drive.max)), &own.drive_unit)
        }
        Block::Load => own.load.map_or("None".into(), |load| with_unit(number::short(load), &own.drive_unit)),
        Block::Sensor => own
            .noise
            .map_or("No noise".into(), |noise| with_unit(format!("Noise of {}", number::short(noise)), &own.unit)),
    }
}

/// Draws one block, and says whether it was clicked.
fn show_block(ui: &Ui, block: Block, rect: Rect, summary: &str, is_open: bool) -> bool {
    let response = ui.interact(rect, ui.scope_id().with(("block", block)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_open, format!("{} block", block.caption())));
    let (colors, painter) = (colors(ui), ui.painter());
    let outline = if is_open || response.hovered() || response.has_focus() { colors.accent } else { colors.edge };
    painter.rect(rect, RADIUS, if is_open { colors.selected } else { colors.card }, (1.0, outline), StrokeKind::Inside);
    let (upper, lower) = rect.shrink2(vec2(8.0, 4.0)).split_top_bottom_at_fraction(0.45);
    layout::text_in(
        painter,
        upper,
        Align2::LEFT_CENTER,
        block.caption(),
        theme::TINY,
        if is_open { colors.text } else { colors.weak },
    );
    layout::text_in(painter, lower, Align2::LEFT_CENTER, summary, theme::SMALL, colors.strong);
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(block.help()).clicked()
}

/// A line through some points, with an arrow's head at the last.
fn wire(ui: &Ui, points: &[Pos2]) {
    let Some(&[from, to]) = points.last_chunk() else { return };
    let (color, along) = (colors(ui).weak, (to - from).normalized());
    ui.painter().line([&points[..points.len() - 1], &[to - 4.0 * along]].concat(), (1.2, color));
    let head = vec![to - 6.5 * along + 3.5 * along.rot90(), to, to - 6.5 * along - 3.5 * along.rot90()];
    ui.painter().add(Shape::convex_polygon(head, color, egui::Stroke::NONE));
}
