//! Every system and project that is compiled into the program: the starters, and the worlds' own.

use super::WorldKind;
use crate::runtime::project::{Chain, Member, Project, Source};
use crate::tools::presets::{Preset, STARTERS};

/// The built-in systems, in the order of a menu.
pub fn systems() -> impl Iterator<Item = &'static Preset> + Clone {
    STARTERS.iter().chain(WorldKind::all().flat_map(|kind| kind.examples().systems))
}

pub fn projects() -> impl Iterator<Item = &'static Preset> + Clone {
    WorldKind::all().flat_map(|kind| kind.examples().projects)
}

/// The built-in systems, and then the built-in projects.
pub fn all() -> impl Iterator<Item = &'static Preset> + Clone {
    systems().chain(projects())
}

/// The built-in system or project with a name, in any case.
pub fn find(name: &str) -> Option<&'static Preset> {
    all().find(|preset| preset.name.eq_ignore_ascii_case(name))
}

/// The project that a preset holds, if it holds one.
pub fn project(preset: &Preset) -> Option<Project> {
    projects().find(|project| project.name == preset.name)?;
    let (mut project, _) = Project::read(preset.json.as_bytes()).expect("a test reads every built-in project");
    compiled_in(&mut project.systems);
    Some(project)
}

/// The built-in system or project with a name, compiled.
pub fn chain(name: &str) -> Option<Chain> {
    let preset = find(name)?;
    let Some(project) = project(preset) else { return Some(preset.chain()) };
    let member = |source: &Source| Some(Ok(Member::new(source.name(), find(&source.name())?.system())));
    Some(Chain::of_project(&project, project.systems.iter().map(member).collect::<Option<_>>()?))
}

/// Turns the files that a built-in project or scenario names into built-in sources, as they are compiled in too.
pub(super) fn compiled_in(sources: &mut [Source]) {
    sources.iter_mut().for_each(|source| *source = Source::BuiltIn(source.name()));
}
