//! `fuzzyforge sim`.

use std::io::Write;
use std::path::{Path, PathBuf};

use fuzzyforge::internal::files::{self, Consent, FileKind};
use fuzzyforge::internal::formats::json::layout::{self, Object};
use fuzzyforge::internal::model::{Range, name, number};
use fuzzyforge::internal::numerics::statistics;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Source};
use fuzzyforge::internal::sim::margins::{self, Finding, NoMargins};
use fuzzyforge::internal::sim::roles::{Assignment, Refusal};
use fuzzyforge::internal::sim::sweep::{self, Case, Sweep};
use fuzzyforge::internal::sim::{
    Aim, EarlierFigure, Measure, Outcome, Pace, RunSummary, Scenario, Setup, Spec, Timeline, Until, WorldKind, load,
};
use rayon::prelude::*;
use serde_json::Value;

use super::world::{self, WorldOptions};
use super::{Failure, Force, assignment, messages};

/// The extensions that would promise something other than CSV.
const NOT_TEXT_TABLES: [&str; 4] = ["json", "xlsx", "xls", "ods"];

/// Run a simulated world without a window, and print its figures
#[derive(clap::Args)]
#[command(after_help = examples(), after_long_help = format!("{}\n{}", world::catalogue(), examples()))]
pub struct Sim {
    #[arg(value_parser = world::parser())]
    world: WorldKind,
    #[command(flatten)]
    options: WorldOptions,
    /// Replace the scenario's system that has the same outputs; a project may replace several
    #[arg(long = "system", value_name = "FILE")]
    systems: Vec<PathBuf>,
    /// Run the scenario's PID, or other baseline, in place of its systems
    #[arg(long)]
    baseline: bool,
    /// Add the loop's gain margin and delay margin, which take some dozens of runs to find
    #[arg(long)]
    margins: bool,
    /// Write every sample of the run as a table
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Run once for each of --runs evenly spaced values of a parameter [default runs: 11]
    #[arg(long, value_name = "KEY=FROM:TO")]
    sweep: Option<String>,
    /// How many seeds to run, one after another from the first [default: 1]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: Option<u32>,
    /// Print one JSON object on a line for each run
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: Force,
}

fn examples() -> String {
    let of_world = |kind: WorldKind| {
        let (Spec { key, constants, .. }, scenarios) = (kind.spec(), kind.examples().scenarios);
        let (system, scenario) = (world::example_system(kind), scenarios[scenarios.len() - 1].name);
        let setting = constants.first().map(|it| format!(" --set {}={}", it.key, it.domain.write(it.default)));
        format!(
            "\n  fuzzyforge sim {key} --scenario {scenario} --runs 10\n  fuzzyforge sim {key} --system {system}.json{} --json",
            setting.unwrap_or_default()
        )
    };
    format!("Examples:{}", WorldKind::all().map(of_world).collect::<String>())
}

/// Runs are printed in groups of this many, so that a long job shows results as it goes.
const GROUP: usize = 32;
const SWEEP_RUNS: u32 = 11;

