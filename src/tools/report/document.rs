//! A report as each of its printers sees it.

use crate::runtime::files::REPORT_MARK;
use crate::tools::calculation::{Calculation, Equation, Line};
use crate::tools::figure::Figure;

pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    /// A heading of the first, second or third rank.
    Heading(usize, String),
    Paragraph(String),
    /// A paragraph of less weight.
    Remark(String),
    Equation(Equation),
    Table(Table),
    /// One wide figure, or up to two narrow ones side by side.
    Figures(Vec<Numbered>),
}

/// A figure with its number in the document.
pub struct Numbered {
    pub number: usize,
    pub figure: Figure,
}

/// Rows of text, of which the first is the headings.
pub struct Table {
    pub title: String,
    pub rows: Vec<Vec<String>>,
    pub layout: TableLayout,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TableLayout {
    /// Words, set to the left.
    List,
    /// The first column is headings too.
    Grid,
    /// Numbers, set to the right.
    Numbers,
}

impl Document {
    pub fn figures(&self) -> impl Iterator<Item = &Numbered> {
        self.blocks.iter().flat_map(|block| if let Block::Figures(row) = block { &row[..] } else { &[] })
    }
}

impl Numbered {
    pub fn caption(&self) -> String {
        format!("Figure {}. {}", self.number, self.figure.title())
    }
}

/// The last line of every report, by which it is known again.
pub fn signature() -> String {
    format!("{REPORT_MARK} {}", env!("CARGO_PKG_VERSION"))
}

/// A calculation's blocks, with headings of the second and third rank.
pub fn calculation_blocks(calculation: &Calculation) -> Vec<Block> {
    let mut blocks = Vec::new();
    for section in &calculation.sections {
        blocks.push(Block::Heading(2, section.title.clone()));
        for step in &section.steps {
            blocks.extend((!step.title.is_empty()).then(|| Block::Heading(3, step.title.clone())));
            blocks.extend(step.lines.iter().cloned().map(|line| match line {
                Line::Text(text) => Block::Paragraph(text),
                Line::Equation(equation) => Block::Equation(equation),
                Line::Table(rows) => Block::Table(Table { title: String::new(), rows, layout: TableLayout::Numbers }),
            }));
        }
    }
    blocks
}

/// `text` on one line, with each character that `replace` knows replaced.
pub fn escaped(text: &str, replace: impl Fn(char) -> Option<String>) -> String {
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        match replace(c) {
            Some(replacement) => result += &replacement,
            None => result.push(if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c }),
        }
    }
    result
}
