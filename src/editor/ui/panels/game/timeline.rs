//! One agent's decisions, outputs and inputs over time. A click or a drag goes to a moment.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Role, ScrollArea, Sense, Shape, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, Variable, number};

use crate::editor::session::live_link::{LinkAction, LiveLink};
use crate::editor::session::review::{AgentHistory, Break, Moment, Review};
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, Named, arrow_steps, layout, primary_pointer};

/// The width of a strip's name and reading.
const LEGEND: f32 = 132.0;
const LEAST_HEIGHT: f32 = 30.0;

/// The timeline's moments, laid over a width.
struct Strips<'a> {
    moments: &'a [Moment],
    /// How many moments share a point of the screen.
    stride: usize,
    x: Range,
}

pub fn show(ui: &mut Ui, link: &LiveLink, review: &Review, out: &mut Outbox) {
    let (colors, system, AgentHistory { moments, .. }) = (colors(ui), review.design.interface(), &review.timeline);
    layout::card(ui, ui.max_rect());
    let Some((index, now)) = link.moment(review) else {
        return layout::empty(ui, "No moments", "This agent's moments have left the recording.", |_| {});
    };
    let (decisions, room) = (review.design.decisions(), ui.max_rect().shrink2(vec2(8.0, 4.0)));
    let count = decisions.len() + system.outputs.len() + system.inputs.len();
    let height = (room.height() / count.max(1) as f32).max(LEAST_HEIGHT);
    ScrollArea::vertical().auto_shrink(false).show(&mut layout::child(ui, room, "strips"), |ui| {
        let (_, all) = ui.allocate_space(vec2(ui.available_width(), height * count as f32 - 0.5));
        let plot = all.with_min_x(all.left() + LEGEND.min(all.width() * 0.35));
        // Each moment has the same width, and its index is at the middle of that.
        let x = Range::new(-0.5, moments.len() as f64 - 0.5);
        let strips = Strips { moments, x, stride: moments.len().div_ceil(plot.width().max(1.0) as usize) };
        let whole = Axes::degrees(plot, x);
        for (from, to, _) in strips.runs(|group| group.iter().any(|moment| moment.differs)).filter(|run| run.2) {
            let band = Rect::from_x_y_ranges(whole.screen_x(from)..=whole.screen_x(to) + 1.0, plot.y_range());
            ui.painter().rect_filled(band, 0.0, colors.warning.gamma_multiply(0.1));
        }

        let mut rows = (0..count).map(|row| {
            let top = all.top() + row as f32 * height;
            let rect = Rect::from_x_y_ranges(all.x_range(), top + 2.0..=top + height - 2.0);
            (rect.with_max_x(plot.left() - 8.0), rect.with_min_x(plot.left()))
        });
        for ((at, decision), (legend, rect)) in decisions.iter().enumerate().zip(&mut rows) {
            let column = system.outputs.len() + at;
            let label = |winner: f64| decision.contenders.iter().find(|it| it.output as f64 == winner).map_or("None", |it| &it.label);
            caption(ui, legend, &decision.name, [now.told[column], now.replayed[column]].map(|it| label(it).to_owned()));
            strips.bands(ui, rect, |moment| [moment.told[column], moment.replayed[column]], |it| colors.series(it), label);
        }
        for ((at, output), (legend, rect)) in system.outputs.iter().enumerate().zip(&mut rows) {
            caption(ui, legend, output.title(), [now.told[at], now.replayed[at]].map(|it| reading(output, it)));
            let y = axis(output, moments.iter().flat_map(|moment| [moment.told[at], moment.replayed[at]]));
            if moments.iter().any(|moment| moment.told[at].to_bits() != moment.replayed[at].to_bits()) {
                strips.line(ui, rect, y, colors.weak, |moment| moment.told[at]);
            }
            strips.line(ui, rect, y, colors.series(at), |moment| moment.replayed[at]);
        }
        for ((at, input), (legend, rect)) in system.inputs.iter().enumerate().zip(&mut rows) {
            let value = |moment: &Moment| moment.update.inputs[at];
            caption(ui, legend, input.title(), [value(now); 2].map(|it| reading(input, it)));
            if input.is_discrete() {
                let choice = |moment: &Moment| [input.choice_index(value(moment)).map_or(f64::NAN, |it| it as f64); 2];
                strips.bands(ui, rect, choice, |it| colors.set(input, it), |it| input.choice_name(it).unwrap_or("Unknown"));
            } else {
                strips.line(ui, rect, axis(input, moments.iter().map(value)), colors.text, value);
            }
        }
        if link.is_paused {
            ui.painter().vline(whole.screen_x(index as f64), plot.y_range(), (1.0, colors.strong));
        }

        let response = ui.interact(plot, ui.scope_id().with("timeline"), Sense::click_and_drag()).named(Role::Canvas, "Timeline");
        strips.breaks(ui, &whole);
        if let Some(pointer) = primary_pointer(&response) {
            response.request_focus();
            out.push(Action::Link(LinkAction::Seek((whole.value(pointer)[0].round() as usize).min(moments.len() - 1))));
        }
        Some(arrow_steps(ui, &response)).filter(|&by| by != 0).into_iter().for_each(|by| out.push(Action::Link(LinkAction::Step(by))));
        if !response.dragged() {
            response.on_hover_text("Click a moment to see why in the probe. Where an edit changes a result, grey is what the game was told.");
        }
    });
}

