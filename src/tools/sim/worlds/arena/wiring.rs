//! How one design is wired to the arena: by the user's bindings, and else by its names.

use super::bindings::{self, Bindings};
use super::{Behaviour, Feed, Params, STEP, Signal, Skill, Weapon, guess};
use crate::runtime::design::Design;
use crate::runtime::engine::Decision;
use crate::runtime::model::{InputKind, Range, Variable, name};

/// The distance that is the top of an input's range.
pub const FAR: f64 = 30.0;
/// The most allies that an input's range stands for.
const CROWD: usize = 6;

/// A design with a use for each of its variables.
#[derive(Debug)]
pub struct Wiring {
    pub design: Design,
    /// The bindings that the wiring was made from.
    pub bindings: Bindings,
    /// The index of the decision that the agents act on, unless the design has none.
    pub decision: Option<usize>,
    /// What each of the design's inputs is given. One that is unbound keeps its default value.
    pub feeds: Vec<Option<Feed>>,
    /// How each of the decision's actions is carried out. An agent stands still for one that is unbound.
    pub behaviours: Vec<Option<Behaviour>>,
    /// The index of each output that is in no decision, with what it sets.
    pub skills: Vec<(usize, Option<Skill>)>,
    /// What each value is of the category that names the agents' weapons, if there is one. An unbound value is a gun.
    pub weapons: Vec<Option<Weapon>>,
}

impl Signal {
    /// The value that is the top of an input's range, with its unit. The bottom is 0.
    pub fn top(self, input: &Variable, params: &Params) -> (f64, &'static str) {
        match self {
            Self::Health => (params.health, ""),
            Self::PlayerHealth => (params.player_health, ""),
            Self::Ammo => (params.ammo as f64, "rounds"),
            Self::Allies => ((params.agents - 1).clamp(1, CROWD) as f64, "allies"),
            Self::Survivors => (params.agents as f64, "agents"),
            Self::Distance | Self::CoverDistance | Self::HealthDistance | Self::AmmoDistance => {
                (true_length(input).unwrap_or(FAR), "m")
            }
            Self::CanSee | Self::InRange | Self::HasCover | Self::InCover | Self::UnderFire | Self::Weapon => (1.0, ""),
        }
    }
}

impl Wiring {
    pub fn new(design: &Design, bindings: &Bindings) -> Self {
        let behaviours = |decision: &Decision| -> Vec<Option<Behaviour>> {
            let own =
                |action: &str| bindings::find(&bindings.actions, action).copied().or_else(|| guess::behaviour(action));
            decision.contenders.iter().map(|action| own(&action.name)).collect()
        };
        let (decisions, interface) = (design.decisions(), design.interface());
        let chosen =
            decisions.iter().position(|it| bindings.decision.as_ref().is_some_and(|own| name::same(own, &it.name)));
        let usable = (0..decisions.len()).rev().filter(|&at| !decisions[at].contenders.is_empty());
        // Unless the user has chosen, the agents act on the decision with the most bound actions.
        let decision = chosen.or_else(|| usable.max_by_key(|&at| behaviours(&decisions[at]).iter().flatten().count()));

        let feed = |input: &Variable| {
            let own = bindings::find(&bindings.inputs, &input.name).cloned();
            own.or_else(|| guess::feed_among(&input.name, design.input_names()))
        };
        let feeds: Vec<Option<Feed>> = interface.inputs.iter().map(feed).collect();
        let mut inputs = interface.inputs.iter().zip(&feeds);
        let armoury = inputs.find(|(input, feed)| names_weapons(input, feed.as_ref()));
        let weapon = |value: &str| bindings::find(&bindings.weapons, value).copied().or_else(|| guess::weapon(value));
        let is_numeric = |&at: &usize| decisions.iter().flat_map(|it| &it.contenders).all(|it| it.output != at);
        let skill =
            |output: &str| bindings::find(&bindings.outputs, output).copied().unwrap_or_else(|| guess::skill(output));
        Self {
            behaviours: decision.map(|at| behaviours(&decisions[at])).unwrap_or_default(),
            weapons: armoury.iter().flat_map(|(input, _)| &input.sets).map(|set| weapon(&set.name)).collect(),
            skills: (0..interface.outputs.len())
                .filter(is_numeric)
                .map(|at| (at, skill(&interface.outputs[at].name)))
                .collect(),
            design: design.clone(),
            bindings: bindings.clone(),
            decision,
            feeds,
        }
    }

    /// The decision that the agents act on.
    pub fn decision(&self) -> Option<&Decision> {
        self.design.decisions().get(self.decision?)
    }

