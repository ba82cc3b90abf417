//! Each learned rule, held to the rows that fire it.
//!
//! The inputs vary together, which lets a fit give one of them the opposite of its true effect and still be accurate.
//! The rules are read from the written file, and the engine says how far each holds.

use fuzzyforge::{Engine, System};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::cli::Folder;

const INPUTS: [&str; 5] = ["Radius", "Area", "Edge", "Grain", "Noise"];
const CLASSES: [&str; 3] = ["small", "middling", "large"];
const ROWS: usize = 200;

/// A row's inputs, and its output or the index of its class.
type Row = ([f64; 5], f64);

fn rows(seed: u64, has_classes: bool) -> Vec<Row> {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    let row = |_| {
        let [size, a, b, c, d, noise]: [f64; 6] = random.random();
        let (radius, grain) = (10.0 + 10.0 * size + a, 0.5 * size + c);
        let score = [size + 0.4 * grain, (3.0 * size).sin() + grain, size * grain][seed as usize % 3] + 0.25 * noise;
        ([radius, 3.0 * (radius + b).powi(2), 6.0 * radius - 4.0 * a, grain, d], score)
    };
    let mut rows: Vec<Row> = (0..ROWS).map(row).collect();
    let scores: Vec<f64> = rows.iter().map(|row| row.1).collect();
    for row in rows.iter_mut().filter(|_| has_classes) {
        row.1 = (scores.iter().filter(|&&other| other < row.1).count() * (2 + seed as usize % 2) / ROWS) as f64;
    }
    rows
}

/// Learns from the rows, and gives the written preset.
fn learned(rows: &[Row], options: &str, spell: impl Fn(f64) -> String) -> Value {
    let line = |(inputs, output): &Row| format!("{},{}\n", inputs.map(|it| it.to_string()).join(","), spell(*output));
    let folder =
        Folder::new().with("t.csv", format!("{},Y\n{}", INPUTS.join(","), String::from_iter(rows.iter().map(line))));
    assert_eq!(folder.run(&format!("learn t.csv --output Y --out y.json{options}")).status, 0);
    serde_json::from_str(&folder.read("y.json")).unwrap()
}

fn engine(preset: &Value) -> Engine {
    Engine::new(&System::from_bytes(preset.to_string().as_bytes()).unwrap())
}

fn outputs(engine: &Engine, row: &Row) -> Vec<f64> {
    let value = |name: &str| row.0[INPUTS.iter().position(|input| *input == name).unwrap()];
    engine.trace(&Vec::from_iter(engine.input_names().map(value))).unwrap().outputs().to_vec()
}

/// A rule of a preset.
struct Rule {
    text: String,
    /// The output's name and the set's.
    conclusion: [String; 2],
    /// The rows in which each of the rule's conditions holds by at least one half.
    rows: Vec<Row>,
}

/// The preset's rules, which must be few and short.
fn rules(preset: &Value, rows: &[Row]) -> Vec<Rule> {
    let degree = |condition: &str| {
        let set = json!({ "Name": "One", "Function": { "Type": "Singleton", "Value": 1, "Tolerance": 0 } });
        engine(&json!({
            "SchemaVersion": 102,
            "Settings": { "DefuzzificationMethod": "WeightedSum" },
            "Inputs": preset["Inputs"],
            "Outputs": [{ "Name": "Degree", "Range": { "Min": 0, "Max": 1 }, "Fallback": 0, "Sets": [set] }],
            "Rules": [format!("IF {condition} THEN Degree IS One")],
        }))
    };
    let rule = |text: &Value| {
        let text = text.as_str().unwrap();
        let (conditions, conclusion) = text.strip_prefix("IF ").unwrap().split_once(" THEN ").unwrap();
        let (degrees, words) =
            (Vec::from_iter(conditions.split(" AND ").map(degree)), Vec::from_iter(conclusion.split(' ')));
        assert!(degrees.len() <= 3, "{text}");
        let fires = |row: &&Row| degrees.iter().all(|degree| outputs(degree, row)[0] >= 0.5);
        Rule {
            text: text.into(),
            conclusion: [0, 2].map(|it| words[it].into()),
            rows: rows.iter().filter(fires).copied().collect(),
        }
    };
    let rules: Vec<Rule> = preset["Rules"].as_array().unwrap().iter().map(rule).collect();
    assert!((1..=12).contains(&rules.len()));
    for rule in &rules {
        let count = format!("As learned, fires for {} of {ROWS} rows", rule.rows.len());
        assert!(!rule.rows.is_empty() && preset.to_string().contains(&count), "{}: {count}", rule.text);
    }
    rules
}

fn mean(rows: &[Row], of: impl Fn(&Row) -> f64) -> f64 {
    rows.iter().map(of).sum::<f64>() / rows.len() as f64
}

#[test]
fn a_class_is_right_for_most_rows_of_each_of_its_rules_and_the_scores_are_shares() {
    for seed in 0..6 {
        let rows = rows(seed, true);
        let preset = learned(&rows, "", |class| CLASSES[class as usize].into());
        for rule in rules(&preset, &rows) {
            let class = CLASSES.iter().position(|class| *class == rule.conclusion[0]).unwrap();
            let right = mean(&rule.rows, |row| f64::from(row.1 == class as f64));
            assert!(right > 0.5, "seed {seed}: {} is right for {right}", rule.text);
        }
        let engine = engine(&preset);
        assert!(rows.iter().all(|row| (outputs(&engine, row).iter().sum::<f64>() - 1.0).abs() < 1e-9));
    }
}

