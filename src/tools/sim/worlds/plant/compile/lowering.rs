//! From a plant's formulas, states and transfer functions to the nodes of its graph.

use super::Compiler;
use crate::runtime::model::formula::{Builtin, CONSTANTS, Expression};
use crate::runtime::model::signal::{Formula, Function, Named, STEP, Sampled, Term};
use crate::runtime::model::{Range, name};
use crate::tools::sim::worlds::plant::definition::{self, Section, StateVariable, TransferFunction, path};
use crate::tools::sim::worlds::plant::program::{CompiledState, Label, Node, Slot, TIME_SLOT, TrackSlots};
use crate::tools::sim::worlds::plant::{limits, transfer};

/// A state whose formulas have slots, but no values yet.
pub(super) struct LoweredState {
    slot: Slot,
    rate: Slot,
    /// The start, the least and the greatest value, each with its path.
    constants: [Option<(Slot, String)>; 3],
}

/// A transfer function whose formulas have slots, but no values yet.
pub(super) struct LoweredBlock {
    slot: Slot,
    path: String,
    input: Slot,
    delay: Option<Slot>,
    polynomials: [(Vec<Slot>, String); 2],
}

impl Compiler<'_> {
    pub(super) fn lower_signals(&mut self) {
        let baseline = self.plant.baseline.iter().filter(|_| self.is_baseline).map(|entry| (Section::Baseline, entry));
        let entries: Vec<_> =
            self.plant.signals.iter().map(|entry| (Section::Signals, entry)).chain(baseline).collect();
        for (section, Named { name, value }) in entries {
            let root = self.lower(value, section.path(name));
            let slot = self.find(name).unwrap_or(root);
            self.graph.nodes[slot] = if section == Section::Baseline { Node::Hold(root) } else { Node::Copy(root) };
        }
    }

    pub(super) fn lower_track(&mut self) -> Option<TrackSlots> {
        let track = self.plant.track.as_ref()?;
        let mut lower =
            |formula: &Formula, key: &str| self.labelled(formula, formula.text().into(), path(&format!("Track.{key}")));
        Some(TrackSlots {
            actual: lower(&track.actual, "Actual"),
            target: lower(&track.target, "Target"),
            effort: track.effort.as_ref().map(|effort| lower(effort, "Effort")),
        })
    }

    pub(super) fn lower_state(&mut self, Named { name, value: state }: &Named<StateVariable>) -> LoweredState {
        let path = |key: &str| format!("{}.{key}", Section::States.path(name));
        let rate = self.labelled(&state.rate, format!("the rate of {name}"), path("Rate"));
        let constants = [(&state.start, "Start"), (&state.min, "Min"), (&state.max, "Max")]
            .map(|(formula, key)| Some((self.lower(formula.as_ref()?, path(key)), path(key))));
        LoweredState { slot: self.find(name).unwrap_or(rate), rate, constants }
    }

    pub(super) fn lower_block(&mut self, Named { name, value: block }: &Named<TransferFunction>) -> LoweredBlock {
        let own = Section::TransferFunctions.path(name);
        let path = |key: &str| format!("{own}.{key}");
        let input = self.labelled(&block.input, format!("the input of {name}"), path("Input"));
        let delay = block.delay.as_ref().map(|delay| self.lower(delay, path("Delay")));
        let polynomials = [(&block.numerator, "Numerator"), (&block.denominator, "Denominator")]
            .map(|(coefficients, key)| (coefficients.iter().map(|it| self.lower(it, path(key))).collect(), path(key)));
        LoweredBlock { slot: self.find(name).unwrap_or(input), path: own, input, delay, polynomials }
    }

    /// Lowers a formula that has no name of its own, but must have a finite value.
    pub(super) fn labelled(&mut self, formula: &Formula, name: String, path: String) -> Slot {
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

    /// The value of a formula that may use only numbers and parameters.
    fn constant(&mut self, slot: Slot, path: &str) -> f64 {
        match self.graph.constant(slot) {
            Some(value) if value.is_finite() => return value,
            Some(_) => self.fault(path, "this has no finite value"),
            None => self.fault(path, "this must not change during a run; use only numbers and parameters"),
        }
        1.0
    }

    pub(super) fn finish_state(&mut self, LoweredState { slot, rate, constants }: LoweredState) -> CompiledState {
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

    pub(super) fn finish_block(&mut self, block: LoweredBlock) -> Vec<CompiledState> {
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
}
