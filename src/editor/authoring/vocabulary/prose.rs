//! Makes up the variables of rules as a book prints them: `If the water level is very high then valve is half open`.

use fuzzyforge::internal::model::rule::{Clause, Keyword, Span, TokenKind, tokens};
use fuzzyforge::internal::model::{Choice, Code, Hedge, Range, Rule, Side, System, SystemType, Variable, name};
use fuzzyforge::internal::scaffold::{Levels, PartitionStyle, worded_variable};

use crate::editor::authoring::labels;

/// A clause's variable and set, each of any number of words.
struct Phrase {
    side: Side,
    /// The variable's words, with any article before them.
    subject: Span,
    set: Span,
}

/// A variable that the system lacks, with the words of its sets in the order in which they appear.
struct Unknown {
    side: Side,
    words: String,
    sets: Vec<String>,
}

/// Returns a variable with even sets for each that the rules name and the system lacks, and gives the rules their legal
/// names. A rule that cannot be read, or that has a likely slip for one of the system's names, is left to be fixed.
pub fn invent_variables(system: &System, rules: &mut [Rule]) -> Vec<(Side, Variable)> {
    let mut unknowns: Vec<Unknown> = Vec::new();
    for rule in rules {
        let is_known = |clause: &&Clause| system.find(&clause.variable.text).is_some();
        if rule.errors().is_empty() && rule.syntax().clauses().iter().all(is_known) {
            continue;
        }
        let (text, mut new) = (rule.text(), Vec::new());
        let mut legal = text.to_owned();
        for Phrase { side, subject, set } in phrases(text).into_iter().rev() {
            let words = without_article(subject.of(text));
            let (mut variable, one_word) = (name::legal(words, "Variable"), name::legal(set.of(text), "Set"));
            match system.variables().find(|(_, known)| name::same_key(&known.name, &variable)) {
                Some((_, known)) => {
                    variable.clone_from(&known.name);
                    // As one word, a misspelt set is one fault, which names the set that is likely meant.
                    if labels::mentions(system, &format!("{variable} IS {}", set.of(text))).len() < 2 {
                        legal = set.replace(&legal, &one_word);
                    }
                }
                None if system.has_name(&variable)
                    || system.variables().any(|(_, it)| is_slip(&variable, &it.name)) => {}
                None if system.variables().any(|(_, it)| is_short_for(&variable, &one_word, it)) => {
                    legal = set.replace(&legal, &one_word);
                }
                None => {
                    legal = set.replace(&legal, &one_word);
                    new.push((side, words.to_owned(), set.of(text).to_owned()));
                }
            }
            legal = subject.replace(&legal, &variable);
        }
        let legal = rule.with_text(labels::to_names(system, &legal));
        // Mixed connectives leave no doubt about the clauses, and have a fix of their own.
        if legal.errors().iter().all(|error| error.code == Code::MixedConnectives) {
            *rule = legal;
            new.into_iter().rev().for_each(|(side, variable, set)| note(&mut unknowns, side, variable, set));
        }
    }
    unknowns.into_iter().map(|unknown| (unknown.side, variable(system, unknown))).collect()
}

fn note(unknowns: &mut Vec<Unknown>, side: Side, words: String, set: String) {
    let same = |a: &str, b: &str, prefix| name::same(&name::legal(a, prefix), &name::legal(b, prefix));
    match unknowns.iter_mut().find(|unknown| same(&unknown.words, &words, "Variable")) {
        Some(unknown) => {
            // What one rule concludes is an output, even if another tests it.
            unknown.side = unknown.side.max(side);
            if !unknown.sets.iter().any(|known| same(known, &set, "Set")) {
                unknown.sets.push(set);
            }
        }
        None => unknowns.push(Unknown { side, words, sets: vec![set] }),
    }
}

fn variable(system: &System, Unknown { side, words, mut sets }: Unknown) -> Variable {
    let levels = Levels::of(&sets);
    if levels.of_sets.iter().all(Option::is_some) {
        sets = levels.order().into_iter().map(|index| sets[index].clone()).collect();
    }
    let is_constant = side == Side::Output && SystemType::of(system) == Some(SystemType::TakagiSugeno);
    let style = if is_constant { PartitionStyle::Singletons } else { PartitionStyle::Triangles };
    worded_variable(side, &words, &sets, style, Range::UNIT)
}

/// The clauses of a text, found by its keywords alone.
fn phrases(text: &str) -> Vec<Phrase> {
    let (mut found, mut side) = (Vec::new(), Side::Input);
    let (mut subject, mut words) = (None, None::<Span>);
    for token in tokens(text).map(Some).chain([None]) {
        // A hedge in capitals is one. In small letters it is part of a set's name, as `very high` is in most books.
        let is_hedge = |span: Span| Hedge::written(span.of(text)).is_some_and(|it| it.caption() == span.of(text));
        match token.map(|token| (token.kind, token.span)) {
            Some((TokenKind::Word, span)) if words.is_none() && is_hedge(span) => {}
            Some((TokenKind::Word | TokenKind::Number | TokenKind::Stray, span)) => {
                words = Some(words.map_or(span, |first| first.to(span)));
            }
            Some((TokenKind::Keyword(Keyword::Is), _)) => subject = words.take().filter(|_| subject.is_none()),
            Some((TokenKind::Keyword(Keyword::Not), _)) => {}
            end => {
                found.extend(subject.take().zip(words.take()).map(|(subject, set)| Phrase { side, subject, set }));
                if matches!(end, Some((TokenKind::Keyword(Keyword::Then), _))) {
                    side = Side::Output;
                }
            }
        }
    }
    found
}

fn without_article(words: &str) -> &str {
    words.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("the")).map_or(words, |(_, rest)| rest.trim())
}

/// Whether `word` is likely a slip for `known`. Short names, and those that differ in their numbers, are taken as meant.
/// A slip is one letter, or two in a name of nine letters or more.
fn is_slip(word: &str, known: &str) -> bool {
    let [word, known] = [word, known].map(|it| name::fold(it).replace(|c: char| c.is_ascii_digit(), ""));
    let allowed = match word.chars().count().max(known.chars().count()) {
        0..3 => 0,
        3..9 => 1,
        _ => 2,
    };
    (1..=allowed).contains(&strsim::osa_distance(&word, &known))
}

/// Whether `word` is the start or the end of a variable's name, as `turbidity` is of `Raw_turbidity`, with one of its sets.
fn is_short_for(word: &str, set: &str, known: &Variable) -> bool {
    let [word, whole] = [word, &known.name].map(name::fold);
    (whole.starts_with(&format!("{word}_")) || whole.ends_with(&format!("_{word}"))) && known.find_set(set).is_some()
}
