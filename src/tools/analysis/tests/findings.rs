use super::{findings, generate, said, system, with_code};
use crate::runtime::engine::Engine;
use crate::runtime::model::shape::Linear;
use crate::runtime::model::{
    ActivationMethod, Code, Defuzzifier, Edit, Kind, Place, Range, SNorm, Severity, Shape, Side, System,
};
use crate::tools::analysis::cells::Cells;
use crate::tools::analysis::{pins, relations};
use crate::tools::progress::Progress;
use crate::tools::sim::worlds::turret::presets::FIRE_CONTROL;

#[test]
fn every_preset_has_only_notes() {
    for preset in crate::tools::sim::built_in::systems() {
        let found = findings(&preset.system()).diagnostics;
        assert!(found.iter().all(|each| each.severity == Severity::Note), "{}: {found:?}", preset.name);
    }
}

#[test]
fn fire_control_reaches_neither_end() {
    let system = FIRE_CONTROL.system();
    assert_eq!(
        said(&system, Code::OutputReach),
        ["output FireAuthorization: it reaches 0.167 to 0.873, in a range of 0 to 1 (proved)"]
    );
    let reach = findings(&system).reach.remove(0).unwrap();
    for (value, point) in [reach.least, reach.most] {
        assert_eq!(Engine::new(&system).trace(&point).unwrap().outputs(), [value]);
    }
}

#[test]
fn rules_that_repeat_conflict_or_never_fire_are_named() {
    let system = system(
        2,
        &[
            "IF A IS Low AND B IS Low THEN Y IS Low",
            "if b is low and a is low then y is low",
            "IF B IS Low AND A IS Low THEN Y IS High",
            "IF A IS Low AND B IS Low THEN Y IS NOT Mid",
            "IF A IS Low AND A IS High THEN Y IS Mid",
            "IF A IS Low AND A IS Mid THEN Y IS Mid",
            "IF A IS High THEN Y IS Mid WITH 0",
        ],
    );
    assert_eq!(said(&system, Code::RepeatedRule), ["rule 2: it repeats rule 1"]);
    assert_eq!(
        said(&system, Code::ConflictingRules),
        ["rule 3: rule 1 has the same conditions, and concludes otherwise for Y"]
    );
    let never: Vec<_> =
        with_code(&system, Code::NeverFires).into_iter().map(|each| (each.place, each.severity)).collect();
    assert_eq!(never, [(Place::Rule(4, None), Severity::Warning), (Place::Rule(6, None), Severity::Note)]);
}

#[test]
fn a_rule_is_redundant_only_beside_a_stronger_one_under_the_maximum() {
    let mut system = system(
        2,
        &[
            "IF A IS Low OR B IS Low THEN Y IS Low",
            "IF B IS Low AND A IS Mid THEN Y IS Low",
            "IF A IS High THEN Y IS High WITH 0.5",
            "IF A IS High AND B IS Mid THEN Y IS High",
        ],
    );
    let redundant = "rule 2: it is redundant: rule 1 has the same conclusion and is always at least as strong";
    assert_eq!(said(&system, Code::RedundantRule), [redundant]);
    system.settings.aggregation = SNorm::ProbabilisticSum;
    assert_eq!(with_code(&system, Code::RedundantRule), []);
}

#[test]
fn deleting_a_redundant_or_dead_rule_changes_no_result() {
    let mut redundant = 0;
    for seed in 0..1000 {
        let (system, mut random) = generate::system(seed);
        let engine = Engine::new(&system);
        let cells = Cells::of(&system, engine.rules());
        let found = relations::find(&system, engine.rules(), &cells, &Progress::default());
        for finding in found.iter().filter(|each| matches!(each.code, Code::RedundantRule | Code::NeverFires)) {
            let Some(fix) = finding.fixes.first() else { continue };
            redundant += usize::from(finding.code == Code::RedundantRule);
            let mut without = system.clone();
            fix.edit.clone().apply(&mut without);
            let without = Engine::new(&without);
            for _ in 0..60 {
                let point: Vec<f64> = system.inputs.iter().map(|_| generate::position(&mut random)).collect();
                let [before, after] = [&engine, &without].map(|engine| engine.trace(&point).unwrap());
                let is_same = before.outputs().iter().zip(after.outputs()).all(|(a, b)| (a - b).abs() < 1e-9);
                assert!(is_same, "seed {seed} at {point:?}: {finding:?}");
            }
        }
    }
    assert!(redundant > 50, "{redundant}");
}

