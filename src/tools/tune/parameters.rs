//! Which of a system's numbers may move, and how far. Any values within the bounds give a sound system.
//!
//! Bounds always take in the present value, even those that the user gave.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use crate::runtime::engine::Node;
use crate::runtime::model::shape::{Linear, Role};
use crate::runtime::model::{
    Function, InputKind, Kind, Range, SetId, Shape, Side, System, Tuning, Variable, math, name, number,
};
use crate::runtime::project::Member;
use crate::tools::proof::bounds::SystemBounds;
use crate::tools::sim::Moving;

/// A flat sigmoid may become steep enough to rise fully within a third of its variable's range.
const FLAT_SLOPE_REACH: f64 = 24.0;

/// Under least squares, a conclusion's bounds grow by so many times their span on each side.
const CONCLUSION_ROOM: f64 = 4.0;

const MIN_LOWER_HEIGHT: f64 = 0.1;

/// Positions within this share of their range count as one.
const NEARNESS: f64 = 1e-6;

/// One number that may move.
#[derive(Debug)]
pub struct Parameter {
    target: Target,
    /// The parameter's value in the original system.
    pub start: f64,
    /// The values that the parameter may take.
    pub bounds: Range,
    pub role: DimensionRole,
}

/// What a number does, as far as that decides how it is best found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DimensionRole {
    /// Part of a Takagi-Sugeno conclusion, in which the result is linear.
    Conclusion,
    /// The edge of a crisp set, by which the result has no gradient.
    Jump,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    /// One of a set's numbers, in the order of [`numbers`].
    Set(SetId, usize),
    /// What a linear conclusion multiplies the input at this index by.
    Coefficient(SetId, usize),
    /// The height of a type-2 set's lower curve.
    LowerHeight(SetId),
    Weight(usize),
}

/// What may move in a system. Sets that no rule uses are left alone, since that could only be noise.
/// So are the values of a yes/no or category input.
pub fn of(original: &Member, moving: Moving) -> Vec<Parameter> {
    let (system, rules) = (&original.system, original.engine.rules());
    let used = used_sets(original);
    let mut parameters = Vec::new();
    let movable = system.sets().zip(used).filter(|((_, variable, _), used)| *used && !variable.is_discrete());
    for ((id, variable, set), _) in movable.filter(|((id, _, set), _)| moving.frees_set(id.variable.side, set.tuning)) {
        if let Shape::Linear(linear) = &set.function.shape {
            parameters.extend(coefficients(system, variable, linear).map(|(input, start, bounds)| Parameter {
                target: Target::Coefficient(id, input),
                start,
                bounds,
                role: DimensionRole::Conclusion,
            }));
        }
        if let Some(lower) = set.function.lower.as_ref().filter(|_| system.uses_curves(id.variable)) {
            let (target, bounds) =
                (Target::LowerHeight(id), Range::new(MIN_LOWER_HEIGHT.min(lower.height), set.function.height));
            parameters.push(Parameter { target, start: lower.height, bounds, role: DimensionRole::Other });
        }
        for (index, (role, start)) in numbers(&set.function).into_iter().enumerate() {
            let bounds = bounds(system, variable, id, index, role, start);
            let (target, role) = (Target::Set(id, index), dimension_role(id, &set.function));
            parameters.extend(bounds.map(|bounds| Parameter { target, start, bounds, role }));
        }
    }
    for rule in rules.rules.iter().filter(|rule| moving.frees_weight(system.rules[rule.index].tuning)) {
        let bounds = match system.rules[rule.index].tuning {
            Tuning::Within(own) => {
                Range::new(Range::UNIT.clamp(own.min).min(rule.weight), Range::UNIT.clamp(own.max).max(rule.weight))
            }
            _ => Range::UNIT,
        };
        let (target, role) = (Target::Weight(rule.index), DimensionRole::Other);
        parameters.push(Parameter { target, start: rule.weight, bounds, role });
    }
    parameters.retain(|parameter| parameter.bounds.is_sound());
    parameters
}

