//! A straight-sided curve's even samples, described by a few numbers.
//!
//! The description comes from the sampled degrees and not from the set's corners. So a vertical edge
//! falls on the same side of a sample as in the engine, and overlaps need no geometry.

/// The share of its top by which a hill may miss a sample's degree. It allows only for rounding.
const TOLERANCE: f64 = 1e-12;
/// The most straight runs in a hill: two sides, a top, and an odd sample or two at each bend.
const MOST_RUNS: usize = 5;

/// Consecutive samples whose degrees rise in a line, stay level, and fall in a line. Any part may be missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hill {
    pub first: usize,
    pub last: usize,
    /// The highest degree.
    pub top: f64,
    pub left: Slope,
    pub right: Slope,
}

/// A side of a hill, whose degree is (`lead` + k) / `width` at k samples from its end. Both are 0 if it is vertical.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slope {
    pub lead: f64,
    pub width: f64,
}

/// The hills that cover the degrees above 0, unless that takes more than `most`.
pub fn cover(degrees: &[f64], most: usize) -> Option<Vec<Hill>> {
    let (mut hills, mut first) = (Vec::new(), 0);
    while let Some(zeros) = degrees[first..].iter().position(|&degree| degree > 0.0) {
        first += zeros;
        let end_of = |start: usize| (degrees.get(start)? > &0.0).then(|| start + straight_length(&degrees[start..]));
        let ends: Vec<usize> = std::iter::successors(end_of(first), |&end| end_of(end)).take(MOST_RUNS).collect();
        let hill = ends.iter().rev().find_map(|&end| Hill::through(first, &degrees[first..end]));
        let hill = hill.filter(|_| hills.len() < most)?;
        first = hill.last + 1;
        hills.push(hill);
    }
    Some(hills)
}

/// How many of the first degrees are above 0 and lie on one line.
fn straight_length(degrees: &[f64]) -> usize {
    let bends = |at: usize| {
        let [a, b, c] = [degrees[at - 2], degrees[at - 1], degrees[at]];
        (a - 2.0 * b + c).abs() > TOLERANCE * (a + c).max((c - a).abs() * 1e3)
    };
    (1..degrees.len()).find(|&at| degrees[at] <= 0.0 || (at > 1 && bends(at))).unwrap_or(degrees.len())
}

impl Hill {
    /// The hill with these degrees from the sample `first` on, if they make one.
    fn through(first: usize, degrees: &[f64]) -> Option<Self> {
        let top = degrees.iter().copied().fold(0.0, f64::max);
        let (left, right) = (Slope::up_to(top, degrees.iter()), Slope::up_to(top, degrees.iter().rev()));
        let last = degrees.len() - 1;
        let fits = |(at, degree): (usize, &f64)| {
            (top.min(left.at(at)).min(right.at(last - at)) - degree).abs() <= TOLERANCE * top
        };
        let hill =
            Self { first, last: first + last, top: rounded(top, 14), left: left.rounded(), right: right.rounded() };
        degrees.iter().enumerate().all(fits).then_some(hill)
    }
}

impl Slope {
    /// The line through the first `degrees`, as far as they stay below `top`.
    fn up_to<'a>(top: f64, degrees: impl Iterator<Item = &'a f64>) -> Self {
        let below: Vec<f64> = degrees.copied().take_while(|&degree| degree < top * (1.0 - TOLERANCE / 2.0)).collect();
        let width = match below[..] {
            [] => return Self::default(),
            [only] => 1.0 / (top - only),
            [start, .., end] => (below.len() - 1) as f64 / (end - start),
        };
        Self { lead: below[0] * width, width }
    }

    /// The side, moved by far less than would part two scores that tie.
    fn rounded(self) -> Self {
        Self { lead: rounded(self.lead, 11), width: rounded(self.width, 11) }
    }

    fn at(self, steps: usize) -> f64 {
        match self.width {
            0.0 => f64::INFINITY,
            width if width > 0.0 && width.is_finite() => (self.lead + steps as f64) / width,
            _ => f64::NEG_INFINITY,
        }
    }
}

/// The number without the noise of rounding, so that 79.99999999999997 reads as 80. A small one keeps every digit.
fn rounded(number: f64, decimals: usize) -> f64 {
    if number < 0.1 { number } else { format!("{number:.decimals$}").parse().unwrap_or(number) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::{Function, Kind, Range, Sampling, Shape};

    fn sampled(kind: Kind, corners: &[f64]) -> Vec<f64> {
        let function = Function::from(Shape::new(kind, corners));
        Sampling::default().points(Range::new(0.0, 100.0)).map(|x| function.degree(x)).collect()
    }

    #[test]
    fn a_trapezoid_is_one_hill_in_round_numbers() {
        let [left, right] = [(0.6, 39.6), (1.0, 60.0)].map(|(lead, width)| Slope { lead, width });
        let hill = Hill { first: 21, last: 159, top: 1.0, left, right };
        assert_eq!(cover(&sampled(Kind::Trapezoid, &[10.2, 30.0, 50.0, 80.0]), 1), Some(vec![hill]));
    }

    #[test]
    fn a_valley_takes_two_hills_and_a_bell_too_many() {
        let valley = Vec::from_iter(sampled(Kind::Triangle, &[20.0, 50.3, 70.0]).iter().map(|degree| 1.0 - degree));
        assert_eq!(cover(&valley, 9).map(|hills| hills.len()), Some(2));
        assert_eq!(cover(&sampled(Kind::Gaussian, &[50.0, 10.0]), 9), None);
    }
}