#[test]
fn what_no_rule_uses_is_noted() {
    let mut system = system(3, &["IF A IS Low OR A IS Mid THEN Y IS Low", "IF A IS High THEN Y IS High"]);
    system.rules.make_mut()[1].enabled = false;
    system.outputs[0].sets[2].function =
        Shape::Linear(Linear { coefficients: vec![("C".into(), 1.0)], constant: 0.0 }).into();
    assert_eq!(said(&system, Code::UnusedSet), ["set Y.Mid: no rule uses it"]);
    assert_eq!(said(&system, Code::UnusedInput), ["input B: no rule uses it, so it has no effect"]);
}

#[test]
fn a_hump_in_a_tsukamoto_output_is_warned_of() {
    let mut system = system(1, &["IF A IS Low THEN Y IS Mid"]);
    assert_eq!(with_code(&system, Code::NoInverse), []);
    system.settings.defuzzifier = Defuzzifier::Tsukamoto;
    let [hump] = &with_code(&system, Code::NoInverse)[..] else { panic!("one hump is concluded") };
    hump.fixes[0].edit.clone().apply(&mut system);
    assert_eq!(with_code(&system, Code::NoInverse), []);
}

#[test]
fn sets_that_the_range_or_the_samples_miss_are_warned_of() {
    let mut system = system(1, &["IF A IS Low THEN Y IS Mid"]);
    system.inputs[0].sets[2].function = Shape::new(Kind::Triangle, &[10.0, 11.0, 12.0]).into();
    system.outputs[0].sets[1].function = Shape::new(Kind::Triangle, &[5.01, 5.02, 5.03]).into();
    assert_eq!(with_code(&system, Code::SetBetweenSamples), []);
    system.settings.sampling = system.settings.sampling.plain();
    let [outside] = &with_code(&system, Code::SetOutsideRange)[..] else { panic!("one set is outside") };
    let [narrow] = &with_code(&system, Code::SetBetweenSamples)[..] else { panic!("one set is narrow") };
    assert_eq!(outside.place, Place::Set(Side::Input.at(0).set(2)));
    narrow.fixes[0].edit.clone().apply(&mut system);
    assert!((Engine::new(&system).trace(&[0.0]).unwrap().outputs()[0] - 5.02).abs() < 1e-9);
    assert_eq!(with_code(&system, Code::SetBetweenSamples), []);
}

