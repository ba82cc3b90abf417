//! Rules that read as an exception to a more general one. Fuzzy rules have no priority, so both
//! fire and their conclusions are blended.
//!
//! An exception has all of the general rule's ANDed parts, or all of one side of its OR, and more besides. The engine
//! then confirms, where the exception holds most fully, that the general rule fires too.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::relations::{and_parts, canonical, disagree};
use super::seeds::Seeds;
use crate::runtime::engine::{CompiledRule, Engine, Node, RuleBase};
use crate::runtime::model::rule::{Clause, Condition, Connective, Statement};
use crate::runtime::model::{Code, Diagnostic, Edit, Hedge, Place, Side, System, name};
use crate::tools::progress::Progress;

/// The most conditions that a rule may have for all their subsets to be looked up, and not only single ones.
const MAX_PARTS: usize = 8;
/// The most general rules with the same conditions that a rule is compared with.
const MAX_TWINS: usize = 100;
/// Clauses that may be weighed in confirming exceptions, over all the rules.
const BUDGET: usize = 50_000_000;
/// A general rule that is no stronger than this share of its exception is taken as a deliberate default.
const WEAK: f64 = 0.5;

/// A rule that is blended with a more general one.
struct Exception {
    /// The exception's index among the system's rules.
    rule: usize,
    /// What the exception tests and the general rule does not.
    extra: Vec<Node>,
    /// The outputs on which the exception and the general rule disagree.
    outputs: Vec<usize>,
}

/// A rule with one of the ways to meet its condition, which has several if it is an OR.
type Way<'a> = (&'a CompiledRule, &'a Node);

pub fn find(system: &System, engine: &Engine, progress: &Progress) -> Vec<Diagnostic> {
    let base = engine.rules();
    let is_on_inputs = |node: &Node| node.slots().iter().all(|&slot| base.slots[slot].variable.side == Side::Input);
    let rules = base.rules.iter().filter(|rule| rule.weight > 0.0 && is_on_inputs(&rule.condition));
    let rules: Vec<(&CompiledRule, Node)> = rules.map(|rule| (rule, canonical(&rule.condition))).collect();
    let ways = || rules.iter().flat_map(|(rule, condition)| alternatives(condition).iter().map(|way| (*rule, way)));
    let mut generals: HashMap<Vec<&Node>, Vec<Way<'_>>> = HashMap::new();
    ways().for_each(|way| generals.entry(core(way.1)).or_default().push(way));
    let widths: HashSet<usize> = generals.keys().map(Vec::len).collect();

    let (seeds, mut traces_left) = (Seeds::new(system, base), 16 + BUDGET / super::evaluation_cost(engine));
    let mut found: BTreeMap<usize, Vec<Exception>> = BTreeMap::new();
    for (rule, way) in ways().take_while(|_| !progress.is_cancelled()) {
        let looser = subsets(and_parts(way), &widths).filter_map(|parts| generals.get(&parts));
        for &(general, general_way) in looser.flat_map(|twins| twins.iter().take(MAX_TWINS)) {
            let is_extra = |part: &&Node| !and_parts(general_way).contains(part);
            let extra: Vec<Node> = and_parts(way).iter().filter(is_extra).cloned().collect();
            let outputs = disputed_outputs(base, rule, general);
            // Two rules that each rule out a case of their own only overlap.
            let is_narrower = extra.iter().any(|part| negated(part).is_none())
                || and_parts(general_way).iter().all(|part| and_parts(way).contains(part));
            if outputs.is_empty() || extra.is_empty() || !is_narrower || traces_left == 0 {
                continue;
            }
            traces_left -= 1;
            let mut point = engine.default_inputs();
            seeds.meeting(&[way, general_way]).into_iter().for_each(|(input, value)| point[input] = value);
            let Ok(trace) = engine.trace(&point) else { continue };
            let (own, theirs) = (trace.strengths()[rule.index], trace.strengths()[general.index]);
            if own > 0.0 && theirs > WEAK * own {
                found.entry(general.index).or_default().push(Exception { rule: rule.index, extra, outputs });
            }
        }
    }
    found.into_iter().map(|(general, exceptions)| report(system, base, general, &exceptions)).collect()
}

fn alternatives(condition: &Node) -> &[Node] {
    if let Node::Any(_, parts) = condition { parts } else { std::slice::from_ref(condition) }
}

fn negated(node: &Node) -> Option<&Node> {
    if let Node::Hedged(Hedge::Not, inner) = node { Some(inner) } else { None }
}

/// The parts that an exception must share. A rule that has had one exception taken out of it by a
/// NOT is as general as ever to the others.
fn core(way: &Node) -> Vec<&Node> {
    let positive: Vec<&Node> = and_parts(way).iter().filter(|part| negated(part).is_none()).collect();
    if positive.is_empty() { and_parts(way).iter().collect() } else { positive }
}

