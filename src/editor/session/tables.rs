//! Takes in a table from a file or the clipboard, and hands it to what it is for.

use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::data::{self, Problem, TableFile};
use fuzzyforge::internal::files::{self, FileError, paths};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::rule_table::RuleTable;

use super::document::{
    Document, DocumentId, LoadedTable, MAX_KEPT_BYTES, OpenTable, TableMatch, TableOrigin, TableSource,
};
use super::learning::Learning;
use super::log_fitting::LogFitting;
use super::storage::open;
use super::{Event, Job, Session};

const CANNOT_OPEN: &str = "The table cannot be opened";

/// What a table is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum TableUse {
    /// Whichever of the others its contents suggest.
    Any,
    /// The table is loaded beside this document.
    Data(DocumentId),
    /// The table was beside this document in an earlier session.
    Remembered(DocumentId),
    /// A new system is learned from the table.
    Learn,
    /// The table is a log to fit a plant to.
    FitLog,
    /// The table has the rules of a new system.
    Rules,
}

/// A workbook that is being unpacked.
pub struct Unpacking {
    wanted: TableUse,
    source: TableSource,
    /// The job that unpacks the file.
    pub job: Job<Result<TableFile, Problem>>,
}

impl Session {
    /// The first of the workbooks that are being unpacked.
    pub fn unpacking(&self) -> Option<&Unpacking> {
        self.unpacking.first()
    }

    /// Takes in a table. A workbook is unpacked in the background, and used once that is done.
    pub(super) fn open_table(&mut self, wanted: TableUse, mut source: TableSource) {
        if let TableOrigin::Path(path) = &mut source.origin {
            *path = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        }
        let bytes = match bytes_of(&source.origin) {
            Ok(bytes) => bytes,
            Err(error) => return self.refuse_table(wanted, error.to_string()),
        };
        if data::is_workbook(&bytes) {
            self.unpacking
                .retain(|other| other.wanted != wanted || (wanted == TableUse::Any && other.source != source));
            let job = self.jobs.spawn_single(move |progress| TableFile::read(&bytes, progress));
            self.unpacking.push(Unpacking { wanted, source, job });
        } else {
            self.take_table(wanted, source, TableFile::read(&bytes, &Progress::default()));
        }
    }

    /// Uses the workbooks that have been unpacked, and starts on the tables of documents that have been reopened.
    pub(super) fn update_tables(&mut self) {
        for (id, source) in std::mem::take(&mut self.events.remembered_tables) {
            self.open_table(TableUse::Remembered(id), source);
        }
        while let Some(ended) = self.unpacking.first().and_then(|it| it.job.poll()) {
            let Unpacking { wanted, source, .. } = self.unpacking.remove(0);
            self.take_table(wanted, source, ended.unwrap_or_else(|crash| Err(Problem::whole(crash.to_string()))));
        }
    }

    pub(super) fn use_table(&mut self, wanted: TableUse, table: OpenTable) {
        match wanted {
            TableUse::Any => self.use_table(self.suggested_use(&table), table),
            TableUse::Data(id) => self.load_table(id, table),
            TableUse::Remembered(id) => {
                if let Some(document) = self.workspace.get_mut(id) {
                    document.table.get_or_insert_with(|| LoadedTable::of(table));
                }
            }
            TableUse::Learn => {
                self.learning = Some(Learning::start(table, &self.jobs));
                self.events.push(Event::LearningStarted);
            }
            TableUse::FitLog => {
                let design =
                    self.workspace.active().filter(|active| match_with(active, &table) != TableMatch::Unrelated);
                self.log_fitting = Some(LogFitting::start(table, design.map(|design| design.id), &self.jobs));
                self.events.push(Event::LogFitStarted);
            }
            TableUse::Rules => self.events.push(Event::RuleTable(table)),
        }
    }

    fn take_table(&mut self, wanted: TableUse, source: TableSource, file: Result<TableFile, Problem>) {
        match file {
            Ok(file) => self.use_table(wanted, OpenTable { source, file: Arc::new(file) }),
            Err(problem) => self.refuse_table(wanted, format!("{}: {problem}", source.caption())),
        }
    }

