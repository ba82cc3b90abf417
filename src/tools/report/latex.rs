//! A report as a LaTeX document of its own, or a table to put in another.

use super::document::{Block, Document, Numbered, Table, TableLayout, signature};
use super::tex_math::TexMath;
use super::tex_text::{declarations, escape};
use crate::runtime::files;

/// The most rows in a `tabular`, which cannot break across pages. A longer table is a `longtable`.
const MAX_ROWS_ON_A_PAGE: usize = 40;
/// The width of the text, in points, which is that of a wide figure.
const TEXT_WIDTH: f64 = 483.0;
/// The room between two columns of a table, in points.
const COLUMN_GAP: f64 = 8.0;
/// A word that is longer than this may be broken anywhere.
const LONG_WORD: usize = 24;
/// A remark of up to so many characters is kept on one line.
const SHORT_REMARK: usize = 95;

const PREAMBLE: &str = r"% Build with pdflatex. 
\ifdefined\pdfminorversion\pdfminorversion=7\fi
\documentclass[a4paper]{article}
\usepackage[textwidth=170mm,vmargin=22mm]{geometry}
\usepackage{amsmath,array,booktabs,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\tabcolsep}{4pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{4pt}
\setcounter{secnumdepth}{2}
\raggedright
";

/// The command for a line of working: the equation, and a remark that is set to the right.
pub const WORKING: &str = r"\providecommand{\working}[2]{{\par\raggedright\leftskip=3em\noindent\hskip-2em\lineskiplimit=3pt\lineskip=4pt
  $\displaystyle #1$\hskip1.5em\penalty0\hbox{}\nobreak\hfill{\footnotesize #2}\par}}
";

/// `file_of` gives the name of a figure's file.
pub fn document(document: &Document, file_of: &dyn Fn(&Numbered) -> String) -> String {
    let (title, blocks) = (prose(&document.title), blocks(&document.blocks, file_of));
    let body = format!(
        "{{\\LARGE\\bfseries {title}\\par}}\n\\medskip\n\n{blocks}\\vfill{{\\footnotesize\n{}\\par}}\n",
        signature()
    );
    let text = format!("{PREAMBLE}{WORKING}{}\n\\begin{{document}}\n{body}\\end{{document}}\n", declarations(&body));
    files::sealed(&text, "%", "")
}

pub fn blocks(blocks: &[Block], file_of: &dyn Fn(&Numbered) -> String) -> String {
    let math = TexMath { text: |text| format!("\\text{{{}}}", escape(text)), breaks_lines: true };
    let block = |block: &Block| match block {
        Block::Heading(rank, text) => format!("\\{}section{{{}}}\n\n", "sub".repeat(rank - 1), prose(text)),
        Block::Paragraph(text) => format!("{}\n\n", prose(text)),
        Block::Remark(text) => format!("{{\\small {}\\par}}\n\n", prose(text)),
        Block::Equation(equation) => {
            let is_short = equation.remark.chars().count() <= SHORT_REMARK;
            let remark =
                if is_short { format!("\\mbox{{{}}}", escape(&equation.remark)) } else { prose(&equation.remark) };
            format!("\\working{{{}}}{{{remark}}}\n\n", equation.written(&math))
        }
        Block::Table(table) => fitted_table(table),
        Block::Figures(row) => {
            let figure = |it: &Numbered| {
                format!(
                    "\\begin{{minipage}}[t]{{{}\\linewidth}}\\centering\\vspace{{0pt}}\n\
                     \\includegraphics[width=\\linewidth,height=0.85\\textheight,keepaspectratio]{{{}}}\\par\n\
                     {{\\small {}\\par}}\n\\end{{minipage}}%\n",
                    if it.figure.is_wide() { "" } else { "0.5" },
                    file_of(it),
                    prose(&it.caption())
                )
            };
            format!("\\begin{{center}}\n{}\\end{{center}}\n\n", row.iter().map(figure).collect::<String>())
        }
    };
    blocks.iter().map(block).collect()
}

/// A table that needs no package unless it is long.
pub fn bare_table(table: &Table, has_title: bool) -> String {
    let width = table.rows[0].len();
    let columns = match table.layout {
        TableLayout::Grid => format!("l|{}", "c".repeat(width - 1)),
        _ => format!("r{}", "l".repeat(width - 1)),
    };
    let is_long = table.rows.len() > MAX_ROWS_ON_A_PAGE;
    let environment = if is_long { "longtable" } else { "tabular" };
    let mut text = String::from(if is_long { "% Needs \\usepackage{longtable}\n" } else { "" });
    if has_title {
        text += &format!("\\noindent\\textbf{{{}}}\\par\n", escape(&table.title));
    }
    text += &format!("\\begin{{{environment}}}{{{columns}}}\n\\hline\n");
    for (index, row) in table.rows.iter().enumerate() {
        text += &format!("{} \\\\\n", row.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" & "));
        if index == 0 {
            text += if is_long { "\\hline\n\\endhead\n" } else { "\\hline\n" };
        }
    }
    text + &format!("\\hline\n\\end{{{environment}}}\n")
}