    /// The category that names the agents' weapons.
    pub fn armoury(&self) -> Option<&Variable> {
        let mut inputs = self.design.interface().inputs.iter().zip(&self.feeds);
        inputs.find(|(input, feed)| names_weapons(input, feed.as_ref())).map(|(input, _)| input)
    }

    /// What people call the actions, the inputs and the weapons that are unbound.
    pub fn unbound(&self) -> [Vec<&str>; 3] {
        fn lacking<'a, T>(titles: impl Iterator<Item = &'a str>, uses: &[Option<T>]) -> Vec<&'a str> {
            titles.zip(uses).filter(|(_, own)| own.is_none()).map(|(title, _)| title).collect()
        }
        [
            lacking(self.decision().into_iter().flat_map(|it| &it.contenders).map(|it| &*it.label), &self.behaviours),
            lacking(self.design.interface().inputs.iter().map(Variable::title), &self.feeds),
            lacking(self.armoury().into_iter().flat_map(|it| &it.sets).map(|it| it.title()), &self.weapons),
        ]
    }

    /// Whether the design chooses when to reload. Otherwise an empty gun fills itself.
    pub fn reloads(&self) -> bool {
        self.behaviours.contains(&Some(Behaviour::Reload))
    }

    /// The steps between an agent's decisions.
    pub fn think_steps(&self, params: &Params) -> usize {
        ((self.design.step().unwrap_or(params.think_interval) / STEP).round() as usize).max(1)
    }

    /// The weapon of the agent at this index.
    pub fn weapon(&self, agent: usize, params: &Params) -> Weapon {
        let blades_among = |count: usize| (count as f64 * params.blades).round();
        match self.weapons.len() {
            0 if blades_among(agent + 1) > blades_among(agent) => Weapon::Blade,
            0 => Weapon::Gun,
            count => self.weapons[agent % count].unwrap_or_default(),
        }
    }

    /// The design's inputs for one agent. `sense` gives a signal's value in the arena's own units.
    pub fn inputs(&self, agent: usize, params: &Params, sense: impl Fn(Signal) -> f64) -> impl Iterator<Item = f64> {
        self.design.interface().inputs.iter().zip(&self.feeds).map(move |(input, feed)| {
            let signal = match *feed {
                None => return input.nearest_value(input.default),
                Some(Feed::Number(value)) => return input.nearest_value(value),
                _ if names_weapons(input, feed.as_ref()) => return (agent % input.sets.len().max(1)) as f64,
                Some(Feed::Signal(signal) | Feed::Reversed(signal)) => signal,
            };
            let (top, is_reversed) = (signal.top(input, params).0, matches!(feed, Some(Feed::Reversed(_))));
            let share = (sense(signal) / top).clamp(0.0, 1.0);
            let turned = |share: f64| if is_reversed { 1.0 - share } else { share };
            match input.kind {
                // "Has ammo" holds down to the last round, and "has allies" from the first.
                InputKind::YesNo if matches!(signal, Signal::Ammo | Signal::Allies) => turned(share.ceil()),
                _ if input.is_discrete() => {
                    (turned(share) * input.sets.len() as f64).floor().min(input.sets.len() as f64 - 1.0)
                }
                _ if input.range == Range::UNBOUNDED => turned(share) * top,
                _ => input.range.at(turned(share)),
            }
        })
    }

    /// The level from 0 to 1 that an output gives a skill, if one sets it and has a value.
    pub fn level(&self, skill: Skill, outputs: &[f64]) -> Option<f64> {
        let &(at, _) = self.skills.iter().find(|(_, own)| *own == Some(skill))?;
        let range = match self.design.interface().outputs[at].range {
            Range::UNBOUNDED => Range::UNIT,
            // Only a speed of 0 is a standstill.
            range if skill == Skill::Speed && range.max > 0.0 => Range::new(0.0, range.max),
            range => range,
        };
        outputs[at].is_finite().then(|| range.fraction(outputs[at]).clamp(0.0, 1.0))
    }
}

/// The top of an input's range in metres, if the input is a length from 0 that suits the arena without being scaled.
fn true_length(input: &Variable) -> Option<f64> {
    const UNITS: [(&str, f64); 5] = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("ft", 0.3048), ("yd", 0.9144)];
    let (_, metres) = UNITS.into_iter().find(|(unit, _)| input.unit.trim().eq_ignore_ascii_case(unit))?;
    Some(input.range.max * metres).filter(|top| input.range.min == 0.0 && (FAR / 3.0..=2.0 * FAR).contains(top))
}

fn names_weapons(input: &Variable, feed: Option<&Feed>) -> bool {
    input.kind == InputKind::Category && feed.and_then(Feed::signal) == Some(Signal::Weapon)
}
