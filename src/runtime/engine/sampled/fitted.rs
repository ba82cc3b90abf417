//! Samples that are fitted to an output's sets, where even ones would miss or misweigh a set.
//!
//! The range is cut at the even samples, at every set's corners, and finely across each narrow set.
//! A sample lies in the middle of each cell, and counts by the cell's width. All of this is settled
//! when the engine is compiled, so evaluating is the same work as with even samples.

use crate::runtime::engine::aggregate::TermCurve;
use crate::runtime::model::{Defuzzifier, Inference, Range};

/// Even samples measure a term that is this many of their steps wide well enough, whatever its shape.
const SAFE_STEPS: f64 = 20.0;
/// A term is narrow if its width is under this share of the range.
const NARROW_SHARE: f64 = 0.04;
/// The share of its area or height by which even samples may be wrong about a narrow term.
const NARROW_ERROR: f64 = 0.05;
/// The share by which even samples may be wrong about a wide term. Only very few samples can be.
const WIDE_ERROR: f64 = 1.0 / 3.0;
/// The steps that a term which is not narrow needs to stay within [`WIDE_ERROR`], whatever its shape.
const WIDE_STEPS: f64 = 8.0;
/// The shares of its height at which a term is clipped to see how well it is measured.
const TRIAL_LEVELS: [f64; 3] = [1.0, 0.5, 0.1];
/// Roughly how many cells cover a term that even samples get wrong.
const CELLS_PER_TERM: usize = 96;
/// Where the terms are very many, each gets fewer cells, to keep terms times cells near this.
const TABLE_BUDGET: usize = 4_000_000;
/// A corner is sampled only so that a peak can be the maximum. It counts by this share of the finest cell.
const CORNER_WIDTH: f64 = 1e-6;

/// Unevenly spaced samples of one output.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The points in rising order, without those where every term is zero.
    pub xs: Vec<f64>,
    /// How much of the range each point stands for, in steps of the even samples.
    pub widths: Vec<f64>,
    /// The indices of the terms that even samples get wrong.
    pub missed: Vec<usize>,
}

/// The even samples, with both ends of the range among them.
#[derive(Clone, Copy)]
struct Even {
    range: Range,
    steps: usize,
}

/// Where a term lies within the range, and how large it is.
struct Survey<'a> {
    term: &'a TermCurve,
    knots: Vec<f64>,
    height: f64,
    /// The term's area over its height, not counting spikes.
    width: f64,
    /// The stretch outside which the term is zero.
    support: Option<Range>,
    /// The points at which the term is higher than on either side, as a singleton is.
    spikes: Vec<f64>,
}

impl Fitted {
    /// Fits samples to the terms, unless the even samples of `inference` measure them all well.
    pub fn of<'a>(terms: impl Iterator<Item = &'a TermCurve>, range: Range, inference: Inference) -> Option<Self> {
        let even = Even { range, steps: inference.sampling.count - 1 };
        let seeks_maxima = !matches!(inference.defuzzifier, Defuzzifier::Centroid | Defuzzifier::Bisector);
        let surveys: Vec<Survey<'_>> = terms.map(|term| Survey::of(term, range)).collect();
        let missed: Vec<usize> = (0..surveys.len()).filter(|&at| surveys[at].is_missed(even, seeks_maxima)).collect();
        if missed.is_empty() {
            return None;
        }

        let narrow: Vec<&Survey<'_>> = surveys.iter().filter(|it| it.width < SAFE_STEPS * even.step()).collect();
        let cells_each = CELLS_PER_TERM.min(TABLE_BUDGET / (surveys.len() * narrow.len()).max(1));
        let mut corners: Vec<f64> = surveys.iter().flat_map(|it| it.term.corners(range)).collect();
        let mut edges: Vec<f64> = (0..=even.steps).map(|index| even.point(index)).collect();
        edges.extend(narrow.iter().flat_map(|it| it.cells(cells_each)).flat_map(|cell| [cell.min, cell.max]));
        edges.extend(&corners);

        // A spike has no area, so it is given one sample's, as it has where it lies on an even sample.
        let widths = surveys.iter().map(|it| it.width).filter(|&width| width > 0.0);
        let finest = widths.fold(even.step(), |finest, width| finest.min(width / WIDE_STEPS));
        let mut spikes: Vec<f64> = surveys.iter().flat_map(|it| &it.spikes).copied().collect();
        sort(&mut spikes);
        let (points, point_width, reach) = if seeks_maxima {
            corners.extend([range.min, range.max]);
            sort(&mut corners);
            (corners, finest * CORNER_WIDTH, 0.0)
        } else {
            edges.extend(spikes.iter().flat_map(|x| [x - finest / 2.0, x + finest / 2.0]).map(|x| range.clamp(x)));
            (spikes, finest, finest / 2.0)
        };
        sort(&mut edges);
        let is_a_points =
            |x: f64| points.get(points.partition_point(|&it| it < x - reach)).is_some_and(|&it| it <= x + reach);
        let cells = edges.windows(2).map(|pair| (pair[0].midpoint(pair[1]), pair[1] - pair[0]));
        let mut samples: Vec<(f64, f64)> =
            cells.filter(|&(x, _)| !is_a_points(x)).chain(points.iter().map(|&x| (x, point_width))).collect();
        samples.retain(|&(x, _)| surveys.iter().any(|it| it.may_reach(x)));
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (xs, widths) = samples.into_iter().map(|(x, width)| (x, width / even.step())).unzip();
        Some(Self { xs, widths, missed })
    }

    /// Each point with its width.
    pub fn samples(&self) -> impl Iterator<Item = (f64, f64)> {
        self.xs.iter().copied().zip(self.widths.iter().copied())
    }
}