/// Leaves only the parameters that bear on the outputs that `bounds` is of. Nothing would hold the others in place.
pub fn keep_bearing(parameters: &mut Vec<Parameter>, member: &Member, bounds: Option<&SystemBounds<'_>>) {
    let base = member.engine.rules();
    let rules: HashSet<usize> = bounds.into_iter().flat_map(SystemBounds::needed_rules).collect();
    let conditions = base.rules.iter().filter(|rule| rules.contains(&rule.index)).map(|rule| &rule.condition);
    let tested: HashSet<SetId> = conditions.flat_map(Node::slots).map(|slot| base.slots[slot]).collect();
    parameters.retain(|parameter| match parameter.target {
        Target::Weight(rule) => rules.contains(&rule),
        Target::Set(id, _) | Target::Coefficient(id, _) | Target::LowerHeight(id) => match id.variable.side {
            Side::Input => tested.contains(&id),
            Side::Output => bounds.is_some_and(|bounds| bounds.needs_output(id.variable.index)),
        },
    });
}

/// For each of a system's sets, whether a rule uses it.
pub fn used_sets(member: &Member) -> Vec<bool> {
    let rules = member.engine.rules();
    let mut used = vec![false; rules.slots.len()];
    for rule in &rules.rules {
        let concluded = rule.conclusions.iter().map(|conclusion| conclusion.slot.0);
        rule.condition.slots().into_iter().chain(concluded).for_each(|slot| used[slot] = true);
    }
    used
}

fn dimension_role(id: SetId, function: &Function) -> DimensionRole {
    match (id.variable.side, function.curve().map(|curve| curve.kind)) {
        (Side::Output, _) if function.as_linear().is_some() => DimensionRole::Conclusion,
        (Side::Input, Some(Kind::Rectangle | Kind::StepUp | Kind::StepDown | Kind::Singleton)) => DimensionRole::Jump,
        _ => DimensionRole::Other,
    }
}

/// Gives conclusions far more room, which costs a solver nothing. Bounds that the user gave stay as they are.
pub fn widen_conclusions(system: &System, parameters: &mut [Parameter]) {
    for parameter in parameters.iter_mut().filter(|parameter| parameter.role == DimensionRole::Conclusion) {
        let is_bounded = |id| system.set(id).is_some_and(|set| matches!(set.tuning, Tuning::Within(_)));
        if !matches!(parameter.target, Target::Set(id, _) if is_bounded(id)) {
            parameter.bounds =
                Range::new(parameter.bounds.at(-CONCLUSION_ROOM), parameter.bounds.at(1.0 + CONCLUSION_ROOM));
        }
    }
}

/// How a parameter depends on another, so that the system keeps its structure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    Free,
    /// The parameter is its own mirror image, and stays put.
    Fixed,
    /// The parameter is this sum less the parameter at an earlier index.
    Mirrors(usize, f64),
    Equals(usize),
}

/// A tie for each parameter. A symmetric system stays symmetric, and positions of an input's sets
/// that coincide stay together, so that no gap opens between neighbours.
pub fn ties(system: &System, parameters: &[Parameter]) -> Vec<Tie> {
    let mirrored = symmetry(system, parameters);
    let input_position = |parameter: &Parameter| match parameter.target {
        Target::Set(id, index) if id.variable.side == Side::Input => {
            numbers(&system.set(id)?.function)[index].0.is_position().then_some(id.variable)
        }
        _ => None,
    };
    let inputs: Vec<_> = parameters.iter().map(input_position).collect();
    let tie = |(own, parameter): (usize, &Parameter)| {
        let Some(range) = inputs[own].and_then(|id| system.variable(id)).map(|input| input.range) else {
            return mirrored.as_ref().map_or(Tie::Free, |ties| ties[own]);
        };
        let (sum, is_at) =
            (2.0 * range.middle(), |value: f64| (value - parameter.start).abs() <= NEARNESS * range.span());
        if mirrored.is_some() && is_at(range.middle()) {
            return Tie::Fixed;
        }
        let tie_to = |earlier: usize| match parameters[earlier].start {
            start if is_at(start) => Some(Tie::Equals(earlier)),
            start => (mirrored.is_some() && is_at(sum - start)).then_some(Tie::Mirrors(earlier, sum)),
        };
        (0..own).filter(|&earlier| inputs[earlier] == inputs[own]).find_map(tie_to).unwrap_or(Tie::Free)
    };
    parameters.iter().enumerate().map(tie).collect()
}

