//! Fuzzification: each set's degree at its input's value.

use super::equation::{Equation, cell_within};
use super::math::abridged;
use super::{Evaluation, Math, Step, ends, given_number, shapes};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Interval, Place, Set, SetId, Side, name, number};

/// With more sets than this, those of degree 0 share a line.
const FEW_SETS: usize = 5;
const MAX_SETS: usize = 12;

/// The symbol of a set's membership function.
pub fn membership(set: &Set, suffix: &str) -> Math {
    Math::indexed("μ", abridged(set.title()) + suffix)
}

impl Evaluation<'_> {
    /// Both ends of a set's degree, which are equal in a type-1 system.
    pub(super) fn degree(self, set: SetId) -> Interval {
        let upper = self.engine.degree(self.trace, set);
        self.engine.degree_interval(self.trace, set).unwrap_or(Interval::exactly(upper))
    }

    /// The step for the input at `index`, which was `given` a value by the user or by a `source`.
    pub(super) fn degrees(self, index: usize, given: f64, source: Option<String>) -> Step {
        let (id, input, x) = (Side::Input.at(index), &self.system.inputs[index], self.trace.inputs()[index]);
        let value = if source.is_some() { cell_within(x, Some(input.range)) } else { given_number(x) };
        let shown = input.choice_name(x).map_or(number::with_unit(&value, &name::excerpt(&input.unit)), name::excerpt);
        let title = format!("{} = {shown}", name::excerpt(input.title()));
        let mut step = Step::new(title, Place::Variable(id));
        if let Some(source) = source {
            step.say(format!("The value comes from {source}."));
        }
        if given != x {
            step.say(format!(
                "{} lies outside the range of {}, and is clamped to {value}.",
                given_number(given),
                input.range
            ));
        }
        let (sound, faulty): (Vec<usize>, _) =
            (0..input.sets.len()).partition(|&at| input.sets[at].function.is_drawable());
        let degree = |at: usize| self.degree(id.set(at));
        let (mut shown, idle): (Vec<usize>, _) =
            sound.iter().partition(|&&at| sound.len() <= FEW_SETS || degree(at).upper > 0.0);
        shown.sort_by(|&a, &b| degree(b).upper.total_cmp(&degree(a).upper));
        let weaker = shown.split_off(shown.len().min(MAX_SETS));
        shown.sort_unstable();
        for (at, (bound, suffix, result)) in
            shown.into_iter().flat_map(|at| ends(degree(at)).into_iter().map(move |end| (at, end)))
        {
            let (set, function) = (&input.sets[at], input.sets[at].function.bound(bound));
            let (mut formula, mut remark) = shapes::degree(function, x);
            if function.degree(x) > degree(at).upper {
                formula = Math::joined(Builtin::Min, [formula, membership(set, ", upper").worth(degree(at).upper)]);
                remark += "; cut to the upper function";
            }
            step.write(
                Equation::working(membership(set, suffix).of(Math::name(input.title())), &formula, result)
                    .remarking(remark),
            );
        }
        for (sets, start) in
            [(idle, "The degree is 0 in"), (weaker, "Lesser degrees are not shown for"), (faulty, "A fault leaves out")]
        {
            if !sets.is_empty() {
                step.say(format!("{start} {}.", name::list(sets.iter().map(|&at| input.sets[at].title()), "and")));
            }
        }
        if input.sets.is_empty() {
            step.say("This input has no sets.");
        }
        step
    }
}
