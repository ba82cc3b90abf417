//! `fuzzyforge tune`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::table_options::TableOptions;
use super::world::{self, WorldOptions};
use super::{Failure, report};
use crate::data::Variables;
use crate::engine::Engine;
use crate::model::{Choice, Code, name, number};
use crate::progress::Progress;
use crate::sim::WorldKind;
use crate::sim::swarm::PATTERNS;
use crate::tune::{self, Budget, Candidate, DataObjective, Objective, Scope, Space, Verdict, WorldObjective};
use crate::{files, staging};

/// Improve a system's numbers by particle swarm optimisation
///
/// The result is judged on cases that it was not trained on. If it is no better there, the system
/// is written unchanged. Ctrl-C stops the search and writes the best so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge tune swarm --scenario fuzzy --system Dweeb.json --out Evolved.json
  fuzzyforge tune turret --system FireControl.json --out Better.json --move everything
  fuzzyforge tune data --system Tipper.json --csv tips.csv --out Fitted.json")]
pub struct Tune {
    /// What to do well at
    goal: Goal,
    /// The system to start from
    #[arg(long, value_name = "FILE")]
    system: PathBuf,
    /// Where to write the tuned system, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For `tune data`: a table with a column for each input, and for the outputs to fit
    #[arg(long, value_name = "TABLE", required_if_eq("goal", "data"))]
    csv: Option<PathBuf>,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    options: WorldOptions,
    /// Also reward this measure of the swarm
    #[arg(long = "pattern", value_name = "MEASURE", value_parser = PATTERNS)]
    patterns: Vec<String>,
    /// What may move, besides what the file marks as free or locked
    #[arg(long = "move", value_name = "WHAT")]
    scope: Option<Scope>,
    /// Candidates in each iteration
    #[arg(long, value_name = "N", value_parser = within(Budget::PARTICLES))]
    particles: Option<usize>,
    /// Rounds of the search
    #[arg(long, value_name = "N", value_parser = within(Budget::ITERATIONS))]
    iterations: Option<usize>,
    /// Seeds that each candidate is trained on
    #[arg(long, value_name = "K", value_parser = within(1..=1000))]
    runs: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Goal {
    /// The turret's score
    Turret,
    /// The dweebs' median life
    Swarm,
    /// Matching the outputs in a table
    Data,
}

impl clap::ValueEnum for Scope {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(clap::builder::PossibleValue::new(self.key().to_lowercase()).help(self.help()))
    }
}

fn within(bounds: std::ops::RangeInclusive<usize>) -> clap::builder::RangedU64ValueParser<usize> {
    (*bounds.start() as u64..=*bounds.end() as u64).into()
}

impl Tune {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        self.check_call()?;
        let loaded = files::load(&self.system)?;
        let original = Candidate { engine: Arc::new(Engine::new(&loaded.system)), system: Arc::new(loaded.system) };
        report::say_faults(&self.system, &original.system, original.engine.diagnostics().iter().chain(&loaded.remarks));
        if original.engine.is_partial() {
            return Err(Failure::Reported);
        }
        let (objective, seed) = match self.goal {
            Goal::Turret => self.world_objective(WorldKind::Turret, &original)?,
            Goal::Swarm => self.world_objective(WorldKind::Swarm, &original)?,
            Goal::Data => self.data_objective(&original)?,
        };
        let (scope, budget) = objective.defaults(&original.system);
        let budget = Budget {
            particles: self.particles.unwrap_or(budget.particles),
            iterations: self.iterations.unwrap_or(budget.iterations),
        };
        let space = Space::new(original.clone(), self.scope.unwrap_or(scope));
        if space.parameters().is_empty() {
            return Err(Failure::Bad(format!(
                "{}: nothing is free to move; try --move everything",
                self.system.display()
            )));
        }
        // Better to hear of a bad path now than after the wait.
        files::check_writable(&self.out)?;
        for loss in loaded.remarks.iter().filter(|remark| remark.code == Code::NotKept) {
            report::say(report::render(&self.system, &original.system, loss));
        }

        let progress = Arc::new(Progress::default());
        let stop = progress.clone();
        // Without the handler, Ctrl-C ends the program as usual, and no file is harmed.
        let _ = ctrlc::set_handler(move || if stop.is_cancelled() { std::process::exit(130) } else { stop.cancel() });
        let moving = name::count(space.parameters().len(), "number");
        report::say(format_args!(
            "Tuning {moving} with {} particles for {}",
            budget.particles,
            name::count(budget.iterations, "iteration")
        ));
        let outcome = world::with_bar(&progress, |bar| {
            tune::tune(&space, objective.as_ref(), budget, seed, &progress, |standing| {
                if let Some(&best) = standing.history.last() {
                    bar.set_message(format!("best so far {}", number::short(best)));
                }
            })
        });
        if progress.is_cancelled() {
            report::say("Stopped early, with the best so far");
        }
        let (kept, what) = if outcome.verdict == Verdict::NothingBetter {
            (&original, "the system unchanged")
        } else {
            (&outcome.standing.best, "the tuned system")
        };
        files::save_preset(&self.out, &kept.system.to_json())?;
        Ok(writeln!(out, "{}\nWrote {what} to {}", outcome.summary, self.out.display())?)
    }

    /// Refuses options that do not go together, before any file is read.
    fn check_call(&self) -> Result<(), Failure> {
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Err(Failure::Usage(format!("{}: the name must end in .json", self.out.display())));
        }
        let (is_data, worlds) = (self.goal == Goal::Data, "`tune turret` or `tune swarm`");
        let misplaced = [
            (self.goal != Goal::Swarm && !self.patterns.is_empty(), "--pattern", "`tune swarm`"),
            (!is_data && self.csv.is_some(), "--csv", "`tune data`"),
            (is_data && self.options.scenario.is_some(), "--scenario", worlds),
            (is_data && !self.options.settings.is_empty(), "--set", worlds),
            (is_data && self.runs.is_some(), "--runs", worlds),
        ];
        let first = misplaced.into_iter().find(|(is_misplaced, ..)| *is_misplaced);
        first.map_or(Ok(()), |(_, option, goals)| Err(Failure::Usage(format!("{option} goes with {goals}"))))
    }

    fn data_objective(&self, original: &Candidate) -> Result<(Box<dyn Objective>, u64), Failure> {
        let path = self.csv.as_ref().expect("clap requires a table for this goal");
        let data = self.table.load(path, &Variables::of(&original.system))?;
        let seed = self.options.seed.unwrap_or(1);
        let objective = DataObjective::new(&data, &original.system, seed)
            .map_err(|why| Failure::Bad(format!("{}: {why}", path.display())))?;
        Ok((Box::new(objective), seed))
    }

    fn world_objective(&self, kind: WorldKind, original: &Candidate) -> Result<(Box<dyn Objective>, u64), Failure> {
        let scenario = self.options.scenario(kind)?;
        let mut setup = staging::stage(&scenario)?;
        let role = staging::cast(&mut setup, original.system.as_ref().clone(), &self.system)?;
        let patterns = PATTERNS.into_iter().filter(|pattern| self.patterns.iter().any(|wanted| wanted == pattern));
        let mut objective = WorldObjective::new(setup, role, patterns.collect(), scenario.seed);
        objective.seeds = self.runs.unwrap_or(objective.seeds);
        Ok((Box::new(objective), scenario.seed))
    }
}
