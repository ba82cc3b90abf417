//! `fuzzyforge learn`.

mod report;

use std::io::Write;
use std::path::{Path, PathBuf};

use fuzzyforge::internal::analysis::Findings;
use fuzzyforge::internal::data::{Data, Problem, ReadOptions, Remedy, Sheet, TableFile, Variables};
use fuzzyforge::internal::files::{self, FileKind};
use fuzzyforge::internal::identify::LogColumns;
use fuzzyforge::internal::learn::{
    self, Candidate, ChosenColumns, Codes, Examples, LearningMethod, Options, Outcome, Unsuitable,
};
use fuzzyforge::internal::model::{Code, System};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::scenario::MAX_SEED;

use super::table_options::{self, CheckedOptions};
use super::{Failure, messages, world};
use report::{Checked, Report};

/// Learn a readable system from a table
///
/// Systems of several sizes are compared by cross-validation, and the simplest that is about as good
/// as the best is written. Its error is measured on rows that had no part in making or choosing it.
/// Ctrl-C stops early and writes the best so far.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Learn {
    /// A table with a heading on each column
    #[arg(value_name = "TABLE")]
    csv: PathBuf,
    /// The columns to predict. A column of text means classes
    #[arg(long, value_name = "COLUMN,...", required = true)]
    output: Vec<String>,
    /// Take the output's numbers as the codes of classes, and not as a quantity
    #[arg(long)]
    classes: bool,
    /// Where to write the system, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: super::Force,
    /// The columns to predict from [default: the other columns of numbers and categories, less those that do not help]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    inputs: Vec<String>,
    /// How rules are laid over the rows
    #[arg(long, value_name = "METHOD", default_value = "auto", value_parser = super::choice::<LearningMethod>())]
    method: LearningMethod,
    /// Sets on each input: one number for all, or one for each. With no --method it means a grid [default: several are tried]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = super::within(Options::SETS))]
    sets: Vec<usize>,
    /// The most rules that the system may have [default: about 12; 32 for grid and clusters; 200 for rules]
    #[arg(long, value_name = "N", value_parser = super::within(Options::MAX_RULES))]
    max_rules: Option<usize>,
    /// The most conditions in a rule, for the auto, words and formulas methods [default: 3]
    #[arg(long, value_name = "N", value_parser = super::within(Options::MAX_CONDITIONS))]
    max_conditions: Option<usize>,
    /// Also report the error on this table, which steers no choice
    #[arg(long, value_name = "TABLE")]
    check: Option<PathBuf>,
    /// Decides which rows are held back
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(..=MAX_SEED))]
    seed: u64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: CheckedOptions,
}

const EXAMPLES: &str = "\
Examples:
  fuzzyforge learn cars.csv --output MPG --out Cars.json
  fuzzyforge learn birds.csv --output Species --out Birds.json --max-rules 6 --check more-birds.csv
  fuzzyforge learn robot.csv --output Speed,Steer --out Robot.json";

impl Learn {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        super::require_json_name(&self.out)?;
        let options = self.options()?;
        let examples = self.examples()?;
        learn::check(&examples, &options).map_err(|why| Failure::Bad(format!("{}: {why}", self.csv.display())))?;
        // Better to hear of a bad path now than after the wait.
        files::check_result(&self.out, FileKind::Preset, self.force.consent())?;
        let check_table = self.check.as_deref().map(files::read).transpose()?;

