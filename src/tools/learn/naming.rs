//! Names for sets, by where they lie among the rows.

use crate::runtime::model::Range;

/// Each name, with the share of the rows that lie below the middle of a typical set of that name.
const NAMES: [(&str, f64); 7] = [
    ("VeryLow", 0.02),
    ("Low", 0.18),
    ("MediumLow", 0.35),
    ("Medium", 0.5),
    ("MediumHigh", 0.65),
    ("High", 0.82),
    ("VeryHigh", 0.98),
];
/// Low, Medium and High are preferred, unless another name lies nearer by this share of the rows.
const PLAINNESS: f64 = 0.1;
/// An outer set that has more than this share of the rows takes in the medium ones too, and is named so.
const WIDE_SHARE: f64 = 0.64;
/// A level is Medium if it lies within so many standard deviations of the mean.
pub const MEDIUM_REACH: f64 = 0.15;
/// The shares of the rows on one side of the mean, counted outward, at which a level takes the next name.
const LEVEL_SHARES: [f64; 2] = [0.4, 0.8];

/// Different names, in order, for sets whose middles have these rising shares of the rows below them. `None` if there
/// are more sets than names.
pub fn at_shares(middles: &[f64]) -> Option<Vec<&'static str>> {
    nearest(middles, |_| true)
}

/// The names of the sets that some cuts make, given the share of the rows below each of at most six cuts.
pub fn between_cuts(shares: &[f64]) -> Vec<&'static str> {
    let borders = [&[0.0], shares, &[1.0]].concat();
    let middles: Vec<f64> = borders.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    // The outer sets go on without end, so they cannot be Medium of any kind.
    let reaches_ends = |chosen: &[usize]| chosen[0] <= 1 && chosen[chosen.len() - 1] >= NAMES.len() - 2;
    let mut names = nearest(&middles, reaches_ends).unwrap_or_default();
    if let ([first, ..], Some(name)) = (shares, names.first_mut())
        && *first > WIDE_SHARE
    {
        *name = "LowToMedium";
    }
    if let ([.., last], Some(name)) = (shares, names.last_mut())
        && *last < 1.0 - WIDE_SHARE
    {
        *name = "MediumToHigh";
    }
    names
}

fn nearest(middles: &[f64], is_allowed: impl Fn(&[usize]) -> bool) -> Option<Vec<&'static str>> {
    let masks = (1_u32..1 << NAMES.len()).filter(|mask| mask.count_ones() as usize == middles.len());
    let choices = masks.map(|mask| Vec::from_iter((0..NAMES.len()).filter(|index| mask >> index & 1 == 1)));
    let distance = |chosen: &[usize]| -> f64 {
        let of_set =
            |(&index, middle): (&usize, &f64)| (NAMES[index].1 - middle).abs() + PLAINNESS * f64::from(index % 2 == 0);
        chosen.iter().zip(middles).map(of_set).sum()
    };
    let best = choices.filter(|chosen| is_allowed(chosen)).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some(best.into_iter().map(|index| NAMES[index].0).collect())
}

/// The stretch of an output's values that each name stands for. Names below Medium lie below the mean.
pub struct LevelBands {
    /// Where each band starts, and where the last ends, in standard deviations from the mean.
    borders: [f64; NAMES.len() + 1],
}

impl LevelBands {
    /// The bands for targets that are in standard deviations from their mean.
    pub fn of(targets: &[f64]) -> Self {
        let outward = |sign: f64| {
            let mut own: Vec<f64> =
                targets.iter().map(|target| sign * target).filter(|&it| it > MEDIUM_REACH).collect();
            own.sort_unstable_by(f64::total_cmp);
            let at =
                |share: f64| own.get((share * (own.len().max(1) - 1) as f64) as usize).map_or(MEDIUM_REACH, |it| *it);
            [MEDIUM_REACH, at(LEVEL_SHARES[0]), at(LEVEL_SHARES[1]), at(1.0)].map(|border| sign * border)
        };
        let ([a, b, c, d], [e, f, g, h]) = (outward(-1.0), outward(1.0));
        Self { borders: [d, c, b, a, e, f, g, h] }
    }

    /// The index of the band that a level lies in. Where tied values leave bands empty, it is the plainest of them.
    pub fn find(&self, level: f64) -> usize {
        let level = level.clamp(self.borders[0], self.borders[NAMES.len()]);
        [3, 1, 5, 0, 6, 2, 4].into_iter().find(|&band| self.range(band).contains(level)).unwrap_or(3)
    }

    pub fn range(&self, band: usize) -> Range {
        Range::new(self.borders[band], self.borders[band + 1])
    }

    pub fn name(&self, level: f64) -> &'static str {
        NAMES[self.find(level)].0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_named_for_the_rows_that_it_holds() {
        assert_eq!(between_cuts(&[0.55]), ["Low", "High"]);
        assert_eq!(between_cuts(&[0.8]), ["LowToMedium", "High"]);
        assert_eq!(between_cuts(&[0.04]), ["VeryLow", "MediumToHigh"]);
        assert_eq!(between_cuts(&[0.33, 0.67]), ["Low", "Medium", "High"]);
        assert_eq!(between_cuts(&[0.62, 0.93]), ["Low", "High", "VeryHigh"]);
        assert_eq!(at_shares(&[0.75, 0.97]).unwrap(), ["High", "VeryHigh"]);
    }

    #[test]
    fn a_level_above_most_rows_and_below_their_mean_is_not_high() {
        let skewed: Vec<f64> =
            (0..100).map(|row| if row < 90 { -0.45 + 0.003 * f64::from(row) } else { 2.9 }).collect();
        let bands = LevelBands::of(&skewed);
        assert_eq!([-0.44, -0.2, 0.1, 2.9].map(|level| bands.name(level)), ["VeryLow", "MediumLow", "Medium", "High"]);
    }
}
