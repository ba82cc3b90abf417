//! Runs a system's rules over a box, in the order and with the merging that the engine has.

use super::activation::{self, Choosing, Verdict};
use super::arithmetic::Arithmetic;
use crate::runtime::engine::{CompiledRule, Engine, Node};
use crate::runtime::model::{Bound, Hedge, Interval, SNorm, TNorm};

/// Something that a type-2 system has twice: for its lower curves, and for its upper. A type-1 system uses the upper.
#[derive(Clone, Copy, Debug, Default)]
pub struct Band<T> {
    pub lower: T,
    pub upper: T,
}

impl<T> Band<T> {
    pub fn at(&self, bound: Bound) -> &T {
        if bound == Bound::Lower { &self.lower } else { &self.upper }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Band<U> {
        Band { lower: change(self.lower), upper: change(self.upper) }
    }
}

/// A term that may fire, with its strength.
#[derive(Clone, Copy, Debug)]
pub struct Firing<D> {
    pub term: usize,
    pub strength: Band<D>,
}

/// The rules that bear on some of a system's outputs.
pub struct Rules<'a> {
    pub engine: &'a Engine,
    /// The rules. Unless their order matters they are sorted, so that neighbours begin alike.
    pub needed: Vec<Needed<'a>>,
}

pub struct Needed<'a> {
    /// The rule's index among the engine's.
    pub rule: usize,
    /// The parts of the condition, which `norm` joins. A condition that is no AND is its own one part.
    pub parts: &'a [Node],
    pub norm: TNorm,
    /// How many of the first parts are those of the rule before, and need not be worked out again.
    shared: usize,
}

impl Needed<'_> {
    /// How many parts this rule and another begin with alike.
    pub fn parts_in_common(&self, other: &Self) -> usize {
        self.parts.iter().zip(other.parts).take_while(|(a, b)| self.norm == other.norm && a == b).count()
    }
}

/// The state of one run of the rules.
#[derive(Default)]
pub struct Run<D> {
    /// The degree in each slot. The caller fills in those of the inputs.
    pub degrees: Vec<Band<D>>,
    /// Each rule that may fire, by its index among those that are needed, with its strength.
    pub live: Vec<(usize, Interval)>,
    /// For each output, what may fire.
    pub firings: Vec<Vec<Firing<D>>>,
    /// For each output whose rules merge, where each of its terms is among its firings, if it has fired.
    places: Vec<Vec<usize>>,
    /// The AND of the first part of the last rule, of its first two, and so on until that is zero.
    beginnings: Vec<Band<D>>,
    /// How many clauses have been weighed, over all runs.
    pub work: usize,
}

impl<'a> Rules<'a> {
    /// The rules that conclude an output for which `is_needed` holds, or all of them if they bear on each other.
    pub fn new(engine: &'a Engine, is_needed: impl Fn(usize) -> bool) -> Self {
        let base = engine.rules();
        let are_tied = base.chained || !base.blocks.is_empty();
        let rules = base.rules.iter().enumerate();
        let rules = rules.filter(|(_, rule)| are_tied || rule.conclusions.iter().any(|it| is_needed(it.output)));
        let mut needed = Vec::from_iter(rules.map(|(rule, CompiledRule { condition, .. })| match condition {
            Node::All(norm, parts) if !parts.is_empty() => Needed { rule, parts, norm: *norm, shared: 0 },
            _ => Needed { rule, parts: std::slice::from_ref(condition), norm: TNorm::Product, shared: 0 },
        }));
        if !are_tied {
            needed.sort_by_key(|it| (it.norm, it.parts));
            (1..needed.len())
                .for_each(|index| needed[index].shared = needed[index].parts_in_common(&needed[index - 1]));
        }
        Self { engine, needed }
    }

