//! A set's degrees, or its inverse, down a column.
//!
//! The formulas are the model's own. A loop for each common kind has its formula inlined, and so
//! gives the same bits as a call for each row, mostly several rows at a time.

use multiversion::multiversion;

use super::columns::{self, specialised};
use crate::runtime::model::{Function, Kind};

pub fn degrees(degrees: &mut [f64], function: &Function, xs: &[f64]) {
    let degrees = &mut degrees[..xs.len()];
    if !function.curve().is_some_and(|curve| common_degrees(degrees, curve.kind, curve.params, xs)) {
        degrees.iter_mut().zip(xs).for_each(|(degree, &x)| *degree = function.degree(x));
    } else if function.inverted || function.height != 1.0 {
        degrees.iter_mut().for_each(|degree| *degree = function.shown(*degree));
    }
}

/// Fills `degrees` if the kind has a loop of its own, and says whether it has.
#[multiversion(targets = "simd")]
fn common_degrees(degrees: &mut [f64], kind: Kind, params: [f64; 4], xs: &[f64]) -> bool {
    specialised!(kind, Kind => {
        for (degree, &x) in degrees.iter_mut().zip(xs) {
            *degree = (kind.spec().degree)(&params, x);
        }
        true
    }, else false; Gaussian Bell Sigmoid SShape ZShape PiShape Rectangle Concave GaussianProduct Spike
        SigmoidProduct SigmoidDifference)
}

/// The point at which a monotonic set has each level. Where the level is zero it may be anything.
pub fn inverses(points: &mut [f64], function: &Function, levels: &[f64]) {
    let curve = function.curve().filter(|_| !function.inverted && function.height == 1.0);
    if !curve.is_some_and(|curve| common_inverses(points, curve.kind, curve.params, levels)) {
        columns::each_above_zero(levels, |row, level| points[row] = function.inverse(level).unwrap_or(f64::NAN));
    }
}

/// Fills `points` if the kind has a loop, and says so.
#[multiversion(targets = "simd")]
fn common_inverses(points: &mut [f64], kind: Kind, params: [f64; 4], levels: &[f64]) -> bool {
    specialised!(kind, Kind => {
        let Some(inverse) = kind.spec().inverse else { return false };
        for (point, &level) in points.iter_mut().zip(levels) {
            *point = inverse(&params, level.min(1.0));
        }
        true
    }, else false; Ramp Sigmoid SShape ZShape Concave Arc)
}
