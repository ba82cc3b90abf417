//! Learning a new system from a table, in the background. Any change of a choice starts it again.

use std::sync::{Arc, mpsc};

use fuzzyforge::internal::data::{DecimalMark, Problem, Sheet, Variables};
use fuzzyforge::internal::learn::{self, ChosenColumns, Codes, Examples, Options, Outcome, Unsuitable};
use fuzzyforge::internal::rule_table::RuleTable;

use super::document::{LoadedTable, OpenTable};
use super::{Crash, Event, Events, Job, Jobs, Workspace};

/// Something to do about learning.
pub enum LearningAction {
    DecimalMark(Option<DecimalMark>),
    /// Predicts these columns, from the others that suit.
    Outputs(Vec<usize>),
    /// Takes an output's numbers as the codes of classes, or as a quantity.
    Coded(usize, bool),
    /// Takes a column as an input, or leaves it out.
    Input(usize, bool),
    Options(Options),
    /// Ends the search, and keeps the candidates so far.
    Stop,
    /// Opens the candidate at this index as a new system, with the table beside it.
    Open(usize),
}

/// A table that is being learned from.
pub struct Learning {
    /// The table, and how it is read.
    pub table: OpenTable,
    /// How a system is learned from the table.
    pub options: Options,
    /// How far learning has got.
    pub stage: Stage,
    /// Whether the table is a log against time, which a plant could be fitted to.
    pub is_time_log: bool,
    /// Whether the table can be read as rules too.
    pub has_rules: bool,
}

/// How far learning has got.
pub enum Stage {
    Reading(Job<Result<Sheet, Problem>>),
    Unreadable(Problem),
    Read(Box<Attempt>),
}

/// The table's columns, and what has been learned from the chosen ones.
pub struct Attempt {
    /// The table as it was read.
    pub sheet: Sheet,
    /// For each column, why it is no input by default.
    pub unsuitable: Vec<Option<Unsuitable>>,
    /// For each column, whether its numbers may be the codes of classes.
    pub may_be_codes: Vec<bool>,
    /// The columns that are chosen as the inputs and the output.
    pub columns: ChosenColumns,
    /// The search, or why there can be none.
    pub run: Result<Run, Problem>,
}

/// One search.
pub struct Run {
    /// The examples that the search learns from.
    pub examples: Arc<Examples>,
    /// The search's job, while it goes on. It gives whether it was stopped.
    pub job: Option<Job<bool>>,
    /// Whether the search was stopped before its end.
    pub was_stopped: bool,
    /// What the search has found so far.
    pub outcome: Option<Outcome>,
    /// Why the search ended early, if a bug ended it.
    pub crash: Option<Crash>,
    news: mpsc::Receiver<Outcome>,
}

impl Learning {
    pub(super) fn start(table: OpenTable, jobs: &Jobs) -> Self {
        let table = table.on_sheet(table.sheet_for(&Variables::default()));
        Self {
            options: Options::default(),
            stage: read(&table, jobs),
            is_time_log: table.is_time_log(),
            has_rules: RuleTable::read(&table.file, &table.source.options).is_ok(),
            table,
        }
    }

    /// Takes in the jobs' news.
    pub(super) fn update(&mut self, jobs: &Jobs) {
        match &mut self.stage {
            Stage::Reading(job) => match job.poll() {
                Some(Ok(Ok(sheet))) => self.stage = Stage::Read(Attempt::new(sheet, &self.options, jobs).into()),
                Some(Ok(Err(problem))) => self.stage = Stage::Unreadable(problem),
                Some(Err(crash)) => self.stage = Stage::Unreadable(Problem::whole(crash.to_string())),
                None => {}
            },
            Stage::Read(attempt) => attempt.run.iter_mut().for_each(Run::update),
            Stage::Unreadable(_) => {}
        }
    }

