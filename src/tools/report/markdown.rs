//! A report or a table as Markdown, with formulas between dollar signs as GitHub, Pandoc and most editors take them.

use super::document::{Block, Document, Numbered, Table, TableLayout, escaped, signature};
use super::tex_math::TexMath;
use crate::runtime::files;

/// `file_of` gives the name of a figure's file.
pub fn document(document: &Document, file_of: &dyn Fn(&Numbered) -> String) -> String {
    let text = format!("# {}\n\n{}{}\n\n", escape(&document.title), blocks(&document.blocks, file_of), signature());
    files::sealed(&text, "<!--", "-->")
}

pub fn blocks(blocks: &[Block], file_of: &dyn Fn(&Numbered) -> String) -> String {
    let block = |block: &Block| match block {
        Block::Heading(rank, text) => format!("{} {}\n\n", "#".repeat(rank + 1), escape(text)),
        Block::Paragraph(text) | Block::Remark(text) => paragraph(text),
        Block::Equation(equation) => {
            let remark =
                if equation.remark.is_empty() { String::new() } else { format!("({})\n\n", escape(&equation.remark)) };
            format!("$$\n{}\n$$\n\n{remark}", equation.written(&TexMath { text: text_in_math, breaks_lines: false }))
        }
        Block::Table(own) => table(own, false) + "\n",
        Block::Figures(row) => {
            let figure =
                |it: &Numbered| format!("![Figure {}]({})\n\n{}", it.number, file_of(it), paragraph(&it.caption()));
            row.iter().map(figure).collect()
        }
    };
    blocks.iter().map(block).collect()
}

pub fn table(table: &Table, has_title: bool) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = if has_title { format!("**{}**\n\n", escape(&table.title)) } else { String::new() };
    for (index, row) in table.rows.iter().enumerate() {
        let cell =
            |(column, cell): (usize, &String)| match table.layout == TableLayout::Grid && column == 0 && index > 0 {
                true => format!("**{}**", escape(cell)),
                false => escape(cell),
            };
        text += &line(row.iter().enumerate().map(cell).collect());
        if index == 0 {
            text += &line(vec![if table.layout == TableLayout::Numbers { "---:" } else { "---" }.into(); row.len()]);
        }
    }
    text
}

/// A paragraph, whose start must not be taken for a list or a rule.
fn paragraph(text: &str) -> String {
    let mut text = escape(text).trim().to_owned();
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if text.starts_with(['-', '+', '=']) || after_digits.starts_with(". ") || after_digits.starts_with(") ") {
        text.insert(text.len() - after_digits.len(), '\\');
    }
    text + "\n\n"
}

fn escape(text: &str) -> String {
    escaped(text, |c| r"\`*_[]<>#!|~&$:@".contains(c).then(|| format!("\\{c}")))
}

/// Upright text in a formula. Viewers differ on escapes within `\text`, so each special character stands outside it.
fn text_in_math(text: &str) -> String {
    let outside = |c: char| match c {
        '_' | '%' | '&' | '#' | '$' | '{' | '}' => Some(format!("\\{c}")),
        '\\' => Some(r"\backslash".into()),
        '<' => Some(r"\lt".into()),
        '>' => Some(r"\gt".into()),
        '[' => Some(r"\lbrack".into()),
        '*' => Some(r"\ast".into()),
        '~' => Some(r"\sim".into()),
        '^' => Some(r"\wedge".into()),
        '`' => Some(r"\grave{}".into()),
        _ => None,
    };
    let inside = escaped(text, |c| outside(c).map(|command| format!("}}{{{command}}}\\text{{")));
    format!("\\text{{{inside}}}").replace(r"\text{}", "")
}
