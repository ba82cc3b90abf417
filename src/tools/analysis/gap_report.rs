//! A gap in words, with the rule that would close it or else what to do.

use super::cells::Cells;
use super::gaps::Gap;
use crate::runtime::engine::Engine;
use crate::runtime::model::rule::{Clause, Statement};
use crate::runtime::model::{Code, Diagnostic, Edit, Place, Rule, Set, System, Variable, name, number};

/// Points beside a gap that are asked what the missing rule should conclude.
pub const MAX_EVALUATIONS: usize = 12;
/// How far beside a gap the rules are asked for their result, as a share of the range.
const BESIDE: f64 = 0.02;

pub fn describe(system: &System, engine: &Engine, cells: &Cells<'_>, output: usize, gap: &Gap) -> Diagnostic {
    let (everywhere, region, point) = (cells.everywhere(), gap.region.as_ref(), &gap.point);
    let limited: Vec<usize> =
        (0..point.len()).filter(|&input| region.is_none_or(|region| region[input] != everywhere[input])).collect();
    let words = limited.iter().map(|&input| {
        let variable = &system.inputs[input];
        let values = match region.map(|region| (region[input], cells.axes[input].extent(region[input]))) {
            Some(((first, last), _)) if variable.is_discrete() => {
                name::list(variable.sets.iter().take(last + 1).skip(first).map(|set| &set.name), "or")
            }
            Some(((first, last), extent)) if extent.min < extent.max => {
                let [min, max] = distinct([extent.min, extent.max]);
                match (first == 0, last == everywhere[input].1) {
                    (true, _) => format!("{} {max}", if last % 2 == 0 { "up to" } else { "below" }),
                    (_, true) if first % 2 == 0 => format!("{min} or more"),
                    (_, true) => format!("above {min}"),
                    _ if first % 2 == 1 && last % 2 == 1 => format!("between {min} and {max}"),
                    _ => format!("{min} to {max}"),
                }
            }
            _ => variable.spelling(point[input]),
        };
        format!("{} is {values}", variable.name)
    });
    let place = if limited.is_empty() { "anywhere".into() } else { format!("where {}", name::list(words, "and")) };
    let decision = super::gaps::classes_with(system, output).map(|(decision, _)| &decision.name);
    let subject = decision.map_or_else(|| system.outputs[output].name.clone(), |name| format!("any class of {name}"));
    let warning = |advice: &str| {
        let message = format!("no rule fires for {subject} {place}{advice}");
        Diagnostic::warning(Code::Gap, Place::Point(point.clone()), message)
    };
    if limited.is_empty() {
        return warning("; add a rule that concludes it, or fix those that do");
    }
    if region.is_none() {
        return warning("; degrees there combine or round to zero, so widen the sets or change the operators");
    }

    let (mut conditions, mut strength) = (Vec::new(), 1.0);
    for &index in &limited {
        let input = &system.inputs[index];
        let Some((set, degree)) = strongest(input, point[index]) else {
            return warning(&format!("; no set of {} covers that, so widen one or add one", input.name));
        };
        conditions.push(Clause::new(&input.name, &set.name));
        strength = system.settings.and.apply(strength, degree);
    }
    if decision.is_some() {
        return warning("; add a rule for the class that is right there");
    }
    let around = || result_around(system, engine, cells, output, gap, &limited);
    let variable = &system.outputs[output];
    match (strength > 0.0).then(around).flatten().and_then(|value| nearest(variable, value)) {
        Some(set) => {
            let rule = Rule::from(&Statement::simple(conditions, Clause::new(&variable.name, &set.name)));
            warning("").with_fix("Add the missing rule", Edit::InsertRules(usize::MAX, vec![rule]))
        }
        None => warning("; add a rule that holds there"),
    }
}

/// Two numbers, with digits enough to tell them apart.
fn distinct(ends: [f64; 2]) -> [String; 2] {
    let short = ends.map(number::short);
    if short[0] == short[1] { ends.map(number::exact) } else { short }
}

/// The set that holds most at `x`, if any does.
fn strongest(variable: &Variable, x: f64) -> Option<(&Set, f64)> {
    let sound = variable.sets.iter().filter(|set| set.function.is_drawable());
    sound
        .map(|set| (set, set.function.degree(x)))
        .filter(|(_, degree)| *degree > 0.0)
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The mean of what the rules give just outside the gap, along the `limited` inputs.
fn result_around(
    system: &System,
    engine: &Engine,
    cells: &Cells<'_>,
    output: usize,
    gap: &Gap,
    limited: &[usize],
) -> Option<f64> {
    let region = gap.region.as_ref()?;
    let sides = limited.iter().flat_map(|&input| {
        let (extent, variable) = (cells.axes[input].extent(region[input]), &system.inputs[input]);
        let step = if variable.is_discrete() { 1.0 } else { variable.range.span() * BESIDE };
        let sides = [extent.min - step, extent.max + step].map(|x| variable.nearest_value(variable.axis().clamp(x)));
        sides.into_iter().map(move |x| (input, x)).filter(move |&(_, x)| x != gap.point[input])
    });
    let results = sides.take(MAX_EVALUATIONS).filter_map(|(input, x)| {
        let mut beside = gap.point.clone();
        beside[input] = x;
        let result = &engine.trace(&beside).ok()?.outputs[output];
        (!result.fell_back && result.value.is_finite()).then_some(result.value)
    });
    crate::tools::numerics::statistics::mean(results)
}

/// The set that stands for the value nearest to `wanted`.
fn nearest(output: &Variable, wanted: f64) -> Option<&Set> {
    let distances = output.sets.iter().filter(|set| set.function.fault().is_none()).filter_map(|set| {
        let value = set.function.value().or(set.function.outline().map(|outline| outline.centre()))?;
        Some((set, (value - wanted).abs()))
    });
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(set, _)| set)
}
