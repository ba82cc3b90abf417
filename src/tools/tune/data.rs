//! The objective of matching a table's expected outputs.

use rand::seq::SliceRandom;

use super::{Budget, Candidate, Objective, Scope, SearchMethod, Structure, Trial};
use crate::runtime::design::Design;
use crate::runtime::model::{self, System, name};
use crate::runtime::project::Chain;
use crate::tools::data::Data;
use crate::tools::numerics::statistics;
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

/// One row in so many is held back.
const HELD_BACK: usize = 4;
const MIN_ROWS: usize = 8;
/// The most rows to train on. More would slow the search and teach it little.
const MAX_TRAINING_ROWS: usize = 2000;

pub struct DataObjective {
    /// How to search: least squares for Takagi-Sugeno systems, and the swarm for others.
    pub method: SearchMethod,
    training: Cases,
    held_out: Cases,
    /// Each output's range, in which its misses are measured so that all outputs weigh the same.
    spans: Vec<f64>,
    /// The name and span of the output with expected values, if there is only one.
    only: Option<(String, f64)>,
    /// The chain's outputs that have a column, unless a controller lies between them and the table.
    outputs: Option<Vec<usize>>,
}

/// Some of a table's rows, on which a candidate is scored.
struct Cases {
    /// The rows that are run. Where they are consecutive updates, that is all of them up to the last that is scored.
    data: Data,
    /// The indices in `data` of the rows that are scored.
    scored: Vec<usize>,
}

impl Cases {
    /// At most `most` of some rows, which are at least one. Of consecutive updates, the earliest are taken.
    fn of(data: &Data, rows: &[usize], most: usize, are_updates: bool) -> Self {
        let mut rows = rows.to_vec();
        if are_updates {
            rows.sort_unstable();
        }
        rows.truncate(most);
        match rows.last().filter(|_| are_updates) {
            Some(&last) => Self { data: data.select(&Vec::from_iter(0..=last)), scored: rows },
            None => Self { data: data.select(&rows), scored: (0..rows.len()).collect() },
        }
    }

    /// The candidate's outputs for every row that is run, unless the search is cancelled.
    fn results(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<f64>> {
        (!progress.is_cancelled()).then(|| self.data.results(&candidate.chain))
    }
}

impl DataObjective {
    /// Splits a table's rows into those to train on and those to hold back.
    ///
    /// # Errors
    /// Fails if the table has no expected outputs, or too few rows to hold some back.
    pub fn new(data: &Data, chain: &Chain, seed: u64) -> Result<Self, String> {
        let design = Design::of(chain);
        let (system, are_updates) = (design.interface(), data.step_for(&design).is_some());
        if !data.has_expected() {
            let outputs = name::list(design.output_names(), "or");
            return Err(format!("the table has nothing to fit to; add a column named {outputs}"));
        }
        let mut rows: Vec<usize> = (0..data.rows())
            .filter(|&row| data.expected.iter().flatten().any(|column| !column[row].is_nan()))
            .collect();
        if rows.len() < MIN_ROWS {
            return Err(format!(
                "fitting needs at least {MIN_ROWS} rows with expected outputs, so that some can be held back"
            ));
        }
        rows.shuffle(&mut stream(seed, 0));
        let (held_out, training) = rows.split_at(rows.len() / HELD_BACK);
        let spans: Vec<f64> = system.outputs.iter().enumerate().map(|(at, it)| data.scale(at, it).span()).collect();
        let mut fitted = (0..spans.len()).filter(|&output| data.expected[output].is_some());
        let outputs = (!chain.has_controller()).then(|| fitted.clone().collect());
        let only = fitted.next().filter(|_| fitted.next().is_none());
        let only = only.map(|output| (system.outputs[output].name.clone(), spans[output]));
        let is_sugeno = |system: &System| model::SystemType::of(system) == Some(model::SystemType::TakagiSugeno);
        let is_smooth = chain.members().iter().all(|member| is_sugeno(&member.system));
        Ok(Self {
            method: if is_smooth { SearchMethod::LeastSquares } else { SearchMethod::Particles },
            training: Cases::of(data, training, MAX_TRAINING_ROWS, are_updates),
            held_out: Cases::of(data, held_out, usize::MAX, are_updates),
            spans,
            only,
            outputs,
        })
    }

    /// A row's misses, as shares of the ranges. An undefined result misses by the whole range.
    fn row_misses(&self, data: &Data, results: &[f64], row: usize) -> impl Iterator<Item = f64> + Clone {
        data.expected.iter().enumerate().filter_map(move |(output, column)| {
            let expected = Some(column.as_ref()?[row]).filter(|expected| !expected.is_nan())?;
            let miss = (results[row * self.spans.len() + output] - expected) / self.spans[output];
            Some(if miss.is_finite() { miss } else { 1.0 })
        })
    }

    /// A row's mean square miss, negated.
    fn score(&self, data: &Data, results: &[f64], row: usize) -> f64 {
        -statistics::mean(self.row_misses(data, results, row).map(|miss| miss * miss)).unwrap_or(0.0)
    }

    /// A held-out row's trial. One with an undefined result has no error to give, as in `eval`.
    fn trial(&self, results: &[f64], row: usize) -> Trial {
        let (fitness, width) = (self.score(&self.held_out.data, results, row), self.spans.len());
        let mut pairs = self.held_out.data.expected.iter().zip(&results[row * width..][..width]);
        match pairs.any(|(column, result)| column.as_ref().is_some_and(|it| !it[row].is_nan()) && !result.is_finite()) {
            true => Trial { fitness, goal: None, shortfall: Some("there is no result".into()), figure: None },
            false => Trial::plain(fitness),
        }
    }
}

impl Objective for DataObjective {
    fn outputs(&self) -> Option<&[usize]> {
        self.outputs.as_deref()
    }

    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        let results = self.training.results(candidate, progress)?;
        statistics::mean(self.training.scored.iter().map(|&row| self.score(&self.training.data, &results, row)))
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        let results = self.held_out.results(candidate, progress)?;
        Some(self.held_out.scored.iter().map(|&row| self.trial(&results, row)).collect())
    }

    fn misses(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<f64>> {
        let results = self.training.results(candidate, progress)?;
        let weighted = |&row: &usize| {
            let misses = self.row_misses(&self.training.data, &results, row);
            let root_count = (misses.clone().count() as f64).sqrt();
            misses.map(move |miss| miss / root_count)
        };
        Some(self.training.scored.iter().flat_map(weighted).collect())
    }

    fn structure(&self) -> Structure {
        Structure::Covering
    }

    fn method(&self) -> SearchMethod {
        self.method
    }

    fn figure(&self, fitness: f64) -> f64 {
        fitness.abs().sqrt() * self.only.as_ref().map_or(1.0, |(_, span)| *span)
    }

    fn caption(&self) -> String {
        self.only
            .as_ref()
            .map_or("RMS error as a share of the ranges".into(), |(output, _)| format!("RMS error of {output}"))
    }

    /// The rows need not be unseen, since the system may have been learned from them.
    fn held_out_cases(&self, trials: usize) -> Option<String> {
        Some(format!("{} kept out of the fit", name::count(trials, "row")))
    }

    fn case(&self) -> Option<&'static str> {
        Some("row")
    }

    fn defaults(&self, _: &Chain) -> (Scope, Budget) {
        (
            Scope::Sets,
            Budget { particles: 48, iterations: if self.method == SearchMethod::LeastSquares { 100 } else { 700 } },
        )
    }
}
