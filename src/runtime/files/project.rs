//! Loading a project with its systems.

use std::path::{Path, PathBuf};

use super::{FileError, paths, system_name};
use crate::runtime::design::Design;
use crate::runtime::engine::Engine;
use crate::runtime::formats::{self, Loaded, Location, NamedSystem, ReadError};
use crate::runtime::model::{Diagnostic, System, limits, name};
use crate::runtime::project::{Chain, Member, Project, Source};

/// Why a file cannot be a member of a project.
pub const NOT_ONE_SYSTEM: &str = "it holds several systems; a project lists each of its systems' own files";

/// What a file of systems holds.
#[derive(Debug)]
pub enum Contents {
    System(Box<Loaded>),
    /// A project with its paths usable from here, and the reader's remarks.
    Project(Box<Project>, Vec<Diagnostic>),
    /// The function blocks of an `.fcl` file that has several, each with a name of its own.
    Blocks(Vec<NamedSystem>),
}

/// A file and the files that it names, compiled.
#[derive(Debug)]
pub struct LoadedChain {
    /// The systems, wired together.
    pub chain: Chain,
    /// The project, unless the file holds one system.
    pub project: Option<Project>,
    /// The reader's remarks on the project's own file.
    pub remarks: Vec<Diagnostic>,
    /// For each of the chain's members, its file and the reader's remarks on it.
    pub files: Vec<(PathBuf, Vec<Diagnostic>)>,
}

impl LoadedChain {
    /// One system, with the `remarks` of whatever read it from the file at `path`.
    pub fn of_system(path: &Path, system: System, remarks: Vec<Diagnostic>) -> Self {
        let chain = Member::new(system_name(path), system).into();
        Self { chain, project: None, remarks: Vec::new(), files: vec![(path.to_owned(), remarks)] }
    }
}

impl Contents {
    /// Reads the bytes of the file at `path`.
    pub fn read(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let refusal = |error| FileError::content(path, error);
        match formats::read_all(bytes) {
            Ok(mut only) if only.len() == 1 => return Ok(Self::System(only.remove(0).loaded.into())),
            Ok(blocks) => return Ok(Self::blocks(blocks)),
            Err(error) if !Project::is_one(bytes) => return Err(refusal(error)),
            Err(_) => {}
        }
        let (mut project, remarks) = Project::read(bytes).map_err(refusal)?;
        paths::resolve_sources(&mut project.systems, path);
        check_total_size(&project).map_err(refusal)?;
        Ok(Self::Project(project.into(), remarks))
    }

    /// Refuses a project or a file of blocks whose systems are past the limit on samples together.
    pub fn within_sample_limit(self, path: &Path) -> Result<Self, FileError> {
        match &self {
            Self::System(_) => {}
            Self::Blocks(blocks) => check_samples(path, blocks.iter().map(|block| &block.loaded.system))?,
            Self::Project(project, _) => {
                let load =
                    |source: &Source| if let Source::File(file) = source { load_member(file).ok() } else { None };
                let members: Vec<Loaded> = project.systems.iter().filter_map(load).collect();
                check_samples(path, members.iter().map(|member| &member.system))?;
            }
        }
        Ok(self)
    }

    /// Makes each block's name plain and unique, since it is to be a file's stem.
    fn blocks(mut blocks: Vec<NamedSystem>) -> Self {
        for index in 0..blocks.len() {
            let is_taken = |wanted: &str| blocks[..index].iter().any(|earlier| name::same(&earlier.name, wanted));
            blocks[index].name = name::unused(&name::legal(&blocks[index].name, "Block"), is_taken);
        }
        Self::Blocks(blocks)
    }
}

/// Refuses a project that holds more than one system may, so that it needs no more memory either.
fn check_total_size(project: &Project) -> Result<(), ReadError> {
    let size = |source: &Source| if let Source::File(file) = source { file.metadata().ok() } else { None };
    if project.systems.iter().filter_map(size).map(|file| file.len()).sum::<u64>() <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    let message = format!("together its systems are larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
    Err(ReadError::new(Location::Whole, message))
}

/// Refuses systems with too many samples together, before compiling them takes the memory.
fn check_samples<'a>(path: &Path, systems: impl Iterator<Item = &'a System>) -> Result<(), FileError> {
    let refusal = |excess| FileError::content(path, ReadError::new(Location::Whole, excess));
    Engine::joint_excess(systems).map(refusal).map_or(Ok(()), Err)
}

/// Loads a system or a project. `prepare` may change each system before it is compiled.
///
/// A project's system that cannot be read is no error here: it becomes a diagnostic of the chain.
pub fn load_chain(path: &Path, prepare: impl Fn(System) -> System) -> Result<LoadedChain, FileError> {
    read_chain(path, &super::read(path)?, prepare)
}

/// Does what [`load_chain`] would if the file at `path` held these bytes.
pub fn read_chain(path: &Path, bytes: &[u8], prepare: impl Fn(System) -> System) -> Result<LoadedChain, FileError> {
    let mut files = Vec::new();
    let mut gather = |name: String, file: &Path, loaded: Result<Loaded, String>| {
        let (system, remarks) = loaded.map_or_else(|cause| (Err(cause), Vec::new()), |it| (Ok(it.system), it.remarks));
        files.push((file.to_owned(), remarks));
        system.map(|system| (name, prepare(system)))
    };
    let (project, remarks, members): (_, _, Vec<_>) = match Contents::read(path, bytes)? {
        Contents::System(loaded) => return Ok(LoadedChain::of_system(path, prepare(loaded.system), loaded.remarks)),
        Contents::Project(project, remarks) => {
            let members = project.systems.iter().map(|source| match source {
                Source::File(file) => gather(source.name(), file, load_member(file)),
                _ => gather(source.name(), path, Err(format!("{source} is not a file; save it, and name its file"))),
            });
            let members = members.collect();
            (*project, remarks, members)
        }
        Contents::Blocks(blocks) => {
            let systems = blocks.iter().map(|block| Source::Unsaved(block.name.clone())).collect();
            let members = blocks.into_iter().map(|block| gather(block.name, path, Ok(block.loaded))).collect();
            (Project { systems, ..Project::default() }, Vec::new(), members)
        }
    };
    check_samples(path, members.iter().flatten().map(|(_, system)| system))?;
    let members = members.into_iter().map(|member| member.map(|(name, system)| Member::new(name, system))).collect();
    Ok(LoadedChain { chain: Chain::of_project(&project, members), project: Some(project), remarks, files })
}

fn load_member(path: &Path) -> Result<Loaded, String> {
    match super::read(path).and_then(|bytes| Contents::read(path, &bytes)).map_err(|error| error.to_string())? {
        Contents::System(loaded) => Ok(*loaded),
        _ => Err(format!("{}: {NOT_ONE_SYSTEM}", path.display())),
    }
}

impl Chain {
    /// Reads a project and its systems, or one system, and compiles them.
    ///
    /// # Errors
    /// Fails if the file at `path` cannot be read. A missing system, a faulty wire and a faulty rule
    /// are no error here: check [`Chain::is_partial`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        load_chain(path.as_ref(), |system| system).map(|loaded| loaded.chain.guarded())
    }
}

impl Design {
    /// Reads a system, or a project and its systems, and compiles it with its controller.
    ///
    /// # Errors
    /// Fails if the file at `path` cannot be read. Faults in what it says are no error here: check
    /// [`Design::is_partial`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        load_chain(path.as_ref(), |system| system).map(|loaded| Self::of(&loaded.chain))
    }
}
