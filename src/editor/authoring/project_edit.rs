//! Changes to a project, and keeping its wires when what they name is renamed.

use std::sync::Arc;

use fuzzyforge::internal::model::{Side, System, name};
use fuzzyforge::internal::project::{Address, Project, Source, Wire};

/// One change to a project.
#[derive(Clone, Debug, PartialEq)]
pub enum ProjectEdit {
    AddSystem(Source),
    /// Removes the system at this index, and the wires to and from it.
    RemoveSystem(usize),
    /// Puts another system in the place of the one at this index, and gives it that one's wires.
    ReplaceSystem(usize, Source),
    /// Adds a wire, in the place of any other to the same input.
    Connect(Wire),
    RemoveWire(usize),
}

/// A variable that has a new name.
#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    /// Whether the variable is an input or an output.
    pub side: Side,
    /// The variable's name before the rename.
    pub old: String,
    /// The variable's name after the rename.
    pub new: String,
}

impl ProjectEdit {
    /// Makes the change. An edit whose subject no longer exists does nothing.
    pub fn apply(self, project: &mut Project) {
        match self {
            Self::AddSystem(source) => project.systems.push(source),
            Self::RemoveSystem(index) if index < project.systems.len() => {
                let removed = project.systems.remove(index).name();
                if project.find(&removed).is_none() {
                    let is_its = |address: &Address| name::same(&address.system, &removed);
                    project.wires.retain(|wire| !is_its(&wire.from) && !is_its(&wire.to));
                }
            }
            Self::ReplaceSystem(index, source) if index < project.systems.len() => {
                let (new, old) = (source.name(), std::mem::replace(&mut project.systems[index], source).name());
                let ends = project.wires.iter_mut().flat_map(|wire| [&mut wire.from, &mut wire.to]);
                ends.filter(|end| name::same(&end.system, &old)).for_each(|end| end.system.clone_from(&new));
            }
            Self::Connect(wire) => {
                project.wires.retain(|other| !other.to.same(&wire.to));
                project.wires.push(wire);
            }
            Self::RemoveWire(index) if index < project.wires.len() => drop(project.wires.remove(index)),
            Self::RemoveSystem(_) | Self::ReplaceSystem(..) | Self::RemoveWire(_) => {}
        }
    }
}

impl Rename {
    /// The renames from `before` to `after`: variables that stand where they stood, under a name that is new.
    pub fn between(before: &System, after: &System) -> Vec<Self> {
        let sides = Side::BOTH.into_iter().filter(|&side| before.side(side).len() == after.side(side).len());
        let pairs = sides.flat_map(|side| before.names(side).zip(after.names(side)).map(move |names| (side, names)));
        // A variable that changes sides, or moves up as another leaves, has not been renamed.
        let is_replaced = |old, new| after.find(old).is_none() && before.find(new).is_none();
        pairs
            .filter(|&(_, (old, new))| old != new && (name::same(old, new) || is_replaced(old, new)))
            .map(|(side, (old, new))| Self { side, old: old.into(), new: new.into() })
            .collect()
    }
}

/// Keeps the connections of a variable that the system at `renamed` has renamed. Those that
/// went by name get a wire, and a wire that the names make needless again is dropped.
///
/// `systems` has each of the project's systems as it is after the rename.
pub fn follow_rename(project: &mut Project, renamed: usize, rename: &Rename, systems: &[Arc<System>]) {
    let names: Vec<String> = project.systems.iter().map(Source::name).collect();
    let (old, new) = (Address::new(&names[renamed], &rename.old), Address::new(&names[renamed], &rename.new));
    let having = |side: Side, variable: &str, except: &str| -> Vec<Address> {
        let others = names.iter().zip(systems).filter(|(system, _)| !name::same(system, except));
        let found = others.filter_map(|(system, each)| Some((system, &each.side(side)[each.find_on(side, variable)?])));
        found.map(|(system, variable)| Address::new(system, &variable.name)).collect()
    };

    let mut by_name = match rename.side {
        Side::Input => match &having(Side::Output, &rename.old, &old.system)[..] {
            [from] => vec![Wire::new(from.clone(), old.clone())],
            _ => Vec::new(),
        },
        Side::Output => {
            let mut inputs = having(Side::Input, &rename.old, &old.system);
            inputs.retain(|to| having(Side::Output, &rename.old, &to.system).iter().all(|from| from.same(&old)));
            inputs.into_iter().map(|to| Wire::new(old.clone(), to)).collect()
        }
    };
    by_name.retain(|wire| !project.wires.iter().any(|listed| listed.to.same(&wire.to)));
    project.wires.extend(by_name);

    project.wires.retain_mut(|wire| {
        let end = if rename.side == Side::Input { &mut wire.to } else { &mut wire.from };
        if !end.same(&old) {
            return true;
        }
        *end = new.clone();
        let namesakes = having(Side::Output, &wire.to.variable, &wire.to.system);
        !(wire.extras.is_empty() && matches!(&namesakes[..], [only] if only.same(&wire.from)))
    });
}
