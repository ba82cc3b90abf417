//! The controller: its diagram, its form, the common choices, and the probe through it.

use std::fs;
use std::path::Path;

use egui::{Key, vec2};
use fuzzyforge::internal::model::controller::{Controller, ControllerInput};
use fuzzyforge::internal::model::signal::Named;
use fuzzyforge::internal::model::{Edit, Place, Range, Rule, Severity, Side, System, Variable};
use fuzzyforge::{Design, State};

use super::Editor;
use super::fixtures::{project, small_system};
use crate::editor::authoring::controller;
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::action::Action;

/// `Y` rises with `A`, which is twice the distance to a target, and `Drive` adds `Y` up.
fn controlled() -> System {
    let rules = ["IF A IS Low THEN Y IS Low", "IF A IS Mid THEN Y IS Mid", "IF A IS High OR B IS High THEN Y IS High"];
    let signals = [("A", "K * (Target - Level)"), ("B", "rate(Level)"), ("Drive", "previous(Drive, 0) + Y * dt")];
    let controller = Controller {
        inputs: ["Target", "Level"].map(ControllerInput::new).into(),
        parameters: vec![controller::gain("K", 2.0)],
        signals: signals.map(|(name, formula)| Named::new(name, formula)).into(),
        outputs: Some(vec!["Drive".into()]),
        ..Controller::new(0.5)
    };
    System { controller: Some(controller.into()), ..small_system(2, &rules) }
}

impl Editor {
    /// A system from a file of its own, in the Overview.
    pub(super) fn of_system(folder: &Path, system: &System) -> Self {
        fs::write(folder.join("Own.json"), system.to_json()).unwrap();
        let mut editor = Self::start(None, vec![folder.join("Own.json")]);
        editor.click("Overview");
        editor
    }

    fn controller(&self) -> &Controller {
        self.system().controller.as_ref().unwrap()
    }

    fn formulas(&self) -> Vec<String> {
        self.controller().signals.iter().map(|it| format!("{} = {}", it.name, it.value.text())).collect()
    }

    fn design_outputs(&self) -> &[f64] {
        &self.document().probe.design_trace().unwrap().outputs
    }

    fn retype(&mut self, field: &str, text: &str) {
        self.fill(field, text);
        assert!(!self.harness.ctx.text_edit_focused(), "{text} is still being typed");
    }
}

#[test]
fn a_controller_is_added_written_saved_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &System { controller: None, ..controlled() });
    assert!(!editor.shows("Formulas and gains"));
    editor.run("add controller");
    editor.click("Add a formula");
    editor.click("For the fuzzy input A");
    editor.enter("Kp * Distance + 1");
    assert!(editor.shows("There is no name \"Kp\"") && editor.shows("only the fuzzy part runs"));
    editor.click("Add a gain Kp");
    editor.click("Add an input Distance");
    editor.click("Add a formula");
    editor.click("For a new output");
    editor.enter("Push");
    editor.retype("the formula of Push", "10 * Y");
    editor.click("Take Y out of the outputs");
    editor.fill("Distance value", "4");
    assert!(editor.shows("A is now 5.00") && editor.shows("Push is 50"));
    assert_eq!(editor.document().count(Severity::Error), 0);

    editor.ctrl(Key::S);
    let saved = Design::new(System::load(folder.path().join("Own.json")).unwrap());
    assert!(saved.input_names().eq(["Distance", "B"]) && saved.output_names().eq(["Push"]));
    editor.click("Remove controller");
    assert!(editor.system().controller.is_none() && editor.shows("Variable A") && !editor.shows("Distance value"));
    editor.ctrl(Key::Z);
    assert_eq!(editor.formulas(), ["A = Kp * Distance + 1", "Push = 10 * Y"]);
}

#[test]
fn typing_completes_names_and_a_typing_or_a_drag_is_one_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &controlled());
    editor.click("Formulas before the system");
    editor.control("the formula of B").focus();
    editor.settle();
    editor.ctrl(Key::A);
    for word in ["lowp", "Tar"] {
        editor.write(word);
        editor.key(Key::Tab);
    }
    editor.enter(", 2)");
    assert_eq!(editor.formulas()[1], "B = lowpass(Target, 2)");
    editor.drag(editor.centre("K slider"), vec2(30.0, 0.0));
    assert!(editor.controller().parameters[0].value.value > 3.0);
    editor.ctrl(Key::Z);
    assert_eq!(editor.controller().parameters[0].value.value, 2.0);
    editor.ctrl(Key::Z);
    assert_eq!((editor.system(), editor.document().undo_name()), (&controlled(), None));
}

