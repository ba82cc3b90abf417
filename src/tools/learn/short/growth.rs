//! Grows a model a rule at a time, and gives each stage as it would be written.

use super::beam::Atom;
use super::cut::Cut;
use super::model::{Limits, Model, Style};
use super::prices::Prices;
use super::sample::{Sample, Targets};
use super::stages::Stages;
use super::training::Solved;
use super::{lines, splits, truth, words};
use crate::runtime::model::math;
use crate::tools::progress::Progress;

const STEPS: usize = 10;
/// Growing ends once so many steps in a row have not paid their price. With more than so few rows, that is seldom
/// by chance, and one such step ends it.
const PATIENCE: usize = 3;
const FEW_ROWS: f64 = 500.0;
/// The share of the rows over which a new cut goes from one set to the other. Formulas blend best over a long way.
const BLURRED_FOR_WORDS: f64 = 0.3;
const BLURRED_FOR_FORMULAS: f64 = 0.8;
/// A new cut is tried only where this share of the rows lies between it and the input's others.
const MIN_SHARE_FROM_CUTS: f64 = 0.1;
/// A set that holds just one of a number's values can fit its rows exactly, and no row shows how far it misses between
/// that value and the next. It is taken to add this mean square miss.
const UNSEEN_VARIANCE: f64 = 0.005;
/// Formulas that are not true are held to their own rows with at least this weight, and then so much more strongly,
/// up to so many times.
const FIRST_TRUTH_WEIGHT: f64 = 1e-3;
const TRUTH_FACTOR: f64 = 4.0;
const TRUTH_TRIES: usize = 8;

/// How rules for a number are laid out as they grow.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Formulas are split one rule at a time, and words start from one rule that holds everywhere.
    Tree,
    /// Formulas are split all at once, and words start from a rule for each set of one input. This suits a smooth
    /// function of a few inputs.
    Grid,
}

/// What stays the same while a model grows on one sample.
pub struct Grower<'a> {
    pub sample: &'a Sample,
    /// The style of each output.
    styles: &'a [Style],
    pub limits: &'a Limits,
    pub prices: Prices,
    /// The cuts that are worth trying on each input.
    pub cuts: Vec<Vec<Cut>>,
    /// The sides of those cuts and the tests of categories, if some output has rules in words.
    pub atoms: Vec<Atom>,
    /// For each output with formulas, the inputs from the most telling to the least.
    pub ranked_inputs: Vec<Vec<usize>>,
}

impl<'a> Grower<'a> {
    pub fn new(sample: &'a Sample, styles: &'a [Style], limits: &'a Limits) -> Self {
        let inputs = 0..sample.inputs.len();
        let blurred = if styles.contains(&Style::Formulas) { BLURRED_FOR_FORMULAS } else { BLURRED_FOR_WORDS };
        let cuts: Vec<Vec<Cut>> =
            inputs.clone().map(|input| Cut::proposals(input, &sample.inputs[input], blurred)).collect();
        let sides = cuts.iter().flatten().flat_map(|&cut| Atom::sides(cut, sample));
        let atoms = sides.chain(inputs.flat_map(|input| Atom::choices(input, sample)));
        let ranked = |(style, targets): (&Style, &Targets)| match (style, targets) {
            (Style::Formulas, Targets::Numbers(targets)) => lines::ranked_inputs(sample, targets),
            _ => Vec::new(),
        };
        Self {
            sample,
            styles,
            limits,
            prices: Prices::new(sample, styles),
            atoms: if styles.contains(&Style::Words) { atoms.collect() } else { Vec::new() },
            ranked_inputs: styles.iter().zip(&sample.targets).map(ranked).collect(),
            cuts,
        }
    }

    /// Grows a model for as long as that pays.
    pub fn grow(&self, progress: &Progress) -> Stages {
        let mut stages = Stages::default();
        let variance = self.grow_as(Layout::Tree, &mut stages, progress);
        if self.sample.targets.iter().any(|it| matches!(it, Targets::Numbers(_))) && variance < splits::SMOOTH_VARIANCE
        {
            self.grow_as(Layout::Grid, &mut stages, progress);
        }
        stages
    }

