//! Activation methods, which choose the rules that fire.

use std::fmt;

use super::formula::Builtin;
use super::{Choice, choices, number};

choices! {
    /// How rules are chosen. A rule of strength 0 is never chosen.
    ActivationMethod {
        General: "All rules", "Every rule counts by its strength";
        Highest: "Strongest", "Only the strongest rules fire";
        Lowest: "Weakest", "Only the weakest rules above 0 fire";
        First: "First", "Only the first rules that reach the threshold fire";
        Last: "Last", "Only the last rules that reach the threshold fire";
        Threshold: "Threshold", "Only the rules whose strength passes a comparison fire";
        Proportional: "Proportional", "Every rule counts, with the strengths scaled to add up to 1";
    }
}

impl ActivationMethod {
    /// Whether the method reads [`Activation::count`].
    pub fn has_count(self) -> bool {
        matches!(self, Self::Highest | Self::Lowest | Self::First | Self::Last)
    }

    /// Whether the method reads [`Activation::threshold`].
    pub fn has_threshold(self) -> bool {
        matches!(self, Self::First | Self::Last | Self::Threshold)
    }

    /// Whether the method reads [`Activation::comparison`].
    pub fn has_comparison(self) -> bool {
        self == Self::Threshold
    }

    /// Whether the method needs every rule's strength before any rule can fire.
    pub fn compares_rules(self) -> bool {
        matches!(self, Self::Highest | Self::Lowest | Self::Proportional)
    }
}

choices! {
    /// How a rule's strength is compared with a threshold.
    Comparison {
        AtLeast: ">=", "The strength is at least the threshold";
        Above: ">", "The strength is above the threshold";
        AtMost: "<=", "The strength is at most the threshold";
        Below: "<", "The strength is below the threshold";
        Equal: "==", "The strength is exactly the threshold";
        NotEqual: "!=", "The strength is anything but the threshold";
    }
}

impl Comparison {
    /// The function of formulas that makes the same comparison.
    pub fn builtin(self) -> Builtin {
        match self {
            Self::AtLeast => Builtin::AtLeast,
            Self::Above => Builtin::Above,
            Self::AtMost => Builtin::AtMost,
            Self::Below => Builtin::Below,
            Self::Equal => Builtin::Equal,
            Self::NotEqual => Builtin::NotEqual,
        }
    }
}

/// An activation method with its numbers. A method ignores those that it does not have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activation {
    /// How the rules are chosen.
    pub method: ActivationMethod,
    /// The most rules that fire.
    pub count: usize,
    /// What each rule's strength is compared with.
    pub threshold: f64,
    /// How a strength is compared with the threshold.
    pub comparison: Comparison,
}

impl Default for Activation {
    fn default() -> Self {
        Self { method: ActivationMethod::General, count: 1, threshold: 0.0, comparison: Comparison::AtLeast }
    }
}

impl Activation {
    /// Whether every rule fires with its own strength.
    pub fn is_general(self) -> bool {
        self.method == ActivationMethod::General
    }
}

/// Writes the method in FuzzyLite's words, such as `First 2 0.5` and `Threshold >= 0.1`.
impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = self.method;
        let words = [
            Some(method.key().to_owned()),
            method.has_count().then(|| self.count.to_string()),
            method.has_comparison().then(|| self.comparison.caption().to_owned()),
            method.has_threshold().then(|| number::exact(self.threshold)),
        ];
        f.write_str(&Vec::from_iter(words.into_iter().flatten()).join(" "))
    }
}

/// Rules that are chosen among themselves, apart from the system's other rules.
///
/// Rules belong together if their groups are equal, so no list of groups has to be kept in step.
#[derive(Clone, Debug, PartialEq)]
pub struct ActivationGroup {
    /// Any text that tells apart groups with the same activation.
    pub name: String,
    /// How the group's rules are chosen.
    pub activation: Activation,
}

/// Rules that one activation chooses among, as indices into some list of rules.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleBlock {
    /// How the rules are chosen.
    pub activation: Activation,
    /// The rules' indices, in rising order.
    pub rules: Vec<usize>,
}

impl RuleBlock {
    /// Sorts rules into blocks, given each one's group and the system's activation.
    ///
    /// The blocks are in the order in which they run. A group runs where its first rule stands,
    /// and a rule under General runs in its own place.
    pub fn partition<'a>(groups: impl Iterator<Item = Option<&'a ActivationGroup>>, shared: Activation) -> Vec<Self> {
        let mut blocks: Vec<Self> = Vec::new();
        let mut places = std::collections::HashMap::new();
        for (index, group) in groups.enumerate() {
            let activation = group.map_or(shared, |group| group.activation);
            let place = if activation.is_general() {
                blocks.len() - usize::from(blocks.last().is_some_and(|last| last.activation.is_general()))
            } else {
                *places.entry(group.map(|group| (&group.name, activation.to_string()))).or_insert(blocks.len())
            };
            match blocks.get_mut(place) {
                Some(block) => block.rules.push(index),
                None => blocks.push(Self { activation, rules: vec![index] }),
            }
        }
        blocks
    }

    /// The rules in the order in which their conditions are evaluated.
    pub fn in_running_order(&self) -> impl DoubleEndedIterator<Item = usize> {
        let (count, backward) = (self.rules.len(), self.activation.method == ActivationMethod::Last);
        (0..count).map(move |at| self.rules[if backward { count - 1 - at } else { at }])
    }
}
