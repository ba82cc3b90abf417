//! Other ways to write a curve. Candidates are proposed freely and then checked against the
//! original, so that nothing is called exact by argument alone.

use crate::runtime::model::{Function, Hedge, Kind, Range, Shape, TNorm, limits, number};

/// The difference below which two degrees count as equal.
const SAME: f64 = 1e-11;
/// How far a point list may stray from a smooth curve.
const STRAY: f64 = 5e-4;
/// A plateau that should never end runs on for this many domains.
const FAR: f64 = 10.0;

/// A curve to be matched over a domain: the AND of some hedged functions.
pub struct Goal {
    /// Each function, with its hedges.
    pub parts: Vec<(Function, Vec<Hedge>)>,
    and: TNorm,
    /// Where the curve has to be matched.
    pub domain: Range,
    /// The ends of the domain, and the points between which the curve is smooth.
    knots: Vec<f64>,
}

impl Goal {
    pub fn new(parts: Vec<(Function, Vec<Hedge>)>, and: TNorm, domain: Range) -> Self {
        let knots = number::distinct(parts.iter().flat_map(|(function, _)| function.knots(domain)));
        Self { parts, and, domain, knots }
    }

    pub fn of(function: &Function, domain: Range) -> Self {
        Self::new(vec![(function.clone(), Vec::new())], TNorm::Minimum, domain)
    }

    pub fn degree(&self, x: f64) -> f64 {
        let degrees = self.parts.iter().map(|(function, hedges)| Hedge::apply_all(hedges, function.degree(x)));
        degrees.reduce(|a, b| self.and.apply(a, b)).unwrap_or(0.0)
    }

    /// The knots, and so many even steps from each to the next.
    pub fn probes(&self, steps: u32) -> impl Iterator<Item = f64> {
        let between = move |pair: &[f64]| {
            let stretch = Range::new(pair[0], pair[1]);
            (0..steps).map(move |step| stretch.at(f64::from(step) / f64::from(steps)))
        };
        self.knots.windows(2).flat_map(between).chain([self.domain.max])
    }

    pub fn is_met_by(&self, function: &Function) -> bool {
        function.fault().is_none() && self.probes(7).all(|x| (function.degree(x) - self.degree(x)).abs() <= SAME)
    }

    /// A point list that follows the curve. No two points share an x, on which tools disagree.
    pub fn polyline(&self) -> Function {
        let point = |x: f64| [x, self.degree(x).clamp(0.0, 1.0)];
        let gap = self.domain.min.abs().max(self.domain.max.abs()) * 1e-13;
        let mut points: Vec<[f64; 2]> = Vec::new();
        for &knot in &self.knots {
            let jumps = |x: &f64| self.domain.contains(*x) && (self.degree(*x) - self.degree(knot)).abs() > 1e-4;
            let [before, after] = [knot - gap, knot + gap].map(|x| Some(x).filter(jumps));
            for x in before.into_iter().chain([knot]).chain(after) {
                match points.last() {
                    Some(last) if x <= last[0] => continue,
                    Some(&last) if x - last[0] > 4.0 * gap => self.refine(last, point(x), 8, &mut points),
                    _ => {}
                }
                points.push(point(x));
            }
        }
        let mut points = without_level_runs(&points);
        while points.len() > limits::POINTS {
            points = points.into_iter().step_by(2).collect();
        }
        Shape::Points(points.into()).into()
    }

    /// Adds the points that the curve needs strictly between two of its points.
    fn refine(&self, [x0, y0]: [f64; 2], [x1, y1]: [f64; 2], depth: u32, points: &mut Vec<[f64; 2]>) {
        let strays = |t: &f64| (self.degree(x0 + (x1 - x0) * t) - (y0 + (y1 - y0) * t)).abs() > STRAY;
        let x = number::tidy(x0.midpoint(x1));
        if depth > 0 && x0 < x && x < x1 && [0.25, 0.5, 0.75].iter().any(strays) {
            let middle = [x, number::significant(self.degree(x), 6).clamp(0.0, 1.0)];
            self.refine([x0, y0], middle, depth - 1, points);
            points.push(middle);
            self.refine(middle, [x1, y1], depth - 1, points);
        }
    }
}

