//! Runs of a world against time.

use super::axes::{Axes, UprightAxis};
use super::canvas::{Canvas, MARGIN, PAGE, Pen, Point, QUIET};
use super::legend::{self, Sample};
use super::palette::{on_light, tint};
use super::{Figure, FigureError, scale};
use crate::runtime::model::{Hue, Range, name};
use crate::tools::progress::Progress;
use crate::tools::sim::{Clock, Pace, Setup, Timeline, titled};

const MAX_PANES: usize = 6;
/// A long run is cut into so many stretches, of which only the least and the greatest value are drawn.
const STRETCHES: usize = 1200;
/// A curve is noise if it travels more than so many times its own range.
const NOISY: f64 = 20.0;
const SETPOINT: Pen = Pen { color: QUIET, width: 0.8, dashes: "1.2 1.6" };

/// One plot of the stack.
struct Pane {
    title: String,
    height: f64,
    curves: Vec<(Pen, Vec<Point>)>,
}

impl Figure {
    /// Runs a setup from start to end, and draws it beside its world's baseline if there is one.
    ///
    /// # Errors
    /// Fails if the setup cannot run to its end, or `progress` is cancelled.
    pub fn response_of(setup: &Setup, seed: u64, progress: &Progress) -> Result<Self, FigureError> {
        let run = |setup: &Setup| {
            let timeline = Timeline::whole(setup, seed, progress).ok_or(FigureError::Cancelled)?;
            timeline.state().faults().first().map_or(Ok(()), |fault| Err(FigureError::because(fault.to_string())))?;
            Ok(timeline)
        };
        let name = setup.constants.world().baseline_name();
        let baseline = setup.baseline().filter(|_| setup.spec().pace == Pace::Whole);
        match baseline {
            None if setup.spec().has_roles() => Self::response(&[(&format!("The run with seed {seed}"), &run(setup)?)]),
            None => Self::response(&[("Fuzzy controller", &run(setup)?)]),
            Some(baseline) if setup.controllers.is_empty() => Self::response(&[(name, &run(&baseline)?)]),
            Some(baseline) => Self::response(&[("Fuzzy controller", &run(setup)?), (name, &run(&baseline)?)]),
        }
    }

    /// Draws runs of one world, each with its name for the legend. The first decides what is shown: the controlled
    /// value with its setpoint and the drive if the world has those, and otherwise its first channels.
    ///
    /// # Errors
    /// Fails if the first run has nothing to draw.
    pub fn response(runs: &[(&str, &Timeline)]) -> Result<Self, FigureError> {
        let first = runs.first().map(|run| run.1).filter(|run| run.sample_count() > 1);
        let first = first.ok_or_else(|| FigureError::because("the run has no steps yet; let it run first"))?;
        let width = if first.channels.tracked.is_some() { 1.1 } else { 0.7 };
        // The dotted pattern is the setpoint's.
        let pen = |index: usize| Pen { width, ..Pen::of_series([0, 1, 3, 4][index % 4], on_light(Hue::at(index))) };
        let pane = |title: String, height: f64, channel: &dyn Fn(&Timeline) -> Option<usize>| {
            let is_counted = channel(first).is_some_and(|own| is_event(first, own));
            let curves = runs.iter().enumerate().rev();
            let curves = curves.filter_map(|(index, (_, run))| {
                let points = curve(run, channel(run)?, is_counted);
                Some((if is_noisy(&points) { for_noise(pen(index), index == 0) } else { pen(index) }, points))
            });
            // Dashes go on top, so that both curves show where two runs are alike.
            let mut curves: Vec<(Pen, Vec<Point>)> = curves.collect();
            curves.sort_by_key(|(pen, _)| !pen.dashes.is_empty());
            Pane { title: if is_counted { format!("{title} so far") } else { title }, height, curves }
        };
        let mut entries =
            Vec::from_iter(runs.iter().enumerate().map(|(at, run)| (Sample::Line(pen(at)), run.0.to_owned())));
        let mut panes = Vec::new();
        if let Some(tracked) = first.channels.tracked {
            panes
                .push(pane(caption(first, tracked.actual, "Output"), 120.0, &|run| Some(run.channels.tracked?.actual)));
            panes[0].curves.insert(0, (SETPOINT, curve(first, tracked.target, false)));
            entries.push((Sample::Line(SETPOINT), "Setpoint".into()));
            panes.extend(
                tracked.effort.map(|it| pane(caption(first, it, "Drive"), 66.0, &|run| run.channels.tracked?.effort)),
            );
        } else {
            let channels = first.channels.names.iter().enumerate().filter(|(_, name)| *name != "t").take(MAX_PANES);
            let height = if channels.clone().count() > 2 { 58.0 } else { 110.0 };
            panes.extend(
                channels.map(|(at, name)| pane(caption(first, at, name), height, &|run| run.channels.find(name))),
            );
        }
        if panes.is_empty() {
            return Err(FigureError::because("the run has no signal to draw; add one to the scenario"));
        }
        Ok(stack(first, &panes, &entries))
    }
}

