//! The options that `sim` and `tune` share, and their progress bar.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use fuzzyforge::internal::model::{limits, name, number};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Source};
use fuzzyforge::internal::sim::scenario::MAX_SEED;
use fuzzyforge::internal::sim::{Constant, Scenario, Setup, SystemSwitch, WorldKind, load, roles};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, assignment, messages};

#[derive(clap::Args)]
pub struct WorldOptions {
    /// A built-in scenario's name, a scenario file, or a design that has a preview [default: the preview of --system]
    #[arg(long, value_name = "NAME|FILE")]
    pub scenario: Option<String>,
    /// Change one of the world's constants, or a parameter of a plant or a controller
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
    /// The first seed [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_SEED))]
    pub seed: Option<u64>,
    /// The design that a fault in a run is laid to, since no scenario was named.
    #[arg(skip)]
    blamed: Option<PathBuf>,
}

/// A parser of a world's key.
pub fn parser() -> impl TypedValueParser<Value = WorldKind> {
    super::one_of(WorldKind::all(), |kind| PossibleValue::new(&kind.spec().key).help(&kind.spec().help))
}

/// The calls of a subcommand for the worlds that pass `test`, for a message on a misplaced option.
pub fn calls(subcommand: &str, test: impl Fn(WorldKind) -> bool) -> String {
    let kinds = WorldKind::all().filter(|&kind| test(kind));
    name::list(kinds.map(|kind| format!("`{subcommand} {}`", kind.spec().key)), "or")
}

/// A system to name in a world's examples.
pub fn example_system(kind: WorldKind) -> &'static str {
    let stock = kind.spec().roles.iter().rfind(|role| !role.is_opponent).and_then(|role| role.stock.as_deref());
    stock.or(kind.examples().systems.first().map(|preset| preset.name)).unwrap_or("Mine")
}

impl WorldOptions {
    /// A failure that has its cause in the chosen scenario, with a line for each message.
    pub fn blame(&self, kind: WorldKind, messages: impl IntoIterator<Item = impl std::fmt::Display>) -> Failure {
        let design = self.blamed.as_deref().map(Path::to_string_lossy);
        let scenario = self.scenario.as_deref().or(design.as_deref()).unwrap_or(kind.examples().scenarios[0].name);
        let lines: Vec<String> = messages.into_iter().map(|message| format!("{scenario}: {message}")).collect();
        Failure::Bad(lines.join("\nerror: "))
    }

    /// The design that `--scenario` names, if it names one and not a scenario. It is the system unless another is given.
    pub fn design(&self, kind: WorldKind) -> Result<Option<PathBuf>, Failure> {
        let Some(wanted) = self.scenario.as_deref().filter(|it| kind.scenario(it).is_none()) else { return Ok(None) };
        Ok((from_file(kind, wanted)?.systems == [Source::File(wanted.into())]).then(|| wanted.into()))
    }

    /// The chosen scenario, with the options laid over it. If none is named, it is the preview of the first of the
    /// `--system` files that has one in this world, or else the world's first scenario.
    pub fn scenario(&mut self, kind: WorldKind, systems: &[PathBuf]) -> Result<Scenario, Failure> {
        // A pipe can be read only once, so it cannot be looked into first.
        let mut files = systems.iter().filter(|it| self.scenario.is_none() && it.is_file());
        let previewed = files.find(|it| load::has_preview_in(it, kind)).cloned();
        // A world that takes any design has no fault but that design's.
        let is_open = previewed.is_none() && self.scenario.is_none() && kind.spec().has_open_role();
        self.blamed = previewed.clone().or_else(|| systems.first().filter(|_| is_open).cloned());
        let mut scenario = match (self.scenario.as_deref(), &previewed) {
            (Some(wanted), _) => {
                kind.scenario(wanted).map(Scenario::built_in).map_or_else(|| from_file(kind, wanted), Ok)?
            }
            (None, Some(design)) => load::scenario(design)?,
            (None, None) if is_open && !systems.is_empty() => Scenario::for_decisions(),
            (None, None) => Scenario::stock(kind),
        };
        for (key, value) in self.assignments()? {
            // Any other key may be a controller's, and has to wait for the systems.
            if scenario.constants.find(key).is_some() {
                scenario.constants.set(key, value).map_err(Failure::Usage)?;
            }
        }
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        Ok(scenario)
    }

    /// Gets a setup ready for a design that `--system` has put into it. The design keeps the wiring of its own preview,
    /// and it runs unless a named scenario or `--set` says that its role has no fuzzy system.
    pub fn take_in(&self, setup: &mut Setup, design: &Chain) {
        load::wire_as_previewed(setup, design);
        let shared = setup.constants.clone();
        let (spec, settings) = (shared.world().spec(), self.assignments().unwrap_or_default());
        let is_set = |switch: SystemSwitch| settings.iter().any(|(key, _)| name::same_key(key, switch.key));
        let own = roles::suited(spec, design).into_iter().map(|role| &spec.roles[role]);
        for role in own.filter(|role| self.scenario.is_none() && !role.switch.is_some_and(is_set)) {
            role.switch_on(&mut setup.constants);
        }
    }

    /// `chain` with the values that `--set` gives to its controllers' parameters.
    pub fn with_gains(&self, chain: Chain) -> Result<Chain, Failure> {
        self.assignments()?.into_iter().try_fold(chain, |chain, (key, text)| match chain.parameter(key) {
            Some(_) => Ok(chain.with_parameter(key, gain(key, text)?)),
            None => Ok(chain),
        })
    }

