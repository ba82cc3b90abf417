//! Bounds on one output, from the bounds on what fires for it.

mod slope;

use super::arithmetic::{self, Arithmetic, Plain};
use super::curve::Samples;
use super::defuzzify::{self, Point};
use super::ratio::{Pivot, Ratio};
use super::rules::{Band, Firing};
use super::values::Value;
use crate::runtime::engine::Engine;
use crate::runtime::engine::inspect::TermCurve;
use crate::runtime::model::{
    Bound, Defuzzifier, Implication, Inference, Interval, Range, Reduction, SNorm, System, greater, lesser,
};

/// A curve whose heights add up to less than this may be lost to underflow, in part or wholly.
const FAINT: f64 = 1e-280;

/// The engine's result and its bounds differ by less than this share of their size, through rounding.
const ROUNDING: f64 = 1e-12;

/// What an output can come to over a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The results that rules can give, if they can give any.
    pub fired: Option<Interval>,
    /// The output's fallback, if it may be taken.
    pub fallback: Option<f64>,
    /// Whether a result may be undefined or infinite, other than through the fallback.
    pub may_be_undefined: bool,
}

impl Outcome {
    pub const UNKNOWN: Self = Self { fired: Some(Interval::ANY), fallback: Some(f64::NAN), may_be_undefined: true };

    /// Every result, with the fallback, unless one may be undefined.
    pub fn values(self) -> Option<Interval> {
        let is_defined = !self.may_be_undefined && self.fallback.is_none_or(f64::is_finite);
        self.fired.into_iter().chain(self.fallback.map(Interval::exactly)).reduce(Interval::hull).filter(|_| is_defined)
    }
}

pub struct Output {
    method: Method,
    inference: Inference,
    /// How the output's interval becomes a number, if it is a type-2 output.
    reduction: Option<Reduction>,
    range: Range,
    is_clamped: bool,
    fallback: f64,
    /// Whether every term is clipped, which rounds nothing however weak a rule is.
    pub only_clips: bool,
}

enum Method {
    Curve(Samples),
    /// What each term stands for. A type-2 term has two values, which are the ends of an interval.
    Values(Vec<Option<Band<Value>>>),
    /// Nothing is known of the result but that it lies within the output's range.
    Anywhere,
    /// The output has an error of its own, and always falls back.
    Faulty,
}

/// The bounds of the inputs and then of the outputs, and a count of the work.
pub struct Context<'a> {
    pub variables: &'a [Interval],
    pub work: &'a mut usize,
}

impl Output {
    pub fn new(system: &System, engine: &Engine, index: usize) -> Self {
        let (variable, is_reduced) = (&system.outputs[index], engine.reduces(index));
        let (inference, range) = (system.inference(variable), variable.range);
        let terms_at = |bound| TermCurve::all_of(system, index, &engine.rules().terms[index], bound);
        let terms =
            Band { lower: if is_reduced { terms_at(Bound::Lower) } else { Vec::new() }, upper: terms_at(Bound::Upper) };
        let values = |(term, upper)| {
            let lower = Value::of(system, index, terms.lower.get(term).unwrap_or(upper))?;
            Some(Band { lower, upper: Value::of(system, index, upper)? })
        };
        // The engine finds the continuous curve's jumps by trial, and can miss a narrow one that the bounds would count.
        let implication_jumps =
            |term: &TermCurve| matches!(term.implication, Implication::DrasticProduct | Implication::NilpotentMinimum);
        let has_jumps = matches!(inference.aggregation, SNorm::DrasticSum | SNorm::NilpotentMaximum)
            || terms.upper.iter().any(implication_jumps);
        let method = match inference.defuzzifier {
            _ if engine.is_faulty(index) => Method::Faulty,
            method if !method.uses_curve() => Method::Values(terms.upper.iter().enumerate().map(values).collect()),
            method => Samples::new(system, engine, index, &terms)
                .filter(|samples| !(samples.is_continuous && (seeks_maxima(method) || has_jumps)))
                .map_or(Method::Anywhere, Method::Curve),
        };
        let is_clamped = variable.clamp && range.is_sound();
        let fallback = variable.output.fallback.value(range);
        Self {
            only_clips: matches!(method, Method::Curve(_))
                && terms.upper.iter().all(|it| it.implication == Implication::Clip),
            method,
            inference,
            reduction: is_reduced.then_some(system.settings.reduction),
            range,
            is_clamped,
            fallback: if is_clamped { range.clamp(fallback) } else { fallback },
        }
    }

    /// The inputs and earlier outputs that the output's formulas read, by their index among the variables.
    pub fn mark_read(&self, is_read: &mut [bool]) {
        let Method::Values(values) = &self.method else { return };
        for value in values.iter().flatten().flat_map(|band| [&band.lower, &band.upper]) {
            if let Value::Formula(expression) = value {
                let marks = std::cell::Cell::from_mut(&mut *is_read).as_slice_of_cells();
                expression.mentions(&|&variable| {
                    marks[variable].set(true);
                    false
                });
            }
        }
    }

