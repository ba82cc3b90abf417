//! Turning a system from Mamdani to Takagi-Sugeno and back.

use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::model::SystemType;
use fuzzyforge::internal::model::shape::Linear;

use crate::editor::authoring::conversion::*;
use crate::editor::authoring::template::{Template, TemplateKind};

#[test]
fn even_sets_survive_the_way_there_and_back() {
    let mamdani = Template::new(TemplateKind::Pd).system();
    let mut system = mamdani.clone();
    conversion(&system, SystemType::TakagiSugeno).apply(&mut system);
    assert_eq!(SystemType::of(&system), Some(SystemType::TakagiSugeno));
    assert_eq!(Engine::new(&system).trace(&[1.0, 1.0]).unwrap().outputs(), [1.0]);
    conversion(&system, SystemType::Mamdani).apply(&mut system);
    assert_eq!(system, mamdani);
}

#[test]
fn a_linear_conclusion_becomes_a_sound_set_at_its_middle_value() {
    let mut system = Template { method: SystemType::TakagiSugeno, ..Template::new(TemplateKind::Rating) }.system();
    system.outputs[0].sets[1].function = Linear { coefficients: vec![("Food".into(), 4.0)], constant: 10.0 }.into();
    conversion(&system, SystemType::Mamdani).apply(&mut system);
    assert_eq!(system.outputs[0].sets[1].function.positions(), [0.0, 30.0, 50.0]);
    assert_eq!(Engine::new(&system).diagnostics(), []);
}
