//! Updates of whole designs, against results that are worked out by hand.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::runtime::formats::json::controller;
use crate::runtime::formats::json::fields::Node;
use crate::runtime::model::controller::{Controller, ControllerPart};
use crate::runtime::model::formula::{Expression, Formula};
use crate::runtime::model::{Edit, Place, Rule, Side, Veto};
use crate::runtime::project::Project;
use crate::runtime::testing::{compile, project, seeded, small_system};
use crate::{Engine, EvalError};

fn controller(mut section: Value) -> Option<Arc<Controller>> {
    section["Step"] = json!(0.5);
    Some(controller::read(Node::root(section)).unwrap())
}

/// A system whose fuzzy output `Y` is 10 less its fuzzy input `A`, with a controller around it.
fn controlled(section: Value) -> System {
    System { controller: controller(section), ..System::clone(&project(&["Own: A > Y"], &[]).1[0]) }
}

/// A design with the input `X` and one formula as its output.
fn formula(text: &str) -> Design {
    Design::new(controlled(json!({ "Inputs": ["X"], "Signals": { "A": "X", "Out": text }, "Outputs": ["Out"] })))
}

/// The first output of each update, given its `dt` and the first input.
fn run(design: &Design, rows: &[(f64, f64)]) -> Vec<f64> {
    let (mut state, mut scratch) = (design.state(), design.scratch());
    let (mut inputs, mut outputs) = (design.default_inputs(), vec![0.0; design.output_names().len()]);
    let update = |&(dt, value): &(f64, f64)| {
        inputs[0] = value;
        design.update(&mut state, dt, &inputs, &mut outputs, &mut scratch).unwrap();
        outputs[0]
    };
    rows.iter().map(update).collect()
}

