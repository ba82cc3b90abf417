//! From a plant and its systems to a [`Program`], or to every fault that prevents one.

mod lowering;

use std::collections::HashMap;
use std::sync::Arc;

use super::definition::{self, Plant, Section, path};
use super::graph::{Graph, Obstacle};
use super::program::{CompiledState, Label, Node, Program, Slot, TIME_SLOT, TrackSlots};
use super::schedule::Schedule;
use super::systems::Placed;
use super::{delay, limits, paths, tap};
use crate::runtime::design::Design;
use crate::runtime::model::signal::{self, Named, TIME};
use crate::runtime::model::{Choice, name, number};
use crate::tools::sim::{Channels, Fault, Tracked};

/// The most faults that are reported. Suggesting a name is slow among many, and nobody reads more than these.
const MAX_FAULTS: usize = 20;

/// What a program is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// An ordinary run, which measures the response to loads if the plant has any.
    Response { has_load: bool, times_recovery: bool },
    /// A run with no end and no noise, and with a tap on each drive.
    Margins,
}

/// Compiles a plant for one run, given a value for each of its parameters. With no `designs`, the baseline runs.
pub fn compile(
    plant: &Plant,
    parameters: &[f64],
    designs: &[&Design],
    seed: u64,
    purpose: Purpose,
) -> Result<Program, Vec<Fault>> {
    let mut compiler = Compiler {
        plant,
        is_baseline: designs.is_empty(),
        graph: Graph::new(plant.step, seed),
        names: HashMap::new(),
        labels: Vec::new(),
        formulas: Vec::new(),
        noise_streams: Vec::new(),
        draws: 0,
        faults: Vec::new(),
    };
    let steps = compiler.count_steps();
    let mut declared = compiler.declare(parameters);
    let mut placed: Vec<Placed<'_>> = designs.iter().map(|it| compiler.declare_design(it, &mut declared)).collect();
    compiler.check()?;

    placed.iter_mut().for_each(|it| compiler.connect(it));
    let states: Vec<_> = plant.states.iter().map(|state| compiler.lower_state(state)).collect();
    let blocks: Vec<_> = plant.transfer_functions.iter().map(|block| compiler.lower_block(block)).collect();
    compiler.lower_signals();
    let stop = plant.stop.as_ref().map(|stop| compiler.labelled(stop, "Stop".into(), path("Stop")));
    let track = compiler.lower_track();
    compiler.check()?;

    compiler.resolve_all()?;
    let mut states: Vec<CompiledState> = states.into_iter().map(|state| compiler.finish_state(state)).collect();
    blocks.into_iter().for_each(|block| states.extend(compiler.finish_block(block)));
    // A transfer function with a direct part needs its input at once, which its coefficients have only now shown.
    compiler.graph.unresolve();
    compiler.resolve_all()?;
    compiler.check_sizes(states.len());
    compiler.check()?;
    compiler.graph.vary_with_delays();
    let (mut loads, mut taps, mut target_shift, mut has_quiet_twin) = (None, Vec::new(), None, false);
    match (purpose, track) {
        (Purpose::Response { has_load: true, times_recovery }, Some(track)) => {
            has_quiet_twin = times_recovery && !compiler.noise_streams.is_empty();
            loads = Some(paths::load_switches(&compiler.graph, &states, track));
        }
        (Purpose::Margins, Some(track)) => {
            taps = tap::insert(&mut compiler.graph, &mut states, track, plant.step);
            target_shift = Some(tap::shift_knob(&mut compiler.graph, track.target));
            tap::hold_still(&mut compiler.graph, &mut states, steps as f64 * plant.step, plant.step);
            compiler.graph.unresolve();
            compiler.resolve_all()?;
            compiler.graph.vary_with_delays();
        }
        _ => {}
    }
    Ok(Program {
        loads,
        taps,
        target_shift,
        has_quiet_twin,
        ..compiler.into_program(steps, states, stop, track, &declared, &placed)
    })
}

struct Compiler<'a> {
    plant: &'a Plant,
    is_baseline: bool,
    graph: Graph,
    /// For each folded name, its label's index and what kind of thing it is.
    names: HashMap<String, (usize, &'static str)>,
    labels: Vec<Label>,
    /// The first slot of each formula, and its path.
    formulas: Vec<(Slot, String)>,
    noise_streams: Vec<u64>,
    /// How many random draws the present formula has so far.
    draws: u64,
    faults: Vec<Fault>,
}

