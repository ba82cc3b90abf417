//! From what the rules conclude for one output to its value.

use std::collections::HashMap;

use super::expression::{self, Binding, Membership, call, ends, hedged, number};
use super::source::{Parameter, Source};
use super::words::snake;
use crate::engine::Engine;
use crate::engine::inspect::{self, Term};
use crate::model::formula::Expression;
use crate::model::{Choice, Defuzzifier, Grid, Inference, SNorm, Shape, System, Variable, validate};

const TINY_WEIGHTS: &str = "A power of two keeps the products of tiny weights from underflowing.";

/// One output, while its rules are written.
pub struct Output<'a> {
    variable: &'a Variable,
    inference: Inference,
    terms: &'a [Term],
    /// By term, for a weighted method.
    values: Vec<Value>,
    /// How the rules on one term are merged into one level, if they can be.
    merge: Option<SNorm>,
    /// Each term that may fire and its strength, by term if they are merged and else by rule.
    firings: Vec<(usize, String)>,
}

/// What a term stands for in a weighted method.
#[derive(PartialEq)]
enum Value {
    Formula(Expression<usize>),
    /// The point at which the set equals the rule's strength.
    Inverse,
    /// The set is zero over the whole range, so its rules say nothing.
    Nothing,
}

impl<'a> Output<'a> {
    pub fn new(system: &'a System, engine: &'a Engine, index: usize) -> Self {
        let (variable, terms) = (&system.outputs[index], &engine.rules().terms[index]);
        let inference = system.inference(variable);
        let value = |term: &Term| {
            let function = &variable.sets[term.set].function;
            let formula = match &function.shape {
                shape @ (Shape::Linear(_) | Shape::Formula(_)) => validate::expression(system, index, shape),
                _ if inference.defuzzifier.is_tsukamoto()
                    && term.hedges.is_empty()
                    && function.inverse(0.5).is_some() =>
                {
                    return Value::Inverse;
                }
                _ => inspect::fixed_value(function, &term.hedges, variable.range).map(Expression::Number),
            };
            formula.map_or(Value::Nothing, Value::Formula)
        };
        let weighted = terms.iter().filter(|_| !inference.defuzzifier.uses_curve());
        let merge = inference.merge();
        Self { variable, inference, terms, values: weighted.map(value).collect(), merge, firings: Vec::new() }
    }

    /// Whether rules that conclude this term can change the result.
    pub fn counts(&self, term: usize) -> bool {
        self.values.get(term) != Some(&Value::Nothing)
    }

    /// Whether each rule's strength is used up at once, rather than kept until the end.
    pub fn merges(&self) -> bool {
        self.merge.is_some()
    }

    /// Declares a variable for each term's merged strength.
    pub fn declare_levels(&mut self, source: &mut Source) {
        for (index, term) in self.terms.iter().enumerate() {
            if self.merges() && self.counts(index) {
                let set = &self.variable.sets[term.set];
                let hedges: String = term.hedges.iter().flat_map(|hedge| [hedge.key(), " "]).collect();
                let name = format!("{}_is_{}", snake(&self.variable.name), snake(&(hedges + &set.name)));
                let name = source.names.claim(&name);
                source.comment(&set.about.note);
                source.variable(&name, "0.0");
                self.firings.push((index, name));
            }
        }
    }

    pub fn conclude(&mut self, source: &mut Source, term: usize, strength: String) {
        let Some(merge) = self.merge else {
            return self.firings.push((term, strength));
        };
        let level = &self.firings[self.firings.partition_point(|firing| firing.0 < term)].1;
        source.statement(&format!("{level} = {}", call(merge, &[level, &strength])));
    }

    /// Declares `result` and works it out. `values` name the inputs and the earlier outputs.
    pub fn write(&self, source: &mut Source, result: &str, fallback: &str, values: &[String]) {
        source.blank();
        source.comment(&format!("{}: {}", self.variable.name, self.inference.defuzzifier.caption()));
        if self.firings.is_empty() {
            return source.constant(result, &expression::clamped(self.variable, fallback));
        }
        source.variable(result, fallback);
        source.scope(|source| match self.inference.defuzzifier.uses_curve() {
            true => self.sampled(source, result),
            false => self.weighted(source, result, values),
        });
        if self.variable.clamp {
            source.statement(&format!("{result} = {}", expression::clamped(self.variable, result)));
        }
    }

    fn weighted(&self, source: &mut Source, result: &str, values: &[String]) {
        let with_value = |(term, strength): &(usize, String)| {
            let function = &self.variable.sets[self.terms[*term].set].function;
            let value = match &self.values[*term] {
                Value::Formula(formula) => expression::formula(formula, values, Binding::Sign),
                Value::Inverse => expression::inverse(function, strength, self.variable.range)?,
                Value::Nothing => return None,
            };
            Some((strength.clone(), value))
        };
        let mut terms: Vec<(String, String)> = self.firings.iter().filter_map(with_value).collect();
        if self.inference.defuzzifier == Defuzzifier::ValueAverage {
            terms = self.merge_equal_values(source, terms);
        }

        source.variable("weight", "0.0");
        terms.iter().for_each(|(strength, _)| source.statement(&format!("weight += {strength}")));
        let (factor, value) = if self.inference.defuzzifier.is_sum() {
            ("", "total")
        } else {
            source.comment(TINY_WEIGHTS);
            source.variable("scale", "1.0");
            source.when(&format!("weight < {}", number(inspect::TINY_WEIGHT)), |source| {
                source.statement(&format!("scale = {}", number(inspect::TINY_WEIGHT_SCALE)));
            });
            (" * scale", "total / (weight * scale)")
        };
        source.variable("total", "0.0");
        for (strength, value) in &terms {
            source.when(&format!("{strength} > 0.0"), |source| {
                source.statement(&format!("total += {strength}{factor} * {value}"));
            });
        }
        source.when("weight > 0.0", |source| source.statement(&format!("{result} = {value}")));
    }

