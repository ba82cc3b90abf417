//! Interval arithmetic. Zero times an infinite end is zero, since that end stands for a number that is only unknown.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::runtime::model::{Interval, greater, lesser};

/// The relative error that is allowed for where rounding can make a rising function dip.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

impl Interval {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub const ONE: Self = Self::new(1.0, 1.0);
    pub const NOT_NEGATIVE: Self = Self::new(0.0, f64::INFINITY);
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn new(lower: f64, upper: f64) -> Self {
        Self { lower, upper }
    }

    /// The interval between two numbers that come in either order.
    pub fn between(a: f64, b: f64) -> Self {
        Self::new(lesser(a, b), greater(a, b))
    }

    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    pub fn is_point(self) -> bool {
        self.lower == self.upper
    }

    pub fn is_finite(self) -> bool {
        self.lower.is_finite() && self.upper.is_finite()
    }

    pub fn contains(self, value: f64) -> bool {
        self.lower <= value && value <= self.upper
    }

    pub fn clamp(self, value: f64) -> f64 {
        lesser(greater(value, self.lower), self.upper)
    }

    /// The smallest interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(lesser(self.lower, other.lower), greater(self.upper, other.upper))
    }

    /// The smallest interval that also holds `value`.
    pub fn including(self, value: f64) -> Self {
        self.hull(Self::exactly(value))
    }

    /// What two bounds on one number have in common. Where rounding has parted them, it is the gap between them.
    pub fn intersection(self, other: Self) -> Self {
        Self::between(greater(self.lower, other.lower), lesser(self.upper, other.upper))
    }

    pub fn abs(self) -> Self {
        let sizes = Self::between(self.lower.abs(), self.upper.abs());
        if self.contains(0.0) { sizes.including(0.0) } else { sizes }
    }

    /// These degrees, widened by what rounding may add between their ends.
    pub(super) fn padded(self) -> Self {
        Self::new(self.lower * (1.0 - ROUNDING), lesser(1.0, self.upper * (1.0 + ROUNDING)))
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.lower + other.lower, self.upper + other.upper)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.upper, -self.lower)
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.lower - other.upper, self.upper - other.lower)
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let by = |factor: f64| Self::between(times(self.lower, factor), times(self.upper, factor));
        by(other.lower).hull(by(other.upper))
    }
}

impl Mul<f64> for Interval {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self * Self::exactly(factor)
    }
}

impl Div for Interval {
    type Output = Self;

    /// The quotient, which is unbounded if the divisor can be zero.
    fn div(self, other: Self) -> Self {
        let by = |divisor: f64| Self::between(self.lower / divisor, self.upper / divisor);
        if other.contains(0.0) || !other.is_finite() { Self::ANY } else { by(other.lower).hull(by(other.upper)) }
    }
}

impl std::iter::Sum for Interval {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
