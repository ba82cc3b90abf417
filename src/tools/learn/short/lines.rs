//! The formulas of short rules: which inputs each has, and their factors.
//!
//! Rules that overlap can make up for each other, so that each formula alone says the opposite of its rows. Each is
//! therefore also charged for its own miss on the rows that fire it (Yen, Wang and Gillespie, 1998).

use nalgebra::{Cholesky, DMatrix, Dyn};

use super::firing::Firing;
use super::model::{Conclusion, Rule, RuleBase};
use super::sample::Sample;
use crate::tools::learn::draft::Line;
use crate::tools::numerics::columns::{dot, gram};
use crate::tools::numerics::stepwise;

/// The most factors among which the terms of all rules are chosen at once. The work grows with their square.
const MAX_CANDIDATES: usize = 100;
/// This keeps inputs that repeat each other from making the equations singular.
const RIDGE: f64 = 1e-10;

/// One factor: the index of its rule, and of its input unless it is the constant.
type Term = (usize, Option<usize>);

/// The least-squares problem for some terms.
pub struct Equations {
    /// What each factor multiplies in each row, one factor after another.
    pub columns: Vec<f64>,
    /// The products of the columns and, in the last row and column, the targets.
    matrix: DMatrix<f64>,
}

impl Equations {
    fn new(sample: &Sample, terms: &[Term], shares: &[Vec<f64>], targets: &[f64], own_miss_weight: f64) -> Self {
        let (rows, count) = (sample.len, terms.len());
        let plain = |&(_, input): &Term| match input {
            Some(input) => sample.inputs[input].values.iter().map(|x| x - 0.5).collect(),
            None => vec![1.0; rows],
        };
        let plain: Vec<Vec<f64>> = terms.iter().map(plain).collect();
        let mut columns = Vec::with_capacity((count + 1) * rows);
        for (&(rule, _), values) in terms.iter().zip(&plain) {
            columns.extend(values.iter().zip(&shares[rule]).map(|(value, share)| value * share));
        }
        columns.extend(targets);
        let mut matrix = gram(&columns, rows);
        columns.truncate(count * rows);
        for (a, column) in columns.chunks(rows).enumerate() {
            for b in (0..=a).filter(|&b| terms[b].0 == terms[a].0) {
                matrix[(a, b)] += own_miss_weight * dot(column, &plain[b]);
                matrix[(b, a)] = matrix[(a, b)];
            }
            matrix[(a, a)] += RIDGE * rows as f64;
            matrix[(a, count)] *= 1.0 + own_miss_weight;
            matrix[(count, a)] = matrix[(a, count)];
        }
        matrix[(count, count)] *= 1.0 + own_miss_weight;
        Self { columns, matrix }
    }

    /// The equations for the terms that the rules have.
    pub fn of(base: &RuleBase, sample: &Sample, shares: &[Vec<f64>], targets: &[f64]) -> Self {
        Self::new(sample, &terms(base), shares, targets, base.own_miss_weight)
    }

    /// Gives the rules their best factors, and returns the factorised equations. `None` if they have no solution.
    pub fn solve(&self, base: &mut RuleBase) -> Option<Cholesky<f64, Dyn>> {
        let count = self.matrix.nrows() - 1;
        let factors = self.matrix.view((0, 0), (count, count)).into_owned().cholesky()?;
        let solution = factors.solve(&self.matrix.view((0, count), (count, 1)));
        let lines = base.rules.iter_mut().filter_map(line_mut);
        let numbers =
            lines.flat_map(|line| [&mut line.middle].into_iter().chain(line.slopes.iter_mut().map(|it| &mut it.1)));
        numbers.zip(&solution).for_each(|(number, value)| *number = *value);
        Some(factors)
    }
}

fn line_mut(rule: &mut Rule) -> Option<&mut Line> {
    if let Conclusion::Line(line) = &mut rule.conclusion { Some(line) } else { None }
}

/// The inputs that a rule's formula has.
pub fn inputs_of(rule: &Rule) -> impl Iterator<Item = usize> + Clone {
    let slopes = if let Conclusion::Line(line) = &rule.conclusion { &line.slopes[..] } else { &[] };
    slopes.iter().map(|&(input, _)| input)
}

