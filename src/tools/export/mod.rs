//! Writing a system for another tool, and saying what that costs.
//!
//! [`rewrite`] brings the system within a format's [`profile`], [`write`] spells it out, and
//! [`measure`] compares the original with the text as our own importer reads it. [`tools`] knows
//! where each real tool departs from that reading, and gives a [`reading`] of its own to measure.

mod code;
mod format;
mod left_out;
mod measure;
mod profile;
mod project;
mod reading;
mod report;
mod rewrite;
mod runs;
mod test_rows;
mod tools;
mod unreal;
mod write;

pub use format::{Format, Target};
pub use project::{chain_for_unreal, export_chain};
pub use report::{Change, ExportReport};
pub use unreal::UnrealCheck;

use crate::runtime::formats;
use crate::runtime::model::{Code, Diagnostic, Place, Side, System, name};
use crate::runtime::project::{Chain, Member};
use profile::Profile;
use write::{Spelling, Writer};

/// A file's text, with what was lost in exporting it.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub text: String,
    /// What the target could not hold.
    pub report: ExportReport,
    /// A few lines that call the export, if it is code.
    pub usage: Option<String>,
}

/// The system as `target` can hold it, or every reason why it cannot. `name` is the file's stem.
fn export(system: &System, name: &str, target: Target) -> Result<Export, Vec<Diagnostic>> {
    let (profile, writer): (&Profile, Writer) = match target {
        Target::Fis => (&profile::FIS, write::fis),
        Target::Fcl => (&profile::FCL, write::jfuzzylogic_fcl),
        Target::FclFuzzylite => (&profile::FCL_FUZZYLITE, write::fuzzylite_fcl),
        Target::Fll => (&profile::FLL, write::fll),
        _ => unreachable!("code is generated from the whole chain"),
    };
    let chain = Chain::from(Member::new(name, system.clone()));
    refuse(chain.members()[0].engine.diagnostics())?;

    let (held, mut losses) = rewrite::rewrite(system, profile);
    refuse(&losses.refusals())?;
    let text = writer(&Spelling::new(&held, name, target, system, &mut losses));
    let back = read_back(&text, system)?;
    tools::list_departures(&back, target, &mut losses);

    let measure = |reading| measure::changes(&chain, &[reading]);
    let home = tools::home_reading(&back, target).map_or(Vec::new(), measure);
    if target == Target::Fcl {
        tools::jfuzzylogic::explain_maxima(system, &back, &home, &mut losses);
    }
    let other_tools = tools::other_readings(&back, target).into_iter().map(|(tool, it)| (tool, measure(it))).collect();
    let changes = measure::larger(system, home, measure(back.into()));
    let report = losses.into_report(system, changes).with_other_tools(other_tools);
    let report = report.without_decisions(&system.decisions).without_controller(system.controller.as_deref());
    Ok(Export { text, report, usage: None })
}

/// Refuses if there are errors among these. An export that left a faulty part out would not be what its author meant.
fn refuse(diagnostics: &[Diagnostic]) -> Result<(), Vec<Diagnostic>> {
    let errors: Vec<Diagnostic> = diagnostics.iter().filter(|it| it.is_error()).cloned().collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn refusal(message: String) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Code::NotKept, Place::System, message)]
}

/// The refusal of a file that we cannot read back in full, and so cannot measure.
fn unreadable(cause: impl std::fmt::Display) -> Vec<Diagnostic> {
    refusal(format!("the export cannot be read back, so its results are unknown: {cause}"))
}

fn read_back(text: &str, original: &System) -> Result<System, Vec<Diagnostic>> {
    let back = formats::read(text.as_bytes()).map_err(unreadable)?.system;
    if Side::BOTH.into_iter().any(|side| back.side(side).len() != original.side(side).len()) {
        return Err(unreadable("it has other variables"));
    }
    match back.rules.iter().find(|rule| !rule.enabled) {
        Some(rule) => Err(unreadable(format!("{} was not understood", name::quoted(rule.text())))),
        None => Ok(back),
    }
}
