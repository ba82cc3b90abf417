//! Where a document came from, and how its file stands now.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::files::{self, paths};
use fuzzyforge::internal::formats::Format;
use fuzzyforge::internal::presets::Preset;
use fuzzyforge::internal::project::Source;
use serde::{Deserialize, Serialize};

/// Where a document came from, and so where Save puts it.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A document that has never been saved, and goes by this name.
    New(String),
    /// A copy of a built-in file.
    Preset(&'static Preset),
    File(PathBuf),
    /// Another tool's file, which Save leaves alone.
    Imported(PathBuf, Format),
}

impl Origin {
    pub fn of_file(path: PathBuf, format: Format) -> Self {
        if format == Format::Json { Self::File(path) } else { Self::Imported(path, format) }
    }

    pub fn name(&self) -> String {
        match self {
            Self::New(name) => name.clone(),
            Self::Preset(preset) => preset.name.to_owned(),
            Self::File(path) | Self::Imported(path, _) => files::system_name(path),
        }
    }

    /// The file that the document was read from.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Imported(path, _) => Some(path),
            Self::New(_) | Self::Preset(_) => None,
        }
    }

    /// How a project or a scenario refers to a document of this origin.
    pub fn source(&self) -> Source {
        match self {
            Self::New(name) => Source::Unsaved(name.clone()),
            Self::Preset(preset) => Source::BuiltIn(preset.name.into()),
            Self::File(path) | Self::Imported(path, _) => Source::File(paths::normalized(path)),
        }
    }
}

/// Tells a file's contents from others. Recovery files hold it, so its definition may not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Fingerprint {
    length: usize,
    crc32: u32,
}

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self { length: bytes.len(), crc32: crc32fast::hash(bytes) }
    }
}

/// What another program has done to a document's file, which the user has yet to deal with.
#[derive(Clone, Debug, PartialEq)]
pub enum FileConflict {
    /// The file was changed while the document had unsaved work.
    Changed,
    /// The file is gone, or no longer holds this kind of document. The message says why.
    Unreadable(String),
}
