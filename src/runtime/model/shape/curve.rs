//! A parametric shape with its numbers.

use super::{Kind, Outline, Params, Role};
use crate::runtime::model::{limits, number};

/// One curve of a [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    pub kind: Kind,
    /// The curve's numbers, in the order of the kind's `Spec`.
    pub params: Params,
}

impl Curve {
    /// Takes as many of `values` as the kind has parameters.
    pub fn new(kind: Kind, values: &[f64]) -> Self {
        let mut params = [0.0; 4];
        for (param, value) in params.iter_mut().zip(values).take(kind.spec().params.len()) {
            *param = *value;
        }
        Self { kind, params }
    }

    /// The curve of this kind that fills `outline`.
    pub fn fitted(kind: Kind, outline: Outline) -> Self {
        let params = (kind.spec().fit)(outline);
        Self { kind, params }
            .mapped(|role, value| if role.is_position() { number::tidy(value) } else { number::significant(value, 4) })
    }

    #[inline]
    pub fn degree(&self, x: f64) -> f64 {
        (self.kind.spec().degree)(&self.params, x)
    }

    /// The parameters that the kind has.
    pub fn values(&self) -> &[f64] {
        &self.params[..self.kind.spec().params.len()]
    }

    /// Each parameter's role and value.
    pub fn roles(&self) -> impl Iterator<Item = (Role, f64)> + use<> {
        self.kind.spec().params.iter().map(|param| param.role).zip(self.params)
    }

    /// The curve with each parameter changed.
    pub fn mapped(mut self, change: impl Fn(Role, f64) -> f64) -> Self {
        for (index, (role, value)) in self.roles().enumerate() {
            self.params[index] = change(role, value);
        }
        self
    }

    /// Why these numbers do not make a curve, if they do not.
    pub fn fault(&self) -> Option<String> {
        let params = self.kind.spec().params;
        params.iter().zip(self.params).enumerate().find_map(|(index, (param, value))| {
            let before = index.checked_sub(1).map(|index| (params[index].key, self.params[index]));
            let demand = match (param.role, before) {
                _ if value.is_nan() || value.abs() > limits::MAGNITUDE => {
                    format!("be finite and within ±{:e}", limits::MAGNITUDE)
                }
                (Role::Vertex, Some((key, least))) if value < least => {
                    format!("be at least {key} ({})", number::short(least))
                }
                (Role::End, Some((key, other))) if value == other => format!("differ from {key}"),
                (Role::Width { .. } | Role::Steepness { .. }, _) if value <= 0.0 => "be above 0".into(),
                (Role::Tolerance { .. }, _) if value < 0.0 => "not be negative".into(),
                (Role::Level, _) if !(0.0..=1.0).contains(&value) => "lie from 0 to 1".into(),
                _ => return None,
            };
            Some(format!("{} is {}, and must {demand}", param.key, number::short(value)))
        })
    }

    /// Adds the points between which the curve is smooth and has no narrow feature.
    pub fn push_knots(&self, knots: &mut Vec<f64>) {
        let mut fan = |centre: f64, length: f64| {
            for steps in [0.25, 0.5, 1.0, 2.0, 3.0, 4.5, 7.0, 12.0, 20.0, 40.0] {
                knots.extend([centre - steps * length, centre + steps * length]);
            }
        };
        for (role, value) in self.roles() {
            match role {
                Role::Width { from, reach } => fan(self.params[from], value * reach),
                Role::Slope { from } if value != 0.0 => fan(self.params[from], 1.0 / value),
                Role::Steepness { from } => fan(self.params[from], 1.0 / value.sqrt()),
                _ => {}
            }
        }
        for (role, value) in self.roles() {
            match role {
                Role::Tolerance { from } => knots.extend([self.params[from] - value, self.params[from] + value]),
                role if role.is_position() => knots.push(value),
                _ => {}
            }
        }
        match (self.kind, self.params) {
            (Kind::SemiEllipse, [left, right, ..]) => knots.push(left.midpoint(right)),
            // The curve leaves 0 where the two sigmoids cross.
            (Kind::FlooredSigmoidDifference, [a, s, b, t]) if s != t => knots.push((s * a - t * b) / (s - t)),
            _ => {}
        }
    }
}
