//! What is worked out about a term's curve once, when the engine is compiled.

use super::{inset, peak};
use crate::runtime::engine::aggregate::TermCurve;
use crate::runtime::model::{Function, Implication, Range};

/// Where a smooth curve is probed between two knots. The probes beside the knots catch a turn there.
const SAMPLES: [f64; 6] = [0.0, 1e-4, 0.25, 0.5, 0.75, 1.0 - 1e-4];

#[derive(Debug)]
pub struct Outline {
    /// The range's ends and the curve's corners and turning points, in order. Between two of them
    /// the curve only rises or only falls.
    pub corners: Vec<f64>,
    /// The width of each stretch between two knots, and the degree at its middle.
    pub strips: Vec<(f64, f64)>,
    /// Whether the curve is a line between its corners, however a rule's strength shapes it.
    pub is_straight: bool,
}

impl Outline {
    pub fn of(term: &TermCurve, range: Range) -> Self {
        let knots = term.function.knots(range);
        let strips = knots.windows(2).map(|pair| (pair[1] - pair[0], term.degree(pair[0].midpoint(pair[1]))));
        Self {
            strips: strips.collect(),
            corners: if term.function.is_straight() { knots } else { smooth_corners(&term.function, &knots, range) },
            is_straight: term.is_straight()
                && matches!(term.implication, Implication::Clip | Implication::Scale | Implication::BoundedDifference),
        }
    }

    /// The ends of each stretch between two corners, moved just inside it.
    pub fn stretches(&self) -> impl Iterator<Item = [f64; 2]> {
        self.corners.windows(2).filter_map(|pair| inset(Range::new(pair[0], pair[1])))
    }
}

/// A smooth curve's parameters, the knots where it levels off, and its peaks and dips. Its other knots
/// only mark its scale.
fn smooth_corners(function: &Function, knots: &[f64], range: Range) -> Vec<f64> {
    let mut corners = function.positions();
    corners.retain(|&x| range.contains(x));
    corners.extend([range.min, range.max]);

    let between = |pair: &[f64]| SAMPLES.map(|t| Range::new(pair[0], pair[1]).at(t));
    let samples = knots.windows(2).flat_map(between).chain([range.max]);
    let samples: Vec<(f64, f64)> = samples.map(|x| (x, function.degree(x))).collect();
    // The start and the direction of the last step on which the curve moved.
    let mut last_move: Option<(f64, f64)> = None;
    for step in samples.windows(2).filter(|step| step[0].1 != step[1].1) {
        let direction = (step[1].1 - step[0].1).signum();
        if let Some((from, sign)) = last_move.filter(|&(_, sign)| sign != direction) {
            let (around, height) = (Range::new(from, step[1].0), |x| sign * function.degree(x));
            let turn = peak(around, height);
            if !corners.iter().any(|&x| around.contains(x) && height(x) >= height(turn) - f64::EPSILON) {
                corners.push(turn);
            }
        }
        last_move = Some((step[0].0, direction));
    }
    let is_level = |a: f64, b: f64| function.degree(a) == function.degree(b);
    let levels_off = |three: &&[f64]| is_level(three[0], three[1]) != is_level(three[1], three[2]);
    // A tail that underflows has no corner there.
    let is_abrupt = |three: &&[f64]| (function.degree(three[0]) - function.degree(three[2])).abs() > 1e-3;
    corners.extend(knots.windows(3).filter(levels_off).filter(is_abrupt).map(|three| three[1]));
    corners.sort_by(f64::total_cmp);
    corners.dedup();
    corners
}
