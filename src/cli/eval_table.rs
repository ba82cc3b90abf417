//! `fuzzyforge eval --csv`: streams a table through a chain, a block of rows at a time.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::chain::{Chain, Source, Stage};
use super::fuzzy_result::{self, FuzzyResult};
use super::table_options::{self, TableOptions};
use super::{Failure, eval, report};
use crate::data::{
    DecimalMark, IncompleteRows, Problem, Remedy, Row, Table, VariableName, Variables, Writer, result_heading,
};
use crate::engine::{EvalError, Scratch};
use crate::files::FileError;
use crate::model::name;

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
    pub fn run(&self, mut chain: Chain, path: &Path, out: &mut impl Write) -> Result<(), Failure> {
        let (source, path): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(io::stdin().lock()), Path::new("stdin"))
        } else {
            (Box::new(File::open(path).map_err(|error| FileError::reading(path, error))?), path)
        };
        let bad = |problem| failure(path, &problem);
        let mut table = Table::open(source, &variables(&chain), &self.table.read_options()).map_err(bad)?;
        let columns = table.required_columns().map_err(bad)?;
        let open_inputs = chain.inputs_mut().filter(|(_, source)| **source == Source::Default);
        open_inputs.zip(&columns).for_each(|((_, source), &column)| *source = Source::Column(column));

        let mut writer = Writer::new(out);
        self.headings(&chain, table.headings()).iter().for_each(|heading| writer.text(heading));
        writer.end_row()?;

        let mut block = Block::new(&chain, table.headings().len(), columns, self.missing.unwrap_or_default());
        loop {
            // The rows before a bad one are still written, so that what is printed does not depend
            // on where a block happens to end.
            let read = block.read(&mut table);
            let evaluated = block.evaluate(&chain);
            block.write(&chain, table.decimal_mark(), self.activations, &mut writer)?;
            table.take_notes().iter().for_each(|note| table_options::warn(path, note));
            evaluated.and(read).map_err(bad)?;
            if block.count < BLOCK_ROWS {
                // Whoever feeds the table may wait for these results before sending more.
                writer.flush()?;
                if !table.fill().map_err(bad)? {
                    block.report(path);
                    return Ok(());
                }
            }
        }
    }

    /// The table's own headings, then the results', then the fuzzy results' if they are wanted.
    fn headings(&self, chain: &Chain, own: &[String]) -> Vec<String> {
        let outputs = || chain.stages.iter().flat_map(|stage| &stage.system.outputs);
        let fuzzy = outputs().filter(|_| self.activations).flat_map(|output| {
            let sets = output.sets.iter().map(move |set| fuzzy_result::set_key(output, set));
            sets.chain([format!("{} (strongest)", output.name)])
        });
        let mut headings = own.to_vec();
        for wanted in outputs().map(|output| output.name.clone()).chain(fuzzy) {
            headings.push(result_heading(&wanted, &headings));
        }
        headings
    }
}

/// An input needs a column unless it is given a value or fed by an earlier file.
fn variables(chain: &Chain) -> Variables {
    let mut variables = Variables::default();
    for Stage { system, sources, .. } in &chain.stages {
        for (input, source) in system.inputs.iter().zip(sources) {
            let list = if *source == Source::Default { &mut variables.required } else { &mut variables.optional };
            list.push(input.into());
        }
        variables.optional.extend(system.outputs.iter().map(VariableName::from));
    }
    variables
}

fn failure(path: &Path, problem: &Problem) -> Failure {
    let message = table_options::describe(path, problem);
    Failure::Bad(match &problem.remedy {
        Some(Remedy::Column(input)) => format!("{message} or give {input}=VALUE"),
        _ => message,
    })
}

/// Rows that are read, evaluated and written together, and the counts over all blocks so far.
struct Block {
    rows: Vec<Row>,
    /// How many of `rows` are in use.
    count: usize,
    /// The indices of the rows that are evaluated. The others lack an input.
    evaluated: Vec<usize>,
    /// The inputs' columns.
    columns: Vec<usize>,
    /// The table's columns.
    width: usize,
    /// The rows' cells one after another: numbers in the inputs' columns, and NaN elsewhere.
    cells: Vec<f64>,
    /// Each stage's inputs for the evaluated rows.
    inputs: Vec<Vec<f64>>,
    /// Each stage's results for the evaluated rows.
    outputs: Vec<Vec<f64>>,
    scratch: Scratch,
    missing: Missing,
    incomplete: IncompleteRows,
    clamped: usize,
    fell_back: usize,
}

