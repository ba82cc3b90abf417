//! Notices when open files change, on a thread of its own so that an idle window need not wake.
//!
//! It polls. Unlike the platforms' notifications, that works the same on network drives, through
//! symlinks, and for the editors and version control tools that replace a file to change it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use crate::editor::session::Jobs;

const INTERVAL: Duration = Duration::from_millis(400);

pub struct Watcher {
    paths: Vec<PathBuf>,
    orders: Sender<Vec<PathBuf>>,
    news: Receiver<PathBuf>,
}

/// A file's length and time of change, or nothing if it is not there.
type Stamp = Option<(u64, Option<SystemTime>)>;

impl Watcher {
    pub fn new(jobs: &Jobs) -> Self {
        let ((orders, ordered), (report, news)) = (mpsc::channel(), mpsc::channel());
        let jobs = jobs.clone();
        std::thread::spawn(move || poll(&ordered, |path| drop(report.send(path).map(|()| jobs.wake()))));
        Self { paths: Vec::new(), orders, news }
    }

    /// Watches these files and no others, and returns those that may have changed since last asked.
    pub fn watch<'a>(&mut self, paths: impl Iterator<Item = &'a Path> + Clone) -> Vec<PathBuf> {
        if !paths.clone().eq(&self.paths) {
            self.paths = paths.map(Path::to_owned).collect();
            // The thread ends only when this sender is dropped.
            let _ = self.orders.send(self.paths.clone());
        }
        self.news.try_iter().collect()
    }
}

/// Reports a file once it has stood still for an interval, so that it is not read half written.
/// Each is reported once at first, in case it changed between being read and being watched.
fn poll(orders: &Receiver<Vec<PathBuf>>, report: impl Fn(PathBuf)) {
    let mut files: HashMap<PathBuf, (Stamp, bool)> = HashMap::new();
    loop {
        match orders.recv_timeout(INTERVAL) {
            Ok(paths) => {
                files.retain(|path, _| paths.contains(path));
                for path in paths {
                    files.entry(path).or_insert_with_key(|path| (stamp(path), false));
                }
            }
            Err(RecvTimeoutError::Timeout) => {
                for (path, (last, reported)) in &mut files {
                    let now = stamp(path);
                    let is_still = std::mem::replace(last, now) == now;
                    if !std::mem::replace(reported, is_still) && is_still {
                        report(path.clone());
                    }
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.len(), file.modified().ok()))
}