fn messages(design: &Design) -> String {
    design.diagnostics().iter().map(|it| it.message.as_str()).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_function_uses_the_time_of_its_own_update() {
    let rows = [(7.0, 2.0), (0.5, 4.0), (2.0, 8.0), (1.0, 1.0)];
    for (text, wanted) in [
        ("rate(X)", [0.0, 4.0, 2.0, -7.0]),
        ("integral(X)", [0.0, 1.0, 9.0, 17.0]),
        ("integral(X - 5, 1, 3)", [1.0, 1.0, 1.0, 3.0]),
        ("previous(X, -1)", [-1.0, 2.0, 4.0, 8.0]),
        ("lowpass(X, 0)", [2.0, 4.0, 8.0, 1.0]),
        ("lowpass(X, 3 * dt)", [2.0, 2.5, 3.875, 3.15625]),
        ("previous(Out, 0) + X * dt", [14.0, 16.0, 32.0, 33.0]),
        ("integral(1 - Out)", [0.0, 0.5, 1.5, 1.0]),
        ("rate(rate(X))", [0.0, 8.0, -1.0, -9.0]),
        ("sign(X - 4) * clamp(X, 3, 5)", [-3.0, 0.0, 5.0, -3.0]),
    ] {
        assert_eq!(run(&formula(text), &rows), wanted, "{text}");
    }
}

#[test]
fn an_unfed_fuzzy_input_is_the_designs_and_formulas_read_it_unclamped() {
    let design = Design::new(controlled(
        json!({ "Inputs": ["Bias"], "Signals": { "Sum": "A + Y + Bias" }, "Outputs": ["Sum", "Y"] }),
    ));
    assert!(design.input_names().eq(["Bias", "A"]) && design.output_names().eq(["Sum", "Y"]));
    assert_eq!(design.trace(&design.state(), 1.0, &[100.0, 25.0]).unwrap().outputs, [125.0, 0.0]);
}

#[test]
fn a_fault_says_where_and_what() {
    for (text, wanted) in [
        ("Xx + 1", "signal Out: there is no name \"Xx\"; did you mean \"X\"?"),
        ("Out + 1", "Out → Out; read one of them as previous(Out, 0)"),
        ("lowpass(Out, 1)", "there is a loop"),
        ("noise(1)", "only a plant can use noise"),
        ("t", "a controller has no clock"),
        ("clamp(X, 2, 1)", "swap them"),
        ("integral(X, 2, 1)", "swap them"),
        ("lowpass(X, -1)", "0 or more"),
        ("X + 1 / 0", "no finite value"),
        ("", "this is empty"),
    ] {
        let design = formula(text);
        assert!(messages(&design).contains(wanted) && design.is_partial(), "{text}: {}", messages(&design));
        assert_eq!(design.diagnostics()[0].place, Place::Controller(ControllerPart::Signal(1)), "{text}");
        assert_eq!(design.trace(&design.state(), 1.0, &[1.0]), Err(EvalError::FaultyController));
    }
    for (section, wanted) in [
        (json!({ "Signals": { "A": "2 * Y" } }), "needs the next: A → Y → A"),
        (json!({ "Signals": { "y": "1" } }), "y clashes with the fuzzy output Y, since names ignore case"),
        (json!({ "Inputs": ["dT"], "Signals": { "A": "dt" } }), "rename dT"),
        (json!({ "Signals": { "B": "lowpass(2, A)" }, "Outputs": ["B"] }), "the time comes second"),
        (json!({ "Outputs": ["Z"] }), "output Z: there is no name"),
        (json!({ "Signals": { "Aa": "1" } }), "to feed the fuzzy input A, give it that name"),
    ] {
        let found = messages(&Design::new(controlled(section)));
        assert!(found.contains(wanted), "{found}");
    }
}

#[test]
fn only_a_design_runs_a_system_that_has_a_controller() {
    let system = controlled(json!({ "Inputs": ["X"], "Signals": { "A": "2 * X" } }));
    let (engine, chain) = (Engine::new(&system), Chain::new([("Own", system.clone())], &[]));
    assert_eq!(engine.evaluate(&[1.0], &mut [0.0], &mut engine.scratch()), Err(EvalError::NeedsDesign));
    assert_eq!(engine.evaluate_batch(&[1.0], &mut [0.0], &mut engine.scratch()), Err(EvalError::NeedsDesign));
    assert_eq!(chain.evaluate(&[1.0], &mut [0.0], &mut chain.scratch()), Err(EvalError::NeedsDesign));
    assert_eq!(Engine::fuzzy_part(&system).trace(&[1.0]).unwrap().outputs(), [9.0]);
    assert_eq!(run(&Design::of(&chain), &[(1.0, 1.0)]), [8.0]);
}

#[test]
fn a_rename_reaches_the_controller_and_the_vetoes() {
    let mut system =
        controlled(json!({ "Inputs": ["X"], "Signals": { "A": "X", "Out": "y + A" }, "Outputs": ["Out", "Y"] }));
    let vetoes = vec![Veto::new("Y", "A is High")];
    let plain = crate::runtime::model::Decision::new("Pick", vec!["Y".into()]);
    system.decisions = vec![crate::runtime::model::Decision { cooldowns: vec![("Y".into(), 1.0)], vetoes, ..plain }];
    let before = run(&Design::new(system.clone()), &[(1.0, 3.0)]);
    Edit::RenameVariable(Side::Input.at(0), "Error".into()).apply(&mut system);
    Edit::RenameVariable(Side::Output.at(0), "Change".into()).apply(&mut system);
    Edit::RenameSet(Side::Input.at(0).set(1), "Big".into()).apply(&mut system);
    assert_eq!(system.decisions[0].vetoes, [Veto::new("Change", "Error is Big")]);
    let design = Design::new(system);
    assert_eq!((messages(&design), run(&design, &[(1.0, 3.0)])), (String::new(), before));
}

#[test]
fn a_held_output_outlasts_a_gap_but_not_a_reset() {
    let mut system = small_system(1, &["IF A IS Low THEN Y IS Low"]);
    system.outputs[0].output.hold = true;
    let design = Design::new(system);
    let results = run(&design, &[(1.0, 9.0), (1.0, 1.0), (1.0, 9.0)]);
    assert!(results[0] == 5.0 && results[1] < 2.0 && results[2] == results[1]);
    let mut state = design.trace(&design.state(), 1.0, &[1.0]).unwrap().state;
    state.reset();
    assert_eq!(design.trace(&state, 1.0, &[9.0]).unwrap().outputs, [5.0]);
}

#[test]
fn an_edit_keeps_the_memory_of_what_keeps_its_name() {
    let design = |signals: Value| Design::new(controlled(json!({ "Signals": signals, "Outputs": ["Sum", "Other"] })));
    let old = design(json!({ "Sum": "integral(A)", "Other": "previous(A, 0)" }));
    let new = design(json!({ "Other": "rate(A)", "Sum": "2 * integral(A) + rate(A)" }));
    let state = new.adopt(&old, &old.trace(&old.state(), 1.0, &[3.0]).unwrap().state);
    assert_eq!(new.trace(&state, 1.0, &[8.0]).unwrap().outputs, [6.0, 0.0]);
    assert_eq!(new.trace(&old.state(), 1.0, &[8.0]), Err(EvalError::ForeignState));
}

#[test]
fn a_projects_controller_goes_around_its_members_controllers() {
    let (file, mut systems) = project(&["Outer: A > Y", "Inner: A > Y"], &["Outer.Demand > Inner.Wanted"]);
    Arc::make_mut(&mut systems[0]).controller = controller(
        json!({ "Inputs": ["Level"], "Signals": { "A": "Level / 10", "Demand": "Y / 2" }, "Outputs": ["Demand"] }),
    );
    Arc::make_mut(&mut systems[1]).controller =
        controller(json!({ "Inputs": ["Wanted", "Flow"], "Signals": { "A": "Wanted - Flow" } }));
    let own =
        controller(json!({ "Signals": { "Flow": "previous(Y, 1) / 4", "Valve": "100 * Y" }, "Outputs": ["Valve"] }));
    let design = Design::of(&compile(&(Project { controller: own, ..file.clone() }, systems.clone())));
    assert_eq!((messages(&design), design.input_names().collect()), (String::new(), vec!["Level"]));
    // Demand is 4. Flow is 0.25, and then a quarter of 6.25.
    assert_eq!(run(&design, &[(1.0, 20.0), (1.0, 20.0)]), [625.0, 756.25]);

    let looped = controller(json!({ "Signals": { "Flow": "Y" } }));
    let design = Design::of(&compile(&(Project { controller: looped, ..file }, systems)));
    assert!(messages(&design).starts_with("the controller's signal Flow: there is a loop"), "{}", messages(&design));
}

/// A design in which `Low` scores 10 less the input `A` and `High` scores `A`, and `B` is there for vetoes.
fn deciding(keys: Value) -> Design {
    let mut system = System::clone(&project(&["Own: A B > Low High"], &[]).1[0]);
    let rules = ["Low THEN Low IS High", "High THEN Low IS Low", "Low THEN High IS Low", "High THEN High IS High"];
    system.rules = rules.iter().map(|rest| Rule::new(format!("IF A IS {rest}"))).collect();
    let mut preset: Value = serde_json::from_str(&system.to_json()).unwrap();
    preset["Editor"] = json!({ "Decisions": [keys] });
    preset["Editor"]["Decisions"][0]["Name"] = json!("Pick");
    preset["Editor"]["Decisions"][0]["Outputs"] = json!(["Low", "High"]);
    Design::new(System::from_bytes(preset.to_string().as_bytes()).unwrap())
}

/// The initial of each winner, a tenth of a second apart, and the reasons of the last update.
fn winners(design: &Design, rows: &[[f64; 2]]) -> (String, Vec<String>) {
    let (mut state, mut initials, mut reasons) = (design.state(), String::new(), Vec::new());
    for row in rows {
        let trace = design.trace(&state, 0.1, row).unwrap();
        (state, reasons) = (trace.state, trace.verdicts[0].reasons.clone());
        initials += design.winner(0, &state).map_or("-", |winner| &winner.label[..1]);
    }
    (initials, reasons)
}

#[test]
fn a_decision_keeps_to_its_choice_and_says_why() {
    let only = |values: &[f64]| values.iter().map(|&a| [a, 0.0]).collect::<Vec<_>>();
    let both = json!({ "Vetoes": { "Low": "B IS High", "High": "IF b is not low" } });
    for (keys, rows, initials, reason) in [
        (
            json!({ "Margin": 2 }),
            only(&[4.0, 6.0, 6.25, 4.0]),
            "LLHH",
            "keeping to High, since Low leads by no more than 2",
        ),
        (json!({ "MinTime": 0.3 }), only(&[0.0, 9.0, 9.0, 9.0, 0.0]), "LLLHH", "keeping to High for 0.2 s more"),
        (
            json!({ "Cooldowns": { "low": 0.3 } }),
            only(&[0.0, 9.0, 0.0, 0.0, 0.0, 9.0, 0.0]),
            "LHHHLHH",
            "Low is cooling down for 0.2 s more",
        ),
        (
            json!({ "MinTime": 9, "Vetoes": { "Low": "B IS High" } }),
            vec![[0.0, 4.9], [0.0, 5.0]],
            "LH",
            "Low is vetoed: B is High",
        ),
        (both, vec![[0.0, 0.0], [9.0, 5.0]], "L-", "High is vetoed: B is not Low"),
    ] {
        let (got, reasons) = winners(&deciding(keys), &rows);
        assert_eq!((got.as_str(), reasons[0].as_str()), (initials, reason));
    }
}

#[test]
fn a_veto_needs_no_memory() {
    let design = deciding(json!({ "Vetoes": { "Low": "B IS High" } }));
    let (chain, engine) = (design.chain(), &design.chain().members()[0].engine);
    let (mut outputs, mut scratch) = ([0.0; 2], engine.scratch());
    engine.evaluate(&[0.0, 9.0], &mut outputs, &mut scratch).unwrap();
    assert_eq!(engine.winner(0, &outputs, &scratch).unwrap().label, "High");
    assert_eq!(chain.decide(Some(&[0.0, 9.0]), &mut chain.scratch())[0].unwrap().label, "High");
}

#[test]
fn a_faulty_veto_always_holds() {
    let design = deciding(json!({ "Vetoes": { "Low": "B IS High OR Gone IS High" } }));
    assert_eq!(winners(&design, &[[0.0, 0.0]]), ("H".into(), vec!["Low is vetoed: its condition has an error".into()]));
}

#[test]
fn a_slip_in_a_decision_is_an_error_and_is_kept() {
    for (keys, wanted) in [
        (json!({ "Margin": -1 }), "the margin must be 0 or more"),
        (json!({ "MinTime": "long" }), "\"MinTime\" would be ignored"),
        (json!({ "Cooldown": { "Low": 1 } }), "\"Cooldowns\" takes each output's seconds"),
        (json!({ "Cooldowns": { "Lwo": 1 } }), "did you mean \"Low\"?"),
        (json!({ "Vetoes": { "Low": "B IS Hihg" } }), "the veto of Low: B has no set \"Hihg\""),
        (json!({ "Vetoes": { "Low": "B IS High THEN Low IS Low" } }), "follows the end of the condition"),
    ] {
        let design = deciding(keys.clone());
        assert!(design.is_partial() && messages(&design).contains(wanted), "{}", messages(&design));
        let mut system = System::clone(design.interface());
        let (key, value) = keys.as_object().unwrap().iter().next().unwrap();
        assert_eq!(&serde_json::from_str::<Value>(&system.to_json()).unwrap()["Editor"]["Decisions"][0][key], value);
        design.diagnostics()[0].fixes[0].edit.clone().apply(&mut system);
        assert_eq!(messages(&Design::new(system)), "", "{keys}");
    }
}

#[test]
fn the_samples_open_whole() {
    let json = include_str!("../../../tests/samples/preset-104-controller.json");
    let system = System::from_bytes(json.as_bytes()).unwrap();
    assert_eq!(system.to_json(), json);
    assert!(system.extras.is_empty() && system.decisions[0].extras.is_empty() && system.inputs[2].is_discrete());
    assert_eq!(messages(&Design::new(system)), "");

    let json = include_str!("../../../tests/samples/project-2.json");
    let (project, _) = Project::read(json.as_bytes()).unwrap();
    assert!(project.write() == json && project.extras.is_empty() && project.controller.is_some());
}

#[test]
fn an_older_file_keeps_another_tools_controller_key() {
    let preset = |section: Value| json!({ "SchemaVersion": 103, "Inputs": [], "Controller": section }).to_string();
    let system = System::from_bytes(preset(json!({ "Pad": 2 })).as_bytes()).unwrap();
    assert!(system.to_json().contains("\"Pad\": 2") && !Design::new(system).is_partial());
    let ours = System::from_bytes(preset(json!({ "Step": 1, "Signals": {} })).as_bytes()).unwrap();
    assert!(messages(&Design::new(ours)).contains("set SchemaVersion to 104"));
}

/// Sums, differences and products of `X` and some numbers.
fn arithmetic() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["X", "X", "0", "0.1", "3", "-X"][..]).prop_map(String::from);
    leaf.prop_recursive(5, 24, 2, |inner| {
        (inner.clone(), prop::sample::select(&["+", "-", "*"][..]), inner)
            .prop_map(|(a, sign, b)| format!("({a} {sign} {b})"))
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn arithmetic_gives_the_bits_of_its_formula(text in arithmetic(), x in prop_oneof![Just(0.0), Just(-0.0), -9.0..9.0]) {
        let expression = Formula::new(&text).expression().unwrap().bind(&|_| Ok::<_, ()>(Expression::Variable(0)));
        let wanted = expression.unwrap().evaluate(&[x]);
        prop_assert_eq!(run(&formula(&text), &[(1.0, x)])[0].to_bits(), wanted.to_bits());
    }

    #[test]
    fn refused_updates_leave_no_mark(rows in prop::collection::vec((0.01..2.0, 1.0..9.0, 0..5usize), 1..20)) {
        let design = formula("integral(Y, 0, 9) + rate(lowpass(X, 1)) + previous(X, 0) / X + sqrt(X + 1)");
        let (mut state, mut scratch, mut outputs) = (design.state(), design.scratch(), [0.0]);
        let clean = run(&design, &Vec::from_iter(rows.iter().map(|&(dt, value, _)| (dt, value))));
        for (&(dt, value, kind), wanted) in rows.iter().zip(clean) {
            let (bad_dt, bad, why) = [
                (0.0, value, "must be finite and above 0"),
                (f64::NAN, value, "must be finite and above 0"),
                (dt, f64::NAN, "X is not a finite number"),
                (dt, 1e200, "the signal A runs away"),
                (dt, -2.0, "in the signal Out, there is no finite value"),
            ][kind];
            let before = outputs;
            let error = design.update(&mut state, bad_dt, &[bad], &mut outputs, &mut scratch).unwrap_err();
            prop_assert!(design.explain(error).contains(why) && outputs == before, "{}", design.explain(error));
            design.update(&mut state, dt, &[value], &mut outputs, &mut scratch).unwrap();
            prop_assert_eq!(outputs[0], wanted);
        }
    }
}
