//! Replacing a file atomically.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::paths::follow_links;
use super::{Cause, FileError};
use crate::runtime::formats::{self, json};

/// Writes `bytes` beside `path` and renames the result over it, so that the file is always either
/// the old one or the new one, whole. A symlink is followed, and permissions are kept.
/// A read-only file is refused even for root, and a missing folder is not created.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, bytes).map_err(|error| FileError { path: path.to_owned(), cause: Cause::Write(error) })
}

/// Saves a preset, unless it is too large to be read again. Our layout can be longer than a system's
/// source, which this very call may be about to replace.
pub fn save_preset(path: &Path, text: &str) -> Result<(), FileError> {
    let fits = formats::check_size(text.as_bytes()).and_then(|()| json::syntax::parse(text).map(drop));
    fits.map_err(|error| FileError { path: path.to_owned(), cause: Cause::PastLimit(error.message) })?;
    save(path, text.as_bytes())
}

/// Finds out ahead of long work whether [`save`] is likely to succeed, and changes nothing.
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
    let mut temporary = temporary.into_temp_path();
    patiently(|| fs::rename(&temporary, &target), is_passing)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Whether a failure will pass, as on Windows while a virus scanner or an indexer has either file open.
fn is_passing(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && (error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// Tries again for up to a second while the failure is of a kind that passes.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>, is_passing: fn(&io::Error) -> bool) -> io::Result<()> {
    for wait in (0..10).map(|doublings| Duration::from_millis(1 << doublings)) {
        match attempt() {
            Err(error) if is_passing(&error) => std::thread::sleep(wait),
            done => return done,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_is_tried_again_only_while_its_failure_may_pass() {
        let attempts = |failure: io::ErrorKind| {
            let mut count = 0;
            let fail_thrice = || {
                count += 1;
                if count <= 3 { Err(failure.into()) } else { Ok(()) }
            };
            (patiently(fail_thrice, |error| error.kind() == io::ErrorKind::PermissionDenied).is_ok(), count)
        };
        assert_eq!(attempts(io::ErrorKind::PermissionDenied), (true, 4));
        assert_eq!(attempts(io::ErrorKind::NotFound), (false, 1));
    }
}
