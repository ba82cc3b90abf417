//! How a project or a scenario refers to a system.

use std::path::{MAIN_SEPARATOR, PathBuf};

use crate::runtime::formats::json::fields::{Node, Read};

const BUILT_IN: &str = "built-in:";
const UNSAVED: &str = "unsaved:";

/// Where a system, or a project, is to be found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file, whose path as written is absolute or relative to the file that names it.
    File(PathBuf),
    /// A preset that is compiled into the program under this name.
    BuiltIn(String),
    /// A document that is open in the editor under this name, with no file yet. Only recovery files name one.
    Unsaved(String),
}

impl Source {
    /// The name that the system goes by, which for a file is its stem.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Self::BuiltIn(name) | Self::Unsaved(name) => name.clone(),
        }
    }

    /// Reads an item of `Systems`. A path may use either kind of slash.
    pub fn read(node: Node) -> Read<Self> {
        let text = node.clone().text()?;
        let text = text.trim();
        if text.is_empty() {
            return Err(node.error("this is empty; write a file's path"));
        }
        let built_in = text.strip_prefix(BUILT_IN).map(|name| Self::BuiltIn(name.into()));
        let unsaved = text.strip_prefix(UNSAVED).map(|name| Self::Unsaved(name.into()));
        Ok(built_in.or(unsaved).unwrap_or_else(|| Self::File(text.replace('\\', "/").into())))
    }
}

/// Writes the source as an item of `Systems`.
impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(path) => f.write_str(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/")),
            Self::BuiltIn(name) => write!(f, "{BUILT_IN}{name}"),
            Self::Unsaved(name) => write!(f, "{UNSAVED}{name}"),
        }
    }
}
