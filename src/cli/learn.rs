//! `fuzzyforge learn`.

use std::io::Write;
use std::path::{Path, PathBuf};

use fuzzyforge::internal::analysis::Findings;
use fuzzyforge::internal::data::{Data, Problem, ReadOptions, Remedy, Sheet, Variables};
use fuzzyforge::internal::files::{self, FileKind};
use fuzzyforge::internal::learn::{
    self, Candidate, ChosenColumns, Examples, LearningMethod, Measure, Options, Outcome, Unsuitable,
};
use fuzzyforge::internal::model::{Choice, Code, Side, System, name};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::sim::scenario::MAX_SEED;
use serde_json::json;

use super::table_options::{self, CheckedOptions};
use super::{Failure, messages, world};

/// Learn a readable system from a table
///
/// Systems of several sizes are compared by cross-validation, and the smallest that is about as good
/// as the best is written. Its error is measured on rows that had no part in making or choosing it.
/// Ctrl-C stops early and writes the best so far.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Learn {
    /// A table with a heading on each column
    #[arg(value_name = "TABLE")]
    csv: PathBuf,
    /// The column to predict. A column of text means classes
    #[arg(long, value_name = "COLUMN")]
    output: String,
    /// Where to write the system, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: super::Force,
    /// The columns to predict from [default: the other columns of numbers, less those that do not help]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    inputs: Vec<String>,
    /// How rules are laid over the rows
    #[arg(long, value_name = "METHOD", default_value = "auto", value_parser = super::choice::<LearningMethod>())]
    method: LearningMethod,
    /// Sets on each input, for the grid and rules methods [default: several are tried]
    #[arg(long, value_name = "N", value_parser = super::within(Options::SETS))]
    sets: Option<usize>,
    /// The most rules that the system may have [default: 32, or 200 for the rules method]
    #[arg(long, value_name = "N", value_parser = super::within(Options::MAX_RULES))]
    max_rules: Option<usize>,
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
  fuzzyforge learn birds.csv --output Species --out Birds.json --max-rules 6 --check more-birds.csv";

/// The figure on the table of `--check`, and the rows that it is for.
struct Checked {
    figure: f64,
    rows: usize,
}

impl Learn {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        super::require_json_name(&self.out)?;
        if self.method == LearningMethod::Clusters && self.sets.is_some() {
            return Err(Failure::Usage(
                "--sets goes with --method grid or rules; for clusters, use --max-rules".into(),
            ));
        }
        let options = Options { method: self.method, sets: self.sets, max_rules: self.max_rules, seed: self.seed };
        let examples = self.examples()?;
        learn::check(&examples, &options).map_err(|why| Failure::Bad(format!("{}: {why}", self.csv.display())))?;
        // Better to hear of a bad path now than after the wait.
        files::check_result(&self.out, FileKind::Preset, self.force.consent())?;
        let check_table = self.check.as_deref().map(files::read).transpose()?;

