//! One compiled input: gives each of its sets' degrees once, for all rules to share.
//!
//! Most input sets are triangles, trapezoids and ramps, and all three are trapezoids if a corner
//! may lie at infinity. One formula without branches then serves them all, on a row or a column.

use multiversion::multiversion;

use super::columns::Column;
use super::shapes;
use crate::runtime::model::{Bound, Function, Kind, Range, System, Variable, greater, lesser};

/// The most sets for which working out every degree beats a test that cannot be foreseen.
const FEW_SETS: usize = 16;

#[derive(Debug)]
pub struct Input {
    pub name: String,
    /// The input's value until one is given.
    pub default: f64,
    /// The range, if values are clamped to it.
    limits: Option<Range>,
    /// The sound sets, each with its slot among the degrees.
    trapezoids: Vec<(usize, Trapezoid)>,
    others: Vec<(usize, Function)>,
}

#[derive(Clone, Copy, Debug)]
struct Trapezoid {
    /// The corners from left to right.
    corners: [f64; 4],
    height: f64,
}

impl Input {
    /// A system's inputs, each with one of the two curves of its sets.
    pub fn all_of(system: &System, bound: Bound) -> Vec<Self> {
        let mut slots = 0;
        let input = |input: &Variable| {
            slots += input.sets.len();
            Self::new(input, slots - input.sets.len(), bound)
        };
        system.inputs.iter().map(input).collect()
    }

    fn new(variable: &Variable, first_slot: usize, bound: Bound) -> Self {
        let (mut trapezoids, mut others) = (Vec::new(), Vec::new());
        for (slot, set) in (first_slot..).zip(&variable.sets).filter(|(_, set)| set.function.is_drawable()) {
            match Trapezoid::of(set.function.bound(bound)) {
                Some(trapezoid) => trapezoids.push((slot, trapezoid)),
                None => others.push((slot, set.function.bound(bound).clone())),
            }
        }
        let limits = (variable.clamp && variable.range.is_sound()).then_some(variable.range);
        Self { name: variable.name.clone(), default: variable.default, limits, trapezoids, others }
    }

    /// The value that is used in place of `given`.
    #[inline]
    pub fn limit(&self, given: f64) -> f64 {
        self.limits.map_or(given, |range| range.clamp(given))
    }

    /// Puts the sets' degrees at `x` in their slots, which start at zero.
    #[inline(always)]
    pub fn fuzzify(&self, x: f64, degrees: &mut [f64]) {
        let are_few = self.trapezoids.len() <= FEW_SETS;
        for (slot, trapezoid) in &self.trapezoids {
            if are_few || (trapezoid.corners[0] <= x) & (x <= trapezoid.corners[3]) {
                degrees[*slot] = trapezoid.degree(x);
            }
        }
        for (slot, function) in &self.others {
            degrees[*slot] = function.degree(x);
        }
    }

    /// Fills the column of each sound set, which are the only ones that rules read.
    pub fn fuzzify_column(&self, xs: &[f64], degrees: &mut [Column]) {
        for &(slot, trapezoid) in &self.trapezoids {
            trapezoid_degrees(&mut degrees[slot], trapezoid, xs);
        }
        for (slot, function) in &self.others {
            shapes::degrees(&mut degrees[*slot], function, xs);
        }
    }
}

impl Trapezoid {
    fn of(function: &Function) -> Option<Self> {
        const FAR: f64 = f64::INFINITY;
        let curve = function.curve().filter(|_| !function.inverted)?;
        let corners = match (curve.kind, curve.params) {
            (Kind::Trapezoid, corners) => corners,
            (Kind::Triangle, [left, peak, right, _]) => [left, peak, peak, right],
            (Kind::Ramp, [foot, shoulder, ..]) if foot < shoulder => [foot, shoulder, FAR, FAR],
            (Kind::Ramp, [foot, shoulder, ..]) => [-FAR, -FAR, shoulder, foot],
            _ => return None,
        };
        Some(Self { corners, height: function.height })
    }

    /// The degree at `x`, to the last bit what the shape's own formula gives.
    #[inline(always)]
    fn degree(self, x: f64) -> f64 {
        let [a, b, c, d] = self.corners;
        self.degree_on(lesser(capped((x - a) / (b - a)), capped((d - x) / (d - c))))
    }

    /// The degree at `x` with one division, which is quicker down a column and slower for one value.
    #[inline(always)]
    fn degree_in_column(self, x: f64) -> f64 {
        let [a, b, c, d] = self.corners;
        let (run, width) = if x < b { (x - a, b - a) } else { (d - x, d - c) };
        self.degree_on(capped(run / width))
    }

    #[inline(always)]
    fn degree_on(self, side: f64) -> f64 {
        self.height * greater(side, 0.0)
    }
}

/// Caps a side at 1. The NaN of a vertical edge or an endless plateau counts as 1.
#[inline(always)]
fn capped(side: f64) -> f64 {
    if side < 1.0 { side } else { 1.0 }
}

#[multiversion(targets = "simd")]
fn trapezoid_degrees(degrees: &mut [f64], trapezoid: Trapezoid, xs: &[f64]) {
    for (degree, &x) in degrees.iter_mut().zip(xs) {
        *degree = trapezoid.degree_in_column(x);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::Shape;

    #[test]
    fn a_trapezoid_gives_the_very_degrees_of_the_shape() {
        let places = [-0.7, 0.1, 0.3, 1e100];
        let mut compared = 0;
        for kind in [Kind::Triangle, Kind::Trapezoid, Kind::Ramp] {
            for choice in 0..256 {
                let function = Function::from(Shape::new(kind, &[0, 2, 4, 6].map(|shift| places[choice >> shift & 3])));
                let Some(trapezoid) = Trapezoid::of(&function).filter(|_| function.is_drawable()) else { continue };
                let near = places.into_iter().flat_map(|x| [x.next_down(), x, x.next_up(), x + 0.13]);
                for x in near.chain([f64::MIN, f64::MAX]) {
                    assert_eq!(trapezoid.degree(x).to_bits(), function.degree(x).to_bits(), "{function:?} at {x}");
                    assert_eq!(trapezoid.degree_in_column(x).to_bits(), trapezoid.degree(x).to_bits());
                    compared += 1;
                }
            }
        }
        assert!(compared > 1000);
    }
}