    /// Whether the result depends only on the ratios of the weights, so that a [`Pivot`] can narrow it.
    pub fn takes_ratios(&self) -> bool {
        matches!(self.method, Method::Curve(_) | Method::Values(_)) && !self.inference.defuzzifier.is_sum()
    }

    pub fn is_weighted_average(&self) -> bool {
        self.inference.defuzzifier == Defuzzifier::WeightedAverage
    }

    /// An outcome as it is given out, which may be clamped to the range.
    pub fn clamped(&self, outcome: Outcome) -> Outcome {
        let clamp = |results: Interval| results.map(|end| self.range.clamp(end));
        Outcome {
            fired: outcome.fired.map(|it| if self.is_clamped && it.is_finite() { clamp(it) } else { it }),
            ..outcome
        }
    }

    /// What a term stands for in an output that weighs values, unless its rules are ignored.
    pub fn value(&self, term: usize) -> Option<&Value> {
        let Method::Values(values) = &self.method else { return None };
        Some(&values[term].as_ref()?.upper)
    }

    /// The results of an outcome as a later formula or system may get them, unless one may be undefined. Those can have
    /// jumps, so they allow for the rounding by which the engine's result can differ.
    pub fn passed_on(&self, outcome: Outcome) -> Option<Interval> {
        use Defuzzifier::*;
        let is_a_sample = matches!(self.inference.defuzzifier, Bisector | SmallestOfMaxima | LargestOfMaxima)
            && matches!(&self.method, Method::Curve(samples) if !samples.is_continuous);
        let widened = |results: Interval| {
            let size = results.including(self.range.min).including(self.range.max).abs().upper;
            results + Interval::new(-ROUNDING, ROUNDING) * if is_a_sample { 0.0 } else { size }
        };
        self.clamped(Outcome { fired: outcome.fired.map(widened), ..outcome }).values()
    }

    pub fn seeks_maxima(&self) -> bool {
        seeks_maxima(self.inference.defuzzifier)
    }

    /// The samples, if the output is a type-1 centroid.
    pub fn centroid_samples(&self) -> Option<&Samples> {
        let Method::Curve(samples) = &self.method else { return None };
        (self.inference.defuzzifier == Defuzzifier::Centroid && self.reduction.is_none()).then_some(samples)
    }

    pub fn has_curve(&self) -> bool {
        matches!(self.method, Method::Curve(_))
    }

    /// What the output can come to, before any clamping.
    pub fn outcome(&self, firings: &[Firing<Interval>], context: &mut Context<'_>) -> Outcome {
        let falling_back = Outcome { fired: None, fallback: Some(self.fallback), may_be_undefined: false };
        let anywhere = Outcome { fired: Some(Interval::new(self.range.min, self.range.max)), ..falling_back };
        match self.method {
            _ if firings.is_empty() => return falling_back,
            Method::Faulty => return falling_back,
            Method::Anywhere => return anywhere,
            Method::Curve(_) | Method::Values(_) => {}
        }
        let plain = Plain::default();
        let points = self.points(&plain, firings, |degree| degree, context).filter(|_| !plain.is_lost.get());
        let Some(mut points) = points else { return Outcome::UNKNOWN };
        let least_weight = defuzzify::total_weight(&points.upper).lower;
        let may_fall_back = if self.has_curve() { least_weight < FAINT } else { least_weight <= 0.0 };
        if let (Method::Curve(samples), true) = (&self.method, may_fall_back) {
            // A continuous curve with no area is measured by its spikes, which no cell holds.
            if samples.is_continuous {
                return anywhere;
            }
            for point in points.lower.iter_mut().chain(&mut points.upper) {
                point.weight = Interval::new(0.0, if point.weight.upper > 0.0 { 1.0 } else { 0.0 });
            }
        }
        match self.result(points, firings) {
            Some(fired) if !fired.is_finite() => Outcome::UNKNOWN,
            fired => Outcome { fired, fallback: may_fall_back.then_some(self.fallback), may_be_undefined: false },
        }
    }

    /// The results that rules can give, from their ratios to a pivot. There are none unless those bound the result.
    pub fn results_by(
        &self,
        pivot: &Pivot<'_>,
        firings: &[Firing<Ratio>],
        context: &mut Context<'_>,
    ) -> Option<Interval> {
        // Such a rule can fire where the pivot is zero, and ratios say nothing of that place.
        if firings.iter().any(|firing| !firing.strength.upper.ratio.is_finite()) {
            return None;
        }
        let mut points = self.points(pivot, firings, |degree| degree.ratio, context)?;
        for (lower, upper) in points.lower.iter_mut().zip(&points.upper) {
            lower.weight = lower.weight.join(upper.weight, lesser);
        }
        let total = defuzzify::total_weight(&points.upper);
        let is_usable = total.lower > 0.0 && total.is_finite();
        is_usable.then(|| self.result(points, firings)).flatten().filter(|fired| fired.is_finite())
    }

