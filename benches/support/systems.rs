//! Systems and rows to measure with.

use std::hint::black_box;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fuzzyforge::{Engine, System};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::seconds;

/// A file under `presets/`.
pub fn preset(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("presets").join(path)
}

/// An engine with random rows for it.
pub struct Workload {
    pub engine: Engine,
    pub inputs: Vec<f64>,
    pub rows: usize,
}

impl Workload {
    /// Rows spread evenly over the inputs' ranges.
    pub fn new(system: &System, rows: usize) -> Self {
        Self::within(system, &ranges(system, "Inputs"), rows)
    }

    /// FireControl's rows keep `AimError` under 40, since few rules fire beyond that.
    pub fn fire_control(file: &Path, rows: usize) -> Self {
        Self::within(&System::load(file).unwrap(), &[0.0..40.0, 0.0..1.0, 0.0..1.0], rows)
    }

    fn within(system: &System, ranges: &[Range<f64>], rows: usize) -> Self {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let inputs = (0..rows).flat_map(|_| ranges).map(|range| random.random_range(range.clone())).collect();
        Self { engine: Engine::new(system), inputs, rows }
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[f64]> {
        self.inputs.chunks(self.engine.input_names().len())
    }

    /// Room for every row's results.
    pub fn outputs(&self) -> Vec<f64> {
        vec![f64::NAN; self.rows * self.engine.output_names().len()]
    }

    /// The seconds for each row of one batch.
    pub fn time_batch(&self) -> f64 {
        let (mut outputs, mut scratch) = (self.outputs(), self.engine.scratch());
        let batch = || self.engine.evaluate_batch(&self.inputs, black_box(&mut outputs), &mut scratch).unwrap();
        seconds(batch) / self.rows as f64
    }

    /// The seconds for each row, with a call for each.
    pub fn time_alone(&self) -> f64 {
        let (mut outputs, mut scratch) = (vec![0.0; self.engine.output_names().len()], self.engine.scratch());
        let one = |row| self.engine.evaluate(row, black_box(&mut outputs), &mut scratch).unwrap();
        seconds(|| self.each_row().for_each(one)) / self.rows as f64
    }

    /// The rows as text under a header, at full precision.
    pub fn table(&self, delimiter: &str) -> String {
        let header = self.engine.input_names().collect::<Vec<_>>().join(delimiter);
        let rows = self.each_row().map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(delimiter));
        std::iter::once(header).chain(rows).map(|line| line + "\n").collect()
    }
}

/// The range of each of the "Inputs" or the "Outputs".
pub fn ranges(system: &System, side: &str) -> Vec<Range<f64>> {
    let preset: Value = serde_json::from_str(&system.to_json()).unwrap();
    let range =
        |variable: &Value| variable["Range"]["Min"].as_f64().unwrap()..variable["Range"]["Max"].as_f64().unwrap();
    preset[side].as_array().unwrap().iter().map(range).collect()
}

/// A Mamdani system with evenly spaced triangles, and a rule for each combination of them.
pub fn full_grid(inputs: u32, sets: usize) -> System {
    const OUTPUT_SETS: usize = 7;
    let variable = |name: String, count: usize| {
        let at = |index: usize, offset: f64| (index as f64 + offset) / (count - 1) as f64;
        let set = |index| {
            let function =
                json!({ "Type": "Triangle", "Left": at(index, -1.0), "Peak": at(index, 0.0), "Right": at(index, 1.0) });
            json!({ "Name": format!("S{index}"), "Function": function })
        };
        json!({ "Name": name, "Range": { "Min": 0, "Max": 1 }, "Sets": (0..count).map(set).collect::<Value>() })
    };
    let rule = |cell: usize| {
        let chosen = (0..inputs).map(|input| cell / sets.pow(input) % sets);
        let clauses: Vec<_> = chosen.clone().enumerate().map(|(input, set)| format!("X{input} IS S{set}")).collect();
        format!("IF {} THEN Y IS S{}", clauses.join(" AND "), chosen.sum::<usize>() % OUTPUT_SETS)
    };
    let preset = json!({
        "SchemaVersion": 2,
        "Settings": {
            "AndOperator": "Minimum", "OrOperator": "Maximum", "Implication": "Clip",
            "Aggregation": "Maximum", "DefuzzificationMethod": "Centroid", "SampleCount": 201
        },
        "Inputs": (0..inputs).map(|input| variable(format!("X{input}"), sets)).collect::<Value>(),
        "Outputs": [variable("Y".into(), OUTPUT_SETS)],
        "Rules": (0..sets.pow(inputs)).map(rule).collect::<Value>()
    });
    let system = System::from_bytes(preset.to_string().as_bytes()).unwrap();
    assert!(!Engine::new(&system).is_partial());
    system
}

