//! Type-2 sets: making a lower curve, and keeping it under the upper one.

use std::sync::Arc;

use super::{Curve, Function, Kind, Linear, Role, Shape};
use crate::runtime::model::{Bound, Hedge, Interval, Range, lesser, number};

/// How far rounding alone can put a lower curve above the upper.
const SLACK: f64 = 1e-9;
/// A lower curve may pass the upper by less than this, as a Gaussian's tail does at a triangle's foot,
/// and is cut to it there. More is taken for a mistake.
const SLIGHT_EXCESS: f64 = 0.05;
/// At how many points between two knots smooth curves are compared.
const POINTS_BETWEEN_KNOTS: u32 = 8;
/// A lower curve is never flattened below this height to make it fit.
const MIN_HEIGHT: f64 = 0.05;

/// MATLAB's way to give a lower curve: `scale × max(0, (upper − lag) / (1 − lag))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lag {
    /// The lower curve's height, as a share of the upper's.
    pub scale: f64,
    /// The upper degree at which the lower curve leaves 0, left and right of the top.
    pub sides: [f64; 2],
}

impl Function {
    /// One of the set's two curves, which are the same for a type-1 set.
    pub fn bound(&self, bound: Bound) -> &Self {
        self.lower.as_deref().filter(|_| bound == Bound::Lower).unwrap_or(self)
    }

    /// The function that gives one bound of a conclusion with these hedges. In a weighted output a
    /// band stands for one value, which is its upper curve's.
    pub fn concluded(&self, bound: Bound, hedges: &[Hedge], uses_curve: bool) -> &Self {
        match uses_curve {
            true => self.bound(bound.before(hedges)),
            false if self.is_interval_of_values() => self.bound(bound),
            false => self,
        }
    }

    /// The curve that [`Self::concluded`] is cut to, if that is a band's lower curve.
    pub fn ceiling(&self, bound: Bound, hedges: &[Hedge], uses_curve: bool) -> Option<&Self> {
        (uses_curve && self.lower.is_some() && bound.before(hedges) == Bound::Lower).then_some(self)
    }

    /// Both degrees at `x`. Where the lower curve passes the upper, it is cut to it.
    pub fn degrees(&self, x: f64) -> Interval {
        let upper = self.degree(x);
        Interval { lower: self.lower.as_ref().map_or(upper, |lower| lesser(lower.degree(x), upper)), upper }
    }

    pub fn with_lower(&self, lower: Option<Self>) -> Self {
        Self { lower: lower.map(|lower| Arc::new(Self { lower: None, ..lower })), ..self.clone() }
    }

    /// The set inverted. The curves of a type-2 set change places, and each place keeps its height.
    pub fn complement(&self) -> Self {
        let inverted = |of: &Self, height: f64| Self { inverted: !of.inverted, height, ..of.clone() };
        let lower = self.lower.as_ref().map(|lower| inverted(self, lower.height));
        inverted(self.bound(Bound::Lower), self.height).with_lower(lower)
    }

    /// Whether the upper and lower functions are both values, and so the ends of an interval that a rule concludes.
    pub fn is_interval_of_values(&self) -> bool {
        self.is_value() && self.lower.as_deref().is_some_and(Self::is_value)
    }

    /// Whether the function is a number to conclude, rather than a curve.
    pub fn is_value(&self) -> bool {
        !self.has_curve() || self.curve().is_some_and(|curve| curve.kind == Kind::Singleton)
    }

    /// The first point of `range` at which the lower curve is further above the upper than editing lets it be.
    pub fn crossing(&self, range: Range) -> Option<f64> {
        let (lower, slack) = (self.lower.as_ref()?, self.slack());
        self.comparison_points(range).find(|&x| lower.degree(x) > self.degree(x) + slack)
    }

    /// How far editing lets the lower curve pass the upper. The tail of a smooth curve may be unable
    /// to stay under one of another kind.
    fn slack(&self) -> f64 {
        let (lower, kind) = (self.bound(Bound::Lower), |it: &Self| it.curve().map(|curve| curve.kind));
        if lower.is_straight() || kind(lower) == kind(self) { SLACK } else { SLIGHT_EXCESS - 2.0 * SLACK }
    }

    /// The first point of `range` at which the lower curve is too far above the upper to be cut to it.
    pub fn large_excess(&self, range: Range) -> Option<f64> {
        let lower = self.lower.as_ref()?;
        self.comparison_points(range).find(|&x| lower.degree(x) >= self.degree(x) + SLIGHT_EXCESS - SLACK)
    }

