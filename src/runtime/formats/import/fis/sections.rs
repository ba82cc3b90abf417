//! The lines of a `.fis`: comments, headings and `Key=value`.

use crate::runtime::formats::import::keys::Entry;
use crate::runtime::formats::import::{Read, refusal};
use crate::runtime::model::{Side, name};

const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    System,
    /// A variable's section, with its number counted from 1.
    Variable(Side, usize),
    Rules,
}

impl Section {
    /// The section that this line is the heading of.
    pub fn headed(line: &str) -> Option<Self> {
        let heading = line.strip_prefix('[')?.split_once(']')?.0.trim().to_ascii_lowercase();
        let variable = |side: Side| Some(Self::Variable(side, heading.strip_prefix(side.noun())?.trim().parse().ok()?));
        match heading.as_str() {
            "system" => Some(Self::System),
            "rules" => Some(Self::Rules),
            _ => Side::BOTH.into_iter().find_map(variable),
        }
    }
}

impl<'a> Entry<'a> {
    pub fn of(content: &'a str, line: usize) -> Read<Self> {
        let fault = || refusal(line, format!("expected Key=value or a section, but found {}", name::quoted(content)));
        let (key, value) = content.split_once('=').ok_or_else(fault)?;
        Ok(Self { key: key.trim(), value: unquoted(value.trim_end_matches(';')), line })
    }

    pub fn is(self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// The value as a string, in which MATLAB doubles an apostrophe.
    pub fn text(self) -> String {
        self.value.replace("''", "'")
    }

    /// Says that a declared count is wrong.
    pub fn mismatch(self, found: usize) -> String {
        format!("{} is {}, but the file has {found}", self.key, name::excerpt(self.value))
    }
}

pub fn unquoted(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)).unwrap_or(text)
}

/// The lines that say something, with their numbers and without their comments.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(|line| uncommented(line).trim())).filter(|(_, content)| !content.is_empty())
}

/// A line up to its comment, which `%` or `#` starts except in a name or a formula.
pub fn uncommented(line: &str) -> &str {
    let (mut quoted, mut bracketed) = (false, false);
    let comment = line.char_indices().find(|&(_, c)| {
        match c {
            '\'' => quoted = !quoted,
            '[' | ']' if !quoted => bracketed = c == '[',
            _ => {}
        }
        matches!(c, '%' | '#') && !quoted && !bracketed
    });
    comment.map_or(line, |(at, _)| &line[..at])
}
