//! Moving, rescaling and converting whole shapes.

use std::sync::Arc;

use super::{Curve, Function, Kind, Linear, Outline, Role, Shape};
use crate::runtime::model::formula::Formula;
use crate::runtime::model::{Choice, Range, math, number};

/// The type of a shape, without its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Curve(Kind),
    Points,
    Linear,
    Formula,
}

impl Form {
    /// Every form, in the order of a menu.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Kind::ALL.iter().copied().map(Self::Curve).chain([Self::Points, Self::Linear, Self::Formula])
    }

    /// The spelling in a preset, the caption and a line of help.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Curve(kind) => [kind.key(), kind.caption(), kind.help()],
            Self::Points => ["Points", "Point list", "Straight lines between points, level beyond the ends"],
            Self::Linear => ["Linear", "Linear", "A constant plus a multiple of each input (Takagi-Sugeno)"],
            Self::Formula => ["Formula", "Formula", "Arithmetic on the inputs and earlier outputs (Takagi-Sugeno)"],
        }
    }

    pub fn key(self) -> &'static str {
        self.words()[0]
    }

    pub fn caption(self) -> &'static str {
        self.words()[1]
    }
}

impl Function {
    /// The type of the shape, unless it could not be read.
    pub fn form(&self) -> Option<Form> {
        match &self.shape {
            Shape::Curve(curve) => Some(Form::Curve(curve.kind)),
            Shape::Points(_) => Some(Form::Points),
            Shape::Linear(_) => Some(Form::Linear),
            Shape::Formula(_) => Some(Form::Formula),
            Shape::Unreadable { .. } => None,
        }
    }

    /// The parameters and points that are places on the axis.
    pub fn positions(&self) -> Vec<f64> {
        match &self.shape {
            Shape::Curve(curve) => curve.roles().filter(|(role, _)| role.is_position()).map(|(_, x)| x).collect(),
            Shape::Points(points) => points.iter().map(|point| point[0]).collect(),
            _ => Vec::new(),
        }
    }

    /// Roughly where the shape lies, if it lies anywhere.
    pub fn outline(&self) -> Option<Outline> {
        let outline = match &self.shape {
            Shape::Curve(curve) => Outline::sorted(curve.kind.spec().outline?(&curve.params).0),
            Shape::Points(points) => {
                let top = points.iter().fold(0.0, |top, point| point[1].max(top));
                let all = Range::spanning(points.iter().map(|point| point[0]))?;
                let top = Range::spanning(points.iter().filter(|point| point[1] == top).map(|point| point[0]))?;
                Outline([all.min, top.min, top.max, all.max])
            }
            Shape::Linear(linear) => Outline::around(linear.constant, 0.0),
            _ => return None,
        };
        outline.0.iter().all(|corner| corner.is_finite()).then_some(outline)
    }

    /// The function as another type, at the same position and with the same width.
    pub fn converted(&self, form: Form, range: Range) -> Self {
        if self.form() == Some(form) {
            return self.clone();
        }
        let found = self.outline().unwrap_or(Outline::around(range.middle(), range.span() / 2.0));
        let outline = match form {
            Form::Curve(Kind::Singleton) => found,
            _ if found.width() > 0.0 => found,
            _ => Outline::around(found.centre(), range.span() / 5.0),
        };
        let constant = number::tidy(outline.centre());
        let shape = match form {
            Form::Curve(kind) => Shape::Curve(Curve::fitted(kind, outline)),
            Form::Points => Shape::Points(self.as_points(outline, range).into()),
            Form::Linear => Shape::Linear(Linear { coefficients: Vec::new(), constant }),
            Form::Formula => Shape::Formula(Formula::new(match &self.shape {
                Shape::Linear(linear) => linear.to_string(),
                _ => number::exact(constant),
            })),
        };
        let changed = Self { shape, ..self.clone() };
        match (changed.has_curve(), self.is_interval_of_values()) {
            (true, false) => changed.with_lower_fitted(range),
            (true, true) => changed.with_lower(None),
            (false, keeps) => Self { inverted: false, height: 1.0, lower: changed.lower.filter(|_| keeps), ..changed },
        }
    }

