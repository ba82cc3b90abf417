//! Grows a rule base in words, each new rule aimed at what the others still get wrong.

use super::beam::{self, Atom, Conjunction, Part};
use super::firing::{Background, Firing, LEAST_SHARE, variance};
use super::growth::{Grower, Layout};
use super::model::{Conclusion, Level, Model, Rule};
use super::prices::CONDITION_PRICE;
use super::sample::Targets;
use super::training::Solved;
use super::truth;
use crate::runtime::model::{Range, math};
use crate::tools::learn::naming::LevelBands;
use crate::tools::numerics::statistics::mean;

/// The background against which the classes' first rules are sought, each as if it were to stand alone.
const FIRST_BACKGROUND: Background = Background::Usual(1.0);
/// The background against which later rules are sought. The beam's score takes a rule to fire fully or not at all, and
/// with a weaker background it would shy away from every row that no rule has yet.
const SEARCH_BACKGROUND: f64 = 0.15;
/// The weights that a new rule is tried with.
const CLASS_WEIGHTS: [f64; 2] = [1.0, 0.25];
const LEVEL_WEIGHT: f64 = 0.5;
/// The first weight of the rule that holds everywhere.
const DEFAULT_WEIGHT: f64 = 0.2;
/// Without that rule, the others' strengths must come to this in every row.
const LEAST_STRENGTH: f64 = 0.001;
/// The levels that a new rule is tried with, in standard deviations.
const LEVELS: [f64; 5] = [-1.5, -0.6, 0.0, 0.6, 1.5];
/// Only so many conclusions and weights, those with most to gain, are searched for.
const MAX_AIMS: usize = 6;
/// So many conjunctions are looked at, so many of those that are true are measured, and so many of those are tuned.
const MAX_LOOKED_AT: usize = 60;
const MAX_MEASURED: usize = 12;
const MAX_TUNED: usize = 3;
const TRIAL_STEPS: usize = 3;

/// What a new rule might conclude, and how strongly.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Class(usize, f64),
    Level(f64),
}

/// The model with the first rules for an output: one for each class, or those that the layout gives a number.
pub fn start(grower: &Grower<'_>, mut model: Model, output: usize, layout: Layout) -> Model {
    let Targets::Classes { shares, .. } = &grower.sample.targets[output] else {
        if layout == Layout::Grid
            && let Some(model) = whole_sets(grower, &model, output).into_iter().next()
        {
            return model;
        }
        let mut model = with_rule(&model, output, Aim::Level(0.0), &[]);
        model.bases[output].rules[0].weight = DEFAULT_WEIGHT;
        return model;
    };
    for class in (0..shares.len()).filter(|&class| shares[class] > 0.0) {
        // Against the whole background, a rare class gains only from a light rule.
        let aims = [1.0, 0.25, shares[class] / 3.0].map(|weight| Aim::Class(class, weight));
        let found = proposals(grower, &model, output, &aims, [FIRST_BACKGROUND; 2]);
        model = found.into_iter().next().unwrap_or(model);
    }
    model.bases[output].rules.iter_mut().for_each(|rule| rule.weight = LEVEL_WEIGHT);
    model
}

/// The backgrounds against which an output's later rules are sought, and measured.
fn backgrounds(grower: &Grower<'_>, output: usize) -> [Background; 2] {
    match Background::in_training(&grower.sample.targets[output]) {
        Background::Absent => [Background::Absent; 2],
        training => [Background::Blank(SEARCH_BACKGROUND), training],
    }
}

/// The model with one more rule for an output, if there is a true one to add.
pub fn add_rule<'a>(grower: &Grower<'a>, model: &Model, output: usize) -> Option<Solved<'a>> {
    let aims = match &grower.sample.targets[output] {
        Targets::Numbers(_) => LEVELS.map(Aim::Level).to_vec(),
        Targets::Classes { shares, .. } => (0..shares.len()).flat_map(aims_at_class).collect(),
    };
    let found = proposals(grower, model, output, &aims, backgrounds(grower, output));
    let singles = found.into_iter().filter_map(|model| tuned(grower, model, TRIAL_STEPS));
    let grown = |new: &Solved<'_>| new.model.rules().count() > model.rules().count();
    let sets = whole_sets(grower, model, output).into_iter().filter_map(|model| tuned(grower, model, 2 * TRIAL_STEPS));
    grower.cheapest(singles.filter(grown).take(MAX_TUNED).chain(sets.filter(grown).take(MAX_TUNED)))
}

