//! The recording replayed through a design: who asked, what would now differ, and which rules fire.

use std::collections::HashMap;
use std::sync::Arc;

use fuzzyforge::internal::link::{Record, RecordLayout, Snapshot};
use fuzzyforge::internal::model::{Variable, name, number};
use fuzzyforge::internal::project::{Chain, ChainScratch};

/// The most moments of one agent that a timeline has.
const TIMELINE_MOMENTS: usize = 10_000;
/// The work allowed for counting how often rules fire, in moments times rules.
const FIRING_BUDGET: usize = 400_000;
/// A smaller share of an output's range than this is no difference.
const NOISE: f64 = 1e-6;

/// One system's recording, as a design would answer it.
#[derive(Default)]
pub struct Review {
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
}

/// One request, in the order of the design's inputs, outputs and decisions.
#[derive(Clone, Default)]
pub struct Moment {
    /// The game's own time, or else the seconds since the link was turned on.
    pub time: f64,
    /// The inputs' values. An input that the game did not send has its default.
    pub inputs: Vec<f64>,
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
    /// The lowest value below the input's range, and the highest above it.
    extremes: [Option<f64>; 2],
}

/// The index of each thing of one list in another, if it is there.
type Places = Vec<Option<usize>>;

struct Replayer<'a> {
    chain: &'a Chain,
    scratch: ChainScratch,
    columns: RecordLayout,
    /// Where the last record's columns have each input, output and decision, and each of its outputs now.
    places: Option<(Arc<RecordLayout>, [Places; 4])>,
    /// For each output, the least change that is a difference, or none if no change of it is one.
    tolerances: Vec<Option<f64>>,
    /// Whether the design has errors. The game gets no answer from such a one, so nothing would differ.
    is_faulty: bool,
    /// The last record's inputs in the design's order, with NaN for one that the game did not send.
    sent: Vec<f64>,
    moment: Moment,
}

impl Review {
    /// Replays at most the latest `limit` moments of `system`.
    pub fn of(snapshot: &Snapshot, system: &str, chain: &Chain, agent: Option<&str>, limit: usize) -> Self {
        let mut replayer = Replayer::new(system, chain);
        let latest = || snapshot.records(system).rev().take(limit);
        let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
        let inputs = &chain.interface().inputs;
        let mut misfits = vec![Misfits::default(); inputs.len()];
        for record in latest() {
            let [moments, differing] = counts.entry(record.agent).or_default();
            *moments += 1;
            *differing += usize::from(replayer.replay(record).differs);
            misfits.iter_mut().zip(inputs).zip(&replayer.sent).for_each(|((own, input), &sent)| own.note(input, sent));
        }
        let listed =
            counts.into_iter().map(|(name, [moments, differing])| Agent { name: name.into(), moments, differing });
        let mut agents: Vec<Agent> = listed.collect();
        agents.sort_by(|a, b| natural_order(&a.name).cmp(&natural_order(&b.name)));

        let agent = agent.or(agents.first().map(|first| &*first.name)).unwrap_or_default().to_owned();
        let own = snapshot.records(system).rev().filter(|record| record.agent == agent).take(TIMELINE_MOMENTS);
        let moments = replayer.timeline(own.collect());
        let total = agents.iter().map(|agent| agent.moments).sum();
        Self {
            moments: total,
            is_cut_short: total == limit && snapshot.records(system).nth(limit).is_some(),
            warnings: misfits.iter().zip(inputs).flat_map(|(own, input)| own.warnings(input, total)).collect(),
            differing: agents.iter().map(|agent| agent.differing).sum(),
            firing: replayer.firing(latest(), total),
            timeline: AgentHistory { agent, moments },
            agents,
        }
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
        } else if sent < input.range.min {
            (self.outside, *lowest) = (self.outside + 1, Some(sent.min(lowest.unwrap_or(sent))));
        } else if sent > input.range.max {
            (self.outside, *highest) = (self.outside + 1, Some(sent.max(highest.unwrap_or(sent))));
        }
    }

    fn warnings(&self, input: &Variable, moments: usize) -> impl Iterator<Item = String> {
        let (Variable { name, range, .. }, moments) = (input, name::count(moments, "moment"));
        let unsent = (self.unsent > 0).then(|| {
            let default = number::short(input.default);
            format!("{name} was not sent in {} of {moments}, so its default of {default} is used", self.unsent)
        });
        let outside = (self.outside > 0).then(|| {
            let ways = ["down", "up"].into_iter().zip(self.extremes);
            let ways = name::list(ways.filter_map(|(way, to)| Some(format!("{way} to {}", number::short(to?)))), "and");
            format!("{name} went {ways}, outside its range of {range}, in {} of {moments}", self.outside)
        });
        unsent.into_iter().chain(outside)
    }
}

impl<'a> Replayer<'a> {
    fn new(system: &str, chain: &'a Chain) -> Self {
        let outputs = chain.interface().outputs.iter();
        let mut tolerances: Vec<_> = outputs.map(|output| Some(NOISE * output.range.span())).collect();
        // A game acts on a decision's winner, and not on the scores or the other systems' results behind it.
        let scores = chain.decisions().iter().flat_map(|decision| &decision.contenders).map(|it| it.output);
        let fed = chain.links().filter(|_| !chain.decisions().is_empty()).map(|(from, _)| chain.output_index(from));
        scores.chain(fed).for_each(|output| tolerances[output] = None);
        let (scratch, columns) = (chain.scratch(), RecordLayout::of(system, chain));
        Self {
            chain,
            scratch,
            columns,
            places: None,
            tolerances,
            is_faulty: chain.is_partial(),
            sent: Vec::new(),
            moment: Moment::default(),
        }
    }

