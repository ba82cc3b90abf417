//! Opening files and built-in documents.

use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::files::{self, Contents, FileError, paths};
use fuzzyforge::internal::formats::{Format, Location, NamedSystem, ReadError};
use fuzzyforge::internal::model::Diagnostic;
use fuzzyforge::internal::presets::Preset;
use fuzzyforge::internal::project::{Project, Source};
use fuzzyforge::internal::sim::{Scenario, built_in, load};

use crate::editor::session::document::{Content, DocumentId, Fingerprint, Origin, Revision, TableSource};
use crate::editor::session::{Event, Events, Workspace};

const CANNOT_OPEN: &str = "The file cannot be opened";

/// What a file holds.
pub struct Read {
    /// The document. For a file of several function blocks it is an empty project.
    pub content: Content,
    /// The systems of a file that has several function blocks.
    pub blocks: Vec<NamedSystem>,
    /// The kind of file.
    pub format: Format,
    /// What the reader has to say about the file.
    pub remarks: Vec<Diagnostic>,
    /// What tells these contents from others.
    pub fingerprint: Fingerprint,
}

/// Reads a system, a project or a scenario.
pub fn read(path: &Path) -> Result<Read, FileError> {
    let bytes = files::read(path)?;
    let (mut blocks, mut format, mut remarks) = (Vec::new(), Format::Json, Vec::new());
    let mut content = match Contents::read(path, &bytes).and_then(|contents| contents.within_sample_limit(path)) {
        Ok(Contents::System(loaded)) => {
            (format, remarks) = (loaded.format, loaded.remarks);
            Content::System(Arc::new(loaded.system))
        }
        Ok(Contents::Project(project, own)) => {
            remarks = own;
            Content::Project(project.into())
        }
        Ok(Contents::Blocks(all)) => {
            (blocks, format) = (all, Format::Fcl);
            Content::Project(Arc::default())
        }
        Err(_) if Scenario::is_one(&bytes) => Content::Scenario(Arc::new(load::read_scenario(path, &bytes)?)),
        Err(error) => return Err(error),
    };
    for source in content.sources_mut() {
        if let Source::File(file) = source {
            *file = paths::normalized(file);
        }
    }
    Ok(Read { content, blocks, format, remarks, fingerprint: Fingerprint::of(&bytes) })
}

/// Opens a file, or activates the document that has it open. A project's members are opened too.
pub fn file(workspace: &mut Workspace, path: &Path) -> Result<DocumentId, FileError> {
    let id = file_alone(workspace, path)?;
    members(workspace, id);
    Ok(id)
}

/// Opens a file, or activates the document that has it open. A project's members are not opened.
pub fn file_alone(workspace: &mut Workspace, path: &Path) -> Result<DocumentId, FileError> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if let Some(id) = workspace.with_file(&path).map(|open| open.id) {
        workspace.activate(id);
        return Ok(id);
    }
    let Read { mut content, blocks, format, remarks, fingerprint } = read(&path)?;
    if !blocks.is_empty() {
        let systems = blocks.into_iter().map(|block| add_block(workspace, block)).collect();
        content = Content::Project(Arc::new(Project { systems, ..Project::default() }));
    }
    let document = workspace.add(Origin::of_file(path, format), content);
    (document.remarks, document.fingerprint) = (remarks, Some(fingerprint));
    Ok(document.id)
}

/// Opens a function block as a new system, since it has no file of its own.
pub fn add_block(workspace: &mut Workspace, block: NamedSystem) -> Source {
    let document = workspace.add_new(&block.name, Content::System(Arc::new(block.loaded.system)));
    document.remarks = block.loaded.remarks;
    document.source().clone()
}

/// Opens those of a project's members that can be. The project shows the others in their places.
pub(super) fn members(workspace: &mut Workspace, id: DocumentId) {
    let Some(project) = workspace.get(id).and_then(|document| document.project()).cloned() else { return };
    for member in &project.systems {
        if workspace.chain_of(member, Revision::Present, &[]).is_ok_and(|chain| chain.is_one_system()) {
            let _ = source(workspace, member);
        }
    }
    workspace.activate(id);
}

