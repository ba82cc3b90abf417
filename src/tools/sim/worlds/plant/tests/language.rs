//! The sampled functions, the measures, the systems' wiring and the file.

use super::*;
use crate::runtime::model::{Edit, Side};
use crate::runtime::testing;
use crate::tools::presets;
use crate::tools::sim::sweep::Sweep;
use crate::tools::sim::{Aim, Contender, Outcome, Scenario, load, tests::kind};

/// A formula at t = 0, 0.5, 1, 1.5 and 2.
fn samples(formula: &str) -> Vec<f64> {
    values(&run(&format!(r#""Step": 0.5, "Duration": 2, "Signals": {{ "X": "{formula}" }}"#)), "X")
}

#[test]
fn each_function_has_its_values() {
    for (formula, wanted) in [
        ("step(1)", [0.0, 0.0, 1.0, 1.0, 1.0]),
        ("step(1 + 1e-12) + STEP(1.01)", [0.0, 0.0, 1.0, 2.0, 2.0]),
        ("rate(1 + t^2)", [0.0, 0.5, 1.5, 2.5, 3.5]),
        ("integral(2 + 2 * t)", [0.0, 1.0, 2.5, 4.5, 7.0]),
        ("integral(2 - 4 * step(1), -9, 1.5)", [0.0, 1.0, 1.5, 0.5, -0.5]),
        ("delay(1 + t, 1)", [0.0, 0.0, 1.0, 1.5, 2.0]),
        ("delay(1 + t, 0.125) + delay(1, 99)", [0.0, 1.375, 1.875, 2.375, 2.875]),
        ("delay(1 + step(1), 0.125) + delay(t, 0)", [0.0, 1.5, 2.0, 3.5, 4.0]),
        ("1 + delay(X, 0.5)", [1.0, 2.0, 3.0, 4.0, 5.0]),
        ("1 + integral(2 * x)", [1.0, 2.0, 4.0, 8.0, 16.0]),
        ("clamp(t, 0.25, 1.25) * sign(t − 1)", [-0.25, -0.5, 0.0, 1.25, 1.25]),
        ("(t < 1) + 2 * (t >= 1.5) + 4 * (t == 0.5) + 8 * (t + 1 != 3)", [9.0, 13.0, 8.0, 10.0, 2.0]),
        ("gt(t, 1) + 2 ** 2 * cos(pi)", [-4.0, -4.0, -4.0, -3.0, -3.0]),
    ] {
        assert_eq!(samples(formula), wanted, "{formula}");
    }
}

#[test]
fn draws_depend_on_the_seed_and_on_their_place_alone() {
    let keys = r#""Step": 1, "Duration": 4000, "States": { "S": { "Start": "uniform(2, 3)", "Rate": 0 } },
        "Signals": { "A": "noise(2)", "B": "noise(2) - noise(2)" }"#;
    let [first, again, other] = [1, 1, 2].map(|seed| record(&setup(plant(keys), &[]), seed));
    let deviation = |name| (values(&first, name).iter().map(|value| value * value).sum::<f64>() / 4001.0).sqrt();
    assert!((deviation("A") - 2.0).abs() < 0.1 && (deviation("B") - 8f64.sqrt()).abs() < 0.1);
    assert!(
        ["A", "S"]
            .iter()
            .all(|name| values(&first, name) == values(&again, name) && values(&first, name) != values(&other, name))
    );
    assert!(values(&first, "S").iter().all(|&value| value == values(&first, "S")[0] && (2.0..3.0).contains(&value)));
    let edited = run(&keys.replace(r#""A":"#, r#""Earlier": "noise(1)", "A":"#));
    assert_eq!(values(&edited, "A"), values(&first, "A"));
}

/// The measures of a response that is given sample by sample, a second apart.
fn measures_of(actual: &[f64], target: &str) -> Vec<Option<f64>> {
    let terms: Vec<String> = actual.iter().enumerate().map(|(t, value)| format!("{value} * (t == {t})")).collect();
    let track = format!(r#"{{ "Actual": "{}", "Target": "{target}", "Effort": "t" }}"#, terms.join(" + "));
    run(&format!(r#""Step": 1, "Duration": {}, "Track": {track}"#, actual.len() - 1)).summary().values.clone()
}

#[test]
fn the_measures_are_as_defined() {
    let down = measures_of(&[5.0, 4.0, 3.0, 0.25, -1.0, 0.0625, 0.0], "5 - 5 * step(1)");
    assert_eq!(down, [8.3125, 26.066_406_25, 15.0625, 55.0, 0.0, 25.0, 1.0, 4.0, 0.0, 6.0].map(Some));
    let step_figures = |actual: &[f64], target| measures_of(actual, target)[5..8].to_vec();
    assert_eq!(step_figures(&[0.0, 0.5, 0.8], "1"), [Some(0.0), None, None], "it never arrives");
    assert_eq!(step_figures(&[0.0, 1.0, 1.5], "1"), [Some(50.0), Some(0.0), None], "it never settles");
    for target in ["t", "sin(t)", "min(t, 2)", "0", "step(4)"] {
        assert_eq!(step_figures(&[0.0, 0.5, 0.8, 1.0, 1.0], target), [None; 3], "{target}");
    }
}

#[test]
fn a_stopped_run_says_when_and_is_worse_than_any_whole_one() {
    let stopping_at = |time: f64, target: f64| {
        run(&format!(
            r#""Step": 0.1, "Duration": 1, "Stop": "t > {time}", "Track": {{ "Actual": "t", "Target": {target} }}"#
        ))
    };
    let [early, late, whole] = [stopping_at(0.25, 0.0), stopping_at(0.65, 0.0), stopping_at(9.0, 1e60)];
    assert_eq!(
        (early.sample_count(), measure(&early, "stopped_at"), measure(&whole, "stopped_at")),
        (4, Some(0.3), None)
    );
    let aim = Aim::stock(whole.setup().spec()).unwrap();
    let costs = [whole, late, early].map(|it| aim.cost(it.setup().constants.world(), it.summary()));
    assert!(costs.is_sorted_by(|a, b| a < b) && Aim::is_met(costs[0]) && !Aim::is_met(costs[1]));
}

#[test]
fn systems_meet_the_plant_and_each_other_by_name() {
    let (tipper, mut second) = (presets::TIPPER.chain(), presets::TIPPER.system());
    for (id, name) in [(Side::Input.at(0), "Half"), (Side::Output.at(0), "Again")] {
        Edit::RenameVariable(id, name.into()).apply(&mut second);
    }
    let keys =
        r#""Step": 1, "Duration": 9, "Parameters": { "FOOD": 7 }, "Signals": { "Half": "tip / 2", "service": "t" }"#;
    let recording = record(&setup(plant(keys), &[&testing::chain(&second), &tipper]), 1);
    assert_eq!(recording.channels.names, ["t", "Half", "service", "Again", "Tip"]);
    let tip = |service: f64| tipper.trace(&[service, 7.0]).unwrap().outputs[0];
    assert_eq!(values(&recording, "Again"), recording.channel(0).map(|t| tip(tip(t) / 2.0)).collect::<Vec<_>>());
    assert_eq!(recording.sample(3).unwrap()[recording.input(1, Some("Tipper"), "Food").unwrap()], 7.0);
}

#[test]
fn a_project_runs_with_its_wires() {
    let project = crate::tools::sim::built_in::chain("Turret").unwrap();
    let keys = r#""Step": 1, "Duration": 3, "Parameters": { "ClosingRate": 500, "AimError": 5, "WeaponHeat": 0.3 },
        "Signals": { "TargetDistance": "2000 - 500 * t" }"#;
    let recording = record(&setup(plant(keys), &[&project]), 1);
    let wanted = project.trace(&[500.0, 500.0, 5.0, 0.3]).unwrap().outputs;
    assert_eq!(recording.sample(3).unwrap()[2..][..wanted.len()], wanted);
}

fn example(name: &str) -> Scenario {
    Scenario::built_in(kind("plant").scenario(name).unwrap())
}

#[test]
fn a_broken_plant_survives_saving_and_only_a_plant_needs_version_2() {
    let broken = plant(
        r#""Step": -1, "Duration": 0, "Parameters": { "m": { "Value": 1, "Min": 3, "Max": 2 }, "M": 2 },
        "Signals": { "A": "1 +", "B": "", "C": "1.50" }, "Track": { "Actual": "", "Target": "Nothing" }"#,
    );
    let scenario = Scenario { constants: broken.into_constants(), ..example("tank") };
    assert_eq!(Scenario::read(scenario.write().as_bytes()).unwrap(), scenario);
    assert_ne!(scenario, example("tank"));
    assert!(scenario.write().contains(r#""ScenarioVersion": 2"#));
    assert!(Scenario::stock(kind("turret")).write().contains(r#""ScenarioVersion": 1"#));
}

#[test]
fn renaming_changes_no_run() {
    let before = load::setup(&example("tank")).unwrap();
    let mut plant = Plant::of(&before.constants).unwrap();
    [("Inflow", "Feed"), ("ValveLag", "Lag"), ("Tap", "Tap2"), ("Deviation", "Miss")]
        .iter()
        .for_each(|(old, new)| plant.rename(old, new));
    let after = Setup { constants: plant.into_constants(), ..before.clone() };
    assert_eq!(record(&after, 1).summary(), record(&before, 1).summary());
}

#[test]
fn each_side_may_tune_only_its_own_gains() {
    let json = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/scenario-2-tank.json"));
    let setup = load::setup(&Scenario::read(json).unwrap()).unwrap();
    let mut plant = Plant::of(&setup.constants).unwrap();
    plant.parameters.iter_mut().filter(|it| it.name == "Tap").for_each(|it| it.value.is_locked = Some(false));
    plant.signals[0].value = "Tap * 40".into();
    let setup = Setup { constants: plant.into_constants(), ..setup };
    let keys = |contender| setup.constants.world().gains(&setup, contender).into_iter().map(|gain| gain.key);
    assert!(keys(Contender::Systems).eq(["ErrorGain", "RateGain", "OutputGain", "ResetTime"]));
    assert!(keys(Contender::Baseline).eq(["Kp", "Ki", "Kd"]));
}

#[test]
fn a_sweep_finds_the_band_and_the_worst_case() {
    let keys = r#""Step": 1, "Duration": 4, "Parameters": { "Slope": 0 }, "Stop": "Slope * t > 5",
        "Track": { "Actual": "Slope * t", "Target": 1 }"#;
    let setup = setup(plant(keys), &[]);
    let aim = Aim::stock(setup.spec()).unwrap();
    let sweep = Sweep { constant: Some(("Slope".into(), crate::runtime::model::Range::new(-3.0, 2.0))), count: 6 };
    let band = sweep.band(&setup, 1, &aim, &Progress::default()).unwrap();
    let ends: Vec<[f64; 2]> = band.envelope.iter().map(|range| [range.min, range.max]).collect();
    assert_eq!(ends, [[0.0, 0.0], [-3.0, 2.0], [-6.0, 4.0], [-9.0, 6.0], [-12.0, 4.0]]);
    assert_eq!((band.worst.0.as_str(), &band.worst.1.summary().outcome), ("Slope = 2", &Outcome::Stopped(0.75)));
}

#[test]
fn the_sample_of_version_2_opens_whole() {
    let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/scenario-2.json"));
    assert_eq!(Scenario::read(json.as_bytes()).unwrap().write(), json.replace('\r', ""));
}
