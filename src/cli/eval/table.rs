//! `fuzzyforge eval --csv`: streams a table through a chain, a block of rows at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use fuzzyforge::internal::analysis;
use fuzzyforge::internal::data::{
    self, FuzzyResult, IncompleteRows, Problem, Remedy, Row, RowTimes, RowWriter, Table, TableFile, VariableName,
    Variables, WorkbookWriter, Writer, result_heading,
};
use fuzzyforge::internal::files::{self, FileError, FileKind};
use fuzzyforge::internal::model::{System, Variable, limits, name};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{ChainScratch, Feed, Port};

use super::outside::Outside;
use super::subject::Subject;
use super::updates::Updates;
use crate::cli::table_options::{self, TableOptions};
use crate::cli::{Failure, Force, messages};

const BLOCK_ROWS: usize = 256;

/// The options of `eval` that go with `--csv`.
#[derive(clap::Args)]
pub struct EvalTable {
    /// What to do with a row whose cell for an input is empty, NaN or NA [default: nan]
    #[arg(long, value_name = "WHAT", requires = "csv")]
    missing: Option<Missing>,
    #[command(flatten)]
    table: TableOptions,
    /// Add columns for each output set's activation, and for the strongest set
    #[arg(long, requires = "csv")]
    activations: bool,
    /// Write the results to a .csv or an .xlsx, and not to stdout
    #[arg(long, value_name = "FILE", requires = "csv")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Missing {
    /// Give nan for the row's results, and go on
    #[default]
    Nan,
    /// End the run with an error
    Stop,
    /// Use the input's default value
    Default,
}

impl EvalTable {
    pub fn run(&self, subject: &Subject, path: &Path, out: &mut impl Write) -> Result<(), Failure> {
        let Some(target) = &self.out else { return self.read(subject, path, &mut Writer::new(out)) };
        let is = |wanted: &str| target.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        if !is("csv") && !is("xlsx") {
            return Err(Failure::Usage(format!("{}: the name must end in .csv or .xlsx", target.display())));
        }
        let mut bytes = Vec::new();
        if is("csv") {
            self.read(subject, path, &mut Writer::new(&mut bytes))?;
        } else {
            let unwritten = |error| Failure::Bad(format!("{} was not written: {error}", target.display()));
            let mut writer = WorkbookWriter::new().map_err(unwritten)?;
            self.read(subject, path, &mut writer).map_err(|failure| match failure {
                Failure::Stdout(error) => unwritten(error),
                other => other,
            })?;
            bytes = writer.finish().map_err(unwritten)?;
        }
        Ok(files::save_result(target, FileKind::Other, &bytes, self.force.consent())?)
    }

