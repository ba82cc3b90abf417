//! The open documents. Every change to one goes through here, so that those that name it keep up.

pub use super::document::Direction;
use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::{Code, Place, System, name};
use fuzzyforge::internal::project::{Chain, Member, Source};

use super::document::{Change, Content, Document, DocumentId, Gesture, Origin, Rescaling, Revision, Tick};
use super::links::{self, Links};
use super::renaming::Renaming;
use super::{Event, Events};
use crate::editor::authoring::project_edit::ProjectEdit;

/// The open documents, in the order in which they were opened.
#[derive(Default)]
pub struct Workspace {
    documents: Vec<Document>,
    /// The documents that a step made, each with that step's tick.
    made: Vec<(DocumentId, Tick)>,
    /// The documents that were changed by a step that also made documents, each with that step's tick.
    partners: Vec<(DocumentId, Tick)>,
    /// The documents whose making has been undone, which Redo brings back.
    unmade: Vec<Document>,
    links: Links,
    /// The system or project that the tabs and the probe show.
    active: DocumentId,
    /// The project that was active last, which decides for a system that is in several.
    last_project: DocumentId,
    opened: u64,
    tick: Tick,
    /// A count that rises whenever any document, or any file that one names, changes.
    generation: u64,
}

impl Workspace {
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The systems and projects as the window lists them: each project followed by its members,
    /// which are marked with `true`, and each system once.
    pub fn listed(&self) -> Vec<(&Document, bool)> {
        let mut listed = Vec::new();
        for document in &self.documents {
            if document.project().is_some() {
                let is_own =
                    |member: &&Document| self.projects_of(member).next().is_some_and(|it| it.id == document.id);
                listed.push((document, false));
                listed.extend(self.named_by(document).filter(is_own).map(|member| (member, true)));
            } else if document.is_system() && self.projects_of(document).next().is_none() {
                listed.push((document, false));
            }
        }
        listed
    }

    pub fn active(&self) -> Option<&Document> {
        self.get(self.active)
    }

    pub fn get(&self, id: DocumentId) -> Option<&Document> {
        self.documents.iter().find(|document| document.id == id)
    }

    /// The open system or project that `source` names.
    pub fn find(&self, source: &Source) -> Option<&Document> {
        links::find(&self.documents, source)
    }

    /// The document that has this file open, by whatever path.
    pub fn with_file(&self, path: &Path) -> Option<&Document> {
        let real = path.canonicalize().ok();
        let is_it = |open: &Path| open == path || (real.is_some() && open.canonicalize().ok() == real);
        self.documents.iter().find(|document| document.origin().file().is_some_and(is_it))
    }

