//! Tuning a loop: the margin and the drive, the PID alongside, several cases, and goals that are kept.

use serde_json::{Value, json};

use crate::cli::{Folder, Run};
use crate::support::{assert_mentions, with};

const TUNE: &str = "tune plant --system d.json --out o.json --move gains --particles 8 --iterations 20";
const PLANT: &str = "/Editor/Preview/Plant";

/// A fuzzy PID on 2.5·e^(−8s)/(60s + 1), with its loop and a PID in its own preview.
fn heater() -> Value {
    serde_json::from_str(include_str!("../../../samples/heater-loop.json")).unwrap()
}

fn folder(design: &Value) -> Folder {
    Folder::new().with("d.json", design.to_string())
}

/// The heater with no PID, which spares a test the time of tuning that.
fn alone(mut design: Value) -> Value {
    design.pointer_mut(PLANT).unwrap().as_object_mut().unwrap().remove("Baseline");
    design
}

fn tune(folder: &Folder, options: &str) -> Run {
    let run = folder.run(format!("{TUNE} {options}").trim());
    assert_eq!(run.status, 0, "{run:?}");
    run
}

fn figure(folder: &Folder, options: &str, key: &str) -> f64 {
    let run = folder.run(&format!("sim plant --json --scenario {options}"));
    run.json()[key].as_f64().unwrap_or_else(|| panic!("{key}: {run:?}"))
}

fn written(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("o.json")).unwrap()
}

/// The number that follows some words in a run's output.
fn number_after(run: &Run, words: &str) -> f64 {
    let rest = run.stdout.split_once(words).unwrap_or_else(|| panic!("{words}: {run:?}")).1;
    rest.split([' ', '\n', ',']).next().unwrap().trim_end_matches('.').parse().unwrap()
}

#[test]
fn both_controllers_keep_the_margin_and_the_comparison_is_that_of_the_written_file() {
    let folder = folder(&heater());
    let run = tune(&folder, "");
    assert!(run.stdout.starts_with("Better"), "{run:?}");
    for side in ["", " --baseline"] {
        let margin = figure(&folder, &format!("o.json --margins{side}"), "gain_margin");
        assert!((2.0..3.0).contains(&margin), "{margin} {run:?}");
        assert!(figure(&folder, &format!("o.json --set PlantGain=1.8{side}"), "final_error").abs() < 3.5);
    }
    assert_eq!(number_after(&run, "The gain margin is "), figure(&folder, "o.json --margins", "gain_margin"));

    let [fuzzy, pid, old_pid] =
        ["o.json", "o.json --baseline", "d.json --baseline"].map(|it| figure(&folder, it, "itae"));
    let shown = number_after(&run, "the PID goes from ");
    assert!((shown / old_pid - 1.0).abs() < 1e-3 && pid < 0.7 * old_pid, "{pid} {run:?}");
    assert!((number_after(&run, &format!("from {shown} to ")) / pid - 1.0).abs() < 1e-3, "{pid} {run:?}");
    let winner = match fuzzy / pid {
        ratio if ratio <= 0.95 => "The fuzzy controller wins",
        ratio if 1.0 / ratio <= 0.95 => "The PID wins",
        _ => "A tie",
    };
    assert_mentions(&run.stdout, &[winner]);

    // A far longer search of its own finds no more for the PID than a tie's width.
    let longer = folder.run("tune plant --scenario o.json --baseline --out p.json --iterations 250 --seed 5");
    assert!(figure(&folder, "p.json --baseline", "itae") > 0.97 * pid, "{longer:?}");
    assert_eq!(figure(&folder, "p.json", "itae"), fuzzy);
}

#[test]
fn a_limit_is_blamed_only_if_it_cost_something() {
    let (strict, free) = (folder(&alone(heater())), folder(&alone(heater())));
    let held = tune(&strict, "--gain-margin 4");
    assert_mentions(&held.stdout, &["Held back by the gain margin of 4."]);
    assert!(figure(&strict, "o.json --margins", "gain_margin") >= 4.0);

    let unheld = tune(&free, "--gain-margin none --limit drive_travel=none --limit effort=1e12");
    assert!(!unheld.stdout.contains("Held back") && !unheld.stdout.contains("margin"), "{unheld:?}");
    assert!(figure(&free, "o.json", "itae") < 0.9 * figure(&strict, "o.json", "itae"));
}

