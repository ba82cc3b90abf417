//! `fuzzyforge tune`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use fuzzyforge::internal::data::Variables;
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::files::{self, FileKind, ProjectCopy};
use fuzzyforge::internal::model::{System, name, number};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member, Source};
use fuzzyforge::internal::sim::{Aim, Contender, Scenario, Setup, WorldKind, load};
use fuzzyforge::internal::tune::{
    self, Budget, Candidate, DataObjective, MeasureObjective, Objective, Scope, SearchMethod, Space, Verdict,
    WorldObjective,
};

use super::table_options::{self, TableOptions};
use super::world::{self, WorldOptions};
use super::{Failure, Force, assignment, messages, within};

/// Improve the numbers of a system or a project by searching for better ones
///
/// The result is judged on cases that it was not trained on. If it is no better there, the system
/// is written unchanged. Ctrl-C stops the search and writes the best so far.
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
    /// Also move the gains that are in the scenario, and write a scenario that has them
    #[arg(long, value_name = "FILE")]
    scenario_out: Option<PathBuf>,
    /// Tune the gains of the scenario's baseline, and no system
    #[arg(long, requires = "scenario_out", conflicts_with_all = ["system", "out", "scope"])]
    baseline: bool,
    /// The measure to lower, in a world that has no score
    #[arg(long, value_name = "KEY")]
    measure: Option<String>,
    /// Keep a measure's size at or under a limit, such as overshoot=5
    #[arg(long = "limit", value_name = "KEY=MAX")]
    limits: Vec<String>,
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
    #[arg(long = "move", value_name = "WHAT", value_parser = super::choice::<Scope>())]
    scope: Option<Scope>,
    /// Candidates in each iteration. Giving it has `tune data` use the swarm where it would use least squares
    #[arg(long, value_name = "N", value_parser = within(Budget::PARTICLES))]
    particles: Option<usize>,
    /// Rounds of the search
    #[arg(long, value_name = "N", value_parser = within(Budget::ITERATIONS))]
    iterations: Option<usize>,
    /// Seeds that each candidate is trained on
    #[arg(long, value_name = "K", value_parser = within(1..=1000))]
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
        format!("  fuzzyforge tune {key} --system {system}.json --out Better.json\n")
    };
    let data = "  fuzzyforge tune data --system Tipper.json --csv tips.csv --out Fitted.json --move everything";
    format!("Examples:\n{}{data}", WorldKind::all().map(of_world).collect::<String>())
}

/// The measures that some world can reward.
fn rewards() -> clap::builder::PossibleValuesParser {
    clap::builder::PossibleValuesParser::new(WorldKind::all().flat_map(|kind| &kind.spec().tuning.rewards))
}

