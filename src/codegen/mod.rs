//! A system as C or Rust source that needs nothing of ours to run.
//!
//! [`inference`] and [`defuzzify`] write the arithmetic once, through [`source::Source`], which
//! knows how each language spells it. They follow the engine operation for operation, so that a
//! sample on a vertical edge or a tie between maxima falls the same way in both.

mod activation;
mod defuzzify;
mod expression;
mod frame;
mod helpers;
mod inference;
mod project;
mod source;
pub mod words;

use crate::engine::Engine;
use crate::model::{Code, Diagnostic, Fallback, Grid, Place, Side, System, Variable};
use crate::project::Chain;

/// What to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// One C99 header.
    C,
    /// One Rust module.
    Rust,
}

/// Past this many rules, the one long function is a burden on a compiler and on a small stack.
const MANY_RULES: usize = 5_000;

/// The source of one file, or every reason why there can be none. `name` starts each name in C.
pub fn generate(system: &System, name: &str, language: Language) -> Result<String, Vec<Diagnostic>> {
    let engine = Engine::new(system);
    let refusals = refusals(system, &engine);
    if refusals.is_empty() { Ok(frame::file(system, &engine, name, language)) } else { Err(refusals) }
}

/// As [`generate`], for a project whose wiring is sound.
pub fn generate_project(chain: &Chain, name: &str, language: Language) -> Result<String, Vec<Diagnostic>> {
    let refusals = chain.collect_diagnostics(|member| refusals(&member.system, &member.engine));
    if refusals.is_empty() { Ok(project::file(chain, name, language)) } else { Err(refusals) }
}

fn refusals(system: &System, engine: &Engine) -> Vec<Diagnostic> {
    let errors = engine.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).cloned();
    let exact = outputs(system).filter(|(_, output)| {
        let inference = system.inference(output);
        inference.defuzzifier.uses_curve() && inference.sampling.grid == Grid::Exact
    });
    let message = "exact sampling cannot be generated as code; choose Even samples or Midpoints, \
                   with more samples for a closer result";
    let exact = exact.map(|(place, _)| Diagnostic::error(Code::NotGenerated, place, message));
    errors.chain(exact).collect()
}

/// Whether some output keeps its last value when no rule fires.
fn holds(system: &System) -> bool {
    system.outputs.iter().any(|output| output.output.hold)
}

/// What to know before using the generated code.
pub fn remarks(system: &System) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    for (place, output) in outputs(system) {
        if output.output.hold {
            let message = "generated code keeps no state, so eval gives the fallback when no rule fires; \
                           to hold the last value, call step with the last outputs";
            remarks.push(Diagnostic::note(Code::Assumed, place.clone(), message));
        }
        if output.output.fallback == Fallback::Undefined {
            let message = "generated code gives NaN when no rule fires; test for it, or set a fallback";
            remarks.push(Diagnostic::note(Code::Assumed, place, message));
        }
    }
    let rules = system.rules.iter().filter(|rule| rule.enabled).count();
    if rules > MANY_RULES {
        let message = format!("{rules} rules make one long function, which is slow to compile and needs more stack");
        remarks.push(Diagnostic::note(Code::TooLarge, Place::System, message));
    }
    remarks
}

fn outputs(system: &System) -> impl Iterator<Item = (Place, &Variable)> {
    system.outputs.iter().enumerate().map(|(index, output)| (Place::Variable(Side::Output.at(index)), output))
}