#[test]
fn noise_is_not_amplified_unless_the_limit_is_taken_off() {
    let noisy = with(alone(heater()), &format!("{PLANT}/Signals/Measured"), "Actual + noise(2)");
    let noisy = with(noisy, "/Controller/Parameters/ErrorGain/Value", 0.005);
    let noisy = with(noisy, "/Controller/Parameters/RateGain/Value", 0.005);
    let travel = |options: &str| {
        let folder = folder(&noisy);
        let run = tune(&folder, &format!("--measure ise --runs 2 {options}"));
        (figure(&folder, "o.json", "drive_travel"), run)
    };
    let ((calm, run), (wild, _)) = (travel(""), travel("--limit drive_travel=none"));
    assert!(calm < 1.2 * number_after(&run, "the limit of ") && wild > 1.5 * calm, "{calm} {wild} {run:?}");
    let (own, run) = travel("--limit drive_travel=250");
    assert!(own <= 250.0, "{own} {run:?}");
}

#[test]
fn a_loop_that_can_have_no_margin_is_still_tuned() {
    // A drive that comes in whole steps of 5 hunts for ever.
    let coarse = with(alone(heater()), &format!("{PLANT}/Signals/Applied"), "5 * round(Drive / 5)");
    let folder = folder(&coarse);
    let run = tune(&folder, "");
    assert_mentions(&run.stdout, &["Better", "A limit is not met: there is no gain margin, since"]);
    assert!(figure(&folder, "o.json", "itae") < 0.9 * figure(&folder, "d.json", "itae"), "{run:?}");
}

#[test]
fn limits_hold_in_every_case_and_the_figure_is_the_geometric_mean() {
    let folder = folder(&alone(heater()));
    let run = tune(&folder, "--over Target=2,90 --over PlantGain=0.8,1.3 --limit overshoot=3");
    let mut product = 1.0;
    for (target, gain) in [(2, 0.8), (2, 1.3), (90, 0.8), (90, 1.3)] {
        let case = format!("o.json --set Target={target} --set PlantGain={gain} --margins");
        assert!(figure(&folder, &case, "overshoot") <= 3.0 && figure(&folder, &case, "gain_margin") >= 2.0, "{run:?}");
        product *= figure(&folder, &case, "itae");
    }
    assert_mentions(&run.stdout, &["ITAE (geometric mean of 4 cases)"]);
    assert!((number_after(&run, " before, ") / product.powf(0.25) - 1.0).abs() < 1e-3, "{run:?}");
}

#[test]
fn the_goals_are_written_with_the_design_and_are_the_next_tunings_defaults() {
    let folder = folder(&alone(heater()));
    tune(&folder, "--measure IAE --limit overshoot=4 --gain-margin 3 --over Target=60");
    let design = written(&folder);
    let goals = json!({
        "Measure": "iae", "Limits": { "overshoot": 4 }, "GainMargin": 3, "Over": { "Target": [60] },
        "Move": { "Gains": true, "Sets": "Nothing", "Weights": "Nothing" },
    });
    assert_eq!(
        (&design["Editor"]["Preview"]["Tuning"], &design["Editor"]["Preview"]["ScenarioVersion"]),
        (&goals, &json!(3))
    );
    assert_eq!(design["Inputs"][0]["Sets"], heater()["Inputs"][0]["Sets"]);

    let again = folder.run("tune plant --scenario o.json --out again.json --iterations 1 --limit overshoot=none");
    assert_mentions(&again.stdout, &["IAE with Target = 60: "]);
    assert_mentions(&again.stderr, &["Tuning 3 numbers"]);
    assert!(folder.read("again.json").contains("GainMargin") && !folder.read("again.json").contains("Limits"));
}

#[test]
fn a_design_that_is_tuned_in_another_scenario_keeps_its_own_preview() {
    let mut scenario = heater()["Editor"]["Preview"].take();
    scenario["Plant"]["Parameters"]["Target"] = 30.into();
    let folder = folder(&heater()).with("s.json", scenario.to_string());
    let run = tune(&folder, "--scenario s.json --gain-margin none --measure ise");
    assert_mentions(&run.stdout, &["the PID goes from", "\nKp: 1 to "]);
    assert_mentions(&run.stderr, &["--scenario-out"]);
    assert_eq!(written(&folder)["Editor"]["Preview"], heater()["Editor"]["Preview"]);
}

#[test]
fn a_gain_that_ends_at_its_bound_is_named() {
    let folder = folder(&with(alone(heater()), "/Controller/Parameters/ErrorGain/Max", 0.011));
    assert_mentions(&tune(&folder, "--measure ise").stdout, &["Ended at a bound: ErrorGain (at most 0.011)"]);
}