        let progress = world::stopped_by_ctrl_c();
        let outcome = world::with_bar(&progress, |bar| {
            learn::learn(&examples, &options, &progress, |so_far| {
                bar.set_message(format!(
                    "best so far {}",
                    so_far.measure.format(so_far.candidates[so_far.chosen].held_back)
                ));
            })
        });
        let outcome = outcome.ok_or_else(|| Failure::Bad("stopped before any system was learned".into()))?;
        if progress.is_cancelled() {
            messages::say("Stopped early, with the best so far");
        }
        let chosen = &outcome.candidates[outcome.chosen];
        files::save_result(&self.out, FileKind::Preset, chosen.system.to_json().as_bytes(), self.force.consent())?;
        self.warn_of_weaknesses(&outcome, chosen);
        let options = examples.read_options(&chosen.system, &self.table.check_options());
        let check = |(path, bytes): (&Path, Vec<u8>)| check(path, &bytes, &chosen.system, &options);
        let checked = self.check.as_deref().zip(check_table).map(check).transpose().inspect_err(|_| {
            messages::say(format_args!("Wrote the system to {}, but could not check it", self.out.display()));
        })?;
        if self.json {
            writeln!(out, "{:#}", as_json(&examples, &outcome, checked))?;
        } else {
            self.describe(out, &examples, &outcome, checked)?;
        }
        Ok(())
    }

    fn blame(&self, problem: &Problem) -> Failure {
        Failure::Bad(table_options::describe(&self.csv, problem))
    }

    /// Reads the table, and warns of whatever is left out.
    fn examples(&self) -> Result<Examples, Failure> {
        let bytes = files::read(&self.csv)?;
        let read = || {
            let sheet = Sheet::read(&bytes, &[&self.output], &self.table.read_options())?;
            sheet.notes.iter().for_each(|note| table_options::warn(&self.csv, note));
            Examples::of(&sheet, &self.columns(&sheet)?)
        };
        let examples = read().map_err(|problem| self.blame(&problem))?;
        examples.notes.iter().for_each(|note| table_options::warn(&self.csv, note));
        Ok(examples)
    }

    fn columns(&self, sheet: &Sheet) -> Result<ChosenColumns, Problem> {
        let output = sheet.find(&self.output)?;
        if !self.inputs.is_empty() {
            let mut inputs = Vec::new();
            for column in self.inputs.iter().map(|input| sheet.find(input)) {
                inputs.extend(Some(column?).filter(|column| !inputs.contains(column)));
            }
            return Ok(ChosenColumns { output, inputs, keeps_inputs: true });
        }
        let (columns, left_out) = ChosenColumns::guess(sheet, output);
        for (column, why) in left_out {
            if let Unsuitable::Faulty(problem) = why {
                // Leaving out a whole input for one slip would give a worse system, and few read warnings.
                return Err(problem.followed_by("correct the cell, empty it, or name the other columns with --inputs"));
            }
            let fix = if why.is_usable() { "; to use it, name the inputs with --inputs" } else { "" };
            let note = format!("{} {why}, so it is left out{fix}", sheet.caption(column));
            table_options::warn(&self.csv, &Problem::whole(note));
        }
        Ok(columns)
    }

    fn warn_of_weaknesses(&self, outcome: &Outcome, chosen: &Candidate) {
        if !outcome.beats_baseline(chosen) {
            messages::say(format_args!("warning: the system does no better than the {}", outcome.measure.baseline()));
        }
        if chosen.method == LearningMethod::Rules {
            let findings = Findings::of(
                &chosen.system,
                &fuzzyforge::internal::engine::Engine::new(&chosen.system),
                &Progress::default(),
            );
            let gaps =
                findings.diagnostics.iter().filter(|it| matches!(it.code, Code::Gap | Code::GapSearchIncomplete));
            messages::say_faults(&self.out, &chosen.system, gaps);
        }
    }

    fn describe(
        &self,
        out: &mut impl Write,
        examples: &Examples,
        outcome: &Outcome,
        checked: Option<Checked>,
    ) -> std::io::Result<()> {
        let (measure, chosen) = (outcome.measure, &outcome.candidates[outcome.chosen]);
        writeln!(out, "{}\n  Rules  Inputs  Method    Training  Validation  Held back", measure.caption())?;
        for candidate in &outcome.candidates {
            let (system, mark) = (&candidate.system, if candidate == chosen { '*' } else { ' ' });
            let (rules, inputs, method) =
                (system.rules.len(), system.inputs.len(), candidate.method.key().to_lowercase());
            let [training, validation, held_back] =
                [candidate.training, candidate.validation, candidate.held_back].map(|figure| measure.format(figure));
            writeln!(
                out,
                "{mark} {rules:>5}  {inputs:>6}  {method:<8}  {training:>8}  {validation:>10}  {held_back:>9}"
            )?;
        }
        let inputs = name::list(chosen.system.names(Side::Input), "and");
        let rules = name::count(chosen.system.rules.len(), "rule");
        let learned_from = examples.row_count() - outcome.held_back_rows;
        writeln!(out, "Learned {rules} on {inputs} from {learned_from} rows, and chose them by validation.")?;
        let [own, baseline] = [chosen.held_back, outcome.baseline].map(|figure| measure.format(figure));
        let (caption, rows) = (measure.caption(), outcome.held_back_rows);
        writeln!(out, "{caption} on {rows} held-back rows: {own}, against {baseline} for the {}.", measure.baseline())?;
        if let Some((Checked { figure, rows }, path)) = checked.zip(self.check.as_ref()) {
            writeln!(out, "{caption} on the {rows} rows of {}: {}.", path.display(), measure.format(figure))?;
        }
        writeln!(out, "Wrote the system to {}", self.out.display())
    }
}

fn check(path: &Path, bytes: &[u8], system: &System, options: &ReadOptions) -> Result<Checked, Failure> {
    let blame = |mut problem: Problem| {
        // This command has no option for choosing a column.
        problem.remedy.take_if(|remedy| matches!(remedy, Remedy::AcceptUnit(..)));
        Failure::Bad(table_options::describe_checked(path, &problem))
    };
    let data = Data::read(bytes, &Variables::of(system), options).map_err(blame)?;
    data.notes.iter().for_each(|note| table_options::warn(path, note));
    let chain = Chain::new([("Learned", system.clone())], &[]);
    let (checked, wanted) = match system.decisions.first() {
        Some(decision) => {
            let confusion = data.confusion(&chain, 0, &data.winners_apart(&chain)[0]);
            (confusion.map(|it| Checked { figure: it.accuracy(), rows: it.rows() }), &decision.name)
        }
        None => {
            let error = data.error(&data.results(&chain), 0);
            (error.map(|it| Checked { figure: it.rms, rows: it.rows }), &system.outputs[0].name)
        }
    };
    checked
        .ok_or_else(|| blame(Problem::whole(format!("there is nothing to check against; add a column for {wanted}"))))
}

fn as_json(examples: &Examples, outcome: &Outcome, checked: Option<Checked>) -> serde_json::Value {
    let describe = |candidate: &Candidate| {
        json!({
            "method": candidate.method.key().to_lowercase(),
            "rules": candidate.system.rules.len(),
            "inputs": Vec::from_iter(candidate.system.names(Side::Input)),
            "training": candidate.training,
            "validation": candidate.validation,
            "held_back": candidate.held_back,
        })
    };
    let mut report = describe(&outcome.candidates[outcome.chosen]);
    report["measure"] = json!(if outcome.measure == Measure::Rms { "rms" } else { "accuracy" });
    report["baseline"] = json!(outcome.baseline);
    report["check"] = json!(checked.map(|checked| checked.figure));
    report["rows"] = json!(examples.row_count());
    report["held_back_rows"] = json!(outcome.held_back_rows);
    report["candidates"] = outcome.candidates.iter().map(describe).collect();
    report
}
