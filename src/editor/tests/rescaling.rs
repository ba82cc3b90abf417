//! What follows a variable when its range changes.

use egui::Key;
use fuzzyforge::internal::model::{Edit, Fallback, Kind, Range, Shape, Side, Tuning};

use super::Editor;

#[test]
fn rescaling_takes_pins_bounds_the_fallback_and_the_probe_along() {
    let mut editor = Editor::new();
    let mut output = editor.system().outputs[0].clone();
    (output.output.fallback, output.sets[0].tuning) = (Fallback::Value(0.1), Tuning::Within(Range::new(0.0, 0.5)));
    editor.apply(Edit::ReplaceVariable(Side::Output.at(0), output.into()));
    editor.ctrl(Key::P);
    let before = editor.result();

    editor.click("Variables");
    for variable in ["WeaponHeat", "FireAuthorization"] {
        editor.click(&format!("Variable {variable}"));
        editor.fill("Minimum", "20");
        editor.fill("Maximum", "120");
        editor.click("Rescale sets");
    }
    let output = &editor.system().outputs[0];
    assert_eq!(output.output.fallback, Fallback::Value(30.0));
    assert_eq!(output.sets[0].tuning, Tuning::Within(Range::new(20.0, 70.0)));
    assert!(editor.document().broken_pins().is_empty());
    assert!((editor.result() - (20.0 + 100.0 * before)).abs() < 1e-6, "{} from {before}", editor.result());
}

#[test]
fn a_default_follows_its_range_unless_it_was_typed_or_kept() {
    let mut editor = Editor::two_by_two(&["IF A IS Low THEN Y IS Low"]);
    let default = |editor: &Editor| editor.system().inputs[0].default;
    editor.apply(Edit::Reshape(Side::Input.at(0).set(1), Shape::new(Kind::Triangle, &[0.0, 0.4, 1.0]).into()));
    editor.click("Variable A");
    editor.fill("Minimum", "10");
    editor.fill("Maximum", "30");
    assert_eq!(default(&editor), 20.0);
    editor.click("Rescale sets");
    assert_eq!(default(&editor), 20.0);

    editor.fill("Maximum", "40");
    editor.click("Keep");
    assert_eq!(default(&editor), 20.0);

    editor.fill("Maximum", "70");
    editor.fill("Default", "55");
    editor.click("Rescale sets");
    assert_eq!(default(&editor), 55.0);
}

#[test]
fn thirds_are_thirds() {
    let mut editor = Editor::two_by_two(&[]);
    editor.fill("Minimum", "-1");
    editor.click("Even sets…");
    editor.click("7");
    editor.click("Replace the sets");
    assert!((editor.params("Z", "PositiveSmall")[1] - 1.0 / 3.0).abs() < 1e-13);
    editor.fill("Minimum", "-3");
    editor.fill("Maximum", "3");
    assert_eq!(editor.params("Z", "PositiveSmall"), [0.0, 1.0, 2.0]);
}
