//! Takes a JSON value apart, leniently, with errors that name the path.

use serde_json::Value;

use crate::runtime::formats::{Location, ReadError};
use crate::runtime::model::{Choice, Code, Diagnostic, Extras, Place, Range, name, number};

pub type Read<T> = Result<T, ReadError>;

/// A value and where it is.
#[derive(Clone)]
pub struct Node {
    /// The way to the value, such as `Inputs[0].Range`.
    pub path: String,
    pub value: Value,
}

impl Node {
    pub fn root(value: Value) -> Self {
        Self { path: String::new(), value }
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::new(Location::Path(self.path.clone()), message)
    }

    fn mismatch(&self, expected: &str) -> ReadError {
        let found = match &self.value {
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "an object".into(),
            Value::String(text) => name::quoted(text),
            other => other.to_string(),
        };
        self.error(format!("expected {expected}, but found {found}"))
    }

    /// A number, which may be in quotes.
    pub fn number(self) -> Read<f64> {
        let quoted = || self.value.as_str().and_then(|text| number::parse_in(text, number::Mark::Unknown).ok());
        self.value.as_f64().or_else(quoted).ok_or_else(|| self.mismatch("a finite number with a decimal point"))
    }

    /// A whole number within bounds.
    pub fn whole(self, bounds: std::ops::RangeInclusive<usize>) -> Read<usize> {
        let number = self.clone().number().ok().filter(|n| n.fract() == 0.0 && *n >= 0.0).map(|n| n as usize);
        let expected = || format!("a whole number from {} to {}", bounds.start(), bounds.end());
        number.filter(|number| bounds.contains(number)).ok_or_else(|| self.mismatch(&expected()))
    }

    pub fn text(self) -> Read<String> {
        match self.value {
            Value::String(text) => Ok(text),
            _ => Err(self.mismatch("text in quotes")),
        }
    }

    pub fn flag(self) -> Read<bool> {
        let quoted = || self.value.as_str()?.trim().to_ascii_lowercase().parse().ok();
        self.value.as_bool().or_else(quoted).ok_or_else(|| self.mismatch("true or false"))
    }

    pub fn choice<C: Choice>(self) -> Read<C> {
        let text = self.value.as_str().ok_or_else(|| self.mismatch(&name::list(C::keys(), "or")))?;
        let unknown = || self.error(format!("{} is not known; {}", name::quoted(text), name::hint(text, C::keys())));
        C::from_key(text).ok_or_else(unknown)
    }

    /// Refuses a long list before any time goes into its items.
    pub fn at_most(self, limit: usize, what: &str) -> Read<Self> {
        match self.value.as_array().map(Vec::len) {
            Some(count) if count > limit => {
                Err(self.error(format!("there are {count} {what}, and the limit is {limit}")))
            }
            _ => Ok(self),
        }
    }

    /// Reads each item of a list.
    pub fn each<T>(self, mut read: impl FnMut(Self) -> Read<T>) -> Read<Vec<T>> {
        let Value::Array(items) = self.value else {
            return Err(self.mismatch("a list in [ ]"));
        };
        let node = |(index, value)| Self { path: format!("{}[{index}]", self.path), value };
        items.into_iter().enumerate().map(node).map(&mut read).collect()
    }

    pub fn fields(self) -> Read<Fields> {
        match self.value {
            Value::Object(map) => Ok(Fields { path: self.path, left: map.into_iter().collect(), absent: Vec::new() }),
            _ => Err(self.mismatch("an object in { }")),
        }
    }
}

/// An object from which keys are taken one by one, ignoring case, spaces and underscores.
pub struct Fields {
    path: String,
    left: Extras,
    /// Keys that were asked for in vain, of which an unknown key may be a misspelling.
    absent: Vec<&'static str>,
}

