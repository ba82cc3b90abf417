//! How the work grows with the number of firings. Results are tested from outside the crate.

use super::*;
use crate::runtime::engine::aggregate::EVALUATIONS;
use crate::runtime::model::{Choice, Kind, Shape};

/// The shape of the set that lies a fraction `t` of the way along, when the sets are `step` apart.
type Layout = fn(f64, f64) -> Shape;

const EVEN: Layout = |t, step| Shape::new(Kind::Gaussian, &[t, step / 2.355]);

const LAYOUTS: [(&str, Layout); 9] = [
    ("even", EVEN),
    ("wide", |t, _| Shape::new(Kind::Gaussian, &[t, 0.3])),
    ("nested", |t, _| Shape::new(Kind::Gaussian, &[0.4, 0.02 + 0.3 * t])),
    ("coincident", |_, _| Shape::new(Kind::Gaussian, &[0.4, 0.1])),
    ("heavy tails", |t, step| Shape::new(Kind::Bell, &[t, step / 2.0, 1.0])),
    ("crossing sigmoids", |t, _| Shape::new(Kind::Sigmoid, &[1.0 - t, 80.0 * t - 41.0])),
    ("even triangles", |t, step| Shape::new(Kind::Triangle, &[t - step, t, t + step])),
    ("wide triangles", |t, _| Shape::new(Kind::Triangle, &[t - 0.77, t, t + 0.61])),
    ("singletons", |t, _| Shape::new(Kind::Singleton, &[t, 0.0])),
];

/// The strength of the rule at an index.
type Strengths = fn(usize) -> f64;

const STRENGTHS: [(&str, Strengths); 4] = [
    ("varied", |index| 0.05 + 0.9 * (0.618034 * (index + 1) as f64).fract()),
    ("equal", |_| 0.7),
    ("falling away", |index| (-0.5 * (index as f64 - 3.2).powi(2)).exp().max(1e-300)),
    ("weak", |index| 0.002 * (0.618034 * (index + 1) as f64).fract()),
];

const METHODS: [Defuzzifier; 3] = [Defuzzifier::Centroid, Defuzzifier::Bisector, Defuzzifier::MeanOfMaxima];

#[derive(Clone, Copy)]
struct Case {
    layout: Layout,
    strengths: Strengths,
    implication: Implication,
    aggregation: SNorm,
    defuzzifier: Defuzzifier,
}

impl Case {
    /// How many times one result evaluates a set, when `sets` sets all fire.
    fn work(self, sets: usize) -> f64 {
        let step = 1.0 / (sets - 1) as f64;
        let term = |index| TermCurve {
            function: (self.layout)(index as f64 * step, step).into(),
            ceiling: None,
            hedges: Vec::new(),
            implication: self.implication,
        };
        let terms: Vec<TermCurve> = (0..sets).map(term).collect();
        let firings: Vec<Firing> = (0..sets).map(|term| Firing { term, strength: (self.strengths)(term) }).collect();
        let (exact, aggregation) = (Exact::new(&terms, Range::UNIT), self.aggregation);
        EVALUATIONS.set(0);
        let aggregate = Aggregate { terms: &terms, firings: &firings, aggregation };
        assert!(exact.defuzzify(aggregate, self.defuzzifier, &mut Workspace::default()).is_some());
        EVALUATIONS.get() as f64
    }
}

/// Each case of these layouts, strengths and aggregations, with its name.
fn cases(layouts: &[(&str, Layout)], spreads: &[(&str, Strengths)], aggregations: &[SNorm]) -> Vec<(String, Case)> {
    let mut cases = Vec::new();
    for (&(name, layout), &(spread, strengths)) in layouts.iter().flat_map(|a| spreads.iter().map(move |b| (a, b))) {
        for (&aggregation, defuzzifier) in aggregations.iter().flat_map(|a| METHODS.map(|b| (a, b))) {
            for implication in [Implication::Clip, Implication::Scale] {
                let name = format!("{name}, {spread}, {implication:?}, {aggregation:?}, {defuzzifier:?}");
                cases.push((name, Case { layout, strengths, implication, aggregation, defuzzifier }));
            }
        }
    }
    cases
}

#[test]
fn ten_times_the_even_gaussians_take_at_most_fifteen_times_the_work() {
    let cases = cases(&[("even", EVEN)], &STRENGTHS[..3], &[SNorm::Maximum, SNorm::Sum, SNorm::ProbabilisticSum]);
    for (name, case) in cases.into_iter().filter(|(_, case)| case.defuzzifier != Defuzzifier::MeanOfMaxima) {
        let growth = case.work(70) / case.work(7);
        assert!(growth <= 15.0, "{name}: {growth}");
    }
}

#[test]
fn no_layout_makes_the_work_grow_with_the_square_of_the_sets() {
    let all = cases(&LAYOUTS, &STRENGTHS, SNorm::ALL);
    // Every seventh case tries each layout with each setting, at a fraction of the time.
    let too_steep = all.into_iter().step_by(7).filter_map(|(name, case)| {
        // Forty sets can cost next to nothing, as when they are clipped to one plateau.
        let growth = case.work(160) / case.work(40).max(40.0 * 200.0);
        // Plateaus that cover most of the range at forty sets make the first step steep. A square would stay so.
        let growth = if growth > 10.0 { case.work(640) / case.work(160) } else { growth };
        (growth > 10.0).then(|| format!("{name}: {growth}"))
    });
    assert_eq!(Vec::from_iter(too_steep), [""; 0], "the square would be 16");
}
