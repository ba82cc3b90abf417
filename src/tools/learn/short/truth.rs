//! Whether each rule is true by itself: whether the rows that fire it lean the way that it concludes.

use super::firing::Firing;
use super::lines;
use super::model::{Conclusion, Model, Rule, RuleBase, Test};
use super::sample::Targets;
use crate::runtime::model::Range;
use crate::tools::learn::naming::MEDIUM_REACH;
use crate::tools::learn::rows::strongest;
use crate::tools::numerics::columns::dot;

/// A rule must hold for so many rows, or for as many as its class has.
const MIN_ROWS: f64 = 3.0;
/// A level lies between these multiples of the mean of its rule's rows. It may go beyond that mean, since it is
/// averaged with other rules' levels.
const LEVEL_FACTORS: [f64; 2] = [0.5, 2.5];
/// The rows of a rule that concludes Medium have at most this mean square, where all rows have 1.
const MEDIUM_SQUARE: f64 = 0.7;
/// Among the rows that a rule's other conditions take, a condition must go with the conclusion by so many standard
/// errors or, where those rows are few, with this correlation.
const HELP_ERRORS: f64 = 2.0;
const CLEAR_CORRELATION: f64 = 0.5;
/// A formula that misses its rows by less than this mean square is true, even where the overall mean misses by less.
const SMALL_MISS: f64 = 0.1;
/// A factor is contrary if its rule's rows have the opposite one, by at least so many standard errors.
const CONTRARY_ERRORS: f64 = 1.0;

/// The rows that fire a rule, weighted in two ways.
struct Rows {
    /// Each row's strength.
    soft: Vec<f64>,
    /// For each row, 1 if every condition holds by at least one half, and else 0.
    crisp: Vec<f64>,
}

impl Rows {
    fn of(model: &Model, firing: &Firing<'_>, tests: &[Test]) -> Self {
        let mut rows = Self { soft: vec![1.0; firing.sample.len], crisp: vec![1.0; firing.sample.len] };
        for degrees in model.conditions(tests).map(|condition| firing.strengths(condition)) {
            rows.soft.iter_mut().zip(&degrees).for_each(|(own, degree)| *own *= degree);
            rows.crisp.iter_mut().zip(&degrees).for_each(|(own, &degree)| *own *= f64::from(degree >= 0.5));
        }
        rows
    }

    fn count(&self) -> f64 {
        self.crisp.iter().sum()
    }

    /// The mean of the values under each weighting.
    fn means(&self, values: &[f64]) -> [f64; 2] {
        [&self.soft, &self.crisp].map(|weights| weighted_mean(weights, values))
    }
}

fn squares(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| value * value).collect()
}

fn weighted_mean(weights: &[f64], values: &[f64]) -> f64 {
    dot(weights, values) / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE)
}

/// Whether all of a model's rules are true.
pub fn holds(model: &Model, firing: &Firing<'_>) -> bool {
    (0..model.bases.len()).all(|output| first_untrue(model, firing, output).is_none())
}

/// The index of the first of an output's rules that is not true.
pub fn first_untrue(model: &Model, firing: &Firing<'_>, output: usize) -> Option<usize> {
    model.bases[output].rules.iter().position(|rule| !is_true(model, firing, output, rule))
}

pub fn is_true(model: &Model, firing: &Firing<'_>, output: usize, rule: &Rule) -> bool {
    let (base, rows) = (&model.bases[output], Rows::of(model, firing, &rule.tests));
    match (&rule.conclusion, &firing.sample.targets[output]) {
        (&Conclusion::Class(class), Targets::Classes { rows: classes, shares }) => {
            let is_own: Vec<f64> = classes.iter().map(|&own| f64::from(own == class)).collect();
            let mut counts = vec![0.0; shares.len()];
            classes.iter().zip(&rows.crisp).for_each(|(&own, weight)| counts[own] += weight);
            // A rare class may be the commonest nowhere, and still needs one rule.
            let is_only_rule = base.rules.iter().filter(|other| other.conclusion == rule.conclusion).count() == 1;
            // Each further condition makes it easier to fence in a few rows by chance.
            let (own, conditions) = (is_own.iter().sum::<f64>(), model.conditions(&rule.tests).count() as f64);
            let needed = (MIN_ROWS * conditions / firing.sample.real_share).min(own / 3.0).max(MIN_ROWS).min(own);
            counts[class] >= needed
                && wider_rules(base, rule).all(|other| other.conclusion != rule.conclusion)
                && (strongest(&counts) == Some(class) || is_only_rule)
                && rows.means(&is_own).iter().all(|&share| share > shares[class])
                && idlest(model, firing, rule, &is_own).is_none()
        }
        (&Conclusion::Level(level), Targets::Numbers(targets)) => {
            let level = base.levels[level].value;
            let signed: Vec<f64> = targets.iter().map(|target| target * level.signum()).collect();
            let means = rows.means(&signed);
            let is_narrow = || rows.means(&squares(targets)).iter().all(|&square| square < MEDIUM_SQUARE);
            let is_medium =
                means.iter().all(|mean| mean.abs() < 2.0 * MEDIUM_REACH) && (rule.tests.is_empty() || is_narrow());
            let leans = || means.iter().all(|&mean| mean > level.abs() / 2.0 / LEVEL_FACTORS[1]);
            rows.count() >= MIN_ROWS
                && wider_rules(base, rule).next().is_none()
                && match level.abs() <= MEDIUM_REACH {
                    true => is_medium,
                    false => leans() && idlest(model, firing, rule, &signed).is_none(),
                }
        }
        (Conclusion::Line(line), Targets::Numbers(targets)) => {
            let misses: Vec<f64> = firing.along(line).iter().zip(targets).map(|(a, b)| (a - b).powi(2)).collect();
            let is_near = weighted_mean(&rows.crisp, &misses)
                <= 1.001 * weighted_mean(&rows.crisp, &squares(targets)).max(SMALL_MISS);
            rows.count() >= 1.0
                && rows.soft.iter().sum::<f64>() >= MIN_ROWS
                && is_near
                && contrary_input(firing, rule, targets).is_none()
        }
        _ => false,
    }
}

