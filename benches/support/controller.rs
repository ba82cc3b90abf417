//! A 49-rule incremental PI with a filtered rate, and a run of it.

use fuzzyforge::{Design, System};
use serde_json::{Value, json};

use super::systems::full_grid;

pub const STEP: f64 = 0.5;

/// The presets of the whole design and of its fuzzy part, with this defuzzifier.
pub fn presets(defuzzifier: &str) -> [Value; 2] {
    let mut fuzzy: Value = serde_json::from_str(&full_grid(2, 7).to_json()).unwrap();
    fuzzy["Settings"]["DefuzzificationMethod"] = defuzzifier.into();
    let mut whole = fuzzy.clone();
    whole["SchemaVersion"] = 104.into();
    whole["Controller"] = json!({
        "Step": STEP,
        "Inputs": [{ "Name": "Setpoint" }, { "Name": "Measured" }],
        "Parameters": { "ErrorGain": 0.02, "RateGain": 0.4, "OutputGain": 30 },
        "Signals": {
            "X0": "0.5 + ErrorGain * (Setpoint - Measured)",
            "X1": "0.5 - RateGain * rate(lowpass(Measured, 2))",
            "Drive": "clamp(previous(Drive, 0) + OutputGain * (Y - 0.5) * dt, 0, 100)"
        },
        "Outputs": ["Drive"]
    });
    [whole, fuzzy]
}

pub fn design(preset: &Value) -> Design {
    Design::new(System::from_bytes(preset.to_string().as_bytes()).unwrap())
}

/// The inputs of a run that sweeps the rule table, and what the controller gives its fuzzy part in that run.
pub fn rows(design: &Design, count: usize) -> [Vec<f64>; 2] {
    let (mut state, mut scratch, [mut whole, mut fuzzy]) = (design.state(), design.scratch(), [Vec::new(), Vec::new()]);
    for time in (0..count).map(|row| row as f64 * STEP) {
        let inputs = [50.0 + 10.0 * (time / 31.0).sin(), 50.0 + 15.0 * (time / 13.0).sin()];
        design.update(&mut state, STEP, &inputs, &mut [0.0], &mut scratch).unwrap();
        whole.extend(inputs);
        fuzzy.extend(design.program().systems[0].inputs.iter().map(|&slot| scratch.values()[slot]));
    }
    [whole, fuzzy]
}