/// Opens what a project or a scenario names, or activates the document that has it open.
pub fn source(workspace: &mut Workspace, wanted: &Source) -> Result<DocumentId, FileError> {
    if let Some(id) = workspace.find(wanted).map(|open| open.id) {
        workspace.activate(id);
        return Ok(id);
    }
    let gone = |why| FileError::content(Path::new(&wanted.name()), ReadError::new(Location::Whole, why));
    match wanted {
        Source::File(path) => file(workspace, path),
        Source::BuiltIn(name) => {
            let id = built_in(workspace, built_in::find(name).ok_or_else(|| gone("no such system is built in"))?);
            members(workspace, id);
            Ok(id)
        }
        Source::Unsaved(_) => Err(gone("it was closed without being saved")),
    }
}

/// Opens what a project or a scenario names at the user's request, and tells them if that fails.
pub fn or_report(workspace: &mut Workspace, wanted: &Source, events: &mut Events) -> Option<DocumentId> {
    source(workspace, wanted).map_err(|error| events.fail(CANNOT_OPEN, error)).ok()
}

/// Opens a project's member, with its probe where the project's has it.
pub fn member(workspace: &mut Workspace, project: DocumentId, index: usize, events: &mut Events) {
    let Some(wanted) = workspace.get(project).and_then(|project| project.sources().get(index)).cloned() else { return };
    if let Some(member) = or_report(workspace, &wanted, events).and_then(|id| workspace.get_mut(id)) {
        member.probe.inputs.iter_mut().for_each(|input| input.follows = true);
    }
}

fn preset_content(preset: &Preset) -> Content {
    match built_in::project(preset) {
        Some(project) => Content::Project(project.into()),
        None => Content::System(Arc::new(preset.system())),
    }
}

/// Opens a copy of a built-in system or project, probed where something happens.
pub fn built_in(workspace: &mut Workspace, preset: &'static Preset) -> DocumentId {
    let document = workspace.add(Origin::Preset(preset), preset_content(preset));
    document.probe.set_all(preset.probe);
    document.id
}

/// Opens a built-in system or project as it ships. Beside an edited copy it gets a name of its own.
pub fn fresh_copy(workspace: &mut Workspace, preset: &'static Preset) {
    let wanted = Source::BuiltIn(preset.name.into());
    if workspace.find(&wanted).is_some_and(|open| open.is_modified()) {
        workspace.add_new(preset.name, preset_content(preset)).probe.set_all(preset.probe);
    } else {
        let _ = source(workspace, &wanted);
    }
}

/// Finds the open copy of a built-in scenario, or opens one.
pub fn built_in_scenario(workspace: &mut Workspace, preset: &'static Preset) -> DocumentId {
    let open = workspace.documents().iter().find(|open| *open.origin() == Origin::Preset(preset)).map(|open| open.id);
    let content = || Content::Scenario(Arc::new(Scenario::built_in(preset)));
    open.unwrap_or_else(|| workspace.add(Origin::Preset(preset), content()).id)
}

/// Opens a system, a project or a scenario that the user has chosen, and returns its document.
pub fn chosen_file(workspace: &mut Workspace, path: &Path, events: &mut Events) -> Option<DocumentId> {
    let id = file(workspace, path).map_err(|error| events.fail(CANNOT_OPEN, error)).ok()?;
    events.used_file(workspace.get(id)?.origin().file()?.to_owned());
    events.push(Event::Opened(id));
    Some(id)
}

/// Opens a file that must hold one system, for a project.
pub fn system(workspace: &mut Workspace, path: &Path, events: &mut Events) -> Option<Source> {
    let opened = read(path).and_then(|read| match read.content {
        Content::System(_) => file(workspace, path),
        _ => Err(FileError::content(path, ReadError::new(Location::Whole, files::NOT_ONE_SYSTEM))),
    });
    let id = opened.map_err(|error| events.fail("The file cannot be added", error)).ok()?;
    Some(workspace.get(id)?.source().clone())
}

/// Asks for the table that a document had in an earlier session to be loaded again.
pub fn remembered_table(id: DocumentId, table: Option<TableSource>, events: &mut Events) {
    events.remembered_tables.extend(table.map(|table| (id, table)));
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