#[test]
fn faulty_goals_are_refused_with_the_fix() {
    let folder = folder(&heater());
    for (options, status, words) in [
        ("--gain-margin 0.5", 2, "a factor from 1 to 10"),
        ("--over Target", 2, "such as Target=40,70,90"),
        ("--over Targt=1,2", 2, "\"Target\""),
        ("--over Target=1 --over target=2", 2, "in one list"),
        ("--over Target=1,2,3,4,5 --over PlantGain=1,2,3,4,5", 2, "25 cases to tune over, and the limit is 24"),
        ("--over Kp=1,2", 1, "Kp is a gain that the tuner moves"),
        ("--limit drive_travel=-1", 2, "KEY=none"),
    ] {
        folder.run(&format!("{TUNE} {options}")).fails(status, &[words]);
    }
    folder.run("tune plant --scenario tank --out o.json").fails(2, &["--system"]);
    folder.run("tune plant --scenario tank --baseline --out o.json").fails(2, &["--scenario-out"]);
    folder.run("tune turret --system d.json --out o.json --gain-margin 2").fails(2, &["goes with `tune plant`"]);
    let folder =
        folder.with("d.json", with(heater(), "/Editor/Preview/Tuning", json!({ "GainMargin": 0 })).to_string());
    folder.run(TUNE).fails(1, &["d.json", "Editor.Preview.Tuning.GainMargin", "from 1 to 10"]);
    assert!(!folder.path("o.json").exists());
}

#[test]
fn a_pid_that_starts_at_its_limits_is_still_improved() {
    let folder = Folder::new();
    let spindle = "--plant 142*exp(-0.003*s)/((0.085*s+1)*(0.006*s+1)) --setpoint 1800 --setpoint 1900 --drive -24:24";
    folder.run(&format!("new controller {spindle} --step 0.002 --load -3 --noise 4 --out d.json"));
    let run = folder.run("tune plant --scenario d.json --baseline --out o.json");
    assert!(run.stdout.starts_with("Better"), "{run:?}");
}

#[test]
fn a_limit_on_overshoot_also_bounds_that_of_a_step_too_small_to_saturate_the_drive() {
    let folder = Folder::new();
    let spindle = "--plant 142*exp(-0.003*s)/((0.085*s+1)*(0.006*s+1)) --setpoint 1800 --drive -24:24 --step 0.002";
    folder.run(&format!("new controller {spindle} --load -3 --out d.json"));
    let small = |side: &str| figure(&folder, &format!("o.json --set Target=18{side}"), "overshoot");
    let run = folder.run("tune plant --system d.json --out o.json");
    assert_mentions(&run.stdout, &["Better", "% on other steps' overshoot"]);
    assert!(small("") < 20.5 && small(" --baseline") < 20.5, "{run:?}");

    let run = tune(&folder, "--limit overshoot=none --force");
    assert!(small(" --baseline") > 40.0 && !run.stdout.contains("other steps"), "{run:?}");
}

#[test]
fn the_tuned_pid_is_no_worse_than_a_plain_p_that_lies_in_another_valley() {
    let folder = Folder::new();
    let servo = "--plant 400*90000/(s*(0.02*s+1)*(s^2+6*s+90000)) --setpoint 90 --drive -10:10 --step 0.001";
    folder.run(&format!("new controller {servo} --out d.json"));
    let plain = "d.json --baseline --margins --set Kp=0.07 --set Ki=0 --set Kd=0";
    assert!(figure(&folder, plain, "gain_margin") > 2.0 && figure(&folder, plain, "overshoot") < 10.0);
    let run = folder.run("tune plant --scenario d.json --baseline --out o.json");
    assert!(figure(&folder, "o.json --baseline", "itae") <= figure(&folder, plain, "itae"), "{run:?}");
}

#[test]
fn on_a_noisy_loop_the_pid_ends_alike_from_any_seed_and_the_sets_are_not_fitted_to_one_step() {
    let folder = Folder::new();
    let dosing = "--plant 0.032*exp(-79.28*s)/((143*s+1)*(27.6*s+1)) --rest 0.8 --rest-drive 30 --setpoint 1.5";
    folder.run(&format!("new controller {dosing} --drive 0:100 --load -8 --noise 0.008 --out d.json"));
    let run = folder.run("tune plant --system d.json --out o.json --seed 2");
    // The best PID that many searches found has Kd and Filter raised together, far from their first values.
    let known = "--set Kp=30.34 --set Ki=0.1756 --set Kd=451.2 --set Filter=49";
    let [tuned, known] = ["", known].map(|gains| figure(&folder, format!("o.json --baseline {gains}").trim(), "itae"));
    assert!(tuned < 1.025 * known, "{tuned} {known} {run:?}");
    for design in ["d.json", "o.json"] {
        let larger = format!("{design} --set NoiseSize=0 --set Target=2.2");
        assert!(figure(&folder, &larger, "overshoot") < 10.0, "{design} {run:?}");
    }
}

#[test]
fn a_pid_that_leads_only_by_shedding_its_integral_is_not_named_the_winner() {
    let folder = Folder::new();
    let position = "--plant 0.04*exp(-0.3*s)/(s*(0.8*s+1)) --rest 2 --setpoint 2.5 --drive -10:10";
    folder.run(&format!("new controller {position} --out d.json"));
    assert_mentions(&tune(&folder, "").stdout, &["No winner is named", "hardly any integral", "add a load"]);
}
