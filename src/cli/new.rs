//! `fuzzyforge new`.

use std::io::Write;
use std::path::PathBuf;

use fuzzyforge::internal::control::{self, Loop, OperatingPoint, Structure, Wiring};
use fuzzyforge::internal::files::{self, FileKind};
use fuzzyforge::internal::model::{Choice, Range, name, number};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member};

use super::{Failure, Force, messages};

/// Make a new design that is ready to run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    Controller(NewController),
}

const EXAMPLES: &str = "\
Examples:
  fuzzyforge new controller --plant \"2.5 exp(-8s) / (60s + 1)\" --setpoint 70 --drive 0:100 --out Heater.json
  fuzzyforge new controller --plant \"-0.02 / s\" --rest 1.2 --rest-drive 40 --setpoint 0.8 --drive 0:100 --load 10 --out Sump.json";

/// A fuzzy controller for a plant, with its gains, its preview and a PID to compare with
///
/// All numbers are in the plant's own units, and times are in seconds.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct NewController {
    /// The transfer function from the drive to the controlled value
    #[arg(long, value_name = "TF", allow_hyphen_values = true)]
    plant: String,
    /// The value to reach. Give it again for each further step
    #[arg(long = "setpoint", value_name = "R", required = true, allow_hyphen_values = true, value_parser = value)]
    setpoints: Vec<f64>,
    /// The least and the most that the drive can be
    #[arg(long, value_name = "LOW:HIGH", allow_hyphen_values = true, value_parser = limits)]
    drive: Range,
    /// Where to write the design, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What is built around the rules [default: pid, or what --system seems to be]
    #[arg(long, value_parser = super::choice::<Structure>(), ignore_case = true)]
    structure: Option<Structure>,
    /// The time between the controller's updates [default: proposed from the plant]
    #[arg(long, value_name = "H", allow_hyphen_values = true, value_parser = positive)]
    step: Option<f64>,
    /// Add a step of this size to the plant's input, after the last setpoint
    #[arg(long, value_name = "L", allow_hyphen_values = true, value_parser = value)]
    load: Option<f64>,
    /// Add noise with this standard deviation to the measurement
    #[arg(long, value_name = "SIGMA", allow_hyphen_values = true, value_parser = not_negative)]
    noise: Option<f64>,
    /// How many sets each variable has: 3, 5 or 7
    #[arg(long, value_name = "N", default_value_t = control::DEFAULT_SET_COUNT, value_parser = set_count, conflicts_with = "system")]
    sets: usize,
    /// The controlled value before the run
    #[arg(long, value_name = "VALUE", default_value = "0", allow_hyphen_values = true, value_parser = value)]
    rest: f64,
    /// The drive that keeps the plant at --rest
    #[arg(long, value_name = "VALUE", default_value = "0", allow_hyphen_values = true, value_parser = value)]
    rest_drive: f64,
    /// The unit of the controlled value
    #[arg(long, value_name = "TEXT")]
    unit: Option<String>,
    /// The unit of the drive
    #[arg(long, value_name = "TEXT")]
    drive_unit: Option<String>,
    /// Use this system's sets and rules, such as those of a .fis file
    #[arg(long, value_name = "FILE")]
    system: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

fn value(text: &str) -> Result<f64, String> {
    let value = number::parse_in(text, number::Mark::Unknown).ok().filter(|value| value.is_finite());
    value.ok_or_else(|| "write a number such as 1.5, with no unit".into())
}

fn positive(text: &str) -> Result<f64, String> {
    value(text).and_then(|value| if value > 0.0 { Ok(value) } else { Err("it must be above 0".into()) })
}

fn not_negative(text: &str) -> Result<f64, String> {
    value(text).and_then(|value| if value >= 0.0 { Ok(value) } else { Err("it cannot be below 0".into()) })
}

fn limits(text: &str) -> Result<Range, String> {
    let (low, high) = text.split_once(':').ok_or("write both limits, as in 0:100")?;
    Some(Range::new(value(low)?, value(high)?))
        .filter(|it| it.is_sound())
        .ok_or_else(|| "LOW must be below HIGH".into())
}

fn set_count(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|count| control::SET_COUNTS.contains(count));
    count.ok_or_else(|| format!("use {}", name::list(control::SET_COUNTS.map(|count| count.to_string()), "or")))
}

impl New {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Kind::Controller(controller) = self.kind;
        controller.run(out)
    }
}

impl NewController {
    fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        super::require_json_name(&self.out)?;
        files::check_result(&self.out, FileKind::Preset, self.force.consent())?;
        let chain = self.chain()?;
        let guessed = Wiring::guess(&chain);
        let structure = self.structure.or(guessed.structure).unwrap_or_default();
        let wiring = guessed.with_structure(structure, &chain);
        let description = Loop {
            rest: OperatingPoint { output: self.rest, drive: self.rest_drive },
            setpoints: self.setpoints.clone(),
            unit: self.unit.clone().unwrap_or_default(),
            drive_unit: self.drive_unit.clone().unwrap_or_default(),
            step: self.step,
            load: self.load,
            noise: self.noise,
            ..Loop::new(&self.plant, 0.0, self.drive)
        };
        let made = control::make(&chain, &wiring, &description, None, &Progress::default());
        let made = made.expect("nothing cancels this progress").map_err(Failure::Bad)?;
        if let Some(shortfall) = made.shortfall {
            return Err(Failure::Bad(format!("{shortfall}; try another --structure")));
        }
        let system = made.applied_to(chain.interface().as_ref().clone());
        files::save_result(&self.out, FileKind::Preset, system.to_json().as_bytes(), self.force.consent())?;

        let (rules, step) = (name::count(system.rules.len(), "rule"), number::short(made.step()));
        writeln!(out, "{} with {rules}, updated every {step} s", structure.caption())?;
        if self.system.is_some() {
            let lower = |caption: &str| caption[..1].to_lowercase() + &caption[1..];
            for (input, feed) in system.inputs.iter().zip(&wiring.feeds) {
                writeln!(out, "{} gets {}", input.name, lower(feed.caption()))?;
            }
            for (output, purpose) in system.outputs.iter().zip(&wiring.uses) {
                writeln!(out, "{} sets {}", output.name, lower(purpose.caption()))?;
            }
        }
        let gains = system.parameters().iter().filter(|it| it.value.bounds.is_some());
        writeln!(out, "{}", name::values(gains.map(|it| (&it.name, it.value.value))))?;
        writeln!(out, "Wrote the design and its preview to {}", self.out.display())?;
        Ok(())
    }

    /// The user's own system, or else a new one.
    fn chain(&self) -> Result<Chain, Failure> {
        let Some(path) = &self.system else {
            let system = control::new_system(self.structure.unwrap_or_default(), self.sets);
            return Ok(Member::new(files::system_name(&self.out), system).into());
        };
        let loaded = files::load_chain(path, |system| system)?;
        messages::say_remarks(path, &loaded);
        if loaded.project.is_some() {
            return Err(Failure::Bad(format!(
                "{}: this is a project; put it into a loop in the editor",
                path.display()
            )));
        }
        Ok(loaded.chain)
    }
}
