//! Concluded sets that are narrower than the samples, in the engine and in generated code.

use fuzzyforge::Engine;
use rand::RngExt;
use serde_json::{Value, json};

use crate::agreement::same_every_way;
use crate::cli::Folder;
use crate::generated_programs::agree;
use crate::support::{assert_near, engine, load, saved, with};

const METHODS: [&str; 5] = ["Centroid", "Bisector", "MeanOfMaxima", "SmallestOfMaxima", "LargestOfMaxima"];

fn singleton(value: f64) -> Value {
    json!({ "Type": "Singleton", "Value": value, "Tolerance": 0 })
}

fn triangle(peak: f64, reach: f64) -> Value {
    json!({ "Type": "Triangle", "Left": peak - reach, "Peak": peak, "Right": peak + reach })
}

fn gaussian(center: f64, sigma: f64) -> Value {
    json!({ "Type": "Gaussian", "Center": center, "Sigma": sigma })
}

/// An output from 0 to 1000, whose samples are 5 apart. Each of its sets has an input that is its rule's strength.
fn preset(method: &str, functions: &[Value]) -> Value {
    let up = json!([{ "Name": "Up", "Function": { "Type": "Ramp", "Foot": 0, "Shoulder": 1 } }]);
    let each = |make: &dyn Fn(usize) -> Value| (0..functions.len()).map(make).collect::<Value>();
    json!({
        "SchemaVersion": 102,
        "Settings": { "DefuzzificationMethod": method, "SampleCount": 201 },
        "Inputs": each(&|at| json!({ "Name": format!("X{at}"), "Range": { "Min": 0, "Max": 1 }, "Sets": up })),
        "Outputs": [{ "Name": "Y", "Range": { "Min": 0, "Max": 1000 },
            "Sets": each(&|at| json!({ "Name": format!("S{at}"), "Function": functions[at] })) }],
        "Rules": each(&|at| format!("IF X{at} IS Up THEN Y IS S{at}").into())
    })
}

fn result(engine: &Engine, strengths: &[f64]) -> f64 {
    engine.trace(strengths).unwrap().outputs()[0]
}

#[test]
fn singletons_between_the_samples_count_under_every_method() {
    for (method, expected) in METHODS.into_iter().zip([0.75 * 12.0 + 0.25 * 900.0, 12.0, 12.0, 12.0, 12.0]) {
        let engine = engine(&preset(method, &[singleton(12.0), singleton(900.0)]));
        assert_near(result(&engine, &[0.75, 0.25]), expected, 1e-9);
    }
    let tied = engine(&preset("MeanOfMaxima", &[singleton(12.0), singleton(13.0), singleton(1000.0)]));
    assert_near(result(&tied, &[0.5; 3]), 1025.0 / 3.0, 1e-9);
}

#[test]
fn a_singleton_beside_a_wide_set_weighs_the_same_on_and_off_the_samples() {
    let [on, off] = [100.0, 100.01].map(|at| engine(&preset("Centroid", &[singleton(at), triangle(700.0, 200.0)])));
    for strengths in [[1.0, 0.0], [1.0, 0.01], [0.5, 0.5], [0.0, 1.0]] {
        assert_near(result(&off, &strengths), result(&on, &strengths), 2.5);
    }
}

#[test]
fn narrow_sets_alone_or_among_wide_ones_give_nearly_the_continuous_result() {
    let mut random = rand_pcg::Pcg64Mcg::new(7);
    for case in 0..200 {
        let mut function = |widths: std::ops::Range<f64>| {
            let (at, width) = (random.random_range(0.0..1000.0), 10f64.powf(random.random_range(widths)));
            match random.random_range(0..3) {
                0 => triangle(at, width),
                1 => gaussian(at, width / 2.0),
                _ => json!({ "Type": "Rectangle", "Left": at - width, "Right": at + width }),
            }
        };
        let last = if case % 2 == 0 { -2.0..0.5 } else { 2.0..2.5 };
        let preset = preset(METHODS[case % 5], &[function(-2.0..0.5), function(-1.0..1.2), function(last)]);
        let (implication, aggregation) =
            [("Clip", "Maximum"), ("Scale", "Sum"), ("Clip", "ProbabilisticSum")][case % 3];
        let preset = with(with(preset, "/Settings/Implication", implication), "/Settings/Aggregation", aggregation);
        let (usual, exact) = (engine(&preset), engine(&with(preset.clone(), "/Settings/Sampling", "Exact")));
        let rows = [[1.0, 0.0, 0.0], [0.9, 0.4, 0.0], [0.3, 0.7, 0.01], [0.8, 0.2, 0.5]].map(Vec::from);
        same_every_way(&usual, &rows, &mut usual.scratch()).unwrap();
        for row in &rows {
            let (got, expected) = (result(&usual, row), result(&exact, row));
            assert!((got - expected).abs() < 10.0, "got {got}, not {expected}, at {row:?} of {preset}");
        }
    }
}

