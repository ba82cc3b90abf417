//! Grows a rule base of formulas as a tree grows: a rule gives way to two or more that share out its rows.

use nalgebra::DMatrix;

use super::beam::Part;
use super::cut::{Curve, Cut};
use super::growth::{Grower, Layout};
use super::lines;
use super::model::{Conclusion, Model, Rule, Test};
use super::prices::LONE_TERM_PRICE;
use super::sample::Targets;
use super::training::Solved;
use super::truth;
use crate::runtime::model::math;
use crate::tools::learn::draft::Line;
use crate::tools::numerics::stepwise;

/// Splits are rated by fitting so many inputs on each side, besides the one that is split.
const MAX_RATED_INPUTS: usize = 5;
/// Rows of which a rule has less than this share take no part in rating its splits.
const MIN_SHARE: f64 = 0.02;
/// Each new rule needs the shares of so many rows.
const MIN_ROWS: f64 = 3.0;
/// So many of the best splits are also tried on all rules at once.
const MAX_LOOKED_AT: usize = 200;
/// So many splits of one rule, and so many of all rules at once, are tuned and compared.
const MAX_TUNED: [usize; 2] = [3, 2];
const TRIAL_STEPS: usize = 3;
/// A formula's own miss counts at most so much, unless more is needed to make it true.
const MAX_OWN_MISS_WEIGHT: f64 = 0.02;
/// Rows count as smooth if the mean square miss is below this. Only then can one curve of a cut be told from another.
pub const SMOOTH_VARIANCE: f64 = 0.06;

/// A way to share out a rule's rows.
#[derive(Clone, Copy, PartialEq)]
enum Split {
    At(Cut),
    /// One value of an input against the others.
    Apart {
        input: usize,
        value: usize,
    },
    /// A rule for each value of an input.
    Each {
        input: usize,
    },
}

/// A split of some rules.
struct Move {
    split: Split,
    rules: Vec<usize>,
    /// How far the squared misses would fall, for each rule that is added.
    gain: f64,
}

/// The one rule that a base starts with, which holds everywhere.
pub fn first_rule() -> Rule {
    Rule { tests: Vec::new(), weight: 1.0, conclusion: Conclusion::Line(Line { middle: 0.0, slopes: Vec::new() }) }
}

/// The model with the split of an output's rules that gains most for each rule that it adds.
pub fn add_rules<'a>(grower: &Grower<'a>, current: &Solved<'a>, output: usize, layout: Layout) -> Option<Solved<'a>> {
    let mut singles: Vec<Move> =
        (0..current.model.bases[output].rules.len()).flat_map(|rule| moves(grower, current, output, rule)).collect();
    singles.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let mut wholes: Vec<Move> = Vec::new();
    for single in singles.iter().take(MAX_LOOKED_AT) {
        if wholes.iter().all(|whole| whole.split != single.split) {
            let alike = singles.iter().filter(|other| other.split == single.split);
            let (rules, gains): (Vec<usize>, Vec<f64>) = alike.map(|other| (other.rules[0], other.gain)).unzip();
            wholes.push(Move { split: single.split, gain: gains.iter().sum(), rules });
        }
    }
    wholes.retain(|whole| whole.rules.len() > 1 || layout == Layout::Grid);
    singles.retain(|_| layout == Layout::Tree);
    wholes.sort_by(|a, b| b.gain.total_cmp(&a.gain));

    let mut tried = Vec::new();
    for (moves, most) in [singles, wholes].into_iter().zip(MAX_TUNED) {
        // Neighbouring cuts tune to the same place, so one is tried for each input and rule.
        let mut seen: Vec<(usize, &[usize])> = Vec::new();
        let possible = moves.iter().filter_map(|next| {
            let key = (next.split.input(), if let Split::At(_) = next.split { &next.rules[..] } else { &[] });
            let is_own = matches!(next.split, Split::At(cut) if current.model.cuts.contains(&cut));
            let model = (is_own || key.1.is_empty() || !seen.contains(&key))
                .then(|| next.applied(grower, &current.model, output))??;
            seen.push(key);
            Some(model)
        });
        let most = if layout == Layout::Grid { 2 * most } else { most };
        let trials = possible.take(most).filter_map(|model| tuned(grower, model, current, TRIAL_STEPS));
        tried.extend(trials.map(|trial| if layout == Layout::Grid { revise(grower, trial) } else { trial }));
    }
    tried.into_iter().min_by(|a, b| grower.cost_of_step(current, a).total_cmp(&grower.cost_of_step(current, b)))
}

