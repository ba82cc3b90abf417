//! The toy world has only its own two folders and a line in each list, and gets everything else.

use egui::{Key, Modifiers};

use super::Editor;

#[test]
fn a_new_world_gets_roles_rewinding_comparing_and_tuning() {
    let mut editor = Editor::new();
    editor.click("Toy");
    assert_eq!(editor.document().name(), "Heater");
    editor.click("Roles");
    assert!(editor.shows("System for Thermostat") && editor.shows("Gives Heating"));
    editor.key(Key::Escape);

    editor.run_to(10);
    let latest = editor.preview().position();
    editor.press(Modifiers::SHIFT, Key::F6);
    editor.settle();
    let earlier = f64::from(editor.timeline().sample(latest - 2).unwrap()[0]);
    assert_eq!(editor.preview().position(), latest - 1);
    assert!((editor.document().probe.shown()[0] - (20.0 - earlier)).abs() < 1e-4, "the probe shows that step");

    editor.click("Compare");
    editor.run("go to heating on");
    editor.fill("Value", "1");
    editor.until(|editor| editor.shows("Worse, over 8 seeds"));
    assert!(editor.shows("Saved room") && editor.shows("Edited room"));

    editor.click("Tune");
    editor.click("Start tuning");
    editor.until(|editor| editor.shows("Better. Comfort on 30 unseen seeds"));
    editor.click("Apply");
    editor.until(|editor| editor.shows("Better, over 8 seeds"));
}
