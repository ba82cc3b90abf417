//! The recording replayed through a design: who asked, what would now differ, and which rules fire.

mod replay;

use std::collections::HashMap;

use fuzzyforge::Design;
use fuzzyforge::internal::link::{Record, Snapshot};
use fuzzyforge::internal::model::{Variable, name, number};

use super::document::Update;
use replay::Replayer;

/// The most moments of one agent that a timeline has.
const TIMELINE_MOMENTS: usize = 10_000;
/// The most bytes of states that a timeline has.
const TIMELINE_BYTES: usize = 32 << 20;
/// The work allowed for counting how often rules fire, in moments times rules.
const FIRING_BUDGET: usize = 400_000;

/// One system's recording, as a design would answer it.
#[derive(Default)]
pub struct Review {
    /// The design that the moments were replayed through.
    pub design: Design,
    /// How many moments were replayed.
    pub moments: usize,
    /// Whether the recording has earlier moments than were replayed.
    pub is_cut_short: bool,
    /// How many of the replayed moments would now differ.
    pub differing: usize,
    /// A sentence for each input that the game left out, and for each that it sent out of range.
    pub warnings: Vec<String>,
    /// The agents that asked, in the order of their names, with numbers by their values.
    pub agents: Vec<Agent>,
    /// The timeline of the agent that was asked for, or else of the first.
    pub timeline: AgentHistory,
    /// For each of the chain's systems and each of its rules, the share of moments in which it fires.
    pub firing: Vec<Vec<f64>>,
}

pub struct Agent {
    /// What the game's requests call the agent.
    pub name: String,
    /// How many of the agent's moments were replayed.
    pub moments: usize,
    /// How many of the agent's replayed moments would now differ.
    pub differing: usize,
}

#[derive(Default)]
pub struct AgentHistory {
    /// The name of the agent whose timeline this is.
    pub agent: String,
    /// The agent's moments, the oldest first.
    pub moments: Vec<Moment>,
    /// The number of the newest connection that has asked for the agent.
    connection: u32,
}

/// One request, in the order of the design's inputs, outputs and decisions.
#[derive(Clone)]
pub struct Moment {
    /// The game's own time, or else the seconds since the link was turned on.
    pub time: f64,
    /// The inputs, and the state that the agent brings to them. An input that the game did not send has its default.
    pub update: Update,
    /// The outputs and then the winners' indices that the game was told. NaN stands for none.
    pub told: Vec<f64>,
    /// The outputs and then the winners' indices that the design would give now.
    pub replayed: Vec<f64>,
    /// Whether `told` and `replayed` differ in a decision's winner, or in an output that is no step towards one.
    pub differs: bool,
    /// What parts this moment from the agent's previous one, if they are not of the same run of the game.
    pub after: Option<Break>,
}

/// How it shows that a game has started again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Break {
    /// The game's clock went back.
    Restart,
    /// The game asked over a new connection.
    Reconnection,
}

/// What was wrong with one input, over many moments.
#[derive(Clone, Default)]
struct Misfits {
    unsent: usize,
    outside: usize,
    /// How many values of a yes/no or category input were none of its choices.
    unknown: usize,
    /// The lowest value below the input's range, and the highest above it.
    extremes: [Option<f64>; 2],
}

/// How often each rule fires. A large recording is sampled, in uneven steps so that no agent is always passed over.
struct Firing {
    /// For each of the chain's systems and each of its rules, in how many of the sampled moments it fired.
    counts: Vec<Vec<usize>>,
    sampled: usize,
    /// The share of the moments that are sampled.
    rate: f64,
}

