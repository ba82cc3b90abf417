//! `fuzzyforge sim`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

use super::world::{self, WorldOptions};
use super::{Failure, report};
use crate::formats::json::layout::{self, Object};
use crate::model::{Range, name, number};
use crate::progress::Progress;
use crate::project::Source;
use crate::sim::roles::{Assignment, Refusal};
use crate::sim::scorecard::run_seeds;
use crate::sim::{Measure, Report, Spec, Until, WorldKind, load};
use crate::{files, statistics};

/// Run a simulated world without a window, and print its figures
#[derive(clap::Args)]
#[command(after_help = examples(), after_long_help = format!("{}\n{}", world::catalogue(), examples()))]
pub struct Sim {
    world: WorldKind,
    #[command(flatten)]
    options: WorldOptions,
    /// Replace the scenario's system that has the same outputs; a project may replace several
    #[arg(long = "system", value_name = "FILE")]
    systems: Vec<PathBuf>,
    /// How many seeds to run, one after another from the first
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: u32,
    /// Print one JSON object on a line for each run
    #[arg(long)]
    json: bool,
}

fn examples() -> String {
    let of_world = |kind: WorldKind| {
        let Spec { key, roles, constants, scenarios, .. } = kind.spec();
        let (system, scenario) = (roles[roles.len() - 1].stock.name, scenarios[scenarios.len() - 1].name);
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

impl Sim {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let scenario = self.options.scenario(self.world)?;
        let (mut setup, spec) = (load::setup(&scenario)?, self.world.spec());
        let mut chains = Vec::new();
        for path in &self.systems {
            let loaded = files::load_chain(path, |system| system)?;
            report::say_remarks(path, &loaded);
            chains.push(loaded.chain);
        }
        if let Some((index, _)) =
            Assignment::of(spec, &chains).refused.iter().find(|(_, why)| matches!(why, Refusal::Taken(_)))
        {
            return Err(Failure::Usage(format!(
                "{}: an earlier --system has the same outputs",
                self.systems[*index].display()
            )));
        }
        let sources: Vec<Source> = self.systems.iter().cloned().map(Source::File).collect();
        load::assign_roles(&mut setup, &sources, &chains)?;
        if scenario.systems.iter().chain(&sources).any(|source| matches!(source, Source::File(_)))
            && let Some(advice) = setup.constants.world().ignores_systems(&setup.constants)
        {
            report::say(format_args!("warning: {advice}"));
        }

        let (progress, runs) = (Progress::default(), self.runs as usize);
        progress.expect(runs);
        let mut reports = Vec::new();
        world::with_bar(&progress, |bar| {
            (0..runs).step_by(GROUP).try_for_each(|done| {
                let group =
                    run_seeds(&setup, scenario.seed + done as u64, GROUP.min(runs - done), Until::Over, &progress)
                        .unwrap_or_default();
                if self.json {
                    return bar.suspend(|| {
                        group
                            .iter()
                            .try_for_each(|report| writeln!(out, "{}", to_json(spec, report)))
                            .and_then(|()| out.flush())
                    });
                }
                reports.extend(group);
                Ok(())
            })
        })?;
        if !self.json {
            table(spec, &reports, out)?;
        }
        Ok(())
    }
}

fn to_json(spec: &Spec, report: &Report) -> Value {
    let values = spec.measures.iter().zip(&report.values);
    let seed = Object::default().put("seed", report.seed);
    values.fold(seed, |object, (measure, value)| object.put(&measure.key, value.map(layout::number))).into()
}

fn table(spec: &Spec, reports: &[Report], out: &mut impl Write) -> std::io::Result<()> {
    let seeds = reports.first().zip(reports.last()).map_or((0, 0), |(first, last)| (first.seed, last.seed));
    if reports.len() == 1 {
        writeln!(out, "{:<20}{:>10}", "Seed", seeds.0)?;
    } else {
        writeln!(out, "{}, seeds {} to {}", name::count(reports.len(), "run"), seeds.0, seeds.1)?;
        writeln!(out, "{:<20}{:>10}{:>10}{:>10}", "", "mean", "least", "most")?;
    }
    for (index, Measure { caption, decimals, .. }) in spec.measures.iter().enumerate() {
        let values = reports.iter().filter_map(|report| report.values[index]);
        let cell = |value: Option<f64>, decimals: usize| {
            format!("{:>10}", value.map_or("-".into(), |value| number::fixed(value, decimals)))
        };
        let (mean, span) = (statistics::mean(values.clone()), Range::spanning(values));
        let cells = match reports.len() {
            1 => cell(mean, *decimals),
            _ => {
                cell(mean, (*decimals).max(1))
                    + &cell(span.map(|span| span.min), *decimals)
                    + &cell(span.map(|span| span.max), *decimals)
            }
        };
        writeln!(out, "{caption:<20}{cells}")?;
    }
    Ok(())
}
