//! The table that is loaded beside a document, and the system's results on it.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use fuzzyforge::internal::data::{
    self, Column, Confusion, Data, DecimalMark, ErrorMeasures, FuzzyResult, OtherColumn, Outcome, Problem, ReadOptions,
    Remedy, Table, Variables, WorkbookWriter, Writer,
};
use fuzzyforge::internal::design::{Design, State};
use fuzzyforge::internal::engine::Decision;
use fuzzyforge::internal::model::{Range, System};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;

use super::{OpenTable, ProbedMoment, TableSource, Update, Version};
use crate::editor::session::{Crash, Derived, Jobs};

/// A change to how a loaded table is read.
#[derive(Clone, Debug, PartialEq)]
pub enum TableEdit {
    /// Reads the sheet of this name.
    SetSheet(String),
    /// Says whether each result is also given as its strongest set.
    SetInWords(bool),
    /// States the decimal mark, or with `None` leaves it to be worked out.
    SetDecimalMark(Option<DecimalMark>),
    /// Leaves out the rows with a text that is none of its category's values.
    SkipUnknown,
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
    table: OpenTable,
    is_time_log: OnceLock<bool>,
    reading: Derived<(Version, ReadOptions), Reading>,
}

/// What was made of the table for one version of the system.
struct Reading {
    design: Design,
    /// The design's variables, which the columns were matched to.
    variables: Variables,
    /// The name of the workbook's sheet that was read.
    sheet: Option<String>,
    columns: Option<MatchedColumns>,
    results: Result<Arc<Results>, Problem>,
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
    /// The table's columns that belong to no variable.
    pub others: Arc<[OtherColumn]>,
    /// The one of those that best tells the rows apart, such as a name or an id.
    pub naming_column: Option<usize>,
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

impl TableMatch {
    /// Which of a design's inputs the best sheet names. A table that cannot be read counts for some, so that its fault is
    /// shown.
    pub fn of(table: &OpenTable, chain: &Chain) -> Self {
        let (variables, options) = (Variables::of_design(&Design::of(chain)), &table.source.options);
        let sheets = table.file.sheets().filter(|it| options.sheet.is_none() || it.name == options.sheet);
        let named = |table: Table<'_>| table.columns().take(variables.required.len()).flatten().count();
        match sheets.filter_map(|sheet| Table::of(sheet, &variables, options).ok()).map(named).max() {
            Some(0) => Self::Unrelated,
            Some(named) if named == variables.required.len() => Self::Complete,
            _ => Self::Partial,
        }
    }
}

impl LoadedTable {
    /// Takes a table. Making sense of it is left to [`Self::update`].
    pub fn of(table: OpenTable) -> Self {
        Self { table, is_time_log: OnceLock::new(), reading: Derived::default() }
    }

    /// Whether the first rows of a table have values for all of a design's inputs.
    pub fn has_rows_for(table: &OpenTable, chain: &Chain) -> bool {
        let variables = Variables::of_design(&Design::of(chain));
        let read = Data::of(&table.sample(), &variables, &table.source.options);
        let is_settled_by_user =
            |problem: &Problem| matches!(problem.remedy, Some(Remedy::Sheet(_) | Remedy::DecimalMark));
        !variables.required.is_empty() && read.as_ref().err().is_none_or(is_settled_by_user)
    }

    /// The source, unless it cannot be written in the settings.
    pub fn storable_source(&self) -> Option<TableSource> {
        self.source().is_storable().then(|| self.source().clone())
    }

    pub fn table(&self) -> &OpenTable {
        &self.table
    }

    pub fn source(&self) -> &TableSource {
        &self.table.source
    }

    /// The name of the workbook's sheet that is read for the design of `chain`, once that is known.
    pub fn sheet(&self, chain: &Arc<Chain>) -> Option<&str> {
        self.source().options.sheet.as_deref().or_else(|| self.latest(chain)?.1.sheet.as_deref())
    }

    /// Changes how the table is read.
    pub fn apply(&mut self, edit: TableEdit) {
        let options = &mut self.table.source.options;
        match edit {
            TableEdit::SetSheet(sheet) => (options.sheet, self.is_time_log) = (Some(sheet), OnceLock::new()),
            TableEdit::SetInWords(in_words) => self.table.source.in_words = in_words,
            TableEdit::SkipUnknown => options.skips_unknown = true,
            TableEdit::SetDecimalMark(mark) => options.decimal_mark = mark,
            TableEdit::ChooseColumn(variable, column) => drop(options.columns.insert(variable, column)),
            TableEdit::MatchColumn(variable) => drop(options.columns.remove(&variable)),
            TableEdit::SetStep(step) => options.step = step,
        }
    }

