//! The words that may come next while a rule is being typed.

use fuzzyforge::internal::model::rule::{Keyword, Token, TokenKind, tokens};
use fuzzyforge::internal::model::{Choice, Hedge, Side, System, Variable, name};

use super::labels;

/// A label of more words than this is offered only from its start.
const MAX_WORDS_TYPED: usize = 6;

/// A keyword, or a name as its author typed it, that may stand at the cursor.
#[derive(Debug, PartialEq)]
pub struct Offer {
    pub words: String,
    /// What replaces the word before the cursor: all of `words`, but for any that have been typed before that one.
    pub ending: String,
}

/// Whether a character ends the word that is being completed.
pub fn parts_words(c: char) -> bool {
    c.is_whitespace() || "(),".contains(c)
}

/// What fits at byte `cursor` of `text`, the likeliest first.
pub fn complete(system: &System, text: &str, cursor: usize) -> Vec<Offer> {
    let breaks = text[..cursor].rmatch_indices(parts_words).map(|(at, space)| at + space.len());
    let starts: Vec<usize> = breaks.chain([0]).take(MAX_WORDS_TYPED).collect();
    let word = name::fold(&text[starts[0]..cursor]);
    let mut offers: Vec<(bool, bool, Offer)> = Vec::new();
    for &start in starts.iter().rev() {
        let (before, begun) = (labels::to_names(system, &text[..start]), &text[start..starts[0]]);
        for words in candidates(system, &before, &Vec::from_iter(tokens(&before))) {
            let Some((_, ending)) = words.split_at_checked(begun.len()).filter(|(it, _)| name::same(it, begun)) else {
                continue;
            };
            let is_new = offers.iter().all(|(.., offer)| offer.words != words);
            if let Some(at) = name::fold(ending).find(&word).filter(|&at| is_new && (at == 0 || begun.is_empty())) {
                offers.push((!name::same(ending, &word), at > 0, Offer { words: words.into(), ending: ending.into() }));
            }
        }
    }
    offers.sort_by_key(|&(is_partial, is_inside, _)| (is_partial, is_inside));
    offers.into_iter().map(|(.., offer)| offer).collect()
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
        (_, []) => {
            system.side(if concluding { Side::Output } else { Side::Input }).iter().map(Variable::title).collect()
        }
        (_, [_]) => keywords(&[Is]),
        (_, [variable, _, rest @ ..]) => {
            let variable = system.find(word(variable)).and_then(|id| system.variable(id));
            let is_set = |word| variable.is_some_and(|variable| variable.find_set(word).is_some());
            if rest.last().is_some_and(|&last| is_set(word(last)) || Hedge::from_key(word(last)).is_none()) {
                return connectives();
            }
            let sets = variable.into_iter().flat_map(|variable| &variable.sets);
            sets.map(|set| set.title()).chain(rest.is_empty().then_some(Not.caption())).collect()
        }
    }
}
