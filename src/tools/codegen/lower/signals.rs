//! The design's inputs and its controllers' formulas, from the slots of the library's own program.

use std::collections::{HashMap, HashSet};

use super::Builder;
use crate::runtime::design::Design;
use crate::runtime::model::controller::ControllerPart;
use crate::runtime::model::controller::program::{DT, Instruction, Label};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::signal::{Sampled, Slot};
use crate::runtime::model::{Choice, Comparison, limits};
use crate::tools::codegen::program::{Local, MemoryId, Precision, Real, Statement, Test, compare, is_positive};
use crate::tools::codegen::words::snake;

/// The most values that one line tests for running away.
const CHECKS_IN_A_LINE: usize = 8;
/// A deeper formula is cut into steps, since compilers limit how deeply calls nest.
const MAX_DEPTH: usize = 16;

/// The worst that a value can be.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Risk {
    None,
    Infinite,
    Undefined,
}

/// The value in each slot, as far as the program has been written.
pub struct Slots<'a> {
    design: &'a Design,
    /// A slot that is not here holds a plain number.
    values: HashMap<Slot, (Real, Risk)>,
    /// The signals that are in each slot.
    signals: HashMap<Slot, Vec<&'a Label>>,
    /// How many instructions read each slot. What only one reads is written into that one's line.
    readers: HashMap<Slot, usize>,
    /// The slots that must not run away, each with the index of the label to name it after.
    checked: HashMap<Slot, usize>,
    /// The checked slots that have been worked out, and are yet to be tested.
    untested: Vec<Slot>,
    /// The slots that go into the memory at the end.
    remembered: Vec<(MemoryId, Slot)>,
    /// What is 1 after the first update, once a call has needed it.
    has_run: Option<MemoryId>,
}

impl<'a> Slots<'a> {
    /// Reads the inputs, refuses faulty ones, and names the parameters.
    pub fn new(builder: &mut Builder, design: &'a Design) -> Self {
        let program = design.program();
        let (values, signals, readers, untested, remembered, has_run) = Default::default();
        let checked = program.checked.iter().copied().collect();
        let mut slots = Self { design, values, signals, readers, checked, untested, remembered, has_run };
        for label in program.labels.iter().filter(|label| matches!(label.part, ControllerPart::Signal(_))) {
            slots.signals.entry(label.slot).or_default().push(label);
        }
        let instructions = program.constants.iter().chain(&program.instructions);
        for slot in instructions.clone().flat_map(|(_, instruction)| operands(*instruction)) {
            *slots.readers.entry(slot).or_default() += 1;
        }

        let mut given = read_inputs(builder, design);
        given.push((DT, Real::Dt, Risk::None));
        for label in program.labels.iter().filter(|label| matches!(label.part, ControllerPart::Parameter(_))) {
            let name = format!("param_{}", slots.stem(label));
            let value = builder.setting(&name, &format!("The parameter {}", label.name), program.values[label.slot]);
            given.push((label.slot, value, Risk::None));
        }
        let outputs = program.systems.iter().flat_map(|system| system.outputs.clone());
        let mut known: HashSet<Slot> =
            given.iter().map(|it| it.0).chain(instructions.map(|it| it.0)).chain(outputs).collect();
        for label in program.labels.iter().filter(|label| known.insert(label.slot)) {
            given.push((label.slot, program.values[label.slot].into(), Risk::None));
        }
        given.into_iter().for_each(|(slot, value, risk)| slots.fill(builder, slot, value, risk));
        slots
    }

    pub fn value(&self, slot: Slot) -> Real {
        self.values.get(&slot).map_or_else(|| self.design.program().values[slot].into(), |(value, _)| value.clone())
    }

    pub fn risk(&self, slot: Slot) -> Risk {
        self.values.get(&slot).map_or(Risk::None, |&(_, risk)| risk)
    }

    /// A local that has the slot's value. If there is none yet, it is named after `name`.
    pub fn local(&self, builder: &mut Builder, slot: Slot, name: &str) -> Local {
        match self.value(slot) {
            Real::Local(local) => local,
            other => builder.declare(&format!("value_{}", snake(name)), other),
        }
    }

