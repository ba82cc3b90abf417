//! The block diagram of a control loop.

use super::canvas::{Anchor, Canvas, INK, LINE, MARGIN, PAGE, Pen, Point, QUIET, SMALL, TITLE, WHITE, rectangle};
use super::palette::{on_light, tint};
use super::{Figure, font};
use crate::runtime::model::{Hue, math};
use crate::tools::sim::{LoopDiagram, PlantBlock};

const WIRE: Pen = Pen::solid(INK, 0.7);
/// The left and right edges of the setpoint, the controller, the drive and the plant.
const COLUMNS: [[f64; 2]; 4] = [[MARGIN, 76.0], [96.0, 188.0], [208.0, 278.0], [298.0, 412.0]];
/// Where the way back leaves the plant's output.
const BRANCH: f64 = 426.0;
/// A block has room for so many lines under its title.
const MOST_LINES: usize = 4;
const PADDING: f64 = 5.0;

/// A block's title and the lines under it, which fit between its edges.
struct Block {
    edges: [f64; 2],
    title: &'static str,
    lines: Vec<String>,
    /// Whether the two lines are a numerator and a denominator.
    is_fraction: bool,
}

impl Figure {
    /// The loop around a controller, of which `controller` are the lines in its block.
    pub fn loop_diagram(diagram: &LoopDiagram, controller: &[String]) -> Self {
        let row = [
            Block::new(COLUMNS[0], "Setpoint", &diagram.setpoint),
            Block::new(COLUMNS[1], "Controller", controller),
            Block::new(COLUMNS[2], "Drive", &diagram.drive),
            Block::of_plant(&diagram.plant),
        ];
        let sensor = Block::new([COLUMNS[2][0], COLUMNS[3][1]], "Measurement", &diagram.measurement);
        let (mut canvas, height) = (Canvas::default(), row.iter().map(Block::height).fold(0.0, f64::max));
        let top = MARGIN + if diagram.has_load { 26.0 } else { 0.0 };
        let (middle, back) = (top + height / 2.0, top + height + 16.0 + sensor.height() / 2.0);
        for (index, block) in row.iter().enumerate() {
            let fill = if index == 1 { tint(on_light(Hue::Blue), 0.12) } else { WHITE };
            block.draw(&mut canvas, middle, height, fill);
            let next = row.get(index + 1).map_or(PAGE - MARGIN, |next| next.edges[0]);
            arrow(&mut canvas, &[[block.edges[1], middle], [next, middle]]);
        }
        sensor.draw(&mut canvas, back, sensor.height(), WHITE);
        canvas.dot([BRANCH, middle], 1.6, INK, 1.0);
        arrow(&mut canvas, &[[BRANCH, middle], [BRANCH, back], [sensor.edges[1], back]]);
        arrow(&mut canvas, &[[sensor.edges[0], back], [row[1].centre(), back], [row[1].centre(), top + height]]);
        let actual = font::shortened(&diagram.actual, SMALL, PAGE - MARGIN - COLUMNS[3][1] - PADDING);
        canvas.text([PAGE - MARGIN, middle - LINE], Anchor::End, SMALL, INK, &actual);
        if diagram.has_load {
            canvas.text([row[3].centre(), MARGIN + LINE / 2.0], Anchor::Middle, SMALL, INK, "Load");
            arrow(&mut canvas, &[[row[3].centre(), MARGIN + LINE + 1.0], [row[3].centre(), top]]);
        }
        canvas.finish("Block diagram of the loop".into(), PAGE, back + sensor.height() / 2.0)
    }
}

impl Block {
    fn new(edges: [f64; 2], title: &'static str, texts: &[String]) -> Self {
        let (room, most) = (edges[1] - edges[0] - 2.0 * PADDING, (MOST_LINES / texts.len().max(1)).max(1));
        let mut lines: Vec<String> = texts.iter().flat_map(|text| font::wrapped(text, SMALL, room, most)).collect();
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES - 1.., ["…".to_owned()]);
        }
        Self { edges, title, lines, is_fraction: false }
    }

    fn of_plant(shown: &PlantBlock) -> Self {
        match shown {
            PlantBlock::Lines(lines) => Self::new(COLUMNS[3], "Plant", lines),
            PlantBlock::Fraction([above, below]) => {
                match Self::new(COLUMNS[3], "Plant", &[above.clone(), below.clone()]) {
                    fitting if fitting.lines.len() == 2 => Self { is_fraction: true, ..fitting },
                    _ => Self::new(COLUMNS[3], "Plant", &[format!("({above}) / ({below})")]),
                }
            }
        }
    }

    fn centre(&self) -> f64 {
        self.edges[0].midpoint(self.edges[1])
    }

    /// The distance from one line to the next, which leaves room for a fraction's bar.
    fn pitch(&self) -> f64 {
        if self.is_fraction { LINE + 3.0 } else { LINE }
    }

    fn height(&self) -> f64 {
        2.0 * PADDING + LINE + 2.0 + self.lines.len() as f64 * self.pitch()
    }

    fn draw(&self, canvas: &mut Canvas, middle: f64, height: f64, fill: u32) {
        let ([left, right], top, centre) = (self.edges, middle - height / 2.0, self.centre());
        canvas.region(&[rectangle([left, top], [right, top + height])], fill, WIRE);
        let title = middle - self.height() / 2.0 + PADDING;
        canvas.text([centre, title + LINE / 2.0], Anchor::Middle, TITLE, INK, self.title);
        let at = |lines: f64| title + LINE + 2.0 + lines * self.pitch();
        for (index, line) in self.lines.iter().enumerate() {
            canvas.text([centre, at(index as f64 + 0.5)], Anchor::Middle, SMALL, QUIET, line);
        }
        if self.is_fraction {
            let half = font::widest(&self.lines, SMALL) / 2.0 + 2.0;
            canvas.line(&[[centre - half, at(1.0)], [centre + half, at(1.0)]], Pen::solid(QUIET, 0.5));
        }
    }
}

/// Draws a wire with a head at its last point.
fn arrow(canvas: &mut Canvas, points: &[Point]) {
    let [.., from, tip] = *points else { return };
    let length = math::hypot(tip[0] - from[0], tip[1] - from[1]);
    let [x, y] = [0, 1].map(|axis| (tip[axis] - from[axis]) / length);
    let base = [tip[0] - 5.0 * x, tip[1] - 5.0 * y];
    canvas.line(&[&points[..points.len() - 1], &[base]].concat(), WIRE);
    canvas.fill(&[tip, [base[0] - 2.0 * y, base[1] + 2.0 * x], [base[0] + 2.0 * y, base[1] - 2.0 * x]], INK, 1.0);
}
