//! Merges rules that differ in one condition, where that provably changes no result.
//!
//! Two laws allow it. Where only an output's strongest rule counts, `A AND B` beside `A AND C` is
//! `A AND (B OR C)`, because every AND distributes over the maximum. And where strengths are added
//! and AND is the product, rules for all the sets of an input are one rule without that input, if
//! those sets add up to 1 everywhere.
//!
//! Nothing is merged if a rule tests an output, or under an activation method, since each rule then counts by itself.

use std::collections::{HashMap, HashSet};

use fuzzyforge::internal::engine::{CompiledRule, Engine};
use fuzzyforge::internal::model::rule::{Condition, Connective, Statement};
use fuzzyforge::internal::model::{Edit, Rule, SNorm, Side, System, TNorm, Variable, name};

use crate::editor::authoring::groups;

/// A rule with more conditions than this is left alone, since the work grows with their square.
const MAX_CONDITIONS: usize = 16;
/// No merged rule is made longer than this many bytes, which is as much as anyone would read.
const MAX_TEXT: usize = 2000;

/// What Tidy would do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tidy {
    /// The merges, in the order of their first rules.
    pub merges: Vec<Merge>,
}

/// One rule that can stand for several.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    /// The indices of the rules that are merged, in rising order.
    pub replaced: Vec<usize>,
    /// The merged rule, which takes the place of the first replaced one.
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Law {
    Maximum,
    Sum,
}

/// A rule as it stands after the merges so far.
struct Draft {
    replaced: Vec<usize>,
    /// The conditions that the rule joins by AND.
    parts: Vec<Condition>,
    law: Law,
    /// Everything but the condition, which rules must share to be merged.
    rest: String,
}

/// Drafts that share all but one part: each one's index, and that part's.
type Family = Vec<(usize, usize)>;

impl Tidy {
    /// Finds the merges in a system. Without `brackets`, only those that Unreal's plugin can read are made.
    pub fn of(system: &System, engine: &Engine, brackets: bool) -> Self {
        if groups::order_of_rules_matters(system) {
            return Self::default();
        }
        let mut drafts: Vec<Draft> = engine.rules().rules.iter().filter_map(|rule| Draft::of(system, rule)).collect();
        while merge_once(system, &mut drafts, brackets) {}
        let merged = drafts.into_iter().filter(|draft| draft.replaced.len() > 1);
        let mut merges: Vec<Merge> = merged.map(|draft| draft.finish(system)).collect();
        merges.sort_by_key(|merge| merge.replaced[0]);
        Self { merges }
    }

    /// How many rules fewer there would be.
    pub fn saving(&self) -> usize {
        self.merges.iter().map(|merge| merge.replaced.len() - 1).sum()
    }

    pub fn edit(&self) -> Edit {
        let mut removed: Vec<usize> = self.merges.iter().flat_map(|merge| &merge.replaced[1..]).copied().collect();
        removed.sort_unstable();
        let replaced = self.merges.iter().map(|merge| Edit::ReplaceRule(merge.replaced[0], merge.rule.clone()));
        Edit::All(replaced.chain([Edit::RemoveRules(removed)]).collect())
    }
}

impl Draft {
    fn of(system: &System, compiled: &CompiledRule) -> Option<Self> {
        let (rule, settings) = (&system.rules[compiled.index], &system.settings);
        let (statement, operators) = (rule.syntax(), rule.operators);
        let merges = |wanted: SNorm| {
            compiled.conclusions.iter().all(|conclusion| {
                conclusion.strength_hedges.is_empty()
                    && system.inference(&system.outputs[conclusion.output]).merge() == Some(wanted)
            })
        };
        let law = if merges(SNorm::Maximum) && operators.or.unwrap_or(settings.or) == SNorm::Maximum {
            Law::Maximum
        } else if merges(SNorm::Sum) && operators.and.unwrap_or(settings.and) == TNorm::Product {
            Law::Sum
        } else {
            return None;
        };
        let parts = operands(&statement.condition, Connective::And).to_vec();
        let mut conclusions: Vec<String> = statement.conclusions.iter().map(|it| name::fold(&it.to_string())).collect();
        conclusions.sort();
        let rest = format!("{:?}", (conclusions, statement.weight, operators, &rule.group, rule.tuning));
        // A label or a key that we do not know belongs to one rule, and a merge would lose it.
        let is_plain = rule.extras.is_empty() && rule.about.extras.is_empty() && rule.about.label.is_empty();
        (is_plain && parts.len() <= MAX_CONDITIONS).then(|| Self { replaced: vec![compiled.index], parts, law, rest })
    }

