//! The rules as flat lists of steps.
//!
//! A tree of conditions lies scattered over the heap, and in a large rule base fetching it costs
//! more than its arithmetic. Here a rule is a few neighbouring steps that work on one running
//! degree, with a stack for brackets. The same steps run on one row or on a block's columns.

use std::ops::Range;

use super::columns::{self, Column};
use super::rule_base::{Conclusion, Node, Rule};
use crate::runtime::model::{Hedge, Interval, SNorm, TNorm};

#[derive(Debug, Default)]
pub struct Program {
    rules: Vec<Entry>,
    steps: Vec<Step>,
    conclusions: Vec<Conclusion>,
    /// The most degrees that are ever put aside at once.
    pub depth: usize,
}

#[derive(Debug)]
struct Entry {
    weight: f64,
    steps: Range<u32>,
    conclusions: Range<u32>,
}

/// What is done to the running degree. The numbers are slots.
#[derive(Clone, Copy, Debug)]
enum Step {
    Zero,
    Load(u32),
    Join(Joint, u32),
    Hedge(Hedge),
    /// Puts the running degree aside.
    Push,
    /// Joins the running degree to the one last put aside.
    Pop(Joint),
}

#[derive(Clone, Copy, Debug)]
pub enum Joint {
    And(TNorm),
    Or(SNorm),
}

impl Joint {
    #[inline(always)]
    pub fn apply(self, so_far: f64, next: f64) -> f64 {
        match self {
            // An uncapped sum can pass 1, where not every AND keeps a zero.
            Self::And(and) => Some(and.apply(so_far, next)).filter(|_| so_far != 0.0).unwrap_or(0.0),
            Self::Or(or) => or.apply(so_far, next),
        }
    }
}

impl Program {
    /// Flattens the rules. Slots from `input_slots` on belong to outputs.
    pub fn new(rules: &[Rule], input_slots: usize) -> Self {
        let mut program = Self::default();
        for rule in rules {
            let (step, conclusion) = (program.steps.len() as u32, program.conclusions.len() as u32);
            program.add(&rule.condition, 0, input_slots);
            program.conclusions.extend_from_slice(&rule.conclusions);
            program.rules.push(Entry {
                weight: rule.weight,
                steps: step..program.steps.len() as u32,
                conclusions: conclusion..program.conclusions.len() as u32,
            });
        }
        program
    }

    fn add(&mut self, node: &Node, depth: usize, input_slots: usize) {
        self.depth = self.depth.max(depth);
        let (joint, parts) = match node {
            Node::Is(slot) => return self.steps.push(Step::Load(*slot as u32)),
            Node::Hedged(hedge, inner) => {
                self.add(inner, depth, input_slots);
                return self.steps.push(Step::Hedge(*hedge));
            }
            Node::All(and, parts) => (Joint::And(*and), parts),
            Node::Any(or, parts) => (Joint::Or(*or), parts),
        };
        // An OR starts from zero, which changes its first part only if that is above 1.
        let starts_from_zero = matches!(joint, Joint::Or(_)) && parts[0].may_pass_one(input_slots);
        if starts_from_zero {
            self.steps.push(Step::Zero);
        } else {
            self.add(&parts[0], depth, input_slots);
        }
        for part in &parts[usize::from(!starts_from_zero)..] {
            if let Node::Is(slot) = part {
                self.steps.push(Step::Join(joint, *slot as u32));
            } else {
                self.steps.push(Step::Push);
                self.add(part, depth + 1, input_slots);
                self.steps.push(Step::Pop(joint));
            }
        }
    }

    /// How many steps and conclusions there are in all.
    pub fn size(&self) -> usize {
        self.steps.len() + self.conclusions.len()
    }

