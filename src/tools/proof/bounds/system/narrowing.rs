//! Ways to narrow an output's plain bounds, which take every strength as independent of the others.
//!
//! Each way is sound by itself, and is tried only where it is likely to pay.

use super::SystemBounds;
use crate::runtime::engine::{CompiledRule, Node};
use crate::runtime::model::{Bound, Hedge, Interval, SNorm, TNorm};
use crate::tools::proof::bounds::arithmetic::{Arithmetic, Plain};
use crate::tools::proof::bounds::output::Context;
use crate::tools::proof::bounds::ratio::Pivot;
use crate::tools::proof::bounds::rules::{self, Band, Firing, Run};
use crate::tools::proof::bounds::shapes;

/// A strength under this may lose digits on its way to the result. Its ratios are then not what they seem.
const UNDERFLOW: f64 = 1e-260;
/// A pivot is tried where the rules that lack it are together no more than so many times as strong as the strongest.
const MAX_OTHERS: f64 = 2.0;

impl SystemBounds<'_> {
    /// The results that rules can give the output at `index` in the last box, which are `known` to lie within wider bounds.
    pub(super) fn narrowed(&mut self, index: usize, known: Interval) -> Interval {
        let narrower = [
            self.results_by_firings(index).or_else(|| self.results_by_strongest_firing(index)),
            self.results_by_shared_clause(index),
            self.results_by_factors(index, known),
        ];
        narrower.into_iter().flatten().fold(known, Interval::intersection)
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
