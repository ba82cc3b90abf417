//! Columns of numbers, one for each row of a block, and the operators over them.
//!
//! Each loop is compiled for several instruction sets, and the widest that the processor has is
//! chosen at run time. Every one does the same operations on each number, with none fused or
//! reordered, so the choice never shows in a result.

use std::ops::{Deref, DerefMut};

use multiversion::multiversion;

use super::program::Joint;
use crate::runtime::model::{Hedge, SNorm};

/// Rows in a full block: enough to hide the cost of starting a loop, and few enough that a small
/// system's columns stay in the nearest cache.
pub const ROWS: usize = 128;

/// One number for each row. A loop stops at the shortest slice that it is given.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Column([f64; ROWS]);

impl Default for Column {
    fn default() -> Self {
        Self([0.0; ROWS])
    }
}

impl Deref for Column {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl DerefMut for Column {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

/// Repeats a loop for each operator of a kind. Within each copy the operator is a constant, so its
/// `match` folds away and leaves arithmetic that the compiler can vectorise.
macro_rules! specialised {
    ($name:ident: TNorm => $body:expr) => {
        specialised!($name, TNorm => $body; Minimum Product BoundedDifference EinsteinProduct HamacherProduct
            DrasticProduct NilpotentMinimum)
    };
    ($name:ident: SNorm => $body:expr) => {
        specialised!($name, SNorm => $body; Maximum ProbabilisticSum BoundedSum Sum EinsteinSum HamacherSum
            DrasticSum NilpotentMaximum)
    };
    ($name:ident: Hedge => $body:expr) => {
        specialised!($name, Hedge => $body; Not Very Somewhat Extremely Seldom Any)
    };
    ($name:ident, $kind:ident => $body:expr $(, else $otherwise:expr)?; $($variant:ident)+) => {
        match $name {
            $($crate::runtime::model::$kind::$variant => {
                let $name = $crate::runtime::model::$kind::$variant;
                $body
            })+
            $(_ => $otherwise,)?
        }
    };
}
pub(super) use specialised;

/// Returns `value`, with −0 as 0. Where a loop may store what it has just loaded, the compiler would
/// otherwise use a masked store, which is many times slower on AMD's processors.
#[inline(always)]
pub fn unmasked(value: f64) -> f64 {
    value + 0.0
}

/// Joins each of `degrees` with its match in `others`.
#[multiversion(targets = "simd")]
pub fn join(degrees: &mut [f64], joint: Joint, others: &[f64]) {
    let pairs = degrees.iter_mut().zip(others);
    match joint {
        Joint::And(and) => specialised!(and: TNorm => for (degree, &other) in pairs {
            *degree = unmasked(Joint::And(and).apply(*degree, other));
        }),
        Joint::Or(or) => specialised!(or: SNorm => for (degree, &other) in pairs {
            *degree = unmasked(or.apply(*degree, other));
        }),
    }
}

#[multiversion(targets = "simd")]
pub fn hedge(degrees: &mut [f64], hedge: Hedge) {
    specialised!(hedge: Hedge => for degree in degrees {
        *degree = hedge.apply(*degree);
    });
}

/// Merges `weight` times each strength into its level, in the rows where that is above zero.
#[multiversion(targets = "simd")]
pub fn merge(levels: &mut [f64], merge: SNorm, strengths: &[f64], weight: f64) {
    specialised!(merge: SNorm => for (level, &strength) in levels.iter_mut().zip(strengths) {
        let merged = merge.apply(*level, strength * weight);
        *level = unmasked(if strength * weight > 0.0 { merged } else { *level });
    });
}

/// Calls `visit` for each row whose level is above zero. They are marked in a word first, because a
/// test for each row would be a branch that the processor cannot foresee.
#[inline(always)]
pub fn each_above_zero(levels: &[f64], mut visit: impl FnMut(usize, f64)) {
    const WORD: usize = u64::BITS as usize;
    for (word, levels) in levels.chunks(WORD).enumerate() {
        let mut marks = marks_above_zero(levels);
        while marks != 0 {
            let bit = marks.trailing_zeros() as usize;
            visit(word * WORD + bit, levels[bit]);
            marks &= marks - 1;
        }
    }
}

#[multiversion(targets = "simd")]
fn marks_above_zero(levels: &[f64]) -> u64 {
    levels.iter().enumerate().fold(0, |marks, (bit, &level)| marks | u64::from(level > 0.0) << bit)
}
