//! What a document holds, and the changes that can be made to it.

use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::files::paths;
use fuzzyforge::internal::model::signal::{Named, Parameter};
use fuzzyforge::internal::model::{Edit, Place, RememberedExport, System, name};
use fuzzyforge::internal::project::{self, Project, Source};
use fuzzyforge::internal::sim::{Constants, Scenario, TuningGoals};
use serde_json::Value;

use crate::editor::authoring::project_edit::ProjectEdit;

/// One state of a document. A clone shares it.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    System(Arc<System>),
    Project(Arc<Project>),
    Scenario(Arc<Scenario>),
}

/// One change to a document. A change that is meant for another kind of document does nothing.
#[derive(Clone, Debug)]
pub enum Change {
    /// An edit of a system, which keeps its preview. On a project, only the edits of tests and of the controller have an
    /// effect.
    System(Edit),
    Project(ProjectEdit),
    /// An edit of a scenario, or of the preview that a design keeps.
    Scenario(ScenarioEdit),
    /// Gives a system or a project this scenario as its own preview, or none. The scenario's systems do not count.
    Preview(Option<Box<Scenario>>),
    /// Replaces the remembered exports of a system or a project.
    Exports(Vec<RememberedExport>),
    Replace(Content),
    /// Several changes, one after another.
    All(Vec<Change>),
}

/// One change to a scenario.
#[derive(Clone, Debug)]
pub enum ScenarioEdit {
    Seed(u64),
    /// A constant's key and its new value as text. A value that is not allowed changes nothing.
    Constant(String, String),
    /// The keys of some constants, each with its new value.
    Numbers(Vec<(String, f64)>),
    /// Replaces all constants. They may bring another world of the same kind, which is how a written one is edited.
    Constants(Constants),
    Systems(Vec<Source>),
    Goals(TuningGoals),
}

