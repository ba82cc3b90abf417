//! Refines each kind of model, and chooses among them.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::dynamics::Dynamics;
use super::projection::{Beginning, Guess, Solution};
use super::scan::View;
use super::{Model, ModelKind, Series, residuals};
use crate::runtime::model::{Choice, Range, math, number};
use crate::tools::numerics::least_squares::{NormalEquations, Solver, Unknown};
use crate::tools::progress::Progress;

/// The χ² that another parameter must gain. It is high because a fit hides some of the slow noise from its misses.
const EVIDENCE: f64 = 12.0;
/// The share of the mean square that another parameter must remove, however many rows there are.
const MIN_GAIN: f64 = 0.03;
/// Two models are not about as good if their outputs ever differ by this share of the range.
const PLAIN_DIFFERENCE: f64 = 0.02;
/// A miss below this share of the output's range is as good as none.
const NEGLIGIBLE_MISS: f64 = 3e-4;
/// A long log is searched on about so many of its outputs. Only the models whose costs there are within `CONTENDING`
/// of the least are then refined on all.
const SAMPLED_ROWS: usize = 1000;
const CONTENDING: f64 = 0.15;
/// With fewer rows than this, the plant is taken to begin at rest.
const MIN_ROWS_IN_MOTION: usize = 16;
/// The significant digits of a model's numbers.
const DIGITS: usize = 4;
/// An integrator is told from a slow plant if the log rules out a time constant of so many times its longest step.
pub const SLOW_LAG: f64 = 10.0;

/// How far a model's numbers may be off, as half the width of a 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Uncertainty {
    /// The uncertainty of the gain, as a share of it.
    pub gain: f64,
    /// The uncertainty of the sum of the time constants, as a share of it.
    pub time_constant: f64,
    /// The uncertainty of the dead time in seconds.
    pub delay: f64,
}

/// How far a model is refined.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// A few careful steps, which show how promising a rough start is.
    Trial,
    /// Steps from near the minimum, until they gain nothing that matters.
    Finish,
}

/// A refined model.
#[derive(Clone)]
struct Candidate {
    guess: Guess,
    beginning: Beginning,
    solution: Solution,
}

/// The model that was chosen.
pub struct Found {
    /// The model's dynamics and dead time.
    pub guess: Guess,
    /// What the plant was doing as the log began.
    pub beginning: Beginning,
    /// The model's gain and its misses.
    pub solution: Solution,
    /// How well the log determines the model.
    pub uncertainty: Uncertainty,
    /// Whether the model integrates, and one that settles slowly would fit as well.
    pub may_settle: bool,
    /// The variance that white noise would need to mislead a fit as much as the misses do.
    variance: f64,
}

/// The search for one kind of model, with one beginning. Its position is the dead time, and then the logarithms of the
/// lag and the damping if the kind has them.
struct Search<'a> {
    series: &'a Series,
    beginning: Beginning,
    delays: Range,
    lags: Range,
    progress: &'a Progress,
}

/// The simplest model that is about as good as any, unless `progress` is cancelled.
pub fn best(series: &Series, kind: Option<ModelKind>, progress: &Progress) -> Option<Found> {
    let (kinds, views) = (kind.as_ref().map_or(ModelKind::ALL, std::slice::from_ref), View::all(series));
    progress.expect(kinds.len());
    let sample = series.sampled(SAMPLED_ROWS);
    let of_kind = |&kind: &ModelKind| {
        let found = candidates(sample.as_ref().unwrap_or(series), &views, kind, progress);
        progress.advance();
        found
    };
    let mut ranking = ranked(series, kinds.par_iter().flat_map_iter(of_kind).collect());
    if sample.is_some() {
        let least = ranking.first()?.0;
        let on_all_rows = |(_, candidate): (f64, Candidate)| {
            let search = Search::new(series, candidate.beginning, progress);
            search.refine(search.start_at(candidate.guess), Effort::Finish)
        };
        ranking.retain(|(cost, _)| *cost < least + CONTENDING);
        ranking = ranked(series, ranking.into_par_iter().map(on_all_rows).collect());
    }
    let chosen = choose(series, ranking)?;
    let found = Search::new(series, chosen.beginning, progress).finish(chosen);
    (!progress.is_cancelled()).then_some(found)
}

/// The candidates with their costs, the least first.
fn ranked(series: &Series, candidates: Vec<Candidate>) -> Vec<(f64, Candidate)> {
    let price = price_of_evidence(candidates.iter()).max(MIN_GAIN);
    let mut ranking = Vec::from_iter(candidates.into_iter().map(|it| (it.cost(series, price), it)));
    ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranking
}

