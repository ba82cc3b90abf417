//! What a defuzzifier worked on in a traced evaluation, for setting its sums out.

use super::aggregate::Firing;
use super::exact::{Strip, Workspace};
use super::output::Defuzzification;
use super::{Engine, Trace};
use crate::runtime::model::{Bound, Defuzzifier, Interval, Range};

/// The aggregated curve at one of an output's samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub x: f64,
    /// How much the sample counts, which is 1 where the samples are evenly spaced.
    pub width: f64,
    /// The curve's height, whose ends are equal unless the output is type-2.
    pub height: Interval,
}

#[doc(hidden)]
impl Engine {
    /// How many curves an output's aggregate is made of, which is the work of finding its height at one point.
    pub fn firing_count(&self, trace: &Trace, output: usize) -> usize {
        trace.outputs[output].firings.len()
    }

    /// Each sample of an output that is defuzzified from samples. The heights are worked out as they are asked for.
    pub fn samples(&self, trace: &Trace, index: usize, range: Range) -> impl ExactSizeIterator<Item = Sample> {
        let output = &self.outputs[index];
        let places: Vec<(f64, f64)> = match &output.fitted {
            Some(fitted) => fitted.samples().collect(),
            None => output.inference.sampling.or_automatic().points(range).map(|x| (x, 1.0)).collect(),
        };
        places.into_iter().map(move |(x, width)| {
            let upper = self.aggregated(trace, index, x);
            Sample {
                x,
                width,
                height: Interval { lower: self.lower_aggregated(trace, index, x).unwrap_or(upper), upper },
            }
        })
    }

    /// Whether an output is defuzzified from its continuous curve.
    pub fn is_exact(&self, output: usize) -> bool {
        matches!(self.outputs[output].method, Defuzzification::Exact(_))
    }

    /// The pieces of an exact output's curve.
    pub fn strips(&self, trace: &Trace, index: usize) -> Vec<Strip> {
        let output = &self.outputs[index];
        let Defuzzification::Exact(exact) = &output.method else { return Vec::new() };
        exact.strips(output.aggregate(&trace.outputs[index].firings))
    }

    /// The first and the last point at which an exact output's curve is highest.
    pub fn outermost_maxima(&self, trace: &Trace, index: usize) -> Option<[f64; 2]> {
        let output = &self.outputs[index];
        let Defuzzification::Exact(exact) = &output.method else { return None };
        let end = |method| {
            exact.defuzzify(output.aggregate(&trace.outputs[index].firings), method, &mut Workspace::default())
        };
        Some([end(Defuzzifier::SmallestOfMaxima)?, end(Defuzzifier::LargestOfMaxima)?])
    }

    /// The value that a term of a weighted output stands for at this strength, by its lower or its upper function.
    pub fn term_value(&self, trace: &Trace, index: usize, term: usize, strength: f64, bound: Bound) -> Option<f64> {
        let output = &self.outputs[index];
        let lower = self.type_2.as_ref().and_then(|it| it.outputs[index].as_ref()).filter(|_| bound == Bound::Lower);
        let (method, terms) = lower.map_or((&output.method, &output.terms), |lower| (&lower.method, &lower.terms));
        let Defuzzification::Weighted(weighted) = method else { return None };
        weighted.value(terms, &Firing { term, strength }, trace.values())
    }
}