/// The model with the curve that suits each cut best.
pub fn revise<'a>(grower: &Grower<'a>, mut current: Solved<'a>) -> Solved<'a> {
    let is_smooth = current.outputs.iter().all(|output| output.variance < SMOOTH_VARIANCE);
    let has_words = current.model.bases.iter().any(|base| base.has_words());
    for index in (0..current.model.cuts.len()).filter(|_| is_smooth && !has_words) {
        let cut = current.model.cuts[index];
        if current.model.cuts_of(cut.input).len() > 1 || grower.sample.inputs[cut.input].is_switch() {
            continue;
        }
        for curve in [Curve::Sigmoid, Curve::FromStart, Curve::FromEnd].into_iter().filter(|&it| it != cut.curve) {
            let mut model = current.model.clone();
            model.cuts[index] = cut.with_curve(curve);
            let new =
                model.with_distinct_sets(grower.sample).and_then(|it| tuned(grower, it, &current, 2 * TRIAL_STEPS));
            current = new.filter(|new| grower.cost(new) < grower.cost(&current)).unwrap_or(current);
        }
    }
    current
}

/// The model with the terms that suit it, after so many steps of tuning. `before` shows how noisy the rows are.
pub fn tuned<'a>(grower: &Grower<'a>, model: Model, before: &Solved<'_>, steps: usize) -> Option<Solved<'a>> {
    let solved = with_terms(grower, model, before)?.tuned(steps);
    with_terms(grower, solved.model.clone(), &solved)
}

fn with_terms<'a>(grower: &Grower<'a>, mut model: Model, before: &Solved<'_>) -> Option<Solved<'a>> {
    let firing = super::firing::Firing::new(&model, grower.sample);
    for (output, targets) in grower.sample.targets.iter().enumerate() {
        let (Targets::Numbers(targets), false) = (targets, model.bases[output].has_words()) else { continue };
        let (ranked, uses) = (ranked_inputs(grower, &model, output), uses_of_inputs(grower, &model, output));
        let base = &mut model.bases[output];
        // The noisier the rows, the less is lost by holding each formula to its own.
        base.own_miss_weight =
            (before.outputs[output].variance / 2.0).min(MAX_OWN_MISS_WEIGHT).max(base.least_own_miss_weight);
        let (term, choice) = (grower.prices.term, math::ln(base.rules.len() as f64));
        let price = |input: usize| choice + if uses[input] > 1 { term } else { term.max(LONE_TERM_PRICE) };
        lines::choose_terms(base, &firing, targets, &ranked, price);
    }
    without_contrary_terms(Solved::new(model, grower.sample)?)
}

