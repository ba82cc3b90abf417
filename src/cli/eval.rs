//! `fuzzyforge eval`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::chain::{Chain, Source, Stage};
use super::eval_table::EvalTable;
use super::fuzzy_result::{FuzzyResult, set_key};
use super::{Failure, assignment, explain, report};
use crate::engine::{EvalError, Trace};
use crate::model::{Grid, Sampling, Side, limits, name, number};

/// Work out a system's outputs, for one row of inputs or a table of them
///
/// Several files form a chain: an output feeds the input of the same name in each later file.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge eval FireControl.json AimError=5 ThreatPriority=0.8 --explain
  fuzzyforge eval RadarAssessment.json FireControl.json TargetDistance=900 --json
  fuzzyforge eval Tipper.json --csv meals.csv Food=5 > tips.csv")]
pub struct Eval {
    /// System files, and values for inputs. An input that is not given takes its default
    #[arg(required = true, value_name = "FILE|NAME=VALUE")]
    arguments: Vec<PathBuf>,
    /// Evaluate each row of a table; - reads stdin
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
    /// Use so many samples of each output, in place of the file's count
    #[arg(long, value_name = "N", value_parser = sample_count)]
    samples: Option<usize>,
    /// Give the continuous answer, with no samples
    #[arg(long, conflicts_with = "samples")]
    exact: bool,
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
                Some((input, text)) => values.push((input, value(input, text)?)),
                None => files.push(argument.clone()),
            }
        }
        if files.is_empty() {
            return Err(Failure::Usage("name a system file before the inputs' values".into()));
        }
        let mut chain = Chain::load(files, |system| match self.samples {
            Some(count) => system
                .resampled(|old| Sampling { count, grid: if old.grid == Grid::Exact { Grid::Ends } else { old.grid } }),
            None if self.exact => system.exact(),
            None => system,
        })?;
        let given = values.into_iter().try_for_each(|(input, value)| chain.give(input, value));
        if chain.is_partial() && (given.is_err() || self.csv.is_some()) {
            return Err(Failure::Reported);
        }
        given?;
        match &self.csv {
            Some(path) => self.table.run(chain, path, out),
            None => self.one_row(&chain, out),
        }
    }

    fn one_row(&self, chain: &Chain, out: &mut impl Write) -> Result<(), Failure> {
        let (mut traces, mut warnings): (Vec<Trace>, _) = (Vec::new(), Vec::new());
        for stage in &chain.stages {
            let value = |(source, default): (&Source, f64)| match *source {
                Source::Given(value) => value,
                Source::Fed(stage, output) => traces[stage].outputs()[output],
                Source::Default | Source::Column(_) => default,
            };
            let inputs: Vec<f64> = stage.sources.iter().zip(stage.system.defaults()).map(value).collect();
            let trace = stage.engine.trace(&inputs).map_err(|error| Failure::Bad(refusal(stage, error)))?;
            warnings.extend(warnings_of(stage, &inputs, &trace));
            traces.push(trace);
        }
        warnings.extend(defaulted_inputs(chain));
        if self.json {
            writeln!(out, "{}", to_json(chain, &traces, &warnings))?;
        } else {
            warnings.iter().for_each(|(_, message)| report::say(format_args!("warning: {message}")));
            for (index, (stage, trace)) in chain.stages.iter().zip(&traces).enumerate() {
                if self.explain {
                    write!(out, "{}{}", if index > 0 { "\n" } else { "" }, explain::explain(stage, trace))?;
                } else {
                    for (output, value) in stage.system.names(Side::Output).zip(trace.outputs()) {
                        writeln!(out, "{output} = {}", number::short(*value))?;
                    }
                }
            }
        }
        if chain.is_partial() { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn value(input: &str, text: &str) -> Result<f64, Failure> {
    let assignment = name::quoted(&format!("{input}={text}"));
    let fault =
        || Failure::Usage(format!("{assignment} is not a file, and its value is not a finite number such as 1.5"));
    number::parse_in(text, number::Mark::Unknown).map_err(|_| fault())
}

/// Only an earlier stage's undefined output can make the engine refuse.
pub fn refusal(stage: &Stage, error: EvalError) -> String {
    let cause = match error {
        EvalError::NotFinite { input, .. } => {
            format!("{} is undefined, because an earlier file gave it no value", stage.system.inputs[input].name)
        }
        other => other.to_string(),
    };
    format!("{}: {cause}", stage.path.display())
}

/// Each warning's code and message.
fn warnings_of(stage: &Stage, given: &[f64], trace: &Trace) -> Vec<(&'static str, String)> {
    let mut warnings = Vec::new();
    for ((input, &given), &used) in stage.system.inputs.iter().zip(given).zip(trace.inputs()) {
        let outside = format!("{} = {} is outside its range of {}", input.name, number::short(given), input.range);
        if given != used {
            warnings.push(("input-clamped", format!("{outside}, so {} is used", number::short(used))));
        } else if !input.range.contains(given) {
            warnings.push(("input-out-of-range", outside));
        }
    }
    for (output, result) in stage.system.outputs.iter().zip(&trace.outputs) {
        if result.fell_back {
            warnings.push(("no-rule-fired", format!("{}: {}", output.name, result.fallback_reason(output))));
        } else if !result.value.is_finite() {
            warnings.push(("undefined-output", format!("{}: a formula has no finite value here", output.name)));
        }
    }
    if stage.engine.is_partial() {
        warnings.push((
            "partial",
            format!("{} has errors, so the result leaves out its faulty rules", stage.path.display()),
        ));
    }
    warnings
}

/// A warning for each input that was given no value. Files that share the input share the warning.
fn defaulted_inputs(chain: &Chain) -> Vec<(&'static str, String)> {
    let inputs = chain.stages.iter().flat_map(|stage| stage.system.inputs.iter().zip(&stage.sources));
    let mut warnings = Vec::new();
    for (input, _) in inputs.filter(|(_, source)| **source == Source::Default) {
        let message =
            format!("{} is not given, so its default of {} is used", input.name, number::short(input.default));
        let warning = ("input-defaulted", message);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

fn to_json(chain: &Chain, traces: &[Trace], warnings: &[(&str, String)]) -> Value {
    let (mut outputs, mut memberships, mut rules) = (Map::new(), Map::new(), Vec::<f64>::new());
    let (mut activations, mut strongest) = (Map::new(), Map::new());
    for (Stage { system, engine, .. }, trace) in chain.stages.iter().zip(traces) {
        outputs.extend(
            system.names(Side::Output).zip(trace.outputs()).map(|(name, &value)| (name.to_owned(), value.into())),
        );
        for (id, input, set) in system.sets().filter(|(id, ..)| id.variable.side == Side::Input) {
            memberships.insert(set_key(input, set), engine.degree(trace, id).into());
        }
        rules.extend(trace.strengths());
        for (output, result) in system.outputs.iter().zip(FuzzyResult::all(&system.outputs, engine, trace)) {
            let keys = output.sets.iter().map(|set| set_key(output, set));
            activations.extend(keys.zip(result.activations.iter().map(|&activation| activation.into())));
            strongest.insert(output.name.clone(), result.strongest().into());
        }
    }
    let warnings: Value = warnings.iter().map(|(code, message)| json!({ "code": code, "message": message })).collect();
    json!({
        "outputs": outputs,
        "memberships": memberships,
        "rules": rules,
        "warnings": warnings,
        "activations": activations,
        "strongest": strongest,
    })
}
