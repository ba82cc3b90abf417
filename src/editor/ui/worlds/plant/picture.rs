//! A small drawing of the tracked values at the instant on show.

use egui::{Align2, Pos2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, number};
use fuzzyforge::internal::sim::worlds::plant::definition::Picture;

use super::{Series, SeriesKind};
use crate::editor::ui::theme::{self, colors};

/// The scales are found from about so many samples.
const SCALE_SAMPLES: usize = 200;

/// One run at one instant.
struct Instant {
    kind: SeriesKind,
    actual: f64,
    target: f64,
    /// The effort, as a share of the run's largest.
    effort: f32,
    /// The largest size of the actual value and the target in the run.
    reach: f64,
}

impl Instant {
    fn of(series: &Series<'_>, sample: usize) -> Option<Self> {
        let (timeline, tracked) = (series.timeline, series.timeline.channels.tracked?);
        let largest = |column: usize| {
            let some = (0..timeline.sample_count())
                .step_by(timeline.sample_count().div_ceil(SCALE_SAMPLES).max(1))
                .chain([sample]);
            some.filter_map(|at| Some(timeline.sample_or_last(at)?[column].abs())).fold(f64::MIN_POSITIVE, f64::max)
        };
        let row = timeline.sample_or_last(sample)?;
        Some(Self {
            kind: series.kind,
            actual: row[tracked.actual],
            target: row[tracked.target],
            effort: tracked.effort.map_or(0.0, |effort| (row[effort] / largest(effort)) as f32),
            reach: largest(tracked.actual).max(largest(tracked.target)),
        })
    }
}

pub fn paint(ui: &Ui, frame: Rect, picture: Picture, series: &[Series<'_>], sample: usize) {
    let instants: Vec<Instant> = series.iter().filter_map(|series| Instant::of(series, sample)).collect();
    let Some(own) = instants.first() else { return };
    let rect = Rect::from_center_size(
        frame.center() - vec2(0.0, 8.0),
        vec2(frame.width() - 16.0, (frame.height() - 40.0).min(190.0)),
    );
    let reading = match picture {
        Picture::Tank => {
            tank(ui, rect, &instants);
            number::fixed(own.actual, Range::new(0.0, own.reach).decimals().saturating_sub(1))
        }
        Picture::Pendulum => {
            pendulum(ui, rect, &instants);
            format!("{}°", number::fixed(own.actual.to_degrees(), 1))
        }
    };
    let at = rect.center_bottom() + vec2(0.0, 14.0);
    ui.painter().text(at, Align2::CENTER_CENTER, reading, theme::NUMBER, colors(ui).text);
}

fn tank(ui: &Ui, rect: Rect, instants: &[Instant]) {
    let (colors, painter, own) = (colors(ui), ui.painter(), &instants[0]);
    let (walls, water) = (Stroke::new(2.0, colors.weak), own.kind.color(ui));
    let body = Rect::from_min_max(rect.min + vec2(6.0, 22.0), rect.max - vec2(14.0, 0.0));
    let height = |level: f64| body.bottom() - Range::UNIT.clamp(level / own.reach / 1.12) as f32 * body.height();
    painter.rect_filled(body.with_min_y(height(own.actual)), 0, water.gamma_multiply(0.45));
    painter.hline(body.x_range(), height(own.actual), Stroke::new(1.5, water));

    let spout = pos2(body.left() + 24.0, rect.top() + 13.0);
    if own.effort > 0.0 {
        painter.vline(spout.x, spout.y..=height(own.actual), Stroke::new(6.0 * own.effort, water.gamma_multiply(0.7)));
    }
    painter.line(
        vec![pos2(rect.left(), rect.top() + 4.0), pos2(spout.x, rect.top() + 4.0), spout],
        Stroke::new(7.0, colors.hover),
    );
    let drain = body.right_bottom() - vec2(0.0, 3.0);
    painter.line_segment(
        [drain, drain + vec2(12.0, 0.0)],
        Stroke::new(4.0, if own.actual > 0.0 { water.gamma_multiply(0.6) } else { colors.hover }),
    );
    painter.line(vec![body.left_top(), body.left_bottom(), body.right_bottom(), body.right_top()], walls);

    let target = [body.left(), body.right()].map(|x| pos2(x, height(own.target)));
    painter.extend(egui::Shape::dashed_line(&target, Stroke::new(1.0, colors.text), 1.5, 3.0));
    for other in &instants[1..] {
        painter.hline(body.right() + 3.0..=rect.right(), height(other.actual), Stroke::new(2.0, other.kind.color(ui)));
    }
}

fn pendulum(ui: &Ui, rect: Rect, instants: &[Instant]) {
    let (colors, painter) = (colors(ui), ui.painter());
    let cart = Rect::from_center_size(rect.center_bottom() - vec2(0.0, 32.0), vec2(38.0, 14.0));
    let (pivot, length) = (cart.center_top(), (rect.height() - 48.0).min(96.0));
    let tip = |angle: f64| -> Pos2 { pivot + length * vec2(angle.sin() as f32, -angle.cos() as f32) };
    let painter = painter.with_clip_rect(rect.expand(7.0));
    painter.extend(egui::Shape::dashed_line(
        &[pivot, tip(instants[0].target)],
        Stroke::new(1.0, colors.text),
        1.5,
        3.0,
    ));
    for (index, instant) in instants.iter().enumerate().rev() {
        let (width, color) =
            if index == 0 { (3.0, instant.kind.color(ui)) } else { (1.5, instant.kind.color(ui).gamma_multiply(0.7)) };
        painter.line_segment([pivot, tip(instant.actual)], Stroke::new(width, color));
        painter.circle_filled(tip(instant.actual), 2.2 * width, color);
    }
    painter.rect(cart, 3, colors.control, Stroke::new(1.0, colors.weak), StrokeKind::Inside);
    [-11.0, 11.0]
        .into_iter()
        .for_each(|x| _ = painter.circle_filled(cart.center_bottom() + vec2(x, 1.0), 4.0, colors.weak));
    painter.hline(rect.x_range(), cart.bottom() + 6.0, Stroke::new(1.0, colors.weak));
    if instants[0].effort.abs() > 0.03 {
        let push = vec2(instants[0].effort * rect.width() / 2.0, 0.0);
        painter.arrow(cart.center_bottom() + vec2(0.0, 16.0), push, Stroke::new(1.5, colors.text));
    }
}