impl Even {
    fn step(self) -> f64 {
        self.range.span() / self.steps as f64
    }

    /// The sample at `index`, exactly as [`Sampling::points`](crate::runtime::model::Sampling::points) gives it.
    fn point(self, index: usize) -> f64 {
        let Self { range, steps } = self;
        if index >= steps { range.max } else { range.min + range.span() * index as f64 / steps as f64 }
    }

    /// The samples within a stretch, and the nearest on each side of it.
    fn around(self, stretch: Range) -> impl Iterator<Item = f64> {
        let below = |x: f64| ((x - self.range.min) / self.step()) as usize;
        (below(stretch.min).min(self.steps - 1)..=(below(stretch.max) + 1).min(self.steps))
            .map(move |at| self.point(at))
    }
}

impl<'a> Survey<'a> {
    fn of(term: &'a TermCurve, range: Range) -> Self {
        let knots = term.function.knots(range);
        let (mut area, mut height, mut support) = (0.0, 0.0f64, None::<Range>);
        for pair in knots.windows(2) {
            let degree = term.degree(pair[0].midpoint(pair[1]));
            area += degree * (pair[1] - pair[0]);
            height = height.max(degree);
            // A smooth curve's tail may end before the middle of a long stretch.
            if degree > 0.0 || !term.function.is_straight() {
                support = Some(Range::new(support.map_or(pair[0], |it| it.min), pair[1]));
            }
        }
        let mut spikes = Vec::new();
        for x in term.corners(range).chain([range.min, range.max]) {
            let degree = term.degree(x);
            let stands_above = |side: f64| !range.contains(side) || degree > term.degree(side) + 1e-3;
            spikes.extend((stands_above(x.next_down()) && stands_above(x.next_up())).then_some(x));
            height = height.max(degree);
        }
        Self { term, knots, height, width: if area > 0.0 { area / height } else { 0.0 }, support, spikes }
    }

    fn may_reach(&self, x: f64) -> bool {
        self.support.is_some_and(|support| support.contains(x)) || self.spikes.contains(&x)
    }

    /// About `count` cells that cover where the term is not negligible, each within two knots.
    fn cells(&self, count: usize) -> impl Iterator<Item = Range> {
        let parts = (count / self.knots.len()).clamp(1, 16);
        let stretches = self.knots.windows(2).map(|pair| Range::new(pair[0], pair[1]));
        let counts = |stretch: &Range| {
            let probes = [1e-6, 0.5, 1.0 - 1e-6].map(|share| self.term.degree(stretch.at(share)));
            probes.into_iter().any(|degree| degree > self.height * 1e-7)
        };
        stretches.filter(counts).flat_map(move |stretch| {
            let edge = move |at: usize| if at == parts { stretch.max } else { stretch.at(at as f64 / parts as f64) };
            (0..parts).map(move |at| Range::new(edge(at), edge(at + 1)))
        })
    }

    fn is_missed(&self, even: Even, seeks_maxima: bool) -> bool {
        let (term, is_narrow) = (self.term, self.width < NARROW_SHARE * even.range.span());
        let (error, safe_steps) = if is_narrow { (NARROW_ERROR, SAFE_STEPS) } else { (WIDE_ERROR, WIDE_STEPS) };
        let loses_top = |x: f64| {
            even.around(Range::new(x, x)).all(|sample| term.degree(sample) < term.degree(x) - error * self.height)
        };
        if self.spikes.iter().copied().any(loses_top) || (seeks_maxima && term.corners(even.range).any(loses_top)) {
            return true;
        }
        if self.width == 0.0 || self.width >= safe_steps * even.step() {
            return false;
        }
        let cells: Vec<Range> = self.cells(CELLS_PER_TERM).collect();
        let Some(reach) = Range::spanning(cells.iter().flat_map(|cell| [cell.min, cell.max])) else { return false };
        let real: Vec<(f64, f64)> = cells.iter().map(|cell| (cell.span(), term.degree(cell.middle()))).collect();
        let sampled: Vec<(f64, f64)> = even.around(reach).map(|x| (even.step(), term.degree(x))).collect();
        TRIAL_LEVELS.into_iter().any(|level| {
            let area = |strips: &[(f64, f64)]| strips.iter().map(|(width, y)| width * y.min(level * self.height)).sum();
            let (real, sampled): (f64, f64) = (area(&real), area(&sampled));
            (sampled - real).abs() > error * real
        })
    }
}

fn sort(points: &mut Vec<f64>) {
    points.sort_by(f64::total_cmp);
    points.dedup();
}
