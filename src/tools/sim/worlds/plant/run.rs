//! A plant running in a loop with its systems.

use std::sync::Arc;

use rand_pcg::Pcg64Mcg;

use super::delay::{DelayLines, STEP_TICKS, Ticks};
use super::dynamics::{Rates, Slide, place};
use super::linear::LinearRates;
use super::measures::{Measures, Point};
use super::program::{CompiledSystem, Node, Program, Runner, Slot, TIME_SLOT};
use super::solver::{Cause, Failure, Solver};
use super::{definition, limits};
use crate::runtime::design::{self, DesignScratch};
use crate::runtime::engine::Scratch;
use crate::runtime::model::signal::Last;
use crate::runtime::model::{self, number};
use crate::tools::numerics::statistics::normal;
use crate::tools::sim::{Channels, Clamping, Fault, Outcome, RunSummary, Setup, State, stream};

/// The share of its work that the solver may do at once. The rest it earns sample by sample, so
/// that a run which could never finish is refused early.
const WORK_IN_ADVANCE: f64 = 0.002;
/// However few samples a run has, none earns more of the solver's steps than these.
const MAX_EARNINGS: f64 = 30_000.0;

/// What the delays hold is counted once in so many samples.
const SIZE_CHECKS: usize = 1024;

const BLOWS_UP: &str = "blows up; the loop may be unstable";

/// The loop at one sample.
#[derive(Clone, Debug)]
pub struct Run {
    program: Arc<Program>,
    sample: usize,
    values: Vec<f64>,
    /// For each slot of a call with a memory, what it keeps from the last sample.
    memory: Vec<Last>,
    /// The slots of each such call and of its argument, which it takes in once the whole sample is worked out.
    remembering: Vec<(Slot, Slot)>,
    delays: DelayLines,
    /// The source of each of the program's noises. A quiet twin has none.
    noise: Vec<Pcg64Mcg>,
    /// The same loop with no noise. Noise is often wider than the band that ends a recovery, so that is timed here.
    quiet_twin: Option<Box<Run>>,
    /// What each of the program's systems works in.
    workspaces: Vec<Workspace>,
    /// Why a design refused the last sample, if one did.
    refusal: Option<String>,
    /// For each system and each of its inputs, at how many samples it was clamped.
    clamped: Vec<Vec<usize>>,
    /// A system's inputs, or the rates.
    buffer: Vec<f64>,
    states: Vec<f64>,
    linear: Option<LinearRates>,
    solver: Solver,
    slide: Option<Slide>,
    /// The solver's steps that one sample earns.
    earnings: f64,
    measures: Measures,
    /// What each of the program's loads was switched to at the last sample.
    loads: Vec<f64>,
    outcome: Option<Outcome>,
}

/// What one of a run's systems works in, which for a design includes what it remembers.
#[derive(Clone, Debug, Default)]
struct Workspace {
    engine: Scratch,
    state: design::State,
    design: DesignScratch,
}

impl Run {
    /// The loop at its first sample.
    pub fn new(mut program: Program, seed: u64) -> Self {
        let states: Vec<f64> = program.states.iter().map(|state| program.values[state.slot]).collect();
        let mut solver = Solver::new(&states, program.states.iter().map(|state| state.bounds).collect());
        let work_of_a_step = 100 + 8 * (program.between_samples.len() + 4 * states.len());
        let solver_steps = limits::SOLVER_WORK / work_of_a_step as f64;
        solver.allowance = WORK_IN_ADVANCE * solver_steps;
        let remembering = |&(slot, node): &(Slot, Node)| match node {
            Node::Sampled(call) => Some((slot, call.argument())),
            _ => None,
        };
        let workspace = |system: &CompiledSystem| match &system.runner {
            Runner::Member(_) => Workspace::default(),
            Runner::Design(design, _) => Workspace { state: design.state(), ..Workspace::default() },
        };
        let delays = DelayLines::new(&program.delays, program.step, program.steps);
        let mut run = Self {
            sample: 0,
            values: program.values.clone(),
            memory: vec![Last::default(); program.values.len()],
            remembering: program.at_sample.iter().filter_map(remembering).collect(),
            delays: if program.taps.is_empty() { delays } else { delays.endless() },
            noise: program.noise_streams.iter().map(|&own| stream(seed, own)).collect(),
            quiet_twin: None,
            workspaces: program.systems.iter().map(workspace).collect(),
            refusal: None,
            clamped: program.fuzzy_inputs.iter().map(|(_, slots)| vec![0; slots.len()]).collect(),
            buffer: Vec::new(),
            states,
            linear: program.linear.take(),
            solver,
            slide: None,
            earnings: (solver_steps / program.steps as f64).clamp(2.0, MAX_EARNINGS),
            measures: Measures::default(),
            loads: vec![0.0; program.loads.as_ref().map_or(0, Vec::len)],
            outcome: None,
            program: Arc::new(program),
        };
        let program = run.program.clone();
        if program.has_quiet_twin {
            let mut twin = Self { noise: Vec::new(), ..run.clone() };
            twin.take_sample(&program);
            run.quiet_twin = Some(twin.into());
        }
        run.take_sample(&program);
        run
    }

