//! Yes/no and category inputs: making them, listing their values, and keeping them laid out.

use egui::{Key, vec2};
use fuzzyforge::internal::model::{Code, Edit, InputKind, Kind, Shape, Side};

use super::Editor;

impl Editor {
    /// A game decision with a category and a yes/no input, of which Bow calls for Attack.
    fn archer() -> Self {
        let mut editor = Self::new();
        editor.ctrl(Key::N);
        editor.click("Game decision");
        editor.click("Add input");
        editor.write("Weapon:");
        editor.write("Sword, Bow, magic staff");
        editor.click("Add yes/no");
        editor.write("HasCover");
        editor.choose("What calls for action 1", "Weapon is Bow");
        editor.choose("What calls for action 3", "HasCover is No");
        editor.click("Create");
        editor
    }

    fn values_of(&self, input: usize) -> Vec<&str> {
        self.system().inputs[input].sets.iter().map(|set| set.title()).collect()
    }

    fn inspect(&mut self, variable: &str) {
        self.click("Variables");
        self.click(&format!("Variable {variable}"));
    }
}

#[test]
fn the_template_takes_typed_values_and_keeps_to_its_choice() {
    let mut editor = Editor::archer();
    let kinds: Vec<InputKind> = editor.system().inputs.iter().map(|input| input.kind).collect();
    assert_eq!(kinds[2..], [InputKind::Category, InputKind::YesNo]);
    assert_eq!((editor.values_of(2), editor.values_of(3)), (vec!["Sword", "Bow", "magic staff"], vec!["No", "Yes"]));
    assert_eq!(
        editor.rule_texts()[..2],
        ["IF Weapon IS Bow THEN Attack IS High", "IF Weapon IS NOT Bow THEN Attack IS Low"]
    );
    assert!(editor.system().decisions[0].margin > 0.0 && editor.system().decisions[0].min_time > 0.0);
    editor.until(|editor| editor.document().is_analysed());
    assert!(editor.document().problems().all(|it| it.code != Code::Gap && !it.is_error()));

    editor.click("Weapon is Bow");
    assert!(editor.shows("Action: Attack"));
}

#[test]
fn a_category_needs_two_values_that_differ() {
    let mut editor = Editor::new();
    editor.ctrl(Key::N);
    editor.click("Game decision");
    editor.click("Add category");
    assert!(editor.shows("List two or more values of Input"));
    editor.fill("Values of input 3", "Bow, bow");
    assert!(editor.shows("Bow is listed twice"));
}

#[test]
fn the_default_and_the_pins_follow_values_that_are_moved_added_and_deleted() {
    let mut editor = Editor::archer();
    editor.click("Weapon is Bow");
    editor.ctrl(Key::P);
    editor.inspect("Weapon");
    editor.choose("Default", "magic staff");
    editor.click("Sets");
    editor.click("Move Bow up");
    editor.click("Delete Sword");
    editor.control("New values").focus();
    editor.settle();
    editor.paste_text("Axe\nSling\n");
    editor.key(Key::Enter);
    editor.fill("Name of Bow", "Longbow");
    assert_eq!(editor.values_of(2), ["Longbow", "magic staff", "Axe", "Sling"]);
    let weapon = &editor.system().inputs[2];
    assert_eq!((weapon.default, weapon.range.max, editor.system().pins[0].inputs[2].1), (1.0, 3.0, 0.0));
    assert!(editor.document().broken_pins().is_empty() && !editor.document().engine().is_partial());
    assert_eq!(editor.document().probe.shown()[2], 0.0);

    editor.fill("New values", "axe");
    assert!(editor.shows("Weapon has axe already"));
    editor.apply(Edit::RemoveSet(Side::Input.at(2).set(0)));
    assert!(editor.document().broken_pins()[0].message.starts_with("it tests a value that Weapon does not have"));
}

#[test]
fn a_number_becomes_yes_or_no_with_its_rules_and_pins() {
    let mut editor = Editor::two_by_two(&["IF A IS Low THEN Y IS Low", "IF A IS High THEN Y IS High"]);
    editor.fill("A value", "0.9");
    editor.ctrl(Key::P);
    editor.inspect("A");
    editor.choose("Kind of input", "Yes or no");
    assert_eq!(editor.rule_texts(), ["IF A IS No THEN Y IS Low", "IF A IS Yes THEN Y IS High"]);
    assert_eq!((editor.system().pins[0].inputs[0].1, editor.document().probe.shown()[0]), (1.0, 1.0));

    editor.click("Sets");
    assert!(editor.shows("There is nothing to shape") && !editor.shows("handle of"));
    for command in ["Add set", "Even sets", "Make it type-2"] {
        editor.run(command);
        editor.key(Key::Enter);
        editor.key(Key::Escape);
    }
    assert_eq!(editor.values_of(0), ["No", "Yes"]);
    assert!(
        editor.system().is_type_2() && editor.system().inputs[0].sets.iter().all(|set| set.function.lower.is_none())
    );
}

#[test]
fn typed_values_replace_a_new_inputs_levels() {
    let mut editor = Editor::two_by_two(&[]);
    editor.inspect("B");
    editor.choose("Kind of input", "Category");
    editor.fill("New values", "Day / Night");
    assert_eq!((editor.values_of(1), editor.system().inputs[1].default), (vec!["Day", "Night"], 0.0));
}

#[test]
fn a_set_that_is_not_at_its_index_has_a_fix() {
    let mut editor = Editor::archer();
    editor.apply(Edit::Reshape(Side::Input.at(2).set(1), Shape::new(Kind::Triangle, &[4.0, 5.0, 6.0]).into()));
    editor.inspect("Weapon");
    assert!(editor.shows("Bow is not at 1"));
    editor.click("Put each value at its index");
    assert!(editor.params("Weapon", "Bow") == [0.0, 1.0, 2.0] && !editor.document().engine().is_partial());
}

#[test]
fn a_click_on_the_surface_probes_at_a_value() {
    let mut editor = Editor::archer();
    editor.click("Analysis");
    editor.choose("First input", "Weapon");
    editor.choose("Second input", "HasCover");
    let plot = editor.control("Control surface").rect();
    editor.click_at(plot.center() + vec2(25.0, -0.2 * plot.height()));
    assert_eq!(editor.document().probe.shown()[2..], [1.0, 1.0]);
}