    fn refuse_table(&mut self, wanted: TableUse, why: String) {
        match wanted {
            TableUse::Remembered(_) => self.events.status(format!("Not reopened: {why}")),
            _ => self.events.fail(CANNOT_OPEN, why),
        }
    }

    fn load_table(&mut self, id: DocumentId, mut table: OpenTable) {
        let Some(document) = self.workspace.get_mut(id) else {
            return self.events.fail(CANNOT_OPEN, "Open the system that it is for first.");
        };
        // Loading the same file again, as after fixing a cell, keeps what was chosen for it.
        if let Some(known) = document.table.as_ref().map(LoadedTable::source).filter(|it| is_same(it, &table.source)) {
            let sheet = table.source.options.sheet.or(known.options.sheet.clone()).filter(|_| table.file.is_workbook());
            table.source = known.clone();
            table.source.options.sheet = sheet;
        }
        if table.source.path().is_none() && !table.source.is_storable() {
            let limit = MAX_KEPT_BYTES >> 20;
            self.events.status(format!("Over {limit} MiB of pasted cells are kept only until you quit"));
        }
        document.table = Some(LoadedTable::of(table));
        self.events.push(Event::TableLoaded);
    }

    /// A table that has the inputs of the design on show is its data, one of sets' names has rules, a log against time
    /// is one to fit a plant to, and any other is one to learn from.
    fn suggested_use(&self, table: &OpenTable) -> TableUse {
        let active = self.workspace.active();
        let has_rules = RuleTable::is_likely(&table.file, &table.source.options);
        match active.map(|active| (active, match_with(active, table))) {
            Some((active, TableMatch::Complete)) if !has_rules || LoadedTable::has_rows_for(table, active.chain()) => {
                TableUse::Data(active.id)
            }
            _ if has_rules => TableUse::Rules,
            _ if table.is_time_log() => TableUse::FitLog,
            Some((active, TableMatch::Partial)) => TableUse::Data(active.id),
            _ => TableUse::Learn,
        }
    }

    /// Whether pasted text is a table that has rows for the design on show.
    pub fn is_data(&self, text: &Arc<str>) -> bool {
        let Some((active, file)) =
            self.workspace.active().zip(TableFile::read(text.as_bytes(), &Progress::default()).ok())
        else {
            return false;
        };
        let table = OpenTable { source: TableSource::of(TableOrigin::Pasted(text.clone())), file: file.into() };
        LoadedTable::has_rows_for(&table, active.chain())
    }
}

/// Whether a file that is opened is a table. One with a name that other files have too must be a log.
pub(super) fn is_table(path: &Path) -> bool {
    let is_log = || {
        let file = TableFile::read(&files::read(path).ok()?, &Progress::default()).ok()?.into();
        Some(OpenTable { source: TableSource::of(TableOrigin::Path(path.into())), file }.is_time_log())
    };
    data::has_table_name(path) || (open::has_extension(path, &["txt", "log", "dat"]) && is_log() == Some(true))
}

fn bytes_of(origin: &TableOrigin) -> Result<Vec<u8>, FileError> {
    match origin {
        TableOrigin::Path(path) => files::read(path),
        TableOrigin::Pasted(text) => Ok(text.as_bytes().into()),
    }
}

fn is_same(a: &TableSource, b: &TableSource) -> bool {
    a.origin == b.origin || a.path().zip(b.path()).is_some_and(|(a, b)| paths::is_same_file(a, b))
}

/// Which of a document's inputs a table has. One that is loaded already may have had its columns chosen, so it has all.
fn match_with(document: &Document, table: &OpenTable) -> TableMatch {
    match document.table.as_ref().is_some_and(|loaded| is_same(loaded.source(), &table.source)) {
        true => TableMatch::Complete,
        false => TableMatch::of(table, document.chain()),
    }
}
