//! Asking for a file: with the desktop's dialog, or by a typed path where it has none.

use std::path::PathBuf;
use std::pin::Pin;
use std::time::Duration;

use super::action::{Action, Outbox, UiAction};
use super::dialogs::{Dialog, PathDialog};
use crate::editor::session::storage::Purpose;
use crate::editor::session::{Job, Jobs, Session};

/// A missing dialog answers just as Cancel does, but sooner than any person could.
const TOO_QUICK: Duration = Duration::from_millis(400);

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

/// The desktop's file dialog.
pub struct Picker {
    /// Whether to try it before asking for a typed path.
    is_wanted: bool,
    /// While it is open.
    open: Option<(Request, Job<Vec<PathBuf>>)>,
}

impl Request {
    pub fn new(session: &Session, purpose: Purpose) -> Self {
        let workspace = session.workspace();
        let subject = match &purpose {
            Purpose::SaveAs(plan) => plan.next().and_then(|id| workspace.get(id)),
            _ => workspace.active(),
        };
        let near = subject.and_then(|document| {
            let table = document.table.as_ref().filter(|_| !matches!(purpose, Purpose::SaveAs(_)));
            let project = || workspace.home_project(document)?.0.origin().file();
            table.map(|table| table.source().path.as_path()).or(document.origin().file()).or_else(project)
        });
        let near = near.or(session.settings.recent.first().map(PathBuf::as_path));
        let folder = near.and_then(|path| path.parent()).filter(|folder| folder.is_dir()).map(PathBuf::from);
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let (title, name, extensions): (_, _, &[&str]) = match &purpose {
            Purpose::LoadTable(_) => ("Load a table".into(), None, &["csv", "tsv", "txt"]),
            Purpose::Learn => ("Learn from a table".into(), None, &["csv", "tsv", "txt"]),
            Purpose::Export(payload) | Purpose::RememberedExport(payload, ..) => {
                ("Export as".into(), Some(payload.stem.clone()), &[payload.extension])
            }
            Purpose::Open => ("Open".into(), None, &["json", "fis", "t2fis", "fcl", "fll", "csv"]),
            Purpose::AddMember(..) => ("Add a system".into(), None, &["json", "fis", "t2fis", "fcl", "fll"]),
            Purpose::SaveAs(_) => {
                let (title, name) = subject.map(|document| (document.title(), document.name())).unwrap_or_default();
                (format!("Save {title} as"), Some(name), &["json"])
            }
        };
        let (name, extensions) = (name.map(|stem| format!("{stem}.{}", extensions[0])), extensions.into());
        Self { purpose, title, folder, name, extensions }
    }

    /// The dialog's file filters, each with its caption. A file of any name may be opened.
    ///
    /// On macOS the filters are merged into one list of extensions in which `*` is no wildcard, so
    /// the only way to allow every file there is to have none.
    pub fn filters(&self, is_macos: bool) -> Vec<(String, &[&'static str])> {
        let usual = (self.extensions.join(", "), &self.extensions[..]);
        match self.name {
            Some(_) => vec![usual],
            None if is_macos => Vec::new(),
            None => vec![usual, ("All files".into(), &["*"])],
        }
    }

    /// `path`, with the usual extension if it is to be written and has none. The end of
    /// `Oven v1.2` or `Mr. Orc` is part of the name.
    pub fn complete(&self, path: PathBuf) -> PathBuf {
        let is_extension = |end: &str| end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric);
        let has_one = path.extension().is_some_and(|end| is_extension(&end.to_string_lossy()));
        if self.name.is_none() || has_one { path } else { path.with_added_extension(self.extensions[0]) }
    }
}

impl Picker {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, open: None }
    }

    /// Opens the desktop's dialog, or returns one of our own to show instead.
    ///
    /// # Errors
    /// With a message, if the desktop's is open already.
    pub fn ask(&mut self, request: Request, jobs: &Jobs) -> Result<Option<PathDialog>, &'static str> {
        if !self.is_wanted {
            return Ok(Some(PathDialog::new(request)));
        }
        if self.open.is_some() {
            return Err("A file dialog is already open");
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
        self.open = Some((request, jobs.spawn(wait)));
        Ok(None)
    }

    /// Goes on with the purpose, once the desktop's dialog has answered.
    pub fn poll(&mut self, out: &mut Outbox) {
        let Some(answer) = self.open.as_ref().and_then(|(_, job)| job.poll()) else { return };
        let Some((request, job)) = self.open.take() else { return };
        let too_quick = job.elapsed() < TOO_QUICK;
        match answer {
            Ok(paths) if !(paths.is_empty() && too_quick) => {
                for path in paths {
                    let completed = request.complete(path.clone());
                    if completed != path && completed.exists() {
                        // The dialog did not know that this file is the one to be replaced.
                        out.push(UiAction::Ask(Dialog::Path(PathDialog::at(request.clone(), &completed))));
                    } else {
                        out.push(Action::UseFile(request.purpose.clone(), completed));
                    }
                }
            }
            _ => out.push(UiAction::Ask(Dialog::Path(PathDialog::new(request)))),
        }
    }
}