/// Models with a further rule for each side of a cut or each value of a category, the most promising first.
///
/// Levels are averaged, so one more rule alone mostly waters the others down. A rule for each set adds its input's effect.
fn whole_sets(grower: &Grower<'_>, model: &Model, output: usize) -> Vec<Model> {
    let (sample, Targets::Numbers(targets)) = (grower.sample, &grower.sample.targets[output]) else {
        return Vec::new();
    };
    let results = Firing::new(model, sample).training_blend(model, output).results;
    let misses: Vec<f64> = targets.iter().zip(results).map(|(target, result)| target - result).collect();
    let of_input = |input: usize| {
        let own = model.cuts_of(input).map(|cut| model.cuts[cut]);
        let cuts = own.chain(grower.cuts[input].iter().copied().filter(|cut| grower.admits(model, cut)));
        let values = Atom::choices(input, sample).filter(|atom| !atom.is_negated());
        let partitions = cuts.map(|cut| Vec::from(Atom::sides(cut, sample))).chain([values.collect()]);
        let gain = |atoms: &[Atom]| atoms.iter().map(|atom| atom.explained(&misses)).sum::<f64>();
        partitions.map(|atoms| (gain(&atoms), atoms)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut best: Vec<(f64, Vec<Atom>)> = (0..sample.inputs.len()).filter_map(of_input).collect();
    best.sort_by(|a, b| b.0.total_cmp(&a.0));
    let with_rules = |(_, atoms): (f64, Vec<Atom>)| {
        let added =
            |model: Model, atom: &Atom| with_rule(&model, output, Aim::Level(2.0 * atom.mean(targets)), &[atom.part]);
        let mut model = atoms.iter().fold(model.clone(), added);
        let (rules, mut seen) = (&mut model.bases[output].rules, Vec::new());
        rules.retain(|rule| {
            !seen.contains(&rule.tests) && {
                seen.push(rule.tests.clone());
                true
            }
        });
        model.tidied(sample, grower.limits)
    };
    best.into_iter().take(2 * MAX_TUNED).filter_map(with_rules).collect()
}

/// Seeks each of an output's rules anew, given the others, and keeps the new one where it is better.
pub fn revise<'a>(grower: &Grower<'a>, mut current: Solved<'a>, output: usize) -> Solved<'a> {
    for _ in 0..current.model.bases[output].rules.len() {
        // The first rule is taken out and its successor is put last, so each has its turn.
        let mut others = current.model.clone();
        let old = others.bases[output].rules.remove(0);
        let aims = match old.conclusion {
            Conclusion::Class(class) => aims_at_class(class).to_vec(),
            Conclusion::Level(_) if old.tests.is_empty() => Vec::new(),
            Conclusion::Level(level) => vec![Aim::Level(others.bases[output].levels[level].value)],
            Conclusion::Line(_) => break,
        };
        let found = proposals(grower, &others, output, &aims, backgrounds(grower, output));
        let is_new = |new: &Model| {
            new.cuts != others.cuts || new.bases[output].rules.last().is_some_and(|it| it.tests != old.tests)
        };
        let new = found.into_iter().next().filter(is_new).and_then(|model| tuned(grower, model, TRIAL_STEPS));
        let is_complete = |new: &Solved<'_>| new.model.rules().count() == current.model.rules().count();
        current = match new.filter(|new| is_complete(new) && grower.cost(new) < grower.cost(&current)) {
            Some(new) => new,
            None => {
                others.bases[output].rules.push(old);
                Solved::new(others, grower.sample).unwrap_or(current)
            }
        };
    }
    current
}

/// The model after so many steps of tuning, less any condition that tuning has made idle and any rule that it has made
/// untrue.
pub fn tuned<'a>(grower: &Grower<'a>, mut model: Model, steps: usize) -> Option<Solved<'a>> {
    let firing = Firing::new(&model, grower.sample);
    truth::bound_levels(&mut model, &firing);
    tuned_within_bounds(grower, model, steps)
}

