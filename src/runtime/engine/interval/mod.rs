//! Inference with type-2 sets, where every degree and strength is an interval.
//!
//! The upper ends go where a type-1 evaluation puts its numbers, and the lower ends into a second
//! copy of the same lists. An engine with no type-2 set never comes here.

mod compile;
mod reduce;

pub use compile::{LowerOutput, Type2};
pub use reduce::{Weight, least_mean};

use super::aggregate::Firing;
use super::columns::Column;
use super::output::{Conclusions, Defuzzification, Output, Quotients};
use super::quotient::Quotient;
use super::{Engine, Memory, Scratch, Sizes};
use crate::runtime::model::{Interval, Reduction, lesser};

/// The lower ends of what a [`Scratch`] has the upper ends of, and room to reduce in.
#[derive(Debug, Default)]
pub struct LowerEnds {
    /// The lower degree in each slot.
    pub degrees: Vec<f64>,
    /// The lower strength of each term of each output.
    pub levels: Vec<f64>,
    /// Each output's lower conclusions.
    pub conclusions: Vec<Conclusions>,
    /// The lower strength of each of the system's rules. Only a trace makes room for them.
    pub strengths: Vec<f64>,
    stack: Vec<Interval>,
    /// The lower and the upper aggregated curve.
    curves: [Vec<f64>; 2],
    /// The terms of a weighted output, for the left end and for the right.
    points: [Vec<Weight>; 2],
}

impl LowerEnds {
    pub fn make_room(&mut self, sizes: Sizes) {
        self.degrees.resize(sizes.slots, 0.0);
        self.levels.resize(sizes.levels, 0.0);
        self.conclusions.resize_with(sizes.outputs, Conclusions::default);
        self.conclusions.iter_mut().for_each(|conclusions| conclusions.make_room(sizes));
        self.stack.resize(sizes.depth, Interval::default());
        self.curves.iter_mut().for_each(|curve| curve.resize(sizes.samples, 0.0));
        self.points.iter_mut().for_each(|points| points.reserve(sizes.levels));
    }
}

impl Engine {
    /// Finishes a type-2 evaluation, once the upper degrees are in the scratch.
    #[inline(never)]
    pub(super) fn run_type_2(
        &self,
        type_2: &Type2,
        outputs: &mut [f64],
        scratch: &mut Scratch,
        memory: Memory,
        strengths: Option<&mut [f64]>,
    ) {
        let Scratch { values, degrees, lower, .. } = scratch;
        lower.degrees.fill(0.0);
        type_2.inputs.iter().zip(&*values).for_each(|(input, &x)| input.fuzzify(x, &mut lower.degrees));
        lower.degrees.iter_mut().zip(&*degrees).for_each(|(lower, &upper)| *lower = lesser(*lower, upper));
        self.fire_intervals(scratch, strengths);

        let Scratch { values, levels, conclusions, workspace, fallbacks, lower, .. } = scratch;
        *fallbacks = 0;
        for (index, (output, result)) in self.outputs.iter().zip(outputs).enumerate() {
            let (levels, own) = (&levels[output.levels()], &mut conclusions[index]);
            let reduced = match &type_2.outputs[index] {
                Some(lower_output) => reduced(output, lower_output, index, (levels, own), values, lower),
                None => output.defuzzify(levels, own, values, workspace).map(|it| (it, Interval::exactly(it))),
            };
            let (value, interval) = reduced.unzip();
            own.value = value;
            *fallbacks += usize::from(interval.is_none());
            *result = output.settle(own.value, (memory == Memory::LastOutputs).then_some(*result));
            own.interval =
                interval.map_or(Interval::exactly(*result), |it| it.map(|end| output.settle(Some(end), None)));
            values[self.inputs.len() + index] = *result;
        }
    }

    fn fire_intervals(&self, scratch: &mut Scratch, mut strengths: Option<&mut [f64]>) {
        let Scratch { degrees, search, levels, conclusions, lower, .. } = scratch;
        let base = &*self.rules;
        levels.fill(0.0);
        lower.levels.fill(0.0);
        conclusions.iter_mut().chain(&mut lower.conclusions).for_each(|conclusions| conclusions.firings.clear());
        let candidates = base.index.as_ref().map(|index| index.candidates(degrees, search));
        for at in 0..candidates.map_or(base.rules.len(), <[u32]>::len) {
            let rule = candidates.map_or(at, |candidates| candidates[at] as usize);
            let strength = base.program.strength_interval(rule, [&lower.degrees, degrees], &mut lower.stack);
            if strength.upper <= 0.0 {
                continue;
            }
            if let Some(strengths) = &mut strengths {
                let index = base.rules[rule].index;
                (lower.strengths[index], strengths[index]) = (strength.lower, strength.upper);
            }
            for conclusion in base.program.conclusions(rule) {
                let (output, (slot, accumulation)) = (conclusion.output, conclusion.slot);
                let conclude = |strength: f64, degrees: &mut [f64], levels: &mut [f64], all: &mut [Conclusions]| {
                    if strength > 0.0 {
                        degrees[slot] = accumulation.apply(degrees[slot], strength);
                        self.outputs[output].conclude(
                            Firing { term: conclusion.term, strength },
                            levels,
                            &mut all[output],
                        );
                    }
                };
                let strength = strength.hedged(&conclusion.strength_hedges);
                conclude(strength.lower, &mut lower.degrees, &mut lower.levels, &mut lower.conclusions);
                conclude(strength.upper, degrees, levels, conclusions);
            }
        }
    }
}

