//! Narrows the list to the rules that hold some words.

use crate::model::{Rule, Rules, System, name};

#[derive(Default)]
pub struct Filter {
    /// The words that the user typed.
    pub text: String,
    /// The rows, and the text and rules that they were found for.
    found: (Vec<usize>, String, Rules),
    /// The index of the longest rule among the rows.
    pub longest: Option<usize>,
}

impl Filter {
    /// Tests whether a rule's text or note has every word.
    pub fn matcher(&self) -> impl Fn(&Rule) -> bool + use<> {
        let words: Vec<String> = self.text.split_whitespace().map(name::fold).collect();
        move |rule| {
            words.is_empty() || {
                let text = name::fold(rule.text()) + " " + &name::fold(&rule.about.note);
                words.iter().all(|word| text.contains(word))
            }
        }
    }

    /// The indices of the rules that match.
    pub fn rows(&mut self, system: &System) -> &[usize] {
        if self.found.1 != self.text || !self.found.2.is(&system.rules) {
            let matches = self.matcher();
            let rows = system.rules.iter().enumerate().filter(|(_, rule)| matches(rule));
            self.found = (rows.map(|(index, _)| index).collect(), self.text.clone(), system.rules.clone());
            self.longest = self.found.0.iter().copied().max_by_key(|&index| system.rules[index].text().len());
        }
        &self.found.0
    }
}