    /// Gives the controllers of a setup the values that `--set` has for them, and says what does not run as it ships.
    pub fn finish(&self, setup: &mut Setup) -> Result<(), Failure> {
        for (key, text) in self.assignments()? {
            if setup.constants.find(key).is_none() || setup.parameters().any(|own| name::same(own, key)) {
                let (key, value) = setting(setup, key, text)?;
                setup.set_number(&key, value);
            }
        }
        setup.departures().iter().for_each(|departure| messages::say(format_args!("warning: {departure}")));
        Ok(())
    }

    fn assignments(&self) -> Result<Vec<(&str, &str)>, Failure> {
        let misshapen = |setting: &str| Failure::Usage(format!("--set {}: write KEY=VALUE", name::excerpt(setting)));
        self.settings.iter().map(|setting| assignment(setting).ok_or_else(|| misshapen(setting))).collect()
    }
}

/// The constant or the controller's parameter that `key` names, as it is spelt there, and the number that `text` gives it.
pub fn setting(setup: &Setup, key: &str, text: &str) -> Result<(String, f64), Failure> {
    let mut constants = setup.constants.clone();
    let Some(index) = constants.find(key) else {
        return match setup.parameters().find(|own| name::same(own, key)) {
            Some(own) => Ok((own.to_owned(), gain(own, text)?)),
            None => Err(Failure::Usage(match name::nearest(key, setup.parameters()) {
                Some(meant) => format!("there is no parameter {}; did you mean \"{meant}\"?", name::quoted(key)),
                None => constants.set(key, text).err().unwrap_or_default(),
            })),
        };
    };
    constants.set(key, text).map_err(Failure::Usage)?;
    Ok((setup.spec().constants[index].key.clone(), constants.values()[index]))
}

fn gain(key: &str, text: &str) -> Result<f64, Failure> {
    let value = number::parse_in(text, number::Mark::Unknown).ok().filter(|value| value.abs() <= limits::MAGNITUDE);
    value.ok_or_else(|| Failure::Usage(format!("{key} cannot be {}; use a number such as 1.5", name::quoted(text))))
}

/// `chain`, with the controller of the system whose place it takes if it needs one.
pub fn with_lent_controller(chain: Chain, setup: &Setup, path: &Path) -> Chain {
    let Some((lender, controller)) = setup.controller_for(&chain) else { return chain };
    messages::say(format_args!("note: {} has no controller, so it takes that of {lender}", path.display()));
    chain.with_controller(None, Some(controller.clone()))
}

fn from_file(kind: WorldKind, wanted: &str) -> Result<Scenario, Failure> {
    let path = Path::new(wanted);
    if !path.exists() && !wanted.contains(['.', '/', '\\']) {
        let names = name::list(scenario_names(kind), "or");
        return Err(Failure::Usage(format!(
            "the {} has no scenario {}; use {names}, or a file",
            kind.spec().key,
            name::quoted(wanted)
        )));
    }
    let scenario = load::scenario(path)?;
    if scenario.kind != kind {
        return Err(Failure::Bad(format!(
            "{wanted}: this is a scenario for the {}, not the {}",
            scenario.kind.spec().key,
            kind.spec().key
        )));
    }
    Ok(scenario)
}

fn scenario_names(kind: WorldKind) -> impl Iterator<Item = &'static str> {
    kind.examples().scenarios.iter().map(|preset| preset.name)
}

/// The constants and scenarios of every world, for `--help`.
pub fn catalogue() -> String {
    const HELP_WIDTH: usize = 100;
    let world = |kind: WorldKind| {
        // The help is wrapped with no hanging indent, so a long line is broken here.
        let line = |Constant { key, help, domain, .. }: &Constant| {
            let (start, values) = (format!("  {key:<16}{help}"), domain.describe());
            let gap = if start.len() + values.len() < HELP_WIDTH - 3 { " ".into() } else { format!("\n{:18}", "") };
            format!("{start}{gap}({values})\n")
        };
        let constants: String = kind.spec().constants.iter().map(line).collect();
        format!("{} scenarios: {}\n{constants}", kind.spec().caption, name::list(scenario_names(kind), "and"))
    };
    WorldKind::all().map(world).collect::<Vec<_>>().join("\n")
}

/// A progress that the first Ctrl-C cancels. The second ends the program.
pub fn stopped_by_ctrl_c() -> Arc<Progress> {
    let progress = Arc::new(Progress::default());
    let stop = progress.clone();
    // Without the handler, Ctrl-C ends the program as usual, and no file is harmed.
    let _ = ctrlc::set_handler(move || if stop.is_cancelled() { std::process::exit(130) } else { stop.cancel() });
    progress
}

/// Does `work` with a progress bar on stderr, if that is a terminal.
pub fn with_bar<T>(progress: &Progress, work: impl FnOnce(&ProgressBar) -> T) -> T {
    const LENGTH: f64 = 1000.0;
    let style =
        ProgressStyle::with_template("{bar:32} {percent:>3}%  {eta} left  {msg}").expect("the template is sound");
    let bar = &ProgressBar::new(LENGTH as u64).with_style(style);
    let (running, ended) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(150)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * LENGTH) as u64);
            }
        });
        let _running = running;
        work(bar)
    });
    bar.finish_and_clear();
    result
}
