//! Bytes to model and back. Nothing here touches the disk.

pub mod comments;
pub mod import;
pub mod infix;
pub mod json;
pub mod names;
pub mod text;

use std::fmt;

use crate::runtime::model::{Diagnostic, System, limits};

/// A system as it was read, with what the reader has to say about the file.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What the file holds.
    pub system: System,
    /// For an imported file, the import report: all that was assumed, renamed or changed.
    pub remarks: Vec<Diagnostic>,
    /// The kind of file that the system came from.
    pub format: Format,
}

/// A kind of file that holds a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Fis,
    Fcl,
    Fll,
}

impl Format {
    /// The format's name for people.
    pub fn caption(self) -> &'static str {
        match self {
            Self::Json => "JSON preset",
            Self::Fis => "MATLAB .fis",
            Self::Fcl => "IEC 61131-7 .fcl",
            Self::Fll => "FuzzyLite .fll",
        }
    }
}

/// Reads a system in any format, telling which by its content.
pub fn read(bytes: &[u8]) -> Result<Loaded, ReadError> {
    let text = decode(bytes)?;
    let format = import::detect(&text)?;
    let mut loaded = import::read(&text, format)?;
    comments::keep(&text, format, std::slice::from_mut(&mut loaded));
    within_limits(loaded)
}

/// One of the systems in a file.
#[derive(Clone, Debug)]
pub struct NamedSystem {
    /// The function block's name as written, which may be empty or the same as another's.
    pub name: String,
    /// The system, with the import report of its own block.
    pub loaded: Loaded,
}

/// Reads every system in a file: one for each function block of an `.fcl`, and otherwise just one.
pub fn read_all(bytes: &[u8]) -> Result<Vec<NamedSystem>, ReadError> {
    let text = decode(bytes)?;
    let format = import::detect(&text)?;
    let mut systems = match format {
        Format::Fcl => import::read_function_blocks(&text)?,
        _ => vec![import::read(&text, format)?],
    };
    comments::keep(&text, format, &mut systems);
    let named = |loaded: Loaded| NamedSystem { name: loaded.system.about.label.clone(), loaded };
    systems.into_iter().map(|loaded| within_limits(loaded).map(named)).collect()
}

fn within_limits(loaded: Loaded) -> Result<Loaded, ReadError> {
    match loaded.system.excess() {
        Some(excess) => Err(ReadError::new(Location::Whole, excess)),
        None => Ok(loaded),
    }
}

/// The text of a file that is neither empty nor too large.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    check_size(bytes)?;
    let text = text::decode(bytes);
    if text.trim().is_empty() {
        Err(ReadError::new(Location::Whole, "the file is empty"))
    } else {
        Ok(text.into_owned())
    }
}

/// Refuses a file that is too large to be held in memory whole.
pub fn check_size(bytes: &[u8]) -> Result<(), ReadError> {
    let message = || format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
    if bytes.len() > limits::FILE_BYTES { Err(ReadError::new(Location::Whole, message())) } else { Ok(()) }
}

impl System {
    /// Reads a system from the contents of a JSON preset, or of a `.fis`, `.fcl` or `.fll` file.
    ///
    /// # Errors
    /// Fails if the bytes are not a system at all. Faulty rules and shapes are no error here: they
    /// become [`Engine::diagnostics`](crate::Engine::diagnostics).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        read(bytes).map(|loaded| loaded.system)
    }

    /// Reads a system from a file's contents, with what the reader has to say about them: the import
    /// report of a `.fis`, `.fcl` or `.fll`, or slips in a preset's editor data. A warning among them
    /// means that results may differ from those of the file's own tool.
    ///
    /// ```
    /// use fuzzyforge::System;
    ///
    /// let (_system, remarks) = System::from_bytes_with_remarks(&std::fs::read("tests/samples/import/kiln.fcl")?)?;
    /// for remark in &remarks {
    ///     println!("{}, line {:?}: {remark}", remark.severity(), remark.line());
    /// }
    /// # assert!(!remarks.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the bytes are not a system at all.
    pub fn from_bytes_with_remarks(bytes: &[u8]) -> Result<(Self, Vec<Diagnostic>), ReadError> {
        read(bytes).map(|loaded| (loaded.system, loaded.remarks))
    }

    /// The system as a JSON preset.
    pub fn to_json(&self) -> String {
        json::write(self)
    }
}

/// Why some bytes could not be read. `Display` gives the place and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{location}{message}")]
pub struct ReadError {
    /// Where in the file the fault is.
    pub(crate) location: Location,
    /// The cause, and the fix where there is one.
    #[doc(hidden)]
    pub message: String,
}

impl ReadError {
    /// The line that could not be read, counted from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        match self.location {
            Location::Line(line) | Location::LineColumn(line, _) => Some(line),
            Location::Whole | Location::Path(_) => None,
        }
    }

    #[doc(hidden)]
    pub fn new(location: Location, message: impl Into<String>) -> Self {
        Self { location, message: message.into() }
    }
}

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Whole,
    Line(usize),
    LineColumn(usize, usize),
    /// A JSON path such as `Inputs[0].Range`.
    Path(String),
}

/// Writes the place as the start of a message.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}: "),
            Self::LineColumn(line, column) => write!(f, "line {line}, column {column}: "),
            Self::Path(path) if !path.is_empty() => write!(f, "{path}: "),
            Self::Whole | Self::Path(_) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::Place;

    const KILN: &str = include_str!("../../../tests/samples/import/kiln.fcl");

    #[test]
    fn every_function_block_is_read_with_its_own_name_and_remarks() {
        let second = "FUNCTION_BLOCK vent\nVAR_INPUT a : REAL; END_VAR\nFUZZIFY b END_FUZZIFY\nEND_FUNCTION_BLOCK";
        let text = format!("{KILN}{second}");
        let [kiln, vent] = &read_all(text.as_bytes()).unwrap()[..] else { panic!("expected two systems") };
        let alone = read(KILN.as_bytes()).unwrap();
        assert_eq!((&kiln.loaded.system, &kiln.loaded.remarks), (&alone.system, &alone.remarks));
        assert_eq!((&*vent.name, vent.loaded.system.inputs.len()), ("vent", 2));
        let undeclared = vent.loaded.remarks.iter().find(|remark| remark.message.contains("not declared"));
        assert_eq!(undeclared.unwrap().place, Place::Line(KILN.lines().count() + 3));

        let first = read(text.as_bytes()).unwrap();
        assert!(first.remarks.iter().any(|remark| remark.message.contains("only the first function block")));
        let refusal = read_all(KILN.repeat(101).as_bytes()).unwrap_err();
        assert!(refusal.message.contains("limit of 100"), "{refusal}");
    }
}
