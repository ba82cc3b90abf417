//! Mamdani and Takagi-Sugeno, and turning a system of one kind into the other.

use super::shape::Linear;
use super::{
    Defuzzifier, Edit, Function, Kind, Range, Settings, Shape, Side, System, Variable, choices, number, validate,
};

choices! {
    /// What the rules conclude.
    Method {
        Mamdani: "Mamdani", "Rules conclude fuzzy sets, and the result comes from their combined shape";
        TakagiSugeno: "Takagi-Sugeno", "Rules conclude numbers or linear functions, and the result is their weighted average";
    }
}

impl Method {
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

    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn defuzzifier(self) -> Defuzzifier {
        match self {
            Self::Mamdani => Defuzzifier::Centroid,
            Self::TakagiSugeno => Defuzzifier::WeightedAverage,
        }
    }

    /// The edit that has every output use this method. Sets keep their names and places, so the
    /// rules stay as they are. A conclusion that varies takes its value at the inputs' middles.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn conversion(self, system: &System) -> Edit {
        let outputs = system.outputs.iter().enumerate().map(|(index, output)| {
            let mut converted = output.clone();
            converted.output.defuzzifier = None;
            let values: Vec<f64> = output.sets.iter().map(|set| value(system, index, &set.function)).collect();
            for (set, &value) in converted.sets.iter_mut().zip(&values) {
                let is_value = set.function.as_linear().is_some() || !set.function.has_curve();
                let function = match self {
                    Self::TakagiSugeno if !is_value => Function::constant(value),
                    Self::Mamdani if is_value => triangle(value, &values, output.range.or_drawable()).into(),
                    _ => continue,
                };
                set.function = Function { extras: std::mem::take(&mut set.function.extras), ..function };
            }
            Edit::ReplaceVariable(Side::Output.at(index), converted.into())
        });
        let settings = Settings { defuzzifier: self.defuzzifier(), ..system.settings.clone() };
        Edit::All(outputs.chain([Edit::SetSettings(settings)]).collect())
    }
}

#[cfg(feature = "gui")]
impl System {
    /// Whether a set has a curve that counts, so that a lower curve would mean something.
    pub(crate) fn can_widen(&self, id: super::SetId) -> bool {
        self.uses_curves(id.variable) && self.set(id).is_some_and(|set| set.function.with_lower(None).is_drawable())
    }

    /// The edit that gives every such set a lower curve. `amount` lies from 0 to below 1.
    pub(crate) fn widening(&self, amount: f64) -> Edit {
        let sets = self.sets().filter(|(id, ..)| self.can_widen(*id));
        Edit::All(
            sets.map(|(id, it, set)| Edit::Reshape(id, set.function.widened(amount, it.range.or_drawable()))).collect(),
        )
    }

    /// The edit that makes it type-1 again.
    pub(crate) fn narrowing(&self) -> Edit {
        Edit::All(self.sets().map(|(id, _, set)| Edit::Reshape(id, set.function.without_lower())).collect())
    }
}

fn value(system: &System, output: usize, function: &Function) -> f64 {
    let middles = || system.variables().map(|(_, variable)| variable.range.middle()).collect::<Vec<f64>>();
    let computed = validate::expression(system, output, &function.shape).map(|tree| tree.evaluate(&middles()));
    let placed = || function.value().or(function.outline().map(|outline| outline.centre()));
    let found = computed.map(number::tidy).or_else(placed).filter(|value| value.is_finite());
    found.unwrap_or(system.outputs[output].range.middle())
}

/// A triangle at `peak` whose feet are at its neighbours among `peaks`.
fn triangle(peak: f64, peaks: &[f64], range: Range) -> Shape {
    let below = peaks.iter().copied().filter(|&other| other < peak).reduce(f64::max);
    let above = peaks.iter().copied().filter(|&other| other > peak).reduce(f64::min);
    let reach = below.or(above).map_or(range.span() / 4.0, |other| (other - peak).abs());
    let left = below.unwrap_or(number::tidy(peak - reach).max(range.min.min(peak)));
    let right = above.unwrap_or(number::tidy(peak + reach).min(range.max.max(peak)));
    Shape::new(Kind::Triangle, &[left, peak, right])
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
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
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

#[cfg(all(test, feature = "gui"))]
mod tests {
    use super::*;
    use crate::engine::Engine;
    use crate::model::template::{Template, TemplateKind};

    #[test]
    fn even_sets_survive_the_way_there_and_back() {
        let mamdani = Template::new(TemplateKind::Pd).system();
        let mut system = mamdani.clone();
        Method::TakagiSugeno.conversion(&system).apply(&mut system);
        assert_eq!(Method::of(&system), Some(Method::TakagiSugeno));
        assert_eq!(Engine::new(&system).trace(&[1.0, 1.0]).unwrap().outputs(), [1.0]);
        Method::Mamdani.conversion(&system).apply(&mut system);
        assert_eq!(system, mamdani);
    }

    #[test]
    fn a_linear_conclusion_becomes_a_sound_set_at_its_middle_value() {
        let mut system = Template { method: Method::TakagiSugeno, ..Template::new(TemplateKind::Rating) }.system();
        system.outputs[0].sets[1].function = Linear { coefficients: vec![("Food".into(), 4.0)], constant: 10.0 }.into();
        Method::Mamdani.conversion(&system).apply(&mut system);
        assert_eq!(system.outputs[0].sets[1].function.positions(), [0.0, 30.0, 50.0]);
        assert_eq!(Engine::new(&system).diagnostics(), []);
    }
}
