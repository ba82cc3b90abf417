//! Intervals of degrees, which are what type-2 sets give.

use super::{Hedge, number};

/// One of the two curves of a type-2 set, or one end of an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bound {
    Lower,
    Upper,
}

impl Bound {
    /// The bound that these hedges must be applied to, to give this one. NOT swaps the two, and every
    /// other hedge keeps their order.
    pub fn before(self, hedges: &[Hedge]) -> Self {
        let swaps = hedges.iter().filter(|&&hedge| hedge == Hedge::Not).count() % 2 == 1;
        if (self == Self::Upper) == swaps { Self::Lower } else { Self::Upper }
    }
}

/// A number that is only known to lie between two others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub lower: f64,
    pub upper: f64,
}

impl Interval {
    pub fn exactly(value: f64) -> Self {
        Self { lower: value, upper: value }
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { lower: change(self.lower), upper: change(self.upper) }
    }

    /// Joins two intervals by an operator that grows with both of its arguments, as every AND and OR does.
    #[inline(always)]
    pub fn join(self, other: Self, operator: impl Fn(f64, f64) -> f64) -> Self {
        Self { lower: operator(self.lower, other.lower), upper: operator(self.upper, other.upper) }
    }

    /// Applies hedges as they are written.
    #[inline]
    pub fn hedged(self, hedges: &[Hedge]) -> Self {
        let swapped = Self { lower: self.upper, upper: self.lower };
        (if Bound::Upper.before(hedges) == Bound::Upper { self } else { swapped })
            .map(|it| Hedge::apply_all(hedges, it))
    }

    pub fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    /// The interval as text, such as "0.25–0.50".
    pub fn format(self, decimals: usize) -> String {
        format!("{}–{}", number::fixed(self.lower, decimals), number::fixed(self.upper, decimals))
    }
}
