//! Faults in a system's variables and sets. The engine's compiler checks the rules.

use std::collections::HashSet;

use super::formula::{Builtin, CONSTANTS, Expression};
use super::{
    Choice, Code, Diagnostic, Edit, Function, Place, SetId, Shape, Side, System, Variable, VariableId, limits, name,
    number,
};

/// Every fault in the names, ranges, shapes, decisions, controller and unknown keys.
pub fn declarations(system: &System) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut names = HashSet::new();
    for (id, variable) in system.variables() {
        let rename = |wanted: &str| Edit::RenameVariable(id, system.unused_name(&name::legal(wanted, "Variable")));
        found.extend(name_fault(&variable.name, &mut names, Place::Variable(id), "variable", rename));
        found.extend(super::category_layout::fault(id, variable).or_else(|| range_fault(id, variable)));

        let mut set_names = HashSet::new();
        for (index, set) in variable.sets.iter().enumerate() {
            let id = id.set(index);
            let rename = |wanted: &str| Edit::RenameSet(id, variable.unused_set_name(&name::legal(wanted, "Set")));
            found.extend(name_fault(&set.name, &mut set_names, Place::Set(id), "set of this variable", rename));
            found.extend(shape_fault(system, id).map(|message| {
                let fault = Diagnostic::error(Code::BadShape, Place::Set(id), message);
                match set.function.with_lower_fitted(variable.range.or_drawable()) {
                    fitted if fitted == set.function => fault,
                    fitted => fault.with_fix("Fit the lower curve under it", Edit::Reshape(id, fitted)),
                }
            }));
        }
    }
    found.extend(system.decision_faults());
    found.extend(system.controller_faults());
    found.extend(super::stray_keys::in_declarations(system));
    found
}

/// Why a set cannot be used where it is, if it cannot.
pub fn shape_fault(system: &System, id: SetId) -> Option<String> {
    let (variable, function) = (system.variable(id.variable)?, &system.set(id)?.function);
    if let Some(fault) = function.fault() {
        return Some(fault);
    }
    let Some(lower) = &function.lower else { return value_fault(system, id, variable, function) };
    let has_band = system.uses_curves(id.variable) || !function.is_interval_of_values();
    let crossing = || function.large_excess(variable.range.or_drawable()).filter(|_| has_band);
    value_fault(system, id, variable, function).or_else(|| value_fault(system, id, variable, lower)).or_else(|| {
        Some(format!("the lower curve rises above the upper at {}; lower or narrow it", number::short(crossing()?)))
    })
}

/// Why a conclusion that has no curve cannot be used where it is.
fn value_fault(system: &System, id: SetId, variable: &Variable, function: &Function) -> Option<String> {
    if function.has_curve() {
        return None;
    }
    let form = function.form()?.key();
    let defuzzifier = system.inference(variable).defuzzifier;
    if id.variable.side == Side::Input {
        Some(format!("a {form} has no degrees, so only an output can have one"))
    } else if defuzzifier.uses_curve() {
        Some(format!("a {form} has no curve for {}; use Weighted average on this output", defuzzifier.caption()))
    } else if function.inverted || function.height != 1.0 {
        Some(format!("a {form} has no curve to invert or lower"))
    } else {
        match &function.shape {
            Shape::Linear(linear) => linear.coefficients.iter().find_map(|(input, _)| input_index(system, input).err()),
            Shape::Formula(formula) => {
                let lookup = |word: &super::rule::Name| operand(system, id.variable.index, &word.text);
                formula.expression().ok()?.bind(&lookup).err()
            }
            _ => None,
        }
    }
}

/// The index of the input that a linear conclusion names.
pub fn input_index(system: &System, word: &str) -> Result<usize, String> {
    system.find_on(Side::Input, word).ok_or_else(|| name::unknown("input", word, system.names(Side::Input)))
}

/// What a name means in a formula of the output at `output`. Variables count inputs first.
fn operand(system: &System, output: usize, word: &str) -> Result<Expression<usize>, String> {
    match system.find_on(Side::Output, word) {
        Some(index) if index < output => Ok(Expression::Variable(system.inputs.len() + index)),
        Some(_) => Err(format!("{} is not worked out yet; a formula may use only earlier outputs", name::quoted(word))),
        None => input_index(system, word).map(Expression::Variable).or_else(|missing| {
            let constant = CONSTANTS.iter().find(|(constant, _)| name::same(constant, word));
            constant.map(|&(_, value)| Expression::Number(value)).ok_or(missing)
        }),
    }
}

/// A `Linear` or `Formula` of the output at `output` as a tree, unless it is faulty.
pub fn expression(system: &System, output: usize, shape: &Shape) -> Option<Expression<usize>> {
    match shape {
        Shape::Formula(formula) => formula.expression().ok()?.bind(&|word| operand(system, output, &word.text)).ok(),
        Shape::Linear(linear) => {
            linear.coefficients.iter().try_fold(Expression::Number(linear.constant), |sum, (input, factor)| {
                let input = Expression::Variable(input_index(system, input).ok()?);
                let product = Expression::Call(Builtin::Multiply, vec![Expression::Number(factor.abs()), input]);
                let sign = if *factor < 0.0 { Builtin::Subtract } else { Builtin::Add };
                Some(Expression::Call(sign, vec![sum, product]))
            })
        }
        _ => None,
    }
}

fn name_fault(
    text: &str,
    seen: &mut HashSet<String>,
    place: Place,
    what: &str,
    rename: impl Fn(&str) -> Edit,
) -> Option<Diagnostic> {
    let fault = match name::fault(text) {
        Some(fault) => Diagnostic::error(Code::BadName, place, fault),
        None if seen.insert(name::fold(text)) => return None,
        None => Diagnostic::error(Code::DuplicateName, place, format!("another {what} has this name")),
    };
    Some(fault.with_fix("Rename it", rename(text)))
}

fn range_fault(id: VariableId, variable: &Variable) -> Option<Diagnostic> {
    let range = variable.range;
    let message = if range.is_sound() {
        return None;
    } else if range.min < range.max {
        format!("the range must lie within ±{:e}", limits::MAGNITUDE)
    } else {
        format!("the range's Min ({}) must be below its Max ({})", number::short(range.min), number::short(range.max))
    };
    Some(Diagnostic::error(Code::BadRange, Place::Variable(id), message))
}