fn reading(variable: &Variable, value: f64) -> String {
    match variable.range {
        _ if variable.is_discrete() => variable.choice_name(value).unwrap_or("Unknown").into(),
        _ if value.is_nan() => "–".into(),
        Range::UNBOUNDED => variable.range.format(value),
        range => number::fixed(value, if range.span() > 10.0 { 1 } else { 2 }),
    }
}

/// What a strip spans from bottom to top: its variable's range, or the values of one that has none.
fn axis(variable: &Variable, values: impl Iterator<Item = f64>) -> Range {
    let range = Some(variable.range).filter(|&range| range != Range::UNBOUNDED);
    range.or_else(|| Range::spanning(values)).unwrap_or(Range::UNIT).or_drawable()
}

/// A strip's name, and under it what the game was told and what it would be told now.
fn caption(ui: &Ui, rect: Rect, name: &str, [told, now]: [String; 2]) {
    let (colors, painter, at) = (colors(ui), ui.painter(), rect.left_center());
    layout::text(painter, at, Align2::LEFT_BOTTOM, name, theme::TINY, colors.weak, rect.width());
    let (words, color) = if told == now { (now, colors.strong) } else { (format!("{told} → {now}"), colors.warning) };
    layout::text(painter, at, Align2::LEFT_TOP, &words, theme::SMALL_NUMBER, color, rect.width());
}

/// Each winner among some moments, with the share of them that it won. `None` stands for no winner.
fn shares(winners: impl ExactSizeIterator<Item = f64>) -> Vec<(Option<usize>, f32)> {
    let total = winners.len() as f32;
    let mut winners: Vec<Option<usize>> = winners.map(|it| (!it.is_nan()).then_some(it as usize)).collect();
    winners.sort_unstable();
    winners.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32 / total)).collect()
}

