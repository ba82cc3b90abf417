//! Recorded requests put to a design as it is now, each agent's in order through a state of its own.

use std::sync::Arc;

use fuzzyforge::internal::link::{self, Agents, Past, Record, RecordLayout, ServedVersion};
use fuzzyforge::internal::model::{Range, name};
use fuzzyforge::{Design, DesignScratch};

use super::Moment;
use crate::editor::session::document::Update;

/// A smaller share of an output's range than this is no difference.
const NOISE: f64 = 1e-6;
/// What stands for a category's value that the design no longer has.
const NO_CHOICE: f64 = -1.0;

/// The index of each thing of one list in another, if it is there.
type Places = Vec<Option<usize>>;

/// How a recorded layout lies against the present one.
struct Correspondence {
    recorded: Arc<RecordLayout>,
    /// Where the records have each of the present inputs, outputs and decisions.
    inputs: Places,
    outputs: Places,
    decisions: Places,
    /// The present index of each recorded action.
    actions: Places,
    /// For each present input, the present index of each value that it had as a category.
    choices: Vec<Places>,
}

pub struct Replayer {
    version: ServedVersion,
    scratch: DesignScratch,
    agents: Agents,
    /// The correspondence for the last record.
    places: Option<Correspondence>,
    /// For each output, its range, or none if no change of it is a difference.
    ranges: Vec<Option<Range>>,
    /// Whether the design has errors. The game gets no answer from such a one, so nothing would differ.
    is_faulty: bool,
    /// The last record's inputs in the design's order, with NaN for one that the game did not send.
    pub sent: Vec<f64>,
    /// The last record, as it was and as it would be now.
    pub moment: Moment,
}

impl Replayer {
    pub fn new(system: &str, design: &Design) -> Self {
        // A game acts on a decision's winner, and not on the scores or the other systems' results behind it.
        let decisions = 0..design.decisions().len();
        let fed = design.chain().links().filter(|_| !decisions.is_empty()).map(|(from, _)| from);
        let scores = decisions.clone().flat_map(|decision| design.contender_ports(decision)).copied();
        let steps: Vec<_> = scores.chain(fed).map(|port| design.slot(port)).collect();
        let outputs = design.program().outputs.iter();
        let update = Update::first(design, Vec::new());
        Self {
            version: ServedVersion::new(system, design),
            scratch: design.scratch(),
            agents: Agents::default(),
            places: None,
            ranges: outputs.map(|(output, slot)| (!steps.contains(slot)).then_some(output.range)).collect(),
            is_faulty: design.is_partial(),
            sent: Vec::new(),
            moment: Moment { time: 0.0, update, told: Vec::new(), replayed: Vec::new(), differs: false, after: None },
        }
    }

    /// Replays a record, which must be later than those of its agent that have been replayed.
    pub fn replay(&mut self, record: Record<'_>) {
        self.read(record);
        let Past { state, dt, .. } = self.past(record);
        let (ServedVersion { design, columns, .. }, moment) = (&self.version, &mut self.moment);
        let mut after = state.clone();
        (moment.update.state, moment.update.dt) = (state, dt.unwrap_or_else(|| link::first_dt(design)));
        moment.replayed.clear();
        moment.replayed.resize(columns.outputs.len(), f64::NAN);
        let Update { inputs, dt, .. } = &moment.update;
        if design.update(&mut after, *dt, inputs, &mut moment.replayed, &mut self.scratch).is_ok() {
            moment.replayed.extend(link::winners(design, &after));
            if columns.memory.is_some() {
                self.agents.keep(record.agent, record.time, &self.version, after);
            }
        }
        moment.replayed.resize(moment.told.len(), f64::NAN);

        let is_same = |(column, (&told, &now)): (usize, (&f64, &f64))| match self.ranges.get(column) {
            _ if told == now || (told.is_nan() && now.is_nan()) => true,
            Some(Some(Range::UNBOUNDED)) => (told - now).abs() <= NOISE * told.abs(),
            Some(Some(range)) => (told - now).abs() <= NOISE * range.span(),
            Some(None) => true,
            None => false,
        };
        moment.differs = !self.is_faulty && !moment.told.iter().zip(&moment.replayed).enumerate().all(is_same);
    }

    /// What the record's agent brings to it. That is what the replay has left it with, except where the replay begins
    /// and where an edit reached the game. There it is the state that the agent had, so that the moments since the last
    /// edit come out as they were.
    fn past(&self, record: Record<'_>) -> Past {
        let (replayed, now) = (self.agents.past(record.agent, record.time, &self.version), &self.version);
        match (record.past, &record.columns.memory, &now.columns.memory) {
            (Some(had), Some(then), Some(_)) if had.is_after_edit || had.dt != replayed.dt => {
                Past { state: now.design.adopt(&then.0, &had.state), ..*had }
            }
            _ => replayed,
        }
    }

    /// Takes in what the game sent and was told.
    fn read(&mut self, record: Record<'_>) {
        let (now, moment) = (&self.version.columns, &mut self.moment);
        self.places.take_if(|places| !Arc::ptr_eq(&places.recorded, record.columns));
        let places = self.places.get_or_insert_with(|| Correspondence::new(record.columns, now));
        let sent = |(at, choices): (&Option<usize>, &Places)| {
            let value = at.map_or(f64::NAN, |at| record.inputs[at]);
            let choice = choices.get(value as usize).filter(|_| !value.is_nan());
            choice.map_or(value, |choice| choice.map_or(NO_CHOICE, |index| index as f64))
        };
        self.sent.clear();
        self.sent.extend(places.inputs.iter().zip(&places.choices).map(sent));
        moment.time = record.time;
        moment.update.inputs.clear();
        moment.update.inputs.extend(now.used_inputs(&self.sent));
        moment.told.clear();
        moment.told.extend(places.outputs.iter().map(|at| at.map_or(f64::NAN, |at| record.outputs[at])));
        let winners = places.decisions.iter().map(|at| at.map(|at| record.winners[at]).filter(|it| !it.is_nan()));
        let action = |winner: Option<f64>| places.actions[winner? as usize];
        moment.told.extend(winners.map(|winner| action(winner).map_or(f64::NAN, |index| index as f64)));
    }
}

impl Correspondence {
    fn new(then: &Arc<RecordLayout>, now: &RecordLayout) -> Self {
        let inputs = places(&now.inputs, &then.inputs);
        let choices = |(at, own): (&Option<usize>, &Vec<String>)| {
            at.filter(|_| !own.is_empty()).map_or_else(Vec::new, |at| places(&then.choices[at], own))
        };
        Self {
            recorded: then.clone(),
            choices: inputs.iter().zip(&now.choices).map(choices).collect(),
            inputs,
            outputs: places(&now.outputs, &then.outputs),
            decisions: places(&now.decisions, &then.decisions),
            actions: places(&then.actions, &now.actions),
        }
    }
}

/// Where each wanted name is among others. A variable that was renamed is known by its place.
fn places(wanted: &[String], among: &[String]) -> Vec<Option<usize>> {
    let find = |name: &str, list: &[String]| list.iter().position(|it| name::same(it, name));
    let is_renamed = |at: &usize| wanted.len() == among.len() && find(&among[*at], wanted).is_none();
    wanted.iter().enumerate().map(|(at, name)| find(name, among).or(Some(at).filter(is_renamed))).collect()
}
