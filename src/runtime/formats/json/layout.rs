//! Building JSON objects, and printing them so that a small edit makes a small diff.

use serde_json::{Map, Value};

use super::preview;
use crate::runtime::model::{Choice, Extras, Range, name};

/// An object whose keys stay in the order in which they are put.
#[derive(Default)]
pub struct Object(Map<String, Value>);

impl Object {
    pub fn put(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.put(key, value),
            None => self,
        }
    }

    pub fn number(self, key: &str, value: f64) -> Self {
        self.put(key, number(value))
    }

    pub fn choice(self, key: &str, choice: Option<impl Choice>) -> Self {
        self.maybe(key, choice.map(Choice::key))
    }

    /// Puts text, unless it is empty.
    pub fn text(self, key: &str, text: &str) -> Self {
        self.maybe(key, Some(text).filter(|text| !text.is_empty()))
    }

    /// Puts a list, unless it is empty.
    pub fn list(self, key: &str, items: Vec<Value>) -> Self {
        self.maybe(key, Some(items).filter(|items| !items.is_empty()))
    }

    /// Puts `Min` and `Max`.
    pub fn range(self, range: Range) -> Self {
        self.number("Min", range.min).number("Max", range.max)
    }

    /// Adds unknown keys, except any that an edit has since given a meaning.
    pub fn extras(mut self, extras: &Extras) -> Self {
        let known = self.0.len();
        for (key, value) in extras {
            if !self.0.keys().take(known).any(|taken| name::same_key(taken, key)) {
                self.0.insert(key.clone(), value.clone());
            }
        }
        self
    }

    /// Adds the keys of another object.
    pub fn merge(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn non_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.0)
    }
}

/// A number that reads back to the last bit, and has no ".0" if it is whole.
pub fn number(value: f64) -> Value {
    let whole = value as i64;
    if (whole as f64).to_bits() == value.to_bits() && value.abs() < 1e15 { whole.into() } else { value.into() }
}

/// The value as text. Where lines break depends on depth alone, so a set or a rule is one line
/// however its numbers change.
pub fn print(value: &Value) -> String {
    let mut text = String::new();
    print_at(value, 0, 0, &mut text);
    text + "\n"
}

/// Prints a value whose lines are indented `indent` times. A design's preview is laid out as a file of its own would
/// be, so its `depth` starts again.
fn print_at(value: &Value, depth: usize, indent: usize, text: &mut String) {
    let (items, [open, close], broken): (Vec<(Option<&String>, &Value)>, _, _) = match value {
        Value::Array(items) => (items.iter().map(|item| (None, item)).collect(), ['[', ']'], depth <= 3),
        Value::Object(map) => (map.iter().map(|(key, item)| (Some(key), item)).collect(), ['{', '}'], depth <= 2),
        scalar => return text.push_str(&scalar.to_string()),
    };
    let gap = |indent: usize, padded: bool| match (broken, padded) {
        (true, _) => format!("\n{}", "  ".repeat(indent)),
        (false, true) => " ".into(),
        (false, false) => String::new(),
    };
    text.push(open);
    for (index, (key, item)) in items.iter().enumerate() {
        if index > 0 {
            text.push(',');
        }
        text.push_str(&gap(indent + 1, index > 0 || key.is_some()));
        if let Some(key) = key {
            text.push_str(&format!("{}: ", Value::from(key.as_str())));
        }
        let is_preview = indent == 1 && key.is_some_and(|key| key == preview::KEY);
        print_at(item, if is_preview { 0 } else { depth + 1 }, indent + 1, text);
    }
    if !items.is_empty() {
        text.push_str(&gap(indent, value.is_object()));
    }
    text.push(close);
}
