//! Rules that can never fire, that repeat or conflict, or that another makes redundant.

use std::collections::{HashMap, HashSet};

use super::cells::{Cells, Level, Region};
use crate::runtime::engine::{CompiledRule, Conclusion, Node, RuleBase};
use crate::runtime::model::{Code, Diagnostic, Edit, Hedge, Place, SNorm, Side, System};
use crate::tools::progress::Progress;

/// The most conditions that a rule may have for all their subsets to be searched for a rule that subsumes it.
const MAX_PARTS: usize = 8;
/// Regions to look at for one where a rule fires, before giving it the benefit of the doubt.
const MAX_REGIONS: usize = 2000;
/// Clauses and inputs that may be weighed in finding whether rules can fire, over all the rules.
const BUDGET: usize = 20_000_000;
/// The most rules with one condition that another rule is compared with.
const MAX_TWINS: usize = 100;

pub fn find(system: &System, base: &RuleBase, cells: &Cells<'_>, progress: &Progress) -> Vec<Diagnostic> {
    // A condition on an output depends on where the rule stands, so such rules are not compared.
    let is_on_inputs =
        |rule: &&CompiledRule| rule.condition.slots().iter().all(|&slot| base.slots[slot].variable.side == Side::Input);
    let mut relations =
        Relations { system, base, by_condition: Index::new(), by_alternative: Index::new(), widths: HashSet::new() };
    for rule in base.rules.iter().filter(is_on_inputs).filter(|rule| rule.weight > 0.0) {
        let condition = canonical(&rule.condition);
        if let Node::Any(_, parts) = &condition {
            parts.iter().for_each(|part| relations.by_alternative.entry(part.clone()).or_default().push(rule));
        }
        relations.widths.insert(and_parts(&condition).len());
        relations.by_condition.entry(condition).or_default().push(rule);
    }
    let (everywhere, mut budget) = (cells.everywhere(), BUDGET);
    let finding = |rule: &CompiledRule| {
        let place = Place::Rule(rule.index, None);
        if rule.weight == 0.0 {
            Some(Diagnostic::note(Code::NeverFires, place, "its weight is 0, so it has no effect"))
        } else if !can_fire(base, cells, &everywhere, &rule.condition, &mut budget) {
            Some(removable(
                Diagnostic::warning(
                    Code::NeverFires,
                    place,
                    "its conditions cannot be met within the inputs' ranges, so it never fires",
                ),
                rule,
            ))
        } else {
            let condition = canonical(&rule.condition);
            relations.with_twin(rule, &condition).or_else(|| relations.redundancy(rule, &condition))
        }
    };
    base.rules.iter().take_while(|_| !progress.is_cancelled()).filter_map(finding).collect()
}

type Index<'a> = HashMap<Node, Vec<&'a CompiledRule>>;

struct Relations<'a> {
    system: &'a System,
    base: &'a RuleBase,
    by_condition: Index<'a>,
    /// Rules whose condition is an OR, under each of its parts.
    by_alternative: Index<'a>,
    /// The numbers of parts that conditions join by AND. A full grid has one, so nothing to look up.
    widths: HashSet<usize>,
}

impl Relations<'_> {
    /// Compares a rule with the earlier ones that have the same condition.
    fn with_twin(&self, rule: &CompiledRule, condition: &Node) -> Option<Diagnostic> {
        let earlier = self.twins(condition).take_while(|other| other.index < rule.index);
        let place = Place::Rule(rule.index, None);
        if let Some(other) = earlier
            .clone()
            .find(|other| other.weight == rule.weight && concludes_all(other, rule) && concludes_all(rule, other))
        {
            return Some(removable(
                Diagnostic::warning(Code::RepeatedRule, place, format!("it repeats rule {}", other.index + 1)),
                rule,
            ));
        }
        let (other, output) = earlier.into_iter().find_map(|other| {
            let pairs =
                rule.conclusions.iter().flat_map(|own| other.conclusions.iter().map(move |theirs| (own, theirs)));
            pairs.into_iter().find(|(own, theirs)| disagree(self.base, own, theirs)).map(|(own, _)| (other, own.output))
        })?;
        let message = format!(
            "rule {} has the same conditions, and concludes otherwise for {}",
            other.index + 1,
            self.system.outputs[output].name
        );
        Some(Diagnostic::warning(Code::ConflictingRules, place, message))
    }

    /// Under maximum aggregation, a rule adds nothing if another with the same conclusion is always
    /// at least as strong.
    fn redundancy(&self, rule: &CompiledRule, condition: &Node) -> Option<Diagnostic> {
        let takes_the_maximum = rule.conclusions.iter().all(|conclusion| {
            let inference = self.system.inference(&self.system.outputs[conclusion.output]);
            let aggregates = inference.defuzzifier.uses_curve()
                || inference.defuzzifier == crate::runtime::model::Defuzzifier::SetAverage;
            aggregates && inference.aggregation == SNorm::Maximum && conclusion.strength_hedges.is_empty()
        });
        if !takes_the_maximum || self.base.chained || !self.base.blocks.is_empty() || can_pass_one(condition) {
            return None;
        }
        let covers = |other: &&CompiledRule| other.weight >= rule.weight && concludes_all(other, rule);
        let stronger_twin = self
            .twins(condition)
            .filter(covers)
            .find(|other| other.weight > rule.weight || !concludes_all(rule, other));
        let in_an_or = || {
            let mut parts = std::iter::once(condition).chain(and_parts(condition));
            parts.find_map(|part| listed(&self.by_alternative, part).find(covers))
        };
        let other = stronger_twin
            .or_else(|| looser(condition, &self.widths).iter().find_map(|looser| self.twins(looser).find(covers)))
            .or_else(in_an_or)?;
        let message = format!(
            "it is redundant: rule {} has the same conclusion and is always at least as strong",
            other.index + 1
        );
        Some(removable(Diagnostic::note(Code::RedundantRule, Place::Rule(rule.index, None), message), rule))
    }

    fn twins(&self, condition: &Node) -> impl Iterator<Item = &CompiledRule> + Clone + use<'_> {
        listed(&self.by_condition, condition)
    }
}

