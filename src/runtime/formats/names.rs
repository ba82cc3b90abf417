//! How the foreign formats spell shapes, operators and defuzzifiers, for reading and for writing.
//!
//! Where a table has several words for one value, the first is the one to write.

use crate::runtime::model::formula::Builtin;
use crate::runtime::model::shape::Curve;
use crate::runtime::model::{Defuzzifier, Hedge, Kind, SNorm, TNorm};

/// One format's words for the values of `T`.
#[derive(Clone, Copy)]
pub struct Words<T: 'static>(&'static [(&'static str, T)]);

impl<T: Copy + PartialEq> Words<T> {
    /// What a word means, in any letter case.
    pub fn find(self, word: &str) -> Option<T> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
    }

    /// The word to write, if the format has one.
    pub fn word(self, value: T) -> Option<&'static str> {
        self.0.iter().find(|(_, known)| *known == value).map(|&(word, _)| word)
    }

    /// Every word.
    pub fn all(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.iter().map(|&(word, _)| word)
    }
}

/// One format's name for a kind of curve, and the order of its numbers.
#[derive(Clone, Copy, Debug)]
pub struct ShapeName {
    /// The format's spelling.
    pub word: &'static str,
    /// Our curve.
    pub kind: Kind,
    /// For each number in the file, the index of our parameter.
    order: &'static [usize],
}

impl ShapeName {
    /// How many numbers the shape takes.
    pub fn arity(self) -> usize {
        self.order.len()
    }

    /// The curve that a file's numbers stand for.
    pub fn curve(self, numbers: &[f64]) -> Curve {
        let mut params = [0.0; 4];
        self.order.iter().zip(numbers).for_each(|(&index, &number)| params[index] = number);
        Curve::new(self.kind, &params)
    }

    /// A curve's numbers in the file's order.
    pub fn numbers(self, curve: &Curve) -> Vec<f64> {
        self.order.iter().map(|&index| curve.params[index]).collect()
    }
}