    /// Adds the stages of one growth, and gives the least variance that it reached on any output.
    fn grow_as(&self, layout: Layout, stages: &mut Stages, progress: &Progress) -> f64 {
        let (mut next, mut best, mut failures, mut least) = (self.start(layout), f64::INFINITY, 0, f64::INFINITY);
        let patience = if self.sample.len as f64 * self.sample.real_share < FEW_ROWS { PATIENCE } else { 1 };
        // A step may also drop a rule, so the number of rules alone would not end this.
        for _ in 0..2 * self.limits.rules {
            let Some(current) = next.take().filter(|_| !progress.is_cancelled()).map(|it| self.revised(it)) else {
                break;
            };
            let finished = self.finished(&current);
            finished.iter().for_each(|it| stages.offer(self.cost(it), it.model.clone()));
            // A model that is accurate only while its formulas are untrue would leave no gain for further rules to show.
            let was_held = |it: &Solved<'_>| {
                let mut bases = it.model.bases.iter().zip(&current.model.bases);
                bases.any(|(new, old)| new.least_own_miss_weight > old.least_own_miss_weight)
            };
            let held = finished.filter(was_held);
            best = if held.is_some() { f64::INFINITY } else { best };
            let current = held.unwrap_or(current);
            let cost = self.cost(&current);
            (best, failures) = (best.min(cost), if cost < best - 0.1 { 0 } else { failures + 1 });
            next = (failures < patience).then(|| self.step(&current, layout)).flatten();
            least = current.outputs.iter().fold(least, |least, output| least.min(output.variance));
        }
        least
    }

    /// Stages that were grown on other rows, tuned to these.
    pub fn adopted(&self, others: &Stages) -> Stages {
        let mut stages = Stages::default();
        for (_, model) in others.worthwhile() {
            let solved = model.clone().tidied(self.sample, self.limits).and_then(|it| Solved::new(it, self.sample));
            let finished = solved.and_then(|solved| self.finished(&self.tuned(solved)));
            finished.into_iter().for_each(|it| stages.offer(self.cost(&it), it.model));
        }
        stages
    }

    /// Whether a model has room for a new cut.
    pub fn admits(&self, model: &Model, new: &Cut) -> bool {
        let (own, axis) = (&model.cuts[model.cuts_of(new.input)], &self.sample.inputs[new.input]);
        let is_far =
            |cut: &Cut| (axis.share_below(cut.position) - axis.share_below(new.position)).abs() >= MIN_SHARE_FROM_CUTS;
        own.len() + 1 < self.limits.sets[new.input] && own.iter().all(is_far)
    }

    /// A model's deviance and its price.
    pub fn cost(&self, solved: &Solved<'_>) -> f64 {
        let unseen = UNSEEN_VARIANCE * solved.model.sets_of_one_value(self.sample) as f64;
        let deviance: f64 =
            solved.outputs.iter().map(|it| self.sample.len as f64 * math::ln(it.charged_variance + unseen)).sum();
        deviance + self.prices.of(&solved.model)
    }

    /// The change in cost for each rule that a step adds.
    pub fn cost_of_step(&self, from: &Solved<'_>, to: &Solved<'_>) -> f64 {
        let added = to.model.rules().count().saturating_sub(from.model.rules().count()).max(1);
        let change = self.cost(to) - self.cost(from);
        if change < 0.0 { change / added as f64 } else { change }
    }

    pub fn cheapest(&self, models: impl Iterator<Item = Solved<'a>>) -> Option<Solved<'a>> {
        models.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b)))
    }

    /// The least model that gives every output a result.
    fn start(&self, layout: Layout) -> Option<Solved<'a>> {
        let mut model = Model::empty(self.styles);
        for (output, style) in self.styles.iter().enumerate() {
            match style {
                Style::Words => model = words::start(self, model, output, layout),
                Style::Formulas => model.bases[output].rules.push(splits::first_rule()),
            }
        }
        let is_complete = model.bases.iter().all(|base| !base.rules.is_empty());
        is_complete.then(|| Solved::new(model, self.sample))?
    }

    fn step(&self, current: &Solved<'a>, layout: Layout) -> Option<Solved<'a>> {
        let grown = |output: usize| match current.model.bases[output].style {
            _ if current.model.rules().count() == self.limits.rules => None,
            Style::Words => words::add_rule(self, &current.model, output),
            Style::Formulas => splits::add_rules(self, current, output, layout),
        };
        // The output that is known worst goes first, unless a rule for it would not pay.
        let mut outputs = Vec::from_iter(0..current.outputs.len());
        outputs.sort_by(|&a, &b| current.outputs[b].variance.total_cmp(&current.outputs[a].variance));
        let mut unpaid = Vec::new();
        for next in outputs.into_iter().filter_map(grown) {
            if self.cost(&next) < self.cost(current) {
                return Some(next);
            }
            unpaid.push(next);
        }
        self.cheapest(unpaid.into_iter())
    }

    /// The model tuned to the end, with its earlier choices looked at again.
    fn revised(&self, mut current: Solved<'a>) -> Solved<'a> {
        current = self.tuned(current);
        let cost = self.cost(&current);
        for output in 0..current.outputs.len() {
            if current.model.bases[output].has_words() {
                current = words::revise(self, current, output);
            }
        }
        current = self.with_fewer_sets(splits::revise(self, current));
        if self.cost(&current) < cost - 1e-6 { self.tuned(current) } else { current }
    }

    /// The model less each inner set that no rule needs, if the sets beside it do as well when they meet.
    fn with_fewer_sets(&self, mut current: Solved<'a>) -> Solved<'a> {
        for index in (1..current.model.cuts.len()).rev() {
            let is_pair =
                current.model.cuts.get(index).is_some_and(|cut| cut.input == current.model.cuts[index - 1].input);
            let merged = is_pair.then(|| current.model.with_merged_cuts(index - 1).tidied(self.sample, self.limits));
            let tuned = merged.flatten().and_then(|model| Solved::new(model, self.sample)).map(|it| self.tuned(it));
            current = tuned.filter(|new| self.cost(new) < self.cost(&current)).unwrap_or(current);
        }
        current
    }

    fn tuned(&self, mut current: Solved<'a>) -> Solved<'a> {
        let has = |style: Style, solved: &Solved<'_>| solved.model.bases.iter().any(|base| base.style == style);
        if has(Style::Formulas, &current) {
            current = splits::tuned(self, current.model.clone(), &current, STEPS).unwrap_or(current);
        }
        if has(Style::Words, &current) {
            current = words::tuned(self, current.model.clone(), STEPS).unwrap_or(current);
        }
        current
    }

    /// The model as it would be written: with one level for each name, and every rule true. `None` if some is not.
    fn finished(&self, current: &Solved<'a>) -> Option<Solved<'a>> {
        let mut solved = Solved::new(current.model.clone(), self.sample)?;
        if solved.model.bases.iter().any(|base| !base.levels.is_empty()) {
            solved = words::with_named_levels(self, solved.model)?;
        }
        for _ in 0..TRUTH_TRIES {
            let Some(output) =
                (0..solved.outputs.len()).find(|&it| truth::first_untrue(&solved.model, &solved.firing, it).is_some())
            else {
                return Some(solved);
            };
            let mut model = solved.model.clone();
            let base = model.bases.get_mut(output).filter(|base| !base.has_words())?;
            base.least_own_miss_weight = (base.own_miss_weight * TRUTH_FACTOR).max(FIRST_TRUTH_WEIGHT);
            // A term that the blend has no use for may be what a formula needs to follow its own rows.
            solved = splits::tuned(self, model, &solved, STEPS / 3)?;
        }
        None
    }
}
