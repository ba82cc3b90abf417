//! A set's shape, as the public API shows it.

use super::{Function, Kind, Linear, Shape};
use crate::runtime::model::formula::Formula;
use crate::runtime::model::{Choice, EditError, name};

/// A membership function, or the value that a Takagi-Sugeno rule concludes.
///
/// Its numbers are checked when it is given to a [`System`](crate::System).
///
/// ```
/// use fuzzyforge::{SetShape, ShapeKind};
///
/// let warm = SetShape::triangle(10.0, 20.0, 30.0);
/// assert_eq!(warm.degree(25.0), 0.5);
/// assert_eq!(warm, SetShape::curve(ShapeKind::Triangle, &[10.0, 20.0, 30.0]));
/// assert_eq!(warm.inverted().degree(20.0), 0.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SetShape(pub(in crate::runtime::model) Function);

impl SetShape {
    /// Any parametric curve. The parameters are in the order of the preset format's table of shapes.
    pub fn curve(kind: Kind, parameters: &[f64]) -> Self {
        let wanted = kind.spec().params;
        if parameters.len() == wanted.len() {
            return Self(Shape::new(kind, parameters).into());
        }
        let keys = name::list(wanted.iter().map(|param| param.key), "and");
        let why = format!("a {} takes {keys}, but got {}", kind.key(), name::count(parameters.len(), "number"));
        Self(Shape::Unreadable { source: serde_json::Value::Null, why }.into())
    }

    /// A triangle that rises from `left` to `peak`, and falls to `right`.
    pub fn triangle(left: f64, peak: f64, right: f64) -> Self {
        Self::curve(Kind::Triangle, &[left, peak, right])
    }

    /// A trapezoid that rises from a foot to a shoulder, stays at 1, and falls again.
    pub fn trapezoid(left_foot: f64, left_shoulder: f64, right_shoulder: f64, right_foot: f64) -> Self {
        Self::curve(Kind::Trapezoid, &[left_foot, left_shoulder, right_shoulder, right_foot])
    }

    /// The Gaussian `exp(−(x − center)² / 2 sigma²)`.
    pub fn gaussian(center: f64, sigma: f64) -> Self {
        Self::curve(Kind::Gaussian, &[center, sigma])
    }

    /// Straight lines between `[x, degree]` points from left to right, level beyond the ends.
    pub fn points(points: &[[f64; 2]]) -> Self {
        Self(Shape::Points(points.into()).into())
    }

    /// A Takagi-Sugeno constant, which is a singleton at `value`.
    pub fn constant(value: f64) -> Self {
        Self::curve(Kind::Singleton, &[value, 0.0])
    }

    /// A Takagi-Sugeno conclusion: `constant` plus a multiple of each of the named inputs.
    pub fn linear(coefficients: &[(&str, f64)], constant: f64) -> Self {
        let mut linear = Linear { coefficients: Vec::new(), constant };
        for &(input, factor) in coefficients {
            // A preset has one coefficient for each input.
            match linear.coefficients.iter_mut().find(|(earlier, _)| name::same(earlier, input)) {
                Some((_, sum)) => *sum += factor,
                None => linear.coefficients.push((input.into(), factor)),
            }
        }
        Self(Shape::Linear(linear).into())
    }

    /// A conclusion that is worked out from the inputs and earlier outputs, such as `2 * sqrt(Heat)`.
    pub fn formula(text: &str) -> Self {
        Self(Shape::Formula(Formula::new(text)).into())
    }

    /// The complement of this shape.
    pub fn inverted(self) -> Self {
        Self(self.0.complement())
    }

    /// The kind and the parameters, if the shape is a parametric curve.
    pub fn parameters(&self) -> Option<(Kind, &[f64])> {
        self.0.curve().map(|curve| (curve.kind, curve.values()))
    }

    /// The degree of membership at `x`. It is 0 for a linear conclusion and for a formula.
    pub fn degree(&self, x: f64) -> f64 {
        self.0.degree(x)
    }

    pub(in crate::runtime::model) fn into_function(self) -> Result<Function, EditError> {
        self.0.fault().map_or(Ok(self.0), |fault| Err(EditError(fault)))
    }
}
