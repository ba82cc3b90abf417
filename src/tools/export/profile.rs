//! What each format can hold. The rewriting passes know a format only through this.

use crate::runtime::formats::json::schema;
use crate::runtime::formats::names::PYFUZZYLITE_KINDS;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::shape::Form;
use crate::runtime::model::{Choice, Defuzzifier, Function, Grid, Implication, Kind, SNorm, Sampling, TNorm, limits};

pub struct Profile {
    /// The format's name, as the subject of a sentence.
    pub name: &'static str,
    pub ands: &'static [TNorm],
    pub ors: &'static [SNorm],
    pub implications: &'static [Implication],
    pub aggregations: &'static [SNorm],
    pub defuzzifiers: &'static [Defuzzifier],
    /// How the format's home tool samples a curve.
    pub samples: Samples,
    /// The forms that a set with a curve may have.
    pub curves: fn(Form) -> bool,
    /// What the format can express besides its operators and shapes.
    pub features: &'static [Feature],
    /// The habits of the format's tools that an export has to avoid.
    pub quirks: &'static [Quirk],
    /// The functions that the format's formulas lack, each with an equivalent in `a` and `b` if there is one.
    pub missing_functions: &'static [(Builtin, Option<&'static str>)],
}

/// What a format can say about sampling.
#[derive(Clone, Copy)]
pub enum Samples {
    /// The format says nothing, and its tool always samples in this way.
    Fixed(Sampling),
    /// A count within these bounds, on one grid.
    Counted(Grid, usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// Each output has its own method, and each rule its own operators.
    OwnSettings,
    ClampedInputs,
    UnclampedInputs,
    ClampedOutputs,
    /// The OR need not be De Morgan's partner of the AND.
    UnpairedOperators,
    /// A fallback of any number, or else holding the last value.
    Fallbacks,
    /// Holding the last value, with a number until there is one.
    HoldWithFallback,
    UndefinedFallback,
    Heights,
    InvertedSets,
    /// A weighted output's sets keep their curves, rather than being plain numbers.
    WeightedCurves,
    Linear,
    Formulas,
    OutputsInFormulas,
    /// Activation methods, which choose the rules that fire.
    Activations,
    Brackets,
    NegatedBrackets,
    /// Hedges in conditions and on a conclusion's strength.
    Hedges,
    /// `IS NOT` in a conclusion means the complement of the set.
    NegatedConclusions,
    SeveralConclusions,
    /// A rule may name a variable more than once.
    RepeatedVariables,
    OutputsAsConditions,
    /// A name may be any text, so an imported one can be written as it was.
    FreeNames,
    /// Type-2 sets whose lower curve is a scale and lags of the upper.
    Lags,
    /// Labels, notes, groups, decisions, pins and switched-off rules.
    EditorData,
}

/// A habit of one of a format's tools, which the file is written to avoid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    /// Octave refuses a shape whose foot and shoulder coincide.
    RefusesVerticalSides,
    /// Octave refuses a bell whose slope is not a whole number.
    RefusesFractionalBells,
    /// Octave aggregates along the wrong axis when there is only one rule.
    MisreadsOneRule,
    /// pyfuzzylite 8 adds up the rules on one set before it inverts the set.
    GroupsTsukamotoRules,
    /// jFuzzyLogic accumulates singletons by their position.
    MergesEqualValues,
}

impl Profile {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether a set's curve can be written as it is.
    pub fn holds(&self, function: &Function) -> bool {
        function.form().is_some_and(self.curves)
            && (!function.inverted || self.has(Feature::InvertedSets))
            && (function.height == 1.0 || (self.has(Feature::Heights) && function.curve().is_some()))
    }
}

/// How FuzzyLite samples a file that does not say.
pub const FUZZYLITE_SAMPLING: Sampling = Sampling { grid: Grid::Midpoints, count: 100 };

use Defuzzifier::*;
use Feature::*;