/// The model with one level for each name, tuned a little to make up for that.
pub fn with_named_levels<'a>(grower: &Grower<'a>, mut model: Model) -> Option<Solved<'a>> {
    for (base, targets) in model.bases.iter_mut().zip(&grower.sample.targets) {
        let Targets::Numbers(targets) = targets else { continue };
        let (bands, old) = (LevelBands::of(targets), base.levels.clone());
        for rule in &mut base.rules {
            let Conclusion::Level(level) = &mut rule.conclusion else { continue };
            let band = bands.find(old[*level].value);
            let alike = (0..old.len()).filter(|&other| bands.find(old[other].value) == band);
            *level = alike.clone().next().unwrap_or(*level);
            let value = mean(alike.map(|other| old[other].value)).unwrap_or_default();
            base.levels[*level] = Level { value, bounds: bands.range(band) };
        }
    }
    let tied = model.tidied(grower.sample, grower.limits)?;
    // The rule that holds everywhere is needless where the others leave no row out.
    let mut bare = tied.clone();
    for base in bare.bases.iter_mut().filter(|base| base.has_words() && base.rules.len() > 2) {
        base.rules.retain(|rule| !rule.tests.is_empty());
    }
    let bare = bare.tidied(grower.sample, grower.limits).filter(|bare| *bare != tied);
    let tries = [(Some(tied.clone()), 2 * TRIAL_STEPS), (Some(tied), 0), (bare, 2 * TRIAL_STEPS)];
    let tuned = tries.into_iter().filter_map(|(model, steps)| tuned_within_bounds(grower, model?, steps));
    grower.cheapest(tuned.filter(covers_all_rows))
}

/// Whether the rules that conclude levels leave no row out.
fn covers_all_rows(solved: &Solved<'_>) -> bool {
    let mut in_words = solved.model.bases.iter().zip(&solved.outputs).filter(|(base, _)| !base.levels.is_empty());
    in_words.all(|(_, output)| output.blend.totals.iter().all(|&total| total >= LEAST_STRENGTH))
}

fn tuned_within_bounds<'a>(grower: &Grower<'a>, model: Model, steps: usize) -> Option<Solved<'a>> {
    let solved = Solved::new(model, grower.sample)?.tuned(steps);
    let mut outputs = (0..solved.outputs.len()).filter(|&output| solved.model.bases[output].has_words());
    let Some((output, rule)) =
        outputs.find_map(|it| Some((it, truth::first_untrue(&solved.model, &solved.firing, it)?)))
    else {
        return Some(solved);
    };
    let shorter =
        truth::without_idle_condition(&solved.model, &solved.firing, output, &solved.model.bases[output].rules[rule]);
    let mut model = solved.model;
    if let Some(tests) = shorter {
        model.bases[output].rules[rule].tests = tests;
        return tuned_within_bounds(grower, model.tidied(grower.sample, grower.limits)?, steps);
    }
    let (rules, gone) = (&mut model.bases[output].rules, rule);
    let conclusion = rules.remove(gone).conclusion;
    let is_spare = !rules.is_empty()
        && (matches!(conclusion, Conclusion::Level(_)) || rules.iter().any(|it| it.conclusion == conclusion));
    is_spare.then(|| tuned_within_bounds(grower, model.tidied(grower.sample, grower.limits)?, steps))?
}

fn aims_at_class(class: usize) -> [Aim; 2] {
    CLASS_WEIGHTS.map(|weight| Aim::Class(class, weight))
}