    pub(super) fn act(&mut self, action: LearningAction, workspace: &mut Workspace, jobs: &Jobs, events: &mut Events) {
        if let LearningAction::DecimalMark(mark) = action {
            self.table.source.options.decimal_mark = mark;
            self.options.sets.truncate(1);
            self.stage = read(&self.table, jobs);
        }
        let Stage::Read(attempt) = &mut self.stage else { return };
        let old_inputs = attempt.columns.inputs.clone();
        match action {
            LearningAction::Outputs(outputs) => attempt.columns = guess(&attempt.sheet, &outputs),
            LearningAction::Coded(column, is_coded) => {
                attempt.columns.coded.retain(|&output| output != column);
                attempt.columns.coded.extend(is_coded.then_some(column));
            }
            LearningAction::Input(column, is_wanted) => {
                attempt.columns.inputs.retain(|&input| input != column);
                attempt.columns.inputs.extend(is_wanted.then_some(column));
                attempt.columns.inputs.sort_unstable();
            }
            LearningAction::Options(options) => self.options = options,
            LearningAction::Stop => return attempt.run.iter_mut().flat_map(|run| &mut run.job).for_each(Job::stop),
            LearningAction::Open(index) => return self.open(index, workspace, events).unwrap_or_default(),
            LearningAction::DecimalMark(_) => return,
        }
        if attempt.columns.inputs != old_inputs && self.options.sets.len() > 1 {
            // Each input that stays keeps its number of sets.
            let sets = |column: &usize| self.options.sets[old_inputs.binary_search(column).unwrap_or(0)];
            self.options.sets = attempt.columns.inputs.iter().map(sets).collect();
        }
        attempt.run = Run::start(&attempt.sheet, &attempt.columns, &self.options, jobs);
    }

    fn open(&self, index: usize, workspace: &mut Workspace, events: &mut Events) -> Option<()> {
        let Stage::Read(attempt) = &self.stage else { return None };
        let run = attempt.run.as_ref().ok()?;
        let system = &run.outcome.as_ref()?.candidates.get(index)?.system;
        let mut table = self.table.clone();
        table.source.options = run.examples.read_options(system, &table.source.options);
        workspace.add_generated(&table.source.stem(), system.clone());
        let document = workspace.active_mut()?;
        document.table = Some(LoadedTable::of(table));
        // The middle of all ranges is often far from any row, and next to nothing fires there.
        document.probe.set_all(&run.examples.first_row(system));
        events.push(Event::Learned);
        Some(())
    }
}

fn read(table: &OpenTable, jobs: &Jobs) -> Stage {
    let table = table.clone();
    Stage::Reading(jobs.spawn_single(move |_| Sheet::of(&table.file, &[], &table.source.options)))
}

/// The columns that suit some outputs, with those that are likely to be codes taken as classes.
fn guess(sheet: &Sheet, outputs: &[usize]) -> ChosenColumns {
    let coded = outputs.iter().copied().filter(|&column| Codes::of(sheet, column) == Some(Codes::Likely)).collect();
    ChosenColumns { coded, ..ChosenColumns::guess(sheet, outputs).0 }
}

impl Attempt {
    fn new(sheet: Sheet, options: &Options, jobs: &Jobs) -> Self {
        let (columns, all) = (guess(&sheet, &[learn::guess_output(&sheet)]), 0..sheet.columns.len());
        let unsuitable = all.clone().map(|column| Unsuitable::of(&sheet, column)).collect();
        let may_be_codes = all.map(|column| Codes::of(&sheet, column).is_some()).collect();
        Self { run: Run::start(&sheet, &columns, options, jobs), sheet, unsuitable, may_be_codes, columns }
    }
}

impl Run {
    fn start(sheet: &Sheet, columns: &ChosenColumns, options: &Options, jobs: &Jobs) -> Result<Self, Problem> {
        let examples = Arc::new(Examples::of(sheet, columns)?);
        learn::check(&examples, options).map_err(Problem::whole)?;
        let ((sender, news), own, options) = (mpsc::channel(), examples.clone(), options.clone());
        let job = jobs.spawn(move |progress| {
            learn::learn(&own, &options, progress, |outcome| drop(sender.send(outcome.clone())));
            progress.is_cancelled()
        });
        Ok(Self { examples, job: Some(job), was_stopped: false, outcome: None, crash: None, news })
    }

    fn update(&mut self) {
        if let Some(ended) = Job::take(&mut self.job) {
            self.was_stopped = !matches!(ended, Ok(false));
            self.crash = ended.err();
        }
        self.outcome = self.news.try_iter().last().or(self.outcome.take());
    }
}