pub const UNREAL: Profile = Profile {
    name: "schema 2",
    ands: schema::ANDS,
    ors: schema::ORS,
    implications: schema::IMPLICATIONS,
    aggregations: schema::AGGREGATIONS,
    defuzzifiers: schema::DEFUZZIFIERS,
    samples: Samples::Counted(Grid::Automatic, *schema::SAMPLES.start(), *schema::SAMPLES.end()),
    curves: schema::has_form,
    features: &[
        UnpairedOperators,
        ClampedInputs,
        InvertedSets,
        WeightedCurves,
        NegatedConclusions,
        RepeatedVariables,
        EditorData,
    ],
    quirks: &[],
    missing_functions: &[],
};

pub const FIS: Profile = Profile {
    name: ".fis",
    ands: &[TNorm::Minimum, TNorm::Product],
    ors: &[SNorm::Maximum, SNorm::ProbabilisticSum],
    implications: &[Implication::Clip, Implication::Scale],
    aggregations: &[SNorm::Maximum, SNorm::ProbabilisticSum, SNorm::Sum],
    defuzzifiers: &[Centroid, Bisector, MeanOfMaxima, SmallestOfMaxima, LargestOfMaxima, WeightedAverage, WeightedSum],
    samples: Samples::Fixed(Sampling { grid: Grid::Ends, count: 101 }),
    curves: |form| {
        use Kind::*;
        is_common(form)
            || matches!(
                form,
                Form::Curve(SShape | ZShape | PiShape | GaussianProduct | SigmoidDifference | SigmoidProduct)
            )
    },
    features: &[UnpairedOperators, UnclampedInputs, Linear, NegatedConclusions, SeveralConclusions, FreeNames, Lags],
    quirks: &[Quirk::RefusesVerticalSides, Quirk::RefusesFractionalBells, Quirk::MisreadsOneRule],
    missing_functions: &[],
};

pub const FCL: Profile = Profile {
    name: "FCL",
    ands: &[TNorm::Minimum, TNorm::Product, TNorm::BoundedDifference],
    ors: &[SNorm::Maximum, SNorm::ProbabilisticSum, SNorm::BoundedSum],
    implications: &[Implication::Clip, Implication::Scale],
    aggregations: &[SNorm::Maximum, SNorm::ProbabilisticSum, SNorm::BoundedSum, SNorm::Sum],
    defuzzifiers: &[
        Centroid,
        Bisector,
        MeanOfMaxima,
        SmallestOfMaxima,
        LargestOfMaxima,
        WeightedAverage,
        SetAverage,
        ValueAverage,
    ],
    samples: Samples::Fixed(Sampling { grid: Grid::LeftEnds, count: 1000 }),
    curves: |form| is_common(form) || matches!(form, Form::Points | Form::Curve(Kind::FlooredSigmoidDifference)),
    features: &[
        OwnSettings,
        UnclampedInputs,
        Fallbacks,
        UndefinedFallback,
        Linear,
        Formulas,
        Brackets,
        NegatedBrackets,
        SeveralConclusions,
        RepeatedVariables,
    ],
    quirks: &[Quirk::MergesEqualValues],
    // 0 ^ 0 is 1, and 0 to any greater power is 0, which makes a comparison.
    missing_functions: &[
        (Builtin::Sqrt, Some("a ^ 0.5")),
        (Builtin::Min, Some("(a + b - abs(a - b)) / 2")),
        (Builtin::Max, Some("(a + b + abs(a - b)) / 2")),
        (Builtin::Equal, Some("0 ^ abs(a - b)")),
        (Builtin::NotEqual, Some("1 - 0 ^ abs(a - b)")),
        (Builtin::AtLeast, Some("0 ^ (abs(a - b) - (a - b))")),
        (Builtin::AtMost, Some("0 ^ (abs(a - b) + (a - b))")),
        (Builtin::Below, Some("1 - 0 ^ (abs(a - b) - (a - b))")),
        (Builtin::Above, Some("1 - 0 ^ (abs(a - b) + (a - b))")),
        (Builtin::Floor, Some("a - a % 1 - (1 - 0 ^ (abs(a % 1) - a % 1))")),
        (Builtin::Ceil, Some("a - a % 1 + (1 - 0 ^ (abs(a % 1) + a % 1))")),
        (Builtin::Round, Some(ROUND)),
        (Builtin::Log1p, Some("ln(1 + a)")),
        (Builtin::Sinh, Some("(exp(a) - exp(-a)) / 2")),
        (Builtin::Cosh, Some("(exp(a) + exp(-a)) / 2")),
        (Builtin::Tanh, Some("1 - 2 / (exp(2 * a) + 1)")),
        (Builtin::Asinh, Some("ln(a + (a ^ 2 + 1) ^ 0.5)")),
        (Builtin::Acosh, Some("ln(a + (a ^ 2 - 1) ^ 0.5)")),
        (Builtin::Atanh, Some("ln((1 + a) / (1 - a)) / 2")),
        (Builtin::Asin, None),
        (Builtin::Acos, None),
        (Builtin::Atan, None),
        (Builtin::Atan2, None),
    ],
};

