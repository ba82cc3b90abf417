//! The one way to run work that may outlast a frame: off the caller's thread, with progress and
//! cancelling.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use fuzzyforge::internal::progress::Progress;

/// Starts jobs, and wakes whoever drives the session when there is news.
#[derive(Clone)]
pub struct Jobs {
    wake: Arc<dyn Fn() + Send + Sync>,
}

/// A piece of background work. Dropping it cancels the work.
pub struct Job<T> {
    result: mpsc::Receiver<Result<T, Crash>>,
    progress: Arc<Progress>,
    started: Instant,
}

/// The message of a panic in background work, which the editor outlives.
#[derive(Clone, Debug, thiserror::Error)]
#[error("background work failed because of a bug in fuzzyforge ({0}); your systems are untouched")]
pub struct Crash(String);

impl Jobs {
    /// Jobs that call `wake` when there is news, from any thread.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Arc::new(wake) }
    }

    pub fn wake(&self) {
        (self.wake)();
    }

    /// Starts `work` with threads of its own, so that it does not hold up brief jobs.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Job<T> {
        let (job, run) = self.prepare(|progress| match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(|| work(progress)),
            Err(_) => work(progress),
        });
        std::thread::spawn(run);
        job
    }

    /// Starts `work` on one thread of its own. This suits work that is started on every frame, needs
    /// no other threads, and may still turn out long.
    pub fn spawn_single<T: Send + 'static>(&self, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Job<T> {
        let (job, run) = self.prepare(work);
        std::thread::spawn(run);
        job
    }

    /// Starts `work` on the shared threads. This suits work that is started on every frame.
    pub fn spawn_brief<T: Send + 'static>(&self, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Job<T> {
        let (job, run) = self.prepare(work);
        rayon::spawn(run);
        job
    }

    fn prepare<T, W>(&self, work: W) -> (Job<T>, impl FnOnce() + Send + use<T, W>)
    where
        T: Send + 'static,
        W: FnOnce(&Progress) -> T + Send + 'static,
    {
        let (sender, result) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let (jobs, shared) = (self.clone(), progress.clone());
        let run = move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&shared))).map_err(|payload| {
                let text =
                    payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
                Crash(text.unwrap_or("a panic").to_owned())
            });
            if sender.send(outcome).is_ok() {
                jobs.wake();
            }
        };
        (Job { result, progress, started: Instant::now() }, run)
    }
}

impl<T> Job<T> {
    /// The outcome, once the job has finished. It is given only once.
    pub fn poll(&self) -> Option<Result<T, Crash>> {
        self.result.try_recv().ok()
    }

    /// The outcome, if the job finishes within `patience`. It is given only once.
    pub fn wait(&self, patience: Duration) -> Option<Result<T, Crash>> {
        self.result.recv_timeout(patience).ok()
    }

    /// Takes the outcome out of `slot` if the job there has finished, leaving it empty.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T, Crash>> {
        let outcome = slot.as_ref()?.poll()?;
        *slot = None;
        Some(outcome)
    }

    /// How much of the work is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.progress.fraction()
    }

    /// Asks the work to end early. Unlike dropping the job, this keeps what it has so far.
    pub fn stop(&mut self) {
        self.progress.cancel();
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// A guess at how long is left, once there is something to go by.
    pub fn time_left(&self) -> Option<Duration> {
        let done = Some(self.fraction()).filter(|&done| done > 0.02)?;
        Some(self.elapsed().mul_f64((1.0 - done) / done))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
