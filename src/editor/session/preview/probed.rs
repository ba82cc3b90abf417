//! What the probe shows of a run.

use std::sync::Arc;

use fuzzyforge::internal::model::Side;
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::{Pace, Timeline};

use super::{Preview, RunPath};
use crate::editor::session::document::{Document, ProbePoint};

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

impl Preview {
    /// How a document's probe stands to the run, or `None` if the document has no part in a run that is on show.
    pub fn probe(&self, document: &Document) -> Option<RunProbe> {
        self.probed_role(document)?;
        let step = match &self.runs.observation {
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
        let is_missing = |own: &Member| ran().all(|member| member.system != own.system);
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
        self.probed_inputs(document).map(ProbePoint::Fuzzy)
    }

    /// A document's inputs at the step on show, if the probe is to show them.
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
        role.filter(|_| self.is_shown && self.switch_that_is_off().is_none())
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
        let member = chain.members().iter().position(|member| Arc::ptr_eq(&member.system, document.system()));
        if let Some(member) = member.filter(|_| !chain.is_one_system()) {
            let trace = chain.trace(&controller.inputs(signals).collect::<Vec<_>>()).ok()?;
            return Some(trace.given[member].iter().copied().map(Some).collect());
        }
        let index = |input: &str| match self.setup.spec().has_roles() {
            true => self.setup.spec().signal(input),
            false => chain.interface().find_on(Side::Input, input),
        };
        let signal = |input: &str| signals.get(index(input)?).copied();
        Some(document.chain().input_names().map(signal).collect())
    }
}
