//! Bounds on the value that a term stands for, in an output that averages or sums values.

use super::formula;
use crate::runtime::engine::inspect::{TermCurve, fixed_value};
use crate::runtime::model::formula::Expression;
use crate::runtime::model::{Function, Interval, Range, System, validate};

pub enum Value {
    Fixed(f64),
    Formula(Expression<usize>),
    Inverse(Inverse),
}

/// The point at which a set equals its rule's strength (Tsukamoto).
pub struct Inverse {
    function: Function,
    range: Range,
    /// The strengths at which the point is finite. Beyond them the engine takes an end of the range.
    finite: Interval,
}

impl Value {
    /// What a term of the output at `output` stands for. There is nothing if its rules are to be ignored.
    pub fn of(system: &System, output: usize, term: &TermCurve) -> Option<Self> {
        let (variable, function) = (&system.outputs[output], &term.function);
        let is_read_backwards = system.inference(variable).defuzzifier.is_tsukamoto() && term.hedges.is_empty();
        if !function.has_curve() {
            validate::expression(system, output, &function.shape).map(Self::Formula)
        } else if is_read_backwards && function.inverse(0.5).is_some() {
            Some(Self::Inverse(Inverse::new(function, variable.range)))
        } else {
            fixed_value(function, &term.hedges, variable.range).map(Self::Fixed)
        }
    }

    /// The value's bounds, given those of the inputs and the earlier outputs. There are none if it may be undefined.
    pub fn bounds(&self, strength: Interval, variables: &[Interval]) -> Option<Interval> {
        match self {
            Self::Fixed(value) => Some(Interval::exactly(*value)),
            Self::Formula(expression) => formula::bounds(expression, variables),
            Self::Inverse(inverse) => inverse.bounds(strength),
        }
    }

    /// The value's slope, given those of its strength and of the variables.
    pub fn slope(&self, of_strength: Interval, variables: &[Interval], slopes: &[Interval]) -> Interval {
        match self {
            Self::Fixed(_) => Interval::ZERO,
            Self::Formula(expression) => formula::slope(expression, variables, slopes),
            Self::Inverse(_) => of_strength * Interval::ANY,
        }
    }
}

impl Inverse {
    fn new(function: &Function, range: Range) -> Self {
        // Numbers above zero are in the order of their bits, so this finds the very last one that has a finite point.
        let last_finite = |end: f64| {
            let (mut inside, mut outside) = ((function.height / 2.0).to_bits(), end.to_bits());
            while inside.abs_diff(outside) > 1 {
                let middle = inside.midpoint(outside);
                let is_finite = function.inverse(f64::from_bits(middle)).is_some_and(f64::is_finite);
                *(if is_finite { &mut inside } else { &mut outside }) = middle;
            }
            f64::from_bits(inside)
        };
        Self { function: function.clone(), range, finite: Interval::new(last_finite(0.0), last_finite(f64::INFINITY)) }
    }

    fn bounds(&self, strength: Interval) -> Option<Interval> {
        let ends = [strength.lower.max(0f64.next_up()), strength.upper];
        let inner = [self.finite.lower, self.finite.upper].into_iter().filter(|&end| strength.contains(end));
        let point = |strength: f64| {
            let x = self.function.inverse(strength).filter(|x| !x.is_nan())?;
            Some(Interval::exactly(if x.is_finite() { x } else { self.range.clamp(x) }))
        };
        ends.into_iter().chain(inner).map(point).reduce(|a, b| Some(a?.hull(b?)))?
    }
}
