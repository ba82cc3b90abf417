//! The arithmetic of AND, OR and the hedges. Every argument is a degree from 0 to 1.

use super::{Choice, choices};

choices! {
    /// A fuzzy AND.
    #[non_exhaustive]
    TNorm {
        Minimum: "Minimum", "The weaker of the two";
        Product: "Product", "a × b";
        BoundedDifference: "Bounded difference", "max(0, a + b − 1)";
        EinsteinProduct: "Einstein product", "ab / (2 − a − b + ab)";
        HamacherProduct: "Hamacher product", "ab / (a + b − ab)";
        DrasticProduct: "Drastic product", "The weaker if either is 1, else 0";
        NilpotentMinimum: "Nilpotent minimum", "The weaker if a + b > 1, else 0";
    }
}

#[doc(hidden)]
impl TNorm {
    /// `a` AND `b`.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Minimum => lesser(a, b),
            Self::Product => a * b,
            // Subtracting 1 from the greater is exact, so 1 AND a tiny degree stays that degree.
            Self::BoundedDifference => greater(0.0, greater(a, b) - 1.0 + lesser(a, b)),
            Self::EinsteinProduct => a * b / (1.0 + (1.0 - a) * (1.0 - b)),
            Self::HamacherProduct if a * b == 0.0 => 0.0,
            Self::HamacherProduct => a * b / (a + b * (1.0 - a)),
            Self::DrasticProduct if greater(a, b) == 1.0 => lesser(a, b),
            // 1 plus a tiny degree rounds to 1.
            Self::NilpotentMinimum if a + b > 1.0 || greater(a, b) == 1.0 => lesser(a, b),
            Self::DrasticProduct | Self::NilpotentMinimum => 0.0,
        }
    }

    /// Whether two degrees above zero always give a degree above zero.
    pub fn keeps_support(self) -> bool {
        !matches!(self, Self::BoundedDifference | Self::DrasticProduct | Self::NilpotentMinimum)
    }

    /// The OR that De Morgan's laws pair with this AND.
    pub fn dual(self) -> SNorm {
        match self {
            Self::Minimum => SNorm::Maximum,
            Self::Product => SNorm::ProbabilisticSum,
            Self::BoundedDifference => SNorm::BoundedSum,
            Self::EinsteinProduct => SNorm::EinsteinSum,
            Self::HamacherProduct => SNorm::HamacherSum,
            Self::DrasticProduct => SNorm::DrasticSum,
            Self::NilpotentMinimum => SNorm::NilpotentMaximum,
        }
    }
}

choices! {
    /// A fuzzy OR, which also serves to aggregate the rules' conclusions.
    #[non_exhaustive]
    SNorm {
        Maximum: "Maximum", "The stronger of the two";
        ProbabilisticSum: "Probabilistic sum", "a + b − ab";
        BoundedSum: "Bounded sum", "a + b, capped at 1";
        Sum: "Sum", "a + b, with no cap";
        EinsteinSum: "Einstein sum", "(a + b) / (1 + ab)";
        HamacherSum: "Hamacher sum", "(a + b − 2ab) / (1 − ab)";
        DrasticSum: "Drastic sum", "The stronger if either is 0, else 1";
        NilpotentMaximum: "Nilpotent maximum", "The stronger if a + b < 1, else 1";
    }
}

#[doc(hidden)]
impl SNorm {
    /// `a` OR `b`.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Maximum => greater(a, b),
            // In this form, anything OR 1 is exactly 1.
            Self::ProbabilisticSum => greater(a, b) + lesser(a, b) * (1.0 - greater(a, b)),
            Self::BoundedSum => lesser(1.0, a + b),
            Self::Sum => a + b,
            Self::EinsteinSum => lesser(1.0, (a + b) / (1.0 + a * b)),
            // Written as 1 − ab, the divisor would lose half its digits where both are near 1.
            Self::HamacherSum if greater(a, b) < 1.0 => {
                lesser(1.0, (a * (1.0 - b) + b * (1.0 - a)) / (1.0 - a + a * (1.0 - b)))
            }
            Self::DrasticSum if lesser(a, b) == 0.0 => greater(a, b),
            Self::NilpotentMaximum if a + b < 1.0 => greater(a, b),
            Self::HamacherSum | Self::DrasticSum | Self::NilpotentMaximum => 1.0,
        }
    }
}

