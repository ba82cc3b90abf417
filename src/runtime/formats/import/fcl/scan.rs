//! FCL as words and statements. Semicolons are often missing, so a statement also ends where the
//! next one plainly starts.

use std::ops::Range;

use crate::runtime::formats::import::is_one_of;

const SYMBOLS: [char; 7] = [':', ';', '=', '(', ')', ',', '|'];
const HEADINGS: [&str; 6] = ["FUNCTION_BLOCK", "VAR_INPUT", "VAR_OUTPUT", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK"];
const ENDS: [&str; 5] = ["END_FUNCTION_BLOCK", "END_VAR", "END_FUZZIFY", "END_DEFUZZIFY", "END_RULEBLOCK"];
const SETTINGS: [&str; 9] = ["RANGE", "METHOD", "DEFAULT", "ACCU", "ACT", "AND", "OR", "LOCK", "ENABLED"];

/// The spans of the comments in FCL text. An unclosed comment does not count.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    // The last close of each kind tells at once whether an opening has one.
    let last_closes = ["*)", "*/"].map(|close| text.rfind(close));
    while let Some(start) = text[at..].find(['(', '/', '#']).map(|offset| at + offset) {
        let rest = &text[start..];
        let block = |kind: usize, close: &str| {
            last_closes[kind].filter(|&last| last >= start + 2)?;
            rest[2..].find(close).map(|length| length + 4)
        };
        let length = match rest.as_bytes() {
            [b'(', b'*', ..] => block(0, "*)"),
            [b'/', b'*', ..] => block(1, "*/"),
            [b'/', b'/', ..] | [b'#', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            _ => None,
        };
        found.extend(length.map(|length| start..start + length));
        at = start + length.unwrap_or(1);
    }
    found
}

/// The text with a space for each comment, and every line where it was.
pub fn without_comments(text: &str) -> String {
    let (mut plain, mut copied) = (String::with_capacity(text.len()), 0);
    for comment in comments(text) {
        plain.extend([&text[copied..comment.start], " "].into_iter().chain(text[comment.clone()].matches('\n')));
        copied = comment.end;
    }
    plain + &text[copied..]
}

/// A place in text that has no comments.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    rest: &'a str,
    /// The line of the word that was taken last.
    pub line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The next word or symbol.
    pub fn word(&mut self) -> Option<&'a str> {
        let start = self.rest.trim_start();
        start.chars().next()?;
        self.line += self.rest[..self.rest.len() - start.len()].matches('\n').count();
        let length = start.find(|c: char| c.is_whitespace() || SYMBOLS.contains(&c)).unwrap_or(start.len());
        let word;
        (word, self.rest) = start.split_at(length.max(1));
        Some(word)
    }

    pub fn peek(mut self) -> Option<&'a str> {
        self.word()
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        self.peek() == Some(symbol) && self.word().is_some()
    }

    /// Passes `:=`, or either half of it.
    pub fn assignment(&mut self) -> bool {
        self.take(":") | self.take("=")
    }

    /// The text up to the end of the statement, and whether a semicolon ended it.
    pub fn statement(&mut self) -> (&'a str, bool) {
        self.until(|_, _| false)
    }

    /// The text up to the end of the statement or of the line, whichever comes first.
    pub fn rest_of_line(&mut self) -> &'a str {
        self.until(|here, next| next > here).0
    }

    fn until(&mut self, stops: fn(usize, usize) -> bool) -> (&'a str, bool) {
        let start = self.rest;
        loop {
            let taken = &start[..start.len() - self.rest.len()];
            let mut ahead = *self;
            let Some(word) = ahead.word().filter(|_| !stops(self.line, ahead.line)) else {
                return (taken.trim(), false);
            };
            let starts_next = is_one_of(word, &HEADINGS)
                || is_one_of(word, &ENDS)
                || (is_one_of(word, &["TERM", "RULE"]) && ahead.names_something())
                || (is_one_of(word, &SETTINGS) && matches!(ahead.peek(), Some(":" | "=")));
            if starts_next {
                return (taken.trim(), false);
            }
            *self = ahead;
            if word == ";" {
                return (taken.trim(), true);
            }
        }
    }

    /// Whether a colon follows one word on, as it does after `TERM` and `RULE`.
    fn names_something(mut self) -> bool {
        [self.word(), self.word()].iter().any(|word| matches!(word, Some(":" | "=")))
    }
}

pub fn is_heading(word: &str) -> bool {
    is_one_of(word, &HEADINGS)
}
