//! Interval type-2 systems: inference, faults, and MATLAB's files.

use fuzzyforge::{Engine, System};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::{Case, for_all, schema_102};
use crate::naive::{self, Description, Function, Method};
use crate::support::{assert_mentions, assert_near, engine, fan, in_repository, load, saved, with};

/// A system with upper curves, and the same with lower ones. Its operators have no jumps, where
/// the last digit of a degree could decide the answer.
pub fn bands() -> impl Strategy<Value = (Case, Description)> {
    (schema_102(), vec(prop_oneof![Just(1.0), Just(0.0), 0.1..1.0], 7)).prop_map(|(mut case, shares)| {
        let smooth = |word: &'static str, plain| if word.contains(['D', 'N']) { plain } else { word };
        let reducible = |method: Method| Method {
            defuzzifier: if method.uses_curve() { "Centroid" } else { "WeightedAverage" },
            implication: smooth(method.implication, "Scale"),
            aggregation: smooth(method.aggregation, "Maximum"),
            sampling: "Ends",
            ..method
        };
        let system = &mut case.system;
        (system.and, system.or) = (smooth(system.and, "Product"), smooth(system.or, "Maximum"));
        system.method = reducible(system.method);
        system.rules.truncate(6);
        system.rules.iter_mut().for_each(|rule| rule.operators = None);
        for index in 0..system.outputs.len() {
            let output = &mut system.outputs[index];
            (output.method, output.clamp) = (output.method.map(reducible), None);
            if !system.method_of(index).uses_curve() {
                let output = &mut system.outputs[index];
                for (set, place) in output.sets.iter_mut().zip([0.7, 0.1, 0.4, 0.7, 1.0]) {
                    let numbers = vec![output.min + (output.max - output.min) * place, 0.0];
                    *set = Function { shape: "Singleton", numbers, inverted: false, height: 1.0 };
                }
                let conclusions = system.rules.iter_mut().flat_map(|rule| &mut rule.conclusions);
                conclusions.filter(|clause| clause.variable == index).for_each(|clause| clause.hedges.clear());
            }
        }
        let (mut lower, mut shares) = (system.clone(), shares.into_iter().cycle());
        for (index, variable) in lower.inputs.iter_mut().chain(&mut lower.outputs).enumerate() {
            let is_value = index.checked_sub(system.inputs.len()).is_some_and(|it| !system.method_of(it).uses_curve());
            for (set, share) in variable.sets.iter_mut().zip(&mut shares) {
                match share {
                    _ if is_value => set.numbers[0] -= (1.0 - share) * (variable.max - variable.min) / 4.0,
                    0.0 => *set = Function { shape: "Constant", numbers: vec![0.0], inverted: false, height: 1.0 },
                    _ => set.height *= share,
                }
            }
        }
        (case, lower)
    })
}

pub fn preset(upper: &Description, lower: &Description) -> Value {
    let (mut preset, lower) = (upper.to_json(103), lower.to_json(103));
    for side in ["Inputs", "Outputs"] {
        for (index, variable) in preset[side].as_array_mut().unwrap().iter_mut().enumerate() {
            for (at, set) in variable["Sets"].as_array_mut().unwrap().iter_mut().enumerate() {
                set["LowerFunction"] = lower[side][index]["Sets"][at]["Function"].clone();
            }
        }
    }
    preset
}

#[test]
fn type_reduction_agrees_with_brute_force() {
    let wide = std::cell::Cell::new(0);
    for_all(400, bands(), |(Case { system, rows }, lower)| {
        let engine = engine(&preset(&system, &lower));
        for row in &rows {
            let trace = engine.trace(row).unwrap();
            for (index, expected) in naive::intervals([&lower, &system], row).into_iter().enumerate() {
                let (got, span) =
                    (trace.interval(index).unwrap(), system.outputs[index].max - system.outputs[index].min);
                let Some([left, right]) = expected else { continue };
                let misses = [got.start() - left, got.end() - right, trace.outputs()[index] - (left + right) / 2.0];
                prop_assert!(
                    misses.iter().all(|miss| miss.abs() < 1e-7 * span),
                    "{got:?} for {left} to {right} at {row:?}"
                );
                wide.set(wide.get() + usize::from(right - left > 0.01 * span));
            }
        }
        Ok(())
    });
    assert!(wide.get() > 300, "only {} intervals had any width", wide.get());
}

#[test]
fn a_batch_gives_the_bits_of_its_rows() {
    for_all(300, bands(), |(Case { system, rows }, lower)| {
        let (engine, rows) = (engine(&preset(&system, &lower)), [&rows[..]; 6].concat());
        let mut batch = vec![0.0; rows.len() * system.outputs.len()];
        engine.evaluate_batch(&rows.concat(), &mut batch, &mut engine.scratch()).unwrap();
        let alone = rows.iter().flat_map(|row| engine.trace(row).unwrap().outputs().to_vec());
        for (a, b) in batch.into_iter().zip(alone) {
            prop_assert!(a == b || (a.is_nan() && b.is_nan()), "{a} and {b}");
        }
        Ok(())
    });
}

