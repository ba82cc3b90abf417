//! A plant's loop, prepared for finding its margins.
//!
//! A *tap* is put in wherever a value passes from the controller to the plant. Only what leads on to the controlled
//! value reads through the tap, so an anti-windup or a model inside the controller still sees the drive itself.

use std::collections::HashMap;

use super::delay::{self, STEP_TICKS};
use super::graph::{Graph, Variation};
use super::paths::Paths;
use super::program::{CompiledState, Node, Program, Slot, TIME_SLOT, TrackSlots};
use super::run::Run;
use crate::runtime::model::formula::Builtin;
use crate::tools::sim::Outcome;
use crate::tools::sim::margins::{Alteration, NoMargins, TappedLoop, Timing};

/// The slots of one tap. With `d` as `drive − rest`, the plant gets `drive + extra·d + delay(late·d) + push`.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    drive: Slot,
    rest: Slot,
    extra: Slot,
    late: Slot,
    push: Slot,
    /// The output of the tap's delay.
    delayed: Slot,
}

/// Takes the noise out of a graph, and has all that follows the time keep the value that it has at `end`.
pub fn hold_still(graph: &mut Graph, states: &mut [CompiledState], end: f64, step: f64) {
    let count = graph.nodes.len();
    let bounds = [0.0, end].map(|bound| graph.number(bound));
    let held = graph.add(Node::Clamp { value: TIME_SLOT, bounds });
    let new = |slot: Slot| if slot == TIME_SLOT { held } else { slot };
    for slot in 0..count {
        graph.nodes[slot] = match graph.nodes[slot] {
            Node::Noise { .. } => Node::Number,
            Node::Step { time } if graph.constant(time).is_some_and(|time| time > end + 1e-9 * step) => Node::Number,
            node => node.map(new),
        };
    }
    graph.systems.iter_mut().flat_map(|system| &mut system.inputs).for_each(|input| *input = new(*input));
    states.iter_mut().for_each(|state| state.rate = new(state.rate));
}

/// Puts the taps into a graph whose slots are all resolved. It must then be resolved again.
pub fn insert(graph: &mut Graph, states: &mut [CompiledState], track: TrackSlots, step: f64) -> Vec<Tap> {
    let paths = Paths::of(graph, states);
    let is_controller = controller(graph, &paths, track);
    let is_plant = paths.reach([track.actual], |slot| !is_controller[slot]);
    let (mut taps, mut outlets) = (Vec::new(), HashMap::new());
    let mut through_tap = |graph: &mut Graph, slot: Slot| {
        if !is_controller[slot] {
            return slot;
        }
        *outlets.entry(slot).or_insert_with(|| {
            let (tap, outlet) = Tap::new(graph, slot, step);
            taps.push(tap);
            outlet
        })
    };
    for slot in (0..is_plant.len()).filter(|&slot| is_plant[slot]) {
        let node = graph.nodes[slot];
        graph.nodes[slot] = node.map(|source| through_tap(graph, source));
    }
    states.iter_mut().filter(|state| is_plant[state.slot]).for_each(|it| it.rate = through_tap(graph, it.rate));
    taps
}

/// Adds a knob to the target, for all that read that, and gives the knob's slot. The graph must then be resolved again.
///
/// A target that is a state or a system's output stays as it is, and so does a parameter that must be constant.
pub fn shift_knob(graph: &mut Graph, target: Slot) -> Slot {
    let knob = graph.add(Node::Knob);
    let node = graph.nodes[target];
    if node != Node::Given && !node.is_output() && !graph.must_be_constant(target) {
        let unshifted = graph.add(node);
        graph.values[unshifted] = graph.values[target];
        graph.nodes[target] = Node::Apply(Builtin::Add, unshifted, knob);
    }
    knob
}

/// For each slot, whether it is one of the controller's outputs or a part of the controller that follows them.
///
/// A plant's signals may hold gains, limits and integrators of the controller's. So what follows from the outputs before
/// any state or delay is the controller's, if it is held between samples or leads to the effort. A plant that is itself
/// made of sampled formulas begins at the effort, or else at the outputs.
fn controller(graph: &Graph, paths: &Paths, track: TrackSlots) -> Vec<bool> {
    let (slots, is_output) = (0..graph.nodes.len(), |slot: Slot| graph.nodes[slot].is_output());
    let outputs = slots.clone().filter(|&slot| is_output(slot));
    let follows =
        paths.reversed().reach(outputs, |slot| !matches!(graph.nodes[slot], Node::Given | Node::Delay { .. }));
    let leads_to_effort = paths.reach(track.effort, |slot| follows[slot] && !is_output(slot));
    let is_held = |slot: Slot| follows[slot] && graph.variation(slot) == Variation::Sampled;
    let is_own = |slot: Slot| {
        is_output(slot)
            || (leads_to_effort[slot] && !leads_to_effort[track.actual])
            || (is_held(slot) && !follows[track.actual])
    };
    slots.map(is_own).collect()
}

