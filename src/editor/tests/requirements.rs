//! Requirements in the list of tests, and the changes since another version.

use std::fs;
use std::path::Path;

use egui::{Key, vec2};
use fuzzyforge::internal::model::{
    Claim, Code, Decision, Edit, Ends, Extent, InputKind, Range, Requirement, Side, System, Variable,
};
use fuzzyforge::internal::project::{Project, Source};
use fuzzyforge::internal::proof::Statement;
use serde_json::{Value, json};

use super::Editor;
use super::fixtures::{chain, fire_control, small_system};
use crate::editor::authoring::extraction::{Dependants, Extraction};
use crate::editor::ui::action::Action;

impl Editor {
    /// The verdict on each requirement, once all are settled.
    fn verdicts(&mut self) -> Vec<&'static str> {
        self.until(|editor| editor.document().verdicts().are_settled(&editor.document().version()));
        self.settle();
        (0..self.system().requirements.len()).map(|index| self.document().judgement(index).unwrap().key()).collect()
    }

    fn last_sentence(&self) -> String {
        self.system().requirements.last().unwrap().sentence(self.system())
    }
}

fn at_most(output: &str, max: f64, region: &[(&str, Extent)]) -> Requirement {
    let claim = Claim::Within { output: output.into(), ends: Ends { min: None, max: Some(max) } };
    Requirement {
        region: region.iter().map(|(input, extent)| ((*input).into(), extent.clone())).collect(),
        ..Requirement::everywhere(claim)
    }
}

#[test]
fn dragging_a_set_breaks_a_requirement_and_a_click_shows_why() {
    let mut editor = Editor::new();
    assert_eq!(editor.verdicts(), ["proved"; 3]);
    editor.click("Sets");
    editor.widen_locked();
    assert_eq!(editor.verdicts(), ["broken", "proved", "proved"]);
    editor.click("1 of 3 tests broken");
    assert!(
        editor.shows("Where AimError is at least 9°, FireAuthorization is at most 0.64")
            && editor.shows("Rule 4 fires at")
    );
    assert!(editor.document().probe.shown()[0] >= 9.0 && editor.result() > 0.64);
    assert_eq!([3, 4].map(|rule| editor.document().blamed_for(rule)), [Some(0), None]);
    editor.ctrl(Key::Z);
    assert_eq!(editor.verdicts(), ["proved"; 3]);
    assert!(!editor.shows("tests broken"));
}

#[test]
fn a_drag_on_the_map_makes_a_requirement_that_holds_and_its_form_changes_it() {
    let mut editor = Editor::new();
    editor.click("Analysis");
    editor.click("Tests (3)");
    let (map, probed) = (editor.control("Control surface").rect(), editor.document().probe.shown().to_vec());
    editor.drag(map.center_top() + vec2(0.0, 4.0), vec2(map.width() / 2.0 - 8.0, map.height() - 8.0));
    assert_eq!((editor.verdicts(), editor.document().probe.shown()), (vec!["proved"; 4], &probed[..]));
    let [(input, Extent::Between(Ends { min: Some(min), max: None }))] = &editor.system().requirements[3].region[..]
    else {
        panic!("{}", editor.last_sentence());
    };
    assert!(input == "AimError" && (80.0..105.0).contains(min), "{}", editor.last_sentence());

    editor.fill("Least AimError", "7");
    editor.choose("Kind of requirement", "is at most");
    editor.fill("Limit on FireAuthorization", "0.64");
    assert_eq!(editor.last_sentence(), "Where AimError is at least 7°, FireAuthorization is at most 0.64");
    assert_eq!(editor.verdicts()[3], "broken");
    editor.choose("Kind of requirement", "never rises");
    assert_eq!(
        editor.last_sentence(),
        "Where AimError is at least 7°, FireAuthorization never rises as AimError rises"
    );
    editor.click("Delete requirement 4");
    assert!(!editor.document().is_modified());
}

#[test]
fn a_drag_on_the_map_of_winners_says_who_wins_there() {
    let mut editor = Editor::of_template("Game decision");
    editor.click("Analysis");
    editor.click("Tests");
    editor.drag(editor.control("Control surface").rect().right_top() + vec2(-4.0, 4.0), vec2(-50.0, 50.0));
    assert!(editor.last_sentence().ends_with("Patrol always wins Action"), "{}", editor.last_sentence());
    assert_eq!(editor.verdicts(), ["proved"]);
    editor.choose("Kind of requirement", "is never won by");
    assert_eq!(editor.verdicts(), ["broken"]);
    assert!(editor.shows("Patrol wins at"));
}

