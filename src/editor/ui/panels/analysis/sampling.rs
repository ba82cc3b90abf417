//! Keeps the surface up to date: a coarse one in the same frame as an edit, then a fine one.

use fuzzyforge::internal::analysis::surface::{Quantity, Slice, Surface};
use fuzzyforge::internal::model::{Side, name};
use fuzzyforge::internal::progress::Progress;

use crate::editor::session::document::{Document, Revision, Version};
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
    /// The version to subtract.
    less: Option<Version>,
}

/// Whether the saved system has the same variables, so that the two can be subtracted.
pub fn saved_is_comparable(document: &Document) -> bool {
    let (now, saved) = (document.system(), document.saved());
    now.inputs.iter().zip(&saved.inputs).all(|(new, old)| new.has_choices_of(old))
        && Side::BOTH.into_iter().all(|side| {
            // A renamed variable is the same variable, but one that has moved is not.
            let has_moved = |(index, old): (usize, &str)| {
                now.names(side).position(|new| name::same(new, old)).is_some_and(|at| at != index)
            };
            now.side(side).len() == saved.side(side).len() && !saved.names(side).enumerate().any(has_moved)
        })
}

impl Question {
    fn answer(&self, side: usize, progress: &Progress) -> Option<Surface> {
        let surface = Surface::of(&self.version.0, &self.slice, side, progress)?;
        match &self.less {
            Some(less) => Some(surface.minus(&Surface::of(&less.0, &self.slice, side, progress)?)),
            None => Some(surface),
        }
    }
}

impl Sampling {
    /// The best surface so far, and what is subtracted from the output at the probe.
    pub fn surface(
        &mut self,
        jobs: &Jobs,
        document: &Document,
        slice: &Slice,
        as_difference: bool,
    ) -> Option<(&Surface, f64)> {
        let less = as_difference.then(|| Version(document.chain_at(Revision::Saved).clone()));
        let question = Question { version: document.version(), slice: slice.clone(), less: less.clone() };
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
        let at_probe = match (less.and_then(|less| less.0.trace(document.probe.shown()).ok()), slice.quantity) {
            (Some(trace), Quantity::Output(index)) => trace.outputs[index],
            _ => 0.0,
        };
        Some((surface.as_ref()?, at_probe))
    }
}