/// An exact Mamdani system whose input and output have so many evenly spaced Gaussians, with a
/// rule for each. The input's are wide, so that every rule fires strongly enough to show.
pub fn exact_gaussians(sets: usize) -> System {
    let step = 1.0 / (sets - 1) as f64;
    let variable = |name: &str, sigma: f64| {
        let set = |index: usize| {
            let function = json!({ "Type": "Gaussian", "Center": index as f64 * step, "Sigma": sigma });
            json!({ "Name": format!("S{index}"), "Function": function })
        };
        json!({ "Name": name, "Range": { "Min": 0, "Max": 1 }, "Sets": (0..sets).map(set).collect::<Value>() })
    };
    let preset = json!({
        "SchemaVersion": 102,
        "Settings": { "Sampling": "Exact" },
        "Inputs": [variable("X", 0.4)],
        "Outputs": [variable("Y", step / 2.355)],
        "Rules": (0..sets).map(|index| format!("IF X IS S{index} THEN Y IS S{index}")).collect::<Value>()
    });
    let system = System::from_bytes(preset.to_string().as_bytes()).unwrap();
    assert!(!Engine::new(&system).is_partial());
    system
}

/// Two inputs and an output with five sets each, and a rule for each combination. `set` gives all
/// of a set but its name, from its middle and whether it is the output's.
fn five_by_five(settings: Value, set: impl Fn(f64, bool) -> Value) -> System {
    let variable = |name: &str| {
        let named = |index: u8| {
            let mut set = set(f64::from(index) / 4.0, name == "Y");
            set["Name"] = format!("S{index}").into();
            set
        };
        json!({ "Name": name, "Range": { "Min": 0, "Max": 1 }, "Sets": (0..5).map(named).collect::<Value>() })
    };
    let rule = |cell: i32| {
        let (a, b) = (cell / 5, cell % 5);
        format!("IF A IS S{a} AND B IS S{b} THEN Y IS S{}", (a + b - 2).clamp(0, 4))
    };
    let preset = json!({
        "SchemaVersion": 103,
        "Settings": settings,
        "Inputs": [variable("A"), variable("B")],
        "Outputs": [variable("Y")],
        "Rules": (0..25).map(rule).collect::<Value>()
    });
    let system = System::from_bytes(preset.to_string().as_bytes()).unwrap();
    assert!(!Engine::new(&system).is_partial());
    system
}

/// 25 Mamdani rules on Gaussians that cross at about a half.
pub fn gaussians(aggregation: &str, defuzzifier: &str) -> System {
    let settings = json!({ "Aggregation": aggregation, "DefuzzificationMethod": defuzzifier, "SampleCount": 201 });
    five_by_five(settings, |middle, _| json!({ "Function": { "Type": "Gaussian", "Center": middle, "Sigma": 0.106 } }))
}

/// 25 rules on type-2 triangles, which conclude the same or constants.
pub fn type_2(is_weighted: bool) -> System {
    let method = if is_weighted { "WeightedAverage" } else { "Centroid" };
    five_by_five(json!({ "DefuzzificationMethod": method, "SampleCount": 101 }), |middle, is_output| {
        let triangle = |reach: f64, height: f64| {
            let (left, right) = (middle - reach, middle + reach);
            json!({ "Type": "Triangle", "Left": left, "Peak": middle, "Right": right, "Height": height })
        };
        match is_output && is_weighted {
            true => json!({ "Function": { "Type": "Singleton", "Value": middle, "Tolerance": 0 } }),
            false => json!({ "Function": triangle(0.25, 1.0), "LowerFunction": triangle(0.2, 0.8) }),
        }
    })
}
