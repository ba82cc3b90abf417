//! Polynomials on 0 to 1 in Bernstein form.
//!
//! In this form a polynomial lies between its least and greatest coefficient, so comparing two
//! curves over a whole interval takes one subtraction. Its area is the coefficients' mean.

use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::LazyLock;

use crate::runtime::model::{greater, lesser, math};

const DEGREE: usize = 8;
/// How many values determine a polynomial.
pub const NODE_COUNT: usize = DEGREE + 1;

/// One number for each node, or for each coefficient.
pub type Values = [f64; NODE_COUNT];

/// Where a curve is sampled to fit it: the Chebyshev points, with both ends.
pub static NODES: LazyLock<Values> =
    LazyLock::new(|| from_fn(|i| (1.0 - math::cos(PI * i as f64 / DEGREE as f64)) / 2.0));

/// For each node, the coefficients of the polynomial that is 1 there and 0 at the other nodes.
static LAGRANGE: LazyLock<[Values; NODE_COUNT]> = LazyLock::new(|| {
    from_fn(|own| {
        let others = (0..NODE_COUNT).filter(|&other| other != own);
        others.zip(1..).fold([1.0; NODE_COUNT], |product, (other, degree)| {
            let [first, last] = [0.0, 1.0].map(|t| (t - NODES[other]) / (NODES[own] - NODES[other]));
            from_fn(|k| {
                let share = k as f64 / f64::from(degree);
                (1.0 - share) * first * product[k] + share * last * product[k.saturating_sub(1)]
            })
        })
    })
});

#[derive(Clone, Copy, Debug)]
pub struct Polynomial(Values);

impl Polynomial {
    pub const ZERO: Self = Self([0.0; NODE_COUNT]);
    pub const ONE: Self = Self([1.0; NODE_COUNT]);

    pub fn line(first: f64, last: f64) -> Self {
        Self(from_fn(|k| first + (last - first) * (k as f64 / DEGREE as f64)))
    }

    /// The polynomial with these values at the [`NODES`], unless they suggest that it misses the
    /// curve between them by more than `tolerance`.
    pub fn fit(values: Values, tolerance: f64) -> Option<Self> {
        Self::is_smooth(values, tolerance).then(|| Self::through(values))
    }

    /// Whether values at the [`NODES`] suggest that one polynomial follows their curve to within `tolerance`.
    pub fn is_smooth(values: Values, tolerance: f64) -> bool {
        // The two highest Chebyshev coefficients. For a smooth curve, those left out are far smaller.
        let (mut highest, mut second) = (0.0, 0.0);
        for (i, (value, t)) in values.iter().zip(*NODES).enumerate() {
            let weight = if i % 2 == 0 { 1.0 } else { -1.0 } * if i % DEGREE == 0 { 0.5 } else { 1.0 };
            highest += weight * value;
            second += weight * value * 2.0 * (1.0 - 2.0 * t);
        }
        (highest.abs() + second.abs()) / DEGREE as f64 <= tolerance
    }

    /// The polynomial with these values at the [`NODES`].
    pub fn through(values: Values) -> Self {
        // Working from the first value keeps a level curve exactly level.
        let parts = LAGRANGE.iter().zip(values);
        let rise = parts.fold(Self::ZERO, |sum, (basis, value)| sum.plus(&Self(*basis), value - values[0]));
        rise.plus(&Self::ONE, values[0])
    }

    /// This polynomial plus a multiple of another.
    pub fn plus(&self, other: &Self, factor: f64) -> Self {
        Self(from_fn(|k| self.0[k] + factor * other.0[k]))
    }

    /// The values at 0 and at 1.
    pub fn ends(&self) -> [f64; 2] {
        [self.0[0], self.0[DEGREE]]
    }

    /// A number that no value of the polynomial is below.
    pub fn lower_bound(&self) -> f64 {
        self.0.into_iter().fold(f64::INFINITY, lesser)
    }

    /// A number that no value of the polynomial is above.
    pub fn upper_bound(&self) -> f64 {
        self.0.into_iter().fold(f64::NEG_INFINITY, greater)
    }

    /// The parts left and right of `t`, each stretched over 0 to 1, by de Casteljau's algorithm.
    pub fn split(&self, t: f64) -> [Self; 2] {
        let (mut left, mut right) = (self.0, self.0);
        for (round, first) in left.iter_mut().enumerate().skip(1) {
            for k in 0..NODE_COUNT - round {
                right[k] += t * (right[k + 1] - right[k]);
            }
            *first = right[0];
        }
        [Self(left), Self(right)]
    }

    pub fn at(&self, t: f64) -> f64 {
        self.split(t)[1].0[0]
    }

    /// The integral from 0 to 1.
    pub fn area(&self) -> f64 {
        self.0.iter().sum::<f64>() / NODE_COUNT as f64
    }

    /// The first moment about ½.
    pub fn moment(&self) -> f64 {
        let pairs = (0..DEGREE / 2).map(|k| (self.0[DEGREE - k] - self.0[k]) * (DEGREE / 2 - k) as f64);
        pairs.sum::<f64>() / (NODE_COUNT * (NODE_COUNT + 1)) as f64
    }

    /// A point where the polynomial is 0, given that its ends lie on opposite sides of 0.
    ///
    /// This is the Illinois variant of false position, which finds a line's root in one step.
    pub fn root(&self) -> f64 {
        let [first, last] = self.ends();
        let (mut older, mut newer) = ((0.0, first), (1.0, last));
        for _ in 0..40 {
            let t = older.0 + (newer.0 - older.0) * (older.1 / (older.1 - newer.1));
            let value = self.at(t);
            older = if (value < 0.0) == (newer.1 < 0.0) { (older.0, older.1 / 2.0) } else { newer };
            newer = (t, value);
            if value.abs() <= 4.0 * f64::EPSILON * (last - first).abs() {
                break;
            }
        }
        newer.0
    }
}
