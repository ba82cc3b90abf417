//! Rule text as people type it, in which a label such as `LDL-Level` or `very high` stands for a name.

use fuzzyforge::internal::model::rule::{Keyword, Span, TokenKind, tokens};
use fuzzyforge::internal::model::{Choice, Hedge, SetId, Side, System, Variable, VariableId, name};

/// A place in a rule's text that means one of the system's variables or sets.
pub struct Mention<'a> {
    pub span: Span,
    /// The name that the stored rule has there.
    pub name: &'a str,
    /// The set that is meant, unless it is a variable.
    pub set: Option<SetId>,
}

/// `text` with a legal name in the place of each label, and `x is a or b` spelt out. All else stays as it was typed.
pub fn to_names(system: &System, text: &str) -> String {
    let text = &spelt_out(system, text);
    let labels = mentions(system, text).into_iter().filter(|it| !name::same(it.span.of(text), it.name));
    labels.rev().fold(text.to_owned(), |text, label| label.span.replace(&text, label.name))
}

/// `text` with a clause for each set, where an input is said to be one of several. After NOT or a hedge that could
/// be read in two ways, and is left as it is.
fn spelt_out(system: &System, text: &str) -> String {
    let mut whole = text.to_owned();
    for pair in mentions(system, text).windows(2).rev() {
        let (subject, first) = (&pair[0], &pair[1]);
        let input = first.set.map(|set| set.variable).filter(|id| id.side == Side::Input);
        let is_plain = tokens(&text[subject.span.end..first.span.start]).count() == 1;
        let Some(input) = input.filter(|_| is_plain).and_then(|id| system.variable(id)) else { continue };
        let (mut span, mut clauses) = (subject.span.to(first.span), vec![format!("{} IS {}", input.name, first.name)]);
        while let Some(or) = tokens(&text[span.end..]).next().filter(|it| it.kind == TokenKind::Keyword(Keyword::Or)) {
            let rest = text[span.end + or.span.end..].trim_start();
            let Some((length, set)) = set_at(input, rest) else { break };
            span.end = text.len() - rest.len() + length;
            clauses.push(format!("{} IS {}", input.name, input.sets[set].name));
        }
        if clauses.len() > 1 {
            whole = span.replace(&whole, &format!("({})", clauses.join(" OR ")));
        }
    }
    whole
}

/// The variables and sets that `text` mentions by name or by label, in order. The longest spelling wins.
pub fn mentions<'a>(system: &'a System, text: &str) -> Vec<Mention<'a>> {
    let (mut found, mut at) = (Vec::new(), 0);
    // The variable whose set comes next.
    let mut subject: Option<(VariableId, &Variable)> = None;
    while let Some(token) = tokens(&text[at..]).next() {
        let (start, end) = (at + token.span.start, at + token.span.end);
        let rest = &text[start..];
        let mention = match subject {
            Some((id, variable)) => set_at(variable, rest).map(|(length, index)| {
                subject = None;
                (length, variable.sets[index].name.as_str(), Some(id.set(index)))
            }),
            None => variable_at(system, rest).map(|(length, id, variable)| {
                subject = Some((id, variable));
                (length, variable.name.as_str(), None)
            }),
        };
        at = mention.map_or(end, |(length, ..)| start + length);
        match mention {
            Some((_, name, set)) => found.push(Mention { span: Span { start, end: at }, name, set }),
            None if token.kind == TokenKind::Keyword(Keyword::Is) || Hedge::written(&text[start..end]).is_some() => {}
            None => subject = None,
        }
    }
    found
}

/// The variable that `text` starts with and follows with IS, and the length of its spelling.
fn variable_at<'a>(system: &'a System, text: &str) -> Option<(usize, VariableId, &'a Variable)> {
    let spelt = system.variables().flat_map(|(id, variable)| {
        let others = system.variables().filter(move |(other, _)| *other != id).map(|(_, it)| it.title());
        spellings(variable.title(), &variable.name, others)
            .map(move |spelling| Some((length_at(spelling, text)?, id, variable)))
    });
    let is_subject = |length: usize| next_kind(&text[length..]).is_none_or(|it| it == TokenKind::Keyword(Keyword::Is));
    spelt.flatten().filter(|(length, ..)| is_subject(*length)).min_by_key(|(length, ..)| std::cmp::Reverse(*length))
}

/// The index of the set that `text` starts with and ends its clause with, and the length of its spelling.
fn set_at(variable: &Variable, text: &str) -> Option<(usize, usize)> {
    let spelt = variable.sets.iter().enumerate().flat_map(|(index, set)| {
        let others = variable.sets.iter().enumerate().filter(move |(other, _)| *other != index);
        spellings(set.title(), &set.name, others.map(|(_, it)| it.title()))
            .map(move |spelling| Some((length_at(spelling, text)?, index, spelling)))
    });
    let ends_clause = |length: usize| match next_kind(&text[length..]) {
        Some(TokenKind::Keyword(keyword)) => !matches!(keyword, Keyword::Is | Keyword::Not),
        next => next.is_none_or(|kind| matches!(kind, TokenKind::Close | TokenKind::Comma)),
    };
    // `VERY High` is how a hedge is shown, so it stays one even beside a set with the label `very high`.
    let is_hedged = |length: usize, spelling: &str| {
        text[..length].split_once(' ').is_some_and(|(first, rest)| {
            let is_hedge =
                Hedge::written(first).is_some_and(|it| it.caption() == first) && !spelling.starts_with(first);
            is_hedge && variable.sets.iter().any(|set| name::same(set.title(), rest.trim()))
        })
    };
    let fitting = spelt.flatten().filter(|&(length, _, spelling)| ends_clause(length) && !is_hedged(length, spelling));
    fitting.min_by_key(|(length, ..)| std::cmp::Reverse(*length)).map(|(length, index, _)| (length, index))
}

/// The ways to write a name. `Very high (VH)` is also `Very high` and `VH`, unless one of the `others` is too.
fn spellings<'a>(
    title: &'a str,
    name: &'a str,
    others: impl Iterator<Item = &'a str> + Clone,
) -> impl Iterator<Item = &'a str> {
    fn halves(title: &str) -> impl Iterator<Item = &str> {
        let halves = title.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        halves.into_iter().flat_map(|(words, bracketed)| [words.trim(), bracketed.trim()])
    }
    let is_own =
        move |half: &&str| !others.clone().flat_map(|it| halves(it).chain([it])).any(|it| name::same(it, half));
    [title, name].into_iter().chain(halves(title).filter(is_own))
}

fn next_kind(text: &str) -> Option<TokenKind> {
    tokens(text).next().map(|token| token.kind)
}

/// How many bytes at the start of `text` say `spelling`, in any letter case and spacing, if they end a word.
/// A hyphen between two words counts as a space.
fn length_at(spelling: &str, text: &str) -> Option<usize> {
    let mut rest = text;
    let is_joined = |word: &str| word.split('-').all(|part| part.starts_with(char::is_alphabetic));
    let words =
        spelling.split_whitespace().flat_map(|word| word.splitn(if is_joined(word) { usize::MAX } else { 1 }, '-'));
    for word in words {
        let is_inside = rest.len() < text.len() && word.starts_with(char::is_alphabetic);
        let from = rest.strip_prefix('-').filter(|_| is_inside).unwrap_or(rest.trim_start());
        let length = from.char_indices().nth(word.chars().count()).map_or(from.len(), |(at, _)| at);
        rest = Some(&from[length..])
            .filter(|rest| name::same(&from[..length], word) && !rest.starts_with(name::continues))?;
    }
    Some(text.len() - rest.len()).filter(|&length| length > 0)
}
