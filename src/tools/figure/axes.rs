//! A rectangle with a scale along its bottom and its left side.

use super::canvas::{Anchor, Canvas, GRID, INK, LINE, Pen, Point, QUIET, SMALL, TITLE, WHITE};
use super::font;
use super::scale::{Extent, Scale};

pub const AXIS: Pen = Pen::solid(QUIET, 0.5);
pub const TICK: f64 = 2.5;
/// The distance from an axis to its labels.
pub const LABEL_GAP: f64 = TICK + 2.0;

/// Where a plot lies on the canvas, and what its sides stand for.
pub struct Axes {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub across: Scale,
    pub up: Scale,
}

/// An upright scale with its title, which is laid out first because its width decides where the plot starts.
pub struct UprightAxis {
    pub scale: Scale,
    title: Vec<String>,
    height: f64,
}

impl UprightAxis {
    pub fn new<'a>(extent: impl Into<Extent<'a>>, title: &str, height: f64) -> Self {
        Self { scale: Scale::upright(extent, height), title: font::wrapped(title, TITLE, height, 2), height }
    }

    /// The room that the labels and the title take.
    pub fn width(&self) -> f64 {
        LABEL_GAP + self.scale.label_width() + 3.0 + LINE * self.title.len() as f64
    }

    /// Writes the title, with its first line's edge at `left`.
    pub fn write_title(&self, canvas: &mut Canvas, left: f64, top: f64) {
        for (index, line) in self.title.iter().enumerate() {
            let at = [left + LINE * (index as f64 + 0.5), top + self.height / 2.0];
            canvas.turned_text(at, -90.0, Anchor::Middle, (TITLE, INK), line);
        }
    }

    /// Writes the title to the right of the labels of a scale whose line is at `x`.
    pub fn write_title_after(&self, canvas: &mut Canvas, x: f64, top: f64) {
        self.write_title(canvas, x + self.width() - LINE * self.title.len() as f64, top);
    }
}

impl Axes {
    /// Axes that fit between `left` and `right` with their labels. The upright title is written.
    pub fn new<'a>(
        canvas: &mut Canvas,
        [left, right]: [f64; 2],
        top: f64,
        across: impl Into<Extent<'a>>,
        up: UprightAxis,
    ) -> Self {
        let indent = up.width();
        Self::indented(canvas, [left, right], indent, top, across, up)
    }

    /// Like [`Self::new`], with the plot starting `indent` points in, so that it lines up with others.
    pub fn indented<'a>(
        canvas: &mut Canvas,
        [left, right]: [f64; 2],
        indent: f64,
        top: f64,
        across: impl Into<Extent<'a>>,
        up: UprightAxis,
    ) -> Self {
        up.write_title(canvas, left, top);
        let across = across.into();
        let overhang = Scale::across(across, right - left - indent).overhang();
        let (left, right) = (left + indent.max(overhang), right - overhang);
        Self { left, right, top, bottom: top + up.height, across: Scale::across(across, right - left), up: up.scale }
    }

    pub fn at(&self, x: f64, y: f64) -> Point {
        self.at_fractions([self.across.fraction(x), self.up.fraction(y)])
    }

    pub fn at_fractions(&self, [across, up]: Point) -> Point {
        [self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top)]
    }

    pub fn place(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        points.into_iter().map(|[x, y]| self.at(x, y)).collect()
    }

    /// Draws a curve, with a gap wherever it is undefined.
    pub fn curve(&self, canvas: &mut Canvas, points: &[Point], pen: Pen) {
        for stretch in points.split(|point| !point[1].is_finite()) {
            match self.place(stretch.iter().copied())[..] {
                [alone] => canvas.dot(alone, pen.width * 0.7, pen.color, 1.0),
                ref line => canvas.line(line, pen),
            }
        }
    }

    /// Fills the area between two curves.
    pub fn band(&self, canvas: &mut Canvas, lower: &[Point], upper: &[Point], color: u32, opacity: f64) {
        canvas.fill(&self.place(upper.iter().chain(lower.iter().rev()).copied()), color, opacity);
    }

    /// Fills the area under a curve.
    pub fn area(&self, canvas: &mut Canvas, curve: &[Point], color: u32, opacity: f64) {
        if let (Some(first), Some(last)) = (curve.first(), curve.last()) {
            self.band(canvas, &[[first[0], 0.0], [last[0], 0.0]], curve, color, opacity);
        }
    }

    /// Draws an upright line with a dot on top.
    pub fn stem(&self, canvas: &mut Canvas, [x, height]: Point, pen: Pen) {
        canvas.line(&[self.at(x, 0.0), self.at(x, height)], pen);
        canvas.dot(self.at(x, height), 1.7, pen.color, 1.0);
    }

    /// Draws a line from the bottom to the top.
    pub fn marker(&self, canvas: &mut Canvas, x: f64, pen: Pen) {
        let [x, _] = self.at(x, 0.0);
        canvas.line(&[[x, self.bottom], [x, self.top]], pen);
    }

    /// Draws a faint level line at each upright tick.
    pub fn grid(&self, canvas: &mut Canvas) {
        for (value, _) in &self.up.ticks {
            let [_, y] = self.at(0.0, *value);
            canvas.line(&[[self.left, y], [self.right, y]], Pen::solid(GRID, 0.4));
        }
    }

    /// Parts the bands of yes/no and category inputs on a map, since nothing lies between their values.
    pub fn part_bands(&self, canvas: &mut Canvas) {
        let across = self.across.borders().map(|at| [[at, 0.0], [at, 1.0]]);
        for ends in across.chain(self.up.borders().map(|at| [[0.0, at], [1.0, at]])) {
            canvas.line(&ends.map(|end| self.at_fractions(end)), Pen::solid(WHITE, 2.2));
        }
    }

    /// Draws both axes with their ticks.
    pub fn lines(&self, canvas: &mut Canvas) {
        canvas.line(&[[self.left, self.top], [self.left, self.bottom], [self.right, self.bottom]], AXIS);
        for (value, _) in &self.across.ticks {
            let [x, _] = self.at(*value, 0.0);
            canvas.line(&[[x, self.bottom], [x, self.bottom + TICK]], AXIS);
        }
        for (value, _) in &self.up.ticks {
            let [_, y] = self.at(0.0, *value);
            canvas.line(&[[self.left - TICK, y], [self.left, y]], AXIS);
        }
    }

    pub fn label_up(&self, canvas: &mut Canvas) {
        for (value, label) in &self.up.ticks {
            canvas.text([self.left - LABEL_GAP, self.at(0.0, *value)[1]], Anchor::End, SMALL, INK, label);
        }
    }

    /// Writes the bottom's labels and title, and returns where they end.
    pub fn label_across(&self, canvas: &mut Canvas, title: &str) -> f64 {
        let mut y = self.bottom + LABEL_GAP + SMALL / 2.0;
        for (value, label) in &self.across.ticks {
            canvas.text([self.at(*value, 0.0)[0], y], Anchor::Middle, SMALL, INK, label);
        }
        y += 1.5;
        for line in font::wrapped(title, TITLE, self.right - self.left, 2) {
            y += LINE;
            canvas.text([self.left.midpoint(self.right), y], Anchor::Middle, TITLE, INK, &line);
        }
        y + LINE / 2.0
    }

    /// Draws the axes with all their labels, and returns where they end.
    pub fn finish(&self, canvas: &mut Canvas, title: &str) -> f64 {
        self.lines(canvas);
        self.label_up(canvas);
        self.label_across(canvas, title)
    }
}
