//! The response over time, with one more signal in a strip below it.

use std::sync::Arc;

use egui::{Align2, Color32, Mesh, Popup, Pos2, Rect, Role, ScrollArea, Sense, Stroke, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, number};
use fuzzyforge::internal::sim::sweep::Band;
use fuzzyforge::internal::sim::{Timeline, Tracked, titled};

use super::curve::{self, Curve, Curves};
use super::{Series, SeriesKind, line};
use crate::editor::session::document::DocumentId;
use crate::editor::session::figures::FigureChoice;
use crate::editor::session::preview::{Bands, PreviewAction, Runs};
use crate::editor::ui::figure_menu::figure_menu;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, Named, layout, primary_pointer, ticks};
use crate::editor::ui::worlds::WorldScene;

const LEGEND_HEIGHT: f32 = 26.0;
/// The room for the stretch of line in a legend's entry, and for its value.
const SAMPLE_WIDTH: f32 = 19.0;
const VALUE_WIDTH: f32 = 62.0;
const SCALE_WIDTH: f32 = 42.0;
/// A plot that is lower than this has no room for the strip.
const STRIP_FROM: f32 = 230.0;

#[derive(Default)]
pub struct State {
    /// The scenario that the plot's choices and zoom are for.
    scenario: DocumentId,
    /// The name of the signal that the user has chosen for the strip.
    chosen: Option<String>,
    /// The times that the user has zoomed in on.
    zoom: Option<Range>,
    hides_baseline: bool,
    /// Each pane's scale. It only grows during a drag, so that the curve moves and not the axis.
    scales: [Option<Range>; 2],
    curves: Curves,
}

/// What a pane shows.
#[derive(Clone, Copy, PartialEq)]
enum Subject<'a> {
    /// The controlled value and its target.
    Actual,
    Effort,
    Named(&'a str),
}

impl Subject<'_> {
    fn column(self, timeline: &Timeline) -> Option<usize> {
        match self {
            Self::Actual => Some(timeline.channels.tracked?.actual),
            Self::Effort => timeline.channels.tracked?.effort,
            Self::Named(name) => timeline.channels.find(name),
        }
    }
}

impl State {
    pub fn show(&mut self, ui: &mut Ui, all: &[Series<'_>], runs: &Runs, scene: &mut WorldScene<'_>) {
        if self.scenario != scene.document.id {
            *self = Self { scenario: scene.document.id, ..Self::default() };
        }
        let rect = ui.max_rect();
        layout::card(ui, rect);
        let Some(first) = all.first() else {
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, "No run yet", theme::BODY, colors(ui).weak);
            return;
        };
        let is_hidden =
            |series: &&Series<'_>| self.hides_baseline && series.kind == SeriesKind::Baseline && all.len() > 1;
        let series: Vec<Series<'_>> = all.iter().filter(|series| !is_hidden(series)).copied().collect();

        let step = curve::step_of(first.timeline);
        let whole = Range::new(0.0, runs.last().max(1) as f64 * step);
        self.zoom.take_if(|zoom| zoom.max > whole.max);
        let window = self.zoom.unwrap_or(whole);
        let area = Rect::from_min_max(rect.min + vec2(SCALE_WIDTH, LEGEND_HEIGHT + 4.0), rect.max - vec2(12.0, 20.0));
        let time = Axes { rect: area, x: window, y: Range::UNIT };
        self.interact(ui, time, whole, step, runs, scene);

        let position = runs.position();
        let (chosen, columns) = (self.chosen.clone(), &first.timeline.channels);
        let chosen = chosen.as_deref().map(Subject::Named).filter(|it| it.column(first.timeline).is_some());
        let any = Subject::Named(columns.names.get(1).map_or("", String::as_str));
        let (main, strip) = match columns.tracked {
            Some(Tracked { effort, .. }) => {
                (Subject::Actual, chosen.unwrap_or(effort.map_or(any, |_| Subject::Effort)))
            }
            None => (chosen.unwrap_or(any), any),
        };
        let has_strip = main == Subject::Actual && area.height() >= STRIP_FROM;
        let upper = if has_strip { area.with_max_y(area.bottom() - area.height() * 0.17 - 18.0) } else { area };
        self.pane(ui, 0, Axes { rect: upper, ..time }, main, &series, scene.preview.robustness.bands());
        if has_strip {
            let lower = area.with_min_y(upper.bottom() + 18.0);
            self.pane(ui, 1, Axes { rect: lower, ..time }, strip, &series, scene.preview.robustness.bands());
            self.chooser(ui, lower.left_top() - vec2(0.0, 8.0), strip, first, position);
        } else if main != Subject::Actual {
            self.chooser(ui, area.left_top() + vec2(6.0, 8.0), main, first, position);
        }
        for x in ticks(window, area.width() / 56.0) {
            let at = pos2(time.screen_x(x), area.bottom() + 4.0);
            ui.painter().text(at, Align2::CENTER_TOP, number::short(x), theme::TINY, colors(ui).weak);
        }
        ui.painter().text(
            pos2(area.left() - 14.0, area.bottom() + 4.0),
            Align2::RIGHT_TOP,
            "t (s)",
            theme::TINY,
            colors(ui).weak,
        );

        let is_pointing = runs.pointed.is_some() || scene.preview.probe_follows || position > 0;
        let instant = is_pointing.then_some(position);
        if let Some(now) = instant.map(|sample| sample as f64 * step).filter(|&now| window.contains(now)) {
            ui.painter().vline(time.screen_x(now), area.y_range(), Stroke::new(1.0, colors(ui).text));
        }
        self.legend(ui, rect.with_max_y(rect.top() + LEGEND_HEIGHT), all, main, instant);
        self.curves.forget_unused();
    }

