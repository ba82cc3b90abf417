//! One compiled output: gathers what the rules conclude, and turns it into a number.

use super::Sizes;
use super::aggregate::{Aggregate, Firing, TermCurve};
use super::columns::Column;
use super::exact::{self, Exact};
use super::plan::OutputPlan;
use super::quotient::{Quotient, TINY_WEIGHT, TINY_WEIGHT_SCALE};
use super::rule_base::RuleBase;
use super::sampled::{Fitted, Overlaps, Rows, Summed, Tables};
use super::weighted::{self, Weighted};
use crate::runtime::model::{Defuzzifier, Grid, Implication, Inference, Interval, Range, SNorm, System};

#[derive(Debug)]
pub struct Output {
    pub name: String,
    /// The settings in force for this output.
    pub inference: Inference,
    /// The distinct things that rules conclude for this output.
    pub terms: Vec<TermCurve>,
    /// The output's samples, if its sets are too narrow for even samples.
    pub fitted: Option<Fitted>,
    /// How the output is defuzzified, with whatever was worked out beforehand.
    pub method: Defuzzification,
    /// How rules on one term can be merged before defuzzifying, without changing the result.
    pub merge: Option<SNorm>,
    /// How many terms the earlier outputs have.
    first_level: usize,
    range: Range,
    /// The range, if results are clamped to it.
    limits: Option<Range>,
    fallback: f64,
    hold: bool,
}

#[derive(Debug)]
pub enum Defuzzification {
    Sampled(Tables),
    Overlaps(Overlaps),
    Summed(Summed),
    Exact(Exact),
    Weighted(Weighted),
    /// The output has an error of its own, and always falls back.
    Faulty,
}

/// What the rules have concluded for one output.
#[derive(Clone, Debug, Default)]
pub struct Conclusions {
    /// The terms that fired, with their strengths.
    pub firings: Vec<Firing>,
    /// The defuzzified value, if there was one.
    pub value: Option<f64>,
    /// The least and the greatest result that a type-2 engine's intervals allow.
    pub interval: Interval,
}

/// What the rules have concluded for one output in a block. Merged rules have a column for each term, in order.
#[derive(Clone, Copy)]
pub struct Levels<'a> {
    /// The term of each column.
    pub terms: &'a [usize],
    /// Each row's strength, which is zero where nothing fired.
    pub strengths: &'a [Column],
}

impl Levels<'_> {
    /// Lists one row's firings, without a test that the processor would have to foresee.
    #[inline]
    fn list(self, row: usize, firings: &mut Vec<Firing>) {
        firings.resize(self.terms.len(), Firing { term: 0, strength: 0.0 });
        let mut count = 0;
        for (&term, strengths) in self.terms.iter().zip(self.strengths) {
            firings[count] = Firing { term, strength: strengths[row] };
            count += usize::from(strengths[row] > 0.0);
        }
        firings.truncate(count);
    }
}

/// A block's results, each as a sum over a weight. A row whose weight is not above zero has none.
#[derive(Debug, Default)]
pub struct Quotients {
    /// Each row's numerator.
    pub sums: Column,
    /// Each row's denominator.
    pub weights: Column,
    /// Room to work in.
    pub spare: Column,
    /// Room for the curves of a few rows.
    pub curves: Vec<Rows>,
}

/// Room for the defuzzifiers.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    curve: Vec<f64>,
    exact: exact::Workspace,
    /// The value and the strength of each firing.
    weighted_values: Vec<[f64; 2]>,
}

