//! A design as source code that needs nothing of ours to run.
//!
//! [`lower`] turns it into one small typed [`Program`], and [`print`] spells that in each language.

mod lower;
mod print;
mod program;
mod prune;
mod run;
mod test_rows;
pub mod words;

pub use lower::table::MAX_INPUTS as MAX_TABLE_INPUTS;
pub use print::Language;
pub use program::{Precision, Program};
pub use run::ProgramState;
pub use test_rows::{TestRow, TestRows};

use crate::runtime::design::Design;
use crate::runtime::engine::Engine;
use crate::runtime::model::{Code, Diagnostic, Fallback, Grid, Place, Side, System, Variable};

/// Past this many statements, the one long function is a burden on a compiler.
const MANY_STATEMENTS: usize = 10_000;

/// What a small chip may trade exactness for, in C only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Approximation {
    pub precision: Precision,
    /// The points on each axis of a table that is interpolated in place of inferring.
    pub table: Option<usize>,
}

/// One file of code.
pub struct Generated {
    pub text: String,
    /// A few lines that call the code.
    pub usage: String,
    /// The code in a form that can be run here.
    pub program: Program,
    /// What to know before using the code.
    pub remarks: Vec<Diagnostic>,
}

impl Approximation {
    pub fn is_exact(self) -> bool {
        self == Self::default()
    }
}

/// The code for a file with the stem `name`, or every reason why there can be none. `test_rows` is given the program,
/// and says which rows come with it, if any.
pub fn generate(
    design: &Design,
    name: &str,
    language: Language,
    approximation: Approximation,
    test_rows: impl FnOnce(&Program) -> Result<Option<TestRows>, String>,
) -> Result<Generated, Vec<Diagnostic>> {
    let (chain, is_table) = (design.chain(), approximation.table.is_some());
    let refusals = chain.collect_diagnostics(|member| refusals(&member.system, &member.engine, language, is_table));
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let refusal = |message: String| vec![Diagnostic::error(Code::NotGenerated, Place::System, message)];
    let has = |builtin| language.has(builtin, approximation.precision);
    let mut program = lower::lower(design, approximation, &has).map_err(refusal)?;
    program.prune();
    if let Some(rows) = test_rows(&program).map_err(refusal)? {
        program.add_test_rows(rows);
    }
    let (text, usage) = language.print(&program, name).map_err(refusal)?;
    let mut remarks = chain.collect_diagnostics(|member| remarks(&member.system, is_table));
    let remembers = if is_table { design.decisions().iter().any(|it| it.has_memory()) } else { design.has_memory() };
    if remembers && !design.has_controller() && language != Language::StructuredText {
        let message = "only update holds an output's last value and keeps to a choice; \
                       call update with a state for each agent, since the other entry points remember nothing";
        remarks.push(Diagnostic::note(Code::Assumed, Place::System, message));
    }
    if program.main.body.len() > MANY_STATEMENTS {
        let message = "the code is one long function, which is slow to compile; rules become a table only if they have \
                       the same form, no activation method and no output in a condition";
        remarks.push(Diagnostic::note(Code::TooLarge, Place::System, message));
    }
    Ok(Generated { text, usage, program, remarks })
}

fn refusals(system: &System, engine: &Engine, language: Language, is_table: bool) -> Vec<Diagnostic> {
    let mut refusals: Vec<_> = engine.diagnostics().iter().filter(|it| it.is_error()).cloned().collect();
    for (place, output) in outputs(system).filter(|_| !is_table) {
        let inference = system.inference(output);
        let mut refuse = |message: &str| refusals.push(Diagnostic::error(Code::NotGenerated, place.clone(), message));
        if inference.defuzzifier.uses_curve() && inference.sampling.grid == Grid::Exact {
            refuse(
                "exact sampling cannot be generated as code; choose Even samples or Midpoints, \
                 with more samples for a closer result",
            );
        }
        if language == Language::StructuredText && output.output.fallback == Fallback::Undefined {
            refuse("Structured Text has no NaN to give when no rule fires; set a fallback");
        }
    }
    refusals
}

fn remarks(system: &System, is_table: bool) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    for (place, output) in outputs(system) {
        let mut note = |message: &str| remarks.push(Diagnostic::note(Code::Assumed, place.clone(), message));
        if output.output.hold && is_table {
            note("a table does not hold the last value, and gives the fallback where no rule fires");
        }
        if output.output.fallback == Fallback::Undefined && !is_table {
            note("generated code gives NaN when no rule fires; test for it, or set a fallback");
        }
    }
    remarks
}

fn outputs(system: &System) -> impl Iterator<Item = (Place, &Variable)> {
    system.outputs.iter().enumerate().map(|(index, output)| (Place::Variable(Side::Output.at(index)), output))
}
