//! `fuzzyforge check`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Failure, report};
use crate::analysis::{Findings, pins};
use crate::engine::Engine;
use crate::files;
use crate::formats::Loaded;
use crate::formats::json::layout::Object;
use crate::model::{Code, Diagnostic, Place, Severity, Side, System, name};
use crate::progress::Progress;

/// List the faults, gaps and broken pins in systems, and exit with 1 if any is an error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge check presets/turret/*.json
  fuzzyforge check Guard.json --json")]
pub struct Check {
    /// System files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let checked: Vec<(&Path, System, Vec<Diagnostic>)> = self.files.iter().map(|path| check(path)).collect();
        let printed = if self.json {
            let each =
                checked.iter().flat_map(|(path, system, found)| found.iter().map(|each| to_json(path, system, each)));
            writeln!(out, "{}", json!({ "diagnostics": each.collect::<Value>() }))
        } else {
            checked.iter().try_for_each(|(path, system, found)| {
                found.iter().try_for_each(|each| writeln!(out, "{}", report::render(path, system, each)))?;
                writeln!(out, "{}: {}", path.display(), tally(found))
            })
        };
        // The verdict stands even if nobody was reading.
        if checked.iter().any(|(.., found)| found.iter().any(Diagnostic::is_error)) {
            Err(Failure::Reported)
        } else {
            Ok(printed?)
        }
    }
}

fn check(path: &Path) -> (&Path, System, Vec<Diagnostic>) {
    match files::load(path) {
        Ok(Loaded { system, remarks: mut found, .. }) => {
            let engine = Engine::new(&system);
            found.extend_from_slice(engine.diagnostics());
            found.extend(pins::check(&system, &engine));
            found.extend(Findings::of(&system, &engine, &Progress::default()).diagnostics);
            found.sort_by_key(|diagnostic| diagnostic.severity);
            (path, system, found)
        }
        Err(error) => {
            (path, System::default(), vec![Diagnostic::error(Code::Unreadable, Place::System, error.cause.to_string())])
        }
    }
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
        Place::System | Place::Member(..) => object,
        Place::Wire(index) => object.put("wire", index + 1),
        Place::Variable(id) => object.maybe("variable", variable(*id)),
        Place::Set(id) => {
            object.maybe("variable", variable(id.variable)).maybe("set", system.set(*id).map(|set| set.name.as_str()))
        }
        Place::Rule(index, span) => {
            object.put("rule", index + 1).maybe("span", span.map(|span| [span.start, span.end]))
        }
        Place::Pin(index) => object.put("pin", index + 1),
        Place::Line(line) => object.put("line", *line),
        Place::Point(values) => {
            let at = system
                .names(Side::Input)
                .zip(values)
                .fold(Object::default(), |at, (input, &value)| at.put(input, value));
            object.put("at", at)
        }
    }
}
