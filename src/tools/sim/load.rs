//! Scenarios on disk, in files of their own or in designs, and the systems that they name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::roles::Assignment;
use super::{BoundChain, Scenario, Setup, WorldKind, built_in};
use crate::runtime::files::{self, Contents, FileError, paths};
use crate::runtime::formats::json::syntax;
use crate::runtime::formats::{Location, ReadError};
use crate::runtime::model::{System, limits, name};
use crate::runtime::project::{Chain, Source};

/// What to say of a design that is asked for a preview and has none.
pub const NO_PREVIEW: &str = "this design has no preview that names a World; make one with Preview > Preview this \
                              system… in the editor, or start from `fuzzyforge new controller`";

/// Reads the bytes of the scenario at `path`, and makes the paths in it usable from here.
pub fn read_scenario(path: &Path, bytes: &[u8]) -> Result<Scenario, FileError> {
    let mut scenario = Scenario::read(bytes).map_err(|error| FileError::content(path, error))?;
    paths::resolve_sources(&mut scenario.systems, path);
    Ok(scenario)
}

/// The systems and projects that a scenario names by their files, as far as they load.
pub fn named_chains(scenario: &Scenario) -> impl Iterator<Item = Chain> {
    scenario.systems.iter().filter(|it| matches!(it, Source::File(_))).filter_map(|it| chain(it).ok())
}

/// Loads a scenario file, or the preview of a system or a project, which then runs that design.
pub fn scenario(path: &Path) -> Result<Scenario, FileError> {
    let bytes = files::read(path)?;
    if !is_design(path, &bytes) {
        return read_scenario(path, &bytes);
    }
    let design = files::load_chain(path, |system| system)?.chain;
    preview(path, design.interface()).unwrap_or_else(|| Err(refusal(&Source::File(path.into()), NO_PREVIEW)))
}

/// Whether a file is a system or a project, or is meant as one.
fn is_design(path: &Path, bytes: &[u8]) -> bool {
    let has_editor_data = || syntax::top_level_keys(bytes).iter().any(|key| name::same_key(key, "Editor"));
    !Scenario::is_one(bytes) && (Contents::read(path, bytes).is_ok() || has_editor_data())
}

/// The preview of the design that was loaded from `path`, as a scenario that runs that file.
pub fn preview(path: &Path, design: &System) -> Option<Result<Scenario, FileError>> {
    let own = Scenario::of_design(design)?.map_err(|error| FileError::content(path, error));
    Some(own.map(|scenario| Scenario { systems: vec![Source::File(path.into())], ..scenario }))
}

/// Whether a file holds a design whose preview is for this world, or names none that is known. The preview may be faulty.
pub fn has_preview_in(path: &Path, kind: WorldKind) -> bool {
    let loaded = files::load_chain(path, |system| system).ok();
    let Some(preview) = loaded.and_then(|loaded| loaded.chain.interface().preview.clone()) else { return false };
    let named = preview.as_object().into_iter().flatten().find(|(key, _)| name::same_key(key, "World"));
    named.and_then(|(_, world)| WorldKind::find(world.as_str()?)).is_none_or(|own| own == kind)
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

/// Has a setup wire a design as the design's own preview does, wherever the setup's scenario does not say.
pub fn wire_as_previewed(setup: &mut Setup, design: &Chain) {
    let own = Scenario::of_design(design.interface()).and_then(Result::ok);
    if let Some((own, written)) = own.zip(setup.constants.world().written()) {
        setup.constants = written.wired_as(&setup.constants, own.constants.world());
    }
}

fn path_of(source: &Source) -> PathBuf {
    if let Source::File(path) = source { path.clone() } else { source.name().into() }
}

fn refusal(source: &Source, message: impl Into<String>) -> FileError {
    FileError::content(&path_of(source), ReadError::new(Location::Whole, message))
}