impl Tap {
    /// Adds the nodes of a tap on `drive`, and gives the slot that the plant is to read as well.
    fn new(graph: &mut Graph, drive: Slot, step: f64) -> (Self, Slot) {
        let [rest, extra, late, push] = [(); 4].map(|()| graph.add(Node::Knob));
        let departure = graph.apply(Builtin::Subtract, drive, rest);
        let [added, value] = [extra, late].map(|factor| graph.apply(Builtin::Multiply, factor, departure));
        // The schedule must allow for a delay of any length, as it does for one that is no whole number of steps.
        let time = graph.number(step / 2.0);
        let delayed = graph.add(Node::Delay { value, time });
        let outlet = [added, delayed, push].into_iter().fold(drive, |sum, term| graph.apply(Builtin::Add, sum, term));
        (Self { drive, rest, extra, late, push, delayed }, outlet)
    }
}

/// The run of a program that has taps.
#[derive(Clone)]
pub struct TappedRun {
    run: Run,
    taps: Vec<Tap>,
    actual: Slot,
    shift: Option<Slot>,
    timing: Timing,
}

impl TappedRun {
    /// The loop at its first sample.
    ///
    /// # Errors
    /// Fails if there is no loop, or if it ends at once.
    pub fn new(mut program: Program, seed: u64) -> Result<Self, NoMargins> {
        let (actual, taps) = (program.track.ok_or(NoMargins::Untracked)?.actual, program.taps.clone());
        if taps.is_empty() {
            return Err(NoMargins::Open);
        }
        let mut delays = 0;
        for delay in &mut program.delays {
            match taps.iter().any(|tap| tap.delayed == delay.output) {
                // Until a tap's delay is used, it should not stop the run between samples.
                true => delay.length = STEP_TICKS,
                false => delays += delay.length.div_ceil(STEP_TICKS) as usize,
            }
        }
        let timing = Timing { step: program.step, run: program.steps, delays };
        let tapped = Self { shift: program.target_shift, run: Run::new(program, seed), taps, actual, timing };
        tapped.check().map(|()| tapped)
    }

    fn check(&self) -> Result<(), NoMargins> {
        match self.run.outcome() {
            None => Ok(()),
            Some(Outcome::Failed(_)) if self.run.has_blown_up() => Err(NoMargins::Unstable),
            Some(Outcome::Failed(_)) => Err(NoMargins::Fails),
            Some(_) => Err(NoMargins::Stops),
        }
    }
}

impl TappedLoop for TappedRun {
    fn timing(&self) -> Timing {
        self.timing
    }

    fn step(&mut self) -> Result<(), NoMargins> {
        self.run.next_sample();
        self.check()
    }

    fn actual(&self) -> f64 {
        self.run.value(self.actual)
    }

    fn drive_count(&self) -> usize {
        self.taps.len()
    }

    fn drive(&self, index: usize) -> f64 {
        self.run.value(self.taps[index].drive)
    }

    fn alter(&mut self, alteration: Alteration) {
        for tap in &self.taps {
            self.run.turn_knob(tap.rest, self.run.value(tap.drive));
            match alteration {
                Alteration::Gain(factor) => self.run.turn_knob(tap.extra, factor - 1.0),
                Alteration::Delay(time) => {
                    self.run.turn_knob(tap.extra, -1.0);
                    self.run.turn_knob(tap.late, 1.0);
                    self.run.restart_delay(tap.delayed, delay::ticks(time, self.timing.step).max(1));
                }
            }
        }
    }

    fn push(&mut self, index: usize, amount: f64) {
        self.run.turn_knob(self.taps[index].push, amount);
    }

    fn shift_target(&mut self, amount: f64) {
        self.shift.into_iter().for_each(|knob| self.run.turn_knob(knob, amount));
    }
}
