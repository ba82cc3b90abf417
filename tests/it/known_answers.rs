//! The presets and the sample of each format version give known values.

use fuzzyforge::{Engine, System};

use crate::support::{assert_near, in_repository, saved};

fn turret(name: &str, rows: &[(&[f64], f64)]) {
    let engine = Engine::new(&System::load(in_repository(&format!("presets/turret/{name}.json"))).unwrap());
    assert_eq!(engine.diagnostics(), []);
    for (inputs, expected) in rows {
        // The reference values have three decimals.
        assert_near(engine.trace(inputs).unwrap().outputs()[0], *expected, 0.0005);
    }
}

#[test]
fn radar_assessment() {
    turret(
        "RadarAssessment",
        &[(&[3200.0, 0.0], 0.190), (&[3200.0, 1200.0], 0.567), (&[1200.0, 500.0], 0.680), (&[100.0, 0.0], 0.870)],
    );
}

#[test]
fn tracking_control() {
    for (error, speed) in [(0.0, 1.833), (10.0, 3.061), (35.0, 4.167), (90.0, 6.315), (180.0, 6.433)] {
        turret("TrackingControl", &[(&[1000.0, error], speed)]);
    }
}

#[test]
fn fire_control() {
    turret(
        "FireControl",
        &[
            (&[0.0, 1.0, 0.0], 0.873),
            (&[5.0, 0.8, 0.3], 0.747),
            (&[0.0, 0.6, 0.0], 0.621),
            (&[14.0, 0.9, 0.1], 0.543),
            (&[0.0, 0.9, 0.7], 0.389),
            (&[90.0, 1.0, 0.0], 0.167),
        ],
    );
}

/// Checks that a sample opens whole, and what it gives for its default inputs.
fn sample(name: &str, strengths: &[f64], outputs: &[f64]) {
    let path = in_repository(&format!("tests/samples/{name}"));
    let system = System::load(&path).unwrap();
    assert_eq!(saved(&system), serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap());
    let engine = Engine::new(&system);
    assert_eq!(engine.diagnostics(), []);
    let trace = engine.trace(&engine.default_inputs()).unwrap();
    for (got, expected) in [(trace.strengths(), strengths), (trace.outputs(), outputs)] {
        assert_eq!(got.len(), expected.len());
        got.iter().zip(expected).for_each(|(got, expected)| assert_near(*got, *expected, 1e-12));
    }
}

#[test]
fn the_schema_2_sample() {
    let (mild, rising) = ((-0.5f64).exp(), 1.0 - (-1f64).exp());
    let fan = (2.0 * (0.6 + mild) + 6.0 * 0.5 + 10.0 * 2.0 * rising) / (0.6 + mild + 0.5 + 2.0 * rising);
    sample("preset-2.json", &[0.6, 0.5, mild, rising, rising, 0.0], &[fan]);
}

#[test]
fn the_schema_102_sample() {
    let strengths = [0.125, 0.375, 0.75, 0.75, (-1f64).exp(), 0.25, (-2f64).exp(), 0.5, 0.25, 0.2];
    sample("preset-102.json", &strengths, &[3.0, (0.125 * 9.0 + 0.375 * 6.0) / 0.5]);
}

#[test]
fn the_schema_103_sample() {
    // Seven and Step both stand for 7, and merge at 0.8. The left ends are 0, 2, 4 and 6.
    sample("preset-103.json", &[0.6, 0.8, 0.0, 0.2, 0.0, 0.6], &[7.0 * 0.8, 3.0]);
}
