//! What the user has bound by hand, as a scenario keeps it. Anything else is bound by its name.

use serde_json::Value;

use super::{Behaviour, Signal, Skill, Weapon, guess};
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::formats::json::layout::{self, Object};
use crate::runtime::formats::json::signal::{read_list, write_list};
use crate::runtime::model::signal::Named;
use crate::runtime::model::{Choice, Side, limits, name, number};

/// The word that leaves a numeric output unused.
const NOTHING: &str = "Nothing";
/// The word before a signal that turns it upside down.
const NOT: &str = "not ";

/// The user's choices, by the names of the design's variables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    /// The decision that the agents act on, if the user has chosen among several.
    pub decision: Option<String>,
    pub inputs: Vec<Named<Feed>>,
    /// What each value is of the category that names the agents' weapons.
    pub weapons: Vec<Named<Weapon>>,
    pub actions: Vec<Named<Behaviour>>,
    /// What each numeric output sets, if anything.
    pub outputs: Vec<Named<Option<Skill>>>,
}

/// What an input is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Feed {
    Signal(Signal),
    /// The signal upside down, so that its top is the bottom of the input's range.
    Reversed(Signal),
    /// A constant, in the input's own units.
    Number(f64),
}

impl Feed {
    pub fn signal(&self) -> Option<Signal> {
        match *self {
            Self::Signal(signal) | Self::Reversed(signal) => Some(signal),
            Self::Number(_) => None,
        }
    }

    fn read(node: Node) -> Read<Self> {
        match &node.value {
            Value::String(text) if number::parse(text).is_none() => {
                let is_reversed = text.get(..NOT.len()).is_some_and(|start| start.eq_ignore_ascii_case(NOT));
                let wanted = &text[if is_reversed { NOT.len() } else { 0 }..];
                let unknown =
                    || node.error(format!("{}, or write a number", name::unknown("signal", wanted, Signal::keys())));
                Signal::from_key(wanted)
                    .map(if is_reversed { Self::Reversed } else { Self::Signal })
                    .ok_or_else(unknown)
            }
            Value::Bool(flag) => Ok(Self::Number(f64::from(*flag))),
            _ => {
                let refusal = node.error("expected a signal such as \"Health\", or a number");
                node.number().ok().filter(|value| value.abs() <= limits::MAGNITUDE).map(Self::Number).ok_or(refusal)
            }
        }
    }

    fn write(&self) -> Value {
        match self {
            Self::Signal(signal) => signal.key().into(),
            Self::Reversed(signal) => format!("{NOT}{}", signal.key()).into(),
            Self::Number(value) => layout::number(*value),
        }
    }
}

/// The value of the entry with a name, in any case.
pub fn find<'a, T>(entries: &'a [Named<T>], wanted: &str) -> Option<&'a T> {
    entries.iter().find(|entry| name::same(&entry.name, wanted)).map(|entry| &entry.value)
}

/// Gives a name a value, in place of any that it had.
pub fn bind<T>(entries: &mut Vec<Named<T>>, own: &str, value: T) {
    entries.retain(|entry| !name::same(&entry.name, own));
    entries.push(Named::new(own, value));
}

/// Has a binding follow its variable to a new name. One that came from the old name gives way to what the new name says.
fn rename<T: PartialEq>(entries: &mut Vec<Named<T>>, [old, new]: [&str; 2], guess: impl Fn(&str) -> Option<T>) {
    let own = entries.iter().position(|entry| name::same(&entry.name, old)).map(|at| entries.remove(at).value);
    let kept = own.or_else(|| guess(old).filter(|_| guess(new).is_none()));
    kept.into_iter().for_each(|value| bind(entries, new, value));
}

impl Bindings {
    pub(super) fn read(node: Node) -> Read<Self> {
        let mut fields = node.fields()?;
        let skill = |node: Node| match node.value.as_str().is_some_and(|text| name::same(text, NOTHING)) {
            true => Ok(None),
            false => node.choice().map(Some),
        };
        let bindings = Self {
            decision: fields.optional("Decision", Node::text)?,
            inputs: read_list(&mut fields, "Inputs", Feed::read)?,
            weapons: read_list(&mut fields, "Weapons", Node::choice)?,
            actions: read_list(&mut fields, "Actions", Node::choice)?,
            outputs: read_list(&mut fields, "Outputs", skill)?,
        };
        fields.refuse_rest().map(|()| bindings)
    }

    pub(super) fn write(&self) -> Value {
        Object::default()
            .maybe("Decision", self.decision.as_deref())
            .maybe("Inputs", write_list(&self.inputs, Feed::write))
            .maybe("Weapons", write_list(&self.weapons, |it| it.key().into()))
            .maybe("Actions", write_list(&self.actions, |it| it.key().into()))
            .maybe("Outputs", write_list(&self.outputs, |it| it.map_or(NOTHING, Skill::key).into()))
            .into()
    }

    /// These bindings after one of the design's variables has been renamed.
    pub(super) fn renamed(mut self, side: Side, old: &str, new: &str) -> Self {
        match side {
            Side::Input => rename(&mut self.inputs, [old, new], guess::feed),
            Side::Output => {
                rename(&mut self.actions, [old, new], guess::behaviour);
                rename(&mut self.outputs, [old, new], |own| guess::skill(own).map(Some));
            }
        }
        self
    }

    /// These bindings after a value of the category of weapons has been renamed.
    pub(super) fn with_renamed_weapon(mut self, old: &str, new: &str) -> Self {
        rename(&mut self.weapons, [old, new], guess::weapon);
        self
    }

    /// These bindings, with those of `other` for every name that these do not have.
    pub(super) fn over(&self, other: &Self) -> Self {
        fn joined<T: Clone>(own: &[Named<T>], other: &[Named<T>]) -> Vec<Named<T>> {
            own.iter().chain(other.iter().filter(|it| find(own, &it.name).is_none())).cloned().collect()
        }
        Self {
            decision: self.decision.clone().or_else(|| other.decision.clone()),
            inputs: joined(&self.inputs, &other.inputs),
            weapons: joined(&self.weapons, &other.weapons),
            actions: joined(&self.actions, &other.actions),
            outputs: joined(&self.outputs, &other.outputs),
        }
    }
}
