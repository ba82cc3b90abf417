//! The disk: loading within limits, and saving so that a failure loses nothing.
//!
//! Whatever goes to a path of the user's goes through `save_result`. Plain `save` is for the editor's own folder.

mod copy;
mod kind;
pub mod paths;
mod project;
mod replace;
mod save;
mod seal;
mod watcher;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use copy::ProjectCopy;
pub use kind::{FIGURE_MARK, FileKind, REPORT_MARK};
pub use project::{Contents, LoadedChain, NOT_ONE_SYSTEM, load_chain, read_chain};
pub use replace::{Consent, Objection, check_replace, check_result, save_result, save_results};
pub use save::save;
pub use seal::{Checksum, sealed};
pub use watcher::Watcher;

use crate::runtime::formats::{self, Loaded, Location, ReadError};
use crate::runtime::model::{Diagnostic, System, limits};
use crate::runtime::project::Project;

/// Why a file could not be loaded or saved. `Display` gives its name, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file, as the caller named it.
    #[doc(hidden)]
    pub path: PathBuf,
    /// What went wrong.
    #[doc(hidden)]
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("cannot be read: {}", explain(.0))]
    Read(io::Error),
    #[error("cannot be saved: {}", explain(.0))]
    Write(io::Error),
    #[error("is not saved, because it could not be read again: {0}")]
    PastLimit(String),
    #[error("is not saved, because that would replace the project's own {}; choose another name", .0.display())]
    ReplacesMember(PathBuf),
    #[error("was not replaced, because it {0}")]
    WouldLose(Objection),
    #[error(transparent)]
    Content(ReadError),
}

#[doc(hidden)]
impl FileError {
    pub fn content(path: &Path, error: ReadError) -> Self {
        Self { path: path.to_owned(), cause: Cause::Content(error) }
    }

    /// Why the file was not replaced, if the user's consent is all that is missing.
    pub fn objection(&self) -> Option<&Objection> {
        if let Cause::WouldLose(objection) = &self.cause { Some(objection) } else { None }
    }

    pub fn reading(path: &Path, error: io::Error) -> Self {
        Self { path: path.to_owned(), cause: Cause::Read(error) }
    }
}

fn explain(error: &io::Error) -> String {
    use io::ErrorKind::*;
    match error.kind() {
        NotFound => "there is no such file or folder",
        PermissionDenied => "permission is denied",
        IsADirectory => "it is a folder",
        NotADirectory => "part of its path is not a folder",
        ReadOnlyFilesystem => "the disk is read-only",
        FileTooLarge => "it is larger than a file may be here",
        StorageFull | QuotaExceeded => "the disk is full",
        _ => return error.to_string(),
    }
    .into()
}

/// A file's bytes, up to one past the limit, so that a reader can tell that it is too large.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let done = File::open(path).and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    done.map(|_| bytes).map_err(|error| FileError::reading(path, error))
}

/// Loads a system, with the reader's remarks.
pub fn load(path: &Path) -> Result<Loaded, FileError> {
    let bytes = read(path)?;
    formats::read(&bytes).map_err(|error| {
        let project = || ReadError::new(Location::Whole, "this is a project, and one system is needed here");
        FileError::content(path, if Project::is_one(&bytes) { project() } else { error })
    })
}

/// The name of the system in a file, which is the file's stem.
pub fn system_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl System {
    /// Reads a system from a JSON preset, or a `.fis`, `.fcl` or `.fll` file.
    ///
    /// # Errors
    /// Fails if the file cannot be read, or holds no system.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        load(path.as_ref()).map(|loaded| loaded.system)
    }

    /// Reads a system from a file, with the remarks that [`System::from_bytes_with_remarks`] describes.
    ///
    /// # Errors
    /// Fails if the file cannot be read, or holds no system.
    pub fn load_with_remarks(path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), FileError> {
        load(path.as_ref()).map(|loaded| (loaded.system, loaded.remarks))
    }

    /// Writes the system as a JSON preset. The file is always the old one or the new one, whole.
    ///
    /// # Errors
    /// Fails if the file cannot be written, or would be too large to be read again.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        save::save_preset(path.as_ref(), &self.to_json())
    }
}
