//! Moves everything in a variable's units to a new range, so that the system behaves there as it
//! did before.

use super::formula::Formula;
use super::{Fallback, Range, Shape, System, Tuning, VariableId, name, number};

impl Range {
    /// The value that lies in `to` where `value` lies in this range.
    pub fn map_to(self, to: Self, value: f64) -> f64 {
        let mapped = to.at(self.fraction(value));
        // Rounding relative to the range also clears the noise from a result that should be 0.
        if (mapped / to.span()).abs() < 1e-13 { 0.0 } else { number::tidy(mapped) }
    }
}

impl System {
    /// Rescales a variable's sets, tuning bounds, default, fallback, pins and requirements from the range `from`
    /// to the one that it has now, and adjusts the conclusions that read it. A discrete input has no units to change.
    pub(super) fn rescale(&mut self, id: VariableId, from: Range) -> Option<()> {
        // Of two variables with one name, only the first is meant where the name is used.
        let is_meant = self.find(&self.variable(id)?.name) == Some(id);
        let variable = self.variable_mut(id)?;
        let (to, named) = (variable.range, variable.name.clone());
        if variable.is_discrete() || !(to.is_sound() && from.is_sound() && from != to) {
            return None;
        }
        let map = |value: &mut f64| *value = from.map_to(to, *value);
        let map_range = |range: &mut Range| [&mut range.min, &mut range.max].into_iter().for_each(map);

        map(&mut variable.default);
        if let Fallback::Value(value) = &mut variable.output.fallback {
            map(value);
        }
        for set in &mut variable.sets {
            set.function = set.function.rescaled(from, to);
            for shape in set.function.shapes_mut() {
                let Shape::Formula(formula) = shape else { continue };
                *formula = Formula::new(match formula.text().trim().parse() {
                    Ok(constant) => number::exact(from.map_to(to, constant)),
                    Err(_) => Conversion::new(from, to).of(&format!("({})", formula.text().trim())),
                });
            }
            if let Tuning::Within(bounds) = &mut set.tuning {
                map_range(bounds);
            }
        }
        if is_meant {
            for pin in &mut self.pins {
                let inputs = pin.inputs.iter_mut().filter(|(input, _)| name::same(input, &named));
                inputs.for_each(|(_, value)| map(value));
                let expectations = pin.expectations.iter_mut().filter(|each| name::same(&each.output, &named));
                expectations.for_each(|each| map_range(&mut each.range));
            }
            self.requirements.iter_mut().for_each(|it| it.convert(&named, |value| from.map_to(to, value)));
            self.substitute(&named, Conversion::new(to, from));
        }
        Some(())
    }

    /// Makes the conclusions that read `variable` convert it back to the units that they expect.
    fn substitute(&mut self, variable: &str, back: Conversion) {
        let text = format!("({})", back.of(variable));
        for shape in self.outputs.iter_mut().flat_map(|output| &mut output.sets).flat_map(|it| it.function.shapes_mut())
        {
            match shape {
                Shape::Linear(linear) => {
                    let own = linear.coefficients.iter_mut().filter(|(named, _)| name::same(named, variable));
                    for (_, coefficient) in own {
                        linear.constant = number::tidy(linear.constant + *coefficient * back.offset);
                        *coefficient = number::tidy(*coefficient * back.factor);
                    }
                }
                Shape::Formula(formula) => *formula = formula.renamed(variable, &text),
                _ => {}
            }
        }
    }
}

/// A change of units: `factor * x + offset`.
#[derive(Clone, Copy)]
struct Conversion {
    factor: f64,
    offset: f64,
}

impl Conversion {
    fn new(from: Range, to: Range) -> Self {
        Self { factor: to.span() / from.span(), offset: from.map_to(to, 0.0) }
    }

    /// The text of a formula that converts `operand`.
    fn of(self, operand: &str) -> String {
        let [factor, offset] = [self.factor, self.offset.abs()].map(|value| number::exact(number::tidy(value)));
        let product = if factor == "1" { operand.to_owned() } else { format!("{factor} * {operand}") };
        match self.offset {
            0.0 => product,
            ..0.0 => format!("{product} - {offset}"),
            _ => format!("{product} + {offset}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::engine::Engine;
    use crate::runtime::model::shape::Linear;
    use crate::runtime::model::{Defuzzifier, Edit, Rule, Set, Side, Variable};
    use crate::tools::analysis::pins;

    const WIDE: Range = Range::new(20.0, 220.0);

    /// Fire control with each kind of conclusion, a pin, and a second output that reads the first.
    fn sugeno() -> System {
        let mut system = crate::runtime::testing::fire_control();
        system.settings.defuzzifier = Defuzzifier::WeightedAverage;
        let linear = Linear { coefficients: vec![("WeaponHeat".into(), 0.5)], constant: 0.1 };
        system.outputs[0].sets[0].function = Shape::Formula(Formula::new("0.25")).into();
        system.outputs[0].sets[1].function = Shape::Linear(linear).into();
        system.outputs[0].sets[2].function = Shape::Formula(Formula::new("1 - WeaponHeat ^ 2")).into();
        let sets = vec![Set::new("Twice", Shape::Formula(Formula::new("2 * FireAuthorization")))];
        system.outputs.push(Variable { sets, ..Variable::new(Side::Output, "Echo", Range::UNIT) });
        system.rules.make_mut().push(Rule::new("IF AimError IS Locked THEN Echo IS Twice"));
        system.pins.push(pins::pin_at(&crate::runtime::testing::chain(&system), &[5.0, 0.8, 0.3]));
        system
    }

    fn results(system: &System, heat: f64) -> Vec<f64> {
        Engine::new(system).trace(&[5.0, 0.8, heat]).unwrap().outputs().to_vec()
    }

    fn widened(mut system: System, id: VariableId) -> System {
        system.variable_mut(id).unwrap().range = WIDE;
        Edit::RescaleSets(id, Range::UNIT).apply(&mut system);
        assert_eq!(pins::check(&crate::runtime::testing::chain(&system)), []);
        system
    }

    #[test]
    fn an_inputs_default_bounds_pins_and_readers_follow_it() {
        let mut before = sugeno();
        before.inputs[2].default = 0.25;
        before.inputs[2].sets[0].tuning = Tuning::Within(Range::new(0.1, 0.5));
        let after = widened(before.clone(), Side::Input.at(2));
        assert!((results(&after, 80.0)[0] - results(&before, 0.3)[0]).abs() < 1e-9);
        assert_eq!((after.inputs[2].default, after.pins[0].inputs[2].1), (70.0, 80.0));
        assert_eq!(after.inputs[2].sets[0].tuning, Tuning::Within(Range::new(40.0, 120.0)));
    }

    #[test]
    fn an_outputs_formulas_fallback_pins_and_readers_follow_it() {
        let mut before = sugeno();
        before.outputs[0].output.fallback = Fallback::Value(0.1);
        let after = widened(before.clone(), Side::Output.at(0));
        for heat in [0.0, 0.3, 0.7, 1.0] {
            let (old, new) = (results(&before, heat), results(&after, heat));
            assert!((new[0] - WIDE.at(old[0])).abs() < 1e-9 && (new[1] - old[1]).abs() < 1e-9, "{old:?} {new:?}");
        }
        assert_eq!(after.outputs[0].output.fallback, Fallback::Value(40.0));
        assert_eq!(after.outputs[0].sets[0].function.shape, Shape::Formula(Formula::new("70")));
    }
}