    /// Opens the table, which is a stream unless it is a workbook, and writes its results.
    fn read(&self, subject: &Subject, path: &Path, writer: &mut impl RowWriter) -> Result<(), Failure> {
        let (source, path): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(io::stdin().lock()), Path::new("stdin"))
        } else {
            (Box::new(File::open(path).map_err(|error| FileError::reading(path, error))?), path)
        };
        let (mut source, variables) = (BufReader::new(source), variables(subject));
        let options = self.table.read_options(&variables)?;
        let (bad, unread) = (|problem| failure(path, &problem), |error| FileError::reading(path, error));
        if !data::is_workbook(source.fill_buf().map_err(unread)?) {
            return self.stream(subject, Table::open(source, &variables, &options).map_err(bad)?, path, &bad, writer);
        }
        let mut bytes = Vec::new();
        source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unread)?;
        let file = TableFile::read(&bytes, &Progress::default()).map_err(bad)?;
        let sheet = file.sheet_for(&variables, &options).map_err(bad)?;
        file.note_on(sheet, &options).iter().for_each(|note| table_options::warn(path, note));
        let bad = |problem| bad(file.blame(sheet, problem));
        self.stream(subject, Table::of(sheet, &variables, &options).map_err(bad)?, path, &bad, writer)
    }

    fn stream(
        &self,
        subject: &Subject,
        mut table: Table<'_>,
        path: &Path,
        bad: &dyn Fn(Problem) -> Failure,
        writer: &mut impl RowWriter,
    ) -> Result<(), Failure> {
        let columns = table.required_columns().map_err(bad)?;
        self.headings(subject, table.headings(), writer).iter().for_each(|heading| writer.text(heading));
        writer.end_row()?;

        let updates =
            self.table.dt.or(subject.design.step()).map(|dt| Updates::new(&subject.design, dt, self.activations));
        let mut block = Block::new(subject, &table, columns, self.missing.unwrap_or_default(), updates);
        loop {
            // The rows before a bad one are still written, so that what is printed does not depend
            // on where a block happens to end.
            let read = block.read(&mut table);
            let evaluated = block.evaluate();
            block.write(&table, self.activations, writer)?;
            table.take_notes().iter().for_each(|note| table_options::warn(path, note));
            evaluated.and(read).map_err(bad)?;
            if block.count < BLOCK_ROWS {
                // Whoever feeds the table may wait for these results before sending more.
                writer.flush()?;
                if !table.fill().map_err(bad)? {
                    block.report(path, self.table.dt.is_some());
                    return Ok(());
                }
            }
        }
    }

    /// The table's own headings, then the results', the fuzzy results' if they are wanted, and the decisions'.
    fn headings(&self, subject: &Subject, own: &[String], writer: &impl RowWriter) -> Vec<String> {
        let design = &subject.design;
        let fuzzy = subject.chain.interface().outputs.iter().filter(|_| self.activations).flat_map(|output| {
            let sets = output.sets.iter().map(move |set| FuzzyResult::set_key(&output.name, set));
            sets.chain([FuzzyResult::strongest_heading(&output.name)])
        });
        let mut headings = own.to_vec();
        let outputs = design.interface().outputs.iter().map(|output| writer.heading_of(output));
        for wanted in outputs.chain(fuzzy).chain(design.decision_names().map(str::to_owned)) {
            headings.push(result_heading(&wanted, &headings));
        }
        headings
    }
}

/// The variables to look for in a table. An input that is given or fed needs no column.
fn variables(subject: &Subject) -> Variables {
    let (mut variables, chain) = (Variables::default(), &subject.chain);
    for (input, given) in subject.design.interface().inputs.iter().zip(&subject.given) {
        let list = if given.is_none() { &mut variables.required } else { &mut variables.optional };
        list.push(input.into());
    }
    let fed = subject.links().map(|(_, to)| chain.input(to));
    // These columns are not read, so they may be in any unit.
    let in_any_unit = |variable| VariableName { unit: String::new(), ..VariableName::from(variable) };
    variables.optional.extend(fed.chain(&subject.design.interface().outputs).map(in_any_unit));
    variables
}