    /// Advances by one step, in a run that is not over.
    pub fn next_sample(&mut self) {
        self.quiet_twin.iter_mut().filter(|twin| twin.outcome.is_none()).for_each(|twin| twin.next_sample());
        let program = self.program.clone();
        match self.move_states(&program) {
            Ok(()) => {
                self.sample += 1;
                self.take_sample(&program);
            }
            Err(fault) => self.outcome = Some(Outcome::Failed(vec![fault])),
        }
    }

    /// How the run ended, if it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Whether the run has failed because a value grew without bound.
    pub fn has_blown_up(&self) -> bool {
        self.faults().iter().any(|fault| fault.message.ends_with(BLOWS_UP))
    }

    pub fn value(&self, slot: Slot) -> f64 {
        self.values[slot]
    }

    /// Sets the slot of a [`Node::Knob`].
    pub fn turn_knob(&mut self, slot: Slot, value: f64) {
        self.values[slot] = value;
    }

    /// Gives another length to the delay that has this output, and has carried only 0 so far.
    pub fn restart_delay(&mut self, output: Slot, length: Ticks) {
        self.delays.restart(output, length, self.sample as Ticks * STEP_TICKS);
    }

    fn clamped(&self) -> Vec<Clamping> {
        let (mut found, systems) = (Vec::new(), &self.program.fuzzy_inputs);
        for ((member, _), counts) in systems.iter().zip(&self.clamped) {
            let owner = if systems.len() > 1 { format!("{}.", member.name) } else { String::new() };
            for (input, &samples) in member.system.inputs.iter().zip(counts).filter(|(_, count)| **count > 0) {
                found.push(Clamping { input: format!("{owner}{}", input.name), range: input.range, samples });
            }
        }
        found
    }

    fn time(&self) -> f64 {
        self.sample as f64 * self.program.step
    }

    fn take_sample(&mut self, program: &Program) {
        let (time, now) = (self.time(), self.sample as Ticks * STEP_TICKS);
        place(program, time, &self.states, &mut self.values);
        self.delays.deliver(now, &mut self.values);
        for &(slot, node) in &program.at_sample {
            self.values[slot] = node.evaluate(&self.values).unwrap_or_else(|| self.sampled(program, slot, node));
        }
        for ((member, slots), counts) in program.fuzzy_inputs.iter().zip(&mut self.clamped) {
            for ((input, &slot), count) in member.system.inputs.iter().zip(slots).zip(counts) {
                *count += usize::from(input.clamp && !input.range.contains(self.values[slot]));
            }
        }
        for &(slot, argument) in &self.remembering {
            self.memory[slot] = Last { argument: self.values[argument], result: self.values[slot] };
        }
        self.delays.take_in(now, &self.values);
        if let Some(fault) = self.fault_in_values(time) {
            self.outcome = Some(Outcome::Failed(vec![fault]));
            return;
        }
        let is_endless = !program.taps.is_empty();
        if let Some(track) = program.track.filter(|_| !is_endless) {
            let (value, mut has_load_switched) = (|slot: Slot| self.values[slot], false);
            for (last, &slot) in self.loads.iter_mut().zip(program.loads.iter().flatten()) {
                has_load_switched |= std::mem::replace(last, value(slot)) != value(slot);
            }
            self.measures.add(Point {
                actual: value(track.actual),
                target: value(track.target),
                effort: track.effort.map(value),
                has_load_switched,
            });
        }
        if program.stop.is_some_and(|stop| self.values[stop] != 0.0) {
            self.outcome = Some(Outcome::Stopped(self.sample as f64 / program.steps as f64));
        } else if self.sample == program.steps && !is_endless {
            self.outcome = Some(Outcome::Whole);
        }
    }

