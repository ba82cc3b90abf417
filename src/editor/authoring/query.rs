//! Finds rules by what they say. `Health IS Low` is a phrase, and any other word is looked for
//! in a rule's text, note and group.

use fuzzyforge::internal::model::rule::{Clause, Keyword, Rule};
use fuzzyforge::internal::model::{Hedge, System, name};

/// What a rule must have to be found. An empty query finds every rule.
#[derive(Debug, Default)]
pub struct Query {
    phrases: Vec<Phrase>,
    /// The words that are in no phrase, folded as names are for comparing.
    words: Vec<String>,
}

#[derive(Debug)]
struct Phrase {
    /// `IF` or `THEN`, if one came before the phrase.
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

    /// Whether a clause fits the phrase. `Low` finds `VERY Low`, which says the same more strongly, but not `NOT Low`.
    fn matches(&self, clause: &Clause) -> bool {
        let hedges_agree = match self.hedges.is_empty() {
            true => self.set.is_empty() || !clause.hedges.contains(&Hedge::Not),
            false => clause.hedges.starts_with(&self.hedges),
        };
        let has_set = |set: String| if self.is_whole { set == self.set } else { set.starts_with(&self.set) };
        clause.names(&self.variable, None) && hedges_agree && has_set(name::fold(&clause.set.text))
    }
}
