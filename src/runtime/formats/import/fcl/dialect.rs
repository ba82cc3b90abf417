//! Which tool an FCL file was written for, and what that tool assumes.

use crate::runtime::formats::import::draft::{Declared, Dialect, Draft};
use crate::runtime::formats::import::{Remarks, is_one_of};
use crate::runtime::formats::names::FLL_SHAPES;
use crate::runtime::model::{Choice, Defuzzifier, SNorm, Side, TNorm};

/// What the statements have shown, beyond what the draft holds.
#[derive(Default)]
pub struct Signs {
    /// Whether `RANGE` is in `FUZZIFY` or `ACCU` in `DEFUZZIFY`, both of which jFuzzyLogic refuses.
    pub standard_layout: bool,
    /// Whether a rule is not in lower case or has a semicolon, unlike all of FuzzyLite's.
    pub formal_rule: bool,
    /// The blocks whose `OR` line comes after their `AND` line.
    pub or_last: std::collections::HashSet<usize>,
}

pub fn settle(draft: &mut Draft, signs: &Signs, report: &mut Remarks) {
    let mut terms = Side::BOTH.iter().flat_map(|&side| draft.side(side)).flat_map(|variable| &variable.terms);
    let has_own_shape = terms.any(|term| match term.shape.as_str() {
        // jFuzzyLogic has a COSINE too.
        word if word.eq_ignore_ascii_case("cosine") => word == "Cosine" && signs.standard_layout,
        word => FLL_SHAPES.find(word).is_some() || is_one_of(word, &["Linear", "Binary", "Discrete", "Constant"]),
    });
    let has_own_rules = !signs.formal_rule && draft.blocks.iter().any(|block| !block.rules.is_empty());
    draft.dialect = match (has_own_shape || has_own_rules, signs.standard_layout) {
        (true, _) => Dialect::FuzzyLiteFcl,
        (false, true) => Dialect::Standard,
        (false, false) => Dialect::JFuzzyLogic,
    };

    let dialect = draft.dialect;
    for output in draft.side_mut(Side::Output).iter_mut().filter(|_| dialect.is_fuzzylite()) {
        output.defuzzifier = output.defuzzifier.map(|method| match method {
            Defuzzifier::SetAverage => Defuzzifier::WeightedAverage,
            other => other,
        });
    }
    for output in draft.side_mut(Side::Output).iter_mut().filter(|_| dialect == Dialect::JFuzzyLogic) {
        settle_output(output, report);
    }
    let lacks_accumulation = draft.side(Side::Output).iter().any(|output| output.aggregation.is_none());
    for (index, block) in draft.blocks.iter_mut().enumerate() {
        let operators = &mut block.operators;
        if let (Some(and), Some(or), Dialect::JFuzzyLogic) = (operators.and, operators.or, dialect)
            && partner(and, dialect) != or
        {
            report.warn(block.line, "AND and OR are not a pair; as in jFuzzyLogic, the later line sets both");
            if signs.or_last.contains(&index) { operators.and = None } else { operators.or = None }
        }
        let paired = TNorm::ALL.iter().rev().copied().find(|&and| Some(partner(and, dialect)) == operators.or);
        operators.and = operators.and.or(paired);
        if let (Some(and), None) = (operators.and, operators.or) {
            operators.or = Some(partner(and, dialect));
            if and != TNorm::Minimum {
                report.note(block.line, format!("OR is {}, the partner of AND", partner(and, dialect).caption()));
            }
        }
        if block.aggregation.is_none() && lacks_accumulation && !dialect.is_fuzzylite() {
            report.note(block.line, "there is no ACCU, so the rules add up with no cap, as in jFuzzyLogic");
            block.aggregation = Some(SNorm::Sum);
        }
    }
}

/// Spells out what jFuzzyLogic makes of an output.
fn settle_output(output: &mut Declared, report: &mut Remarks) {
    if output.range_is_declared && output.defuzzifier.is_none_or(Defuzzifier::uses_curve) {
        output.range = None;
        let message = "as in jFuzzyLogic, a RANGE in VAR_OUTPUT does not bound the defuzzifier; one in DEFUZZIFY does";
        report.warn(output.line, message);
    }
    if output.default.is_none() && !output.hold {
        output.hold = true;
        report
            .note(output.line, "there is no DEFAULT, so when no rule fires the last value is held, as in jFuzzyLogic");
    }
}

fn partner(and: TNorm, dialect: Dialect) -> SNorm {
    if and == TNorm::HamacherProduct && dialect == Dialect::JFuzzyLogic { SNorm::EinsteinSum } else { and.dual() }
}
