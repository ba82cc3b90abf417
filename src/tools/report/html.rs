//! A report as one page, which needs no other file and runs no script. Its formulas are MathML.

use super::document::{Block, Document, Numbered, Table, TableLayout, signature};
use crate::tools::calculation::Notation;
use crate::tools::figure::xml_text;

pub fn document(document: &Document) -> String {
    let title = xml_text(&document.title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{}{}</body>\n</html>\n",
        include_str!("report.css"),
        blocks(&document.blocks),
        block(&Block::Remark(signature())),
    )
}

pub fn blocks(blocks: &[Block]) -> String {
    blocks.iter().map(block).collect()
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(rank, text) => format!("<h{0}>{1}</h{0}>\n", rank + 1, xml_text(text)),
        Block::Paragraph(text) => format!("<p>{}</p>\n", xml_text(text)),
        Block::Remark(text) => format!("<p class=\"quiet\">{}</p>\n", xml_text(text)),
        Block::Equation(equation) => {
            // A browser breaks no line within a formula, so each side is a formula of its own.
            let sides = equation.sides.iter().map(|side| side.written(&MathMl)).enumerate().map(|(index, side)| {
                format!(
                    "<math displaystyle=\"true\">{}{side}</math> ",
                    if index > 0 { "<mo form=\"infix\">=</mo>" } else { "" }
                )
            });
            let (sides, unit, remark) =
                (sides.collect::<String>(), xml_text(&equation.unit), xml_text(&equation.remark));
            format!("<p class=\"equation\">{sides}&nbsp;{unit} <span class=\"quiet\">{remark}</span></p>\n")
        }
        Block::Table(own) => table(own),
        Block::Figures(row) => {
            let figure = |it: &Numbered| {
                format!("<figure>{}<figcaption>{}</figcaption></figure>\n", it.figure.svg(), xml_text(&it.caption()))
            };
            let class = if row.iter().any(|it| it.figure.is_wide()) { "figures" } else { "figures narrow" };
            format!("<div class=\"{class}\">\n{}</div>\n", row.iter().map(figure).collect::<String>())
        }
    }
}

fn table(table: &Table) -> String {
    let row = |(index, row): (usize, &Vec<String>)| {
        let cell = |(column, cell): (usize, &String)| {
            let tag = if index == 0 || (table.layout == TableLayout::Grid && column == 0) { "th" } else { "td" };
            format!("<{tag}>{}</{tag}>", xml_text(cell))
        };
        format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>())
    };
    let class = match table.layout {
        TableLayout::List => "list",
        TableLayout::Grid => "grid",
        TableLayout::Numbers => "numbers",
    };
    let rows: String = table.rows.iter().enumerate().map(row).collect();
    format!("<div class=\"wide\"><table class=\"{class}\">\n{rows}</table></div>\n")
}

struct MathMl;

impl Notation for MathMl {
    fn digits(&self, digits: &str) -> String {
        format!("<mn>{digits}</mn>")
    }

    fn symbol(&self, letter: &str, subscript: &str) -> String {
        let base = format!("<mi>{}</mi>", letter.trim_end_matches('′'));
        match (subscript.is_empty(), letter.ends_with('′')) {
            (true, _) => base,
            (false, false) => format!("<msub>{base}{}</msub>", self.name(subscript)),
            (false, true) => format!("<msubsup>{base}{}<mo>′</mo></msubsup>", self.name(subscript)),
        }
    }

    fn name(&self, text: &str) -> String {
        format!("<mtext>{}</mtext>", xml_text(text))
    }

    fn unit(&self, text: &str) -> String {
        self.name(&format!("\u{a0}{text}"))
    }

    fn operator(&self, sign: &str) -> String {
        format!("<mo>{sign}</mo>")
    }

    fn prefix(&self, sign: &str) -> String {
        if sign == "Σ" { "<mo largeop=\"false\">∑</mo>".into() } else { format!("<mo form=\"prefix\">{sign}</mo>") }
    }

    fn brackets(&self, [open, close]: [&str; 2], inside: &str, is_tall: bool) -> String {
        format!("<mrow><mo stretchy=\"{is_tall}\">{open}</mo>{inside}<mo stretchy=\"{is_tall}\">{close}</mo></mrow>")
    }

    fn fraction(&self, above: &str, below: &str) -> String {
        format!("<mfrac><mrow>{above}</mrow><mrow>{below}</mrow></mfrac>")
    }

    fn power(&self, base: &str, exponent: &str) -> String {
        format!("<msup><mrow>{base}</mrow><mrow>{exponent}</mrow></msup>")
    }

    fn root(&self, inside: &str) -> String {
        format!("<msqrt>{inside}</msqrt>")
    }
}
