//! Finds rules by what they say. `Health IS Low` is a phrase, and any other word is looked for
//! in a rule's text, note and group.

use super::{Clause, Keyword, Rule};
use crate::model::{Hedge, System, name};

/// What a rule must have to be found. An empty query finds every rule.
#[derive(Debug, Default)]
pub struct Query {
    phrases: Vec<Phrase>,
    /// Folded, as names are for comparing.
    words: Vec<String>,
}

#[derive(Debug)]
struct Phrase {
    /// `IF` or `THEN`, if one came before it.
    part: Option<Keyword>,
    variable: String,
    hedges: Vec<Hedge>,
    /// The set's name, folded. It is only the start of one while it is being typed.
    set: String,
    is_whole: bool,
}

impl Query {
    pub fn new(text: &str, system: &System) -> Self {
        let words: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|it| !it.is_empty()).collect();
        let has_phrase = words.iter().skip(1).any(|word| Keyword::find(word) == Some(Keyword::Is));
        let (mut query, mut part, mut rest) = (Self::default(), None, &words[..]);
        while let [word, after @ ..] = rest {
            rest = after;
            match (Keyword::find(word), after) {
                (None, [verb, tail @ ..]) if Keyword::find(verb) == Some(Keyword::Is) => {
                    let is_set = |set: &str| system.find_set(word, set).is_some();

                    let hedges: Vec<Hedge> =
                        tail.iter().map_while(|word| Hedge::written(word).filter(|_| !is_set(word))).collect();
                    let set = tail.get(hedges.len()).filter(|set| Keyword::find(set).is_none());
                    rest = &tail[hedges.len() + usize::from(set.is_some())..];
                    let (is_whole, set) = set.map_or((false, String::new()), |set| (is_set(set), name::fold(set)));
                    query.phrases.push(Phrase { part, variable: (*word).into(), hedges, set, is_whole });
                }
                (Some(keyword @ (Keyword::If | Keyword::Then)), _) if has_phrase => part = Some(keyword),
                (Some(Keyword::And), _) if has_phrase => {}
                _ => query.words.push(name::fold(word)),
            }
        }
        query
    }

    pub fn finds(&self, rule: &Rule) -> bool {
        let has_words = || {
            let text = name::fold(&[rule.text(), &rule.about.note, rule.group.as_deref().unwrap_or("")].join(" "));
            self.words.iter().all(|word| text.contains(word))
        };
        self.phrases.iter().all(|phrase| phrase.is_in(rule)) && (self.words.is_empty() || has_words())
    }
}

impl Phrase {
    fn is_in(&self, rule: &Rule) -> bool {
        let statement = rule.syntax();
        let conditions = statement.condition.clauses().into_iter().filter(|_| self.part != Some(Keyword::Then));
        let conclusions = statement.conclusions.iter().filter(|_| self.part != Some(Keyword::If));
        conditions.chain(conclusions.map(|conclusion| &conclusion.clause)).any(|clause| self.matches(clause))
    }

    /// `Low` finds `VERY Low`, which says the same more strongly, but not `NOT Low`.
    fn matches(&self, clause: &Clause) -> bool {
        let hedges_agree = match self.hedges.is_empty() {
            true => self.set.is_empty() || !clause.hedges.contains(&Hedge::Not),
            false => clause.hedges.starts_with(&self.hedges),
        };
        let has_set = |set: String| if self.is_whole { set == self.set } else { set.starts_with(&self.set) };
        clause.names(&self.variable, None) && hedges_agree && has_set(name::fold(&clause.set.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::template::{Template, TemplateKind};

    #[test]
    fn a_phrase_finds_a_clause_and_other_words_find_text() {
        let system = Template::new(TemplateKind::Decision).system();
        let mut rules = [
            "IF Health IS Low THEN Flee IS High",
            "IF Health IS High AND Distance IS Low THEN Attack IS High",
            "IF Health IS NOT Low OR Flee IS High THEN Flee IS Low",
            "if (health is very low and Distance IS Low) then Patrol IS Low",
            "IF Health IS Lower THEN Flee IS Low",
        ]
        .map(Rule::new);
        (rules[1].about.note, rules[4].group) = ("Press the advantage".into(), Some("Panic".into()));
        for (text, expected) in [
            ("Health IS Low", &[0, 3][..]),
            ("health is lo", &[0, 3, 4]),
            ("Health IS NOT Low", &[2]),
            ("Health IS Low AND Distance IS Low", &[3]),
            ("Distance IS", &[1, 3]),
            ("Flee IS High", &[0, 2]),
            ("THEN Flee IS High", &[0]),
            ("IF Flee IS High", &[2]),
            ("Distance IS Low advantage", &[1]),
            ("health low panic", &[4]),
            ("is", &[0, 1, 2, 3, 4]),
            ("", &[0, 1, 2, 3, 4]),
        ] {
            let query = Query::new(text, &system);
            assert_eq!((0..5).filter(|&index| query.finds(&rules[index])).collect::<Vec<_>>(), expected, "{text}");
        }
    }
}
