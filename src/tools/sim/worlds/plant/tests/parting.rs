//! Moving the gains of a plant into its system.

use crate::runtime::model::signal::Named;
use crate::tools::progress::Progress;
use crate::tools::sim::worlds::plant::Plant;
use crate::tools::sim::{BoundChain, MovedGains, Scenario, Setup, Until, load};

const TANK: &str = include_str!("../../../../../../tests/samples/scenario-2-tank.json");
const LOOP: &str = include_str!("../../../../../../tests/samples/scenario-2-loop.json");
const LAG: &str = include_str!("../../../../../../tests/samples/scenario-2.json");

fn setup(text: &str) -> Setup {
    load::setup(&Scenario::read(text.as_bytes()).unwrap()).unwrap()
}

fn moved(setup: &Setup) -> Result<MovedGains, String> {
    setup.move_gains(1, &Progress::default())
}

fn names<T>(list: &[Named<T>]) -> Vec<&str> {
    list.iter().map(|it| it.name.as_str()).collect()
}

#[test]
fn the_system_and_the_baseline_run_as_before() {
    let tank = TANK.replace("\"Duration\": 180", "\"Duration\": 70");
    let noisy = LAG.replace("\"Error\":", "\"Sensor\": \"Level + noise(0.01)\", \"Error\":");
    let noisy = noisy.replace("Target - Level", "Target - Sensor").replace("Gain * (", "-Gain * -(");
    for text in [tank.replace("TankControl", "FuzzyPD"), tank, LOOP.into(), LAG.into(), noisy] {
        let before = setup(&text);
        let MovedGains { controller, constants } = moved(&before).unwrap();
        let chain = before.controllers[0].chain().with_controller(None, Some(controller));
        let after = Setup { constants, controllers: vec![BoundChain::whole(&chain).unwrap().into()] };
        assert!(after.outside_gains().is_none() && after.departures().is_empty());
        for (before, after) in [(before.baseline().unwrap(), after.baseline().unwrap()), (before, after)] {
            let [before, after] =
                [before, after].map(|it| it.run(7, Until::Over, &Progress::default()).unwrap().values);
            assert!(before[0].is_some());
            for (before, after) in before.iter().zip(&after).map(|(a, b)| (a.unwrap_or(-1.0), b.unwrap_or(-1.0))) {
                assert!((before - after).abs() <= 1e-9 * before.abs(), "{before} became {after}");
            }
        }
    }
}

#[test]
fn the_controller_gets_what_lies_between_the_measurements_and_the_drive() {
    let MovedGains { controller, constants } = moved(&setup(&TANK.replace("180", "20"))).unwrap();
    let inputs: Vec<&str> = controller.inputs.iter().map(|it| it.name.as_str()).collect();
    assert_eq!((inputs, controller.outputs.clone()), (vec!["Level", "Target"], Some(vec!["Valve".into()])));
    assert_eq!(names(&controller.parameters), ["ErrorGain", "RateGain", "OutputGain", "ResetTime"]);
    assert_eq!(names(&controller.signals), ["Deviation", "Error", "ErrorRate", "Reset", "Valve"]);
    let plant = Plant::of(&constants).unwrap();
    assert_eq!(names(&plant.signals), ["Target", "Outflow"]);
    assert!(controller.parameters.iter().all(|it| plant.name_fault(&it.name).is_none()));
}

#[test]
fn the_baseline_shares_the_limit_of_the_drive_and_no_gain() {
    let MovedGains { controller, constants } = moved(&setup(LOOP)).unwrap();
    assert_eq!(names(&controller.parameters), ["ErrorGain", "RateGain", "OutputGain", "DriveLimit"]);
    let plant = Plant::of(&constants).unwrap();
    assert_eq!(names(&plant.parameters), ["BaselineOutputGain", "Kp", "Ki", "Kd", "PlantGain", "DriveLimit", "Load"]);
}

#[test]
fn what_would_change_the_run_is_refused_with_its_reason() {
    let with_state =
        |rate: &str| LAG.replace("\"States\": {", &format!("\"States\": {{ \"Sum\": {{ \"Rate\": \"{rate}\" }},"));
    let with_force = LAG
        .replace("\"Input\": \"Control\"", "\"Input\": \"Force\"")
        .replace("\"Effort\": \"Flow\"", "\"Effort\": \"Force\"");
    for (text, reason) in [
        (with_state("Error").replace("-0.1 * rate(Level)", "0.1 * Sum"), "the state Sum reads Error"),
        (LAG.replace("Gain * (Target - Level)", "Gain * (Target - Level + noise(0.01))"), "Error has the gain Gain"),
        (with_force.replace("\"Error\":", "\"Force\": \"Control - 0.2 * Level\", \"Error\":"), "would change by up to"),
    ] {
        let refusal = moved(&setup(&text)).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