#[test]
fn changes_are_listed_since_saving_or_since_another_file() {
    let mut editor = Editor::new();
    editor.run("changes since saving");
    editor.until(|editor| editor.shows("Nothing has changed"));
    editor.click("Sets");
    editor.fill("Right foot", "14");
    editor.click("Analysis");
    editor.until(|editor| editor.shows("Set AimError.Locked: right foot changed from 9 to 14"));
    editor.click_containing("Go to: FireAuthorization changes by up to");
    assert!((8.0..10.0).contains(&editor.document().probe.shown()[0]));

    let (folder, mut other) = (tempfile::tempdir().unwrap(), editor.system().clone());
    other.rules.make_mut().pop();
    std::fs::write(folder.path().join("Old.json"), other.to_json()).unwrap();
    editor.run("compare with a file");
    editor.fill("Path", folder.path().join("Old.json").to_str().unwrap());
    editor.until(|editor| editor.shows("Rule 5 was added") && !editor.shows("right foot"));
}

#[test]
fn the_map_of_changed_winners_marks_only_where_they_differ() {
    use fuzzyforge::internal::analysis::surface::{Quantity, Slice, Surface};
    let editor = Editor::of_template("Game decision");
    let (old, mut new) = (editor.system().clone(), editor.system().clone());
    new.rules.make_mut().retain(|rule| !rule.is_in("Flee"));
    let (slice, progress) = (Slice::at_defaults(&new, Quantity::Winner(0), 0, Some(1)), Default::default());
    let before = Surface::of(&chain(&old), &slice, 21, &progress).unwrap();
    let map = Surface::since(&chain(&old), &chain(&new), &slice, 21, &progress).unwrap();
    let flee = chain(&old).decisions()[0].contenders.iter().position(|it| it.name == "Flee");
    assert!(before.winners.contains(&flee));
    assert!(
        before.winners.iter().map(|&it| (it == flee).then_some("Flee")).eq(map.replaced.iter().map(Option::as_deref))
    );
}

#[test]
fn requirements_follow_a_rename_and_a_change_of_units() {
    let mut system = fire_control();
    let id = Side::Input.at(0);
    system.requirements[1].region = vec![("AimError".into(), Extent::Named(vec!["12".into()]))];
    assert!(system.requirements[1].sentence(&system).starts_with("Where AimError is 12°,"));
    system.inputs[0].range = Range::new(0.0, 360.0);
    Edit::All(vec![Edit::RescaleSets(id, Range::new(0.0, 180.0)), Edit::RenameVariable(id, "Miss".into())])
        .apply(&mut system);
    Edit::RenameVariable(Side::Output.at(0), "Fire".into()).apply(&mut system);
    assert_eq!(system.requirements[0].sentence(&system), "Where Miss is at least 18°, Fire is at most 0.64");
    assert_eq!(system.requirements[1].sentence(&system), "Where Miss is 24°, Fire is at most 0.64");
}

#[test]
fn requirements_keep_to_a_categorys_values() {
    let (mut system, id) = (small_system(1, &["IF A IS Low THEN Y IS Low"]), Side::Input.at(0));
    Edit::SetKind(id, InputKind::Category).apply(&mut system);
    let extents = [
        Extent::Named(vec!["Mid".into()]),
        Extent::Value(2.0),
        Extent::Between(Ends::both(0.0, 1.0)),
        Extent::Between(Ends::both(1.0, 2.0)),
    ];
    system.requirements = extents.map(|extent| at_most("Y", 9.0, &[("A", extent)])).into();
    Edit::All(vec![Edit::MoveSet(id.set(2), 0), Edit::RenameSet(id.set(2), "Middle".into())]).apply(&mut system);
    let sentences = Vec::from_iter(system.requirements.iter().map(|it| it.sentence(&system)));
    assert_eq!(
        sentences,
        ["Middle", "High", "Low or Middle", "Middle or High"].map(|it| format!("Where A is {it}, Y is at most 9"))
    );
    assert_eq!(Statement::of(&chain(&system), &system.requirements[3]).unwrap().skipped, [(0, 1.0)]);
    Edit::RemoveSet(id.set(0)).apply(&mut system);
    assert!(Statement::of(&chain(&system), &system.requirements[1]).unwrap_err().contains("High"));
}

#[test]
fn an_extraction_gives_each_requirement_to_the_part_that_can_prove_it() {
    let mut system: System = small_system(2, &["IF A IS Low THEN Y IS Low", "IF B IS Low THEN Z IS Low"]);
    system.outputs.push(system.outputs[0].clone());
    system.outputs[1].name = "Z".into();
    let [own, moved, shared] = [("Y", "A"), ("Z", "B"), ("Z", "A")]
        .map(|(output, input)| at_most(output, 9.0, &[(input, Extent::Value(1.0))]));
    system.requirements = vec![own.clone(), moved.clone(), shared.clone()];
    let (plan, mut project) = (Extraction::of(&chain(&system), &[1], Dependants::Wired), Project::default());
    plan.join(&mut project, &Source::Unsaved("Rest".into()), &Source::Unsaved("Part".into()));
    assert_eq!(
        [&plan.rest.requirements[..], &plan.part.requirements, &project.requirements],
        [[own], [moved], [shared]]
    );
}

