//! What the disk has at a path that is being typed, so that a dialog can show it without touching the disk.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::editor::session::{Derived, Jobs};

#[derive(Default)]
pub struct Browser {
    listing: Derived<PathBuf, io::Result<Vec<String>>>,
    /// The file that was last looked for, and whether it exists.
    target: Option<(PathBuf, bool)>,
}

impl Browser {
    /// Looks for a file, and has a job list a folder, unless each is the one that was last asked for.
    pub fn look(&mut self, file: PathBuf, folder: PathBuf, extensions: Vec<&'static str>, jobs: &Jobs) {
        if self.exists(&file).is_none() {
            let exists = file.is_file();
            self.target = Some((file, exists));
        }
        self.listing.update(jobs, folder, move |folder, _| list(&folder, &extensions));
    }

    /// Whether a file exists, once that has been looked up.
    pub fn exists(&self, file: &Path) -> Option<bool> {
        self.target.as_ref().filter(|(known, _)| known == file).map(|(_, exists)| *exists)
    }

    /// The entries of a folder, once it has been listed, or why it cannot be. A folder's name ends in a separator.
    pub fn entries(&self, folder: &Path) -> Result<&[String], &io::Error> {
        self.listing.latest().filter(|(listed, _)| *listed == folder).map_or(Ok(&[]), |(_, entries)| entries.as_deref())
    }
}

fn list(folder: &Path, extensions: &[&str]) -> io::Result<Vec<String>> {
    let entries = std::fs::read_dir(folder)?.flatten().filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?);
        let wanted =
            || path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)));
        if path.is_dir() { Some(format!("{name}{MAIN_SEPARATOR}")) } else { wanted().then_some(name) }
    });
    let mut entries: Vec<String> = entries.chain(folder.parent().map(|_| format!("..{MAIN_SEPARATOR}"))).collect();
    entries.sort_by_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    Ok(entries)
}
