//! Helpers for the unit tests of the library and of the editor, which each compile this file.

use std::sync::Arc;

use fuzzyforge::internal::model::{Kind, Range, Rule, Set, Shape, Side, System, Variable};
use fuzzyforge::internal::project::{Chain, Member, Project};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

/// A property test's settings: `cases` cases, and the same ones on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The turret's FireControl system, which tests of every layer use as an example.
pub fn fire_control() -> System {
    System::from_bytes(include_bytes!("../../presets/turret/FireControl.json")).unwrap()
}

/// A system whose every output is `10 - mean of the inputs`, all from 0 to 10.
fn inverter(inputs: &[&str], outputs: &[&str]) -> System {
    let variable = |name: &&str, [low, high]: [serde_json::Value; 2]| {
        let sets = [json!({ "Name": "Low", "Function": low }), json!({ "Name": "High", "Function": high })];
        json!({ "Name": name, "Range": { "Min": 0, "Max": 10 }, "Sets": sets })
    };
    let ramps = || [(10, 0), (0, 10)].map(|(from, to)| json!({ "Type": "Ramp", "Foot": from, "Shoulder": to }));
    let spikes = || [0, 10].map(|at| json!({ "Type": "Singleton", "Value": at, "Tolerance": 0 }));
    let rules = inputs.iter().flat_map(|input| {
        outputs.iter().flat_map(move |output| {
            [("Low", "High"), ("High", "Low")]
                .map(|(when, then)| format!("IF {input} IS {when} THEN {output} IS {then}"))
        })
    });
    let preset = json!({
        "SchemaVersion": 102,
        "Settings": { "DefuzzificationMethod": "WeightedAverage", "Aggregation": "Sum" },
        "Inputs": inputs.iter().map(|name| variable(name, ramps())).collect::<Vec<_>>(),
        "Outputs": outputs.iter().map(|name| variable(name, spikes())).collect::<Vec<_>>(),
        "Rules": rules.collect::<Vec<_>>(),
    });
    System::from_bytes(preset.to_string().as_bytes()).unwrap()
}

/// A project of inverters. Each system is `Name: inputs > outputs`, and each wire `From.Output > To.Input`.
pub fn project(systems: &[&str], wires: &[&str]) -> (Project, Vec<Arc<System>>) {
    let parts = systems.iter().map(|text| {
        let (name, (inputs, outputs)) = text.split_once(':').map(|(a, b)| (a, b.split_once('>').unwrap())).unwrap();
        let [inputs, outputs] = [inputs, outputs].map(|names| names.split_whitespace().collect::<Vec<_>>());
        (format!("{name}.json"), Arc::new(inverter(&inputs, &outputs)))
    });
    let (files, systems): (Vec<_>, Vec<_>) = parts.unzip();
    let wires = wires.iter().map(|text| text.split_once('>').map(|(from, to)| json!({ "From": from, "To": to })));
    let file = json!({ "Systems": files, "Wires": wires.collect::<Vec<_>>() });
    (Project::read(file.to_string().as_bytes()).unwrap().0, systems)
}

/// The chain of what [`project`] made.
pub fn compile((project, systems): &(Project, Vec<Arc<System>>)) -> Chain {
    Chain::of_project(project, systems.iter().map(|system| Ok(Member::new("", system.clone()))).collect())
}

/// Inputs `A`, `B` and so on and an output `Y`, each from 0 to 10 with `Low`, `Mid` and `High`.
pub fn small_system(inputs: usize, rules: &[&str]) -> System {
    let variable = |side, name: char| {
        let sets = [("Low", [0.0, 0.0, 5.0]), ("Mid", [0.0, 5.0, 10.0]), ("High", [5.0, 10.0, 10.0])];
        let sets = sets.map(|(name, corners)| Set::new(name, Shape::new(Kind::Triangle, &corners)));
        Variable { sets: sets.into(), ..Variable::new(side, name, Range::new(0.0, 10.0)) }
    };
    let mut system = System {
        inputs: ('A'..).take(inputs).map(|name| variable(Side::Input, name)).collect(),
        outputs: vec![variable(Side::Output, 'Y')],
        ..System::default()
    };
    system.rules.make_mut().extend(rules.iter().copied().map(Rule::new));
    system
}

/// A system on its own, compiled.
pub fn chain(system: &System) -> Chain {
    Member::new("Test", system.clone()).into()
}
