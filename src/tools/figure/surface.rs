//! An output or a decision against its inputs: a curve for one input, and a map for two.

use super::axes::{AXIS, Axes, LABEL_GAP, TICK, UprightAxis};
use super::canvas::{Anchor, COLUMN, Canvas, INK, MARGIN, Pen, Point, QUIET, SMALL, WHITE, rectangle};
use super::legend::{self, Sample};
use super::palette::{on_light, tint, viridis};
use super::scale::{self, Scale};
use super::{Figure, FigureError, contour, font, relief};
use crate::runtime::model::{Hue, Range, Variable, math, name, number};
use crate::runtime::project::Chain;
use crate::tools::analysis::surface::{Quantity, Slice, Surface};
use crate::tools::progress::Progress;

const SPAN: [f64; 2] = [MARGIN, COLUMN - MARGIN];
const TOP: f64 = MARGIN + 4.0;
const MAP_HEIGHT: f64 = 150.0;
/// The work after which a map of a large system gets fewer points, in the units of [`Chain::cost`].
const MAX_WORK: usize = 50_000_000;
const NO_RULE: Sample = Sample::Signed(WHITE, '×');

/// How an output against two inputs is seen.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    FromAbove,
    InRelief,
}

/// A sampled surface, with what its axes stand for.
pub struct Sampled<'a> {
    pub surface: Surface,
    pub across: &'a Variable,
    pub up: Option<&'a Variable>,
    /// The title of the quantity's axis.
    pub quantity: String,
    /// The given values of the inputs that run across and up.
    mark: Option<Point>,
}

/// `is_marked` says whether the slice's point was given, and so is to be shown.
pub fn draw(
    chain: &Chain,
    slice: &Slice,
    view: View,
    is_marked: bool,
    progress: &Progress,
) -> Result<Figure, FigureError> {
    let (system, (across, up)) = (chain.interface(), (slice.across.0, slice.up.map(|up| up.0)));
    let side = match (up, slice.quantity) {
        (None, _) => 401,
        _ if view == View::InRelief => 31,
        (_, Quantity::Winner(_)) => 201,
        _ => 101,
    };
    let side = if up.is_some() { side.min((MAX_WORK / chain.cost().max(1)).isqrt().max(31)) } else { side };
    let unsampled = || match progress.is_cancelled() {
        true => FigureError::Cancelled,
        false => FigureError::because("the system cannot be evaluated; give each input a finite value"),
    };
    let surface = Surface::of(chain, slice, side, progress).ok_or_else(unsampled)?;
    let quantity = match slice.quantity {
        Quantity::Output(index) => system.outputs[index].caption(),
        Quantity::Width(index) => format!("Width of {}", system.outputs[index].caption()),
        Quantity::Winner(index) => chain.decisions()[index].name.clone(),
    };
    let mark = is_marked.then(|| [slice.point[across], up.map_or(0.0, |up| slice.point[up])]);
    let sampled =
        Sampled { surface, across: &system.inputs[across], up: up.map(|up| &system.inputs[up]), quantity, mark };

    let mut canvas = Canvas::default();
    let bottom = match (slice.quantity, sampled.up) {
        (Quantity::Winner(index), _) => {
            let labels = chain.decisions()[index].contenders.iter().map(|contender| contender.label.as_str());
            sampled.winner_map(&mut canvas, &labels.collect::<Vec<_>>())
        }
        (_, None) => sampled.curve(&mut canvas, result_at(chain, slice)),
        (_, Some(up)) if view == View::InRelief => relief::draw(&mut canvas, &sampled, up),
        (_, Some(up)) => sampled.map(&mut canvas, up),
    };
    let others = system.inputs.iter().zip(&slice.point).enumerate().filter(|&(at, _)| at != across && Some(at) != up);
    let others = name::list(others.map(|(_, (input, &value))| input.equation(value)), "and");
    let note = if others.is_empty() { others } else { format!("At {}.", others.replace("= -", "= −")) };
    let bottom = canvas.note([MARGIN, bottom + 1.0], SPAN[1] - SPAN[0], &note);
    let inputs = name::list([sampled.across].into_iter().chain(sampled.up).map(Variable::title), "and");
    let manner = if view == View::InRelief { ", in three dimensions" } else { "" };
    Ok(canvas.finish(format!("{} against {inputs}{manner}", sampled.quantity), COLUMN, bottom))
}