impl Block {
    fn new(chain: &Chain, width: usize, columns: Vec<usize>, missing: Missing) -> Self {
        Self {
            rows: std::iter::repeat_with(Row::default).take(BLOCK_ROWS).collect(),
            count: 0,
            evaluated: Vec::new(),
            columns,
            width,
            cells: vec![f64::NAN; BLOCK_ROWS * width],
            inputs: vec![Vec::new(); chain.stages.len()],
            outputs: vec![Vec::new(); chain.stages.len()],
            scratch: Scratch::default(),
            missing,
            incomplete: IncompleteRows::default(),
            clamped: 0,
            fell_back: 0,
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

    /// A row that is refused ends the block, and the rows before it go through the whole chain.
    fn evaluate(&mut self, chain: &Chain) -> Result<(), Problem> {
        let mut verdict = Ok(());
        for (index, stage) in chain.stages.iter().enumerate() {
            let inputs = &mut self.inputs[index];
            inputs.clear();
            for (at, &row) in self.evaluated.iter().enumerate() {
                for (source, input) in stage.sources.iter().zip(&stage.system.inputs) {
                    let value = match *source {
                        Source::Column(column) => {
                            let cell = self.cells[row * self.width + column];
                            if cell.is_nan() { input.default } else { cell }
                        }
                        Source::Fed(from, output) => {
                            self.outputs[from][at * chain.stages[from].system.outputs.len() + output]
                        }
                        Source::Given(value) => value,
                        Source::Default => input.default,
                    };
                    self.clamped += usize::from(input.clamp && !input.range.contains(value));
                    inputs.push(value);
                }
            }
            let outputs = &mut self.outputs[index];
            outputs.resize(self.evaluated.len() * stage.system.outputs.len(), 0.0);
            if let Err(error) = stage.engine.evaluate_batch(inputs, outputs, &mut self.scratch) {
                let at = if let EvalError::NotFinite { row, .. } = error { row } else { 0 };
                self.count = self.evaluated[at];
                self.evaluated.truncate(at);
                verdict = Err(Problem::at(self.rows[self.count].line, eval::refusal(stage, error)));
            }
            self.fell_back += self.scratch.fallbacks();
        }
        verdict
    }

    fn write(
        &self,
        chain: &Chain,
        mark: Option<DecimalMark>,
        activations: bool,
        writer: &mut Writer<impl Write>,
    ) -> io::Result<()> {
        let mut evaluated = self.evaluated.iter().enumerate().peekable();
        for (index, (row, cells)) in self.rows.iter().zip(self.cells.chunks(self.width)).take(self.count).enumerate() {
            let at = evaluated.next_if(|(_, row)| **row == index).map(|(at, _)| at);
            writer.copy(row, cells, mark);
            for (stage, outputs) in chain.stages.iter().zip(&self.outputs) {
                let width = stage.system.outputs.len();
                (0..width).for_each(|output| writer.number(at.map_or(f64::NAN, |at| outputs[at * width + output])));
            }
            if activations {
                for (stage, inputs) in chain.stages.iter().zip(&self.inputs) {
                    let width = stage.system.inputs.len();
                    write_fuzzy_results(stage, at.map(|at| &inputs[at * width..][..width]), writer);
                }
            }
            writer.end_row()?;
        }
        Ok(())
    }

    /// Prints the counts.
    fn report(&self, path: &Path) {
        let outcome = if self.missing == Missing::Default { "took its default" } else { "got nan" };
        self.incomplete.note(outcome).iter().for_each(|note| table_options::warn(path, note));
        if self.clamped > 0 {
            let values = name::count(self.clamped, "input value");
            report::say(format_args!("warning: {values} lay outside the range and got clamped"));
        }
        if self.fell_back > 0 {
            let results = name::count(self.fell_back, "result");
            report::say(format_args!("warning: no rule fired for {results}, which got the fallback"));
        }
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

/// Adds a stage's activations and strongest sets for one row of `inputs`, which is `None` if the row lacks one.
fn write_fuzzy_results(stage: &Stage, inputs: Option<&[f64]>, writer: &mut Writer<impl Write>) {
    let Some(trace) = inputs.and_then(|inputs| stage.engine.trace(inputs).ok()) else {
        for output in &stage.system.outputs {
            output.sets.iter().for_each(|_| writer.number(f64::NAN));
            writer.text("");
        }
        return;
    };
    for result in FuzzyResult::all(&stage.system.outputs, &stage.engine, &trace) {
        result.activations.iter().for_each(|&activation| writer.number(activation));
        writer.text(result.strongest().unwrap_or_default());
    }
}