#[test]
fn bounds_locks_ranges_units_and_the_step_are_edited() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &controlled());
    editor.ctrl(Key::Num8);
    editor.click("More for K");
    editor.fill("Max", "1.5");
    editor.click("The tuner may move it");
    editor.key(Key::Escape);
    let gain = editor.controller().parameters[0].value;
    assert_eq!((gain.value, gain.bounds, gain.is_locked), (1.5, Some(Range::new(0.2, 1.5)), Some(true)));
    editor.click("Range of Level");
    editor.click("It has a range");
    editor.fill("Max", "8");
    editor.key(Key::Escape);
    editor.fill("Unit of Level", "m");
    let level = &editor.controller().inputs[1];
    assert_eq!((level.range, level.unit.as_str()), (Some(Range::new(0.0, 8.0)), "m"));
    assert!(editor.shows("Level slider"));
    editor.fill("Step of the controller", "0");
    assert!(editor.shows("Step is the time between updates, and must be above 0"));
}

#[test]
fn a_rename_rewrites_the_uses_and_a_clash_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &controlled());
    editor.ctrl(Key::Num8);
    editor.fill("Name of the input Level", "Height");
    editor.fill("Name of the signal Drive", "Valve");
    editor.fill("Name of the signal A", "Error");
    let expected = ["Error = K * (Target - Height)", "B = rate(Height)", "Valve = previous(Valve, 0) + Y * dt"];
    assert_eq!(editor.formulas(), expected);
    assert_eq!(editor.rule_texts()[0], "IF Error IS Low THEN Y IS Low");
    editor.fill("Name of the gain K", "y");
    assert!(editor.shows("clashes with the fuzzy output Y"));
    editor.key(Key::Escape);
    assert_eq!(editor.formulas(), expected);
    editor.key(Key::Delete);
    assert!(editor.system().inputs.len() == 2 && !editor.document().design().is_partial());
}

#[test]
fn a_problem_leads_to_its_formula() {
    let folder = tempfile::tempdir().unwrap();
    let mut looped = controlled();
    std::sync::Arc::make_mut(looped.controller.as_mut().unwrap()).signals[2].value = "Drive + Y".into();
    let mut editor = Editor::of_system(folder.path(), &looped);
    editor.click("Rules");
    editor.click_containing("Go to: The controller's signal Drive");
    editor.ctrl(Key::A);
    editor.enter("2 * Y");
    assert_eq!((editor.formulas()[2].as_str(), editor.document().count(Severity::Error)), ("Drive = 2 * Y", 0));
}

#[test]
fn the_probe_runs_the_whole_design_or_the_fuzzy_part_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &controlled());
    editor.fill("Target value", "3");
    editor.fill("Level value", "0.5");
    assert_eq!(editor.document().probe.shown(), [5.0, 0.0]);
    assert!(editor.shows("Drive is 2.5"));

    editor.fill("B value", "9");
    assert_eq!(editor.document().probe.shown(), [5.0, 9.0]);
    assert!(editor.shows("Drive is –") && editor.result() > 5.0);
    editor.click("Follow the formula of B");
    assert!(editor.shows("Drive is 2.5"));

    editor.ctrl(Key::P);
    assert_eq!(editor.system().pins[0].inputs, [("A".into(), 5.0), ("B".into(), 0.0)]);
    editor.fill("Target value", "0.5");
    assert_eq!(editor.document().probe.shown(), [0.0, 0.0]);
}

#[test]
fn a_runaway_value_is_named_in_the_probe() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::of_system(folder.path(), &controlled());
    editor.ctrl(Key::Num8);
    editor.retype("the formula of A", "1 / Level");
    assert!(editor.shows("The update is refused: the signal A runs away"));
    editor.fill("Level value", "0.2");
    assert!(editor.shows("Drive is 2.5") && !editor.shows("refused"));
}

#[test]
fn the_common_cases_are_choices_that_keep_the_designs_names() {
    let folder = tempfile::tempdir().unwrap();
    let plain = System { controller: None, ..controlled() };
    let mut editor = Editor::of_system(folder.path(), &plain);
    editor.click("Edit B");
    editor.choose("Treatment of B", "The rate of");
    editor.fill("Gain of B", "3");
    editor.click("Variables");
    editor.click("Variable A");
    editor.choose("Treatment of A", "Smoothed");
    editor.fill("Time of SmoothA", "1");
    editor.click("Variable Y");
    editor.choose("Treatment of Y", "Accumulated");
    editor.fill("Max of YRate", "7");

    let design = editor.document().design().clone();
    assert!(design.input_names().eq(["A"]) && design.output_names().eq(["Y"]));
    let (mut state, mut scratch, mut outputs) = (design.state(), design.scratch(), [0.0]);
    design.update(&mut state, 1.0, &[5.0], &mut outputs, &mut scratch).unwrap();
    let second = design.trace(&state, 1.0, &[7.0]).unwrap();
    assert!((outputs[0] - 5.0).abs() < 1e-9);
    assert_eq!((second.fuzzy_inputs, second.outputs), (vec![6.0, 3.0], vec![7.0]));

    editor.choose("Treatment of YRate", "As it is");
    for input in ["SmoothA", "B"] {
        editor.click(&format!("Variable {input}"));
        editor.choose(&format!("Treatment of {input}"), "As given");
    }
    assert_eq!(editor.system(), &plain);
}

