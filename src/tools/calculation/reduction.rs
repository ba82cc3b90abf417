//! Type reduction: from intervals of weights to one result.

use super::aggregation::Outcome;
use super::equation::{Equation, cell, cell_within};
use super::weighted::Valued;
use super::{Math, Step};
use crate::runtime::model::{Bound, Interval, Reduction};

/// One end of the reduced interval.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Left,
    Right,
}

impl End {
    /// The factor that turns seeking this end into seeking the least mean.
    fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    /// The words for the mean that this end is, and for the side on which it takes the upper weights.
    fn words(self) -> [&'static str; 2] {
        if self == Self::Left { ["least", "up to"] } else { ["greatest", "down to"] }
    }

    /// The switch point of Karnik and Mendel: the last of the points, coming from this end, that takes its upper weight.
    fn switch_point(self, points: impl Iterator<Item = (f64, Interval)>) -> f64 {
        let mut points: Vec<(f64, Interval)> = points.map(|(at, weight)| (self.sign() * at, weight)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut moment: f64 = points.iter().map(|(at, weight)| at * weight.lower).sum();
        let mut total: f64 = points.iter().map(|(_, weight)| weight.lower).sum();
        let mut switch = points.first().map_or(0.0, |point| point.0);
        for (at, Interval { lower, upper }) in points {
            if total > 0.0 && at * total >= moment {
                break;
            }
            (moment, total, switch) = (moment + at * (upper - lower), total + (upper - lower), at);
        }
        self.sign() * switch
    }

    /// Which weight the point `at` takes.
    fn bound(self, at: f64, switch: f64) -> Bound {
        if self.sign() * at <= self.sign() * switch { Bound::Upper } else { Bound::Lower }
    }
}

impl Outcome<'_> {
    fn is_nie_tan(&self) -> bool {
        self.evaluation.system.settings.reduction == Reduction::NieTan
    }

    /// Reduces the band between the lower and the upper aggregate.
    pub fn of_band(&self, step: &mut Step, result: f64) {
        let Some(samples) = self.samples(step, result) else { return };
        let (y, range) = (Math::letter("y"), Some(self.output.range));
        let rows = self
            .rows(step, &samples)
            .map(|it| vec![cell_within(it.x, range), cell(it.height.lower), cell(it.height.upper)]);
        step.tabulate(["y", "Lower μ(y)", "Upper μ(y)"], rows);
        let points = || samples.iter().map(|sample| (sample.x, sample.height.map(|height| height * sample.width)));
        let centroid = |step: &mut Step, weight: &dyn Fn(f64, Interval) -> f64| {
            let height = Math::letter("θ").of(y.clone());
            let moment =
                step.state_sum(self.by_width(&y * &height).total(), points().map(|(at, own)| at * weight(at, own)));
            moment / step.state_sum(self.by_width(height).total(), points().map(|(at, own)| weight(at, own)))
        };
        if self.is_nie_tan() {
            step.say("Nie-Tan reduction takes the curve θ that lies halfway between the lower and the upper.");
            let formula = centroid(step, &|_, own| own.middle());
            return self.conclude(step, &formula, result);
        }
        let [left, right] = [End::Left, End::Right].map(|end| {
            let (switch, [mean, side]) = (end.switch_point(points()), end.words());
            let place = cell_within(switch, range);
            step.say(format!("The centroid is {mean} when θ is the upper curve {side} y = {place}, and the lower beyond (Karnik-Mendel)."));
            let formula = centroid(step, &|at, own| super::end(own, end.bound(at, switch)).1);
            self.write_end(step, end, &formula)
        });
        self.conclude(step, &((left + right) / 2.0), result);
    }

    /// Reduces the rules' values, whose weights are intervals.
    pub fn of_intervals(&self, step: &mut Step, result: f64) {
        let all = self.write_values(step);
        if self.is_nie_tan() {
            step.say("Nie-Tan reduction takes the middle of each interval.");
            let middle = |[lower, upper]: [Math; 2]| if lower == upper { upper } else { (lower + upper) / 2.0 };
            let bounds = [Bound::Lower, Bound::Upper];
            let terms = all
                .iter()
                .map(|own| [bounds.map(|it| own.level.weight(it)), bounds.map(|it| own.value(it))].map(middle));
            let formula = self.average(step, terms);
            return self.conclude(step, &formula, result);
        }
        let [left, right] = [End::Left, End::Right].map(|end| {
            let outer = move |own: &Valued<'_>| match (own.values.lower < own.values.upper) == (end == End::Left) {
                true => (Bound::Lower, own.values.lower),
                false => (Bound::Upper, own.values.upper),
            };
            let points = all.iter().map(|own| (outer(own).1, own.level.strength));
            let switch = if self.inference.defuzzifier.is_sum() { 0.0 } else { end.switch_point(points) };
            let ([mean, side], place) = (end.words(), cell_within(switch, Some(self.output.range)));
            step.say(format!("The result is {mean} with the upper strengths for the values {side} {place}, and the lower beyond (Karnik-Mendel)."));
            let terms = all.iter().map(|own| [own.level.weight(end.bound(outer(own).1, switch)), own.value(outer(own).0)]);
            let formula = self.average(step, terms);
            self.write_end(step, end, &formula)
        });
        self.conclude(step, &((left + right) / 2.0), result);
    }

    /// Writes the line for one end of the interval, and returns its symbol with its value.
    fn write_end(&self, step: &mut Step, end: End, formula: &Math) -> Math {
        let (range, interval) = (self.output.range, self.evaluation.trace.outputs[self.index].interval);
        let traced = interval.map(|interval| if end == End::Left { interval.lower } else { interval.upper });
        // The trace has an end only as it was clamped, and the result is the middle of the ends before that.
        let unclamped = traced.filter(|&value| !self.output.clamp || (range.min < value && value < range.max));
        let value = unclamped.or_else(|| formula.value()).unwrap_or(f64::NAN);
        let symbol = Math::indexed("y", if end == End::Left { "left" } else { "right" });
        step.write(Equation::working_within(symbol.clone(), formula, value, Some(range)));
        symbol.worth(value)
    }
}
