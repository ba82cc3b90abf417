//! From a draft's rules to ours. One that cannot be used is kept as a faulty rule, or
//! switched off where the file's own tool passes over it too.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::draft::{Block, Budget, Dialect, Draft, Written};
use super::naming::Scope;
use super::{Read, Remarks, fis, polyline, sentence, variables, weights};
use crate::runtime::model::rule::{Clause, Connective, Statement};
use crate::runtime::model::{
    ActivationGroup, Choice, Defuzzifier, Hedge, Kind, Rule, RuleOperators, SNorm, Set, Shape, Side, System, Variable,
    VariableId, limits, name,
};

/// What one written rule comes to, in our names.
#[derive(Default)]
pub struct Reading {
    /// The statement of each of our rules that the written rule becomes.
    pub statements: Vec<Statement>,
    /// The first name that could not be resolved.
    pub fault: Option<String>,
}

/// A rule whose weight may yet change.
pub struct Pending {
    /// The rule's line, counted from 1.
    pub line: usize,
    /// The rule, whose text is empty unless there is no statement.
    pub rule: Rule,
    /// What the rule says, if that could be read.
    pub statement: Option<Statement>,
    /// Why the rule cannot be used, if so. It is off until that has been reported.
    fault: Option<String>,
    /// Whether the file switches the rule's block off.
    is_disabled: bool,
}

/// The variables by their legal names.
pub type Ids = HashMap<String, VariableId>;

pub fn build(draft: &Draft, scope: &Scope, system: &mut System, budget: &mut Budget, report: &mut Remarks) -> Read<()> {
    let used = || draft.blocks.iter().filter(|block| !block.rules.is_empty()).map(|block| block.operators);
    system.settings.and = used().find_map(|operators| operators.and).unwrap_or_default();
    system.settings.or = used().find_map(|operators| operators.or).unwrap_or_default();
    system.settings.implication = used().find_map(|operators| operators.implication).unwrap_or_default();

    let ids = system.variables().map(|(id, variable)| (variable.name.clone(), id)).collect();
    let mut builder = Builder { draft, scope, ids, system, report, budget, rules: Vec::new() };
    let is_only_block = used().count() == 1;
    let mut group_names = HashSet::new();
    for (index, block) in draft.blocks.iter().enumerate().filter(|(_, block)| !block.rules.is_empty()) {
        let mut group = None;
        if is_only_block {
            builder.system.settings.activation = block.activation;
        } else if !block.activation.is_general() {
            let mut name =
                if block.name.is_empty() { format!("block {}", index + 1) } else { name::excerpt(&block.name) };
            while !group_names.insert(name.clone()) {
                name = format!("{name} {}", index + 1);
            }
            group = Some(Arc::new(ActivationGroup { name, activation: block.activation }));
        }
        if block.disabled {
            builder.report.note(block.line, "the rule block is not enabled, so its rules are switched off");
        }
        block.rules.iter().try_for_each(|written| builder.add(block, group.as_ref(), written))?;
    }
    let Builder { ids, mut rules, .. } = builder;
    settle_aggregation(draft, system, report);
    weights::bring_within_one(&mut rules, &ids, system, report);
    let sets = system.sets().map(|(_, variable, set)| (name::fold(&variable.name), name::fold(&set.name))).collect();
    system.rules = rules.into_iter().map(|pending| finish(pending, draft.dialect, &sets, report)).collect();
    Ok(())
}

struct Builder<'a> {
    draft: &'a Draft,
    scope: &'a Scope,
    ids: Ids,
    system: &'a mut System,
    report: &'a mut Remarks,
    budget: &'a mut Budget,
    rules: Vec<Pending>,
}

