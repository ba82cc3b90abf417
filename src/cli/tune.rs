//! `fuzzyforge tune`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::table_options::TableOptions;
use super::world::{self, WorldOptions};
use super::{Failure, report};
use crate::data::Variables;
use crate::files;
use crate::model::{Choice, Code, name, number};
use crate::progress::Progress;
use crate::project::{Chain, Source};
use crate::sim::{WorldKind, load};
use crate::tune::{self, Budget, DataObjective, Objective, Scope, Space, Verdict, WorldObjective};

/// Improve the numbers of a system or a project by particle swarm optimisation
///
/// The result is judged on cases that it was not trained on. If it is no better there, the system
/// is written unchanged. Ctrl-C stops the search and writes the best so far.
#[derive(clap::Args)]
#[command(after_help = examples())]
pub struct Tune {
    /// What to do well at
    goal: Goal,
    /// The system or project to start from
    #[arg(long, value_name = "FILE")]
    system: PathBuf,
    /// Where to write the result, as JSON. A project's systems go into a folder of the same name
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For `tune data`: a table with a column for each input, and for the outputs to fit
    #[arg(long, value_name = "TABLE", required_if_eq("goal", "data"))]
    csv: Option<PathBuf>,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    options: WorldOptions,
    /// Also reward this measure of the world
    #[arg(long = "pattern", value_name = "MEASURE", value_parser = rewards())]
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

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    World(WorldKind),
    Data,
}

impl clap::ValueEnum for Goal {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Goal>> =
            LazyLock::new(|| WorldKind::all().map(Goal::World).chain([Goal::Data]).collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(match self {
            Self::World(kind) => clap::builder::PossibleValue::new(&kind.spec().key).help(&kind.spec().tuning.goal),
            Self::Data => clap::builder::PossibleValue::new("data").help("Matching the outputs in a table"),
        })
    }
}

fn examples() -> String {
    let of_world = |kind: WorldKind| {
        let (key, roles) = (&kind.spec().key, &kind.spec().roles);
        format!("  fuzzyforge tune {key} --system {}.json --out Better.json\n", roles[roles.len() - 1].stock.name)
    };
    let data = "  fuzzyforge tune data --system Tipper.json --csv tips.csv --out Fitted.json --move everything";
    format!("Examples:\n{}{data}", WorldKind::all().map(of_world).collect::<String>())
}

/// The measures that some world can reward.
fn rewards() -> clap::builder::PossibleValuesParser {
    clap::builder::PossibleValuesParser::new(WorldKind::all().flat_map(|kind| &kind.spec().tuning.rewards))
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
        let loaded = files::load_chain(&self.system, |system| system)?;
        report::say_chain_faults(&self.system, &loaded);
        if loaded.project.is_some() && !files::paths::is_same_file(&self.system, &self.out) {
            loaded.check_copy(&self.system, &self.out)?;
        }
        let original = Arc::new(loaded.chain);
        if original.is_partial() {
            return Err(Failure::Reported);
        }
        let (objective, seed) = match self.goal {
            Goal::World(kind) => self.world_objective(kind, &original)?,
            Goal::Data => self.data_objective(&original)?,
        };
        let (scope, budget) = objective.defaults(&original);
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
        for (member, (file, remarks)) in original.members().iter().zip(&loaded.files) {
            let losses = remarks.iter().filter(|remark| remark.code == Code::NotKept);
            losses.for_each(|loss| report::say(report::render(file, &member.system, loss)));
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
        let standing = world::with_bar(&progress, |bar| {
            tune::search(&space, objective.as_ref(), budget, seed, &progress, |standing| {
                if let Some(&best) = standing.history.last() {
                    bar.set_message(format!("best so far {}", number::short(best)));
                }
            })
        });
        if progress.is_cancelled() {
            report::say("Stopped early, with the best so far");
        }
        // The first Ctrl-C ends only the search, so the judging has a progress of its own.
        let judgement = tune::judge(&original, &standing.best, objective.as_ref(), &Progress::default())
            .expect("nothing cancels this progress");
        let noun = if loaded.project.is_some() { "project" } else { "system" };
        let (kept, what) = match judgement.verdict {
            Verdict::NothingBetter => (&original, format!("the {noun} unchanged")),
            _ => (&standing.best, format!("the tuned {noun}")),
        };
        match &loaded.project {
            Some(project) => files::save_copy(&self.out, project, kept)?,
            None => files::save_preset(&self.out, &kept.interface().to_json())?,
        }
        Ok(writeln!(out, "{}\nWrote {what} to {}", judgement.summary, self.out.display())?)
    }

    /// Refuses options that do not go together, before any file is read.
    fn check_call(&self) -> Result<(), Failure> {
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Err(Failure::Usage(format!("{}: the name must end in .json", self.out.display())));
        }
        let calls = |is_wanted: &dyn Fn(&WorldKind) -> bool| {
            name::list(WorldKind::all().filter(is_wanted).map(|kind| format!("`tune {}`", kind.spec().key)), "or")
        };
        let can_reward = |kind: &WorldKind| self.patterns.iter().all(|it| kind.spec().tuning.rewards.contains(it));
        let is_rewardable = matches!(self.goal, Goal::World(kind) if can_reward(&kind));
        let (is_data, worlds, rewarding) = (self.goal == Goal::Data, &*calls(&|_| true), &*calls(&can_reward));
        let misplaced = [
            (!is_rewardable && !self.patterns.is_empty(), "--pattern", rewarding),
            (!is_data && self.csv.is_some(), "--csv", "`tune data`"),
            (is_data && self.options.scenario.is_some(), "--scenario", worlds),
            (is_data && !self.options.settings.is_empty(), "--set", worlds),
            (is_data && self.runs.is_some(), "--runs", worlds),
        ];
        let first = misplaced.into_iter().find(|(is_misplaced, ..)| *is_misplaced);
        first.map_or(Ok(()), |(_, option, goals)| Err(Failure::Usage(format!("{option} goes with {goals}"))))
    }

    fn data_objective(&self, original: &Chain) -> Result<(Box<dyn Objective>, u64), Failure> {
        let path = self.csv.as_ref().expect("clap requires a table for this goal");
        let data = self.table.load(path, &Variables::of(original.interface()))?;
        let seed = self.options.seed.unwrap_or(1);
        let objective = DataObjective::new(&data, original.interface(), seed)
            .map_err(|why| Failure::Bad(format!("{}: {why}", path.display())))?;
        Ok((Box::new(objective), seed))
    }

    fn world_objective(&self, kind: WorldKind, original: &Arc<Chain>) -> Result<(Box<dyn Objective>, u64), Failure> {
        let scenario = self.options.scenario(kind)?;
        let mut setup = load::setup(&scenario)?;
        load::assign_roles(&mut setup, &[Source::File(self.system.clone())], std::slice::from_ref(original))?;
        let rewards = kind.spec().tuning.rewards.iter().filter(|reward| self.patterns.contains(reward));
        let mut objective = WorldObjective::new(setup, original.clone(), rewards.cloned().collect(), scenario.seed);
        objective.seeds = self.runs.unwrap_or(objective.seeds);
        Ok((Box::new(objective), scenario.seed))
    }
}