    /// The ends of `range` and the points in it between which both curves are smooth, in order.
    pub fn band_knots(&self, range: Range) -> Vec<f64> {
        let mut knots = self.knots(range);
        knots.extend(self.lower.iter().flat_map(|lower| lower.knots(range)));
        number::distinct(knots)
    }

    /// Whether both curves are made of straight lines.
    pub fn has_straight_band(&self) -> bool {
        self.is_straight() && self.bound(Bound::Lower).is_straight()
    }

    fn comparison_points(&self, range: Range) -> impl Iterator<Item = f64> + use<> {
        let (knots, count) = (self.band_knots(range), if self.has_straight_band() { 2 } else { POINTS_BETWEEN_KNOTS });
        (1..knots.len()).flat_map(move |index| {
            // A vertical side has another degree just beside its knot than at it.
            let piece = Range::new(knots[index - 1], knots[index]);
            let inner = (1..count).map(move |step| piece.at(f64::from(step) / f64::from(count)));
            [piece.min, piece.min.next_up()].into_iter().chain(inner).chain([piece.max.next_down(), piece.max])
        })
    }

    /// The lower curve that `lag` describes, if the same shape with other numbers can be it.
    pub fn lagged(&self, lag: Lag) -> Option<Self> {
        let Lag { scale, sides: [left, right] } = lag;
        let toward = |foot: f64, shoulder: f64, lag: f64| number::tidy(foot + lag * (shoulder - foot));
        let shape = match self.curve().map(|curve| (curve.kind, curve.params)).filter(|_| !self.inverted) {
            _ if lag.sides == [0.0; 2] => self.shape.clone(),
            Some((kind @ Kind::Triangle, [a, b, c, _])) => {
                Shape::new(kind, &[toward(a, b, left), b, toward(c, b, right)])
            }
            Some((kind @ Kind::Trapezoid, [a, b, c, d])) => {
                Shape::new(kind, &[toward(a, b, left), b, c, toward(d, c, right)])
            }
            Some((kind @ Kind::Ramp, [foot, shoulder, ..])) => {
                Shape::new(kind, &[toward(foot, shoulder, if foot < shoulder { left } else { right }), shoulder])
            }
            _ => return None,
        };
        Some(Self { inverted: self.inverted, height: number::tidy(self.height * scale), ..shape.into() })
    }

    /// The degree at `x` of the lower curve that `lag` describes, whatever the shape.
    pub fn lagged_degree(&self, lag: Lag, x: f64) -> f64 {
        let side = lag.sides[usize::from(self.outline().is_some_and(|outline| x > outline.centre()))];
        self.height * lag.scale * ((self.degree(x) / self.height - side) / (1.0 - side)).max(0.0)
    }
}

impl Function {
    /// The lag that gives the lower curve's height, and its place at half of that on each side.
    pub fn nearest_lag(&self, range: Range) -> Lag {
        let even = range.steps(200);
        let points: Vec<(f64, Interval)> =
            self.comparison_points(range).chain(even).map(|x| (x, self.degrees(x))).collect();
        let top = |of: fn(&Interval) -> f64| points.iter().fold(0.0, |top, (_, degrees)| of(degrees).max(top));
        let scale = match self.lower.as_deref() {
            Some(lower) if lower.curve().is_some() => lower.height / self.height,
            _ => top(|it| it.lower) / top(|it| it.upper),
        };
        let scale = number::significant(scale, 6).clamp(1e-6, 1.0);
        let centre = self.outline().map_or(range.middle(), |outline| outline.centre());
        let side = |is_right: bool| {
            let own = points.iter().filter(|(x, _)| (*x > centre) == is_right);
            let shares = own.map(|(_, degrees)| (degrees.lower / scale / self.height, degrees.upper / self.height));
            let sloping = shares.filter(|(lower, _)| (0.01..0.99).contains(lower));
            let (lower, upper) = sloping.min_by(|a, b| (a.0 - 0.5).abs().total_cmp(&(b.0 - 0.5).abs()))?;
            Some(number::round_to(((upper - lower) / (1.0 - lower)).clamp(0.0, 0.99), 1e-6))
        };
        let (left, right) = (side(false), side(true));
        Lag { scale, sides: [left.or(right), right.or(left)].map(Option::unwrap_or_default) }
    }

    /// The type-1 set behind this set: its upper curve, or the middle of an interval of values.
    pub fn without_lower(&self) -> Self {
        let ends = self.as_linear().zip(self.lower.as_deref().and_then(Self::as_linear));
        let middle =
            ends.map(|(upper, lower)| Self { extras: self.extras.clone(), ..upper.plus(&lower, 0.5, 0.5).into() });
        middle.unwrap_or_else(|| self.with_lower(None))
    }