impl Sim {
    pub fn run(mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.check_call()?;
        let scenario = self.options.scenario(self.world, &self.systems)?;
        let mut setup = self.setup(&scenario)?;
        self.options.finish(&mut setup)?;
        let sweep = self.sweep(&setup)?;
        let (spec, progress, mut reports) = (setup.spec(), Progress::default(), Vec::new());
        let mut all_margins = Vec::new();
        let (mut clamped, mut worse_earlier) = (ClampedInputs::default(), None::<EarlierFigure>);
        let mut never_arrived = 0;
        let case = |index: usize| sweep.case(&setup, scenario.seed, index);
        progress.expect(sweep.count * (usize::from(self.trace.is_none()) + usize::from(self.margins)));
        world::with_bar(&progress, |bar| {
            for first in (0..sweep.count).step_by(GROUP) {
                let cases: Vec<Case> = (first..sweep.count.min(first + GROUP)).map(case).collect();
                let group: Vec<RunSummary> = match &self.trace {
                    Some(path) => trace(&cases[0], path, self.force.consent(), &progress)?.into_iter().collect(),
                    None => {
                        let run =
                            |it: &Case| it.setup.run(it.seed, Until::Over, &progress).inspect(|_| progress.advance());
                        cases.par_iter().filter_map(run).collect()
                    }
                };
                let search = |it: &Case| {
                    let found = self.margins.then(|| margins::of(&it.setup, it.seed, &progress));
                    found.flatten().inspect(|_| progress.advance())
                };
                let findings: Vec<Option<Finding>> = cases.par_iter().map(search).collect();
                for ((case, report), finding) in cases.iter().zip(group).zip(findings) {
                    all_margins.extend(finding);
                    clamped.add(&report);
                    never_arrived += usize::from(!report.has_arrived);
                    let both = [worse_earlier, report.worse_earlier].into_iter().flatten();
                    worse_earlier = both.max_by(|a, b| a.value.total_cmp(&b.value));
                    if let Outcome::Failed(faults) = &report.outcome {
                        let which =
                            if sweep.count > 1 { format!(" (with {})", sweep.describe(case)) } else { String::new() };
                        return Err(self
                            .options
                            .blame(self.world, faults.iter().map(|fault| format!("{fault}{which}"))));
                    } else if let Some(Err(why @ NoMargins::Untracked)) = finding {
                        return Err(self.options.blame(self.world, [format!("--margins: {why}; add one")]));
                    } else if self.json {
                        bar.suspend(|| writeln!(out, "{}", to_json(spec, &sweep, case, &report, finding)))?;
                    } else {
                        reports.push(report);
                    }
                }
                out.flush()?;
            }
            Ok(())
        })?;
        if !self.json {
            if setup.baseline().is_some_and(|baseline| baseline == setup) {
                writeln!(out, "{:<20}{:>10}", "Controller", setup.constants.world().baseline_name())?;
            }
            table(spec, &sweep, &reports, out)?;
            margin_rows(&all_margins, out)?;
            if let Some(aim) =
                Aim::stock(spec).filter(|aim| reports.len() > 1 && spec.aimable_measure(&aim.measure).is_ok())
                && let Some(worst) = sweep::worst(&setup, &aim, &reports)
            {
                writeln!(out, "Worst by {}: {}", aim.measure, sweep.describe(&case(worst)))?;
            }
        }
        out.flush()?;
        clamped.warn(sweep.count);
        if never_arrived > 0 {
            let runs = if sweep.count > 1 {
                format!(" in {never_arrived} of the {} runs", sweep.count)
            } else {
                String::new()
            };
            messages::say(format_args!(
                "warning: the target is never reached{runs}; the drive may be unable to reach it, or a gain may have the wrong sign"
            ));
        }
        let which =
            |index| if sweep.count > 1 { format!(" with {}", sweep.describe(&case(index))) } else { String::new() };
        if let Some((index, why)) = all_margins.iter().enumerate().find_map(|(index, it)| Some((index, it.err()?))) {
            messages::say(format_args!("warning: there are no margins{}, since {why}", which(index)));
        }
        if let Some((index, caveat)) =
            all_margins.iter().enumerate().find_map(|(index, it)| Some((index, it.ok()?.caveat()?)))
        {
            messages::say(format_args!("note: the gain margin{} is for small disturbances; {caveat}", which(index)));
        }
        if let Some(EarlierFigure { key, value }) = worse_earlier.filter(|_| !self.json) {
            let value = number::short(number::significant(value, 4));
            messages::say(format_args!(
                "note: {key} is that of the target's last step; at an earlier one it is {value}"
            ));
        }
        Ok(())
    }

    /// Refuses options that do not go together, before any file is read.
    fn check_call(&self) -> Result<(), Failure> {
        let given = [
            ("--baseline", self.baseline),
            ("--trace", self.trace.is_some()),
            ("--sweep", self.sweep.is_some()),
            ("--margins", self.margins),
        ];
        let is_whole = |kind: WorldKind| kind.spec().pace == Pace::Whole;
        if let Some((option, _)) = given.iter().find(|(_, is_given)| *is_given && !is_whole(self.world)) {
            return Err(Failure::Usage(format!("{option} goes with {}", world::calls("sim", is_whole))));
        }
        match &self.trace {
            Some(_) if self.sweep.is_some() || self.runs.is_some_and(|runs| runs > 1) => {
                Err(Failure::Usage("--trace writes one run; choose it with --seed or --set".into()))
            }
            Some(path)
                if path
                    .extension()
                    .is_some_and(|it| NOT_TEXT_TABLES.iter().any(|other| it.eq_ignore_ascii_case(other))) =>
            {
                Err(Failure::Usage(format!("{}: a trace is a table of text; end its name in .csv", path.display())))
            }
            _ => Ok(()),
        }
    }

