//! `fuzzyforge identify`.

use std::io::{self, Write};
use std::path::PathBuf;

use fuzzyforge::internal::data::{Log, Problem};
use fuzzyforge::internal::figure::{Figure, ImageFormat};
use fuzzyforge::internal::files;
use fuzzyforge::internal::identify::{Fit, LogColumns, ModelKind, Signal};
use fuzzyforge::internal::model::{Choice, name, number};
use fuzzyforge::internal::progress::Progress;
use serde_json::json;

use super::table_options::{self, ReadingOptions};
use super::{Failure, messages, plot};

/// Fit a plant to a logged input and output
///
/// The model is of the first or second order, or an integrator, and has a dead time. The simplest that
/// is about as good as the best is given, with a warning for whatever the log leaves open. Its times
/// are in seconds.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    /// A table with a heading on each column
    #[arg(value_name = "LOG")]
    csv: PathBuf,
    /// The column of clock times or numbers. Numbers are seconds unless the heading has a unit, as time_ms has
    #[arg(long, value_name = "COLUMN")]
    time: String,
    /// The column of what drives the plant, such as a heater's power
    #[arg(long, value_name = "COLUMN")]
    input: String,
    /// The column of what is measured, such as a temperature
    #[arg(long, value_name = "COLUMN")]
    output: String,
    /// Fit only this kind of model [default: the simplest that fits]
    #[arg(long, value_name = "KIND", value_parser = super::choice::<ModelKind>())]
    model: Option<ModelKind>,
    /// Draw the fit over the data, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    figure: Option<PathBuf>,
    #[command(flatten)]
    force: super::Force,
    /// Print the fit as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: ReadingOptions,
}

const EXAMPLES: &str = "\
Examples:
  fuzzyforge identify oven.csv --time Time --input Heater --output Temperature
  fuzzyforge identify motor.csv --time time_ms --input PWM --output RPM --figure fit.png --json";

impl Identify {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let format = self.figure.as_deref().map(|path| super::format_of(path, ImageFormat::extension)).transpose()?;
        let fit = self.fit(&files::read(&self.csv)?);
        let fit = fit.map_err(|problem| Failure::Bad(table_options::describe(&self.csv, &problem)))?;
        fit.series.notes.iter().for_each(|note| table_options::warn(&self.csv, note));
        for doubt in &fit.doubts {
            messages::say(format_args!("warning: {}: {}", self.csv.display(), doubt.message));
        }
        if let Some((path, format)) = self.figure.as_deref().zip(format) {
            plot::save(&Figure::log_fit(&fit), path, format, self.force)?;
        }
        Ok(if self.json { writeln!(out, "{:#}", as_json(&fit)) } else { describe(out, &fit) }?)
    }

    fn fit(&self, bytes: &[u8]) -> Result<Fit, Problem> {
        let log = Log::read(bytes, &[&self.time, &self.input, &self.output], &self.table.read_options())?;
        log.notes.iter().for_each(|note| table_options::warn(&self.csv, note));
        let [time, input, output] = [&self.time, &self.input, &self.output].map(|heading| log.find(heading));
        Fit::of(&log, LogColumns { time: time?, input: input?, output: output? }, self.model, &Progress::default())
    }
}

fn describe(out: &mut impl Write, fit: &Fit) -> io::Result<()> {
    let (input, output) = (&fit.series.input, &fit.series.output);
    let [rms, noise] = [fit.rms, fit.noise].map(|size| output.amount(number::significant(size, 3)));
    writeln!(out, "{}", fit.in_words())?;
    let function = fit.plant();
    writeln!(out, "  Plant      {function}")?;
    let (level, drive) = (output.amount(fit.rest_output), input.amount(fit.rest_input));
    writeln!(out, "  At rest    {} {level}, with {} {drive}", output.name, input.name)?;
    writeln!(out, "  RMS error  {rms} over {}; the noise is {noise}", name::count(fit.series.times.len(), "row"))?;
    if fit.is_meaningless() {
        return writeln!(out, "Do not design a controller for this model.");
    }
    let limits = fit.proposed_drive();
    let [rest, rest_drive, setpoint, low, high] =
        [fit.rest_output, fit.rest_input, fit.proposed_setpoint(), limits.min, limits.max].map(number::exact);
    writeln!(out, "To design a controller, with your own setpoint and limits:")?;
    let units = unit_option("--unit", &output.unit) + &unit_option("--drive-unit", &input.unit);
    writeln!(
        out,
        "fuzzyforge new controller --plant \"{function}\" --rest {rest} --rest-drive {rest_drive} \
         --setpoint {setpoint} --drive {low}:{high}{units} --out Controller.json"
    )
}

/// The option that gives a unit, unless there is none or a shell could take part of it for something else.
fn unit_option(option: &str, unit: &str) -> String {
    let is_plain = !unit.is_empty() && unit.chars().all(|c| c.is_alphanumeric() || "°%/ ".contains(c));
    if is_plain { format!(" {option} \"{unit}\"") } else { String::new() }
}

fn as_json(fit: &Fit) -> serde_json::Value {
    let (model, series, uncertainty, function) = (&fit.model, &fit.series, fit.uncertainty, fit.plant());
    let signal = |it: &Signal| json!({ "name": it.name, "unit": it.unit, "min": it.range.min, "max": it.range.max });
    json!({
        "model": model.kind.key().to_lowercase(),
        "gain": model.gain,
        "time_constants": model.time_constants,
        "delay": model.delay,
        "integrator": model.kind.integrates(),
        "damping": model.damping,
        "natural_frequency": model.natural_frequency(),
        "rms": fit.rms,
        "plant": function,
        "rest_output": fit.rest_output,
        "rest_input": fit.rest_input,
        "noise": fit.noise,
        "rows": series.times.len(),
        "row_step": number::significant(series.row_step, 6),
        "input": signal(&series.input),
        "output": signal(&series.output),
        "uncertainty": { "gain": uncertainty.gain, "time_constant": uncertainty.time_constant, "delay": uncertainty.delay },
        "doubts": Vec::from_iter(fit.doubts.iter().map(|it| json!({ "kind": it.kind, "message": it.message }))),
    })
}
