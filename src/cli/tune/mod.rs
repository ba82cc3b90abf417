//! `fuzzyforge tune`.

mod goals;
mod outputs;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use fuzzyforge::internal::data::Variables;
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::files;
use fuzzyforge::internal::model::{name, number};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Source};
use fuzzyforge::internal::sim::{Aim, Contender, Moving, Scenario, Setup, WorldKind, load};
use fuzzyforge::internal::tune::{
    self, Budget, DataObjective, Judgement, MeasureObjective, Objective, Scope, SearchMethod, Standing, Task,
    WinsObjective, WorldObjective,
};

use super::table_options::{self, TableOptions};
use super::world::{self, WorldOptions};
use super::{Failure, Force, messages, within};
use goals::GoalOptions;
use outputs::Outputs;

/// Improve the numbers of a system or a project by searching for better ones
///
/// The result is judged on cases that it was not trained on. If it is no better there, the system
/// is written unchanged. Ctrl-C stops the search and writes the best so far.
///
/// A swarm's bully is tuned to shorten the dweebs' lives. To tune against an opponent of your own, name
/// it in the Systems of a scenario file.
///
/// A plant's PID is tuned alongside, and both keep a gain margin and a calm drive. The goals that
/// the scenario has are the defaults, and a design's own preview gets the PID's gains and the goals.
#[derive(clap::Args)]
#[command(after_help = examples())]
pub struct Tune {
    /// What to do well at
    goal: Goal,
    /// The system or project to start from [default: the design that --scenario names]
    #[arg(long, value_name = "FILE", required_unless_present_any = ["baseline", "scenario"])]
    system: Option<PathBuf>,
    /// Where to write the result, as JSON. A project's systems go into a folder of the same name
    #[arg(long, value_name = "FILE", required_unless_present = "baseline")]
    out: Option<PathBuf>,
    /// Also move the gains that are in the scenario, and write a scenario that has them and the goals
    #[arg(long, value_name = "FILE")]
    scenario_out: Option<PathBuf>,
    /// Tune only the gains of the scenario's baseline, such as its PID
    #[arg(long, conflicts_with = "scope")]
    baseline: bool,
    #[command(flatten)]
    goals: GoalOptions,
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
    /// Aim at winning this share of the fights, such as 40%, or with `most` at the best score [default: the scenario's
    /// share, or else most]
    #[arg(long, visible_alias = "win-rate", value_name = "SHARE", value_parser = wins)]
    wins: Option<Wins>,
    /// What may move, besides what the file marks as free or locked
    #[arg(long = "move", value_name = "WHAT", value_parser = super::choice::<Scope>())]
    scope: Option<Scope>,
    /// Candidates in each iteration. Giving it has `tune data` use the swarm where it would use least squares
    #[arg(long, value_name = "N", value_parser = within(Budget::PARTICLES))]
    particles: Option<usize>,
    /// Rounds of the search
    #[arg(long, value_name = "N", value_parser = within(Budget::ITERATIONS))]
    iterations: Option<usize>,
    /// Seeds that each candidate is trained on
    #[arg(long, value_name = "K", value_parser = within(1..=2000))]
    runs: Option<usize>,
    #[command(flatten)]
    force: Force,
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
        let (key, system) = (&kind.spec().key, world::example_system(kind));
        let wins = if kind.spec().tuning.counts_wins { " --wins 40%" } else { "" };
        format!("  fuzzyforge tune {key} --system {system}.json --out Better.json{wins}\n")
    };
    let data = "  fuzzyforge tune data --system Tipper.json --csv tips.csv --out Fitted.json --move everything";
    format!("Examples:\n{}{data}", WorldKind::all().map(of_world).collect::<String>())
}

/// How many of a world's runs to aim at winning.
#[derive(Clone, Copy)]
enum Wins {
    Share(f64),
    Most,
}