#[test]
fn a_pin_holds_through_a_rename_and_breaks_with_its_rule() {
    let mut system = system(1, &["IF A IS Low THEN Y IS Low"]);
    let pin = pins::pin_at(&crate::runtime::testing::chain(&system), &[1.0]);
    let mut faults_after = |edit: Edit| {
        edit.apply(&mut system);
        pins::check(&crate::runtime::testing::chain(&system))
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(faults_after(Edit::AddPin(pin)), "");
    assert_eq!(faults_after(Edit::RenameVariable(Side::Input.at(0), "Depth".into())), "");
    let broken = faults_after(Edit::RemoveRules(vec![0]));
    assert!(broken.starts_with("Y is 5, and should be") && broken.ends_with("at Depth = 1"), "{broken}");
    assert!(faults_after(Edit::RemoveVariable(Side::Output.at(0))).starts_with("there is no output"));
}

#[test]
fn an_activation_method_can_open_a_gap_and_makes_no_rule_redundant() {
    let rules =
        ["IF A IS Low THEN Y IS Low", "IF A IS NOT Low THEN Y IS High", "IF A IS Low AND B IS Low THEN Y IS Low"];
    let mut system = system(2, &rules);
    let counts = |system: &_| [Code::Gap, Code::RedundantRule].map(|code| with_code(system, code).len());
    assert_eq!(counts(&system), [0, 1]);
    system.settings.activation.method = ActivationMethod::Lowest;
    assert_eq!(counts(&system), [0, 0]);
    (system.settings.activation.method, system.settings.activation.threshold) = (ActivationMethod::Threshold, 0.501);
    assert_eq!(with_code(&system, Code::GapSearchIncomplete).len(), 1);
    system.settings.activation.threshold = 0.7;
    assert_eq!(counts(&system), [1, 0]);
}

/// The system with a weighted output `Y`, whose sets stand for 0, 5 and 10.
fn weighted(mut system: System) -> System {
    system.settings.defuzzifier = Defuzzifier::WeightedAverage;
    system
}

fn reach(system: &System) -> Range {
    findings(system).reach[0].as_ref().unwrap().range()
}

#[test]
fn the_reach_includes_a_rule_that_needs_twenty_inputs_at_once() {
    let clauses =
        |set: &str, join: &str| ('A'..='T').map(|name| format!("{name} IS {set}")).collect::<Vec<_>>().join(join);
    let otherwise = format!("IF {} THEN Y IS Low", clauses("NOT High", " OR "));
    for condition in [clauses("High", " AND "), format!("NOT ({})", clauses("NOT High", " OR "))] {
        let mut system = weighted(system(20, &[&format!("IF {condition} THEN Y IS High"), &otherwise]));
        assert_eq!(reach(&system), Range::new(0.0, 10.0));
        let linear = Linear { coefficients: vec![("A".into(), 2.0)], constant: 0.0 };
        system.outputs[0].sets[2].function = Shape::Linear(linear).into();
        assert_eq!(reach(&system), Range::new(0.0, 20.0));
    }
}

#[test]
fn the_reach_includes_the_one_outer_cell_of_a_large_grid() {
    let rule = |cell: usize| {
        let clause = |(name, place)| format!("{name} IS {}", ["Low", "Mid", "High"][cell / 3usize.pow(place) % 3]);
        let conclusion = match cell {
            1234 => "Low",
            4321 => "High",
            _ => "Mid",
        };
        format!("IF {} THEN Y IS {conclusion}", ('A'..).zip(0..8).map(clause).collect::<Vec<_>>().join(" AND "))
    };
    let rules: Vec<String> = (0..3usize.pow(8)).map(rule).collect();
    let system = weighted(system(8, &rules.iter().map(String::as_str).collect::<Vec<_>>()));
    assert_eq!(reach(&system), Range::new(0.0, 10.0));
}

#[test]
fn rules_that_test_an_output_too_early_are_found_and_reordered_together() {
    let rules = [
        "IF A IS Low THEN Y IS Low",
        "IF Y IS Low THEN Y IS Mid",
        "IF Y IS Mid THEN Y IS High",
        "IF B IS Low THEN Y IS Low",
        "IF B IS High AND Y IS High THEN Y IS High",
    ];
    let mut system = system(2, &rules);
    let expected = "rule 2: it tests Y IS Low before rule 4 has added to that; move it below that rule";
    assert_eq!(said(&system, Code::RuleOrder), [expected]);
    with_code(&system, Code::RuleOrder)[0].fixes[0].edit.clone().apply(&mut system);
    assert!(system.rules.iter().map(|rule| rule.text()).eq([0, 3, 1, 2, 4].map(|index| rules[index])));
    assert_eq!(with_code(&system, Code::RuleOrder), []);
}

#[test]
fn a_cycle_of_rules_is_noted_with_no_fix() {
    let system = system(1, &["IF A IS Low THEN Y IS Low", "IF Y IS Low THEN Y IS Mid", "IF Y IS Mid THEN Y IS Low"]);
    let [cycle] = &with_code(&system, Code::RuleOrder)[..] else { panic!("one rule reads too early") };
    assert!(cycle.fixes.is_empty() && cycle.message.contains("in a cycle"));
}
