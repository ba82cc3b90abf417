//! A system for people to read: one HTML page with its plots, or its rules as a table.
//!
//! Whatever the author wrote stays text in each format: it is never markup, a command or a formula.

mod html;
mod markup;
pub mod palette;
mod plot;
mod rules;

use crate::runtime::model::choices;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
pub use markup::html_text;
pub use rules::Arrangement;

choices! {
    /// A kind of document.
    Format {
        Html: "Report (HTML)", "One page with the variables, the rules, the plots and the findings";
        Csv: "Rule table (CSV)", "For a spreadsheet";
        Markdown: "Rule table (Markdown)", "For a README or a wiki";
        Latex: "Rule table (LaTeX)", "A tabular environment, for a paper";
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

/// The document for a system or a project called `name`. The HTML page chooses its own arrangement.
pub fn write(name: &str, chain: &Chain, format: Format, arrangement: Arrangement, progress: &Progress) -> String {
    let print = match format {
        Format::Html => return html::page(name, chain, progress),
        Format::Csv => markup::csv,
        Format::Markdown => markup::markdown,
        Format::Latex => markup::latex,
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
    let has_titles = tables.len() > 1;
    tables.iter().map(|table| print(table, has_titles)).collect::<Vec<_>>().join("\n")
}

/// Rows of text, of which the first is the headings.
struct Table {
    title: String,
    rows: Vec<Vec<String>>,
    /// Whether the first column is headings too.
    is_grid: bool,
}
