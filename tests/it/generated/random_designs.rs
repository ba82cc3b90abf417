//! Seeded designs that have a memory, each with updates to give it.

use fuzzyforge::{Chain, Design};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Map, Value, json};

use crate::cli::Folder;
use crate::generated_programs::{Script, convert_file};

/// Every function and operator, with the arguments `A` and `B` brought within its domain.
#[rustfmt::skip]
const FORMS: [&str; 46] = [
    "A + B", "A - B", "A * B", "A / (abs(B) + 0.5)", "-A", "A % (abs(B) + 0.7)", "(abs(A) + 0.5) ^ sin(B)", "abs(A)",
    "sqrt(abs(A) + 0.1)", "exp(sin(A))", "log(abs(A) + 0.1)", "log10(abs(A) + 0.1)", "log1p(abs(A))", "sin(A)", "cos(A)",
    "tan(sin(A))", "asin(sin(A) / 2)", "acos(cos(A) / 2)", "atan(A)", "atan2(A, abs(B) + 0.3)", "sinh(sin(A))",
    "cosh(sin(A))", "tanh(A)", "asinh(A)", "acosh(abs(A) + 1.5)", "atanh(sin(A) / 2)", "floor(A + 0.137)",
    "ceil(A + 0.137)", "round(A + 0.137)", "min(A, B)", "max(A, B)", "gt(A, 0.137)", "ge(A, 0.137)", "(A < 0.137)",
    "le(A, 0.137)", "eq(floor(A + 0.137), 0)", "neq(floor(A + 0.137), 1)", "sign(A + 0.137)", "clamp(A, -1, 1)",
    "clamp(A, Level - 4, B)", "rate(A) * dt", "integral(A)", "integral(A, -1, abs(B))", "previous(A, B)", "lowpass(A, 0.4)",
    "lowpass(A, abs(B))",
];

const UPDATES: usize = 60;

/// A preset or a project, with the files that it lists.
pub struct RandomDesign {
    pub preset: Value,
    members: Vec<(String, Value)>,
    seed: u64,
}

impl RandomDesign {
    /// Writes the design with the stem `s` and then `at`, and gives updates for it. A few of those are faulty.
    pub fn write(&self, folder: &Folder, at: usize) -> Script {
        for (file, preset) in self.members.iter().chain(&[(format!("s{at}.json"), self.preset.clone())]) {
            std::fs::write(folder.path(file), preset.to_string()).unwrap();
        }
        let design = Design::of(&Chain::load(folder.path(&format!("s{at}.json"))).unwrap());
        assert!(!design.is_partial(), "{:?} in {}", design.diagnostics(), self.preset);
        let (random, inputs) = (&mut Pcg64::seed_from_u64(self.seed), &design.interface().inputs);
        let mut row = vec![1.0; inputs.len()];
        let update = |index: usize| {
            for (value, input) in row.iter_mut().zip(inputs) {
                *value = match input.is_discrete() {
                    true if random.random_bool(0.7) => *value,
                    true => random.random_range(0..input.sets.len()) as f64,
                    false => (*value + random.random_range(-2.0..2.0)).clamp(-1.0, 9.0),
                };
            }
            let (mut dt, mut given) = (*[0.1, 0.1, 0.1, 0.05, 0.25].choose(random).unwrap(), row.clone());
            let spoilt = random.random_range(0..given.len());
            match index % 12 {
                0 => given[spoilt] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.6, -1.0][index / 12],
                5 => dt = [0.0, -0.1, f64::NAN, f64::INFINITY, -0.0][index / 12],
                // A signal of each controller has no value here.
                9 => given[0] = 3.0,
                _ => {}
            }
            (dt, given)
        };
        Script { updates: (0..UPDATES).map(update).collect(), design }
    }

    /// Writes the design as [`Self::write`] does, and as code in each language.
    pub fn convert(&self, folder: &Folder, at: usize) -> Script {
        let script = self.write(folder, at);
        convert_file(folder, &format!("s{at}.json"), &format!("s{at}"));
        script
    }
}

fn ramp(foot: f64, shoulder: f64) -> Value {
    json!({ "Type": "Ramp", "Foot": foot, "Shoulder": shoulder })
}

fn triangle(left: f64, peak: f64, right: f64) -> Value {
    json!({ "Type": "Triangle", "Left": left, "Peak": peak, "Right": right })
}

/// A variable from 0 to 8 with the sets `Low` and `High`.
fn variable(name: &str, low: Value, high: Value) -> Value {
    let sets = json!([{ "Name": "Low", "Function": low }, { "Name": "High", "Function": high }]);
    json!({ "Name": name, "Range": { "Min": 0, "Max": 8 }, "Sets": sets })
}