impl Output {
    /// Compiles an output. `room` is how many more samples may be kept sorted, or `None` if no tables fit.
    pub fn new(
        system: &System,
        index: usize,
        rules: &RuleBase,
        plan: OutputPlan,
        first_level: usize,
        room: Option<&mut usize>,
    ) -> Self {
        let variable = &system.outputs[index];
        let (range, inference) = (variable.range, system.inference(variable));
        let OutputPlan { terms, fitted, .. } = plan;
        let method = match room.filter(|_| range.is_sound()) {
            None => Defuzzification::Faulty,
            _ if !inference.defuzzifier.uses_curve() => Defuzzification::Weighted(Weighted::new(system, index, &terms)),
            _ if inference.sampling.grid == Grid::Exact => Defuzzification::Exact(Exact::new(&terms, range)),
            Some(room) => Defuzzification::sampled(&terms, range, inference, fitted.as_ref(), room),
        };
        let is_sampled = inference.defuzzifier.uses_curve() && inference.sampling.grid != Grid::Exact;
        let is_linear = is_sampled && inference.aggregation == SNorm::Sum && all_are(&terms, Implication::Scale);
        // With one rule on each term there is nothing to merge, so any way will do.
        let is_single = rules.conclusion_counts[index] == terms.len();
        let merge = inference.merge().or(is_single.then_some(SNorm::Maximum)).or(is_linear.then_some(SNorm::Sum));
        Self {
            name: variable.name.clone(),
            inference,
            terms,
            fitted,
            method,
            merge,
            first_level,
            range,
            limits: (variable.clamp && range.is_sound()).then_some(range),
            fallback: variable.output.fallback.value(range),
            hold: variable.output.hold,
        }
    }

    /// Grows `sizes` to what this output needs, given how many conclusions name it.
    pub fn reserve(&self, sizes: &mut Sizes, conclusions: usize) {
        let firings = if self.merge.is_some() { self.terms.len() } else { conclusions };
        sizes.levels += self.terms.len();
        sizes.firings = sizes.firings.max(firings);
        match &self.method {
            Defuzzification::Sampled(tables) => sizes.samples = sizes.samples.max(tables.samples()),
            Defuzzification::Exact(exact) => sizes.knots = sizes.knots.max(exact.max_knots(firings)),
            Defuzzification::Overlaps(_)
            | Defuzzification::Summed(_)
            | Defuzzification::Weighted(_)
            | Defuzzification::Faulty => {}
        }
    }

    /// Where this output's terms lie among the terms of all outputs.
    pub fn levels(&self) -> std::ops::Range<usize> {
        self.first_level..self.first_level + self.terms.len()
    }

    /// Records a firing in `conclusions`, or merges it into `levels`, which cover all outputs.
    #[inline(always)]
    pub fn conclude(&self, firing: Firing, levels: &mut [f64], conclusions: &mut Conclusions) {
        match self.merge {
            Some(merge) => {
                let level = &mut levels[self.first_level + firing.term];
                *level = merge.apply(*level, firing.strength);
            }
            None => conclusions.firings.push(firing),
        }
    }

    /// Makes a firing of each term's level, where rules are merged.
    #[inline]
    pub fn list_firings(&self, levels: &[f64], conclusions: &mut Conclusions) {
        if self.merge.is_some() {
            conclusions.firings.clear();
            conclusions.firings.extend(firings_of(levels.iter().copied()));
        }
    }

    /// The result, unless no rule gives one. `values` are the inputs and the earlier outputs.
    #[inline(always)]
    pub fn defuzzify(
        &self,
        levels: &[f64],
        conclusions: &mut Conclusions,
        values: &[f64],
        workspace: &mut Workspace,
    ) -> Option<f64> {
        let defuzzifier = self.inference.defuzzifier;
        let quotient = match &self.method {
            Defuzzification::Overlaps(overlaps) => overlaps.centroid(levels),
            Defuzzification::Weighted(weighted) if self.merge.is_some() && defuzzifier != Defuzzifier::ValueAverage => {
                weighted.defuzzify(&self.terms, firings_of(levels.iter().copied()), defuzzifier, values)
            }
            _ => {
                self.list_firings(levels, conclusions);
                self.defuzzify_firings(&conclusions.firings, values, workspace)
            }
        };
        conclusions.value = if quotient.weight >= TINY_WEIGHT {
            Some(quotient.sum / quotient.weight)
        } else if quotient.weight > 0.0 {
            self.list_firings(levels, conclusions);
            self.defuzzify_tiny(&mut conclusions.firings, values, workspace)
        } else {
            None
        };
        conclusions.value
    }