impl Content {
    /// What to call this kind of document in a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::System(_) => "system",
            Self::Project(_) => "project",
            Self::Scenario(_) => "scenario",
        }
    }

    /// Whether two contents are the very same state, which takes no time to find out.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::System(a), Self::System(b)) => Arc::ptr_eq(a, b),
            (Self::Project(a), Self::Project(b)) => Arc::ptr_eq(a, b),
            (Self::Scenario(a), Self::Scenario(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The systems and projects that a project or a scenario names.
    pub fn sources(&self) -> &[Source] {
        match self {
            Self::System(_) => &[],
            Self::Project(project) => &project.systems,
            Self::Scenario(scenario) => &scenario.systems,
        }
    }

    pub fn sources_mut(&mut self) -> &mut [Source] {
        match self {
            Self::System(_) => &mut [],
            Self::Project(project) => &mut Arc::make_mut(project).systems,
            Self::Scenario(scenario) => &mut Arc::make_mut(scenario).systems,
        }
    }

    /// The preview that a system or a project keeps, as its file has it.
    pub fn preview(&self) -> Option<&Arc<Value>> {
        match self {
            Self::System(system) => system.preview.as_ref(),
            Self::Project(project) => project.preview.as_ref(),
            Self::Scenario(_) => None,
        }
    }

    /// Gives a system or a project a preview, or none. Content that has this very one stays shared.
    pub fn set_preview(&mut self, preview: Option<Arc<Value>>) {
        match self {
            _ if self.preview().map(Arc::as_ptr) == preview.as_ref().map(Arc::as_ptr) => {}
            Self::System(system) => Arc::make_mut(system).preview = preview,
            Self::Project(project) => Arc::make_mut(project).preview = preview,
            Self::Scenario(_) => {}
        }
    }

    /// The parameters of a system's or a project's own controller.
    pub(super) fn parameters(&self) -> &[Named<Parameter>] {
        match self {
            Self::System(system) => system.parameters(),
            Self::Project(project) => project.controller.as_ref().map_or(&[], |it| &it.parameters),
            Self::Scenario(_) => &[],
        }
    }

    /// The remembered exports of a system or a project.
    pub fn exports(&self) -> &[RememberedExport] {
        match self {
            Self::System(system) => &system.exports,
            Self::Project(project) => &project.exports,
            Self::Scenario(_) => &[],
        }
    }

    /// The remembered exports to change, if there are any. Content that has none stays shared.
    pub fn exports_mut(&mut self) -> Option<&mut Vec<RememberedExport>> {
        match self {
            Self::System(system) if !system.exports.is_empty() => Some(&mut Arc::make_mut(system).exports),
            Self::Project(project) if !project.exports.is_empty() => Some(&mut Arc::make_mut(project).exports),
            _ => None,
        }
    }

    /// Has a project or a scenario name `new` where it named `old`.
    pub fn replace_source(&mut self, old: &Source, new: &Source) {
        let Some(index) = self.sources().iter().position(|source| source == old) else { return };
        match self {
            Self::Project(project) => ProjectEdit::ReplaceSystem(index, new.clone()).apply(Arc::make_mut(project)),
            _ => self.sources_mut()[index] = new.clone(),
        }
    }

    /// The text of the document's file. Paths are made relative to `path`, or with `None` stay absolute.
    pub fn to_json(&self, path: Option<&Path>) -> String {
        let mut content = self.clone();
        if let Some(path) = path {
            paths::relativize_sources(content.sources_mut(), path);
            let exports = content.exports_mut().into_iter().flatten().filter(|export| export.path.is_absolute());
            exports.for_each(|export| export.path = paths::relative_to(&export.path, path));
        }
        match content {
            Self::System(system) => system.to_json(),
            Self::Project(project) => project.write(),
            Self::Scenario(scenario) => scenario.write(),
        }
    }

    /// About how many parts this content holds that `other` does not share, which bounds the memory of undo.
    pub fn size_beside(&self, other: &Self) -> usize {
        match (self, other) {
            (Self::System(own), Self::System(other)) if own.rules.is(&other.rules) => own.sets().count(),
            (Self::System(own), _) => own.sets().count() + own.rules.len(),
            (Self::Project(own), _) => own.systems.len() + own.wires.len() + own.pins.len() + own.requirements.len(),
            (Self::Scenario(_), _) => 1,
        }
    }

    /// This content with a change made, and the place to look at if there is a new one. Changes of a design's preview
    /// are left to its document, which has that read.
    ///
    /// # Errors
    /// Fails with the reason, if the result could not be opened again.
    pub(super) fn changed(&self, change: Change) -> Result<(Self, Option<Place>), String> {
        let (mut content, mut place) = (self.clone(), None);
        match (&mut content, change) {
            (content, Change::Replace(new)) => *content = new,
            (Self::System(system), Change::System(edit)) => {
                let system = Arc::make_mut(system);
                let preview = system.preview.take();
                place = edit.apply(system);
                system.preview = preview;
            }
            (Self::Project(project), Change::System(edit)) => {
                let mut holder = System {
                    pins: project.pins.clone(),
                    requirements: project.requirements.clone(),
                    controller: project.controller.clone(),
                    ..System::default()
                };
                edit.apply(&mut holder);
                let project = Arc::make_mut(project);
                (project.pins, project.requirements) = (holder.pins, holder.requirements);
                project.controller = holder.controller;
            }
            (Self::Project(project), Change::Project(edit)) => {
                check_name(project, &edit)?;
                edit.apply(Arc::make_mut(project));
            }
            (Self::System(system), Change::Exports(exports)) => Arc::make_mut(system).exports = exports,
            (Self::Project(project), Change::Exports(exports)) => Arc::make_mut(project).exports = exports,
            (Self::Scenario(scenario), Change::Scenario(edit)) => edit.apply(Arc::make_mut(scenario)),
            _ => {}
        }
        content.excess().map_or(Ok((content, place)), Err)
    }

    fn excess(&self) -> Option<String> {
        match self {
            Self::System(system) => system.excess(),
            Self::Project(project) => [
                (project.systems.len(), project::MAX_SYSTEMS, "systems"),
                (project.wires.len(), project::MAX_WIRES, "wires"),
            ]
            .into_iter()
            .find(|(count, limit, _)| count > limit)
            .map(|(_, limit, what)| format!("a project may have at most {limit} {what}")),
            Self::Scenario(_) => None,
        }
    }
}

/// Refuses an edit that gives a project two systems of one name, since wires know a system by its name alone.
fn check_name(project: &Project, edit: &ProjectEdit) -> Result<(), String> {
    let (source, replaced) = match edit {
        ProjectEdit::AddSystem(source) => (source, None),
        ProjectEdit::ReplaceSystem(index, source) => (source, Some(*index)),
        _ => return Ok(()),
    };
    match project.find(&source.name()).filter(|&index| Some(index) != replaced) {
        Some(_) => Err(format!("the project has a system called {} already", name::quoted(&source.name()))),
        None => Ok(()),
    }
}

impl Change {
    /// Whether the change says what a design's preview is to be, which then need not follow the design.
    pub fn brings_preview(&self) -> bool {
        match self {
            Self::Preview(_) | Self::Replace(_) => true,
            Self::All(changes) => changes.iter().any(Self::brings_preview),
            _ => false,
        }
    }
}

impl ScenarioEdit {
    pub(super) fn apply(self, scenario: &mut Scenario) {
        match self {
            Self::Seed(seed) => scenario.seed = seed,
            Self::Constant(key, text) => _ = scenario.constants.set(&key, &text),
            Self::Numbers(values) => values.iter().for_each(|(key, value)| scenario.constants.set_number(key, *value)),
            Self::Constants(constants) => scenario.constants = constants,
            Self::Systems(systems) => scenario.systems = systems,
            Self::Goals(goals) => scenario.goals = goals,
        }
    }
}

impl From<Edit> for Change {
    fn from(edit: Edit) -> Self {
        Self::System(edit)
    }
}

impl From<ProjectEdit> for Change {
    fn from(edit: ProjectEdit) -> Self {
        Self::Project(edit)
    }
}

impl From<ScenarioEdit> for Change {
    fn from(edit: ScenarioEdit) -> Self {
        Self::Scenario(edit)
    }
}
