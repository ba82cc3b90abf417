//! The key to a figure's lines and areas.

use super::canvas::{Anchor, Canvas, INK, LINE, Pen, Point, SMALL, rectangle};
use super::font;

const SAMPLE_WIDTH: f64 = 16.0;
const TEXT_INDENT: f64 = SAMPLE_WIDTH + 3.0;
const GAP: f64 = 9.0;

/// What an entry shows before its text.
#[derive(Clone, Copy)]
pub enum Sample {
    Line(Pen),
    Dot(u32),
    Area(u32),
    /// An area that is strewn with a sign.
    Signed(u32, char),
}

/// Draws the entries below `top`, centred in one row if they fit and otherwise in columns. Returns their bottom.
pub fn draw(canvas: &mut Canvas, [left, right]: [f64; 2], top: f64, entries: &[(Sample, String)]) -> f64 {
    let room = right - left;
    let texts: Vec<_> = entries.iter().map(|(_, text)| font::wrapped(text, SMALL, room - TEXT_INDENT, 2)).collect();
    let widths: Vec<f64> = texts.iter().map(|lines| TEXT_INDENT + font::widest(lines, SMALL) + GAP).collect();
    let column_widths = |count: usize| {
        Vec::from_iter((0..count).map(|at| widths.iter().skip(at).step_by(count).copied().fold(0.0, f64::max)))
    };
    let total = |columns: &[f64]| columns.iter().sum::<f64>() - GAP;
    let Some(columns) = (1..=entries.len()).rev().map(column_widths).find(|it| it.len() == 1 || total(it) <= room)
    else {
        return top;
    };
    let mut y = top + 3.0;
    for (row, texts) in entries.chunks(columns.len()).zip(texts.chunks(columns.len())) {
        let mut x = left + (room - total(&columns)) / 2.0;
        for (((sample, _), lines), width) in row.iter().zip(texts).zip(&columns) {
            sample.draw(canvas, [x, y + LINE / 2.0]);
            for (index, line) in lines.iter().enumerate() {
                canvas.text([x + TEXT_INDENT, y + LINE * (index as f64 + 0.5)], Anchor::Start, SMALL, INK, line);
            }
            x += width;
        }
        y += LINE * texts.iter().map(Vec::len).max().unwrap_or(1) as f64 + 1.0;
    }
    y
}

impl Sample {
    fn draw(self, canvas: &mut Canvas, [x, y]: Point) {
        let middle = [x + SAMPLE_WIDTH / 2.0, y];
        match self {
            Self::Line(pen) => canvas.line(&[[x, y], [x + SAMPLE_WIDTH, y]], pen),
            Self::Dot(color) => canvas.dot(middle, 1.7, color, 1.0),
            Self::Area(color) | Self::Signed(color, _) => {
                canvas.region(&[rectangle([x, y - 4.0], [x + SAMPLE_WIDTH, y + 4.0])], color, Pen::solid(INK, 0.3));
            }
        }
        if let Self::Signed(_, sign) = self {
            canvas.text(middle, Anchor::Middle, SMALL, INK, &sign.to_string());
        }
    }
}