    /// Whether any condition or strength is complemented.
    pub fn has_not(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Hedge(Hedge::Not)))
            || self.conclusions.iter().any(|conclusion| conclusion.strength_hedges.contains(&Hedge::Not))
    }

    /// One rule's strength.
    pub fn strength(&self, rule: usize, degrees: &[f64], stack: &mut [f64]) -> f64 {
        let (rule, mut degree, mut depth) = (&self.rules[rule], 0.0, 0);
        for &step in part(&self.steps, &rule.steps) {
            match step {
                Step::Zero => degree = 0.0,
                Step::Load(slot) => degree = degrees[slot as usize],
                Step::Join(joint, slot) => degree = joint.apply(degree, degrees[slot as usize]),
                Step::Hedge(hedge) => degree = hedge.apply(degree),
                Step::Push => (stack[depth], depth) = (degree, depth + 1),
                Step::Pop(joint) => (degree, depth) = (joint.apply(stack[depth - 1], degree), depth - 1),
            }
        }
        degree * rule.weight
    }

    /// Both ends of one rule's strength, from the lower and the upper degrees.
    #[inline]
    pub fn strength_interval(&self, rule: usize, [lower, upper]: [&[f64]; 2], stack: &mut [Interval]) -> Interval {
        let (rule, mut degree, mut depth) = (&self.rules[rule], Interval::default(), 0);
        let load = |slot: u32| Interval { lower: lower[slot as usize], upper: upper[slot as usize] };
        for &step in part(&self.steps, &rule.steps) {
            match step {
                Step::Zero => degree = Interval::default(),
                Step::Load(slot) => degree = load(slot),
                Step::Join(joint, slot) => degree = degree.join(load(slot), |a, b| joint.apply(a, b)),
                Step::Hedge(hedge) => degree = degree.hedged(&[hedge]),
                Step::Push => (stack[depth], depth) = (degree, depth + 1),
                Step::Pop(joint) => {
                    (degree, depth) = (stack[depth - 1].join(degree, |a, b| joint.apply(a, b)), depth - 1)
                }
            }
        }
        degree.map(|end| end * rule.weight)
    }

    #[inline(always)]
    pub fn conclusions(&self, rule: usize) -> &[Conclusion] {
        part(&self.conclusions, &self.rules[rule].conclusions)
    }

    /// Runs every rule on a block. `conclude` is given the strengths, and a weight that they are still
    /// to be multiplied by. `stack` has two columns more than [`Self::depth`].
    pub fn fire_columns(
        &self,
        rows: usize,
        degrees: &mut [Column],
        stack: &mut [Column],
        mut conclude: impl FnMut(&Conclusion, &[f64], f64, &mut [Column]),
    ) {
        for rule in &self.rules {
            let mut depth = 0;
            for &step in part(&self.steps, &rule.steps) {
                let (aside, running) = stack.split_at_mut(depth);
                let running = &mut running[0][..rows];
                match step {
                    Step::Zero => running.fill(0.0),
                    Step::Load(slot) => running.copy_from_slice(&degrees[slot as usize][..rows]),
                    Step::Join(joint, slot) => columns::join(running, joint, &degrees[slot as usize]),
                    Step::Hedge(hedge) => columns::hedge(running, hedge),
                    Step::Push => depth += 1,
                    Step::Pop(joint) => {
                        depth -= 1;
                        columns::join(&mut aside[depth], joint, running);
                    }
                }
            }
            let [condition, hedged, ..] = stack else { unreachable!("the stack has at least two columns") };
            for conclusion in part(&self.conclusions, &rule.conclusions) {
                if conclusion.strength_hedges.is_empty() {
                    conclude(conclusion, &condition[..rows], rule.weight, degrees);
                    continue;
                }
                let (hedged, condition) = (&mut hedged[..rows], &condition[..rows]);
                hedged.iter_mut().zip(condition).for_each(|(strength, degree)| *strength = degree * rule.weight);
                conclusion.strength_hedges.iter().rev().for_each(|&hedge| columns::hedge(hedged, hedge));
                // A rule that does not fire concludes nothing, whatever its hedges make of zero.
                for (strength, degree) in hedged.iter_mut().zip(condition) {
                    *strength = columns::unmasked(if degree * rule.weight > 0.0 { *strength } else { 0.0 });
                }
                conclude(conclusion, hedged, 1.0, degrees);
            }
        }
    }
}

/// A stretch of a list whose indices are kept short, to keep a large rule base in the cache.
#[inline(always)]
pub fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}