impl Tune {
    pub fn run(mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.find_system()?;
        self.check_call()?;
        let loaded = self.system.as_deref().map(load_sound).transpose()?;
        if let (Some(loaded), Some(system), Some(out)) = (&loaded, &self.system, &self.out)
            && loaded.project.is_some()
            && !files::paths::is_same_file(system, out)
        {
            loaded.check_copy(system, out)?;
        }
        let mut original = Arc::new(loaded.as_ref().map(|loaded| loaded.chain.clone()).unwrap_or_default());
        let (objective, scenario) = match self.goal {
            Goal::World(kind) => {
                let scenario = self.options.scenario(kind, self.system.as_slice())?;
                let setup = self.setup(&scenario, &mut original)?;
                (self.world_objective(&scenario, setup, &original)?, Some(scenario))
            }
            Goal::Data => (self.data_objective(&original)?, None),
        };
        let seed = scenario.as_ref().map_or(self.options.seed.unwrap_or(1), |scenario| scenario.seed);
        let (scope, budget) = objective.defaults(&original);
        let budget = Budget {
            particles: self.particles.unwrap_or(budget.particles),
            iterations: self.iterations.unwrap_or(budget.iterations),
        };
        let space = Space::of(original.clone(), self.scope.unwrap_or(scope), objective.as_ref());
        let moves_gains = scenario.as_ref().filter(|_| self.scenario_out.is_some());
        let own = moves_gains.map(|it| it.constants.world().own_constants());
        if let Some(own) = own.filter(|own| !own.is_empty()) {
            messages::say(format_args!(
                "note: leaving {} alone, as part of what is controlled; give a gain \"Locked\": false to have it tuned",
                name::list(own, "and")
            ));
        }
        if space.dimensions().is_empty() {
            return Err(Failure::Bad(match &self.system {
                Some(system) => format!("{}: nothing is free to move; try --move everything", system.display()),
                None => "the baseline has no gains of its own to move; make them parameters with Min and Max".into(),
            }));
        }
        // Better to hear of a bad path now than after the wait.
        let consent = self.force.consent();
        if let Some((loaded, path)) = loaded.as_ref().zip(self.out.as_ref()) {
            if loaded.project.is_some() {
                ProjectCopy { path, consent }.check(&loaded.chain)?;
            }
            files::check_result(
                path,
                if loaded.project.is_some() { FileKind::Project } else { FileKind::Preset },
                consent,
            )?;
        }
        self.scenario_out.iter().try_for_each(|path| files::check_result(path, FileKind::Scenario, consent))?;

        let progress = world::stopped_by_ctrl_c();
        let moving = name::count(space.dimensions().len(), "number");
        messages::say(match objective.method() {
            SearchMethod::LeastSquares => format!("Fitting {moving} by least squares"),
            _ => {
                let iterations = name::count(budget.iterations, "iteration");
                format!("Tuning {moving} with {} particles for {iterations}", budget.particles)
            }
        });
        let standing = world::with_bar(&progress, |bar| {
            tune::search(&space, objective.as_ref(), budget, seed, &progress, |standing| {
                if let Some(&best) = standing.history.last().filter(|best| best.is_finite()) {
                    bar.set_message(format!("best so far {}", number::short(best)));
                }
            })
        });
        if progress.is_cancelled() {
            messages::say("Stopped early, with the best so far");
        }
        let best = as_written(standing.best)?;
        // The first Ctrl-C ends only the search, so the judging has a progress of its own.
        let judgement = tune::judge(space.original(), &best, objective.as_ref(), &Progress::default())
            .expect("nothing cancels this progress");
        let is_changed = judgement.verdict != Verdict::NothingBetter;
        let kept = if is_changed { &best } else { space.original() };
        let mut written = Vec::new();
        if let Some((loaded, path)) = loaded.as_ref().zip(self.out.as_ref()) {
            match &loaded.project {
                Some(project) => ProjectCopy { path, consent }.save(project, &kept.chain)?,
                None => {
                    files::save_result(path, FileKind::Preset, kept.chain.interface().to_json().as_bytes(), consent)?
                }
            }
            written.push((if loaded.project.is_some() { "project" } else { "system" }, path));
        }
        if let Some((scenario, path)) = scenario.zip(self.scenario_out.as_ref()) {
            self.save_scenario(scenario, kept, path)?;
            written.push(("scenario", path));
        }
        writeln!(out, "{}", judgement.summary)?;
        let [before, after] = [&space.original().chain, &kept.chain]
            .map(|chain| chain.controllers().flat_map(|(_, controller)| &controller.parameters));
        for (before, after) in before.zip(after).filter(|(before, after)| before != after) {
            let [from, to] = [before, after].map(|it| number::exact(it.value.value));
            writeln!(out, "{}: {from} to {to}", after.name)?;
        }
        for (before, after) in space.original().gains.iter().zip(&kept.gains).filter(|(before, after)| before != after)
        {
            writeln!(out, "{}: {} to {}", after.key, number::exact(before.value), number::exact(after.value))?;
        }
        for (noun, path) in written {
            let what = if is_changed { format!("the tuned {noun}") } else { format!("the {noun} unchanged") };
            writeln!(out, "Wrote {what} to {}", path.display())?;
        }
        Ok(())
    }

    /// Writes the scenario with a result's gains, and with its systems in place of those they replace.
    fn save_scenario(&self, mut scenario: Scenario, result: &Candidate, path: &Path) -> Result<(), Failure> {
        result.set_gains(&mut scenario.constants);
        if let Some(out) = &self.out {
            let is_replaced =
                |source: &Source| load::chain(source).is_ok_and(|old| old.shares_an_output(&result.chain));
            scenario.systems.retain(|source| !is_replaced(source));
            scenario.systems.push(Source::File(out.clone()));
        }
        files::paths::relativize_sources(&mut scenario.systems, path);
        Ok(files::save_result(path, FileKind::Scenario, scenario.write().as_bytes(), self.force.consent())?)
    }

    /// Takes the design that `--scenario` names as the system, unless another is given or none is needed.
    fn find_system(&mut self) -> Result<(), Failure> {
        if self.system.is_none() && !self.baseline {
            let design = if let Goal::World(kind) = self.goal { self.options.design(kind)? } else { None };
            let lacking = || Failure::Usage("--system is needed, unless --scenario is a design with a preview".into());
            self.system = Some(design.ok_or_else(lacking)?);
        }
        Ok(())
    }

