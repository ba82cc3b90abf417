//! The verdicts on a document's requirements, which follow each edit in the background.
//!
//! Every version gets a brief effort, which keeps up with a drag. What that leaves undecided gets the full effort, which
//! the next edit cancels.

use fuzzyforge::internal::model::Diagnostic;
use fuzzyforge::internal::proof::{self, Effort, Judgement};

use super::Version;
use crate::editor::session::{Crash, Derived, Job, Jobs};

#[derive(Default)]
pub struct Verdicts {
    brief: Derived<Version, Judged>,
    /// The full effort on the present version.
    full: Option<(Version, Full)>,
}

enum Full {
    Running(Job<Judged>),
    Done(Result<Judged, Crash>),
}

#[derive(Clone)]
struct Judged {
    /// A judgement for each requirement, unless it is still being worked on.
    judgements: Vec<Option<Judgement>>,
    diagnostics: Vec<Diagnostic>,
}

impl Judged {
    fn new(version: &Version, judgements: Vec<Option<Judgement>>) -> Self {
        let known = judgements.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)));
        Self { diagnostics: known.filter_map(|(index, it)| it.diagnostic(&version.0, index)).collect(), judgements }
    }
}

impl Verdicts {
    pub(super) fn update(&mut self, jobs: &Jobs, version: &Version) {
        if version.0.interface().requirements.is_empty() {
            return *self = Self::default();
        }
        self.brief.update(jobs, version.clone(), |version, progress| {
            let each = proof::judge_all(&version.0, Effort::BRIEF, progress).into_iter();
            Judged::new(&version, each.map(|it| Some(it).filter(|it| !it.lacks_effort())).collect())
        });
        self.full.take_if(|(own, _)| own != version);
        match (&mut self.full, self.brief.answer(version)) {
            (None, Some(brief)) if brief.judgements.contains(&None) => {
                let (known, own) = (brief.judgements.clone(), version.clone());
                let job = jobs.spawn(move |progress| {
                    let (chain, each) = (&own.0, known.into_iter().zip(&own.0.interface().requirements));
                    let each = each
                        .map(|(known, it)| known.or_else(|| Some(Judgement::of(chain, it, Effort::FULL, progress))));
                    Judged::new(&own, each.collect())
                });
                self.full = Some((version.clone(), Full::Running(job)));
            }
            (Some((_, full)), _) => {
                if let Full::Running(job) = full
                    && let Some(outcome) = job.poll()
                {
                    *full = Full::Done(outcome);
                }
            }
            _ => {}
        }
    }

    /// Ends the full effort early, which leaves what it has not settled undecided.
    pub(super) fn stop(&mut self) {
        if let Some((_, Full::Running(job))) = &mut self.full {
            job.stop();
        }
    }

    /// The latest results, with the version that they are for.
    fn latest(&self) -> Option<(&Version, &Judged)> {
        match &self.full {
            Some((version, Full::Done(Ok(judged)))) => Some((version, judged)),
            _ => self.brief.latest(),
        }
    }

    /// The latest results, as long as they are about the requirements and the inputs of `now`.
    fn fitting(&self, now: &Version) -> Option<&Judged> {
        let (then, judged) = self.latest()?;
        let [before, after] = [then, now].map(|version| version.0.interface());
        let statements = [before, after].map(|system| system.requirements.iter().map(|it| (&it.region, &it.claim)));
        let rules = [then, now].map(|version| version.0.members().iter().map(|member| member.system.rules.len()));
        let ([old, new], [old_rules, new_rules]) = (statements, rules);
        (old.eq(new) && old_rules.eq(new_rules) && then.0.input_names().eq(now.0.input_names())).then_some(judged)
    }

    /// The latest judgement on each requirement. During a drag it may be for the design as it was a moment ago.
    pub fn judgements(&self, now: &Version) -> &[Option<Judgement>] {
        self.fitting(now).map_or(&[], |judged| &judged.judgements)
    }

    pub fn diagnostics(&self, now: &Version) -> &[Diagnostic] {
        self.fitting(now).map_or(&[], |judged| &judged.diagnostics)
    }

    /// Whether there is no more work to do on this version.
    pub fn are_settled(&self, now: &Version) -> bool {
        let is_whole = |(version, judged): (&Version, &Judged)| version == now && !judged.judgements.contains(&None);
        now.0.interface().requirements.is_empty() || self.latest().is_some_and(is_whole) || self.crash().is_some()
    }

    /// Whether the full effort is under way.
    pub fn is_proving(&self) -> bool {
        matches!(self.full, Some((_, Full::Running(_))))
    }

    pub fn crash(&self) -> Option<&Crash> {
        if let Some((_, Full::Done(Err(crash)))) = &self.full { Some(crash) } else { self.brief.crash() }
    }
}
