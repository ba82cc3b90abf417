//! The table that is loaded beside a document, and the system's results on it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fuzzyforge::internal::data::{
    self, Column, Confusion, Data, DecimalMark, ErrorMeasures, Outcome, Problem, ReadOptions, Table, Variables,
};
use fuzzyforge::internal::design::{Design, State};
use fuzzyforge::internal::engine::Decision;
use fuzzyforge::internal::files::{self, FileError};
use fuzzyforge::internal::model::{Range, System};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;
use serde::{Deserialize, Serialize};

use super::{ProbedMoment, Update, Version};
use crate::editor::session::{Crash, Derived, Jobs, log_fitting};

/// All that the user has chosen about a table. With the file, it is enough to load the table again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct TableSource {
    /// The table's file.
    pub path: PathBuf,
    /// The decimal mark, the chosen columns and the time between rows.
    #[serde(flatten)]
    pub options: ReadOptions,
}

/// A change to how a loaded table is read.
#[derive(Clone, Debug, PartialEq)]
pub enum TableEdit {
    /// States the decimal mark, or with `None` leaves it to be worked out.
    SetDecimalMark(Option<DecimalMark>),
    /// Gives the variable with this name a column, or none.
    ChooseColumn(String, Option<Column>),
    /// Goes back to finding the column of the variable with this name by its heading.
    MatchColumn(String),
    /// Gives the time between rows. With `None` it is a controller's own, and otherwise each row stands alone.
    SetStep(Option<f64>),
}

/// Which of a design's inputs a table has columns for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableMatch {
    Unrelated,
    Partial,
    Complete,
}

/// A loaded table.
pub struct LoadedTable {
    source: TableSource,
    /// The file's bytes, kept so that the columns can be matched again when the variables or the options change.
    bytes: Arc<[u8]>,
    is_time_log: OnceLock<bool>,
    reading: Derived<(Version, ReadOptions), Reading>,
}

/// What was made of the table for one version of the system.
struct Reading {
    design: Design,
    /// The design's variables, which the columns were matched to.
    variables: Variables,
    columns: Option<MatchedColumns>,
    results: Result<Results, Problem>,
}

/// The table's columns, which are known even when its rows cannot be used.
#[derive(Clone)]
pub struct MatchedColumns {
    /// Each column's heading.
    pub headings: Vec<String>,
    /// The design's variables.
    pub variables: Variables,
    /// The column of each of [`Variables::all`].
    pub matched: Vec<Option<usize>>,
}

/// The design's results on the table's rows.
pub struct Results {
    /// The design as it was when these results were worked out.
    pub design: Design,
    /// The table's rows.
    pub data: Arc<Data>,
    /// Each row's outputs, one row after another.
    pub values: Vec<f64>,
    /// A note on the rows that were refused as updates, if there are any.
    pub refusal: Option<Problem>,
    /// The design's inputs and outputs. One that has no range of its own has that of its values here.
    pub variables: System,
    /// For each output, its error if anything is expected of it.
    pub errors: Vec<Option<ErrorMeasures>>,
    /// For each output, the rows with the largest miss first.
    pub worst_first: Vec<Vec<usize>>,
    /// The decisions that the system had when these results were worked out.
    pub decisions: Vec<Decided>,
    /// Where the rows are updates, the state before every so many of them.
    checkpoints: Vec<State>,
}

/// One decision's results on the table's rows.
pub struct Decided {
    /// The decision that the results are for.
    pub decision: Decision,
    /// For each row, its winner's index among the decision's contenders.
    pub winners: Vec<Option<usize>>,
    /// How the winners compare with the table's classes, if it has any.
    pub confusion: Option<Confusion>,
    /// The rows, with those that get the wrong winner first.
    pub wrong_first: Vec<usize>,
}

impl LoadedTable {
    /// Reads the source's file. Making sense of it is left to [`Self::update`].
    pub fn load(source: TableSource) -> Result<Self, FileError> {
        let bytes = files::read(&source.path)?.into();
        Ok(Self::of(source, bytes))
    }

    /// A table from the bytes of a file that has been read already.
    pub fn of(source: TableSource, bytes: Arc<[u8]>) -> Self {
        Self { source, bytes, is_time_log: OnceLock::new(), reading: Derived::default() }
    }

    /// The source, unless its path cannot be written in JSON.
    pub fn storable_source(&self) -> Option<TableSource> {
        self.source.path.to_str().map(|_| self.source.clone())
    }

    pub fn source(&self) -> &TableSource {
        &self.source
    }

    /// Changes how the table is read.
    pub fn apply(&mut self, edit: TableEdit) {
        let options = &mut self.source.options;
        match edit {
            TableEdit::SetDecimalMark(mark) => options.decimal_mark = mark,
            TableEdit::ChooseColumn(variable, column) => drop(options.columns.insert(variable, column)),
            TableEdit::MatchColumn(variable) => drop(options.columns.remove(&variable)),
            TableEdit::SetStep(step) => options.step = step,
        }
    }

    /// Works out the results in the background, and reads the table again first if that is needed.
    pub fn update(&mut self, jobs: &Jobs, version: Version) {
        let bytes = self.bytes.clone();
        let known = self.current(&version.0).and_then(Result::ok).map(|results| results.data.clone());
        let question = (version, self.source.options.clone());
        self.reading.update(jobs, question, move |(Version(chain), options), _| {
            let design = Design::of(&chain);
            let variables = Variables::of_design(&design);
            let columns = Table::open(&*bytes, &variables, &options).map(|table| MatchedColumns {
                headings: table.headings().to_vec(),
                variables: variables.clone(),
                matched: table.columns().collect(),
            });
            let data = known.map_or_else(|| Data::read(&bytes, &variables, &options).map(Arc::new), Ok);
            let results = data.map(|data| Results::of(data, design.clone()));
            Reading { design, variables, columns: columns.ok(), results }
        });
    }

