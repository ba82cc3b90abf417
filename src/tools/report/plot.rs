//! The report's plots, as SVG.

use super::markup::html_text;
use crate::runtime::model::{Range, Variable, number};
use crate::runtime::project::Chain;
use crate::tools::analysis::surface::{Quantity, Slice, Surface};
use crate::tools::progress::Progress;
use crate::tools::report::palette::{on_light, viridis};

const WIDTH: f64 = 440.0;
/// The room around the axes.
const LEFT: f64 = 48.0;
const TOP: f64 = 26.0;
const BELOW: f64 = 40.0;
/// The most sets of one variable that are drawn.
const MAX_SETS: usize = 100;

/// Axes, and what has been drawn on them.
struct Plot {
    x: Range,
    y: Range,
    width: f64,
    height: f64,
    svg: String,
}

impl Plot {
    fn new(x: Range, y: Range, width: f64, height: f64) -> Self {
        Self { x: x.or_drawable(), y: y.or_drawable(), width, height, svg: String::new() }
    }

    fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (LEFT + self.x.fraction(x) * self.width, TOP + (1.0 - self.y.fraction(y)) * self.height)
    }

    fn text(&mut self, (x, y): (f64, f64), anchor: &str, color: u32, text: &str) {
        self.svg += &format!(
            r##"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="#{color:06x}">{}</text>"##,
            html_text(text)
        );
    }

    fn patch(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), color: u32) {
        self.svg += &format!(r##"<path d="M{x:.1} {y:.1}h{width:.1}v{height:.1}H{x:.1}z" fill="#{color:06x}"/>"##);
    }

    fn line(&mut self, points: impl Iterator<Item = (f64, f64)>, color: u32, opacity: f64) {
        let points: Vec<String> = points.map(|(x, y)| self.at(x, y)).map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let paint =
            format!(r##"stroke="#{color:06x}" stroke-width="1.8" fill="#{color:06x}" fill-opacity="{opacity}""##);
        self.svg += &format!(r#"<polyline points="{}" {paint} stroke-linejoin="round"/>"#, points.join(" "));
    }

    /// The whole picture, with its scales and the names of its axes.
    fn finish(mut self, title: &str, across: &str, up: &str) -> String {
        const GREY: u32 = 0x606876;
        let (right, bottom) = (LEFT + self.width, TOP + self.height);
        self.svg += &format!(r##"<path d="M{LEFT} {TOP}V{bottom}H{right}" fill="none" stroke="#9aa1ad"/>"##);
        for x in self.x.ticks(7.0) {
            self.text((self.at(x, 0.0).0, bottom + 15.0), "middle", GREY, &number::exact(x));
        }
        for y in self.y.ticks(self.height / 40.0) {
            self.text((LEFT - 6.0, self.at(0.0, y).1 + 4.0), "end", GREY, &number::exact(y));
        }
        self.text((right, bottom + 32.0), "end", GREY, across);
        self.text((4.0, TOP - 12.0), "start", GREY, up);
        let (title, height) = (html_text(title), bottom + BELOW);
        format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{title}\">{}</svg>\n", self.svg)
    }
}

fn set_color(index: usize) -> u32 {
    on_light(crate::runtime::model::Hue::at(index))
}

/// A variable's sets, each named at its top.
pub fn sets(variable: &Variable) -> String {
    let mut plot = Plot::new(variable.range, Range::UNIT, WIDTH - LEFT - 30.0, 120.0);
    let (range, mut taken) = (plot.x, Vec::new());
    for (index, set) in variable.sets.iter().enumerate().take(MAX_SETS).filter(|(_, set)| set.function.is_drawable()) {
        let beside = range.span() * 1e-6;
        let mut xs: Vec<f64> =
            set.function.band_knots(range).into_iter().flat_map(|x| [x - beside, x, x + beside]).collect();
        xs.extend(range.steps(120).filter(|_| !set.function.has_straight_band()));
        xs.retain(|&x| range.contains(x));
        xs.sort_by(f64::total_cmp);
        let curve = xs.iter().map(|&x| (x, set.function.degree(x)));
        plot.line([(range.min, 0.0)].into_iter().chain(curve).chain([(range.max, 0.0)]), set_color(index), 0.12);
        if set.function.lower.is_some() {
            let curve = xs.iter().map(|&x| (x, set.function.degrees(x).lower));
            plot.line([(range.min, 0.0)].into_iter().chain(curve).chain([(range.max, 0.0)]), set_color(index), 0.0);
        }

        let peak = range.clamp(set.function.outline().map_or(range.middle(), |outline| outline.centre()));
        let (name, (x, _)) = (crate::runtime::model::name::excerpt(&set.name), plot.at(peak, 1.0));
        let half = name.chars().count() as f64 * 3.2;
        let x = x.min(WIDTH - half).max(half);
        if taken.iter().all(|&(other, reach): &(f64, f64)| (other - x).abs() > half + reach) {
            plot.text((x, TOP - 7.0), "middle", set_color(index), &name);
            taken.push((x, half));
        }
    }
    plot.finish(&format!("Sets of {}", variable.name), &variable.caption(), "")
}

/// An output, or a decision's winner, against one or two inputs. The others are at their defaults.
pub fn surface(
    chain: &Chain,
    quantity: Quantity,
    across: usize,
    up: Option<usize>,
    progress: &Progress,
) -> Option<String> {
    let system = chain.interface();
    let slice = Slice::at_defaults(system, quantity, across, up);
    let surface = Surface::of(chain, &slice, if up.is_some() { 61 } else { 201 }, progress)?;
    let (across, up) = (system.inputs[across].caption(), up.map(|up| system.inputs[up].caption()));
    let y = slice.up.map_or(Range::UNIT, |up| up.1);
    let mut plot = Plot::new(slice.across.1, y, WIDTH - LEFT - 96.0, 240.0);
    let legend = LEFT + plot.width + 10.0;
    let title = match quantity {
        Quantity::Winner(index) => {
            let decision = &chain.decisions()[index];
            paint(&mut plot, &surface, |point| Some(set_color(surface.winners[point]?)));
            for (index, contender) in decision.contenders.iter().enumerate().take(14) {
                let y = TOP + 17.0 * index as f64;
                plot.patch((legend, y), (10.0, 10.0), set_color(index));
                plot.text((legend + 14.0, y + 9.0), "start", set_color(index), &contender.label);
            }
            decision.name.clone()
        }
        Quantity::Output(index) | Quantity::Width(index) => {
            let output = &system.outputs[index];
            let values = Range::spanning(surface.values.iter().copied().chain([output.range.min, output.range.max]))?
                .or_drawable();
            if up.is_none() {
                return Some(curve(&slice, &surface, values).finish(&output.name, &across, &output.caption()));
            }
            let color = |point: usize| {
                surface.fired[point].then(|| viridis((values.fraction(surface.values[point]) * 48.0).round() / 48.0))
            };
            paint(&mut plot, &surface, color);
            for band in 0..24 {
                plot.patch(
                    (legend, TOP + 10.0 * f64::from(band)),
                    (10.0, 10.4),
                    viridis(1.0 - (f64::from(band) + 0.5) / 24.0),
                );
            }
            for value in values.ticks(6.0) {
                plot.text(
                    (legend + 15.0, TOP + 4.0 + 240.0 * (1.0 - values.fraction(value))),
                    "start",
                    0x606876,
                    &number::exact(value),
                );
            }
            output.name.clone()
        }
    };
    Some(plot.finish(&title, &across, &up.unwrap_or_default()))
}

fn curve(slice: &Slice, surface: &Surface, values: Range) -> Plot {
    let mut plot = Plot::new(slice.across.1, values, WIDTH - LEFT - 30.0, 200.0);
    let x = |column: usize| slice.across.1.at(column as f64 / (surface.columns - 1) as f64);
    let points: Vec<(f64, f64)> =
        surface.values.iter().enumerate().map(|(column, &value)| (x(column), value)).collect();
    for stretch in points.split(|point| !point.1.is_finite()) {
        plot.line(stretch.iter().copied(), set_color(0), 0.0);
    }
    plot
}

/// Paints a patch for each point that has a colour. Neighbours of one colour make one patch.
fn paint(plot: &mut Plot, surface: &Surface, color: impl Fn(usize) -> Option<u32>) {
    let (width, height) = (plot.width / surface.columns as f64, plot.height / surface.rows as f64);
    plot.svg += r#"<g shape-rendering="crispEdges">"#;
    for row in 0..surface.rows {
        let colors: Vec<Option<u32>> =
            (0..surface.columns).map(|column| color(row * surface.columns + column)).collect();
        let mut x = LEFT;
        for run in colors.chunk_by(|a, b| a == b) {
            let (y, length) = (TOP + plot.height - height * (row + 1) as f64, width * run.len() as f64);
            run[0].into_iter().for_each(|color| plot.patch((x, y), (length + 0.2, height + 0.2), color));
            x += length;
        }
    }
    plot.svg += "</g>";
}
