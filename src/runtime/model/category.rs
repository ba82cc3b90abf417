//! Inputs that take one of a few values, such as a weapon, or yes and no.
//!
//! Such an input is stored as an ordinary one whose sets stand at 0, 1, 2 and so on, so other tools still compute it.

use super::{Range, System, Variable, choices, name, number};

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
        let index = self.find_choice(text);
        index.map(|index| index as f64).ok_or_else(|| self.not_a_choice(&name::quoted(text.trim())))
    }

    /// The index of the value that `text` names, as [`Self::parse_choice`] reads it.
    pub fn find_choice(&self, text: &str) -> Option<usize> {
        let text = text.trim();
        let by_label = || self.sets.iter().position(|set| !text.is_empty() && name::same(set.about.label.trim(), text));
        let by_truth = || ["false", "true"].iter().position(|it| self.kind == InputKind::YesNo && name::same(it, text));
        let by_index = || self.choice_index(number::parse_in(text, number::Mark::Unknown).ok()?);
        self.find_set(text).or_else(by_label).or_else(by_truth).or_else(by_index)
    }

    /// The refusal of a value that a discrete input cannot take.
    pub fn not_a_choice(&self, given: &str) -> String {
        let choices = name::list(self.sets.iter().map(|set| set.title()), "or");
        format!("{} cannot be {given}; use {choices}", name::excerpt(self.title()))
    }

    /// Whether every number means the same to both inputs: they have the same values in order, or neither is discrete.
    pub fn has_choices_of(&self, other: &Self) -> bool {
        let are_alike = || {
            self.sets.len() == other.sets.len()
                && self.sets.iter().zip(&other.sets).all(|(a, b)| name::same(&a.name, &b.name))
        };
        self.is_discrete() == other.is_discrete() && (!self.is_discrete() || are_alike())
    }

    /// A value in a sentence: its name in a discrete input, and otherwise a few digits.
    pub fn spelling(&self, value: f64) -> String {
        self.choice_name(value).map_or_else(|| number::short(value), str::to_owned)
    }

    /// The range over which the variable is drawn and searched. Each value of a discrete input has an equal band of it.
    pub fn axis(&self) -> Range {
        if self.is_discrete() {
            Range::new(-0.5, self.sets.len().max(1) as f64 - 0.5)
        } else {
            self.range.or_drawable()
        }
    }

    /// The value of a discrete input that is nearest to `x`. For any other variable it is `x`.
    #[inline]
    pub fn nearest_value(&self, x: f64) -> f64 {
        if self.is_discrete() { x.round().clamp(0.0, self.sets.len().saturating_sub(1) as f64).abs() } else { x }
    }
}

#[doc(hidden)]
impl System {
    /// A value for each input, with those of the discrete ones moved to the nearest that they can take.
    pub fn nearest_point(&self, point: &[f64]) -> Vec<f64> {
        self.inputs.iter().zip(point).map(|(input, &x)| input.nearest_value(x)).collect()
    }
}
