//! Projects in the window: the diagram, the probe across it, and saving.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use fuzzyforge::internal::project::Chain;

use super::Editor;
use crate::editor::tests::fixtures::project;

/// Writes a project's files into `folder`, and returns the path of its own.
fn write(folder: &Path, systems: &[&str], wires: &[&str]) -> PathBuf {
    let (project, members) = project(systems, wires);
    for (source, system) in project.systems.iter().zip(members) {
        fs::write(folder.join(source.to_string()), system.to_json()).unwrap();
    }
    fs::write(folder.join("Whole.json"), project.write()).unwrap();
    folder.join("Whole.json")
}

impl Editor {
    /// The middle of a row in the diagram, such as "Input B.y".
    fn port(&self, name: &str) -> Pos2 {
        self.harness.get_by_label_contains(&format!("{name} is ")).rect().center()
    }

    fn wire(&mut self, from: &str, to: &str) {
        let (from, to) = (self.port(from), self.port(to));
        self.drag(from, to - from);
    }

    fn wires(&self) -> Vec<String> {
        self.document().project().unwrap().wires.iter().map(|wire| format!("{} > {}", wire.from, wire.to)).collect()
    }
}

#[test]
fn wires_are_drawn_by_dragging_carry_live_values_and_refuse_a_cycle() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), &["A: x > a", "B: y > b", "C: z > c"], &[]);
    let mut editor = Editor::start(None, vec![path.clone()]);
    editor.wire("Output A.a", "Input B.y");
    editor.wire("Input C.z", "Output B.b");
    assert_eq!(editor.wires(), ["A.a > B.y", "B.b > C.z"]);
    editor.fill("x value", "3");
    assert!(
        editor.shows("Input B.y is 7.00") && editor.shows("Strength of rule 1 in A: 0.70") && editor.shows("c is 7.00")
    );

    editor.wire("Output C.c", "Input A.x");
    assert!(["A.a feeds B.y", "B.b feeds C.z", "C.c feeds A.x"].iter().all(|link| editor.shows(link)));
    editor.click("OK");
    editor.ctrl(Key::S);
    let (chain, mut outputs) = (Chain::load(&path).unwrap(), [0.0; 3]);
    chain.evaluate(&[3.0], &mut outputs, &mut chain.scratch()).unwrap();
    assert_eq!(outputs, editor.document().probe.outputs());

    editor.drag(editor.port("Input C.z"), vec2(0.0, 150.0));
    assert_eq!(editor.wires(), ["A.a > B.y"]);
    editor.click_at(editor.port("Input C.z"));
    editor.click("A.a");
    assert_eq!(editor.wires(), ["A.a > B.y", "A.a > C.z"]);
    (0..2).for_each(|_| editor.ctrl(Key::Z));
    assert!(!editor.document().is_modified());
}

#[test]
fn a_click_opens_a_system_at_the_projects_values_and_a_rename_keeps_its_wires() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), &["A: x > a", "B: a > b"], &[]);
    let mut editor = Editor::start(None, vec![path.clone()]);
    editor.fill("x value", "2");
    editor.click_at(editor.control("Open B").rect().left_top() + vec2(30.0, 10.0));
    assert_eq!((editor.document().name().as_str(), editor.document().probe.shown()), ("B", &[8.0][..]));
    editor.fill("x value", "4");
    assert_eq!(editor.document().probe.shown(), [6.0]);

    editor.click("Variables");
    editor.key(Key::F2);
    editor.enter("Danger");
    editor.click("Diagram");
    assert_eq!(editor.wires(), ["A.a > B.Danger"]);
    editor.run("save all");
    assert_eq!(Chain::load(&path).unwrap().input_names().collect::<Vec<_>>(), ["x"]);
    editor.ctrl(Key::Z);
    assert!(editor.wires().is_empty() && editor.shows("Input B.a is 6.00"), "undoing the rename drops its wire");
}

