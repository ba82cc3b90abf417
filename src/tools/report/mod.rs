//! A system for people to read: a whole report with its figures, or its rules as a table.
//!
//! A report is put together once, as a [`document`], and each format has a printer. Whatever the author wrote stays
//! text in each format: it is never markup, a command or a formula.

mod contents;
mod controller;
mod csv;
mod document;
mod fit;
mod html;
mod latex;
mod markdown;
mod preview;
mod requirements;
mod rules;
mod tex_math;
mod tex_text;

use std::path::Path;
use std::sync::Arc;

use crate::runtime::files::{self, Consent, FileError, FileKind};
use crate::runtime::model::choices;
use crate::runtime::project::Chain;
use crate::tools::calculation::Calculation;
use crate::tools::figure::ImageFormat;
use crate::tools::progress::Progress;
use crate::tools::sim::Scenario;
use document::Numbered;
pub use fit::MeasuredOn;
pub use rules::Arrangement;

choices! {
    /// A language that a report or a table is written in.
    Format {
        Html: "HTML", "One page that needs no other file, to read or to print";
        Csv: "CSV", "For a spreadsheet";
        Markdown: "Markdown", "For a README or a wiki";
        Latex: "LaTeX", "For a paper or an assignment";
    }
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Markdown => "md",
            Self::Latex => "tex",
        }
    }
}

/// How much is written. HTML is always the whole report, and CSV always the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// The rules alone, as tables.
    Rules(Arrangement),
    Whole(Chapters),
}

/// What a whole report has beyond the variables, the rules and the surfaces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chapters {
    /// A value for each input, at which the rule viewer and the worked calculation are given.
    pub inputs: Option<Vec<f64>>,
    /// The values of the design's inputs from which a controller's first update gives `inputs`, if that is their source.
    pub design_inputs: Option<Vec<f64>>,
    /// Whether the rule viewer and the calculation are given at each pinned point too.
    pub has_pins: bool,
    pub omits_findings: bool,
    /// The design's own preview, whose loop gets a chapter, or why it cannot be read.
    pub preview: Option<Result<Arc<Scenario>, String>>,
    /// A table on which the design is measured, which gets a chapter.
    pub table: Option<MeasuredOn>,
}

/// A report or a table of rules, with the files that go beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct ReportFiles {
    pub text: String,
    /// Each figure's file name, by which the text refers to it, and its bytes.
    pub figures: Vec<(String, Vec<u8>)>,
    kind: FileKind,
}

impl ReportFiles {
    /// Writes about a system or a project called `name`. `stem` is the name of the file that the text will go in,
    /// without its extension, after which the figures are named. If `progress` is cancelled, parts are missing.
    pub fn new(
        name: &str,
        stem: &str,
        chain: &Chain,
        format: Format,
        contents: &Contents,
        progress: &Progress,
    ) -> Self {
        let chapters = match (contents, format) {
            (Contents::Rules(_), Format::Html) => &Chapters::default(),
            (Contents::Rules(arrangement), _) => return Self::of_rules(chain, format, *arrangement),
            (Contents::Whole(_), Format::Csv) => return Self::of_rules(chain, format, Arrangement::List),
            (Contents::Whole(chapters), _) => chapters,
        };
        let document = contents::document(name, chain, chapters, progress);
        let image = if format == Format::Latex { ImageFormat::Pdf } else { ImageFormat::Svg };
        let file_of = |it: &Numbered| format!("{}-figure-{}.{}", plain_stem(stem), it.number, image.extension());
        let text = match format {
            Format::Latex => latex::document(&document, &file_of),
            Format::Markdown => markdown::document(&document, &file_of),
            Format::Html | Format::Csv => html::document(&document),
        };
        let beside = document.figures().filter(|_| format != Format::Html && !progress.is_cancelled());
        Self { text, figures: beside.map(|it| (file_of(it), it.figure.bytes(image))).collect(), kind: FileKind::Report }
    }

    fn of_rules(chain: &Chain, format: Format, arrangement: Arrangement) -> Self {
        let print = match format {
            Format::Latex => latex::bare_table,
            Format::Markdown => markdown::table,
            Format::Csv | Format::Html => csv::table,
        };
        let mut tables = Vec::new();
        for member in chain.members() {
            for mut table in rules::tables(&member.system, &member.engine, arrangement) {
                if !chain.is_one_system() {
                    table.title = format!("{}: {}", member.name, table.title);
                }
                tables.push(table);
            }
        }
        let text = tables.iter().map(|table| print(table, tables.len() > 1)).collect::<Vec<_>>().join("\n");
        Self { text, figures: Vec::new(), kind: FileKind::RuleTable }
    }

    /// Saves the text at `path` and the figures beside it.
    ///
    /// # Errors
    /// Fails, with nothing written, if any of the files may not be replaced.
    pub fn save(&self, path: &Path, consent: Consent) -> Result<(), FileError> {
        let figures =
            self.figures.iter().map(|(name, bytes)| (path.with_file_name(name), FileKind::Picture, &bytes[..]));
        let text = (path.to_owned(), self.kind, self.text.as_bytes());
        files::save_results(&[text].into_iter().chain(figures).collect::<Vec<_>>(), consent)
    }
}

/// A worked calculation on its own, to paste into a document of this format. CSV gets plain text.
pub fn calculation_text(calculation: &Calculation, format: Format) -> String {
    let (blocks, no_file) = (document::calculation_blocks(calculation), |_: &Numbered| String::new());
    match format {
        Format::Html => html::blocks(&blocks),
        Format::Csv => calculation.to_string(),
        Format::Markdown => markdown::blocks(&blocks, &no_file),
        Format::Latex => {
            let needs = "% Needs \\usepackage{amsmath,array,booktabs,longtable}";
            format!("{needs}\n{}\n{}", latex::WORKING, latex::blocks(&blocks, &no_file))
        }
    }
}

/// A file's stem in characters that need no escape in a link or in LaTeX. Stems that differ still do.
fn plain_stem(stem: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if !stem.is_empty() && stem.chars().all(is_plain) {
        return stem.into();
    }
    let words: Vec<&str> = stem.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
    format!(
        "{}-{:04x}",
        if words.is_empty() { "report".into() } else { words.join("-") },
        crc32fast::hash(stem.as_bytes()) as u16
    )
}
