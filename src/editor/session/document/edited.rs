//! Makes a change to a document, and keeps a design and its own preview in step.

use std::sync::Arc;

use fuzzyforge::internal::model::signal::{Named, Parameter};
use fuzzyforge::internal::model::{Edit, Place, Side, name};
use fuzzyforge::internal::sim::Scenario;

use super::own_preview::OwnPreview;
use super::{Change, Content, Document, Rescaling};

/// A document while a change is being made to it.
struct Edited<'a> {
    document: &'a Document,
    state: EditedState,
}

/// A document's next state.
pub struct EditedState {
    pub content: Content,
    /// The place to look at, if there is a new one.
    pub place: Option<Place>,
    /// The preview in `content`.
    pub(super) preview: Option<OwnPreview>,
    /// The changes of units that have led to `content`.
    pub(super) rescalings: Vec<Rescaling>,
}

impl Document {
    /// The document's state after a change.
    ///
    /// # Errors
    /// Fails with the reason, if the result could not be opened again.
    pub fn changed(&self, change: Change) -> Result<EditedState, String> {
        let state = EditedState {
            content: self.content.clone(),
            place: None,
            preview: self.preview.clone(),
            rescalings: self.rescalings.clone(),
        };
        let mut edited = Edited { document: self, state };
        edited.apply(change).map(|()| edited.state)
    }
}

impl Edited<'_> {
    fn apply(&mut self, change: Change) -> Result<(), String> {
        let is_design = !self.document.is_scenario();
        match change {
            Change::All(changes) => return changes.into_iter().try_for_each(|change| self.apply(change)),
            Change::Preview(scenario) if is_design => return self.change_preview(scenario.map(|it| *it)),
            Change::Scenario(edit) if is_design => {
                let Some(mut scenario) = self.scenario().map(|it| Scenario::clone(&it)) else { return Ok(()) };
                edit.apply(&mut scenario);
                return self.change_preview(Some(scenario));
            }
            Change::System(edit) => {
                let before = self.state.content.clone();
                if let Content::System(system) = &before {
                    self.state.rescalings.extend(Rescaling::in_edit(&edit, system));
                }
                self.change_content(edit.into())?;
                self.follow_parameters(before.parameters());
            }
            other => {
                self.change_content(other)?;
                self.state.preview = OwnPreview::of(&self.state.content, self.document.source(), self.known());
            }
        }
        Ok(())
    }

    fn change_content(&mut self, change: Change) -> Result<(), String> {
        let (content, place) = self.state.content.changed(change)?;
        (self.state.content, self.state.place) = (content, place.or(self.state.place.take()));
        Ok(())
    }

    fn scenario(&self) -> Option<Arc<Scenario>> {
        self.state.preview.as_ref()?.sound().cloned()
    }

    fn known(&self) -> [&Option<OwnPreview>; 2] {
        [&self.state.preview, &self.document.saved_preview]
    }

    fn set_preview(&mut self, scenario: Option<Scenario>) {
        let systems = vec![self.document.source().clone()];
        let preview = scenario.map(|it| OwnPreview::running(Scenario { systems, ..it }, self.known()));
        self.state.content.set_preview(preview.as_ref().map(|it| it.stored.clone()));
        self.state.preview = preview;
    }

    /// Gives the design another preview, and its controller the new value of each parameter that both have.
    fn change_preview(&mut self, new: Option<Scenario>) -> Result<(), String> {
        if let Some((old, new)) = self.scenario().zip(new.as_ref()) {
            let moved = self.state.content.parameters().iter().enumerate().filter_map(|(index, own)| {
                let value = new.shared_value(&own.name).filter(|&value| value != own.value.value)?;
                (old.shared_value(&own.name)? != value).then_some(Edit::SetParameter(index, value))
            });
            let edits: Vec<Edit> = moved.collect();
            if !edits.is_empty() {
                self.change_content(Edit::All(edits).into())?;
            }
        }
        self.set_preview(new);
        Ok(())
    }

    /// Gives the preview the new value or name of each parameter that it shares with the controller, which had those
    /// `before`.
    fn follow_parameters(&mut self, before: &[Named<Parameter>]) {
        let (Some(old), now) = (self.scenario(), self.state.content.parameters()) else { return };
        let Some(world) = old.constants.world().model().filter(|_| before != now) else { return };
        let find = |all: &[Named<Parameter>], wanted: &str| all.iter().position(|it| name::same(&it.name, wanted));
        let mut constants = old.constants.clone();
        for (index, was) in before.iter().enumerate().filter(|(_, it)| old.shared_value(&it.name).is_some()) {
            match find(now, &was.name).map(|at| &now[at]) {
                Some(own) if own.value.value != was.value.value => constants.set_number(&own.name, own.value.value),
                None if now.len() == before.len() && find(before, &now[index].name).is_none() => {
                    constants = world.renamed(&constants, Side::Input, &was.name, &now[index].name);
                }
                _ => {}
            }
        }
        self.set_preview(Some(Scenario { constants, ..Scenario::clone(&old) }));
    }
}
