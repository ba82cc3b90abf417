//! Membership functions, and the values that Takagi-Sugeno rules conclude.

mod band;
mod curve;
mod kind;
mod outline;
mod set_shape;
#[cfg(test)]
mod tests;
mod transform;

use std::sync::Arc;

pub use band::Lag;
pub use curve::Curve;
pub use kind::{Kind, Param, Params, Role};
pub use outline::Outline;
pub use set_shape::SetShape;
pub use transform::Form;

use super::formula::Formula;
use super::{Extras, Range, limits, number};

/// A set's shape and what is done to it: `height × μ`, or `height × (1 − μ)` when inverted.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// What gives μ.
    pub shape: Shape,
    /// Whether the set is the shape's complement.
    pub inverted: bool,
    /// The highest degree that the set can have, above 0 and at most 1.
    pub height: f64,
    /// The lower curve of a type-2 set, which makes this function the upper. It has no `lower` of its own.
    pub lower: Option<Arc<Function>>,
    /// The unknown keys of the function's entry in a preset.
    pub extras: Extras,
}

/// What a set is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Curve(Curve),
    /// Straight lines between `[x, degree]` points, level beyond the ends.
    Points(Arc<[[f64; 2]]>),
    /// A conclusion that is linear in the inputs. It has no curve.
    Linear(Linear),
    /// A conclusion worked out from the inputs and earlier outputs. It has no curve.
    Formula(Formula),
    /// What a file had in place of a shape, kept so that it is saved as it was.
    Unreadable {
        source: serde_json::Value,
        why: String,
    },
}

/// A constant plus a multiple of each of some inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    /// The factors by input name, so that reordering the inputs changes nothing.
    pub coefficients: Vec<(String, f64)>,
    /// The value when every input is 0.
    pub constant: f64,
}

impl Shape {
    /// The shape of a set that has none.
    pub fn missing() -> Self {
        let why = "it has no shape; choose one, or give it a \"Function\" in the preset".into();
        Self::Unreadable { source: serde_json::Value::Null, why }
    }

    pub fn new(kind: Kind, params: &[f64]) -> Self {
        Self::Curve(Curve::new(kind, params))
    }
}

impl From<Shape> for Function {
    fn from(shape: Shape) -> Self {
        Self { shape, inverted: false, height: 1.0, lower: None, extras: Extras::new() }
    }
}

impl Function {
    /// The degree of membership at `x`; zero for a shape with no curve.
    #[inline]
    pub fn degree(&self, x: f64) -> f64 {
        let degree = match &self.shape {
            Shape::Curve(curve) => curve.degree(x),
            Shape::Points(points) => interpolate(points, x),
            _ => return 0.0,
        };
        self.shown(degree)
    }

    /// The set's degree where its shape has `degree`.
    #[inline]
    pub fn shown(&self, degree: f64) -> f64 {
        self.height * if self.inverted { 1.0 - degree } else { degree }
    }

    /// The shape's parametric curve, if it is one.
    pub fn curve(&self) -> Option<&Curve> {
        match &self.shape {
            Shape::Curve(curve) => Some(curve),
            _ => None,
        }
    }

    /// Whether the function gives degrees, rather than a value worked out from the inputs.
    pub fn has_curve(&self) -> bool {
        matches!(self.shape, Shape::Curve(_) | Shape::Points(_))
    }

    /// Whether the function has a curve and no fault.
    pub fn is_drawable(&self) -> bool {
        self.has_curve() && self.fault().is_none()
    }

    /// Whether the function is made of straight lines between its knots.
    pub fn is_straight(&self) -> bool {
        self.curve().is_none_or(|curve| curve.kind.spec().straight)
    }

    /// The number that the set stands for in a weighted average, where it has an obvious one.
    pub fn value(&self) -> Option<f64> {
        let curve = self.curve().filter(|_| !self.inverted)?;
        Some(curve.kind.spec().value?(&curve.params))
    }

    /// The point at which a monotonic set has `degree`. It is infinite where a set only nears it.
    pub fn inverse(&self, degree: f64) -> Option<f64> {
        let curve = self.curve()?;
        let degree = (degree / self.height).min(1.0);
        Some(curve.kind.spec().inverse?(&curve.params, if self.inverted { 1.0 - degree } else { degree }))
    }

    /// The ends of `range` and the points in it between which the curve is smooth, in order.
    pub fn knots(&self, range: Range) -> Vec<f64> {
        let mut knots = vec![range.min, range.max];
        match &self.shape {
            Shape::Curve(curve) => curve.push_knots(&mut knots),
            Shape::Points(points) => knots.extend(points.iter().map(|point| point[0])),
            _ => {}
        }
        knots.retain(|&knot| range.contains(knot));
        number::distinct(knots)
    }

    /// Why the function cannot be used, if so. The names in a formula are checked elsewhere.
    pub fn fault(&self) -> Option<String> {
        self.own_fault().or_else(|| {
            let lower = self.lower.as_ref()?;
            let is_alike = lower.has_curve() == self.has_curve() || self.is_interval_of_values();
            let unlike = || (!is_alike).then(|| "it must be a curve if the upper is one, and a value if not".into());
            Some(format!("the lower function: {}", lower.own_fault().or_else(unlike)?))
        })
    }

    fn own_fault(&self) -> Option<String> {
        if !(self.height > 0.0 && self.height <= 1.0) {
            return Some(format!("Height is {}, and must be above 0 and at most 1", number::short(self.height)));
        }
        match &self.shape {
            Shape::Curve(curve) => curve.fault(),
            Shape::Points(points) => points_fault(points),
            Shape::Linear(linear) => {
                let mut numbers = linear.coefficients.iter().map(|(_, factor)| *factor).chain([linear.constant]);
                (!numbers.all(|n| n.abs() <= limits::MAGNITUDE)).then(|| "a coefficient is too large".into())
            }
            Shape::Formula(formula) => formula.expression().err().map(ToString::to_string),
            Shape::Unreadable { why, .. } => Some(why.clone()),
        }
    }
}

/// A point list's degree at `x`. Where several points share an x, the highest counts.
fn interpolate(points: &[[f64; 2]], x: f64) -> f64 {
    let (before, after) = points.split_at(points.partition_point(|point| point[0] < x));
    match (before.last(), after.first()) {
        (_, Some(next)) if next[0] == x => after.iter().take_while(|p| p[0] == x).fold(0.0, |top, p| p[1].max(top)),
        (Some(&[x0, y0]), Some(&[x1, y1])) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
        (Some(end), None) | (None, Some(end)) => end[1],
        (None, None) => 0.0,
    }
}

fn points_fault(points: &[[f64; 2]]) -> Option<String> {
    if points.is_empty() || points.len() > limits::POINTS {
        return Some(format!("a point list needs from 1 to {} points", limits::POINTS));
    }
    points.iter().enumerate().find_map(|(index, &[x, degree])| {
        let fault = if x.is_nan() || x.abs() > limits::MAGNITUDE {
            "is not at a finite position"
        } else if !(0.0..=1.0).contains(&degree) {
            "must have a degree from 0 to 1"
        } else if index > 0 && x < points[index - 1][0] {
            "must not lie left of the point before it"
        } else {
            return None;
        };
        Some(format!("point {} {fault}", index + 1))
    })
}
