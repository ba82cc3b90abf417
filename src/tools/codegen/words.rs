//! An author's words, made safe to stand in source code.

use std::collections::HashMap;

/// The length that names are cut to, since each use repeats them.
const MAX_LENGTH: usize = 48;

/// Hands out identifiers, never the same one twice.
#[derive(Clone, Default)]
pub struct Names {
    /// Each name that is taken, with the last number tried after it.
    taken: HashMap<String, usize>,
}

impl Names {
    /// `wanted`, numbered if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }

    /// Marks a name as taken, whether or not it was already.
    pub fn reserve(&mut self, name: &str) {
        self.taken.entry(name.to_owned()).or_insert(1);
    }
}

/// A name as lower-case words with `_` between. Callers add a word, so that it is no keyword.
///
/// A run of capitals is one word, so `NB` is `nb` and `PIDGain` is `pid_gain`.
pub fn snake(name: &str) -> String {
    let (mut spaced, mut before) = (String::new(), ' ');
    let mut chars = name.chars().take(MAX_LENGTH).peekable();
    while let Some(c) = chars.next() {
        let ends_run = before.is_ascii_uppercase() && chars.peek().is_some_and(char::is_ascii_lowercase);
        if c.is_ascii_uppercase() && (before.is_ascii_lowercase() || ends_run) {
            spaced.push('_');
        }
        spaced.push(c.to_ascii_lowercase());
        before = c;
    }
    identifier(&spaced)
}

/// A name in snake case with each word capitalised, and no `_` unless a digit follows a digit.
pub fn pascal(snake: &str) -> String {
    let mut joined = String::new();
    for word in snake.split('_').filter(|word| !word.is_empty()) {
        let is_digit = |c: char| c.is_ascii_digit();
        if joined.ends_with(is_digit) && word.starts_with(is_digit) {
            joined.push('_');
        }
        joined += &(word[..1].to_ascii_uppercase() + &word[1..]);
    }
    joined
}

/// A name in snake case as camel case.
pub fn camel(snake: &str) -> String {
    let pascal = pascal(snake);
    pascal[..1].to_ascii_lowercase() + &pascal[1..]
}

/// ASCII letters, digits and single `_`, starting with a letter. Other scripts become code points.
pub fn identifier(text: &str) -> String {
    let spell = |c: char| if c.is_ascii() { c.to_string() } else { format!("u{:04x}", u32::from(c)) };
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(|word| word.chars().map(spell).collect()).collect();
    if words.first().is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
        words.insert(0, "fuzzy".into());
    }
    words.join("_")
}

fn steers_text(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text as a string literal of C#, GDScript or Python.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c != ' ' && (steers_text(c) || c.is_control() || c.is_whitespace()) => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Text that stays within a comment of one line, and reads as it is stored.
pub fn comment(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        // Two question marks start a trigraph, and the reader may wrap the file in a block comment.
        if matches!((safe.chars().next_back(), c), (Some('?'), '?') | (Some('*'), '/' | ')') | (Some('/' | '('), '*')) {
            safe.push(' ');
        }
        safe.push(if steers_text(c) || c.is_control() || c.is_whitespace() { ' ' } else { c });
    }
    let safe = safe.trim();
    // A checker of Python or JavaScript would take these as orders.
    if ["type:", "mypy:", "ruff:", "noqa", "@ts-"].iter().any(|order| safe.starts_with(order)) {
        return comment(&format!("Note: {safe}"));
    }
    // In C, a backslash would join the next line to the comment.
    if safe.ends_with('\\') { format!("{safe}.") } else { safe.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_distinct_identifiers() {
        assert_eq!(["AimError", "a__b_", "Größe"].map(snake), ["aim_error", "a_b", "gru00f6u00dfe"]);
        assert_eq!(["NB", "PIDGain", "dE", "VERY NB", "x1Y"].map(snake), ["nb", "pid_gain", "d_e", "very_nb", "x1y"]);
        assert_eq!(["My brain.v2", "3d", "*/"].map(identifier), ["My_brain_v2", "fuzzy_3d", "fuzzy"]);
        let mut names = Names::default();
        assert_eq!(["a", "a_2", "a", "a_3"].map(|name| names.claim(name)), ["a", "a_2", "a_3", "a_3_2"]);
    }

    #[test]
    fn comments_cannot_end_early_or_run_on() {
        assert_eq!(comment("a\r\nb\u{202e}c /*/ ???/ 20 °C \\ "), "a  b c / * / ? ? ?/ 20 °C \\.");
    }
}