    pub fn modified(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.is_modified())
    }

    /// The open documents that a project or a scenario names, each once.
    pub fn named_by<'a>(&'a self, owner: &'a Document) -> impl Iterator<Item = &'a Document> {
        let sources = owner.sources();
        let distinct = sources.iter().enumerate().filter(|(index, source)| !sources[..*index].contains(source));
        distinct
            .filter_map(|(_, source)| self.find(source))
            .filter(|named| named.is_system() || owner.project().is_none())
    }

    /// The open projects that a system is a member of.
    pub fn projects_of<'a>(&'a self, member: &'a Document) -> impl Iterator<Item = &'a Document> {
        let has_it = |owner: &&Document| owner.project().is_some() && owner.sources().contains(member.source());
        self.documents.iter().filter(move |owner| member.is_system() && has_it(owner))
    }

    /// The project that a system is probed in, and its index there.
    pub fn home_project<'a>(&'a self, member: &'a Document) -> Option<(&'a Document, usize)> {
        let project = self.projects_of(member).min_by_key(|project| project.id != self.last_project)?;
        Some((project, project.sources().iter().position(|source| source == member.source())?))
    }

    /// What `source` names, whether it is open or not, or why there is nothing. The systems of
    /// `replaced` stand in for their sources' own.
    pub fn chain_of(&self, source: &Source, at: Revision, replaced: &[(Source, Member)]) -> Result<Arc<Chain>, String> {
        self.links.chain_of(&self.documents, source, at, replaced)
    }

    /// A count that rises whenever any document, or any file that one names, changes.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many documents have been opened or made so far, including those that have been closed since.
    pub fn opened(&self) -> u64 {
        self.opened
    }

    /// The name of the step that Undo, or Redo, would act on among some documents.
    pub fn step_name(&self, scope: &[DocumentId], direction: Direction) -> Option<&str> {
        self.latest_step(scope, direction).map(|(_, name)| name)
    }

    fn latest_step(&self, scope: &[DocumentId], direction: Direction) -> Option<(Tick, &str)> {
        scope.iter().filter_map(|&id| self.get(id)?.next_step(direction)).max_by_key(|(tick, _)| *tick)
    }

    pub(super) fn get_mut(&mut self, id: DocumentId) -> Option<&mut Document> {
        self.documents.iter_mut().find(|document| document.id == id)
    }

    pub(super) fn active_mut(&mut self) -> Option<&mut Document> {
        self.get_mut(self.active)
    }

    /// Makes a system or a project the active document. A scenario is never active, since the preview is its view.
    pub(super) fn activate(&mut self, id: DocumentId) {
        match self.get(id).map(|document| document.content(Revision::Present)) {
            Some(Content::System(_)) => self.active = id,
            Some(Content::Project(_)) => (self.active, self.last_project) = (id, id),
            _ => {}
        }
    }

    pub(super) fn select(&mut self, id: DocumentId, place: &Place, others: &[usize]) {
        self.activate(id);
        if let Some(document) = self.get_mut(id) {
            document.selection.select(place, others);
            document.selection.settle(&document.system().clone());
        }
    }

    /// Activates the document so many places on in the list, going round at the ends.
    pub(super) fn cycle(&mut self, by: isize) {
        let listed = self.listed_ids();
        if let Some(index) = listed.iter().position(|&id| id == self.active) {
            self.activate(listed[(index as isize + by).rem_euclid(listed.len() as isize) as usize]);
        }
    }

    fn listed_ids(&self) -> Vec<DocumentId> {
        self.listed().into_iter().map(|(document, _)| document.id).collect()
    }

    /// Opens and activates a document.
    pub(super) fn add(&mut self, origin: Origin, content: Content) -> &mut Document {
        self.opened += 1;
        let (id, index) = (DocumentId(self.opened), self.documents.len());
        self.documents.push(Document::new(id, origin, content));
        self.activate(id);
        self.relink();
        &mut self.documents[index]
    }

    /// Opens a document that has no file, and is called `wanted` with a number if that is taken.
    pub(super) fn add_new(&mut self, wanted: &str, content: Content) -> &mut Document {
        let name = self.unused_name(wanted);
        self.add(Origin::New(name), content)
    }

    pub(super) fn add_new_system(&mut self, wanted: &str) -> &mut Document {
        self.add_new(wanted, Content::System(Arc::default()))
    }

    /// Opens a generated system. It is unsaved work from the start, unless there is nothing in it.
    pub(super) fn add_generated(&mut self, wanted: &str, system: Arc<System>) -> DocumentId {
        let is_blank = system.variables().next().is_none();
        let id = self.add_new(wanted, Content::System(system)).id;
        if !is_blank {
            self.change(id, |document| document.set_saved(Content::System(Arc::default())));
        }
        id
    }

    pub(super) fn add_new_project(&mut self) -> &mut Document {
        self.add_new("Project", Content::Project(Arc::default()))
    }

    /// `wanted`, numbered if an open document has that name.
    pub fn unused_name(&self, wanted: &str) -> String {
        name::unused(wanted, |name| self.documents.iter().any(|document| name::same(&document.name(), name)))
    }

    pub(super) fn close(&mut self, id: DocumentId) {
        let place = self.listed_ids().iter().position(|&listed| listed == id).filter(|_| self.active == id);
        self.documents.retain(|document| document.id != id);
        let listed = self.listed_ids();
        if let Some(&neighbour) = place.and_then(|place| listed.get(place).or(listed.last())) {
            self.activate(neighbour);
        }
        self.relink();
    }

    /// Makes a change as an undo step, or as part of one if a gesture is under way.
    pub(super) fn edit(
        &mut self,
        id: DocumentId,
        name: String,
        change: Change,
        gesture: Option<Gesture>,
        events: &mut Events,
    ) {
        self.edit_together(name, vec![(id, change)], gesture, events);
    }

    /// Changes several documents as one undo step.
    pub(super) fn edit_together(
        &mut self,
        name: String,
        changes: Vec<(DocumentId, Change)>,
        gesture: Option<Gesture>,
        events: &mut Events,
    ) {
        self.tick.0 += 1;
        let ids: Vec<DocumentId> = changes.iter().map(|(id, _)| *id).collect();
        for (id, change) in one_for_each_document(changes) {
            let Some(document) = self.get(id) else { continue };
            let is_wire = matches!(change, Change::Project(ProjectEdit::Connect(_)));
            let followed = (!change.brings_preview()).then(|| document.design().clone());
            match document.changed(change) {
                Err(cause) => events.fail("That change cannot be made", cause),
                Ok(new) if is_wire && let Some(cycle) = self.new_cycle(document, &new.content) => {
                    events.fail("That wire would make a cycle", cycle);
                }
                Ok(new) => {
                    let (tick, name) = (self.tick, name.clone());
                    events.push(Event::Changed { document: id, selects: new.place.is_some() });
                    self.change_among(&ids, id, |document| document.commit(name, tick, gesture, new));
                    followed.iter().for_each(|before| self.follow_in_own_preview(id, before));
                }
            }
        }
    }

    /// Has a design's own preview follow the names and the step of that design, which were those `before`. This is a
    /// part of the undo step that changed them.
    fn follow_in_own_preview(&mut self, id: DocumentId, before: &Design) {
        let Some(document) = self.get(id).filter(|it| !it.is_scenario()) else { return };
        let following = |own| Renaming::between(before, document.design()).followed_by(own);
        if let Some(scenario) = document.scenario(Revision::Present).and_then(|own| following(own))
            && let Ok(new) = document.changed(Change::Preview(Some(scenario.into())))
        {
            self.change(id, |document| document.amend(new));
        }
    }

    /// Changes several documents as one undo step, which also counts as having `made` some of them.
    pub(super) fn edit_making(
        &mut self,
        made: &[DocumentId],
        name: String,
        changes: Vec<(DocumentId, Change)>,
        events: &mut Events,
    ) {
        self.edit_together(name, changes, None, events);
        self.made.extend(made.iter().map(|&id| (id, self.tick)));
        let changed = self.documents.iter().filter(|it| it.has_step(Direction::Back, self.tick));
        self.partners.extend(changed.map(|it| (it.id, self.tick)));
    }

    /// The cycle that a project would have with this content and does not have now, in words.
    fn new_cycle(&self, project: &Document, new: &Content) -> Option<String> {
        let Content::Project(new) = new else { return None };
        let chain = self.links.link(&self.documents, new, Revision::Present, &[]);
        let cycles = |chain: &Chain| chain.diagnostics().iter().filter(|fault| fault.code == Code::Cycle).count();
        let is_new = |fault: &&fuzzyforge::internal::model::Diagnostic| !project.chain().diagnostics().contains(fault);
        let cycle = chain.diagnostics().iter().filter(is_new).find(|fault| fault.code == Code::Cycle)?;
        (cycles(&chain) > cycles(project.chain())).then(|| cycle.to_string())
    }

    pub(super) fn end_gesture(&mut self, id: DocumentId) {
        self.get_mut(id).into_iter().for_each(Document::end_gesture);
    }

    pub(super) fn cancel_gesture(&mut self, id: DocumentId) {
        self.change(id, Document::cancel_gesture);
    }

    /// Undoes, or redoes, the latest step among some documents.
    pub(super) fn travel(&mut self, scope: &[DocumentId], direction: Direction, events: &mut Events) {
        let Some((latest, _)) = self.latest_step(scope, direction) else { return };
        let is_part = |document: &Document| document.next_step(direction).is_some_and(|(tick, _)| tick == latest);
        let made: Vec<DocumentId> = self.made.iter().filter(|(_, tick)| *tick == latest).map(|(id, _)| *id).collect();
        if !made.is_empty() {
            // Such a step moves work between documents, so taking only a part of it would lose some.
            let is_behind = |it: &&Document| it.has_step(direction, latest) && !is_part(it);
            if let Some(behind) = self.documents.iter().find(is_behind) {
                let verb = if direction == Direction::Back { "Undo the later" } else { "Redo the earlier" };
                return events.status(format!("{verb} changes to {} first", behind.title()));
            }
            let partners = self.partners.iter().filter(|(_, tick)| *tick == latest);
            let has_lost_step = |it: &&Document| direction == Direction::Forward && !it.has_step(direction, latest);
            if let Some(changed) = partners.filter_map(|(id, _)| self.get(*id)).find(has_lost_step) {
                return events.status(format!("That cannot be redone, since {} has changed", changed.title()));
            }
            if let Some(open) = self.unmade.iter().filter(|it| is_part(it)).find_map(|it| self.find(it.source())) {
                return events.status(format!("Close {} first", open.title()));
            }
            self.documents.extend(self.unmade.extract_if(.., |document| is_part(document)));
        }
        self.tick.0 += 1;
        let (tick, parts) = (self.tick, Vec::from_iter(self.documents.iter().filter(|it| is_part(it)).map(|it| it.id)));
        self.made.iter_mut().filter(|(id, _)| made.contains(id)).for_each(|(_, own)| *own = tick);
        self.partners.iter_mut().filter(|(_, own)| *own == latest).for_each(|(_, own)| *own = tick);
        for &id in &parts {
            self.change_among(&parts, id, |document| document.travel(direction, tick));
            events.push(Event::Changed { document: id, selects: true });
        }
        let is_origin = |id: &&DocumentId| !made.contains(id) && self.get(**id).is_some_and(Document::is_system);
        if let Some(&origin) = parts.iter().find(is_origin).filter(|_| direction == Direction::Back && !made.is_empty())
        {
            self.unmade.extend(self.documents.extract_if(.., |document| made.contains(&document.id)));
            self.activate(origin);
            self.relink();
        }
    }

    /// Changes a document, and has those that name it follow its renames and its new origin.
    pub(super) fn change(&mut self, id: DocumentId, change: impl FnOnce(&mut Document)) {
        self.change_among(&[], id, change);
    }

    /// Changes one of the documents of a `step`. A scenario among them is as that step has it, and follows nothing.
    fn change_among(&mut self, step: &[DocumentId], id: DocumentId, change: impl FnOnce(&mut Document)) {
        let Some(document) = self.get_mut(id) else { return };
        let (source, design) = (document.source().clone(), document.design().clone());
        let rescaled_before = document.rescalings().to_vec();
        change(document);
        let rescalings = Rescaling::between(&rescaled_before, document.rescalings());
        let (new_source, is_design) = (document.source().clone(), !document.is_scenario());
        if new_source != source {
            let owners = self.documents.iter_mut().chain(&mut self.unmade).filter(|owner| !owner.is_system());
            owners.for_each(|owner| owner.rewrite(|content| content.replace_source(&source, &new_source)));
        }
        if is_design {
            self.links.follow_renames(&mut self.documents, &new_source, &design, &rescalings, step);
        }
        self.relink();
    }

    /// The files that a project or a scenario names and that are not open.
    pub(super) fn closed_files(&self) -> impl Iterator<Item = &Path> + Clone {
        self.links.closed_files()
    }

    /// Reads one of the [`Self::closed_files`] again.
    pub(super) fn reload_closed(&mut self, path: &Path) {
        self.links.forget(path);
        self.relink();
    }

    fn relink(&mut self) {
        self.generation += 1;
        self.links.update(&mut self.documents);
    }
}

/// The changes with those of one document joined, since each would otherwise be a step of its own there.
fn one_for_each_document(changes: Vec<(DocumentId, Change)>) -> Vec<(DocumentId, Change)> {
    let mut joined: Vec<(DocumentId, Change)> = Vec::new();
    for (id, change) in changes {
        match joined.iter().position(|(own, _)| *own == id) {
            Some(at) => {
                let (_, earlier) = joined.remove(at);
                joined.insert(at, (id, Change::All(vec![earlier, change])));
            }
            None => joined.push((id, change)),
        }
    }
    joined
}
