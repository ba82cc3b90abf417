//! Writing files that are not presets, and loading a table.

use std::path::Path;
use std::rc::Rc;

use super::picker::Purpose;
use crate::app::App;
use crate::app::dialogs::Dialog;
use crate::app::document::{DocumentId, Fingerprint, Sheet, TableEdit, TableSource};
use crate::app::settings::Tab;
use crate::app::svg;
use crate::data::ReadOptions;
use crate::files;

/// A file's contents, waiting for a path.
pub struct Payload {
    pub stem: String,
    pub extension: &'static str,
    pub contents: Box<Contents>,
}

/// Makes a file's bytes, given the stem that the user chose for its name.
type Contents = dyn Fn(&str) -> Result<Vec<u8>, String>;

impl App {
    pub(in crate::app) fn export_plot(&mut self, plot: &svg::Plot) {
        let text = svg::capture(&self.ctx, plot, self.ctx.global_style().visuals.window_fill);
        let stem = crate::model::name::legal(&plot.name, "Plot");
        self.pick(Purpose::Export(Rc::new(Payload {
            stem,
            extension: "svg",
            contents: Box::new(move |_| Ok(text.clone().into())),
        })));
    }

    pub(in crate::app) fn export_results(&mut self) {
        let Some((document, sheet)) =
            self.workspace.active().and_then(|document| Some((document, document.sheet.as_ref()?)))
        else {
            return;
        };
        let export = sheet.export(document.candidate());
        let contents = move |_: &str| export().map_err(|problem| problem.to_string());
        let stem = format!("{}-results", files::system_name(&sheet.source().path));
        self.pick(Purpose::Export(Rc::new(Payload { stem, extension: "csv", contents: Box::new(contents) })));
    }

    pub(in crate::app) fn write_payload(&mut self, payload: &Payload, path: &Path) {
        let open = self.workspace.with_file(path).and_then(|id| self.workspace.get_mut(id));
        let written = match &open {
            Some(open) if open.path().is_some() => {
                Err(format!("{} is an open system. Choose another name.", path.display()))
            }
            _ => (payload.contents)(&files::system_name(path))
                .and_then(|bytes| files::save(path, &bytes).map(|()| bytes).map_err(|error| error.to_string())),
        };
        match written {
            Ok(bytes) => {
                // An export over the file that was imported is not someone else's change.
                if let Some(open) = open {
                    (open.fingerprint, open.upset) = (Some(Fingerprint::of(&bytes)), None);
                }
                self.toasts.add(format!("Wrote {}", path.display()));
            }
            Err(error) => self.dialogs.push(Dialog::failure("Nothing was exported", error)),
        }
    }

    pub(in crate::app) fn edit_table(&mut self, id: DocumentId, edit: TableEdit) {
        if let Some(sheet) = self.workspace.get_mut(id).and_then(|document| document.sheet.as_mut()) {
            sheet.apply(edit);
        }
    }

    pub(in crate::app) fn load_table(&mut self, id: DocumentId, path: &Path) {
        match (files::read(path), self.workspace.get_mut(id)) {
            (Ok(bytes), Some(document)) => {
                // Loading the same file again, as after fixing a cell, keeps what was chosen for it.
                let known = document.sheet.as_ref().map(Sheet::source).filter(|source| source.path == path).cloned();
                let source = known.unwrap_or(TableSource { path: path.to_owned(), options: ReadOptions::default() });
                document.sheet = Some(Sheet::new(source, bytes));
                self.show_tab(Tab::Data);
            }
            (Ok(_), None) => self
                .dialogs
                .push(Dialog::failure("The table cannot be opened", "Open the system that it is for first.")),
            (Err(error), _) => self.dialogs.push(Dialog::failure("The table cannot be opened", error)),
        }
    }
}
