//! The templates for a new system.

use fuzzyforge::internal::analysis::Findings;
use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::formats::json::schema;
use fuzzyforge::internal::model::{Choice, Range, Severity, Side, SystemType};
use fuzzyforge::internal::project::Member;

use crate::editor::authoring::template::*;

#[test]
fn every_template_is_sound_free_of_warnings_and_fit_for_unreal() {
    for (&kind, &method) in TemplateKind::ALL.iter().flat_map(|kind| SystemType::ALL.iter().map(move |it| (kind, it))) {
        let system = Template { method, set_count: 5, ..Template::new(kind) }.system();
        let engine = Engine::new(&system);
        let found = Findings::of(&Member::new("", system.clone()), &Default::default()).diagnostics;
        let faults: Vec<_> =
            engine.diagnostics().iter().chain(&found).filter(|it| it.severity != Severity::Note).collect();
        assert!(faults.is_empty(), "{kind:?} {method:?}: {faults:?}");
        let has_controller = matches!(kind, TemplateKind::Pid | TemplateKind::Scheduled);
        assert_eq!(
            (schema::version(&system) != schema::UNREAL, SystemType::of(&system)),
            (has_controller, Some(method))
        );
    }
}

#[test]
fn a_sugeno_controller_is_linear_until_it_saturates() {
    for set_count in fuzzyforge::internal::control::SET_COUNTS {
        let mut template = Template { method: SystemType::TakagiSugeno, set_count, ..Template::new(TemplateKind::Pd) };
        (template.inputs[0].range, template.outputs[0].range) = (Range::new(-30.0, 30.0), Range::new(-12.0, 12.0));
        let system = template.system();
        assert_eq!(system.rules.len(), set_count * set_count);
        for (inputs, expected) in [([6.0, -0.1], 1.2), ([-21.0, 0.3], -4.8), ([30.0, 0.9], 12.0)] {
            let result = Engine::new(&system).trace(&inputs).unwrap().outputs()[0];
            assert!((result - expected).abs() < 1e-9, "{set_count} sets at {inputs:?}: {result}");
        }
    }
}

#[test]
fn typed_names_become_legal_and_triggers_follow_their_inputs() {
    let mut template = Template::new(TemplateKind::Decision);
    template.add(Side::Input);
    template.inputs[2].name = "allies near".into();
    template.add(Side::Output);
    template.remove(Side::Input, 0);
    let system = template.system();
    assert_eq!(system.rules[0].text(), "IF Distance IS Low THEN Attack IS High");
    assert_eq!(system.rules[9].text(), "IF allies_near IS High THEN Choice IS High");
    assert_eq!((system.inputs[1].about.label.as_str(), template.fault()), ("allies near", None));
    template.outputs[0].name = "distance".into();
    assert_eq!(template.fault().unwrap(), "two variables are called distance");
}
