//! Takagi-Sugeno conclusions, and which inference settings are in force.

use std::sync::Arc;

use egui::Key;
use fuzzyforge::internal::model::formula::Formula;
use fuzzyforge::internal::model::{
    Activation, ActivationGroup, ActivationMethod, Defuzzifier, Edit, Kind, Rule, Shape, Side, TNorm,
};

use super::Editor;

impl Editor {
    fn chosen(&self, dropdown: &str) -> String {
        self.control(dropdown).value().unwrap()
    }

    fn defuzzifiers(&self) -> Vec<Defuzzifier> {
        self.system().outputs.iter().map(|output| self.system().inference(output).defuzzifier).collect()
    }
}

#[test]
fn constant_is_a_takagi_sugeno_constant_at_the_sets_place() {
    for shape in [Shape::new(Kind::Triangle, &[0.6, 0.9, 1.0]), Shape::Formula(Formula::new("0.4 + A"))] {
        let mut editor = Editor::two_by_two(&["IF A IS Medium THEN Y IS High"]);
        let is_formula = matches!(shape, Shape::Formula(_));
        editor.apply(Edit::Reshape(Side::Output.at(0).set(2), shape.into()));
        editor.run("go to y high");
        editor.click("One set");
        editor.choose("Shape", "Constant");
        assert_eq!((editor.result(), editor.chosen("Shape").as_str()), (0.9, "Constant"), "{is_formula}");
        assert_eq!(editor.defuzzifiers(), [Defuzzifier::WeightedAverage, Defuzzifier::Centroid]);
        editor.fill("Value", "0.7");
        assert_eq!(editor.result(), 0.7);
    }
}

#[test]
fn a_constant_on_the_only_output_keeps_the_system_unreal_compatible() {
    let mut editor = Editor::new();
    editor.run("go to fireauthorization authorize");
    editor.choose("Shape", "Constant");
    assert_eq!(editor.defuzzifiers(), [Defuzzifier::WeightedAverage]);
    assert_eq!(editor.document().obstacles(), []);
}

#[test]
fn the_inference_panel_shows_and_changes_what_is_in_force() {
    let mut editor = Editor::two_by_two(&[]);
    editor.click("More settings");
    editor.choose("Own defuzzifier", "Bisector");
    assert!(editor.chosen("Defuzzifier") == "Centroid" && editor.shows("Z uses Bisector"));

    editor.click("Variable Y");
    editor.click("More settings");
    editor.choose("Own defuzzifier", "Weighted average");
    assert!(editor.chosen("Defuzzifier") == "Mixed" && editor.shows("Y uses Weighted average"));
    editor.key(Key::Delete);
    assert!(editor.chosen("Defuzzifier") == "Bisector" && !editor.shows("Z uses"));
    editor.choose("Defuzzifier", "Centroid");
    assert_eq!(editor.defuzzifiers(), [Defuzzifier::Centroid]);

    let mut rule = Rule::new("IF A IS Low AND B IS Low THEN Z IS Low");
    rule.operators.and = Some(TNorm::Product);
    editor.apply(Edit::InsertRules(0, vec![rule]));
    editor.click_containing("Rule 1 uses Product");
    assert!(editor.shows("Rule 1: IF"));
}

#[test]
fn an_activation_method_chooses_the_rules_that_fire() {
    let mut editor = Editor::two_by_two(&["IF A IS Medium THEN Y IS Low", "IF A IS Medium THEN Y IS High WITH 0.5"]);
    let both = editor.result();
    assert!(!editor.shows("Most rules"));
    editor.choose("Activation", "Strongest");
    assert!(editor.result() < both);
    editor.fill("Most rules that fire", "2");
    assert_eq!(editor.result(), both);

    editor.choose("Activation", "Threshold");
    editor.choose("Comparison", "<");
    editor.fill("Activation threshold", "0.75");
    assert!(editor.result() > both && editor.system().to_json().contains("\"Comparison\": \"Below\""));
    editor.choose("Activation", "All rules");
    assert!(editor.result() == both && editor.document().obstacles().is_empty());
}

#[test]
fn a_rule_shows_its_imported_block_and_can_leave_it() {
    let mut editor = Editor::two_by_two(&[]);
    let activation = Activation { method: ActivationMethod::Highest, ..Activation::default() };
    let block = Arc::new(ActivationGroup { name: "mine".into(), activation });
    let rules = ["IF A IS Medium THEN Y IS High WITH 0.5", "IF A IS Medium THEN Y IS Low"].map(|text| {
        let mut rule = Rule::new(text);
        rule.activation_group = Some(block.clone());
        rule
    });
    editor.apply(Edit::InsertRules(0, rules.into()));
    let strongest_alone = editor.result();
    editor.click_containing("2 rules are chosen in blocks");
    editor.click("Weight, group and note");
    assert!(editor.shows("Chosen among the 2 rules of \"mine\"") && editor.shows("Only the strongest rule"));
    editor.click("Take out of the block");
    assert!(editor.system().rules[0].activation_group.is_none() && editor.result() > strongest_alone);
}

#[test]
fn a_type_2_system_offers_its_type_reduction() {
    let mut editor = Editor::new();
    editor.click("Variables");
    assert!(!editor.shows("Reduction"));
    editor.open(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/type-2.json"));
    let before = editor.result();
    editor.click("Variables");
    editor.choose("Reduction", "Nie-Tan");
    assert!(editor.result() != before && editor.system().to_json().contains("NieTan"));
}

#[test]
fn a_misspelt_setting_opens_as_a_problem_with_a_fix() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new());
    let (path, slip) = (folder.path().join("Slip.json"), r#""DefuzzMethod": "Bisector", "SampleCount""#);
    std::fs::write(&path, editor.system().to_json().replace("\"SampleCount\"", slip)).unwrap();
    editor.open(&path);
    assert!(editor.document().engine().is_partial() && editor.shows("did you mean \"DefuzzificationMethod\"?"));
    editor.click_containing("Remove the key");
    assert!(!editor.document().engine().is_partial() && !editor.system().to_json().contains("DefuzzMethod"));
}

#[test]
fn a_project_past_the_limit_on_samples_is_refused_before_its_systems_open() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new());
    let mut system = editor.system().clone();
    system.settings.sampling.count = 100_001;
    let (output, set) = (system.outputs[0].name.clone(), system.outputs[0].sets[0].clone());
    let condition = format!("{} IS {}", system.inputs[0].name, system.inputs[0].sets[0].name);
    for name in (0..160).map(|at| format!("S{at}")) {
        system.rules.make_mut().push(Rule::new(format!("IF {condition} THEN {output} IS {name}")));
        system.outputs[0].sets.push(fuzzyforge::internal::model::Set { name, ..set.clone() });
    }
    let project = r#"{ "Systems": ["a.json", "b.json"] }"#.to_owned();
    for (name, text) in [("a.json", system.to_json()), ("b.json", system.to_json()), ("p.json", project)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let before = editor.open_names();
    editor.open(&folder.path().join("p.json"));
    assert!(editor.shows("in all of the systems together") && editor.open_names() == before);
}
