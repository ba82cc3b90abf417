//! Degrees with how fast they change as one input rises, which is what proves a trend.
//!
//! A slope's bounds hold every difference quotient within the box. So a corner has the slopes of both its sides, and a
//! jump upward has an infinite upper end.

use super::arithmetic::{self, Arithmetic};
use crate::runtime::model::{Hedge, Interval, SNorm, TNorm, lesser};

/// The slope of a number that only rounding moves. It is nothing in a sum, but a jump makes it infinite.
pub const JITTER: Interval = Interval::new(-1e-120, 1e-120);

/// The slope of arithmetic on two numbers with these slopes. Where they cancel, rounding still moves the result.
pub fn after_rounding(slope: Interval, of_parts: [Interval; 2]) -> Interval {
    if slope == Interval::ZERO && of_parts != [Interval::ZERO; 2] { JITTER } else { slope }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sloped {
    pub bounds: Interval,
    pub slope: Interval,
}

impl Sloped {
    pub fn new(bounds: Interval, slope: Interval) -> Self {
        Self { bounds, slope: if bounds.is_point() { Interval::ZERO } else { slope } }
    }

    /// The slope of the product of two numbers.
    pub fn slope_times(self, other: Self) -> Interval {
        self.slope * other.bounds + other.slope * self.bounds
    }

    /// The slope of the lesser of two numbers.
    pub fn slope_of_lesser(self, other: Self) -> Interval {
        match (self.bounds.upper <= other.bounds.lower, other.bounds.upper <= self.bounds.lower) {
            (true, _) => self.slope,
            (_, true) => other.slope,
            _ => self.slope.hull(other.slope),
        }
    }

    /// The slope of the greater of two numbers.
    pub fn slope_of_greater(self, other: Self) -> Interval {
        -self.negated().slope_of_lesser(other.negated())
    }

    pub fn negated(self) -> Self {
        Self { bounds: -self.bounds, slope: -self.slope }
    }

    fn plus(self, other: Self) -> Self {
        Self { bounds: self.bounds + other.bounds, slope: self.slope + other.slope }
    }

    /// The slope of any function that rises with both numbers.
    fn slope_rising_with(self, other: Self) -> Interval {
        self.slope * Interval::NOT_NEGATIVE + other.slope * Interval::NOT_NEGATIVE
    }
}

/// The arithmetic of slopes.
pub struct Slopes;

impl Arithmetic for Slopes {
    type Degree = Sloped;

    fn bounds(degree: Sloped) -> Interval {
        degree.bounds
    }

    fn constant(&self, bounds: Interval) -> Sloped {
        Sloped { bounds, slope: Interval::ZERO }
    }

    fn within(&self, bounds: Interval) -> Sloped {
        Sloped::new(bounds, Interval::ANY)
    }

    fn and(&self, norm: TNorm, a: Sloped, b: Sloped) -> Sloped {
        let bounds = arithmetic::and(norm, a.bounds, b.bounds);
        let slope = match norm {
            TNorm::Minimum => a.slope_of_lesser(b),
            TNorm::Product => a.slope_times(b),
            TNorm::BoundedDifference if bounds.lower > 0.0 => a.slope + b.slope,
            TNorm::BoundedDifference => (a.slope + b.slope).including(0.0),
            _ => a.slope_rising_with(b),
        };
        Sloped::new(bounds, if norm == TNorm::Minimum { slope } else { after_rounding(slope, [a.slope, b.slope]) })
    }

    fn or(&self, norm: SNorm, a: Sloped, b: Sloped) -> Sloped {
        let slope = match norm {
            SNorm::Maximum => a.slope_of_greater(b),
            SNorm::Sum => a.slope + b.slope,
            SNorm::BoundedSum => a.plus(b).slope_of_lesser(self.constant(Interval::ONE)),
            SNorm::ProbabilisticSum => a.slope * (Interval::ONE - b.bounds) + b.slope * (Interval::ONE - a.bounds),
            _ => a.slope_rising_with(b),
        };
        let slope = if norm == SNorm::Maximum { slope } else { after_rounding(slope, [a.slope, b.slope]) };
        Sloped::new(arithmetic::or(norm, a.bounds, b.bounds), slope)
    }

    fn hedged(&self, hedge: Hedge, degree: Sloped) -> Sloped {
        let capped = degree.bounds.map(|end| lesser(end, 1.0));
        let factor = match hedge {
            Hedge::Not => -Interval::ONE,
            Hedge::Very => capped * 2.0,
            Hedge::Somewhat => Interval::new(0.5 / capped.upper.sqrt(), 0.5 / capped.lower.sqrt()),
            Hedge::Extremely => capped.join(Interval::ONE - capped, lesser) * 4.0,
            Hedge::Seldom => Interval::new(0.5, f64::INFINITY),
            Hedge::Any => Interval::ZERO,
        };
        Sloped::new(degree.bounds.hedged(&[hedge]), degree.slope_of_lesser(self.constant(Interval::ONE)) * factor)
    }
}
