//! From a plant and its systems to a [`Program`], or to every fault that prevents one.

use std::collections::HashMap;
use std::sync::Arc;

use super::definition::{self, Plant, Section, StateVariable, TransferFunction, path};
use super::graph::{Graph, Obstacle};
use super::program::{CompiledState, Label, Node, Program, Slot, TIME_SLOT, TrackSlots};
use super::schedule::Schedule;
use super::systems::Placed;
use super::{delay, limits, paths, tap, transfer};
use crate::runtime::design::Design;
use crate::runtime::model::formula::{Builtin, CONSTANTS, Expression};
use crate::runtime::model::signal::{self, Formula, Function, Named, STEP, Sampled, TIME, Term};
use crate::runtime::model::{Choice, Range, name, number};
use crate::tools::sim::{Channels, Fault, Tracked};

/// The most faults that are reported. Suggesting a name is slow among many, and nobody reads more than these.
const MAX_FAULTS: usize = 20;

/// What a program is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// An ordinary run, which measures the response to loads if the plant has any.
    Response { has_load: bool },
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
    let (mut loads, mut taps) = (None, Vec::new());
    match (purpose, track) {
        (Purpose::Response { has_load: true }, Some(track)) => {
            loads = Some(paths::load_switches(&compiler.graph, &states, track));
        }
        (Purpose::Margins, Some(track)) => {
            taps = tap::insert(&mut compiler.graph, &mut states, track, plant.step);
            tap::hold_still(&mut compiler.graph, &mut states, steps as f64 * plant.step, plant.step);
            compiler.graph.unresolve();
            compiler.resolve_all()?;
            compiler.graph.vary_with_delays();
        }
        _ => {}
    }
    Ok(Program { loads, taps, ..compiler.into_program(steps, states, stop, track, &declared, &placed) })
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

/// A state whose formulas have slots, but no values yet.
struct LoweredState {
    slot: Slot,
    rate: Slot,
    /// The start, the least and the greatest value, each with its path.
    constants: [Option<(Slot, String)>; 3],
}

/// A transfer function whose formulas have slots, but no values yet.
struct LoweredBlock {
    slot: Slot,
    path: String,
    input: Slot,
    delay: Option<Slot>,
    polynomials: [(Vec<Slot>, String); 2],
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
            let (steps, limit) = (number::short((duration / step).round()), limits::STEPS);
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

    fn lower_signals(&mut self) {
        let baseline = self.plant.baseline.iter().filter(|_| self.is_baseline).map(|entry| (Section::Baseline, entry));
        let entries: Vec<_> =
            self.plant.signals.iter().map(|entry| (Section::Signals, entry)).chain(baseline).collect();
        for (section, Named { name, value }) in entries {
            let root = self.lower(value, section.path(name));
            let slot = self.find(name).unwrap_or(root);
            self.graph.nodes[slot] = if section == Section::Baseline { Node::Hold(root) } else { Node::Copy(root) };
        }
    }

    fn lower_track(&mut self) -> Option<TrackSlots> {
        let track = self.plant.track.as_ref()?;
        let mut lower =
            |formula: &Formula, key: &str| self.labelled(formula, formula.text().into(), path(&format!("Track.{key}")));
        Some(TrackSlots {
            actual: lower(&track.actual, "Actual"),
            target: lower(&track.target, "Target"),
            effort: track.effort.as_ref().map(|effort| lower(effort, "Effort")),
        })
    }

    fn lower_state(&mut self, Named { name, value: state }: &Named<StateVariable>) -> LoweredState {
        let path = |key: &str| format!("{}.{key}", Section::States.path(name));
        let rate = self.labelled(&state.rate, format!("the rate of {name}"), path("Rate"));
        let constants = [(&state.start, "Start"), (&state.min, "Min"), (&state.max, "Max")]
            .map(|(formula, key)| Some((self.lower(formula.as_ref()?, path(key)), path(key))));
        LoweredState { slot: self.find(name).unwrap_or(rate), rate, constants }
    }

    fn lower_block(&mut self, Named { name, value: block }: &Named<TransferFunction>) -> LoweredBlock {
        let own = Section::TransferFunctions.path(name);
        let path = |key: &str| format!("{own}.{key}");
        let input = self.labelled(&block.input, format!("the input of {name}"), path("Input"));
        let delay = block.delay.as_ref().map(|delay| self.lower(delay, path("Delay")));
        let polynomials = [(&block.numerator, "Numerator"), (&block.denominator, "Denominator")]
            .map(|(coefficients, key)| (coefficients.iter().map(|it| self.lower(it, path(key))).collect(), path(key)));
        LoweredBlock { slot: self.find(name).unwrap_or(input), path: own, input, delay, polynomials }
    }

    /// Lowers a formula that has no name of its own, but must have a finite value.
    fn labelled(&mut self, formula: &Formula, name: String, path: String) -> Slot {
        let slot = self.lower(formula, path.clone());
        if self.formulas.last().is_some_and(|(first, _)| slot >= *first) {
            self.labels.push(Label { slot, name, path, is_output: false });
        }
        slot
    }

