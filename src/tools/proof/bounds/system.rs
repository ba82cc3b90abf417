//! Bounds on one system's outputs and vetoes over a box of its inputs.

use super::arithmetic::{Arithmetic, Plain};
use super::factored::Factored;
use super::output::{Context, Outcome, Output};
use super::ratio::{Pivot, Ratio};
use super::rules::{self, Band, Firing, Rules, Run};
use super::shapes;
use super::slope::{Sloped, Slopes};
use crate::runtime::engine::{CompiledRule, Engine, Node};
use crate::runtime::model::{Bound, Function, Hedge, Implication, Interval, SNorm, System, TNorm, lesser};

/// A strength under this may lose digits on its way to the result. Its ratios are then not what they seem.
const UNDERFLOW: f64 = 1e-260;
/// A pivot is tried where the rules that lack it are together no more than so many times as strong as the strongest.
const MAX_OTHERS: f64 = 2.0;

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
                let narrowed = [
                    self.results_by_firings(index).or_else(|| self.results_by_strongest_firing(index)),
                    self.results_by_shared_clause(index),
                    self.results_by_factors(index, fired),
                ];
                outcome.fired = Some(narrowed.into_iter().flatten().fold(fired, Interval::intersection));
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

    /// Whether an output's strongest firing, which has these bounds, may be above zero and yet too weak to keep its digits.
    fn may_underflow(&self, strength: Interval) -> bool {
        let least_of_slot = |slot: usize| match self.sets.binary_search_by_key(&slot, |set| set.slot) {
            Ok(set) => self.plain.degrees[slot].upper.lower.max(shapes::least_above_zero(self.sets[set].function)),
            Err(_) => self.plain.degrees[slot].upper.lower,
        };
        let is_faint = |rule: &CompiledRule| {
            let hedges = rule.conclusions.iter().flat_map(|conclusion| &conclusion.strength_hedges);
            let least = least_above_zero(&rule.condition, &least_of_slot) * rule.weight;
            hedges.fold(least, |least, &hedge| least_when_hedged(hedge, least)) < UNDERFLOW
        };
        strength.lower < UNDERFLOW.sqrt() && self.live_rules().any(is_faint)
    }

    /// A centroid's results, from what each firing adds. That pays unless clipped sets are joined by their maximum and
    /// their strengths are well known.
    fn results_by_firings(&mut self, index: usize) -> Option<Interval> {
        let (output, firings) = (self.outputs[index].as_ref()?, &self.plain.firings[index]);
        let strongest = self.strongest_firing(index);
        let is_merged = self.rules.engine.merge(index) == Some(SNorm::Maximum);
        let is_well_known = output.only_clips && is_merged && strongest.lower > 0.2 * strongest.upper;
        if is_well_known || (!output.only_clips && self.may_underflow(strongest)) {
            return None;
        }
        output.centroid_samples()?.centroid_by_firings(firings, &mut self.plain.work)
    }

    /// The bounds of the strength of an output's strongest firing.
    fn strongest_firing(&self, index: usize) -> Interval {
        self.plain.firings[index].iter().fold(Interval::ZERO, |all, it| all.join(it.strength.upper, f64::max))
    }

    /// An output's results, with its strongest firing as the pivot. That keeps the two sides of one set in step.
    fn results_by_strongest_firing(&mut self, index: usize) -> Option<Interval> {
        let (output, firings) = (self.outputs[index].as_ref().filter(|it| it.has_curve())?, &self.plain.firings[index]);
        let most = |at: &usize| firings[*at].strength.upper.upper;
        let strongest = (0..firings.len()).max_by(|a, b| most(a).total_cmp(&most(b)))?;
        let pivot = Pivot { bounds: firings[strongest].strength.upper, condition: None };
        let others: f64 = (0..firings.len()).filter(|&at| at != strongest).map(|at| most(&at)).sum();
        let is_exact = output.only_clips && !self.rules.engine.is_type_2();
        let is_wide = pivot.bounds.lower < 0.5 * pivot.bounds.upper;
        let pays = output.seeks_maxima() || (others <= MAX_OTHERS * pivot.bounds.lower && (is_wide || !is_exact));
        if !pays || pivot.bounds.is_point() || (!is_exact && self.may_underflow(pivot.bounds)) {
            return None;
        }
        let as_ratio = |firing: &Firing<Interval>| Firing {
            term: firing.term,
            strength: firing.strength.map(|it| pivot.within(it)),
        };
        let mut firings = Vec::from_iter(firings.iter().map(as_ratio));
        firings[strongest].strength.upper = pivot.itself();
        output.results_by(&pivot, &firings, &mut Context { variables: &self.variables, work: &mut self.ratios.work })
    }

    /// An output's results, with the clause that is least certain in its strongest rule as the pivot.
    fn results_by_shared_clause(&mut self, index: usize) -> Option<Interval> {
        let base = self.rules.engine.rules();
        let concludes =
            |(rule, _): &&(usize, Interval)| self.rules.rule(*rule).conclusions.iter().any(|it| it.output == index);
        let live = self.plain.live.iter().filter(concludes);
        let &(strongest, strength) = live.clone().max_by(|a, b| a.1.upper.total_cmp(&b.1.upper))?;
        let (clause, bounds) = least_certain(&self.rules.rule(strongest).condition, &self.plain.degrees)?;
        // The degree of an output's set grows as the rules run, so it is no one number.
        let is_settled = !base.chained || clause.slots().iter().all(|&slot| slot < base.input_slots);
        if !is_settled || bounds.lower > 0.9 * bounds.upper || self.may_underflow(strength) {
            return None;
        }
        let (mut sharing, mut room) = (0, MAX_OTHERS * strength.lower);
        for &(rule, other) in live {
            match has_clause(&self.rules.rule(rule).condition, clause) {
                true => sharing += 1,
                false => room = Some(room - other.upper).filter(|&room| room >= 0.0)?,
            }
        }
        if sharing < 2 && self.plain.firings[index].len() < 2 {
            return None;
        }
        let pivot = Pivot { bounds, condition: Some(clause) };
        self.ratios.degrees.clear();
        self.ratios.degrees.extend(self.plain.degrees.iter().map(|band| band.map(|degree| pivot.within(degree))));
        self.rules.fire(&pivot, &mut self.ratios);
        let context = &mut Context { variables: &self.variables, work: &mut self.ratios.work };
        self.outputs[index].as_ref()?.results_by(&pivot, &self.ratios.firings[index], context)
    }

    /// A weighted average's results, with the clauses that its rules share factored out. `known` bounds them already.
    fn results_by_factors(&mut self, index: usize, known: Interval) -> Option<Interval> {
        let (base, output) = (self.rules.engine.rules(), self.outputs[index].as_ref()?);
        let are_tied = base.chained || !base.blocks.is_empty() || self.rules.engine.is_type_2();
        let has_products = self.plain.live.iter().any(|&(at, _)| self.rules.needed[at].norm == TNorm::Product);
        if are_tied
            || !has_products
            || !output.is_weighted_average()
            || self.may_underflow(self.strongest_firing(index))
        {
            return None;
        }
        self.factored.clear();
        let (Run { live, degrees, work, .. }, mut last) = (&mut self.plain, None);
        for &(at, strength) in &*live {
            let (needed, rule) = (&self.rules.needed[at], self.rules.rule(at));
            let is_product =
                needed.norm == TNorm::Product && rule.conclusions.iter().all(|it| it.strength_hedges.is_empty());
            if is_product {
                let shared = last.replace(needed).map_or(0, |last| needed.parts_in_common(last));
                let degree = |part| rules::condition(&Plain::default(), part, Bound::Upper, degrees, work);
                self.factored.branch(shared, needed.parts[shared..].iter().map(degree));
            }
            for conclusion in rule.conclusions.iter().filter(|it| it.output == index) {
                if !is_product {
                    let hedged = strength.hedged(&conclusion.strength_hedges);
                    self.factored
                        .branch(0, [if strength.lower > 0.0 { hedged } else { hedged.including(0.0) }].into_iter());
                    last = None;
                }
                if let Some(value) = output.value(conclusion.term) {
                    self.factored
                        .add(value.bounds(strength, &self.variables)?, if is_product { rule.weight } else { 1.0 });
                }
            }
            *work += 10;
        }
        Some(self.factored.mean(known, work))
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

/// The clause, with its hedges, that leaves a condition's degree least certain in proportion, and that clause's degree.
fn least_certain<'a>(node: &'a Node, degrees: &[Band<Interval>]) -> Option<(&'a Node, Interval)> {
    let degree = |node: &Node| rules::condition(&Plain::default(), node, Bound::Upper, degrees, &mut 0);
    let least = |parts: &'a [Node], key: fn(Interval) -> (f64, f64)| {
        let keyed = parts.iter().map(|part| (key(degree(part)), part));
        least_certain(keyed.reduce(|best, next| if next.0 < best.0 { next } else { best })?.1, degrees)
    };
    match node {
        Node::All(_, parts) => least(parts, |degree| (degree.lower / degree.upper, degree.upper)),
        Node::Any(_, parts) => least(parts, |degree| (-degree.upper, 0.0)),
        Node::Is(_) | Node::Hedged(..) => Some((node, degree(node))).filter(|(_, degree)| degree.upper > 0.0),
    }
}

