//! The options and messages that every subcommand which reads a table shares.

use std::path::Path;

use fuzzyforge::internal::data::{Column, Data, DecimalMark, Problem, ReadOptions, Remedy, Variables};
use fuzzyforge::internal::files;
use fuzzyforge::internal::model::{name, number};

use super::{Failure, messages};

/// How to read the table in the argument called `csv`.
#[derive(clap::Args)]
pub struct TableOptions {
    #[command(flatten)]
    reading: ReadingOptions,
    /// Read a variable from the column with this heading, whatever its name or unit
    #[arg(long = "column", value_name = "NAME=HEADING", requires = "csv", value_parser = chosen_column)]
    columns: Vec<(String, String)>,
    /// Count a text that is none of its category's values as a missing cell
    #[arg(long, requires = "csv")]
    skip_unknown: bool,
    /// Run the rows as consecutive updates, so many seconds apart [default: a controller's Step]
    #[arg(long, value_name = "SECONDS", requires = "csv", allow_negative_numbers = true, value_parser = time_step)]
    pub dt: Option<f64>,
}

/// The sheet and the decimal mark of the table in the argument called `csv`.
#[derive(clap::Args)]
pub struct ReadingOptions {
    /// The sheet of a workbook [default: the only one that suits]
    #[arg(long, value_name = "NAME", requires = "csv")]
    sheet: Option<String>,
    /// The table's decimal mark, for numbers such as 1.500 that do not show it
    #[arg(long, value_name = "MARK", requires = "csv")]
    decimal: Option<Mark>,
}

/// How to read the table in the argument called `csv`, and the one in the argument called `check`.
#[derive(clap::Args)]
pub struct CheckedOptions {
    #[command(flatten)]
    reading: ReadingOptions,
    /// The sheet of the workbook of --check [default: the only one that suits]
    #[arg(long, value_name = "NAME", requires = "check")]
    check_sheet: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mark {
    /// 1,234.5
    #[value(alias = ".")]
    Point,
    /// 1.234,5
    #[value(alias = ",")]
    Comma,
}

fn time_step(text: &str) -> Result<f64, &'static str> {
    let seconds = number::parse_in(text, number::Mark::Unknown).ok();
    seconds.filter(|&dt| dt > 0.0).ok_or("the time between updates must be a number above 0, such as 0.02")
}

fn chosen_column(text: &str) -> Result<(String, String), String> {
    let (variable, heading) = text.split_once('=').ok_or("write the variable's name, = and the column's heading")?;
    Ok((variable.trim().into(), heading.trim().into()))
}

impl ReadingOptions {
    pub fn read_options(&self) -> ReadOptions {
        let decimal_mark = self.decimal.map(|mark| match mark {
            Mark::Point => DecimalMark::Point,
            Mark::Comma => DecimalMark::Comma,
        });
        ReadOptions { sheet: self.sheet.clone(), decimal_mark, ..ReadOptions::default() }
    }
}

impl CheckedOptions {
    pub fn read_options(&self) -> ReadOptions {
        self.reading.read_options()
    }

    /// How to read the table that a result is checked on.
    pub fn check_options(&self) -> ReadOptions {
        ReadOptions { sheet: self.check_sheet.clone(), ..self.read_options() }
    }
}

impl TableOptions {
    /// How to read a table for these variables.
    pub fn read_options(&self, variables: &Variables) -> Result<ReadOptions, Failure> {
        let mut options =
            ReadOptions { step: self.dt, skips_unknown: self.skip_unknown, ..self.reading.read_options() };
        for (wanted, heading) in &self.columns {
            let names = || variables.all().map(|variable| variable.name.as_str());
            let variable = names().find(|known| name::same(known, wanted)).ok_or_else(|| {
                Failure::Usage(format!("--column: {}", name::unknown("variable", wanted, Vec::from_iter(names()))))
            })?;
            options.columns.insert(variable.into(), Some(Column { index: 0, heading: heading.clone() }));
        }
        Ok(options)
    }

    /// Reads a table whole, and warns of whatever was skipped.
    pub fn load(&self, path: &Path, variables: &Variables) -> Result<Data, Failure> {
        let data = Data::read(&files::read(path)?, variables, &self.read_options(variables)?)
            .map_err(|problem| Failure::Bad(describe(path, &problem)))?;
        data.notes.iter().for_each(|note| warn(path, note));
        Ok(data)
    }
}

/// A problem with its file's name, and the option that would settle it.
pub fn describe(path: &Path, problem: &Problem) -> String {
    describe_with(path, problem, "--sheet")
}

/// A problem with the table that a result is checked on, as [`describe`] gives it.
pub fn describe_checked(path: &Path, problem: &Problem) -> String {
    describe_with(path, problem, "--check-sheet")
}

fn describe_with(path: &Path, problem: &Problem, sheet_option: &str) -> String {
    let remedy = match &problem.remedy {
        Some(Remedy::Sheet(_)) => format!("; choose one with {sheet_option}"),
        Some(Remedy::DecimalMark) => "; state the mark with --decimal point or --decimal comma".into(),
        Some(Remedy::AcceptUnit(variable, column)) => {
            format!(", or take its numbers as they are with --column \"{variable}={}\"", column.heading)
        }
        Some(Remedy::SkipUnknown) => ", or pass over such rows with --skip-unknown".into(),
        Some(Remedy::Column(_)) | None => String::new(),
    };
    format!("{}: {problem}{remedy}", path.display())
}

pub fn warn(path: &Path, note: &Problem) {
    match note.remedy {
        Some(Remedy::Sheet(_)) => messages::say(format_args!("note: {}: {note}", path.display())),
        _ => messages::say(format_args!("warning: {}", describe(path, note))),
    }
}
