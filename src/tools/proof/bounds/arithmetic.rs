//! AND, OR and the hedges on degrees that are only known to lie within bounds.
//!
//! Each end is worked out with the engine's own formula, so a degree that is surely 0 or 1 there is so here too.

use std::cell::Cell;

use crate::runtime::engine::Node;
use crate::runtime::model::{Hedge, Interval, SNorm, TNorm, lesser};

/// Below this, the product inside a Hamacher product has lost digits.
const UNDERFLOW: f64 = 1e-290;

/// A way to run the rules over a box. Every kind knows each degree's bounds, and some know more besides.
pub trait Arithmetic {
    type Degree: Copy;

    fn bounds(degree: Self::Degree) -> Interval;

    /// A degree that does not vary with the inputs.
    fn constant(&self, bounds: Interval) -> Self::Degree;

    /// A degree of which nothing is known but its bounds.
    fn within(&self, bounds: Interval) -> Self::Degree;

    fn and(&self, norm: TNorm, a: Self::Degree, b: Self::Degree) -> Self::Degree;

    fn or(&self, norm: SNorm, a: Self::Degree, b: Self::Degree) -> Self::Degree;

    fn hedged(&self, hedge: Hedge, degree: Self::Degree) -> Self::Degree;

    /// The degree of a condition that is known without working it out.
    fn given(&self, _condition: &Node) -> Option<Self::Degree> {
        None
    }
}

/// The arithmetic of bounds alone.
#[derive(Default)]
pub struct Plain {
    /// Whether an uncapped sum may have passed 1 on its way into an operator that rises only up to 1. The bounds are
    /// then worthless.
    pub is_lost: Cell<bool>,
}

impl Arithmetic for Plain {
    type Degree = Interval;

    #[inline(always)]
    fn bounds(degree: Interval) -> Interval {
        degree
    }

    #[inline(always)]
    fn constant(&self, bounds: Interval) -> Interval {
        bounds
    }

    fn within(&self, bounds: Interval) -> Interval {
        bounds
    }

    #[inline(always)]
    fn and(&self, norm: TNorm, a: Interval, b: Interval) -> Interval {
        let always_rises = matches!(norm, TNorm::Minimum | TNorm::Product);
        if !always_rises && (a.upper > 1.0 || b.upper > 1.0) {
            self.is_lost.set(true);
        }
        and(norm, a, b)
    }

    #[inline(always)]
    fn or(&self, norm: SNorm, a: Interval, b: Interval) -> Interval {
        let always_rises = matches!(norm, SNorm::Maximum | SNorm::Sum | SNorm::BoundedSum);
        if !always_rises && (a.upper > 1.0 || b.upper > 1.0) {
            self.is_lost.set(true);
        }
        or(norm, a, b)
    }

    fn hedged(&self, hedge: Hedge, degree: Interval) -> Interval {
        degree.hedged(&[hedge])
    }
}

#[inline(always)]
pub fn and(norm: TNorm, a: Interval, b: Interval) -> Interval {
    let ends = a.join(b, |a, b| norm.apply(a, b));
    if norm != TNorm::HamacherProduct || is_exact(a, b) {
        return ends;
    }
    let lower = if a.lower * b.lower < UNDERFLOW { 0.0 } else { ends.lower };
    let upper = if a.upper * b.upper < UNDERFLOW { 2.0 * lesser(a.upper, b.upper) } else { ends.upper };
    Interval::new(lower, upper).padded()
}

#[inline(always)]
pub fn or(norm: SNorm, a: Interval, b: Interval) -> Interval {
    let ends = a.join(b, |a, b| norm.apply(a, b));
    let may_dip = matches!(norm, SNorm::ProbabilisticSum | SNorm::EinsteinSum | SNorm::HamacherSum);
    if may_dip && !is_exact(a, b) { ends.padded() } else { ends }
}

/// Whether an operator's results at the ends hold all those between them, even with rounding.
#[inline]
fn is_exact(a: Interval, b: Interval) -> bool {
    (a.is_point() && b.is_point()) || [a, b].iter().any(|&it| it == Interval::ZERO || it == Interval::ONE)
}