/// What a parameter must take off the logarithm of the mean square, for that to be more than chance.
fn price_of_evidence<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> f64 {
    let closest = candidates.min_by(|a, b| a.solution.squares.total_cmp(&b.solution.squares));
    closest.map_or(0.0, |it| EVIDENCE / residuals::independent_rows(&it.solution.misses))
}

/// The first of the ranking, unless the evidence is for a model whose curve is plainly another. In a long log, a short
/// response counts for little in the mean square.
fn choose(series: &Series, ranking: Vec<(f64, Candidate)>) -> Option<Candidate> {
    let (first, candidates) = (&ranking.first()?.1, ranking.iter().map(|(_, candidate)| candidate));
    let (price, plain) = (price_of_evidence(candidates.clone()), PLAIN_DIFFERENCE * series.output.range.span());
    let likeliest = candidates.min_by(|a, b| a.cost(series, price).total_cmp(&b.cost(series, price)))?;
    let differs = first.solution.misses.iter().zip(&likeliest.solution.misses).any(|(a, b)| (a - b).abs() > plain);
    Some(if differs { likeliest } else { first }.clone())
}

/// The best model of a kind for each beginning that is worth trying.
fn candidates(series: &Series, views: &[View], kind: ModelKind, progress: &Progress) -> Vec<Candidate> {
    let mut starts: Vec<Guess> = views.iter().flat_map(|view| view.best(kind)).flatten().map(|it| it.guess).collect();
    starts.push(Guess { dynamics: Dynamics { kind, lag: series.duration() / 10.0, damping: 1.0 }, delay: 0.0 });
    starts.dedup();
    let from = |beginning: Beginning, starts: &[Guess]| Search::new(series, beginning, progress).best_from(starts);
    let Some(at_rest) = from(Beginning::AtRest, &starts) else { return Vec::new() };
    starts.push(at_rest.guess);
    let is_better = |moving: &Candidate| moving.solution.squares < (1.0 - MIN_GAIN) * at_rest.solution.squares;
    let moving = (series.times.len() >= MIN_ROWS_IN_MOTION).then(|| from(Beginning::Moving, &starts)).flatten();
    let Some(moving) = moving.filter(is_better) else { return vec![at_rest] };
    let stepped = from(Beginning::Stepped, &[at_rest.guess, moving.guess]);
    [at_rest, moving].into_iter().chain(stepped).collect()
}

impl Candidate {
    /// How many numbers were fitted. An overshoot and a beginning in motion count for a little more, so that noise does
    /// not invent them.
    fn complexity(&self) -> f64 {
        let kind = self.guess.dynamics.kind;
        let (overshoots, is_in_motion) = (kind == ModelKind::Underdamped, self.beginning != Beginning::AtRest);
        (self.solution.unknowns + dimensions(kind)) as f64 + 0.4 * f64::from(overshoots) + 0.7 * f64::from(is_in_motion)
    }

    /// The logarithm of the mean square, and a `price` for each parameter.
    fn cost(&self, series: &Series, price: f64) -> f64 {
        let floor = (NEGLIGIBLE_MISS * series.output.range.span()).powi(2);
        math::ln(self.solution.mean_square() + floor) + price * self.complexity()
    }

    fn variance(&self) -> f64 {
        let (rows, misses) = (self.solution.misses.len() as f64, &self.solution.misses);
        self.solution.squares / residuals::independent_rows(misses) * rows / (rows - self.complexity()).max(1.0)
    }
}

fn dimensions(kind: ModelKind) -> usize {
    match kind {
        ModelKind::Integrator => 1,
        ModelKind::FirstOrder | ModelKind::IntegratorWithLag => 2,
        ModelKind::SecondOrder | ModelKind::Underdamped => 3,
    }
}

fn guess_at(kind: ModelKind, position: &[f64]) -> Guess {
    let [lag, damping] = [1, 2].map(|at| position.get(at).map_or(1.0, |&logarithm| math::exp(logarithm)));
    Guess { dynamics: Dynamics { kind, lag, damping }, delay: position[0] }
}

impl<'a> Search<'a> {
    fn new(series: &'a Series, beginning: Beginning, progress: &'a Progress) -> Self {
        let longest = 0.9 * (series.duration() - series.first_move()).max(0.0);
        // With a longer dead time, the step before the log could take the place of the one that the log shows.
        let longest = if beginning == Beginning::Stepped { longest.min(series.last_move()) } else { longest };
        let lags = Range::new(series.row_step / 20.0, 100.0 * series.duration());
        Self { series, beginning, delays: Range::new(0.0, longest), lags, progress }
    }

    fn candidate(&self, guess: Guess) -> Candidate {
        Candidate { guess, beginning: self.beginning, solution: Solution::of(self.series, guess, self.beginning) }
    }

