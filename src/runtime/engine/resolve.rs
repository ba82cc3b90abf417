//! Looks up the names in each rule, and says what is wrong with those that cannot be used.

use std::collections::HashMap;

use super::index::Index;
use super::plain::Plain;
use super::program::Program;
use super::rule_base::{self, Conclusion, Node, RuleBase, Term};
use crate::runtime::model::rule::{self, Clause, Condition, Connective, Name, Span};
use crate::runtime::model::{
    Activation, Code, Diagnostic, Edit, Implication, Place, Rule, RuleBlock, SNorm, SetId, Severity, Side, System,
    TNorm, VariableId, Veto, name, validate,
};

/// All that resolving rules needs to know of a system, apart from the rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    variables: Vec<Entry>,
    and: TNorm,
    or: SNorm,
    activation: Activation,
    /// Each decision's vetoes, which are resolved with the rules.
    vetoes: Vec<Vec<Veto>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    id: VariableId,
    name: String,
    sets: Vec<(String, Usable)>,
    implication: Implication,
    aggregation: SNorm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Usable {
    /// The set is faulty, and its own diagnostic says why.
    No,
    AsCurve,
    AsValue,
}

impl Vocabulary {
    pub fn of(system: &System) -> Self {
        let variables = system.variables().map(|(id, variable)| {
            let inference = system.inference(variable);
            let sets = variable.sets.iter().enumerate().map(|(index, set)| {
                let usable = if !variable.range.is_sound() || validate::shape_fault(system, id.set(index)).is_some() {
                    Usable::No
                } else if set.function.has_curve() {
                    Usable::AsCurve
                } else {
                    Usable::AsValue
                };
                (set.name.clone(), usable)
            });
            let (implication, aggregation) = (inference.implication, inference.aggregation);
            Entry { id, name: variable.name.clone(), sets: sets.collect(), implication, aggregation }
        });
        let settings = &system.settings;
        let vetoes = system.decisions.iter().map(|decision| decision.vetoes.clone()).collect();
        Self {
            variables: variables.collect(),
            and: settings.and,
            or: settings.or,
            activation: settings.activation,
            vetoes,
        }
    }
}

/// How many faults get a suggestion, each of which costs a pass over the names.
const MAX_HINTS: usize = 500;
/// The most bytes in a rule that is offered a fix, since each fix holds a parsed copy.
const MAX_FIXED_LENGTH: usize = 2 << 10;
/// The number of faults past which each further rule gets only one.
const MAX_IN_FULL: usize = 10_000;

pub fn resolve(system: &System, vocabulary: Vocabulary) -> RuleBase {
    let mut resolver = Resolver::new(&vocabulary, !system.chooses_rules());
    let mut terms = vec![Vec::new(); system.outputs.len()];
    let mut conclusion_counts = vec![0; system.outputs.len()];
    let mut term_indices = HashMap::new();
    let mut rules = Vec::new();
    for (index, rule) in system.rules.iter().enumerate() {
        let Some((condition, concluded)) = resolver.rule(index, rule).filter(|_| rule.enabled) else {
            continue;
        };
        let conclusions = concluded.into_iter().map(|(mut conclusion, term)| {
            conclusion_counts[conclusion.output] += 1;
            let terms = &mut terms[conclusion.output];
            conclusion.term = *term_indices.entry((conclusion.output, term.clone())).or_insert_with(|| {
                terms.push(term);
                terms.len() - 1
            });
            conclusion
        });
        rules.push(rule_base::Rule {
            index,
            condition,
            weight: rule.syntax().weight,
            conclusions: conclusions.collect(),
        });
    }
    let vetoes = system.decisions.iter().enumerate().map(|(decision, each)| {
        each.vetoes.iter().enumerate().map(|(veto, it)| resolver.veto(decision, veto, &it.rule)).collect()
    });
    let vetoes = vetoes.collect();
    let slots = system.sets().map(|(id, ..)| id).collect();
    let Resolver { mut diagnostics, chained, .. } = resolver;
    diagnostics.extend(crate::runtime::model::stray_keys::in_rules(system));
    let input_slots = system.inputs.iter().map(|input| input.sets.len()).sum();
    let groups = rules.iter().map(|rule| system.rules[rule.index].activation_group.as_deref());
    let mut blocks = RuleBlock::partition(groups, vocabulary.activation);
    if blocks.iter().all(|block| block.activation.is_general()) {
        blocks.clear();
    }
    RuleBase {
        blocks,
        vetoes,
        program: Program::new(&rules, input_slots),
        plain: rules.iter().map(Plain::of).collect(),
        index: Index::new(&rules, input_slots),
        rules,
        terms,
        slots,
        input_slots,
        chained,
        conclusion_counts,
        diagnostics: diagnostics.into(),
        source: (system.rules.clone(), vocabulary),
    }
}

