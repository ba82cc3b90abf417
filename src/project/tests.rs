//! Wiring and evaluation, and a small family of systems for other tests to chain.

use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::model::{Edit, System};

/// A system whose every output is `10 - mean of the inputs`, all from 0 to 10.
pub fn inverter(inputs: &[&str], outputs: &[&str]) -> System {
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

/// Each system is `Name: inputs > outputs`, and each wire `From.Output > To.Input`.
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

pub fn compile((project, systems): &(Project, Vec<Arc<System>>)) -> Chain {
    Chain::of_project(project, systems.iter().map(|system| Ok(Member::new("", system.clone()))).collect())
}

fn chain(systems: &[&str], wires: &[&str]) -> Chain {
    compile(&project(systems, wires))
}

fn results(chain: &Chain, inputs: &[f64]) -> Vec<f64> {
    let mut outputs = vec![0.0; chain.output_names().len()];
    chain.evaluate(inputs, &mut outputs, &mut chain.scratch()).unwrap();
    outputs.iter().map(|value| (value * 1e9).round() / 1e9).collect()
}

fn faults(chain: &Chain) -> Vec<String> {
    chain.diagnostics().iter().map(|fault| format!("{}: {fault}", fault.code())).collect()
}

#[test]
fn systems_run_in_dependency_order_and_are_declared_in_list_order() {
    let chain = chain(&["Top: p q > r", "Left: x > p", "Mid: level x > q", "Right: y > s"], &["Right.s > Mid.level"]);
    assert_eq!(faults(&chain), [""; 0]);
    assert_eq!(Vec::from_iter(chain.input_names()), ["x", "y"]);
    assert_eq!(Vec::from_iter(chain.output_names()), ["r", "p", "q", "s"]);
    // p = 10 - 2, s = 10 - 6, q = 10 - (4 + 2) / 2, and r = 10 - (8 + 7) / 2.
    assert_eq!(results(&chain, &[2.0, 6.0]), [2.5, 8.0, 7.0, 4.0]);
}

#[test]
fn a_row_a_batch_and_a_trace_agree_even_where_a_value_is_undefined() {
    let mut parts = project(&["B: p y > q", "A: x > p"], &[]);
    let upstream = Arc::make_mut(&mut parts.1[1]);
    Edit::RemoveRules(vec![0]).apply(upstream);
    upstream.outputs[0].output.fallback = crate::model::Fallback::Undefined;
    let chain = compile(&parts);
    let inputs: Vec<f64> = (0..200).flat_map(|row| [f64::from(row % 7), f64::from(row % 11)]).collect();
    let mut batch = vec![0.0; 400];
    chain.evaluate_batch(&inputs, &mut batch, &mut ChainScratch::default()).unwrap();
    for (row, batch) in inputs.chunks(2).zip(batch.chunks(2)) {
        let mut single = [0.0; 2];
        chain.evaluate(row, &mut single, &mut ChainScratch::default()).unwrap();
        let shown = [&single, batch, &chain.trace(row).unwrap().outputs].map(|values| format!("{values:?}"));
        assert!(shown[0] == shown[1] && shown[0] == shown[2], "{shown:?}");
        assert_eq!(single[0].is_nan(), row[1] == 0.0);
    }
}

#[test]
fn a_wire_wins_over_a_name_and_chooses_between_namesakes() {
    let systems = ["A: x > p", "B: y > p", "C: p > r"];
    assert_eq!(
        faults(&chain(&systems, &[])),
        ["ambiguous-input: C.p could be fed by A.p or B.p; add a wire to choose one"]
    );
    let chosen = chain(&systems, &["b.P > C.p"]);
    assert_eq!(Vec::from_iter(chosen.output_names()), ["A.p", "B.p", "r"]);
    assert_eq!(results(&chosen, &[1.0, 3.0]), [9.0, 7.0, 3.0]);
    assert_eq!(results(&chain(&["A: x > p", "B: y > q", "C: p > r"], &["B.q > C.p"]), &[1.0, 3.0])[2], 3.0);
}

#[test]
fn a_cycle_is_named_and_the_rest_still_runs() {
    let ring = chain(&["Out: c > d", "A: c > a", "B: a > b", "C: b > c"], &[]);
    let [fault] = &faults(&ring)[..] else { panic!("{:?}", faults(&ring)) };
    assert!(fault.starts_with("cycle") && !fault.contains("Out"), "{fault}");
    assert!(["A.a feeds B.a", "B.b feeds C.b", "C.c feeds A.c"].iter().all(|link| fault.contains(link)), "{fault}");
    assert!(ring.is_partial() && results(&ring, &[1.0]).iter().all(|value| value.is_finite()));
    assert!(faults(&chain(&["A: x > p"], &["A.p > A.x"]))[0].contains("cycle: A.p feeds A.x"));
}

#[test]
fn a_faulty_wire_is_explained_and_its_input_is_not_fed_by_name() {
    for (wire, words) in [
        ("Alhpa.p > Beta.p", "no system \"Alhpa\"; did you mean \"Alpha\"?"),
        ("Alpha.z > Beta.p", "Alpha has no output \"z\""),
        ("Alpha.x > Beta.p", "Alpha.x is not an output"),
    ] {
        let chain = chain(&["Alpha: x > p", "Beta: p > q"], &[wire]);
        assert!(faults(&chain)[0].contains(words), "{:?}", faults(&chain));
        assert_eq!(chain.links().count(), 0);
    }
    let twice = chain(&["A: x > p q", "B: y > r"], &["A.p > B.y", "A.q > B.y"]);
    assert!(faults(&twice)[0].contains("an earlier wire goes to the same input"));
}

#[test]
fn a_source_wider_than_its_target_is_a_warning() {
    let mut parts = project(&["A: x > p", "B: p > q"], &[]);
    Arc::make_mut(&mut parts.1[1]).inputs[0].range.max = 1.0;
    let chain = compile(&parts);
    assert!(
        faults(&chain)[0].starts_with("range-mismatch: A.p ranges from 0 to 10, but feeds B.p, which covers 0 to 1")
    );
    assert!(!chain.is_partial());
}

#[test]
fn a_missing_system_has_one_error_and_the_others_run() {
    let (project, systems) = project(&["A: x > p", "B: y > q"], &["A.p > B.y"]);
    let chain = Chain::of_project(&project, vec![Err("it is gone".into()), Ok(Member::new("", systems[1].clone()))]);
    assert_eq!(faults(&chain), ["missing-system: it is gone"]);
    assert_eq!(results(&chain, &[4.0]), [6.0]);
}

#[cfg(feature = "gui")]
#[test]
fn renaming_any_variable_keeps_every_connection_and_renaming_back_restores_the_project() {
    let before = project(&["A: x > p s", "B: p x > q", "C: p level q > r"], &["A.s > C.level"]);
    let links = Vec::from_iter(compile(&before).links());
    for (member, system) in before.1.iter().enumerate() {
        for (id, variable) in system.variables() {
            let mut parts = before.clone();
            for name in ["Fresh", &variable.name] {
                let old = parts.1[member].clone();
                Edit::RenameVariable(id, name.into()).apply(Arc::make_mut(&mut parts.1[member]));
                let [rename] = &Rename::between(&old, &parts.1[member])[..] else { panic!() };
                parts.0.follow_rename(member, rename, &parts.1);
                assert_eq!(Vec::from_iter(compile(&parts).links()), links, "{rename:?}");
            }
            assert_eq!(parts.0, before.0, "{}", variable.name);
        }
    }
    let mut moved = System::clone(&before.1[2]);
    Edit::MoveVariable(crate::model::Side::Input.at(0), 1).apply(&mut moved);
    assert_eq!(Rename::between(&before.1[2], &moved), []);
}

#[test]
fn a_sequence_feeds_only_later_parts_and_the_latest_output_wins() {
    let parts = [&["A: q > p"][..], &["B: x > p"], &["D: r > q", "C: p > r"]].map(|systems| chain(systems, &[]));
    let sequence = Chain::sequence(parts.into());
    assert_eq!(Vec::from_iter(sequence.input_names()), ["q", "x"]);
    assert_eq!(results(&sequence, &[1.0, 3.0]), [9.0, 7.0, 7.0, 3.0]);
}

#[test]
fn the_part_upstream_of_an_output_gives_the_same_value() {
    let whole = chain(&["Other: z > w", "Top: p y > r", "Low: x > p"], &[]);
    let top = [Port { member: 1, index: 0 }];
    let part = whole.upstream_of(&top, |_, _| false);
    assert_eq!(Vec::from_iter(part.input_names()), ["y", "x"]);
    assert_eq!(results(&part, &[2.0, 3.0])[0], results(&whole, &[0.0, 2.0, 3.0])[1]);
    assert!(whole.upstream_of(&top, |_, input| input.name == "p").is_one_system());
}

#[test]
fn the_sample_of_version_1_opens_whole() {
    let json = include_str!("../../tests/samples/project-1.json");
    let (project, remarks) = Project::read(json.as_bytes()).unwrap();
    assert!(Project::is_one(json.as_bytes()) && remarks.is_empty());
    assert_eq!(project.write(), json.replace('\r', ""));
    let chain = Chain::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/project-1.json")).unwrap();
    assert_eq!((chain.is_partial(), chain.links().count(), chain.interface().pins.len()), (false, 1, 1));
}
