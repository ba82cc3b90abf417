//! Extracting rules into a new system of a project.

use std::fs;
use std::path::Path;

use egui::{Key, Modifiers};
use fuzzyforge::internal::analysis::pins;
use fuzzyforge::internal::model::shape::Linear;
use fuzzyforge::internal::model::{
    ActivationMethod, Decision, Defuzzifier, Edit, Place, Shape, Side, System, Variable,
};
use fuzzyforge::internal::project::Chain;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Editor;
use super::fixtures::{chain, project, small_system};
use crate::editor::authoring::extraction::{Dependants, Extraction};
use crate::editor::ui::action::Action;

const RULES: [&str; 5] = [
    "IF A IS Low THEN X IS Low",
    "IF A IS High AND B IS NOT Low THEN X IS High",
    "IF B IS Low THEN Y IS High",
    "IF C IS High THEN Y IS Low",
    "IF C IS Mid THEN Z IS High",
];

/// A system with the inputs `A` to `C` and the outputs `X` to `Z`.
fn system(rules: &[&str]) -> System {
    let mut system = small_system(3, rules);
    system.outputs = ["X", "Y", "Z"].map(|name| Variable { name: name.into(), ..system.outputs[0].clone() }).into();
    system
}

fn open(folder: &Path, system: &System) -> Editor {
    fs::write(folder.join("Whole.json"), system.to_json()).unwrap();
    Editor::start(Some(&folder.join("home")), vec![folder.join("Whole.json")])
}

/// Checks that two chains have the same variables, and the same results at seeded random points.
fn assert_same_results(before: &Chain, after: &Chain) {
    assert!(!after.is_partial());
    assert_eq!(after.input_names().len(), before.input_names().len());
    let mut random = Pcg64::seed_from_u64(7);
    for _ in 0..200 {
        let point: Vec<f64> = before.input_names().map(|_| random.random_range(-1.0..11.0)).collect();
        let pin = pins::pin_at(before, &point);
        let results = |chain: &Chain| {
            let outputs = chain.trace(&pins::inputs(chain.interface(), &pin)).unwrap().outputs;
            let named = chain.output_names().map(str::to_owned).zip(outputs.into_iter().map(f64::to_bits));
            std::collections::BTreeMap::from_iter(named)
        };
        assert_eq!(results(before), results(after));
    }
}

impl Editor {
    fn ask_to_extract(&mut self, rule: usize) {
        self.ctrl(Key::Num3);
        self.act(Action::Select(self.document().id, Place::Rule(rule, None)));
        self.run("extract rules");
        self.until(|editor| !editor.shows("Looking…"));
        self.settle();
    }
}

#[test]
fn extracted_rules_make_a_project_with_the_same_results_that_undoes_saves_and_recovers() {
    let folder = tempfile::tempdir().unwrap();
    let mut whole = system(&RULES);
    whole.pins.push(pins::pin_at(&chain(&whole), &[1.0, 2.0, 7.0]));
    let mut editor = open(folder.path(), &whole);
    editor.ask_to_extract(0);
    assert!(editor.shows("1 more rule must go along") && editor.shows("gives the same results"));
    editor.enter("Front");
    assert_eq!(editor.open_names(), ["WholeProject", "Whole", "Front"]);
    assert_same_results(&chain(&whole), editor.document().chain());
    let members = editor.document().chain().members().to_vec();
    let inputs: Vec<String> = members.iter().map(|it| it.system.names(Side::Input).collect()).collect();
    assert_eq!(inputs, ["BC", "AB"]);
    assert!(members.iter().all(|it| it.system.pins.len() == 1 && pins::check(&it.clone().into()).is_empty()));

    editor.ctrl(Key::Z);
    assert_eq!((editor.open_names(), editor.system()), (vec!["Whole".to_owned()], &whole));
    assert!(!editor.app().session.has_unsaved_work());
    editor.ctrl(Key::Y);
    drop(editor);

    let mut editor = Editor::start(Some(&folder.path().join("home")), Vec::new());
    editor.click("Recover");
    editor.ctrl(Key::L);
    editor.save_as(&folder.path().join("Both.json"));
    assert!(!editor.app().session.has_unsaved_work());
    assert_same_results(&chain(&whole), &Chain::load(folder.path().join("Both.json")).unwrap());
}

