//! One output: gathers what the rules conclude, and turns that into its value.

use super::{Builder, interval, sampled, sets, weighted};
use crate::runtime::engine::Engine;
use crate::runtime::engine::inspect::{self, Term};
use crate::runtime::model::formula::Expression;
use crate::runtime::model::{
    Bound, Choice, Comparison, Function, Hedge, Inference, Reduction, SNorm, Shape, System, Variable, lesser, number,
    validate,
};
use crate::tools::codegen::program::{Local, Real, Statement, Test, compare};
use crate::tools::codegen::words::snake;

/// One output, while its rules are written.
pub struct Output<'a> {
    pub variable: &'a Variable,
    /// Which curves and strengths the output gathers. A type-1 output has only the upper.
    pub bound: Bound,
    /// The output that gathers the lower curves and strengths, if the result is the middle of an interval.
    pub lower: Option<Box<Output<'a>>>,
    pub inference: Inference,
    /// How the output's intervals become a number, if it has any.
    pub reduction: Reduction,
    /// The engine's samples, where they are not the even ones.
    pub fitted: Option<&'a inspect::Fitted>,
    pub terms: &'a [Term],
    /// What each term stands for, under a weighted method.
    pub values: Vec<TermValue>,
    /// Each term, and each group of terms that share a sample, if the engine finds the centroid from those.
    pub overlaps: Option<Vec<&'a [usize]>>,
    /// Each term that may fire and its strength, by term if they are merged and else by rule.
    pub firings: Vec<(usize, Real)>,
    /// The strengths that tables of rules give, where rules are not merged.
    pub lists: Vec<StrengthList>,
    /// How the rules on one term are merged into one level, if they can be.
    pub merge: Option<SNorm>,
}

/// The strengths of those rules of a table that fired, all on one term.
#[derive(Clone, Copy)]
pub struct StrengthList {
    pub term: usize,
    /// The array of strengths.
    pub strengths: Local,
    /// The array's length, which is the table's.
    pub room: usize,
    /// The number that tells how much of the array is filled.
    pub count: Local,
}

/// What a term stands for in a weighted method.
#[derive(PartialEq)]
pub enum TermValue {
    Formula(Expression<usize>),
    /// The point at which the set equals the rule's strength.
    Inverse,
    /// The set is zero over the whole range, so its rules say nothing.
    Nothing,
}

/// Where an output's value goes.
#[derive(Clone, Copy)]
pub struct Target {
    /// The local for the result. It starts as the fallback, which stays if no rule gives a value.
    pub result: Local,
    /// For an output that is in a decision, what is set to 1 when a rule gives the value.
    pub fired: Option<Local>,
}

impl Target {
    /// Runs `body` if the rules gave a value, which `test` tells.
    pub fn when_fired(self, builder: &mut Builder, test: Test, body: impl FnOnce(&mut Builder)) {
        builder.when(test, |builder| {
            body(builder);
            self.fired.iter().for_each(|&fired| builder.set(fired, 1.0));
        });
    }
}

impl<'a> Output<'a> {
    pub fn new(system: &'a System, engine: &'a Engine, index: usize, bound: Bound) -> Self {
        let (variable, terms) = (&system.outputs[index], &engine.rules().terms[index]);
        let inference = system.inference(variable);
        let value = |term: &Term| {
            let function = variable.sets[term.set].function.concluded(bound, &term.hedges, false);
            let formula = match &function.shape {
                shape @ (Shape::Linear(_) | Shape::Formula(_)) => validate::expression(system, index, shape),
                _ if inference.defuzzifier.is_tsukamoto()
                    && term.hedges.is_empty()
                    && function.inverse(0.5).is_some() =>
                {
                    return TermValue::Inverse;
                }
                _ => inspect::fixed_value(function, &term.hedges, variable.range).map(Expression::Number),
            };
            formula.map_or(TermValue::Nothing, TermValue::Formula)
        };
        let values = terms.iter().filter(|_| !inference.defuzzifier.uses_curve()).map(value).collect();
        let has_lower = bound == Bound::Upper && engine.reduces(index);
        let lower = has_lower.then(|| Self::new(system, engine, index, Bound::Lower).into());
        Self {
            variable,
            bound,
            lower,
            inference,
            reduction: system.settings.reduction,
            fitted: engine.fitted_samples(index),
            terms,
            values,
            overlaps: engine.overlaps(index),
            firings: Vec::new(),
            lists: Vec::new(),
            merge: engine.merge(index),
        }
    }

