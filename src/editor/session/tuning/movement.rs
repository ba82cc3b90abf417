//! The numbers in which a tuned system differs from its original.

use fuzzyforge::internal::model::shape::Role;
use fuzzyforge::internal::model::{Function, Range, Shape, Side, System, name};

/// One number that has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    /// The number's name, such as "Error NB: Peak".
    pub what: String,
    /// The number's value in the original system.
    pub from: f64,
    /// The number's value in the tuned system.
    pub to: f64,
    /// The span of the range that the number lies in. A gain, a slope or an exponent has none.
    pub(super) span: Option<f64>,
}

/// How large a movement is. Only a share of a range is ever shown in percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// The number moved by this signed share of its range.
    Share(f64),
    /// The number was multiplied by this.
    Factor(f64),
    /// The number has no range, and went from 0 or to its other side.
    Unknown,
}

impl Movement {
    /// The movements from `original` to `tuned`, which differs from it in its numbers alone.
    pub fn between(original: &System, tuned: &System) -> Vec<Self> {
        let mut all = Vec::new();
        for ((_, variable, before), (.., after)) in original.sets().zip(tuned.sets()).filter(|(a, b)| a.2 != b.2) {
            let [old, new] =
                [before, after].map(|set| band_numbers(original, &set.function, variable.range.or_drawable()));
            for ((part, from, span), (_, to, _)) in old.into_iter().zip(new) {
                all.push(Self { what: format!("{} {}: {part}", variable.name, before.name), from, to, span });
            }
        }
        for (index, (before, after)) in
            original.rules.iter().zip(tuned.rules.iter()).enumerate().filter(|(_, (a, b))| a != b)
        {
            let (from, to) = (before.syntax().weight, after.syntax().weight);
            all.push(Self { what: format!("Rule {}: Weight", index + 1), from, to, span: Some(1.0) });
        }
        all.extend(Self::of_gains(original, tuned));
        all.retain(|movement| movement.from != movement.to);
        all
    }

    /// The movements of the controller's parameters alone.
    pub fn of_gains(original: &System, tuned: &System) -> impl Iterator<Item = Self> {
        let pairs = original.parameters().iter().zip(tuned.parameters()).filter(|(before, after)| before != after);
        pairs.map(|(before, after)| Self::of_gain(&before.name, before.value.value, after.value.value))
    }

    pub fn of_gain(name: &str, from: f64, to: f64) -> Self {
        Self { what: name.into(), from, to, span: None }
    }

    pub fn size(&self) -> Size {
        match (self.share(), self.to / self.from) {
            (Some(share), _) => Size::Share(share),
            (None, factor) if factor.is_normal() && factor > 0.0 => Size::Factor(factor),
            (None, _) => Size::Unknown,
        }
    }

    /// The change as a signed share of the number's range, if it has one.
    pub fn share(&self) -> Option<f64> {
        self.span.map(|span| (self.to - self.from) / span)
    }
}

/// The [`numbers`] of a function, and then those of its lower one.
fn band_numbers(system: &System, function: &Function, range: Range) -> Vec<(String, f64, Option<f64>)> {
    let mut all = numbers(system, function, range);
    if let Some(lower) = &function.lower {
        all.push(("Lower height".into(), lower.height, Some(1.0)));
        all.extend(
            numbers(system, lower, range).into_iter().map(|(part, it, span)| (format!("Lower {part}"), it, span)),
        );
    }
    all
}

/// Each of a function's numbers, with its name and the span of its range.
fn numbers(system: &System, function: &Function, range: Range) -> Vec<(String, f64, Option<f64>)> {
    match &function.shape {
        Shape::Curve(curve) => {
            let number = |(param, &value): (&fuzzyforge::internal::model::shape::Param, &f64)| match param.role {
                Role::Level => (param.key.to_owned(), value, Some(1.0)),
                Role::Slope { .. } | Role::Steepness { .. } | Role::Exponent => (param.key.to_owned(), value, None),
                _ => (param.key.to_owned(), value, Some(range.span())),
            };
            curve.kind.spec().params.iter().zip(curve.values()).map(number).collect()
        }
        Shape::Points(points) => {
            let point = |(index, &[x, degree]): (usize, &[f64; 2])| {
                [
                    (format!("Position {}", index + 1), x, Some(range.span())),
                    (format!("Degree {}", index + 1), degree, Some(1.0)),
                ]
            };
            points.iter().enumerate().flat_map(point).collect()
        }
        Shape::Linear(linear) => {
            let factors = system.side(Side::Input).iter().map(|input| {
                let factor =
                    linear.coefficients.iter().find(|(named, _)| name::same(named, &input.name)).map_or(0.0, |it| it.1);
                (format!("× {}", input.name), factor, Some(range.span() / input.range.or_drawable().span()))
            });
            [("Constant".to_owned(), linear.constant, Some(range.span()))].into_iter().chain(factors).collect()
        }
        Shape::Formula(_) | Shape::Unreadable { .. } => Vec::new(),
    }
}