#[test]
fn an_extraction_is_not_undone_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = open(folder.path(), &system(&RULES));
    let document = editor.document().id;
    editor.ask_to_extract(4);
    editor.key(Key::Enter);
    let change = Edit::SetNote("Later".into()).into();
    editor.act(Action::Edit { document, name: "Note".into(), change, gesture: None });
    editor.press(Modifiers::COMMAND, Key::PageUp);
    editor.ctrl(Key::Z);
    assert_eq!(editor.rule_texts(), [RULES[4]]);
}

#[test]
fn the_wires_of_a_project_follow_the_variables() {
    let folder = tempfile::tempdir().unwrap();
    let wires = ["First.f > Whole.A", "First.g > Whole.B", "Whole.X > Last.q"];
    let (file, members) = project(&["First: p > f g", "Whole: A > X", "Last: q > r"], &wires);
    for (name, system) in [("First", &*members[0]), ("Whole", &system(&RULES)), ("Last", &members[2])] {
        fs::write(folder.path().join(format!("{name}.json")), system.to_json()).unwrap();
    }
    fs::write(folder.path().join("All.json"), file.write()).unwrap();
    let mut editor = Editor::start(None, vec![folder.path().join("All.json")]);
    let before = editor.document().chain().clone();
    editor.act(Action::OpenMember(editor.document().id, 1));
    editor.ask_to_extract(1);
    editor.enter("Front");
    assert_eq!(editor.open_names(), ["All", "First", "Whole", "Front", "Last"]);
    assert_same_results(&before, editor.document().chain());
    editor.ctrl(Key::Z);
    editor.ctrl(Key::L);
    assert_eq!(editor.document().chain(), &before);
}

#[test]
fn wiring_an_output_back_says_that_results_change_and_can_be_avoided() {
    let folder = tempfile::tempdir().unwrap();
    let whole = system(&[RULES[0], RULES[1], "IF X IS High THEN Y IS High", RULES[3], RULES[4]]);
    let mut editor = open(folder.path(), &whole);
    editor.ask_to_extract(0);
    assert!(editor.shows("Results will change: Y by up to"));
    editor.click("Extract 2 rules");
    assert_eq!(editor.document().chain().links().count(), 1);

    editor.ctrl(Key::Z);
    editor.ask_to_extract(0);
    editor.click("Take along the rules that test its outputs");
    editor.until(|editor| editor.shows("gives the same results"));
    editor.click("Extract 4 rules");
    assert_same_results(&chain(&whole), editor.document().chain());
}

#[test]
fn rules_that_compete_for_everything_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut whole = system(&RULES);
    whole.settings.activation.method = ActivationMethod::Highest;
    let mut editor = open(folder.path(), &whole);
    editor.ask_to_extract(4);
    assert!(editor.shows("No output would be left in Whole. The rules compete to fire"));
}

#[test]
fn a_decision_and_the_inputs_of_a_conclusion_go_along() {
    let mut whole = system(&RULES);
    whole.decisions.push(Decision::new("Act", vec!["Y".into(), "Z".into()]));
    whole.outputs[2].output.defuzzifier = Some(Defuzzifier::WeightedAverage);
    whole.outputs[2].sets[2].function.shape =
        Shape::Linear(Linear { coefficients: vec![("A".into(), 0.5)], constant: 1.0 });
    let plan = Extraction::of(&chain(&whole), &[4], Dependants::Wired);
    assert_eq!((plan.part.decisions.len(), plan.rest.decisions.len()), (1, 0));
    assert_eq!(plan.part.names(Side::Input).collect::<String>(), "ABC");
    assert_eq!(plan.rest.names(Side::Input).collect::<String>(), "AB");
    let parts = [("Rest", System::clone(&plan.rest)), ("Part", System::clone(&plan.part))];
    assert_same_results(&chain(&whole), &Chain::new(parts, &[]));
}

#[test]
fn an_extraction_is_not_redone_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = open(folder.path(), &system(&RULES));
    let document = editor.document().id;
    editor.ask_to_extract(4);
    editor.key(Key::Enter);
    let (whole_project, names) = (editor.document().id, editor.open_names());
    editor.act(Action::Select(document, Place::System));
    editor.ask_to_extract(0);
    editor.enter("Front");
    editor.ctrl(Key::Z);
    let change = Edit::SetNote("Later".into()).into();
    editor.act(Action::Edit { document, name: "Note".into(), change, gesture: None });
    editor.act(Action::Select(whole_project, Place::System));
    editor.ctrl(Key::Y);
    assert!(editor.shows("cannot be redone, since Whole has changed"));
    assert_eq!(editor.open_names(), names);
}
