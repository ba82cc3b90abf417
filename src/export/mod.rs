//! Writing a system for another tool, and saying what that costs.
//!
//! [`rewrite`] brings the system within a format's [`profile`], [`write`] spells it out, and
//! [`measure`] compares the original with the text as our own importer reads it. [`tools`] knows
//! where each real tool departs from that reading.

mod code;
mod format;
mod measure;
mod profile;
mod project;
mod report;
mod rewrite;
mod tools;
mod write;

pub use format::{Format, Target};
pub use project::export_chain;
pub use report::{Change, Report};

use crate::engine::Engine;
use crate::formats::{self, json::schema};
use crate::model::{Code, Diagnostic, Place, Side, System, name};
use profile::Profile;
use report::Losses;
use write::{Spelling, Writer};

/// A file's text, with what was lost on the way to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// The file's contents.
    pub text: String,
    /// What the target could not hold.
    pub report: Report,
    /// For code, a few lines that call it.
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
    let engine = Engine::new(system);
    // Faulty rules and shapes can be left out, but a variable cannot.
    let is_fatal = |fault: &&Diagnostic| matches!(fault.code, Code::BadName | Code::DuplicateName | Code::BadRange);
    refuse(engine.diagnostics().iter().filter(is_fatal).cloned().collect())?;

    let (held, mut losses) = rewrite::rewrite(system, &engine, profile);
    refuse(losses.refusals())?;
    let text = writer(&Spelling::new(&held, name, target, system, &mut losses));
    let back = read_back(&text, system)?;
    let measure = |reading: &measure::Reading| measure::changes(system, &engine, reading);
    let mut changes = measure(&back.clone().into());
    tools::list_departures(&held, target, &mut losses);
    let mut other_tools = Vec::new();
    if target == Target::Fis && !held.is_type_2() {
        // Our importer goes by signed value where MATLAB does not, so the report covers both.
        changes.extend(tools::matlab::reading(&back).iter().flat_map(measure));
        changes.sort_by(|a, b| b.largest.total_cmp(&a.largest));
        changes =
            system.outputs.iter().filter_map(|it| changes.iter().find(|c| c.output == it.name).cloned()).collect();
        other_tools.push(("fuzzylite", measure(&tools::fuzzylite::reading_of_fis(back.clone()).into())));
        other_tools.extend(tools::octave::reading(back).map(|reading| ("Octave", measure(&reading))));
    }
    Ok(Export { text, report: Report { other_tools, ..losses.into_report(changes) }, usage: None })
}

/// The nearest system that schema 2 can hold.
pub fn unreal_compatible(system: &System) -> (System, Report) {
    let (held, mut losses, changes) = if schema::obstacles(system).is_empty() {
        (system.clone(), Losses::default(), Vec::new())
    } else {
        let engine = Engine::new(system);
        let (held, losses) = rewrite::rewrite(system, &engine, &profile::UNREAL);
        let changes = measure::changes(system, &engine, &held.clone().into());
        (held, losses, changes)
    };
    // Renaming would break the game that asks for these by name, so that is left to their author.
    let variables = system.variables().map(|(id, variable)| (Place::Variable(id), &variable.name));
    let sets = system.sets().map(|(id, _, set)| (Place::Set(id), &set.name));
    for (place, _) in variables.chain(sets).filter(|(_, name)| !name.is_ascii()) {
        let noun = if matches!(place, Place::Set(_)) { "set" } else { "variable" };
        losses.warn(
            place,
            format!("the plugin's manual advises ASCII names; rename the {noun}, and keep this name as its label"),
        );
    }
    (held, losses.into_report(changes))
}

fn refuse(reasons: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if reasons.is_empty() { Ok(()) } else { Err(reasons) }
}

/// A file that we cannot read in full cannot be measured, and so is not handed out.
fn read_back(text: &str, original: &System) -> Result<System, Vec<Diagnostic>> {
    let refusal = |cause: String| {
        let message = format!("the export cannot be read back, so its results are unknown: {cause}");
        vec![Diagnostic::error(Code::NotKept, Place::System, message)]
    };
    let back = formats::read(text.as_bytes()).map_err(|error| refusal(error.to_string()))?.system;
    if Side::BOTH.into_iter().any(|side| back.side(side).len() != original.side(side).len()) {
        return Err(refusal("it has other variables".into()));
    }
    match back.rules.iter().find(|rule| !rule.enabled) {
        Some(rule) => Err(refusal(format!("{} was not understood", name::quoted(rule.text())))),
        None => Ok(back),
    }
}
