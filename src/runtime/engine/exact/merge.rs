//! Aggregates two polynomials into one, where the result is smooth.

use std::array::from_fn;

use super::polynomial::{NODES, Polynomial};
use crate::runtime::model::SNorm;

/// A sum this near 1 has reached it, for the aggregation that jumps there.
const JUMP_TOLERANCE: f64 = 1e-9;

/// A bend or jump of the aggregate within an interval.
#[derive(Clone, Copy)]
pub enum Kink {
    Unknown,
    /// The kink is at the root of this polynomial, whose ends lie on opposite sides of 0.
    AtRoot(Polynomial),
}

/// `a` OR `b`, to within `tolerance`. A bounded sum is left uncapped, for [`cap`] to finish.
///
/// For the drastic sum, both must be above zero throughout.
pub fn merge(aggregation: SNorm, a: &Polynomial, b: &Polynomial, tolerance: f64) -> Result<Polynomial, Kink> {
    let maximum = || Ok(if is_positive(&a.plus(b, -1.0), tolerance)? { *a } else { *b });
    match aggregation {
        SNorm::Maximum => maximum(),
        SNorm::Sum | SNorm::BoundedSum => Ok(a.plus(b, 1.0)),
        SNorm::DrasticSum => Ok(Polynomial::ONE),
        SNorm::NilpotentMaximum => {
            let excess = a.plus(b, 1.0).plus(&Polynomial::ONE, -1.0);
            if is_positive(&excess, JUMP_TOLERANCE)? { Ok(Polynomial::ONE) } else { maximum() }
        }
        _ => {
            let heights = NODES.map(|t| [a, b].map(|each| each.at(t).clamp(0.0, 1.0)));
            // Hamacher's sum is mostly rounding noise near 1, where it can fall below its parts.
            let values = heights.map(|[a, b]| aggregation.apply(a, b).max(a).max(b));
            // The plain sum is a polynomial already, so only what departs from it can be missed.
            // Judging the whole would refuse more and more firings as their own ripples add up.
            let departures = from_fn(|node| values[node] - heights[node][0] - heights[node][1]);
            let fits = [departures, values].into_iter().any(|values| Polynomial::is_smooth(values, tolerance));
            fits.then(|| Polynomial::through(values)).ok_or(Kink::Unknown)
        }
    }
}

/// The lesser of `sum` and 1.
pub fn cap(sum: &Polynomial, tolerance: f64) -> Result<Polynomial, Kink> {
    Ok(if is_positive(&Polynomial::ONE.plus(sum, -1.0), tolerance)? { *sum } else { Polynomial::ONE })
}

/// Whether a polynomial is at least 0 throughout, or else at most 0 throughout.
fn is_positive(polynomial: &Polynomial, tolerance: f64) -> Result<bool, Kink> {
    let [first, last] = polynomial.ends();
    match (polynomial.lower_bound() >= -tolerance, polynomial.upper_bound() <= tolerance) {
        (false, false) if first.min(last) < -tolerance && first.max(last) > tolerance => Err(Kink::AtRoot(*polynomial)),
        (false, false) => Err(Kink::Unknown),
        (is_positive, _) => Ok(is_positive),
    }
}
