//! The options and messages that every subcommand which reads a table shares.

use std::path::Path;

use super::{Failure, report};
use crate::data::{Data, DecimalMark, Problem, ReadOptions, Remedy, Variables};
use crate::files;

/// How to read the table in the argument called `csv`.
#[derive(clap::Args)]
pub struct TableOptions {
    /// The table's decimal mark, for numbers such as 1.500 that do not show it
    #[arg(long, value_name = "MARK", requires = "csv")]
    decimal: Option<Mark>,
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

impl TableOptions {
    pub fn read_options(&self) -> ReadOptions {
        let decimal_mark = self.decimal.map(|mark| match mark {
            Mark::Point => DecimalMark::Point,
            Mark::Comma => DecimalMark::Comma,
        });
        ReadOptions { decimal_mark, ..ReadOptions::default() }
    }

    /// Reads a table whole, and warns of whatever was skipped or guessed.
    pub fn load(&self, path: &Path, variables: &Variables) -> Result<Data, Failure> {
        let data = Data::read(&files::read(path)?, variables, &self.read_options())
            .map_err(|problem| Failure::Bad(describe(path, &problem)))?;
        data.notes.iter().for_each(|note| warn(path, note));
        Ok(data)
    }
}

/// A problem with its file's name, and the option that would settle it.
pub fn describe(path: &Path, problem: &Problem) -> String {
    let remedy = match problem.remedy {
        Some(Remedy::DecimalMark) => "; state the mark with --decimal point or --decimal comma",
        Some(Remedy::Column(_)) | None => "",
    };
    format!("{}: {problem}{remedy}", path.display())
}

pub fn warn(path: &Path, note: &Problem) {
    report::say(format_args!("warning: {}", describe(path, note)));
}
