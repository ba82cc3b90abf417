//! Named numbers and formulas.

use crate::runtime::model::{Range, limits, number};

/// An entry in one of the lists of a controller or a plant.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T> {
    pub name: String,
    pub value: T,
}

/// A number that formulas know by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub value: f64,
    /// The ends of the parameter's slider, and how far the tuner may move it.
    pub bounds: Option<Range>,
    /// Whether the tuner must leave the parameter alone, if the author has said. Otherwise it moves a
    /// controller's, and a plant's if that is used as a gain.
    pub is_locked: Option<bool>,
}

impl<T> Named<T> {
    pub fn new(name: impl Into<String>, value: impl Into<T>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

impl Parameter {
    /// Gives the parameter a value. If that lies outside its bounds, they widen to take it in, with room beyond it so
    /// that it can still move either way.
    pub fn set(&mut self, value: f64) {
        self.value = value;
        match self.bounds.as_mut().filter(|bounds| bounds.is_sound()) {
            Some(bounds) if value > bounds.max => bounds.max = bound_above(value, bounds.min),
            Some(bounds) if value < bounds.min => bounds.min = 0.0 - bound_above(-value, -bounds.max),
            _ => {}
        }
    }
}

/// An upper bound for a value that has passed the old one. It is a factor of two away, so it keeps the value's sign,
/// or nearer if the bounds are narrow for their size.
fn bound_above(value: f64, lower_bound: f64) -> f64 {
    let by_factor = if value > 0.0 { 2.0 * value } else { value / 2.0 };
    number::tidy(by_factor.min(value + 2.0 * (value - lower_bound))).min(limits::MAGNITUDE).max(value)
}

impl From<f64> for Parameter {
    fn from(value: f64) -> Self {
        Self { value, bounds: None, is_locked: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_outside_its_bounds_gets_room_on_both_sides_and_they_keep_its_sign() {
        for ([min, max], value, widened) in [
            ([0.1, 10.0], 50.0, [0.1, 100.0]),
            ([0.1, 10.0], 0.02, [0.01, 10.0]),
            ([-10.0, -0.1], -0.02, [-10.0, -0.01]),
            ([-10.0, -0.1], -50.0, [-100.0, -0.1]),
            ([290.0, 300.0], 305.0, [290.0, 335.0]),
            ([0.1, 10.0], 10.0, [0.1, 10.0]),
        ] {
            let mut parameter = Parameter { bounds: Some(Range::new(min, max)), ..min.into() };
            parameter.set(value);
            assert_eq!(parameter.bounds, Some(Range::new(widened[0], widened[1])), "{value}");
        }
    }
}