/// Models with one more true rule, the best first. The rules are sought against one background and measured against another.
fn proposals(
    grower: &Grower<'_>,
    model: &Model,
    output: usize,
    aims: &[Aim],
    [sought, measured]: [Background; 2],
) -> Vec<Model> {
    let (sample, firing) = (grower.sample, Firing::new(model, grower.sample));
    let mut aims: Vec<(Aim, Vec<f64>)> = gains(model, &firing, output, aims, sought);
    let at_stake = |gains: &[f64]| gains.iter().map(|gain| gain.max(0.0)).sum::<f64>();
    aims.sort_by(|a, b| at_stake(&b.1).total_cmp(&at_stake(&a.1)));
    aims.truncate(MAX_AIMS);

    let own: Vec<Atom> = model.cuts.iter().flat_map(|&cut| Atom::sides(cut, sample)).collect();
    let is_open = |atom: &&Atom| if let Part::Side { cut, .. } = &atom.part { grower.admits(model, cut) } else { true };
    let price = CONDITION_PRICE + grower.prices.cut;
    let new = grower.atoms.iter().filter(is_open).map(|atom| (atom, price + grower.prices.choices[atom.input]));
    let mut atoms: Vec<(&Atom, f64)> = own.iter().map(|atom| (atom, CONDITION_PRICE)).chain(new).collect();
    atoms.sort_by_key(|(atom, _)| atom.input);

    let search = |(aim, gains): &(Aim, Vec<f64>)| {
        Vec::from_iter(beam::search(&atoms, gains, grower.limits.conditions).into_iter().map(|found| (*aim, found)))
    };
    let mut found: Vec<(Aim, Conjunction)> = aims.iter().flat_map(search).collect();
    found.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let measure = |(aim, conjunction): &(Aim, Conjunction)| {
        let mut model = with_rule(model, output, *aim, &conjunction.parts).tidied(sample, grower.limits)?;
        let firing = Firing::new(&model, sample);
        truth::bound_levels(&mut model, &firing);
        let (new, others) = model.bases[output].rules.split_last()?;
        let is_sound =
            others.iter().all(|rule| rule.tests != new.tests) && truth::is_true(&model, &firing, output, new);
        let fit = || variance(&firing.blend(&model, output, measured).results, &sample.targets[output]);
        is_sound.then(fit).map(|variance| (sample.len as f64 * math::ln(variance) + grower.prices.of(&model), model))
    };
    let mut measured: Vec<(f64, Model)> =
        found.iter().take(MAX_LOOKED_AT).filter_map(measure).take(MAX_MEASURED).collect();
    measured.sort_by(|a, b| a.0.total_cmp(&b.0));
    measured.into_iter().map(|(_, model)| model).collect()
}

/// For each aim, how far each row's deviance would fall if such a rule fired fully there.
fn gains(
    model: &Model,
    firing: &Firing<'_>,
    output: usize,
    aims: &[Aim],
    background: Background,
) -> Vec<(Aim, Vec<f64>)> {
    let (blend, targets) = (firing.blend(model, output, background), &firing.sample.targets[output]);
    let variance = variance(&blend.results, targets);
    let gain = |aim: Aim, row: usize| {
        let (old, total) = (blend.results[row], blend.totals[row]);
        let with = |value: f64, weight: f64| (old * total + value * weight) / (total + weight);
        match (aim, targets) {
            (Aim::Class(class, weight), Targets::Classes { rows, .. }) => {
                2.0 * math::ln((with(f64::from(rows[row] == class), weight) + LEAST_SHARE) / (old + LEAST_SHARE))
            }
            (Aim::Level(level), Targets::Numbers(targets)) => {
                (targets[row] - old).powi(2) - (targets[row] - with(level, LEVEL_WEIGHT)).powi(2)
            }
            _ => 0.0,
        }
    };
    aims.iter().map(|&aim| (aim, (0..firing.sample.len).map(|row| gain(aim, row) / variance).collect())).collect()
}

fn with_rule(model: &Model, output: usize, aim: Aim, parts: &[Part]) -> Model {
    let mut model = model.clone();
    let tests = parts.iter().map(|part| part.add_to(&mut model)).collect();
    let base = &mut model.bases[output];
    let (conclusion, weight) = match aim {
        Aim::Class(class, weight) => (Conclusion::Class(class), weight),
        Aim::Level(value) => {
            base.levels.push(Level { value, bounds: Range::new(value, value) });
            (Conclusion::Level(base.levels.len() - 1), LEVEL_WEIGHT)
        }
    };
    base.rules.push(Rule { tests, weight, conclusion });
    model
}