/// The input whose factor in a rule's formula is most clearly the opposite of what the rule's rows show, if any is.
pub fn contrary_input(firing: &Firing<'_>, rule: &Rule, targets: &[f64]) -> Option<usize> {
    let Conclusion::Line(line) = &rule.conclusion else { return None };
    let own = lines::own_slopes(rule, firing.sample, firing.strengths(&rule.tests), targets)?;
    let against =
        line.slopes.iter().zip(own).map(|(&(input, slope), (own, error))| (input, -slope.signum() * own / error));
    against.filter(|it| it.1 > CONTRARY_ERRORS).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(input, _)| input)
}

/// The tests of a rule in words without its idlest condition, if it has one that does not help and some other.
pub fn without_idle_condition(model: &Model, firing: &Firing<'_>, output: usize, rule: &Rule) -> Option<Vec<Test>> {
    let values: Vec<f64> = match (&rule.conclusion, &firing.sample.targets[output]) {
        (&Conclusion::Class(class), Targets::Classes { rows, .. }) => {
            rows.iter().map(|&own| f64::from(own == class)).collect()
        }
        (&Conclusion::Level(level), Targets::Numbers(targets)) => {
            let level = Some(model.bases[output].levels[level].value).filter(|it| it.abs() > MEDIUM_REACH)?;
            targets.iter().map(|target| target * level.signum()).collect()
        }
        _ => return None,
    };
    let idle = idlest(model, firing, rule, &values)?;
    Some(Vec::from_iter(rule.tests.iter().copied().filter(|test| !idle.contains(test)))).filter(|it| !it.is_empty())
}

/// The condition that helps least, of those that make the rule's rows lean no further than chance would.
fn idlest<'a>(model: &'a Model, firing: &Firing<'_>, rule: &'a Rule, values: &[f64]) -> Option<&'a [Test]> {
    // Every class needs one rule however weak. A further one on an idle input would act by its set's far tail.
    let alike = model.rules().filter(|other| other.conclusion == rule.conclusion);
    let is_further = matches!(rule.conclusion, Conclusion::Class(_)) && alike.count() > 1;
    let margin = |condition: &[Test]| {
        let others = Vec::from_iter(rule.tests.iter().copied().filter(|it| !condition.contains(it)));
        let (weights, degrees) = (firing.strengths(&others), firing.strengths(condition));
        let centred = |own: &[f64]| {
            let mean = weighted_mean(&weights, own);
            Vec::from_iter(own.iter().zip(&weights).map(|(value, weight)| (value - mean) * weight.sqrt()))
        };
        let (a, b) = (centred(&degrees), centred(values));
        let correlation = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(f64::MIN_POSITIVE);
        let rows = weights.iter().sum::<f64>() * firing.sample.real_share;
        let by_chance = firing.sample.inputs[model.input_of(condition[0])].gain_by_chance();
        let errors = (by_chance + if others.is_empty() && !is_further { 0.0 } else { HELP_ERRORS.powi(2) }).sqrt();
        // Among many values, one of a few rows has a plain lean by chance.
        let most = if by_chance < HELP_ERRORS { CLEAR_CORRELATION } else { 0.9 };
        correlation - (errors / rows.sqrt()).min(most)
    };
    let idle = model.conditions(&rule.tests).map(|it| (margin(it), it)).filter(|(margin, _)| *margin <= 0.0);
    idle.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, condition)| condition)
}

/// The other rules that have one or more of this one's tests and no others. Beside one of those, this rule would read as
/// needless if it agreed, and as overruling it if it gave another level.
fn wider_rules<'a>(base: &'a RuleBase, rule: &'a Rule) -> impl Iterator<Item = &'a Rule> {
    let others = base.rules.iter().filter(move |other| !std::ptr::eq(*other, rule));
    others.filter(|other| !other.tests.is_empty() && other.tests.iter().all(|test| rule.tests.contains(test)))
}

/// Keeps each level on the side to which its rules' rows lean, and within the values that the table has.
pub fn bound_levels(model: &mut Model, firing: &Firing<'_>) {
    for (base, targets) in model.bases.iter_mut().zip(&firing.sample.targets) {
        let Targets::Numbers(targets) = targets else { continue };
        let seen = Range::spanning(targets.iter().copied()).unwrap_or(Range::UNIT);
        for rule in &base.rules {
            if let Conclusion::Level(level) = rule.conclusion {
                let (mean, level) = (weighted_mean(&firing.strengths(&rule.tests), targets), &mut base.levels[level]);
                level.bounds = Range::spanning(LEVEL_FACTORS.map(|factor| seen.clamp(factor * mean))).unwrap_or(seen);
                level.value = level.bounds.clamp(level.value);
            }
        }
    }
}
