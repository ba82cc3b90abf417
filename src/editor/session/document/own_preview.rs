//! The preview that a system or a project keeps in its own file.
//!
//! A design's content holds its preview as JSON, so that history, saving and recovery take it along, faults and all. The
//! document keeps it read as well, as a scenario that names the design.

use std::sync::Arc;

use fuzzyforge::internal::model::{Code, Diagnostic, Place, System};
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::Scenario;
use serde_json::Value;

use super::Content;

/// A design's preview, as it is stored and as it runs.
#[derive(Clone)]
pub(super) struct OwnPreview {
    pub stored: Arc<Value>,
    /// The scenario, whose only system is the design, or why it cannot be read.
    pub scenario: Result<Arc<Scenario>, Diagnostic>,
}

impl OwnPreview {
    /// The preview in the content of the design at `source`. One that is among the `known` is not read again.
    pub fn of(content: &Content, source: &Source, known: [&Option<Self>; 2]) -> Option<Self> {
        let stored = content.preview()?;
        let known = known.into_iter().flatten().find(|it| Arc::ptr_eq(&it.stored, stored));
        let mut own = known.cloned().or_else(|| Self::read(stored))?;
        if let Some(scenario) = own.scenario.as_mut().ok().filter(|it| it.systems != std::slice::from_ref(source)) {
            Arc::make_mut(scenario).systems = vec![source.clone()];
        }
        Some(own)
    }

    /// Reads a preview, whose scenario has yet to name its design.
    pub fn read(stored: &Arc<Value>) -> Option<Self> {
        let read = Scenario::of_design(&System { preview: Some(stored.clone()), ..System::default() })?;
        let fault = |error| {
            Diagnostic::warning(Code::BadScenario, Place::System, format!("the preview cannot be read: {error}"))
        };
        Some(Self { stored: stored.clone(), scenario: read.map(Arc::new).map_err(fault) })
    }

    /// The preview that runs `scenario`. One of the `known` that does so is taken as it is, since a file may spell a
    /// scenario otherwise than we would, and that is no unsaved change.
    pub fn running(scenario: Scenario, known: [&Option<Self>; 2]) -> Self {
        let known = known.into_iter().flatten().find(|it| it.sound().is_some_and(|own| **own == scenario));
        known.cloned().unwrap_or_else(|| Self { stored: scenario.as_preview(), scenario: Ok(scenario.into()) })
    }

    pub fn sound(&self) -> Option<&Arc<Scenario>> {
        self.scenario.as_ref().ok()
    }
}

impl Content {
    /// Changes the scenario that this is, or that it keeps as its preview, unless `change` gives none.
    pub fn change_scenario(&mut self, change: impl FnOnce(&Scenario) -> Option<Scenario>) {
        if let Self::Scenario(scenario) = self {
            return change(scenario).into_iter().for_each(|new| *scenario = new.into());
        }
        let Some(old) = self.preview().and_then(OwnPreview::read).and_then(|it| it.scenario.ok()) else { return };
        if let Some(new) = change(&old).filter(|new| *new != *old) {
            self.set_preview(Some(new.as_preview()));
        }
    }
}
