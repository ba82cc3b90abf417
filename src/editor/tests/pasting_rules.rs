//! Pasted rules bring their variables, or have them made.

use egui::{Event, Key};
use fuzzyforge::internal::model::{Edit, Set, Side, System};

use super::Editor;
use crate::editor::ui::action::Action;

/// Each variable on one side with its sets, as `Name: First, Second`.
fn outline(system: &System, side: Side) -> Vec<String> {
    let sets = |sets: &[Set]| Vec::from_iter(sets.iter().map(|set| set.title())).join(", ");
    system.side(side).iter().map(|variable| format!("{}: {}", variable.title(), sets(&variable.sets))).collect()
}

#[test]
fn copied_rules_bring_what_another_window_lacks_and_overwrite_nothing() {
    let mut first = Editor::listing();
    first.click("Group Flee");
    let (copied, source) = (first.copied(Event::Copy), first.system().clone());
    let health = &source.inputs[source.find_on(Side::Input, "Health").unwrap()];

    let mut second = Editor::new();
    second.new_blank();
    second.paste_text(&copied);
    assert_eq!(
        (&second.system().inputs[..], &second.system().outputs[..]),
        (std::slice::from_ref(health), &source.outputs[1..2])
    );
    assert!(second.shows("Added the input Health, and the output Flee"));
    second.ctrl(Key::Z);
    assert_eq!(second.system(), &System::default());

    let mut own = health.clone();
    own.sets.truncate(2);
    own.sets[0].function = own.sets[0].function.shifted(5.0);
    let change = Edit::InsertVariable(Side::Input.at(0), own.clone().into()).into();
    second.act(Action::Edit { document: second.document().id, name: "Add".into(), change, gesture: None });
    second.paste_text(&copied);
    assert_eq!(second.system().inputs[0].sets, [&own.sets[..], &health.sets[2..]].concat());
}

#[test]
fn rules_from_a_book_make_a_whole_system_of_a_blank_one() {
    let mut editor = Editor::new();
    editor.new_blank();
    editor.run("paste rules");
    editor.write(
        "Rule 1: If the service is poor or the food quality is very high, then tip is cheap.\n\
         R2: if service is excellent and food quality is low then tip is average\n\
         3. IF service IS VERY good AND food quality IS NOT medium THEN tip IS generous",
    );
    editor.click("Add 3 rules");
    assert_eq!(
        outline(editor.system(), Side::Input),
        ["service: poor, good, excellent", "food quality: low, medium, very high"]
    );
    assert_eq!(outline(editor.system(), Side::Output), ["tip: cheap, average, generous"]);
    assert_eq!(editor.rule_texts()[2], "IF service IS VERY good AND food_quality IS NOT medium THEN tip IS generous");
    assert!(!editor.document().engine().is_partial());
}

#[test]
fn a_slip_is_a_fault_and_a_rule_with_no_group_joins_that_of_its_conclusion() {
    let mut editor = Editor::listing();
    let inputs = outline(editor.system(), Side::Input);
    editor.paste_text("IF Helth IS Low THEN Patrol IS Low\nIF Noise IS Loud THEN Flee IS High\nIF Mood IS THEN");
    assert_eq!(outline(editor.system(), Side::Input), [inputs, vec!["Noise: Loud".into()]].concat());
    assert_eq!(editor.groups(), "AAAAFFFFPPPP");
    editor.key(Key::End);
    editor.click("Use Health");
    assert_eq!(editor.rule_texts()[11], "IF Health IS Low THEN Patrol IS Low");
}