    /// Handles the pointer on the plot: pointing shows an instant, a click keeps it, and the wheel zooms.
    fn interact(&mut self, ui: &Ui, time: Axes, whole: Range, step: f64, runs: &Runs, scene: &mut WorldScene<'_>) {
        let response =
            ui.interact(time.rect, ui.scope_id().with("plot"), Sense::click_and_drag()).named(Role::Image, "Response");
        response.context_menu(|ui| figure_menu(ui, FigureChoice::Response, scene.out));
        let time_at = |pointer: Pos2| time.x.clamp(time.value(pointer)[0]);
        let sample_at = |pointer: Pos2| (time_at(pointer) / step).round() as usize;
        if let Some(pointer) = primary_pointer(&response) {
            scene.act(PreviewAction::Seek(sample_at(pointer)));
        }
        let is_idle = !scene.preview.running && !ui.input(|input| input.pointer.any_down());
        let pointed = response.hover_pos().filter(|_| is_idle).map(sample_at);
        if pointed != runs.pointed {
            scene.act(PreviewAction::Point(pointed));
        }
        let wheel = ui.input(|input| input.smooth_scroll_delta.y);
        if let Some(pointer) = response.hover_pos().filter(|_| wheel != 0.0) {
            let (pivot, span) = (time_at(pointer), (time.x.span() * f64::from(-wheel / 200.0).exp()).max(10.0 * step));
            let start = (pivot - time.x.fraction(pivot) * span).min(whole.max - span).max(0.0);
            self.zoom = (span < whole.span()).then(|| Range::new(start, (start + span).min(whole.max)));
        }
        self.zoom.take_if(|_| response.double_clicked());
    }

