//! Which parameters are a controller's gains. Their names say nothing here: each is a letter after a P.

use super::*;
use crate::tools::sim::{Contender, built_in};

/// The letters of the gains of each side, in a plant whose every parameter has bounds and no lock.
fn gains(keys: &str) -> [String; 2] {
    let parameters: Vec<String> =
        ('a'..='o').map(|it| format!(r#""P{it}": {{ "Value": 1, "Min": 0, "Max": 2 }}"#)).collect();
    let plant = plant(&format!(r#""Step": 1, "Duration": 1, "Parameters": {{ {} }}, {keys}"#, parameters.join(",")));
    let setup = setup(plant, &[&built_in::chain("FuzzyPD").unwrap()]);
    assert_eq!(record(&setup, 1).summary().outcome.faults(), [], "{keys}");
    [Contender::Systems, Contender::Baseline].map(|contender| {
        let gains = setup.constants.world().gains(&setup, contender);
        gains.iter().map(|gain| &gain.key[1..]).collect()
    })
}

#[test]
fn a_transfer_functions_numbers_are_the_plants_and_the_factors_around_the_system_are_gains() {
    let keys = r#""TransferFunctions": { "Y": { "Input": "Pa * Control + Pd * step(Pe)", "Numerator": ["Pf"],
            "Denominator": ["Pg", 1], "Delay": "Ph" } },
        "Signals": { "R": "Pi", "Error": "Pb * (R - Y)", "ErrorRate": "-rate(Y) / Pc" },
        "Baseline": { "Control": "clamp(Pj * (R - Y + integral(R - Y) / Pk) + Pl, -Pm, Pm)" },
        "Track": { "Actual": "Y", "Target": "R", "Effort": "Control" }"#;
    assert_eq!(gains(keys), ["bc", "jkl"]);
    let in_a_signal = keys.replace("Pa * Control", "U").replace(r#""R": "Pi""#, r#""R": "Pi", "U": "Pa * Control""#);
    assert_eq!(gains(&in_a_signal), ["abc", "jkl"]);
}

#[test]
fn physics_limits_and_sensors_are_the_plants_wherever_they_are_written() {
    let keys = r#""States": { "Y": { "Start": "Pd", "Rate": "Speed" }, "Speed": { "Rate": "Push" },
            "Seen": { "Rate": "(Y - Seen) / Pe" }, "Motor": { "Rate": "(Pf * Volts - Motor) / Pg" } },
        "Signals": { "R": "1", "Push": "(Motor - Ph * Speed + Load) / Pi", "Load": "2 * Pj",
            "Volts": "clamp(Scale * Control, -Pk, Pk)", "Scale": "Pa / 2",
            "Measured": "Pl * delay(Seen, Pm) + noise(Pn)", "Error": "Pb * (R - Measured)", "ErrorRate": "Po" },
        "Track": { "Actual": "Y", "Target": "R", "Effort": "Motor" }"#;
    assert_eq!(gains(keys), ["ab", ""]);
    let keys = r#""States": { "Y": { "Rate": "Flow + Push + Heat" } },
        "Signals": { "Flow": "Pc * Control * Y", "Push": "Control / Pd", "Heat": "Pe * min(Control, 1)",
            "Error": "Pa * Y", "ErrorRate": "Pd * rate(Y)" }, "Track": { "Actual": "Y", "Target": 0 }"#;
    assert_eq!(gains(keys), ["a", ""]);
}

#[test]
fn a_controllers_own_states_and_filters_have_gains() {
    let keys = r#""States": { "Y": { "Rate": "Pg * Valve - Y" }, "Reset": { "Rate": "(Valve - Reset) / Pa" },
            "Sum": { "Rate": "Pe * (R - Y)" } },
        "TransferFunctions": { "Smooth": { "Input": "R - Y", "Numerator": [1], "Denominator": ["Pb", 1] } },
        "Signals": { "R": "1", "Error": "Smooth", "ErrorRate": "0",
            "Valve": "clamp(Reset + Pc * Control + Pd * integral(R - Y), 0, Ph)" },
        "Baseline": { "Control": "Sum + Pf * Error" }, "Track": { "Actual": "Y", "Target": "R", "Effort": "Valve" }"#;
    assert_eq!(gains(keys), ["abcd", "ef"]);
    let keys = r#""States": { "Y": { "Rate": "Pb * U - Y" }, "U": { "Rate": "Pa * Control", "Max": "Pc" } },
        "Signals": { "Error": "1 - Y", "ErrorRate": "0" }, "Track": { "Actual": "Y", "Target": 1, "Effort": "U" }"#;
    assert_eq!(gains(keys), ["a", ""]);
}

#[test]
fn the_examples_need_no_locks() {
    let examples = super::super::presets::EXAMPLES.scenarios.iter().map(crate::tools::sim::Scenario::built_in);
    for setup in examples.map(|scenario| crate::tools::sim::load::setup(&scenario).unwrap()) {
        let mut plant = Plant::of(&setup.constants).unwrap();
        let open = plant.parameters.iter().filter(|it| it.value.bounds.is_some() && it.value.is_locked.is_none());
        let wanted: Vec<String> = open.map(|it| it.name.clone()).collect();
        plant.parameters.iter_mut().for_each(|it| it.value.is_locked = None);
        let setup = Setup { constants: plant.into_constants(), ..setup };
        let world = setup.constants.world();
        let gains = [Contender::Systems, Contender::Baseline].into_iter().flat_map(|side| world.gains(&setup, side));
        assert_eq!(gains.map(|gain| gain.key).collect::<Vec<_>>(), wanted);
    }
}
