//! `fuzzyforge convert`.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::codegen::{Approximation, Precision};
use fuzzyforge::internal::data::{self, ReadOptions, TableFile};
use fuzzyforge::internal::export::{self, ExportReport, Format, Target};
use fuzzyforge::internal::files::{self, Consent, FileKind, LoadedChain, ProjectCopy, paths};
use fuzzyforge::internal::formats::text;
use fuzzyforge::internal::model::{Code, Diagnostic, Side, System, name};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Project, Source};
use fuzzyforge::internal::rule_table::RuleTable;
use fuzzyforge::internal::sim::{BoundChain, OutsideGains, Scenario, Setup};

use super::{Failure, Force, messages, table_options};

/// Write a system or a project in the format that OUT's extension names
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge convert tipper.fis Tipper.json                    import a MATLAB file
  fuzzyforge convert rules.xlsx Fan.json                       make a system from a table of rules
  fuzzyforge convert Guard.json guard.fll                      export for FuzzyLite
  fuzzyforge convert Guard.json guard.fcl --dialect fuzzylite  FCL that fuzzylite reads
  fuzzyforge convert draft.json Guard.json --unreal            rewrite for the Unreal plugin
  fuzzyforge convert Guard.json brain.h                        generate C, with brain_update()
  fuzzyforge convert crane.fcl Crane.json                      function blocks to a project and Crane/*.json
  fuzzyforge convert Guard.json brain.h --float --table 17     C for a small chip
  fuzzyforge convert Guard.json Brain.cs --check               fail if Brain.cs is out of date

What OUT cannot hold, and the largest change in results, are reported on stderr.")]
pub struct Convert {
    /// What to read: a preset, a project, .fis, .fcl, .fll, or a table of rules as .csv, .tsv or a workbook
    #[arg(value_name = "IN")]
    source: PathBuf,
    /// The file to write: .json, .fis, .fcl, .fll, or code as .h, .cs, .gd, .rs, .py, .js or .st
    #[arg(value_name = "OUT")]
    target: PathBuf,
    /// The sheet that has the rules [default: the only one that has any]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The tool that an .fcl is for [default: jfuzzylogic]
    #[arg(long, value_enum, ignore_case = true)]
    dialect: Option<Dialect>,
    /// Rewrite a .json into schema 2, which the Unreal plugin reads
    #[arg(long)]
    unreal: bool,
    /// Use float in place of double in a .h
    #[arg(long)]
    float: bool,
    /// Interpolate in a table with N points on each axis in a .h, for up to three inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    table: Option<u32>,
    /// Add rows of inputs and expected outputs to code, and a function that checks them on the target
    #[arg(long)]
    test_rows: bool,
    /// Write nothing, and exit with 1 if OUT is not what would be written
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Dialect {
    Jfuzzylogic,
    Fuzzylite,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        let format = self.export_format()?;
        let loaded = self.load()?;
        messages::for_each_file(&self.source, &loaded, messages::Source::Readers, say_all);
        let chain = &loaded.chain;
        let export = format.map(|format| export::export_chain(chain, &files::system_name(&self.target), format));
        let export = export.transpose().map_err(|refusals| self.refuse(chain, &refusals))?;
        let unreal = self.unreal.then(|| export::chain_for_unreal(chain)).transpose();
        let (for_unreal, unreal_report) = unreal.map_err(|refusals| self.refuse(chain, &refusals))?.unzip();
        let copied = for_unreal.as_ref().unwrap_or(chain);

        // A preset holds a faulty system as it is.
        let say_faults = |path: &Path, system: &System, found: &[Diagnostic]| messages::say_faults(path, system, found);
        messages::for_each_file(&self.source, &loaded, messages::Source::Compiler, say_faults);
        let report = match (export, &loaded.project) {
            (Some(export), _) if self.check => return self.compare(&export.text),
            (None, None) if self.check => return self.compare(&copied.interface().to_json()),
            (None, Some(_)) if self.check => {
                return Err(Failure::Usage(
                    "--check cannot compare a copy of a project; check each system's file".into(),
                ));
            }
            (Some(export), _) => self.save(FileKind::of(&export.text), &export.text).map(|()| Some(export.report))?,
            (None, Some(project)) => self.save_project(project, &loaded, copied).map(|()| unreal_report)?,
            (None, None) => self.save(FileKind::Preset, &copied.interface().to_json()).map(|()| unreal_report)?,
        };
        if let Some(report) = report {
            self.say_gains_left_in_preview(chain);
            self.say_report(chain.interface(), &report);
        }
        Ok(())
    }

    fn load(&self) -> Result<LoadedChain, Failure> {
        if !data::has_table_name(&self.source) {
            if self.sheet.is_some() {
                return Err(Failure::Usage(format!("{}: --sheet needs a workbook", self.source.display())));
            }
            return Ok(files::load_chain(&self.source, |system| system)?);
        }
        let options = ReadOptions { sheet: self.sheet.clone(), ..ReadOptions::default() };
        let table = TableFile::read(&files::read(&self.source)?, &Progress::default())
            .and_then(|file| RuleTable::read(&file, &options))
            .map_err(|problem| Failure::Bad(table_options::describe(&self.source, &problem)))?;
        table.notes.iter().for_each(|note| table_options::warn(&self.source, note));
        let [inputs, outputs] = Side::BOTH.map(|side| name::list(table.system.names(side), "and"));
        let (source, rules) = (self.source.display(), name::count(table.system.rules.len(), "rule"));
        let other_reading = if table.may_be_cases { "; if the rows are cases, use learn" } else { "" };
        messages::say(format_args!("note: {source}: read {rules} from {inputs} to {outputs}{other_reading}"));
        Ok(LoadedChain::of_system(&self.source, table.system, Vec::new()))
    }

    fn save(&self, kind: FileKind, text: &str) -> Result<(), Failure> {
        let consent = match self.force.consent() {
            Consent::SameKind if paths::is_same_file(&self.source, &self.target) => Consent::Source,
            consent => consent,
        };
        Ok(files::save_result(&self.target, kind, text.as_bytes(), consent)?)
    }

    /// Fails unless OUT holds `wanted`. Git may have changed its line ends, which do not count.
    fn compare(&self, wanted: &str) -> Result<(), Failure> {
        let (source, target) = (self.source.display(), self.target.display());
        let state = match self.target.exists().then(|| files::read(&self.target)).transpose()? {
            Some(bytes) if text::decode(&bytes).lines().eq(wanted.lines()) => {
                messages::say(format_args!("{target} is up to date with {source}"));
                return Ok(());
            }
            Some(_) => "is out of date",
            None => "does not exist",
        };
        Err(Failure::Bad(format!("{target} {state}; convert {source} again without --check")))
    }

    /// Writes the project with a copy of each of its systems or, in place, its own file alone.
    fn save_project(&self, project: &Project, loaded: &LoadedChain, chain: &Chain) -> Result<(), Failure> {
        let has_own_file = !project.systems.iter().any(|source| matches!(source, Source::Unsaved(_)));
        if has_own_file && !self.unreal && paths::is_same_file(&self.source, &self.target) {
            let mut project = project.clone();
            paths::relativize_sources(&mut project.systems, &self.target);
            return self.save(FileKind::Project, &project.write());
        }
        self.check_copy(loaded)?;
        let plain = self.unreal.then(|| Project { controller: None, preview: None, ..project.clone() });
        let project = plain.as_ref().unwrap_or(project);
        if self.unreal && loaded.chain.has_controller() {
            self.check_wires_without_controllers(project, chain)?;
        }
        let copy = ProjectCopy { path: &self.target, consent: self.force.consent() };
        copy.save(project, chain)?;
        for member in chain.members() {
            messages::say(format_args!("note: wrote {}", copy.file_of(member).display()));
        }
        Ok(())
    }

    /// Refuses a copy of the fuzzy part whose wires would end at the names of controllers that are left out.
    fn check_wires_without_controllers(&self, project: &Project, chain: &Chain) -> Result<(), Failure> {
        let joined = Chain::of_members(chain.members().to_vec(), project.wires.clone());
        let Some(fault) = joined.diagnostics().iter().find(|it| it.is_error()) else { return Ok(()) };
        Err(Failure::Bad(format!(
            "{} was not written, since its systems cannot be joined without their controllers: {}; \
             convert each system's own file, or export the project as code",
            self.target.display(),
            fault.located(joined.interface())
        )))
    }

    /// Refuses a copy that would lack a system, or be written over one that it is made from.
    fn check_copy(&self, loaded: &LoadedChain) -> Result<(), Failure> {
        let chain = &loaded.chain;
        if chain.diagnostics().iter().any(|fault| matches!(fault.code, Code::MissingSystem | Code::DuplicateName)) {
            return Err(self.refuse(chain, &[]));
        }
        Ok(loaded.check_copy(&self.source, &self.target)?)
    }

    fn refuse(&self, chain: &Chain, reasons: &[Diagnostic]) -> Failure {
        messages::say_faults(&self.source, chain.interface(), reasons);
        Failure::Bad(format!("{} was not written", self.target.display()))
    }

    /// The format to export in, or `None` for a preset.
    fn export_format(&self) -> Result<Option<Format>, Failure> {
        let refuse = |why: &str| Err(Failure::Usage(format!("{}: {why}", self.target.display())));
        let is = |wanted: &str| self.target.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let precision = if self.float { Precision::Single } else { Precision::Double };
        let approximation = Approximation { precision, table: self.table.map(|points| points as usize) };
        match Target::of_path(&self.target) {
            None if !is("json") => {
                refuse("the name must end in .json, .fis, .fcl, .fll, .h, .cs, .gd, .rs, .py, .js or .st")
            }
            _ if self.dialect.is_some() && !is("fcl") => refuse("--dialect needs a name that ends in .fcl"),
            _ if !approximation.is_exact() && !is("h") => refuse("--float and --table need a name that ends in .h"),
            target if self.test_rows && target.and_then(Target::language).is_none() => {
                refuse("--test-rows needs code: a name that ends in .h, .cs, .gd, .rs, .py, .js or .st")
            }
            Some(_) if self.unreal => refuse("--unreal needs a name that ends in .json"),
            _ if self.dialect == Some(Dialect::Fuzzylite) => Ok(Some(Target::FclFuzzylite.into())),
            target => Ok(target.map(|target| Format { target, approximation, has_test_rows: self.test_rows })),
        }
    }

    /// Warns of what the design's own preview has around it, without which the export does not act as it does there.
    fn say_gains_left_in_preview(&self, chain: &Chain) {
        let Some((Ok(preview), Ok(design))) =
            Scenario::of_design(chain.interface()).zip(Some(BoundChain::whole(chain)))
        else {
            return;
        };
        let outside = Setup { constants: preview.constants, controllers: vec![design.into()] }.outside_gains();
        for line in outside.iter().flat_map(OutsideGains::lines) {
            messages::say(format_args!(
                "warning: {}: {line} is only in the preview, and is left out",
                self.source.display()
            ));
        }
    }

    fn say_report(&self, system: &System, report: &ExportReport) {
        say_all(&self.source, system, &report.losses);
        if report.changes.len() > 1 || report.other_tools.iter().any(|(_, changes)| changes.len() > 1) {
            let here = report.changes.iter().map(|change| change.describe());
            let there = report.other_tools.iter().flat_map(|(tool, changes)| {
                changes.iter().map(move |change| format!("in {tool}, {}", change.describe()))
            });
            here.chain(there).for_each(|line| messages::say(format_args!("note: {}: {line}", self.target.display())));
        }
        messages::say(format_args!("{}: {}", self.target.display(), report.summary()));
    }
}

fn say_all(path: &Path, system: &System, diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| messages::say(messages::render(path, system, diagnostic)));
}