impl Strips<'_> {
    /// The stretches over which `value` stays the same: each one's first and last x, and the value.
    fn runs<T: PartialEq>(&self, value: impl Fn(&[Moment]) -> T) -> impl Iterator<Item = (f64, f64, T)> {
        let mut runs: Vec<(f64, f64, T)> = Vec::new();
        for (at, group) in self.moments.chunks(self.stride).enumerate() {
            let from = self.x.min + (at * self.stride) as f64;
            match (runs.last_mut(), from + group.len() as f64, value(group)) {
                (Some(last), to, value) if last.2 == value => last.1 = to,
                (_, to, value) => runs.push((from, to, value)),
            }
        }
        runs.into_iter()
    }

    /// A band in the colour of each winner, or of each value of a category. Where several fall within a point of the
    /// screen, each gets its share of the height. `indices` has a moment's as it was told and as it would be now, and
    /// where those differ the top shows the old ones.
    fn bands<'l>(
        &self,
        ui: &Ui,
        rect: Rect,
        indices: impl Fn(&Moment) -> [f64; 2],
        color: impl Fn(usize) -> Color32,
        label: impl Fn(f64) -> &'l str,
    ) {
        let (colors, painter) = (colors(ui), ui.painter());
        let axes = Axes::degrees(rect.shrink2(vec2(0.0, (rect.height() - 22.0).max(0.0) / 2.0)), self.x);
        let stack = |rect: Rect, shares: &[(Option<usize>, f32)]| {
            let mut top = rect.top();
            for &(winner, share) in shares {
                let fill = winner.map_or(colors.control, |winner| color(winner).gamma_multiply(0.45));
                // However rarely it wins, it gets a whole point.
                let part = Rect::from_x_y_ranges(rect.x_range(), top..=top + (share * rect.height()).max(1.0));
                painter.rect_filled(part, 0.0, fill);
                top = part.bottom();
            }
        };
        let both = |group: &[Moment]| {
            let is_changed = group.iter().map(&indices).any(|[told, now]| told.to_bits() != now.to_bits());
            let told = is_changed.then(|| shares(group.iter().map(|moment| indices(moment)[0])));
            (told, shares(group.iter().map(|moment| indices(moment)[1])))
        };
        for (from, to, (told, now)) in self.runs(both) {
            let band =
                Rect::from_x_y_ranges(axes.screen_x(from).round()..=axes.screen_x(to).round(), axes.rect.y_range());
            let edge = band.top() + if told.is_some() { 5.0 } else { 0.0 };
            told.iter().for_each(|told| stack(band.with_max_y(edge), told));
            stack(band.with_min_y(edge), &now);
            if band.width() > 40.0 {
                let names: Vec<&str> =
                    now.iter().map(|(winner, _)| label(winner.map_or(f64::NAN, |it| it as f64))).collect();
                let room = band.shrink2(vec2(2.0, 0.0));
                layout::text_in(painter, room, Align2::CENTER_CENTER, &names.join(" and "), theme::TINY, colors.strong);
            }
        }
    }

    /// A dashed line wherever the game started again, with a flag that says how that is known.
    fn breaks(&self, ui: &Ui, axes: &Axes) {
        let (color, mut last_x) = (colors(ui).strong, f32::MIN);
        for (index, pair) in self.moments.windows(2).enumerate() {
            let x = axes.screen_x(index as f64 + 0.5);
            let Some(kind) = pair[1].after.filter(|_| x - last_x >= 3.0) else { continue };
            last_x = x;
            let (top, bottom) = (pos2(x, axes.rect.top()), pos2(x, axes.rect.bottom()));
            ui.painter().extend(Shape::dashed_line(&[top, bottom], (1.0, color), 3.0, 3.0));
            let flag = vec![top - vec2(4.0, 0.0), top + vec2(4.0, 0.0), top + vec2(0.0, 6.0)];
            ui.painter().add(Shape::convex_polygon(flag, color, egui::Stroke::NONE));
            let verb = if kind == Break::Restart { "Restarted" } else { "Reconnected" };
            let words = format!("{verb} after {} s", number::fixed(pair[0].time, 2));
            let area = Rect::from_x_y_ranges(x - 3.0..=x + 3.0, axes.rect.y_range());
            let response = ui.interact(area, ui.scope_id().with(("break", index)), Sense::hover());
            response.named(Role::Label, &words).on_hover_text(words);
        }
    }

    /// Paints a variable's line, with a gap where the game started again. Where moments share a point and
    /// differ, the line parts into their lowest and highest values, and is shaded between.
    fn line(&self, ui: &Ui, rect: Rect, y: Range, color: Color32, value: impl Fn(&Moment) -> f64) {
        let (axes, painter) = (Axes { rect, x: self.x, y }, ui.painter());
        painter.hline(rect.x_range(), rect.bottom(), colors(ui).outline());
        let mut spans: Vec<Option<[Pos2; 2]>> = Vec::new();
        for (at, group) in self.moments.chunks(self.stride).enumerate() {
            let ends = [f64::min, f64::max].map(|pick| group.iter().map(&value).fold(f64::NAN, pick));
            let x = axes.screen_x((at * self.stride) as f64);
            spans.extend(group.iter().any(|moment| moment.after.is_some()).then_some(None));
            spans.push((!ends[0].is_nan()).then(|| ends.map(|y| pos2(x, axes.screen_y(axes.y.clamp(y))))));
        }
        for stretch in spans.split(Option::is_none) {
            let [lows, highs] = [0, 1].map(|end| stretch.iter().flatten().map(|span| span[end]).collect::<Vec<_>>());
            let mut edges = vec![lows];
            if edges[0] != highs {
                let mut shade = Mesh::default();
                stretch
                    .iter()
                    .flatten()
                    .flatten()
                    .for_each(|&end| shade.colored_vertex(end, color.gamma_multiply(0.25)));
                (2..shade.vertices.len() as u32).for_each(|last| shade.add_triangle(last - 2, last - 1, last));
                painter.add(shade);
                edges.push(highs);
            }
            for edge in edges {
                painter.add(match edge[..] {
                    [alone] => Shape::circle_filled(alone, 1.0, color),
                    _ => Shape::line(edge, (1.2, color)),
                });
            }
        }
    }
}
