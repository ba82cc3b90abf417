//! Asking for a file: with the desktop's dialog, or by a typed path where it has none.

use std::path::PathBuf;
use std::pin::Pin;
use std::time::Duration;

use super::action::{Action, Outbox, UiAction};
use super::file_request::FileRequest;
use crate::editor::session::{Job, Jobs};

/// An answer quicker than this means that there is no dialog: a missing one answers just as Cancel does.
const TOO_QUICK: Duration = Duration::from_millis(400);

/// The desktop's file dialog.
pub struct Picker {
    /// Whether to try the desktop's dialog before asking for a typed path.
    is_wanted: bool,
    /// The request and the wait for its answer, while the dialog is open.
    open: Option<(FileRequest, Job<Vec<PathBuf>>)>,
}

impl Picker {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, open: None }
    }

    /// Opens the desktop's dialog, or returns what to do instead.
    pub fn ask(&mut self, request: FileRequest, jobs: &Jobs) -> Option<UiAction> {
        if !self.is_wanted {
            return Some(UiAction::TypePath(request.clone(), request.suggestion()));
        }
        if self.open.is_some() {
            return Some(UiAction::Toast("A file dialog is already open".into()));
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
        None
    }

    /// Goes on with the request's purpose, once the desktop's dialog has answered.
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
                        out.push(UiAction::TypePath(request.clone(), completed));
                    } else {
                        out.push(Action::UseFile(request.purpose.clone(), completed));
                    }
                }
            }
            _ => out.push(UiAction::TypePath(request.clone(), request.suggestion())),
        }
    }
}
