//! Finds the headings of a table of rules, below any titles and above its rows.

use std::collections::HashSet;

use crate::runtime::model::name;
use crate::tools::data::Problem;

/// A row's line in the file, and its cells.
pub type Line = (usize, Vec<String>);

/// A table without its empty rows and columns.
pub struct Layout {
    /// The rows above the headings: titles, and a band that names groups of columns.
    pub above: Vec<Line>,
    pub header: Line,
    pub body: Vec<Line>,
    /// The lines of the sentences under the table.
    pub footnotes: Vec<usize>,
}

impl Layout {
    pub fn of(mut rows: Vec<Line>) -> Result<Self, Problem> {
        const MAX_TITLES: usize = 20;
        // Markdown underlines its headings with dashes.
        let is_line = |cell: &String| cell.is_empty() || (cell.len() > 2 && cell.chars().all(|c| "-:".contains(c)));
        rows.retain(|(_, cells)| !cells.iter().all(is_line));
        let table_end = rows.iter().rposition(|(_, cells)| !is_sentence(cells)).map_or(0, |last| last + 1);
        let footnotes = rows.drain(table_end..).map(|(line, _)| line).collect();
        let used_from = |top: usize| -> Vec<usize> {
            (0..rows[top].1.len()).filter(|&at| rows[top..].iter().any(|(_, cells)| !cells[at].is_empty())).collect()
        };
        let mut tops = (0..rows.len().saturating_sub(1).min(MAX_TITLES)).map(|top| (top, used_from(top)));
        let is_header = |(top, used): &(usize, Vec<usize>)| {
            are_headings(&Vec::from_iter(used.iter().map(|&at| &*rows[*top].1[at])))
        };
        let (top, used) = tops.find(is_header).ok_or_else(|| {
            Problem::whole("this is no table of rules; it needs a heading of its own on each column, and rows below")
        })?;
        let is_no_title =
            |(_, cells): &&Line| HashSet::<_>::from_iter(cells.iter().filter(|it| !it.is_empty())).len() > 2;
        if let Some((line, _)) = rows[..top].iter().find(is_no_title) {
            let message = "some column below has no heading of its own; give it one, and keep one table on a sheet";
            return Err(Problem::at(*line, message));
        }
        for (index, (_, cells)) in rows.iter_mut().enumerate() {
            let title = cells.iter().find(|cell| !cell.is_empty()).filter(|_| index < top).cloned();
            *cells = used.iter().map(|&at| std::mem::take(&mut cells[at])).collect();
            if cells.iter().all(String::is_empty) {
                cells[0] = title.unwrap_or_default();
            }
        }
        let body = rows.split_off(top + 1);
        Ok(Self { header: rows.remove(top), above: rows, body, footnotes })
    }

    pub fn width(&self) -> usize {
        self.header.1.len()
    }

    /// The cells under a heading that are not empty.
    pub fn column(&self, at: usize) -> impl Iterator<Item = &str> + Clone {
        self.body.iter().map(move |(_, cells)| cells[at].as_str()).filter(|cell| !cell.is_empty())
    }
}

/// Whether a row has only one text, which is too long for a set's name. Merged cells each have it.
fn is_sentence(cells: &[String]) -> bool {
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    filled.next().is_some_and(|first| first.split_whitespace().count() > 3 && filled.all(|cell| cell == first))
}

/// Whether no two of some cells are the same.
pub fn are_distinct<'a>(cells: impl IntoIterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::new();
    cells.into_iter().all(|cell| seen.insert(name::fold(cell)))
}

/// Whether a row's cells can be headings. A grid's corner may be empty, and two cells wide.
fn are_headings(cells: &[&str]) -> bool {
    let corner = if cells.len() > 3 && (cells[1].is_empty() || cells[0] == cells[1]) { 2 } else { 1 };
    let own = || cells[corner.min(cells.len())..].iter().copied();
    let is_band = |cell: &str| cell.is_empty() || super::list::side_of_band(cell).is_some();
    let has_several = own().count() > 1 || (cells.len() == 2 && !cells[0].is_empty() && cells[0] != cells[1]);
    has_several
        && own().all(|cell| !cell.is_empty())
        && are_distinct(own().filter(|cell| !super::list::is_connective_heading(cell)))
        && !(cells.len() > 2 && cells.iter().all(|cell| is_band(cell)))
}
