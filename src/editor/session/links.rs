//! Finds the systems that projects and scenarios name, and keeps each project's chain up to date.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::System;
use fuzzyforge::internal::project::{Chain, Member, Project, Source};
use fuzzyforge::internal::sim::load;

use super::document::{Content, Document, DocumentId, Rescaling, Revision, inside_controller};
use super::project_tests::TestUpdate;
use super::renaming::Renaming;
use crate::editor::authoring::project_edit::{Rename, follow_rename};

/// A system or project that something names, or why there is none.
type Found = Result<Arc<Chain>, String>;

/// What is known of the documents' references to each other.
#[derive(Default)]
pub struct Links {
    /// The systems and projects that are named and not open, as their files have them.
    closed: Vec<(Source, Found)>,
    /// What each project's chain was last made from.
    linked: HashMap<(DocumentId, Revision), (Arc<Project>, Vec<Found>)>,
}

/// The open system or project that `source` names.
pub fn find<'a>(documents: &'a [Document], source: &Source) -> Option<&'a Document> {
    documents.iter().find(|document| document.source() == source && !document.is_scenario())
}

impl Links {
    /// Reads what is named and not open, and links each project whose parts have changed.
    pub fn update(&mut self, documents: &mut [Document]) {
        const BOTH: [Revision; 2] = [Revision::Present, Revision::Saved];
        let named = documents.iter().flat_map(|document| BOTH.map(|at| document.content(at).sources())).flatten();
        let closed: Vec<&Source> = named.filter(|source| find(documents, source).is_none()).collect();
        self.closed.retain(|(source, _)| closed.contains(&source));
        for source in closed {
            if !self.closed.iter().any(|(known, _)| known == source) {
                self.closed.push((source.clone(), load::chain(source).map(Arc::new).map_err(|it| it.to_string())));
            }
        }

        self.linked.retain(|(id, _), _| documents.iter().any(|document| document.id == *id));
        for (index, at) in (0..documents.len()).flat_map(|index| BOTH.map(|at| (index, at))) {
            let (key, Content::Project(project)) = ((documents[index].id, at), documents[index].content(at)) else {
                continue;
            };
            let parts: Vec<Found> = project.systems.iter().map(|source| self.system(documents, source, at)).collect();
            let is_same = |(a, b): (&Found, &Found)| a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr);
            let known = self.linked.get(&key).filter(|(known, _)| Arc::ptr_eq(known, project));
            if known.is_none_or(|(_, known)| !known.iter().zip(&parts).all(is_same)) {
                let chain = self.link(documents, project, at, &[]);
                self.linked.insert(key, (project.clone(), parts));
                documents[index].set_chain(at, Arc::new(chain));
            }
        }
    }

    /// What `source` names. The systems of `replaced` stand in for their sources' own.
    pub fn chain_of(
        &self,
        documents: &[Document],
        source: &Source,
        at: Revision,
        replaced: &[(Source, Member)],
    ) -> Found {
        if let Some((_, member)) = replaced.iter().find(|(own, _)| own == source) {
            return Ok(Arc::new(member.clone().into()));
        }
        match find(documents, source) {
            Some(open) => Ok(match open.content(at) {
                Content::Project(project) if !replaced.is_empty() => {
                    Arc::new(self.link(documents, project, at, replaced))
                }
                _ => open.chain_at(at).clone(),
            }),
            None => match self.closed.iter().find(|(known, _)| known == source) {
                Some((_, found)) => found.clone(),
                None => load::chain(source).map(Arc::new).map_err(|error| error.to_string()),
            },
        }
    }

    /// A project's chain, made of the documents' systems.
    pub fn link(
        &self,
        documents: &[Document],
        project: &Project,
        at: Revision,
        replaced: &[(Source, Member)],
    ) -> Chain {
        let member = |source: &Source| match replaced.iter().find(|(own, _)| own == source) {
            Some((_, member)) => Ok(member.clone()),
            None => self.system(documents, source, at).map(|chain| chain.members()[0].clone()),
        };
        Chain::of_project(project, project.systems.iter().map(member).collect())
    }

    /// A project's member, which must be one system.
    fn system(&self, documents: &[Document], source: &Source, at: Revision) -> Found {
        let chain = self.chain_of(documents, source, at, &[])?;
        if chain.is_one_system() {
            Ok(chain)
        } else {
            Err(format!("{source}: {}", fuzzyforge::internal::files::NOT_ONE_SYSTEM))
        }
    }

    /// Keeps the wires, tests and formulas that name the inputs and outputs of the design at `source`, which were those
    /// `before` and have been through `rescalings`. The scenarios that are changed in the same `step` are left as that has them.
    pub fn follow_renames(
        &self,
        documents: &mut [Document],
        source: &Source,
        before: &Design,
        rescalings: &[Rescaling],
        step: &[DocumentId],
    ) {
        let Some(changed) = find(documents, source) else { return };
        // A project is linked only after this, so its design is still the old one.
        let now = match changed.project().filter(|it| it.controller.is_some()) {
            Some(project) => Design::of(&self.link(documents, project, Revision::Present, &[])),
            None => changed.design().clone(),
        };
        let renaming = Renaming::between(before, &now);
        let renames = &renaming.renames;
        let is_system = changed.is_system();
        let open = documents.iter().filter(|it| it.is_system());
        let open = open.map(|it| (it.source().clone(), it.design().interface().clone()));
        let closed = self.closed.iter().filter(|_| !renames.is_empty());
        let closed =
            closed.filter_map(|(own, it)| Some((own.clone(), Design::of(it.as_ref().ok()?).interface().clone())));
        let known: Vec<(Source, Arc<System>)> = open.chain(closed).collect();
        let system = |wanted: &Source| known.iter().find(|(own, _)| own == wanted).map(|(_, it)| it.clone());

        let projects = documents.iter().filter(|it| it.project().is_some() && it.sources().contains(source));
        let holders: Vec<Source> = projects.map(Document::source).chain([source]).cloned().collect();
        // A project's own preview follows its members here. A design's own edits reach it as a part of their step.
        let follows = |it: &&mut Document| it.scenario(Revision::Present).is_some() && !step.contains(&it.id);
        for owner in documents.iter_mut().filter(|it| !renaming.is_empty() && !it.is_system()).filter(follows) {
            owner.rewrite(|content| {
                if content.sources().iter().any(|it| holders.contains(it)) {
                    content.change_scenario(|scenario| renaming.followed_by(scenario));
                }
            });
        }

        for index in 0..documents.len() {
            let member = documents[index].project().and_then(|it| it.systems.iter().position(|own| own == source));
            let Some(member) = member.filter(|_| is_system) else { continue };
            if !renames.is_empty() {
                documents[index].rewrite(|content| {
                    let Content::Project(project) = content else { return };
                    let Some(member) = project.systems.iter().position(|own| own == source) else { return };
                    let systems: Vec<_> = project.systems.iter().map(|own| system(own).unwrap_or_default()).collect();
                    renames.iter().for_each(|rename| follow_rename(Arc::make_mut(project), member, rename, &systems));
                });
            }
            // Tests name the fuzzy variables, which a controller can hide from the wires.
            let Some(project) = documents[index].project() else { continue };
            let after = self.link(documents, project, Revision::Present, &[]);
            let update = TestUpdate::between(documents[index].chain(), &after, member, rescalings);
            let inner = Rename::between(documents[index].inside_controller(), &inside_controller(&after));
            if update.is_some() || !inner.is_empty() {
                documents[index].rewrite(|content| {
                    if let (Content::Project(project), Some(update)) = (&mut *content, &update) {
                        update.apply(project);
                    }
                    rename_in_controller(content, &inner);
                });
            }
        }
    }

    pub fn closed_files(&self) -> impl Iterator<Item = &Path> + Clone {
        self.closed.iter().filter_map(|(source, _)| if let Source::File(path) = source { Some(&**path) } else { None })
    }

    /// Drops what was read from a closed file, so that the next update reads it again.
    pub fn forget(&mut self, path: &Path) {
        self.closed.retain(|(source, _)| !matches!(source, Source::File(own) if own == path));
    }
}

fn rename_in_controller(content: &mut Content, renames: &[Rename]) {
    if let Content::Project(project) = content
        && project.controller.is_some()
        && let Some(controller) = &mut Arc::make_mut(project).controller
    {
        renames.iter().for_each(|Rename { old, new, .. }| controller.follow_rename(old, new));
    }
}