    /// Gives each strength and value again, with the strengths of equal values merged into the first.
    fn merge_equal_values(&self, source: &mut Source, terms: Vec<(String, String)>) -> Vec<(String, String)> {
        use Parameter::{List, Number};
        let function = source.claim_function(&format!("merged_for_{}", snake(&self.variable.name)));
        let parameters = [List("strengths"), List("values"), Number("value"), Number("place")];
        source.function(&function, &parameters, |source| {
            source.variable("merged", "0.0");
            source.repeat(terms.len(), |source, index| {
                source.when(&format!("strengths[i] > 0.0 && (values[i] == value || place == {index})"), |source| {
                    source.when(&format!("place > {index}"), |source| source.statement("return 0.0"));
                    source.statement(&format!(
                        "merged = {}",
                        call(self.inference.aggregation, &["merged", "strengths[i]"])
                    ));
                });
            });
            "merged".into()
        });
        let (strengths, values): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        source.list("strengths", &strengths);
        source.list("values", &values);
        let merged = |at: usize| {
            let name = source.names.claim("merged_strength");
            source.constant(
                &name,
                &format!("@only_if(strengths[{at}], {function}(strengths, values, values[{at}], {at}.0))"),
            );
            (name, format!("values[{at}]"))
        };
        (0..values.len()).map(merged).collect()
    }

    /// Methods that need the whole curve first go over it twice, rather than keep its samples.
    fn sampled(&self, source: &mut Source, result: &str) {
        let curve = self.define_curve(source);
        let strengths: Vec<_> = self.firings.iter().map(|firing| firing.1.clone()).collect();
        source.list("strengths", &strengths);
        let (sampling, range) = (self.inference.sampling, ends(self.variable.range));
        let grid = match sampling.grid {
            Grid::Midpoints => "midpoint",
            Grid::LeftEnds => "left_end",
            Grid::Ends | Grid::Exact => "even",
        };
        let each_sample = |source: &mut Source, body: &dyn Fn(&mut Source)| {
            source.repeat(sampling.count, |source, index| {
                source.constant("x", &format!("@{grid}_sample({index}, {}.0, {range})", sampling.count));
                source.constant("y", &format!("{curve}(strengths, x)"));
                body(source);
            });
        };
        let give = |source: &mut Source, value: &str| source.statement(&format!("{result} = {value}"));
        let give_first = |source: &mut Source, condition: &str| {
            source.when(condition, |source| {
                give(source, "x");
                source.statement("break");
            });
        };

        match self.inference.defuzzifier {
            Defuzzifier::Centroid => {
                source.variable("area", "0.0");
                source.variable("moment", "0.0");
                each_sample(source, &|source| {
                    source.comment(TINY_WEIGHTS);
                    source.constant("weight", &format!("y * {}", number(inspect::TINY_WEIGHT_SCALE)));
                    source.statement("area += weight");
                    source.statement("moment += x * weight");
                });
                source.when("area > 0.0", |source| give(source, "moment / area"));
            }
            Defuzzifier::Bisector => {
                source.variable("area", "0.0");
                each_sample(source, &|source| source.statement("area += y"));
                source.constant("half_area", &format!("area * (0.5 - {})", number(inspect::HALF_TOLERANCE)));
                source.when("half_area > 0.0", |source| {
                    source.variable("running", "0.0");
                    each_sample(source, &|source| {
                        source.statement("running += y");
                        give_first(source, "running >= half_area");
                    });
                });
            }
            maxima => {
                source.variable("height", "0.0");
                each_sample(source, &|source| source.statement("height = @maximum(y, height)"));
                source.constant("least", &format!("height * (1.0 - {})", number(inspect::MAXIMUM_TOLERANCE)));
                source.when("height > 0.0", |source| match maxima {
                    Defuzzifier::SmallestOfMaxima => each_sample(source, &|source| give_first(source, "y >= least")),
                    Defuzzifier::LargestOfMaxima => {
                        each_sample(source, &|source| source.when("y >= least", |source| give(source, "x")));
                    }
                    _ => {
                        source.variable("total", "0.0");
                        source.variable("count", "0.0");
                        each_sample(source, &|source| {
                            source.when("y >= least", |source| {
                                source.statement("total += x");
                                source.statement("count += 1.0");
                            });
                        });
                        give(source, "total / count");
                    }
                });
            }
        }
    }

    /// Defines the aggregated curve as a function of the firings' strengths, and gives its name.
    fn define_curve(&self, source: &mut Source) -> String {
        let name = source.claim_function(&format!("curve_of_{}", snake(&self.variable.name)));
        let mut memberships = HashMap::new();
        source.function(&name, &[Parameter::List("strengths"), Parameter::Number("x")], |source| {
            source.variable("y", "0.0");
            for (index, &(term, _)) in self.firings.iter().enumerate() {
                let (term, strength) = (&self.terms[term], format!("strengths[{index}]"));
                let set = &self.variable.sets[term.set];
                let membership =
                    memberships.entry(term.set).or_insert_with(|| Membership::new(source, self.variable, set));
                let shaped = call(term.implication.norm(), &[&strength, &hedged(&term.hedges, &membership.at("x"))]);
                source.comment(&set.name);
                source.when(&format!("{strength} > 0.0"), |source| {
                    source.statement(&format!("y = {}", call(self.inference.aggregation, &["y", &shaped])));
                });
            }
            "y".into()
        });
        name
    }
}
