//! What the probe shows of a run.

use std::sync::Arc;

use super::{Playback, Preview, RunPath, Runs};
use crate::editor::session::document::Document;

/// How a document's probe stands to the run on show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunProbe {
    /// It shows what the systems were given at this step, which is the latest at which they were asked.
    Follows(usize),
    /// It shows its own sliders, and could show the run.
    Apart,
    /// The run has nothing for it to show, for this reason.
    Unable(&'static str),
}

impl Preview {
    /// `None` if the document has no part in a run that is on show.
    pub fn probe(&self, document: &Document) -> Option<RunProbe> {
        self.probed_role(document)?;
        let (step, is_pointed) = match &self.playback {
            Playback::Live { runs, .. } => match &runs.observation {
                Ok(observation) => (observation.step, false),
                Err(reason) => return Some(RunProbe::Unable(reason)),
            },
            Playback::Recorded(responses) => {
                responses.edited.recording.as_ref()?;
                (responses.position(), responses.pointed.is_some())
            }
        };
        Some(if self.probe_follows || is_pointed { RunProbe::Follows(step) } else { RunProbe::Apart })
    }

    /// Whether the system that the run used at the step on show is another than the document's.
    pub fn ran_another_version(&self, document: &Document) -> bool {
        let Some(role) = self.probed_role(document) else { return false };
        let setup = match &self.playback {
            // While it runs, the steps on show are always a frame or two behind a drag.
            Playback::Live { runs, .. } if !self.running => runs.edited.timeline.setup(),
            _ => &self.setup,
        };
        let ran = || setup.controllers.iter().flat_map(|controller| controller.chain().members());
        let is_missing = |own: &fuzzyforge::internal::project::Member| ran().all(|member| member.system != own.system);
        !self.roles()[role].faults.is_empty()
            || (document.is_system() && document.chain().members().iter().any(is_missing))
    }

    /// The inputs that a recorded run gave a document.
    pub fn path(&self, document: &Document) -> Option<RunPath> {
        let (responses, role) = (self.responses()?, self.role_of(document)?);
        let (recording, member) = (responses.edited.recording.clone()?, document.is_system().then(|| document.name()));
        let columns =
            document.chain().input_names().map(|input| recording.input(role, member.as_deref(), input)).collect();
        Some(RunPath { recording, columns, position: responses.position() })
    }

    /// A document's inputs at the step on show, if the probe is to show them.
    pub fn probed_inputs(&self, document: &Document) -> Option<Vec<f64>> {
        let RunProbe::Follows(_) = self.probe(document)? else { return None };
        let given = match &self.playback {
            Playback::Live { runs, .. } => self.live_inputs(runs, document)?,
            Playback::Recorded(_) => {
                let path = self.path(document)?;
                (0..path.columns.len()).map(|input| path.value(input, path.position)).collect()
            }
        };
        let own = document.probe.own_values(document.system()).into_iter();
        Some(own.zip(given).map(|(own, given)| given.filter(|given| given.is_finite()).unwrap_or(own)).collect())
    }

    /// The role whose signals a document's probe shows.
    fn probed_role(&self, document: &Document) -> Option<usize> {
        let role = if self.runs().is_some() { self.part_of(document) } else { self.role_of(document) };
        role.filter(|_| self.is_shown && self.switch_that_is_off().is_none())
    }

    fn live_inputs(&self, runs: &Runs, document: &Document) -> Option<Vec<Option<f64>>> {
        let role = self.probed_role(document)?;
        let (signals, controller) = (&runs.observation.as_ref().ok()?.signals[role], &self.setup.controllers[role]);
        let chain = controller.chain();
        let member = chain.members().iter().position(|member| Arc::ptr_eq(&member.system, document.system()));
        if let Some(member) = member.filter(|_| !chain.is_one_system()) {
            let trace = chain.trace(&controller.inputs(signals).collect::<Vec<_>>()).ok()?;
            return Some(trace.given[member].iter().copied().map(Some).collect());
        }
        let signal = |input: &str| self.setup.spec().signal(input).map(|index| signals[index]);
        Some(document.chain().input_names().map(signal).collect())
    }
}
