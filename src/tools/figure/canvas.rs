//! Lines, shapes and text as SVG. Lengths are in points, and y runs down.

use super::{Figure, font};
use crate::runtime::files::FIGURE_MARK;

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// The width of one column of a journal's two.
pub const COLUMN: f64 = 85.0 * POINTS_PER_MM;
/// The width of a page's text.
pub const PAGE: f64 = 2.0 * COLUMN;
/// The room that is left free along a figure's edges.
pub const MARGIN: f64 = 4.0;

/// The size of an axis title.
pub const TITLE: f64 = 8.0;
/// The size of all other text.
pub const SMALL: f64 = 7.0;
/// The distance from one line of text to the next.
pub const LINE: f64 = 9.5;

pub const INK: u32 = 0x1b1f27;
pub const QUIET: u32 = 0x565e6b;
pub const GRID: u32 = 0xe3e6ea;
pub const WHITE: u32 = 0xffffff;

pub type Point = [f64; 2];

/// Which part of a line of text lies at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub color: u32,
    pub width: f64,
    /// The lengths of the dashes and gaps; empty for a solid line.
    pub dashes: &'static str,
}

impl Pen {
    /// The patterns that tell lines apart without colour.
    pub const DASHES: [&str; 6] = ["", "5 2", "1.2 1.6", "6 1.6 1.2 1.6", "2.8 2.8", "9 2"];

    pub const fn solid(color: u32, width: f64) -> Self {
        Self { color, width, dashes: "" }
    }

    /// The pen for the curve at `index` among several.
    pub const fn of_series(index: usize, color: u32) -> Self {
        Self { color, width: 1.2, dashes: Self::DASHES[index % Self::DASHES.len()] }
    }

    fn attributes(self) -> String {
        let dashes =
            if self.dashes.is_empty() { String::new() } else { format!(r#" stroke-dasharray="{}""#, self.dashes) };
        format!(r##"stroke="#{:06x}" stroke-width="{}"{dashes}"##, self.color, self.width)
    }
}

/// A drawing in progress.
#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    /// Writes a line of text whose capitals are centred on the height of `at`.
    pub fn text(&mut self, at: Point, anchor: Anchor, size: f64, color: u32, text: &str) {
        self.turned_text(at, 0.0, anchor, (size, color), text);
    }

    /// Writes a line of text that is turned clockwise about `at` by so many degrees.
    pub fn turned_text(&mut self, [x, y]: Point, degrees: f64, anchor: Anchor, (size, color): (f64, u32), text: &str) {
        let anchor = ["start", "middle", "end"][anchor as usize];
        let turn =
            if degrees == 0.0 { String::new() } else { format!(r#" transform="rotate({degrees:.1} {x:.2} {y:.2})""#) };
        let (baseline, text) = (y + size * 0.36, xml_text(text));
        self.0 += &format!(
            r##"<text x="{x:.2}" y="{baseline:.2}" font-size="{size}" text-anchor="{anchor}" fill="#{color:06x}"{turn}>{text}</text>"##
        );
    }

    /// Writes a remark below `top` in lines of `room` points, and returns its bottom.
    pub fn note(&mut self, [left, top]: Point, room: f64, text: &str) -> f64 {
        let mut bottom = top;
        for line in font::wrapped(text, SMALL, room, 4) {
            self.text([left, bottom + LINE / 2.0], Anchor::Start, SMALL, QUIET, &line);
            bottom += LINE;
        }
        bottom
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        if points.len() > 1 {
            self.0 += &format!(r#"<path d="{}" {}/>"#, path(points), pen.attributes());
        }
    }

    pub fn fill(&mut self, outline: &[Point], color: u32, opacity: f64) {
        if outline.len() > 2 {
            self.0 += &format!(r##"<path d="{}Z" fill="#{color:06x}" fill-opacity="{opacity}"/>"##, path(outline));
        }
    }

    /// Fills and outlines a region. An outline within another is a hole.
    pub fn region(&mut self, outlines: &[impl AsRef<[Point]>], color: u32, edge: Pen) {
        let data: String = outlines.iter().map(|outline| path(outline.as_ref()) + "Z").collect();
        if !data.is_empty() {
            self.0 += &format!(r##"<path d="{data}" fill="#{color:06x}" {}/>"##, edge.attributes());
        }
    }

    pub fn dot(&mut self, [x, y]: Point, radius: f64, color: u32, opacity: f64) {
        self.0 += &format!(
            r##"<circle cx="{x:.2}" cy="{y:.2}" r="{radius}" fill="#{color:06x}" fill-opacity="{opacity}"/>"##
        );
    }

    /// The figure, on a white ground that reaches a margin below `bottom`.
    pub fn finish(self, title: String, width: f64, bottom: f64) -> Figure {
        let (height, label) = ((bottom + MARGIN).ceil(), xml_text(&title));
        let [across, down] = [width, height].map(|length| length / POINTS_PER_MM);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across:.0}mm\" height=\"{down:.3}mm\" \
             viewBox=\"0 0 {width:.3} {height}\" role=\"img\"><!-- {FIGURE_MARK} --><title>{label}</title>\n\
             <rect width=\"{width:.3}\" height=\"{height}\" fill=\"#ffffff\"/>\n\
             <g font-family=\"Inter, Helvetica, Arial, sans-serif\" fill=\"none\" fill-rule=\"evenodd\" \
             stroke-linejoin=\"round\">{}</g></svg>\n",
            self.0
        );
        Figure { title, svg, size: [width, height] }
    }
}

/// The corners of a rectangle, given two that are opposite.
pub fn rectangle([left, top]: Point, [right, bottom]: Point) -> [Point; 4] {
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

/// Path data, without the points that lie inside a level or an upright run.
fn path(points: &[Point]) -> String {
    let rounded: Vec<Point> = points.iter().map(|point| point.map(|it| (it * 100.0).round() / 100.0)).collect();
    let is_inside_run = |index: usize| {
        let (Some(before), Some(after)) = (rounded.get(index.wrapping_sub(1)), rounded.get(index + 1)) else {
            return false;
        };
        let own = rounded[index];
        let is_between = |axis: usize| (own[axis] - before[axis]) * (after[axis] - own[axis]) > 0.0;
        [0, 1].into_iter().any(|axis| before[axis] == own[axis] && own[axis] == after[axis] && is_between(1 - axis))
    };
    let kept = rounded.iter().enumerate().filter(|&(index, _)| !is_inside_run(index));
    kept.map(|(index, [x, y])| format!("{}{x} {y}", if index == 0 { 'M' } else { ' ' })).collect()
}

/// Text for an element or a quoted attribute, in SVG or HTML. What XML forbids becomes a space.
pub fn xml_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => escaped += &format!("&#{};", u32::from(c)),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