    /// The needed rule at this index.
    pub fn rule(&self, index: usize) -> &'a CompiledRule {
        &self.engine.rules().rules[self.needed[index].rule]
    }

    /// Fires the rules, given the inputs' degrees in `run`.
    pub fn fire<A: Arithmetic>(&self, arithmetic: &A, run: &mut Run<A::Degree>) {
        let (base, zero) = (self.engine.rules(), arithmetic.constant(Interval::ZERO));
        run.degrees.truncate(base.input_slots);
        run.degrees.resize(base.slots.len(), Band { lower: zero, upper: zero });
        run.live.clear();
        run.firings.resize_with(base.terms.len(), Vec::new);
        run.firings.iter_mut().for_each(Vec::clear);
        run.places.resize_with(base.terms.len(), Vec::new);
        run.work += base.slots.len();
        if base.blocks.is_empty() {
            for rule in 0..self.needed.len() {
                if let Some(strength) = self.strength(arithmetic, rule, run) {
                    self.conclude(arithmetic, rule, strength, run);
                }
            }
        }
        for block in &base.blocks {
            let (mut choosing, mut candidates) = (Choosing::new(block.activation), Vec::new());
            let admit = |rule, strength: Band<A::Degree>, verdict, run: &mut Run<A::Degree>| match verdict {
                Verdict::Fires => self.conclude(arithmetic, rule, strength, run),
                Verdict::Within(bounds) => {
                    self.conclude(arithmetic, rule, strength.map(|_| arithmetic.within(bounds)), run)
                }
                Verdict::PassedOver => {}
            };
            for rule in block.in_running_order() {
                let Some(strength) = self.strength(arithmetic, rule, run) else { continue };
                match block.activation.method.compares_rules() {
                    true => candidates.push((rule, strength)),
                    false => admit(rule, strength, choosing.next(A::bounds(strength.upper)), run),
                }
            }
            let strengths = Vec::from_iter(candidates.iter().map(|(_, strength)| A::bounds(strength.upper)));
            for ((rule, strength), verdict) in
                candidates.into_iter().zip(activation::compare(block.activation, &strengths))
            {
                admit(rule, strength, verdict, run);
            }
        }
    }

    /// A rule's strength, unless it is zero throughout the box.
    #[inline(always)]
    fn strength<A: Arithmetic>(
        &self,
        arithmetic: &A,
        rule: usize,
        run: &mut Run<A::Degree>,
    ) -> Option<Band<A::Degree>> {
        let Needed { parts, norm, shared, .. } = self.needed[rule];
        let Run { beginnings, degrees, work, .. } = run;
        *work += 1;
        // The last rule stopped short of the shared parts only if they come to zero.
        if beginnings.len() < shared {
            return None;
        }
        beginnings.truncate(shared);
        let is_type_2 = self.engine.is_type_2();
        for part in &parts[shared..] {
            *work += 1;
            let mut at = |bound| {
                let own = condition(arithmetic, part, bound, degrees, work);
                beginnings.last().map_or(own, |before| arithmetic.and(norm, *before.at(bound), own))
            };
            let upper = Some(at(Bound::Upper)).filter(|&upper| A::bounds(upper).upper > 0.0)?;
            let band = Band { lower: if is_type_2 { at(Bound::Lower) } else { upper }, upper };
            beginnings.push(band);
        }
        let (degree, weight) = (*beginnings.last()?, self.rule(rule).weight);
        let weighted = |degree| arithmetic.and(TNorm::Product, degree, arithmetic.constant(Interval::exactly(weight)));
        Some(if weight == 1.0 { degree } else { degree.map(weighted) }).filter(|it| A::bounds(it.upper).upper > 0.0)
    }

    fn conclude<A: Arithmetic>(
        &self,
        arithmetic: &A,
        rule: usize,
        strength: Band<A::Degree>,
        run: &mut Run<A::Degree>,
    ) {
        let base = self.engine.rules();
        run.live.push((rule, A::bounds(strength.upper)));
        let joined = |norm: SNorm, a: Band<A::Degree>, b: Band<A::Degree>| {
            let upper = arithmetic.or(norm, a.upper, b.upper);
            Band { lower: if self.engine.is_type_2() { arithmetic.or(norm, a.lower, b.lower) } else { upper }, upper }
        };
        for conclusion in &self.rule(rule).conclusions {
            run.work += 3;
            let strength = hedged_strength(arithmetic, &conclusion.strength_hedges, strength);
            if A::bounds(strength.upper).upper <= 0.0 {
                continue;
            }
            if base.chained {
                let (slot, accumulation) = conclusion.slot;
                run.degrees[slot] = joined(accumulation, run.degrees[slot], strength);
            }
            let (output, term) = (conclusion.output, conclusion.term);
            let (firings, places) = (&mut run.firings[output], &mut run.places[output]);
            let Some(merge) = self.engine.merge(output) else {
                firings.push(Firing { term, strength });
                continue;
            };
            places.resize(base.terms[output].len(), 0);
            // A place that is left from an earlier run points at another term, or past the end.
            if firings.get(places[term]).is_none_or(|firing| firing.term != term) {
                places[term] = firings.len();
                firings.push(Firing { term, strength: strength.map(|_| arithmetic.constant(Interval::ZERO)) });
            }
            firings[places[term]].strength = joined(merge, firings[places[term]].strength, strength);
        }
    }
}

