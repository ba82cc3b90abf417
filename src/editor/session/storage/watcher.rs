//! Notices when open files change, on a thread of its own so that an idle window need not wake.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use fuzzyforge::internal::files;

use crate::editor::session::Jobs;

const INTERVAL: Duration = Duration::from_millis(400);

/// A thread that polls a [`files::Watcher`], and wakes the window when a file has changed.
pub struct WatcherThread {
    paths: Vec<PathBuf>,
    orders: Sender<Vec<PathBuf>>,
    news: Receiver<PathBuf>,
}

impl WatcherThread {
    pub fn new(jobs: &Jobs) -> Self {
        let ((orders, ordered), (report, news)) = (mpsc::channel(), mpsc::channel());
        let jobs = jobs.clone();
        std::thread::spawn(move || poll(&ordered, |path| drop(report.send(path).map(|()| jobs.wake()))));
        Self { paths: Vec::new(), orders, news }
    }

    /// Watches these files and no others, and returns the files that may have changed since last asked.
    pub fn watch<'a>(&mut self, paths: impl Iterator<Item = &'a Path> + Clone) -> Vec<PathBuf> {
        if !paths.clone().eq(&self.paths) {
            self.paths = paths.map(Path::to_owned).collect();
            // The thread ends only when this sender is dropped.
            let _ = self.orders.send(self.paths.clone());
        }
        self.news.try_iter().collect()
    }
}

fn poll(orders: &Receiver<Vec<PathBuf>>, report: impl Fn(PathBuf)) {
    let mut watcher = files::Watcher::default();
    loop {
        match orders.recv_timeout(INTERVAL) {
            Ok(paths) => watcher.watch_only(&paths),
            Err(RecvTimeoutError::Timeout) => watcher.settled().into_iter().for_each(&report),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
