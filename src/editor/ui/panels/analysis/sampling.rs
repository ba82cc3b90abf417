//! Keeps the surface up to date: a coarse one in the same frame as an edit, then a fine one.

use fuzzyforge::internal::analysis::surface::{Slice, Surface};
use fuzzyforge::internal::progress::Progress;

use crate::editor::session::document::{Document, Version};
use crate::editor::session::{Crash, Job, Jobs};

/// The work that a frame may put into the coarse surface, in units of `Engine::cost`.
const FRAME_WORK: usize = 150_000;

#[derive(Default)]
pub struct Sampling {
    shown: Option<(Question, Option<Surface>)>,
    /// Whether the fine surface has been asked for.
    refined: bool,
    /// The work on the fine surface, while it goes on.
    pub job: Option<Job<Option<Surface>>>,
    /// Why the surface stayed coarse, if it did.
    pub crash: Option<Crash>,
}

#[derive(Clone, PartialEq)]
struct Question {
    version: Version,
    slice: Slice,
    /// The version since which the change is shown, if one is.
    since: Option<Version>,
}

impl Question {
    fn answer(&self, side: usize, progress: &Progress) -> Option<Surface> {
        match &self.since {
            Some(earlier) => Surface::since(&earlier.0, &self.version.0, &self.slice, side, progress),
            None => Surface::of(&self.version.0, &self.slice, side, progress),
        }
    }
}

impl Sampling {
    /// The best surface so far.
    pub fn surface(
        &mut self,
        jobs: &Jobs,
        document: &Document,
        slice: &Slice,
        since: Option<Version>,
    ) -> Option<&Surface> {
        let question = Question { version: document.version(), slice: slice.clone(), since };
        if self.shown.as_ref().is_none_or(|(old, _)| *old != question) {
            let points = FRAME_WORK / (document.chain().cost() + 1);
            let side = if slice.up.is_some() { points.isqrt().clamp(3, 29) } else { points.clamp(9, 129) };
            let coarse = question.answer(side, &Progress::default());
            (self.shown, self.job, self.refined, self.crash) = (Some((question, coarse)), None, false, None);
            jobs.wake();
        } else if !std::mem::replace(&mut self.refined, true) {
            // Only once it has stood still for a frame, or a drag would start a thread in each.
            let side = if slice.up.is_some() { 113 } else { 801 };
            self.job = Some(jobs.spawn(move |progress| question.answer(side, progress)));
        }
        let (_, surface) = self.shown.as_mut()?;
        match Job::take(&mut self.job) {
            Some(Ok(Some(fine))) => *surface = Some(fine),
            Some(Err(crash)) => self.crash = Some(crash),
            _ => {}
        }
        surface.as_ref()
    }
}