    /// One agent's moments, the oldest first, from its records, the latest first.
    fn timeline(&mut self, records: Vec<Record<'_>>) -> Vec<Moment> {
        // Two clients may ask for one agent by turns, so only a connection that is the newest yet is a break.
        let mut before: Option<(f64, u32)> = None;
        let moment = |record: Record<'_>| {
            let after = match before {
                Some((time, _)) if record.time < time => Some(Break::Restart),
                Some((_, newest)) if record.connection > newest => Some(Break::Reconnection),
                _ => None,
            };
            before = Some((record.time, before.map_or(0, |(_, newest)| newest).max(record.connection)));
            Moment { after, ..self.replay(record).clone() }
        };
        records.into_iter().rev().map(moment).collect()
    }

    fn replay(&mut self, record: Record<'_>) -> &Moment {
        let (now, then, moment) = (&self.columns, record.columns, &mut self.moment);
        self.places.take_if(|(columns, _)| !Arc::ptr_eq(columns, then));
        let (_, [inputs, outputs, decisions, outputs_now]) = self.places.get_or_insert_with(|| {
            let pairs = [
                (&now.inputs, &then.inputs),
                (&now.outputs, &then.outputs),
                (&now.decisions, &then.decisions),
                (&then.outputs, &now.outputs),
            ];
            (then.clone(), pairs.map(|(wanted, among)| places(wanted, among)))
        });
        self.sent.clear();
        self.sent.extend(inputs.iter().map(|at| at.map_or(f64::NAN, |at| record.inputs[at])));
        moment.time = record.time;
        moment.inputs.clear();
        moment.inputs.extend(now.used_inputs(&self.sent));
        moment.told.clear();
        moment.told.extend(outputs.iter().map(|at| at.map_or(f64::NAN, |at| record.outputs[at])));
        let winners = decisions.iter().map(|at| at.map(|at| record.winners[at]).filter(|winner| !winner.is_nan()));
        moment.told.extend(
            winners.map(|winner| winner.and_then(|it| outputs_now[it as usize]).map_or(f64::NAN, |it| it as f64)),
        );

        moment.replayed.resize(outputs.len(), f64::NAN);
        if self.chain.evaluate(&moment.inputs, &mut moment.replayed, &mut self.scratch).is_err() {
            moment.replayed.fill(f64::NAN);
        }
        for decision in 0..decisions.len() {
            let winner = self.chain.winner(decision, &moment.replayed[..outputs.len()], &self.scratch);
            moment.replayed.push(winner.map_or(f64::NAN, |winner| winner.output as f64));
        }
        let tolerances = self.tolerances.iter().copied().chain(std::iter::repeat(Some(0.0)));
        let is_same = |((a, b), tolerance): ((&f64, &f64), Option<f64>)| {
            tolerance.is_none_or(|tolerance| a == b || (a - b).abs() <= tolerance || (a.is_nan() && b.is_nan()))
        };
        moment.differs = !self.is_faulty && !moment.told.iter().zip(&moment.replayed).zip(tolerances).all(is_same);
        moment
    }

    /// For each rule of each system, the share of moments in which it fires. A large recording is sampled, in uneven
    /// steps so that no agent is always passed over.
    fn firing<'r>(&mut self, records: impl Iterator<Item = Record<'r>>, count: usize) -> Vec<Vec<f64>> {
        let chain = self.chain;
        let mut shares: Vec<Vec<f64>> =
            chain.members().iter().map(|member| vec![0.0; member.system.rules.len()]).collect();
        let wanted = (FIRING_BUDGET / shares.iter().map(Vec::len).sum::<usize>().max(100)).max(100);
        let is_taken = |at: usize| (at as f64 * 0.618_033_988_749_895).fract() * (count as f64) < wanted as f64;
        let mut taken = 0.0;
        for (_, record) in records.enumerate().filter(|(at, _)| is_taken(*at)) {
            let Ok(trace) = chain.trace(&self.replay(record).inputs) else { continue };
            taken += 1.0;
            for (own, trace) in shares.iter_mut().zip(&trace.members) {
                let strengths = trace.iter().flat_map(|trace| trace.strengths());
                own.iter_mut().zip(strengths).for_each(|(share, &strength)| *share += f64::from(strength > 0.0));
            }
        }
        shares.iter_mut().flatten().for_each(|share| *share /= f64::max(taken, 1.0));
        shares
    }
}

/// Where each wanted name is among others. A variable that was renamed is known by its place.
fn places(wanted: &[String], among: &[String]) -> Vec<Option<usize>> {
    let find = |name: &str, list: &[String]| list.iter().position(|it| name::same(it, name));
    let is_renamed = |at: &usize| wanted.len() == among.len() && find(&among[*at], wanted).is_none();
    wanted.iter().enumerate().map(|(at, name)| find(name, among).or(Some(at).filter(is_renamed))).collect()
}
