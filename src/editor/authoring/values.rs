//! The values of a category as people type them: `Sword, Bow, Staff`.

use std::collections::HashSet;

use fuzzyforge::internal::model::{Edit, Set, System, Variable, VariableId, limits, name};

use super::naming::TypedName;

/// What parts one value from the next, in a line or in cells that were copied from a spreadsheet.
pub const SEPARATORS: [char; 7] = [',', ';', '/', '|', '\t', '\n', '\r'];

/// Whether the text lists just yes and no, or true and false, in either order.
pub fn are_yes_and_no(text: &str) -> bool {
    let folded = name::fold(text);
    let mut words: Vec<&str> =
        folded.split(SEPARATORS).flat_map(str::split_whitespace).filter(|it| *it != "or").collect();
    words.sort_unstable();
    matches!(words[..], ["no", "yes"] | ["false", "true"] | ["yesno"])
}

/// The sets of a category with the listed values. One that is no legal name keeps its text as its label.
///
/// # Errors
/// Fails if a value is listed twice, or there are too many.
pub fn read(text: &str) -> Result<Vec<Set>, String> {
    let typed: Vec<TypedName<'_>> = text.split(SEPARATORS).filter_map(|it| TypedName::new(it, "Value").ok()).collect();
    if typed.len() > limits::SETS {
        return Err(too_many());
    }
    let mut seen = HashSet::new();
    if let Some(twice) = typed.iter().find(|value| !seen.insert(name::fold(&value.name))) {
        return Err(format!("{} is listed twice", name::excerpt(&twice.name)));
    }
    let mut sets = Variable::category("", typed.iter().map(|value| &value.name)).sets;
    sets.iter_mut().zip(&typed).for_each(|(set, value)| set.about.label = value.label("", ""));
    Ok(sets)
}

/// The edit that adds the listed values to a category. A new input's Low, Medium and High give way, if nothing uses them.
///
/// # Errors
/// Fails if the category has one of the values already, or would have too many.
pub fn adding(system: &System, id: VariableId, old: &Variable, text: &str) -> Result<Edit, String> {
    let mut new = old.clone();
    let has_placeholders = old.sets.iter().map(|set| &set.name).eq(&name::levels(3));
    if has_placeholders && !system.clauses().any(|clause| clause.names(&old.name, None)) {
        new.sets.clear();
    }
    for set in read(text)? {
        if new.find_set(&set.name).is_some() {
            return Err(format!("{} has {} already", old.title(), set.title()));
        }
        new.sets.push(set);
    }
    if new.sets.len() > limits::SETS { Err(too_many()) } else { Ok(Edit::ReplaceVariable(id, new.into())) }
}

fn too_many() -> String {
    format!("a category can have {} values", limits::SETS)
}
