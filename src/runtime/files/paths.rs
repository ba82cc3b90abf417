//! The paths by which a project or a scenario names its systems.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::runtime::project::Source;

/// One spelling for a file however it was reached. The file's own name is kept, even if it is a
/// link, because a system goes by that name.
pub fn normalized(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = absolute.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(absolute.file_name()).map_or_else(|| absolute.clone(), |(folder, name)| folder.join(name))
}

/// The file that writing to `path` changes. Unlike `canonicalize`, this also follows a link to a file
/// that does not exist yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match std::fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// One spelling for the file that writing to `path` changes, which is what a user must be asked about.
pub fn destination(path: &Path) -> PathBuf {
    normalized(follow_links(path).as_deref().unwrap_or(path))
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Makes the paths that were read from the file at `owner` usable from here.
pub fn resolve_sources(sources: &mut [Source], owner: &Path) {
    for source in sources {
        if let Source::File(file) = source {
            *file = owner.with_file_name(&file);
        }
    }
}

/// Makes paths relative to the file at `owner`, so that they can be moved together with it.
pub fn relativize_sources(sources: &mut [Source], owner: &Path) {
    for source in sources {
        if let Source::File(file) = source {
            *file = relative_to(file, owner);
        }
    }
}

/// The way to `file` from the folder of the file at `owner`.
pub fn relative_to(file: &Path, owner: &Path) -> PathBuf {
    let owner = normalized(owner);
    relative(&normalized(file), owner.parent().unwrap_or(&owner))
}

/// The way from `folder` to `file`, or `file` itself if they are on different drives.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    if shared == 0 { file.to_owned() } else { up.chain(file.components().skip(shared)).collect() }
}