/// Opens a project of two systems. `Legs` has the category `A`, the number `B`, a decision and a requirement of its own.
fn open_project(folder: &Path, requirements: Value) -> Editor {
    let mut legs = small_system(2, &["IF A IS Low THEN Y IS Low", "IF A IS NOT Low OR B IS High THEN Y IS High"]);
    Edit::SetKind(Side::Input.at(0), InputKind::Category).apply(&mut legs);
    legs.decisions.push(Decision::new("Gait", vec!["Y".into()]));
    legs.requirements.push(at_most("Y", 1.0, &[]));
    let mut arms = small_system(1, &[]);
    Edit::All(vec![
        Edit::RenameVariable(Side::Input.at(0), "C".into()),
        Edit::RenameVariable(Side::Output.at(0), "Z".into()),
    ])
    .apply(&mut arms);
    let project = json!({ "ProjectVersion": 1, "Systems": ["Legs.json", "Arms.json"], "Editor": { "Requirements": requirements } });
    for (name, text) in [("Legs", legs.to_json()), ("Arms", arms.to_json()), ("Body", project.to_string())] {
        fs::write(folder.join(format!("{name}.json")), text).unwrap();
    }
    Editor::start(Some(&folder.join("home")), vec![folder.join("Body.json")])
}

#[test]
fn a_project_lists_its_systems_requirements_and_counts_the_broken_ones() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = open_project(folder.path(), json!([{ "Output": "Y", "Max": 10 }]));
    assert_eq!(editor.verdicts(), ["proved"]);
    assert!(
        editor.shows("1 of 2 tests broken")
            && editor.document().problems().any(|it| it.code == Code::RequirementBroken)
    );
    editor.click("Analysis");
    editor.click("Tests (2)");
    editor.click("Go to: Y is at most 1");
    assert_eq!((editor.document().name(), editor.verdicts()), ("Legs".into(), vec!["broken"]));
}

#[test]
fn a_projects_requirements_follow_its_systems_values_units_and_decisions_and_their_undoing() {
    let folder = tempfile::tempdir().unwrap();
    let stated = json!([{ "Where": { "A": { "Max": 1 }, "B": { "Max": 4 } }, "Decision": "Gait", "Always": "Y" }]);
    let mut editor = open_project(folder.path(), stated);
    let (project, first) = (editor.document().id, editor.last_sentence());
    let sentence = |editor: &Editor| {
        let system = editor.app().session.workspace().get(project).unwrap().system();
        system.requirements[0].sentence(system)
    };
    editor.act(Action::OpenMember(project, 0));
    let [a, b] = [0, 1].map(|index| Side::Input.at(index));
    let wider = Variable { range: Range::new(0.0, 1000.0), ..editor.system().inputs[1].clone() };
    let edits = [
        Edit::MoveSet(a.set(1), 2),
        Edit::RenameSet(a.set(0), "Mud".into()),
        Edit::ReplaceDecision(0, Decision::new("Move", vec!["Y".into()])),
        Edit::ReplaceVariable(b, wider.into()),
    ];
    edits.into_iter().for_each(|edit| editor.apply(edit));
    assert_eq!(sentence(&editor), "Where A is Mud or Mid and B is at most 4, Y always wins Move");
    editor.apply(Edit::RescaleSets(b, Range::new(0.0, 10.0)));
    assert_eq!(sentence(&editor), "Where A is Mud or Mid and B is at most 400, Y always wins Move");
    (0..5).for_each(|_| editor.ctrl(Key::Z));
    assert_eq!(sentence(&editor), first);
}

#[test]
fn the_form_chooses_values_that_are_no_neighbours() {
    let rules = ["IF A IS Mid THEN Y IS High", "IF A IS NOT Mid THEN Y IS Low"];
    let mut editor = Editor::new();
    let mut system = small_system(1, &rules);
    Edit::SetKind(Side::Input.at(0), InputKind::Category).apply(&mut system);
    system.requirements = vec![at_most("Y", 5.0, &[("A", Extent::Between(Ends::default()))])];
    editor.apply(Edit::ReplaceSystem(system.into()));
    assert_eq!(editor.verdicts(), ["broken"]);
    editor.click("Analysis");
    editor.click("Tests (1)");
    editor.click("Edit requirement 1");
    editor.click("A is Mid");
    assert_eq!(
        (editor.verdicts(), editor.last_sentence()),
        (vec!["proved"], "Where A is Low or High, Y is at most 5".into())
    );
}
