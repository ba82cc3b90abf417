//! A table of rules as a new system with even sets.
//!
//! The table is a list, with a row for each rule and a column for each variable, or a grid of two inputs.

mod cell;
mod draft;
mod grid;
mod layout;
mod list;

use layout::Layout;

use crate::runtime::model::System;
use crate::tools::data::{Problem, ReadOptions, TableFile, Worksheet};

/// What a table of rules comes to.
#[derive(Debug)]
pub struct RuleTable {
    pub system: System,
    /// The name of the workbook's sheet that has the rules.
    pub sheet: Option<String>,
    /// Whether nothing marks the rows as rules, so that they may as well be cases to learn from.
    pub may_be_cases: bool,
    /// What was skipped or assumed, which the user must be told.
    pub notes: Vec<Problem>,
    /// Whether some rows have the same conditions, as cases do and rules seldom do.
    has_repeats: bool,
}

impl RuleTable {
    /// Reads the stated sheet, or else the only one that has rules.
    ///
    /// # Errors
    /// Fails if the table is no list or grid of sets' names, or if the user must choose the sheet.
    pub fn read(file: &TableFile, options: &ReadOptions) -> Result<Self, Problem> {
        let sheet = file.choose(options, |sheets| {
            let with_rules: Vec<_> = sheets.iter().copied().filter(|sheet| Self::of(sheet).is_ok()).collect();
            if with_rules.is_empty() { sheets } else { with_rules }
        })?;
        let mut table = Self::of(sheet).map_err(|problem| file.blame(sheet, problem))?;
        table.notes.splice(..0, file.note_on(sheet, options));
        Ok(table)
    }

    /// Whether a file is more likely to be opened for its rules than for anything else in it.
    pub fn is_likely(file: &TableFile, options: &ReadOptions) -> bool {
        let is_wanted =
            |sheet: &&Worksheet| options.sheet.as_ref().map_or(!sheet.is_hidden, |_| sheet.name == options.sheet);
        let has_rules = |sheet: &&Worksheet| Self::of(sheet).is_ok_and(|it| !(it.may_be_cases && it.has_repeats));
        let (with_rules, others): (Vec<_>, Vec<_>) = file.sheets().filter(is_wanted).partition(has_rules);
        !with_rules.is_empty() && !others.into_iter().any(Worksheet::has_cases)
    }

    fn of(sheet: &Worksheet) -> Result<Self, Problem> {
        let layout = Layout::of(sheet.grid()?)?;
        let mut draft = match grid::side_column(&layout) {
            Some(side) => grid::read(&layout, side)?,
            None => list::read(&layout)?,
        };
        draft
            .notes
            .extend(layout.footnotes.first().map(|&line| Problem::at(line, "the text under the table is skipped")));
        Ok(Self { sheet: sheet.name.clone(), ..draft.finish()? })
    }
}