impl Fields {
    /// Takes a key's value. `null` counts as absent.
    pub fn take(&mut self, key: &'static str) -> Read<Option<Node>> {
        let mut found: Extras = self.left.extract_if(.., |(written, _)| name::same_key(written, key)).collect();
        if let [(first, _), (second, _), ..] = found.as_slice() {
            let keys = format!("{} and {}", name::quoted(first), name::quoted(second));
            return Err(self.error(format!("duplicate key: {keys} mean the same; remove one of the two")));
        }
        let value = found.pop().map(|(_, value)| value).filter(|value| !value.is_null());
        if value.is_none() {
            self.absent.push(key);
        }
        Ok(value.map(|value| Node { path: self.path_to(key), value }))
    }

    /// Takes a key's value only if `read` understands it.
    pub fn take_if<T>(&mut self, key: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let index = self.left.iter().position(|(written, _)| name::same_key(written, key))?;
        read(&self.left[index].1).inspect(|_| drop(self.left.remove(index)))
    }

    /// Whether the key is there and not yet taken.
    pub fn has(&self, key: &str) -> bool {
        self.left.iter().any(|(written, _)| name::same_key(written, key))
    }

    /// Takes and reads a key that may be absent.
    pub fn optional<T>(&mut self, key: &'static str, read: impl FnOnce(Node) -> Read<T>) -> Read<Option<T>> {
        self.take(key)?.map(read).transpose()
    }

    /// Takes and reads a key that stands for the default when absent.
    pub fn or_default<T: Default>(&mut self, key: &'static str, read: impl FnOnce(Node) -> Read<T>) -> Read<T> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }

    /// Takes and reads a key that must be there.
    pub fn required<T>(&mut self, key: &'static str, read: impl FnOnce(Node) -> Read<T>) -> Read<T> {
        self.optional(key, read)?.ok_or_else(|| {
            self.error(match name::nearest(key, self.left.iter().map(|(key, _)| key.as_str())) {
                Some(slip) => format!("\"{key}\" is missing; is {} a slip for it?", name::quoted(slip)),
                None => format!("\"{key}\" is missing"),
            })
        })
    }

    /// Takes `Min` and `Max`.
    pub fn range(&mut self) -> Read<Range> {
        Ok(Range::new(self.required("Min", Node::number)?, self.required("Max", Node::number)?))
    }

    /// The keys that nobody took, of an object whose slips [`stray_keys`](crate::runtime::model::stray_keys) finds.
    pub fn into_extras(self) -> Extras {
        self.left
    }

    /// The keys that nobody took, with a warning for each that looks like a slip.
    pub fn finish(self, remarks: &mut Vec<Diagnostic>) -> Extras {
        for (key, _) in &self.left {
            if let Some(meant) = name::nearest(key, self.absent.iter().copied()) {
                let message =
                    format!("{} is not known and has no effect; did you mean \"{meant}\"?", self.path_to(key));
                remarks.push(Diagnostic::warning(Code::UnknownKey, Place::System, message));
            }
        }
        self.left
    }

    /// Fails on a key that nobody took, for a file in which a misspelt key would change the result.
    pub fn refuse_rest(self) -> Read<()> {
        let absent = self.absent.clone();
        let Some((key, node)) = self.rest().into_iter().next() else { return Ok(()) };
        let fix = name::nearest(&key, absent).map_or("remove it".into(), |meant| format!("did you mean \"{meant}\"?"));
        Err(node.error(format!("this key is not known; {fix}")))
    }

    /// The keys that nobody took, each with its value.
    pub fn rest(mut self) -> Vec<(String, Node)> {
        let left = std::mem::take(&mut self.left);
        left.into_iter().map(|(key, value)| (key.clone(), Node { path: self.path_to(&key), value })).collect()
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::new(Location::Path(self.path.clone()), message)
    }

    fn path_to(&self, key: &str) -> String {
        let key = name::excerpt(key);
        if self.path.is_empty() { key } else { format!("{}.{key}", self.path) }
    }
}