    /// Gives a slot its value, and declares each signal that is in it under its formula.
    pub fn fill(&mut self, builder: &mut Builder, slot: Slot, mut value: Real, risk: Risk) {
        for label in self.signals.get(&slot).into_iter().flatten() {
            builder.comment(&format!("{} = {}", label.name, label.formula));
            value = builder.declare(&format!("signal_{}", self.stem(label)), value).into();
        }
        let is_plain = matches!(value, Real::Local(_) | Real::Dt | Real::Setting(_) | Real::Number(_));
        let label = self.checked.get(&slot).map(|&label| &self.design.program().labels[label]);
        let is_shared = self.readers.get(&slot).is_some_and(|&count| count > 1);
        if !is_plain && (label.is_some() || is_shared || depth(&value) >= MAX_DEPTH) {
            let stem = label.map_or("signal".into(), |label| self.stem(label));
            value = builder.declare(&format!("{stem}_part"), value).into();
        }
        self.untested.extend(label.map(|_| slot));
        self.values.insert(slot, (value, risk));
    }

    /// Writes an instruction that is no system.
    pub fn work_out(&mut self, builder: &mut Builder, slot: Slot, instruction: Instruction) {
        let arguments: Vec<Real> = operands(instruction).into_iter().map(|slot| self.value(slot)).collect();
        let value = match instruction {
            Instruction::Apply(builtin, ..) => builder.math(builtin, arguments),
            Instruction::Clamp { .. } => builder.call("bounded", arguments),
            Instruction::Sampled(call, cell) => self.sampled(builder, call, cell),
            Instruction::System(_) => unreachable!("the caller writes the systems"),
        };
        // Only signals reach a system or a decision. Each is a finite constant, or is tested before it gets there.
        self.fill(builder, slot, value, Risk::None);
    }

    /// Refuses the update if a value that has been worked out since the last call has run away.
    pub fn refuse_runaways(&mut self, builder: &mut Builder) {
        for slots in std::mem::take(&mut self.untested).chunks(CHECKS_IN_A_LINE) {
            let values: Vec<Real> = slots.iter().map(|&slot| self.value(slot)).collect();
            self.values.extend(slots.iter().zip(&values).map(|(&slot, value)| (slot, (value.clone(), Risk::None))));
            let any = Test::Any(values.iter().map(|value| runs_away(builder, value.clone())).collect());
            let refuse = |builder: &mut Builder| builder.when(any, |builder| builder.push(Statement::Refuse));
            let sizes = values.into_iter().map(|value| builder.math(Builtin::Abs, vec![value]));
            match sizes.reduce(|sum, size| sum + size).filter(|_| slots.len() > 1) {
                Some(sum) => {
                    builder.comment("A value that runs away is refused. One test of their sum is quicker.");
                    let test = runs_away(builder, sum);
                    builder.when(test, refuse);
                }
                None => refuse(builder),
            }
        }
    }

    /// Tests what is left, and has the calls' memory written at the end.
    pub fn finish(&mut self, builder: &mut Builder) {
        self.refuse_runaways(builder);
        self.has_run.into_iter().for_each(|has_run| builder.keep(has_run, 1.0));
        self.remembered.iter().for_each(|&(id, slot)| builder.keep(id, self.value(slot)));
    }

