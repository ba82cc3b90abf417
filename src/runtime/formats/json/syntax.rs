//! Text to a JSON value. Comments and trailing commas are allowed; a repeated key is not, because
//! one of its values would be lost.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::runtime::formats::{Location, ReadError};
use crate::runtime::model::{limits, name};

/// The most values in a file. Each takes far more memory than its text, so the file's size is no bound.
const MAX_VALUES: usize = 1_000_000;

/// The keys of the object in a file, if it holds one. They tell what kind of file it is.
pub fn top_level_keys(bytes: &[u8]) -> Vec<String> {
    match crate::runtime::formats::decode(bytes).and_then(|text| parse(&text)) {
        Ok(Value::Object(map)) => map.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}

/// The value that the text holds.
pub fn parse(text: &str) -> Result<Value, ReadError> {
    // Comments become spaces, which keeps lines and columns. If that fails, the parser says why.
    let mut plain = text.to_owned();
    if json_strip_comments::strip(&mut plain).is_err() {
        text.clone_into(&mut plain);
    }
    // A block comment's line feeds became spaces too, so put them back.
    let plain: Vec<u8> =
        plain.bytes().zip(text.bytes()).map(|(new, old)| if old == b'\n' { old } else { new }).collect();
    let mut deserializer = serde_json::Deserializer::from_slice(&plain);
    let value = Builder { values: &Cell::new(0), words: &Cell::new(0) }.deserialize(&mut deserializer);
    value.and_then(|value| deserializer.end().map(|()| value)).map_err(|error| explain(&error, text))
}

fn explain(error: &serde_json::Error, text: &str) -> ReadError {
    let whole = error.to_string();
    let cause = whole.rsplit_once(" at line ").map_or(whole.as_str(), |(cause, _)| cause);
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or("");
    let column = line.char_indices().take_while(|(at, _)| *at < error.column()).count().max(1);
    let message = if error.is_eof() {
        "the JSON ends too early; the file may be cut short, or lack a closing bracket".to_owned()
    } else if cause.starts_with("recursion limit") {
        "lists and objects nest deeper than the recursion limit of 127".to_owned()
    } else if error.is_data() {
        cause.to_owned()
    } else {
        let near: String = line.chars().skip(column.saturating_sub(20)).take(40).collect();
        format!("not valid JSON ({cause}) near {}", name::quoted(near.trim()))
    };
    ReadError::new(Location::LineColumn(error.line(), column), message)
}

/// Builds a value, counting all that have been built and the words in their strings.
#[derive(Clone, Copy)]
struct Builder<'a> {
    values: &'a Cell<usize>,
    words: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.values.update(|count| count + 1);
        if self.values.get() > MAX_VALUES {
            return Err(de::Error::custom(format!("the file holds more than the limit of {MAX_VALUES} values")));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),+) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        })+
    };
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.words.update(|count| count + limits::words(text));
        if self.words.get() > limits::WORDS { Err(E::custom(limits::too_many_words())) } else { Ok(text.into()) }
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            if map.contains_key(&key) {
                return Err(de::Error::custom(format!("duplicate key {}; remove one of the two", name::quoted(&key))));
            }
            map.insert(key, access.next_value_seed(self)?);
        }
        Ok(Value::Object(map))
    }
}