#[test]
fn the_probe_shows_any_moment_of_a_run_with_its_memory() {
    let tank = Path::new(env!("CARGO_MANIFEST_DIR")).join("presets/plant/scenarios/tank.json");
    let mut editor = Editor::start(None, vec![tank]);
    editor.until(|editor| editor.preview().runs.edited.timeline.is_some());
    let (timeline, kind) = (editor.preview().runs.edited.timeline.clone().unwrap(), editor.preview().kind);
    let path = editor.preview().path(editor.document()).unwrap();
    let output = editor.document().design().output_names().next().unwrap().to_owned();
    for sample in [40, 25] {
        editor.act(Action::Preview(kind, PreviewAction::Seek(sample)));
        editor.settle();
        let ran = [0, 1].map(|input| path.value(input, sample).unwrap());
        assert!(editor.document().probe.shown() == ran && ran[1] != 0.0);
        let channel = timeline.channels.find(&output).unwrap();
        assert_eq!(editor.design_outputs()[0], timeline.sample(sample).unwrap()[channel]);
    }
    let level = editor.document().design().input_index("Level").unwrap();
    let before = timeline.moment(0, 24).unwrap().inputs[level];
    assert!(editor.shows(&format!("ErrorRate: last input to rate is {}", Range::UNBOUNDED.format(before))));
    let state = |editor: &Editor| -> State { editor.document().probe.update().unwrap().state.clone() };
    let (then, outputs) = (state(&editor), editor.design_outputs().to_vec());
    editor.click("Copy to sliders");
    assert_eq!((state(&editor), editor.design_outputs()), (then, &outputs[..]));
    editor.click("Forget");
    assert_eq!((state(&editor), editor.document().probe.shown()[1]), (editor.document().design().state(), 0.0));
}

#[test]
fn a_project_has_a_controller_around_members_with_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, members) = project(&["Own: a > b", "Last: x > y"], &[]);
    fs::write(folder.path().join("Own.json"), controlled().to_json()).unwrap();
    fs::write(folder.path().join("Last.json"), members[1].to_json()).unwrap();
    fs::write(folder.path().join("Whole.json"), whole.write()).unwrap();
    let mut editor = Editor::start(None, vec![folder.path().join("Whole.json")]);
    editor.fill("Target value", "2.5");
    editor.click_containing("Input Last.x is");
    editor.click("Own.Drive");
    assert!(editor.shows("Input Last.x is 2.50") && editor.shows("Input Own.Target is 2.5"));

    editor.run("add controller");
    editor.click("Add a formula");
    editor.click("For the fuzzy input Target");
    editor.enter("Wish / 2");
    editor.click("Add an input Wish");
    editor.fill("Wish value", "5");
    editor.fill("Step of the controller", "0.5");
    assert!(editor.shows("y is 7.50") && editor.shows("Drive is 2.5"));

    let id = editor.document().id;
    editor.act(Action::OpenMember(id, 0));
    editor.settle();
    assert!(editor.shows("Drive is 2.5"));
    editor.ctrl(Key::Num8);
    editor.fill("Name of the input Target", "Goal");
    editor.fill("Name of the signal Drive", "Push");
    editor.ctrl(Key::L);
    assert_eq!(editor.formulas(), ["Goal = Wish / 2"]);
    assert_eq!(editor.document().project().unwrap().wires[0].from.variable, "Push");
    assert!(editor.shows("y is 7.50"));
}

#[test]
fn extraction_moves_the_controller_to_the_new_project() {
    let folder = tempfile::tempdir().unwrap();
    let mut whole = controlled();
    let other = Variable { name: "Z".into(), ..whole.outputs[0].clone() };
    Edit::InsertVariable(Side::Output.at(1), other.into()).apply(&mut whole);
    whole.rules.make_mut().push(Rule::new("IF B IS Low THEN Z IS High"));
    let mut editor = Editor::of_system(folder.path(), &whole);
    editor.act(Action::Select(editor.document().id, Place::Rule(0, None)));
    editor.run("extract rules");
    editor.until(|editor| editor.shows("Moves to the project"));
    editor.settle();
    editor.enter("Front");
    editor.fill("Target value", "2.5");
    assert_eq!((editor.document().project().unwrap().controller.clone()), whole.controller);
    assert!(!editor.document().design().is_partial() && editor.shows("Drive is 2.5"));
}

#[test]
fn the_probe_shows_the_memory_of_a_played_world() {
    let mut editor = Editor::new();
    editor.click("Variables");
    editor.choose("Treatment of AimError", "Smoothed");
    editor.run_to(60);
    let (update, trace) = (editor.document().probe.update().unwrap(), editor.document().probe.design_trace().unwrap());
    let (given, last) = (update.inputs[0], trace.remembered[0].value.unwrap());
    let smoothed = last + (given - last) * update.dt / (0.2 + update.dt);
    assert!(given != last && (editor.document().probe.shown()[0] - smoothed).abs() < 1e-9);
    assert!(editor.shows("SmoothAimError: last smoothed value is"));
}
