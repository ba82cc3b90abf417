//! A table that the user has given the editor, whatever it is then used for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fuzzyforge::internal::data::{ReadOptions, TableFile, Variables};
use fuzzyforge::internal::files;
use fuzzyforge::internal::identify::LogColumns;
use serde::{Deserialize, Serialize};

/// The most pasted text that is kept in the settings and in a recovery file.
pub const MAX_KEPT_BYTES: usize = 1 << 20;

/// Where a table comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TableOrigin {
    Path(PathBuf),
    /// The text of cells from the clipboard.
    Pasted(Arc<str>),
}

/// All that the user has chosen about a table, which is enough to load it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct TableSource {
    /// The table's file, or its cells.
    #[serde(flatten)]
    pub origin: TableOrigin,
    /// The sheet, the decimal mark, the chosen columns and the time between rows.
    #[serde(flatten)]
    pub options: ReadOptions,
    /// Whether each result is also given as its strongest set.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_words: bool,
}

/// A table whose file has been read and unpacked. It is cheap to copy.
#[derive(Clone)]
pub struct OpenTable {
    /// Where the table comes from, and how it is read.
    pub source: TableSource,
    /// The contents, kept so that they can be read again with other options.
    pub file: Arc<TableFile>,
}

impl TableSource {
    /// A table about which nothing is chosen yet.
    pub fn of(origin: TableOrigin) -> Self {
        Self { origin, options: ReadOptions::default(), in_words: false }
    }

    /// The table's file, unless it was pasted.
    pub fn path(&self) -> Option<&Path> {
        if let TableOrigin::Path(path) = &self.origin { Some(path) } else { None }
    }

    /// What to call the table on screen.
    pub fn caption(&self) -> String {
        self.path().map_or("Pasted cells".into(), |path| path.file_name().unwrap_or_default().to_string_lossy().into())
    }

    /// The name for a system or a file that is made from the table.
    pub fn stem(&self) -> String {
        self.path().map_or("Pasted".into(), files::system_name)
    }

    /// Whether the source can be written in the settings, which a path that is no Unicode and a huge paste cannot.
    pub fn is_storable(&self) -> bool {
        match &self.origin {
            TableOrigin::Path(path) => path.to_str().is_some(),
            TableOrigin::Pasted(text) => text.len() <= MAX_KEPT_BYTES,
        }
    }
}

impl OpenTable {
    /// The name of the workbook's sheet that is read for some variables, unless the user must choose one.
    pub fn sheet_for(&self, variables: &Variables) -> Option<String> {
        self.file.sheet_for(variables, &self.source.options).ok()?.name.clone()
    }

    /// The table with its sheet stated, so that another use of it reads the same one.
    pub fn on_sheet(&self, sheet: Option<String>) -> Self {
        let mut table = self.clone();
        table.source.options.sheet = sheet;
        table
    }

    /// The first rows of each sheet.
    pub fn sample(&self) -> TableFile {
        self.file.sample()
    }

    /// Whether the table is a log against time, which a plant could be fitted to.
    pub fn is_time_log(&self) -> bool {
        LogColumns::is_time_log(&self.file, self.source.options.sheet.as_deref())
    }
}