/// Lets tied parameters go as far as the freest of them, so that none is left behind at a bound.
/// Bounds that the user gave stay as they are.
pub fn share_bounds(system: &System, parameters: &mut [Parameter], ties: &[Tie]) {
    let is_own = |parameter: &Parameter| match parameter.target {
        Target::Set(id, _) => system.set(id).is_some_and(|set| matches!(set.tuning, Tuning::Within(_))),
        _ => true,
    };
    let links = ties.iter().enumerate().filter_map(|(own, tie)| match *tie {
        Tie::Equals(twin) => Some((own, twin, None)),
        Tie::Mirrors(twin, sum) => Some((own, twin, Some(sum))),
        Tie::Free | Tie::Fixed => None,
    });
    for (from, to, sum) in links.clone().chain(links.map(|(own, twin, sum)| (twin, own, sum))) {
        let (theirs, own) = (parameters[from].bounds, parameters[to].bounds);
        let ends = [theirs.min, theirs.max].map(|end| sum.map_or(end, |sum| sum - end));
        if !is_own(&parameters[to]) {
            parameters[to].bounds = Range::spanning([own.min, own.max, ends[0], ends[1]]).unwrap_or(own);
        }
    }
}

/// A tie for each parameter, if the first set of each variable mirrors the last about the middle of
/// the range, the second the last but one, and so on.
fn symmetry(system: &System, parameters: &[Parameter]) -> Option<Vec<Tie>> {
    let tie = |(own, parameter): (usize, &Parameter)| {
        if let Target::LowerHeight(id) = parameter.target {
            let opposite =
                Target::LowerHeight(id.variable.set(system.variable(id.variable)?.sets.len() - 1 - id.index));
            let twin = parameters[..own].iter().position(|it| it.target == opposite && it.start == parameter.start);
            return Some(twin.map_or(Tie::Free, Tie::Equals));
        }
        let Target::Set(id, index) = parameter.target else { return Some(Tie::Free) };
        let variable = system.variable(id.variable)?;
        let (opposite, sum) = (id.variable.set(variable.sets.len() - 1 - id.index), 2.0 * variable.range.middle());
        let [mine, theirs] = [id, opposite].map(|set| numbers(&variable.sets[set.index].function));
        let find = |index: usize| parameters.iter().position(|it| it.target == Target::Set(opposite, index));
        if !mine[index].0.is_position() {
            let twin = find(index).filter(|&twin| twin < own && parameters[twin].start == parameter.start);
            return Some(twin.map_or(Tie::Free, Tie::Equals));
        }
        let positions = |numbers: &[(Role, f64)]| {
            let mut indices: Vec<usize> = (0..numbers.len()).filter(|&at| numbers[at].0.is_position()).collect();
            indices.sort_by(|&a, &b| numbers[a].1.total_cmp(&numbers[b].1));
            indices
        };
        let rank = positions(&mine).into_iter().position(|at| at == index)?;
        let twin = find(positions(&theirs).into_iter().nth_back(rank)?)?;
        let is_mirrored = (parameters[twin].start + parameter.start - sum).abs() <= NEARNESS * variable.range.span();
        is_mirrored.then_some(match twin.cmp(&own) {
            Ordering::Less => Tie::Mirrors(twin, sum),
            Ordering::Equal => Tie::Fixed,
            Ordering::Greater => Tie::Free,
        })
    };
    parameters.iter().enumerate().map(tie).collect()
}

