//! The verdicts on a document's requirements, which follow each edit in the background.
//!
//! Every version gets a brief effort, which keeps up with a drag. What that leaves undecided gets the full effort, which
//! the next edit cancels. A project's own requirements come first, and then those of each of its systems.

use std::sync::Arc;

use fuzzyforge::internal::model::Diagnostic;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::proof::{self, Effort, Judgement, Owner, Statement, Witness, every_requirement};

use super::{Document, Version};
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
        let diagnostic = |((owner, chain, index), judgement): ((Owner, Arc<Chain>, usize), &Option<Judgement>)| {
            Some(owner.attribute(&version.0, judgement.as_ref()?.diagnostic(&chain, index)?))
        };
        Self { diagnostics: each_requirement(&version.0).zip(&judgements).filter_map(diagnostic).collect(), judgements }
    }
}

/// For each requirement, its owner, the part of the design that it is about, and its index there.
fn each_requirement(whole: &Chain) -> impl Iterator<Item = (Owner, Arc<Chain>, usize)> {
    Owner::of_requirements(whole).flat_map(|owner| {
        let chain = Arc::new(owner.part_of(whole));
        (0..chain.interface().requirements.len()).map(move |index| (owner.clone(), chain.clone(), index))
    })
}

impl Verdicts {
    pub(super) fn update(&mut self, jobs: &Jobs, version: &Version) {
        if every_requirement(&version.0).next().is_none() {
            return *self = Self::default();
        }
        self.brief.update(jobs, version.clone(), |version, progress| {
            let judge = |owner: Owner| proof::judge_all(&owner.part_of(&version.0), Effort::BRIEF, progress);
            let each = Owner::of_requirements(&version.0).flat_map(judge);
            Judged::new(&version, each.map(|it| Some(it).filter(|it| !it.lacks_effort())).collect())
        });
        self.full.take_if(|(own, _)| own != version);
        match (&mut self.full, self.brief.answer(version)) {
            (None, Some(brief)) if brief.judgements.contains(&None) => {
                let (known, own) = (brief.judgements.clone(), version.clone());
                let job = jobs.spawn(move |progress| {
                    let each = known.into_iter().zip(each_requirement(&own.0)).map(|(known, (_, chain, index))| {
                        let requirement = &chain.interface().requirements[index];
                        known.or_else(|| Some(Judgement::of(&chain, requirement, Effort::FULL, progress)))
                    });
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
        let statements = [then, now].map(|version| every_requirement(&version.0).map(|it| (&it.region, &it.claim)));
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
        every_requirement(&now.0).next().is_none() || self.latest().is_some_and(is_whole) || self.crash().is_some()
    }

    /// Whether the full effort is under way.
    pub fn is_proving(&self) -> bool {
        matches!(self.full, Some((_, Full::Running(_))))
    }

    pub fn crash(&self) -> Option<&Crash> {
        if let Some((_, Full::Done(Err(crash)))) = &self.full { Some(crash) } else { self.brief.crash() }
    }
}

impl Document {
    pub fn verdicts(&self) -> &Verdicts {
        &self.verdicts
    }

    /// The latest judgement on the requirement at this index, once there is one.
    pub fn judgement(&self, index: usize) -> Option<&Judgement> {
        self.verdicts.judgements(&self.version()).get(index)?.as_ref()
    }

    /// The point that shows a requirement best: its worst one or, failing that, one in its region that is near the probe.
    pub fn point_of_requirement(&self, index: usize) -> Option<Vec<f64>> {
        if let Some(witness) = self.judgement(index).and_then(Judgement::witness) {
            return Some(witness.at.clone());
        }
        let statement = Statement::of(&self.chain, self.system().requirements.get(index)?).ok()?;
        Some(self.probe.shown().iter().enumerate().map(|(input, &value)| statement.nearest(input, value)).collect())
    }

    /// The broken requirement that a rule of this system is to blame for, if the probe is at its failing point.
    pub fn blamed_for(&self, rule: usize) -> Option<usize> {
        let is_probed =
            |witness: &Witness| [&witness.at].into_iter().chain(&witness.against).any(|it| it == self.probe.shown());
        let blames =
            |it: &Judgement| it.culprits.iter().any(|it| it.rule == rule) && it.witness().is_some_and(is_probed);
        self.verdicts.judgements(&self.version()).iter().position(|judgement| judgement.as_ref().is_some_and(blames))
    }

    pub(in crate::editor::session) fn stop_proving(&mut self) {
        self.verdicts.stop();
    }
}
