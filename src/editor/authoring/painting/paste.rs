//! Reads the table that a spreadsheet copies as the cells of a grid.

use fuzzyforge::internal::analysis::grid::{Cell, Grid, Layout};
use fuzzyforge::internal::model::{System, SystemType, Variable, name, number};

use super::Content;

/// What a pasted table puts in each cell. With headings, cells go where those say; without, a
/// table that is smaller than the grid starts at `cursor`.
pub fn read_table(
    grid: &Grid,
    system: &System,
    layout: &Layout,
    text: &str,
    cursor: Cell,
) -> Result<Vec<(Cell, Content)>, String> {
    let mut rows = split(text);
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if width == 0 {
        return Err("there is no table in the clipboard".into());
    }
    let content = |text: &str| Content::read(system, &system.outputs[layout.output], text);
    if rows[0].len() + 1 == width && rows.len() == grid.rows + 1 && width == grid.columns + 1 {
        rows[0].insert(0, "");
    }
    let (across, down) = (&system.inputs[layout.across], layout.down.map(|down| &system.inputs[down]));
    let corner = rows[0].first().copied().unwrap_or("");
    let has_corner = rows.len() > 1 && width > 1 && content(corner).is_err() && find_set(across, corner).is_none();
    let is_turned_size = down.is_some() && (rows.len(), width) == (grid.columns + 1, grid.rows + 1);
    let has_both = has_corner || is_turned_size;
    let (has_top, has_left) = (has_both || rows.len() == grid.rows + 1, has_both || width == grid.columns + 1);
    let (top, left) = (usize::from(has_top), usize::from(has_left));

    let tops: Vec<&str> = (left..width).map(|column| rows[0].get(column).copied().unwrap_or("")).collect();
    let lefts: Vec<&str> = rows[top..].iter().map(|row| row.first().copied().unwrap_or("")).collect();
    let fits = |variable: &Variable, headings: &[&str]| headings.iter().all(|it| find_set(variable, it).is_some());
    let says_turned = corner.split(['\\', '/']).next().is_some_and(|first| across.answers_to(first.trim()));
    let turned = down.filter(|down| has_top && has_left && fits(down, &tops) && (says_turned || !fits(across, &tops)));
    let (top_input, left_input) = turned.map_or((across, down), |down| (down, Some(across)));

    let columns = places(Some(top_input).filter(|_| has_top), &tops, cursor.0, grid.columns, "columns")?;
    let lines = places(left_input.filter(|_| has_left), &lefts, cursor.1, grid.rows, "rows")?;
    let mut cells = Vec::new();
    for (number, (row, line)) in rows[top..].iter().zip(lines).enumerate() {
        for (at, &column) in columns.iter().enumerate() {
            let place = |cause| format!("row {}, column {}: {cause}", number + top + 1, at + left + 1);
            let content = content(row.get(at + left).copied().unwrap_or("")).map_err(place)?;
            cells.push((if turned.is_some() { (line, column) } else { (column, line) }, content));
        }
    }
    Ok(cells)
}

impl Content {
    /// What typed or pasted text means in a cell: a set, a Takagi-Sugeno constant, or nothing.
    pub fn read(system: &System, output: &Variable, text: &str) -> Result<Self, String> {
        let text = text.trim();
        match (find_set(output, text), number::parse(text)) {
            _ if matches!(text, "" | "-" | "–" | "—") => Ok(Self::Empty),
            (Some(set), _) => Ok(Self::Set(set)),
            (_, Some(value)) if SystemType::of_output(system, output) == Some(SystemType::TakagiSugeno) => {
                Ok(Self::Constant(value))
            }
            (_, Some(_)) => {
                Err("a number needs a Takagi-Sugeno system; choose that method in the Variables tab".into())
            }
            _ => Err(no_such_set(output, text)),
        }
    }
}

fn find_set(variable: &Variable, text: &str) -> Option<usize> {
    let by_label = || variable.sets.iter().position(|set| !text.is_empty() && name::same(set.about.label.trim(), text));
    variable.find_set(text).or_else(by_label)
}

fn no_such_set(variable: &Variable, text: &str) -> String {
    let hint = name::hint(text, variable.sets.iter().map(|set| set.name.as_str()));
    format!("{} has no set {}; {hint}", name::excerpt(&variable.name), name::quoted(text))
}

/// The grid's index for each column or row of the table: by its heading, if `input` is given.
fn places(
    input: Option<&Variable>,
    headings: &[&str],
    cursor: usize,
    count: usize,
    what: &str,
) -> Result<Vec<usize>, String> {
    match input {
        Some(input) => headings.iter().map(|it| find_set(input, it).ok_or_else(|| no_such_set(input, it))).collect(),
        None if headings.len() > count => {
            Err(format!("the table has {} {what}, and the grid has {count}", headings.len()))
        }
        None => Ok((cursor.min(count - headings.len())..).take(headings.len()).collect()),
    }
}

/// The cells of a table from a spreadsheet, a CSV file, Markdown or plain columns.
fn split(text: &str) -> Vec<Vec<&str>> {
    let text = text.trim_start_matches('\u{feff}');
    let separator = ['\t', '|', ';', ','].into_iter().find(|&separator| text.contains(separator));
    // In a single cell, a comma is a decimal mark.
    let separator = separator.filter(|_| text.contains('\t') || number::parse(text).is_none());
    let is_rule = |line: &str| line.contains("--") && line.chars().all(|c| "|-: ".contains(c));
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim_matches(' ').is_empty() && !is_rule(line));
    let rows = lines.map(|line| match separator {
        Some('|') => line.trim().trim_start_matches('|').trim_end_matches('|').split('|').collect::<Vec<_>>(),
        Some(separator) => line.split(separator).collect(),
        None => line.split_whitespace().collect(),
    });
    rows.map(|row| row.into_iter().map(|cell| cell.trim().trim_matches('"').trim()).collect()).collect()
}
