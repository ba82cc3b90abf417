//! `fuzzyforge convert`.

use std::path::PathBuf;

use super::{Failure, report};
use crate::engine::Engine;
use crate::files;
use crate::formats::export::{self, Report, Target};
use crate::model::{Choice, Diagnostic, System};

/// Write a system in the format that OUT's extension names
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge convert tipper.fis Tipper.json                    import a MATLAB file
  fuzzyforge convert Guard.json guard.fll                      export for FuzzyLite
  fuzzyforge convert Guard.json guard.fcl --dialect fuzzylite  FCL that fuzzylite reads
  fuzzyforge convert draft.json Guard.json --unreal            rewrite for the Unreal plugin
  fuzzyforge convert Guard.json brain.h                        generate C, with brain_eval()

What OUT cannot hold, and the largest change in results, are reported on stderr.")]
pub struct Convert {
    /// The system to read: a preset, .fis, .fcl or .fll
    #[arg(value_name = "IN")]
    source: PathBuf,
    /// The file to write: .json, .fis, .fcl, .fll, .h (C) or .rs (Rust)
    #[arg(value_name = "OUT")]
    target: PathBuf,
    /// The tool that an .fcl is for [default: jfuzzylogic]
    #[arg(long, value_enum, ignore_case = true)]
    dialect: Option<Dialect>,
    /// Rewrite a .json into schema 2, which the Unreal plugin reads
    #[arg(long)]
    unreal: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Dialect {
    Jfuzzylogic,
    Fuzzylite,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        let target = self.export_target()?;
        let loaded = files::load(&self.source)?;
        let system = &loaded.system;
        self.say(system, &loaded.remarks);
        let (text, report) = match target {
            Some(target) => match export::export(system, &files::system_name(&self.target), target) {
                Ok(export) => (export.text, Some(export.report)),
                Err(refusals) => {
                    report::say_faults(&self.source, system, &refusals);
                    return Err(Failure::Bad(format!("{} was not written", self.target.display())));
                }
            },
            None if self.unreal => {
                let (rewritten, report) = export::unreal_compatible(system);
                (rewritten.to_json(), Some(report))
            }
            None => (system.to_json(), None),
        };
        // A preset holds a faulty system as it is, and an export leaves out the faulty parts.
        report::say_faults(&self.source, system, Engine::new(system).diagnostics());
        match target {
            Some(_) => files::save(&self.target, text.as_bytes())?,
            None => files::save_preset(&self.target, &text)?,
        }
        report.inspect(|report| self.say_report(system, report));
        Ok(())
    }

    /// None for a preset.
    fn export_target(&self) -> Result<Option<Target>, Failure> {
        let refuse = |why: &str| Err(Failure::Usage(format!("{}: {why}", self.target.display())));
        let is = |wanted: &str| self.target.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        match Target::ALL.iter().copied().find(|target| is(target.extension())) {
            None if !is("json") => refuse("the name must end in .json, .fis, .fcl, .fll, .h or .rs"),
            _ if self.dialect.is_some() && !is("fcl") => refuse("--dialect needs a name that ends in .fcl"),
            Some(_) if self.unreal => refuse("--unreal needs a name that ends in .json"),
            _ if self.dialect == Some(Dialect::Fuzzylite) => Ok(Some(Target::FclFuzzylite)),
            target => Ok(target),
        }
    }

    fn say_report(&self, system: &System, report: &Report) {
        self.say(system, &report.losses);
        if report.changes.len() > 1 || report.other_tools.iter().any(|(_, changes)| changes.len() > 1) {
            let here = report.changes.iter().map(|change| change.describe());
            let there = report.other_tools.iter().flat_map(|(tool, changes)| {
                changes.iter().map(move |change| format!("in {tool}, {}", change.describe()))
            });
            here.chain(there).for_each(|line| report::say(format_args!("note: {}: {line}", self.target.display())));
        }
        report::say(format_args!("{}: {}", self.target.display(), report.summary()));
    }

    fn say(&self, system: &System, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| report::say(report::render(&self.source, system, diagnostic)));
    }
}
