//! Replacing a file atomically.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Cause, FileError};
use crate::formats::{self, json};

/// Writes `bytes` beside `path` and renames the result over it, so that the file is always either
/// the old one or the new one, whole. A symlink is followed, and permissions are kept.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, bytes).map_err(|error| FileError { path: path.to_owned(), cause: Cause::Write(error) })
}

/// As [`save`], unless the preset is too large to be read again. Our layout can be longer than a
/// system's source, which this very call may be about to replace.
pub fn save_preset(path: &Path, text: &str) -> Result<(), FileError> {
    let fits = formats::check_size(text.as_bytes()).and_then(|()| json::syntax::parse(text).map(drop));
    fits.map_err(|error| FileError { path: path.to_owned(), cause: Cause::PastLimit(error.message) })?;
    save(path, text.as_bytes())
}

/// Finds out ahead of long work whether [`save`] is likely to succeed, and changes nothing.
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    let attempt = || match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if existing.permissions().readonly() => Err(read_only()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => temporary_beside(&follow_links(path)?).map(drop),
    };
    attempt().map_err(|error| FileError { path: path.to_owned(), cause: Cause::Write(error) })
}

fn read_only() -> io::Error {
    io::Error::other("the file is read-only")
}

fn temporary_beside(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created like any other file, so that a new one gets the usual permissions.
    tempfile::Builder::new().prefix(".fuzzyforge-").make_in(folder, |path| fs::File::create_new(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        // A device or a pipe must be written to, not replaced; a folder gives the right error.
        Some(existing) if !existing.is_file() => return fs::write(path, bytes),
        Some(existing) if existing.permissions().readonly() => return Err(read_only()),
        _ => {}
    }
    let target = follow_links(path)?;
    let mut temporary = temporary_beside(&target)?;
    if let Some(existing) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away, and the save is good without it.
            let _ = fchown(temporary.as_file(), Some(existing.uid()), Some(existing.gid()));
        }
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&target).map(drop).map_err(|error| error.error)
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