#[test]
fn a_missing_system_is_shown_in_its_place_and_can_be_located() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), &["A: x > a", "B: y > b", "C: z > c"], &["A.a > B.y", "A.a > C.gone"]);
    fs::rename(folder.path().join("B.json"), folder.path().join("Moved.json")).unwrap();
    let mut editor = Editor::start(None, vec![path]);
    assert!(editor.shows("B is missing") && editor.shows("System A") && editor.shows("System C"));
    editor.click("Remove the wire");
    editor.click("Locate B");
    editor.fill("Path", folder.path().join("Moved.json").to_str().unwrap());
    assert_eq!(editor.wires(), ["A.a > Moved.y"]);
    assert!(!editor.document().chain().is_partial());
}

#[test]
fn a_new_project_saves_its_new_systems_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    for (name, variables) in [("Threat", ["Distance", "Level"]), ("Tactics", ["Level", "Flee"])] {
        editor.click("New system…");
        editor.enter(name);
        for (button, variable) in ["Add input", "Add output"].into_iter().zip(variables) {
            editor.click(button);
            editor.enter(variable);
        }
        editor.click("Diagram");
    }
    editor.save_as(&folder.path().join("Enemy.json"));
    assert!(editor.app().session.workspace().modified().next().is_none());
    let chain = Chain::load(folder.path().join("Enemy.json")).unwrap();
    assert!(chain.input_names().eq(["Distance"]) && chain.output_names().eq(["Level", "Flee"]));
}

#[test]
fn surfaces_findings_pins_data_and_tuning_work_across_the_chain() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(None, vec![write(folder.path(), &["A: x > a", "B: a > b"], &[])]);
    editor.click("Analysis");
    editor.choose("Output to plot", "b");
    editor.click_at(editor.control("Control surface").rect().right_center() - vec2(4.0, 0.0));
    assert_eq!(editor.document().probe.outputs(), [0.0, 10.0]);
    editor.click("Pin this point");
    editor.run("go to a high");
    editor.fill("Value", "4");
    editor.run("go to a low");
    editor.click("Diagram");
    editor.until(|editor| editor.document().is_analysed());
    assert_eq!(editor.document().findings().unwrap().reach[1].as_ref().unwrap().range().min, 6.0);

    let rows: String = (0..=40).map(|row| format!("{0},{0}\n", f64::from(row) / 4.0)).collect();
    fs::write(folder.path().join("rows.csv"), format!("x,b\n{rows}")).unwrap();
    editor.open(&folder.path().join("rows.csv"));
    editor.until(|editor| editor.document().data().is_some());
    editor.click("Tune");
    editor.open_search_settings();
    editor.fill("Rounds", "40");
    editor.click("Start tuning");
    editor.until(|editor| editor.shows("Better. RMS error of b"));
    editor.click("Apply");
    assert_eq!(editor.app().session.step_name(crate::editor::session::Direction::Back), Some("Apply tuning"));
}

#[test]
fn every_function_block_of_a_file_opens() {
    let block = |name: &str, input: &str, output: &str| {
        format!(
            "FUNCTION_BLOCK {name}\nVAR_INPUT {input} : REAL; END_VAR\nVAR_OUTPUT {output} : REAL; END_VAR\n\
             FUZZIFY {input} TERM high := (0, 0) (1, 1); END_FUZZIFY\n\
             DEFUZZIFY {output} TERM up := (0, 0) (1, 1); METHOD : COG; END_DEFUZZIFY\n\
             RULEBLOCK rules RULE 1 : IF {input} IS high THEN {output} IS up; END_RULEBLOCK\nEND_FUNCTION_BLOCK\n"
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plant.fcl");
    fs::write(&path, block("first", "a", "b") + &block("second", "b", "c")).unwrap();
    let mut editor = Editor::start(None, vec![path.clone()]);
    assert!(editor.shows("Open first") && editor.shows("Open second"));

    fs::write(&path, block("second", "b", "c") + &block("first", "a", "b")).unwrap();
    editor.until(|editor| editor.shows("Reloaded plant"));
    let first = editor.document().chain().members().iter().find(|it| it.name == "first").unwrap();
    assert_eq!(first.system.inputs[0].name, "a", "a block is known by its name, and not by its place");
    editor.save_as(&folder.path().join("plant.json"));
    assert!(Chain::load(folder.path().join("plant.json")).unwrap().input_names().eq(["a"]));
}
