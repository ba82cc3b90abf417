//! Even sets on each input, and rules for their combinations.

use std::collections::BTreeMap;

use super::model::{Conclusion, Family, Model, Rule, Set, WIDTHS, strongest};
use super::rows::{Rows, Target};

/// A bell for each of `count` sets, and a line for every combination (Jang, 1993).
pub fn full(inputs: usize, count: usize) -> Model {
    let rule = |index: usize| Rule {
        conditions: (0..inputs)
            .map(|input| input * count + index / count.pow((inputs - 1 - input) as u32) % count)
            .collect(),
        conclusion: Conclusion::Line(Vec::new()),
    };
    Model {
        family: Family::Bell,
        sets: even(Family::Bell, inputs, count),
        rules: (0..count.pow(inputs as u32)).map(rule).collect(),
    }
}

/// A rule for each of the `most` combinations that rows visit most (Wang and Mendel, 1992). It concludes
/// its rows' commonest class, or the one of `levels` that is nearest to their mean.
pub fn visited(rows: &Rows, family: Family, count: usize, most: usize, levels: &[f64]) -> Model {
    let sets = even(family, rows.width(), count);
    let mut cells: BTreeMap<Vec<usize>, Vec<(f64, Target)>> = BTreeMap::new();
    for (row, target) in rows.iter() {
        let nearest = |(input, value): (usize, &f64)| input * count + (value * (count - 1) as f64).round() as usize;
        let conditions: Vec<usize> = row.iter().enumerate().map(nearest).collect();
        let log_strength: f64 = conditions.iter().zip(row).map(|(&set, &x)| family.log_degree(&sets[set], x)).sum();
        cells.entry(conditions).or_default().push((log_strength.exp(), target));
    }
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    let rules = cells.into_iter().take(most).map(|(conditions, members)| Rule {
        conditions,
        conclusion: commonest_class(&members).map_or_else(|| nearest_level(&members, levels), Conclusion::Class),
    });
    Model { family, sets, rules: rules.collect() }
}

fn commonest_class(members: &[(f64, Target)]) -> Option<usize> {
    let mut weights = Vec::new();
    for (strength, target) in members {
        let class = target.class()?;
        weights.resize(weights.len().max(class + 1), 0.0);
        weights[class] += strength;
    }
    strongest(&weights)
}

fn nearest_level(members: &[(f64, Target)], levels: &[f64]) -> Conclusion {
    let sum = |of: fn(Target) -> f64| members.iter().map(|&(strength, target)| strength * of(target)).sum::<f64>();
    let mean = sum(Target::value) / sum(|_| 1.0);
    let nearest = levels.iter().copied().min_by(|a, b| (a - mean).abs().total_cmp(&(b - mean).abs()));
    Conclusion::Level(nearest.unwrap_or(mean))
}

/// `count` even sets on each input, of which neighbours cross at one half.
fn even(family: Family, inputs: usize, count: usize) -> Vec<Set> {
    let spacing = 1.0 / (count - 1) as f64;
    let width = if family == Family::Bell { spacing / 2.0 } else { spacing };
    let set = |index: usize| Set {
        input: index / count,
        centre: (index % count) as f64 * spacing,
        width,
        min_width: WIDTHS.min,
        slope: 2.0,
    };
    (0..inputs * count).map(set).collect()
}