impl Compiler<'_> {
    fn fault(&mut self, path: impl Into<String>, message: impl Into<String>) {
        let fault = Fault::new(path, message);
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    fn check(&mut self) -> Result<(), Vec<Fault>> {
        self.faults.truncate(MAX_FAULTS);
        if self.faults.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.faults)) }
    }

    fn count_steps(&mut self) -> usize {
        let Plant { step, duration, .. } = *self.plant;
        let steps = (duration / step).round() as usize;
        if step <= 0.0 {
            self.fault(path("Step"), "the step must be above 0");
        } else if steps == 0 {
            self.fault(path("Duration"), format!("the run must last at least one step of {}", number::short(step)));
        } else if steps > limits::STEPS {
            let (steps, limit) = (number::exact(number::tidy((duration / step).round())), limits::STEPS);
            self.fault(
                path("Duration"),
                format!("this is {steps} steps, and the limit is {limit}; shorten the run or lengthen the step"),
            );
        }
        steps
    }

    /// Gives every name a slot, and returns the indices of the labels that a trace shows.
    fn declare(&mut self, parameters: &[f64]) -> Vec<usize> {
        let (plant, is_baseline, mut shown) = (self.plant, self.is_baseline, Vec::new());
        let in_use = plant.names().filter(|(section, _)| is_baseline || *section != Section::Baseline);
        for (index, (section, name)) in in_use.enumerate() {
            let slot = match section {
                Section::Parameters => self.graph.number(parameters[index]),
                _ => self.graph.add(Node::Given),
            };
            shown.extend((section != Section::Parameters).then_some(self.labels.len()));
            definition::spelling_fault(name).into_iter().for_each(|fault| self.fault(section.path(name), fault));
            self.name(section.caption(), Label { slot, name: name.into(), path: section.path(name), is_output: false });
        }
        for Named { name, value } in &plant.parameters {
            if value.bounds.is_some_and(|bounds| !bounds.is_sound()) {
                self.fault(Section::Parameters.path(name), "Min must be below Max");
            }
        }
        shown
    }

    /// Gives a design its slots and names its outputs, which are added to those that are `shown`.
    fn declare_design<'d>(&mut self, design: &'d Design, shown: &mut Vec<usize>) -> Placed<'d> {
        let placed = Placed::new(self.plant, design, &mut self.graph);
        for (name, slot) in &placed.outputs {
            shown.push(self.labels.len());
            if name::same(name, TIME) {
                self.fault(Fault::SYSTEMS, signal::clash(&format!("the output {name}"), "time", TIME));
            }
            self.name(
                "output",
                Label { slot: *slot, name: name.clone(), path: Fault::SYSTEMS.into(), is_output: true },
            );
        }
        placed
    }

    fn name(&mut self, noun: &'static str, label: Label) {
        if let Some((index, earlier)) = self.names.insert(name::fold(&label.name), (self.labels.len(), noun)) {
            // Of an output and an entry of the plant, the entry is the one that has a place in the form.
            let (at, noun, other) = match &self.labels[index] {
                taken if label.is_output => (taken, noun, &label),
                taken => (&label, earlier, taken),
            };
            let (path, message) = (at.path.clone(), signal::clash(&at.name, noun, &other.name));
            self.fault(path, message);
        }
        self.labels.push(label);
    }

    fn find(&self, wanted: &str) -> Option<Slot> {
        let declared = self.names.get(&name::fold(wanted)).map(|&(index, _)| self.labels[index].slot);
        declared.or(name::same(wanted, TIME).then_some(TIME_SLOT))
    }

    fn hint(&self, wanted: &str) -> String {
        let known = self.labels[..self.names.len()].iter().map(|label| label.name.as_str());
        if self.faults.len() < MAX_FAULTS { name::hint(wanted, known.chain([TIME])) } else { String::new() }
    }

    /// Has a design's inputs read the names that match them.
    fn connect(&mut self, placed: &mut Placed<'_>) {
        let slots = placed.needs().into_iter().map(|(input, system)| {
            self.find(input).unwrap_or_else(|| {
                let (input, hint) = (name::quoted(input), self.hint(input));
                self.fault(
                    Fault::SYSTEMS,
                    format!(
                        "{system} has an input {input}, and the plant has no such name; add that signal, or {hint}"
                    ),
                );
                TIME_SLOT
            })
        });
        placed.connect(slots.collect(), &mut self.graph);
    }

    fn resolve_all(&mut self) -> Result<(), Vec<Fault>> {
        let obstacle = (0..self.graph.nodes.len()).find_map(|slot| self.graph.resolve(slot).err());
        match obstacle {
            Some(Obstacle::Loop(slots)) => self.report_loop(&slots),
            Some(Obstacle::Argument(slot, why)) => {
                let owner = self.formulas.iter().rfind(|(first, _)| *first <= slot);
                self.fault(owner.map(|(_, path)| path.clone()).unwrap_or_default(), why);
            }
            None => {}
        }
        self.check()
    }

    fn report_loop(&mut self, slots: &[Slot]) {
        let declared = &self.labels[..self.names.len()];
        let named: Vec<&Label> = slots.iter().filter_map(|&slot| declared.iter().find(|it| it.slot == slot)).collect();
        let place = named.iter().find(|label| !label.is_output).map_or(Fault::SYSTEMS, |label| &label.path).to_owned();
        let names: Vec<&str> = named.iter().map(|label| label.name.as_str()).collect();
        let is_block = |label: &&&Label| label.path == Section::TransferFunctions.path(&label.name);
        let direct = named.iter().find(is_block).map_or(String::new(), |block| {
            format!(", and {} passes its input straight through, since its two degrees are equal", block.name)
        });
        let fix = "put a lag or a delay into it, such as a state for the sensor";
        self.fault(
            place,
            format!(
                "there is an algebraic loop, in which each needs the next: {}{direct}; {fix}",
                signal::loop_of(&names)
            ),
        );
    }

    fn check_sizes(&mut self, states: usize) {
        if states > limits::STATES {
            let limit = limits::STATES;
            self.fault(
                path("States"),
                format!("there are {states} states, with the transfer functions' orders, and the limit is {limit}"),
            );
        }
        let steps = |node: &Node| match *node {
            Node::Delay { time, .. } => self.graph.ticks(time).map(|length| length.div_ceil(delay::STEP_TICKS)),
            _ => None,
        };
        if self.graph.nodes.iter().filter_map(steps).sum::<u64>() > limits::DELAYED_SAMPLES as u64 {
            let limit = limits::DELAYED_SAMPLES;
            self.fault(
                definition::SECTION,
                format!("the delays come to more than the limit of {limit} steps; shorten them or lengthen the step"),
            );
        }
    }

    /// A run's channels, and the slot of each. `shown` are the indices of the labels that a trace shows.
    fn channels(
        &self,
        shown: &[usize],
        track: Option<TrackSlots>,
        placed: &[Placed<'_>],
    ) -> (Arc<Channels>, Vec<Slot>) {
        let shown = shown.iter().map(|&index| (self.labels[index].name.clone(), self.labels[index].slot));
        // A controller's name is left out where the plant has one like it.
        let inner = placed.iter().flat_map(|it| &it.inner).filter(|(own, _)| self.find(own).is_none()).cloned();
        let (names, mut slots): (Vec<String>, Vec<Slot>) =
            [(TIME.into(), TIME_SLOT)].into_iter().chain(shown).chain(inner).unzip();
        let mut column = |slot: Slot| {
            slots.iter().position(|&known| known == slot).unwrap_or_else(|| {
                slots.push(slot);
                slots.len() - 1
            })
        };
        let tracked = track.map(|it| Tracked {
            actual: column(it.actual),
            target: column(it.target),
            effort: it.effort.map(&mut column),
        });
        let mut columns = |slots: &[Slot]| -> Vec<usize> { slots.iter().map(|&slot| column(slot)).collect() };
        let inputs = placed.iter().map(|it| it.fuzzy_inputs().map(|(_, slots)| columns(&slots)).collect()).collect();
        let design_inputs = placed.iter().map(|it| it.design_inputs().map(&mut columns)).collect();
        let units = self.plant.track.as_ref().map(|it| (it.unit.clone(), it.effort_unit.clone()));
        let (unit, effort_unit) = units.unwrap_or_default();
        (Arc::new(Channels { names, width: slots.len(), tracked, unit, effort_unit, inputs, design_inputs }), slots)
    }

    fn into_program(
        self,
        steps: usize,
        states: Vec<CompiledState>,
        stop: Option<Slot>,
        track: Option<TrackSlots>,
        shown: &[usize],
        placed: &[Placed<'_>],
    ) -> Program {
        let channels = self.channels(shown, track, placed);
        let Self { plant, graph, mut labels, noise_streams, .. } = self;
        let mut rank = vec![0; graph.nodes.len()];
        graph.order.iter().enumerate().for_each(|(index, &slot)| rank[slot] = index);
        labels.sort_by_key(|label| (graph.nodes[label.slot] != Node::Given, rank[label.slot]));
        let Schedule { at_sample, at_stop, between_samples, delays, linear } =
            Schedule::of(&graph, &states, plant.step);
        Program {
            step: plant.step,
            steps,
            linear,
            values: graph.values,
            at_sample,
            at_stop,
            between_samples,
            states,
            systems: graph.systems,
            fuzzy_inputs: placed.iter().flat_map(Placed::fuzzy_inputs).collect(),
            delays,
            noise_streams,
            labels,
            stop,
            track,
            loads: None,
            taps: Vec::new(),
            target_shift: None,
            has_quiet_twin: false,
            channels,
        }
    }
}