/// A rule's strength after a conclusion's hedges. A rule of strength 0 does not fire, whatever they make of that.
#[inline]
fn hedged_strength<A: Arithmetic>(arithmetic: &A, hedges: &[Hedge], strength: Band<A::Degree>) -> Band<A::Degree> {
    if hedges.is_empty() {
        return strength;
    }
    let may_jump = A::bounds(strength.upper).lower <= 0.0 && Hedge::apply_all(hedges, 0.0) > 0.0;
    Band { lower: Bound::Lower, upper: Bound::Upper }.map(|bound| {
        let before = *strength.at(bound.before(hedges));
        let hedged = hedges.iter().rev().fold(before, |degree, &hedge| arithmetic.hedged(hedge, degree));
        if may_jump { arithmetic.within(A::bounds(hedged).including(0.0)) } else { hedged }
    })
}

/// How far a condition holds, on one of a type-2 system's two curves. `work` counts the clauses.
#[inline(always)]
pub fn condition<A: Arithmetic>(
    arithmetic: &A,
    node: &Node,
    bound: Bound,
    degrees: &[Band<A::Degree>],
    work: &mut usize,
) -> A::Degree {
    match (arithmetic.given(node).filter(|_| bound == Bound::Upper), node) {
        (Some(given), _) => given,
        (None, Node::Is(slot)) => *degrees[*slot].at(bound),
        (None, _) => compound(arithmetic, node, bound, degrees, work),
    }
}

fn compound<A: Arithmetic>(
    arithmetic: &A,
    node: &Node,
    bound: Bound,
    degrees: &[Band<A::Degree>],
    work: &mut usize,
) -> A::Degree {
    let mut part = |node: &Node, bound: Bound| {
        *work += 2;
        condition(arithmetic, node, bound, degrees, work)
    };
    match node {
        Node::Is(slot) => *degrees[*slot].at(bound),
        Node::Hedged(hedge, inner) => arithmetic.hedged(*hedge, part(inner, bound.before(&[*hedge]))),
        Node::All(norm, parts) => {
            let Some((first, rest)) = parts.split_first() else { return arithmetic.constant(Interval::ONE) };
            let mut degree = part(first, bound);
            for next in rest {
                if A::bounds(degree).upper == 0.0 {
                    break;
                }
                degree = arithmetic.and(*norm, degree, part(next, bound));
            }
            degree
        }
        Node::Any(norm, parts) => {
            let zero = arithmetic.constant(Interval::ZERO);
            parts.iter().fold(zero, |degree, next| arithmetic.or(*norm, degree, part(next, bound)))
        }
    }
}
