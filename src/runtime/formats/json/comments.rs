//! The comments in a JSON file, each with the value that it is about.

use std::ops::Range;

use crate::runtime::formats::comments::{append, words};
use crate::runtime::model::{System, name};

/// What a comment says, and where.
pub struct Comment {
    /// The way to the value whose line the comment ends, or else to the next value.
    path: Vec<Step>,
    text: String,
}

#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
}

/// The most steps in a comment's path. Real files nest less, and more would only cost memory.
const MAX_DEPTH: usize = 8;

/// The comments in `text`, which is valid JSON apart from them.
pub fn find(text: &str) -> Vec<Comment> {
    if !text.contains(['/', '#']) {
        return Vec::new();
    }
    let (mut found, mut waiting) = (Vec::new(), Vec::new());
    let (mut path, mut expects_key, mut at) = (Vec::<Step>::new(), false, 0);
    // This is the path to the outermost value that started on the present line.
    let mut on_line: Option<Vec<Step>> = None;
    while let Some(span) = token(text, at) {
        let piece = &text[span.clone()];
        at = span.end;
        match piece.as_bytes()[0] {
            b'\n' => on_line = None,
            b'/' | b'#' => match &on_line {
                Some(path) => found.push(Comment { path: path.clone(), text: words(piece) }),
                None => waiting.push(words(piece)),
            },
            b',' => match path.last_mut() {
                Some(Step::Index(index)) => *index += 1,
                _ => expects_key = true,
            },
            b':' => {}
            b']' | b'}' => {
                path.pop();
                expects_key = false;
                found.extend(waiting.drain(..).map(|text| Comment { path: shortened(&path), text }));
            }
            b'"' if std::mem::take(&mut expects_key) => {
                path.last_mut().into_iter().for_each(|step| *step = Step::Key(name::excerpt(piece.trim_matches('"'))));
            }
            first => {
                found.extend(waiting.drain(..).map(|text| Comment { path: shortened(&path), text }));
                if on_line.as_ref().is_none_or(|outermost| path.len() <= outermost.len()) {
                    on_line = Some(shortened(&path));
                }
                expects_key = first == b'{';
                path.extend(
                    expects_key.then(|| Step::Key(String::new())).or((first == b'[').then_some(Step::Index(0))),
                );
            }
        }
    }
    found.extend(waiting.into_iter().map(|text| Comment { path: Vec::new(), text }));
    found.retain(|comment| !comment.text.is_empty());
    found
}

fn shortened(path: &[Step]) -> Vec<Step> {
    path[..path.len().min(MAX_DEPTH)].to_vec()
}

/// The next string, comment, word, sign or line feed from `at` on.
fn token(text: &str, at: usize) -> Option<Range<usize>> {
    let start = at + text[at..].find(|c: char| c == '\n' || !c.is_whitespace())?;
    let rest = &text[start..];
    let length = match rest.as_bytes() {
        [b'"', ..] => string_length(rest),
        [b'/', b'*', ..] => rest[2..].find("*/").map(|inner| inner + 4),
        [b'/' | b'#', ..] => rest.find('\n'),
        [b'\n' | b',' | b':' | b'[' | b']' | b'{' | b'}', ..] => Some(1),
        _ => rest.find(|c: char| c.is_whitespace() || ",:[]{}/#\"".contains(c)),
    };
    Some(start..start + length.unwrap_or(rest.len()))
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

impl Comment {
    /// The comment's text, led by its place.
    pub fn to_note(&self) -> String {
        self.below(0)
    }

    /// The comment's text, led by what is left of its path past `depth` steps.
    fn below(&self, depth: usize) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Index(index) => format!("[{index}]"),
        };
        match self.path[depth..].iter().map(step).collect::<String>().trim_start_matches('.') {
            "" | "SchemaVersion" | "ProjectVersion" | "ScenarioVersion" => self.text.clone(),
            place => format!("{place}: {}", self.text),
        }
    }

    /// The index of the item that the comment is in, if its path has the key `list` at `depth`.
    fn item_of(&self, list: &str, depth: usize) -> Option<usize> {
        match self.path.get(depth..)? {
            [Step::Key(key), Step::Index(index), ..] if name::same_key(key, list) => Some(*index),
            _ => None,
        }
    }
}

/// Adds each of a preset's comments to the note of the variable, set or rule that it is about, or
/// else to the system's.
pub fn keep_as_notes(text: &str, system: &mut System) {
    let listed_rules: Vec<usize> = (0..system.rules.len()).filter(|&index| system.rules[index].enabled).collect();
    for comment in find(text) {
        let input = comment.item_of("Inputs", 0).and_then(|index| system.inputs.get_mut(index));
        let variable = input.or_else(|| system.outputs.get_mut(comment.item_of("Outputs", 0)?));
        let rule = comment.item_of("Rules", 0).and_then(|index| listed_rules.get(index));
        let (about, depth) = match (variable, rule) {
            (Some(variable), _) => match comment.item_of("Sets", 2).and_then(|index| variable.sets.get_mut(index)) {
                Some(set) => (&mut set.about, 4),
                None => (&mut variable.about, 2),
            },
            (_, Some(&rule)) => (&mut system.rules.make_mut()[rule].about, 2),
            _ => (&mut system.about, 0),
        };
        append(&mut about.note, &comment.below(depth));
    }
}
