//! Scenarios on disk, and the systems that they name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::roles::Assignment;
use super::{BoundChain, Scenario, Setup, built_in};
use crate::runtime::files::{self, FileError, paths};
use crate::runtime::formats::{Location, ReadError};
use crate::runtime::model::{limits, name};
use crate::runtime::project::{Chain, Source};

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
        Source::File(path) => files::load_chain(path, |system| system).map(|loaded| loaded.chain),
        Source::BuiltIn(name) => built_in::chain(name).ok_or_else(|| refusal(source, "no such system is built in")),
        Source::Unsaved(_) => Err(refusal(source, "this system was never saved")),
    }
}

/// The scenario with its systems loaded and bound.
pub fn setup(scenario: &Scenario) -> Result<Setup, FileError> {
    let mut setup = Setup::stock(scenario.constants.clone());
    let chains = chains_within_limit(&scenario.systems)?;
    match setup.spec().has_roles() {
        false => {
            let controllers = scenario.systems.iter().zip(&chains).map(|(source, chain)| whole(source, chain));
            setup.controllers = controllers.collect::<Result<_, _>>()?;
        }
        true => assign_roles(&mut setup, &scenario.systems, &chains)?,
    }
    Ok(setup)
}

fn chains_within_limit(sources: &[Source]) -> Result<Vec<Chain>, FileError> {
    let (mut chains, mut cells) = (Vec::new(), 0);
    for source in sources {
        let loaded = chain(source)?;
        cells += loaded.engines().map(|(_, engine)| engine.table_cells()).sum::<usize>();
        if cells > limits::TABLE_CELLS {
            return Err(refusal(source, limits::too_many_samples_together()));
        }
        chains.push(loaded);
    }
    Ok(chains)
}

fn whole(source: &Source, chain: &Chain) -> Result<Arc<BoundChain>, FileError> {
    BoundChain::whole(chain).map(Arc::new).map_err(|fault| refusal(source, fault.message))
}

/// Gives each of `chains`, which came from `sources`, the roles that it has the outputs for. In a
/// world that has no roles, it takes the place of the systems that have any of its outputs.
pub fn assign_roles(setup: &mut Setup, sources: &[Source], chains: &[Chain]) -> Result<(), FileError> {
    let world = setup.constants.world();
    if !world.spec().has_roles() {
        let mut added = Vec::new();
        for (source, chain) in sources.iter().zip(chains) {
            added.push(whole(source, chain)?);
            let count = setup.controllers.len();
            setup.controllers.retain(|old| !old.chain().shares_an_output(chain));
            if setup.controllers.len() == count && !chain.design_outputs().iter().any(|output| world.reads(output)) {
                let (key, own) = (&world.spec().key, name::list(chain.design_outputs(), "or"));
                return Err(refusal(
                    source,
                    format!("the {key} reads no output named {own}; rename an output, or use it in a formula"),
                ));
            }
        }
        setup.controllers.extend(added);
        return Ok(());
    }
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
