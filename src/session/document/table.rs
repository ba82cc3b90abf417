//! The table that is loaded beside a document, and the system's results on it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Version;
use crate::data::{self, Column, Data, DecimalMark, ErrorMeasures, Problem, ReadOptions, Table, Variables};
use crate::engine::Decision;
use crate::files::{self, FileError};
use crate::model::System;
use crate::progress::Progress;
use crate::project::Chain;
use crate::session::{Crash, Derived, Jobs};

/// All that the user has chosen about a table. With the file, it is enough to load the table again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct TableSource {
    /// The file.
    pub path: PathBuf,
    /// The decimal mark and the chosen columns.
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
}

/// A loaded table.
pub struct LoadedTable {
    source: TableSource,
    /// Kept, so that the columns can be matched again when the variables or the options change.
    bytes: Arc<[u8]>,
    reading: Derived<(Version, ReadOptions), Reading>,
}

/// What was made of the table for one version of the system.
struct Reading {
    columns: Option<Columns>,
    results: Result<Results, Problem>,
}

/// The table's columns, which are known even when its rows cannot be used.
#[derive(Clone)]
pub struct Columns {
    /// Each column's heading.
    pub headings: Vec<String>,
    /// The column of each input, and then of each output.
    pub matched: Vec<Option<usize>>,
}

/// The system's results on the table's rows.
pub struct Results {
    /// The rows.
    pub data: Arc<Data>,
    /// Each row's outputs, one row after another.
    pub values: Vec<f64>,
    /// For each output, its error if anything is expected of it.
    pub errors: Vec<Option<ErrorMeasures>>,
    /// For each output, the rows with the largest miss first.
    pub worst_first: Vec<Vec<usize>>,
    /// The decisions that the system had when these results were worked out.
    pub decisions: Vec<Decision>,
    /// Each row's winning output for each decision, one row after another.
    winners: Vec<Option<usize>>,
}

impl LoadedTable {
    /// Reads the source's file. Making sense of it is left to [`Self::update`].
    pub fn load(source: TableSource) -> Result<Self, FileError> {
        Ok(Self { bytes: files::read(&source.path)?.into(), source, reading: Derived::default() })
    }

    /// The source, unless its path cannot be written in JSON.
    pub fn storable_source(&self) -> Option<TableSource> {
        self.source.path.to_str().map(|_| self.source.clone())
    }

    pub fn source(&self) -> &TableSource {
        &self.source
    }

    /// The only way to change how the table is read.
    pub fn apply(&mut self, edit: TableEdit) {
        let options = &mut self.source.options;
        match edit {
            TableEdit::SetDecimalMark(mark) => options.decimal_mark = mark,
            TableEdit::ChooseColumn(variable, column) => drop(options.columns.insert(variable, column)),
            TableEdit::MatchColumn(variable) => drop(options.columns.remove(&variable)),
        }
    }

    /// Works out the results in the background, and reads the table again first if that is needed.
    pub fn update(&mut self, jobs: &Jobs, version: Version) {
        let (bytes, system) = (self.bytes.clone(), version.0.interface());
        let known = self.current(system).and_then(Result::ok).map(|results| results.data.clone());
        let question = (version, self.source.options.clone());
        self.reading.update(jobs, question, move |(Version(chain), options), _| {
            let variables = Variables::of(chain.interface());
            let columns = Table::open(&*bytes, &variables, &options)
                .map(|table| Columns { headings: table.headings().to_vec(), matched: table.columns().collect() });
            let data = known.map_or_else(|| Data::read(&bytes, &variables, &options).map(Arc::new), Ok);
            Reading { columns: columns.ok(), results: data.map(|data| Results::of(data, &chain)) }
        });
    }

    /// The latest results, if they are for the present options and the same variables as `system` has.
    pub fn current(&self, system: &System) -> Option<Result<&Results, &Problem>> {
        let (options, reading) = self.latest(system)?;
        (*options == self.source.options).then_some(reading.results.as_ref())
    }

    /// The columns as they were last matched to the variables of `system`, if the table has a header.
    pub fn columns(&self, system: &System) -> Option<&Columns> {
        self.latest(system)?.1.columns.as_ref()
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.reading.crash()
    }

    /// A function that gives the table as CSV, with a column added for each of the chain's outputs.
    pub fn export(&self, chain: Arc<Chain>) -> impl Fn(&Progress) -> Result<Vec<u8>, Problem> + use<> {
        let (bytes, options) = (self.bytes.clone(), self.source.options.clone());
        move |progress| data::with_results(&bytes, &Variables::of(chain.interface()), &options, &chain, progress)
    }

    fn latest(&self, system: &System) -> Option<(&ReadOptions, &Reading)> {
        let ((Version(then), options), reading) = self.reading.latest()?;
        (Variables::of(then.interface()) == Variables::of(system)).then_some((options, reading))
    }
}

impl Results {
    fn of(data: Arc<Data>, chain: &Chain) -> Self {
        let (values, outputs) = (data.results(chain), 0..chain.interface().outputs.len());
        let worst_first = outputs.clone().map(|output| {
            let sizes: Vec<f64> =
                data.misses(&values, output).map(|miss| if miss.is_nan() { -1.0 } else { miss.abs() }).collect();
            let mut rows: Vec<usize> = (0..sizes.len()).collect();
            rows.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
            rows
        });
        let (errors, worst_first) =
            (outputs.map(|output| data.error(&values, output)).collect(), worst_first.collect());
        let (mut scratch, mut winners) = (chain.scratch(), Vec::new());
        for row in 0..data.rows() {
            let won = chain.decide(Some(data.row(row)), &mut scratch);
            winners.extend(won.into_iter().map(|winner| Some(winner?.output)));
        }
        Self { data, values, errors, worst_first, decisions: chain.decisions().to_vec(), winners }
    }

    /// The label of the output that wins a decision in a row.
    pub fn winner(&self, row: usize, decision: usize) -> Option<&str> {
        let output = self.winners[row * self.decisions.len() + decision]?;
        Some(&self.decisions[decision].contenders.iter().find(|contender| contender.output == output)?.label)
    }
}
