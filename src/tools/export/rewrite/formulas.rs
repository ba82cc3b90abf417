//! Formulas for a format that lacks some of their functions.

use super::Draft;
use crate::runtime::formats::infix::Printer;
use crate::runtime::model::formula::{Builtin, Expression, Formula, MAX_OPERATIONS};
use crate::runtime::model::{Choice, SetId, Shape, name};
use crate::tools::export::profile::{Feature, Profile};

impl Draft<'_> {
    /// Writes out each function that the format lacks, or refuses the export.
    pub(super) fn fit_formula(&mut self, id: SetId, expression: &Expression<usize>) {
        let (profile, place, inputs) = (self.profile, self.place(id), self.system.inputs.len());
        if !profile.has(Feature::OutputsInFormulas) && expression.mentions(&|&position| position >= inputs) {
            let message = "jFuzzyLogic works out formulas before any output has its result, so this one would \
                           read an old value; use .fll, or --dialect fuzzylite";
            return self.losses.refuse(place, message);
        }
        let used = expression.builtins();
        let missing = profile.missing_functions.iter().map(|(builtin, _)| builtin).filter(|it| used.contains(it));
        let missing = name::list(missing.map(|builtin| builtin.caption()), "and");
        if missing.is_empty() {
            return;
        }
        let names: Vec<&str> = self.system.variables().map(|(_, variable)| variable.name.as_str()).collect();
        let printer = Printer { variable: &|&position: &usize| names[position].to_owned(), functions: &[] };
        let formula = expanded(expression, profile).map(|expression| Formula::new(printer.print(&expression)));
        match formula.and_then(|it| if it.expression().is_ok() { Ok(it) } else { Err(too_long(profile)) }) {
            Ok(formula) => {
                self.set_mut(id).function.shape = Shape::Formula(formula);
                self.losses.note(place, format!("the formula's {missing} is written in other terms"));
            }
            Err(why) => self.losses.refuse(place, why),
        }
    }
}

fn expanded(expression: &Expression<usize>, profile: &Profile) -> Result<Expression<usize>, String> {
    let Expression::Call(builtin, arguments) = expression else { return Ok(expression.clone()) };
    let arguments: Vec<_> = arguments.iter().map(|argument| expanded(argument, profile)).collect::<Result<_, _>>()?;
    let Some((_, equivalent)) = profile.missing_functions.iter().find(|(missing, _)| missing == builtin) else {
        return Ok(Expression::Call(*builtin, arguments));
    };
    let equivalent = Formula::new(equivalent.ok_or_else(|| lacks(profile, *builtin))?);
    let equivalent = equivalent.expression().expect("the profiles' formulas parse");
    let written = equivalent.bind(&|word| Ok::<_, String>(arguments[usize::from(word.text == "b")].clone()))?;
    if written.builtins().len() <= MAX_OPERATIONS { Ok(written) } else { Err(too_long(profile)) }
}

fn lacks(profile: &Profile, builtin: Builtin) -> String {
    format!("{} has no {} and no way to write it; use .fll", profile.name, builtin.caption())
}

fn too_long(profile: &Profile) -> String {
    format!("written with the functions of {}, the formula is too long; simplify it", profile.name)
}
