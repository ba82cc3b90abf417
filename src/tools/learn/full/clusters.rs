//! A rule for each cluster of rows, by subtractive clustering (Chiu, 1994).

use super::model::{Conclusion, Family, Model, Rule, Set, WIDTHS};
use crate::runtime::model::{Range, math};
use crate::tools::learn::rows::{Rows, Target, strongest};
use crate::tools::numerics::statistics::mean;

/// The radii to try, as shares of each axis, from few clusters to many.
const RADII: [f64; 6] = [1.0, 0.7, 0.5, 0.35, 0.25, 0.15];
const SQUASH: f64 = 1.25;
const ACCEPT: f64 = 0.5;
const REJECT: f64 = 0.15;
/// The most rows that are clustered. The work grows with their square, and so many show where the clusters are.
const MAX_ROWS: usize = 600;
/// A set is at least so many times as wide as the spacing of its input's values.
const SPACINGS_IN_A_SET: f64 = 3.0;
/// The cap on a set's least width, at which sets can still part the two values of a switch.
const MAX_MIN_WIDTH: f64 = 0.6;
/// A class is split only into clusters of about so many rows or more.
const MIN_CLUSTER_ROWS: usize = 8;

/// At most `count` rules with linear conclusions. Rows are clustered by their targets too.
pub fn for_numbers(rows: &Rows, count: usize) -> Model {
    let rows = rows.thinned(MAX_ROWS);
    let targets = Range::spanning(rows.iter().map(|(_, target)| target.value())).unwrap_or(Range::UNIT).or_drawable();
    let points: Vec<Vec<f64>> = rows.iter().map(|(row, it)| [row, &[targets.fraction(it.value())]].concat()).collect();
    let (centres, radius) = find(&points, count);
    let mut model = Model { family: Family::Gaussian, sets: Vec::new(), rules: Vec::new() };
    // Rows say nothing of what lies between an input's values, and held-back rows share those values.
    // A set that spans few of them could bend the result there unseen.
    let spacing = |input: usize| 1.0 / (rows.distinct(input) as f64 - 1.0);
    let min_widths: Vec<f64> =
        (0..rows.width()).map(|input| (SPACINGS_IN_A_SET * spacing(input)).clamp(WIDTHS.min, MAX_MIN_WIDTH)).collect();
    for centre in centres {
        let sets =
            rows.row(centre).0.iter().zip(&min_widths).map(|(&value, &least)| [value, radius / 8f64.sqrt(), least]);
        add_rule(&mut model, sets, Conclusion::Line(Vec::new()));
    }
    model
}

/// At most `each` rules for each class, whose sets have the mean and the spread of their own rows.
pub fn for_classes(rows: &Rows, classes: usize, each: usize) -> Model {
    let mut model = Model { family: Family::Gaussian, sets: Vec::new(), rules: Vec::new() };
    for class in 0..classes {
        let own = rows.select((0..rows.len()).filter(|&row| rows.row(row).1 == Target::Class(class)));
        let points: Vec<Vec<f64>> = own.thinned(MAX_ROWS).iter().map(|(row, _)| row.to_vec()).collect();
        let (centres, _) = find(&points, each.min(points.len().div_ceil(MIN_CLUSTER_ROWS)));
        let nearest = |point: &[f64]| {
            centres.iter().copied().min_by(|&a, &b| squared(point, &points[a]).total_cmp(&squared(point, &points[b])))
        };
        for &centre in &centres {
            let members: Vec<&Vec<f64>> = points.iter().filter(|point| nearest(point) == Some(centre)).collect();
            let sets = (0..rows.width()).map(|input| {
                let middle = mean(members.iter().map(|point| point[input])).unwrap_or(points[centre][input]);
                let variance = mean(members.iter().map(|point| (point[input] - middle).powi(2))).unwrap_or_default();
                // A few rows understate their spread.
                [middle, (variance + 0.3 / (members.len() + 1) as f64).sqrt(), WIDTHS.min]
            });
            add_rule(&mut model, sets, Conclusion::Class(class));
        }
    }
    model
}

/// Adds a rule with sets of its own. `sets` has a centre, a width and a least width for each input.
fn add_rule(model: &mut Model, sets: impl Iterator<Item = [f64; 3]>, conclusion: Conclusion) {
    let first = model.sets.len();
    let set = |(input, [centre, width, min_width]): (usize, [f64; 3])| Set {
        input,
        centre,
        width: width.clamp(min_width, WIDTHS.max),
        min_width,
        slope: 1.0,
    };
    model.sets.extend(sets.enumerate().map(set));
    model.rules.push(Rule { conditions: (first..model.sets.len()).collect(), choices: Vec::new(), conclusion });
}

/// The `count` strongest centres at the largest radius that has so many, and that radius.
fn find(points: &[Vec<f64>], count: usize) -> (Vec<usize>, f64) {
    let distances: Vec<Vec<f64>> = points.iter().map(|a| points.iter().map(|b| squared(a, b)).collect()).collect();
    // Points lie farther apart the more axes there are, and the radii must keep up.
    let stretch = (points.first().map_or(0, Vec::len) as f64 / 10.0).sqrt().max(1.0);
    let mut best = (Vec::new(), RADII[0]);
    for radius in RADII.map(|radius| radius * stretch) {
        let centres = centres(&distances, radius, count);
        if centres.len() > best.0.len() {
            best = (centres, radius);
        }
        if best.0.len() >= count {
            break;
        }
    }
    best
}

/// Up to `most` centres at one radius, the strongest first. `distances` are squared.
fn centres(distances: &[Vec<f64>], radius: f64, most: usize) -> Vec<usize> {
    let nearness = |distance: f64, radius: f64| math::exp(-4.0 * distance / (radius * radius));
    let mut potentials: Vec<f64> =
        distances.iter().map(|own| own.iter().map(|&distance| nearness(distance, radius)).sum()).collect();
    let (first, mut centres) = (potentials.iter().fold(0.0, |top, &it| it.max(top)), Vec::<usize>::new());
    while let Some(next) = strongest(&potentials).filter(|_| centres.len() < most) {
        let potential = potentials[next];
        let gap = centres.iter().map(|&centre| distances[next][centre]).fold(f64::INFINITY, f64::min).sqrt();
        if potential < REJECT * first {
            break;
        } else if potential > ACCEPT * first || gap / radius + potential / first >= 1.0 {
            centres.push(next);
            for (other, &distance) in potentials.iter_mut().zip(&distances[next]) {
                *other -= potential * nearness(distance, SQUASH * radius);
            }
        } else {
            potentials[next] = 0.0;
        }
    }
    centres
}

fn squared(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}
