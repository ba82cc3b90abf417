//! Even sets on each input, and rules for their combinations.

use std::collections::BTreeMap;

use super::model::{Conclusion, Family, Model, Rule, Set, WIDTHS};
use crate::runtime::model::math;
use crate::tools::learn::rows::{Rows, Target, strongest};

/// So many bells on each input, and a line for every combination (Jang, 1993).
pub fn full(counts: &[usize]) -> Model {
    let (mut combinations, mut first) = (vec![Vec::new()], 0);
    for count in counts {
        combinations =
            combinations.iter().flat_map(|own| (first..first + count).map(|set| [&own[..], &[set]].concat())).collect();
        first += count;
    }
    let rule = |conditions| Rule { conditions, choices: Vec::new(), conclusion: Conclusion::Line(Vec::new()) };
    Model {
        family: Family::Bell,
        sets: even(Family::Bell, counts),
        rules: combinations.into_iter().map(rule).collect(),
    }
}

/// A rule for each of the `most` combinations that rows visit most (Wang and Mendel, 1992). It concludes
/// its rows' commonest class, or the one of `peaks` that is nearest to their mean.
pub fn visited(rows: &Rows, family: Family, counts: &[usize], most: usize, peaks: &[f64]) -> Model {
    let (sets, mut cells) = (even(family, counts), BTreeMap::<_, Vec<(f64, Target)>>::new());
    for (index, (row, target)) in rows.iter().enumerate() {
        let first = |input: usize| sets.partition_point(|set| set.input < input);
        let nearest =
            |(input, count): (usize, &usize)| first(input) + (row[input] * (count - 1) as f64).round() as usize;
        let conditions: Vec<usize> = counts.iter().enumerate().map(nearest).collect();
        let log_strength: f64 = conditions.iter().zip(row).map(|(&set, &x)| family.log_degree(&sets[set], x)).sum();
        cells.entry((conditions, rows.choices_of(index))).or_default().push((math::exp(log_strength), target));
    }
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    let rules = cells.into_iter().take(most).map(|((conditions, choices), members)| Rule {
        conditions,
        choices,
        conclusion: commonest_class(&members).map_or_else(|| nearest_peak(&members, peaks), Conclusion::Class),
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

fn nearest_peak(members: &[(f64, Target)], peaks: &[f64]) -> Conclusion {
    let sum = |of: fn(Target) -> f64| members.iter().map(|&(strength, target)| strength * of(target)).sum::<f64>();
    let mean = sum(Target::value) / sum(|_| 1.0);
    let nearest = peaks.iter().copied().enumerate().min_by(|a, b| (a.1 - mean).abs().total_cmp(&(b.1 - mean).abs()));
    let (index, value) = nearest.unwrap_or((0, mean));
    Conclusion::Peak { index, value }
}

/// So many even sets on each input, of which neighbours cross at one half.
fn even(family: Family, counts: &[usize]) -> Vec<Set> {
    let of_input = |(input, &count): (usize, &usize)| {
        let spacing = 1.0 / (count - 1) as f64;
        let width = if family == Family::Bell { spacing / 2.0 } else { spacing };
        (0..count).map(move |index| Set {
            input,
            centre: index as f64 * spacing,
            width,
            min_width: WIDTHS.min,
            slope: 2.0,
        })
    };
    counts.iter().enumerate().flat_map(of_input).collect()
}