    /// Refuses options that do not go together, before any file is read.
    fn check_call(&self) -> Result<(), Failure> {
        self.out.iter().chain(&self.scenario_out).try_for_each(|path| super::require_json_name(path))?;
        let file = |path: &Option<PathBuf>| path.as_deref().map(files::paths::normalized);
        if self.scenario_out.is_some() && [&self.out, &self.system].map(file).contains(&file(&self.scenario_out)) {
            return Err(Failure::Usage("--scenario-out would overwrite the system; give it a name of its own".into()));
        }
        let can_reward = |kind: WorldKind| self.patterns.iter().all(|it| kind.spec().tuning.rewards.contains(it));
        let is_rewardable = matches!(self.goal, Goal::World(kind) if can_reward(kind));
        let takes_aims = |kind: WorldKind| Aim::stock(kind.spec()).is_some();
        let is_aimed = matches!(self.goal, Goal::World(kind) if takes_aims(kind));
        let (is_data, worlds) = (self.goal == Goal::Data, &*world::calls("tune", |_| true));
        let (rewarding, aiming) = (&*world::calls("tune", can_reward), &*world::calls("tune", takes_aims));
        let misplaced = [
            (!is_aimed && self.baseline, "--baseline", aiming),
            (!is_aimed && self.scenario_out.is_some(), "--scenario-out", aiming),
            (!is_aimed && self.measure.is_some(), "--measure", aiming),
            (!is_aimed && !self.limits.is_empty(), "--limit", aiming),
            (!is_rewardable && !self.patterns.is_empty(), "--pattern", rewarding),
            (!is_data && self.csv.is_some(), "--csv", "`tune data`"),
            (is_data && self.options.scenario.is_some(), "--scenario", worlds),
            (is_data && !self.options.settings.is_empty(), "--set", worlds),
            (is_data && self.runs.is_some(), "--runs", worlds),
        ];
        let first = misplaced.into_iter().find(|(is_misplaced, ..)| *is_misplaced);
        first.map_or(Ok(()), |(_, option, goals)| Err(Failure::Usage(format!("{option} goes with {goals}"))))
    }

    fn data_objective(&self, original: &Chain) -> Result<Box<dyn Objective>, Failure> {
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
        Ok(Box::new(objective))
    }

    /// The scenario with `original` in it, which gets the controller and the gains that it runs with there.
    fn setup(&self, scenario: &Scenario, original: &mut Arc<Chain>) -> Result<Setup, Failure> {
        let mut setup = load::setup(scenario)?;
        if let Some(system) = &self.system {
            let chain = world::with_lent_controller(Chain::clone(original), &setup, system);
            *original = Arc::new(self.options.with_gains(chain)?);
            load::assign_roles(&mut setup, &[Source::File(system.clone())], std::slice::from_ref(original))?;
        }
        self.options.finish(&mut setup)?;
        Ok(setup)
    }

    fn world_objective(
        &self,
        scenario: &Scenario,
        setup: Setup,
        original: &Arc<Chain>,
    ) -> Result<Box<dyn Objective>, Failure> {
        let spec = scenario.constants.world().spec();
        let Some(stock) = Aim::stock(spec) else {
            let rewards = spec.tuning.rewards.iter().filter(|reward| self.patterns.contains(reward));
            let mut objective = WorldObjective::new(setup, original.clone(), rewards.cloned().collect(), scenario.seed);
            objective.seeds = self.runs.unwrap_or(objective.seeds);
            return Ok(Box::new(objective));
        };
        let limits = self.limits.iter().map(|text| read_limit(text)).collect::<Result<_, _>>()?;
        let aim = Aim { measure: self.measure.clone().unwrap_or(stock.measure), limits };
        let contender = if self.baseline { Contender::Baseline } else { Contender::Systems };
        let mut objective = MeasureObjective::new(&setup, contender, original.clone(), &aim, scenario.seed)
            .map_err(|why| self.options.blame(scenario.kind, [why]))?;
        objective.seeds = self.runs.unwrap_or(objective.seeds);
        objective.gains.retain(|_| self.scenario_out.is_some());
        Ok(Box::new(objective))
    }
}

/// A result as it will be read from its files, since that is what the verdict must be about.
fn as_written(result: Candidate) -> Result<Candidate, Failure> {
    let reread = |member: &Member| match System::from_bytes(member.system.to_json().as_bytes()) {
        Ok(system) => Ok(Member::new(&member.name, system)),
        Err(error) => Err(Failure::Bad(format!("the tuned {} could not be read again: {error}", member.name))),
    };
    let members = result.chain.members().iter().map(reread).collect::<Result<_, _>>()?;
    Ok(Candidate { chain: Arc::new(result.chain.with_members(members)), ..result })
}

/// Loads a system or a project, and fails if it has an error.
fn load_sound(path: &Path) -> Result<files::LoadedChain, Failure> {
    let loaded = files::load_chain(path, |system| system)?;
    messages::say_chain_faults(path, &loaded);
    if loaded.chain.is_partial() { Err(Failure::Reported) } else { Ok(loaded) }
}

/// Reads `overshoot=5`, which may also be written `overshoot<5%`.
fn read_limit(text: &str) -> Result<(String, f64), Failure> {
    let plain = text.replace("<=", "=").replace('<', "=");
    let limit =
        assignment(&plain).and_then(|(key, most)| Some((key.to_owned(), number::parse(most.trim_end_matches('%'))?)));
    let usage =
        || Failure::Usage(format!("--limit {}: write KEY=MAX, with a number that is 0 or more", name::excerpt(text)));
    limit.filter(|(_, most)| *most >= 0.0).ok_or_else(usage)
}
