//! Decisions that keep to a choice: their form, and the probe's reasons.

use egui::Key;
use egui_kittest::kittest::NodeT;
use fuzzyforge::internal::model::{Decision, InputKind, Place, Range, Rule, Severity, Side, System, Variable, Veto};

use super::Editor;
use super::fixtures::small_system;
use crate::editor::authoring::values;
use crate::editor::session::document::{ProbedMoment, Update};
use crate::editor::session::probing::ProbeAction;
use crate::editor::ui::action::Action;

/// Attack scores high where `A` is high, and Flee where it is low.
fn fighter() -> System {
    let mut system = small_system(2, &[]);
    system.outputs = ["Attack", "Flee"].map(|name| Variable { name: name.into(), ..system.outputs[0].clone() }).into();
    let rules =
        ["IF A IS NOT Low THEN Attack IS High AND Flee IS Low", "IF A IS NOT High THEN Attack IS Low AND Flee IS High"];
    system.rules.make_mut().extend(rules.map(Rule::new));
    system.decisions = vec![Decision::new("Action", vec!["Attack".into(), "Flee".into()])];
    system
}

impl Editor {
    /// Probes the last of some updates, each a value of `A` a tenth of a second after the one before.
    fn probe_after(&mut self, values: &[f64]) {
        let (design, (last, earlier)) = (self.document().design().clone(), values.split_last().unwrap());
        let mut state = design.state();
        for &value in earlier {
            design.update(&mut state, 0.1, &[value, 5.0], &mut [0.0; 2], &mut design.scratch()).unwrap();
        }
        let moment = ProbedMoment { design, update: Update { inputs: vec![*last, 5.0], state, dt: 0.1 } };
        self.act(Action::Probe(self.document().id, ProbeAction::Moment(moment)));
        self.settle();
    }
}

#[test]
fn a_veto_is_typed_like_a_condition_and_explained_in_the_probe() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &fighter());
    editor.fill("A value", "10");
    editor.click("Variables");
    editor.click("Margin, cooldowns and vetoes");
    editor.control("Veto of Attack").focus();
    editor.settle();
    editor.write("B IS L");
    editor.key(Key::Tab);
    editor.key(Key::Enter);
    assert_eq!(editor.system().decisions[0].vetoes, [Veto::new("Attack", "B IS Low")]);
    assert!(editor.shows("Action: Flee") && editor.shows("Attack is vetoed: B is Low"));
    assert!(editor.document().probe.wins(1) && !editor.document().probe.wins(0));

    editor.control("Veto of Attack").focus();
    editor.settle();
    editor.write(" AND 3");
    editor.key(Key::Escape);
    assert_eq!(editor.system().decisions[0].vetoes[0].rule.text(), "B IS Low");
    editor.fill("B value", "4");
    assert!(editor.shows("Action: Attack") && !editor.shows("is vetoed"));
    editor.ctrl(Key::Z);
    assert_eq!((editor.system(), editor.document().undo_name()), (&fighter(), None));
}

#[test]
fn a_faulty_veto_is_reached_from_its_problem_mended_and_emptied() {
    let folder = tempfile::tempdir().unwrap();
    let mut system = fighter();
    system.decisions[0].vetoes.push(Veto::new("Flee", "B IS Hihg"));
    let mut editor = Editor::of_system(folder.path(), &system);
    editor.click_containing("Go to: The veto of Flee");
    assert!(editor.control("Veto of Flee").accesskit_node().is_focused());
    editor.run("problems panel");
    editor.click_containing("Use High");
    assert_eq!(
        (editor.system().decisions[0].vetoes[0].rule.text(), editor.document().count(Severity::Error)),
        ("B IS High", 0)
    );
    editor.control("Veto of Flee").focus();
    editor.settle();
    editor.ctrl(Key::A);
    editor.key(Key::Backspace);
    editor.key(Key::Enter);
    assert_eq!(editor.system(), &fighter());
}

#[test]
fn the_probe_says_what_keeps_a_decision_to_its_choice() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &fighter());
    editor.click("Variables");
    editor.click("Margin, cooldowns and vetoes");
    editor.probe_after(&[0.0, 10.0]);
    assert!(editor.shows("Action: Attack"));

    editor.fill("Least time of Action", "0.4");
    editor.probe_after(&[0.0, 10.0]);
    assert!(editor.shows("Keeping to Flee for 0.3 s more") && editor.shows("Last winner of Action is Flee"));
    editor.run("worked calculation");
    assert!(editor.shows("At this moment Flee wins Action"));
    editor.click("Variables");
    editor.fill("Least time of Action", "0");
    editor.fill("Margin of Action", "3");
    editor.probe_after(&[0.0, 5.5]);
    assert!(editor.shows("Keeping to Flee, since Attack leads by no more than 3"));
    editor.fill("Cooldown of Flee", "2");
    editor.probe_after(&[0.0, 10.0, 0.0]);
    assert!(editor.shows("Action: Attack") && editor.shows("Flee is cooling down for 1.9 s more"));

    editor.click("Forget");
    assert!(editor.shows("Action: Flee") && !editor.shows("cooling down"));
    editor.fill("Cooldown of Flee", "0");
    editor.click("Take Flee out of Action");
    assert!(editor.system().decisions[0].cooldowns.is_empty() && editor.document().count(Severity::Error) == 0);
}

#[test]
fn a_category_is_a_drop_down_in_the_probe_and_yes_or_no_a_check_box() {
    let mut system = fighter();
    for (input, kind, values) in [(0, InputKind::Category, "Low, Mid, High"), (1, InputKind::YesNo, "No, Yes")] {
        let sets = values::read(values).unwrap();
        let range = Range::new(0.0, sets.len() as f64 - 1.0);
        system.inputs[input] = Variable { kind, sets, range, ..system.inputs[input].clone() };
    }
    system.decisions[0].vetoes.push(Veto::new("Attack", "B IS Yes"));
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &system);
    assert!(!editor.shows("A slider") && !editor.shows("B slider"));
    editor.choose("A value", "High");
    assert!(editor.shows("Action: Attack"));
    editor.click("B value");
    assert!(editor.document().probe.shown() == [2.0, 1.0] && editor.shows("Attack is vetoed: B is Yes"));
}

#[test]
fn a_veto_is_not_lost_by_a_click_or_broken_unasked_and_a_copy_has_no_label() {
    let (folder, mut system) = (tempfile::tempdir().unwrap(), fighter());
    system.decisions[0].vetoes.push(Veto::new("Attack", "B IS Low"));
    system.outputs[0].about.label = "Charge".into();
    let mut editor = Editor::of_system(folder.path(), &system);
    editor.click("Variables");
    editor.click_containing("Take Attack out of");
    assert_eq!(editor.system().decisions, system.decisions);

    editor.act(Action::Select(editor.document().id, Place::Variable(Side::Input.at(1))));
    editor.settle();
    editor.run("Delete");
    assert!(editor.shows("the veto of Attack"));
    editor.click("Cancel");

    editor.act(Action::Select(editor.document().id, Place::Variable(Side::Output.at(0))));
    editor.settle();
    editor.run("Duplicate");
    assert_eq!([0, 1].map(|index| editor.system().outputs[index].about.label.as_str()), ["Charge", ""]);
}