impl Review {
    /// Replays at most the latest `limit` moments of `system`, and the timeline's.
    pub fn of(snapshot: &Snapshot, system: &str, design: &Design, agent: Option<&str>, limit: usize) -> Self {
        let (records, inputs) = (|| snapshot.records(system), &design.interface().inputs);
        let recorded = records().count();
        let moments = recorded.min(limit);
        let first_agent = || records().rev().take(limit).map(|it| it.agent).min_by_key(|name| natural_order(name));
        let agent = agent.or_else(first_agent).unwrap_or_default();
        let own = records().rev().enumerate().filter(|(_, record)| record.agent == agent);
        let oldest_shown = own.take(TIMELINE_MOMENTS.min(TIMELINE_BYTES / design.state().size())).last();
        let first_shown = oldest_shown.map_or(recorded, |(age, _)| recorded - 1 - age);

        let (mut replayer, mut firing) = (Replayer::new(system, design), Firing::new(design, moments));
        let mut timeline = AgentHistory { agent: agent.into(), ..AgentHistory::default() };
        let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
        let mut misfits = vec![Misfits::default(); inputs.len()];
        for (index, record) in records().enumerate() {
            let (is_counted, is_shown) = (index >= recorded - moments, index >= first_shown && record.agent == agent);
            if is_counted || is_shown {
                replayer.replay(record);
            }
            if is_shown {
                timeline.push(record, replayer.moment.clone());
            }
            if is_counted {
                let [moments, differing] = counts.entry(record.agent).or_default();
                *moments += 1;
                *differing += usize::from(replayer.moment.differs);
                misfits
                    .iter_mut()
                    .zip(inputs)
                    .zip(&replayer.sent)
                    .for_each(|((it, input), &sent)| it.note(input, sent));
                firing.note(index, design, &replayer.moment.update);
            }
        }
        let listed =
            counts.into_iter().map(|(name, [moments, differing])| Agent { name: name.into(), moments, differing });
        let mut agents: Vec<Agent> = listed.collect();
        agents.sort_by(|a, b| natural_order(&a.name).cmp(&natural_order(&b.name)));
        Self {
            design: design.clone(),
            moments,
            is_cut_short: recorded > moments,
            warnings: misfits.iter().zip(inputs).flat_map(|(own, input)| own.warnings(input, moments)).collect(),
            differing: agents.iter().map(|agent| agent.differing).sum(),
            firing: firing.shares(),
            timeline,
            agents,
        }
    }
}

impl AgentHistory {
    fn push(&mut self, record: Record<'_>, moment: Moment) {
        // Two clients may ask for one agent by turns, so only a connection that is the newest yet is a break.
        let after = match self.moments.last() {
            Some(last) if record.time < last.time => Some(Break::Restart),
            Some(_) if record.connection > self.connection => Some(Break::Reconnection),
            _ => None,
        };
        self.connection = self.connection.max(record.connection);
        self.moments.push(Moment { after, ..moment });
    }
}

/// A key for sorting names that puts `orc-9` before `orc-10`.
fn natural_order(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
}

impl Misfits {
    fn note(&mut self, input: &Variable, sent: f64) {
        let [lowest, highest] = &mut self.extremes;
        if sent.is_nan() {
            self.unsent += 1;
        } else if input.is_discrete() {
            self.unknown += usize::from(input.choice_index(sent).is_none());
        } else if sent < input.range.min {
            (self.outside, *lowest) = (self.outside + 1, Some(sent.min(lowest.unwrap_or(sent))));
        } else if sent > input.range.max {
            (self.outside, *highest) = (self.outside + 1, Some(sent.max(highest.unwrap_or(sent))));
        }
    }

    fn warnings(&self, input: &Variable, moments: usize) -> impl Iterator<Item = String> {
        let (Variable { name, range, .. }, moments) = (input, name::count(moments, "moment"));
        let unsent = (self.unsent > 0).then(|| {
            let default = input.spelling(input.default);
            format!("{name} was not sent in {} of {moments}, so its default of {default} is used", self.unsent)
        });
        let outside = (self.outside > 0).then(|| {
            let ways = ["down", "up"].into_iter().zip(self.extremes);
            let ways = name::list(ways.filter_map(|(way, to)| Some(format!("{way} to {}", number::short(to?)))), "and");
            format!("{name} went {ways}, outside its range of {range}, in {} of {moments}", self.outside)
        });
        let unknown = (self.unknown > 0)
            .then(|| format!("{name} was none of its values in {} of {moments}, which would be refused", self.unknown));
        unsent.into_iter().chain(outside).chain(unknown)
    }
}

impl Firing {
    fn new(design: &Design, moments: usize) -> Self {
        let counts: Vec<_> = design.chain().members().iter().map(|it| vec![0; it.system.rules.len()]).collect();
        let wanted = (FIRING_BUDGET / counts.iter().map(Vec::len).sum::<usize>().max(100)).max(100);
        Self { counts, sampled: 0, rate: wanted as f64 / moments as f64 }
    }

    /// Counts the rules that fire in the moment at `index` of the recording, if that is in the sample.
    fn note(&mut self, index: usize, design: &Design, update: &Update) {
        if (index as f64 * 0.618_033_988_749_895).fract() >= self.rate {
            return;
        }
        let Ok(trace) = design.trace(&update.state, update.dt, &update.inputs) else { return };
        self.sampled += 1;
        for (own, trace) in self.counts.iter_mut().zip(&trace.fuzzy.members) {
            let strengths = trace.iter().flat_map(|trace| trace.strengths());
            own.iter_mut().zip(strengths).for_each(|(count, &strength)| *count += usize::from(strength > 0.0));
        }
    }

    fn shares(&self) -> Vec<Vec<f64>> {
        let share = |&count: &usize| count as f64 / self.sampled.max(1) as f64;
        self.counts.iter().map(|own| own.iter().map(share).collect()).collect()
    }
}