/// Where the value that is printed in one of the table's own columns comes from.
#[derive(Clone, Copy)]
enum Shown<'a> {
    Cell,
    /// The cell, or this default in place of a missing cell in an evaluated row.
    CellOr(&'a Variable, f64),
    /// The value that the command line gives to the column's input.
    Given(&'a Variable, f64),
    /// The result at this index, which feeds the column's input.
    Fed(usize),
}

/// What to print in each of the columns of a table that was opened with [`variables`].
fn shown<'a>(subject: &'a Subject, table: &Table<'_>) -> Vec<Shown<'a>> {
    let inputs = || subject.design.interface().inputs.iter().zip(&subject.given);
    let sources = (inputs().filter(|(_, given)| given.is_none()).map(|(input, _)| Shown::CellOr(input, input.default)))
        .chain(inputs().filter_map(|(input, given)| Some(Shown::Given(input, (*given)?))))
        .chain(subject.links().map(|(from, _)| Shown::Fed(subject.chain.output_index(from))))
        .chain(subject.design.output_names().map(|_| Shown::Cell));
    let mut shown = vec![Shown::Cell; table.headings().len()];
    for (column, source) in table.columns().zip(sources).filter_map(|(column, source)| Some((column?, source))) {
        shown[column] = match (shown[column], source) {
            // A column that some input reads stays, and so does one that holds what is expected of an output.
            (known @ Shown::CellOr(..), _) | (known @ Shown::Given(..), Shown::Cell) => known,
            _ => source,
        };
    }
    shown
}

fn failure(path: &Path, problem: &Problem) -> Failure {
    let message = table_options::describe(path, problem);
    Failure::Bad(match &problem.remedy {
        Some(Remedy::Column(input)) => format!("{message} or give {input}=VALUE"),
        _ => message,
    })
}

/// Rows that are read, evaluated and written together, and the counts over all blocks so far.
struct Block<'a> {
    subject: &'a Subject,
    /// The connections that end the run if they carry an undefined value.
    links_between_files: Vec<(Port, Port)>,
    rows: Vec<Row>,
    /// How many of `rows` are in use.
    count: usize,
    /// The indices of the rows that are evaluated. The others lack an input.
    evaluated: Vec<usize>,
    /// The column of each of the design's inputs that is given no value.
    columns: Vec<usize>,
    /// How many columns the table has.
    width: usize,
    /// What to print in each of the table's columns.
    shown: Vec<Shown<'a>>,
    /// The rows' cells one after another: numbers in the inputs' columns, and NaN elsewhere.
    cells: Vec<f64>,
    /// The design's inputs for the evaluated rows.
    inputs: Vec<f64>,
    /// The design's results for the evaluated rows.
    outputs: Vec<f64>,
    scratch: ChainScratch,
    /// The agent that goes through the rows, unless each stands alone.
    updates: Option<Updates<'a>>,
    times: RowTimes,
    missing: Missing,
    incomplete: IncompleteRows,
    outside: Outside,
    fell_back: usize,
    /// How many evaluated rows had a system that was not run, because it was fed an undefined value.
    cut_short: usize,
}

impl<'a> Block<'a> {
    fn new(
        subject: &'a Subject,
        table: &Table<'_>,
        columns: Vec<usize>,
        missing: Missing,
        updates: Option<Updates<'a>>,
    ) -> Self {
        let width = table.headings().len();
        Self {
            subject,
            links_between_files: subject.links_between_files(),
            rows: std::iter::repeat_with(Row::default).take(BLOCK_ROWS).collect(),
            count: 0,
            evaluated: Vec::new(),
            columns,
            width,
            shown: shown(subject, table),
            cells: vec![f64::NAN; BLOCK_ROWS * width],
            inputs: Vec::new(),
            outputs: Vec::new(),
            scratch: ChainScratch::default(),
            times: updates.as_ref().map(|_| RowTimes::find(table.headings())).unwrap_or_default(),
            updates,
            missing,
            incomplete: IncompleteRows::default(),
            outside: Outside::default(),
            fell_back: 0,
            cut_short: 0,
        }
    }

    /// Takes as many of the rows that have arrived as there is room for.
    fn read(&mut self, table: &mut Table<'_>) -> Result<(), Problem> {
        self.count = 0;
        self.evaluated.clear();
        for (row, cells) in self.rows.iter_mut().zip(self.cells.chunks_mut(self.width)) {
            if !table.read(row)? {
                break;
            }
            table.numbers(row, &self.columns, cells)?;
            self.times.add(row);
            let lacking = self.columns.iter().find(|&&column| cells[column].is_nan());
            if let Some(&column) = lacking {
                if self.missing == Missing::Stop {
                    return Err(missing_cell(row, column, table));
                }
                self.incomplete.add(row.line);
            }
            if lacking.is_none() || self.missing == Missing::Default {
                self.evaluated.push(self.count);
            }
            self.count += 1;
        }
        Ok(())
    }