/// The system with these values. They are rounded first, so that what is scored is what is saved.
pub fn moved(original: &System, parameters: &[Parameter], position: &[f64], digits: Option<i32>) -> System {
    let mut system = original.clone();
    let mut moved: Vec<SetId> = Vec::new();
    for (parameter, &value) in parameters.iter().zip(position).filter(|(parameter, value)| parameter.start != **value) {
        let step = |digits: i32| math::pow(10.0, math::log10(parameter.bounds.span()).floor() - f64::from(digits));
        let value = parameter.bounds.clamp(digits.map_or(value, |digits| number::round_to(value, step(digits))));
        match parameter.target {
            Target::Weight(index) => system.rules.make_mut()[index] = system.rules[index].with_weight(value),
            Target::LowerHeight(id) => {
                if let Some(lower) = system.set_mut(id).and_then(|set| set.function.lower.as_mut()) {
                    Arc::make_mut(lower).height = value;
                }
                moved.push(id);
            }
            Target::Coefficient(id, input) => {
                if let Some(Shape::Linear(linear)) = system.set_mut(id).map(|set| &mut set.function.shape) {
                    store_coefficient(linear, &original.inputs[input].name, value);
                }
                moved.push(id);
            }
            Target::Set(id, index) => {
                if let Some(set) = system.set_mut(id) {
                    store(&mut set.function, index, value);
                }
                moved.push(id);
            }
        }
    }
    moved.dedup();
    for id in moved {
        let range = original.side(id.variable.side)[id.variable.index].range;
        if let (Some(set), Some(original)) = (system.set_mut(id), original.set(id)) {
            repair(&mut set.function, &original.function);
            if let Some(lower) = set.function.lower.as_deref().cloned() {
                set.function = original.function.with_lower(Some(lower)).with_upper(&set.function, range);
            }
        }
    }
    system
}

/// Each input's index, with its coefficient and that one's bounds. A conclusion need not list an
/// input whose coefficient is 0, but that coefficient is as free as any other. A category's index is no amount, so
/// it gets no new coefficient.
fn coefficients(system: &System, output: &Variable, linear: &Linear) -> impl Iterator<Item = (usize, f64, Range)> {
    system.inputs.iter().enumerate().filter_map(|(index, input)| {
        let listed = linear.coefficients.iter().find(|(named, _)| name::same(named, &input.name));
        let start = listed.map_or(0.0, |(_, factor)| *factor);
        let reach = start.abs().max(output.range.span() / input.range.span());
        (start != 0.0 || input.kind != InputKind::Category)
            .then(|| (index, start, Range::new(start - reach, start + reach)))
    })
}

fn store_coefficient(linear: &mut Linear, input: &str, value: f64) {
    match linear.coefficients.iter_mut().find(|(named, _)| name::same(named, input)) {
        Some((_, factor)) => *factor = value,
        None if value == 0.0 => {}
        None => linear.coefficients.push((input.to_owned(), value)),
    }
}

/// How far outside the output's range a linear conclusion's constant may need to be. The constant
/// is the value where the inputs are 0, which can be far from their ranges.
fn constant_margin(system: &System, output: &Variable, function: &Function) -> f64 {
    let Shape::Linear(linear) = &function.shape else { return 0.0 };
    let margin = |(input, _, bounds): (usize, f64, Range)| {
        system.inputs[input].range.clamp(0.0).abs() * bounds.min.abs().max(bounds.max.abs())
    };
    coefficients(system, output, linear).filter(|(.., bounds)| bounds.is_sound()).map(margin).sum()
}

/// A function's numbers with their roles, apart from a linear conclusion's coefficients.
fn numbers(function: &Function) -> Vec<(Role, f64)> {
    match &function.shape {
        Shape::Curve(curve) => curve.roles().collect(),
        Shape::Points(points) => points.iter().map(|point| (Role::Vertex, point[0])).collect(),
        Shape::Linear(linear) => vec![(Role::Position, linear.constant)],
        Shape::Formula(_) | Shape::Unreadable { .. } => Vec::new(),
    }
}

fn store(function: &mut Function, index: usize, value: f64) {
    match &mut function.shape {
        Shape::Curve(curve) => curve.params[index] = value,
        Shape::Points(points) => Arc::make_mut(points)[index][0] = value,
        Shape::Linear(linear) => linear.constant = value,
        Shape::Formula(_) | Shape::Unreadable { .. } => {}
    }
}