    fn setup(&self, scenario: &Scenario) -> Result<Setup, Failure> {
        let spec = scenario.constants.world().spec();
        if self.baseline {
            // The systems do not run, but one of them may have been meant to bring the plant.
            self.systems.iter().try_for_each(|path| files::read(path).map(drop))?;
            let lacking = || self.options.blame(self.world, [format!("this {} has no Baseline to run", spec.key)]);
            return Setup::stock(scenario.constants.clone()).baseline().ok_or_else(lacking);
        }
        let (mut setup, mut chains) = (load::setup(scenario)?, Vec::<Chain>::new());
        for path in &self.systems {
            let loaded = files::load_chain(path, |system| system)?;
            messages::say_remarks(path, &loaded);
            chains.push(world::with_lent_controller(loaded.chain, &setup, path));
        }
        let refused = Assignment::of(spec, &chains).refused;
        if let Some((index, _)) = refused.iter().find(|(_, why)| matches!(why, Refusal::Taken(_))) {
            let path = self.systems[*index].display();
            return Err(Failure::Usage(format!("{path}: an earlier --system has the same outputs")));
        }
        let sources: Vec<Source> = self.systems.iter().cloned().map(Source::File).collect();
        load::assign_roles(&mut setup, &sources, &chains)?;
        chains.iter().for_each(|chain| self.options.take_in(&mut setup, chain));
        if let Some(advice) =
            chains.into_iter().chain(load::named_chains(scenario)).find_map(|chain| setup.ignoring(&chain))
        {
            messages::say(format_args!("warning: {advice}"));
        }
        Ok(setup)
    }

    /// What differs from one run to the next.
    fn sweep(&self, setup: &Setup) -> Result<Sweep, Failure> {
        let Some(text) = &self.sweep else {
            return Ok(Sweep { constant: None, count: self.runs.unwrap_or(1) as usize });
        };
        let parts = assignment(text).and_then(|(key, range)| Some((key, range.split_once(':')?)));
        let (key, (from, to)) =
            parts.ok_or_else(|| Failure::Usage(format!("--sweep {}: write KEY=FROM:TO", name::excerpt(text))))?;
        let ((key, from), (_, to)) = (world::setting(setup, key, from)?, world::setting(setup, key, to)?);
        Ok(Sweep { constant: Some((key, Range::new(from, to))), count: self.runs.unwrap_or(SWEEP_RUNS) as usize })
    }
}

/// For each input that some run has clamped: its name, its range and at how many samples it was clamped.
#[derive(Default)]
struct ClampedInputs(Vec<(String, Range, usize)>);

impl ClampedInputs {
    fn add(&mut self, report: &RunSummary) {
        for clamping in &report.clamped {
            match self.0.iter_mut().find(|(input, ..)| *input == clamping.input) {
                Some((.., samples)) => *samples += clamping.samples,
                None => self.0.push((clamping.input.clone(), clamping.range, clamping.samples)),
            }
        }
    }

    fn warn(&self, runs: usize) {
        let of_runs = if runs > 1 { format!(" of the {runs} runs") } else { String::new() };
        for (input, range, samples) in &self.0 {
            let samples = name::count(*samples, "sample");
            messages::say(format_args!(
                "warning: {input} lay outside its range of {range} and got clamped at {samples}{of_runs}"
            ));
        }
    }
}

/// Makes one run and writes its samples. A run that fails part way leaves those before its fault.
fn trace(case: &Case, path: &Path, consent: Consent, progress: &Progress) -> Result<Option<RunSummary>, Failure> {
    let Some(run) = Timeline::whole(&case.setup, case.seed, progress) else {
        return Ok(None);
    };
    if run.sample_count() > 0 {
        files::save_result(path, FileKind::Trace, &run.to_table(), consent)?;
    }
    Ok(Some(run.summary().clone()))
}