/// A discrete input with these values.
pub fn discrete(name: &str, values: &[&str]) -> Value {
    let set = |(at, name): (usize, &&str)| json!({ "Name": name, "Function": triangle(at as f64 - 1.0, at as f64, at as f64 + 1.0) });
    let sets: Value = values.iter().enumerate().map(set).collect();
    json!({ "Name": name, "Range": { "Min": 0, "Max": values.len() - 1 }, "Sets": sets })
}

/// A system with two rules for each output. Its inputs' sets may leave a gap, in which an output holds or falls back.
fn system(random: &mut Pcg64, inputs: &[&str], outputs: &[&str]) -> Value {
    let is_type_2 = random.random_bool(0.2);
    let input = |name: &&str| {
        let mut input =
            variable(name, ramp(random.random_range(3.0..7.0), 0.0), ramp(random.random_range(1.0..5.0), 8.0));
        input["Clamp"] = random.random_bool(0.7).into();
        if is_type_2 {
            input["Sets"][1]["LowerFunction"] = ramp(5.5, 9.0);
        }
        input
    };
    let variables: Value = inputs.iter().map(input).collect();
    let output = |name: &&str| {
        let [low, high] = [1.0..3.0, 5.0..7.0].map(|peaks| random.random_range(peaks));
        let mut output = variable(name, triangle(0.0, low, 5.0), triangle(3.0, high, 8.0));
        output["HoldLastValue"] = random.random_bool(0.4).into();
        if random.random_bool(0.1) {
            output["Fallback"] = "Undefined".into();
        }
        output
    };
    let results: Value = outputs.iter().map(output).collect();
    let mut rules = Vec::new();
    for output in outputs {
        let input = inputs.choose(random).unwrap();
        let sets = *[["Low", "High"], ["High", "Low"]].choose(random).unwrap();
        rules.extend(
            ["Low", "High"]
                .iter()
                .zip(sets)
                .map(|(given, set)| format!("IF {input} IS {given} THEN {output} IS {set}")),
        );
    }
    let method = *["WeightedAverage", "Centroid"].choose(random).unwrap();
    json!({
        "SchemaVersion": 104, "Settings": { "DefuzzificationMethod": method, "SampleCount": 21 },
        "Inputs": variables, "Outputs": results, "Rules": rules
    })
}

/// Writes formulas that go through all the [`FORMS`] in turn.
struct Formulas<'a> {
    random: &'a mut Pcg64,
    turn: usize,
    /// The names that can be read without making a loop.
    known: Vec<String>,
    /// The names that can be read through `previous` and `integral`.
    later: Vec<String>,
}

impl Formulas<'_> {
    fn formula(&mut self, depth: usize) -> String {
        if depth == 0 {
            let [known, later] = [&self.known, &self.later].map(|names| names.choose(self.random).unwrap());
            return match self.random.random_range(0..10) {
                0 => format!("previous({later}, 0.5) / 4"),
                1 => format!("integral({later}, -2, 2)"),
                2 => format!("{:.2}", self.random.random_range(0.0..2.0)),
                _ => known.clone(),
            };
        }
        self.turn += 1;
        let form = FORMS[self.turn % FORMS.len()];
        form.chars()
            .map(|c| if "AB".contains(c) { format!("({})", self.formula(depth - 1)) } else { c.into() })
            .collect()
    }
}

/// A controller with the input `Level`, which feeds `fed`, reads `results`, and gives `outputs`.
fn controller(random: &mut Pcg64, turn: &mut usize, fed: &[&str], results: &[&str], outputs: &[&str]) -> Value {
    let names = |lists: &[&[&str]]| Vec::from_iter(lists.concat().into_iter().map(String::from));
    let parameters = json!({ "Gain": random.random_range(-2.0..2.0), "Bias": { "Value": 0.25, "Min": 0, "Max": 1 } });
    let (known, later) = (names(&[&["Level", "Target", "Gain", "Bias", "dt"]]), names(&[fed, results, outputs]));
    let mut formulas = Formulas { random, turn: *turn, known, later };
    let mut signals = Map::new();
    signals.insert("Trap".into(), "0.001 / (Level - 3)".into());
    signals.insert("Twice".into(), "2 * Gain".into());
    signals.insert("Same".into(), "Target".into());
    formulas.known.extend(names(&[&["Twice", "Same"]]));
    for name in fed {
        signals.insert((*name).into(), format!("Level + Trap + {}", formulas.formula(2)).into());
        formulas.known.push((*name).into());
    }
    formulas.known.extend(names(&[results]));
    for (name, result) in outputs.iter().zip(results.iter().cycle()) {
        signals.insert((*name).into(), format!("{result} + {}", formulas.formula(2)).into());
        formulas.known.push((*name).into());
    }
    *turn = formulas.turn;
    let inputs = json!([{ "Name": "Level" }, { "Name": "Target", "Range": { "Min": 0, "Max": 8 } }]);
    json!({ "Step": 0.1, "Inputs": inputs, "Parameters": parameters, "Signals": signals, "Outputs": outputs })
}