/// Puts the corners back in the order that the original has them in, so that a falling ramp
/// still falls. What is still unsound after that stays as it was.
fn repair(function: &mut Function, original: &Function) {
    let corners = |function: &Function| {
        let all = numbers(function).into_iter().enumerate();
        let mut corners: Vec<(usize, f64)> = all
            .filter(|(_, (role, _))| matches!(role, Role::Vertex | Role::End))
            .map(|(index, (_, x))| (index, x))
            .collect();
        corners.sort_by(|a, b| a.1.total_cmp(&b.1));
        corners
    };
    for ((index, _), (_, x)) in corners(original).into_iter().zip(corners(function)) {
        store(function, index, x);
    }
    if function.fault().is_some() {
        function.clone_from(original);
    }
}

/// Whether a corner keeps its set against an end of the range. Such a corner stays put, or a gap
/// would open beside it.
fn holds_an_end(variable: &Variable, id: SetId, index: usize, corner: f64) -> bool {
    let (range, last) = (variable.range, numbers(&variable.sets[id.index].function).len() - 1);
    // The far edge of a set that has slid past an end is free to come back, as is an output's.
    let is_near_edge = (corner < range.min && 2 * index <= last) || (corner > range.max && 2 * index >= last);
    corner == range.min || corner == range.max || (is_near_edge && id.variable.side == Side::Input)
}

/// The values that one of a set's numbers may take, or `None` if it should stay put.
fn bounds(system: &System, variable: &Variable, id: SetId, index: usize, role: Role, start: f64) -> Option<Range> {
    let (set, range) = (&variable.sets[id.index], variable.range);
    let is_value = id.variable.side == Side::Output && !system.inference(variable).defuzzifier.uses_curve();
    let around = |reach: f64| Range::new(start - reach, start + reach);
    match role {
        _ if role.is_position() => match set.tuning {
            Tuning::Within(own) => Some(Range::new(own.min.min(start), own.max.max(start))),
            _ if is_value => {
                let margin = constant_margin(system, variable, &set.function);
                Range::spanning([range.min - margin, range.max + margin, start])
            }
            _ if role == Role::Vertex && holds_an_end(variable, id, index, start) => None,
            _ => {
                let width = set.function.outline().map_or(0.0, |outline| outline.width());
                let near = around((0.6 * width).clamp(0.05 * range.span(), 0.3 * range.span()));
                Range::spanning([range.clamp(near.min), range.clamp(near.max), start])
            }
        },
        Role::Level => Some(Range::UNIT),
        Role::Tolerance { .. } if is_value => None,
        // No multiple of a slope of 0 would move it.
        Role::Slope { .. } if start == 0.0 => Some(around(FLAT_SLOPE_REACH / range.span())),
        _ => Range::spanning([start / 3.0, start * 3.0]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::{Defuzzifier, Rule, Set};

    #[test]
    fn a_linear_conclusion_of_zeros_can_become_any_line_across_the_ranges() {
        let variable = |side, name, range, set| Variable { sets: vec![set], ..Variable::new(side, name, range) };
        let everywhere = Set::new("Everywhere", Shape::new(Kind::Constant, &[1.0]));
        let mut system = System {
            inputs: vec![variable(Side::Input, "x", Range::new(100.0, 110.0), everywhere)],
            outputs: vec![variable(
                Side::Output,
                "y",
                Range::new(0.0, 20.0),
                Set::new("Line", Shape::Linear(Linear::default())),
            )],
            rules: [Rule::new("IF x IS Everywhere THEN y IS Line")].into_iter().collect(),
            ..System::default()
        };
        system.settings.defuzzifier = Defuzzifier::WeightedAverage;
        let line = crate::tools::tune::Space::new(
            crate::runtime::testing::chain(&system).into(),
            crate::tools::tune::Scope::Outputs.into(),
            Vec::new(),
            crate::tools::tune::Structure::Ignored,
            crate::tools::tune::SearchMethod::Particles,
        )
        .candidate(&[2.0, -200.0])
        .chain;
        assert_eq!([100.0, 110.0].map(|x| line.trace(&[x]).unwrap().outputs[0]), [0.0, 20.0]);
    }
}
