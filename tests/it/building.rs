//! Making and changing a system through the public API, and reading where a diagnostic is.

use fuzzyforge::{Chain, Defuzzifier, EditError, Engine, Implication, SNorm, SetShape, ShapeKind, System, TNorm};

use crate::support::{assert_mentions, fan, in_repository, load, saved};

fn fan_at(system: &System, heat: f64) -> f64 {
    let engine = Engine::new(system);
    assert!(!engine.is_partial(), "{:?}", engine.diagnostics());
    engine.trace(&[heat]).unwrap().outputs()[0]
}

#[test]
fn a_system_made_in_code_is_the_one_that_its_preset_describes() -> Result<(), EditError> {
    let mut system = System::new();
    system.set_defuzzifier(Defuzzifier::WeightedAverage);
    // Rules may come before what they name.
    system.add_rule("IF Heat IS Low THEN Fan IS Off")?;
    system.add_rule("IF Heat IS High THEN Fan IS Full")?;
    system.add_input("Heat", 0.0..=8.0)?;
    system.add_set("Heat", "Low", SetShape::curve(ShapeKind::Ramp, &[8.0, 0.0]))?;
    system.add_set("heat", "High", SetShape::curve(ShapeKind::Ramp, &[0.0, 8.0]))?;
    system.add_output("Fan", 0.0..=80.0)?;
    system.add_set("Fan", "Off", SetShape::constant(0.0))?;
    system.add_set("Fan", "Full", SetShape::constant(80.0))?;
    assert_eq!(system, load(&crate::support::with(fan(), "/Inputs/0/DefaultValue", 4)));
    Ok(())
}

#[test]
fn changes_show_in_the_results_and_survive_saving() -> Result<(), EditError> {
    let mut system = load(&fan());
    system.rename_variable("Heat", "Warmth")?;
    system.rename_set("Warmth", "High", "Hot")?;
    assert_eq!(system.rule_texts().last(), Some("IF Warmth IS Hot THEN Fan IS Full"));
    assert_eq!(Vec::from_iter(system.set_names("Warmth")), ["Low", "Hot"]);

    system.set_shape("Fan", "Full", SetShape::linear(&[("Warmth", 1.0), ("warmth", 2.0)], 2.0))?;
    assert_eq!(fan_at(&system, 2.0), 2.0);
    system.set_shape("Fan", "Off", SetShape::formula("2 * Warmth"))?;
    assert_eq!(fan_at(&system, 2.0), 5.0);
    system.set_rule_enabled(0, false)?;
    assert_eq!(fan_at(&system, 2.0), 8.0);
    system.set_range("Warmth", 0.0..=1.0)?;
    assert_eq!((fan_at(&system, 2.0), system.range("Warmth")), (5.0, Some(0.0..=1.0)));
    system.replace_rule(1, "IF Warmth IS Hot THEN Fan IS Off")?;
    assert_eq!(fan_at(&system, 2.0), 2.0);

    system.set_operators(TNorm::Product, SNorm::BoundedSum);
    system.set_implication(Implication::Scale);
    system.set_aggregation(SNorm::Sum);
    let settings = &saved(&system)["Settings"];
    let written = ["AndOperator", "OrOperator", "Implication", "Aggregation"].map(|key| &settings[key]);
    assert_eq!(written, ["Product", "BoundedSum", "Scale", "Sum"]);
    let folder = tempfile::tempdir().unwrap();
    system.save(folder.path().join("a.json")).unwrap();
    assert_eq!(System::load(folder.path().join("a.json")).unwrap(), system);

    system.remove_rule(0)?;
    system.remove_set("Fan", "Full")?;
    assert_eq!((system.rule_texts().len(), system.shape("Fan", "Full")), (1, None));
    system.remove_variable("Warmth")?;
    assert!(Engine::new(&system).is_partial());
    Ok(())
}

#[test]
fn a_wrong_change_is_refused_with_its_cause_and_changes_nothing() {
    type Change = fn(&mut System) -> Result<(), EditError>;
    let changes: [(Change, &str); 12] = [
        (|it| it.add_input("fan", 0.0..=1.0), "it is taken"),
        (|it| it.add_output("two words", 0.0..=1.0), "not a space"),
        (|it| it.add_input("New", 1.0..=1.0), "must rise"),
        (|it| it.set_range("Heat", 0.0..=f64::NAN), "cannot be a range"),
        (|it| it.rename_variable("Haet", "New"), "did you mean \"Heat\""),
        (|it| it.rename_set("Heat", "Low", "HIGH"), "it is taken"),
        (|it| it.remove_set("Heat", "Warm"), "use Low or High"),
        (|it| it.add_set("Heat", "New", SetShape::triangle(3.0, 2.0, 1.0)), "Peak"),
        (|it| it.add_set("Heat", "New", SetShape::gaussian(f64::NAN, 1.0)), "Center"),
        (|it| it.set_shape("Heat", "Low", SetShape::curve(ShapeKind::Bell, &[1.0])), "Center, Width and Slope"),
        (|it| it.add_rule("IF Heat IS Low").map(drop), "is not a rule"),
        (|it| it.set_rule_enabled(2, false), "among 2 rules"),
    ];
    for (change, words) in changes {
        let mut system = load(&fan());
        assert_mentions(&change(&mut system).unwrap_err().to_string(), &[words]);
        assert_eq!(system, load(&fan()));
    }
}

#[test]
fn a_system_cannot_grow_past_what_a_file_may_hold() {
    let mut system = System::new();
    let refusal = (0..).find_map(|count| system.add_input(&format!("v{count}"), 0.0..=1.0).err()).unwrap();
    assert_mentions(&refusal.to_string(), &["at most 1000 variables"]);
    assert_eq!(System::from_bytes(system.to_json().as_bytes()).unwrap(), system);
}

#[test]
fn a_diagnostic_tells_its_place() {
    let mut system = load(&fan());
    system.set_shape("Heat", "Low", SetShape::formula("1")).unwrap();
    let engine = Engine::new(&system);
    let fault = &engine.diagnostics()[0];
    assert_eq!((fault.variable(&system), fault.set(&system), fault.rule()), (Some("Heat"), Some("Low"), None));
    assert!(fault.located(&system).starts_with("set Heat.Low: "));

    let chain = Chain::new([("A", load(&fan())), ("B", load(&fan()))], &[("A.Fan", "B.Heat"), ("A.Fan", "Heat")]);
    let [wire, mismatch] = chain.diagnostics() else { panic!("{:?}", chain.diagnostics()) };
    assert_eq!((wire.code(), wire.wire()), ("bad-wire", Some(1)));
    assert_eq!((mismatch.system(), mismatch.variable(chain.system(1).unwrap())), (Some(1), Some("Heat")));
}

#[test]
fn an_import_s_remarks_and_a_refusal_tell_their_lines() {
    let text = std::fs::read_to_string(in_repository("tests/samples/import/kiln.fcl")).unwrap();
    let text = text.replacen("END_FUNCTION_BLOCK", "FUZZIFY stray END_FUZZIFY\nEND_FUNCTION_BLOCK", 1);
    let (_, remarks) = System::from_bytes_with_remarks(text.as_bytes()).unwrap();
    let undeclared = remarks.iter().find(|remark| remark.to_string().contains("not declared")).unwrap();
    assert_eq!(undeclared.line(), text.lines().position(|line| line.contains("stray")).map(|index| index + 1));
    assert_eq!(System::from_bytes(b"{\n\n oops").unwrap_err().line(), Some(3));
}
