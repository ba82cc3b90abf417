//! How long a closed loop takes, how that grows, and the same loop in Python with pyfuzzylite.
//!
//! `FUZZYFORGE_PYTHON` may name an interpreter that has pyfuzzylite 8. It is run and never linked.

pub mod support;

use std::path::Path;
use std::process::Command;

use fuzzyforge::System;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::{BoundChain, Scenario, Setup, Timeline, margins};

use support::{Target, best_of, by_turns, figure, heading, ratio, seconds, time, time_ratio};

const RUNS: usize = 50;
const STEPS: usize = 1000;
/// What a run may take, so that three of them leave most of a frame for drawing.
const BUDGET: f64 = 2e-3;

/// The rate of the speed in each plant. `plant.py` has the second.
const LINEAR: &str = "10 * U - Speed - 4 * Angle";
const NONLINEAR: &str = "10 * U - Speed - 4 * sin(Angle)";
const STIFF: &str = "1e6 * (2 * U - Speed - 0.4 * sin(Angle))";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Controller.fll");
    std::fs::write(&file, controller()).unwrap();
    let closed = |rate: &str, steps: usize| ClosedLoop::new(&scenario(rate, steps), System::load(&file).unwrap());

    heading("1,000 steps with two states and a 49-rule Mamdani controller, against a budget of 2 ms");
    for (caption, rate) in [("A linear plant", LINEAR), ("A nonlinear plant", NONLINEAR)] {
        let short = closed(rate, STEPS);
        time_ratio(caption, [best_of(RUNS, || short.response()), BUDGET], Target::AtMost(1.0));
    }
    let stiff = closed(STIFF, STEPS);
    figure("A nonlinear plant with a pole at 1,000,000 rad/s", time(best_of(5, || stiff.response())));

    heading("Ten times the steps");
    for (caption, rate, steps) in [
        ("Linear, from 1,000", LINEAR, STEPS),
        ("Nonlinear, from 1,000", NONLINEAR, STEPS),
        ("Nonlinear, from 100,000", NONLINEAR, 100 * STEPS),
    ] {
        let (long, short) = (closed(rate, 10 * steps), closed(rate, steps));
        let runs = (RUNS * STEPS / steps).max(3);
        let times = by_turns(runs, || seconds(|| long.response()), || seconds(|| short.response()));
        time_ratio(caption, times, Target::AtMost(12.0));
    }

    heading("The margins of a loop that settles, against one run of it");
    for (caption, rate) in [("linear", LINEAR), ("nonlinear", NONLINEAR)] {
        let steady = scenario(&rate.replace("10 * U", "4 * U"), STEPS).replace("sign(sin(1 + t))", "0.5");
        let (steady, progress) = (ClosedLoop::new(&steady, System::load(&file).unwrap()), Progress::default());
        let both = || margins::of(&steady.0, 1, &progress).unwrap().expect("the loop settles");
        let at_twice = || margins::growth(&steady.0, 1, 2.0, &progress).unwrap().expect("the loop settles");
        let times = by_turns(5, || seconds(both), || seconds(|| steady.response()));
        time_ratio(&format!("Both margins, {caption}"), times, Target::AtMost(150.0));
        let times = by_turns(RUNS, || seconds(at_twice), || seconds(|| steady.response()));
        time_ratio(&format!("The tuner's check of one factor, {caption}"), times, Target::AtMost(4.0));
    }

    heading("The nonlinear loop in Python with pyfuzzylite: its time against ours");
    let ours = closed(NONLINEAR, STEPS);
    match in_python(&file) {
        Some((theirs, response)) => {
            let gap = ours.response().iter().zip(&response).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            assert!(response.len() == STEPS + 1 && gap < 1e-4, "the two responses differ by {gap}");
            let own = best_of(RUNS, || ours.response());
            let detail = format!("{} against {}, and the responses agree to {gap:.0e}", time(theirs), time(own));
            ratio("1,000 steps", theirs / own, Target::AtLeast(100.0), &detail);
        }
        None => println!("  Nothing was compared: run `pip install pyfuzzylite`, or set FUZZYFORGE_PYTHON."),
    }
}

/// A pendulum that is driven to follow a square wave, so that a long run is as busy as a short one.
fn scenario(rate: &str, steps: usize) -> String {
    format!(
        r#"{{ "World": "plant", "Plant": {{ "Step": 0.01, "Duration": {},
            "States": {{ "Angle": {{ "Rate": "Speed" }}, "Speed": {{ "Rate": "{rate}" }} }},
            "Signals": {{ "Target": "sign(sin(1 + t))", "E": "0.5 * (Target - Angle)", "DE": "-0.1 * Speed" }},
            "Track": {{ "Actual": "Angle", "Target": "Target", "Effort": "U" }} }} }}"#,
        steps / 100
    )
}

/// The textbook's 7 by 7 controller, with a centroid of 200 samples, in a format that both sides read.
fn controller() -> String {
    let term = |set: i32| {
        let [left, peak, right] = [-4, -3, -2].map(|offset| f64::from(set + offset) / 3.0);
        format!("  term: S{set} Triangle {left} {peak} {right}\n")
    };
    let variable = |kind: &str, name: &str, more: &str| {
        let terms: String = (0..7).map(term).collect();
        format!("{kind}Variable: {name}\n  enabled: true\n  range: -1 1\n  lock-range: true\n{more}{terms}")
    };
    let rule = |index: i32| {
        let (error, rate) = (index / 7, index % 7);
        format!("  rule: if E is S{error} and DE is S{rate} then U is S{}\n", (error + rate - 3).clamp(0, 6))
    };
    let output = variable("Output", "U", "  aggregation: Maximum\n  defuzzifier: Centroid 200\n  default: 0\n");
    let block =
        "RuleBlock: Rules\n  enabled: true\n  conjunction: Minimum\n  implication: Minimum\n  activation: General\n";
    let rules: String = (0..49).map(rule).collect();
    format!("Engine: Controller\n{}{}{output}{block}{rules}", variable("Input", "E", ""), variable("Input", "DE", ""))
}

/// The seconds that the loop took there, and its response.
fn in_python(controller: &Path) -> Option<(f64, Vec<f64>)> {
    let python = std::env::var_os("FUZZYFORGE_PYTHON").unwrap_or("python3".into());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/plant.py");
    serde_json::from_slice(&Command::new(python).arg(script).arg(controller).output().ok()?.stdout).ok()
}

/// A scenario's plant with one system in place of its own.
struct ClosedLoop(Setup);

impl ClosedLoop {
    fn new(scenario: &str, system: System) -> Self {
        let constants = Scenario::read(scenario.as_bytes()).expect("the scenario is sound").constants;
        let controller = BoundChain::whole(&Member::new("Controller", system).into()).expect("the system is sound");
        Self(Setup { constants, controllers: vec![controller.into()] })
    }

    /// The tracked value at each sample of a run that is compiled and computed whole, as after an edit.
    fn response(&self) -> Vec<f64> {
        let run = Timeline::whole(&self.0, 1, &Progress::default()).expect("nothing cancels it");
        assert_eq!(run.summary().outcome.faults(), []);
        run.channel(run.channels.tracked.expect("the plant has a Track").actual).collect()
    }
}
