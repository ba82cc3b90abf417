//! One evaluation with every stage kept, to explain a result.

use super::aggregate::Firing;
use super::output::Defuzzification;
use super::{BlockSizes, Contender, Engine, EvalError, Memory, Scratch};
use crate::runtime::model::{Fallback, Interval, SetId, Variable};

/// The stages of one evaluation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The inputs after clamping, then the outputs.
    values: Vec<f64>,
    /// The degree in each slot. An output set's is the aggregated strength of its rules.
    degrees: Vec<f64>,
    strengths: Vec<f64>,
    /// The lower ends of the degrees; empty for a type-1 system.
    lower_degrees: Vec<f64>,
    lower_strengths: Vec<f64>,
    /// How each output came about.
    #[doc(hidden)]
    pub outputs: Vec<OutputTrace>,
}

/// How one output came about.
#[derive(Clone, Debug, PartialEq)]
pub struct OutputTrace {
    /// The result.
    pub value: f64,
    /// The defuzzifier's own result, before any clamping, if it had one.
    pub unclamped: Option<f64>,
    /// Whether `value` is the fallback.
    pub fell_back: bool,
    /// In a type-2 system, the least and the greatest result that the intervals allow.
    pub interval: Option<Interval>,
    pub(super) firings: Vec<Firing>,
    lower_firings: Vec<Firing>,
}

impl OutputTrace {
    /// Whether any rule fired. One can, and the output still fall back, if the samples miss its set.
    pub fn any_rule_fired(&self) -> bool {
        !self.firings.is_empty()
    }

    /// Why `output` fell back, and to what.
    pub fn fallback_reason(&self, output: &Variable) -> String {
        let cause = if self.any_rule_fired() { "the concluded sets are zero at every sample" } else { "no rule fired" };
        match output.output.fallback {
            Fallback::Middle => format!("{cause}, so the result is the middle of the range"),
            Fallback::Value(_) => format!("{cause}, so the result is the fallback"),
            Fallback::Undefined => format!("{cause}, so the result is undefined"),
        }
    }
}

impl Trace {
    /// The inputs as they were used, after clamping.
    pub fn inputs(&self) -> &[f64] {
        &self.values[..self.values.len() - self.outputs.len()]
    }

    /// The inputs as they were used and then the results, which is how a formula's variables are numbered.
    #[doc(hidden)]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The results.
    pub fn outputs(&self) -> &[f64] {
        &self.values[self.values.len() - self.outputs.len()..]
    }

    /// The strength of each of the system's rules; 0 for one that is faulty or switched off.
    /// In a type-2 system it is the upper end of an interval.
    pub fn strengths(&self) -> &[f64] {
        &self.strengths
    }

    /// In a type-2 system, the least and the greatest value that the output at this index could have.
    /// The result is the middle of that, except under Nie-Tan reduction.
    pub fn interval(&self, output: usize) -> Option<std::ops::RangeInclusive<f64>> {
        self.outputs.get(output)?.interval.map(|interval| interval.lower..=interval.upper)
    }

    /// Whether a contender's veto holds.
    #[doc(hidden)]
    pub fn is_vetoed(&self, contender: &Contender) -> bool {
        contender.is_vetoed(&self.degrees, Some(&self.lower_degrees[..]).filter(|lower| !lower.is_empty()))
    }

    /// Whether one of this system's contenders can win: a rule fired for it, and its veto does not hold.
    #[doc(hidden)]
    pub fn contends(&self, contender: &Contender) -> bool {
        self.outputs.get(contender.output).is_some_and(|output| !output.fell_back) && !self.is_vetoed(contender)
    }

    /// In a type-2 system, both ends of the strength of the rule at this index.
    #[doc(hidden)]
    pub fn strength_interval(&self, rule: usize) -> Option<Interval> {
        Some(Interval { lower: *self.lower_strengths.get(rule)?, upper: self.strengths[rule] })
    }
}

