//! Recursive descent over a rule's tokens, a function for each production.
//!
//! The parser never gives up. It notes each fault, skips to a token that it knows, and goes on, so
//! that a broken rule still has names to colour, check and rename.

use super::{Clause, Conclusion, Condition, Connective, Keyword, Name, Span, Statement, SyntaxError, Token, TokenKind};
use crate::runtime::model::{Choice, Code, Hedge, limits, name, number};

#[derive(Debug)]
pub struct Parsed {
    /// The syntax tree of as much of the rule as could be understood.
    pub statement: Statement,
    /// Every fault in the text.
    pub errors: Vec<SyntaxError>,
    /// WITH and its number.
    pub weight: Option<Span>,
}

/// The most errors that are reported in one rule.
const MAX_ERRORS: usize = 10;

/// How much of a rule some text is meant to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Rule,
    Condition,
}

pub fn parse(text: &str, form: Form) -> Parsed {
    let mut parser = Parser { text, tokens: Vec::new(), at: 0, depth: 0, errors: Vec::new() };
    if text.len() > limits::TEXT_BYTES {
        parser.error(Span::default(), format!("a rule may be at most {} bytes long", limits::TEXT_BYTES));
    } else {
        parser.tokens = super::tokens(text).collect();
    }
    if form == Form::Rule { parser.rule() } else { parser.lone_condition() }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    errors: Vec<SyntaxError>,
}

