//! A design's program in the form that updates run.
//!
//! Most of a controller is gains and offsets, and choosing the next instruction costs more than the arithmetic. So a
//! difference, a product and a sum that follow each other are one step here, which gives the very same bits.

use std::collections::HashMap;

use crate::runtime::model::controller::program::{Instruction, Program};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::signal::Slot;

/// The steps of an update, with the slots that it reads and keeps.
#[derive(Debug)]
pub struct Tape {
    /// Every slot's value before an update: the program's, and then the few numbers that steps are padded with.
    pub values: Vec<f64>,
    pub steps: Vec<(Slot, Step)>,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    /// The slots of the argument and of the result of each call with a memory.
    pub cells: Vec<[Slot; 2]>,
}

// A plain tag is quicker to tell apart than one that is folded into the instruction's own.
#[repr(u8)]
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Affine(Affine),
    Other(Instruction),
}

/// `offset + sign * factor * (value - less)`.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    offset: Slot,
    sign: f64,
    factor: Slot,
    value: Slot,
    less: Slot,
}

impl Affine {
    #[inline(always)]
    pub fn evaluate(&self, values: &[f64]) -> f64 {
        values[self.offset] + self.sign * values[self.factor] * (values[self.value] - values[self.less])
    }
}

impl Tape {
    pub fn of(program: &Program) -> Self {
        // Adding -0, multiplying by 1 and subtracting 0 change no number, not even the sign of a zero.
        let values = [&program.values[..], &[-0.0, 1.0, 0.0]].concat();
        let [no_offset, no_factor, nothing] = [0, 1, 2].map(|index| program.values.len() + index);
        let plain = |value: Slot| Affine { offset: no_offset, sign: 1.0, factor: no_factor, value, less: nothing };

        // An operation is read only by the one around it, unless it is a whole signal.
        let mut is_named = vec![false; program.values.len()];
        program.labels.iter().for_each(|label| is_named[label.slot] = true);
        let (mut steps, mut open) = (Vec::new(), HashMap::<Slot, (usize, Affine)>::new());
        for &(slot, instruction) in &program.instructions {
            // Takes in the step that gives an operand, if it leaves room for what is to be added.
            let mut absorb = |operand: Slot, has_room: &dyn Fn(&Affine) -> bool| {
                let (index, inner) = open.get(&operand).copied().filter(|(_, inner)| has_room(inner))?;
                steps[index] = None;
                Some(inner)
            };
            let (is_product, is_difference) =
                (|it: &Affine| it.offset == no_offset, |it: &Affine| it.offset == no_offset && it.factor == no_factor);
            let affine = match instruction {
                Instruction::Apply(Builtin::Multiply, a, b) => Some(
                    (absorb(b, &is_difference).map(|inner| Affine { factor: a, ..inner }))
                        .or_else(|| absorb(a, &is_difference).map(|inner| Affine { factor: b, ..inner }))
                        .unwrap_or(Affine { factor: a, ..plain(b) }),
                ),
                Instruction::Apply(Builtin::Add, a, b) => Some(
                    (absorb(b, &is_product).map(|inner| Affine { offset: a, ..inner }))
                        .or_else(|| absorb(a, &is_product).map(|inner| Affine { offset: b, ..inner }))
                        .unwrap_or(Affine { offset: a, ..plain(b) }),
                ),
                Instruction::Apply(Builtin::Subtract, a, b) => {
                    Some(absorb(b, &is_product).map_or(Affine { less: b, ..plain(a) }, |inner| Affine {
                        offset: a,
                        sign: -1.0,
                        ..inner
                    }))
                }
                _ => None,
            };
            open.extend(affine.filter(|_| !is_named[slot]).map(|affine| (slot, (steps.len(), affine))));
            steps.push(Some((slot, affine.map_or(Step::Other(instruction), Step::Affine))));
        }
        Self {
            values,
            steps: steps.into_iter().flatten().collect(),
            inputs: program.inputs.iter().map(|&(_, slot)| slot).collect(),
            outputs: program.outputs.iter().map(|&(_, slot)| slot).collect(),
            cells: program.cells.iter().map(|cell| [cell.call.argument(), cell.result]).collect(),
        }
    }
}