struct Resolver<'a> {
    vocabulary: &'a Vocabulary,
    /// Each variable by folded name: its entry, the slot of its first set, and its sets by folded name.
    variables: HashMap<String, (&'a Entry, usize, HashMap<String, usize>)>,
    /// Whether a rule so far concludes the set in each slot.
    concluded: Vec<bool>,
    /// Whether the rules run from top to bottom, which an activation method can change.
    runs_in_order: bool,
    chained: bool,
    diagnostics: Vec<Diagnostic>,
}

/// The rule in hand.
#[derive(Clone, Copy)]
struct At<'a> {
    index: usize,
    rule: &'a Rule,
}

/// A clause's set.
struct Found<'a> {
    entry: &'a Entry,
    set: SetId,
    slot: usize,
    usable: Usable,
}

impl<'a> Resolver<'a> {
    fn new(vocabulary: &'a Vocabulary, runs_in_order: bool) -> Self {
        let mut variables = HashMap::new();
        let mut slots = 0;
        for entry in &vocabulary.variables {
            // Reversed, so that of two sets with one name the first is kept.
            let sets = entry.sets.iter().enumerate().rev().map(|(index, set)| (name::fold(&set.0), index));
            variables.entry(name::fold(&entry.name)).or_insert((entry, slots, sets.collect()));
            slots += entry.sets.len();
        }
        Self {
            vocabulary,
            variables,
            concluded: vec![false; slots],
            runs_in_order,
            chained: false,
            diagnostics: Vec::new(),
        }
    }

    fn rule(&mut self, index: usize, rule: &Rule) -> Option<(Node, Vec<(Conclusion, Term)>)> {
        let at = At { index, rule };
        for error in rule.errors() {
            self.report(at, Severity::Error, error.code, error.span, error.message.clone(), error.rewrites.clone());
        }
        // Both sides are looked at before giving up, so that every fault is reported.
        let condition = self.condition(at, &rule.syntax().condition);
        let conclusions: Vec<_> = rule.syntax().conclusions.iter().map(|part| self.conclusion(at, part)).collect();
        let conclusions: Vec<_> =
            conclusions.into_iter().collect::<Option<_>>().filter(|_| rule.errors().is_empty())?;
        for (conclusion, _) in &conclusions {
            self.concluded[conclusion.slot.0] |= rule.enabled;
        }
        Some((condition?, conclusions))
    }

    /// A veto's condition. Its faults are a rule's, moved to the veto's place.
    fn veto(&mut self, decision: usize, veto: usize, rule: &Rule) -> Option<Node> {
        let known = self.diagnostics.len();
        let resolved = self.rule(usize::MAX, rule);
        for fault in &mut self.diagnostics[known..] {
            let span = if let Place::Rule(_, span) = fault.place { span } else { None };
            fault.place = Place::Veto { decision, veto, span };
            for fix in &mut fault.fixes {
                if let Edit::ReplaceRule(_, rule) = &fix.edit {
                    fix.edit = Edit::ReplaceVeto { decision, veto, rule: rule.clone() };
                }
            }
        }
        resolved.map(|(condition, _)| condition)
    }