fn terms(base: &RuleBase) -> Vec<Term> {
    let own = |(index, rule)| [(index, None)].into_iter().chain(inputs_of(rule).map(move |input| (index, Some(input))));
    base.rules.iter().enumerate().flat_map(own).collect()
}

/// The inputs that formulas may have, from the one that says most of the targets to the one that adds least.
pub fn ranked_inputs(sample: &Sample, targets: &[f64]) -> Vec<usize> {
    let inputs = (0..sample.inputs.len()).filter(|&input| sample.inputs[input].suits_formulas());
    let terms: Vec<Term> = [(0, None)].into_iter().chain(inputs.map(|input| (0, Some(input)))).collect();
    let equations = Equations::new(sample, &terms, &[vec![1.0; sample.len]], targets, 0.0);
    stepwise::order(equations.matrix, 1).into_iter().filter_map(|term| terms[term].1).collect()
}

/// Gives each rule the terms that earn the `price` of their input, among as many of the `ranked` inputs as can be afforded.
/// The factors must be solved for afterwards.
pub fn choose_terms(
    base: &mut RuleBase,
    firing: &Firing<'_>,
    targets: &[f64],
    ranked: &[usize],
    price: impl Fn(usize) -> f64,
) {
    let (shares, _) = firing.shares(&base.rules, 0.0);
    let mut candidates: Vec<Term> = Vec::new();
    for (rule, shares) in shares.iter().enumerate() {
        // A factor needs a few rows of its own.
        let affordable = (MAX_CANDIDATES / base.rules.len()).min(shares.iter().sum::<f64>() as usize / 2);
        let mut inputs = ranked[..ranked.len().min(affordable)].to_vec();
        inputs.sort_unstable();
        candidates.extend([None].into_iter().chain(inputs.into_iter().map(Some)).map(|input| (rule, input)));
    }
    let present = terms(base);
    let role = |term: &Term| match term.1 {
        None => stepwise::Role::Required,
        Some(_) if present.contains(term) => stepwise::Role::Chosen,
        Some(_) => stepwise::Role::Left,
    };
    let equations = Equations::new(firing.sample, &candidates, &shares, targets, base.own_miss_weight);
    let prices = Vec::from_iter(candidates.iter().map(|term| term.1.map_or(1.0, &price)));
    let roles = stepwise::choose(equations.matrix, candidates.iter().map(role).collect(), targets.len(), &prices);
    for (index, rule) in base.rules.iter_mut().enumerate() {
        let own =
            candidates.iter().zip(&roles).filter(|(term, role)| term.0 == index && **role == stepwise::Role::Chosen);
        let slopes = own.filter_map(|(term, _)| Some((term.1?, 0.0))).collect();
        rule.conclusion = Conclusion::Line(Line { middle: 0.0, slopes });
    }
}

/// The factors that suit one rule's rows alone, each with its standard error, in the order of the rule's slopes.
pub fn own_slopes(rule: &Rule, sample: &Sample, weights: Vec<f64>, targets: &[f64]) -> Option<Vec<(f64, f64)>> {
    let terms: Vec<Term> = [(0, None)].into_iter().chain(inputs_of(rule).map(|input| (0, Some(input)))).collect();
    let (count, rows) = (terms.len(), weights.iter().sum::<f64>());
    // The blended miss weighs each row by the square of its share.
    let roots: Vec<f64> = weights.into_iter().map(f64::sqrt).collect();
    let targets: Vec<f64> = targets.iter().zip(&roots).map(|(target, root)| target * root).collect();
    let Equations { matrix, .. } = Equations::new(sample, &terms, &[roots], &targets, 0.0);
    let inverse = matrix.view((0, 0), (count, count)).into_owned().cholesky()?.inverse();
    let solution = &inverse * matrix.view((0, count), (count, 1));
    let squares = (matrix[(count, count)] - solution.dot(&matrix.view((0, count), (count, 1)))).max(0.0);
    let variance = squares / (rows - count as f64).max(1.0);
    Some((1..count).map(|term| (solution[term], (variance * inverse[(term, term)]).sqrt())).collect())
}
