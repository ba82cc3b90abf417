//! Defuzzifying the continuous curve, piece by piece.

use super::aggregation::Outcome;
use super::equation::{Equation, cell, cell_within};
use super::{Evaluation, Math, Step};
use crate::runtime::engine::Strip;
use crate::runtime::model::{Defuzzifier, Range};

const MAX_PIECES: usize = 20;
/// The most curves whose aggregate is taken apart a second time, to be shown.
const MAX_FIRINGS: usize = 200;

impl Outcome<'_> {
    pub fn of_continuous_curve(&self, step: &mut Step, result: f64) {
        let Evaluation { engine, trace, .. } = self.evaluation;
        match self.inference.defuzzifier {
            _ if engine.firing_count(trace, self.index) > MAX_FIRINGS => {
                self.state(step, result, "too many pieces to set out")
            }
            Defuzzifier::Centroid => self.centroid_of_pieces(step, &self.pieces(), result),
            Defuzzifier::Bisector => self.bisector_of_pieces(step, &self.pieces(), result),
            method => {
                let [first, last] = engine.outermost_maxima(trace, self.index).unwrap_or([result; 2]);
                let heights =
                    [first, last, first.next_up(), last.next_down()].map(|y| engine.aggregated(trace, self.index, y));
                let height = cell(heights.into_iter().fold(0.0, f64::max));
                step.say(format!(
                    "The continuous aggregate has its greatest height of {height}: {}.",
                    self.stretch(first, last)
                ));
                let is_midway = (first.midpoint(last) - result).abs() <= result.abs().max(last - first) * 1e-9;
                let (first, last) = (Math::indexed("y", "first").worth(first), Math::indexed("y", "last").worth(last));
                match method {
                    Defuzzifier::SmallestOfMaxima => self.conclude(step, &first, result),
                    Defuzzifier::LargestOfMaxima => self.conclude(step, &last, result),
                    _ if is_midway => self.conclude(step, &((first + last) / 2.0), result),
                    _ => self.state(step, result, "the mean over the separate places where it has that height"),
                }
            }
        }
    }

    /// The curve's pieces, with slivers, lines and then any neighbours joined until a table has room for them.
    fn pieces(&self) -> Vec<Strip> {
        let join = |a: Strip, b: Strip| Strip {
            span: Range::new(a.span.min, b.span.max),
            heights: [a.heights[0], b.heights[1]],
            area: a.area + b.area,
            moment: a.moment + b.moment,
        };
        let mut strips = self.evaluation.engine.strips(self.evaluation.trace, self.index);
        let is_sliver =
            |strip: &Strip| (f64::MIN_POSITIVE..self.output.range.span() * 1e-9).contains(&strip.span.span());
        let is_one_line =
            |a: &Strip, b: &Strip| a.span.max == b.span.min && [*a, *b, join(*a, *b)].iter().all(is_straight);
        strips.dedup_by(|next, kept| {
            let is_joined = is_sliver(next) || is_sliver(kept) || is_one_line(kept, next);
            *kept = if is_joined { join(*kept, *next) } else { *kept };
            is_joined
        });
        let groups = strips.chunks(strips.len().div_ceil(MAX_PIECES).max(1));
        groups.filter_map(|group| group.iter().copied().reduce(join)).collect()
    }

    /// Writes the table of pieces, with a last column of the caller's, and then their area. Returns that area.
    fn area_of_pieces(
        &self,
        step: &mut Step,
        pieces: &[Strip],
        heading: &str,
        last: impl Iterator<Item = f64>,
    ) -> Math {
        step.say(match pieces.iter().all(|piece| piece.span.span() == 0.0) {
            true => "The aggregate is only spikes, so each height counts as an area A.",
            false if pieces.iter().all(is_straight) => {
                "The aggregate is cut into straight pieces, each with the area A of a trapezoid."
            }
            false => "The aggregate is cut into pieces, not all of them straight, each with an area A = ∫ μ(y) dy.",
        });
        let range = self.output.range;
        let place = |y: f64| cell_within(if y.abs() < range.span() * 1e-12 { 0.0 } else { y }, Some(range));
        let row = |((number, piece), last): ((usize, &Strip), f64)| {
            let top = piece.heights[0].max(piece.heights[1]);
            let [left, right] = piece.heights.map(|height| cell(if height < top * 1e-9 { 0.0 } else { height }));
            vec![
                number.to_string(),
                place(piece.span.min),
                place(piece.span.max),
                left,
                right,
                cell(piece.area),
                cell(last),
            ]
        };
        step.tabulate(["Piece", "From", "To", "μ(from)", "μ(to)", "A", heading], (1..).zip(pieces).zip(last).map(row));
        step.add_up(
            Math::letter("A").total(),
            (1..).zip(pieces).map(|(number, it)| Math::indexed("A", number).worth(it.area)),
        )
    }

    fn centroid_of_pieces(&self, step: &mut Step, pieces: &[Strip], result: f64) {
        let area = self.area_of_pieces(step, pieces, "M", pieces.iter().map(|piece| piece.moment));
        step.say("A piece's moment M = ∫ y · μ(y) dy is its area times its own centroid.");
        let moments = (1..).zip(pieces).map(|(number, piece)| Math::indexed("M", number).worth(piece.moment));
        let moment = step.add_up(Math::letter("M").total(), moments);
        self.conclude(step, &(moment / area), result);
    }

    fn bisector_of_pieces(&self, step: &mut Step, pieces: &[Strip], result: f64) {
        let running = pieces.iter().scan(0.0, |sum, piece| Some(*sum + piece.area).inspect(|next| *sum = *next));
        let half = self.area_of_pieces(step, pieces, "Running sum", running) / 2.0;
        step.write(Equation::working(Math::letter("H"), &half, half.value().unwrap_or(0.0)));
        let number = pieces.partition_point(|piece| piece.span.max < result).min(pieces.len().saturating_sub(1)) + 1;
        self.state(step, result, &format!("the point in piece {number} that has the area H to its left"));
    }
}

/// Whether a piece has the area of a trapezoid with its two heights.
fn is_straight(piece: &Strip) -> bool {
    let trapezoid = piece.span.span() * piece.heights[0].midpoint(piece.heights[1]);
    (trapezoid - piece.area).abs() <= piece.area * 1e-7
}
