//! What the probe shows of a run.

use std::sync::{Arc, Weak};

use fuzzyforge::internal::model::{Side, System};
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::{Moment, Pace, Timeline};

use super::{Preview, RunPath};
use crate::editor::session::document::{Document, ProbePoint, ProbedMoment, Update};

/// How a document's probe stands to the run on show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunProbe {
    /// The probe shows what the systems were given at this step, which is the latest at which they were asked.
    Follows(usize),
    /// The probe shows its own sliders, and could show the run.
    Apart,
    /// The run has nothing for the probe to show, for this reason.
    Unable(&'static str),
}

/// The updates at one sample of a run, which take a replay to find.
#[derive(Default)]
pub(super) struct SampledMoments {
    timeline: Weak<Timeline>,
    sample: usize,
    /// For each of the run's designs, its update if it has a memory.
    moments: Vec<Option<Moment>>,
}

impl Preview {
    /// Finds the updates at the sample on show, if the probe is to show them.
    pub(super) fn find_sampled_moments(&mut self) {
        let (known, sample) = (&self.sampled_moments, self.runs.position());
        let is_wanted = self.is_shown && (self.probe_follows || self.runs.pointed.is_some());
        let Some(timeline) = self.sampled().filter(|_| is_wanted) else {
            return self.sampled_moments = SampledMoments::default();
        };
        if known.timeline.as_ptr() != Arc::as_ptr(timeline) || known.sample != sample {
            let moments = (0..timeline.setup().controllers.len()).map(|role| timeline.moment(role, sample)).collect();
            self.sampled_moments = SampledMoments { timeline: Arc::downgrade(timeline), sample, moments };
        }
    }

    /// How a document's probe stands to the run, or `None` if the document has no part in a run that is on show.
    pub fn probe(&self, document: &Document) -> Option<RunProbe> {
        let role = self.probed_role(document)?;
        let step = match &self.runs.observation {
            Ok(observation) if self.followed.is_some() && observation.signals.get(role).is_some_and(Vec::is_empty) => {
                return Some(RunProbe::Unable("That agent runs another system"));
            }
            Ok(observation) => observation.step,
            Err(_) if self.sampled().is_some() => self.runs.position(),
            Err(reason) => return self.runs.edited.timeline.as_ref().map(|_| RunProbe::Unable(reason)),
        };
        Some(if self.probe_follows || self.runs.pointed.is_some() { RunProbe::Follows(step) } else { RunProbe::Apart })
    }

    /// Whether the system that the run used at the step on show is another than the document's.
    pub fn ran_another_version(&self, document: &Document) -> bool {
        let Some(role) = self.probed_role(document) else { return false };
        let setup = match &self.runs.edited.timeline {
            // While it runs, the steps on show are always a frame or two behind a drag.
            Some(timeline) if self.pace() == Pace::Played && !self.running => timeline.setup(),
            _ => &self.setup,
        };
        let ran = || setup.controllers.iter().flat_map(|controller| controller.chain().members());
        // Remembering an export changes nothing that runs.
        let is_same = |ran: &System, own: &System| match ran.exports == own.exports {
            true => ran.is_same_design(own),
            false => own.is_same_design(&System { exports: own.exports.clone(), ..ran.clone() }),
        };
        let is_missing = |own: &Member| ran().all(|member| !is_same(&member.system, &own.system));
        !self.roles()[role].faults.is_empty()
            || (document.is_system() && document.chain().members().iter().any(is_missing))
    }

    /// The inputs that the edited run gave a document, if its world samples them.
    pub fn path(&self, document: &Document) -> Option<RunPath> {
        let (timeline, role) = (self.sampled()?.clone(), self.role_of(document)?);
        let member = document.is_system().then(|| document.name());
        let channels = document.chain().input_names().map(|it| timeline.input(role, member.as_deref(), it)).collect();
        Some(RunPath { timeline, channels, position: self.runs.position() })
    }

    /// The step on show as a document met it, if the probe is to show that.
    pub fn probed_point(&self, document: &Document) -> Option<ProbePoint> {
        let RunProbe::Follows(_) = self.probe(document)? else { return None };
        let Some(Moment { design, inputs, before, dt }) = self.shown_update(document).cloned() else {
            return self.probed_inputs(document).map(ProbePoint::Fuzzy);
        };
        let moment = ProbedMoment { design, update: Update { inputs, state: before, dt } };
        let own = document.probe.design_values(&document.probe.own_values());
        Some(ProbePoint::Update(moment.carried_to(document.design(), &own)))
    }

    /// The update at the step on show, if the design that ran has a memory and has all of the document in it.
    fn shown_update(&self, document: &Document) -> Option<&Moment> {
        let moments = self.runs.observation.as_ref().map_or(&self.sampled_moments.moments, |it| &it.moments);
        let moment = moments.get(self.role_of(document)?)?.as_ref()?;
        let (ran, own) = (moment.design.chain(), document.chain());
        (ran.members().len() >= own.members().len() && (ran.has_controller() || !own.has_controller()))
            .then_some(moment)
    }

    /// A document's fuzzy inputs at the step on show, if the probe is to show them.
    pub fn probed_inputs(&self, document: &Document) -> Option<Vec<f64>> {
        let RunProbe::Follows(_) = self.probe(document)? else { return None };
        let sampled = |path: RunPath| (0..path.channels.len()).map(|input| path.value(input, path.position)).collect();
        let given = self.observed_inputs(document).or_else(|| self.path(document).map(sampled))?;
        let own = document.probe.own_values().into_iter();
        Some(own.zip(given).map(|(own, given)| given.filter(|given| given.is_finite()).unwrap_or(own)).collect())
    }

    /// The role whose signals a document's probe shows.
    fn probed_role(&self, document: &Document) -> Option<usize> {
        let role = if self.setup.spec().has_roles() { self.part_of(document) } else { self.role_of(document) };
        role.filter(|&role| self.is_shown && self.switch_of(role).is_none())
    }

    /// The edited run, if its samples hold its systems' inputs.
    fn sampled(&self) -> Option<&Arc<Timeline>> {
        self.runs.edited.timeline.as_ref().filter(|timeline| !timeline.channels.inputs.is_empty())
    }

    fn observed_inputs(&self, document: &Document) -> Option<Vec<Option<f64>>> {
        let role = self.probed_role(document)?;
        let (signals, controller) =
            (self.runs.observation.as_ref().ok()?.signals.get(role)?, self.setup.controllers.get(role)?);
        let chain = controller.chain();
        // An edit can give the design more inputs than it had when it was observed.
        let is_stale = self.setup.spec().has_open_role() && signals.len() != controller.design().input_names().len();
        let member = chain.members().iter().position(|member| Arc::ptr_eq(&member.system, document.system()));
        if let Some(member) = member.filter(|_| !chain.is_one_system() && !is_stale) {
            let trace = chain.trace(&controller.inputs(signals).collect::<Vec<_>>()).ok()?;
            return Some(trace.given[member].iter().copied().map(Some).collect());
        }
        let index = |input: &str| match self.setup.spec().has_roles() && !self.setup.spec().has_open_role() {
            true => self.setup.spec().signal(input),
            false => chain.interface().find_on(Side::Input, input),
        };
        let signal = |input: &str| signals.get(index(input)?).copied();
        Some(document.chain().input_names().map(signal).collect())
    }
}
