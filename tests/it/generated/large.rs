//! A large rule base becomes tables and loops, which give the engine's numbers.

use std::cell::RefCell;

use serde_json::{Value, json};

use super::trial;
use crate::cli::Folder;
use crate::generate::{Case, for_all, schema_103};
use crate::generated_programs::{agree, convert};
use crate::naive::{Description, GENERAL};
use crate::support::with;
use crate::type_2::bands;

/// Three inputs with so many sets each, and a rule for each combination. Some rules have a weight, a NOT or an OR.
fn grid(sets: usize) -> Value {
    let variable = |name: &str, count: usize| {
        let set = |at: usize| {
            let peak = at as f64;
            let function = json!({ "Type": "Triangle", "Left": peak - 1.0, "Peak": peak, "Right": peak + 1.0 });
            json!({ "Name": format!("S{at}"), "Function": function })
        };
        json!({ "Name": name, "Range": { "Min": 0, "Max": count - 1 }, "Sets": Vec::from_iter((0..count).map(set)) })
    };
    let rule = |at: usize| {
        let [a, b, c] = [at % sets, at / sets % sets, at / sets / sets];
        let (not, joint) =
            (if at.is_multiple_of(7) { "NOT " } else { "" }, if at.is_multiple_of(23) { "OR" } else { "AND" });
        let weight = if at.is_multiple_of(23) { " WITH 0.05" } else { "" };
        format!("IF (A IS S{a} AND B IS {not}S{b}) {joint} C IS S{c} THEN Y IS S{}{weight}", (a + 2 * b + 3 * c) % 5)
    };
    json!({
        "SchemaVersion": 102, "Inputs": (["A", "B", "C"].map(|name| variable(name, sets))), "Outputs": [variable("Y", 5)],
        "Rules": Vec::from_iter((0..sets.pow(3)).map(rule))
    })
}

/// The grid under methods that merge a term's rules, and under those that cannot.
pub fn grids(sets: usize) -> Vec<Value> {
    let set = |key: &str, value: &str| with(grid(sets), &format!("/Settings/{key}"), value);
    let ramp = json!({ "Type": "Ramp", "Foot": 0.5, "Shoulder": 3 });
    vec![
        grid(sets),
        set("Aggregation", "Sum"),
        set("Aggregation", "ProbabilisticSum"),
        set("DefuzzificationMethod", "WeightedAverage"),
        with(set("DefuzzificationMethod", "Tsukamoto"), "/Outputs/0/Sets/2/Function", ramp),
    ]
}

#[test]
fn the_statements_do_not_grow_with_the_rules() {
    let statements = |preset: &Value| {
        let folder = Folder::new();
        convert(&folder, preset, "brain");
        folder.read("brain.h").lines().filter(|line| !line.contains(". IF ")).count()
    };
    for (small, large) in grids(9).iter().zip(&grids(17)) {
        // Each further set takes a line for its degree, and one for each way in which rules read it.
        assert!(statements(large) <= statements(small) + 3 * (3 * 8), "{}", large["Settings"]);
    }
}

#[test]
fn grids_agree() {
    agree(&Vec::from_iter([grids(5), vec![grid(17)]].concat().into_iter().map(trial)));
}

/// Repeats the rules until there are enough of each form for a table.
fn multiplied(case: Case) -> Description {
    let mut system = case.system;
    system.activation = GENERAL;
    system.rules.iter_mut().skip(1).for_each(|rule| rule.group = None);
    system.rules = system.rules.iter().cycle().take(300).cloned().collect();
    system
}

#[test]
fn random_systems_agree() {
    let presets = RefCell::new(Vec::new());
    for_all(60, schema_103(), |case| {
        presets.borrow_mut().push(multiplied(case).to_json(103));
        Ok(())
    });
    for_all(16, bands(), |(case, mut lower)| {
        let system = multiplied(case);
        lower.rules.clone_from(&system.rules);
        presets.borrow_mut().push(crate::type_2::preset(&system, &lower));
        Ok(())
    });
    let (presets, folder) = (presets.into_inner(), Folder::new());
    let has_table = |preset: &&Value| {
        convert(&folder, preset, "brain");
        folder.read("brain.h").contains("brain_rules_for_")
    };
    let tabulated: Vec<_> = presets.iter().filter(has_table).cloned().map(trial).collect();
    assert!(tabulated.len() > 20, "only {} have a table", tabulated.len());
    agree(&tabulated);
}
