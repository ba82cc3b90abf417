//! `fuzzyforge check`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fuzzyforge::internal::analysis::{Findings, pins, project};
use fuzzyforge::internal::files::{self, FileError, LoadedChain};
use fuzzyforge::internal::formats::json::layout::Object;
use fuzzyforge::internal::formats::json::preview;
use fuzzyforge::internal::model::{Code, Diagnostic, Place, Severity, System, name};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Source};
use fuzzyforge::internal::proof::{self, Doubt, Effort, Judgement, Verdict};
use fuzzyforge::internal::sim::{Fault, Outcome, Scenario, Setup, Until, load};
use serde_json::{Value, json};

use super::Failure;
use super::messages::{self, point_as_json};

/// Prove the requirements and list the faults, gaps and broken pins in systems, projects and scenarios, and exit with 1 if any is an error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge check *.json
  fuzzyforge check Guard.json --json

Requirements are made in the editor's Analysis tab, or written under \"Editor\" in the file:
  \"Requirements\": [
    { \"Where\": { \"AimError\": { \"Min\": 9 } }, \"Output\": \"Fire\", \"Max\": 0.64 },
    { \"Where\": { \"Weapon\": \"Knife\" }, \"Decision\": \"Action\", \"Never\": \"Shoot\" },
    { \"Output\": \"Risk\", \"Rises\": \"Severity\", \"Slack\": 0.5 }
  ]")]
pub struct Check {
    /// Systems, or projects and scenarios, whose systems are checked too. A design's preview is checked with it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let checked: Vec<Checked> = self.files.iter().flat_map(|path| check(path)).collect();
        let printed = if self.json {
            let diagnostics =
                checked.iter().flat_map(|it| it.found.iter().map(|each| to_json(&it.path, &it.system, each)));
            let requirements = checked.iter().flat_map(Checked::requirements_as_json);
            let (diagnostics, requirements) = (diagnostics.collect::<Value>(), requirements.collect::<Value>());
            writeln!(out, "{}", json!({ "diagnostics": diagnostics, "requirements": requirements }))
        } else {
            checked.iter().try_for_each(|checked| checked.print(out))
        };
        // The verdict stands even if nobody was reading.
        if checked.iter().any(|it| it.found.iter().any(Diagnostic::is_error)) {
            Err(Failure::Reported)
        } else {
            Ok(printed?)
        }
    }
}

/// What was found in one file.
#[derive(Default)]
struct Checked {
    path: PathBuf,
    /// The system that the diagnostics' places are in.
    system: Arc<System>,
    found: Vec<Diagnostic>,
    /// The judgement on each of the system's requirements.
    judgements: Vec<Judgement>,
}

impl Checked {
    /// Adds the results of a chain's pins and requirements to what else was found in its file.
    fn with_tests(path: PathBuf, chain: &Chain, mut found: Vec<Diagnostic>) -> Self {
        let judgements = proof::judge_all(chain, Effort::FULL, &Progress::default());
        found.extend(pins::check(chain));
        found.extend(judgements.iter().enumerate().filter_map(|(index, it)| it.diagnostic(chain, index)));
        Self { path, system: chain.interface().clone(), found, judgements }
    }

    fn print(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Self { path, system, found, judgements } = self;
        found.iter().try_for_each(|each| writeln!(out, "{}", messages::render(path, system, each)))?;
        let judged = system.requirements.iter().zip(judgements).enumerate();
        for (index, (requirement, judgement)) in judged.filter(|(_, (_, it))| it.verdict == Some(Verdict::Proved)) {
            writeln!(out, "proved: {}: requirement {}: {}", path.display(), index + 1, requirement.sentence(system))?;
            if !judgement.reason.is_empty() {
                writeln!(out, "    {}", judgement.reason)?;
            }
        }
        writeln!(out, "{}: {}", path.display(), tally(found))
    }

    fn requirements_as_json(&self) -> impl Iterator<Item = Object> {
        let judged = self.system.requirements.iter().zip(&self.judgements).enumerate();
        judged.map(|(index, (requirement, judgement))| {
            let object = Object::default()
                .put("file", self.path.to_string_lossy())
                .put("requirement", index + 1)
                .put("sentence", requirement.sentence(&self.system))
                .text("note", &requirement.note)
                .put("verdict", judgement.key())
                .text("reason", &judgement.reason);
            match &judgement.verdict {
                Some(Verdict::Broken(witness)) => object
                    .put("at", point_as_json(&self.system.inputs, &witness.at))
                    .maybe("against", witness.against.as_ref().map(|point| point_as_json(&self.system.inputs, point))),
                Some(Verdict::Undecided(Doubt::Effort { worst, bound, .. })) => {
                    object.put("worst", *worst).put("bound", *bound)
                }
                _ => object,
            }
        })
    }
}

fn check(path: &Path) -> Vec<Checked> {
    match files::read(path) {
        Ok(bytes) if Scenario::is_one(&bytes) => check_scenario(path, &bytes),
        _ => check_systems(path),
    }
}

fn unreadable(path: &Path, error: &FileError) -> Vec<Checked> {
    let fault = Diagnostic::error(Code::Unreadable, Place::System, error.cause.to_string());
    vec![Checked { path: path.to_owned(), found: vec![fault], ..Checked::default() }]
}

/// Checks the files that a scenario names, and then the scenario itself.
fn check_scenario(path: &Path, bytes: &[u8]) -> Vec<Checked> {
    let scenario = match load::read_scenario(path, bytes) {
        Ok(scenario) => scenario,
        Err(error) => return unreadable(path, &error),
    };
    let file = |source: &Source| if let Source::File(file) = source { Some(file.clone()) } else { None };
    let files: Vec<PathBuf> = scenario.systems.iter().filter_map(file).collect();
    let mut checked: Vec<Checked> =
        files.iter().filter(|file| file.exists()).flat_map(|it| check_systems(it)).collect();
    let found = check_run(&scenario).map(|(severity, fault)| scenario_fault(severity, &fault));
    checked.push(Checked { path: path.to_owned(), found: found.collect(), ..Checked::default() });
    checked
}

/// What is wrong with the preview that the design at `path` keeps, if it has one.
fn check_preview(path: &Path, design: &Chain) -> Vec<Diagnostic> {
    let scenario = match load::preview(path, design.interface()) {
        Some(Err(error)) => return vec![Diagnostic::error(Code::BadScenario, Place::System, error.cause.to_string())],
        // A design's own errors keep it from running, and are listed already.
        Some(Ok(scenario)) if !design.is_partial() => scenario,
        _ => return Vec::new(),
    };
    let in_design = |(severity, fault): (Severity, Fault)| {
        let is_whole = fault.path.is_empty() || fault.path == Fault::SYSTEMS;
        let path = if is_whole { preview::PATH.into() } else { format!("{}.{}", preview::PATH, fault.path) };
        scenario_fault(severity, &Fault { path, ..fault })
    };
    let unequal = scenario.unequal_parameters(design).into_iter().map(|it| (Severity::Warning, Fault::new("", it)));
    check_run(&scenario).chain(unequal).map(in_design).collect()
}

fn scenario_fault(severity: Severity, fault: &Fault) -> Diagnostic {
    Diagnostic::new(severity, Code::BadScenario, Place::System, fault.to_string())
}

/// What keeps a scenario from running, and how it runs its systems otherwise than they ship.
fn check_run(scenario: &Scenario) -> impl Iterator<Item = (Severity, Fault)> + use<> {
    let setup = load::setup(scenario).ok();
    let advice = setup.as_ref().and_then(|setup| load::named_chains(scenario).find_map(|chain| setup.ignoring(&chain)));
    let departures = setup.into_iter().flat_map(|setup| setup.departures());
    let warnings = advice.into_iter().chain(departures).map(|message| (Severity::Warning, Fault::new("", message)));
    faults_in_running(scenario).into_iter().map(|fault| (Severity::Error, fault)).chain(warnings)
}

/// What `sim` would refuse a scenario for. A world that the user wrote can fail part way, so it is run.
fn faults_in_running(scenario: &Scenario) -> Vec<Fault> {
    let setup = match load::setup(scenario) {
        Ok(setup) => setup,
        Err(error) => return vec![Fault::new("", error.to_string())],
    };
    let is_written = scenario.constants.world().written().is_some();
    let baseline = setup.baseline().filter(|_| !scenario.systems.is_empty());
    let run = |setup: Setup| match setup.run(scenario.seed, Until::Over, &Progress::default())?.outcome {
        Outcome::Failed(faults) => Some(faults),
        _ => None,
    };
    [setup].into_iter().chain(baseline).filter(|_| is_written).find_map(run).unwrap_or_default()
}

/// Checks each system in a file, with one more entry for a project's own faults.
fn check_systems(path: &Path) -> Vec<Checked> {
    let LoadedChain { chain, project, mut remarks, files } = match files::load_chain(path, |system| system) {
        Ok(loaded) => loaded,
        Err(error) => return unreadable(path, &error),
    };
    let (progress, mut checked) = (Progress::default(), Vec::<Checked>::new());
    let is_missing =
        |index| chain.diagnostics().iter().any(|it| it.code == Code::MissingSystem && it.place == Place::member(index));
    for (index, (member, (file, mut found))) in
        chain.members().iter().zip(files).enumerate().filter(|(at, _)| !is_missing(*at))
    {
        found.extend_from_slice(member.engine.diagnostics());
        found.extend(Findings::of(member, &progress).diagnostics);
        let alone = Chain::from(member.clone());
        let mut own = Checked::with_tests(file, &alone, found);
        // Function blocks share one file, so each of their diagnostics says which block it is about.
        if project.is_some() && own.path == path {
            remarks.extend(project::of_member(index, member, &own.found));
        } else {
            own.found.extend(check_preview(&own.path, &alone));
            checked.push(own);
        }
    }
    if project.is_some() {
        remarks.extend_from_slice(chain.diagnostics());
        remarks.extend(project::findings(&chain, &progress).diagnostics);
        remarks.extend(check_preview(path, &chain));
        checked.push(Checked::with_tests(path.to_owned(), &chain, remarks));
    }
    checked.iter_mut().for_each(|it| it.found.sort_by_key(|diagnostic| diagnostic.severity));
    checked
}

fn tally(found: &[Diagnostic]) -> String {
    let count = |severity: Severity| {
        name::count(found.iter().filter(|each| each.severity == severity).count(), &severity.to_string())
    };
    [Severity::Error, Severity::Warning, Severity::Note].map(count).join(", ")
}

fn to_json(path: &Path, system: &System, diagnostic: &Diagnostic) -> Object {
    let object = Object::default()
        .put("severity", diagnostic.severity.to_string())
        .put("code", diagnostic.code())
        .put("message", diagnostic.located(system))
        .put("file", path.to_string_lossy())
        .list("mends", diagnostic.fixes.iter().map(|fix| fix.describe().into()).collect());
    let variable = |id| system.variable(id).map(|variable| variable.name.as_str());
    match &diagnostic.place {
        Place::System => object,
        Place::Member(index, _) => object.put("system", index + 1),
        Place::Wire(index) => object.put("wire", index + 1),
        Place::Variable(id) => object.maybe("variable", variable(*id)),
        Place::Set(id) => {
            object.maybe("variable", variable(id.variable)).maybe("set", system.set(*id).map(|set| set.name.as_str()))
        }
        Place::Rule(index, span) => {
            object.put("rule", index + 1).maybe("span", span.map(|span| [span.start, span.end]))
        }
        Place::Controller(part) => object.maybe("name", system.controller.as_ref().and_then(|it| it.name_of(*part))),
        Place::Veto { decision, veto, span } => {
            let decision = &system.decisions[*decision];
            let object = object.put("decision", decision.name.as_str());
            object
                .put("variable", decision.vetoes[*veto].output.as_str())
                .maybe("span", span.map(|it| [it.start, it.end]))
        }
        Place::Pin(index) => object.put("pin", index + 1),
        Place::Line(line) => object.put("line", *line),
        Place::Requirement(index) => object.put("requirement", index + 1),
        Place::Point(values) => object.put("at", point_as_json(&system.inputs, values)),
    }
}