/// The output at the slice's own point.
fn result_at(chain: &Chain, slice: &Slice) -> Option<f64> {
    let Quantity::Output(index) = slice.quantity else { return None };
    Some(chain.trace(&slice.point).ok()?.outputs[index]).filter(|value| value.is_finite())
}

impl Sampled<'_> {
    fn curve(&self, canvas: &mut Canvas, result: Option<f64>) -> f64 {
        let (Surface { values, fired, .. }, range) = (&self.surface, self.across.axis());
        let up = UprightAxis::new(scale::around(values.iter().copied()), &self.quantity, 120.0);
        let axes = Axes::new(canvas, SPAN, TOP, self.across, up);
        axes.grid(canvas);
        let bottom = axes.finish(canvas, &self.across.caption());
        let mut entries = Vec::new();
        let styles = [
            (true, Pen::of_series(0, on_light(Hue::Blue)), self.quantity.as_str()),
            (false, Pen::of_series(2, QUIET), "No rule fires"),
        ];
        for (has_fired, pen, text) in styles.into_iter().filter(|style| fired.contains(&style.0)) {
            let height = |column: usize| if fired[column] == has_fired { values[column] } else { f64::NAN };
            if self.across.is_discrete() {
                // Each value has a level line of its own, since nothing lies between two.
                for x in (0..self.across.sets.len()).map(|index| index as f64) {
                    let y = height(self.surface.column_at(range.fraction(x)));
                    axes.curve(canvas, &[[x - 0.35, y], [x + 0.35, y]], Pen { width: 2.0, ..pen });
                }
            } else {
                let points = range.steps(values.len() as u32 - 1).enumerate().map(|(column, x)| [x, height(column)]);
                axes.curve(canvas, &points.collect::<Vec<_>>(), pen);
            }
            entries.push((Sample::Line(pen), text.to_owned()));
        }
        if let Some(([x, _], y)) = self.mark.zip(result).filter(|([x, _], _)| range.contains(*x)) {
            entries.push(mark(canvas, axes.at(x, y), scale::reading(self.across, x)));
        }
        legend::draw(canvas, SPAN, bottom, &entries)
    }

    fn map(&self, canvas: &mut Canvas, up: &Variable) -> f64 {
        const BAR_WIDTH: f64 = 7.0;
        let Surface { columns, values, fired, .. } = &self.surface;
        let value = |point: usize| if fired[point] { values[point] } else { f64::NAN };
        let levels = levels((0..values.len()).map(value));
        let bar = UprightAxis::new(Range::new(levels[0], levels[levels.len() - 1]), &self.quantity, MAP_HEIGHT);
        let bar_left = SPAN[1] - bar.width() - BAR_WIDTH;
        let upright = UprightAxis::new(up, &up.caption(), MAP_HEIGHT);
        let axes = Axes::new(canvas, [SPAN[0], bar_left - 2.0], TOP, self.across, upright);
        let (bar_right, bar_y) =
            (bar_left + BAR_WIDTH, |value: f64| axes.bottom - MAP_HEIGHT * bar.scale.fraction(value));
        for (index, band) in levels.windows(2).enumerate() {
            let color = viridis((index as f64 + 0.5) / (levels.len() - 1) as f64);
            let edge = Pen::solid(tint(color, 0.6), 0.25);
            // A plateau that lies on an edge would be speckled by rounding, so each band starts a trifle lower.
            let level = if index == 0 { f64::MIN } else { band[0] - (band[1] - band[0]) * 1e-7 };
            canvas.region(&placed(&axes, contour::outlines(*columns, value, level)), color, edge);
            canvas.region(&[rectangle([bar_left, bar_y(band[1])], [bar_right, bar_y(band[0])])], color, edge);
        }
        axes.part_bands(canvas);
        for (value, label) in &bar.scale.ticks {
            canvas.line(&[[bar_right, bar_y(*value)], [bar_right + TICK, bar_y(*value)]], AXIS);
            canvas.text([bar_right + LABEL_GAP, bar_y(*value)], Anchor::Start, SMALL, INK, label);
        }
        bar.write_title_after(canvas, bar_right, TOP);
        let mut entries = Vec::new();
        if (0..values.len()).any(|point| value(point).is_nan()) {
            self.label_regions(canvas, &axes, &[], |point| value(point).is_nan().then_some('×'));
            entries.push((NO_RULE, if fired.contains(&false) { "No rule fires" } else { "Undefined" }.into()));
        }
        self.finish_map(canvas, &axes, entries)
    }

    /// The regions in which each contender wins. Against one input, they make a strip.
    fn winner_map(&self, canvas: &mut Canvas, labels: &[&str]) -> f64 {
        let Surface { columns, winners, .. } = &self.surface;
        let mut upright = match self.up {
            Some(up) => UprightAxis::new(up, &up.caption(), MAP_HEIGHT),
            None => UprightAxis::new(Range::UNIT, "Winner", 30.0),
        };
        if self.up.is_none() {
            upright.scale = Scale::with_ticks(Range::UNIT, &[]);
        }
        let axes = Axes::new(canvas, SPAN, TOP, self.across, upright);
        let sign = |contender: usize| ('A'..='Z').nth(contender).unwrap_or('+');
        let color = |contender: usize| tint(on_light(Hue::at(contender)), 0.4);
        for index in (0..labels.len()).filter(|&index| winners.contains(&Some(index))) {
            let has_won = |point: usize| f64::from(winners[point % winners.len()] == Some(index));
            let outlines = placed(&axes, contour::outlines(*columns, has_won, 0.5));
            canvas.region(&outlines, color(index), Pen::solid(QUIET, 0.4));
        }
        axes.part_bands(canvas);
        let names = Vec::from_iter(('A'..='Z').zip(labels.iter().copied()));
        let sign_at = |point| (!self.surface.is_on_seam(point, columns / 40)).then(|| winners[point].map_or('×', sign));
        let signs = self.label_regions(canvas, &axes, &names, sign_at);
        let entries = names.iter().enumerate().map(|(index, &(sign, label))| {
            let remark = if winners.contains(&Some(index)) { "" } else { " (never here)" };
            let sample =
                if signs.contains(&sign) { Sample::Signed(color(index), sign) } else { Sample::Area(color(index)) };
            (sample, format!("{}{remark}", font::shortened(label, SMALL, 140.0)))
        });
        let entries = entries.chain(winners.contains(&None).then(|| (NO_RULE, "No winner".into()))).collect();
        self.finish_map(canvas, &axes, entries)
    }

    /// Writes each sign's name once, where it fits in its region, and the sign itself in whatever is far from that.
    /// Returns the signs that were written.
    fn label_regions(
        &self,
        canvas: &mut Canvas,
        axes: &Axes,
        names: &[(char, &str)],
        sign_at: impl Fn(usize) -> Option<char>,
    ) -> Vec<char> {
        const STEP: f64 = 1.5;
        const SIGN_WIDTH: f64 = 6.4;
        let Surface { columns, rows, .. } = &self.surface;
        let sign_under = |[x, y]: Point| {
            let along = |fraction: f64, count: usize| (fraction.clamp(0.0, 1.0) * (count - 1) as f64).round() as usize;
            let row = along((axes.bottom - y) / (axes.bottom - axes.top), *rows);
            sign_at(row * columns + along((x - axes.left) / (axes.right - axes.left), *columns))
        };
        let steps = |from: f64, to: f64| {
            (0..).map(move |at| from + 7.0 + STEP * f64::from(at)).take_while(move |&it| it < to - 5.0)
        };
        let heights: Vec<f64> =
            if *rows > 1 { steps(axes.top, axes.bottom).collect() } else { vec![axes.top.midpoint(axes.bottom)] };
        let places = heights.into_iter().flat_map(|y| steps(axes.left, axes.right).map(move |x| [x, y]));
        let places: Vec<(Point, char)> = places.filter_map(|place| Some((place, sign_under(place)?))).collect();
        let fits = |[x, y]: Point, sign: char, width: f64| {
            let count = (width / SIGN_WIDTH).ceil();
            let xs = (0..=count as u32).map(|at| x + width * (f64::from(at) / count - 0.5));
            let is_inside = |x: f64| [y - 3.4, y + 3.4].iter().all(|&y| sign_under([x, y]) == Some(sign));
            xs.into_iter().all(|x| axes.left < x && x < axes.right && is_inside(x))
        };

        // Each label that has been written has its place, its sign and its width here.
        let mut written: Vec<(Point, char, f64)> = Vec::new();
        for &(sign, name) in names {
            let width = font::width(name, SMALL) + 4.0;
            let roomy = places.iter().filter(|&&(place, own)| own == sign && fits(place, sign, width)).map(|it| it.0);
            let roomy: Vec<Point> = roomy.collect();
            let middle = [0, 1].map(|axis| roomy.iter().map(|place| place[axis]).sum::<f64>() / roomy.len() as f64);
            let distance = |[x, y]: &Point| math::hypot(x - middle[0], y - middle[1]);
            if let Some(&place) = roomy.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                canvas.text(place, Anchor::Middle, SMALL, INK, name);
                written.push((place, sign, width));
            }
        }
        let named = written.len();
        for &(place @ [x, y], sign) in &places {
            // A sign is repeated only beyond another region, except for the crosses that hatch a gap.
            let is_in_sight = |[across, down]: Point| {
                let on_the_way = |at: u32| [(x, across), (y, down)].map(|(a, b)| a + (b - a) * f64::from(at) / 24.0);
                sign != '×' && (1..24).filter(|&at| sign_under(on_the_way(at)) != Some(sign)).count() < 3
            };
            let is_clear = |&(at @ [across, down], other, width): &(Point, char, f64)| {
                let gap = ((across - x).abs() - (width - SIGN_WIDTH) / 2.0).max((down - y).abs());
                if other == sign { gap > 32.0 && !is_in_sight(at) } else { gap > 8.0 }
            };
            if fits(place, sign, SIGN_WIDTH) && written.iter().all(is_clear) {
                canvas.text(place, Anchor::Middle, SMALL, INK, &sign.to_string());
                written.push((place, sign, SIGN_WIDTH));
            }
        }
        written[named..].iter().map(|&(_, sign, _)| sign).collect()
    }

    fn finish_map(&self, canvas: &mut Canvas, axes: &Axes, mut entries: Vec<(Sample, String)>) -> f64 {
        let bottom = axes.finish(canvas, &self.across.caption());
        if let Some([x, y]) = self.mark {
            let across = scale::reading(self.across, x);
            entries.push(match self.up {
                Some(up) => mark(canvas, axes.at(x, y), format!("({across}, {})", scale::reading(up, y))),
                None => mark(canvas, axes.at(x, 0.5), across),
            });
        }
        legend::draw(canvas, SPAN, bottom, &entries)
    }
}

/// Marks the given inputs, and returns the legend's entry for that.
fn mark(canvas: &mut Canvas, at: Point, reading: String) -> (Sample, String) {
    canvas.dot(at, 3.2, WHITE, 1.0);
    canvas.dot(at, 2.0, INK, 1.0);
    (Sample::Dot(INK), format!("At {reading}"))
}

fn placed(axes: &Axes, mut outlines: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    outlines.iter_mut().flatten().for_each(|point| *point = axes.at_fractions(*point));
    outlines
}

/// The round edges of the bands of colour that cover `values`.
fn levels(values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let is_varied = |span: &Range| span.is_sound() && span.span() > span.max.abs() * 1e-9;
    let span = Range::spanning(values.clone()).filter(is_varied).unwrap_or_else(|| scale::around(values));
    let step = number::round_step(span.span() / 24.0);
    let first = (span.min / step + 1e-6).floor();
    let count = (span.max / step - 1e-6 - first).ceil().clamp(1.0, 30.0) as u32;
    (0..=count).map(|index| (first + f64::from(index)) * step).collect()
}
