//! Strip charts of the signals, with the shots marked. A click winds the run back to there.

use egui::{Align2, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, vec2};
use fuzzyforge::internal::model::{Range, number};
use fuzzyforge::internal::sim::worlds::turret::{Channel, STEP};

use crate::editor::session::figures::FigureChoice;
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::figure_menu::figure_menu;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, Named, curves};
use crate::editor::ui::worlds::WorldScene;

const WINDOW: usize = (12.0 / STEP) as usize;

/// Each chart's channel, caption, top of scale and colour.
const STRIPS: [(Channel, &str, f64, usize); 4] = [
    (Channel::Authorization, "Authorization", 1.0, 2),
    (Channel::AimError, "Aim error, to 60°", 60.0, 0),
    (Channel::Threat, "Threat", 1.0, 3),
    (Channel::Heat, "Heat", 1.0, 5),
];

pub fn show(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let colors = colors(ui);
    let room = ui.available_rect_before_wrap().translate(vec2(0.0, -2.0));
    let response = ui.interact(room, ui.scope_id().with("strips"), Sense::CLICK).named(Role::Canvas, "Strip charts");
    let Some(timeline) = &scene.preview.runs.edited.timeline else { return };
    let now = timeline.state().steps();
    // When wound back, the cursor stands in the middle with what followed to its right.
    let end = (now + WINDOW / 2).min(*timeline.extent().end()).max(WINDOW);
    let (steps, x) = (end - WINDOW..=end, Range::new((end - WINDOW) as f64, end as f64));
    let value =
        |step: usize, channel: Channel| timeline.sample(step).map_or(f64::NAN, |sample| sample[channel as usize]);
    let height = (room.height() - 14.0) / STRIPS.len() as f32;
    let whole = Axes::degrees(room, x);

    for step in steps.clone().filter(|&step| value(step, Channel::Fired) > 0.0) {
        let at = egui::pos2(whole.screen_x(step as f64), room.bottom() - 5.0);
        let fill = if value(step, Channel::Hit) > 0.0 { colors.series(4) } else { colors.card };
        ui.painter().vline(at.x, room.top() + 14.0..=at.y, (1.0, colors.series(4).gamma_multiply(0.09)));
        ui.painter().circle(at, 2.2, fill, (1.0, colors.series(4)));
    }
    for (row, (channel, caption, top, color)) in STRIPS.into_iter().enumerate() {
        let rect = Rect::from_min_size(room.min + vec2(0.0, row as f32 * height), vec2(room.width(), height));
        let axes = Axes {
            rect: rect.with_min_y(rect.top() + 14.0).with_max_y(rect.bottom() - 3.0),
            x,
            y: Range::new(0.0, top),
        };
        let reading = Some(value(now, channel)).filter(|value| value.is_finite());
        let reading = reading.map_or("–".into(), |value| number::fixed(value, if top > 1.0 { 1 } else { 2 }));
        ui.painter().text(rect.left_top(), Align2::LEFT_TOP, caption, theme::TINY, colors.weak);
        ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, reading, theme::SMALL_NUMBER, colors.text);
        ui.painter().hline(rect.x_range(), axes.rect.bottom(), colors.outline());
        if let Some(gate) = timeline.setup().constants.get("gate").filter(|_| row == 0) {
            ui.painter().extend(Shape::dashed_line(
                &[axes.screen(x.min, gate), axes.screen(x.max, gate)],
                (1.0, colors.weak),
                3.0,
                3.0,
            ));
        }
        let points = steps.clone().step_by(2).map(|step| step & !1).map(|step| (step, value(step, channel)));
        let points: Vec<Option<Pos2>> =
            points.map(|(step, y)| y.is_finite().then(|| axes.screen(step as f64, axes.y.clamp(y)))).collect();
        curves::broken_line(ui.painter(), &points, Stroke::new(1.2, colors.series(color)));
    }
    if timeline.is_rewound() {
        ui.painter().vline(whole.screen_x(now as f64), room.y_range(), (1.0, colors.strong));
    }
    response.context_menu(|ui| figure_menu(ui, FigureChoice::Response, scene.out));
    let response = response.on_hover_text("Dots are shots, filled if they hit. Click to go back to a moment.");
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        scene.act(PreviewAction::Seek(x.clamp(whole.value(pointer)[0]).round() as usize));
    }
}
