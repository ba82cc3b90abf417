//! Noticing that files have changed.
//!
//! A watcher polls. Unlike the platforms' notifications, that works the same on network drives, through
//! symlinks, and for the editors and version control tools that replace a file to change it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Some files, as they were when they were last looked at. Its owner polls with one of
/// [`Self::changed`] and [`Self::settled`].
#[derive(Default)]
pub struct Watcher(BTreeMap<PathBuf, Seen>);

struct Seen {
    stamp: Stamp,
    /// Whether the last poll found the file as it was before.
    was_still: bool,
}

/// A file's length and time of change, or nothing if it is not there.
type Stamp = Option<(u64, Option<SystemTime>)>;

impl Watcher {
    /// Watches a file from now on, unless it is watched already.
    pub fn add(&mut self, path: &Path) {
        self.0.entry(path.to_owned()).or_insert_with(|| Seen { stamp: stamp(path), was_still: false });
    }

    /// Watches these files and no others.
    pub fn watch_only(&mut self, paths: &[PathBuf]) {
        self.0.retain(|path, _| paths.contains(path));
        paths.iter().for_each(|path| self.add(path));
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    /// The files that have changed since the last poll, or since they were added.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        self.poll(|_, is_still| !is_still)
    }

    /// The files that have changed and then stood still for one poll, so that none is read half written.
    /// Each is reported once at first, in case it changed between being read and being added.
    pub fn settled(&mut self) -> Vec<PathBuf> {
        self.poll(|was_still, is_still| is_still && !was_still)
    }

    fn poll(&mut self, is_news: fn(bool, bool) -> bool) -> Vec<PathBuf> {
        let news = self.0.iter_mut().filter_map(|(path, seen)| {
            let now = stamp(path);
            let is_still = std::mem::replace(&mut seen.stamp, now) == now;
            is_news(std::mem::replace(&mut seen.was_still, is_still), is_still).then(|| path.clone())
        });
        news.collect()
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.len(), file.modified().ok()))
}

#[cfg(test)]
mod tests {
    use super::Watcher;

    #[test]
    fn a_change_is_reported_at_once_or_when_it_has_settled() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut eager, mut patient) = (folder.path().join("a"), Watcher::default(), Watcher::default());
        eager.add(&path);
        patient.add(&path);
        let mut poll = || (eager.changed().len(), patient.settled().len());
        assert_eq!([poll(), poll()], [(0, 1), (0, 0)]);
        std::fs::write(&path, "new").unwrap();
        assert_eq!([poll(), poll(), poll()], [(1, 0), (0, 1), (0, 0)]);
    }
}
