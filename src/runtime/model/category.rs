//! Inputs that take one of a few values, such as a weapon, or yes and no.
//!
//! Such an input is stored as an ordinary one whose sets stand at 0, 1, 2 and so on, so other tools still compute it.

use super::{Variable, choices, name, number};

choices! {
    /// What kind of value an input takes.
    InputKind {
        Number: "Number", "Any number, which belongs to each set to some degree";
        Category: "Category", "One of a list of names";
        YesNo: "Yes or no", "True or false";
    }
}

impl Variable {
    /// Whether the variable takes one of its sets as its value, and nothing between them.
    pub fn is_discrete(&self) -> bool {
        self.kind != InputKind::Number
    }

    /// The index of the set that `value` stands for in a discrete input.
    #[inline]
    pub fn choice_index(&self, value: f64) -> Option<usize> {
        Some(value as usize).filter(|&index| self.is_discrete() && index as f64 == value && index < self.sets.len())
    }

    /// The name of the set that `value` stands for in a discrete input.
    pub fn choice_name(&self, value: f64) -> Option<&str> {
        self.choice_index(value).map(|index| self.sets[index].title())
    }

    /// The value of a discrete input that `text` names: by a set's name or label in any case, by its index, or for
    /// yes and no as true or false.
    ///
    /// # Errors
    /// Fails with a message that lists the choices.
    pub fn parse_choice(&self, text: &str) -> Result<f64, String> {
        let text = text.trim();
        let by_label = || self.sets.iter().position(|set| !text.is_empty() && name::same(set.about.label.trim(), text));
        let by_truth = || ["false", "true"].iter().position(|it| self.kind == InputKind::YesNo && name::same(it, text));
        let by_index = || self.choice_index(number::parse_in(text, number::Mark::Unknown).ok()?);
        let index = self.find_set(text).or_else(by_label).or_else(by_truth).or_else(by_index);
        index.map(|index| index as f64).ok_or_else(|| self.not_a_choice(&name::quoted(text)))
    }

    /// The refusal of a value that a discrete input cannot take.
    pub fn not_a_choice(&self, given: &str) -> String {
        let choices = name::list(self.sets.iter().map(|set| set.title()), "or");
        format!("{} cannot be {given}; use {choices}", name::excerpt(self.title()))
    }
}