    fn unknowns(&self, guess: Guess) -> Vec<Unknown> {
        let Dynamics { kind, lag, damping } = guess.dynamics;
        let logarithm = |value: f64, range: Range| {
            let bounds = Range::new(math::ln(range.min), math::ln(range.max));
            Unknown { start: bounds.clamp(math::ln(value)), spread: 5.0, bounds }
        };
        let duration = self.series.duration();
        let pace = if kind == ModelKind::Integrator { duration } else { lag.clamp(self.series.row_step, duration) };
        let dampings = if kind == ModelKind::Underdamped { Range::new(0.005, 1.0) } else { Range::new(1.0, 100.0) };
        let delay = Unknown { start: self.delays.clamp(guess.delay), spread: 5.0 * pace, bounds: self.delays };
        [delay, logarithm(lag, self.lags), logarithm(damping, dampings)][..dimensions(kind)].to_vec()
    }

    /// The model at the nearest point to `guess` within the bounds.
    fn start_at(&self, guess: Guess) -> Candidate {
        let position = Vec::from_iter(self.unknowns(guess).iter().map(|unknown| unknown.start));
        self.candidate(guess_at(guess.dynamics.kind, &position))
    }

    /// Tries the two best of some starts, and refines the better.
    fn best_from(&self, starts: &[Guess]) -> Option<Candidate> {
        let by_squares = |a: &Candidate, b: &Candidate| a.solution.squares.total_cmp(&b.solution.squares);
        let mut best: Vec<Candidate> = Vec::new();
        for &guess in starts.iter().filter(|_| !self.progress.is_cancelled()) {
            best.push(self.start_at(guess));
            best.sort_by(by_squares);
            best.dedup_by_key(|it| it.guess);
            best.truncate(2);
        }
        // Starts that are nearly alike lead to the same minimum.
        best.dedup_by(|second, first| (second.guess.delay - first.guess.delay).abs() < 0.2 * first.guess.dynamics.lag);
        let better = best.into_iter().map(|start| self.refine(start, Effort::Trial)).min_by(by_squares)?;
        Some(self.refine(better, Effort::Finish))
    }

    fn refine(&self, mut best: Candidate, effort: Effort) -> Candidate {
        let (kind, rows) = (best.guess.dynamics.kind, self.series.times.len());
        let floor = (1e-6 * self.series.output.range.span()).powi(2);
        let solver = Solver::new(self.unknowns(best.guess), rows, best.solution.squares, floor);
        let (mut solver, max_steps) = if effort == Effort::Trial { (solver, 4) } else { (solver.starting_near(), 30) };
        for _ in (0..max_steps).take_while(|_| !self.progress.is_cancelled()) {
            let (slopes, _) = self.slopes(&best, solver.position());
            let measure = |position: &[f64]| {
                let moved = self.candidate(guess_at(kind, position));
                Some((moved.solution.squares, moved))
            };
            let Some(moved) = solver.step(&NormalEquations::of(&slopes, &best.solution.misses), measure) else { break };
            let gained = best.solution.squares - moved.solution.squares;
            best = moved;
            if effort == Effort::Finish
                && gained < (best.solution.mean_square() + floor) * (3e-5 * rows as f64).max(0.02)
            {
                break;
            }
        }
        best
    }

    /// The derivatives of the misses and of the gain by each part of the position, which is that of `here`.
    fn slopes(&self, here: &Candidate, position: &[f64]) -> (Vec<Vec<f64>>, Vec<f64>) {
        let slope = |at: usize| {
            let (mut moved, by) = (position.to_vec(), if at == 0 { 1e-3 * self.series.row_step } else { 1e-5 });
            moved[at] += by;
            let there = self.candidate(guess_at(here.guess.dynamics.kind, &moved)).solution;
            let misses = there.misses.iter().zip(&here.solution.misses).map(|(there, here)| (there - here) / by);
            (misses.collect(), (there.gain - here.solution.gain) / by)
        };
        (0..position.len()).map(slope).unzip()
    }

