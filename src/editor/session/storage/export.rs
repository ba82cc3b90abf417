//! Writing a file that is no document, such as generated code or a table of results.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fuzzyforge::internal::export::{Format, export_chain};
use fuzzyforge::internal::files::{self, Checksum, Consent, FileKind, Objection};
use fuzzyforge::internal::formats::text;
use fuzzyforge::internal::model::RememberedExport;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::report::{self, ReportFiles};

use super::{Destination, Purpose, remembered};
use crate::editor::session::document::{DocumentId, Fingerprint};
use crate::editor::session::settings::Settings;
use crate::editor::session::{Events, Job, Jobs, Question, Workspace};

/// A file's contents, waiting for a path.
pub struct Payload {
    /// The name to suggest, without its extension.
    pub stem: String,
    /// The extension, without its dot.
    pub extension: &'static str,
    contents: Box<Contents>,
}

/// Makes what is written, given the stem that the user chose for the file's name.
type Contents = dyn Fn(&str, &Progress) -> Result<Made, String> + Send + Sync;

enum Made {
    File(Vec<u8>),
    /// A report, which may have figures beside it.
    Report(ReportFiles),
}

/// A request to write a payload to a file.
#[derive(Clone)]
pub struct Order {
    /// What to write.
    pub payload: Arc<Payload>,
    /// The file to write.
    pub path: PathBuf,
    /// What the export may replace at its path.
    pub consent: Consent,
    /// The document that is to remember this export once it is written, and its options.
    pub remembered_by: Option<(DocumentId, RememberedExport)>,
}

/// An export that is being written.
pub struct Export {
    order: Order,
    /// The job that writes the file.
    pub job: Job<Outcome>,
}

/// How an export ended.
pub enum Outcome {
    Written(Fingerprint, Checksum),
    /// The export would have replaced this file, which the user has not given up.
    Withheld(PathBuf, Objection),
    Failed(String),
}

impl Payload {
    pub fn new(
        stem: String,
        extension: &'static str,
        contents: impl Fn(&str, &Progress) -> Result<Vec<u8>, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let contents = move |stem: &str, progress: &Progress| contents(stem, progress).map(Made::File);
        Arc::new(Self { stem, extension, contents: Box::new(contents) })
    }

    /// A report on a system or a project called `name`.
    pub fn of_report(name: String, chain: Arc<Chain>, format: report::Format, what: report::Contents) -> Arc<Self> {
        let stem = name.clone();
        let contents = move |stem: &str, progress: &Progress| {
            Ok(Made::Report(ReportFiles::new(&name, stem, &chain, format, &what, progress)))
        };
        Arc::new(Self { stem, extension: format.extension(), contents: Box::new(contents) })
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

impl Order {
    /// An order for the path that the user has just chosen.
    pub fn new(payload: Arc<Payload>, path: &Path) -> Self {
        Self { payload, path: path.into(), consent: Consent::SameKind, remembered_by: None }
    }

    /// What to ask for, to make the same export to another path.
    pub fn elsewhere(self) -> Purpose {
        match self.remembered_by {
            Some((document, export)) => Purpose::RememberedExport(self.payload, document, export),
            None => Purpose::Export(self.payload),
        }
    }

    fn carry_out(&self, progress: &Progress) -> Outcome {
        let (bytes, saved) = match (self.payload.contents)(&files::system_name(&self.path), progress) {
            Err(cause) => return Outcome::Failed(cause),
            Ok(_) if progress.is_cancelled() => return Outcome::Failed("the export was stopped".into()),
            Ok(Made::Report(report)) => {
                let saved = report.save(&self.path, self.consent);
                (report.text.into_bytes(), saved)
            }
            // A game's tools rebuild whenever a file is touched.
            Ok(Made::File(bytes)) if files::read(&self.path).is_ok_and(|old| old == bytes) => (bytes, Ok(())),
            Ok(Made::File(bytes)) => {
                let saved = files::save_result(&self.path, FileKind::of(&text::decode(&bytes)), &bytes, self.consent);
                (bytes, saved)
            }
        };
        match saved {
            Ok(()) => Outcome::Written(Fingerprint::of(&bytes), Checksum::of(&text::decode(&bytes))),
            Err(error) => match error.objection() {
                Some(objection) => Outcome::Withheld(error.path.clone(), objection.clone()),
                None => Outcome::Failed(error.to_string()),
            },
        }
    }
}

impl Export {
    pub(super) fn start(order: Order, jobs: &Jobs) -> Self {
        let own = order.clone();
        Self { order, job: jobs.spawn(move |progress| own.carry_out(progress)) }
    }

    /// Reports the outcome if the export has ended, and says whether it was written.
    pub(super) fn poll(&self, workspace: &mut Workspace, settings: &mut Settings, events: &mut Events) -> Option<bool> {
        let outcome = self.job.poll()?.unwrap_or_else(|crash| Outcome::Failed(crash.to_string()));
        let (is_written, path) = (matches!(outcome, Outcome::Written(..)), &self.order.path);
        match outcome {
            Outcome::Written(fingerprint, checksum) => {
                // An export over the file that was imported is not someone else's change.
                if let Some(open) = workspace.with_file(path).map(|it| it.id).and_then(|id| workspace.get_mut(id)) {
                    (open.fingerprint, open.conflict) = (Some(fingerprint), None);
                }
                if let Some((document, export)) = self.order.remembered_by.clone() {
                    let export = RememberedExport { path: path.clone(), ..export };
                    remembered::remember(workspace, document, export, settings, events);
                }
                remembered::note_written(workspace, path, checksum, settings);
                events.status(format!("Wrote {}", path.display()));
            }
            Outcome::Withheld(file, objection) => {
                events.ask(Question::ExportOver(self.order.clone(), Destination::of(&file), objection))
            }
            Outcome::Failed(cause) => events.fail("Nothing was exported", cause),
        }
        Some(is_written)
    }
}