    /// Works a result out again with its weights scaled up, so that no product is subnormal.
    #[cold]
    fn defuzzify_tiny(&self, firings: &mut [Firing], values: &[f64], workspace: &mut Workspace) -> Option<f64> {
        let mut total = Quotient::default();
        match &self.method {
            Defuzzification::Weighted(weighted) => {
                total = self.average(weighted, firings, values, TINY_WEIGHT_SCALE, workspace);
            }
            Defuzzification::Exact(exact) => {
                firings.iter_mut().for_each(|firing| firing.strength *= TINY_WEIGHT_SCALE);
                total =
                    exact.defuzzify(self.aggregate(firings), self.inference.defuzzifier, &mut workspace.exact).into();
                firings.iter_mut().for_each(|firing| firing.strength /= TINY_WEIGHT_SCALE);
            }
            _ => {
                let curve = self.aggregate(firings);
                let mut add = |(x, width): (f64, f64)| total.add(x, curve.at(x) * TINY_WEIGHT_SCALE * width);
                match &self.fitted {
                    Some(fitted) => fitted.samples().for_each(add),
                    None => self.inference.sampling.points(self.range).for_each(|x| add((x, 1.0))),
                }
            }
        }
        total.value()
    }

    /// The weighted average, with every weight times `scale`.
    #[inline(never)]
    fn average(
        &self,
        weighted: &Weighted,
        firings: &[Firing],
        values: &[f64],
        scale: f64,
        workspace: &mut Workspace,
    ) -> Quotient {
        let found = &mut workspace.weighted_values;
        weighted.list_values(&self.terms, firings, values, found);
        if self.inference.defuzzifier == Defuzzifier::ValueAverage {
            weighted::merge_equal_values(found, self.inference.aggregation);
        }
        let mut total = Quotient::default();
        for &[value, strength] in found.iter().filter(|[_, strength]| *strength > 0.0) {
            total.add(value, strength * scale);
        }
        total
    }

    /// Defuzzifies each row of a block into `quotients`.
    pub fn defuzzify_columns(
        &self,
        rows: usize,
        levels: Levels<'_>,
        values: &[Column],
        quotients: &mut Quotients,
        conclusions: &mut Conclusions,
        workspace: &mut Workspace,
    ) {
        quotients.sums[..rows].fill(0.0);
        quotients.weights[..rows].fill(0.0);
        match &self.method {
            Defuzzification::Overlaps(overlaps) => overlaps.add_columns(rows, levels.strengths, quotients),
            Defuzzification::Weighted(weighted) => {
                weighted.add_columns(rows, &self.terms, levels, values, quotients);
                if self.inference.defuzzifier.is_sum() {
                    quotients.weights[..rows].iter_mut().for_each(|weight| *weight = f64::from(*weight > 0.0));
                }
            }
            Defuzzification::Sampled(tables) if tables.suits_columns(rows, levels) => {
                tables.defuzzify_columns(rows, (&self.terms, self.inference), levels, quotients);
            }
            _ => {
                for row in 0..rows {
                    levels.list(row, &mut conclusions.firings);
                    let Quotient { sum, weight } = self.defuzzify_firings(&conclusions.firings, &[], workspace);
                    (quotients.sums[row], quotients.weights[row]) = (sum, weight);
                }
            }
        }
    }