    /// The curve that a term's hedges are applied to.
    pub fn curve(&self, term: usize) -> &'a Function {
        self.variable.sets[self.terms[term].set].function.concluded(self.bound, &self.terms[term].hedges, true)
    }

    /// The upper curve that a term's curve is cut to, if it is a lower one that passes it.
    pub fn ceiling(&self, term: usize) -> Option<&'a Function> {
        let Term { set, hedges, .. } = &self.terms[term];
        let ceiling = self.variable.sets[*set].function.ceiling(self.bound, hedges, true)?;
        let passes = |&x: &f64| self.curve(term).degree(x) > ceiling.degree(x);
        self.points().iter().any(passes).then_some(ceiling)
    }

    /// Where the output's curve is sampled.
    pub fn points(&self) -> Vec<f64> {
        self.fitted.map_or_else(|| self.inference.sampling.points(self.variable.range).collect(), |it| it.xs.clone())
    }

    /// A term's degree at each of the output's [`points`](Self::points).
    pub fn degrees(&self, term: usize) -> Vec<f64> {
        let (curve, ceiling) = (self.curve(term), self.ceiling(term));
        let degree = |x| ceiling.map_or(curve.degree(x), |upper| lesser(curve.degree(x), upper.degree(x)));
        self.points().into_iter().map(|x| Hedge::apply_all(&self.terms[term].hedges, degree(x))).collect()
    }

    /// Whether a term's curve is made of straight lines.
    pub fn is_straight(&self, term: usize) -> bool {
        self.curve(term).is_straight()
            && self.ceiling(term).is_none_or(Function::is_straight)
            && self.terms[term].hedges.iter().all(|hedge| matches!(hedge, Hedge::Not | Hedge::Any))
    }

    /// The terms that may fire, some more than once.
    pub fn fired_terms(&self) -> impl Iterator<Item = usize> {
        self.firings.iter().map(|firing| firing.0).chain(self.lists.iter().map(|list| list.term))
    }

    /// Writes `body` for each firing, given its term and its strength, which may be 0.
    pub fn each_firing(&self, builder: &mut Builder, mut body: impl FnMut(&mut Builder, usize, Real)) {
        self.firings.iter().for_each(|(term, strength)| body(builder, *term, strength.clone()));
        for &StrengthList { term, strengths, room, count } in &self.lists {
            builder.repeat("place", room, |builder, place| {
                let is_past = compare(Real::Of(place.clone().into()), Comparison::AtLeast, count);
                builder.when(is_past, |builder| builder.push(Statement::Break));
                body(builder, term, Real::Item(strengths, place.into()));
            });
        }
    }

    /// The output that gathers one end of the strengths, if any does.
    pub fn gathering(&mut self, bound: Bound) -> Option<&mut Self> {
        if bound == self.bound { Some(self) } else { self.lower.as_deref_mut() }
    }

    /// What the names of the output's locals start with. The first word keeps them from being keywords.
    pub fn stem(&self) -> String {
        format!("out_{}", snake(&self.variable.name))
    }

    /// Whether rules that conclude this term can change the result.
    pub fn counts(&self, term: usize) -> bool {
        self.values.get(term) != Some(&TermValue::Nothing)
    }

    /// Whether each rule's strength is used up at once, rather than kept until the end.
    pub fn merges(&self) -> bool {
        self.merge.is_some()
    }

    /// Whether the output's rules may be written as tables. Type reduction of values needs each strength by name.
    pub fn takes_tables(&self) -> bool {
        let defuzzifier = self.inference.defuzzifier;
        self.merges() || defuzzifier.uses_curve() || (defuzzifier.is_tsukamoto() && self.lower.is_none())
    }

    /// A term as a rule would write it.
    pub fn caption(&self, term: usize) -> String {
        let Term { set, hedges, .. } = &self.terms[term];
        hedges.iter().flat_map(|hedge| [hedge.caption(), " "]).chain([self.variable.sets[*set].name.as_str()]).collect()
    }

    /// A term with the author's own numbers, for a comment beside those that are derived from them.
    pub fn description(&self, term: usize) -> String {
        let shape = self.curve(term).curve().map(|curve| {
            let values = Vec::from_iter(curve.values().iter().map(|&value| number::exact(value)));
            format!(" ({} {})", curve.kind.caption().to_lowercase(), values.join(", "))
        });
        self.caption(term) + &shape.unwrap_or_default()
    }

    /// Declares a local for each term's merged strength.
    pub fn declare_levels(&mut self, builder: &mut Builder) {
        for (index, term) in self.terms.iter().enumerate() {
            if self.merges() && self.counts(index) {
                builder.comment(&self.variable.sets[term.set].about.note);
                let name = format!("{}_is_{}", snake(&self.variable.name), snake(&self.caption(index)));
                let level = builder.declare(&(name + sets::suffix(self.bound)), 0.0);
                self.firings.push((index, level.into()));
            }
        }
        self.lower.iter_mut().for_each(|lower| lower.declare_levels(builder));
    }

    pub fn conclude(&mut self, builder: &mut Builder, term: usize, strength: Real) {
        let found = self.firings.get(self.firings.partition_point(|firing| firing.0 < term));
        match (self.merge, found) {
            (Some(SNorm::Sum), Some(&(_, Real::Local(level)))) => builder.increase(level, strength),
            (Some(merge), Some(&(_, Real::Local(level)))) => {
                let merged = builder.apply(merge, level, strength);
                builder.set(level, merged);
            }
            _ => self.firings.push((term, strength)),
        }
    }

    /// Writes the defuzzification. `values` are the inputs and the earlier outputs.
    pub fn write(&self, builder: &mut Builder, target: Target, values: &[Local]) {
        match (&self.lower, self.inference.defuzzifier.uses_curve()) {
            _ if self.fired_terms().next().is_none() => {}
            (Some(lower), _) => interval::write(builder, lower, self, target, values),
            (None, true) => sampled::write(builder, self, target),
            (None, false) => weighted::write(builder, self, target, values),
        }
        if self.variable.clamp {
            let clamped = sets::clamped(builder, self.variable, target.result.into());
            builder.set(target.result, clamped);
        }
    }
}
