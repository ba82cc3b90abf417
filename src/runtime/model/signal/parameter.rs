//! Named numbers and formulas.

use crate::runtime::model::Range;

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
    /// Gives the parameter a value. If that lies outside its bounds, they widen to take it in.
    pub fn set(&mut self, value: f64) {
        self.value = value;
        if let Some(bounds) = self.bounds.as_mut().filter(|bounds| bounds.is_sound()) {
            *bounds = Range::new(bounds.min.min(value), bounds.max.max(value));
        }
    }
}

impl From<f64> for Parameter {
    fn from(value: f64) -> Self {
        Self { value, bounds: None, is_locked: None }
    }
}
