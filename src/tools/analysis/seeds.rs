//! Points at which rules hold as fully as they can, such as those that conclude an output's
//! outermost sets.
//!
//! With many inputs, such a rule fires in so small a part of the space that no even spread of
//! points would land in it.

use rand::seq::SliceRandom;

use crate::runtime::engine::{CompiledRule, Node, RuleBase, Term};
use crate::runtime::model::{Function, Hedge, Range, Side, System, Variable, validate};

/// A value for each input that a condition tests.
pub type Seed = Vec<(usize, f64)>;

/// Conditions on outputs are followed back to the inputs through at most this many rules.
const MAX_CHAIN: usize = 8;

pub struct Seeds<'a> {
    system: &'a System,
    base: &'a RuleBase,
    /// For each input's slot, where that set's degree is lowest and where it is highest.
    extremes: Vec<[f64; 2]>,
    /// For each output's slot, a rule that concludes that set.
    concluded_by: Vec<Option<&'a CompiledRule>>,
    /// For each output, the rules that conclude it, each with the term that it concludes.
    conclusions: Vec<Vec<(&'a CompiledRule, usize)>>,
}

impl<'a> Seeds<'a> {
    pub fn new(system: &'a System, base: &'a RuleBase) -> Self {
        let (mut concluded_by, mut conclusions) =
            (vec![None; base.slots.len()], vec![Vec::new(); system.outputs.len()]);
        for rule in base.rules.iter().filter(|rule| rule.weight > 0.0) {
            for conclusion in &rule.conclusions {
                concluded_by[conclusion.slot.0].get_or_insert(rule);
                conclusions[conclusion.output].push((rule, conclusion.term));
            }
        }
        let extremes =
            system.inputs.iter().flat_map(|input| input.sets.iter().map(|set| extremes(input, &set.function)));
        Self { system, base, extremes: extremes.collect(), concluded_by, conclusions }
    }

    /// Seeds for up to `count` of the rules with an output's lowest conclusions, and as many of
    /// those with its highest.
    pub fn outermost(&self, output: usize, count: usize) -> impl Iterator<Item = Seed> {
        let variable = &self.system.outputs[output];
        let middles = self.system.variables().map(|(_, variable)| variable.range.middle());
        let middles: Vec<f64> = middles.collect();
        let term = |term: &Term| {
            let function = &variable.sets[term.set].function;
            (
                position(function, variable.range, &term.hedges),
                validate::expression(self.system, output, &function.shape),
            )
        };
        let terms: Vec<_> = self.base.terms[output].iter().map(term).collect();
        let value = |&(rule, term): &(&'a CompiledRule, usize)| match &terms[term] {
            (position, None) => (*position, rule),
            (_, Some(expression)) => {
                let seed = self.seed(rule);
                let tested = |variable| seed.binary_search_by_key(&variable, |&(input, _)| input).ok();
                (
                    expression.evaluate_with(&|variable| tested(variable).map_or(middles[variable], |at| seed[at].1)),
                    rule,
                )
            }
        };
        let mut ranked: Vec<_> =
            self.conclusions[output].iter().map(value).filter(|(value, _)| value.is_finite()).collect();
        // Neighbours in the list are alike, so those that tie are taken from all over it.
        ranked.shuffle(&mut rand_pcg::Pcg64Mcg::new(1));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        if ranked.len() > 2 * count {
            ranked.drain(count..ranked.len() - count);
        }
        ranked.into_iter().map(|(_, rule)| self.seed(rule))
    }

    fn seed(&self, rule: &CompiledRule) -> Seed {
        self.meeting(&[&rule.condition])
    }

    /// A seed for several conditions, in the order of the inputs. Where two clauses test one input,
    /// the first has its way.
    pub fn meeting(&self, conditions: &[&Node]) -> Seed {
        let mut seed = Seed::new();
        conditions.iter().for_each(|condition| self.satisfy(condition, true, &mut { MAX_CHAIN }, &mut seed));
        seed.sort_by_key(|&(input, _)| input);
        seed.dedup_by_key(|&mut (input, _)| input);
        seed
    }

    /// Adds values that make a condition as true, or as false, as it can be.
    fn satisfy(&self, node: &Node, holds: bool, rules_left: &mut usize, seed: &mut Seed) {
        match node {
            Node::Is(slot) => match (self.base.slots[*slot].variable, self.concluded_by[*slot]) {
                (id, _) if id.side == Side::Input => seed.push((id.index, self.extremes[*slot][usize::from(holds)])),
                (_, Some(rule)) if *rules_left > 0 => {
                    *rules_left -= 1;
                    self.satisfy(&rule.condition, holds, rules_left, seed);
                }
                _ => {}
            },
            Node::Hedged(Hedge::Any, _) => {}
            Node::Hedged(hedge, inner) => self.satisfy(inner, holds != (*hedge == Hedge::Not), rules_left, seed),
            Node::All(_, parts) | Node::Any(_, parts) => {
                parts.iter().for_each(|part| self.satisfy(part, holds, rules_left, seed))
            }
        }
    }
}

/// Roughly the value that concluding a set pulls its output toward.
fn position(function: &Function, range: Range, hedges: &[Hedge]) -> f64 {
    let centre = function.outline().map_or(range.middle(), |outline| outline.centre());
    let is_negated = hedges.iter().fold(function.inverted, |negated, hedge| negated != (*hedge == Hedge::Not));
    if is_negated { range.middle() + (range.middle() - centre) / 2.0 } else { centre }
}

/// Where in an input's range a set is lowest, and where it is highest. Along a plateau, the best
/// point is the one at which the input's other sets are weakest.
fn extremes(input: &Variable, function: &Function) -> [f64; 2] {
    let range = input.axis();
    if !function.is_drawable() {
        return [input.nearest_value(range.middle()); 2];
    }
    let knots = function.knots(range);
    let points = knots.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]).chain([range.max]);
    let points = points.map(|x| input.nearest_value(x));
    let points: Vec<(f64, f64)> = points.map(|x| (x, function.degree(x))).collect();
    let lowest = points.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(range.min, |point| point.0);
    let height = points.iter().fold(0.0, |height, point| point.1.max(height));
    let top: Vec<f64> = points.iter().filter(|point| point.1 == height).map(|point| point.0).collect();
    let overlap = |x: &&f64| input.sets.iter().map(|set| set.function.degree(**x)).sum::<f64>();
    let choices = [top.first(), top.last(), top.get(top.len() / 2)].into_iter().flatten().take(top.len());
    [lowest, choices.min_by(|a, b| overlap(a).total_cmp(&overlap(b))).copied().unwrap_or(range.middle())]
}
