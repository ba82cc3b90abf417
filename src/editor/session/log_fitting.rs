//! Fitting a plant to a log, in the background. Any change of a choice starts it again.

use std::sync::Arc;

use fuzzyforge::internal::data::{DecimalMark, Log, Problem, Variables};
use fuzzyforge::internal::identify::{Fit, LogColumns, ModelKind};

use super::document::{DocumentId, OpenTable};
use super::{Job, Jobs};

/// Something to do about the log that is being fitted.
pub enum LogFitAction {
    DecimalMark(DecimalMark),
    Columns(LogColumns),
    /// Fits only this kind of model, or with `None` chooses one.
    Kind(Option<ModelKind>),
}

/// A log that a plant is being fitted to.
pub struct LogFitting {
    /// The log, and how it is read.
    pub table: OpenTable,
    /// The design that was on show as the log was opened, if the log has a column for one of its inputs.
    pub table_for: Option<DocumentId>,
    /// The kind of model that the user has chosen, if any.
    pub kind: Option<ModelKind>,
    /// The log and its chosen columns, once it has been read.
    pub log: Option<(Arc<Log>, LogColumns)>,
    /// The latest fit, or why there is none. It is out of date while [`Self::is_busy`].
    pub outcome: Option<Result<Arc<Fit>, Problem>>,
    reading: Option<Job<Result<(Log, LogColumns), Problem>>>,
    fitting: Option<Job<Result<Fit, Problem>>>,
}

impl LogFitting {
    pub(super) fn start(table: OpenTable, table_for: Option<DocumentId>, jobs: &Jobs) -> Self {
        let table = table.on_sheet(table.sheet_for(&Variables::default()));
        let mut new = Self { table, table_for, kind: None, log: None, outcome: None, reading: None, fitting: None };
        new.read(jobs);
        new
    }

    /// Whether the log is being read or fitted.
    pub fn is_busy(&self) -> bool {
        self.reading.is_some() || self.fitting.is_some()
    }

    /// Takes in the jobs' news.
    pub(super) fn update(&mut self, jobs: &Jobs) {
        match ended(&mut self.reading) {
            Some(Ok((log, columns))) => {
                self.log = Some((log.into(), columns));
                self.fit(jobs);
            }
            Some(Err(problem)) => self.outcome = Some(Err(problem)),
            None => {}
        }
        if let Some(outcome) = ended(&mut self.fitting) {
            self.outcome = Some(outcome.map(Arc::new));
        }
    }

    pub(super) fn act(&mut self, action: LogFitAction, jobs: &Jobs) {
        match action {
            LogFitAction::DecimalMark(mark) => {
                self.table.source.options.decimal_mark = Some(mark);
                return self.read(jobs);
            }
            LogFitAction::Columns(chosen) => self.log.iter_mut().for_each(|(_, columns)| *columns = chosen),
            LogFitAction::Kind(kind) => self.kind = kind,
        }
        self.fit(jobs);
    }

    fn read(&mut self, jobs: &Jobs) {
        let table = self.table.clone();
        (self.log, self.outcome, self.fitting) = (None, None, None);
        self.reading = Some(jobs.spawn_single(move |_| {
            let log = Log::of(&table.file, &[], &table.source.options)?;
            let columns = LogColumns::guess(&log)?;
            Ok((log, columns))
        }));
    }

    fn fit(&mut self, jobs: &Jobs) {
        let (Some((log, columns)), kind) = (self.log.clone(), self.kind) else { return };
        self.fitting = Some(jobs.spawn(move |progress| Fit::of(&log, columns, kind, progress)));
    }
}

/// What the job in `slot` has come to, if it has just ended.
fn ended<T>(slot: &mut Option<Job<Result<T, Problem>>>) -> Option<Result<T, Problem>> {
    Job::take(slot).map(|ended| ended.unwrap_or_else(|crash| Err(Problem::whole(crash.to_string()))))
}
