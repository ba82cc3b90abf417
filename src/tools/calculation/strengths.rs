//! Each rule's strength, from the degrees of its conditions.

use super::degrees::membership;
use super::equation::Equation;
use super::operators::{Degree, Working};
use super::{Evaluation, Math, Step, end, ends, given_number};
use crate::runtime::engine::{CompiledRule, Node};
use crate::runtime::model::{Activation, ActivationMethod, Bound, Choice, Interval, Place, RuleBlock, name};

/// With more rules than this, those that do not fire share a line.
const FEW_RULES: usize = 6;
const MAX_RULES: usize = 24;
/// The most conditions and hedges in a rule whose formula is written.
const MAX_PARTS: usize = 24;
const MAX_TEXT: usize = 400;

/// The symbol of the strength of the rule at `index`.
pub fn strength_symbol(index: usize, suffix: &str) -> Math {
    Math::indexed("w", format!("{}{suffix}", index + 1))
}

/// The degree in each slot as the rules run, since a rule sees only what earlier ones have concluded.
struct Slots {
    lower: Vec<f64>,
    upper: Vec<f64>,
}

impl Slots {
    fn conclude(&mut self, rule: &CompiledRule, strength: Interval) {
        for conclusion in rule.conclusions.iter().filter(|_| strength.upper > 0.0) {
            let ((slot, aggregation), own) = (conclusion.slot, strength.hedged(&conclusion.strength_hedges));
            self.lower[slot] = aggregation.apply(self.lower[slot], own.lower);
            self.upper[slot] = aggregation.apply(self.upper[slot], own.upper);
        }
    }
}

