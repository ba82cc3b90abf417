//! `fuzzyforge report`.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::data::Variables;
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::report::{Arrangement, Chapters, Contents, Format, MeasuredOn, ReportFiles};
use fuzzyforge::internal::sim::Scenario;
use fuzzyforge::internal::{files, learn};
use fuzzyforge::{Chain, Design};

use super::given::{self, GivenValues};
use super::table_options::TableOptions;
use super::{Failure, Force, messages};

/// Write a report with figures and a worked calculation, or the rules as a table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fuzzyforge report Guard.json guard.html                    one page, with figures and findings
  fuzzyforge report Tipper.json tips.tex Service=3 Food=8    with the calculation at these inputs
  fuzzyforge report Heater.json heater.md --full             with its loop, responses and margins
  fuzzyforge report Hires.json hires.html --fit days.csv     with how well it matches a table
  fuzzyforge report Guard.json rules.md                      a row for each rule
  fuzzyforge report Servo.json rules.tex --grid              the textbook's table")]
pub struct Report {
    /// The system or project to read
    #[arg(value_name = "IN")]
    source: PathBuf,
    /// The file to write: .html, .csv, .md or .tex
    #[arg(value_name = "OUT")]
    target: PathBuf,
    #[command(flatten)]
    values: GivenValues,
    /// Write the whole report as .md or .tex, although no input is given
    #[arg(long)]
    full: bool,
    /// Work the calculation at each pinned point too
    #[arg(long)]
    pins: bool,
    /// Leave the gaps, conflicts and faults out of the whole report
    #[arg(long)]
    no_findings: bool,
    /// Add how well the results match those that a table expects
    #[arg(long = "fit", value_name = "TABLE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    table: TableOptions,
    /// Lay a table out with one input's sets across and another's down
    #[arg(long, conflicts_with_all = ["full", "pins", "no_findings", "values", "csv"])]
    grid: bool,
    #[command(flatten)]
    force: Force,
}

impl Report {
    pub fn run(self) -> Result<(), Failure> {
        let format = super::format_of(&self.target, Format::extension)?;
        let refuse = |why: &str| Err(Failure::Usage(format!("{}: {why}", self.target.display())));
        let is_whole = self.full || self.pins || self.no_findings || self.csv.is_some() || !self.values.is_empty();
        match format {
            Format::Html if self.grid => return refuse("--grid needs a name that ends in .csv, .md or .tex"),
            Format::Csv if is_whole => return refuse("a whole report needs a name that ends in .html, .md or .tex"),
            _ => {}
        }
        let (chain, point) = given::load(&self.source, &self.values)?;
        let (inputs, design_inputs) = point.map_or((None, None), |point| (Some(point.fuzzy), point.design));
        let arrangement = if self.grid { Arrangement::Grid } else { Arrangement::List };
        let is_whole = is_whole || format == Format::Html;
        let preview = Scenario::of_design(chain.interface()).filter(|_| is_whole);
        let preview = preview.map(|read| read.map(Into::into).map_err(|error| error.to_string()));
        if let Some(Err(why)) = &preview {
            messages::say(format_args!("warning: {}: its loop is left out: {why}", self.source.display()));
        }
        let chapters = Chapters {
            inputs,
            design_inputs,
            has_pins: self.pins,
            omits_findings: self.no_findings,
            preview,
            table: self.csv.as_deref().map(|path| self.measured_on(path, &chain)).transpose()?,
        };
        let contents = if is_whole { Contents::Whole(chapters) } else { Contents::Rules(arrangement) };
        let [name, stem] = [&self.source, &self.target].map(|path| files::system_name(path));
        let report = ReportFiles::new(&name, &stem, &chain, format, &contents, &Progress::default());
        Ok(report.save(&self.target, self.force.consent())?)
    }

    fn measured_on(&self, path: &Path, chain: &Chain) -> Result<MeasuredOn, Failure> {
        let design = Design::of(chain);
        let data = self.table.load(path, &Variables::of_design(&design))?;
        if !data.has_expected() && data.classes.iter().all(Option::is_none) {
            let names = name::list(design.decision_names().chain(design.output_names()), "or");
            let message = format!("{}: there is nothing to compare with; add a column headed {names}", path.display());
            return Err(Failure::Bad(message));
        }
        let caption = path.file_name().unwrap_or_default().display().to_string();
        Ok(MeasuredOn { caption, data: data.into(), is_learned: learn::origin_of(chain.interface()).is_some() })
    }
}