    /// The samples or the values, each with what `weight` takes from its degree. There are none if a value may be undefined.
    fn points<A: Arithmetic>(
        &self,
        arithmetic: &A,
        firings: &[Firing<A::Degree>],
        weight: impl Fn(A::Degree) -> Interval,
        context: &mut Context<'_>,
    ) -> Option<Band<Vec<Point>>> {
        let mut points = Band { lower: Vec::new(), upper: Vec::new() };
        match &self.method {
            Method::Curve(samples) => {
                let places = &samples.places[samples.stretch(firings)];
                let mut at = |bound| {
                    let heights = samples.aggregate(arithmetic, firings, bound, context.work);
                    places.iter().zip(heights).map(|(&at, height)| Point { at, weight: weight(height) }).collect()
                };
                points.upper = at(Bound::Upper);
                if self.reduction.is_some() {
                    points.lower = at(Bound::Lower);
                }
            }
            Method::Values(values) => {
                *context.work += 16 * firings.len();
                for Firing { term, strength } in firings {
                    let Some(value) = &values[*term] else { continue };
                    let bounds = |value: &Value| value.bounds(A::bounds(strength.upper), context.variables);
                    let mut at = bounds(&value.upper)?;
                    if self.reduction.is_some() {
                        let other = bounds(&value.lower)?;
                        points.lower.push(Point { at: at.join(other, lesser), weight: weight(strength.lower) });
                        at = at.join(other, greater);
                    }
                    points.upper.push(Point { at, weight: weight(strength.upper) });
                }
                if self.inference.defuzzifier == Defuzzifier::ValueAverage && self.inference.aggregation != SNorm::Sum {
                    points.upper = self.merged_values(arithmetic, firings, &points.upper, weight);
                    *context.work += points.upper.len().pow(2);
                }
            }
            Method::Anywhere | Method::Faulty => return None,
        }
        Some(points)
    }

    /// The points of an average of values, in which equal values count as one.
    fn merged_values<A: Arithmetic>(
        &self,
        arithmetic: &A,
        firings: &[Firing<A::Degree>],
        points: &[Point],
        weight: impl Fn(A::Degree) -> Interval,
    ) -> Vec<Point> {
        let Method::Values(values) = &self.method else { return Vec::new() };
        let strengths = firings.iter().filter(|it| values[it.term].is_some()).map(|it| it.strength.upper);
        let mut merged: Vec<(Interval, A::Degree)> = Vec::new();
        for (point, strength) in points.iter().zip(strengths) {
            match merged.iter_mut().find(|(at, _)| at.is_point() && *at == point.at) {
                Some((_, first)) => *first = arithmetic.or(self.inference.aggregation, *first, strength),
                None => merged.push((point.at, strength)),
            }
        }
        // Values that move can meet, and one of them then has the weight of all.
        let point = |(index, &(at, strength)): (usize, &(Interval, A::Degree))| {
            let meets = |(other, (there, _)): &(usize, &(Interval, _))| {
                *other != index && there.lower <= at.upper && at.lower <= there.upper
            };
            let met = merged.iter().enumerate().filter(meets).map(|(_, &(_, other))| A::bounds(other));
            let joint =
                met.map(|other| other.including(0.0)).reduce(|a, b| arithmetic::or(self.inference.aggregation, a, b));
            let changed =
                joint.map(|joint| arithmetic.or(self.inference.aggregation, strength, arithmetic.within(joint)));
            Point { at, weight: changed.map_or(weight(strength), |it| weight(it).including(0.0)) }
        };
        merged.iter().enumerate().map(point).collect()
    }

    fn result<D>(&self, mut points: Band<Vec<Point>>, firings: &[Firing<D>]) -> Option<Interval> {
        let method = self.inference.defuzzifier;
        let widths = match &self.method {
            Method::Curve(samples) => &samples.widths[samples.stretch(firings)],
            _ => &[],
        };
        if !self.seeks_maxima() {
            for curve in [&mut points.lower, &mut points.upper] {
                curve
                    .iter_mut()
                    .zip(widths)
                    .for_each(|(point, width)| point.weight = point.weight.map(|it| it * width));
            }
        }
        let each = points.upper.iter().copied();
        match (self.reduction, method) {
            (Some(reduction), _) => {
                defuzzify::reduced(Band { lower: &points.lower, upper: &points.upper }, reduction, method.is_sum())
            }
            _ if self.seeks_maxima() => defuzzify::maxima(&points.upper, widths, method),
            _ if method.is_sum() => (!points.upper.is_empty()).then(|| defuzzify::sum(each)),
            (None, Defuzzifier::Bisector) => defuzzify::bisector(&points.upper),
            (None, _) => defuzzify::mean(each),
        }
    }
}

fn seeks_maxima(method: Defuzzifier) -> bool {
    matches!(method, Defuzzifier::MeanOfMaxima | Defuzzifier::SmallestOfMaxima | Defuzzifier::LargestOfMaxima)
}