/// Systems that each have a controller.
pub fn controllers(count: u64) -> Vec<RandomDesign> {
    let turn = &mut 0;
    let design = |seed| {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut preset = system(random, &["Error", "Trend", "Load"], &["Change", "Boost"]);
        preset["Controller"] = controller(random, turn, &["Error", "Trend"], &["Change", "Boost"], &["Drive", "Spare"]);
        // One contender is an output, and the other is left out.
        if seed % 3 == 0 {
            preset["Controller"]["Outputs"] = json!(["Drive", "Boost", "Spare"]);
            preset["Editor"] =
                json!({ "Decisions": [{ "Name": "Mode", "Outputs": ["Change", "Boost"], "Margin": 0.5 }] });
        }
        RandomDesign { preset, members: Vec::new(), seed }
    };
    (0..count).map(design).collect()
}

/// Projects of two systems. The project, its first system, or both have a controller.
pub fn projects(count: u64) -> Vec<RandomDesign> {
    let turn = &mut 7;
    let design = |seed| {
        let random = &mut Pcg64::seed_from_u64(100 + seed);
        let mut first = system(random, &["Error", "Load"], &["Change"]);
        let (files, is_inner) = ([format!("first{seed}.json"), format!("second{seed}.json")], seed % 3 > 0);
        if is_inner {
            first["Controller"] = controller(random, turn, &["Error"], &["Change"], &["Drive"]);
        }
        let mut second = system(random, &[if is_inner { "Drive" } else { "Change" }, "Trend"], &["Push", "Pull"]);
        second["Editor"] = json!({ "Decisions": [
            { "Name": "Way", "Outputs": ["Push", "Pull"], "MinTime": 0.3, "Vetoes": { "Pull": "Trend IS High" } }
        ] });
        let mut preset = json!({ "ProjectVersion": 2, "Systems": files });
        if seed % 3 < 2 {
            preset["Controller"] = controller(random, turn, &["Trend"], &["Push", "Pull"], &["Total"]);
        }
        RandomDesign { preset, members: files.into_iter().zip([first, second]).collect(), seed }
    };
    (0..count).map(design).collect()
}

/// Systems whose decisions have margins, least times, cooldowns and vetoes, and whose inputs include discrete ones.
pub fn decisions(count: u64) -> Vec<RandomDesign> {
    let design = |seed| {
        let (random, actions) = (&mut Pcg64::seed_from_u64(200 + seed), ["Attack", "Flee", "Heal", "Hide"]);
        let mut preset = system(random, &["Health", "Ammo"], &actions);
        let inputs = [discrete("Weapon", &["Sword", "Bow", "Staff"]), discrete("HasCover", &["No", "Yes"])];
        preset["Inputs"].as_array_mut().unwrap().extend(inputs);
        let rules = ["IF Weapon IS Bow THEN Attack IS High", "IF HasCover IS Yes THEN Hide IS High"];
        preset["Rules"].as_array_mut().unwrap().extend(rules.map(Value::from));
        let vetoes = [
            "Ammo IS NOT High",
            "Weapon IS Staff OR Health IS VERY High",
            "HasCover IS No AND Health IS Low",
            "Flee IS High",
        ];
        let mut decision = |name: &str, outputs: &[&str]| {
            let mut time = || *[0.0, 0.3, 0.5, 0.77].choose(random).unwrap();
            let (margin, min_time) = (time(), time());
            let cooldowns: Map<_, _> = outputs.iter().map(|&output| (output.into(), time().into())).collect();
            let veto = json!({ *outputs.choose(random).unwrap(): vetoes.choose(random) });
            json!({ "Name": name, "Outputs": outputs, "Margin": margin, "MinTime": min_time, "Cooldowns": cooldowns, "Vetoes": veto })
        };
        preset["Editor"] = json!({
            "Variables": [{ "Name": "Weapon", "Kind": "Category" }, { "Name": "HasCover", "Kind": "YesNo" }],
            "Decisions": [decision("Action", &actions), decision("Stance", &["Hide", "Attack"])]
        });
        RandomDesign { preset, members: Vec::new(), seed }
    };
    (0..count).map(design).collect()
}