    /// Evaluates the block's rows, up to the first that is refused.
    fn evaluate(&mut self) -> Result<(), Problem> {
        let (chain, rows) = (&self.subject.chain, self.evaluated.len());
        self.gather_inputs();
        let results = self.subject.design.output_names().len();
        self.outputs.resize(rows * results, 0.0);
        let was_cut_short = self.cut_short;
        let mut refused = None;
        if self.updates.is_some() {
            refused = self.update_rows().err();
        } else {
            let done = chain.evaluate_batch(&self.inputs, &mut self.outputs, &mut self.scratch);
            done.expect("cells and given values are finite, and so are the defaults of a system with no errors");
            self.count_warnings();
        }
        let refusal = |at: usize| self.subject.refusal(&self.links_between_files, &self.outputs[at * results..]);
        let checked = if self.cut_short > was_cut_short { refused.as_ref().map_or(rows, |(at, _)| *at) } else { 0 };
        let Some((at, message)) = (0..checked).find_map(|at| Some((at, refusal(at)?))).or(refused) else {
            return Ok(());
        };
        self.count = self.evaluated[at];
        self.evaluated.truncate(at);
        Err(Problem::at(self.rows[self.count].line, message))
    }

    /// Runs the block's rows as updates and counts their warnings, or says which is refused and why.
    fn update_rows(&mut self) -> Result<(), (usize, String)> {
        let Some(updates) = &mut self.updates else { return Ok(()) };
        let (chain, design) = (&self.subject.chain, &self.subject.design);
        let (width, results) = (design.input_names().len(), design.output_names().len());
        updates.start_block();
        for at in 0..self.evaluated.len() {
            let (inputs, outputs) = (&self.inputs[at * width..][..width], &mut self.outputs[at * results..][..results]);
            updates.update(inputs, outputs).map_err(|why| (at, why))?;
            let given = || chain.feeds().map(|(port, _)| (chain.input(port), updates.given(port.member, port.index)));
            self.fell_back += updates.fallbacks();
            given().for_each(|(input, value)| self.outside.add(input, value));
            self.cut_short += usize::from(given().any(|(input, value)| !input.accepts(value)));
        }
        Ok(())
    }

    /// Fills `inputs` from the cells, the given values and the defaults.
    fn gather_inputs(&mut self) {
        let fixed = self.subject.inputs();
        self.inputs.resize(self.evaluated.len() * fixed.len(), 0.0);
        let mut columns = self.columns.iter();
        for (index, (given, &fixed_value)) in self.subject.given.iter().zip(&fixed).enumerate() {
            let column = if given.is_none() { columns.next() } else { None };
            for (inputs, &row) in self.inputs.chunks_exact_mut(fixed.len()).zip(&self.evaluated) {
                let cell = column.map_or(f64::NAN, |column| self.cells[row * self.width + column]);
                inputs[index] = if cell.is_nan() { fixed_value } else { cell };
            }
        }
    }

    /// Adds the rows that were just evaluated to the counts.
    fn count_warnings(&mut self) {
        let chain = &self.subject.chain;
        let rows = self.outputs.chunks(chain.output_names().len().max(1)).take(self.evaluated.len());
        self.fell_back += self.scratch.fallbacks().saturating_sub(silent_classes(chain.interface(), rows));
        let mut is_cut_short = [false; BLOCK_ROWS];
        for (port, feed) in chain.feeds() {
            let input = chain.input(port);
            let (values, width, index) = match feed {
                Feed::Input(index) => (&self.inputs, chain.input_names().len(), index),
                Feed::Output(from) => (&self.outputs, chain.output_names().len(), chain.output_index(from)),
            };
            for (row, is_cut_short) in values.chunks_exact(width).zip(&mut is_cut_short) {
                let value = row[index];
                if !input.range.contains(value) {
                    self.outside.add(input, value);
                    *is_cut_short |= !input.accepts(value);
                }
            }
        }
        self.cut_short += is_cut_short.into_iter().filter(|&it| it).count();
    }

