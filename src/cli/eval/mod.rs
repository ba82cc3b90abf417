//! `fuzzyforge eval`.

mod explain;
mod outside;
mod row;
mod subject;
mod table;
mod updates;

use std::io::Write;
use std::path::PathBuf;

use fuzzyforge::internal::model::{Sampling, limits};

use super::{Failure, assignment};
use row::Style;
pub(super) use row::warn_of_row;
pub(super) use subject::Subject;
use table::EvalTable;

/// Work out the outputs of a system or a project, for one row of inputs or a table of them
///
/// Several files form a chain: an output feeds the input of the same name in each later file.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge eval FireControl.json AimError=5 ThreatPriority=0.8 --explain
  fuzzyforge eval RadarAssessment.json FireControl.json TargetDistance=900 --json
  fuzzyforge eval Tipper.json --csv meals.csv Food=5 > tips.csv
  fuzzyforge eval Tipper.json --csv meals.xlsx --sheet June --out tips.xlsx
  fuzzyforge eval TankControl.json --csv log.csv --dt 0.2")]
pub struct Eval {
    /// System or project files, and values for inputs. An input that is not given takes its default
    #[arg(required = true, value_name = "FILE|NAME=VALUE")]
    arguments: Vec<PathBuf>,
    /// Evaluate each row of a table or a workbook; - reads stdin
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["explain", "json"])]
    csv: Option<PathBuf>,
    #[command(flatten)]
    table: EvalTable,
    /// Also print each set's degree and each rule's strength
    #[arg(long)]
    explain: bool,
    /// Print one JSON object, which always has the degrees, strengths and activations
    #[arg(long)]
    json: bool,
    /// Use exactly so many evenly spaced samples of each output, even if they miss a narrow set
    #[arg(long, value_name = "N", value_parser = sample_count)]
    samples: Option<usize>,
    /// Give the continuous answer, with no samples
    #[arg(long, conflicts_with = "samples")]
    exact: bool,
    /// Leave the controller out, and give the fuzzy inputs directly
    #[arg(long)]
    no_controller: bool,
}

fn sample_count(text: &str) -> Result<usize, String> {
    let (least, most) = limits::SAMPLES.into_inner();
    let count = text.parse().ok().filter(|count| limits::SAMPLES.contains(count));
    count.ok_or_else(|| format!("use a whole number from {least} to {most}"))
}

impl Eval {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let (mut files, mut values) = (Vec::new(), Vec::new());
        for argument in &self.arguments {
            match argument.to_str().and_then(assignment).filter(|_| !argument.exists()) {
                Some((input, text)) => values.push((input, text)),
                None => files.push(argument.clone()),
            }
        }
        if files.is_empty() {
            return Err(Failure::Usage("name a system file before the inputs' values".into()));
        }
        let mut subject = Subject::load(&files, |system| match self.samples {
            Some(count) => system.resampled(|old| Sampling { count, ..old.or_automatic().plain() }),
            None if self.exact => system.exact(),
            None => system,
        })?;
        if self.no_controller {
            subject = subject.fuzzy_part();
        }
        let given = values.into_iter().try_for_each(|(input, text)| subject.give(input, text));
        if subject.chain.is_partial() && (given.is_err() || self.csv.is_some()) {
            return Err(Failure::Reported);
        }
        given?;
        match &self.csv {
            Some(path) => self.table.run(&subject, path, out),
            None if self.json => row::run(&subject, Style::Json, out),
            None if self.explain => row::run(&subject, Style::Explained, out),
            None => row::run(&subject, Style::Plain, out),
        }
    }
}
