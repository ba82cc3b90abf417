//! Selecting several things, groups of rules, the filter and the clipboard.

use egui::{Event, Key, Modifiers};
use fuzzyforge::internal::model::{Rule, System};

use super::Editor;
use crate::editor::authoring::groups;
use crate::editor::authoring::template::{Template, TemplateKind};
use crate::editor::ui::action::Action;

/// The game template's variables, with three rules in each of the groups Attack, Flee and Patrol.
pub(super) fn nine_rules() -> System {
    let group = |action: &str, input: &str, sets: [&str; 3]| {
        let rule = |(set, level)| {
            let mut rule = Rule::new(format!("IF {input} IS {set} THEN {action} IS {level}"));
            rule.group = Some(action.into());
            rule
        };
        sets.into_iter().zip(["High", "Medium", "Low"]).map(rule).collect::<Vec<_>>()
    };
    let (rising, falling) = (["Low", "Medium", "High"], ["High", "Medium", "Low"]);
    let groups =
        [group("Attack", "Distance", rising), group("Flee", "Health", rising), group("Patrol", "Distance", falling)];
    System { rules: groups.into_iter().flatten().collect(), ..Template::new(TemplateKind::Decision).system() }
}

impl Editor {
    /// The list of the rules of [`nine_rules`].
    pub(super) fn listing() -> Self {
        let mut editor = Self::new();
        editor.act(Action::NewSystem("Enemy".into(), nine_rules().into()));
        editor.settle();
        editor.click("Rules");
        editor
    }

    /// The first letter of each rule's group, in lower case if the rule is off.
    pub(super) fn groups(&self) -> String {
        let letter = |rule: &Rule| {
            let letter = rule.group.as_deref().and_then(|group| group.chars().next()).unwrap_or('-');
            if rule.enabled { letter } else { letter.to_ascii_lowercase() }
        };
        self.system().rules.iter().map(letter).collect()
    }

    fn click_with(&mut self, modifiers: Modifiers, name: &str) {
        self.control(name).click_modifiers(modifiers);
        self.settle();
    }
}

#[test]
fn selected_rules_are_grouped_switched_off_and_moved_together() {
    let mut editor = Editor::listing();
    editor.key(Key::ArrowDown);
    editor.click_with(Modifiers::COMMAND, "Rule 5: IF Health IS Medium THEN Flee IS Medium");
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    editor.enter("Middling");
    assert_eq!(editor.groups(), "AAMMFFPPP");
    editor.click("Middling is on");
    editor.press(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(editor.groups(), "AAFFmmPPP");
    editor.ctrl(Key::E);
    editor.ctrl(Key::D);
    assert_eq!((editor.groups().as_str(), groups::names(editor.system()).count()), ("AAFFMMMMPPP", 5));
    editor.key(Key::Delete);
    assert_eq!((editor.groups().as_str(), editor.document().selection.rules()), ("AAFFMMPPP", &[6][..]));
    editor.press(Modifiers::ALT, Key::ArrowUp);
    assert_eq!(editor.groups(), "AAFFMMMPP", "the first step only crosses into the next group");
}

#[test]
fn a_folded_group_hides_its_rules_and_is_one_stop_for_the_keys() {
    let mut editor = Editor::listing();
    editor.click("Fold Flee");
    assert!(!editor.shows("Rule 4: "));
    editor.press(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(editor.document().selection.rules(), [0, 1]);
    (0..2).for_each(|_| editor.key(Key::ArrowDown));
    assert_eq!(editor.document().selection.rules(), [3, 4, 5]);
    editor.key(Key::ArrowRight);
    assert!(editor.shows("Rule 4: "));
}

#[test]
fn select_all_takes_only_what_a_phrase_finds() {
    let mut editor = Editor::listing();
    editor.ctrl(Key::F);
    editor.enter("Distance IS Low");
    editor.ctrl(Key::A);
    let cut = editor.copied(Event::Cut);
    assert_eq!(
        cut.split_once("\n\n# Variables: ").unwrap().0,
        "[Attack]\nIF Distance IS Low THEN Attack IS High\n[Patrol]\nIF Distance IS Low THEN Patrol IS Low"
    );
    assert_eq!(editor.groups(), "AAFFFPP");
    editor.paste_text(&format!("[New]\nIF Health IS Low THEN Attack IS Low\n{cut}"));
    assert_eq!((editor.groups().as_str(), editor.document().selection.rules()), ("AAANFFFPPP", &[2, 3, 9][..]));
}

#[test]
fn variables_sets_and_rules_go_from_one_system_to_another() {
    let mut editor = Editor::listing();
    editor.click("Group Flee");
    let rules = editor.copied(Event::Copy);
    editor.click("Variables");
    let variables = ["Health", "Flee"].map(|name| {
        editor.click(&format!("Variable {name}"));
        editor.copied(Event::Copy)
    });
    editor.click("Sets");
    editor.click("One set");
    editor.click_with(Modifiers::SHIFT, "Medium");
    let sets = editor.copied(Event::Copy);

    editor.new_blank();
    variables.iter().for_each(|text| editor.paste_text(text));
    editor.paste_text(&rules.replacen("\n\n", "  # Brave when well\n", 1));
    assert!(editor.groups() == "FFF" && !editor.document().engine().is_partial() && editor.shows("Brave when well"));
    editor.click("Health of Untitled");
    editor.paste_text(&sets);
    assert_eq!(
        (editor.params("Health", "Medium2"), editor.document().selection.sets()),
        (&[0.0, 50.0, 100.0][..], &[1, 2][..])
    );
    editor.key(Key::Delete);
    assert_eq!(editor.system().inputs[0].sets.len(), 3);
}