    fn as_points(&self, outline: Outline, range: Range) -> Vec<[f64; 2]> {
        let mut points: Vec<[f64; 2]> = match self.curve().filter(|curve| curve.fault().is_none()) {
            Some(curve) if !self.is_straight() || matches!(curve.kind, Kind::Ramp | Kind::Constant) => {
                let steps = if self.is_straight() { 1 } else { 8 };
                let across = Range::new(outline.left(), outline.right());
                across
                    .steps(steps)
                    .map(|x| range.round(x))
                    .map(|x| [x, number::round_to(curve.degree(x), 0.01)])
                    .collect()
            }
            _ => outline.0.into_iter().zip([0.0, 1.0, 1.0, 0.0]).map(|(x, y)| [x, y]).collect(),
        };
        points.dedup();
        points
    }

    /// The function moved along its axis.
    pub fn shifted(&self, by: f64) -> Self {
        if by == 0.0 {
            return self.clone();
        }
        // Rounding relative to the operands, so that 0.1 + 0.2 − 0.3 comes to 0.
        let moved = |x: f64| number::round_to(x + by, number::round_step((x.abs() + by.abs()) * 1e-13));
        self.with_sound_shape(self.stretched(moved, 1.0)).with_lower(self.lower.as_ref().map(|it| it.shifted(by)))
    }

    /// The function stretched so that it lies in `to` as it lay in `from`.
    pub fn rescaled(&self, from: Range, to: Range) -> Self {
        let shape = self.stretched(|x| number::tidy(to.at(from.fraction(x))), to.span() / from.span());
        self.with_sound_shape(shape).with_lower(self.lower.as_ref().map(|lower| lower.rescaled(from, to)))
    }

    /// The function's shape, and then its lower function's if it has one.
    pub fn shapes_mut(&mut self) -> impl Iterator<Item = &mut Shape> {
        std::iter::once(&mut self.shape).chain(self.lower.as_mut().map(|lower| &mut Arc::make_mut(lower).shape))
    }

    pub(super) fn stretched(&self, position: impl Fn(f64) -> f64, factor: f64) -> Shape {
        let scaled =
            |value: f64, power| if factor == 1.0 { value } else { number::tidy(value * math::powi(factor, power)) };
        match &self.shape {
            Shape::Curve(curve) => Shape::Curve(curve.mapped(|role, value| match role {
                Role::Vertex | Role::Position | Role::End => position(value),
                Role::Width { .. } | Role::Tolerance { .. } => scaled(value, 1),
                Role::Slope { .. } => scaled(value, -1),
                Role::Steepness { .. } => scaled(value, -2),
                Role::Exponent | Role::Level => value,
            })),
            Shape::Points(points) => Shape::Points(points.iter().map(|&[x, y]| [position(x), y]).collect()),
            Shape::Linear(linear) => Shape::Linear(Linear {
                coefficients: linear.coefficients.iter().map(|(input, k)| (input.clone(), scaled(*k, 1))).collect(),
                constant: position(linear.constant),
            }),
            other => other.clone(),
        }
    }

    /// Takes `shape` unless that would break a sound function.
    pub fn with_sound_shape(&self, shape: Shape) -> Self {
        let changed = Self { shape, ..self.clone() };
        if changed.fault().is_some() && self.fault().is_none() { self.clone() } else { changed }
    }
}

/// Writes the sum as a formula.
impl std::fmt::Display for Linear {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&number::exact(self.constant))?;
        for (input, factor) in self.coefficients.iter().filter(|(_, factor)| *factor != 0.0) {
            write!(f, " {} {} * {input}", if *factor < 0.0 { '-' } else { '+' }, number::exact(factor.abs()))?;
        }
        Ok(())
    }
}