fn has_clause(node: &Node, clause: &Node) -> bool {
    node == clause
        || match node {
            Node::Is(_) => false,
            Node::Hedged(_, inner) => has_clause(inner, clause),
            Node::All(_, parts) | Node::Any(_, parts) => parts.iter().any(|part| has_clause(part, clause)),
        }
}

/// The least that a condition's degree can be without being zero, given that of each slot.
fn least_above_zero(node: &Node, of_slot: &impl Fn(usize) -> f64) -> f64 {
    match node {
        Node::Is(slot) => of_slot(*slot),
        Node::Hedged(hedge, inner) => least_when_hedged(*hedge, least_above_zero(inner, of_slot)),
        Node::All(TNorm::Minimum, parts) | Node::Any(_, parts) => {
            parts.iter().map(|part| least_above_zero(part, of_slot)).fold(1.0, f64::min)
        }
        Node::All(_, parts) => parts.iter().map(|part| least_above_zero(part, of_slot)).product::<f64>() * f64::EPSILON,
    }
}

fn least_when_hedged(hedge: Hedge, least: f64) -> f64 {
    match hedge {
        Hedge::Not | Hedge::Any => f64::EPSILON / 2.0,
        Hedge::Very | Hedge::Extremely => least * least,
        Hedge::Somewhat | Hedge::Seldom => least,
    }
}
