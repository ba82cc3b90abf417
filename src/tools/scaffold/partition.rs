//! Evenly overlapping sets over a range.

use crate::runtime::model::{Choice, Kind, Range, Set, Shape, Variable, choices, math, name, number};

choices! {
    /// The shapes of a [`Partition`].
    PartitionStyle {
        Triangles: "Triangles", "Triangles whose degrees sum to 1 everywhere";
        Trapezoids: "Trapezoids", "Trapezoids whose degrees sum to 1 everywhere";
        Gaussians: "Gaussians", "Smooth curves that cross at one half";
        Singletons: "Singletons", "Crisp values, for an output with a weighted average";
    }
}

/// A recipe for evenly overlapping sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partition {
    /// How many sets there are.
    pub count: usize,
    /// The shape of every set.
    pub style: PartitionStyle,
}

impl Default for Partition {
    fn default() -> Self {
        Self { count: 3, style: PartitionStyle::Triangles }
    }
}

impl Partition {
    /// The recipe that gives a variable's sets as they are, unless any has been moved or reshaped.
    pub fn of(variable: &Variable) -> Option<Self> {
        let (count, range) = (variable.sets.len(), variable.range);
        let is_alike = |(even, set): (Set, &Set)| match (even.function.curve(), set.function.curve()) {
            (Some(a), Some(b)) if a.kind == b.kind && !set.function.inverted && set.function.height == 1.0 => {
                // A Gaussian's width is rounded to four digits, and any stretching since has kept that error.
                let slack = range.span() * if a.kind == Kind::Gaussian { 1e-3 } else { 1e-9 };
                a.values().iter().zip(b.values()).all(|(a, b)| (a - b).abs() <= slack)
            }
            _ => false,
        };
        let mut recipes = PartitionStyle::ALL.iter().map(|&style| Self { count, style });
        recipes.find(|recipe| {
            count >= 2 && range.is_sound() && recipe.sets(range).into_iter().zip(&variable.sets).all(is_alike)
        })
    }

    /// The partition's sets over a range, from left to right.
    pub fn sets(self, range: Range) -> Vec<Set> {
        let count = self.count.max(2);
        let last = (count - 1) as f64;
        // Fine enough that a third is still a third after rescaling, yet it clears the arithmetic's noise.
        let precision = math::pow(10.0, math::log10(range.min.abs().max(range.max.abs())).ceil() - 14.0);
        let at = |step: f64| match step.clamp(0.0, last) {
            0.0 => range.min,
            step if step == last => range.max,
            step => number::round_to(range.at(step / last), precision),
        };
        let shape = |i: f64| match self.style {
            PartitionStyle::Triangles => Shape::new(Kind::Triangle, &[at(i - 1.0), at(i), at(i + 1.0)]),
            PartitionStyle::Trapezoids => {
                Shape::new(Kind::Trapezoid, &[at(i - 0.8), at(i - 0.2), at(i + 0.2), at(i + 0.8)])
            }
            PartitionStyle::Gaussians => {
                let sigma = range.span() / last / (8.0 * math::ln(2.0)).sqrt();
                Shape::new(Kind::Gaussian, &[at(i), number::significant(sigma, 4)])
            }
            PartitionStyle::Singletons => Shape::new(Kind::Singleton, &[at(i), 0.0]),
        };
        names(count, range).into_iter().enumerate().map(|(i, name)| Set::new(name, shape(i as f64))).collect()
    }
}

fn names(count: usize, range: Range) -> Vec<String> {
    let names = match (range.min == -range.max, count) {
        (true, 2) => "Negative Positive",
        (true, 3) => "Negative Zero Positive",
        (true, 4) => "NegativeBig NegativeSmall PositiveSmall PositiveBig",
        (true, 5) => "NegativeBig NegativeSmall Zero PositiveSmall PositiveBig",
        (true, 7) => "NegativeBig NegativeMedium NegativeSmall Zero PositiveSmall PositiveMedium PositiveBig",
        _ => return name::levels(count),
    };
    names.split(' ').map(str::to_owned).collect()
}