    /// The value of a node that has a memory.
    fn sampled(&mut self, program: &Program, slot: Slot, node: Node) -> f64 {
        let (values, step, is_first) = (&self.values, program.step, self.sample == 0);
        match node {
            Node::Step { time } if values[time].is_nan() => f64::NAN,
            // The allowance keeps rounding from putting a step off by a sample.
            Node::Step { time } => f64::from(values[slot] == 1.0 || values[TIME_SLOT] >= values[time] - 1e-9 * step),
            Node::Sampled(call) => call.result(values, (!is_first).then_some(self.memory[slot]), step),
            Node::Noise { sigma, stream } => values[sigma] * self.noise.get_mut(stream).map_or(0.0, normal),
            Node::System(index) => {
                self.run_system(program, index);
                0.0
            }
            _ => values[slot],
        }
    }

    /// Fills the results of the system at this index. They are NaN if it refuses its inputs.
    fn run_system(&mut self, program: &Program, index: usize) {
        let (system, own) = (&program.systems[index], &mut self.workspaces[index]);
        self.buffer.clear();
        self.buffer.extend(system.inputs.iter().map(|&input| self.values[input]));
        let results = &mut self.values[system.results.clone()];
        let done = match &system.runner {
            Runner::Member(member) => {
                // An output that holds has no last value at the first sample.
                if self.sample == 0 {
                    results.fill(f64::NAN);
                }
                member.engine.step(&self.buffer, results, &mut own.engine)
            }
            Runner::Design(design, copied) => {
                let (outputs, copies) = results.split_at_mut(results.len() - copied.len());
                let done = design.update(&mut own.state, program.step, &self.buffer, outputs, &mut own.design);
                copies.iter_mut().zip(copied).for_each(|(copy, &slot)| *copy = own.design.values()[slot]);
                done.inspect_err(|&error| _ = self.refusal.get_or_insert_with(|| design.explain(error)))
            }
        };
        if done.is_err() {
            results.fill(f64::NAN);
        }
    }

    /// The first value that is not finite or is absurdly large, which the others follow from.
    fn fault_in_values(&self, time: f64) -> Option<Fault> {
        let program = &self.program;
        if let Some(state) = self.states.iter().position(|state| state.is_nan() || state.abs() > limits::STATE_SIZE) {
            return Some(self.fault_in_state(Failure { time, state, cause: Cause::BlowsUp }));
        }
        let is_sound = |slot: Slot| self.values[slot].abs() <= model::limits::MAGNITUDE;
        let label = program.labels.iter().find(|label| !is_sound(label.slot))?;
        if let Some(refusal) = self.refusal.as_ref().filter(|_| label.is_output) {
            return Some(fault_at(&label.path, time, refusal));
        }
        let what = match self.values[label.slot] {
            value if value.is_finite() => BLOWS_UP,
            _ if label.is_output => "has no value; add a rule for these inputs, or give the output a default",
            _ => "has no finite value; look for a division by 0, or a root or logarithm of a negative number",
        };
        Some(fault_at(&label.path, time, &format!("{} {what}", label.name)))
    }

    fn fault_in_state(&self, Failure { time, state, cause }: Failure) -> Fault {
        let Some(state) = self.program.states.get(state) else { return busy_delays(time) };
        let label = self.program.label(state.named).expect("every state has a name");
        let what = match cause {
            Cause::NoRate | Cause::BlowsUp => BLOWS_UP,
            Cause::TooManySteps => {
                "changes too fast to follow within the solver's limit; look for a division by nearly 0, or slow it down"
            }
        };
        fault_at(&label.path, time, &format!("{} {what}", label.name))
    }

