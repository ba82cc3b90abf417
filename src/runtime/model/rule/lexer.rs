//! Cuts a rule's text into tokens. Every character is accounted for, so it cannot fail.

use super::Span;
use crate::runtime::model::{Choice, choices, name};

choices! {
    /// A word that cannot be a name.
    Keyword {
        If: "IF", "Starts the conditions";
        Is: "IS", "Joins a variable to one of its sets";
        Not: "NOT", "Takes the complement";
        And: "AND", "Both must hold";
        Or: "OR", "Either may hold";
        Then: "THEN", "Starts the conclusion";
        With: "WITH", "Gives the rule a weight from 0 to 1";
    }
}

impl Keyword {
    pub fn find(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|keyword| keyword.caption().eq_ignore_ascii_case(word))
    }
}

impl std::fmt::Display for Keyword {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.caption())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword(Keyword),
    /// A legal name.
    Word,
    /// Something that starts like a number.
    Number,
    Open,
    Close,
    Comma,
    /// Characters that mean nothing in a rule.
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Where the token is in the rule's text.
    pub span: Span,
}

/// The tokens of `text`, without the white space between them.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let first = rest.chars().next()?;
        let run = |goes_on: fn(char) -> bool| {
            let tail = &rest[first.len_utf8()..];
            first.len_utf8() + tail.find(|c| !goes_on(c)).unwrap_or(tail.len())
        };
        let (kind, length) = match first {
            '(' => (TokenKind::Open, 1),
            ')' => (TokenKind::Close, 1),
            ',' => (TokenKind::Comma, 1),
            '0'..='9' | '.' | '-' | '+' => {
                (TokenKind::Number, run(|c| name::continues(c) || matches!(c, '.' | ',' | '-' | '+')))
            }
            _ if name::starts(first) => {
                let length = run(name::continues);
                (Keyword::find(&rest[..length]).map_or(TokenKind::Word, TokenKind::Keyword), length)
            }
            _ => (TokenKind::Stray, run(|c| !(c.is_whitespace() || name::continues(c) || "(),".contains(c)))),
        };
        at = start + length;
        Some(Token { kind, span: Span { start, end: at } })
    })
}
