//! Recovery files on the disk.
//!
//! Each running editor has a store: a folder whose lock it holds, and which the system releases
//! however the editor ends. A store that nobody holds is therefore abandoned. A draft in it is an
//! ordinary preset, project or scenario, `N.json`, with its label beside it in `N.origin`, so that it outlives damage
//! to the label and can be opened by hand. A draft whose label is damaged comes back under the name `Recovered`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fuzzyforge::internal::files::{self, FileError};
use serde::{Deserialize, Serialize};

use super::open;
use crate::editor::session::document::{Content, Fingerprint, TableSource};
use crate::editor::session::settings::Location;

/// The folder of stores, inside the editor's own.
pub const FOLDER: &str = "recovery";
const LOCK: &str = "lock";

/// A document with unsaved work in it.
#[derive(Clone)]
pub struct Draft {
    pub label: Label,
    pub content: Content,
}

/// Where a draft belongs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Label {
    pub version: u32,
    pub name: String,
    pub source: Option<Location>,
    /// What the document's file held when the work began.
    pub fingerprint: Option<Fingerprint>,
    /// The table that was loaded beside the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableSource>,
}

impl Default for Label {
    fn default() -> Self {
        Self { version: 2, name: "Recovered".into(), source: None, fingerprint: None, table: None }
    }
}

/// A folder of drafts, which no other editor touches while this value lives.
pub struct RecoveryStore {
    folder: PathBuf,
    lock: File,
}

impl RecoveryStore {
    pub fn create(home: &Path) -> io::Result<Self> {
        fs::create_dir_all(home.join(FOLDER))?;
        let folder = tempfile::Builder::new().prefix("editor-").tempdir_in(home.join(FOLDER))?;
        let store = Self::hold(folder.path().to_owned())?;
        Ok(Self { folder: folder.keep(), ..store })
    }

    fn hold(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK))?;
        match lock.try_lock() {
            Err(held @ fs::TryLockError::WouldBlock) => Err(held.into()),
            // Where the disk has no locks, offering work twice is better than losing it.
            _ => Ok(Self { folder, lock }),
        }
    }

    /// Whether the folder and its lock file are still there.
    pub fn is_locked(&self) -> bool {
        self.folder.join(LOCK).is_file()
    }

    /// Whether a draft and its label are still there.
    pub fn has(&self, number: u64) -> bool {
        let path = self.path(number);
        path.is_file() && path.with_extension("origin").is_file()
    }

    pub fn put(&self, number: u64, draft: &Draft) -> Result<(), FileError> {
        let path = self.path(number);
        let label = serde_json::to_vec_pretty(&draft.label).expect("only paths in UTF-8 are remembered");
        files::save(&path.with_extension("origin"), &label)?;
        files::save(&path, draft.content.to_json(None).as_bytes())
    }

    pub fn remove(&self, number: u64) {
        remove_draft(&self.path(number));
    }

    /// Removes the store and its drafts. A file that was set aside as damaged stays.
    pub fn clear(self) {
        drafts_in(&self.folder).iter().for_each(|path| remove_draft(path));
        drop(self.lock);
        let _ = fs::remove_file(self.folder.join(LOCK)).and_then(|()| fs::remove_dir(&self.folder));
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }
}

/// Removes a draft and its label. A draft that cannot be removed is only offered again.
fn remove_draft(path: &Path) {
    let _ = fs::remove_file(path).and_then(|()| fs::remove_file(path.with_extension("origin")));
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    paths.sort();
    paths.into_iter()
}

fn drafts_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "json")).collect()
}

/// The work that editors left behind when they crashed or were killed.
#[derive(Default)]
pub struct Abandoned {
    /// The drafts, each with the time at which it was written.
    pub drafts: Vec<(Draft, Option<SystemTime>)>,
    /// Where the drafts that cannot be read have been set aside.
    pub damaged: Vec<PathBuf>,
    stores: Vec<RecoveryStore>,
}

impl Abandoned {
    pub fn find(home: &Path) -> Self {
        let mut found = Self::default();
        let stocked = entries(&home.join(FOLDER)).filter(|folder| !drafts_in(folder).is_empty());
        for store in stocked.filter_map(|folder| RecoveryStore::hold(folder).ok()) {
            for path in drafts_in(&store.folder) {
                found.read(path);
            }
            found.stores.push(store);
        }
        found
    }

    fn read(&mut self, path: PathBuf) {
        let Ok(open::Read { content, .. }) = open::read(&path) else {
            let aside = path.with_extension("damaged");
            return self.damaged.push(if fs::rename(&path, &aside).is_ok() { aside } else { path });
        };
        let label = files::read(&path.with_extension("origin")).ok();
        let label = label.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let written = path.metadata().and_then(|file| file.modified()).ok();
        self.drafts.push((Draft { label, content }, written));
    }

    /// Deletes the drafts. Merely dropping this leaves them for next time.
    pub fn clear(self) {
        self.stores.into_iter().for_each(RecoveryStore::clear);
    }
}
