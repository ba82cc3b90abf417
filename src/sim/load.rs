//! Scenarios on disk, and the systems that they name.

use std::path::{Path, PathBuf};

use super::roles::Assignment;
use super::{Scenario, Setup, built_in};
use crate::files::{self, FileError, paths};
use crate::formats::{Location, ReadError};
use crate::project::{Chain, Source};

/// Reads the bytes of the scenario at `path`, and makes the paths in it usable from here.
pub fn read_scenario(path: &Path, bytes: &[u8]) -> Result<Scenario, FileError> {
    let mut scenario = Scenario::read(bytes).map_err(|error| FileError::content(path, error))?;
    paths::resolve_sources(&mut scenario.systems, path);
    Ok(scenario)
}

pub fn scenario(path: &Path) -> Result<Scenario, FileError> {
    read_scenario(path, &files::read(path)?)
}

/// Loads the system or project that a scenario names.
pub fn chain(source: &Source) -> Result<Chain, FileError> {
    match source {
        Source::File(path) => Chain::load(path),
        Source::BuiltIn(name) => built_in::chain(name).ok_or_else(|| refusal(source, "no such system is built in")),
        Source::Unsaved(_) => Err(refusal(source, "this system was never saved")),
    }
}

/// The scenario with its systems loaded and bound.
pub fn setup(scenario: &Scenario) -> Result<Setup, FileError> {
    let mut setup = Setup::stock(scenario.constants.clone());
    let chains: Vec<Chain> = scenario.systems.iter().map(chain).collect::<Result<_, _>>()?;
    assign_roles(&mut setup, &scenario.systems, &chains)?;
    Ok(setup)
}

/// Gives each of `chains`, which came from `sources`, the roles that it has the outputs for.
pub fn assign_roles(setup: &mut Setup, sources: &[Source], chains: &[Chain]) -> Result<(), FileError> {
    let assignment = Assignment::of(setup.spec(), chains);
    assignment.apply(setup).map_err(|(index, why)| {
        let message = assignment.explain(setup.spec(), why, |index| path_of(&sources[index]).display().to_string());
        refusal(&sources[index], message)
    })
}

fn path_of(source: &Source) -> PathBuf {
    if let Source::File(path) = source { path.clone() } else { source.name().into() }
}

fn refusal(source: &Source, message: impl Into<String>) -> FileError {
    FileError::content(&path_of(source), ReadError::new(Location::Whole, message))
}
