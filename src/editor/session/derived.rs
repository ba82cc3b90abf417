//! Something that is worked out from a document in the background, again and again as it changes.

use fuzzyforge::internal::progress::Progress;

use super::{Crash, Job, Jobs};

/// The answer to a question of type `Q`. One piece of work runs at a time, so during a drag the
/// answer keeps up as well as it can.
pub struct Derived<Q, A> {
    latest: Option<(Q, Result<A, Crash>)>,
    asked: Option<Q>,
    job: Option<Job<A>>,
}

impl<Q, A> Default for Derived<Q, A> {
    fn default() -> Self {
        Self { latest: None, asked: None, job: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Derived<Q, A> {
    /// Takes in a finished answer, and starts `work` if it is not for `question`.
    pub fn update(&mut self, jobs: &Jobs, question: Q, work: impl FnOnce(Q, &Progress) -> A + Send + 'static) {
        if let Some(answer) = Job::take(&mut self.job) {
            self.latest = self.asked.take().map(|asked| (asked, answer));
        }
        if self.job.is_none() && self.latest.as_ref().is_none_or(|(answered, _)| *answered != question) {
            self.asked = Some(question.clone());
            self.job = Some(jobs.spawn(move |progress| work(question, progress)));
        }
    }

    /// The latest answer, with the question that it is for, which may be an earlier one.
    pub fn latest(&self) -> Option<(&Q, &A)> {
        self.latest.as_ref().and_then(|(question, answer)| Some((question, answer.as_ref().ok()?)))
    }

    /// The answer to exactly `question`, once there is one.
    pub fn answer(&self, question: &Q) -> Option<&A> {
        self.latest().filter(|(answered, _)| *answered == question).map(|(_, answer)| answer)
    }

    /// How far the work has got, while there is any.
    pub fn fraction(&self) -> Option<f64> {
        self.job.as_ref().map(Job::fraction)
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.latest.as_ref()?.1.as_ref().err()
    }
}