    fn condition(&mut self, at: At<'_>, condition: &Condition) -> Option<Node> {
        match condition {
            Condition::Is(clause) => {
                let found = self.find(at, clause, Side::Input)?;
                if found.set.variable.side == Side::Output && at.rule.enabled {
                    self.chained = true;
                    if self.runs_in_order && !self.concluded[found.slot] {
                        let message = "no earlier rule concludes this, so its degree here is always 0".into();
                        self.report(at, Severity::Warning, Code::BadCondition, clause.span(), message, Vec::new());
                    }
                }
                Some(
                    clause
                        .hedges
                        .iter()
                        .rev()
                        .fold(Node::Is(found.slot), |node, &hedge| Node::Hedged(hedge, node.into())),
                )
            }
            Condition::Hedged(hedge, inner) => Some(Node::Hedged(*hedge, self.condition(at, inner)?.into())),
            Condition::Joined(connective, parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.condition(at, part)).collect();
                let parts = parts.into_iter().collect::<Option<_>>()?;
                Some(match connective {
                    Connective::And => Node::All(at.rule.operators.and.unwrap_or(self.vocabulary.and), parts),
                    Connective::Or => Node::Any(at.rule.operators.or.unwrap_or(self.vocabulary.or), parts),
                })
            }
        }
    }

    fn conclusion(&mut self, at: At<'_>, conclusion: &rule::Conclusion) -> Option<(Conclusion, Term)> {
        let clause = &conclusion.clause;
        let Found { entry, set, slot, usable } = self.find(at, clause, Side::Output)?;
        let fault = if entry.id.side == Side::Input {
            format!("{} is an input; only an output can be concluded", name::quoted(&entry.name))
        } else if usable == Usable::AsValue && !clause.hedges.is_empty() {
            "this set has no curve to modify; to modify the strength, write VERY (output IS set)".into()
        } else {
            let implication = at.rule.operators.implication.unwrap_or(entry.implication);
            let term = Term { set: set.index, hedges: clause.hedges.clone(), implication };
            let strength_hedges = conclusion.strength_hedges.clone();
            return Some((
                Conclusion { output: entry.id.index, term: 0, strength_hedges, slot: (slot, entry.aggregation) },
                term,
            ));
        };
        self.report(at, Severity::Error, Code::BadConclusion, clause.span(), fault, Vec::new());
        None
    }

    /// Looks up a clause's set. `likely` is the side on which to look for the name that was meant.
    fn find(&mut self, at: At<'_>, clause: &Clause, likely: Side) -> Option<Found<'a>> {
        let Some((entry, first_slot, sets)) = self.variables.get(&name::fold(&clause.variable.text)) else {
            let entries = self.vocabulary.variables.iter().filter(|entry| entry.id.side == likely);
            let lack = format!("there is no {}", likely.noun());
            self.unknown(at, Code::UnknownVariable, &lack, &clause.variable, entries.map(|entry| entry.name.as_str()));
            return None;
        };
        let (entry, first_slot) = (*entry, *first_slot);
        let Some(&index) = sets.get(&name::fold(&clause.set.text)) else {
            let lack = format!("{} has no set", name::excerpt(&entry.name));
            self.unknown(at, Code::UnknownSet, &lack, &clause.set, entry.sets.iter().map(|set| set.0.as_str()));
            return None;
        };
        let usable = entry.sets[index].1;
        (usable != Usable::No).then_some(Found { entry, set: entry.id.set(index), slot: first_slot + index, usable })
    }

    fn unknown<'n>(
        &mut self,
        at: At<'_>,
        code: Code,
        lack: &str,
        word: &Name,
        names: impl Iterator<Item = &'n str> + Clone,
    ) {
        if word.text.is_empty() {
            return; // The parser has reported the missing name.
        }
        let mut message = format!("{lack} {}", name::quoted(&word.text));
        let mut rewrites = Vec::new();
        if self.diagnostics.len() < MAX_HINTS {
            message = format!("{message}; {}", name::hint(&word.text, names.clone()));
            let meant = name::nearest(&word.text, names);
            rewrites.extend(meant.map(|meant| (format!("Use {meant}"), word.span.replace(at.rule.text(), meant))));
        }
        self.report(at, Severity::Error, code, word.span, message, rewrites);
    }

    fn report(
        &mut self,
        at: At<'_>,
        severity: Severity,
        code: Code,
        span: Span,
        message: String,
        rewrites: Vec<(String, String)>,
    ) {
        // A rule that is switched off cannot spoil a result.
        let severity = if at.rule.enabled { severity } else { Severity::Warning };
        let says_enough = |last: &Diagnostic| {
            last.severity <= severity && matches!(last.place, Place::Rule(index, _) if index == at.index)
        };
        if self.diagnostics.len() >= MAX_IN_FULL && self.diagnostics.last().is_some_and(says_enough) {
            return;
        }
        let is_fixed = self.diagnostics.len() < MAX_HINTS && at.rule.text().len() <= MAX_FIXED_LENGTH;
        let diagnostic = Diagnostic::new(severity, code, Place::Rule(at.index, Some(span)), message);
        self.diagnostics.push(rewrites.into_iter().filter(|_| is_fixed).fold(
            diagnostic,
            |diagnostic, (caption, text)| {
                diagnostic.with_fix(caption, Edit::ReplaceRule(at.index, at.rule.with_text(text)))
            },
        ));
    }
}