    /// The set with a lower curve that is narrower by the share `amount`, and lower by half of that.
    pub fn widened(&self, amount: f64, range: Range) -> Self {
        let (upper, scale) = (self.with_lower(None), 1.0 - amount / 2.0);
        let narrowed = || {
            let (centre, factor) = (upper.outline().map_or(range.middle(), |outline| outline.centre()), 1.0 - amount);
            let shape = upper.stretched(|x| number::tidy(centre + (x - centre) * factor), factor);
            Self { inverted: self.inverted, height: number::tidy(self.height * scale), ..shape.into() }
        };
        let lower = upper.lagged(Lag { scale, sides: [amount; 2] }).unwrap_or_else(narrowed);
        upper.with_lower(Some(lower)).with_lower_fitted(range)
    }

    /// The set with another upper curve. Its lower curve makes the same moves, and stays under it.
    pub fn with_upper(&self, upper: &Self, range: Range) -> Self {
        let Some(lower) = self.lower.as_deref() else { return upper.with_lower(None) };
        let mut followed = lower.clone();
        match (&self.shape, &upper.shape, &mut followed.shape) {
            _ if self.is_interval_of_values() => {
                if let [Some(old), Some(new), Some(own)] = [self, upper, lower].map(Self::as_linear) {
                    followed = own.plus(&new.plus(&old, 1.0, -1.0), 1.0, 1.0).into();
                }
            }
            (Shape::Curve(old), Shape::Curve(new), Shape::Curve(own))
                if old.kind == new.kind && old.kind == own.kind =>
            {
                *own = own.following(old, new);
            }
            (Shape::Points(old), Shape::Points(new), Shape::Points(own))
                if old.len() == new.len() && old.len() == own.len() =>
            {
                let moves = old.iter().zip(new.iter()).map(|(old, new)| new[0] - old[0]);
                *own = own.iter().zip(moves).map(|(&[x, degree], by)| [number::tidy(x + by), degree]).collect();
            }
            _ => {}
        }
        let followed = if followed.fault().is_none() { followed } else { lower.clone() };
        upper.with_lower(Some(followed)).with_lower_fitted(range)
    }
}

impl Function {
    /// The set with its lower curve flattened just enough to lie under the upper. Where that would
    /// leave nothing of it, it takes the upper's shape.
    pub fn with_lower_fitted(&self, range: Range) -> Self {
        let is_needed = self.is_drawable() && !self.is_interval_of_values() && self.crossing(range).is_some();
        let Some(lower) = self.lower.as_deref().filter(|_| is_needed) else { return self.clone() };
        let room = |x: f64| (self.degree(x) + self.slack() / 2.0) / lower.degree(x);
        let height = (lower.height * self.comparison_points(range).map(room).fold(1.0, f64::min) * 1e3).floor() / 1e3;
        self.with_lower(Some(match height >= MIN_HEIGHT {
            true => Self { height, ..lower.clone() },
            false => Self { height: lower.height.min(self.height), extras: lower.extras.clone(), ..self.clone() },
        }))
    }
}

impl Curve {
    /// This curve after the change that turned `old` into `new`. All three are of one kind.
    fn following(mut self, old: &Self, new: &Self) -> Self {
        for (index, (role, own)) in self.roles().enumerate().filter(|(at, _)| old.params[*at] != new.params[*at]) {
            let (old, new) = (old.params[index], new.params[index]);
            self.params[index] =
                number::tidy(if role.is_position() || old == 0.0 { own + new - old } else { own * new / old });
        }
        if self.roles().all(|(role, _)| role == Role::Vertex) {
            let count = self.values().len();
            self.params[..count].sort_by(f64::total_cmp);
        }
        self
    }
}

impl Linear {
    /// `own` times this linear function, plus `theirs` times `other`.
    fn plus(&self, other: &Self, own: f64, theirs: f64) -> Self {
        let mut coefficients: Vec<(String, f64)> =
            self.coefficients.iter().map(|(it, k)| (it.clone(), own * k)).collect();
        for (input, factor) in &other.coefficients {
            match coefficients.iter_mut().find(|(named, _)| crate::runtime::model::name::same(named, input)) {
                Some((_, sum)) => *sum = number::tidy(*sum + theirs * factor),
                None => coefficients.push((input.clone(), theirs * factor)),
            }
        }
        Self { coefficients, constant: number::tidy(own * self.constant + theirs * other.constant) }
    }
}
