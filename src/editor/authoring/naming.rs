//! Names as people type them. Text that rules cannot use, such as `LDL-Level`, becomes a legal name and its label.

use fuzzyforge::internal::model::{Edit, Set, SetId, System, Variable, VariableId, name};

/// What was typed for a name, and the name that rules will use.
pub struct TypedName<'a> {
    typed: &'a str,
    pub name: String,
}

impl<'a> TypedName<'a> {
    /// `prefix` goes before a name that would not start with a letter.
    ///
    /// # Errors
    /// Fails if nothing was typed.
    pub fn new(typed: &'a str, prefix: &str) -> Result<Self, String> {
        match typed.trim() {
            "" => Err("a name cannot be empty".into()),
            typed => Ok(Self { typed, name: name::legal(typed, prefix) }),
        }
    }

    /// The label that goes with the new name. One that described the thing stays, unless what was typed needs its place.
    pub fn label(&self, old_name: &str, old_label: &str) -> String {
        if self.name != self.typed {
            self.typed.into()
        } else if name::as_typed(old_name, old_label) == old_name {
            old_label.into()
        } else {
            String::new()
        }
    }

    fn taken_by(&self, owner: &str) -> String {
        match self.name == self.typed {
            true => format!("{owner} has this name"),
            false => format!("rules would call it {}, and {owner} has that name", self.name),
        }
    }
}

/// The edit that gives a variable the name that was typed.
///
/// # Errors
/// Fails if the name is empty or taken.
pub fn renaming_variable(system: &System, id: VariableId, old: &Variable, typed: &str) -> Result<Edit, String> {
    let new = TypedName::new(typed, "Variable")?;
    match system.find(&new.name) {
        Some(other) if other != id => return Err(new.taken_by("another variable")),
        None if system.has_name(&new.name) => return Err(new.taken_by("a decision")),
        _ => {}
    }
    let mut labelled = old.clone();
    labelled.about.label = new.label(&old.name, &old.about.label);
    Ok(Edit::All(vec![Edit::ReplaceVariable(id, labelled.into()), Edit::RenameVariable(id, new.name)]))
}

/// The edit that gives one of `variable`'s sets the name that was typed.
///
/// # Errors
/// Fails if the name is empty or taken.
pub fn renaming_set(variable: &Variable, id: SetId, typed: &str) -> Result<Edit, String> {
    let (new, old) = (TypedName::new(typed, "Set")?, &variable.sets[id.index]);
    if variable.find_set(&new.name).is_some_and(|other| other != id.index) {
        return Err(new.taken_by("another set"));
    }
    let mut labelled = Set::clone(old);
    labelled.about.label = new.label(&old.name, &old.about.label);
    Ok(Edit::All(vec![Edit::ReplaceSet(id, labelled.into()), Edit::RenameSet(id, new.name)]))
}