impl Engine {
    /// Evaluates one row and keeps the stages. Unlike [`Self::evaluate`], this allocates.
    ///
    /// # Errors
    /// Fails if `inputs` has the wrong length, or an input is NaN.
    pub fn trace(&self, inputs: &[f64]) -> Result<Trace, EvalError> {
        let mut scratch = Scratch::new(self.sizes, BlockSizes::default());
        let mut results = vec![0.0; self.outputs.len()];
        let mut strengths = vec![0.0; self.rules.source.0.len()];
        scratch.lower.strengths.resize(if self.is_type_2() { strengths.len() } else { 0 }, 0.0);
        self.run(inputs, &mut results, &mut scratch, Memory::None, Some(&mut strengths))?;
        let Scratch { values, degrees, levels, conclusions, mut lower, .. } = scratch;
        let stages = self.outputs.iter().zip(conclusions).zip(results).enumerate();
        let outputs = stages.map(|(index, ((output, mut conclusions), value))| {
            output.list_firings(&levels[output.levels()], &mut conclusions);
            let lower_firings = lower.conclusions.get_mut(index).map(|own| {
                output.list_firings(&lower.levels[output.levels()], own);
                std::mem::take(&mut own.firings)
            });
            OutputTrace {
                value,
                unclamped: conclusions.value,
                fell_back: conclusions.value.is_none(),
                interval: self.is_type_2().then_some(conclusions.interval),
                firings: conclusions.firings,
                lower_firings: lower_firings.unwrap_or_default(),
            }
        });
        let outputs = outputs.collect();
        Ok(Trace {
            values,
            degrees,
            strengths,
            lower_degrees: lower.degrees,
            lower_strengths: lower.strengths,
            outputs,
        })
    }
}

#[doc(hidden)]
impl Engine {
    /// In a type-2 system, both ends of the degree of a set.
    pub fn degree_interval(&self, trace: &Trace, set: SetId) -> Option<Interval> {
        let slot = self.rules.slot(set)?;
        Some(Interval { lower: *trace.lower_degrees.get(slot)?, upper: trace.degrees[slot] })
    }

    /// The height at `x` of an output's lower aggregated curve, if it has one.
    pub fn lower_aggregated(&self, trace: &Trace, output: usize, x: f64) -> Option<f64> {
        let lower = self.type_2.as_ref()?.outputs[output].as_ref()?;
        Some(lower.aggregate(&self.outputs[output], &trace.outputs[output].lower_firings).at(x))
    }

    /// The degree of a set in a trace of this engine.
    pub fn degree(&self, trace: &Trace, set: SetId) -> f64 {
        self.rules.slot(set).and_then(|slot| trace.degrees.get(slot)).copied().unwrap_or(0.0)
    }

    /// Which of a rule's clauses set its strength, if it has more than one.
    pub fn deciding_clause(&self, trace: &Trace, rule: usize) -> Option<usize> {
        let condition = &self.rules.get(rule)?.condition;
        if condition.slots().len() < 2 {
            return None;
        }
        if !self.rules.chained {
            return Some(condition.deciding_clause(&trace.degrees));
        }
        // The rule saw the outputs' sets as only the rules before it had left them.
        let mut degrees = trace.degrees.clone();
        degrees[self.rules.input_slots..].fill(0.0);
        for earlier in self.rules.rules.iter().take_while(|earlier| earlier.index < rule) {
            let strength = trace.strengths[earlier.index];
            for conclusion in earlier.conclusions.iter().filter(|_| strength > 0.0) {
                conclusion.activate(strength, &mut degrees);
            }
        }
        Some(condition.deciding_clause(&degrees))
    }

    /// The height of an output's aggregated curve at `x`.
    pub fn aggregated(&self, trace: &Trace, output: usize, x: f64) -> f64 {
        self.outputs[output].aggregate(&trace.outputs[output].firings).at(x)
    }

    /// The set, value and strength of each thing that a weighted output averages, or `None` for
    /// an output that is defuzzified from its curve.
    pub fn weighted_values(&self, trace: &Trace, index: usize) -> Option<Vec<(usize, f64, f64)>> {
        let output = &self.outputs[index];
        let Defuzzification::Weighted(weighted) = &output.method else {
            return None;
        };
        let stem = |firing: &Firing| {
            let value = weighted.value(&output.terms, firing, &trace.values)?;
            Some((self.rules.terms[index][firing.term].set, value, firing.strength))
        };
        Some(trace.outputs[index].firings.iter().filter_map(stem).collect())
    }
}
