//! How inference is done, for the whole system and for one output.

use super::{Activation, Extras, Implication, Range, SNorm, TNorm, choices};

/// The system's inference settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// How conditions are joined by AND.
    pub and: TNorm,
    /// How conditions are joined by OR.
    pub or: SNorm,
    /// Which rules fire, among those that have no group of their own.
    pub activation: Activation,
    /// How a rule's strength shapes its set.
    pub implication: Implication,
    /// How the rules' conclusions are combined.
    pub aggregation: SNorm,
    /// How the combination becomes a number.
    pub defuzzifier: Defuzzifier,
    /// Where the combined curve is measured.
    pub sampling: Sampling,
    /// How a type-2 system's intervals become a number.
    pub reduction: Reduction,
    /// Unknown keys of the preset's `Settings`.
    pub extras: Extras,
}

/// Where one output departs from the system's settings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OutputSettings {
    pub implication: Option<Implication>,
    pub aggregation: Option<SNorm>,
    pub defuzzifier: Option<Defuzzifier>,
    pub sampling: Option<Sampling>,
    /// What the output gives when no rule fires.
    pub fallback: Fallback,
    /// Whether a running system keeps the last value rather than fall back.
    pub hold: bool,
}

/// The settings in force for one output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inference {
    /// How a rule's strength shapes its set.
    pub implication: Implication,
    /// How the rules' conclusions are combined.
    pub aggregation: SNorm,
    /// How the combination becomes a number.
    pub defuzzifier: Defuzzifier,
    /// Where the combined curve is measured.
    pub sampling: Sampling,
}

impl Inference {
    /// How the strengths of rules that conclude one set can be merged before defuzzifying,
    /// without changing the result.
    pub fn merge(self) -> Option<SNorm> {
        match self.defuzzifier {
            Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum => Some(SNorm::Sum),
            Defuzzifier::SetAverage | Defuzzifier::ValueAverage => Some(self.aggregation),
            Defuzzifier::Tsukamoto | Defuzzifier::TsukamotoSum => None,
            // Every implication grows with the strength, so only the strongest rule shows.
            _ => Some(SNorm::Maximum).filter(|&maximum| self.aggregation == maximum),
        }
    }
}

impl Settings {
    /// These settings with an output's own laid over them.
    pub fn for_output(&self, own: &OutputSettings) -> Inference {
        Inference {
            implication: own.implication.unwrap_or(self.implication),
            aggregation: own.aggregation.unwrap_or(self.aggregation),
            defuzzifier: own.defuzzifier.unwrap_or(self.defuzzifier),
            sampling: own.sampling.unwrap_or(self.sampling),
        }
    }
}

choices! {
    /// How the rules' conclusions become one number.
    #[non_exhaustive]
    Defuzzifier {
        Centroid: "Centroid", "The centre of the area under the aggregated curve";
        Bisector: "Bisector", "The point that halves the area under the curve";
        MeanOfMaxima: "Mean of maxima", "The mean of the points where the curve is highest";
        SmallestOfMaxima: "Smallest of maxima", "The leftmost point where the curve is highest";
        LargestOfMaxima: "Largest of maxima", "The rightmost point where the curve is highest";
        WeightedAverage: "Weighted average", "Each rule's value, weighted by its strength (Takagi-Sugeno)";
        WeightedSum: "Weighted sum", "The sum of each rule's value times its strength";
        SetAverage: "Average of sets", "Each set's value, weighted by its rules' aggregated strength";
        ValueAverage: "Average of values", "As the average of sets, but sets with equal values count as one";
        Tsukamoto: "Tsukamoto", "The weighted average of the points where each set equals its rule's strength";
        TsukamotoSum: "Tsukamoto sum", "The weighted sum of the points where each set equals its rule's strength";
    }
}

#[doc(hidden)]
impl Defuzzifier {
    /// Whether the method works on the aggregated curve, rather than on a value for each rule.
    pub fn uses_curve(self) -> bool {
        self <= Self::LargestOfMaxima
    }

    /// Whether the aggregation takes part in the result.
    pub fn uses_aggregation(self) -> bool {
        self.uses_curve() || matches!(self, Self::SetAverage | Self::ValueAverage)
    }

    /// Whether a rule's value is where its set equals its strength.
    pub fn is_tsukamoto(self) -> bool {
        matches!(self, Self::Tsukamoto | Self::TsukamotoSum)
    }

    /// Whether the method has a meaning for type-2 sets.
    pub fn reduces(self) -> bool {
        matches!(self, Self::Centroid | Self::WeightedAverage | Self::WeightedSum | Self::SetAverage)
    }

    /// Whether the weighted values are summed rather than averaged.
    pub fn is_sum(self) -> bool {
        matches!(self, Self::WeightedSum | Self::TsukamotoSum)
    }
}

choices! {
    /// How the intervals of a type-2 system become one number.
    Reduction {
        KarnikMendel: "Karnik-Mendel", "The middle between the least and the greatest result that the intervals allow";
        NieTan: "Nie-Tan", "The result when every weight is the middle of its interval";
    }
}

choices! {
    /// Where the aggregated curve is measured.
    Grid {
        Automatic: "Automatic", "Even samples, with more of them wherever a concluded set is too narrow for those";
        Ends: "Even samples", "Evenly spaced points with both ends included, as in MATLAB";
        Midpoints: "Midpoints", "The middles of equal slices, as in FuzzyLite";
        LeftEnds: "Left ends", "The left ends of equal slices, as in jFuzzyLogic";
        Exact: "Exact", "The continuous curve, with no samples";
    }
}

/// How the aggregated curve is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    /// Where the samples lie.
    pub grid: Grid,
    /// The number of samples. It is kept under [`Grid::Exact`] too, so that switching back loses nothing.
    pub count: usize,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { grid: Grid::Automatic, count: 201 }
    }
}

impl Sampling {
    /// This sampling, with automatic samples in place of none.
    pub fn or_automatic(self) -> Self {
        Self { grid: if self.grid == Grid::Exact { Grid::Automatic } else { self.grid }, ..self }
    }

    /// This sampling as a tool reads it that never adds samples for a narrow set.
    pub fn plain(self) -> Self {
        Self { grid: if self.grid == Grid::Automatic { Grid::Ends } else { self.grid }, ..self }
    }

    /// The evenly spaced sample points over `range`; none when exact.
    pub fn points(self, range: Range) -> impl Iterator<Item = f64> + Clone {
        let count = if self.grid == Grid::Exact { 0 } else { self.count };
        // Multiplying before dividing lands on round values exactly, where singletons tend to be.
        (0..count).map(move |i| match self.grid {
            Grid::Midpoints => range.min + range.span() * (i as f64 + 0.5) / count as f64,
            Grid::LeftEnds => range.min + range.span() * i as f64 / count as f64,
            _ if i + 1 == count => range.max,
            _ => range.min + range.span() * i as f64 / (count - 1) as f64,
        })
    }
}

/// What an output gives when no rule fires for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fallback {
    /// The middle of the output's range.
    #[default]
    Middle,
    /// A number of the author's choice.
    Value(f64),
    /// NaN.
    Undefined,
}

impl Fallback {
    /// The number for an output with this range.
    pub fn value(self, range: Range) -> f64 {
        match self {
            Self::Middle => range.middle(),
            Self::Value(value) => value,
            Self::Undefined => f64::NAN,
        }
    }
}