/// Reads `40%`, `0.4` or `most`.
fn wins(text: &str) -> Result<Wins, String> {
    let (digits, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    match number::parse_in(digits, number::Mark::Unknown).map(|value| value / whole) {
        Ok(share) if (0.0..=1.0).contains(&share) => Ok(Wins::Share(share)),
        _ if text.eq_ignore_ascii_case("most") => Ok(Wins::Most),
        _ => Err("write a share from 0 to 1 or from 0% to 100%, or `most`".into()),
    }
}

/// The measures that some world can reward.
fn rewards() -> clap::builder::PossibleValuesParser {
    clap::builder::PossibleValuesParser::new(WorldKind::all().flat_map(|kind| &kind.spec().tuning.rewards))
}

impl Tune {
    pub fn run(mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.check_call()?;
        let has_own_preview = self.find_design()?;
        let loaded = self.system.as_deref().map(load_sound).transpose()?;
        if let (Some(loaded), Some(system), Some(out)) = (&loaded, &self.system, &self.out)
            && loaded.project.is_some()
            && !files::paths::is_same_file(system, out)
        {
            loaded.check_copy(system, out)?;
        }
        let mut scenario = match self.goal {
            Goal::World(kind) => Some(self.scenario(kind)?),
            Goal::Data => None,
        };
        let outputs = Outputs {
            design: loaded.as_ref().zip(self.out.as_deref()),
            has_own_preview,
            scenario: self.scenario_out.as_deref(),
            consent: self.force.consent(),
        };
        let mut design = Arc::new(loaded.as_ref().map(|loaded| loaded.chain.clone()).unwrap_or_default());
        let (task, budget) = self.task(scenario.as_ref(), &mut design, outputs.keep_the_scenario())?;
        outputs.check()?;

        let seed = scenario.as_ref().map_or(self.options.seed.unwrap_or(1), |scenario| scenario.seed);
        let Judgement { summary, remarks, result, .. } = search_and_judge(&task, budget, seed)?;
        scenario.iter_mut().for_each(|scenario| result.set_gains(&mut scenario.constants));
        outputs.save(if self.baseline { &design } else { &result.chain }, scenario.as_ref())?;

        let original = task.original();
        std::iter::once(summary).chain(remarks).try_for_each(|line| writeln!(out, "{line}"))?;
        for (before, after) in original.all_gains().zip(result.all_gains()).filter(|(before, after)| before != after) {
            writeln!(out, "{}: {} to {}", after.key, number::exact(before.value), number::exact(after.value))?;
        }
        if result.gains != original.gains && !outputs.keep_the_scenario() {
            let gains = name::list(task.baseline_gains.iter().map(|gain| &gain.key), "and");
            messages::say(format_args!("note: to keep the tuned {gains}, write the scenario with --scenario-out"));
        }
        outputs.tell(&original, &result, out)
    }

    /// Takes the system from `--scenario` if that names a design, and tells whether a design is tuned for a measure in
    /// its own preview.
    fn find_design(&mut self) -> Result<bool, Failure> {
        let mut has_own_preview = false;
        if let Goal::World(kind) = self.goal {
            let named = self.options.design(kind)?;
            if self.system.is_none() && self.out.is_some() {
                self.system.clone_from(&named);
            }
            let is_own = |system: &Path| match &self.options.scenario {
                Some(_) => named.is_some_and(|named| files::paths::is_same_file(&named, system)),
                None => load::has_preview_in(system, kind),
            };
            has_own_preview = Aim::stock(kind.spec()).is_some() && self.system.as_deref().is_some_and(is_own);
        }
        let is_written = self.out.is_some() || self.scenario_out.is_some();
        let has_design = self.out.is_some() || self.system.is_some();
        let scenario_out = self.scenario_out.as_deref().map(files::paths::normalized);
        let is_overwritten = |path: &PathBuf| Some(files::paths::normalized(path)) == scenario_out;
        Err(Failure::Usage(String::from(match self.baseline {
            _ if self.out.iter().chain(&self.system).any(is_overwritten) => {
                "--scenario-out would overwrite the system; give it a name of its own"
            }
            true if !is_written || (has_design && !has_own_preview) => {
                "--baseline writes --scenario-out; only a design's own preview takes --system or --out with it"
            }
            false if self.system.is_none() => "name the system to tune with --system, since the scenario is no design",
            _ => return Ok(has_own_preview),
        })))
    }

    /// The scenario, with the goals that the options give.
    fn scenario(&mut self, kind: WorldKind) -> Result<Scenario, Failure> {
        let mut scenario = self.options.scenario(kind, self.system.as_slice())?;
        let blame = |why| self.options.blame(kind, [why]);
        self.goals.lay_over(&mut scenario.goals, scenario.constants.world().spec(), blame)?;
        scenario.goals.moving = self.scope.map(Moving::from).or(scenario.goals.moving);
        Ok(scenario)
    }

    /// What to search, and for how long. `design` gets the controller and the gains that it runs with in the scenario.
    fn task(
        &self,
        scenario: Option<&Scenario>,
        design: &mut Arc<Chain>,
        keeps_scenario: bool,
    ) -> Result<(Task, Budget), Failure> {
        let setup = scenario.map(|scenario| self.setup(scenario, design)).transpose()?;
        let tuned = if self.baseline { Arc::default() } else { design.clone() };
        let objective = match scenario.zip(setup) {
            Some((scenario, setup)) => self.world_objective(scenario, setup, &tuned, keeps_scenario)?,
            None => self.data_objective(&tuned)?,
        };
        let (scope, budget) = objective.defaults(&tuned);
        let budget = Budget {
            particles: self.particles.unwrap_or(budget.particles),
            iterations: self.iterations.unwrap_or(budget.iterations),
        };
        let stored = scenario.and_then(|scenario| scenario.goals.moving).filter(|_| !self.baseline);
        let task = Task::new(tuned, stored.unwrap_or(self.scope.unwrap_or(scope).into()), objective);
        let own = scenario.filter(|_| keeps_scenario).map(|it| it.constants.world().own_constants());
        if let Some(own) = own.filter(|own| !own.is_empty()) {
            messages::say(format_args!(
                "note: leaving {} alone, as part of what is controlled; give a gain \"Locked\": false to have it tuned",
                name::list(own, "and")
            ));
        }
        if task.space.dimensions().is_empty() {
            return Err(Failure::Bad(match self.system.as_ref().filter(|_| !self.baseline) {
                Some(system) => format!("{}: nothing is free to move; try --move everything", system.display()),
                None => "the baseline has no gains of its own to move; make them parameters with Min and Max".into(),
            }));
        }
        Ok((task, budget))
    }

    /// Refuses options that do not go together, before any file is read.
    fn check_call(&self) -> Result<(), Failure> {
        self.out.iter().chain(&self.scenario_out).try_for_each(|path| super::require_json_name(path))?;
        let can_reward = |kind: WorldKind| self.patterns.iter().all(|it| kind.spec().tuning.rewards.contains(it));
        let is_rewardable = matches!(self.goal, Goal::World(kind) if can_reward(kind));
        let takes_aims = |kind: WorldKind| Aim::stock(kind.spec()).is_some();
        let is_aimed = matches!(self.goal, Goal::World(kind) if takes_aims(kind));
        let (is_data, worlds) = (self.goal == Goal::Data, &*world::calls("tune", |_| true));
        let (rewarding, aiming) = (&*world::calls("tune", can_reward), &*world::calls("tune", takes_aims));
        let counts_wins = |kind: WorldKind| kind.spec().tuning.counts_wins;
        let (is_won, winning) =
            (matches!(self.goal, Goal::World(kind) if counts_wins(kind)), &*world::calls("tune", counts_wins));
        let goal_option = self.goals.first_given();
        let misplaced = [
            (!is_aimed && self.baseline, "--baseline", aiming),
            (!is_aimed && self.scenario_out.is_some(), "--scenario-out", aiming),
            (!is_aimed && goal_option.is_some(), goal_option.unwrap_or_default(), aiming),
            (!is_rewardable && !self.patterns.is_empty(), "--pattern", rewarding),
            (!is_won && self.wins.is_some(), "--wins", winning),
            (!is_data && self.csv.is_some(), "--csv", "`tune data`"),
            (is_data && self.options.scenario.is_some(), "--scenario", worlds),
            (is_data && !self.options.settings.is_empty(), "--set", worlds),
            (is_data && self.runs.is_some(), "--runs", worlds),
        ];
        let first = misplaced.into_iter().find(|(is_misplaced, ..)| *is_misplaced);
        first.map_or(Ok(()), |(_, option, goals)| Err(Failure::Usage(format!("{option} goes with {goals}"))))
    }

    fn data_objective(&self, original: &Chain) -> Result<Arc<dyn Objective>, Failure> {
        let path = self.csv.as_ref().expect("clap requires a table for this goal");
        let design = Design::of(original);
        let data = self.table.load(path, &Variables::of_design(&design))?;
        if let Some(note) = data.disagreement_on_time(&design) {
            // Gains that are fitted at the wrong rate are wrong, however well they fit.
            if self.table.dt.is_none() {
                return Err(Failure::Bad(format!(
                    "{}; say with --dt how far apart they are",
                    table_options::describe(path, &note)
                )));
            }
            table_options::warn(path, &note);
        }
        let seed = self.options.seed.unwrap_or(1);
        let mut objective = DataObjective::new(&data, original, seed)
            .map_err(|why| Failure::Bad(format!("{}: {why}", path.display())))?;
        if self.particles.is_some() {
            objective.method = SearchMethod::Particles;
        }
        Ok(Arc::new(objective))
    }

    /// The scenario with `original` in it, which gets the controller and the gains that it runs with there.
    fn setup(&self, scenario: &Scenario, original: &mut Arc<Chain>) -> Result<Setup, Failure> {
        let mut setup = load::setup(scenario)?;
        if let Some(system) = &self.system {
            let chain = world::with_lent_controller(Chain::clone(original), &setup, system);
            *original = Arc::new(self.options.with_gains(chain)?);
            load::assign_roles(&mut setup, &[Source::File(system.clone())], std::slice::from_ref(original))?;
            load::wire_as_previewed(&mut setup, original);
        }
        self.options.finish(&mut setup)?;
        Ok(setup)
    }

    fn world_objective(
        &self,
        scenario: &Scenario,
        setup: Setup,
        original: &Arc<Chain>,
        keeps_scenario: bool,
    ) -> Result<Arc<dyn Objective>, Failure> {
        let spec = scenario.constants.world().spec();
        if let Some(fault) = setup.start(scenario.seed).faults().first().filter(|_| spec.has_open_role()) {
            return Err(self.options.blame(scenario.kind, [fault]));
        }
        if let Some(Wins::Share(wanted)) = self.wins.or(scenario.goals.wins.map(Wins::Share)) {
            let mut objective = WinsObjective::new(setup, original.clone(), wanted, scenario.seed);
            objective.seeds = self.runs.unwrap_or(objective.seeds);
            return Ok(Arc::new(objective));
        }
        if Aim::stock(spec).is_none() {
            let rewards = spec.tuning.rewards.iter().filter(|reward| self.patterns.contains(reward));
            let mut objective = WorldObjective::new(setup, original.clone(), rewards.cloned().collect(), scenario.seed);
            objective.seeds = self.runs.unwrap_or(objective.seeds);
            return Ok(Arc::new(objective));
        }
        let contender = if self.baseline { Contender::Baseline } else { Contender::Systems };
        let mut objective = MeasureObjective::new(&setup, contender, original.clone(), &scenario.goals, scenario.seed)
            .map_err(|why| self.options.blame(scenario.kind, [why]))?;
        objective.seeds = self.runs.unwrap_or(objective.seeds);
        objective.gains.retain(|_| keeps_scenario);
        Ok(Arc::new(objective))
    }
}

/// Runs a task behind a progress bar, and judges its best as that will be written.
fn search_and_judge(task: &Task, budget: Budget, seed: u64) -> Result<Judgement, Failure> {
    let progress = world::stopped_by_ctrl_c();
    let moving = name::count(task.space.dimensions().len(), "number");
    let baseline = task.objective.baseline(task.space.original()).filter(|_| !task.baseline_gains.is_empty());
    let alongside = baseline.map(|it| format!(", and the {}'s gains", it.name)).unwrap_or_default();
    messages::say(match task.objective.method() {
        SearchMethod::LeastSquares => format!("Fitting {moving} by least squares"),
        _ => {
            let iterations = name::count(budget.iterations, "iteration");
            format!("Tuning {moving} with {} particles for {iterations}{alongside}", budget.particles)
        }
    });
    let standing = world::with_bar(&progress, |bar| {
        task.run(budget, seed, &progress, |standing| {
            if let Some(&best) = standing.history.last().filter(|best| best.is_finite()) {
                bar.set_message(format!("best so far {}", number::short(best)));
            }
        })
    });
    if progress.is_cancelled() {
        messages::say("Stopped early, with the best so far");
    }
    let found = Standing { best: outputs::as_written(standing.best)?, ..standing };
    // The first Ctrl-C ends only the search, so the judging has a progress of its own.
    let judgement = tune::judge(&task.original(), &found, task.objective.as_ref(), &Progress::default());
    Ok(judgement.expect("nothing cancels this progress"))
}

/// Loads a system or a project, and fails if it has an error.
fn load_sound(path: &Path) -> Result<files::LoadedChain, Failure> {
    let loaded = files::load_chain(path, |system| system)?;
    messages::say_chain_faults(path, &loaded);
    if loaded.chain.is_partial() { Err(Failure::Reported) } else { Ok(loaded) }
}