    fn pane(
        &mut self,
        ui: &Ui,
        index: usize,
        time: Axes,
        subject: Subject<'_>,
        series: &[Series<'_>],
        bands: Option<&Bands>,
    ) {
        let (colors, first) = (colors(ui), series[0].timeline);
        let mut curve =
            |timeline: &Arc<Timeline>, column: Option<usize>| Some(self.curves.get(timeline, column?, time.x));
        let curves: Vec<(&Series<'_>, Curve)> =
            series.iter().filter_map(|it| Some((it, curve(it.timeline, subject.column(it.timeline))?))).collect();
        let is_main = subject == Subject::Actual;
        // The longest run has all of the target.
        let longest = series.iter().rev().map(|it| it.timeline).max_by_key(|it| it.sample_count()).unwrap_or(first);
        let target = curve(longest, longest.channels.tracked.filter(|_| is_main).map(|tracked| tracked.target));
        let bands = bands.filter(|_| is_main);
        let worst = bands.map(|bands| &bands.edited.worst.1).and_then(|worst| curve(worst, subject.column(worst)));

        let span = |curve: &Curve| Range::spanning(curve.iter().map(|point| point[1]));
        let ends = |range: Range| [range.min, range.max];
        let own = curves.first().map(|(_, curve)| curve).into_iter().chain(&target).filter_map(span).flat_map(ends);
        let own = Range::spanning(own).unwrap_or(Range::UNIT).or_drawable();
        // A run that is far off must not flatten the one that is being edited.
        // An effort that is cut off would look like a drive at its limit, so the strip leaves more room.
        let spare = if is_main { 1.0 } else { 5.0 };
        let room = Range::new(own.at(-spare), own.at(1.0 + spare));
        let others = curves.iter().map(|(_, curve)| curve).chain(&worst).filter_map(span);
        let of_baseline = bands.and_then(|bands| bands.baseline.as_ref()).filter(|_| !self.hides_baseline);
        let shown_bands = bands.map(|bands| &bands.edited).into_iter().chain(of_baseline);
        let banded = Range::spanning(shown_bands.flat_map(|band| stretches(band, time.x)).flat_map(|(_, it)| ends(it)));
        let wanted =
            Range::spanning(others.chain(banded).flat_map(ends).map(|value| room.clamp(value)).chain(ends(own)))
                .unwrap_or(own);
        let wanted = Range::new(wanted.at(-0.05), wanted.at(1.06));
        let held = self.scales[index].filter(|_| ui.input(|input| input.pointer.any_down()));
        let y = held.and_then(|held| Range::spanning([held, wanted].into_iter().flat_map(ends))).unwrap_or(wanted);
        self.scales[index] = Some(y);

        let axes = Axes { y, ..time };
        paint_grid(ui, axes, if is_main { &first.channels.unit } else { "" });
        if let Some(bands) = bands {
            of_baseline
                .iter()
                .for_each(|band| paint_band(ui, axes, band, SeriesKind::Baseline.color(ui).gamma_multiply(0.14)));
            paint_band(ui, axes, &bands.edited, SeriesKind::Edited.color(ui).gamma_multiply(0.25));
        }
        let on_screen =
            |curve: &Curve| -> Vec<Pos2> { curve.iter().map(|&[x, value]| axes.screen(x, y.clamp(value))).collect() };
        target.iter().for_each(|target| line::paint(ui, on_screen(target), None, 1.0));
        worst.iter().for_each(|worst| _ = ui.painter().line(on_screen(worst), Stroke::new(1.2, colors.error)));
        let mut lines: Vec<_> = curves.iter().rev().map(|(series, curve)| (series, on_screen(curve))).collect();
        // Dashes go on top, so that both lines show where a design runs just as its baseline does.
        lines.sort_by_key(|(series, points)| series.kind == SeriesKind::Baseline && !line::is_noisy(points));
        for (series, points) in lines {
            line::paint(ui, points, Some(series.kind), if series.is_stale { 0.35 } else { 1.0 });
        }
    }

    /// The name of a pane's signal, which opens the list of all of them.
    fn chooser(&mut self, ui: &Ui, at: Pos2, subject: Subject<'_>, series: &Series<'_>, position: usize) {
        let (timeline, colors) = (series.timeline, colors(ui));
        let (names, column) = (&timeline.channels.names, subject.column(timeline));
        let name = column.and_then(|column| names.get(column)).map_or("Effort", String::as_str);
        let title = titled(name, column.map_or("", |column| timeline.channels.unit_of(column)));
        let label = layout::text(
            ui.painter(),
            at,
            Align2::LEFT_CENTER,
            &format!("{title} ▾"),
            theme::SMALL,
            colors.text,
            160.0,
        );
        if let Some((row, column)) = timeline.sample_or_last(position).zip(column).filter(|_| position > 0) {
            let value = number::brief(row[column]);
            ui.painter().text(
                label.right_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                value,
                theme::SMALL_NUMBER,
                colors.weak,
            );
        }
        let button = ui
            .interact(label.expand(3.0), ui.scope_id().with("signal"), Sense::click())
            .named(Role::ComboBox, "Signal to plot");
        Popup::menu(&button.on_hover_text("Plot another signal")).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for each in &names[1..] {
                    if ui.selectable_label(each == name, each).clicked() {
                        self.chosen = Some(each.clone());
                    }
                }
            });
        });
    }

    /// Each line's name, with its value while an instant is on show.
    fn legend(&mut self, ui: &Ui, row: Rect, all: &[Series<'_>], subject: Subject<'_>, instant: Option<usize>) {
        let colors = colors(ui);
        let target = all[0]
            .timeline
            .channels
            .tracked
            .map(|tracked| (None, "Target", all[0].timeline, Some(tracked.target), false));
        let lines =
            all.iter().map(|it| (Some(it.kind), it.caption, it.timeline, subject.column(it.timeline), it.is_stale));
        let entries: Vec<_> = lines.chain(target).collect();
        // Each entry keeps room for its value, so that nothing moves as the pointer does. Where names and values do
        // not both fit, the values take the names' places.
        let name_width = |caption: &str| layout::short_name(ui.painter(), caption, theme::SMALL).size().x;
        let whole: f32 = entries.iter().map(|entry| SAMPLE_WIDTH + name_width(entry.1) + VALUE_WIDTH).sum();
        let has_both = whole <= row.width() - 10.0;
        // A long name takes what room is left once every entry has that for a value.
        let lack = |caption: &str| (name_width(caption) + 8.0 - VALUE_WIDTH).max(0.0);
        let spare = row.width() - 10.0 - entries.len() as f32 * (SAMPLE_WIDTH + VALUE_WIDTH);
        let granted = (spare / entries.iter().map(|entry| lack(entry.1)).sum::<f32>().max(1.0)).clamp(0.0, 1.0);
        let names = super::told_apart(entries.iter().map(|entry| entry.1));
        let mut left = row.left() + 10.0;
        for ((kind, caption, timeline, column, is_stale), short) in entries.into_iter().zip(&names) {
            let width =
                SAMPLE_WIDTH + VALUE_WIDTH + if has_both { name_width(caption) } else { granted * lack(caption) };
            let caption = if has_both || granted == 1.0 { caption } else { short };
            let cell = Rect::from_min_size(pos2(left, row.top() + 3.0), vec2(width, row.height() - 4.0));
            left += width;
            let is_hidden = self.hides_baseline && kind == Some(SeriesKind::Baseline);
            let stroke = vec![cell.left_center(), cell.left_center() + vec2(15.0, 0.0)];
            line::paint(ui, stroke, kind, if is_hidden || is_stale { 0.35 } else { 1.0 });
            let value = instant
                .and_then(|sample| Some(number::brief(timeline.sample_or_last(sample)?[column?])))
                .filter(|_| !is_hidden);
            let (text, color) = match value {
                _ if is_stale => (format!("{caption}, stale"), colors.warning),
                Some(value) if has_both => (format!("{caption} {value}"), colors.text),
                Some(value) => (value, colors.text),
                None => (caption.into(), if is_hidden { colors.weak } else { colors.text }),
            };
            let at = cell.left_center() + vec2(SAMPLE_WIDTH, 0.0);
            layout::text(ui.painter(), at, Align2::LEFT_CENTER, &text, theme::SMALL, color, width - SAMPLE_WIDTH - 2.0);
            let response = ui.interact(
                cell,
                ui.scope_id().with(kind.map(|kind| kind as u8)),
                if kind == Some(SeriesKind::Baseline) { Sense::click() } else { Sense::hover() },
            );
            if kind == Some(SeriesKind::Baseline) && !is_stale {
                let action = format!("Show or hide the {}", timeline.setup().constants.world().baseline_noun());
                let response = response.named(Role::Button, &action).on_hover_text(action);
                self.hides_baseline ^= response.clicked();
            } else {
                response.named(Role::Label, &text);
            }
        }
    }
}