#[test]
fn equal_curves_give_the_type_1_result() {
    for_all(300, bands(), |(Case { system, rows }, _)| {
        let (plain, doubled) = (engine(&system.to_json(103)), engine(&preset(&system, &system)));
        let results = |engine: &Engine| {
            let mut results = vec![0.0; rows.len() * system.outputs.len()];
            engine.evaluate_batch(&rows.concat(), &mut results, &mut engine.scratch()).unwrap();
            results
        };
        for ((a, b), output) in results(&plain).into_iter().zip(results(&doubled)).zip(system.outputs.iter().cycle()) {
            prop_assert!((a.is_nan() && b.is_nan()) || (a - b).abs() < 1e-9 * (output.max - output.min), "{a} and {b}");
        }
        Ok(())
    });
}

/// The fan, whose sets of `Heat` have lower curves of half the height.
pub fn unsure_fan() -> Value {
    (0..2).fold(with(fan(), "/SchemaVersion", 103), |preset, set| {
        let lower = with(fan()["Inputs"][0]["Sets"][set]["Function"].clone(), "/Height", 0.5);
        with(preset, &format!("/Inputs/0/Sets/{set}/LowerFunction"), lower)
    })
}

#[test]
fn a_weighted_sum_has_the_sums_of_the_ends() {
    let preset = with(
        with(unsure_fan(), "/Settings/DefuzzificationMethod", "WeightedSum"),
        "/Outputs/0/Sets/0/Function/Value",
        -8,
    );
    assert_eq!(engine(&preset).trace(&[2.0]).unwrap().interval(0), Some(-6.0 + 10.0..=-3.0 + 20.0));
}

#[test]
fn what_has_no_type_2_meaning_is_a_diagnostic() {
    let crossing = json!({ "Type": "Triangle", "Left": 2, "Peak": 4, "Right": 6, "Height": 0.6 });
    for (path, value, code, words) in [
        ("/Settings/DefuzzificationMethod", json!("Bisector"), "not-for-type-2", "use Centroid"),
        ("/Settings/Activation", json!({ "Method": "Highest", "Count": 1 }), "not-for-type-2", "use General"),
        ("/Inputs/0/Sets/0/LowerFunction", crossing, "bad-shape", "rises above the upper at"),
        ("/Inputs/0/Sets/0/LowerFunction/Height", json!(2), "bad-shape", "the lower function: Height is 2"),
    ] {
        let engine = Engine::new(&load(&with(unsure_fan(), path, value)));
        assert!(engine.is_partial() && engine.diagnostics()[0].code() == code, "{:?}", engine.diagnostics());
        assert_mentions(&engine.diagnostics()[0].to_string(), &[words]);
    }
}

#[test]
fn the_sample_is_saved_as_it_is_and_needs_schema_103() {
    let path = in_repository("tests/samples/type-2.json");
    let system = System::load(&path).unwrap();
    assert_eq!(saved(&system), serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap());
    assert_eq!(saved(&load(&with(unsure_fan(), "/SchemaVersion", 2)))["SchemaVersion"], 103);
    assert_eq!(Engine::new(&system).diagnostics(), []);
}

fn fis(header: &str, input_sets: &str, output_sets: &str) -> String {
    format!(
        "[System]\nType='sugeno'\nAndMethod='prod'\nDefuzzMethod='wtaver'\n{header}\n[Input1]\nName='x'\nRange=[0 10]\n\
         {input_sets}\n[Output1]\nName='y'\nRange=[0 100]\n{output_sets}\n[Rules]\n1, 1 (1) : 1\n2, 2 (1) : 1\n"
    )
}

pub fn lagged_fis() -> String {
    let sets = "MF1='low':'trapmf',[-9 -5 0 10],[0.8],[0 0.2]\nMF2='high':'gaussmf',[4 10],0.5,[0.25]";
    fis("Version=3.0\nTypeReductionMethod='ekm'", sets, "MF1='a':'constant',[20]\nMF2='b':'linear',[1 70]")
}

#[test]
fn matlab_s_scale_and_lags_give_the_lower_curve() {
    let system = System::from_bytes(lagged_fis().as_bytes()).unwrap();
    let (low, high) = (0.4, (-0.5f64).exp());
    let (least_low, least_high) = (0.8 * (low - 0.2) / 0.8, 0.5 * (high - 0.25) / 0.75);
    let interval = Engine::new(&system).trace(&[6.0]).unwrap().interval(0).unwrap();
    assert_near(*interval.start(), (20.0 * low + 76.0 * least_high) / (low + least_high), 1e-6);
    assert_near(*interval.end(), (20.0 * least_low + 76.0 * high) / (least_low + high), 1e-6);
}

#[test]
fn a_t2fis_has_a_line_for_each_curve_and_intervals_to_conclude() {
    let sets = "MF1U='lowU':'trimf',[-10 0 10 1]\nMF1L='lowL':'trimf',[-10 0 10 0.5]\n\
                MF2U='highU':'trimf',[0 10 20 1]\nMF2L='highL':'trapmf',[5 10 11 12 1]";
    let text = fis("TypeRedMethod='Karnik-Mendel'", sets, "MF1='a':'constant',[10 30]\nMF2='b':'linear',[0 80;2 80]");
    let system = System::from_bytes(text.as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(system.set_names("x")), ["low", "high"]);
    // At 6 the strengths are 0.2 to 0.4 and 0.2 to 0.6.
    let interval = Engine::new(&system).trace(&[6.0]).unwrap().interval(0).unwrap();
    assert_near(*interval.start(), (10.0 * 0.4 + 80.0 * 0.2) / 0.6, 1e-9);
    assert_near(*interval.end(), (30.0 * 0.2 + 92.0 * 0.6) / 0.8, 1e-9);
}