impl Evaluation<'_> {
    /// Both ends of the strength of the rule at `index`, which are equal in a type-1 system.
    pub(super) fn strength(self, index: usize) -> Interval {
        self.trace.strength_interval(index).unwrap_or(Interval::exactly(self.trace.strengths()[index]))
    }

    pub(super) fn strengths(self) -> Vec<Step> {
        let (base, strengths) = (self.engine.rules(), self.trace.strengths());
        let is_few = base.rules.len() <= FEW_RULES;
        let mut shown: Vec<usize> =
            base.rules.iter().map(|rule| rule.index).filter(|&it| is_few || strengths[it] > 0.0).collect();
        let (firing, idle) = (shown.len(), base.rules.len() - shown.len());
        if firing > MAX_RULES {
            shown.select_nth_unstable_by(MAX_RULES, |&a, &b| strengths[b].total_cmp(&strengths[a]).then(a.cmp(&b)));
            shown.truncate(MAX_RULES);
        }
        let inputs = || base.slots[..base.input_slots].iter().map(|&set| self.degree(set));
        let mut slots =
            Slots { lower: inputs().map(|it| it.lower).collect(), upper: inputs().map(|it| it.upper).collect() };
        [&mut slots.lower, &mut slots.upper].into_iter().for_each(|degrees| degrees.resize(base.slots.len(), 0.0));

        let all_at_once = [RuleBlock { activation: Activation::default(), rules: (0..base.rules.len()).collect() }];
        let blocks = if base.blocks.is_empty() { &all_at_once[..] } else { &base.blocks };
        let mut steps: Vec<Step> = blocks.iter().flat_map(|block| self.run_block(block, &shown, &mut slots)).collect();
        let left_out = self.system.rules.len() - base.rules.len();
        let remarks: [Option<String>; 4] = [
            self.system.rules.is_empty().then(|| "There are no rules.".into()),
            (firing > MAX_RULES).then(|| {
                format!("Of the {firing} rules that fire, these are the {MAX_RULES} strongest. All count below.")
            }),
            (idle > 0).then(|| {
                format!(
                    "The strength is 0 for {}{}.",
                    if firing > 0 { "the other " } else { "all " },
                    name::count(idle, "rule")
                )
            }),
            (left_out > 0).then(|| format!("Left out as switched off or faulty: {}.", name::count(left_out, "rule"))),
        ];
        steps.extend(remarks.into_iter().flatten().map(Step::remark));
        steps
    }

    /// Runs the rules that one activation chooses among, and returns the steps of those that are `shown`.
    fn run_block(self, block: &RuleBlock, shown: &[usize], slots: &mut Slots) -> Vec<Step> {
        let (method, mut steps) = (block.activation.method, Vec::new());
        let rules = || block.in_running_order().map(|at| &self.engine.rules().rules[at]);
        let mut total = None;
        if method != ActivationMethod::General && rules().any(|rule| shown.contains(&rule.index)) {
            let mut step = Step::remark(format!("{} (activation: {}).", method.help(), block.activation));
            if method == ActivationMethod::Proportional {
                let own = rules().map(|rule| (rule.index + 1, rule.condition.degree(&slots.upper) * rule.weight));
                let own: Vec<_> = own.filter(|&(_, strength)| strength > 0.0).collect();
                let terms = own.iter().map(|&(number, strength)| Math::indexed("v", number).worth(strength));
                total = Some(step.add_up(Math::letter("v").total(), terms));
            }
            steps.push(step);
        }
        for rule in rules() {
            let strength = self.strength(rule.index);
            if (strength.upper > 0.0 || shown.len() <= FEW_RULES) && shown.contains(&rule.index) {
                steps.push(self.rule(rule, slots, total.as_ref()));
            }
            if !method.compares_rules() {
                slots.conclude(rule, strength);
            }
        }
        rules().filter(|_| method.compares_rules()).for_each(|rule| slots.conclude(rule, self.strength(rule.index)));
        steps
    }

    /// One rule's step. `total` is what its strength is divided by under proportional activation.
    fn rule(self, rule: &CompiledRule, slots: &Slots, total: Option<&Math>) -> Step {
        let words = self.system.rule_as_typed(&self.system.rules[rule.index]);
        let text: String = words.chars().take(MAX_TEXT).chain(words.chars().nth(MAX_TEXT).map(|_| '…')).collect();
        let mut step = Step::new(format!("Rule {}: {text}", rule.index + 1), Place::Rule(rule.index, None));
        let (own_ends, mut is_passed_over) = (ends(self.strength(rule.index)), false);
        if parts(&rule.condition) > MAX_PARTS {
            for (_, suffix, result) in own_ends {
                step.write(
                    Equation::stating(strength_symbol(rule.index, suffix), result, None)
                        .remarking("too long to set out"),
                );
            }
            return step;
        }
        let mut working = Working::new(&mut step);
        for (bound, suffix, result) in own_ends {
            let mut degree = self.condition(&mut working, &rule.condition, slots, bound);
            if rule.weight != 1.0 {
                (degree.formula, degree.value) = (rule.weight * degree.formula, degree.value * rule.weight);
                degree.remarks.push(format!("weight {}", given_number(rule.weight)));
            }
            is_passed_over = result == 0.0 && degree.value > 0.0;
            if is_passed_over || (total.is_some() && result > 0.0) {
                let unchosen = working.conclude(Math::indexed("v", rule.index + 1), degree);
                degree = Degree::plain(total.map_or(0.0.into(), |total| unchosen / total), result);
            }
            working.conclude(strength_symbol(rule.index, suffix), Degree { value: result, ..degree });
        }
        if is_passed_over {
            step.say("The activation method passes this rule over.");
        }
        step
    }

    fn condition(self, working: &mut Working<'_>, node: &Node, slots: &Slots, bound: Bound) -> Degree {
        let each = |working: &mut Working<'_>, parts: &[Node]| {
            parts.iter().map(|part| self.condition(working, part, slots, bound)).collect::<Vec<_>>()
        };
        match node {
            Node::Is(slot) => {
                let id = self.engine.rules().slots[*slot];
                let variable = &self.system.side(id.variable.side)[id.variable.index];
                let (suffix, value) = end(Interval { lower: slots.lower[*slot], upper: slots.upper[*slot] }, bound);
                Degree::known(membership(&variable.sets[id.index], suffix).of(Math::name(variable.title())), value)
            }
            Node::Hedged(hedge, inner) => {
                let inner = self.condition(working, inner, slots, bound.before(&[*hedge]));
                working.hedged(&[*hedge], inner)
            }
            Node::All(norm, parts) => {
                let parts = each(working, parts);
                working.and(*norm, parts)
            }
            Node::Any(norm, parts) => {
                let parts = each(working, parts);
                working.or(*norm, parts)
            }
        }
    }
}

fn parts(node: &Node) -> usize {
    match node {
        Node::Is(_) => 1,
        Node::Hedged(_, inner) => 1 + parts(inner),
        Node::All(_, own) | Node::Any(_, own) => own.iter().map(parts).sum(),
    }
}
