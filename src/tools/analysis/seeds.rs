//! Points at which rules hold as fully as they can.
//!
//! With many inputs, a rule fires in so small a part of the space that no even spread of
//! points would land in it.

use crate::runtime::engine::{CompiledRule, Node, RuleBase};
use crate::runtime::model::{Function, Hedge, Side, System, Variable};

/// A value for each input that a condition tests.
pub type Seed = Vec<(usize, f64)>;

/// Conditions on outputs are followed back to the inputs through at most this many rules.
const MAX_CHAIN: usize = 8;

pub struct Seeds<'a> {
    base: &'a RuleBase,
    /// For each input's slot, where that set's degree is lowest and where it is highest.
    extremes: Vec<[f64; 2]>,
    /// For each output's slot, a rule that concludes that set.
    concluded_by: Vec<Option<&'a CompiledRule>>,
}

impl<'a> Seeds<'a> {
    pub fn new(system: &System, base: &'a RuleBase) -> Self {
        let mut concluded_by = vec![None; base.slots.len()];
        for rule in base.rules.iter().filter(|rule| rule.weight > 0.0) {
            for conclusion in &rule.conclusions {
                concluded_by[conclusion.slot.0].get_or_insert(rule);
            }
        }
        let extremes =
            system.inputs.iter().flat_map(|input| input.sets.iter().map(|set| extremes(input, &set.function)));
        Self { base, extremes: extremes.collect(), concluded_by }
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