fn stack(first: &Timeline, panes: &[Pane], entries: &[(Sample, String)]) -> Figure {
    let along =
        |pane: &Pane, axis: usize| Vec::from_iter(pane.curves.iter().flat_map(|it| &it.1).map(|point| point[axis]));
    let times = Range::spanning(panes.iter().flat_map(|pane| along(pane, 0))).unwrap_or(Range::UNIT);
    let uprights: Vec<_> =
        panes.iter().map(|it| UprightAxis::new(scale::around(along(it, 1)), &it.title, it.height)).collect();
    let (indent, span) = (uprights.iter().map(UprightAxis::width).fold(0.0, f64::max), [MARGIN, PAGE - MARGIN]);
    let (mut canvas, mut bottom, spec) = (Canvas::default(), 0.0, first.setup().spec());
    for (index, (pane, upright)) in panes.iter().zip(uprights).enumerate() {
        let axes =
            Axes::indented(&mut canvas, span, indent, bottom + if index == 0 { 7.0 } else { 11.0 }, times, upright);
        axes.grid(&mut canvas);
        axes.lines(&mut canvas);
        axes.label_up(&mut canvas);
        pane.curves.iter().for_each(|(pen, points)| axes.curve(&mut canvas, points, *pen));
        let title = if matches!(spec.clock, Clock::Seconds(_)) { "Time (s)" } else { "Step" };
        bottom = if index + 1 == panes.len() { axes.label_across(&mut canvas, title) } else { axes.bottom };
    }
    let bottom = legend::draw(&mut canvas, span, bottom, entries);
    canvas.finish(format!("Response of the {}", spec.key), PAGE, bottom)
}

/// Whether a curve goes up and down so much that it would hide the others.
fn is_noisy(points: &[Point]) -> bool {
    let travel: f64 = points.windows(2).map(|pair| (pair[1][1] - pair[0][1]).abs()).sum();
    Range::spanning(points.iter().map(|point| point[1])).is_some_and(|range| travel > NOISY * range.span())
}

/// A thin pen with no dashes, which is pale too unless its curve is the main one.
fn for_noise(pen: Pen, is_main: bool) -> Pen {
    Pen::solid(if is_main { pen.color } else { tint(pen.color, 0.5) }, 0.45)
}

/// A channel's name, with its tracked unit or else that of the world's signal or the systems' variable of that name.
fn caption(run: &Timeline, channel: usize, if_unnamed: &str) -> String {
    let (setup, unit) = (run.setup(), run.channels.unit_of(channel));
    let own = run.channels.names.get(channel);
    let Some(own) = own.filter(|_| unit.is_empty()) else {
        return titled(own.map_or(if_unnamed, String::as_str), unit);
    };
    let mut variables = setup.controllers.iter().flat_map(|it| it.chain().interface().variables());
    match setup.spec().signal(own).map(|index| &setup.spec().signals[index].unit).filter(|unit| !unit.is_empty()) {
        Some(unit) => format!("{own} ({unit})"),
        None => variables.find(|(_, it)| name::same(&it.name, own)).map_or(own.clone(), |(_, it)| it.caption()),
    }
}

/// Whether a channel of a played world is 1 at the steps when something happens, and 0 at the others.
fn is_event(run: &Timeline, channel: usize) -> bool {
    let mut values = run.channel(channel);
    run.setup().spec().pace == Pace::Played
        && values.clone().all(|value| value == 0.0 || value == 1.0)
        && values.any(|value| value == 0.0)
}

/// A channel or its running total against time, thinned so that no peak is lost.
fn curve(run: &Timeline, channel: usize, is_counted: bool) -> Vec<Point> {
    let unit = match run.setup().spec().clock {
        Clock::Seconds(step) => step,
        Clock::Steps(_) => 1.0,
    };
    let points = run.extent().zip(run.channel(channel)).scan(0.0, |total, (step, value)| {
        *total += value;
        Some([step as f64 * unit, if is_counted { *total } else { value }])
    });
    let points: Vec<Point> = points.collect();
    let extremes = |stretch: &[Point]| {
        let by_value = |a: &&Point, b: &&Point| a[1].total_cmp(&b[1]);
        let kept = [stretch.iter().min_by(by_value), stretch.iter().max_by(by_value), stretch.last()];
        let mut kept: Vec<Point> = kept.into_iter().flatten().copied().collect();
        kept.sort_by(|a, b| a[0].total_cmp(&b[0]));
        kept.dedup_by_key(|point| point[0]);
        kept
    };
    let rest = points.chunks(points.len().div_ceil(STRETCHES).max(1)).flat_map(extremes);
    points.first().copied().into_iter().chain(rest).collect()
}
