//! Makes a model easier to read: fewer sets, fewer conditions and no idle rules.

use super::model::{Model, Set};
use crate::runtime::model::math;
use crate::tools::learn::rows::Rows;

/// Sets are compared at so many points of their input's range.
const POINTS: usize = 21;
/// A rule is idle if its shares of all rows come to less than this.
const MIN_SUPPORT: f64 = 0.5;

/// Merges sets whose degrees never differ by more than `tolerance`, and drops conditions that hold
/// that nearly everywhere. The lines must be solved for again.
pub fn simplified(mut model: Model, rows: &Rows, tolerance: f64) -> Model {
    drop_idle_rules(&mut model, rows);
    while let Some((kept, merged)) = closest_pair(&model, tolerance) {
        let users = |set: usize| model.rules.iter().filter(|rule| rule.conditions.contains(&set)).count() as f64;
        let (a, b, share) = (model.sets[kept], model.sets[merged], users(merged) / (users(kept) + users(merged)));
        let between = |a: f64, b: f64| a + (b - a) * share;
        model.sets[kept] = Set { centre: between(a.centre, b.centre), width: between(a.width, b.width), ..a };
        let conditions = model.rules.iter_mut().flat_map(|rule| &mut rule.conditions);
        conditions.filter(|set| **set == merged).for_each(|set| *set = kept);
        drop_unused_sets(&mut model);
    }
    for set in 0..model.sets.len() {
        // A condition that every rule has scales all strengths alike, which changes no result.
        let is_shared = model.rules.iter().all(|rule| rule.conditions.contains(&set));
        if is_shared || degrees(&model, &model.sets[set]).iter().all(|&degree| degree > 1.0 - tolerance) {
            let rules = model.rules.iter_mut().filter(|rule| rule.conditions.len() + rule.choices.len() > 1);
            rules.for_each(|rule| rule.conditions.retain(|&own| own != set));
        }
    }
    let has_lines = model.has_lines();
    model.rules.sort_by(|a, b| (&a.conditions, &a.choices).cmp(&(&b.conditions, &b.choices)));
    model.rules.dedup_by(|a, b| {
        (&a.conditions, &a.choices) == (&b.conditions, &b.choices) && (has_lines || a.conclusion == b.conclusion)
    });
    drop_unused_sets(&mut model);
    model
}

fn drop_idle_rules(model: &mut Model, rows: &Rows) {
    let support = model.support(rows);
    let mut is_supported = support.iter().map(|&shares| shares >= MIN_SUPPORT);
    if is_supported.clone().any(|is_supported| is_supported) {
        model.rules.retain(|_| is_supported.next() == Some(true));
    }
    drop_unused_sets(model);
}

fn drop_unused_sets(model: &mut Model) {
    let mut used: Vec<usize> = model.rules.iter().flat_map(|rule| &rule.conditions).copied().collect();
    used.sort_unstable();
    used.dedup();
    model.sets = used.iter().map(|&set| model.sets[set]).collect();
    for set in model.rules.iter_mut().flat_map(|rule| &mut rule.conditions) {
        *set = used.partition_point(|other| other < set);
    }
}

fn closest_pair(model: &Model, tolerance: f64) -> Option<(usize, usize)> {
    let curves: Vec<[f64; POINTS]> = model.sets.iter().map(|set| degrees(model, set)).collect();
    let pairs = (0..curves.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let gap = |a: usize, b: usize| curves[a].iter().zip(curves[b]).fold(0.0, |gap, (a, b)| (a - b).abs().max(gap));
    let gaps = pairs.filter(|&(a, b)| model.sets[a].input == model.sets[b].input).map(|(a, b)| (gap(a, b), (a, b)));
    gaps.filter(|(gap, _)| *gap < tolerance).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
}

fn degrees(model: &Model, set: &Set) -> [f64; POINTS] {
    std::array::from_fn(|point| math::exp(model.family.log_degree(set, point as f64 / (POINTS - 1) as f64)))
}