/// Paints the grid and the upright scale, which has `unit` at its top.
fn paint_grid(ui: &Ui, axes: Axes, unit: &str) {
    let (colors, painter, rect) = (colors(ui), ui.painter(), axes.rect);
    let stroke = Stroke::new(1.0, colors.grid);
    ticks(axes.x, rect.width() / 56.0).for_each(|x| _ = painter.vline(axes.screen_x(x), rect.y_range(), stroke));
    for y in ticks(axes.y, (rect.height() / 24.0).clamp(2.5, 9.0)) {
        let at = axes.screen_y(y);
        painter.hline(rect.x_range(), at, stroke);
        if unit.is_empty() || at > rect.top() + 14.0 {
            painter.text(pos2(rect.left() - 5.0, at), Align2::RIGHT_CENTER, number::brief(y), theme::TINY, colors.weak);
        }
    }
    let at = rect.left_top() + vec2(-5.0, 2.0);
    layout::text(painter, at, Align2::RIGHT_CENTER, unit, theme::SMALL, colors.text, SCALE_WIDTH - 8.0);
}

/// A band within a window, as the time and the extent of each stretch.
fn stretches(band: &Band, window: Range) -> impl Iterator<Item = (f64, Range)> {
    let step = curve::step_of(&band.worst.1);
    let samples = curve::samples_in(window, step, band.envelope.len());
    let (first, length) = (samples.start, samples.len().div_ceil(curve::STRETCHES).max(1));
    band.envelope[samples].chunks(length).enumerate().filter_map(move |(index, chunk)| {
        let extent = Range::spanning(chunk.iter().flat_map(|range| [range.min, range.max]))?;
        Some(((first + index * length) as f64 * step, extent))
    })
}

fn paint_band(ui: &Ui, axes: Axes, band: &Band, color: Color32) {
    let mut mesh = Mesh::default();
    for (index, (time, extent)) in stretches(band, axes.x).enumerate() {
        [extent.min, extent.max]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(axes.screen(time, axes.y.clamp(y)), color));
        if let Some(corner) = (2 * index as u32).checked_sub(2) {
            mesh.add_triangle(corner, corner + 1, corner + 2);
            mesh.add_triangle(corner + 2, corner + 1, corner + 3);
        }
    }
    ui.painter().add(mesh);
}