fn to_json(spec: &Spec, sweep: &Sweep, case: &Case, report: &RunSummary, finding: Option<Finding>) -> Value {
    let swept = sweep.constant.as_ref().zip(case.value).map(|((key, _), value)| Object::default().number(key, value));
    let start = Object::default().put("seed", report.seed).maybe("set", swept);
    let values = spec.measures.iter().zip(&report.values);
    let measured = values.fold(start, |object, (measure, value)| object.put(&measure.key, value.map(layout::number)));
    let clamped = report.clamped.iter().fold(Object::default(), |object, it| object.put(&it.input, it.samples));
    // A loop that has no margins gets 0, since `null` says that it has no limit.
    let sizes = finding.into_iter().flat_map(|finding| margins::measures().into_iter().zip(margins::sizes(finding)));
    let measured =
        sizes.fold(measured, |object, (it, size)| object.put(&it.key, size.is_finite().then(|| layout::number(size))));
    let measured = measured.maybe("no_margins", finding.and_then(Result::err).map(NoMargins::key));
    let shares = report.shares.iter().fold(Object::default(), |object, (action, share)| object.number(action, *share));
    measured.maybe("shares", shares.non_empty()).maybe("clamped", clamped.non_empty()).into()
}

fn table(spec: &Spec, sweep: &Sweep, reports: &[RunSummary], out: &mut impl Write) -> std::io::Result<()> {
    let seeds = reports.first().zip(reports.last()).map_or((0, 0), |(first, last)| (first.seed, last.seed));
    let columns = RunSummary::columns(spec, reports);
    let width = columns.iter().map(|(measure, _)| measure.caption.chars().count()).fold(20, usize::max);
    if reports.len() == 1 {
        writeln!(out, "{:<width$}{:>10}", "Seed", seeds.0)?;
    } else {
        let varied = match &sweep.constant {
            Some((key, range)) => format!("{key} from {} to {}", number::short(range.min), number::short(range.max)),
            None => format!("seeds {} to {}", seeds.0, seeds.1),
        };
        writeln!(out, "{}, {varied}", name::count(reports.len(), "run"))?;
        writeln!(out, "{:<width$}{:>10}{:>10}{:>10}", "", "mean", "least", "most")?;
    }
    for (measure, values) in columns {
        let (measure, values) = (&measure, values.iter().flatten().copied());
        let cell = |value: Option<f64>, decimals: usize| {
            format!("{:>10}", value.map_or("-".into(), |value| measure.format(value, decimals)))
        };
        let (mean, span, count) = (statistics::mean(values.clone()), Range::spanning(values.clone()), values.count());
        let mut cells = match reports.len() {
            1 => cell(mean, 0),
            _ => cell(mean, 1) + &cell(span.map(|span| span.min), 0) + &cell(span.map(|span| span.max), 0),
        };
        cells += &unit_after(measure, count > 0);
        // A run that never settles must not hide behind the mean of those that do.
        if measure.decimals.is_none() && (1..reports.len()).contains(&count) {
            cells += &format!("  in {count} of them");
        }
        writeln!(out, "{:<width$}{cells}", measure.caption)?;
    }
    Ok(())
}

/// The margins of one run, or their least and most over several. A mean would hide a run that has none.
fn margin_rows(findings: &[Finding], out: &mut impl Write) -> std::io::Result<()> {
    for (index, measure) in margins::measures().iter().enumerate() {
        let size = |finding: &&Finding| margins::sizes(**finding)[index];
        let by_size = |a: &&Finding, b: &&Finding| size(a).total_cmp(&size(b));
        let Some((least, most)) = findings.iter().min_by(by_size).zip(findings.iter().max_by(by_size)) else { break };
        let cell = |finding: &Finding| format!("{:>10}", margins::cells(*finding)[index]);
        let cells = if findings.len() == 1 { cell(least) } else { format!("{:10}{}{}", "", cell(least), cell(most)) };
        let unit = unit_after(measure, findings.iter().any(|it| it.is_ok() && size(&it).is_finite()));
        let lacking = findings.iter().filter(|it| it.is_err() && findings.len() > 1).count();
        let lacking = if lacking > 0 { format!("  none in {lacking} of them") } else { String::new() };
        writeln!(out, "{:<20}{cells}{unit}{lacking}", measure.caption)?;
    }
    Ok(())
}

fn unit_after(measure: &Measure, has_value: bool) -> String {
    if has_value && !measure.unit.is_empty() { format!(" {}", name::excerpt(&measure.unit)) } else { String::new() }
}
