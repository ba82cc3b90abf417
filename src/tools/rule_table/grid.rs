//! Reads a table that has one input's sets across, another's down, and the conclusions in its cells.

use std::collections::HashSet;

use super::cell::{self, Terms};
use super::draft::{Draft, DraftRule};
use super::layout::{Layout, Line, are_distinct};
use super::list;
use crate::runtime::model::{Side, name};
use crate::tools::data::Problem;
use crate::tools::scaffold::Levels;

/// The column that has the sets down the side, if the table is a grid. A column before it has only their input's name.
pub fn side_column(layout: &Layout) -> Option<usize> {
    let headings = &layout.header.1;
    let is_corner_wide =
        layout.width() > 3 && (headings[1].is_empty() || headings[0] == headings[1] || headings[0].is_empty());
    let side = usize::from(is_corner_wide && name_beside(layout).is_some());
    let (corner, across) = (&headings[side], &headings[side + 1..]);
    let down = || rows(layout, side).map(|(_, cells)| cells[side].as_str());
    let has_words_down =
        are_distinct(down()) && down().all(|cell| !cell.is_empty() && !cell.contains(|c: char| c.is_ascii_digit()));
    let has_band = band(layout, side).is_some_and(|band| list::side_of_band(band).is_none());
    let has_levels_across = 2 * Levels::of(across).of_sets.iter().flatten().count() > across.len();
    let is_marked = corner.is_empty() || corner.contains(" / ") || has_band || has_levels_across;
    // A first row of a list that has no header would pass for sets across the top.
    let is_corner = !down().any(|cell| name::same(cell, corner));
    let is_grid = || across.len() > 1 && has_words_down && is_corner && (is_marked || has_one_vocabulary(layout, side));
    (corner.contains('\\') || is_grid()).then_some(side)
}

/// Whether three or more columns each share a word with the next and none with the side, as a grid's conclusions do.
fn has_one_vocabulary(layout: &Layout, side: usize) -> bool {
    let words = |at: usize| HashSet::<_>::from_iter(layout.column(at).filter(|it| !cell::is_any(it)).map(name::fold));
    let (down, columns) = (words(side), Vec::from_iter((side + 1..layout.width()).map(words)));
    columns.len() > 2
        && !layout.header.1.iter().any(|heading| list::marked(heading).0.is_some())
        && columns.iter().all(|column| column.is_disjoint(&down))
        && columns.windows(2).all(|pair| !pair[0].is_disjoint(&pair[1]))
}

pub fn read(layout: &Layout, side: usize) -> Result<Draft, Problem> {
    let (headings, mut draft) = (&layout.header.1, Draft::default());
    let corner = headings[..=side].iter().rfind(|cell| !cell.is_empty()).map_or("", String::as_str);
    let pair = corner
        .split_once('\\')
        .or_else(|| corner.split_once(" / "))
        .or_else(|| corner.split_once('/').filter(|_| !corner.contains(['(', '['])));
    let pair = pair.map(|(down, across)| (down.trim(), across.trim_start_matches('\\').trim()));
    let (alone, band) = (Some(corner).filter(|it| !it.is_empty() && pair.is_none()), band(layout, side));
    let beside = name_beside(layout).filter(|_| side == 1);
    let titles = &layout.above[..layout.above.len() - usize::from(band.is_some())];
    let title = band.and(layout.above.last()).and_then(|(_, cells)| only(filled(&cells[..=side])));
    let title = title
        .or_else(|| only(filled(&titles.last()?.1)))
        .filter(|it| it.split_whitespace().count() <= 3 && !it.contains([':', '=']))
        .filter(|it| !it.split_whitespace().any(|word| name::same(word, "by")));
    let names = [
        (Side::Input, beside.or(pair.map(|it| it.0)).or(alone), "Row"),
        (Side::Input, band.or(pair.map(|it| it.1)), "Column"),
        (Side::Output, alone.filter(|_| beside.is_some()).or(title), "Output"),
    ];
    draft.variables = names.map(|(side, words, otherwise)| (side, words.unwrap_or(otherwise).to_owned())).into();
    if names[..2].iter().any(|(_, words, _)| words.is_none()) {
        draft
            .notes
            .push(Problem::at(layout.header.0, "an input has no name; the corner can give both, as in Heat \\ Load"));
    }
    let condition = |cell: &str| Terms::of_condition(cell, &|_| false);
    let mut down = Vec::new();
    for (line, cells) in &layout.body {
        let names_a_set = (1..=3).contains(&cells[side].split_whitespace().count());
        if filled(&cells[side + 1..]).next().is_none() && !names_a_set {
            draft.notes.push(Problem::at(*line, "the row has no conclusion, and is skipped"));
            continue;
        }
        if cells[side].is_empty() || down.iter().any(|known: &&str| name::same(known, &cells[side])) {
            return Err(Problem::at(*line, "the row needs a set of its own at its start; keep one grid on a sheet"));
        }
        down.push(cells[side].as_str());
        for (across, cell) in headings.iter().zip(cells).skip(side + 1).filter(|(_, cell)| !cell::is_any(cell)) {
            let terms = vec![condition(&cells[side]), condition(across), Terms::of_conclusion(cell)];
            draft.rules.push(DraftRule::new(*line, terms));
        }
    }
    let sets =
        |cells: &mut dyn Iterator<Item = &str>| cells.flat_map(|cell| condition(cell).all).map(|it| it.set).collect();
    draft.listed_sets = vec![sets(&mut down.into_iter()), sets(&mut filled(&headings[side + 1..]))];
    Ok(draft)
}

/// The rows that conclude something.
fn rows(layout: &Layout, side: usize) -> impl Iterator<Item = &Line> {
    layout.body.iter().filter(move |(_, cells)| filled(&cells[side + 1..]).next().is_some())
}

/// The name that stands in the first column, beside the sets down the side.
fn name_beside(layout: &Layout) -> Option<&str> {
    only(rows(layout, 0).map(|(_, cells)| cells[0].as_str()).filter(|cell| !cell.is_empty()))
}

/// The name that stands over the sets across the top.
fn band(layout: &Layout, side: usize) -> Option<&str> {
    let (_, cells) = layout.above.last()?;
    only(filled(&cells[side + 1..])).filter(|band| *band != cells[0])
}

fn filled(cells: &[String]) -> impl Iterator<Item = &str> {
    cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

/// The text that all of some cells have, as merged cells do.
fn only<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    cells.next().filter(|first| cells.all(|cell| cell == *first))
}
