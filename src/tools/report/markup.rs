//! Prints a table in each format, with its cells escaped.

use super::Table;
use crate::tools::data::Writer;

/// The most rows in a `tabular`, which cannot break across pages. A longer table is a `longtable`.
const MAX_ROWS_ON_A_PAGE: usize = 40;

pub fn csv(table: &Table, has_title: bool) -> String {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    for row in has_title.then(|| vec![table.title.clone()]).iter().chain(&table.rows) {
        row.iter().for_each(|cell| writer.text(cell));
        writer.end_row().expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn markdown(table: &Table, has_title: bool) -> String {
    let escape = |text: &str| escaped(text, |c| r"\`*_[]<>#!|~&$:@".contains(c).then(|| format!("\\{c}")));
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = if has_title { format!("**{}**\n\n", escape(&table.title)) } else { String::new() };
    for (index, row) in table.rows.iter().enumerate() {
        let cell = |(column, cell): (usize, &String)| match table.is_grid && column == 0 && index > 0 {
            true => format!("**{}**", escape(cell)),
            false => escape(cell),
        };
        text += &line(row.iter().enumerate().map(cell).collect());
        if index == 0 {
            text += &line(vec!["---".into(); row.len()]);
        }
    }
    text
}

pub fn latex(table: &Table, has_title: bool) -> String {
    let escape = |text: &str| {
        escaped(text, |c| match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
            // At the start of a row, these would be taken for arguments of the line break before it.
            '[' | ']' | '*' => Some(format!("{{{c}}}")),
            '\\' => Some(r"\textbackslash{}".into()),
            '~' => Some(r"\textasciitilde{}".into()),
            '^' => Some(r"\textasciicircum{}".into()),
            '<' => Some(r"\textless{}".into()),
            '>' => Some(r"\textgreater{}".into()),
            '|' => Some(r"\textbar{}".into()),
            _ => None,
        })
    };
    let width = table.rows[0].len();
    let columns =
        if table.is_grid { format!("l|{}", "c".repeat(width - 1)) } else { format!("r{}", "l".repeat(width - 1)) };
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

pub fn html(table: &Table) -> String {
    let row = |(index, row): (usize, &Vec<String>)| {
        let cell = |(column, cell): (usize, &String)| {
            let tag = if index == 0 || (table.is_grid && column == 0) { "th" } else { "td" };
            format!("<{tag}>{}</{tag}>", html_text(cell))
        };
        format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>())
    };
    let (class, rows) = (if table.is_grid { "grid" } else { "list" }, table.rows.iter().enumerate().map(row));
    format!("<div class=\"wide\"><table class=\"{class}\">\n{}</table></div>\n", rows.collect::<String>())
}

/// Text for an element or a quoted attribute, in HTML or SVG.
pub fn html_text(text: &str) -> String {
    escaped(text, |c| "&<>\"'".contains(c).then(|| format!("&#{};", u32::from(c))))
}

/// `text` on one line, with each character that `replace` knows replaced, and spaces for those that XML forbids.
fn escaped(text: &str, replace: impl Fn(char) -> Option<String>) -> String {
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        match replace(c) {
            Some(replacement) => result += &replacement,
            None => result.push(if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c }),
        }
    }
    result
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_has_no_markup_and_nothing_that_xml_forbids() {
        assert_eq!(super::html_text("<é>&\"'\0\n\u{fffe}\u{ffff}."), "&#60;é&#62;&#38;&#34;&#39;    .");
    }
}
