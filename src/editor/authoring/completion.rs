//! The words that may come next while a rule is being typed.

use fuzzyforge::internal::model::rule::{Keyword, Span, Token, TokenKind, tokens};
use fuzzyforge::internal::model::{Choice, Hedge, Side, System, name};

/// Words that could replace the one at the cursor.
#[derive(Debug, PartialEq)]
pub struct Completion {
    /// The word at the cursor, which is empty between words.
    pub span: Span,
    /// The words that may stand at the cursor.
    pub words: Vec<String>,
}

/// What fits at byte `cursor` of `text`, the likeliest first.
pub fn complete(system: &System, text: &str, cursor: usize) -> Completion {
    let is_word = |token: &Token| matches!(token.kind, TokenKind::Word | TokenKind::Keyword(_));
    let current = tokens(text).find(|token| is_word(token) && token.span.start < cursor && cursor <= token.span.end);
    let span = current.map_or(Span { start: cursor, end: cursor }, |token| token.span);
    let before: Vec<Token> = tokens(text).take_while(|token| token.span.end <= span.start).collect();

    let typed = name::fold(Span { start: span.start, end: cursor }.of(text));
    let mut words: Vec<(usize, &str)> = (candidates(system, text, &before).into_iter())
        .filter_map(|word| Some((name::fold(word).find(&typed)?, word)))
        .collect();
    words.sort_by_key(|&(position, word)| (!name::same(word, &typed), position > 0));
    Completion { span, words: words.into_iter().map(|(_, word)| word.to_owned()).collect() }
}

fn candidates<'a>(system: &'a System, text: &str, before: &[Token]) -> Vec<&'a str> {
    use Keyword::*;
    let keywords = |list: &[Keyword]| list.iter().map(|keyword| keyword.caption()).collect();
    let concluding = before.iter().any(|token| token.kind == TokenKind::Keyword(Then));
    let connectives = || keywords(if concluding { &[With, And] } else { &[Then, And, Or] });
    let within_clause = |token: &&Token| matches!(token.kind, TokenKind::Word | TokenKind::Keyword(Is | Not));
    let mut clause: Vec<&Token> = before.iter().rev().take_while(within_clause).collect();
    clause.reverse();
    let opener = before.iter().rev().nth(clause.len()).map(|token| token.kind);
    let word = |token: &Token| token.span.of(text);
    let leading_nots = clause.iter().take_while(|token| token.kind == TokenKind::Keyword(Not)).count();

    match (opener, &clause[leading_nots..]) {
        (None, []) => keywords(&[If]),
        (Some(TokenKind::Close), []) => connectives(),
        (Some(TokenKind::Keyword(With) | TokenKind::Number), _) => Vec::new(),
        (_, []) => system.names(if concluding { Side::Output } else { Side::Input }).collect(),
        (_, [_]) => keywords(&[Is]),
        (_, [variable, _, rest @ ..]) => {
            let variable = system.find(word(variable)).and_then(|id| system.variable(id));
            let is_set = |word| variable.is_some_and(|variable| variable.find_set(word).is_some());
            if rest.last().is_some_and(|&last| is_set(word(last)) || Hedge::from_key(word(last)).is_none()) {
                return connectives();
            }
            let sets = variable.into_iter().flat_map(|variable| &variable.sets);
            sets.map(|set| set.name.as_str()).chain(rest.is_empty().then_some(Not.caption())).collect()
        }
    }
}
