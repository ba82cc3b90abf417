//! Opening, saving and closing documents.

use std::path::Path;
use std::sync::Arc;

use super::picker::Purpose;
use crate::app::App;
use crate::app::dialogs::Dialog;
use crate::app::document::{Document, DocumentId, Fingerprint, Origin};
use crate::files::{self, FileError};
use crate::formats::{self, Loaded};
use crate::model::{Edit, Severity};
use crate::sim::{Scenario, WorldKind};

/// What to go on with once a document is saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    Nothing,
    Close(DocumentId),
    SaveTheRest,
    /// Save the rest of this world's cast, then its scenario.
    SaveScenario(WorldKind),
    /// Save the rest, then quit.
    Quit,
}

impl App {
    /// Opens a file, or shows the document that has it open.
    pub(in crate::app) fn load(&mut self, path: &Path) -> Result<DocumentId, FileError> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if let Some(id) = self.workspace.with_file(&path) {
            self.workspace.activate(id);
            return Ok(id);
        }
        let (loaded, fingerprint) = read(&path)?;
        let document = self.workspace.add(Origin::of_file(path, loaded.format), loaded.system);
        (document.remarks, document.fingerprint) = (loaded.remarks, Some(fingerprint));
        Ok(document.id)
    }

    /// As [`Self::load`], at the user's request.
    pub(in crate::app) fn open(&mut self, path: &Path) {
        if has_extension(path, &["csv", "tsv"]) {
            return self.load_table(self.workspace.active().map(|document| document.id).unwrap_or_default(), path);
        }
        if files::read(path).is_ok_and(|bytes| Scenario::is_one(&bytes)) {
            return self.open_scenario_file(path);
        }
        match self.load(path) {
            Err(error) => self.dialogs.push(Dialog::failure("The file cannot be opened", error)),
            Ok(_) => {
                let Some(document) = self.workspace.active() else { return };
                // An import's remarks have a report of their own.
                let is_imported = matches!(document.origin, Origin::Imported(..));
                self.views.show_problems |=
                    document.count(Severity::Error) > 0 || !(is_imported || document.remarks.is_empty());
                self.views.fresh_imports.extend(is_imported.then_some(document.id));
                if let Some(path) = document.origin.file() {
                    self.settings.note_recent(path);
                }
            }
        }
    }

    pub(in crate::app) fn save(&mut self, id: DocumentId, next: Next) {
        let Some(document) = self.workspace.get(id) else { return };
        let Some(path) = document.path().map(Path::to_owned) else {
            return self.pick(Purpose::SaveAs(id, next));
        };
        // The watcher may not have seen the latest change yet, so the file itself is asked.
        if files::read(&path).is_ok_and(|bytes| Some(Fingerprint::of(&bytes)) != document.fingerprint) {
            self.dialogs.push(Dialog::Overwrite { document: id, next });
        } else {
            self.save_to(id, &path, next);
        }
    }

    /// Saves over whatever is at `path`, which the user has agreed to.
    pub(in crate::app) fn save_to(&mut self, id: DocumentId, path: &Path, next: Next) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let objection = self.objection(id, &path);
        let Some(document) = self.workspace.get_mut(id) else { return };
        let json = document.system().to_json();
        if let Some(message) = objection.or_else(|| files::save_preset(&path, &json).err().map(|e| e.to_string())) {
            return self.dialogs.push(Dialog::SaveFailed { document: id, message, next });
        }
        self.settings.note_recent(&path);
        if matches!(std::mem::replace(&mut document.origin, Origin::File(path)), Origin::Imported(..)) {
            document.remarks.clear();
        }
        (document.fingerprint, document.upset) = (Some(Fingerprint::of(json.as_bytes())), None);
        document.set_saved(document.system().clone());
        self.toasts.add(format!("Saved {}", document.name()));
        self.go_on(next);
    }

    /// Why a document's preset must not be written to `path`, if it must not.
    fn objection(&self, id: DocumentId, path: &Path) -> Option<String> {
        let open = self.workspace.with_file(path).and_then(|open| self.workspace.get(open));
        let is_foreign = has_extension(path, &["fis", "fcl", "fll"])
            || open.is_some_and(|open| matches!(open.origin, Origin::Imported(..)));
        let fix = match open {
            _ if is_foreign => {
                "is another tool's kind of file, and Save writes JSON. Choose a name that ends in .json, or use Export"
            }
            Some(other) if other.id != id => "is open as another system. Close that first, or choose another name",
            _ => return None,
        };
        Some(format!("{} {fix}.", path.display()))
    }

    /// Goes back to what the file holds now, as a step that can be undone.
    pub(in crate::app) fn revert(&mut self, id: DocumentId, step: &str) {
        let Some(document) = self.workspace.get_mut(id) else { return };
        if let Err(error) = reread(document) {
            return self.dialogs.push(Dialog::failure("The file cannot be read again", error));
        }
        let saved = Box::new(document.saved().as_ref().clone());
        self.edit(id, step.into(), Edit::ReplaceSystem(saved), None);
    }

    /// The documents that must be saved before `next`.
    fn at_stake(&self, next: Next) -> Vec<DocumentId> {
        let documents = self.workspace.documents.iter().filter(|document| match next {
            Next::Nothing => false,
            Next::Close(id) => document.id == id && document.is_modified(),
            Next::SaveTheRest | Next::Quit => document.is_modified(),
            Next::SaveScenario(kind) => self.is_unsaved_player(kind, document),
        });
        documents.map(|document| document.id).collect()
    }

    /// Goes on with `next`, asking first if there is work to save.
    pub(in crate::app) fn proceed(&mut self, next: Next) {
        let documents = self.at_stake(next);
        if documents.is_empty() {
            self.discard(next);
        } else if !self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::Unsaved { .. })) {
            self.dialogs.push(Dialog::Unsaved { documents, next });
        }
    }

    /// Goes on with `next`, whatever is lost.
    pub(in crate::app) fn discard(&mut self, next: Next) {
        match next {
            Next::Close(id) => self.workspace.close(id),
            Next::Quit => {
                self.quitting = true;
                self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            Next::SaveScenario(kind) => self.pick(Purpose::SaveScenario(kind)),
            Next::Nothing | Next::SaveTheRest => {}
        }
    }

    /// Goes on with `next`, saving what it needs without asking.
    pub(in crate::app) fn go_on(&mut self, next: Next) {
        match self.at_stake(next).first() {
            Some(&id) => self.save(id, next),
            None => self.discard(next),
        }
    }
}

pub(super) fn read(path: &Path) -> Result<(Loaded, Fingerprint), FileError> {
    let bytes = files::read(path)?;
    let loaded = formats::read(&bytes).map_err(|error| FileError::content(path, error))?;
    Ok((loaded, Fingerprint::of(&bytes)))
}

/// Takes what the document's file holds now as its saved state, leaving the system as it is.
pub(super) fn reread(document: &mut Document) -> Result<(), FileError> {
    if let Some(path) = document.origin.file().map(Path::to_owned) {
        let (loaded, fingerprint) = read(&path)?;
        document.origin = Origin::of_file(path, loaded.format);
        (document.remarks, document.fingerprint, document.upset) = (loaded.remarks, Some(fingerprint), None);
        document.set_saved(Arc::new(loaded.system));
    }
    Ok(())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