    fn write(&self, table: &Table<'_>, activations: bool, writer: &mut impl RowWriter) -> io::Result<()> {
        let (chain, design) = (&self.subject.chain, &self.subject.design);
        let (width, results) = (design.input_names().len(), design.output_names().len());
        let (outputs, mut scratch) = (&design.interface().outputs, ChainScratch::default());
        let mut evaluated = self.evaluated.iter().enumerate().peekable();
        for (index, (row, cells)) in self.rows.iter().zip(self.cells.chunks(self.width)).take(self.count).enumerate() {
            let at = evaluated.next_if(|(_, row)| **row == index).map(|(at, _)| at);
            let result = |output: usize| at.map_or(f64::NAN, |at| self.outputs[at * results + output]);
            for (column, (&shown, &value)) in self.shown.iter().zip(cells).enumerate() {
                match shown {
                    Shown::CellOr(input, default) if value.is_nan() && at.is_some() => {
                        write_input(input, default, writer)
                    }
                    Shown::Cell | Shown::CellOr(..) => writer.copy_cell(table, row, column, value),
                    Shown::Given(input, given) => write_input(input, given, writer),
                    Shown::Fed(output) => writer.amount(result(output), Some(&outputs[output])),
                }
            }
            outputs.iter().enumerate().for_each(|(at, output)| writer.amount(result(at), Some(output)));
            if activations {
                let trace = at.and_then(|at| match &self.updates {
                    Some(updates) => updates.trace(at).cloned(),
                    None => chain.trace(&self.inputs[at * width..][..width]).ok(),
                });
                for result in FuzzyResult::all(chain, trace.as_ref()) {
                    result.activations.iter().for_each(|&activation| writer.amount(activation, None));
                    writer.text(result.strongest().unwrap_or_default());
                }
            }
            if let Some((updates, at)) = self.updates.as_ref().zip(at) {
                updates.winners(at).iter().for_each(|winner| writer.text(winner.unwrap_or_default()));
            } else {
                for winner in chain.decide(at.map(|at| &self.inputs[at * width..][..width]), &mut scratch) {
                    writer.text(winner.map_or("", |winner| winner.label));
                }
            }
            writer.end_row()?;
        }
        Ok(())
    }

    /// Prints a warning for each count that is not zero.
    fn report(&self, path: &Path, is_dt_given: bool) {
        let outcome = if self.missing == Missing::Default { "took its default" } else { "got nan" };
        self.incomplete.note(outcome).iter().for_each(|note| table_options::warn(path, note));
        if let Some(note) = self.updates.as_ref().and_then(|updates| self.times.disagreement(updates.dt)) {
            let fix = if is_dt_given { "" } else { "; --dt sets that" };
            messages::say(format_args!("warning: {}{fix}", table_options::describe(path, &note)));
        }
        if self.updates.is_none() && self.subject.design.decisions().iter().any(|decision| decision.has_memory()) {
            messages::say(
                "note: each row stood alone, with no margin, least time or cooldown; --dt runs them as updates",
            );
        }
        self.outside.warnings().for_each(|warning| messages::say(format_args!("warning: {warning}")));
        if self.fell_back > 0 {
            let results = name::count(self.fell_back, "result");
            messages::say(format_args!("warning: no rule fired for {results}, which got the fallback"));
        }
        if self.cut_short > 0 {
            let rows = name::count(self.cut_short, "row");
            messages::say(format_args!(
                "warning: in {rows} a system was fed an undefined value, so its results are nan"
            ));
        }
    }
}

/// How many scores in some rows of results are 0 because rules fired for another class, which is no fault.
fn silent_classes<'a>(system: &System, rows: impl Iterator<Item = &'a [f64]> + Clone) -> usize {
    let of_output = |output: usize| {
        let (_, classes) = analysis::classes_with(system, output)?;
        Some(rows.clone().filter(|row| row[output] == 0.0 && classes.iter().any(|&class| row[class] > 0.0)).count())
    };
    (0..system.outputs.len()).filter_map(of_output).sum()
}

fn write_input(input: &Variable, value: f64, writer: &mut impl RowWriter) {
    match input.choice_name(value) {
        Some(choice) => writer.text(choice),
        None => writer.amount(value, Some(input)),
    }
}

fn missing_cell(row: &Row, column: usize, table: &Table<'_>) -> Problem {
    let heading = name::excerpt(&table.headings()[column]);
    let fault = match row.cell(column).trim() {
        "" => format!("the cell under {heading} is empty"),
        cell => format!("{} under {heading} is not a finite number", name::quoted(cell)),
    };
    Problem::at(row.line, format!("{fault}; fill it, remove the row, or use --missing nan"))
}
