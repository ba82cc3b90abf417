//! Whether Unreal's Fuzzy Logic plugin runs a system as we do, and the nearest system that it loads.

use super::report::Losses;
use super::{ExportReport, measure, profile, refuse, rewrite, unreadable};
use crate::runtime::engine::Engine;
use crate::runtime::formats::json::schema::{self, Obstacle};
use crate::runtime::model::{Diagnostic, Place, Sampling, Side, System};
use crate::runtime::project::{Chain, Member};

/// The plugin's name in a report.
pub const PLUGIN: &str = "the plugin";

/// What stands between a sound system and the plugin. With nothing in it, the system is Unreal-compatible.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnrealCheck {
    /// What the plugin cannot load, and [`for_unreal`] puts another way.
    pub obstacles: Vec<Obstacle>,
    /// What the plugin loads but may not run as we do, which only the system's author can settle.
    pub cautions: Vec<Caution>,
}

/// Something that the plugin may not run as we do.
#[derive(Clone, Debug, PartialEq)]
pub struct Caution {
    pub place: Place,
    /// A noun phrase for the status bar.
    pub what: &'static str,
    /// The caution's cause and its fix.
    pub advice: &'static str,
}

impl UnrealCheck {
    /// Checks `system`, which `engine` is compiled from.
    pub fn of(system: &System, engine: &Engine) -> Self {
        let unconcluded = (0..system.outputs.len()).filter(|&index| engine.rules().terms[index].is_empty());
        let unconcluded = unconcluded.map(|index| Caution {
            place: Place::Variable(Side::Output.at(index)),
            what: "an output with no rule",
            advice: "no rule concludes the output, which the plugin's manual warns of; add a rule, or delete it",
        });
        // Renaming would break the game that asks for these by name.
        let variables = system.variables().map(|(id, variable)| (Place::Variable(id), &variable.name));
        let sets = system.sets().map(|(id, _, set)| (Place::Set(id), &set.name));
        let foreign = variables.chain(sets).filter(|(_, name)| !name.is_ascii()).map(|(place, _)| Caution {
            place,
            what: "a name outside ASCII",
            advice: "the plugin's manual advises ASCII names; rename it, and keep this name as its label",
        });
        let narrow = engine.sets_between_samples().map(|id| Caution {
            place: Place::Set(id),
            what: "a set between the samples",
            advice: "the plugin may differ, since its even samples miss or misweigh the set; widen the set, \
                     take more samples, or use Weighted average",
        });
        Self { obstacles: schema::obstacles(system), cautions: unconcluded.chain(foreign).chain(narrow).collect() }
    }
}

/// The system with even samples, which the plugin always takes by its manual.
pub fn as_the_plugin_runs_it(system: &System) -> System {
    system.resampled(Sampling::plain)
}

/// The nearest system that schema 2 can hold, or the faults that must be fixed first.
pub fn for_unreal(system: &System) -> Result<(System, ExportReport), Vec<Diagnostic>> {
    let chain = Chain::from(Member::new("", system.clone()));
    let engine = &chain.members()[0].engine;
    refuse(engine.diagnostics())?;
    let (whole, system) = (system, &System { controller: None, preview: None, ..system.clone() });
    let (held, mut losses) = match UnrealCheck::of(system, engine).obstacles.is_empty() {
        true => (system.clone(), Losses::default()),
        false => rewrite::rewrite(system, &profile::UNREAL),
    };
    refuse(&losses.refusals())?;

    let back = System::from_bytes(held.to_json().as_bytes()).map_err(unreadable)?;
    let UnrealCheck { obstacles, cautions } = UnrealCheck::of(&back, &Engine::fuzzy_part(&back));
    if let Some(obstacle) = obstacles.first() {
        return Err(unreadable(format!("it still has {}", obstacle.what)));
    }
    cautions.iter().for_each(|caution| losses.warn(caution.place.clone(), caution.advice));
    let changes = |read: System| measure::changes(&chain, &[read.into()]);
    let other_tools = vec![(PLUGIN, changes(as_the_plugin_runs_it(&back)))];
    let report = losses.into_report(system, changes(back)).without_controller(whole.controller.as_deref());
    let report = report.without_preview(whole);
    Ok((held, ExportReport { has_unreal_cautions: !cautions.is_empty(), ..report.with_other_tools(other_tools) }))
}
