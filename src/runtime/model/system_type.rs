//! Mamdani and Takagi-Sugeno: whether rules conclude sets or numbers.

use super::shape::Linear;
use super::{Defuzzifier, Function, Kind, Shape, System, Variable, choices};

choices! {
    /// What the rules conclude.
    SystemType {
        Mamdani: "Mamdani", "Rules conclude fuzzy sets, and the result comes from their combined shape";
        TakagiSugeno: "Takagi-Sugeno", "Rules conclude numbers or linear functions, and the result is their weighted average";
    }
}

impl SystemType {
    /// The method that all of a system's outputs use, if they agree on one of the two.
    pub fn of(system: &System) -> Option<Self> {
        let mut methods = system.outputs.iter().map(|output| Self::of_output(system, output));
        let first = methods.next().unwrap_or(Self::of_defuzzifier(system.settings.defuzzifier));
        first.filter(|_| methods.all(|method| method == first))
    }

    /// `None` for an output that uses Tsukamoto's method.
    pub fn of_output(system: &System, output: &Variable) -> Option<Self> {
        Self::of_defuzzifier(system.inference(output).defuzzifier)
    }

    fn of_defuzzifier(defuzzifier: Defuzzifier) -> Option<Self> {
        match defuzzifier {
            _ if defuzzifier.uses_curve() => Some(Self::Mamdani),
            _ if defuzzifier.is_tsukamoto() => None,
            _ => Some(Self::TakagiSugeno),
        }
    }

    pub fn defuzzifier(self) -> Defuzzifier {
        match self {
            Self::Mamdani => Defuzzifier::Centroid,
            Self::TakagiSugeno => Defuzzifier::WeightedAverage,
        }
    }
}

impl Function {
    /// A Takagi-Sugeno constant. It is stored as a singleton, which Unreal's plugin reads too.
    pub fn constant(value: f64) -> Self {
        Shape::new(Kind::Singleton, &[value, 0.0]).into()
    }

    /// The value of a singleton.
    pub fn as_constant(&self) -> Option<f64> {
        self.curve().filter(|curve| curve.kind == Kind::Singleton && !self.inverted).map(|curve| curve.params[0])
    }

    /// A constant or a linear conclusion, as its coefficients.
    pub fn as_linear(&self) -> Option<Linear> {
        match &self.shape {
            Shape::Linear(linear) => Some(linear.clone()),
            _ => self.as_constant().map(|constant| Linear { coefficients: Vec::new(), constant }),
        }
    }
}

/// The plainest function with these coefficients: a constant, if none of the inputs counts.
impl From<Linear> for Function {
    fn from(mut linear: Linear) -> Self {
        linear.coefficients.retain(|(_, factor)| *factor != 0.0);
        if linear.coefficients.is_empty() { Self::constant(linear.constant) } else { Shape::Linear(linear).into() }
    }
}