    /// The result of a call with a memory, as [`Sampled::result`] defines it.
    fn sampled(&mut self, builder: &mut Builder, call: Sampled, cell: usize) -> Real {
        let program = self.design.program();
        let (cell, function) = (program.cells[cell], call.function().caption());
        let label = &program.labels[cell.label];
        let stem = format!("{}_{function}", self.stem(label));
        let mut last = |builder: &mut Builder, what: &str, slot| -> Real {
            let id = builder
                .remember(&format!("{stem}_{what}"), &format!("The last {what} of {function} in {}", label.name));
            self.remembered.push((id, slot));
            id.into()
        };
        let argument = (!matches!(call, Sampled::Lowpass { .. })).then(|| last(builder, "argument", call.argument()));
        let keeps_result = matches!(call, Sampled::Integral { .. } | Sampled::Lowpass { .. });
        let result = keeps_result.then(|| last(builder, "result", cell.result));
        // An integral's fresh memory gives the 0 that it starts from.
        let has_run = (!matches!(call, Sampled::Integral { .. })).then(|| {
            *self.has_run.get_or_insert_with(|| builder.remember("has_run", "1 once there has been an update"))
        });
        let remembered = has_run.map(Real::from).into_iter().chain(argument).chain(result);
        let needed = call.needs().map(|slot| self.value(slot));
        let value = match call {
            Sampled::Integral { bounds, .. } => {
                let sum = builder.call(function, remembered.chain([Real::Dt]));
                if bounds.is_some() { builder.call("bounded", [sum].into_iter().chain(needed)) } else { sum }
            }
            Sampled::Previous { .. } => builder.call(function, remembered.chain(needed)),
            Sampled::Rate { .. } | Sampled::Lowpass { .. } => {
                builder.call(function, remembered.chain(needed).chain([Real::Dt]))
            }
        };
        if self.signals.contains_key(&cell.result) { value } else { builder.declare(&stem, value).into() }
    }

    /// A controller's name in snake case, after that of its system if there are several.
    fn stem(&self, label: &Label) -> String {
        let chain = self.design.chain();
        match label.owner.filter(|_| !chain.is_one_system()) {
            Some(owner) => format!("{}_{}", snake(&chain.members()[owner].name), snake(&label.name)),
            None => snake(&label.name),
        }
    }
}

/// Whether a value is undefined, or past the limit on magnitudes. That limit is beyond single precision.
fn runs_away(builder: &mut Builder, value: Real) -> Test {
    match builder.precision {
        Precision::Single => Test::IsNotFinite(value),
        Precision::Double => is_positive(builder.call("runs_away", [value, limits::MAGNITUDE.into()])),
    }
}

/// How deeply the operations of an expression nest.
fn depth(real: &Real) -> usize {
    let deepest = match real {
        Real::Math(_, parts) | Real::Call(_, parts) => parts.iter().map(depth).max(),
        Real::Quotient(parts) => parts.iter().map(depth).max(),
        _ => None,
    };
    deepest.map_or(0, |deepest| deepest + 1)
}

/// The slots that an instruction reads in the same update, unless it is a system.
fn operands(instruction: Instruction) -> Vec<Slot> {
    match instruction {
        Instruction::Apply(builtin, a, b) => [a, b][..builtin.arity()].into(),
        Instruction::Clamp { value, bounds: [low, high] } => vec![value, low, high],
        Instruction::Sampled(call, _) => call.needs().collect(),
        Instruction::System(_) => Vec::new(),
    }
}

/// Declares each input, and refuses those that the library does.
fn read_inputs(builder: &mut Builder, design: &Design) -> Vec<(Slot, Real, Risk)> {
    let (mut given, mut faults) = (Vec::new(), Vec::new());
    for (index, (input, (_, slot))) in design.interface().inputs.iter().zip(&design.program().inputs).enumerate() {
        let value = Real::from(builder.declare(&format!("in_{}", snake(&input.name)), Real::Input(index)));
        let risk = if input.clamp && !input.is_discrete() { Risk::Infinite } else { Risk::None };
        faults.push(if risk == Risk::Infinite { Test::IsNan(value.clone()) } else { Test::IsNotFinite(value.clone()) });
        if input.is_discrete() {
            let is_choice = builder.call("is_choice", [value.clone(), (input.sets.len() as f64).into()]);
            faults.push(compare(is_choice, Comparison::Equal, 0.0));
        }
        given.push((*slot, value, risk));
    }
    if !faults.is_empty() {
        builder.when(Test::Any(faults), |builder| builder.push(Statement::Refuse));
    }
    builder.blank();
    given
}