/// The model less each term that only makes up for other rules, and goes against the rows of its own.
fn without_contrary_terms(solved: Solved<'_>) -> Option<Solved<'_>> {
    let mut model = solved.model.clone();
    for (base, targets) in model.bases.iter_mut().zip(&solved.firing.sample.targets) {
        let Targets::Numbers(targets) = targets else { continue };
        for rule in &mut base.rules {
            let contrary = truth::contrary_input(&solved.firing, rule, targets);
            if let Conclusion::Line(line) = &mut rule.conclusion {
                line.slopes.retain(|&(input, _)| Some(input) != contrary);
            }
        }
    }
    if model == solved.model { Some(solved) } else { without_contrary_terms(Solved::new(model, solved.firing.sample)?) }
}

/// The inputs that an output's formulas may have, with those that the rules test or have as terms first.
fn ranked_inputs(grower: &Grower<'_>, model: &Model, output: usize) -> Vec<usize> {
    let (mut ranked, uses) = (grower.ranked_inputs[output].clone(), uses_of_inputs(grower, model, output));
    ranked.sort_by_key(|&input| uses[input] == 0);
    ranked
}

/// For each input, how often an output's rules test it or have it as a term.
fn uses_of_inputs(grower: &Grower<'_>, model: &Model, output: usize) -> Vec<usize> {
    let mut uses = vec![0; grower.sample.inputs.len()];
    for rule in &model.bases[output].rules {
        let tested = rule.tests.iter().map(|&test| model.input_of(test));
        tested.chain(lines::inputs_of(rule)).for_each(|input| uses[input] += 1);
    }
    uses
}

/// The splits of one rule. Each is rated by fitting what the model still misses with a line on each side.
fn moves(grower: &Grower<'_>, current: &Solved<'_>, output: usize, rule: usize) -> Vec<Move> {
    let (sample, blend) = (grower.sample, &current.outputs[output].blend);
    let Targets::Numbers(targets) = &sample.targets[output] else { return Vec::new() };
    let (shares, mut moves) = (&blend.shares[rule], Vec::new());
    let rows: Vec<usize> = (0..sample.len).filter(|&row| shares[row] > MIN_SHARE).collect();
    let mut rated = ranked_inputs(grower, &current.model, output);
    rated.truncate(MAX_RATED_INPUTS.min(shares.iter().sum::<f64>() as usize / 8));
    for (input, axis) in sample.inputs.iter().enumerate() {
        let own = current.model.cuts_of(input).map(|cut| current.model.cuts[cut]);
        let mut cuts: Vec<Cut> =
            own.chain(grower.cuts[input].iter().copied().filter(|it| grower.admits(&current.model, it))).collect();
        cuts.sort_by(|a, b| a.position.total_cmp(&b.position));
        let terms = Vec::from_iter(
            rated.iter().copied().chain((axis.choices == 0 && !rated.contains(&input)).then_some(input)),
        );
        let size = terms.len() + 2;
        let mut bins = vec![DMatrix::zeros(size, size); axis.choices.max(cuts.len() + 1)];
        let mut values = vec![1.0; size];
        for &row in &rows {
            let x = axis.values[row];
            let bin = if axis.choices > 0 { x as usize } else { cuts.partition_point(|cut| cut.position < x) };
            values[1..]
                .iter_mut()
                .zip(&terms)
                .for_each(|(value, &term)| *value = sample.inputs[term].values[row] - 0.5);
            values[size - 1] = targets[row] - blend.results[row];
            for (column, factor) in bins[bin].as_mut_slice().chunks_mut(size).zip(&values) {
                column.iter_mut().zip(&values).for_each(|(sum, value)| *sum += shares[row] * factor * value);
            }
        }
        let whole = bins.iter().fold(DMatrix::zeros(size, size), |sum, bin| sum + bin);
        let before = stepwise::least_squares(whole.clone());
        let mut rate = |split: Split, parts: Vec<DMatrix<f64>>| {
            if parts.len() > 1 && parts.iter().all(|part| part[0] >= MIN_ROWS) {
                let added = (parts.len() - 1) as f64;
                let gain = (before - parts.into_iter().map(stepwise::least_squares).sum::<f64>()) / added;
                moves.push(Move { split, rules: vec![rule], gain });
            }
        };
        let mut below = DMatrix::zeros(size, size);
        for (&cut, bin) in cuts.iter().zip(&bins) {
            below += bin;
            rate(Split::At(cut), vec![below.clone(), &whole - &below]);
        }
        if axis.choices > 0 {
            rate(Split::Each { input }, bins.iter().filter(|bin| bin[0] > 0.0).cloned().collect());
        }
        for (value, bin) in bins.iter().enumerate().filter(|_| axis.choices > 2) {
            rate(Split::Apart { input, value }, vec![bin.clone(), &whole - bin]);
        }
    }
    moves
}

impl Split {
    fn input(self) -> usize {
        match self {
            Self::At(Cut { input, .. }) | Self::Apart { input, .. } | Self::Each { input } => input,
        }
    }

    /// The part that each of the new rules gets.
    fn parts(self, grower: &Grower<'_>) -> Vec<Part> {
        let choice = |input, value, is_negated| Part::Choice(Test::Choice { input, value, is_negated });
        match self {
            Self::At(cut) => [false, true].map(|is_above| Part::Side { cut, is_above }).to_vec(),
            Self::Apart { input, value } => [false, true].map(|is_negated| choice(input, value, is_negated)).to_vec(),
            Self::Each { input } => {
                (0..grower.sample.inputs[input].choices).map(|it| choice(input, it, false)).collect()
            }
        }
    }
}

impl Move {
    /// The model after the move. `None` if it would not read within the limits.
    fn applied(&self, grower: &Grower<'_>, model: &Model, output: usize) -> Option<Model> {
        let (count, mut model) = (model.rules().count(), model.clone());
        let tests: Vec<Test> = self.split.parts(grower).into_iter().map(|part| part.add_to(&mut model)).collect();
        let rules = std::mem::take(&mut model.bases[output].rules);
        for (index, rule) in rules.into_iter().enumerate() {
            if self.rules.contains(&index) {
                let narrowed =
                    tests.iter().map(|&test| Rule { tests: [&rule.tests[..], &[test]].concat(), ..rule.clone() });
                let possible = narrowed.filter(|rule| model.can_hold(&rule.tests, grower.sample)).collect::<Vec<_>>();
                model.bases[output].rules.extend(possible);
            } else {
                model.bases[output].rules.push(rule);
            }
        }
        (model.rules().count() > count).then(|| model.tidied(grower.sample, grower.limits))?
    }
}