impl Parser<'_> {
    fn rule(mut self) -> Parsed {
        if self.tokens.is_empty() {
            self.error(Span::default(), "the rule is empty; write IF input IS set THEN output IS set");
        }
        self.expect(Keyword::If, "a rule starts with IF");
        let condition = self.condition();
        let mut conclusions = Vec::new();
        if self.expect(Keyword::Then, "expected THEN and a conclusion") || self.peek().is_some() {
            conclusions = self.conclusions();
        }
        let (weight, span) = self.weight();
        self.end("rule");
        // There may be very many rules, each with far fewer parts than a list first makes room for.
        conclusions.shrink_to_fit();
        Parsed { statement: Statement { condition, conclusions, weight }, errors: self.errors, weight: span }
    }

    fn lone_condition(mut self) -> Parsed {
        if self.tokens.is_empty() {
            self.error(Span::default(), "the condition is empty; write input IS set");
        }
        self.at += usize::from(self.peek() == Some(TokenKind::Keyword(Keyword::If)));
        let condition = self.condition();
        self.end("condition");
        Parsed {
            statement: Statement { condition, conclusions: Vec::new(), weight: 1.0 },
            errors: self.errors,
            weight: None,
        }
    }

    /// Reports whatever is left of the text, which should have ended with the `noun`.
    fn end(&mut self, noun: &str) {
        if let (Some(first), Some(last)) = (self.tokens.get(self.at), self.tokens.last()) {
            let rest = first.span.to(last.span);
            let fixed = rest.replace(self.text, "").trim_end().to_owned();
            let message = format!("{} follows the end of the {noun}", name::quoted(rest.of(self.text)));
            self.report(rest, Code::Syntax, message, vec![("Remove it".into(), fixed)]);
        }
    }

    fn condition(&mut self) -> Condition {
        let mut parts = Vec::new();
        let mut joints: Vec<(Connective, Span)> = Vec::new();
        loop {
            let start = self.here();
            parts.push((self.operand(), start.to(self.previous())));
            while self.depth == 0 && self.peek() == Some(TokenKind::Close) {
                self.error(self.here(), "this bracket was never opened");
                self.at += 1;
            }
            let connective = match self.peek() {
                Some(TokenKind::Keyword(Keyword::And)) => Connective::And,
                Some(TokenKind::Keyword(Keyword::Or)) => Connective::Or,
                Some(TokenKind::Comma | TokenKind::Stray | TokenKind::Number) => {
                    self.expected("expected AND, OR or THEN");
                    self.at += 1;
                    if !self.at_operand() {
                        break;
                    }
                    continue;
                }
                _ if self.at_operand() && self.ahead(TokenKind::Keyword(Keyword::Then)) => {
                    self.expected("expected AND or OR");
                    continue;
                }
                _ => break,
            };
            joints.push((connective, self.here()));
            self.at += 1;
        }
        let connective = joints.first().map_or(Connective::And, |joint| joint.0);
        if let Some(&(_, span)) = joints.iter().find(|joint| joint.0 != connective) {
            self.mixed(span, &parts, &joints);
        }
        let mut parts: Vec<Condition> = parts.into_iter().map(|part| part.0).collect();
        parts.shrink_to_fit();
        Condition::joined(connective, parts)
    }

    /// Reports unbracketed AND and OR, and offers both readings, since tools disagree on the meaning.
    fn mixed(&mut self, span: Span, parts: &[(Condition, Span)], joints: &[(Connective, Span)]) {
        let bracketed = |first: Connective| {
            let binds = |joint: Option<usize>| joint.and_then(|j| joints.get(j)).is_some_and(|j| j.0 == first);
            let mut text = self.text.to_owned();
            for (index, (_, span)) in parts.iter().enumerate().rev() {
                match (binds(index.checked_sub(1)), binds(Some(index))) {
                    (true, false) => text.insert(span.end, ')'),
                    (false, true) => text.insert(span.start, '('),
                    _ => {}
                }
            }
            (format!("Bracket {first} first"), text)
        };
        let whole = parts.len() == joints.len() + 1;
        let rewrites = if whole { vec![bracketed(Connective::And), bracketed(Connective::Or)] } else { Vec::new() };
        let message = "AND and OR are mixed; add brackets to say which comes first";
        self.report(span, Code::MixedConnectives, message.into(), rewrites);
    }

    fn operand(&mut self) -> Condition {
        let nothing = Condition::Joined(Connective::And, Vec::new());
        let hedge = self.outer_hedge();
        if hedge.is_none() && self.peek() != Some(TokenKind::Open) {
            return self.clause("a condition").map_or(nothing, Condition::Is);
        }
        let inner = self.nested(|parser| match hedge {
            Some(hedge) => Condition::Hedged(hedge, Box::new(parser.operand())),
            None => parser.bracketed(Self::condition),
        });
        inner.unwrap_or(nothing)
    }

    fn conclusions(&mut self) -> Vec<Conclusion> {
        let mut conclusions = Vec::new();
        loop {
            conclusions.extend(self.conclusion());
            match self.peek() {
                Some(TokenKind::Keyword(Keyword::And) | TokenKind::Comma) => self.at += 1,
                Some(TokenKind::Keyword(Keyword::Or)) => {
                    self.error(self.here(), "conclusions are joined by AND, not OR");
                    self.at += 1;
                }
                Some(TokenKind::Word) if self.at_operand() => self.expected("expected AND"),
                _ => return conclusions,
            }
        }
    }

    fn conclusion(&mut self) -> Option<Conclusion> {
        let start = self.here();
        let hedge = self.outer_hedge();
        if self.peek() != Some(TokenKind::Open) {
            if hedge.is_some() {
                self.error(start, "in a conclusion, put NOT after IS");
            }
            return self.clause("a conclusion").map(Conclusion::from);
        }
        let mut conclusion = self.nested(|parser| parser.bracketed(Self::conclusion))??;
        conclusion.strength_hedges.splice(0..0, hedge);
        Some(conclusion)
    }

    fn clause(&mut self, what: &str) -> Option<Clause> {
        while let Some(TokenKind::Stray | TokenKind::Number) = self.peek() {
            self.expected(&format!("expected {what}"));
            self.at += 1;
        }
        let variable = match self.peek() {
            Some(TokenKind::Word) => self.name(),
            found => {
                self.expected(&format!("expected {what}"));
                if found != Some(TokenKind::Keyword(Keyword::Is)) {
                    return None;
                }
                Name::default()
            }
        };
        if !self.expect(Keyword::Is, "expected IS") && self.peek() == Some(TokenKind::Stray) {
            self.at += 1;
        }
        let mut hedges = Vec::new();
        while let Some(hedge) = self.inner_hedge() {
            if hedges.len() < limits::NESTING {
                hedges.push(hedge);
            } else {
                self.error(self.previous(), format!("hedges may nest at most {} deep", limits::NESTING));
            }
        }
        let set = if self.peek() == Some(TokenKind::Word) {
            self.name()
        } else {
            self.expected("expected the name of a set");
            self.at += usize::from(matches!(self.peek(), Some(TokenKind::Number | TokenKind::Stray)));
            Name::default()
        };
        while self.peek() == Some(TokenKind::Word) && !self.at_operand() {
            self.unknown_word();
        }
        Some(Clause { variable, hedges, set })
    }

    /// Reports a word after a whole clause, and reads it as the keyword that it most likely misspells.
    fn unknown_word(&mut self) {
        let span = self.here();
        let word = span.of(self.text);
        let keywords = [Keyword::And, Keyword::Or, Keyword::Then, Keyword::With].map(Keyword::caption);
        match name::nearest(word, keywords).and_then(Keyword::find) {
            Some(keyword) => {
                self.misspelt(keyword);
                self.tokens[self.at].kind = TokenKind::Keyword(keyword);
            }
            None => {
                self.error(span, format!("{} is one word too many; names have no spaces", name::quoted(word)));
                self.at += 1;
            }
        }
    }

    fn weight(&mut self) -> (f64, Option<Span>) {
        let start = self.here();
        if self.peek() != Some(TokenKind::Keyword(Keyword::With)) {
            return (1.0, None);
        }
        self.at += 1;
        let span = self.here();
        let written = if self.peek().is_some() { span.of(self.text) } else { "" };
        self.at += usize::from(self.peek().is_some());
        let weight = number::parse(written).filter(|weight| (0.0..=1.0).contains(weight));
        if weight.is_none() {
            self.report(span, Code::BadWeight, "a weight is a number from 0 to 1".into(), Vec::new());
        } else if written.parse::<f64>().is_err() {
            let rewrite = ("Use a point".into(), span.replace(self.text, &written.replace(',', ".")));
            self.report(span, Code::BadWeight, "write the weight with a decimal point".into(), vec![rewrite]);
        }
        (weight.unwrap_or(1.0), Some(start.to(self.previous())))
    }

    /// Takes NOT before any operand, or a hedge before a bracket.
    fn outer_hedge(&mut self) -> Option<Hedge> {
        let hedge = self.hedge().filter(|&hedge| hedge == Hedge::Not || self.nth(1) == Some(TokenKind::Open))?;
        self.at += 1;
        Some(hedge)
    }

    /// Takes a hedge only when a set's name follows it, so that `Very` remains a legal name.
    fn inner_hedge(&mut self) -> Option<Hedge> {
        let next_is_name = matches!(self.nth(1), Some(TokenKind::Word | TokenKind::Keyword(Keyword::Not)));
        let hedge = self.hedge().filter(|&hedge| hedge == Hedge::Not || next_is_name)?;
        self.at += 1;
        Some(hedge)
    }

    fn hedge(&self) -> Option<Hedge> {
        Hedge::written(self.tokens.get(self.at)?.span.of(self.text))
    }

    fn bracketed<T>(&mut self, inside: fn(&mut Self) -> T) -> T {
        let open = self.here();
        self.at += 1;
        let inner = inside(self);
        if self.peek() == Some(TokenKind::Close) {
            self.at += 1;
        } else {
            self.error(open, "this bracket is never closed");
        }
        inner
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::NESTING {
            self.error(self.here(), format!("brackets may nest at most {} deep", limits::NESTING));
            self.at = self.tokens.len();
            return None;
        }
        self.depth += 1;
        let inner = inside(self);
        self.depth -= 1;
        Some(inner)
    }

    fn name(&mut self) -> Name {
        let span = self.here();
        self.at += 1;
        Name { text: span.of(self.text).to_owned(), span }
    }

    /// Takes `keyword` or a slip for it, and says whether either was there.
    fn expect(&mut self, keyword: Keyword, message: &str) -> bool {
        if self.peek() != Some(TokenKind::Keyword(keyword)) {
            let slip = self.peek() == Some(TokenKind::Word)
                && self.nth(1) == Some(TokenKind::Word)
                && name::nearest(self.here().of(self.text), [keyword.caption()]).is_some();
            if !slip {
                self.expected(message);
                return false;
            }
            self.misspelt(keyword);
        }
        self.at += 1;
        true
    }

    fn misspelt(&mut self, keyword: Keyword) {
        let span = self.here();
        let message = format!("{} is not a keyword; did you mean {keyword}?", name::quoted(span.of(self.text)));
        let rewrite = (format!("Use {keyword}"), span.replace(self.text, keyword.caption()));
        self.report(span, Code::Syntax, message, vec![rewrite]);
    }

    fn at_operand(&self) -> bool {
        match self.peek() {
            Some(TokenKind::Open | TokenKind::Keyword(Keyword::Not)) => true,
            Some(TokenKind::Word) => self.nth(1) == Some(TokenKind::Keyword(Keyword::Is)),
            _ => false,
        }
    }

    fn ahead(&self, kind: TokenKind) -> bool {
        self.tokens[self.at..].iter().rev().any(|token| token.kind == kind)
    }

    fn peek(&self) -> Option<TokenKind> {
        self.nth(0)
    }

    fn nth(&self, ahead: usize) -> Option<TokenKind> {
        self.tokens.get(self.at + ahead).map(|token| token.kind)
    }

    /// The next token's span, or the last one's at the end, so that there is something to mark.
    fn here(&self) -> Span {
        self.tokens.get(self.at).or(self.tokens.last()).map_or(Span::default(), |token| token.span)
    }

    fn previous(&self) -> Span {
        self.tokens[..self.at].last().map_or(Span::default(), |token| token.span)
    }

    fn expected(&mut self, message: &str) {
        let word = name::quoted(self.here().of(self.text));
        let place = if self.peek().is_some() { format!("but found {word}") } else { format!("after {word}") };
        self.error(self.here(), format!("{message}{} {place}", if self.peek().is_some() { "," } else { "" }));
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(span, Code::Syntax, message.into(), Vec::new());
    }

    fn report(&mut self, span: Span, code: Code, message: String, rewrites: Vec<(String, String)>) {
        // A second complaint about one token is only an echo of the first.
        if self.errors.len() < MAX_ERRORS && self.errors.iter().all(|error| error.span != span) {
            self.errors.push(SyntaxError { span, code, message, rewrites });
        }
    }
}
