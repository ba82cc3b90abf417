//! A system in a loop with a plant.

use std::sync::{Arc, LazyLock};

use egui::{Key, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fuzzyforge::internal::analysis::pins;
use fuzzyforge::internal::control::{self, Loop, Structure, Wiring};
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::controller::Controller;
use fuzzyforge::internal::model::signal::{Named, Parameter};
use fuzzyforge::internal::model::{Edit, Range, Side, System, number};
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::worlds::plant::Plant;
use fuzzyforge::internal::sim::{Timeline, Until, load};
use fuzzyforge::internal::tune::Budget;

use super::{Action, Editor};
use crate::editor::authoring::template::{Template, TemplateKind};
use crate::editor::session::document::{Change, DocumentId, Revision, ScenarioEdit};
use crate::editor::session::preview::Runs;
use crate::editor::session::tuning::TuningAction;

impl Editor {
    /// A new PD controller in a loop with two lags, whose gains are worked out only once for all the tests.
    pub(super) fn with_loop() -> Self {
        static DESIGN: LazyLock<Arc<System>> = LazyLock::new(|| {
            let system = Template::new(TemplateKind::Pd).system();
            let plain = Loop::new("1 / (s^2 + 2s + 1)", 1.0, Range::new(-8.0, 8.0));
            let description = Loop { step: Some(0.05), hold: Some(10.0), ..plain };
            let (chain, wiring) = (Member::new("", system.clone()).into(), Wiring::of_new_system(Structure::Pd));
            let mut made = control::make(&chain, &wiring, &description, None, &Default::default()).unwrap().unwrap();
            // With no limits and a weak gain, even a short search finds something better.
            (made.scenario.goals.limits, made.scenario.goals.gain_margin) = (Vec::new(), None);
            let mut system = made.applied_to(system);
            let gain = system.parameters().iter().position(|it| it.name == "OutputGain").unwrap();
            Edit::SetParameter(gain, system.parameters()[gain].value.value / 4.0).apply(&mut system);
            system.into()
        });
        let mut editor = Self::new();
        editor.act(Action::NewSystem("Controller".into(), DESIGN.clone()));
        editor.settle();
        editor
    }

    fn set_step(&mut self, step: f64) {
        let controller = Controller { step, ..Controller::clone(self.system().controller.as_ref().unwrap()) };
        self.edit(self.document().id, Edit::SetController(Some(controller.into())));
    }

    fn edit(&mut self, document: DocumentId, change: impl Into<Change>) {
        self.act(Action::Edit { document, name: "Edit".into(), change: change.into(), gesture: None });
        self.settle();
    }

    pub(super) fn plant(&self) -> Plant {
        let document = self.app().session.workspace().get(self.preview().scenario).unwrap();
        Plant::of(&document.scenario(Revision::Present).unwrap().constants).unwrap()
    }

    fn runs(&self) -> &Runs {
        &self.preview().runs
    }

    pub(super) fn response(&self) -> Arc<Timeline> {
        self.runs().edited.timeline.clone().unwrap()
    }

    fn parameter(&self, name: &str) -> f64 {
        self.plant().parameters.iter().find(|parameter| parameter.name == name).unwrap().value.value
    }

    /// Changes a parameter of the design's controller.
    pub(super) fn set_gain(&mut self, name: &str, value: f64) {
        let index = self.system().parameters().iter().position(|parameter| parameter.name == name).unwrap();
        self.edit(self.document().id, Edit::SetParameter(index, value));
    }

    /// Scrolls to a field, and replaces its text.
    fn reach_and_fill(&mut self, field: &str, text: &str) {
        self.control(field).scroll_to_me();
        self.harness.run_steps(3);
        self.fill(field, text);
    }
}

fn itae(timeline: &Timeline) -> f64 {
    timeline.summary().get(timeline.setup().spec(), "itae").unwrap()
}

#[test]
fn a_drag_bends_the_response_and_leaves_the_saved_one_behind_it() {
    let mut editor = Editor::with_loop();
    let before = editor.response();
    assert!(editor.shows(": Fuzzy, PID") && editor.runs().compared.timeline.is_none());

    editor.run("go to error ps");
    let handle = editor.centre("Peak handle of PS");
    editor.hold(handle, Vec2::new(-30.0, 0.0));
    assert_ne!(itae(&editor.response()), itae(&before), "the pointer is still down");
    assert_eq!(editor.runs().compared.timeline.as_ref().unwrap().summary(), before.summary());
    assert!(editor.shows(": Fuzzy, First, PID"));
    editor.release(handle);

    editor.click("Rules");
    editor.ctrl(Key::G);
    editor.until(|editor| editor.shows("The run reaches"));
}

#[test]
fn pointing_at_an_instant_puts_its_inputs_in_the_probe() {
    let mut editor = Editor::with_loop();
    let (own, plot) = (editor.document().probe.shown().to_vec(), editor.control("Response").rect());
    editor.harness.hover_at(plot.lerp_inside([0.1, 0.5]));
    editor.settle();
    let (run, sample) = (editor.response(), editor.preview().runs.position());
    let at = |name: &str| run.sample_or_last(sample).unwrap()[run.channels.find(name).unwrap()];
    assert_eq!(sample, (run.sample_count() - 1) / 10);
    assert_eq!(
        (editor.document().probe.shown(), editor.result()),
        (&[at("Error"), at("ErrorRate")][..], at("Control"))
    );

    editor.harness.hover_at(egui::Pos2::ZERO);
    editor.settle();
    assert_eq!(editor.document().probe.shown(), own);
}

#[test]
fn a_fault_shows_in_place_and_keeps_the_last_good_curve() {
    let mut editor = Editor::with_loop();
    let (good, original) = (editor.response(), editor.plant());
    editor.click("Formulas");
    editor.reach_and_fill("the formula of Setpoint", "2 * Setpont");
    assert!(editor.shows("There is no name \"Setpont\"") && editor.shows("Fuzzy, stale"));
    assert!(Arc::ptr_eq(&editor.response(), &good));

    editor.ctrl(Key::Z);
    assert!(editor.plant() == original && !editor.shows("stale"));
    editor.reach_and_fill("the transfer function Response", "s^2 / (s + 1)");
    assert!(editor.shows("It is not proper"));
    editor.fill("the transfer function Response", "1 / (Tau s + 1)^2");
    editor.click("Add a parameter Tau");
    assert!((itae(&editor.response()) - itae(&good)).abs() < 1e-9 && !editor.shows("stale"));
}

#[test]
fn the_loop_follows_a_rename_and_saves_to_what_the_command_line_runs() {
    let (mut editor, folder) = (Editor::with_loop(), tempfile::tempdir().unwrap());
    let before = editor.response();
    editor.edit(editor.document().id, Edit::RenameVariable(Side::Input.at(0), "Miss".into()));
    assert!(editor.response().channels.find("Miss").is_some() && editor.response().summary() == before.summary());

    editor.save_as(&folder.path().join("Controller.json"));
    let setup = load::setup(&load::scenario(&folder.path().join("Controller.json")).unwrap()).unwrap();
    assert_eq!(setup.run(1, Until::Over, &Default::default()).unwrap(), *before.summary());

    editor.set_step(0.05);
    editor.set_step(0.1);
    editor.ctrl(Key::S);
    let saved = load::setup(&load::scenario(&folder.path().join("Controller.json")).unwrap()).unwrap();
    assert!(saved.departures().is_empty() && saved.controllers[0].design().step() == Some(0.1));

    let path = folder.path().join("run.csv");
    editor.choose("Export the run", "Trace as CSV…");
    editor.fill("Path", path.to_str().unwrap());
    editor.until(|editor| editor.app().session.storage().export.is_none());
    assert!(std::fs::read_to_string(path).unwrap().starts_with("t,Response,"));
}

#[test]
fn a_sweep_shows_the_worst_case_and_leads_to_it() {
    let mut editor = Editor::with_loop();
    editor.click("Robustness");
    editor.choose("Vary", "PlantGain");
    editor.until(|editor| editor.shows("Worst: PlantGain = "));
    let worst = editor.preview().robustness.bands().unwrap().edited.worst.1.clone();
    editor.click("Go to it");
    assert_eq!(editor.response().summary(), worst.summary());

    editor.set_gain("OutputGain", 0.1);
    let band = &editor.preview().robustness.bands().unwrap().edited;
    let short = band.reports.iter().filter(|report| !report.has_arrived).count();
    assert!(short > 1 && editor.shows(&format!("Never arrived: {short} runs")));
}

#[test]
fn tuning_either_side_is_one_undo_step() {
    let mut editor = Editor::with_loop();
    editor.reach_and_fill("Kp", &number::brief(editor.parameter("Kp") / 4.0));
    editor.act(Action::Tuning(TuningAction::Budget(Budget { particles: 8, iterations: 5 })));
    editor.click("Tune");
    let baseline = |editor: &Editor| itae(editor.runs().baseline.timeline.as_ref().unwrap());
    let (plant, system, before) =
        (editor.plant(), editor.system().clone(), (itae(&editor.response()), baseline(&editor)));
    let mut kp = 0.0;
    for goal in ["Only the PID's gains", "The plant's response"] {
        kp = editor.parameter("Kp");
        editor.choose("Goal", goal);
        editor.click("Start tuning");
        let verdict = editor.verdict();
        assert!(verdict.starts_with("Better. ITAE"), "{goal}: {verdict}");
        editor.click("Apply");
    }
    assert!(itae(&editor.response()) < before.0 && baseline(&editor) < before.1);
    assert!(editor.system().parameters() != system.parameters() && editor.system().inputs == system.inputs);
    editor.ctrl(Key::Z);
    assert!(
        editor.system().is_same_design(&system) && editor.parameter("Kp") == kp && itae(&editor.response()) == before.0
    );
    editor.ctrl(Key::Z);
    assert_eq!(editor.plant(), plant);
}

#[test]
fn an_example_opens_with_its_controller_and_plays() {
    let mut editor = Editor::new();
    editor.run("Plant preview");
    assert_eq!(editor.document().name(), "TankControl");
    editor.run_to(5);
    assert!(editor.shows("Overshoot %: "));
}

#[test]
fn a_long_run_leaves_the_window_free_and_can_be_stopped() {
    let mut editor = Editor::with_loop();
    let (short, plant) = (editor.response(), editor.plant());
    let mut long = Plant { duration: 900_000.0 * plant.step, ..plant };
    long.transfer_functions[0].value.input = "Drive + cos(300 * t)".into();
    let change = ScenarioEdit::Constants(long.into_constants()).into();
    editor.act(Action::Edit { document: editor.preview().scenario, name: "Edit".into(), change, gesture: None });
    editor.until(|editor| editor.shows("Stop"));
    assert!(Arc::ptr_eq(&editor.response(), &short));
    editor.click("Stop");
    assert!(editor.shows("The run was stopped"));
    editor.ctrl(Key::Z);
    assert_eq!(editor.response().summary(), short.summary());
}

impl Editor {
    /// Runs a short search for the system in the loop, and gives its verdict.
    fn tune_briefly(&mut self) -> String {
        self.act(Action::Tuning(TuningAction::Budget(Budget { particles: 8, iterations: 5 })));
        self.click("Tune");
        self.click("Start tuning");
        self.verdict()
    }

    fn verdict(&mut self) -> String {
        self.until(|editor| editor.shows(" before, "));
        let node = self.harness.get_all_by_label_contains(" before, ").next().unwrap().accesskit_node();
        node.label().or(node.value()).unwrap()
    }

    fn edit_plant(&mut self, change: impl FnOnce(&mut Plant)) {
        let mut plant = self.plant();
        change(&mut plant);
        self.edit(self.preview().scenario, ScenarioEdit::Constants(plant.into_constants()));
    }
}

/// The ITAE that a verdict gives for the design on show.
fn shown_itae(editor: &Editor) -> String {
    number::exact(number::significant(itae(&editor.response()), 4))
}

#[test]
fn a_typed_gain_takes_its_bounds_along() {
    let mut editor = Editor::with_loop();
    let gain = |editor: &Editor| editor.system().parameters()[0].value;
    editor.reach_and_fill("ErrorGain", "500");
    assert_eq!(gain(&editor).bounds.unwrap().max, 1000.0);
    editor.fill("ErrorGain", "300");
    assert_eq!((gain(&editor).value, gain(&editor).bounds.unwrap().max), (300.0, 1000.0));
    editor.reach_and_fill("Kp", "900");
    editor.fill("Kp", "300");
    assert_eq!(
        (
            editor.parameter("Kp"),
            editor.plant().parameters.iter().find(|it| it.name == "Kp").unwrap().value.bounds.unwrap().max
        ),
        (300.0, 1800.0)
    );
}

#[test]
fn tuning_leaves_the_plants_own_constants_alone_until_the_user_frees_them() {
    let mut editor = Editor::with_loop();
    editor.edit_plant(|plant| {
        plant.parameters.push(Named::new("Tau", Parameter { bounds: Some(Range::new(0.1, 9.0)), ..2.0.into() }));
        plant.transfer_functions[0].value.denominator[1] = "Tau".into();
    });
    let before = itae(&editor.response());
    editor.tune_briefly();
    editor.click("Apply");
    assert!(editor.parameter("Tau") == 2.0 && itae(&editor.response()) < before);

    editor.click("Formulas");
    editor.control("Slider of Tau").scroll_to_me();
    editor.harness.run_steps(3);
    editor.click("Slider of Tau");
    editor.click("The tuner may move it");
    editor.key(Key::Escape);
    editor.tune_briefly();
    editor.click("Apply");
    assert_ne!(editor.parameter("Tau"), 2.0);
}

#[test]
fn the_verdict_is_on_what_apply_would_give_after_any_edit() {
    let mut editor = Editor::with_loop();
    editor.tune_briefly();
    editor.edit(editor.preview().scenario, ScenarioEdit::Numbers(vec![("PlantGain".into(), 0.7)]));
    let (verdict, before) = (editor.verdict(), shown_itae(&editor));
    editor.click("Apply");
    assert!(verdict.contains(&format!("{before} before, {} after", shown_itae(&editor))), "{verdict}");
}

#[test]
fn tuning_in_the_window_keeps_a_pin() {
    let mut editor = Editor::with_loop();
    for inputs in [[0.2, 0.0], [0.4, 0.3], [0.1, -0.3]] {
        let mut pin = pins::pin_at(editor.document().chain(), &inputs);
        let middle = pin.expectations[0].range.middle();
        pin.expectations[0].range = Range::new(middle - 0.01, middle + 0.01);
        editor.edit(editor.document().id, Edit::AddPin(pin));
    }
    let system = editor.system().clone();
    assert!(editor.tune_briefly().starts_with("Better."));
    editor.click("Apply");
    assert!(*editor.system() != system && pins::check(editor.document().chain()).is_empty());
}

#[test]
fn the_measures_count_the_samples_at_which_an_input_is_clamped() {
    let mut editor = Editor::with_loop();
    assert!(editor.shows("Inputs clamped: 0, –"));
    editor.set_gain("ErrorGain", 5.0);
    let run = editor.response();
    let values = ["Error", "ErrorRate"].into_iter().flat_map(|input| run.channel(run.channels.find(input).unwrap()));
    let outside = values.filter(|value| value.abs() > 1.0).count();
    assert!(outside > 0 && editor.shows(&format!("Inputs clamped: {outside}, ")));
}

#[test]
fn the_design_alone_gives_the_drive_of_its_preview() {
    let editor = Editor::with_loop();
    let (run, design) =
        (editor.response(), Design::new(System::from_bytes(editor.system().to_json().as_bytes()).unwrap()));
    let (mut state, mut scratch, mut drive) = (design.state(), design.scratch(), [0.0]);
    for sample in run.extent().filter_map(|step| run.sample(step)) {
        let value = |name: &str| sample[run.channels.find(name).unwrap()];
        let inputs: Vec<f64> = design.input_names().map(value).collect();
        design.update(&mut state, editor.plant().step, &inputs, &mut drive, &mut scratch).unwrap();
        assert_eq!(drive[0], value("Drive"));
    }
    assert!(run.sample_count() > 100 && design.input_names().eq(["Setpoint", "Measured"]));
}

#[test]
fn a_system_that_runs_in_an_examples_place_gets_its_controller() {
    let mut editor = Editor::new();
    editor.run("Plant preview");
    let (own, tuned) = (editor.system().controller.clone(), itae(&editor.response()));
    let kind = editor.preview().kind;
    editor.run("Open FuzzyPD");
    editor.act(Action::GiveRoles(kind, editor.document().source().clone()));
    editor.run("Plant preview");
    assert!(editor.system().controller == own && itae(&editor.response()) > 1.5 * tuned);
    editor.ctrl(Key::Z);
    assert!(editor.system().controller.is_none());
}

#[test]
fn a_projects_controller_is_previewed_tuned_and_applied() {
    let mut editor = Editor::new();
    editor.run("Open Turret");
    editor.run("Preview this system");
    editor.confirm_loop("Create");
    let gains = |editor: &Editor| editor.document().project().unwrap().controller.clone().unwrap().parameters.clone();
    editor.edit_plant(|plant| plant.duration = 40.0 * plant.step);
    let before = gains(&editor);
    editor.click("Tune");
    editor.choose("Goal", "The plant's response");
    let verdict = editor.tune_briefly();
    let previewed = shown_itae(&editor);
    editor.click("Apply");
    assert!(gains(&editor) != before && shown_itae(&editor) == previewed, "{verdict}");
    assert!(verdict.contains(&format!("before, {previewed} ")), "{verdict}");
}

#[test]
fn the_plant_follows_a_rename_of_the_controllers_input_and_output() {
    let mut editor = Editor::with_loop();
    let before = editor.response();
    for (old, new) in [("Measured", "Sensor"), ("Drive", "Volts")] {
        let mut controller = editor.system().controller.clone().unwrap();
        Arc::make_mut(&mut controller).rename(old, new);
        editor.edit(editor.document().id, Edit::SetController(Some(controller)));
        assert!(editor.response().channels.find(new).is_some() && editor.runs().edited.faults.is_empty(), "{new}");
    }
    assert_eq!(editor.response().summary(), before.summary());
}

#[test]
fn removing_the_controller_does_not_rewire_the_plant() {
    let mut editor = Editor::with_loop();
    let plant = editor.plant();
    editor.edit(editor.document().id, Edit::SetController(None));
    assert!(editor.plant() == plant && !editor.runs().edited.faults.is_empty());
}

#[test]
fn the_preview_runs_at_the_controllers_step_or_says_that_it_does_not() {
    let mut editor = Editor::with_loop();
    editor.set_step(0.05);
    editor.set_step(0.5);
    assert!(editor.plant().step == 0.5 && !editor.shows("make them agree"));
    editor.ctrl(Key::Z);
    assert_eq!(editor.plant().step, 0.05);
    editor.edit_plant(|plant| plant.step = 0.1);
    assert!(editor.shows("every 0.1 s, but its controller's Step is 0.05 s"));
}

#[test]
fn an_export_says_that_it_lacks_a_tuning_that_is_only_previewed() {
    let mut editor = Editor::with_loop();
    editor.tune_briefly();
    editor.run("Export system");
    editor.until(|editor| !editor.shows("Trying the export"));
    assert!(editor.shows("without the tuner's result"));
}
