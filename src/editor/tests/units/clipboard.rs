//! Copying and pasting parts of a system.

use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::model::{Rule, Side, System, SystemType, TNorm};

use crate::editor::authoring::clipboard::*;
use crate::editor::authoring::template::{Template, TemplateKind};
use crate::editor::authoring::vocabulary::Vocabulary;
use crate::editor::tests::groups::nine_rules;

fn copied(clip: &Clip) -> Clip {
    Clip::from_text(&clip.to_text().replace('\n', "\r\n")).unwrap()
}

#[test]
fn rules_are_plain_lines_unless_those_would_lose_something() {
    let mut system = nine_rules();
    let rules = system.rules.make_mut();
    (rules[0].about.note, rules[3].group) = ("Close in # fast".into(), None);
    (rules[4].enabled, rules[5].operators.and, rules[6].about.note) =
        (false, Some(TNorm::Product), "two\nlines".into());
    let plain = Clip::of_rules(&system, &[0, 3]);
    let expected =
        "[Attack]\nIF Distance IS Low THEN Attack IS High  # Close in # fast\n[]\nIF Health IS Low THEN Flee IS High";
    assert!(plain.to_text().starts_with(&format!("{expected}\n\n# Variables: {{")));
    for indices in [&[0, 3][..], &[4], &[5], &[6, 7]] {
        let clip = Clip::of_rules(&system, indices);
        assert_eq!(copied(&clip), clip);
    }
}

#[test]
fn pasted_sets_fit_the_range_and_take_free_names() {
    let mut system = nine_rules();
    let Clip::Sets(from) = copied(&Clip::of_sets(&system.inputs[0], &[1, 2])) else { panic!("expected sets") };
    pasting_sets(&system, &from, Side::Input.at(1).set(1)).unwrap().apply(&mut system);
    let sets = &system.inputs[1].sets;
    assert!(sets.iter().map(|set| &set.name).eq(["Low", "Medium2", "High2", "Medium", "High"]));
    assert_eq!(sets[1].function.positions(), [0.0, 25.0, 50.0]);
}

#[test]
fn a_sugeno_output_still_works_in_a_mamdani_system() {
    let sugeno = Template { method: SystemType::TakagiSugeno, ..Template::new(TemplateKind::Pd) }.system();
    let mut system = Template::new(TemplateKind::Pd).system();
    let Clip::Variables(part) = copied(&Clip::of_variable(&sugeno, Side::Output.at(0))) else { panic!("expected one") };
    pasting_variables(&system, &part).apply(&mut system);
    system.rules.make_mut().push(Rule::new("IF Error IS ZE THEN Control2 IS PS"));
    assert!((Engine::new(&system).trace(&[0.0, 0.0]).unwrap().outputs()[1] - 1.0 / 3.0).abs() < 1e-9);
    assert!(Clip::from_text("{ \"Inputs\": 3 }").is_err());
}

#[test]
fn a_pasted_variable_does_not_take_a_decisions_name() {
    let part = Template::new(TemplateKind::Pd).system();
    let mut system =
        fuzzyforge::System::load(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/arena/Soldier.json")).unwrap();
    system.decisions[0].name = "Control".into();
    pasting_variables(&system, &part).apply(&mut system);
    assert_eq!(system.outputs.last().unwrap().name, "Control2");
}

#[test]
fn a_rule_that_a_page_has_broken_is_put_together() {
    let page = "R1: If x is low and\r\nz is high,\r\nthen y is high (weight 0.65).\r\nR2: If x is high then\r\ny is low.\r\nNotes";
    let Clip::Rules(read) = Clip::from_text(page).unwrap() else { panic!("not rules") };
    assert_eq!(
        Vec::from_iter(read.rules.iter().map(Rule::text)),
        ["If x is low and z is high then y is high WITH 0.65", "If x is high then y is low", "Notes"]
    );
}

#[test]
fn a_shortened_name_or_a_misspelt_set_is_one_fault_and_makes_no_variable() {
    let rules = |text: &str| match Clip::from_text(text).unwrap() {
        Clip::Rules(rules) => rules,
        other => panic!("{other:?}"),
    };
    let mut system = System::default();
    Vocabulary::of(&system, &rules("If raw turbidity is very muddy then dose is high")).edit.apply(&mut system);
    for (text, meant) in [
        ("If turbidity is very muddy then dose is high", "raw turbidity"),
        ("If raw turbidity is vry muddy then dose is high", "very muddy"),
    ] {
        let pasted = Vocabulary::of(&system, &rules(text));
        let fault = pasted.faults(&system).unwrap();
        assert!(pasted.added.is_none() && fault.ends_with(&format!("did you mean \"{meant}\"?")), "{fault}");
    }
}
