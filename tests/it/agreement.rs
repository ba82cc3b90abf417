//! Every way of evaluating agrees with the naive evaluator on generated systems.

use std::cell::{Cell, RefCell};

use fuzzyforge::{Engine, Scratch};
use proptest::prelude::*;

use crate::generate::{Case, for_all, schema_2, schema_102, schema_103};
use crate::{naive, support};

/// Sums of a few hundred samples differ only by rounding.
const SAMPLED: f64 = 1e-9;
/// What the manual promises of a continuous result, as a fraction of the range.
const CONTINUOUS: f64 = 1e-6;

/// Each row gives the same bits alone, traced and in a batch.
pub fn same_every_way(engine: &Engine, rows: &[Vec<f64>], scratch: &mut Scratch) -> Result<(), TestCaseError> {
    // A NaN's sign means nothing.
    let bits = |values: &[f64]| Vec::from_iter(values.iter().map(|value| (!value.is_nan()).then(|| value.to_bits())));
    // A very short batch would be done a row at a time.
    let (copies, width) = (8usize.div_ceil(rows.len()), engine.output_names().len());
    let (mut batch, mut alone) = (vec![0.0; copies * rows.len() * width], vec![0.0; width]);
    engine.evaluate_batch(&rows.concat().repeat(copies), &mut batch, scratch).unwrap();
    let (fell_back_in_batch, mut fell_back) = (scratch.fallbacks(), 0);
    for (row, batch) in rows.iter().zip(batch.chunks(width)) {
        engine.evaluate(row, &mut alone, scratch).unwrap();
        fell_back += scratch.fallbacks();
        prop_assert_eq!(bits(batch), bits(&alone), "{:?} in a batch, {:?} alone, at {:?}", batch, alone, row);
        prop_assert_eq!(bits(engine.trace(row).unwrap().outputs()), bits(&alone));
    }
    prop_assert_eq!(fell_back_in_batch, copies * fell_back);
    Ok(())
}

pub fn agree(cases: u32, strategy: impl Strategy<Value = Case>) {
    let (compared, undecided) = (Cell::new(0), Cell::new(0));
    // One scratch serves every engine, so whatever one leaves in it would show.
    let scratch = RefCell::new(Scratch::default());
    for_all(cases, strategy, |Case { system, rows }| {
        let preset = system.to_json(103);
        let (engine, width, scratch) = (support::engine(&preset), system.outputs.len(), &mut *scratch.borrow_mut());
        // A weighted average may hold a set's continuous centroid.
        let sampled = (0..width).map(|at| system.method_of(at)).all(|m| m.uses_curve() && m.sampling != "Exact");
        let tolerance = if sampled { SAMPLED } else { CONTINUOUS };
        same_every_way(&engine, &rows, scratch)?;
        for row in &rows {
            let Some(expected) = naive::evaluate(&system, row, tolerance) else {
                undecided.set(undecided.get() + 1);
                continue;
            };
            compared.set(compared.get() + 1);
            let (mut plain, trace) = (vec![0.0; width], engine.trace(row).unwrap());
            engine.evaluate(row, &mut plain, scratch).unwrap();
            let agrees = (0..width).all(|at| expected.agrees(&system, at, plain[at], tolerance));
            prop_assert!(agrees, "got {plain:?}, not {expected:?} from {preset}");
            prop_assert_eq!(scratch.fallbacks(), expected.fell_back, "{:?} from {}", expected, preset);
            prop_assert_eq!(trace.inputs(), &expected.inputs);
            prop_assert_eq!(trace.strengths().len(), expected.strengths.len());
            let same = trace.strengths().iter().zip(&expected.strengths).all(|(a, b)| (a - b).abs() < SAMPLED);
            prop_assert!(same, "got {:?}, not {expected:?} from {preset}", trace.strengths());
        }
        Ok(())
    });
    assert!(undecided.get() * 10 < compared.get(), "{undecided:?} rows had no firm answer, and {compared:?} had");
}

pub fn exact(strategy: impl Strategy<Value = Case>, methods: &'static [&'static str]) -> impl Strategy<Value = Case> {
    (strategy, proptest::sample::select(methods)).prop_map(|(mut case, defuzzifier)| {
        let own = case.system.outputs.iter_mut().filter_map(|output| output.method.as_mut());
        for method in own.chain([&mut case.system.method]).filter(|method| method.uses_curve()) {
            (method.sampling, method.defuzzifier) = ("Exact", defuzzifier);
        }
        case.rows.truncate(1);
        case
    })
}

#[test]
fn schema_2_systems() {
    agree(600, schema_2());
}

#[test]
fn schema_102_systems() {
    agree(600, schema_102());
}

#[test]
fn schema_103_systems() {
    agree(900, schema_103());
    agree(120, exact(schema_103(), &["Centroid", "Bisector"]));
}

#[test]
fn exact_centroid_and_bisector() {
    agree(250, exact(schema_2(), &["Centroid", "Bisector"]));
}

#[test]
fn exact_centroid_and_bisector_beyond_schema_2() {
    agree(250, exact(schema_102(), &["Centroid", "Bisector"]));
}

#[test]
fn exact_maxima() {
    agree(200, exact(schema_2(), &["MeanOfMaxima", "SmallestOfMaxima", "LargestOfMaxima"]));
}
