//! Asking for a file: with the desktop's dialog, or by a typed path where it has none.

use std::path::PathBuf;
use std::pin::Pin;
use std::rc::Rc;
use std::time::Duration;

use super::exporting::Payload;
use super::saving::Next;
use crate::app::App;
use crate::app::action::Action;
use crate::app::dialogs::{Dialog, PathDialog};
use crate::app::document::DocumentId;
use crate::app::task::Task;
use crate::sim::WorldKind;

/// A missing dialog answers just as Cancel does, but sooner than any person could.
const TOO_QUICK: Duration = Duration::from_millis(400);

/// What a file is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    SaveAs(DocumentId, Next),
    SaveScenario(WorldKind),
    LoadTable(DocumentId),
    Export(Rc<Payload>),
}

/// How to ask.
#[derive(Clone)]
pub struct Request {
    pub purpose: Purpose,
    pub title: String,
    pub folder: PathBuf,
    /// The name to suggest, if the file is to be written.
    pub name: Option<String>,
    /// The first is added to a name that has none.
    pub extensions: Vec<&'static str>,
}

/// The desktop's dialog, while it is open.
#[derive(Default)]
pub struct Picker {
    task: Option<Task<Vec<PathBuf>>>,
    request: Option<Request>,
}

impl Request {
    /// The dialog's file filters, each with its caption. A file of any name may be opened.
    ///
    /// On macOS the filters are merged into one list of extensions in which `*` is no wildcard, so
    /// the only way to allow every file there is to have none.
    fn filters(&self, is_macos: bool) -> Vec<(String, &[&'static str])> {
        let usual = (self.extensions.join(", "), &self.extensions[..]);
        match self.name {
            Some(_) => vec![usual],
            None if is_macos => Vec::new(),
            None => vec![usual, ("All files".into(), &["*"])],
        }
    }

    /// `path`, with the usual extension if it is to be written and has none.
    pub fn complete(&self, path: PathBuf) -> PathBuf {
        if self.name.is_some() && path.extension().is_none() { path.with_extension(self.extensions[0]) } else { path }
    }
}

impl App {
    pub(in crate::app) fn request(&self, purpose: Purpose) -> Request {
        let near = self
            .workspace
            .active()
            .and_then(|document| {
                document.sheet.as_ref().map(|sheet| sheet.source().path.as_path()).or(document.origin.file())
            })
            .or(self.settings.recent.first().map(PathBuf::as_path));
        let folder = near.and_then(|path| path.parent()).filter(|folder| folder.is_dir()).map(PathBuf::from);
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let name_of = |id| self.workspace.get(id).map(|document| document.name()).unwrap_or_default();
        let (title, name, extensions): (_, _, &[&str]) = match &purpose {
            Purpose::SaveScenario(kind) => {
                ("Save scenario as".into(), Some(self.stages[*kind].scenario.0.clone()), &["json"])
            }
            Purpose::LoadTable(_) => ("Load a table".into(), None, &["csv", "tsv", "txt"]),
            Purpose::Export(payload) => ("Export as".into(), Some(payload.stem.clone()), &[payload.extension]),
            Purpose::Open => ("Open".into(), None, &["json", "fis", "fcl", "fll", "csv"]),
            Purpose::SaveAs(id, _) => (format!("Save {} as", name_of(*id)), Some(name_of(*id)), &["json"]),
        };
        Request {
            purpose,
            title,
            folder,
            name: name.map(|stem| format!("{stem}.{}", extensions[0])),
            extensions: extensions.into(),
        }
    }

    /// Asks for a file, and goes on with `purpose` when it has one.
    pub(in crate::app) fn pick(&mut self, purpose: Purpose) {
        let request = self.request(purpose);
        if !self.environment.desktop_dialogs {
            return self.dialogs.push(Dialog::Path(PathDialog::new(request)));
        }
        if self.picker.task.is_some() {
            return self.toasts.add("A file dialog is already open");
        }
        let dialog = rfd::AsyncFileDialog::new().set_title(&request.title).set_directory(&request.folder);
        let filters = request.filters(cfg!(target_os = "macos"));
        let dialog = filters.into_iter().fold(dialog, |dialog, (name, extensions)| dialog.add_filter(name, extensions));
        // macOS wants the dialog made on this thread; only the waiting happens elsewhere.
        let answer: Pin<Box<dyn Future<Output = Option<Vec<rfd::FileHandle>>> + Send>> = match &request.name {
            Some(name) => {
                let answer = dialog.set_file_name(name).save_file();
                Box::pin(async { answer.await.map(|file| vec![file]) })
            }
            None => Box::pin(dialog.pick_files()),
        };
        let wait = |_: &_| pollster::block_on(answer).into_iter().flatten().map(PathBuf::from).collect();
        self.picker = Picker { task: Some(Task::spawn(&self.ctx, wait)), request: Some(request) };
    }

    pub(in crate::app) fn poll_picker(&mut self) {
        let too_quick = self.picker.task.as_ref().is_some_and(|task| task.elapsed() < TOO_QUICK);
        let Some((answer, request)) =
            Task::take(&mut self.picker.task).and_then(|answer| Some((answer, self.picker.request.take()?)))
        else {
            return;
        };
        match answer {
            Ok(paths) if !(paths.is_empty() && too_quick) => {
                for path in paths {
                    let completed = request.complete(path.clone());
                    if completed != path && completed.exists() {
                        // The dialog did not know that this file is the one to be replaced.
                        self.dialogs.push(Dialog::Path(PathDialog::at(request.clone(), &completed)));
                    } else {
                        self.act(Action::UseFile(request.purpose.clone(), completed));
                    }
                }
            }
            _ => self.dialogs.push(Dialog::Path(PathDialog::new(request))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_can_be_opened_on_every_platform() {
        let (title, folder) = Default::default();
        let open = Request { purpose: Purpose::Open, title, folder, name: None, extensions: vec!["json"] };
        assert_eq!(open.filters(true), []);
        assert_eq!(open.filters(false)[1].1, ["*"]);
        assert_eq!(Request { name: Some("a.json".into()), ..open }.filters(true)[0].1, ["json"]);
    }
}
