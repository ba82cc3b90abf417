//! Puts a design's nodes in dependency order, and makes a program of them.

use std::collections::HashSet;

use super::builder::{Block, Builder, Node, Terminal};
use super::program::{Cell, Instruction, Label, Program, SystemSlots};
use crate::runtime::model::controller::ControllerPart;
use crate::runtime::model::signal::{self, Function, Sampled, Slot, range_between};
use crate::runtime::model::{Code, Diagnostic, Place, Range, Severity, Variable};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    /// The slot waits for another that it needs.
    Open,
    Done,
}

impl Builder {
    /// The program of the `whole` design. One with errors still has its inputs and outputs.
    pub fn finish(mut self, whole: Block) -> Program {
        let order = self.order().unwrap_or_else(|slots| {
            self.report_loop(&slots);
            Vec::new()
        });
        let mut program = Program { values: vec![0.0; self.nodes.len()], ..Program::default() };
        // A copy needs no instruction, since whatever reads it can read its source.
        let mut source: Vec<Slot> = (0..self.nodes.len()).collect();
        for &slot in &order {
            if let Node::Copy(from) = self.nodes[slot] {
                source[slot] = source[from];
            }
        }
        let is_constant = self.add_instructions(&order, &source, &mut program);

        let input = |Terminal { variable, slot }| (variable, slot);
        let output = |Terminal { variable, slot }| {
            let limits = self.limits(source[slot], &source, &is_constant, &program.values);
            (Variable { range: limits.unwrap_or(variable.range), ..variable }, source[slot])
        };
        program.outputs = whole.outputs.into_iter().map(output).collect();
        program.inputs = whole.inputs.into_iter().map(input).collect();
        let system = |it: &SystemSlots| SystemSlots {
            inputs: it.inputs.iter().map(|&slot| source[slot]).collect(),
            outputs: it.outputs.clone(),
        };
        program.systems = self.systems.iter().map(system).collect();
        self.add_labels(&order, &source, &is_constant, &mut program);
        program.faults = self.faults;
        if !program.is_sound() {
            program.instructions.clear();
        }
        program
    }

    /// The slot at `index` among those that `slot` is worked out from.
    fn needed(&self, slot: Slot, index: usize) -> Option<Slot> {
        let among = |slots: &[Slot]| slots.get(index).copied();
        match self.nodes[slot] {
            Node::Number(_) | Node::Given => None,
            Node::Copy(from) | Node::Output(from) => among(&[from]),
            Node::Run(Instruction::Apply(_, a, b)) => among(&[a, b]),
            Node::Run(Instruction::Clamp { value, bounds: [low, high] }) => among(&[value, low, high]),
            Node::Run(Instruction::Sampled(call, _)) => call.needs().nth(index),
            Node::Run(Instruction::System(member)) => among(&self.systems[member].inputs),
        }
    }

    /// Every slot after those that it needs, or else a loop in which each needs the next. A run of signals can be
    /// long, so this keeps a stack of its own.
    fn order(&self) -> Result<Vec<Slot>, Vec<Slot>> {
        let (mut order, mut marks) = (Vec::new(), vec![Mark::New; self.nodes.len()]);
        let mut stack = Vec::new();
        for root in 0..self.nodes.len() {
            stack.extend((marks[root] == Mark::New).then_some((root, 0)));
            while let Some((slot, next)) = stack.pop() {
                marks[slot] = Mark::Open;
                let Some(needed) = self.needed(slot, next) else {
                    marks[slot] = Mark::Done;
                    order.push(slot);
                    continue;
                };
                stack.push((slot, next + 1));
                match marks[needed] {
                    Mark::New => stack.push((needed, 0)),
                    Mark::Open => return Err(stack.iter().map(|it| it.0).skip_while(|&it| it != needed).collect()),
                    Mark::Done => {}
                }
            }
        }
        Ok(order)
    }

    fn report_loop(&mut self, slots: &[Slot]) {
        let label = |slot: &Slot| self.labels.iter().find(|label| label.slot == *slot);
        let name = |slot: &Slot| label(slot).map(|label| &label.name).or(self.output_names.get(slot));
        let names: Vec<&str> = slots.iter().filter_map(name).map(String::as_str).collect();
        let labels: Vec<&Label> = slots.iter().filter_map(label).collect();
        let message = format!(
            "there is a loop, in which each needs the next: {}; read one of them as previous({}, 0)",
            signal::loop_of(&names),
            names.first().unwrap_or(&"x")
        );
        // A loop that stays within one member is that member's fault, and any other is the project's.
        let own = labels.iter().find(|label| label.owner.is_none()).or(labels.first());
        let is_shared = |slot: &Slot| matches!(self.nodes[*slot], Node::Run(Instruction::System(member)) if own.is_some_and(|it| it.owner.is_some_and(|owner| owner != member)));
        match own.map(|label| (label.owner, label.part)) {
            Some((None, part)) => self.fault(None, part, message),
            Some((owner, part)) if labels.iter().all(|it| it.owner == owner) && !slots.iter().any(is_shared) => {
                self.fault(owner, part, message);
            }
            _ => self.report(None, Diagnostic::error(Code::Cycle, Place::System, message)),
        }
    }

