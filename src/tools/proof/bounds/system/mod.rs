//! Bounds on one system's outputs and vetoes over a box of its inputs.

mod narrowing;

use super::arithmetic::{Arithmetic, Plain};
use super::factored::Factored;
use super::output::{Context, Outcome, Output};
use super::ratio::Ratio;
use super::rules::{self, Band, Rules, Run};
use super::shapes;
use super::slope::{Sloped, Slopes};
use crate::runtime::engine::{CompiledRule, Engine, Node};
use crate::runtime::model::{Bound, Function, Implication, Interval, SNorm, System, TNorm, lesser};

pub struct SystemBounds<'a> {
    system: &'a System,
    rules: Rules<'a>,
    /// The sets that the needed rules and the vetoes read.
    sets: Vec<InputSet<'a>>,
    /// The outputs that are needed.
    outputs: Vec<Option<Output>>,
    /// For each input, whether the needed outputs can depend on it.
    pub is_read: Vec<bool>,
    /// The inputs after clamping, and then the outputs, over the last box.
    pub variables: Vec<Interval>,
    /// What each output can come to over the last box.
    pub outcomes: Vec<Outcome>,
    /// Whether the degrees over the last box are known.
    is_known: bool,
    factored: Factored,
    plain: Run<Interval>,
    ratios: Run<Ratio>,
    slopes: Run<Sloped>,
}

struct InputSet<'a> {
    slot: usize,
    input: usize,
    function: &'a Function,
}

impl<'a> SystemBounds<'a> {
    /// Prepares to bound the outputs for which `is_wanted` holds, and their vetoes.
    pub fn new(system: &'a System, engine: &'a Engine, is_wanted: &[bool]) -> Self {
        let (base, inputs) = (engine.rules(), system.inputs.len());
        let mut is_read = [&vec![false; inputs], is_wanted].concat();
        let mut outputs = Vec::from_iter(is_wanted.iter().map(|_| None));
        for index in (0..outputs.len()).rev() {
            outputs[index] = is_read[inputs + index].then(|| Output::new(system, engine, index));
            outputs[index].iter().for_each(|output| output.mark_read(&mut is_read));
        }
        let rules = Rules::new(engine, |output| is_read[inputs + output]);
        let contenders = engine.decisions().iter().flat_map(|decision| &decision.contenders);
        let vetoes = contenders.filter(|it| is_wanted[it.output]).filter_map(|it| Some(&it.veto.as_ref()?.condition));
        let mut is_tested = vec![false; base.slots.len()];
        let conditions = rules.needed.iter().flat_map(|it| it.parts).chain(vetoes);
        conditions.flat_map(Node::slots).for_each(|slot| is_tested[slot] = true);
        let tested = system.sets().enumerate().take(base.input_slots).filter(|(slot, _)| is_tested[*slot]);
        let sets =
            tested.map(|(slot, (id, _, set))| InputSet { slot, input: id.variable.index, function: &set.function });
        let sets = Vec::from_iter(sets.filter(|set| set.function.is_drawable()));
        sets.iter().for_each(|set| is_read[set.input] = true);
        is_read.truncate(inputs);
        Self {
            system,
            rules,
            factored: Factored::default(),
            sets,
            variables: vec![Interval::ANY; inputs + outputs.len()],
            outcomes: vec![Outcome::UNKNOWN; outputs.len()],
            outputs,
            is_read,
            is_known: false,
            plain: Run::default(),
            ratios: Run::default(),
            slopes: Run::default(),
        }
    }

    /// The sets that are read, each with the index of its input.
    pub fn sets(&self) -> impl Iterator<Item = (usize, &'a Function)> {
        self.sets.iter().map(|set| (set.input, set.function))
    }

    /// Whether an operator or a hedge jumps where a degree leaves 0 or reaches 1.
    pub fn is_drastic(&self) -> bool {
        fn jumps(node: &Node) -> bool {
            match node {
                Node::Is(_) => false,
                Node::Hedged(_, inner) => jumps(inner),
                Node::All(TNorm::DrasticProduct, _) | Node::Any(SNorm::DrasticSum, _) => true,
                Node::All(_, parts) | Node::Any(_, parts) => parts.iter().any(jumps),
            }
        }
        let mut rules = (0..self.rules.needed.len()).map(|rule| self.rules.rule(rule));
        let mut inferences = self.system.outputs.iter().map(|output| self.system.inference(output));
        rules.any(|rule| jumps(&rule.condition) || rule.conclusions.iter().any(|it| !it.strength_hedges.is_empty()))
            || inferences.any(|it| it.aggregation == SNorm::DrasticSum || it.implication == Implication::DrasticProduct)
    }

