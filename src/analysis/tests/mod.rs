//! Small systems for the analysis's tests.

#[cfg(feature = "gui")]
mod authoring;
mod exceptions;
mod findings;
mod gaps;
mod generate;
mod views;

use super::Findings;
use crate::engine::Engine;
use crate::model::{Code, Diagnostic, Kind, Range, Rule, Set, Shape, Side, System, Variable};
use crate::progress::Progress;

/// Inputs `A`, `B` and so on and an output `Y`, each from 0 to 10 with `Low`, `Mid` and `High`.
fn system(inputs: usize, rules: &[&str]) -> System {
    let variable = |side, name: char| {
        let sets = [("Low", [0.0, 0.0, 5.0]), ("Mid", [0.0, 5.0, 10.0]), ("High", [5.0, 10.0, 10.0])];
        let sets = sets.map(|(name, corners)| Set::new(name, Shape::new(Kind::Triangle, &corners)));
        Variable { sets: sets.into(), ..Variable::new(side, name, Range::new(0.0, 10.0)) }
    };
    let mut system = System {
        inputs: ('A'..).take(inputs).map(|name| variable(Side::Input, name)).collect(),
        outputs: vec![variable(Side::Output, 'Y')],
        ..System::default()
    };
    system.rules.make_mut().extend(rules.iter().copied().map(Rule::new));
    system
}

fn findings(system: &System) -> Findings {
    Findings::of(system, &Engine::new(system), &Progress::default())
}

fn with_code(system: &System, code: Code) -> Vec<Diagnostic> {
    findings(system).diagnostics.into_iter().filter(|each| each.code == code).collect()
}

/// The findings of one kind, each led by its place.
fn said(system: &System, code: Code) -> Vec<String> {
    with_code(system, code).iter().map(|each| each.located(system)).collect()
}