#[test]
fn an_input_that_says_nothing_is_seldom_brought_into_a_rule() {
    let is_misled = |&seed: &u64| {
        let rows = super::table("Visits,Noise,Static,Kind", 250, seed, |[a, b, c], row| {
            format!("{a},{b},{c},{}", if (a < 0.35) != (row % 20 == 0) { "leaves" } else { "stays" })
        });
        let report = Folder::new().with("t.csv", rows).run("learn t.csv --output Kind --out k.json --json").json();
        report["inputs"] != json!(["Visits"])
    };
    assert!((0..6).filter(is_misled).count() <= 1);
}

#[test]
fn the_rows_of_a_rule_in_words_lean_as_its_word_does() {
    for seed in 0..6 {
        let rows = rows(seed, false);
        let overall = mean(&rows, |row| row.1);
        let deviation = mean(&rows, |row| (row.1 - overall).powi(2)).sqrt();
        for rule in rules(&learned(&rows, " --method words", |value| value.to_string()), &rows) {
            let lean = (mean(&rule.rows, |row| row.1) - overall) / deviation;
            let is_true = match &rule.conclusion[1] {
                word if word.ends_with("High") => lean > 0.0,
                word if word.ends_with("Low") => lean < 0.0,
                word => word == "Medium" && lean.abs() < 0.5,
            };
            assert!(is_true, "seed {seed}: the rows of {} lean by {lean}", rule.text);
        }
    }
}

/// Two constants on a pair of hyperbolas give this exactly, and the one for high values lies below all of its rows.
#[test]
fn a_steep_fall_is_learned_although_its_simplest_exact_rules_are_untrue() {
    let rows = super::table("X,Z,Y", 190, 1, |[x, z, _], _| format!("{x},{z},{}", 1.0 + z / 4.0 + 0.3 / (x + 0.1)));
    let run = Folder::new().with("t.csv", rows).run("learn t.csv --output Y --out y.json --method formulas --json");
    let [own, linear] = ["validation", "baseline"].map(|key| run.json()[key].as_f64().unwrap());
    assert!(own < linear / 5.0, "{run:?}");
}

#[test]
fn a_formula_alone_follows_its_rows_and_has_no_name_in_words() {
    for seed in 0..6 {
        let rows = rows(seed, false);
        let (overall, preset) = (mean(&rows, |row| row.1), learned(&rows, " --method formulas", |it| it.to_string()));
        for rule in rules(&preset, &rows) {
            assert!(rule.conclusion[1].starts_with("Formula"), "{}", rule.text);
            let mut alone = preset.clone();
            alone["Rules"] = json!([rule.text]);
            let alone = engine(&alone);
            let (own, local) = (|row: &Row| outputs(&alone, row)[0], mean(&rule.rows, |row| row.1));
            let rise = mean(&rule.rows, |row| (own(row) - local) * (row.1 - local));
            let [miss, usual] =
                [mean(&rule.rows, |row| (own(row) - row.1).powi(2)), mean(&rows, |row| (row.1 - overall).powi(2))];
            assert!(rise > -1e-12 && miss < usual, "seed {seed}: {} rises by {rise} and misses by {miss}", rule.text);
        }
    }
}

#[test]
fn an_input_that_says_nothing_is_seldom_a_term_of_a_formula() {
    let idle_terms = |seed: u64| {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
        let line = |_| {
            let [a, b, c, d, e, f, noise]: [f64; 7] = random.random();
            format!("{a},{b},{c},{d},{e},{f},{}\n", 3.0 * a + noise)
        };
        let folder = Folder::new().with("t.csv", format!("A,B,C,D,E,F,Y\n{}", String::from_iter((0..100).map(line))));
        let run = folder.run("learn t.csv --output Y --out y.json --method formulas --max-rules 2 --json");
        run.json()["inputs"].as_array().unwrap().len() - 1
    };
    // Of 200 idle inputs, 13 are expected at one in 15, and more than 25 with a chance of 0.1%.
    let count: usize = (0..40).map(idle_terms).sum();
    assert!(count <= 25, "{count} idle inputs are terms");
}

#[test]
fn one_of_many_suppliers_is_seldom_blamed_for_what_chance_did() {
    let is_misled = |&seed: &u64| {
        let rows = super::table("Supplier,Delay,Kind", 300, seed, |[a, b, noise], _| {
            format!("Firm {},{b},{}", (40.0 * a) as u32, if b + 0.6 * noise > 0.8 { "late" } else { "timely" })
        });
        let report = Folder::new().with("t.csv", rows).run("learn t.csv --output Kind --out k.json --json").json();
        report["inputs"] != json!(["Delay"])
    };
    assert!((0..4).filter(is_misled).count() <= 1);
}

#[test]
fn one_of_many_suppliers_that_is_always_late_is_found() {
    let rows = super::table("Supplier,Delay,Kind", 400, 1, |[_, b, noise], row| {
        format!("Firm {},{b},{}", row % 20, if row % 20 == 7 || b + 0.1 * noise > 0.8 { "late" } else { "timely" })
    });
    let run = Folder::new().with("t.csv", rows).run("learn t.csv --output Kind --out k.json");
    assert!(run.stdout.contains(" Firm 7 "), "{run:?}");
}
