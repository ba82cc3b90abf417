//! The command line: one file for each subcommand.

mod check;
mod completions;
mod console;
mod convert;
mod diff;
mod eval;
mod given;
mod identify;
mod learn;
mod messages;
mod new;
mod plot;
mod report;
mod serve;
mod sim;
mod table_options;
mod tune;
mod world;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use fuzzyforge::internal::files::{Consent, FileError};
use fuzzyforge::internal::model::{Choice, name};

/// Author, test and ship fuzzy inference systems.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Files to open in the editor
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  fuzzyforge                                      open the editor
  fuzzyforge eval Tipper.json Service=7 Food=8    work out the outputs
  fuzzyforge check *.json                         look for faults, and prove the requirements
  fuzzyforge diff Old.json Tipper.json            see what an edit changed
  fuzzyforge convert tipper.fis Tipper.json       import or export
  fuzzyforge plot Tipper.json sets.pdf            draw a figure
  fuzzyforge new controller --help                make a controller for a plant
  fuzzyforge learn --help                         learn a system from a table
  fuzzyforge identify --help                      fit a plant to a log
  fuzzyforge sim --help                           list the worlds to run systems in

Exit status: 0 done, warnings included; 1 a file or system is bad; 2 the call is wrong.";

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Eval(eval::Eval),
    Check(check::Check),
    Diff(diff::Diff),
    Convert(convert::Convert),
    Plot(plot::Plot),
    Report(report::Report),
    Serve(serve::Serve),
    Sim(sim::Sim),
    Tune(tune::Tune),
    Learn(learn::Learn),
    Identify(identify::Identify),
    Completions(completions::Completions),
}

/// The option of every subcommand that writes a file.
#[derive(Clone, Copy, clap::Args)]
struct Force {
    /// Replace the output file whatever it holds
    #[arg(long)]
    force: bool,
}

impl Force {
    fn consent(self) -> Consent {
        if self.force { Consent::Anything } else { Consent::SameKind }
    }
}

/// Why a subcommand did not finish.
#[derive(Debug)]
enum Failure {
    /// The call is wrong.
    Usage(String),
    /// A file or a system is bad.
    Bad(String),
    /// A file or a system is bad, and the reasons have been printed already.
    Reported,
    Stdout(io::Error),
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        let fix = if error.objection().is_some() { "; choose another name, or give --force" } else { "" };
        Self::Bad(format!("{error}{fix}"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Stdout(error)
    }
}

/// Runs the program. With no subcommand, it hands the files to `open_editor`.
pub fn run(open_editor: fn(Vec<PathBuf>) -> Result<(), String>) -> ExitCode {
    let arguments = Arguments::try_parse();
    if !matches!(arguments, Ok(Arguments { command: None, .. })) {
        console::attach();
    }
    let arguments = arguments.unwrap_or_else(|error| error.exit());
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout());
    let done = match arguments.command {
        Some(Command::New(new)) => new.run(&mut out),
        Some(Command::Eval(eval)) => eval.run(&mut out),
        Some(Command::Check(check)) => check.run(&mut out),
        Some(Command::Diff(diff)) => diff.run(&mut out),
        Some(Command::Convert(convert)) => convert.run(),
        Some(Command::Plot(plot)) => plot.run(),
        Some(Command::Report(report)) => report.run(),
        Some(Command::Serve(serve)) => serve.run(&mut out),
        Some(Command::Sim(sim)) => sim.run(&mut out),
        Some(Command::Tune(tune)) => tune.run(&mut out),
        Some(Command::Learn(learn)) => learn.run(&mut out),
        Some(Command::Identify(identify)) => identify.run(&mut out),
        Some(Command::Completions(completions)) => completions.run(&mut out),
        None => refuse_misspelt_command(&arguments.files)
            .and_then(|()| open_editor(arguments.files).map_err(Failure::Bad))
            .inspect_err(|_| console::attach()),
    };
    let flushed = out.flush();
    let (message, status) = match done.and(flushed.map_err(Failure::Stdout)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Stdout(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Stdout(error)) => (format!("cannot write the results: {error}"), 1),
        Err(Failure::Bad(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    messages::say(format_args!("error: {message}"));
    ExitCode::from(status)
}

/// A bare word that names no file is a slip for a subcommand, and should not open a window.
fn refuse_misspelt_command(files: &[PathBuf]) -> Result<(), Failure> {
    let bare = files.first().filter(|path| !path.exists()).and_then(|path| path.to_str());
    let Some(word) = bare.filter(|word| word.chars().all(char::is_alphanumeric)) else {
        return Ok(());
    };
    let command = Arguments::command();
    let names: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
    Err(Failure::Usage(format!("there is no subcommand or file {}; {}", name::quoted(word), name::hint(word, names))))
}

/// Splits `KEY=VALUE`.
fn assignment(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('=').map(|(key, value)| (key.trim(), value.trim()))
}

fn within(bounds: std::ops::RangeInclusive<usize>) -> clap::builder::RangedU64ValueParser<usize> {
    (*bounds.start() as u64..=*bounds.end() as u64).into()
}

fn require_json_name(path: &Path) -> Result<(), Failure> {
    match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        true => Ok(()),
        false => Err(Failure::Usage(format!("{}: the name must end in .json", path.display()))),
    }
}

/// The format whose `extension` the name of a file has.
fn format_of<T: Choice>(path: &Path, extension: fn(T) -> &'static str) -> Result<T, Failure> {
    let is_named = |format: &T| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension(*format)));
    T::ALL.iter().copied().find(is_named).ok_or_else(|| {
        let endings = name::list(T::ALL.iter().map(|&format| format!(".{}", extension(format))), "or");
        Failure::Usage(format!("{}: the name must end in {endings}", path.display()))
    })
}

/// A parser of one of `values`, each of which `describe` gives a name and a line of help.
fn one_of<T: Clone + Send + Sync + 'static>(
    values: impl IntoIterator<Item = T>,
    describe: impl Fn(&T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    let named: Vec<(PossibleValue, T)> = values.into_iter().map(|value| (describe(&value), value)).collect();
    PossibleValuesParser::new(named.iter().map(|(name, _)| name.clone())).map(move |text| {
        let found = named.iter().find(|(name, _)| name.matches(&text, true));
        found.expect("the parser lets no other text through").1.clone()
    })
}

/// A parser of a [`Choice`], by its key in lower case.
fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    one_of(T::ALL.iter().copied(), |choice| PossibleValue::new(choice.key().to_lowercase()).help(choice.help()))
}