    fn uncertainty(&self, candidate: &Candidate) -> Uncertainty {
        let (unknowns, solution) = (self.unknowns(candidate.guess), &candidate.solution);
        let (slopes, gain_slopes) = self.slopes(candidate, &Vec::from_iter(unknowns.iter().map(|it| it.start)));
        let (variance, count) = (candidate.variance().max(f64::MIN_POSITIVE.sqrt()), unknowns.len());
        // All is measured in spreads, and what the log says nothing about is uncertain by one of them.
        let spreads = DMatrix::from_diagonal(&DVector::from_iterator(count, unknowns.iter().map(|it| it.spread)));
        let information = &spreads * NormalEquations::of(&slopes, &solution.misses).matrix * &spreads / variance;
        let inverse = (information + DMatrix::identity(count, count)).cholesky().map(|factors| factors.inverse());
        let covariance = &spreads * inverse.unwrap_or_else(|| DMatrix::identity(count, count)) * &spreads;
        let gain_slopes = DVector::from_vec(gain_slopes) / solution.gain;
        let of_gain = variance / solution.explained + gain_slopes.dot(&(&covariance * &gain_slopes));
        let margin = |variance: f64| if variance.is_nan() { f64::INFINITY } else { 2.0 * variance.abs().sqrt() };
        Uncertainty {
            gain: margin(of_gain),
            time_constant: covariance.get((1, 1)).copied().map_or(0.0, margin),
            delay: margin(covariance[(0, 0)]),
        }
    }

    /// Drops a dead time that is only noise, and rounds the model as it will be written.
    fn finish(mut self, mut chosen: Candidate) -> Found {
        let (uncertainty, row_step) = (self.uncertainty(&chosen), self.series.row_step);
        if chosen.guess.delay < uncertainty.delay.clamp(0.01 * row_step, row_step) {
            self.delays.max = 0.0;
            chosen = self.refine(self.start_at(chosen.guess), Effort::Finish);
        }
        let Guess { dynamics: Dynamics { kind, lag, damping }, delay } = chosen.guess;
        let [lag, damping, delay] = [lag, damping, delay].map(|value| number::significant(value, DIGITS + 1));
        let chosen = self.candidate(Guess { dynamics: Dynamics { kind, lag, damping }, delay });
        let (variance, may_settle) = (chosen.variance(), kind.integrates() && self.may_settle(&chosen));
        let Candidate { guess, beginning, solution } = chosen;
        Found { guess, beginning, solution, uncertainty, may_settle, variance }
    }

    /// Whether a very long time constant in the place of a model's integrator fits about as well.
    fn may_settle(&self, integrator: &Candidate) -> bool {
        let (slow, own) = (SLOW_LAG * self.series.longest_hold(), integrator.guess.dynamics);
        let dynamics = match own.kind {
            ModelKind::Integrator => Dynamics { kind: ModelKind::FirstOrder, lag: slow, damping: 1.0 },
            _ => {
                let lag = slow + own.lag;
                Dynamics { kind: ModelKind::SecondOrder, lag, damping: lag / (2.0 * (slow * own.lag).sqrt()) }
            }
        };
        let lags = Range::new(dynamics.lag, dynamics.lag);
        let search = Self { lags, ..Self::new(self.series, self.beginning, self.progress) };
        let settling = search.refine(search.start_at(Guess { dynamics, ..integrator.guess }), Effort::Trial);
        settling.solution.squares - integrator.solution.squares < 4.0 * integrator.variance()
    }
}

impl Found {
    pub fn model(&self) -> Model {
        let (dynamics, rounded) = (self.guess.dynamics, |value: f64| number::significant(value, DIGITS));
        Model {
            kind: dynamics.kind,
            gain: rounded(self.solution.gain),
            time_constants: dynamics.time_constants().into_iter().map(rounded).collect(),
            damping: (dynamics.kind == ModelKind::Underdamped).then(|| rounded(dynamics.damping)),
            delay: rounded(self.guess.delay),
        }
    }

    /// Whether the input explains more of the output than the best of many dead times would by chance.
    pub fn is_input_felt(&self) -> bool {
        self.solution.explained > 20.0 * self.variance
    }

    /// The share of the output's variance that the input does not explain, beyond what the beginning does.
    pub fn unexplained(&self) -> f64 {
        self.solution.squares / (self.solution.squares + self.solution.explained)
    }

    /// An input and an output at which the model rests, as near as may be to where the log begins.
    pub fn operating_point(&self, series: &Series) -> (f64, f64) {
        let (solution, first, range) = (&self.solution, series.first_input, series.input.range);
        let before = Some(first - (solution.first_step + solution.drift) / solution.gain).filter(|it| it.is_finite());
        let before = before.unwrap_or(first);
        if self.guess.dynamics.kind.integrates() {
            return (before, series.outputs[0] + solution.misses[0]);
        }
        // An estimate near 0, or a little beyond the input's range, most likely means a drive that was off or at its end.
        let is_near = |round: &f64| (round - before).abs() < 0.03 * range.span();
        let before = [0.0, range.clamp(before)].into_iter().find(is_near).unwrap_or(before);
        let input = if self.beginning == Beginning::Stepped { before } else { first };
        (input, solution.offset + solution.first_step + solution.gain * (input - first))
    }
}