        let progress = world::stopped_by_ctrl_c();
        let outcome = world::with_bar(&progress, |bar| {
            learn::learn(&examples, &options, &progress, |so_far| {
                let held_back = so_far.candidates[so_far.chosen].figures[0].held_back;
                bar.set_message(format!("best so far {}", so_far.outputs[0].measure.format(held_back)));
            })
        });
        let outcome = outcome.ok_or_else(|| match progress.is_cancelled() {
            true => Failure::Bad("stopped before any system was learned".into()),
            false => self.blame(&Problem::whole(Outcome::NO_TRUE_RULE)),
        })?;
        if progress.is_cancelled() {
            messages::say("Stopped early, with the best so far");
        }
        let chosen = &outcome.candidates[outcome.chosen];
        files::save_result(&self.out, FileKind::Preset, chosen.system.to_json().as_bytes(), self.force.consent())?;
        self.warn_of_weaknesses(&outcome, chosen);
        let options = examples.read_options(&chosen.system, &self.table.check_options());
        let check =
            |(path, bytes): (_, Vec<u8>)| check(path, &bytes, &examples, &chosen.system, &options).map(|it| (path, it));
        let checked = self.check.as_deref().zip(check_table).map(check).transpose().inspect_err(|_| {
            messages::say(format_args!("Wrote the system to {}, but could not check it", self.out.display()));
        })?;
        let report = Report { examples: &examples, outcome: &outcome, checked };
        if self.json {
            writeln!(out, "{:#}", report.json())?;
        } else {
            report.write(out)?;
            writeln!(out, "Wrote the system to {}", self.out.display())?;
        }
        Ok(())
    }

    fn options(&self) -> Result<Options, Failure> {
        let Self { method, max_rules, max_conditions, seed, .. } = *self;
        let options = Options { method, sets: self.sets.clone(), max_rules, max_conditions, seed };
        let message = match method {
            LearningMethod::Clusters if !self.sets.is_empty() => {
                "--sets goes with the other methods; for clusters, use --max-rules"
            }
            _ if max_conditions.is_some() && !options.actual_method().is_short() => {
                "--max-conditions goes with --method words or formulas, or with auto and no --sets"
            }
            _ => return Ok(options),
        };
        Err(Failure::Usage(message.into()))
    }

    fn blame(&self, problem: &Problem) -> Failure {
        Failure::Bad(table_options::describe(&self.csv, problem))
    }

    /// Reads the table, and warns of whatever is left out.
    fn examples(&self) -> Result<Examples, Failure> {
        let bytes = files::read(&self.csv)?;
        let read = || {
            let known = self.output.iter().flat_map(|text| text.split(',').chain([text.as_str()]));
            let mut known: Vec<&str> = known.collect();
            known.dedup();
            let (file, options) = (TableFile::read(&bytes, &Progress::default())?, self.table.read_options());
            let sheet = Sheet::of(&file, &known, &options)?;
            if LogColumns::is_time_log(&file, file.sheet_with(&known, &options)?.name.as_deref()) {
                table_options::warn(
                    &self.csv,
                    &Problem::whole(Examples::TIME_LOG).followed_by("to fit a plant to it, use `fuzzyforge identify`"),
                );
            }
            sheet.notes.iter().for_each(|note| table_options::warn(&self.csv, note));
            Examples::of(&sheet, &self.columns(&sheet)?)
        };
        let examples = read().map_err(|problem| self.blame(&problem))?;
        examples.notes.iter().for_each(|note| table_options::warn(&self.csv, note));
        Ok(examples)
    }

    fn columns(&self, sheet: &Sheet) -> Result<ChosenColumns, Problem> {
        // A heading may have a comma in it.
        let listed = self.output.iter().flat_map(|text| match sheet.find(text) {
            Ok(_) => vec![text.as_str()],
            Err(_) => text.split(',').collect(),
        });
        let outputs = find_all(sheet, listed)?;
        let coded = self.coded(sheet, &outputs);
        if !self.inputs.is_empty() {
            let inputs = find_all(sheet, self.inputs.iter().map(String::as_str))?;
            return Ok(ChosenColumns { outputs, coded, inputs, keeps_inputs: true });
        }
        let (columns, left_out) = ChosenColumns::guess(sheet, &outputs);
        for (column, why) in left_out {
            if let Unsuitable::Faulty(problem) = why {
                // Leaving out a whole input for one slip would give a worse system, and few read warnings.
                return Err(problem.followed_by("correct the cell, empty it, or name the other columns with --inputs"));
            }
            let fix = if why.is_usable() { "; to use it, name the inputs with --inputs" } else { "" };
            let note = format!("{} {why}, so it is left out{fix}", sheet.caption(column));
            table_options::warn(&self.csv, &Problem::whole(note));
        }
        Ok(ChosenColumns { coded, ..columns })
    }

    /// The outputs that are learned as classes although they are numbers. Warns of others that might be.
    fn coded(&self, sheet: &Sheet, outputs: &[usize]) -> Vec<usize> {
        let likely: Vec<usize> = outputs.iter().copied().filter(|&column| Codes::of(sheet, column).is_some()).collect();
        if self.classes {
            return if likely.is_empty() { outputs.to_vec() } else { likely };
        }
        for caption in likely.into_iter().map(|column| sheet.caption(column)) {
            let note = format!("{caption} has only a few whole numbers, and is learned as a quantity");
            table_options::warn(&self.csv, &Problem::whole(note).followed_by("if they are codes, add --classes"));
        }
        Vec::new()
    }

    fn warn_of_weaknesses(&self, outcome: &Outcome, chosen: &Candidate) {
        for weakness in outcome.weaknesses(chosen) {
            messages::say(format_args!("warning: the system {weakness}"));
        }
        if chosen.method == LearningMethod::Rules {
            let findings = Findings::of(&Member::new("", chosen.system.clone()), &Progress::default());
            let gaps =
                findings.diagnostics.iter().filter(|it| matches!(it.code, Code::Gap | Code::GapSearchIncomplete));
            messages::say_faults(&self.out, &chosen.system, gaps);
        }
    }
}

/// The columns with these headings, each once.
fn find_all<'a>(sheet: &Sheet, headings: impl Iterator<Item = &'a str>) -> Result<Vec<usize>, Problem> {
    let mut columns = Vec::new();
    for column in headings.map(|heading| sheet.find(heading)) {
        columns.extend(Some(column?).filter(|column| !columns.contains(column)));
    }
    Ok(columns)
}

/// Each output's figure on another table.
fn check(
    path: &Path,
    bytes: &[u8],
    examples: &Examples,
    system: &System,
    options: &ReadOptions,
) -> Result<Vec<Checked>, Failure> {
    let blame = |mut problem: Problem| {
        // This command has neither --column nor --skip-unknown.
        problem.remedy.take_if(|remedy| matches!(remedy, Remedy::AcceptUnit(..) | Remedy::SkipUnknown));
        Failure::Bad(table_options::describe_checked(path, &problem))
    };
    let data = Data::read(bytes, &Variables::of(system), options).map_err(blame)?;
    data.notes.iter().for_each(|note| table_options::warn(path, note));
    let chain = Chain::new([("Learned", system.clone())], &[]);
    let (results, winners) = (data.results(&chain), data.winners_apart(&chain));
    let measure = |output: usize| {
        let variable = examples.variables_of(output).start;
        let own = &system.outputs[variable].name;
        let (checked, wanted) = match system.decisions.iter().position(|decision| decision.outputs.contains(own)) {
            Some(decision) => {
                let confusion = data.confusion(&chain, decision, &winners[decision]);
                (
                    confusion.map(|it| Checked { figure: it.accuracy(), rows: it.rows() }),
                    &system.decisions[decision].name,
                )
            }
            None => (data.error(&results, variable).map(|it| Checked { figure: it.rms, rows: it.rows }), own),
        };
        checked.ok_or_else(|| {
            blame(Problem::whole(format!("there is nothing to check against; add a column for {wanted}")))
        })
    };
    (0..examples.output_count()).map(measure).collect()
}
