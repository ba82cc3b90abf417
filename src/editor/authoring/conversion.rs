//! Turning a system from Mamdani to Takagi-Sugeno and back, and from type-1 to type-2 and back.

use fuzzyforge::internal::model::{
    Edit, Function, Kind, Range, SetId, Settings, Shape, Side, System, SystemType, Variable, number, validate,
};

/// The edit that has every output be of the type `to`. Sets keep their names and places, so the
/// rules stay as they are. A conclusion that varies takes its value at the inputs' middles.
pub fn conversion(system: &System, to: SystemType) -> Edit {
    let outputs = system.outputs.iter().enumerate().map(|(index, output)| {
        let mut converted = output.clone();
        converted.output.defuzzifier = None;
        let values: Vec<f64> = output.sets.iter().map(|set| value(system, index, &set.function)).collect();
        for (set, &value) in converted.sets.iter_mut().zip(&values) {
            let is_value = set.function.as_linear().is_some() || !set.function.has_curve();
            let function = match to {
                SystemType::TakagiSugeno if !is_value => Function::constant(value),
                SystemType::Mamdani if is_value => triangle(value, &values, output.range.or_drawable()).into(),
                _ => continue,
            };
            set.function = Function { extras: std::mem::take(&mut set.function.extras), ..function };
        }
        Edit::ReplaceVariable(Side::Output.at(index), converted.into())
    });
    let settings = Settings { defuzzifier: to.defuzzifier(), ..system.settings.clone() };
    Edit::All(outputs.chain([Edit::SetSettings(settings)]).collect())
}

/// Whether a set has a curve that counts, so that a lower curve would mean something.
pub fn can_widen(system: &System, id: SetId) -> bool {
    let is_discrete = system.variable(id.variable).is_some_and(Variable::is_discrete);
    !is_discrete
        && system.uses_curves(id.variable)
        && system.set(id).is_some_and(|set| set.function.with_lower(None).is_drawable())
}

/// The edit that gives a lower curve to every set that [`can_widen`]. `amount` lies from 0 to below 1.
pub fn widening(system: &System, amount: f64) -> Edit {
    let sets = system.sets().filter(|(id, ..)| can_widen(system, *id));
    Edit::All(
        sets.map(|(id, it, set)| Edit::Reshape(id, set.function.widened(amount, it.range.or_drawable()))).collect(),
    )
}

/// The edit that makes a system type-1 again.
pub fn narrowing(system: &System) -> Edit {
    Edit::All(system.sets().map(|(id, _, set)| Edit::Reshape(id, set.function.without_lower())).collect())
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