    /// Adds a formula's nodes, and returns the slot of its value.
    fn lower(&mut self, formula: &Formula, path: String) -> Slot {
        self.formulas.push((self.graph.nodes.len(), path.clone()));
        self.draws = 0;
        match formula.checked() {
            _ if self.graph.nodes.len() > limits::OPERATIONS => {
                self.fault(
                    definition::SECTION,
                    format!("the formulas come to more than the limit of {} operations", limits::OPERATIONS),
                );
            }
            Err(message) => self.fault(path, message),
            Ok(expression) => return self.lower_expression(expression, &path),
        }
        TIME_SLOT
    }

    fn lower_expression(&mut self, expression: &Expression<Term>, path: &str) -> Slot {
        let mut each = |arguments: &[Expression<Term>]| -> Vec<Slot> {
            arguments.iter().map(|argument| self.lower_expression(argument, path)).collect()
        };
        match expression {
            Expression::Number(value) => self.graph.number(*value),
            Expression::Call(builtin, arguments) => {
                let slots = each(arguments);
                self.graph.apply(*builtin, slots[0], slots[slots.len() - 1])
            }
            Expression::Variable(Term::Call(function, arguments)) => {
                let slots = each(arguments);
                self.lower_call(*function, &slots, path)
            }
            Expression::Variable(Term::Name(wanted)) => {
                let mut constants = CONSTANTS.into_iter().chain([(STEP, self.plant.step)]);
                let constant = constants.find(|(own, _)| name::same(own, &wanted.text));
                self.find(&wanted.text).or_else(|| Some(self.graph.number(constant?.1))).unwrap_or_else(|| {
                    self.fault(path, self.unknown(&wanted.text));
                    TIME_SLOT
                })
            }
        }
    }

    fn unknown(&self, wanted: &str) -> String {
        let outputs = if self.is_baseline { ". With no system, an output needs a formula under Baseline" } else { "" };
        format!("there is no name {}; {}{outputs}", name::quoted(wanted), self.hint(wanted)).replace("?.", "?")
    }

    fn lower_call(&mut self, function: Function, arguments: &[Slot], path: &str) -> Slot {
        if let Some(call) = Sampled::of(function, arguments) {
            return self.graph.add(Node::Sampled(call));
        }
        let (value, last_two) = (arguments[0], arguments.last_chunk::<2>().copied());
        let node = match (function, last_two) {
            (Function::Clamp, Some(bounds)) => Node::Clamp { value, bounds },
            (Function::Uniform, Some(bounds)) => Node::Uniform { bounds, stream: self.next_stream(path) },
            (Function::Delay, Some([_, time])) => Node::Delay { value, time },
            (Function::Step, _) => Node::Step { time: value },
            (Function::Noise, _) => {
                let stream = self.next_stream(path);
                self.noise_streams.push(stream);
                Node::Noise { sigma: value, stream: self.noise_streams.len() - 1 }
            }
            (Function::Sign, _) => {
                let zero = self.graph.number(0.0);
                let [above, below] = [Builtin::Above, Builtin::Below].map(|side| self.graph.apply(side, value, zero));
                Node::Apply(Builtin::Subtract, above, below)
            }
            _ => {
                unreachable!("the parser counts arguments")
            }
        };
        self.graph.add(node)
    }

    /// The random stream of a formula's next draw, which depends only on where the draw is written. So the baseline
    /// meets the same noise as the systems, and an edit elsewhere leaves that noise as it was.
    fn next_stream(&mut self, path: &str) -> u64 {
        self.draws += 1;
        let hash =
            name::fold(path).bytes().fold(0u64, |hash, byte| hash.wrapping_mul(1_000_003).wrapping_add(byte.into()));
        hash.wrapping_mul(1_000_003).wrapping_add(self.draws)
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

    /// The value of a formula that may use only numbers and parameters.
    fn constant(&mut self, slot: Slot, path: &str) -> f64 {
        match self.graph.constant(slot) {
            Some(value) if value.is_finite() => return value,
            Some(_) => self.fault(path, "this has no finite value"),
            None => self.fault(path, "this must not change during a run; use only numbers and parameters"),
        }
        1.0
    }

    fn finish_state(&mut self, LoweredState { slot, rate, constants }: LoweredState) -> CompiledState {
        let [start, min, max] =
            constants.each_ref().map(|it| it.as_ref().map(|(slot, path)| self.constant(*slot, path)));
        let bounds = Range::new(min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY));
        if let [_, Some((_, path)), _] = constants
            && bounds.min > bounds.max
        {
            self.fault(path, "Min must not be above Max");
        }
        self.graph.values[slot] = bounds.clamp(start.unwrap_or(0.0));
        CompiledState { slot, rate, bounds, named: slot }
    }

    fn finish_block(&mut self, block: LoweredBlock) -> Vec<CompiledState> {
        let known_faults = self.faults.len();
        let [numerator, denominator]: [Vec<f64>; 2] =
            block.polynomials.map(|(slots, path)| slots.into_iter().map(|slot| self.constant(slot, &path)).collect());
        let mut input = block.input;
        if let Some(time) = block.delay {
            self.formulas.push((self.graph.nodes.len(), format!("{}.Delay", block.path)));
            input = self.graph.add(Node::Delay { value: input, time });
        }
        match transfer::realise(&numerator, &denominator) {
            _ if self.faults.len() > known_faults => {}
            Ok(form) => return form.add_states(&mut self.graph, input, block.slot),
            Err(why) => self.fault(block.path, why),
        }
        Vec::new()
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
            channels,
        }
    }
}