    #[inline]
    fn defuzzify_firings(&self, firings: &[Firing], values: &[f64], workspace: &mut Workspace) -> Quotient {
        let (aggregate, defuzzifier) = (self.aggregate(firings), self.inference.defuzzifier);
        match &self.method {
            _ if firings.is_empty() => Quotient::default(),
            Defuzzification::Sampled(tables) => tables.defuzzify(aggregate, defuzzifier, &mut workspace.curve),
            Defuzzification::Summed(summed) => summed.centroid(firings),
            // The tiny weight sends the caller to `defuzzify_tiny`.
            Defuzzification::Exact(_) if firings.iter().all(|firing| firing.strength < TINY_WEIGHT) => {
                Quotient { sum: 0.0, weight: firings[0].strength }
            }
            Defuzzification::Exact(exact) => exact.defuzzify(aggregate, defuzzifier, &mut workspace.exact).into(),
            Defuzzification::Weighted(weighted) if defuzzifier == Defuzzifier::ValueAverage => {
                self.average(weighted, firings, values, 1.0, workspace)
            }
            Defuzzification::Weighted(weighted) => {
                weighted.defuzzify(&self.terms, firings.iter().copied(), defuzzifier, values)
            }
            Defuzzification::Overlaps(_) => unreachable!("overlaps work from the levels"),
            Defuzzification::Faulty => Quotient::default(),
        }
    }

    /// The number to give out. `last` is the previous one, in a system that runs over time.
    #[inline]
    pub fn settle(&self, value: Option<f64>, last: Option<f64>) -> f64 {
        let value = value.or(last.filter(|last| self.hold && !last.is_nan())).unwrap_or(self.fallback);
        self.limits.map_or(value, |range| range.clamp(value))
    }

    pub fn aggregate<'a>(&'a self, firings: &'a [Firing]) -> Aggregate<'a> {
        Aggregate { terms: &self.terms, firings, aggregation: self.inference.aggregation }
    }
}

impl Defuzzification {
    /// The method that gives the whole curve, or each value, as type reduction needs.
    pub fn plain(system: &System, index: usize, terms: &[TermCurve], fitted: Option<&Fitted>) -> Self {
        let (range, inference) = (system.outputs[index].range, system.inference(&system.outputs[index]));
        match inference.defuzzifier.uses_curve() {
            true => Self::Sampled(Tables::new(
                terms,
                range,
                inference.sampling.or_automatic(),
                fitted,
                inference.aggregation,
            )),
            false => Self::Weighted(Weighted::new(system, index, terms)),
        }
    }

    /// The quickest sampled method that suits the operators.
    fn sampled(
        terms: &[TermCurve],
        range: Range,
        inference: Inference,
        fitted: Option<&Fitted>,
        room: &mut usize,
    ) -> Self {
        let tables = Tables::new(terms, range, inference.sampling, fitted, inference.aggregation);
        let shortcut = match (inference.defuzzifier, inference.aggregation) {
            (Defuzzifier::Centroid, SNorm::Maximum) if all_are(terms, Implication::Clip) => {
                Overlaps::new(&tables, room).map(Self::Overlaps)
            }
            (Defuzzifier::Centroid, SNorm::Sum) => Summed::new(terms, &tables, room).map(Self::Summed),
            _ => None,
        };
        shortcut.unwrap_or(Self::Sampled(tables))
    }
}

fn all_are(terms: &[TermCurve], implication: Implication) -> bool {
    terms.iter().all(|term| term.implication == implication)
}

#[inline]
fn firings_of(levels: impl Iterator<Item = f64>) -> impl Iterator<Item = Firing> {
    levels.enumerate().filter(|&(_, level)| level > 0.0).map(|(term, strength)| Firing { term, strength })
}

impl Conclusions {
    pub fn make_room(&mut self, sizes: Sizes) {
        self.firings.clear();
        self.firings.reserve(sizes.firings);
    }
}

impl Workspace {
    pub fn make_room(&mut self, sizes: Sizes) {
        self.curve.resize(sizes.samples.max(self.curve.len()), 0.0);
        self.weighted_values.clear();
        self.weighted_values.reserve(sizes.firings);
        self.exact.make_room(sizes.knots, sizes.firings);
    }
}