    /// The rules that the outputs depend on, by their index in the system.
    pub fn needed_rules(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.needed.len()).map(|rule| self.rules.rule(rule).index)
    }

    /// Whether the output at this index is wanted, or is read by one that is.
    pub fn needs_output(&self, output: usize) -> bool {
        self.outputs[output].is_some()
    }

    /// The indices of the outputs that a later output's formula reads.
    pub fn outputs_in_formulas(&self) -> impl Iterator<Item = usize> {
        let mut is_read = vec![false; self.variables.len()];
        self.outputs.iter().flatten().for_each(|output| output.mark_read(&mut is_read));
        (0..self.outputs.len()).filter(move |output| is_read[self.system.inputs.len() + output])
    }

    /// Each rule that may fire in the last box.
    pub fn live_rules(&self) -> impl Iterator<Item = &'a CompiledRule> {
        self.plain.live.iter().map(|&(rule, _)| self.rules.rule(rule))
    }

    /// The work that has been done so far. Ratios and slopes take several times as long as plain bounds.
    pub fn work(&self) -> usize {
        self.plain.work + 3 * (self.ratios.work + self.slopes.work)
    }

    /// Bounds the outputs. An input has no bounds if it may be undefined, and then the system may not run at all.
    pub fn enclose(&mut self, inputs: impl Iterator<Item = Option<Interval>>) {
        self.outcomes.fill(Outcome::UNKNOWN);
        self.variables.fill(Interval::ANY);
        self.is_known = false;
        for ((bounds, given), input) in self.variables.iter_mut().zip(inputs).zip(&self.system.inputs) {
            let Some(given) = given else { return };
            *bounds =
                if input.clamp && input.range.is_sound() { given.map(|end| input.range.clamp(end)) } else { given };
        }
        self.plain.degrees.resize(self.rules.engine.rules().input_slots, Band::default());
        for InputSet { slot, input, function } in &self.sets {
            let upper = shapes::degrees(function, self.variables[*input]);
            let lower = function.lower.as_ref().map(|lower| shapes::degrees(lower, self.variables[*input]));
            self.plain.degrees[*slot] = Band { lower: lower.map_or(upper, |lower| lower.join(upper, lesser)), upper };
        }
        self.plain.work += 60 + 12 * self.sets.len();
        let plain = Plain::default();
        self.rules.fire(&plain, &mut self.plain);
        self.is_known = !plain.is_lost.get();
        for index in (0..self.outputs.len()).filter(|_| !plain.is_lost.get()) {
            let Some(output) = &self.outputs[index] else { continue };
            let context = &mut Context { variables: &self.variables, work: &mut self.plain.work };
            let mut outcome = output.outcome(&self.plain.firings[index], context);
            if let Some(fired) = outcome.fired.filter(|it| output.takes_ratios() && !it.is_point() && it.is_finite()) {
                outcome.fired = Some(self.narrowed(index, fired));
            }
            let Some(output) = &self.outputs[index] else { continue };
            self.outcomes[index] = output.clamped(outcome);
            self.variables[self.system.inputs.len() + index] = output.passed_on(outcome).unwrap_or(Interval::ANY);
        }
    }

    /// The values that an output can pass down a wire over the last box, unless one may be undefined.
    pub fn passed_on(&self, output: usize) -> Option<Interval> {
        Some(self.variables[self.system.inputs.len() + output]).filter(|values| values.is_finite())
    }

    /// The strength of a veto's condition over the last box, as the engine compares it with its threshold.
    pub fn veto(&mut self, condition: &Node) -> Interval {
        let plain = Plain::default();
        let mut at = |bound| rules::condition(&plain, condition, bound, &self.plain.degrees, &mut self.plain.work);
        let strength = match (self.is_known, self.rules.engine.is_type_2()) {
            (false, _) => Interval::ANY,
            (true, false) => at(Bound::Upper),
            (true, true) => (at(Bound::Lower) + at(Bound::Upper)) * 0.5,
        };
        if plain.is_lost.get() { Interval::ANY } else { strength }
    }

    /// Each output's slope over the last box, given each input's.
    pub fn slopes(&mut self, of_inputs: impl Iterator<Item = Interval>) -> Vec<Interval> {
        if !self.is_known {
            return vec![Interval::ANY; self.outputs.len()];
        }
        let clamped = of_inputs.zip(&self.system.inputs).zip(&self.variables).map(|((slope, input), x)| {
            let may_be_held = input.clamp && (x.lower <= input.range.min || x.upper >= input.range.max);
            if may_be_held { slope.including(0.0) } else { slope }
        });
        let mut slopes = Vec::from_iter(clamped);
        self.slopes.degrees.resize(self.rules.engine.rules().input_slots, Band::default());
        for &InputSet { slot, input, function } in &self.sets {
            let x = self.variables[input];
            let of = |it: &Function| Sloped::new(shapes::degrees(it, x), shapes::slope(it, x) * slopes[input]);
            let upper = of(function);
            let lower = function.lower.as_ref().map_or(upper, |lower| Slopes.and(TNorm::Minimum, of(lower), upper));
            self.slopes.degrees[slot] = Band { lower, upper };
        }
        self.slopes.work += 12 * self.sets.len();
        self.rules.fire(&Slopes, &mut self.slopes);
        for ((output, firings), &outcome) in self.outputs.iter().zip(&self.slopes.firings).zip(&self.outcomes) {
            let context = &mut Context { variables: &self.variables, work: &mut self.slopes.work };
            slopes.push(output.as_ref().map_or(Interval::ANY, |it| it.slope(firings, outcome, &slopes, context)));
        }
        slopes.split_off(self.system.inputs.len())
    }
}