impl Builder<'_> {
    fn add(&mut self, block: &Block, group: Option<&Arc<ActivationGroup>>, written: &Written) -> Read<()> {
        let (line, text) = (written.line, written.text.as_str());
        let mut added_sets = 0;
        let reading = match self.draft.dialect {
            _ if text.len() > limits::TEXT_BYTES => Err(format!("it is longer than {} bytes", limits::TEXT_BYTES)),
            Dialect::Matlab => fis::row::read(text, line, self.scope, self.system, &mut added_sets, self.report),
            dialect => sentence::read(text, line, dialect, self.scope, self.report),
        };
        self.budget.spend(added_sets * polyline::STEPS as usize * 2 * variables::NUMBER_BYTES, line)?;
        let Reading { statements, mut fault } =
            reading.unwrap_or_else(|why| Reading { fault: Some(why), ..Reading::default() });
        if statements.iter().any(|statement| !(0.0..=limits::MAGNITUDE).contains(&statement.weight)) {
            fault.get_or_insert("its weight is negative or not finite".into());
        }
        let pending =
            |rule, statement| Pending { line, rule, statement, fault: fault.clone(), is_disabled: block.disabled };

        let mut rule = Rule::new(if statements.is_empty() { text } else { "" });
        rule.enabled = fault.is_none() && !block.disabled;
        rule.activation_group = group.cloned();
        let label = if written.label.is_empty() && self.draft.blocks.len() > 1 { &block.name } else { &written.label };
        self.budget.spend(label.len() * statements.len().max(1), line)?;
        rule.about.label.clone_from(label);
        if statements.is_empty() {
            self.budget.spend_words(limits::words(rule.text()), line)?;
            self.rules.push(pending(rule.clone(), None));
        }
        for mut statement in statements {
            let printed = statement.to_string();
            self.budget.spend(printed.len().max(text.len()), line)?;
            self.budget.spend_words(limits::words(&printed), line)?;
            let mut rule = rule.clone();
            if fault.is_none() {
                statement.condition.for_each_clause(&mut |clause| self.settle_condition(clause, line));
                self.settle_conclusions(&mut statement, &mut rule, block, text);
            }
            rule.operators = self.operators(block, &statement);
            self.rules.push(pending(rule, Some(statement)));
        }
        Ok(())
    }

    fn settle_condition(&mut self, clause: &mut Clause, line: usize) {
        let id = self.ids[&clause.variable.text];
        if self.draft.side(id.side)[id.index].disabled {
            clause.hedges = vec![Hedge::Not, Hedge::Any];
        }
        if id.side == Side::Output && !self.draft.dialect.is_fuzzylite() {
            let message = "an output in a condition has the strength of the rules above that conclude it; \
                           other FCL tools may differ";
            self.report.warn(line, message);
        }
        let variable = &mut self.system.side_mut(id.side)[id.index];
        if variable.sets.is_empty() {
            variable.sets.push(Set::new(self.scope.any_set(id), Shape::new(Kind::Constant, &[1.0])));
            self.report.note(line, format!("{} is given a set for ANY to stand before", variable.name));
        }
    }

    fn settle_conclusions(&mut self, statement: &mut Statement, rule: &mut Rule, block: &Block, text: &str) {
        let declared = |clause: &Clause| &self.draft.side(Side::Output)[self.ids[&clause.variable.text].index];
        let live = statement.conclusions.iter().filter(|it| !declared(&it.clause).disabled).count();
        if live == 0 {
            rule.enabled = false;
        } else if live < statement.conclusions.len() {
            statement.conclusions.retain(|conclusion| !declared(&conclusion.clause).disabled);
            text.clone_into(&mut rule.about.note);
        }
        for clause in statement.conclusions.iter().map(|conclusion| &conclusion.clause).filter(|_| rule.enabled) {
            let output = &mut self.system.outputs[self.ids[&clause.variable.text].index];
            let Some(wanted) = block.aggregation.filter(|_| declared(clause).aggregation.is_none()) else { continue };
            if *output.output.aggregation.get_or_insert(wanted) != wanted {
                self.report.warn(block.line, format!("the blocks differ on {}'s ACCU; the first is used", output.name));
            }
        }
    }

    /// The block's operators that a statement uses, where they are not the system's.
    fn operators(&mut self, block: &Block, statement: &Statement) -> RuleOperators {
        let shapes_curve = statement.conclusions.iter().any(|conclusion| {
            let output = self.ids.get(&conclusion.clause.variable.text).and_then(|&id| self.system.variable(id));
            output.is_some_and(|output| self.system.inference(output).defuzzifier.uses_curve())
        });
        let (given, shared, report) = (block.operators, &self.system.settings, &mut *self.report);
        let uses = |connective| statement.condition.uses(connective);
        RuleOperators {
            and: uses(Connective::And).then(|| assume(given.and, "AND", block, report)).filter(|&it| it != shared.and),
            or: uses(Connective::Or).then(|| assume(given.or, "OR", block, report)).filter(|&it| it != shared.or),
            implication: shapes_curve
                .then(|| assume(given.implication, "implication", block, report))
                .filter(|&it| it != shared.implication),
        }
    }
}

