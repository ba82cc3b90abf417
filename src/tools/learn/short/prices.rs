//! What each part of a model must gain to be worth having, in deviance.
//!
//! The prices only steer growth. How many rules a system gets is settled by validation.

use std::collections::BTreeSet;

use super::cut::Curve;
use super::lines;
use super::model::{Model, Style, Test};
use super::sample::Sample;
use crate::runtime::model::math;

pub const CONDITION_PRICE: f64 = 0.8;
/// The further price of a cut on an input that has one already.
const FURTHER_CUT_PRICE: f64 = 1.0;
/// A hyperbola is less widely known than a sigmoid, and fewer tools have it.
const HYPERBOLA_PRICE: f64 = 10.0;
/// The least price of a number in a formula, which is Akaike's.
const FACTOR_PRICE: f64 = 2.0;
/// The least price of a term whose input the rules use nowhere else. Chance pays it for about one idle input in 15.
pub const LONE_TERM_PRICE: f64 = 3.5;

/// The prices that depend on the number of inputs. The more there are, the more the best of them gains by chance.
pub struct Prices {
    pub cut: f64,
    /// The price of an input in a formula.
    pub term: f64,
    /// For each input, the further price of testing one of its values.
    pub choices: Vec<f64>,
}

impl Prices {
    pub fn new(sample: &Sample, styles: &[Style]) -> Self {
        let choice = math::ln(sample.inputs.len() as f64);
        // A cut between formulas brings all their factors with it, so it overfits far sooner than one between words.
        let cut = if styles.contains(&Style::Formulas) { choice } else { 0.1 * choice };
        // Rows that are drawn around a real one have its categories, and so repeat what it shows by chance.
        let choices = sample.inputs.iter().map(|axis| axis.gain_by_chance() / sample.real_share).collect();
        Self { cut, term: (2.0 * choice - 2.5).max(FACTOR_PRICE), choices }
    }

    pub fn of(&self, model: &Model) -> f64 {
        let further_cuts = model.cuts.windows(2).filter(|pair| pair[0].input == pair[1].input).count();
        let hyperbolas = model.cuts.iter().filter(|cut| cut.curve != Curve::Sigmoid).count();
        let conditions = model.rules().map(|rule| rule.tests.len().max(1)).sum();
        let formulas = model.bases.iter().filter(|base| !base.has_words()).map(|base| base.rules.len()).sum();
        let parts = [
            (self.cut, model.cuts.len()),
            (FURTHER_CUT_PRICE, further_cuts),
            (HYPERBOLA_PRICE, hyperbolas),
            (CONDITION_PRICE, conditions),
            (FACTOR_PRICE, formulas),
            (self.term, model.rules().flat_map(lines::inputs_of).count()),
        ];
        let choice =
            |test: &Test| if let Test::Choice { input, value, .. } = *test { Some((input, value)) } else { None };
        let choices: BTreeSet<(usize, usize)> = model.rules().flat_map(|rule| &rule.tests).filter_map(choice).collect();
        let of_choices = choices.into_iter().map(|(input, _)| self.choices[input]);
        parts.into_iter().map(|(price, count)| price * count as f64).chain(of_choices).sum()
    }
}