    /// The latest results, if they are for the present options and the same variables as the design of `chain` has.
    pub fn current(&self, chain: &Arc<Chain>) -> Option<Result<&Results, &Problem>> {
        let (options, reading) = self.latest(chain)?;
        (*options == self.source.options).then_some(reading.results.as_ref())
    }

    /// The columns as they were last matched to the variables of the design of `chain`, if the table has a header.
    pub fn columns(&self, chain: &Arc<Chain>) -> Option<&MatchedColumns> {
        self.latest(chain)?.1.columns.as_ref()
    }

    /// The design that the table was last read for, if it has the same variables as that of `chain`.
    pub fn design(&self, chain: &Arc<Chain>) -> Option<&Design> {
        Some(&self.latest(chain)?.1.design)
    }

    /// Which of a design's inputs the header names. One that cannot be read counts for some, so that its fault is shown.
    pub fn matches(&self, chain: &Chain) -> TableMatch {
        let variables = Variables::of_design(&Design::of(chain));
        let Ok(table) = Table::open(&*self.bytes, &variables, &self.source.options) else {
            return TableMatch::Partial;
        };
        match table.columns().take(variables.required.len()).flatten().count() {
            0 => TableMatch::Unrelated,
            named if named == variables.required.len() => TableMatch::Complete,
            _ => TableMatch::Partial,
        }
    }

    /// Whether the table is a log against time, which a plant could be fitted to.
    pub fn is_time_log(&self) -> bool {
        *self.is_time_log.get_or_init(|| log_fitting::is_time_log(&self.bytes))
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.reading.crash()
    }

    /// A function that gives the table as CSV, with a column added for each output of the design of `chain`.
    pub fn export(&self, chain: Arc<Chain>) -> impl Fn(&Progress) -> Result<Vec<u8>, Problem> + use<> {
        let (bytes, options) = (self.bytes.clone(), self.source.options.clone());
        move |progress| data::with_results(&bytes, &options, &Design::of(&chain), progress)
    }

    fn latest(&self, chain: &Arc<Chain>) -> Option<(&ReadOptions, &Reading)> {
        let ((then, options), reading) = self.reading.latest()?;
        let fits = *then == Version(chain.clone()) || reading.variables == Variables::of_design(&Design::of(chain));
        fits.then_some((options, reading))
    }
}

impl Results {
    fn of(data: Arc<Data>, design: Design) -> Self {
        let Outcome { values, winners, refusal, checkpoints } = data.outcome(&design);
        let (chain, outputs) = (design.chain(), 0..design.output_names().len());
        let variables = with_ranges(design.interface(), &data, &values);
        let worst_first = outputs.clone().map(|output| {
            let sizes: Vec<f64> =
                data.misses(&values, output).map(|miss| if miss.is_nan() { -1.0 } else { miss.abs() }).collect();
            let mut rows: Vec<usize> = (0..sizes.len()).collect();
            rows.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
            rows
        });
        let (errors, worst_first) =
            (outputs.map(|output| data.error(&values, output)).collect(), worst_first.collect());
        let decided = |(index, winners): (usize, Vec<Option<usize>>)| {
            let (decision, confusion) = (chain.decisions()[index].clone(), data.confusion(chain, index, &winners));
            let mut decided = Decided { decision, winners, confusion, wrong_first: Vec::new() };
            let (wrong, others): (Vec<usize>, _) = (0..data.rows()).partition(|&row| decided.is_wrong(row));
            decided.wrong_first = [wrong, others].concat();
            decided
        };
        let decisions = winners.into_iter().enumerate().map(decided).collect();
        Self { design, data, values, refusal, variables, errors, worst_first, decisions, checkpoints }
    }

    /// A row as the probe shows it, with the state that it had.
    pub fn moment(&self, row: usize) -> ProbedMoment {
        let (design, inputs) = (self.design.clone(), self.data.row(row).to_vec());
        let update = match self.data.step_for(&design) {
            Some(dt) => Update { inputs, state: self.data.state_before(&design, &self.checkpoints, row), dt },
            None => Update::first(&design, inputs),
        };
        ProbedMoment { design, update }
    }

    /// Whether the rows have the fuzzy part's own inputs and outputs, so that they can be drawn over its plots.
    pub fn are_of_fuzzy_part(&self) -> bool {
        !self.design.has_controller()
    }
}

/// A design's inputs and outputs, with the span of the table's values for the range of each that has none.
fn with_ranges(interface: &System, data: &Data, results: &[f64]) -> System {
    let (mut inputs, mut outputs) = (interface.inputs.clone(), interface.outputs.clone());
    for (variables, values) in [(&mut inputs, &data.inputs[..]), (&mut outputs, results)] {
        let width = variables.len();
        for (index, variable) in variables.iter_mut().enumerate().filter(|(_, it)| it.range == Range::UNBOUNDED) {
            let column = values.iter().copied().skip(index).step_by(width);
            variable.range = Range::spanning(column).unwrap_or(Range::UNIT).or_drawable();
        }
    }
    System { inputs, outputs, ..System::default() }
}

impl Decided {
    /// The label of a row's winner.
    pub fn winner(&self, row: usize) -> Option<&str> {
        Some(&self.decision.contenders[self.winners[row]?].label)
    }

    /// Whether a row expects another winner than it gets.
    pub fn is_wrong(&self, row: usize) -> bool {
        self.confusion.as_ref().and_then(|it| it.expected[row]).is_some_and(|class| Some(class) != self.winners[row])
    }
}