/// What a block has for one output whose rules merge.
#[derive(Clone, Copy)]
pub struct TermStrengths<'a> {
    /// The lower end of each term's strength.
    pub lower: &'a [Column],
    /// The upper end of each term's strength.
    pub upper: &'a [Column],
    /// The inputs and the earlier outputs.
    pub values: &'a [Column],
}

impl LowerOutput {
    /// Reduces each row of the output at `index`. `levels` and `values` are room for one row.
    pub fn reduce_columns(
        &self,
        (index, output): (usize, &Output),
        rows: usize,
        columns: TermStrengths<'_>,
        (levels, values, conclusions): (&mut [f64], &mut [f64], &mut Conclusions),
        lower: &mut LowerEnds,
        quotients: &mut Quotients,
    ) {
        for row in 0..rows {
            let copy = |to: &mut [f64], from: &[Column]| to.iter_mut().zip(from).for_each(|(to, it)| *to = it[row]);
            copy(levels, columns.upper);
            copy(&mut lower.levels[output.levels()], columns.lower);
            copy(values, columns.values);
            let reduced = reduced(output, self, index, (levels, conclusions), values, lower);
            let Quotient { sum, weight } = reduced.map(|(value, _)| value).into();
            (quotients.sums[row], quotients.weights[row]) = (sum, weight);
        }
    }
}

/// The result of the output at `index`, and the least and the greatest that its intervals allow,
/// unless no rule gives one.
fn reduced(
    output: &Output,
    lower_output: &LowerOutput,
    index: usize,
    (levels, conclusions): (&[f64], &mut Conclusions),
    values: &[f64],
    lower: &mut LowerEnds,
) -> Option<(f64, Interval)> {
    let (lower_levels, is_nie_tan) = (&lower.levels[output.levels()], lower_output.reduction == Reduction::NieTan);
    match (&lower_output.method, &output.method) {
        (Defuzzification::Sampled(lower_tables), Defuzzification::Sampled(tables)) => {
            output.list_firings(levels, conclusions);
            output.list_firings(lower_levels, &mut lower.conclusions[index]);
            let [below, above] = &mut lower.curves;
            let stretch = tables.aggregate(output.aggregate(&conclusions.firings), above);
            below[stretch.clone()].fill(0.0);
            lower_tables.aggregate(lower_output.aggregate(output, &lower.conclusions[index].firings), below);
            tables.weigh(stretch.clone(), below);
            tables.weigh(stretch.clone(), above);
            let (xs, below, above) = (&tables.xs()[stretch.clone()], &below[stretch.clone()], &above[stretch]);
            let interval = reduce::of_curves(xs, below, above)?;
            Some((if is_nie_tan { reduce::nie_tan_of_curves(xs, below, above)? } else { interval.middle() }, interval))
        }
        (Defuzzification::Weighted(lower_values), Defuzzification::Weighted(upper_values)) => {
            let [lefts, rights] = &mut lower.points;
            lefts.clear();
            rights.clear();
            for (term, (&least, &strength)) in lower_levels.iter().zip(levels).enumerate().filter(|it| *it.1.1 > 0.0) {
                let firing = Firing { term, strength };
                let ends = lower_values.value(&lower_output.terms, &firing, values).zip(upper_values.value(
                    &output.terms,
                    &firing,
                    values,
                ));
                if let Some((a, b)) = ends {
                    // A value that is undefined must make the result so too.
                    let (left, right) = if a < b {
                        (a, b)
                    } else if b <= a {
                        (b, a)
                    } else {
                        (f64::NAN, f64::NAN)
                    };
                    lefts.push(Weight { at: left, lower: least, upper: strength });
                    rights.push(Weight { at: -right, lower: least, upper: strength });
                }
            }
            let is_sum = output.inference.defuzzifier.is_sum();
            let nie_tan = is_nie_tan.then(|| reduce::nie_tan_of_values(lefts, rights, is_sum)).flatten();
            let least = if is_sum { reduce::least_sum } else { reduce::least_mean };
            let interval = Interval { lower: least(lefts)?, upper: 0.0 - least(rights)? };
            Some((nie_tan.unwrap_or(interval.middle()), interval))
        }
        _ => None,
    }
}
