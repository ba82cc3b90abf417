//! The note on each learned rule: how many rows fire it, and how well they bear it out.

use super::LearningMethod;
use super::examples::{Examples, Values};
use super::naming::MEDIUM_REACH;
use super::rows::Target;
use crate::runtime::model::rule::Clause;
use crate::runtime::model::{Hedge, Rule, Shape, Side, System, Variable, number};
use crate::tools::data::Data;
use crate::tools::numerics::statistics::mean;

/// A row fires a rule if each of the rule's conditions holds by at least this much.
const FIRING_DEGREE: f64 = 0.5;

/// The system with a note on each rule. `data` has the inputs of all the examples' rows.
pub fn with_notes(system: &System, examples: &Examples, data: &Data, method: LearningMethod) -> System {
    let output_of = |rule: &Rule| system.find_on(Side::Output, &rule.syntax().conclusions[0].clause.variable.text);
    let mut rules = system.rules.to_vec();
    for (index, output) in examples.outputs.iter().enumerate() {
        let variables = examples.variables_of(index);
        let own =
            rules.iter_mut().filter_map(|rule| Some((output_of(rule).filter(|it| variables.contains(it))?, rule)));
        let own: Vec<(usize, &mut Rule)> = own.collect();
        // A cluster's rule tests so many inputs that few rows meet every condition by half.
        let by_strength = method == LearningMethod::Clusters;
        let conditions = Vec::from_iter(own.iter().map(|(_, rule)| rule.syntax().condition.clauses()));
        let members = if by_strength {
            strongest_rows(system, &conditions, data)
        } else {
            firing_rows(system, &conditions, data)
        };
        for ((variable, rule), rows) in own.into_iter().zip(members) {
            let targets = rows.iter().map(|&row| (data.row(row), examples.rows.targets(index)[row]));
            let verdict = match output.values {
                Values::Classes(_) => {
                    let class = Target::Class(variable - variables.start);
                    let right = mean(targets.map(|(_, target)| f64::from(target == class)));
                    right.map(|share| format!(", and is right for {} of them", percent(share)))
                }
                Values::Numbers { mean, deviation, .. } => {
                    let values = targets.map(|(row, target)| (row, mean + deviation * target.value()));
                    of_numbers(system, &system.outputs[variable], rule, &Vec::from_iter(values), (mean, deviation))
                }
            };
            // The note outlives later edits and fits, so it says which numbers it is about.
            let start = if by_strength { "As learned, is the strongest for" } else { "As learned, fires for" };
            rule.about.note = format!("{start} {} of {} rows{}", rows.len(), data.rows(), verdict.unwrap_or_default());
        }
    }
    System { rules: rules.into_iter().collect(), ..system.clone() }
}

/// What some rows say of a rule's conclusion, as the rest of its note. `usual` is the mean and the standard deviation of
/// all rows.
fn of_numbers(
    system: &System,
    output: &Variable,
    rule: &Rule,
    rows: &[(&[f64], f64)],
    usual: (f64, f64),
) -> Option<String> {
    let function = &output.sets[output.find_set(&rule.syntax().conclusions[0].clause.set.text)?].function;
    let shown = |value: f64| number::with_unit(&number::exact(value), &output.unit);
    if let Shape::Linear(linear) = &function.shape {
        let place = |(input, factor): &(String, f64)| Some((system.find_on(Side::Input, input)?, *factor));
        let terms: Vec<(usize, f64)> = linear.coefficients.iter().filter_map(place).collect();
        let own = |row: &[f64]| linear.constant + terms.iter().map(|&(input, factor)| factor * row[input]).sum::<f64>();
        let miss = mean(rows.iter().map(|(row, value)| (own(row) - value).powi(2)))?.sqrt();
        return Some(format!(", and by itself misses them by {} (RMS)", shown(number::significant(miss, 2))));
    }
    let ((average, deviation), own) = (usual, mean(rows.iter().map(|row| row.1))?);
    let [own, overall] =
        [own, average].map(|value| shown(number::round_to(value, number::round_step(deviation / 100.0))));
    let lean = function.value()? - average;
    let (side, is_right): (&str, &dyn Fn(f64) -> bool) = match lean {
        _ if lean.abs() <= MEDIUM_REACH * deviation => ("near", &|off| off.abs() < deviation),
        _ if lean > 0.0 => ("above", &|off| off > 0.0),
        _ => ("below", &|off| off < 0.0),
    };
    let right = percent(mean(rows.iter().map(|row| f64::from(is_right(row.1 - average))))?);
    Some(format!(", which average {own}; {right} of them are {side} the overall {overall}"))
}

/// A share in whole percent, which is 100% only if it is all.
fn percent(share: f64) -> String {
    format!("{:.0}%", if share < 1.0 { (100.0 * share).min(99.0) } else { 100.0 })
}

/// How far a clause holds in a row.
fn degree<'a>(system: &'a System, clause: &Clause) -> impl Fn(&[f64]) -> f64 + 'a {
    let input = system.find_on(Side::Input, &clause.variable.text).expect("a learned rule tests the system's inputs");
    let set = system.inputs[input].find_set(&clause.set.text).expect("a learned rule tests the system's sets");
    let (function, hedges) = (&system.inputs[input].sets[set].function, clause.hedges.clone());
    move |row| Hedge::apply_all(&hedges, function.degree(row[input]))
}

/// For each rule, the rows in which every one of its conditions holds by at least one half.
fn firing_rows(system: &System, rules: &[Vec<&Clause>], data: &Data) -> Vec<Vec<usize>> {
    let of_rule = |clauses: &Vec<&Clause>| {
        let degrees = Vec::from_iter(clauses.iter().map(|clause| degree(system, clause)));
        (0..data.rows()).filter(|&row| degrees.iter().all(|degree| degree(data.row(row)) >= FIRING_DEGREE)).collect()
    };
    rules.iter().map(of_rule).collect()
}

/// For each rule, the rows in which no other is stronger.
fn strongest_rows(system: &System, rules: &[Vec<&Clause>], data: &Data) -> Vec<Vec<usize>> {
    let degrees =
        Vec::from_iter(rules.iter().map(|own| Vec::from_iter(own.iter().map(|clause| degree(system, clause)))));
    let mut members = vec![Vec::new(); rules.len()];
    for row in 0..data.rows() {
        let strengths = degrees.iter().map(|own| own.iter().map(|degree| degree(data.row(row))).product());
        super::rows::strongest(&Vec::from_iter(strengths)).into_iter().for_each(|rule| members[rule].push(row));
    }
    members
}
