//! The public way to make and change a system in code. Things are named as in a rule.

use std::ops::RangeInclusive;

use super::{
    Defuzzifier, Edit, Implication, Range, Rule, SNorm, Set, SetId, SetShape, Side, System, TNorm, Variable,
    VariableId, limits, name,
};

/// Why a change to a [`System`] was refused. The system is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub(super) String);

type Edited<T = ()> = Result<T, EditError>;

/// Making and changing a system.
///
/// A change is refused if it is wrong in itself, such as a name that is taken or a rule that does
/// not parse. Whether the parts fit together shows when the system is compiled, in
/// [`Engine::diagnostics`](crate::Engine::diagnostics), so they may be added in any order.
///
/// ```
/// use fuzzyforge::{Defuzzifier, Engine, SetShape, System};
///
/// let mut system = System::new();
/// system.set_defuzzifier(Defuzzifier::WeightedAverage);
/// system.add_input("Heat", 0.0..=100.0)?;
/// system.add_set("Heat", "Cold", SetShape::triangle(0.0, 0.0, 100.0))?;
/// system.add_set("Heat", "Hot", SetShape::triangle(0.0, 100.0, 100.0))?;
/// system.add_output("Fan", 0.0..=3000.0)?;
/// system.add_set("Fan", "Off", SetShape::constant(0.0))?;
/// system.add_set("Fan", "Full", SetShape::constant(3000.0))?;
/// system.add_rule("IF Heat IS Cold THEN Fan IS Off")?;
/// system.add_rule("IF Heat IS Hot THEN Fan IS Full")?;
/// assert_eq!(Engine::new(&system).trace(&[25.0])?.outputs(), [750.0]);
///
/// // An engine never changes, so a changed system is compiled again.
/// system.set_shape("Fan", "Full", SetShape::constant(2000.0))?;
/// assert_eq!(Engine::new(&system).trace(&[25.0])?.outputs(), [500.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl System {
    /// An empty Mamdani system: minimum for AND, maximum for OR, and the centroid of 201 samples.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an input after the others. It is clamped to its range, and its default is the middle.
    ///
    /// # Errors
    /// Fails if the name is not legal or is taken, the range is empty or not finite, or there are too many variables.
    pub fn add_input(&mut self, name: &str, range: RangeInclusive<f64>) -> Result<(), EditError> {
        let range = sound(range)?;
        self.add_variable(Side::Input, Variable { default: range.middle(), ..Variable::new(Side::Input, name, range) })
    }

    /// Adds an output after the others. When no rule fires, it gives the middle of its range.
    ///
    /// # Errors
    /// Fails if the name is not legal or is taken, the range is empty or not finite, or there are too many variables.
    pub fn add_output(&mut self, name: &str, range: RangeInclusive<f64>) -> Result<(), EditError> {
        self.add_variable(Side::Output, Variable::new(Side::Output, name, sound(range)?))
    }

    /// Renames a variable, in the rules and formulas too.
    ///
    /// # Errors
    /// Fails if there is no such variable, or the new name is not legal or is taken.
    pub fn rename_variable(&mut self, variable: &str, new: &str) -> Result<(), EditError> {
        let id = self.variable_id(variable)?;
        check_name(new, self.find(new).is_some_and(|other| other != id))?;
        Edit::RenameVariable(id, new.into()).apply(self);
        Ok(())
    }

    /// Removes a variable. Rules that name it stay, and are faulty.
    ///
    /// # Errors
    /// Fails if there is no such variable.
    pub fn remove_variable(&mut self, variable: &str) -> Result<(), EditError> {
        Edit::RemoveVariable(self.variable_id(variable)?).apply(self);
        Ok(())
    }

    /// A variable's range, if there is such a variable.
    pub fn range(&self, variable: &str) -> Option<RangeInclusive<f64>> {
        self.variable(self.find(variable)?).map(|variable| variable.range.min..=variable.range.max)
    }

    /// Changes a variable's range, and leaves its sets where they are.
    ///
    /// # Errors
    /// Fails if there is no such variable, or the range is empty or not finite.
    pub fn set_range(&mut self, variable: &str, range: RangeInclusive<f64>) -> Result<(), EditError> {
        let (id, range) = (self.variable_id(variable)?, sound(range)?);
        self.side_mut(id.side)[id.index].range = range;
        Ok(())
    }

    /// The names of a variable's sets, in order. There are none if there is no such variable.
    pub fn set_names(&self, variable: &str) -> impl Iterator<Item = &str> + use<'_> {
        let variable = self.find(variable).and_then(|id| self.variable(id));
        variable.into_iter().flat_map(|variable| &variable.sets).map(|set| set.name.as_str())
    }

    /// Adds a set after a variable's others.
    ///
    /// # Errors
    /// Fails if there is no such variable, the name is not legal or is taken, the shape's numbers are
    /// faulty, or there are too many sets.
    pub fn add_set(&mut self, variable: &str, name: &str, shape: SetShape) -> Result<(), EditError> {
        let id = self.variable_id(variable)?;
        let owner = &self.side(id.side)[id.index];
        check_name(name, owner.find_set(name).is_some())?;
        check_room(owner.sets.len(), limits::SETS, "sets in one variable")?;
        check_room(self.variables().map(|(_, it)| it.sets.len()).sum(), limits::SETS_IN_ALL, "sets")?;
        let set = Set::new(name, shape.into_function()?);
        self.side_mut(id.side)[id.index].sets.push(set);
        Ok(())
    }

    /// Renames a set, in the rules too.
    ///
    /// # Errors
    /// Fails if there is no such set, or the new name is not legal or is taken.
    pub fn rename_set(&mut self, variable: &str, set: &str, new: &str) -> Result<(), EditError> {
        let id = self.set_id(variable, set)?;
        check_name(new, self.find_set(variable, new).is_some_and(|other| other != id))?;
        Edit::RenameSet(id, new.into()).apply(self);
        Ok(())
    }

    /// Removes a set. Rules that name it stay, and are faulty.
    ///
    /// # Errors
    /// Fails if there is no such set.
    pub fn remove_set(&mut self, variable: &str, set: &str) -> Result<(), EditError> {
        Edit::RemoveSet(self.set_id(variable, set)?).apply(self);
        Ok(())
    }

    /// A set's shape, if there is such a set.
    pub fn shape(&self, variable: &str, set: &str) -> Option<SetShape> {
        self.set(self.find_set(variable, set)?).map(|set| SetShape(set.function.clone()))
    }

    /// Gives a set another shape.
    ///
    /// # Errors
    /// Fails if there is no such set, or the shape's numbers are faulty.
    pub fn set_shape(&mut self, variable: &str, set: &str, shape: SetShape) -> Result<(), EditError> {
        Edit::Reshape(self.set_id(variable, set)?, shape.into_function()?).apply(self);
        Ok(())
    }

    /// The text of each rule, in order.
    pub fn rule_texts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.rules.iter().map(Rule::text)
    }

    /// Adds a rule after the others, and returns its index.
    ///
    /// # Errors
    /// Fails if the text does not parse, or there are too many rules.
    pub fn add_rule(&mut self, text: &str) -> Result<usize, EditError> {
        check_room(self.rules.len(), limits::RULES, "rules")?;
        let rule = well_formed(Rule::new(text))?;
        self.rules.make_mut().push(rule);
        Ok(self.rules.len() - 1)
    }

    /// Gives the rule at `index` other text.
    ///
    /// # Errors
    /// Fails if there is no such rule, or the text does not parse.
    pub fn replace_rule(&mut self, index: usize, text: &str) -> Result<(), EditError> {
        Edit::ReplaceRule(index, well_formed(self.rule(index)?.with_text(text))?).apply(self);
        Ok(())
    }

    /// Switches the rule at `index` on or off. A rule that is off keeps its place.
    ///
    /// # Errors
    /// Fails if there is no such rule.
    pub fn set_rule_enabled(&mut self, index: usize, enabled: bool) -> Result<(), EditError> {
        self.rule(index)?;
        self.rules.make_mut()[index].enabled = enabled;
        Ok(())
    }

    /// Removes the rule at `index`. Those after it move up.
    ///
    /// # Errors
    /// Fails if there is no such rule.
    pub fn remove_rule(&mut self, index: usize) -> Result<(), EditError> {
        self.rule(index)?;
        Edit::RemoveRules(vec![index]).apply(self);
        Ok(())
    }

    /// Sets how conditions are joined by AND and by OR, in rules with no operators of their own.
    pub fn set_operators(&mut self, and: TNorm, or: SNorm) {
        (self.settings.and, self.settings.or) = (and, or);
    }

    /// Sets how a rule's strength shapes its set, for rules and outputs with no setting of their own.
    pub fn set_implication(&mut self, implication: Implication) {
        self.settings.implication = implication;
    }

    /// Sets how conclusions are combined, for outputs with no setting of their own.
    pub fn set_aggregation(&mut self, aggregation: SNorm) {
        self.settings.aggregation = aggregation;
    }

    /// Sets how conclusions become a number, for outputs with no setting of their own.
    pub fn set_defuzzifier(&mut self, defuzzifier: Defuzzifier) {
        self.settings.defuzzifier = defuzzifier;
    }

    fn add_variable(&mut self, side: Side, variable: Variable) -> Edited {
        check_name(&variable.name, self.find(&variable.name).is_some())?;
        check_room(self.inputs.len() + self.outputs.len(), limits::VARIABLES, "variables")?;
        self.side_mut(side).push(variable);
        Ok(())
    }

    fn variable_id(&self, wanted: &str) -> Edited<VariableId> {
        let names = self.variables().map(|(_, variable)| variable.name.as_str());
        self.find(wanted).ok_or_else(|| EditError(name::unknown("variable", wanted, names)))
    }

    fn set_id(&self, variable: &str, wanted: &str) -> Edited<SetId> {
        let id = self.variable_id(variable)?;
        let owner = &self.side(id.side)[id.index];
        owner.find_set(wanted).map(|index| id.set(index)).ok_or_else(|| {
            let hint = name::hint(wanted, owner.sets.iter().map(|set| set.name.as_str()));
            EditError(format!("{} has no set {}; {hint}", name::excerpt(&owner.name), name::quoted(wanted)))
        })
    }

    fn rule(&self, index: usize) -> Edited<&Rule> {
        let missing = || format!("there is no rule at index {index}, among {}", name::count(self.rules.len(), "rule"));
        self.rules.get(index).ok_or_else(|| EditError(missing()))
    }
}

fn check_name(wanted: &str, is_taken: bool) -> Edited {
    let fault = name::fault(wanted).or_else(|| is_taken.then(|| "it is taken".into()));
    fault.map_or(Ok(()), |fault| Err(EditError(format!("{} cannot be the name: {fault}", name::quoted(wanted)))))
}

fn check_room(count: usize, limit: usize, what: &str) -> Edited {
    if count < limit { Ok(()) } else { Err(EditError(format!("a system may have at most {limit} {what}"))) }
}

fn sound(range: RangeInclusive<f64>) -> Edited<Range> {
    let range = Range::new(*range.start(), *range.end());
    let fault = || format!("{range} cannot be a range: it must rise, and lie within ±{:e}", limits::MAGNITUDE);
    if range.is_sound() { Ok(range) } else { Err(EditError(fault())) }
}

fn well_formed(rule: Rule) -> Edited<Rule> {
    match rule.errors().first() {
        Some(error) => Err(EditError(format!("{} is not a rule: {}", name::quoted(rule.text()), error.message))),
        None => Ok(rule),
    }
}
