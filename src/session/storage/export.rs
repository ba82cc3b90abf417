//! Writing a file that is no document, such as generated code or a table of results.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::export::{Format, export_chain};
use crate::files;
use crate::progress::Progress;
use crate::project::Chain;
use crate::session::document::Fingerprint;
use crate::session::{Events, Job, Jobs, Workspace};

/// A file's contents, waiting for a path.
pub struct Payload {
    /// The name to suggest, without its extension.
    pub stem: String,
    /// The extension, without its dot.
    pub extension: &'static str,
    contents: Box<Contents>,
}

/// Makes a file's bytes, given the stem that the user chose for its name.
type Contents = dyn Fn(&str, &Progress) -> Result<Vec<u8>, String> + Send + Sync;

/// An export that is being written.
pub struct Export {
    /// Where it goes.
    pub path: PathBuf,
    /// The work, which gives the fingerprint of what it wrote.
    pub job: Job<Result<Fingerprint, String>>,
}

impl Payload {
    pub fn new(
        stem: String,
        extension: &'static str,
        contents: impl Fn(&str, &Progress) -> Result<Vec<u8>, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { stem, extension, contents: Box::new(contents) })
    }

    /// A system or a project called `name`, in another format.
    pub fn of_chain(name: String, chain: Arc<Chain>, format: Format) -> Arc<Self> {
        Self::new(name.clone(), format.target.extension(), move |stem, _| {
            // The names in generated code follow the file's.
            let export = export_chain(&chain, if format.target.language().is_some() { stem } else { &name }, format);
            export.map(|export| export.text.into()).map_err(|refusals| format!("{name}: {}", refusals[0]))
        })
    }
}

impl Export {
    pub(super) fn start(payload: Arc<Payload>, path: &Path, jobs: &Jobs) -> Self {
        let target = path.to_owned();
        let job = jobs.spawn(move |progress| {
            let bytes = (payload.contents)(&files::system_name(&target), progress)?;
            // A game's tools rebuild whenever a file is touched.
            if !progress.is_cancelled() && !files::read(&target).is_ok_and(|old| old == bytes) {
                files::save(&target, &bytes).map_err(|error| error.to_string())?;
            }
            Ok(Fingerprint::of(&bytes))
        });
        Self { path: path.to_owned(), job }
    }

    /// Reports the outcome if the export has ended, and says whether it was written.
    pub(super) fn poll(&self, workspace: &mut Workspace, events: &mut Events) -> Option<bool> {
        let outcome = self.job.poll()?.unwrap_or_else(|crash| Err(crash.to_string()));
        let is_written = outcome.is_ok();
        match outcome {
            Ok(fingerprint) => {
                // An export over the file that was imported is not someone else's change.
                if let Some(open) = workspace.with_file(&self.path).map(|it| it.id).and_then(|id| workspace.get_mut(id))
                {
                    (open.fingerprint, open.conflict) = (Some(fingerprint), None);
                }
                events.status(format!("Wrote {}", self.path.display()));
            }
            Err(cause) => events.fail("Nothing was exported", cause),
        }
        Some(is_written)
    }
}