    /// Fills the program's instructions and constant values, and returns which slots never change.
    fn add_instructions(&mut self, order: &[Slot], source: &[Slot], program: &mut Program) -> Vec<bool> {
        let mut is_constant = vec![false; self.nodes.len()];
        for &slot in order {
            let instruction = match self.nodes[slot] {
                Node::Number(value) => {
                    (program.values[slot], is_constant[slot]) = (value, true);
                    continue;
                }
                Node::Given | Node::Copy(_) | Node::Output(_) => continue,
                Node::Run(Instruction::Apply(builtin, a, b)) => Instruction::Apply(builtin, source[a], source[b]),
                Node::Run(Instruction::Clamp { value, bounds }) => {
                    Instruction::Clamp { value: source[value], bounds: bounds.map(|it| source[it]) }
                }
                Node::Run(Instruction::Sampled(call, cell)) => Instruction::Sampled(call.map(|it| source[it]), cell),
                Node::Run(system @ Instruction::System(_)) => system,
            };
            let constant = |slot: Slot| is_constant[slot].then_some(program.values[slot]);
            let reads_constants = (0..).map_while(|index| self.needed(slot, index)).all(|it| is_constant[source[it]]);
            let value = instruction.evaluate(&program.values).filter(|_| reads_constants);
            let fault = match instruction {
                _ if value.is_some_and(|value| !value.is_finite()) => Some(Function::NO_VALUE),
                Instruction::Sampled(call, _) => call.fault(constant),
                Instruction::Clamp { bounds: [low, high], .. } => {
                    constant(low).zip(constant(high)).filter(|(low, high)| low > high).map(|_| Function::CROSSED_BOUNDS)
                }
                _ => None,
            };
            let is_swapped = matches!(instruction, Instruction::Sampled(Sampled::Lowpass { value, time }, _) if is_constant[value] && !is_constant[time]);
            if let Some(why) = fault {
                self.remark_on(slot, Severity::Error, why);
            } else if is_swapped {
                self.remark_on(
                    slot,
                    Severity::Warning,
                    "this smooths a constant; the time comes second, as in lowpass(x, T)",
                );
            }
            match value {
                Some(value) => {
                    (program.values[slot], is_constant[slot]) = (value, true);
                    program.constants.push((slot, instruction));
                }
                None => program.instructions.push((slot, instruction)),
            }
        }
        is_constant
    }

    /// Reports on the signal whose formula has this slot, unless that has a fault already.
    fn remark_on(&mut self, slot: Slot, severity: Severity, message: &str) {
        let Some(&(_, label)) = self.formulas.iter().rfind(|(first, _)| *first <= slot) else { return };
        let (owner, place) = (self.labels[label].owner, Place::Controller(self.labels[label].part));
        if !self.faults.iter().any(|(own, known)| {
            *own == owner && known.place == place && known.severity <= severity && known.code == Code::BadController
        }) {
            self.report(owner, Diagnostic::new(severity, Code::BadController, place, message));
        }
    }

    /// The constant bounds that the value in a slot is kept within, if it has any.
    fn limits(&self, slot: Slot, source: &[Slot], is_constant: &[bool], values: &[f64]) -> Option<Range> {
        let (Node::Run(Instruction::Clamp { bounds, .. })
        | Node::Run(Instruction::Sampled(Sampled::Integral { bounds: Some(bounds), .. }, _))) = self.nodes[slot]
        else {
            return None;
        };
        let bounds = Some(bounds.map(|it| source[it])).filter(|bounds| bounds.iter().all(|&it| is_constant[it]))?;
        Some(range_between(bounds, values)).filter(|range| range.is_sound())
    }

    /// Fills the program's labels, its cells and the slots that are checked, all in the order of the work.
    fn add_labels(&self, order: &[Slot], source: &[Slot], is_constant: &[bool], program: &mut Program) {
        let mut rank = vec![0; self.nodes.len()];
        order.iter().enumerate().for_each(|(index, &slot)| rank[slot] = index);
        let mut sorted: Vec<usize> = (0..self.labels.len()).collect();
        sorted.sort_by_key(|&label| rank[self.labels[label].slot]);
        let mut new_index = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(new, &old)| new_index[old] = new);

        let label = |&old: &usize| Label { slot: source[self.labels[old].slot], ..self.labels[old].clone() };
        program.labels = sorted.iter().map(label).collect();
        let cell = |it: &Cell| Cell { call: it.call.map(|slot| source[slot]), label: new_index[it.label], ..*it };
        program.cells = self.cells.iter().map(cell).collect();

        let signals = program.labels.iter().enumerate().filter(|(_, it)| matches!(it.part, ControllerPart::Signal(_)));
        let remembered = program.cells.iter().flat_map(|it| [(it.call.argument(), it.label), (it.result, it.label)]);
        let mut seen = HashSet::new();
        let checked = signals.map(|(index, label)| (label.slot, index)).chain(remembered);
        program.checked = checked.filter(|&(slot, _)| !is_constant[slot] && seen.insert(slot)).collect();
        program.checked.sort_by_key(|&(slot, _)| rank[slot]);
    }
}