/// The ways to leave some parts out and have one of `widths` left.
fn subsets<'a>(parts: &'a [Node], widths: &HashSet<usize>) -> impl Iterator<Item = Vec<&'a Node>> {
    let is_worth_it = |mask: &usize| widths.contains(&(mask.count_ones() as usize));
    let masks = 1..if parts.len() <= MAX_PARTS { (1 << parts.len()) - 1 } else { 0 };
    let kept = move |mask: usize| (0..parts.len()).filter(|at| mask >> at & 1 == 1).map(|at| &parts[at]).collect();
    let singles = parts.iter().filter(|_| parts.len() > MAX_PARTS).map(|part| vec![part]);
    masks.filter(is_worth_it).map(kept).chain(singles)
}

fn disputed_outputs(base: &RuleBase, rule: &CompiledRule, general: &CompiledRule) -> Vec<usize> {
    let is_disputed = |own: &&_| general.conclusions.iter().any(|theirs| disagree(base, own, theirs));
    let disputed = rule.conclusions.iter().filter(|_| rule.index != general.index).filter(is_disputed);
    disputed.map(|conclusion| conclusion.output).collect()
}

fn report(system: &System, base: &RuleBase, general: usize, exceptions: &[Exception]) -> Diagnostic {
    let mut numbers: Vec<usize> = exceptions.iter().map(|exception| exception.rule + 1).collect();
    numbers.dedup();
    let is_disputed = |output: &usize| exceptions.iter().any(|exception| exception.outputs.contains(output));
    let outputs = (0..system.outputs.len()).filter(is_disputed).map(|output| &system.outputs[output].name);
    let (outputs, rules) = (name::list(outputs, "and"), name::list(numbers.iter().map(usize::to_string), "and"));
    let subject = match numbers.len() {
        1 => format!("rule {rules} makes an exception"),
        _ => format!("rules {rules} make exceptions"),
    };
    let message = format!("it still fires where {subject} to it, so their conclusions for {outputs} are blended");

    let mut rules = narrowed(system, base, general, exceptions).into_iter();
    let mut next_rule = || rules.next().map(|statement| system.rules[general].with_text(statement.to_string()));
    let mut edits: Vec<Edit> = next_rule().map(|first| Edit::ReplaceRule(general, first)).into_iter().collect();
    let others: Vec<_> = std::iter::from_fn(next_rule).collect();
    edits.extend((!others.is_empty()).then_some(Edit::InsertRules(general + 1, others)));
    let edit = <[Edit; 1]>::try_from(edits).map_or_else(Edit::All, |[only]| only);
    let caption = format!("Narrow rule {}", general + 1);
    Diagnostic::warning(Code::BlendedException, Place::Rule(general, None), message).with_fix(caption, edit)
}

/// The general rule with its exceptions taken out. Where they are about only some of its outputs it
/// becomes several rules, so that the other outputs keep their results.
fn narrowed(system: &System, base: &RuleBase, general: usize, exceptions: &[Exception]) -> Vec<Statement> {
    let (old, mut statements) = (system.rules[general].syntax(), Vec::<Statement>::new());
    for conclusion in &old.conclusions {
        let output = system.find_on(Side::Output, &conclusion.clause.variable.text);
        let mut parts = match &old.condition {
            Condition::Joined(Connective::And, parts) => parts.clone(),
            whole => vec![whole.clone()],
        };
        let mut cases: Vec<&[Node]> = Vec::new();
        for exception in exceptions.iter().filter(|it| output.is_some_and(|output| it.outputs.contains(&output))) {
            if !cases.contains(&&exception.extra[..]) {
                cases.push(&exception.extra);
            }
        }
        parts.extend(cases.into_iter().map(|extra| negation(system, base, extra)));
        let condition = Condition::joined(Connective::And, parts);
        match statements.iter_mut().find(|statement| statement.condition == condition) {
            Some(statement) => statement.conclusions.push(conclusion.clone()),
            None => statements.push(Statement { condition, conclusions: vec![conclusion.clone()], weight: old.weight }),
        }
    }
    statements
}

/// The condition that is false where all of `parts` hold.
fn negation(system: &System, base: &RuleBase, parts: &[Node]) -> Condition {
    let all = || Condition::joined(Connective::And, parts.iter().map(|part| written(system, base, part)).collect());
    match parts {
        [only] if let Some(inner) = negated(only) => written(system, base, inner),
        _ => all().hedged(Hedge::Not),
    }
}

fn written(system: &System, base: &RuleBase, node: &Node) -> Condition {
    let each = |parts: &[Node]| parts.iter().map(|part| written(system, base, part)).collect();
    match node {
        Node::Is(slot) => {
            let (input, set) = (&system.inputs[base.slots[*slot].variable.index], base.slots[*slot].index);
            Condition::Is(Clause::new(&input.name, &input.sets[set].name))
        }
        Node::Hedged(hedge, inner) => written(system, base, inner).hedged(*hedge),
        Node::All(_, parts) => Condition::Joined(Connective::And, each(parts)),
        Node::Any(_, parts) => Condition::Joined(Connective::Or, each(parts)),
    }
}
