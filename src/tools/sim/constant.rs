//! A world's constants. Each is declared once, for files, `--set` and the window's form.

use std::sync::Arc;

use super::World;
use crate::runtime::model::{Range, name, number};

/// A number that a scenario may set.
#[derive(Debug, PartialEq)]
pub struct Constant {
    /// The constant's name in files and in `--set`.
    pub key: String,
    /// One line on what the constant is.
    pub help: String,
    /// The constant's value when a scenario does not set it.
    pub default: f64,
    /// The values that the constant may have.
    pub domain: Domain,
    /// What changing the constant means.
    pub effect: Effect,
}

/// The values that a constant may have. All are held as numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Number(Range),
    Whole(Range),
    /// A flag, held as 0 or 1.
    Flag,
    /// The index of one of these words.
    Word(&'static [&'static str]),
}

/// What changing a constant means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The constant is part of the design on trial, so the two sides of a comparison may differ in it.
    Design,
    /// The constant is part of the world, and a change takes effect on the next step.
    Live,
    /// The constant is part of how the world starts, so a change starts the run again.
    Initial,
}

/// A value for each of a world's constants, always within its domain.
#[derive(Clone, Debug)]
pub struct Constants {
    world: Arc<dyn World>,
    values: Vec<f64>,
}

impl PartialEq for Constants {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values && self.is_of_same_world(other)
    }
}

impl Constants {
    pub fn defaults(world: &Arc<dyn World>) -> Self {
        Self { world: world.clone(), values: world.spec().constants.iter().map(|constant| constant.default).collect() }
    }

    /// The same values, for a world that has the same constants and is wired otherwise.
    pub(super) fn in_world(&self, world: Arc<dyn World>) -> Self {
        Self { world, values: self.values.clone() }
    }

    /// The world that these constants belong to.
    pub fn world(&self) -> &dyn World {
        self.world.as_ref()
    }

    /// Whether these constants and the others belong to one world, or to two that are written alike.
    pub fn is_of_same_world(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.world, &other.world) || self.world.written().is_some_and(|it| it.is_same(other.world()))
    }

    /// Each constant with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&Constant, f64)> {
        self.world.spec().constants.iter().zip(self.values.iter().copied())
    }

    /// The values alone, in the order of the constants.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn get(&self, key: &str) -> Option<f64> {
        self.iter().find(|(constant, _)| constant.key == key).map(|(_, value)| value)
    }

    /// The index of the constant whose key a user means. Of two that differ in their underscores
    /// alone, it is the one that is spelt so.
    pub fn find(&self, key: &str) -> Option<usize> {
        let position = |same: fn(&str, &str) -> bool| self.iter().position(|(constant, _)| same(&constant.key, key));
        position(name::same).or_else(|| position(name::same_key))
    }

    /// Sets a constant, if there is one of that key and it may have that value.
    pub fn set_number(&mut self, key: &str, value: f64) {
        if let Some(index) = self.find(key) {
            let domain = self.world.spec().constants[index].domain;
            self.values[index] = domain.parse(&domain.write(value)).unwrap_or(self.values[index]);
        }
    }

    /// Sets a constant from its written form.
    ///
    /// # Errors
    /// Fails with the keys on offer, or the constant's name and allowed values.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
        let (world, constants) = (&self.world.spec().key, &self.world.spec().constants);
        let Some(index) = self.find(key) else {
            let hint = name::hint(key, constants.iter().map(|constant| constant.key.as_str()));
            return Err(format!("the {world} has no constant {}; {hint}", name::quoted(key)));
        };
        let Constant { key, domain, .. } = &constants[index];
        let refusal = || format!("{key} is {}, and must be {}", name::quoted(text), domain.describe());
        self.values[index] = domain.parse(text).ok_or_else(refusal)?;
        Ok(())
    }

    /// These constants, with those of one effect taken from `other` if it has them.
    pub fn with_those_of(&self, other: &Self, effect: Effect) -> Self {
        let theirs = |constant: &Constant| (constant.effect == effect).then(|| other.get(&constant.key)).flatten();
        let values = self.iter().map(|(constant, own)| theirs(constant).unwrap_or(own));
        Self { world: self.world.clone(), values: values.collect() }
    }
}

impl Domain {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Word(words) => words,
            Self::Flag => &["false", "true"],
            Self::Number(_) | Self::Whole(_) => &[],
        }
    }

    fn parse(self, text: &str) -> Option<f64> {
        let number = number::parse_in(text, number::Mark::Unknown).ok();
        match self {
            Self::Number(range) => number.filter(|&value| range.contains(value)),
            Self::Whole(range) => number.filter(|&value| range.contains(value) && value.fract() == 0.0),
            _ => self.words().iter().position(|word| word.eq_ignore_ascii_case(text.trim())).map(|index| index as f64),
        }
    }

    /// The written form of a value.
    pub fn write(self, value: f64) -> String {
        self.words().get(value as usize).map_or_else(|| number::exact(value), |&word| word.to_owned())
    }

    /// The allowed values in words.
    pub fn describe(self) -> String {
        match self {
            Self::Number(range) => format!("a number from {range}"),
            Self::Whole(range) => format!("a whole number from {range}"),
            _ => name::list(self.words(), "or"),
        }
    }
}

/// A type that a constant is read as.
pub trait FromNumber {
    fn from_number(value: f64) -> Self;
}

impl FromNumber for f64 {
    fn from_number(value: f64) -> Self {
        value
    }
}

impl FromNumber for usize {
    fn from_number(value: f64) -> Self {
        value as Self
    }
}

impl FromNumber for bool {
    fn from_number(value: f64) -> Self {
        value != 0.0
    }
}

/// Declares a world's constants, and a struct with a typed field for each.
macro_rules! constants {
    ($(#[$meta:meta])* $name:ident { $($key:ident: $type:ty = $default:expr, $domain:expr, $effect:ident, $help:literal;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $(#[doc = $help] pub $key: $type,)+
        }

        impl $name {
            pub fn declared() -> Vec<$crate::tools::sim::Constant> {
                vec![$($crate::tools::sim::Constant {
                    key: stringify!($key).into(),
                    help: $help.into(),
                    default: $default,
                    domain: $domain,
                    effect: $crate::tools::sim::Effect::$effect,
                }),+]
            }

            pub fn of(constants: &$crate::tools::sim::Constants) -> Self {
                let mut values = constants.values().iter().copied();
                Self { $($key: $crate::tools::sim::constant::FromNumber::from_number(values.next().unwrap_or($default)),)+ }
            }
        }
    };
}
pub(super) use constants;

pub const fn number(min: f64, max: f64) -> Domain {
    Domain::Number(Range::new(min, max))
}

pub const fn whole(min: u32, max: u32) -> Domain {
    Domain::Whole(Range::new(min as f64, max as f64))
}
