//! Degrees as multiples of one pivot degree.
//!
//! Where rules fade out together, each strength lies anywhere from 0 to a little, and plain bounds allow any mix of
//! them however small the box is. Their ratios to the degree that they share stay narrow. Averages, centroids and maxima
//! depend only on those.

use super::arithmetic::{self, Arithmetic};
use crate::runtime::engine::Node;
use crate::runtime::model::{Hedge, Interval, SNorm, TNorm, greater, lesser};

#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    pub bounds: Interval,
    /// The degree over the pivot, wherever the pivot is above zero.
    pub ratio: Interval,
}

/// The arithmetic of ratios to one degree.
pub struct Pivot<'a> {
    /// The pivot's own bounds, whose upper end is above zero.
    pub bounds: Interval,
    /// The condition that the pivot is the degree of, if it is one.
    pub condition: Option<&'a Node>,
}

impl Pivot<'_> {
    pub fn itself(&self) -> Ratio {
        Ratio { bounds: self.bounds, ratio: Interval::ONE }
    }

    /// The degree with these bounds, and with this ratio if one is known.
    fn degree(&self, bounds: Interval, ratio: Option<Interval>) -> Ratio {
        let known = self.within(bounds);
        Ratio { ratio: ratio.map_or(known.ratio, |ratio| ratio.intersection(known.ratio)), ..known }
    }
}

impl Arithmetic for Pivot<'_> {
    type Degree = Ratio;

    fn bounds(degree: Ratio) -> Interval {
        degree.bounds
    }

    fn constant(&self, bounds: Interval) -> Ratio {
        self.within(bounds)
    }

    fn within(&self, bounds: Interval) -> Ratio {
        let upper = if bounds.upper > 0.0 { bounds.upper / self.bounds.lower } else { 0.0 };
        Ratio { bounds, ratio: Interval::new(lesser(bounds.lower / self.bounds.upper, f64::MAX), upper) }
    }

    fn and(&self, norm: TNorm, a: Ratio, b: Ratio) -> Ratio {
        let product = || (a.ratio * b.bounds).intersection(b.ratio * a.bounds);
        let ratio = match norm {
            TNorm::Minimum => Some(a.ratio.join(b.ratio, lesser)),
            TNorm::Product => Some(product()),
            _ if a.bounds == Interval::ONE => Some(b.ratio),
            _ if b.bounds == Interval::ONE => Some(a.ratio),
            TNorm::EinsteinProduct => {
                Some(product() / (Interval::ONE + (Interval::ONE - a.bounds) * (Interval::ONE - b.bounds)))
            }
            // One over a Hamacher product is 1/a + (1 − b)/b.
            TNorm::HamacherProduct => {
                let end = |a: f64, b: f64, rest: f64| 1.0 / (1.0 / a + if rest > 0.0 { rest / b } else { 0.0 });
                let lower = end(a.ratio.lower, b.ratio.lower, 1.0 - b.bounds.lower);
                Some(Interval::new(lesser(lower, f64::MAX), end(a.ratio.upper, b.ratio.upper, 1.0 - b.bounds.upper)))
            }
            TNorm::BoundedDifference | TNorm::DrasticProduct | TNorm::NilpotentMinimum => {
                Some(a.ratio.join(b.ratio, lesser).including(0.0))
            }
        };
        self.degree(arithmetic::and(norm, a.bounds, b.bounds), ratio)
    }

    fn or(&self, norm: SNorm, a: Ratio, b: Ratio) -> Ratio {
        let (sum, both) = (a.bounds.upper + b.bounds.upper, a.bounds * b.bounds);
        let rest = |degree: Ratio| Interval::ONE - degree.bounds;
        let ratio = match norm {
            SNorm::Maximum => Some(a.ratio.join(b.ratio, greater)),
            SNorm::Sum => Some(a.ratio + b.ratio),
            SNorm::BoundedSum => (sum <= 1.0).then(|| a.ratio + b.ratio),
            _ if a.bounds == Interval::ZERO => Some(b.ratio),
            _ if b.bounds == Interval::ZERO => Some(a.ratio),
            SNorm::ProbabilisticSum => Some(a.ratio + b.ratio * rest(a)),
            SNorm::EinsteinSum => Some((a.ratio + b.ratio) / (Interval::ONE + both)),
            SNorm::HamacherSum => Some((a.ratio * rest(b) + b.ratio * rest(a)) / (rest(a) + a.bounds * rest(b))),
            SNorm::NilpotentMaximum => (sum < 1.0).then(|| a.ratio.join(b.ratio, greater)),
            SNorm::DrasticSum => None,
        };
        self.degree(arithmetic::or(norm, a.bounds, b.bounds), ratio)
    }

    fn hedged(&self, hedge: Hedge, degree: Ratio) -> Ratio {
        let ratio = match hedge {
            Hedge::Very if degree.bounds.upper <= 1.0 => Some(degree.ratio * degree.bounds),
            Hedge::Extremely if degree.bounds.upper <= 0.5 => Some(degree.ratio * degree.bounds * 2.0),
            _ => None,
        };
        self.degree(degree.bounds.hedged(&[hedge]), ratio)
    }

    fn given(&self, condition: &Node) -> Option<Ratio> {
        (self.condition == Some(condition)).then(|| self.itself())
    }
}
