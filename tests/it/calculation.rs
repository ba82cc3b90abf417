//! The worked calculation, redone from the digits that it shows.

use std::cell::Cell;

use fuzzyforge::internal::calculation::{Calculation, Line};
use fuzzyforge::internal::model::{Reduction, Rule, number};
use fuzzyforge::{Chain, Engine, System};
use proptest::prelude::*;

use crate::generate::{Case, for_all, schema_102, schema_103};
use crate::support::{assert_mentions, in_repository, load};
use crate::type_2;

fn calculation(system: &System, inputs: &[f64]) -> Calculation {
    let engine = Engine::new(system);
    Calculation::of_system(system, &engine, &engine.trace(inputs).unwrap(), inputs)
}

/// Whether `value` rounds to `shown`, which has four digits or more. What is left of `size` by cancelling is noise.
fn rounds_to(value: f64, shown: f64, size: f64) -> bool {
    let digits = (4..17).find(|&digits| number::significant(shown, digits) == shown).unwrap_or(17);
    let last_place = if shown == 0.0 { 0.0 } else { 10f64.powf(shown.abs().log10().floor() + 1.0 - digits as f64) };
    (value - shown).abs() <= last_place * 0.500_001 + size * 1e-12 || (!value.is_finite() && !shown.is_finite())
}

/// Checks that each line's numbers give its result, and that each output's last line has the engine's.
fn check(system: &System, rows: &[Vec<f64>], redone: &Cell<usize>) -> Result<(), TestCaseError> {
    let engine = Engine::new(system);
    for row in rows {
        let (worked, trace) = (calculation(system, row), engine.trace(row).unwrap());
        for equation in worked.equations() {
            let [_, .., numbers, _] = &equation.sides[..] else { continue };
            let Some((value, shown)) = numbers.value().zip(equation.result()) else { continue };
            let size = numbers.numbers().into_iter().fold(0.0, |size: f64, it| size.max(it.abs()));
            prop_assert!(rounds_to(value, shown, size), "{equation} comes to {value}, in\n{worked}");
            redone.set(redone.get() + 1);
        }
        let section = worked.sections.iter().find(|section| section.title == "Defuzzification").unwrap();
        for ((step, &result), output) in section.steps.iter().zip(trace.outputs()).zip(&system.outputs) {
            let Some(Line::Equation(last)) = step.lines.last() else { panic!("{step:?}") };
            prop_assert!(rounds_to(result, last.result().unwrap(), output.range.span()), "not {result}:\n{worked}");
        }
    }
    Ok(())
}

#[test]
fn every_line_can_be_redone_and_ends_in_the_engines_result() {
    let redone = Cell::new(0);
    let of_case = |Case { system, rows }| check(&load(&system.to_json(103)), &rows, &redone);
    for_all(200, schema_102(), of_case);
    for_all(100, schema_103(), of_case);
    assert!(redone.get() > 5_000, "{redone:?}");
}

#[test]
fn type_2_lines_can_be_redone_too() {
    let redone = Cell::new(0);
    for_all(100, (type_2::bands(), any::<bool>()), |((case, lower), is_nie_tan)| {
        let mut system = load(&type_2::preset(&case.system, &lower));
        system.settings.reduction = if is_nie_tan { Reduction::NieTan } else { Reduction::KarnikMendel };
        check(&system, &case.rows, &redone)
    });
    assert!(redone.get() > 2_000, "{redone:?}");
}

#[test]
fn the_tipper_reads_as_in_a_textbook() {
    let tipper = System::load(in_repository("presets/starters/Tipper.json")).unwrap();
    let lines = [
        "μ[Poor](Service) = exp(−(x − c)² / (2 · σ²)) = exp(−(3 − 0)² / (2 · 2²)) = 0.3247   (Gaussian: c = 0, σ = 2)",
        "14 lies outside the range of 0 to 10, and is clamped to 10.",
        "w₁ = max(μ[Poor](Service), μ[Bland](Food)) = max(0.3247, 0) = 0.3247",
        "μ′[Small](y) = min(α[Small], μ[Small](y)) = min(0.3247, μ[Small](y))",
        "201 values of y from 0 to 25, 0.125 apart",
    ];
    assert_mentions(&calculation(&tipper, &[3.0, 14.0]).to_string(), &lines);
}

#[test]
fn a_large_system_gives_a_short_calculation() {
    let mut system = System::load(in_repository("presets/starters/Tipper.json")).unwrap();
    let texts = ["IF Service IS Fair THEN Tip IS Usual", "IF Food IS Bland THEN Tip IS Small"];
    system.rules.make_mut().extend(texts.map(Rule::new).into_iter().cycle().take(4000));
    let text = calculation(&system, &[3.0, 8.0]).to_string();
    assert_mentions(&text, &["Of the 2003 rules that fire", "The strength is 0 for the other 2000 rules."]);
    assert!(text.lines().count() < 120);
}

#[test]
fn a_project_is_set_out_system_by_system() {
    let chain = Chain::load(in_repository("presets/turret/projects/Turret.json")).unwrap();
    let text = Calculation::of_chain(&chain, &chain.trace(&chain.default_inputs()).unwrap()).to_string();
    let (before, after) = text.split_once("FireControl: Fuzzification").unwrap();
    assert_mentions(before, &["RadarAssessment: Defuzzification"]);
    assert_mentions(after, &["The value comes from RadarAssessment.ThreatPriority."]);
}