fn assume<T: Choice + Default>(given: Option<T>, what: &str, block: &Block, report: &mut Remarks) -> T {
    given.unwrap_or_else(|| {
        report.note_once(block.line, format!("no {what} is given, so it is {}", T::default().caption()));
        T::default()
    })
}

/// Gives an aggregation to each output that neither has one nor took one from a rule block.
fn settle_aggregation(draft: &Draft, system: &mut System, report: &mut Remarks) {
    for (output, declared) in system.outputs.iter_mut().zip(draft.side(Side::Output)) {
        let may_share_values = may_share_values(output);
        let own = &mut output.output;
        let uses_curve = own.defuzzifier.is_some_and(Defuzzifier::uses_curve);
        own.aggregation = own.aggregation.or(draft.blocks.first().and_then(|block| block.aggregation));
        if own.aggregation.is_none() && uses_curve {
            report.note(declared.line, "no aggregation is given, so it is Maximum");
        }
        let aggregation = *own.aggregation.get_or_insert(if uses_curve { SNorm::Maximum } else { SNorm::Sum });
        let Some(method) = own.defuzzifier.as_mut().filter(|_| !uses_curve) else { continue };
        match (*method, draft.dialect) {
            (Defuzzifier::SetAverage, _) if aggregation == SNorm::Sum => *method = Defuzzifier::WeightedAverage,
            // FCL accumulates singletons by their position, whatever their names.
            (Defuzzifier::SetAverage, _) if may_share_values => *method = Defuzzifier::ValueAverage,
            (Defuzzifier::WeightedAverage, Dialect::PyFuzzyLite) if aggregation != SNorm::Sum => {
                *method = Defuzzifier::SetAverage;
            }
            (_, Dialect::PyFuzzyLite) if aggregation != SNorm::Sum || method.is_tsukamoto() => {
                report.warn(declared.line, "each rule counts alone here; pyfuzzylite 8 first merges those on one set");
            }
            (_, dialect) if aggregation != SNorm::Sum && dialect.is_fuzzylite() => {
                let message = "a weighted output adds up its rules whatever its aggregation, as in fuzzylite 6; \
                               for pyfuzzylite 8's result, choose Average of sets";
                report.note(declared.line, message);
            }
            _ => {}
        }
    }
}

/// Whether two of a weighted output's sets can stand for the same value.
fn may_share_values(output: &Variable) -> bool {
    let mut seen = HashSet::new();
    let is_distinct = |set: &Set| match set.function.value() {
        Some(value) => seen.insert((value + 0.0).to_bits()),
        None => !matches!(set.function.shape, Shape::Linear(_) | Shape::Formula(_)),
    };
    output.sets.len() > 1 && !output.sets.iter().all(is_distinct)
}

/// Makes the final rule and reports its fault. `sets` are the folded names of each variable and set.
fn finish(pending: Pending, dialect: Dialect, sets: &HashSet<(String, String)>, report: &mut Remarks) -> Rule {
    let Pending { line, rule, statement, fault, is_disabled } = pending;
    let mut rule = statement.map_or(rule.clone(), |statement| rule.with_text(statement.to_string()));
    let own_fault = rule.errors().first().filter(|_| rule.enabled).map(|error| error.message.clone());
    let Some(why) = fault.or(own_fault) else { return rule };
    // Our language is the more lenient, and a rule that it happens to accept must not start to fire.
    let is_known = |clause: &&Clause| sets.contains(&(name::fold(&clause.variable.text), name::fold(&clause.set.text)));
    let stays_faulty = !rule.errors().is_empty() || !rule.syntax().clauses().iter().all(is_known);
    let is_passed_over = matches!(dialect, Dialect::FuzzyLite | Dialect::FuzzyLiteFcl);
    rule.enabled = stays_faulty && !is_disabled && !is_passed_over;
    report.warn(line, format!("the rule is {}: {why}", if rule.enabled { "faulty" } else { "switched off" }));
    rule
}
