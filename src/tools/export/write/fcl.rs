//! IEC 61131-7 FCL, in the two dialects that no one file can serve.

use super::rules::{self, Operators};
use super::{Spelling, Text, constant, fll, formula, number, numbers, shape, word};
use crate::runtime::formats::names::*;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Defuzzifier, Inference, SNorm, SetId, Shape, Side, Variable, VariableId};

/// jFuzzyLogic's names for the logarithms.
const FUNCTIONS: &[(Builtin, &str)] = &[(Builtin::Log, "ln"), (Builtin::Log10, "log")];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    JFuzzyLogic,
    Fuzzylite,
}

pub fn jfuzzylogic_fcl(names: &Spelling<'_>) -> String {
    File { names, dialect: Dialect::JFuzzyLogic, text: Text::default() }.write()
}

pub fn fuzzylite_fcl(names: &Spelling<'_>) -> String {
    File { names, dialect: Dialect::Fuzzylite, text: Text::default() }.write()
}

struct File<'a> {
    names: &'a Spelling<'a>,
    dialect: Dialect,
    text: Text,
}

impl File<'_> {
    fn write(mut self) -> String {
        let (names, system) = (self.names, self.names.system);
        self.text.comment("//", &system.about, "");
        self.text.line(format!("FUNCTION_BLOCK {}", names.title));
        self.declarations(Side::Input, "VAR_INPUT");
        self.declarations(Side::Output, "VAR_OUTPUT");
        let read = rules::outputs_read(names);
        for (id, variable) in system.variables() {
            self.variable(id, variable, &read);
        }
        self.rule_blocks();
        self.text.line("\nEND_FUNCTION_BLOCK");
        self.text.0
    }

    fn declarations(&mut self, side: Side, section: &str) {
        self.text.line(format!("\n{section}"));
        for (index, variable) in self.names.system.side(side).iter().enumerate() {
            self.text.line(format!("  {} : REAL;", self.names.variable(side.at(index))));
            // jFuzzyLogic takes an input's range here, and refuses it in FUZZIFY.
            if side == Side::Input && self.dialect == Dialect::JFuzzyLogic {
                self.text.line(range(variable));
            }
        }
        self.text.line("END_VAR");
    }

    fn variable(&mut self, id: VariableId, variable: &Variable, outputs_read: &[usize]) {
        let section = if id.side == Side::Input { "FUZZIFY" } else { "DEFUZZIFY" };
        self.text.line("");
        self.text.comment("//", &variable.about, &variable.unit);
        self.text.line(format!("{section} {}", self.names.variable(id)));
        for set in (0..variable.sets.len()).map(|index| id.set(index)) {
            self.text.line(format!("  TERM {} := {};", self.names.set(set), self.term(variable, set)));
        }
        if id.side == Side::Output {
            self.method(variable, outputs_read.contains(&id.index));
            self.fallback(variable);
        }
        if id.side == Side::Output || self.dialect == Dialect::Fuzzylite {
            self.text.line(range(variable));
        }
        self.text.line(format!("END_{section}"));
    }

    fn term(&self, variable: &Variable, id: SetId) -> String {
        let function = &variable.sets[id.index].function;
        match (constant(self.names.system, id.variable.side, variable, function), &function.shape) {
            // Under COGF, every term has to be a function.
            (Some(value), _) if self.dialect == Dialect::JFuzzyLogic && has_arithmetic(variable) => {
                format!("FUNCTION {}", number(value))
            }
            (Some(value), _) => number(value),
            (_, Shape::Points(points)) => {
                points.iter().map(|&[x, y]| format!("({}, {})", number(x), number(y))).collect::<Vec<_>>().join(" ")
            }
            _ if self.dialect == Dialect::Fuzzylite => fll::term(self.names, id),
            (_, Shape::Curve(curve)) => {
                let (kind, values) = shape(JFUZZYLOGIC_SHAPES, curve);
                format!("{kind} {}", numbers(values))
            }
            (_, other) => format!("FUNCTION {}", formula(self.names, id.variable.index, other, FUNCTIONS)),
        }
    }

    fn method(&mut self, output: &Variable, is_read: bool) {
        let inference = self.names.system.inference(output);
        let method = match (self.dialect, inference.defuzzifier) {
            (Dialect::Fuzzylite, method) => word(FUZZYLITE_FCL_DEFUZZIFIERS, fll::family(method)),
            (_, method) if method.uses_curve() => word(JFUZZYLOGIC_DEFUZZIFIERS, method),
            _ if has_arithmetic(output) => "COGF",
            _ => "COGS",
        };
        self.text.line(format!("  METHOD : {method};"));
        if let Some(aggregation) = fll::aggregation(inference, is_read).filter(|_| self.dialect == Dialect::Fuzzylite) {
            self.text.line(format!("  ACCU : {};", word(FUZZYLITE_FCL_OR, aggregation)));
        }
    }

    fn fallback(&mut self, output: &Variable) {
        let value = output.output.fallback.value(output.range);
        let written = match (self.dialect, output.output.hold) {
            (Dialect::Fuzzylite, true) => format!("{} | NC", number(value)),
            (Dialect::JFuzzyLogic, true) => "NC".into(),
            (Dialect::JFuzzyLogic, false) if value.is_nan() => return,
            (_, false) => number(value),
        };
        self.text.line(format!("  DEFAULT := {written};"));
    }

    fn rule_blocks(&mut self) {
        let (and_words, or_words, grammar, end) = match self.dialect {
            Dialect::JFuzzyLogic => (JFUZZYLOGIC_AND, JFUZZYLOGIC_OR, rules::JFUZZYLOGIC, ";"),
            Dialect::Fuzzylite => (FUZZYLITE_FCL_AND, FUZZYLITE_FCL_OR, rules::FUZZYLITE, ""),
        };
        let accumulation = |inference: Inference| {
            let adds_rules = inference.defuzzifier == Defuzzifier::WeightedAverage;
            (self.dialect == Dialect::JFuzzyLogic).then_some(if adds_rules {
                SNorm::Sum
            } else {
                inference.aggregation
            })
        };
        let mut count = 0;
        for (index, (operators, statements)) in rules::blocks(self.names, accumulation).into_iter().enumerate() {
            let Operators { and, or, implication, aggregation, .. } = operators;
            self.text.line(format!("\nRULEBLOCK rules{}", index + 1));
            self.text.line(format!("  AND : {};\n  OR : {};", word(and_words, and), word(or_words, or)));
            self.text.line(format!("  ACT : {};", word(and_words, implication)));
            if let Some(aggregation) = aggregation {
                self.text.line(format!("  ACCU : {};", word(JFUZZYLOGIC_ACCU, aggregation)));
            }
            for statement in statements {
                count += 1;
                self.text.line(format!("  RULE {count} : {}{end}", grammar.sentence(self.names, statement)));
            }
            self.text.line("END_RULEBLOCK");
        }
    }
}

fn range(variable: &Variable) -> String {
    format!("  RANGE := ({} .. {});", number(variable.range.min), number(variable.range.max))
}

fn has_arithmetic(output: &Variable) -> bool {
    output.sets.iter().any(|set| !set.function.has_curve())
}