fn narrow_bands() -> Value {
    let preset = preset("Centroid", &[triangle(12.0, 1.0), triangle(903.0, 1.0)]);
    let preset = with(preset, "/Outputs/0/Sets/0/LowerFunction", triangle(12.0, 0.5));
    with(with(preset, "/Outputs/0/Sets/1/LowerFunction", triangle(903.0, 0.5)), "/SchemaVersion", 103)
}

#[test]
fn narrow_type_2_sets_count() {
    let interval = engine(&narrow_bands()).trace(&[1.0, 1.0]).unwrap().interval(0).unwrap();
    assert_near(*interval.start(), (2.0 * 12.0 + 903.0) / 3.0, 0.5);
    assert_near(*interval.end(), (12.0 + 2.0 * 903.0) / 3.0, 0.5);
}

#[test]
fn only_a_stated_sampling_misses_a_set_and_saving_keeps_the_difference() {
    let usual = preset("Centroid", &[singleton(12.0), singleton(900.0)]);
    let stated = with(usual.clone(), "/Settings/Sampling", "Ends");
    let own = with(usual.clone(), "/Outputs/0/Sampling", "Ends");
    for (preset, expected, version) in [(&usual, 456.0, 2), (&stated, 900.0, 102), (&own, 900.0, 102)] {
        let again = saved(&load(preset));
        assert_eq!((result(&engine(&again), &[0.5, 0.5]), &again["SchemaVersion"]), (expected, &json!(version)));
    }
    let folder = Folder::new().with("a.json", usual.to_string());
    folder.run("eval a.json X0=0.5 X1=0.5").prints("Y = 456\n");
    assert_eq!(folder.run("eval a.json X0=0.5 X1=0.5 --samples 201").stdout, "Y = 900\n");
}

#[test]
fn sets_that_the_samples_measure_well_keep_the_plain_grid() {
    for method in METHODS {
        let usual = preset(method, &[triangle(0.0, 130.0), gaussian(333.0, 40.0), singleton(900.0)]);
        let engines = [engine(&usual), engine(&with(usual, "/Settings/Sampling", "Ends"))];
        let [usual, plain] = engines.map(|engine| result(&engine, &[0.3, 0.9, 0.6]));
        assert_eq!(usual, plain);
    }
}

#[test]
fn generated_code_has_the_same_samples() {
    let rows = vec![vec![0.99, 0.01, 0.0], vec![0.5, 0.5, 0.5], vec![0.2, 0.9, 0.05], vec![0.0; 3]];
    let mixed = [singleton(12.0), gaussian(903.0, 0.3), triangle(400.0, 300.0)];
    let mut trials: Vec<_> = METHODS.into_iter().map(|method| (preset(method, &mixed), rows.clone())).collect();
    let summed = with(trials[0].0.clone(), "/Settings/Aggregation", "ProbabilisticSum");
    // So many samples leave no room for a table of degrees.
    trials.push((with(summed.clone(), "/Settings/SampleCount", 3000), rows.clone()));
    trials.extend([(summed, rows), (narrow_bands(), vec![vec![1.0, 1.0], vec![0.2, 0.7]])]);
    assert_near(result(&engine(&trials[0].0), &[1.0, 0.0, 0.0]), 12.0, 1e-9);
    agree(&trials);
}