/// One format's named curves.
#[derive(Clone, Copy)]
pub struct Shapes(&'static [ShapeName]);

impl Shapes {
    /// What a word means, in any letter case.
    pub fn find(self, word: &str) -> Option<ShapeName> {
        self.0.iter().copied().find(|shape| shape.word.eq_ignore_ascii_case(word))
    }

    /// The name to write, if the format has one.
    pub fn of(self, kind: Kind) -> Option<ShapeName> {
        self.0.iter().copied().find(|shape| shape.kind == kind)
    }
}

macro_rules! shapes {
    ($($word:literal $kind:ident $order:expr;)+) => {
        Shapes(&[$(ShapeName { word: $word, kind: Kind::$kind, order: &$order }),+])
    };
}

macro_rules! words {
    ($type:ident: $($word:literal $variant:ident),+ $(,)?) => { Words(&[$(($word, $type::$variant)),+]) };
}

/// MATLAB's long-standing curves. Sugeno outputs also have `constant` and `linear`.
pub const FIS_SHAPES: Shapes = shapes! {
    "trimf" Triangle [0, 1, 2];
    "trapmf" Trapezoid [0, 1, 2, 3];
    "gaussmf" Gaussian [1, 0];
    "gauss2mf" GaussianProduct [1, 0, 3, 2];
    "gbellmf" Bell [1, 2, 0];
    "sigmf" Sigmoid [1, 0];
    "dsigmf" SigmoidDifference [1, 0, 3, 2];
    "psigmf" SigmoidProduct [1, 0, 3, 2];
    "smf" SShape [0, 1];
    "zmf" ZShape [0, 1];
    "pimf" PiShape [0, 1, 2, 3];
};

/// The curves that only recent MATLAB or fuzzylite reads in a `.fis`, beside `discretemf`, `binarymf` and `function`.
pub const FIS_FURTHER_SHAPES: Shapes = shapes! {
    "rampmf" Ramp [0, 1];
    "linsmf" Ramp [0, 1];
    "linzmf" Ramp [1, 0];
    "rectmf" Rectangle [0, 1];
    "concavemf" Concave [0, 1];
    "cosinemf" Cosine [0, 1];
    "spikemf" Spike [0, 1];
};

/// FuzzyLite's curves, in `.fll` and in its FCL. One more number is the height. It also has
/// `Discrete`, `Binary`, `Constant`, `Linear` and `Function`.
pub const FLL_SHAPES: Shapes = shapes! {
    "Triangle" Triangle [0, 1, 2];
    "Trapezoid" Trapezoid [0, 1, 2, 3];
    "Ramp" Ramp [0, 1];
    "Gaussian" Gaussian [0, 1];
    "GaussianProduct" GaussianProduct [0, 1, 2, 3];
    "Bell" Bell [0, 1, 2];
    "Sigmoid" Sigmoid [0, 1];
    "SigmoidDifference" SigmoidDifference [0, 1, 3, 2];
    "SigmoidProduct" SigmoidProduct [0, 1, 3, 2];
    "SShape" SShape [0, 1];
    "ZShape" ZShape [0, 1];
    "PiShape" PiShape [0, 1, 2, 3];
    "Rectangle" Rectangle [0, 1];
    "Concave" Concave [0, 1];
    "Cosine" Cosine [0, 1];
    "Spike" Spike [0, 1];
    "Arc" Arc [0, 1];
    "SemiEllipse" SemiEllipse [0, 1];
};

/// The curves that came with pyfuzzylite 8, and that fuzzylite 6 lacks.
pub const PYFUZZYLITE_KINDS: [Kind; 2] = [Kind::Arc, Kind::SemiEllipse];

/// Whether FuzzyLite takes a name for a hedge or a function, as it does even in a rule.
pub fn is_fuzzylite_word(word: &str) -> bool {
    let is_function = (Builtin::function(word).is_some() && word == word.to_ascii_lowercase()) || word == "pi";
    is_function || Hedge::written(word).is_some()
}

/// jFuzzyLogic's curves. It also has `COSINE half-width centre`, whose first number is no parameter of ours.
pub const JFUZZYLOGIC_SHAPES: Shapes = shapes! {
    "TRIAN" Triangle [0, 1, 2];
    "TRAPE" Trapezoid [0, 1, 2, 3];
    "GAUSS" Gaussian [0, 1];
    "GAUSS2" GaussianProduct [0, 1, 2, 3];
    "GBELL" Bell [1, 2, 0];
    "SIGM" Sigmoid [1, 0];
    "DSIGM" FlooredSigmoidDifference [1, 0, 3, 2];
};

/// AND and implication in a `.fis`. MATLAB has only the first two built in.
pub const FIS_AND: Words<TNorm> = words! { TNorm:
    "min" Minimum, "prod" Product, "bounded_difference" BoundedDifference, "einstein_product" EinsteinProduct,
    "hamacher_product" HamacherProduct, "drastic_product" DrasticProduct, "nilpotent_minimum" NilpotentMinimum,
    "algebraic_product" Product,
};

/// OR and aggregation in a `.fis`. MATLAB has only the first three built in.
pub const FIS_OR: Words<SNorm> = words! { SNorm:
    "max" Maximum, "probor" ProbabilisticSum, "sum" Sum, "bounded_sum" BoundedSum, "einstein_sum" EinsteinSum,
    "hamacher_sum" HamacherSum, "drastic_sum" DrasticSum, "nilpotent_maximum" NilpotentMaximum,
    "algebraic_sum" ProbabilisticSum, "normalized_sum" BoundedSum,
};

pub const FIS_DEFUZZIFIERS: Words<Defuzzifier> = words! { Defuzzifier:
    "centroid" Centroid, "bisector" Bisector, "mom" MeanOfMaxima, "som" SmallestOfMaxima, "lom" LargestOfMaxima,
    "wtaver" WeightedAverage, "wtsum" WeightedSum, "centroid_integral" Centroid,
};

/// The hedges that the hundredths of a `.fis` rule's index stand for, in fuzzylite and Octave.
pub const FIS_HEDGES: [(u32, &[Hedge]); 9] = [
    (0, &[]),
    (1, &[Hedge::Seldom]),
    (5, &[Hedge::Somewhat]),
    (10, &[]),
    (20, &[Hedge::Very]),
    (30, &[Hedge::Extremely]),
    (40, &[Hedge::Very, Hedge::Very]),
    (80, &[Hedge::Very, Hedge::Very, Hedge::Very]),
    (99, &[Hedge::Any]),
];

/// AND and implication in an `.fll`.
pub const FLL_AND: Words<TNorm> = words! { TNorm:
    "Minimum" Minimum, "AlgebraicProduct" Product, "BoundedDifference" BoundedDifference,
    "EinsteinProduct" EinsteinProduct, "HamacherProduct" HamacherProduct, "DrasticProduct" DrasticProduct,
    "NilpotentMinimum" NilpotentMinimum,
};

/// OR and aggregation in an `.fll`.
pub const FLL_OR: Words<SNorm> = words! { SNorm:
    "Maximum" Maximum, "AlgebraicSum" ProbabilisticSum, "BoundedSum" BoundedSum, "UnboundedSum" Sum,
    "EinsteinSum" EinsteinSum, "HamacherSum" HamacherSum, "DrasticSum" DrasticSum,
    "NilpotentMaximum" NilpotentMaximum, "NormalizedSum" BoundedSum,
};

/// An `.fll`'s defuzzifiers. The first five take a resolution, the others `TakagiSugeno`, `Tsukamoto` or `Automatic`.
pub const FLL_DEFUZZIFIERS: Words<Defuzzifier> = words! { Defuzzifier:
    "Centroid" Centroid, "Bisector" Bisector, "MeanOfMaximum" MeanOfMaxima, "SmallestOfMaximum" SmallestOfMaxima,
    "LargestOfMaximum" LargestOfMaxima, "WeightedAverage" WeightedAverage, "WeightedSum" WeightedSum,
};

/// `AND` and `ACT` in fuzzylite's FCL.
pub const FUZZYLITE_FCL_AND: Words<TNorm> = words! { TNorm:
    "MIN" Minimum, "PROD" Product, "BDIF" BoundedDifference, "EPROD" EinsteinProduct, "HPROD" HamacherProduct,
    "DPROD" DrasticProduct, "NMIN" NilpotentMinimum,
};

/// `OR` and `ACCU` in fuzzylite's FCL.
pub const FUZZYLITE_FCL_OR: Words<SNorm> = words! { SNorm:
    "MAX" Maximum, "ASUM" ProbabilisticSum, "BSUM" BoundedSum, "UnboundedSum" Sum, "ESUM" EinsteinSum,
    "HSUM" HamacherSum, "DSUM" DrasticSum, "NMAX" NilpotentMaximum, "NSUM" BoundedSum,
};

pub const FUZZYLITE_FCL_DEFUZZIFIERS: Words<Defuzzifier> = words! { Defuzzifier:
    "COG" Centroid, "COA" Bisector, "MM" MeanOfMaxima, "LM" SmallestOfMaxima, "RM" LargestOfMaxima,
    "COGS" WeightedAverage, "COGSS" WeightedSum,
};

/// jFuzzyLogic's `AND`. Its `ACT` has only the first two. Each `AND` line also sets the OR to its
/// partner and the reverse, so a block has one pair; the partner of `HAMACHER` is `EINSTEIN`.
pub const JFUZZYLOGIC_AND: Words<TNorm> = words! { TNorm:
    "MIN" Minimum, "PROD" Product, "BDIF" BoundedDifference, "HAMACHER" HamacherProduct, "DMIN" DrasticProduct,
    "NIPMIN" NilpotentMinimum,
};

pub const JFUZZYLOGIC_OR: Words<SNorm> = words! { SNorm:
    "MAX" Maximum, "ASUM" ProbabilisticSum, "BSUM" BoundedSum, "EINSTEIN" EinsteinSum, "DMAX" DrasticSum,
    "NIPMAX" NilpotentMaximum,
};

pub const JFUZZYLOGIC_ACCU: Words<SNorm> = words! { SNorm:
    "MAX" Maximum, "PROBOR" ProbabilisticSum, "BSUM" BoundedSum, "SUM" Sum, "NSUM" BoundedSum,
};

/// jFuzzyLogic's defuzzifiers. Under `ACCU : SUM`, `COGS` (singletons) and `COGF` (formulas) are the weighted average.
pub const JFUZZYLOGIC_DEFUZZIFIERS: Words<Defuzzifier> = words! { Defuzzifier:
    "COG" Centroid, "COA" Bisector, "MM" MeanOfMaxima, "LM" SmallestOfMaxima, "RM" LargestOfMaxima,
    "COGS" SetAverage, "COGF" SetAverage, "MoM" MeanOfMaxima,
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_names_each_parameter_once() {
        for shape in [FIS_SHAPES, FIS_FURTHER_SHAPES, FLL_SHAPES, JFUZZYLOGIC_SHAPES].iter().flat_map(|table| table.0) {
            let numbers = &[1.0, 2.0, 3.0, 4.0][..shape.kind.spec().params.len()];
            assert_eq!(shape.numbers(&shape.curve(numbers)), numbers, "{}", shape.word);
        }
    }
}