choices! {
    /// How a rule's strength shapes the set that it concludes.
    #[non_exhaustive]
    Implication {
        Clip: "Clip", "Cut the set off at the rule's strength";
        Scale: "Scale", "Multiply the set by the rule's strength";
        BoundedDifference: "Bounded difference", "max(0, strength + degree − 1)";
        EinsteinProduct: "Einstein product", "The Einstein product of strength and degree";
        HamacherProduct: "Hamacher product", "The Hamacher product of strength and degree";
        DrasticProduct: "Drastic product", "The drastic product of strength and degree";
        NilpotentMinimum: "Nilpotent minimum", "The nilpotent minimum of strength and degree";
    }
}

#[doc(hidden)]
impl Implication {
    /// The AND that joins a strength with a degree.
    #[inline(always)]
    pub fn norm(self) -> TNorm {
        match self {
            Self::Clip => TNorm::Minimum,
            Self::Scale => TNorm::Product,
            Self::BoundedDifference => TNorm::BoundedDifference,
            Self::EinsteinProduct => TNorm::EinsteinProduct,
            Self::HamacherProduct => TNorm::HamacherProduct,
            Self::DrasticProduct => TNorm::DrasticProduct,
            Self::NilpotentMinimum => TNorm::NilpotentMinimum,
        }
    }
}

choices! {
    /// A word that modifies a degree. NOT is one, so that it mixes with the others in any order.
    Hedge {
        Not: "NOT", "1 − μ";
        Very: "VERY", "μ²";
        Somewhat: "SOMEWHAT", "√μ";
        Extremely: "EXTREMELY", "Pushes degrees away from ½";
        Seldom: "SELDOM", "Pulls degrees toward ½";
        Any: "ANY", "Always 1";
    }
}

impl Hedge {
    /// The hedge that a word in a rule stands for, in any letter case.
    pub fn written(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|hedge| hedge.caption().eq_ignore_ascii_case(word))
    }

    /// The modified degree.
    #[inline]
    pub fn apply(self, degree: f64) -> f64 {
        // An uncapped sum can pass 1, where the hedges are not defined.
        let degree = lesser(degree, 1.0);
        match self {
            Self::Not => 1.0 - degree,
            Self::Very => degree * degree,
            Self::Somewhat => degree.sqrt(),
            Self::Extremely if degree <= 0.5 => 2.0 * degree * degree,
            Self::Extremely => 1.0 - 2.0 * (1.0 - degree) * (1.0 - degree),
            Self::Seldom if degree <= 0.5 => (degree / 2.0).sqrt(),
            Self::Seldom => 1.0 - ((1.0 - degree) / 2.0).sqrt(),
            Self::Any => 1.0,
        }
    }

    /// Applies hedges as they are written, so the last one acts first.
    #[inline]
    pub fn apply_all(hedges: &[Self], degree: f64) -> f64 {
        hedges.iter().rev().fold(degree, |degree, hedge| hedge.apply(degree))
    }
}

/// The lesser of two numbers that are never NaN, in one comparison where `f64::min` needs more.
#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater of two numbers that are never NaN, in one comparison where `f64::max` needs more.
#[inline(always)]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::Choice;

    #[test]
    fn every_and_has_its_identity_and_its_dual() {
        let degrees = [0.0, 0.125, 0.5, 0.75, 1.0];
        for &and in TNorm::ALL {
            for a in degrees {
                assert_eq!(and.apply(a, 1.0), a, "{and:?}");
                assert_eq!(and.dual().apply(a, 0.0), a, "{and:?}");
                for b in degrees {
                    let by_de_morgan = 1.0 - and.apply(1.0 - a, 1.0 - b);
                    assert!((and.dual().apply(a, b) - by_de_morgan).abs() < 1e-15, "{and:?} {a} {b}");
                }
            }
        }
    }

    #[test]
    fn the_hedge_nearest_the_set_acts_first() {
        assert_eq!(Hedge::apply_all(&[Hedge::Not, Hedge::Very], 0.5), 0.75);
        assert_eq!(Hedge::apply_all(&[Hedge::Very, Hedge::Not], 0.5), 0.25);
        assert!((Hedge::apply_all(&[Hedge::Seldom, Hedge::Extremely], 0.8) - 0.8).abs() < 1e-15);
    }
}
