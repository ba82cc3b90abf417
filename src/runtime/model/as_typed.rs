//! Rules and messages with each name as its author typed it, such as `LDL-Level` for `LDL_Level`.

use std::collections::HashMap;

use std::borrow::Cow;

use super::rule::{Clause, Keyword};
use super::{Choice, Hedge, Rule, Set, System, Variable, name};

#[doc(hidden)]
impl System {
    /// A clause's variable and set as they were typed, or as the clause has them if they are unknown.
    pub fn clause_titles<'a>(&'a self, clause: &'a Clause) -> (&'a str, Cow<'a, str>) {
        let variable = self.find(&clause.variable.text).and_then(|id| self.variable(id));
        let set = variable.and_then(|variable| Some(&variable.sets[variable.find_set(&clause.set.text)?]));
        (variable.map_or(&clause.variable.text, Variable::title), set.map_or(Cow::from(&clause.set.text), Set::wording))
    }

    /// A rule for people to read, with its keywords in capitals. One that does not parse stays as it was written.
    pub fn rule_as_typed(&self, rule: &Rule) -> String {
        if !rule.errors().is_empty() {
            return rule.text().to_owned();
        }
        let mut retitle = |clause: &mut Clause| {
            let (variable, set) = self.clause_titles(clause);
            (clause.variable.text, clause.set.text) = (variable.to_owned(), set.into_owned());
        };
        let mut statement = rule.syntax().clone();
        statement.condition.for_each_clause(&mut retitle);
        statement.conclusions.iter_mut().for_each(|conclusion| retitle(&mut conclusion.clause));
        statement.to_string()
    }

    /// A rule's condition as words in a sentence, such as `Ammo is Empty`.
    pub fn condition_in_words(&self, rule: &Rule) -> String {
        let mut condition = rule.syntax().condition.clone();
        condition.for_each_clause(&mut |clause: &mut Clause| {
            let (variable, set) = self.clause_titles(clause);
            (clause.variable.text, clause.set.text) = (variable.to_owned(), set.into_owned());
        });
        let is_keyword = |word: &str| Keyword::find(word).is_some() || Hedge::from_key(word).is_some();
        let soften = |word: &str| match word.trim_start_matches('(') {
            bare if is_keyword(bare) && bare == bare.to_uppercase() => word.to_lowercase(),
            _ => word.to_owned(),
        };
        condition.to_string().split(' ').map(soften).collect::<Vec<_>>().join(" ")
    }

    /// A message about the system for people to read. Only names with an underscore change, since any other could
    /// be one of the message's own words.
    pub fn message_as_typed(&self, message: &str) -> String {
        if !message.contains('_') {
            return message.to_owned();
        }
        let titles: HashMap<&str, &str> = self
            .variables()
            .flat_map(|(_, it)| it.sets.iter().map(|set| (&set.name, set.title())).chain([(&it.name, it.title())]))
            .filter_map(|(name, title)| name.contains('_').then_some((name.as_str(), title)))
            .collect();
        let retitled = message.split_inclusive(|c| !name::continues(c)).flat_map(|piece| {
            let word = piece.trim_end_matches(|c| !name::continues(c));
            [titles.get(word).copied().unwrap_or(word), &piece[word.len()..]]
        });
        retitled.collect()
    }
}
