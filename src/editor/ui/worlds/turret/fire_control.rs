//! The fire-control system's sets with live markers, and its aggregated curve.

use std::sync::Arc;

use egui::{Align2, Rect, Shape, Ui, vec2};
use fuzzyforge::internal::model::{Side, Variable};
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::Controller;
use fuzzyforge::internal::sim::worlds::turret::{FIRE_CONTROL, Params, Turret};

use crate::editor::session::preview::Preview;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, curves, layout};

/// One evaluation, with the system that made it.
#[derive(Clone)]
pub struct Instant {
    controller: Arc<Controller>,
    /// The fire-control system's inputs, which are empty while there is no target.
    inputs: Vec<f64>,
    gate: f64,
}

impl Instant {
    pub fn of(preview: &Preview) -> Self {
        let run = preview.runs.edited.timeline.as_ref();
        let engaged = run.and_then(|run| run.state().downcast::<Turret>()).filter(|turret| turret.target.is_some());
        let setup = run.filter(|_| engaged.is_some()).map_or(&preview.setup, |run| run.setup());
        let inputs = engaged.map(|turret| turret.readings[FIRE_CONTROL].inputs.clone()).unwrap_or_default();
        Self { controller: setup.controllers[FIRE_CONTROL].clone(), inputs, gate: Params::of(&setup.constants).gate }
    }

    pub fn show(&self, ui: &mut Ui) {
        let (colors, chain, main) = (colors(ui), self.controller.chain(), self.controller.main());
        let Member { system, engine, .. } = &chain.members()[main];
        let trace = chain.trace(&self.inputs).ok().and_then(|mut trace| trace.members[main].take());
        let room = ui.available_rect_before_wrap().translate(vec2(0.0, -6.0));
        let height = room.height() / (system.inputs.len() as f32 + 1.25);
        let plot = |row: usize, rows: f32, variable: &Variable, value: Option<f64>, strength| {
            let rect =
                Rect::from_min_size(room.min + vec2(0.0, row as f32 * height), vec2(room.width(), rows * height));
            let number = value.map_or("–".into(), |value| variable.range.format(value));
            let number =
                ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, number, theme::SMALL_NUMBER, colors.text);
            let beside = rect.with_max_x(number.left());
            layout::text_in(ui.painter(), beside, Align2::LEFT_TOP, &variable.name, theme::TINY, colors.weak);
            let axes = Axes::degrees(
                Rect::from_min_max(rect.min + vec2(3.0, 15.0), rect.max - vec2(3.0, 7.0)),
                variable.range,
            );
            curves::paint_sets(ui, &axes, variable, strength);
            axes
        };
        for (index, input) in system.inputs.iter().enumerate() {
            let value = trace.as_ref().map(|trace| trace.inputs()[index]);
            let axes = plot(index, 1.0, input, value, 0.85);
            if let Some(value) = value {
                curves::paint_marker(ui.painter(), &axes, value, colors.strong);
                curves::paint_degrees(ui, &axes, input, value, 2.5);
            }
        }
        let Some(index) = system.find_on(Side::Output, "FireAuthorization") else { return };
        let (output, value) = (&system.outputs[index], trace.as_ref().map(|trace| trace.outputs()[index]));
        let axes = plot(system.inputs.len(), 1.25, output, value, 0.5);
        ui.painter().extend(Shape::dashed_line(
            &[axes.screen(self.gate, 0.0), axes.screen(self.gate, 1.0)],
            (1.0, colors.text),
            3.0,
            2.0,
        ));
        if let Some((trace, value)) = trace.as_ref().zip(value) {
            curves::paint_conclusion(ui, &axes, (index, output), engine, trace);
            curves::paint_marker(
                ui.painter(),
                &axes,
                value,
                if value > self.gate { colors.good } else { colors.accent },
            );
        }
    }
}
