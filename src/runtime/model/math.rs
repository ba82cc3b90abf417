//! Standard functions that give the same bits on every platform.
//!
//! Those of `f64` call the platform's library, whose last bit differs between Windows, macOS and Linux. A simulation
//! magnifies that bit until a seeded run is another run. [`exp`] and [`ln`] are ours, because shapes spend their time
//! in them: they have no branches or tables, so a loop over them is vectorised. The rest are the `libm` crate's.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

pub use libm::{
    acos, acosh, asin, asinh, atan, atan2, atanh, cos, cosh, expm1 as exp_m1, hypot, log1p as ln_1p, log2, log10, sin,
    sincos as sin_cos, sinh, tan, tanh,
};

/// Adding this rounds a small number to a whole one, and leaves that in the lowest bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// The first 32 bits of ln 2, so that its product with any exponent is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 21 << 21);
/// The rest of ln 2.
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;

/// e to the power of `x`, to within one unit in the last place.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // Beyond these bounds the result is 0 or infinite. NaN passes through.
    let x = x.clamp(-746.0, 710.0);
    let doublings = (x * LOG2_E + ROUNDER) - ROUNDER;
    let r = (x - doublings * LN_2_HIGH) - doublings * LN_2_LOW;
    // These are the terms of Taylor's series from the square on.
    let tail = polynomial(r, const { reciprocal_factorials() });
    // One power of two could not reach the subnormal numbers, nor the largest.
    let half = (doublings * 0.5 + ROUNDER) - ROUNDER;
    (1.0 + (r + r * r * tail)) * power_of_two(half) * power_of_two(doublings - half)
}

/// The natural logarithm, to within one unit in the last place.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const LIFT: f64 = (1u64 << 54) as f64;
    let (normal, bias) = if x < f64::MIN_POSITIVE { (x * LIFT, 1023.0 + 54.0) } else { (x, 1023.0) };
    // The number is split into a power of two and a factor from √½ to √2.
    let shifted = normal.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let doublings = f64::from_bits(ROUNDER.to_bits() | shifted >> 52) - (ROUNDER + bias);
    let f = f64::from_bits((shifted << 12 >> 12) + FRAC_1_SQRT_2.to_bits()) - 1.0;
    // ln(1 + f) is 2 (s + s³/3 + s⁵/5 + …), and 2s is f − sf.
    let s = f / (2.0 + f);
    let tail = s * s * polynomial(s * s, const { twice_odd_reciprocals() });
    let logarithm = doublings * LN_2_HIGH + (f - (s * (f - tail) - doublings * LN_2_LOW));
    let otherwise = if x == 0.0 {
        f64::NEG_INFINITY
    } else if x > 0.0 {
        x
    } else {
        f64::NAN
    };
    if (x > 0.0) & (x < f64::INFINITY) { logarithm } else { otherwise }
}

/// `base` to any power, with C's results for negative bases and infinities.
#[inline]
pub fn pow(base: f64, exponent: f64) -> f64 {
    // Squares are common, and `libm` misses some powers of ten by a step, which would spoil rounding to them.
    let is_power_of_ten = base == 10.0 && exponent.abs() <= 22.0 && exponent.fract() == 0.0;
    if exponent == 2.0 || is_power_of_ten { powi(base, exponent as i32) } else { libm::pow(base, exponent) }
}

/// `base` to a whole power, by repeated squaring.
#[inline]
pub fn powi(base: f64, exponent: i32) -> f64 {
    let (mut product, mut square, mut bits) = (1.0, base, exponent.unsigned_abs());
    while bits > 0 {
        product *= if bits & 1 == 0 { 1.0 } else { square };
        (square, bits) = (square * square, bits >> 1);
    }
    if exponent < 0 { 1.0 / product } else { product }
}

/// 2 to a whole power from −1022 to 1023.
#[inline(always)]
fn power_of_two(exponent: f64) -> f64 {
    f64::from_bits((exponent + (ROUNDER + 1023.0)).to_bits() << 52)
}

/// The polynomial with these coefficients, lowest first. Estrin's pairs keep the chain of dependent steps short.
#[inline(always)]
fn polynomial(x: f64, c: [f64; 12]) -> f64 {
    let (square, fourth) = (x * x, (x * x) * (x * x));
    let cubic = |at: usize| (c[at] + c[at + 1] * x) + (c[at + 2] + c[at + 3] * x) * square;
    (cubic(0) + cubic(4) * fourth) + cubic(8) * (fourth * fourth)
}

/// 1/2!, 1/3! and so on.
const fn reciprocal_factorials() -> [f64; 12] {
    let (mut all, mut factorial, mut at) = ([0.0; 12], 1.0, 0);
    while at < all.len() {
        factorial *= (at + 2) as f64;
        (all[at], at) = (1.0 / factorial, at + 1);
    }
    all
}

/// 2/3, 2/5 and so on.
const fn twice_odd_reciprocals() -> [f64; 12] {
    let (mut all, mut at) = ([0.0; 12], 0);
    while at < all.len() {
        (all[at], at) = (2.0 / (2 * at + 3) as f64, at + 1);
    }
    all
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    fn steps_apart(a: f64, b: f64) -> u64 {
        if a == b || (a.is_nan() && b.is_nan()) { 0 } else { a.to_bits().abs_diff(b.to_bits()) }
    }

    /// Numbers of every size and sign, those near the ends of both functions' reach, and those where they change course.
    fn numbers() -> Vec<f64> {
        let mut random = Pcg64::seed_from_u64(1);
        let mut all = vec![0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, f64::MAX, 5e-324];
        for _ in 0..50_000 {
            all.extend([
                f64::from_bits(random.random()),
                random.random_range(-750.0..715.0),
                random.random_range(-2.0..2.0),
            ]);
        }
        let turns = (-1074..1023).flat_map(|it| [(f64::from(it) + 0.5) * LN_2, FRAC_1_SQRT_2 * 2f64.powi(it)]);
        all.extend(turns.flat_map(|turn| [turn.next_down().next_down(), turn.next_down(), turn, turn.next_up()]));
        all
    }

    #[test]
    fn both_are_within_a_step_of_the_platforms() {
        for x in numbers() {
            assert!(steps_apart(exp(x), x.exp()) <= 1, "exp({x:e}) is {:e}", exp(x));
            assert!(steps_apart(ln(x), x.ln()) <= 1, "ln({x:e}) is {:e}", ln(x));
        }
        assert_eq!([exp(0.0), ln(1.0)], [1.0, 0.0]);
    }

    /// Proofs bound a shape by its ends. A bell multiplies a logarithm before it takes the exponential, which would
    /// make much of a dip.
    #[test]
    fn the_logarithm_never_dips_and_the_exponential_by_a_step_at_most() {
        for x in numbers().into_iter().filter(|x| x.is_finite()) {
            assert!(x < 0.0 || ln(x) <= ln(x.next_up()), "{x:e}");
            assert!(exp(x).next_down() <= exp(x.next_up()), "{x:e}");
        }
    }

    #[test]
    fn powers_of_ten_are_exact() {
        for exponent in -22..=22 {
            let written: f64 = format!("1e{exponent}").parse().unwrap();
            assert_eq!([powi(10.0, exponent), pow(10.0, exponent.into())], [written; 2]);
            assert_eq!(log10(written), f64::from(exponent));
        }
    }
}