    fn finish(mut self, system: &System) -> Merge {
        self.replaced.sort_unstable();
        let first = &system.rules[self.replaced[0]];
        let statement =
            Statement { condition: Condition::joined(Connective::And, self.parts), ..first.syntax().clone() };
        let mut rule = first.with_text(statement.to_string());
        let mut seen = HashSet::new();
        let notes = self.replaced.iter().map(|&index| system.rules[index].about.note.as_str());
        rule.about.note = notes.filter(|note| !note.is_empty() && seen.insert(*note)).collect::<Vec<_>>().join("; ");
        Merge { replaced: self.replaced, rule }
    }
}

fn operands(condition: &Condition, wanted: Connective) -> &[Condition] {
    match condition {
        Condition::Joined(connective, parts) if *connective == wanted => parts,
        single => std::slice::from_ref(single),
    }
}

/// A key that is shared by conditions that differ only in letter case, or in the order of their alternatives.
fn key(condition: &Condition) -> String {
    let mut keys: Vec<String> =
        operands(condition, Connective::Or).iter().map(|it| name::fold(&it.to_string())).collect();
    keys.sort();
    keys.join("|")
}

/// Merges as many drafts as one pass can, the largest families first. Says whether it merged any.
fn merge_once(system: &System, drafts: &mut Vec<Draft>, brackets: bool) -> bool {
    let mut families: HashMap<(Law, &str, Vec<String>), Family> = HashMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        let keys: Vec<String> = draft.parts.iter().map(key).collect();
        for part in 0..keys.len() {
            let mut shared = keys.clone();
            shared.remove(part);
            shared.sort();
            let family = families.entry((draft.law, &draft.rest, shared)).or_default();
            if family.last().is_none_or(|&(last, _)| last != index) {
                family.push((index, part));
            }
        }
    }
    let mut families: Vec<Family> = families.into_values().filter(|family| family.len() > 1).collect();
    families.sort_by_key(|family| (std::cmp::Reverse(family.len()), family[0]));

    let (mut is_used, before) = (vec![false; drafts.len()], drafts.len());
    for mut family in families {
        family.retain(|&(index, _)| !is_used[index]);
        let [(first, part), _, ..] = family[..] else { continue };
        let differing: Vec<&Condition> = family.iter().map(|&(index, part)| &drafts[index].parts[part]).collect();
        let is_alone = drafts[first].parts.len() == 1;
        match drafts[first].law {
            Law::Maximum => match either(&differing) {
                Some(joined) if brackets || is_alone || matches!(joined, Condition::Is(_)) => {
                    drafts[first].parts[part] = joined
                }
                _ => continue,
            },
            Law::Sum if !is_alone && add_up_to_one(system, &differing) => drop(drafts[first].parts.remove(part)),
            Law::Sum => continue,
        }
        family.iter().for_each(|&(index, _)| is_used[index] = true);
        for &(index, _) in &family[1..] {
            let replaced = std::mem::take(&mut drafts[index].replaced);
            drafts[first].replaced.extend(replaced);
        }
    }
    drafts.retain(|draft| !draft.replaced.is_empty());
    drafts.len() < before
}

/// The conditions joined by OR, each once, unless that would be too long.
fn either(conditions: &[&Condition]) -> Option<Condition> {
    let mut seen = HashSet::new();
    let alternatives = conditions.iter().flat_map(|condition| operands(condition, Connective::Or));
    let joined = Condition::joined(Connective::Or, alternatives.filter(|it| seen.insert(key(it))).cloned().collect());
    (joined.to_string().len() <= MAX_TEXT).then_some(joined)
}

/// Whether the conditions are sets of one input whose degrees add up to 1 at every value.
fn add_up_to_one(system: &System, conditions: &[&Condition]) -> bool {
    let set = |condition: &&Condition| match condition {
        Condition::Is(clause) if clause.hedges.is_empty() => system.find_set(&clause.variable.text, &clause.set.text),
        _ => None,
    };
    let Some(sets) = conditions.iter().map(set).collect::<Option<Vec<_>>>() else { return false };
    let id = sets[0].variable;
    let input: &Variable = &system.side(id.side)[id.index];
    if id.side != Side::Input || !input.clamp || sets.iter().any(|set| set.variable != id) {
        return false;
    }
    let functions = || sets.iter().map(|set| &input.sets[set.index].function);
    let is_one_at = |x: f64| (functions().map(|function| function.degree(x)).sum::<f64>() - 1.0).abs() < 1e-12;
    if functions().any(|function| function.lower.is_some()) {
        return false;
    } else if input.is_discrete() {
        return (0..input.sets.len()).all(|index| is_one_at(index as f64));
    }
    // Straight pieces that add up to 1 at their ends, and at two points between, do so throughout.
    let mut knots: Vec<f64> = functions().flat_map(|function| function.knots(input.range)).collect();
    knots.sort_by(f64::total_cmp);
    knots.dedup();
    let mut points = knots.windows(2).flat_map(|pair| {
        let third = (pair[1] - pair[0]) / 3.0;
        [pair[0], pair[0] + third, pair[1] - third, pair[1]]
    });
    functions().all(|function| function.is_straight()) && points.all(is_one_at)
}