/// Rounding that takes halves away from 0: the whole part of twice a number, less the number's own whole part.
const ROUND: &str = "2 * a - (2 * a) % 1 - (a - a % 1)";

pub const FLL: Profile = Profile {
    name: "FLL",
    ands: TNorm::ALL,
    ors: SNorm::ALL,
    implications: Implication::ALL,
    aggregations: SNorm::ALL,
    defuzzifiers: &[
        Centroid,
        Bisector,
        MeanOfMaxima,
        SmallestOfMaxima,
        LargestOfMaxima,
        WeightedAverage,
        WeightedSum,
        Tsukamoto,
        TsukamotoSum,
    ],
    samples: Samples::Counted(Grid::Midpoints, *limits::SAMPLES.start(), *limits::SAMPLES.end()),
    curves: is_in_fll,
    // The three that FuzzyLite's FCL lacks come first.
    features: &[
        Activations,
        ClampedInputs,
        ClampedOutputs,
        OwnSettings,
        UnpairedOperators,
        HoldWithFallback,
        UnclampedInputs,
        Fallbacks,
        UndefinedFallback,
        Heights,
        Linear,
        Formulas,
        OutputsInFormulas,
        Brackets,
        Hedges,
        SeveralConclusions,
        RepeatedVariables,
        OutputsAsConditions,
    ],
    quirks: &[Quirk::GroupsTsukamotoRules],
    // pyfuzzylite 8 rounds halves to even, and these comparisons give it booleans, which do not add up.
    missing_functions: &[
        (Builtin::Round, Some(ROUND)),
        (Builtin::Equal, Some("1 * eq(a, b)")),
        (Builtin::NotEqual, Some("1 * neq(a, b)")),
        (Builtin::AtLeast, Some("1 * ge(a, b)")),
        (Builtin::AtMost, Some("1 * le(a, b)")),
    ],
};

pub const FCL_FUZZYLITE: Profile = Profile {
    name: "FCL",
    samples: Samples::Fixed(FUZZYLITE_SAMPLING),
    curves: |form| is_in_fll(form) && !PYFUZZYLITE_KINDS.map(Form::Curve).contains(&form),
    features: FLL.features.split_at(3).1,
    quirks: &[],
    missing_functions: &[],
    ..FLL
};

fn is_in_fll(form: Form) -> bool {
    match form {
        Form::Curve(Kind::JShape | Kind::Singleton | Kind::Constant | Kind::FlooredSigmoidDifference) => false,
        other => matches!(other, Form::Curve(_) | Form::Points),
    }
}

/// The shapes that every format has.
fn is_common(form: Form) -> bool {
    matches!(form, Form::Curve(Kind::Triangle | Kind::Trapezoid | Kind::Gaussian | Kind::Bell | Kind::Sigmoid))
}