    /// Works out the results in the background, and reads the table again first if that is needed.
    pub fn update(&mut self, jobs: &Jobs, version: Version) {
        let table = self.table.clone();
        let known = self.current(&version.0).and_then(Result::ok).map(|it| (it.data.clone(), it.others.clone()));
        let question = (version, self.source().options.clone());
        self.reading.update(jobs, question, move |(Version(chain), options), _| {
            let (design, file) = (Design::of(&chain), &*table.file);
            let variables = Variables::of_design(&design);
            let sheet = file.sheet_for(&variables, &options).ok();
            let columns =
                sheet.and_then(|sheet| Table::of(sheet, &variables, &options).ok()).map(|table| MatchedColumns {
                    headings: table.headings().to_vec(),
                    variables: variables.clone(),
                    matched: table.columns().collect(),
                });
            let read = || {
                let data = Data::of(file, &variables, &options)?;
                let others = OtherColumn::all(file, &variables, &options, &data)?;
                Ok((data.into(), others.into()))
            };
            let results =
                known.map_or_else(read, Ok).map(|(data, others)| Results::of(data, others, design.clone()).into());
            Reading { design, variables, sheet: sheet.and_then(|it| it.name.clone()), columns, results }
        });
    }

    /// The latest results, if they are for the present options and the same variables as the design of `chain` has.
    pub fn current(&self, chain: &Arc<Chain>) -> Option<Result<&Arc<Results>, &Problem>> {
        let (options, reading) = self.latest(chain)?;
        (*options == self.source().options).then_some(reading.results.as_ref())
    }

    /// The columns as they were last matched to the variables of the design of `chain`, if the table has a header.
    pub fn columns(&self, chain: &Arc<Chain>) -> Option<&MatchedColumns> {
        self.latest(chain)?.1.columns.as_ref()
    }

    /// The design that the table was last read for, if it has the same variables as that of `chain`.
    pub fn design(&self, chain: &Arc<Chain>) -> Option<&Design> {
        Some(&self.latest(chain)?.1.design)
    }

    /// Whether the table is a log against time, which a plant could be fitted to.
    pub fn is_time_log(&self) -> bool {
        *self.is_time_log.get_or_init(|| self.table.is_time_log())
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.reading.crash()
    }

    /// A function that gives the table as a workbook or else as CSV, with the results of the design of `chain` added.
    pub fn export(
        &self,
        chain: Arc<Chain>,
        as_workbook: bool,
    ) -> impl Fn(&Progress) -> Result<Vec<u8>, String> + use<> {
        let OpenTable { source: TableSource { options, in_words, .. }, file } = self.table.clone();
        move |progress| {
            let (design, mut text) = (Design::of(&chain), Vec::new());
            let mut workbook = as_workbook.then(WorkbookWriter::new).transpose().map_err(|error| error.to_string())?;
            let written = match &mut workbook {
                Some(workbook) => data::write_results(&file, &options, &design, in_words, workbook, progress),
                None => data::write_results(&file, &options, &design, in_words, &mut Writer::new(&mut text), progress),
            };
            written.map_err(|problem| problem.to_string())?;
            workbook.map_or(Ok(text), WorkbookWriter::finish).map_err(|error| error.to_string())
        }
    }

    fn latest(&self, chain: &Arc<Chain>) -> Option<(&ReadOptions, &Reading)> {
        let ((then, options), reading) = self.reading.latest()?;
        let fits = *then == Version(chain.clone()) || reading.variables == Variables::of_design(&Design::of(chain));
        fits.then_some((options, reading))
    }
}

impl Results {
    fn of(data: Arc<Data>, others: Arc<[OtherColumn]>, design: Design) -> Self {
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
        let naming_column = naming_column(&others, data.rows());
        Self {
            design,
            data,
            others,
            naming_column,
            values,
            refusal,
            variables,
            errors,
            worst_first,
            decisions,
            checkpoints,
        }
    }

    /// An output's result in a row.
    pub fn result(&self, row: usize, output: usize) -> f64 {
        self.values[row * self.variables.outputs.len() + output]
    }

    /// What a row expects of an output, which is NaN if it expects nothing.
    pub fn expected(&self, row: usize, output: usize) -> f64 {
        self.data.expected[output].as_ref().map_or(f64::NAN, |column| column[row])
    }

    /// Whether an output's results can be put in words.
    pub fn has_words(&self, output: usize) -> bool {
        FuzzyResult::has_words(&self.design, output)
    }

    /// The index of the set that the rules conclude most strongly in a row, if any rule fires.
    pub fn strongest_set(&self, row: usize, output: usize) -> Option<usize> {
        let chain = self.design.chain();
        let trace = self.has_words(output).then(|| chain.trace(self.data.row(row)).ok())??;
        FuzzyResult::all(chain, Some(&trace)).nth(output)?.strongest_set()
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

/// The first column of words that mostly differ from row to row, or else the table's first column.
fn naming_column(others: &[OtherColumn], rows: usize) -> Option<usize> {
    const SAMPLE: usize = 100;
    const MAX_LETTERS: usize = 60;
    let is_name = |column: &OtherColumn| {
        let cells = (0..rows.min(SAMPLE)).map(|row| column.cell(row));
        let names: HashSet<&str> = cells.filter(|cell| cell.starts_with(char::is_alphabetic)).collect();
        column.letters <= MAX_LETTERS && 2 * names.len() > rows.min(SAMPLE)
    };
    others.iter().position(is_name).or(others.iter().position(|column| column.index == 0))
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
