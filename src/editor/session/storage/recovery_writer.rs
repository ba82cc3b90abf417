//! Writes unsaved work to recovery files, on a thread of its own so that no frame waits for the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::recovery_store::{Abandoned, Draft, FOLDER, RecoveryStore};
use crate::editor::session::Jobs;

/// How long edits are gathered before they are written.
const DELAY: Duration = Duration::from_secs(1);
/// How often an idle writer checks that its files are still there, or tries again after a failure.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The drafts, by their documents' numbers.
pub type Drafts = BTreeMap<u64, Draft>;

/// Keeps drafts on the disk. Dropping the writer writes what is pending, so that even a panic loses nothing.
pub struct RecoveryWriter {
    sent: Drafts,
    worker: Option<(Sender<Order>, JoinHandle<()>)>,
    /// Each change of the reason why writing fails. `None` means that it works again.
    news: Receiver<Option<String>>,
    failure: Option<String>,
}

/// What the store should hold, and an abandoned store to clear once it does.
type Order = (Drafts, Option<Abandoned>);

impl RecoveryWriter {
    /// A writer that keeps its drafts under `home`, or with `None` keeps nothing.
    pub fn new(jobs: &Jobs, home: Option<PathBuf>) -> Self {
        let ((orders, ordered), (report, news)) = (mpsc::channel(), mpsc::channel());
        let jobs = jobs.clone();
        let worker = home.map(|home| {
            let writer = Writer { home, store: None, written: Drafts::new() };
            let report = move |failure| drop(report.send(failure).map(|()| jobs.wake()));
            (orders, std::thread::spawn(move || writer.serve(&ordered, report)))
        });
        Self { sent: Drafts::new(), worker, news, failure: None }
    }

    /// Has these drafts kept and no others. `replaced` is cleared once they are safe.
    pub fn keep(&mut self, drafts: Drafts, replaced: Option<Abandoned>) {
        self.news.try_iter().for_each(|failure| self.failure = failure);
        let is_sent =
            drafts.len() == self.sent.len() && drafts.iter().all(|(number, draft)| holds(&self.sent, *number, draft));
        if let Some((orders, _)) = self.worker.as_ref().filter(|_| !is_sent || replaced.is_some()) {
            self.sent = drafts.clone();
            // The thread ends only when this sender is dropped.
            let _ = orders.send((drafts, replaced));
        }
    }

    /// Why unsaved work cannot be written, for as long as it cannot.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

impl Drop for RecoveryWriter {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.worker.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}

fn holds(drafts: &Drafts, number: u64, draft: &Draft) -> bool {
    drafts.get(&number).is_some_and(|held| held.content.is(&draft.content) && held.label == draft.label)
}

struct Writer {
    home: PathBuf,
    /// The writer's store, which exists only while there are drafts.
    store: Option<RecoveryStore>,
    written: Drafts,
}

impl Writer {
    fn serve(mut self, orders: &Receiver<Order>, report: impl Fn(Option<String>)) {
        let (mut latest, mut replaced, mut is_failing) = (Drafts::new(), Vec::new(), false);
        loop {
            let first =
                if latest.is_empty() { orders.recv().map_err(Into::into) } else { orders.recv_timeout(CHECK_INTERVAL) };
            let is_last = matches!(first, Err(RecvTimeoutError::Disconnected));
            if let Ok(first) = first {
                let due = Instant::now() + DELAY;
                let next = || orders.recv_timeout(due.checked_duration_since(Instant::now())?).ok();
                for (drafts, abandoned) in std::iter::once(first).chain(std::iter::from_fn(next)) {
                    latest = drafts;
                    replaced.extend(abandoned);
                }
            }
            let outcome = self.write(&latest).err();
            if outcome.is_none() {
                replaced.drain(..).for_each(Abandoned::clear);
            }
            if outcome.is_some() != is_failing {
                is_failing = outcome.is_some();
                report(outcome);
            }
            if is_last {
                return;
            }
        }
    }

    /// Makes the files on the disk hold `drafts`, whatever has happened to them since they were written.
    fn write(&mut self, drafts: &Drafts) -> Result<(), String> {
        if drafts.is_empty() {
            self.written.clear();
            self.store.take().into_iter().for_each(RecoveryStore::clear);
            return Ok(());
        }
        // Without its lock file, another editor would take the store for an abandoned one.
        if self.store.as_ref().is_some_and(RecoveryStore::is_locked) {
            return self.update_store(drafts);
        }
        let fresh = RecoveryStore::create(&self.home)
            .map_err(|error| format!("{}: {error}", self.home.join(FOLDER).display()))?;
        let damaged = self.store.replace(fresh);
        self.update_store(drafts).inspect(|()| damaged.into_iter().for_each(RecoveryStore::clear))
    }

    fn update_store(&mut self, drafts: &Drafts) -> Result<(), String> {
        let Some(store) = &self.store else { return Ok(()) };
        self.written
            .extract_if(.., |number, _| !drafts.contains_key(number))
            .for_each(|(number, _)| store.remove(number));
        for (&number, draft) in drafts {
            if !(holds(&self.written, number, draft) && store.has(number)) {
                store.put(number, draft).map_err(|error| error.to_string())?;
                self.written.insert(number, draft.clone());
            }
        }
        Ok(())
    }
}
