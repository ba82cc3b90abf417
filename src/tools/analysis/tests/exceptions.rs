use super::{said, system, with_code};
use crate::runtime::engine::Engine;
use crate::runtime::model::{Code, System};

/// Applies every fix, and checks that nothing is left to report.
fn fixed(mut system: System) -> System {
    while let Some(mut found) = with_code(&system, Code::BlendedException).pop() {
        assert!(system.rules.iter().all(|rule| rule.text().len() < 300), "the fix does not settle it");
        found.fixes.remove(0).edit.apply(&mut system);
    }
    assert!(!Engine::new(&system).is_partial());
    system
}

fn texts(system: &System) -> Vec<&str> {
    system.rules.iter().map(|rule| rule.text()).collect()
}

fn results(system: &System, inputs: &[f64]) -> Vec<f64> {
    Engine::new(system).trace(inputs).unwrap().outputs().to_vec()
}

#[test]
fn once_taken_out_an_exception_decides_alone_and_nothing_else_changes() {
    let exception = "IF B IS Mid AND A IS High THEN Y IS High";
    let (blended, alone) = (system(2, &["IF A IS High THEN Y IS Low", exception]), system(2, &[exception]));
    assert_eq!(
        said(&blended, Code::BlendedException),
        ["rule 1: it still fires where rule 2 makes an exception to it, so their conclusions for Y are blended"]
    );
    let mended = fixed(blended.clone());
    assert_eq!(texts(&mended)[0], "IF A IS High AND B IS NOT Mid THEN Y IS Low");
    assert_eq!(results(&mended, &[10.0, 5.0]), results(&alone, &[10.0, 5.0]));
    assert_eq!(results(&mended, &[10.0, 0.0]), results(&blended, &[10.0, 0.0]));
}

#[test]
fn each_form_of_a_general_rule_is_narrowed() {
    for (general, exception, expected) in [
        ("A IS High OR C IS Low", "A IS High AND B IS Mid", "(A IS High OR C IS Low) AND B IS NOT Mid"),
        ("A IS High", "A IS High AND B IS Mid AND C IS Low", "A IS High AND NOT (B IS Mid AND C IS Low)"),
        ("A IS High", "A IS High AND B IS NOT Mid", "A IS High AND B IS Mid"),
        ("A IS NOT Low", "A IS NOT Low AND B IS VERY Mid", "A IS NOT Low AND B IS NOT VERY Mid"),
        ("A IS High AND B IS NOT Low", "A IS High AND B IS High", "A IS High AND B IS NOT Low AND B IS NOT High"),
    ] {
        let rules = [format!("IF {general} THEN Y IS Low WITH 0.9"), format!("IF {exception} THEN Y IS High")];
        let mended = fixed(system(3, &[&rules[0], &rules[1]]));
        assert_eq!(texts(&mended), [&format!("IF {expected} THEN Y IS Low WITH 0.9"), &rules[1]]);
    }
}

#[test]
fn an_output_that_the_exception_is_not_about_keeps_its_rule() {
    let mut two = system(2, &["IF A IS High THEN Y IS Low AND Z IS Mid", "IF A IS High AND B IS Low THEN Y IS High"]);
    two.outputs.push(two.outputs[0].clone());
    two.outputs[1].name = "Z".into();
    assert_eq!(texts(&fixed(two))[..2], ["IF A IS High AND B IS NOT Low THEN Y IS Low", "IF A IS High THEN Z IS Mid"]);
}

#[test]
fn rules_that_agree_only_overlap_or_are_a_weak_default_are_left_alone() {
    for rules in [
        ["IF A IS High THEN Y IS Low", "IF A IS High AND B IS Mid THEN Y IS Low"],
        ["IF A IS High THEN Y IS NOT Low", "IF A IS High AND B IS Mid THEN Y IS High"],
        ["IF A IS High THEN Y IS Low", "IF B IS High THEN Y IS High"],
        ["IF A IS High THEN Y IS Low WITH 0.5", "IF A IS High AND B IS Mid THEN Y IS High"],
        ["IF A IS High AND B IS NOT Low THEN Y IS Low", "IF A IS High AND B IS NOT High THEN Y IS High"],
    ] {
        assert_eq!(said(&system(2, &rules), Code::BlendedException), [""; 0], "{rules:?}");
    }
}
