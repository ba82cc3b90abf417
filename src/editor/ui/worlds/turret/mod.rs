//! The turret's views.

mod experiments;
mod gauges;
mod picture;
mod strips;

use egui::{Align2, Role, Sense, Ui, vec2};
use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::sim::State;
use fuzzyforge::internal::sim::worlds::turret::{Params, STEP, Turret};

use super::{RunSide, WorldScene, WorldView};
use crate::editor::session::document::ScenarioEdit;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, Number, layout};

pub fn view() -> Box<dyn WorldView> {
    Box::new(TurretView)
}

struct TurretView;

impl WorldView for TurretView {
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>) {
        let (preview, Some(turret)) = (scene.preview, scene.state::<Turret>(side)) else { return };
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
        let name = format!("{} arena", scene.title(side).unwrap_or("Turret"));
        layout::card(ui, rect);
        let view = picture::View::new(rect);
        let is_live =
            side == RunSide::Edited && preview.runs.edited.timeline.as_ref().is_some_and(|it| !it.is_rewound());
        let params = if is_live { Params::of(&preview.setup.constants) } else { turret.params };
        let between = if turret.is_over() { 1.0 } else { preview.between };
        picture::paint(ui, view, turret, between, turret.time() - (1.0 - between) * STEP);
        gauges::paint(ui, rect, turret, params.gate);
        tally(ui, rect, turret, scene.title(side));

        let response = response.named(Role::Canvas, &name).on_hover_cursor(egui::CursorIcon::Crosshair);
        if response.clicked() {
            // From the keyboard there is no pointer, so the drone comes from the far right.
            let at = view.world(response.interact_pointer_pos().unwrap_or(rect.right_center()));
            scene.intervene(move |turret: &mut Turret| turret.add_drone(at));
        }
    }

    fn instruments(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        layout::card(ui, ui.max_rect());
        let ui = &mut layout::child(ui, ui.max_rect().shrink2(vec2(8.0, 4.0)), "strips");
        layout::heading(ui, "Last 12 seconds", |ui| {
            let gate = Params::of(&scene.preview.setup.constants).gate;
            if let Some(change) = Number::new("Gate", gate, Range::UNIT).within(Range::UNIT).width(48.0).show(ui) {
                let edit = ScenarioEdit::Constant("gate".into(), change.value.to_string());
                scene.edit("Change the gate", edit, change.gesture);
            }
            layout::hint(ui, "Fire above");
        });
        strips::show(ui, scene);
    }

    fn aspect(&self) -> f32 {
        1.45
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        experiments::button(ui, scene);
    }
}

/// The wave and the score, in the top corners.
fn tally(ui: &Ui, rect: egui::Rect, turret: &Turret, title: Option<&str>) {
    let (colors, painter, inner) = (colors(ui), ui.painter(), rect.shrink2(vec2(9.0, 7.0)));
    let (spawner, params) = (&turret.spawner, &turret.params);
    let wave = format!("Wave {} of {}", spawner.wave + 1, params.waves);
    let lines = [
        (title.unwrap_or(&wave), theme::SMALL, colors.strong),
        (&format!("{} of {}", spawner.sent, params.drones), theme::TINY, colors.weak),
    ];
    for (row, (text, font, color)) in lines.into_iter().enumerate() {
        painter.text(inner.left_top() + vec2(0.0, 15.0 * row as f32), Align2::LEFT_TOP, text, font, color);
    }
    let kills = painter.text(
        inner.right_top() - vec2(0.0, 2.0),
        Align2::RIGHT_TOP,
        turret.kills,
        theme::LARGE_NUMBER,
        colors.strong,
    );
    painter.text(kills.left_bottom() - vec2(4.0, 3.0), Align2::RIGHT_BOTTOM, "kills", theme::TINY, colors.weak);
    let color = if turret.breaches > 0 { colors.error } else { colors.weak };
    painter.text(kills.right_bottom(), Align2::RIGHT_TOP, format!("{} got in", turret.breaches), theme::TINY, color);
}
