//! An export that a system or a project remembers, so that a game's copy can be kept current.

use std::path::PathBuf;

use super::Extras;

/// The most exports that one file may remember.
pub const MAX_EXPORTS: usize = 32;

/// Where an export goes, and the options that it was made with. Its extension gives the format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RememberedExport {
    /// The export's path. In a file it is relative to that file's folder.
    pub path: PathBuf,
    /// For C, whether numbers have single precision.
    pub is_float: bool,
    /// For C, the points on each axis of a table.
    pub table: Option<usize>,
    /// For code, whether it comes with test rows.
    pub has_test_rows: bool,
    /// Whether FCL is in fuzzylite's dialect.
    pub is_for_fuzzylite: bool,
    /// Whether each save writes the export again.
    pub on_save: bool,
    /// Unknown keys, kept so that saving loses nothing.
    pub extras: Extras,
}
