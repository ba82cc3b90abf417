//! Finds what a system's type-2 sets reach, and compiles their lower curves.

use crate::runtime::engine::aggregate::{Aggregate, Firing, TermCurve};
use crate::runtime::engine::input::Input;
use crate::runtime::engine::output::{Defuzzification, Output};
use crate::runtime::engine::rule_base::RuleBase;
use crate::runtime::model::{Bound, Choice, Code, Defuzzifier, Diagnostic, Edit, Grid, Place, Reduction, Side, System};

/// What an engine needs besides its type-1 parts, which hold the upper curves.
#[derive(Debug)]
pub struct Type2 {
    /// The inputs with their lower curves.
    pub inputs: Vec<Input>,
    /// For each output whose result is an interval, its lower curves.
    pub outputs: Vec<Option<LowerOutput>>,
}

/// The lower curves of an output's terms.
#[derive(Debug)]
pub struct LowerOutput {
    pub(in crate::runtime::engine) terms: Vec<TermCurve>,
    pub(in crate::runtime::engine) method: Defuzzification,
    pub(super) reduction: Reduction,
}

impl LowerOutput {
    pub(in crate::runtime::engine) fn aggregate<'a>(&'a self, upper: &Output, firings: &'a [Firing]) -> Aggregate<'a> {
        Aggregate { terms: &self.terms, firings, aggregation: upper.inference.aggregation }
    }
}

impl Type2 {
    /// Compiles the lower curves of a type-2 system, and changes the `outputs` that it reduces to suit.
    /// Whatever has no type-2 meaning is added to `diagnostics` and works on the upper curves.
    pub fn new(
        system: &System,
        rules: &RuleBase,
        outputs: &mut [Output],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        if !system.is_type_2() {
            return None;
        }
        if !rules.blocks.is_empty() {
            let message = "an activation method has no type-2 meaning, since intervals have no order; use General";
            diagnostics.push(Diagnostic::error(Code::NotForType2, Place::System, message));
            return None;
        }
        let lower = |(index, (output, is_reached)): (usize, (&mut Output, bool))| {
            diagnostics.extend(is_reached.then(|| unsuited_method(system, index)).flatten());
            if !is_reached
                || !output.inference.defuzzifier.reduces()
                || matches!(output.method, Defuzzification::Faulty)
            {
                return None;
            }
            let terms = TermCurve::all_of(system, index, &rules.terms[index], Bound::Lower);
            output.method = Defuzzification::plain(system, index, &output.terms, output.fitted.as_ref());
            let method = Defuzzification::plain(system, index, &terms, output.fitted.as_ref());
            Some(LowerOutput { method, terms, reduction: system.settings.reduction })
        };
        let outputs = outputs.iter_mut().zip(reached_outputs(system, rules)).enumerate().map(lower).collect();
        Some(Self { inputs: Input::all_of(system, Bound::Lower), outputs })
    }
}

/// For each output, whether one of its rules reads or concludes a type-2 set.
fn reached_outputs(system: &System, rules: &RuleBase) -> Vec<bool> {
    let has_lower: Vec<bool> = system.sets().map(|(.., set)| set.function.lower.is_some()).collect();
    // An output's set has an interval as its degree if a rule that concludes it has one as its strength.
    let mut is_interval: Vec<bool> =
        (0..has_lower.len()).map(|slot| slot < rules.input_slots && has_lower[slot]).collect();
    let mut reached = vec![false; system.outputs.len()];
    for rule in &rules.rules {
        let reads_one = rule.condition.slots().into_iter().any(|slot| is_interval[slot]);
        for conclusion in &rule.conclusions {
            is_interval[conclusion.slot.0] |= reads_one;
            reached[conclusion.output] |= reads_one || has_lower[conclusion.slot.0];
        }
    }
    reached
}

fn unsuited_method(system: &System, index: usize) -> Option<Diagnostic> {
    let (id, mut output) = (Side::Output.at(index), system.outputs[index].clone());
    let inference = system.inference(&output);
    let (fault, fix) = match inference.defuzzifier {
        method if !method.reduces() => {
            let better = if method.uses_curve() { Defuzzifier::Centroid } else { Defuzzifier::WeightedAverage };
            output.output.defuzzifier = Some(better);
            let message = format!("{} has no type-2 meaning; use {}", method.caption(), better.caption());
            (Diagnostic::error(Code::NotForType2, Place::Variable(id), message), format!("Use {}", better.caption()))
        }
        Defuzzifier::Centroid if inference.sampling.grid == Grid::Exact => {
            output.output.sampling = Some(inference.sampling.or_automatic());
            let message = "a type-2 result is never exact, and is taken on automatic samples";
            (Diagnostic::warning(Code::NotForType2, Place::Variable(id), message), "Use automatic samples".into())
        }
        _ => return None,
    };
    Some(fault.with_fix(fix, Edit::ReplaceVariable(id, output.into())))
}
