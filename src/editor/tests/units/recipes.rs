//! The common formulas, chosen from a list.

use fuzzyforge::internal::model::controller::Controller;
use fuzzyforge::internal::model::signal::Named;
use fuzzyforge::internal::model::{Side, System};
use fuzzyforge::{Design, Severity};

use crate::editor::authoring::controller::recipe::{self, Recipe, Treatment};
use crate::editor::tests::fixtures::small_system;

fn plain() -> System {
    small_system(2, &["IF A IS Low THEN Y IS Low", "IF A IS NOT Low OR B IS High THEN Y IS High"])
}

fn chosen(system: &System, side: Side, index: usize) -> Option<Recipe> {
    if let Treatment::Recipe(applied) = Treatment::of(system, side.at(index)) { Some(applied.recipe) } else { None }
}

#[test]
fn recipes_can_be_chosen_changed_and_taken_away_in_any_order() {
    let [inputs, outputs] = Side::BOTH.map(|side| Recipe::for_side(side).map(Some).into_iter().chain([None]));
    let steps: Vec<_> = inputs.map(|it| (Side::Input, 1, it)).chain(outputs.map(|it| (Side::Output, 0, it))).collect();
    for pick in 0..steps.len().pow(3) {
        let mut system = plain();
        for (side, index, recipe) in [1, steps.len(), steps.len().pow(2)].map(|unit| steps[pick / unit % steps.len()]) {
            recipe::choosing(&system, side.at(index), recipe).apply(&mut system);
            let design = Design::new(system.clone());
            assert_eq!(chosen(&system, side, index), recipe);
            assert!(design.diagnostics().iter().all(|it| it.severity == Severity::Note), "{:?}", design.diagnostics());
            assert!(design.output_names().eq(["Y"]));
            assert_eq!(design.input_index("B").is_none(), chosen(&system, Side::Input, 1) == Some(Recipe::Rate));
        }
        for id in [Side::Input.at(1), Side::Output.at(0)] {
            recipe::choosing(&system, id, None).apply(&mut system);
        }
        assert_eq!(system, plain());
    }
}

#[test]
fn a_formula_counts_as_a_recipe_only_if_it_has_the_whole_form() {
    let with = |formula: &str| {
        let (signals, parameters) = (vec![Named::new("Z", formula)], vec![Named::new("K", 2.0)]);
        let controller = Controller { signals, parameters, outputs: Some(vec!["Z".into()]), ..Controller::new(1.0) };
        chosen(&System { controller: Some(controller.into()), ..plain() }, Side::Output, 0)
    };
    assert_eq!(with("clamp(previous(z,0)+(K*y)*DT, -1, K)"), Some(Recipe::Accumulated));
    assert_eq!(with("clamp(Y, -1, 1)"), Some(Recipe::Limited));
    for other in ["clamp(previous(A, 0) + K * Y * dt, 0, 1)", "clamp(Y, A, 1)", "clamp(Y + 1, 0, 1)", "clamp(A, Y, 1)"]
    {
        assert_eq!(with(other), None, "{other}");
    }
}
