//! `fuzzyforge report`.

use std::path::PathBuf;

use fuzzyforge::internal::files::{self, FileKind};
use fuzzyforge::internal::model::Choice;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::report::{self, Arrangement, Format};

use super::{Failure, Force};

/// Write a report with plots, or the rules as a table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge report Guard.json guard.html      one page, with plots and findings
  fuzzyforge report Guard.json rules.md        a row for each rule
  fuzzyforge report Servo.json rules.tex --grid  the textbook's table")]
pub struct Report {
    /// The system or project to read
    #[arg(value_name = "IN")]
    source: PathBuf,
    /// The file to write: .html, .csv, .md or .tex
    #[arg(value_name = "OUT")]
    target: PathBuf,
    /// Lay a table out with one input's sets across and another's down
    #[arg(long)]
    grid: bool,
    #[command(flatten)]
    force: Force,
}

impl Report {
    pub fn run(self) -> Result<(), Failure> {
        let is_named =
            |format: &Format| self.target.extension().is_some_and(|it| it.eq_ignore_ascii_case(format.extension()));
        let refuse = |why: &str| Failure::Usage(format!("{}: {why}", self.target.display()));
        let format = Format::ALL
            .iter()
            .copied()
            .find(is_named)
            .ok_or_else(|| refuse("the name must end in .html, .csv, .md or .tex"))?;
        if self.grid && format == Format::Html {
            return Err(refuse("--grid needs a name that ends in .csv, .md or .tex"));
        }
        let chain = files::load_chain(&self.source, |system| system)?.chain;
        if chain.is_partial() {
            let source = self.source.display();
            super::messages::say(format_args!("warning: {source}: it has errors, which `fuzzyforge check` lists"));
        }
        let arrangement = if self.grid { Arrangement::Grid } else { Arrangement::List };
        let text = report::write(&files::system_name(&self.source), &chain, format, arrangement, &Progress::default());
        let kind = if format == Format::Html { FileKind::Report } else { FileKind::RuleTable };
        Ok(files::save_result(&self.target, kind, text.as_bytes(), self.force.consent())?)
    }
}
