//! Keeping unsaved work, and offering it back after a crash.

use super::recovery_store::{Abandoned, Draft, Label};
use crate::app::App;
use crate::app::dialogs::Dialog;
use crate::app::document::{Document, DocumentId};
use crate::app::settings::Source;
use crate::model::{Edit, System};
use crate::presets::Preset;

impl App {
    /// Brings the recovery files up to date. `replaced` is work that has just been recovered.
    pub(in crate::app) fn keep_drafts(&mut self, replaced: Option<Abandoned>) {
        // Quitting has asked about each document, so what is still unsaved was given up.
        let unsaved = self.workspace.modified().filter(|_| !self.quitting);
        self.recovery.keep(unsaved.map(|document| (document.id.0, draft(document))).collect(), replaced);
    }

    /// Offers any abandoned work, and says whether there was anything to tell.
    pub(in crate::app) fn offer_recovery(&mut self) -> bool {
        let found = self.environment.home.as_deref().map(Abandoned::find).unwrap_or_default();
        let is_damaged = found.damaged.first().inspect(|path| {
            self.toasts.add(format!("A damaged recovery file was set aside as {}", path.display()));
        });
        let told = is_damaged.is_some() || !found.drafts.is_empty();
        if found.drafts.is_empty() {
            found.clear();
        } else {
            self.dialogs.push(Dialog::Recover(Some(found)));
        }
        told
    }

    pub(in crate::app) fn recover(&mut self, mut abandoned: Abandoned) {
        for (Draft { label, system }, _) in std::mem::take(&mut abandoned.drafts) {
            let id = self.owner(&label).unwrap_or_else(|| self.workspace.add_new(&label.name).id);
            self.edit(id, "Recover".into(), Edit::ReplaceSystem(System::clone(&system).into()), None);
            // The file may have moved on since the work began.
            if let Some(document) = self.workspace.get_mut(id).filter(|document| document.is_modified()) {
                document.fingerprint = label.fingerprint;
                self.compare_with_file(id);
            }
        }
        self.keep_drafts(Some(abandoned));
    }

    /// The document that a draft belongs in, unless that cannot be opened or has work of its own.
    fn owner(&mut self, label: &Label) -> Option<DocumentId> {
        let id = match label.source.as_ref()? {
            Source::File(path) => self.load(path).ok()?,
            Source::Preset(name) => self.copy_of(Preset::find(name)?),
        };
        self.workspace.get(id).filter(|document| !document.is_modified()).map(|_| id)
    }
}

fn draft(document: &Document) -> Draft {
    let (name, source, fingerprint) = (document.name(), Source::of(&document.origin), document.fingerprint);
    Draft { label: Label { name, source, fingerprint, ..Label::default() }, system: document.system().clone() }
}
