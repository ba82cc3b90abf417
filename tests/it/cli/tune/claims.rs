//! What `tune` says of its result is what `sim` and `eval` find in the files that it writes.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use crate::cli::sim::preset;
use crate::cli::{Folder, Run};
use crate::support::{assert_mentions, fan, with};

/// The first of the seeds on which a result is judged, for the seed 1.
const UNSEEN: &str = "--seed 2000001 --runs 30";

/// A verdict's words, and its figures before and after.
fn verdict(run: &Run) -> (&str, [f64; 2]) {
    let line = run.stdout.lines().next().unwrap_or_else(|| panic!("{run:?}"));
    let (words, rest) = line.split_once(". ").unwrap();
    let (before, after) = rest.split_once(": ").unwrap().1.split_once(" before, ").unwrap();
    (words, [before, after].map(|text| text.split(' ').next().unwrap().parse().unwrap_or(f64::NAN)))
}

fn agrees(shown: f64, measured: f64) -> bool {
    (shown - measured).abs() <= 5.1e-4 * measured.abs() + 1e-300
}

fn runs(folder: &Folder, call: &str) -> Vec<Value> {
    let run = folder.run(&format!("sim {call} --json"));
    assert_eq!(run.status, 0, "{run:?}");
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn mean(runs: &[Value], key: &str) -> f64 {
    runs.iter().map(|run| run[key].as_f64().unwrap().abs()).sum::<f64>() / runs.len() as f64
}

/// A lag with a dead time in units of its own, under a fuzzy PI controller and beside a PI baseline.
fn plant(random: &mut Pcg64Mcg, noise: f64) -> Value {
    let tau = 10f64.powf(random.random_range(-3.0..4.0));
    let target: f64 = [70.0, 3000.0, -40.0, 0.02][random.random_range(0..4)];
    let gain: f64 = [2.5, -0.04, 600.0][random.random_range(0..3)];
    let strength = 10f64.powf(random.random_range(-1.2..0.5));
    let around = |value: f64| {
        let ends = [value / 10.0, value * 10.0];
        json!({ "Value": value, "Min": ends[0].min(ends[1]), "Max": ends[0].max(ends[1]) })
    };
    let sensor = if noise > 0.0 { format!(" + noise({})", noise * target.abs()) } else { String::new() };
    json!({ "ScenarioVersion": 2, "World": "plant", "Systems": ["pd.json"], "Plant": {
        "Step": tau / 6.0, "Duration": 7.0 * tau,
        "Parameters": {
            "A": around(tau), "B": around(gain), "C": around(tau * random.random_range(0.02..0.5)),
            "Ke": around(0.7 / target.abs()), "Ku": around(strength * target.abs() / gain / tau),
            "Kp": around(strength / gain), "Ki": around(strength / gain / tau),
        },
        "TransferFunctions": { "Y": { "Input": "U", "Numerator": ["B"], "Denominator": ["A", 1], "Delay": "C" } },
        "Signals": {
            "R": target, "Miss": format!("R - Y{sensor}"), "Error": "Ke * Miss",
            "ErrorRate": format!("{tau} * rate(Error)"), "U": "integral(Ku * Control)",
        },
        "Baseline": { "Control": "(Ki * Miss + Kp * rate(Miss)) / Ku" },
        "Track": { "Actual": "Y", "Target": "R", "Effort": "U" },
    } })
}

fn with_plant(plant: &Value) -> Folder {
    Folder::new().with("loop.json", plant.to_string()).with("pd.json", preset("plant/FuzzyPD"))
}

#[test]
fn on_generated_plants_the_figures_are_those_of_the_written_files_and_the_verdict_follows_from_them() {
    let mut verdicts = Vec::new();
    for case in 0..42 {
        let mut random = Pcg64Mcg::seed_from_u64(case);
        let is_noisy = case % 14 == 13;
        let plant = plant(&mut random, if is_noisy { 0.01 } else { 0.0 });
        let (folder, parameters) = (with_plant(&plant), &plant["Plant"]["Parameters"]);
        let measure = ["itae", "iae", "ise", "effort"][random.random_range(0..4)];
        let limit = random.random_bool(0.6).then(|| random.random_range(0.5..10.0));
        let typed = parameters["Ke"]["Value"].as_f64().unwrap() * if random.random_bool(0.3) { 12.0 } else { 1.0 };
        let start = format!("--scenario loop.json --set Ke={typed}");
        let (outputs, before, after) = match case % 3 {
            0 => ("--system pd.json --out new.json", start.clone(), format!("{start} --system new.json")),
            1 => {
                ("--system pd.json --out new.json --scenario-out out.json", start.clone(), "--scenario out.json".into())
            }
            _ => (
                "--baseline --scenario-out out.json",
                format!("{start} --baseline"),
                "--scenario out.json --baseline".into(),
            ),
        };
        let limits = limit.map_or(String::new(), |limit| format!(" --limit overshoot={limit}"));
        let aim = format!("--measure {measure}{limits} --gain-margin none --limit drive_travel=none");
        let run = folder.run(&format!("tune plant {start} {outputs} {aim} --particles 6 --iterations 3"));
        let seeds = if is_noisy { format!(" {UNSEEN}") } else { String::new() };
        let [before, after] = [before, after].map(|options| runs(&folder, &format!("plant {options}{seeds}")));

        let ((words, shown), [old, new]) = (verdict(&run), [&before, &after].map(|runs| mean(runs, measure)));
        assert!(agrees(shown[0], old) && agrees(shown[1], new), "case {case}: {old} and {new}, but {run:?}");
        let meets_aim = |runs: &[Value]| {
            let must_arrive = limit.is_some() || measure == "effort";
            runs.iter().all(|run| {
                !(must_arrive && run["rise_time"].is_null())
                    && limit.is_none_or(|most| run["overshoot"].as_f64().unwrap() <= most)
            })
        };
        let is_true = match words.split([':', ',', ';']).next().unwrap() {
            "Better" => meets_aim(&after) && shown[1] <= shown[0] && (new < old || !meets_aim(&before)),
            "Not clearly better" => is_noisy && meets_aim(&after) && new < old,
            "A trade" => !meets_aim(&before) && meets_aim(&after) && new > old,
            "Closer" => !meets_aim(&before) && !meets_aim(&after) && shown[1] <= shown[0],
            other => other == "Found nothing better" && before == after,
        };
        assert!(is_true, "case {case}: {run:?}\n{:?}\n{:?}", before[0], after[0]);
        verdicts.push(words.to_owned());

        if case % 3 > 0 {
            let written =
                serde_json::from_str::<Value>(&folder.read("out.json")).unwrap()["Plant"]["Parameters"].take();
            let number = |list: &Value, name: &str, key: &str| list[name][key].as_f64().unwrap();
            for name in ["A", "B", "C"] {
                assert!(
                    agrees(number(&written, name, "Value"), number(parameters, name, "Value")),
                    "case {case}: {name}"
                );
            }
            assert!(number(&written, "Ke", "Value") <= number(&written, "Ke", "Max"), "case {case}");
        }
    }
    for wanted in ["Better", "A trade", "Found nothing"] {
        assert!(verdicts.iter().any(|words| words.starts_with(wanted)), "no case gives {wanted}: {verdicts:?}");
    }
}

/// A lag under a PI baseline, whose integral gain has the given value and bounds.
fn pi_loop([value, min, max]: [f64; 3]) -> Folder {
    with_plant(&json!({ "ScenarioVersion": 2, "World": "plant", "Plant": {
        "Step": 0.25, "Duration": 40, "Parameters": { "Ki": { "Value": value, "Min": min, "Max": max } },
        "TransferFunctions": { "Y": { "Input": "U", "Numerator": [1], "Denominator": [2, 1] } },
        "Baseline": { "U": "Ki * integral(70 - Y)" }, "Track": { "Actual": "Y", "Target": 70, "Effort": "U" },
    } }))
}

const TUNE_BASELINE: &str = "tune plant --scenario loop.json --baseline --scenario-out out.json --iterations 6";

#[test]
fn a_gain_outside_its_bounds_is_not_forced_back_to_where_nothing_arrives() {
    let folder = pi_loop([0.3, 0.001, 0.01]);
    let run = folder.run(&format!("{TUNE_BASELINE} --limit overshoot=2"));
    let after = &runs(&folder, "plant --scenario out.json --baseline")[0];
    assert!(after["overshoot"].as_f64().unwrap() <= 2.0 && after["settling_time"].is_number(), "{after} {run:?}");
    assert!(folder.read("out.json").contains(r#""Min": 0.001, "Max": 0.6"#));
}

#[test]
fn a_result_that_keeps_a_limit_at_the_goals_cost_is_called_a_trade() {
    let run = pi_loop([0.21, 0.01, 1.0]).run(&format!("{TUNE_BASELINE} --limit overshoot=0"));
    let (words, [before, after]) = verdict(&run);
    assert!(words.starts_with("A trade") && after > before && !run.stdout.contains("Better"), "{run:?}");
}

#[test]
fn a_run_that_never_arrives_meets_no_limit_and_is_not_the_least_effort() {
    let run = pi_loop([0.002, 0.001, 0.01]).run(&format!("{TUNE_BASELINE} --limit overshoot=5"));
    assert_mentions(&run.stdout, &["Closer, but the aim is not met", "(it never reaches the target) after"]);
    for measure in ["effort", "overshoot"] {
        let folder = pi_loop([0.3, 0.0, 0.5]);
        folder.run(&format!("{TUNE_BASELINE} --measure {measure}"));
        assert!(runs(&folder, "plant --scenario out.json --baseline")[0]["rise_time"].is_number(), "{measure}");
    }
}

#[test]
fn the_plants_own_constants_are_named_and_move_only_if_the_file_frees_them() {
    let plant = plant(&mut Pcg64Mcg::seed_from_u64(1), 0.0);
    let call = "tune plant --scenario loop.json --system pd.json --out new.json --scenario-out out.json --iterations 2";
    let run = with_plant(&plant).run(call);
    assert_mentions(&run.stderr, &["leaving A, B and C alone"]);
    assert!(run.stdout.contains("\nKu: ") && !run.stdout.contains("\nA: "), "{run:?}");
    let folder = with_plant(&with(plant, "/Plant/Parameters/A/Locked", false));
    assert_mentions(&folder.run(call).stdout, &["\nA: "]);
    assert_mentions(&folder.read("out.json"), &[r#""Locked": false"#]);
}

#[test]
fn in_a_live_world_the_figures_are_those_of_sim() {
    let folder =
        Folder::new().with("fire.json", preset("turret/FireControl")).with("dweeb.json", preset("swarm/Dweeb"));
    let small = "swarm --set dweebs=6 --set steps=40 --set bullies=8";
    for (world, system, key) in [("turret --set drones=2", "fire.json", "score"), (small, "dweeb.json", "median_life")]
    {
        let run = folder
            .run(&format!("tune {world} --system {system} --out {key}.json --particles 4 --iterations 2 --runs 1"));
        let measured = [system, &format!("{key}.json")]
            .map(|file| mean(&runs(&folder, &format!("{world} --system {file} {UNSEEN}")), key));
        let (_, shown) = verdict(&run);
        assert!(agrees(shown[0].abs(), measured[0]) && agrees(shown[1].abs(), measured[1]), "{measured:?} {run:?}");
    }
    let run = folder
        .run(&format!("tune {small} --set brain=flee --system dweeb.json --out b.json --particles 2 --iterations 1"));
    assert_mentions(&run.stdout, &["Median life with brain=fuzzy on"]);
}

/// The fan with its ranges moved and stretched, and with sets of width in place of its values if `is_mamdani`.
fn fan_in_units([low, high]: [f64; 2], top: f64, is_mamdani: bool) -> Value {
    let ramp = |foot: f64, shoulder: f64| json!({ "Type": "Ramp", "Foot": foot, "Shoulder": shoulder });
    let value = |value: f64| json!({ "Type": "Singleton", "Value": value, "Tolerance": 0 });
    let mut changes = vec![
        ("/Inputs/0/Range", json!({ "Min": low, "Max": high })),
        ("/Inputs/0/DefaultValue", json!(low)),
        ("/Inputs/0/Sets/0/Function", ramp(high, low)),
        ("/Inputs/0/Sets/1/Function", ramp(low, high)),
        ("/Outputs/0/Range/Max", json!(top)),
        ("/Outputs/0/Sets/1/Function", if is_mamdani { ramp(0.3 * top, top) } else { value(top) }),
    ];
    if is_mamdani {
        changes.push(("/Outputs/0/Sets/0/Function", ramp(0.7 * top, 0.0)));
        changes.push(("/Settings/DefuzzificationMethod", json!("Centroid")));
    }
    changes.into_iter().fold(fan(), |system, (path, value)| with(system, path, value))
}

#[test]
fn on_generated_tables_the_figures_are_those_of_eval_on_a_quarter_of_the_rows() {
    const ROWS: u32 = 16;
    let mut improved = 0;
    for case in 0..24 {
        let mut random = Pcg64Mcg::seed_from_u64(case);
        let (low, span) = [(0.0, 0.004), (-40.0, 110.0), (2900.0, 200.0)][random.random_range(0..3)];
        let (top, power) = (10f64.powf(random.random_range(-4.0..5.0)), random.random_range(0.5..2.0));
        let mut row = || {
            let share: f64 = random.random();
            (low + share * span, top * (0.3 + 0.4 * share.powf(power) + random.random_range(-0.1..0.1)))
        };
        let rows: Vec<(f64, f64)> = (0..ROWS).map(|_| row()).collect();
        let folder = Folder::new()
            .with("a.json", fan_in_units([low, low + span], top, case % 2 == 0).to_string())
            .with("t.csv", rows.iter().fold("Heat,Fan\n".to_owned(), |text, (x, y)| format!("{text}{x},{y}\n")))
            .with("x.csv", rows.iter().fold("Heat\n".to_owned(), |text, (x, _)| format!("{text}{x}\n")));
        let run =
            folder.run(&format!("tune data --system a.json --csv t.csv --out b.json --iterations 4 --seed {case}"));
        let (words, shown) = verdict(&run);
        let squares = ["a.json", "b.json"].map(|file| {
            let table = folder.run(&format!("eval {file} --csv x.csv")).stdout;
            let results = table.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse::<f64>().unwrap());
            results.zip(&rows).map(|(result, (_, wanted))| (result - wanted).powi(2)).collect::<Vec<_>>()
        });
        // The test does not know which rows were held back, but the same ones must give both figures.
        let error = |squares: &[f64], held: u32| {
            let sum: f64 = (0..ROWS).filter(|row| held >> row & 1 == 1).map(|row| squares[row as usize]).sum();
            (sum / f64::from(ROWS / 4)).sqrt()
        };
        let mut quarters = (0u32..1 << ROWS).filter(|held| held.count_ones() == ROWS / 4);
        let fits = |held: u32| (0..2).all(|side| agrees(shown[side], error(&squares[side], held)));
        assert!(quarters.any(fits), "case {case}: {run:?}");
        assert_eq!(words == "Found nothing better", shown[1] >= shown[0], "case {case}: {run:?}");
        improved += usize::from(shown[1] < shown[0]);
    }
    assert!(improved >= 12, "{improved}");
}

#[test]
fn a_limit_on_overshoot_holds_at_every_step_of_the_target() {
    // The loop's gain rises with the level, so the high first step overshoots more than the low last one.
    let folder = with_plant(&json!({ "ScenarioVersion": 2, "World": "plant", "Plant": {
        "Step": 0.25, "Duration": 160, "Parameters": { "Ki": { "Value": 0.05, "Min": 0.02, "Max": 2 } },
        "TransferFunctions": { "Y": { "Input": "U * U / 60", "Numerator": [1], "Denominator": [2, 1] } },
        "Signals": { "R": "80 - 60 * step(80)" }, "Baseline": { "U": "max(0, Ki * integral(R - Y))" },
        "Track": { "Actual": "Y", "Target": "R", "Effort": "U" },
    } }));
    let run = folder.run(&format!("{TUNE_BASELINE} --limit overshoot=2"));
    assert!(run.stdout.starts_with("Better"), "{run:?}");
    assert_eq!(folder.run("sim plant --scenario out.json --baseline --trace run.csv").status, 0);
    let trace = folder.read("run.csv");
    let peak = trace.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse().unwrap()).fold(0.0, f64::max);
    assert!(trace.starts_with("t,Y,") && (80.0..=80.0 * 1.02).contains(&peak), "{peak}");
}