fn listed<'a>(index: &'a Index<'a>, node: &Node) -> impl Iterator<Item = &'a CompiledRule> + Clone + use<'a> {
    index.get(node).into_iter().flatten().copied().take(MAX_TWINS)
}

/// Whether `rule` concludes all that `other` does.
fn concludes_all(rule: &CompiledRule, other: &CompiledRule) -> bool {
    other.conclusions.iter().all(|conclusion| rule.conclusions.contains(conclusion))
}

/// Whether two conclusions clash. "High" and "not Low" agree; "High" disagrees with "Low" and with "not High".
pub fn disagree(base: &RuleBase, a: &Conclusion, b: &Conclusion) -> bool {
    let [(a_set, a_not), (b_set, b_not)] = [a, b].map(|conclusion| {
        let term = &base.terms[conclusion.output][conclusion.term];
        (term.set, term.hedges.contains(&Hedge::Not))
    });
    a.output == b.output && if a_set == b_set { a_not != b_not } else { !a_not && !b_not }
}

pub fn and_parts(condition: &Node) -> &[Node] {
    if let Node::All(_, parts) = condition { parts } else { std::slice::from_ref(condition) }
}

/// Whether a condition has an uncapped sum, with which an AND can be truer than its other parts.
fn can_pass_one(node: &Node) -> bool {
    match node {
        Node::Is(_) | Node::Hedged(..) => false,
        Node::Any(SNorm::Sum, _) => true,
        Node::All(_, parts) | Node::Any(_, parts) => parts.iter().any(can_pass_one),
    }
}

fn removable(diagnostic: Diagnostic, rule: &CompiledRule) -> Diagnostic {
    diagnostic.with_fix("Delete the rule", Edit::RemoveRules(vec![rule.index]))
}

/// A condition with its parts in a fixed order.
pub fn canonical(node: &Node) -> Node {
    let sorted = |parts: &[Node]| {
        let mut parts: Vec<Node> = parts.iter().map(canonical).collect();
        parts.sort();
        parts
    };
    match node {
        Node::Is(_) => node.clone(),
        Node::Hedged(hedge, inner) => Node::Hedged(*hedge, canonical(inner).into()),
        Node::All(and, parts) => Node::All(*and, sorted(parts)),
        Node::Any(or, parts) => Node::Any(*or, sorted(parts)),
    }
}

/// The conditions made by leaving some of an AND's parts out, each of which is at least as true.
/// Only those with one of `widths` parts are worth making.
fn looser(condition: &Node, widths: &HashSet<usize>) -> Vec<Node> {
    let Node::All(and, parts) = condition else { return Vec::new() };
    let subset = |mask: usize| {
        let kept: Vec<Node> = parts
            .iter()
            .enumerate()
            .filter(|(index, _)| mask >> index & 1 == 1)
            .map(|(_, part)| part.clone())
            .collect();
        <[Node; 1]>::try_from(kept).map_or_else(|kept| Node::All(*and, kept), |[only]| only)
    };
    if parts.len() > MAX_PARTS {
        return parts.clone();
    }
    let wanted: Vec<bool> = (0..parts.len()).map(|width| widths.contains(&width)).collect();
    (1..(1usize << parts.len()) - 1).filter(|mask| wanted[mask.count_ones() as usize]).map(subset).collect()
}

/// Whether a condition can be above zero. False only if it certainly cannot.
fn can_fire(base: &RuleBase, cells: &Cells<'_>, everywhere: &Region, condition: &Node, budget: &mut usize) -> bool {
    if cells.own_bounds(condition, everywhere).most == Level::Zero {
        return false;
    }
    // Only clauses on the same variable can rule each other out.
    let mut variables: Vec<_> = condition.slots().into_iter().map(|slot| base.slots[slot].variable).collect();
    variables.sort_unstable();
    if variables.windows(2).all(|pair| pair[0] != pair[1]) || *budget == 0 {
        return true;
    }
    let mut pending = vec![everywhere.clone()];
    for _ in 0..MAX_REGIONS {
        let Some(region) = pending.pop() else { return false };
        *budget = budget.saturating_sub(variables.len() + region.len());
        let bounds = cells.own_bounds(condition, &region);
        if bounds.most > Level::Zero {
            let Some(halves) = cells.split(condition, &region).filter(|_| bounds.least == Level::Zero) else {
                return true;
            };
            pending.extend(halves);
        }
    }
    true
}