    /// Moves the states on to the next sample, and stops on the way wherever a delay needs that.
    fn move_states(&mut self, program: &Program) -> Result<(), Fault> {
        self.solver.allowance += self.earnings;
        let start = self.sample as Ticks * STEP_TICKS;
        let (mut now, mut time) = (start, self.time());
        loop {
            let stop = self.delays.next_stop(now);
            self.advance(program, time, stop - now)?;
            (now, time) = (stop, self.time() + self.delays.time(stop - start));
            if now == start + STEP_TICKS {
                let is_full = self.sample.is_multiple_of(SIZE_CHECKS) && self.delays.size() > limits::DELAYED_VALUES;
                return if is_full { Err(busy_delays(time)) } else { Ok(()) };
            }
            self.solver.allowance -= 1.0;
            if self.solver.allowance < 0.0 {
                return Err(busy_delays(time));
            }
            place(program, time, &self.states, &mut self.values);
            self.delays.deliver(now, &mut self.values);
            for &(slot, node) in &program.at_stop {
                self.values[slot] = node.evaluate(&self.values).unwrap_or(f64::NAN);
            }
            self.delays.take_in(now, &self.values);
        }
    }

    /// Moves the states on from `time`, over a stretch in which nothing that is held jumps.
    fn advance(&mut self, program: &Program, time: f64, length: Ticks) -> Result<(), Fault> {
        if let Some(linear) = &mut self.linear {
            self.buffer.clear();
            self.buffer.extend(program.states.iter().map(|state| self.values[state.rate]));
            linear.advance(length, &mut self.states, &self.buffer);
            return Ok(());
        }
        let period = program.step * (length as f64 / STEP_TICKS as f64);
        let mut rates = Rates { program, values: &mut self.values, delays: &mut self.delays, slide: &mut self.slide };
        rates.check_slide(time, &self.states);
        self.solver.advance(&mut rates, time, period, &mut self.states).map_err(|failure| {
            let in_formula = (failure.cause == Cause::NoRate).then(|| self.fault_in_values(failure.time));
            in_formula.flatten().unwrap_or_else(|| self.fault_in_state(failure))
        })
    }
}

fn fault_at(path: &str, time: f64, what: &str) -> Fault {
    Fault::new(path, format!("at t = {}, {what}", number::short(time)))
}

fn busy_delays(time: f64) -> Fault {
    let what = "the delays carry more changes than the solver's limit; put a lag into any loop that has only a delay, \
                or shorten the delays";
    fault_at(definition::SECTION, time, what)
}

impl State for Run {
    fn step(&mut self, _: &Setup) {
        self.next_sample();
    }

    fn steps(&self) -> usize {
        self.sample
    }

    fn length(&self) -> Option<usize> {
        Some(self.program.steps)
    }

    fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    fn faults(&self) -> &[Fault] {
        self.outcome.as_ref().map_or(&[], Outcome::faults)
    }

    fn summary(&self, seed: u64) -> RunSummary {
        RunSummary {
            seed,
            values: self.measures(),
            outcome: self.outcome.clone().unwrap_or(Outcome::Whole),
            has_arrived: self.measures.has_arrived(),
            worse_earlier: self.measures.worse_earlier(),
            clamped: self.clamped(),
            shares: Vec::new(),
        }
    }

    fn channels(&self) -> Arc<Channels> {
        self.program.channels.0.clone()
    }

    fn push_sample(&self, values: &mut Vec<f64>) {
        values.extend(self.program.channels.1.iter().map(|&slot| self.values[slot]));
    }

    fn measures(&self) -> Vec<Option<f64>> {
        let tracking = self.program.track.map(|_| self.measures.values(self.program.step));
        let quiet = &self.quiet_twin.as_deref().unwrap_or(self).measures;
        let loading = self.program.loads.as_ref();
        let loading = loading.map(|_| [self.measures.load_deviation(), quiet.recovery_time(self.program.step)]);
        let stopped_at = matches!(self.outcome, Some(Outcome::Stopped(_))).then(|| number::tidy(self.time()));
        tracking
            .into_iter()
            .flatten()
            .chain(loading.into_iter().flatten())
            .chain(self.program.stop.map(|_| stopped_at))
            .collect()
    }
}
