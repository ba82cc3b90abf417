//! Transfer functions as text, and the loops that are made from them.

use super::*;
use crate::runtime::model::Choice;
use crate::runtime::model::signal::Formula;
use crate::tools::sim::built_in;
use crate::tools::sim::worlds::plant::rational;
use crate::tools::sim::worlds::plant::template::{self, Drive, Feed, Model, Wiring};

#[test]
fn a_transfer_function_is_read_as_people_write_it() {
    let matlab = "G =\n\n                    2\n  exp(-1*s) * --------------\n              10 s^2 + 7 s + 1\n\nContinuous-time transfer function.";
    for (text, wanted) in [
        ("1/(s² + 2s + 1)", "1 / (s^2 + 2 s + 1)"),
        ("G(s) = 1 / (s+1)^2;", "1 / (s^2 + 2 s + 1)"),
        ("tf([1], [1 2 1])", "1 / (s^2 + 2 s + 1)"),
        ("tf(1, [1, 2, 1])", "1 / (s^2 + 2 s + 1)"),
        ("2e^{-s}/((5s+1)(2s+1))", "2 exp(-1 s) / (10 s^2 + 7 s + 1)"),
        (matlab, "2 exp(-1 s) / (10 s^2 + 7 s + 1)"),
        ("(1 − s) / (s(1e-3s + 1))", "(-1 s + 1) / (0.001 s^2 + s)"),
        ("1/(s+1) - 1/(s+2)", "1 / (s^2 + 3 s + 2)"),
        ("K exp(-L s) / (Tau s + 1)", "K exp(-L s) / (Tau s + 1)"),
        ("w^2 / (s^2 + 2 z w s + w^2)", "(w * w) / (s^2 + 2 * z * w s + w * w)"),
        ("1 / ((a s + 1)(b s - 1))", "1 / (a * b s^2 + (b - a) s - 1)"),
    ] {
        let read = |text: &str| rational::parse(text, Formula::new("U")).unwrap();
        assert_eq!(rational::print(&read(text)), wanted);
        assert_eq!(read(wanted), read(text));
    }
    for text in [
        "",
        "1 / (s + ",
        "1 / s^0.5",
        "sin(s)",
        "1 / (s + 1)^99 / s^9",
        "1 / (a + b + s)^40",
        "exp(-s) + 1",
        "[1]",
        "1 / 0 / s",
    ] {
        assert!(rational::parse(text, Formula::new("U")).is_err(), "{text}");
    }
}

#[test]
fn inputs_are_guessed_from_their_names_and_their_order() {
    let guess = |name: &str| Wiring::guess(&built_in::chain(name).unwrap()).feeds;
    assert_eq!(guess("FuzzyPD"), [Feed::Error, Feed::Rate]);
    assert_eq!(guess("TankControl"), [Feed::Target, Feed::Measured]);
    assert_eq!(guess("Guard"), [Feed::Error, Feed::Rate, Feed::Constant]);
    assert_eq!(guess("RadarAssessment"), [Feed::Error, Feed::Rate]);
}

#[test]
fn both_sides_of_a_new_loop_control_the_plant() {
    let chain = built_in::chain("FuzzyPD").unwrap();
    let own = ["-40 / (s^2 + 3s + 2)", "1 / (s^2 - 1)", "5 / (100s + 1)^3"];
    let cases =
        Model::ALL.iter().map(|model| model.transfer_function()).chain(own).map(|text| (text, Drive::Input, 0.4));
    let summed = [Model::FirstOrder.transfer_function(), "(0.5s^2 + 6s + 20) / (1.5s^2 + 7s + 20)", "2 exp(-3s)"];
    for (text, drive, offset) in cases.chain(summed.map(|text| (text, Drive::Rate, 0.02))) {
        let made = template::closed_loop(&chain, &Wiring { drive, ..Wiring::guess(&chain) }, text).unwrap();
        let fuzzy = setup(made.plant.clone(), &[&made.chain(&chain)]);
        for (setup, offset) in [(fuzzy.baseline().unwrap(), 0.02), (fuzzy, offset)] {
            let actual = values(&record(&setup, 1), "Actual");
            let late = crate::runtime::model::Range::spanning(actual[actual.len() * 9 / 10..].iter().copied()).unwrap();
            assert!(late.span() < 0.05 && (late.middle() - 1.0).abs() < offset, "{text} {drive:?}: {late}");
        }
    }
}

#[test]
fn any_built_in_system_makes_a_loop_that_runs() {
    for name in ["Tipper", "Guard", "Dweeb", "Turret", "TankControl", "PendulumControl"] {
        let chain = built_in::chain(name).unwrap();
        let made = template::closed_loop(&chain, &Wiring::guess(&chain), "1 / (s + 1)").unwrap();
        assert_eq!(made.controller.is_none(), chain.has_controller());
        let (chain, plant) = (made.chain(&chain), made.plant);
        let fuzzy = setup(Plant { duration: 5.0 * plant.step, ..plant }, &[&chain]);
        for setup in [fuzzy.baseline().unwrap(), fuzzy] {
            assert_eq!(record(&setup, 1).summary().outcome.faults(), [], "{name}");
        }
    }
    let chain = built_in::chain("FuzzyPD").unwrap();
    let direct = template::closed_loop(&chain, &Wiring::guess(&chain), "(s + 2) / (s + 1)").unwrap();
    assert_eq!(record(&setup(direct.plant.clone(), &[&direct.chain(&chain)]), 1).summary().outcome.faults(), []);
    for (text, why) in [("s^2 / (s + 1)", "not proper"), ("K / s", "write a number for \"K\""), ("exp(s) / s", "minus")]
    {
        assert!(template::closed_loop(&chain, &Wiring::guess(&chain), text).unwrap_err().contains(why), "{text}");
    }
}