/// A table that is no wider than the text. Its widest columns wrap, and with many columns its type is smaller.
fn fitted_table(table: &Table) -> String {
    const SHORT_TABLE: usize = 14;
    let count = table.rows[0].len();
    let (size, letter) = if count > 8 { ("scriptsize", 4.3) } else { ("small", 5.0) };
    let longest = |column: usize| {
        table.rows.iter().map(|row| &*row[column]).max_by_key(|cell| cell.chars().count()).unwrap_or("")
    };
    let natural: Vec<f64> = (0..count).map(|column| letter * (longest(column).chars().count() + 1) as f64).collect();
    let room = TEXT_WIDTH - COLUMN_GAP * count as f64;
    let fits = |cap: &f64| natural.iter().map(|width| width.min(*cap)).sum::<f64>() <= room;
    let cap = (8..TEXT_WIDTH as u32).rev().map(f64::from).find(fits).unwrap_or(8.0);
    let column = |(index, &width): (usize, &f64)| match table.layout {
        _ if width > cap => format!(">{{\\raggedright\\arraybackslash}}p{{{cap}pt}}"),
        TableLayout::Numbers => "r".into(),
        TableLayout::Grid if index > 0 => "c".into(),
        _ => "l".into(),
    };
    let mut columns: Vec<String> = natural.iter().enumerate().map(column).collect();
    if table.layout == TableLayout::Grid {
        columns[0].push('|');
    }
    let longest_word = ((cap / letter) as usize).clamp(2, LONG_WORD);
    let line = |row: &Vec<String>| {
        row.iter().map(|cell| breakable(cell, longest_word)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let (columns, head, rows) =
        (columns.concat(), line(&table.rows[0]), table.rows[1..].iter().map(line).collect::<String>());
    let is_short =
        table.rows.len() <= SHORT_TABLE && table.rows.iter().flatten().map(String::len).sum::<usize>() < 2000;
    if is_short {
        let body = format!("\\toprule\n{head}\\midrule\n{rows}\\bottomrule\n");
        return format!(
            "{{\\{size}\\smallskip\\centering\\begin{{tabular}}{{{columns}}}\n{body}\\end{{tabular}}\\par\\smallskip}}\n\n"
        );
    }
    // A row that is only measured lines the headings up with their columns in the first run.
    let measured = (0..count).map(|at| if natural[at] > cap { String::new() } else { escape(longest(at)) });
    let measured = measured.collect::<Vec<_>>().join(" & ");
    let body = format!("{measured} \\kill\n\\toprule\n{head}\\midrule\n\\endhead\n{rows}\\bottomrule\n");
    format!("{{\\{size}\\begin{{longtable}}{{{columns}}}\n{body}\\end{{longtable}}}}\n\n")
}

fn prose(text: &str) -> String {
    breakable(text, LONG_WORD)
}

/// Escaped text, in which a word of more than `most` characters may be broken, at its underscores if it can.
fn breakable(text: &str, most: usize) -> String {
    let pieces = |part: &str| {
        let letters: Vec<char> = part.chars().collect();
        let pieces = letters.chunks(if letters.len() > most + 1 { most.min(6) } else { most + 1 });
        pieces.map(|piece| escape(&String::from_iter(piece))).collect::<Vec<_>>()
    };
    let word = |word: &str| match word.chars().count() > most {
        true => word.split_inclusive('_').flat_map(pieces).collect::<Vec<_>>().join("\\allowbreak{}"),
        false => escape(word),
    };
    text.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}