/// Drops the points that are level with both neighbours, keeping at least two.
fn without_level_runs(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let differs = |index: usize, other: Option<usize>| {
        other.and_then(|other| points.get(other)).is_some_and(|other| other[1] != points[index][1])
    };
    let needed =
        (0..points.len()).filter(|&index| differs(index, index.checked_sub(1)) || differs(index, Some(index + 1)));
    let kept: Vec<[f64; 2]> = needed.map(|index| points[index]).collect();
    if kept.is_empty() { points.first().into_iter().chain(points.last()).copied().collect() } else { kept }
}

/// Functions that may be the same as `function` over `domain`, the most natural first.
pub fn candidates(function: &Function, domain: Range) -> Vec<Function> {
    let reach = Range::spanning(function.positions().into_iter().chain([domain.min, domain.max])).unwrap_or(domain);
    let [low, high] = [reach.min - FAR * domain.span(), reach.max + FAR * domain.span()].map(number::tidy);
    let mut shapes = vec![function.shape.clone()];
    let mut add = |kind, params: &[f64]| shapes.push(Shape::new(kind, params));
    let corners = match &function.shape {
        Shape::Curve(curve) => {
            let [a, b, ..] = curve.params;
            match curve.kind {
                Kind::Ramp if a < b => Some([a, b, high, high]),
                Kind::Ramp => Some([low, low, b, a]),
                Kind::Singleton => Some([a - b, a - b, a + b, a + b]),
                Kind::Rectangle => Some([a, a, b, b]),
                Kind::StepUp => Some([a, a, high, high]),
                Kind::StepDown => Some([low, low, a, a]),
                Kind::Sigmoid => {
                    add(Kind::Sigmoid, &[a, -b]);
                    None
                }
                Kind::SShape | Kind::ZShape => {
                    add(if curve.kind == Kind::SShape { Kind::ZShape } else { Kind::SShape }, &[a, b]);
                    None
                }
                Kind::JShape => {
                    let sigma = (0.5 / b).sqrt();
                    add(Kind::GaussianProduct, &[low, sigma, a, sigma]);
                    None
                }
                Kind::SigmoidDifference | Kind::FlooredSigmoidDifference => {
                    add(Kind::SigmoidDifference, &curve.params);
                    add(Kind::FlooredSigmoidDifference, &curve.params);
                    None
                }
                Kind::GaussianProduct => {
                    add(Kind::Gaussian, &[a, b]);
                    None
                }
                _ => None,
            }
        }
        _ => None,
    };
    let complement = |points: &[[f64; 2]]| points.iter().map(|&[x, y]| [x, 1.0 - y]).collect::<Vec<_>>();
    let from_points = match &function.shape {
        Shape::Points(points) => [plateau(points, low, high), plateau(&complement(points), low, high)],
        _ => [None, None],
    };
    for [a, b, c, d] in corners.into_iter().chain(from_points.into_iter().flatten()) {
        // Each slope both ways round, since an inverted ramp is the opposite ramp.
        [[a, b], [b, a], [d, c], [c, d]].iter().for_each(|ends| add(Kind::Ramp, ends));
        if b == c {
            add(Kind::Triangle, &[a, b, d]);
        }
        add(Kind::Rectangle, &[a, d]);
        add(Kind::Trapezoid, &[a, b, c, d]);
        add(Kind::Trapezoid, &[low, low, a, b]);
        add(Kind::Trapezoid, &[c, d, high, high]);
    }
    let level = function.degree(domain.middle());
    let level_shapes = [Shape::new(Kind::Constant, &[level]), Shape::new(Kind::Trapezoid, &[low, low, high, high])];

    let variants = [false, true].into_iter().flat_map(|inverted| {
        let with = move |shape: &Shape| Function { shape: shape.clone(), inverted, ..function.clone() };
        shapes.iter().map(with).chain(level_shapes.iter().map(move |shape| Function { height: 1.0, ..with(shape) }))
    });
    variants.collect()
}

/// The trapezoid that has the same top as a point list, and the same feet next to it.
fn plateau(points: &[[f64; 2]], low: f64, high: f64) -> Option<[f64; 4]> {
    let first = points.iter().position(|point| point[1] == 1.0)?;
    let last = points.iter().rposition(|point| point[1] == 1.0)?;
    let is_foot = |point: &&[f64; 2]| point[1] == 0.0;
    let [a, b] = points[..first].iter().rfind(is_foot).map_or([low, low], |foot| [foot[0], points[first][0]]);
    let [c, d] = points[last..].iter().find(is_foot).map_or([high, high], |foot| [points[last][0], foot[0]]);
    Some([a, b, c, d])
}
