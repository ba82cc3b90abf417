//! Wiring and evaluation.

use std::sync::Arc;

use super::*;
use crate::runtime::model::Edit;
use crate::runtime::testing::{compile, project};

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
    upstream.outputs[0].output.fallback = crate::runtime::model::Fallback::Undefined;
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
    let json = include_str!("../../../tests/samples/project-1.json");
    let (project, remarks) = Project::read(json.as_bytes()).unwrap();
    assert!(Project::is_one(json.as_bytes()) && remarks.is_empty());
    assert_eq!(project.write(), json.replace('\r', ""));
    let chain = Chain::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/project-1.json")).unwrap();
    assert_eq!((chain.is_partial(), chain.links().count(), chain.interface().pins.len()), (false, 1, 1));
}
