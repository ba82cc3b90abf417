//! Writing a project together with a copy of each of its systems.

use std::path::{Path, PathBuf};

use super::project::{Contents, LoadedChain};
use super::{Cause, Consent, FileError, FileKind, Objection, check_replace, paths, save_result};
use crate::runtime::project::{Chain, Member, Project, Source};

/// Where a project is to be written. Its systems go into a folder beside it that has its name.
#[derive(Clone, Copy)]
pub struct ProjectCopy<'a> {
    /// The project's own file.
    pub path: &'a Path,
    /// What may be replaced, at `path` and in the folder.
    pub consent: Consent,
}

impl ProjectCopy<'_> {
    /// Where a member goes.
    pub fn file_of(self, member: &Member) -> PathBuf {
        self.folder().join(format!("{}.json", member.name))
    }

    /// Refuses a copy that would lose a file. The user named only the project, so a system in the
    /// folder may be replaced only if it belongs to the project that is there now.
    pub fn check(self, chain: &Chain) -> Result<(), FileError> {
        check_replace(self.path, FileKind::Project, None, self.consent)?;
        let read = |path: &Path| path.is_file().then(|| super::read(path).ok()).flatten();
        let listed = match read(self.path).map(|bytes| Contents::read(self.path, &bytes)) {
            Some(Ok(Contents::Project(old, _))) => old.systems,
            _ => Vec::new(),
        };
        for member in chain.members().iter().filter(|_| self.consent == Consent::SameKind) {
            let file = self.file_of(member);
            let is_file = |source: &Source| matches!(source, Source::File(it) if paths::is_same_file(it, &file));
            let would_change = || super::read(&file).ok().is_none_or(|old| old != member.system.to_json().as_bytes());
            if file.is_file() && !listed.iter().any(is_file) && would_change() {
                return Err(Objection::NotMember.at(&file));
            }
            check_replace(&file, FileKind::Preset, None, self.consent)?;
        }
        Ok(())
    }

    /// Writes the chain's systems and then the project, so that it never names a missing file.
    pub fn save(self, project: &Project, chain: &Chain) -> Result<(), FileError> {
        self.check(chain)?;
        let folder = self.folder();
        std::fs::create_dir_all(&folder).map_err(|error| FileError { path: folder, cause: Cause::Write(error) })?;
        let mut copy =
            Project { systems: Vec::new(), controller: chain.interface().controller.clone(), ..project.clone() };
        for member in chain.members() {
            let file = self.file_of(member);
            save_result(&file, FileKind::Preset, member.system.to_json().as_bytes(), self.consent)?;
            copy.systems.push(Source::File(file));
        }
        paths::relativize_sources(&mut copy.systems, self.path);
        save_result(self.path, FileKind::Project, copy.write().as_bytes(), self.consent)
    }

    fn folder(self) -> PathBuf {
        self.path.with_extension("")
    }
}

impl LoadedChain {
    /// Refuses a copy at `path` that would be written over one of the systems' own files.
    /// `source` is the file that was loaded.
    pub fn check_copy(&self, source: &Path, path: &Path) -> Result<(), FileError> {
        let copy = ProjectCopy { path, consent: Consent::SameKind };
        let copies = self.chain.members().iter().map(|member| copy.file_of(member));
        let originals = || self.files.iter().map(|(file, _)| file).filter(|file| *file != source);
        match copies.chain([path.to_owned()]).find(|copy| originals().any(|file| paths::is_same_file(file, copy))) {
            None => Ok(()),
            Some(member) => Err(FileError { path: path.to_owned(), cause: Cause::ReplacesMember(member) }),
        }
    }
}
