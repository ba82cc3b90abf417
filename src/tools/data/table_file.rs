//! A file of tables, and the choice of one of its sheets.

use std::path::Path;

use super::{Problem, ReadOptions, Remedy, Row, Table, VariableName, Variables, Worksheet, cell, workbook};
use crate::runtime::formats;
use crate::runtime::model::name;
use crate::tools::progress::Progress;

/// How the name of a file of tables may end.
pub const TABLE_EXTENSIONS: [&str; 6] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"];
/// How much of a table tells what kind it is. Reading this much takes no longer than a frame.
const SAMPLE_BYTES: usize = 32 << 10;

/// A text table, or an unpacked workbook.
#[derive(Debug, PartialEq)]
pub struct TableFile {
    sheets: Vec<Worksheet>,
}

impl TableFile {
    /// Takes in a file. Only a workbook takes time, for which `progress` is reported.
    ///
    /// # Errors
    /// Fails if the file is past a limit, or is a workbook that is damaged, has a password or is empty.
    pub fn read(bytes: &[u8], progress: &Progress) -> Result<Self, Problem> {
        formats::check_size(bytes).map_err(|error| Problem::whole(error.message))?;
        if !workbook::is_workbook(bytes) {
            return Ok(Self { sheets: vec![Worksheet { text: bytes.into(), ..Worksheet::default() }] });
        }
        let sheets = workbook::unpack(bytes, progress)?;
        match sheets.iter().all(Worksheet::is_empty) {
            true => Err(Problem::whole("every sheet of the workbook is empty")),
            false => Ok(Self { sheets }),
        }
    }

    /// The sheets that have something in them.
    pub fn sheets(&self) -> impl Iterator<Item = &Worksheet> + Clone {
        self.sheets.iter().filter(|sheet| sheet.name.is_none() || !sheet.is_empty())
    }

    pub fn is_workbook(&self) -> bool {
        self.sheets[0].name.is_some()
    }

    /// The file with each sheet cut off after its first rows, which are enough to tell what kind of table it has.
    pub fn sample(&self) -> Self {
        Self { sheets: self.sheets.iter().map(|sheet| sheet.start(SAMPLE_BYTES)).collect() }
    }

    /// The sheet to read for some variables: the one that is stated, or else the only one that suits them.
    ///
    /// # Errors
    /// Fails if the stated sheet is not there, or if the user must choose.
    pub fn sheet_for(&self, variables: &Variables, options: &ReadOptions) -> Result<&Worksheet, Problem> {
        self.choose(options, |mut sheets| {
            let wanted = if variables.required.is_empty() { &variables.optional } else { &variables.required };
            let named = |sheet: &Worksheet| {
                Table::of(sheet, variables, options)
                    .map_or(0, |table| table.named().take(wanted.len()).filter(|&it| it).count())
            };
            let counts: Vec<usize> = sheets.iter().map(|sheet| named(sheet)).collect();
            let (most, mut counts) = (counts.iter().copied().max().unwrap_or(0), counts.into_iter());
            // A sheet that could not be read may be the very one.
            sheets.retain(|sheet| counts.next() == Some(most) || sheet.refusal.is_some());
            // Notes may well have one variable's name in a cell, but hardly several in a row.
            if most <= 1 {
                keep_if_any(&mut sheets, |sheet| {
                    sheet.refusal.is_some() || has_input_values(sheet, variables, options)
                });
                keep_if_any(&mut sheets, Worksheet::has_cases);
            }
            sheets
        })
    }

    /// The sheet to read for a table that is expected to have the `known` headings.
    ///
    /// # Errors
    /// Fails as [`Self::sheet_for`] does.
    pub fn sheet_with(&self, known: &[&str], options: &ReadOptions) -> Result<&Worksheet, Problem> {
        let optional = known.iter().copied().map(VariableName::plain).collect();
        self.sheet_for(&Variables { optional, ..Variables::default() }, options)
    }

    /// The stated sheet, or else the only one of the visible sheets that `narrow` keeps.
    ///
    /// # Errors
    /// Fails as [`Self::sheet_for`] does.
    pub fn choose<'a>(
        &'a self,
        options: &ReadOptions,
        narrow: impl FnOnce(Vec<&'a Worksheet>) -> Vec<&'a Worksheet>,
    ) -> Result<&'a Worksheet, Problem> {
        if let Some(wanted) = &options.sheet {
            return self.stated(wanted);
        }
        let visible: Vec<&Worksheet> = self.sheets().filter(|sheet| !sheet.is_hidden).collect();
        let suitable = if visible.len() > 1 { narrow(visible) } else { visible };
        match suitable[..] {
            [only] => Ok(only),
            [] => Err(ask(format!("only hidden sheets have cells: {}", names(self.sheets(), "and")), self.sheets())),
            _ => {
                let suitable = suitable.into_iter();
                Err(ask(format!("the table may be on the sheet {}", names(suitable.clone(), "or")), suitable))
            }
        }
    }

    /// A note that says which sheet is read, if there are several and the user did not choose it.
    pub fn note_on(&self, sheet: &Worksheet, options: &ReadOptions) -> Option<Problem> {
        let others = self.sheets().filter(|other| other.name != sheet.name);
        let message =
            format!("read the sheet {}, and not {}", names([sheet].into_iter(), ""), names(others.clone(), "or"));
        (options.sheet.is_none() && others.count() > 0).then(|| ask(message, self.sheets()))
    }

    /// A problem with one of the sheets, which names the sheet if there are several.
    pub fn blame(&self, sheet: &Worksheet, problem: Problem) -> Problem {
        Problem { sheet: sheet.name.as_deref().filter(|_| self.sheets().count() > 1).map(Box::from), ..problem }
    }

    fn stated(&self, wanted: &str) -> Result<&Worksheet, Problem> {
        if !self.is_workbook() {
            return Err(no_sheets(wanted));
        }
        let find = |fits: &dyn Fn(&str) -> bool| self.sheets.iter().find(|it| it.name.as_deref().is_some_and(fits));
        let message = match find(&|own| own == wanted).or_else(|| find(&|own| name::same(own.trim(), wanted.trim()))) {
            Some(sheet) if !sheet.is_empty() => return Ok(sheet),
            Some(_) => format!("the sheet {} is empty", name::quoted(wanted)),
            None => format!("there is no sheet {}", name::quoted(wanted)),
        };
        Err(ask(format!("{message}; the workbook has {}", names(self.sheets(), "and")), self.sheets()))
    }
}

/// Whether a file's name says that it is a table, even of a kind that the reader can only refuse with advice.
pub fn has_table_name(path: &Path) -> bool {
    let is = |wanted: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    TABLE_EXTENSIONS.iter().chain(&["xlsb", "numbers"]).any(is)
}

/// The refusal of a text table for which a sheet is stated.
pub(super) fn no_sheets(wanted: &str) -> Problem {
    Problem::whole(format!("this is a text table and no workbook, so it has no sheet {}", name::quoted(wanted)))
}

/// A problem that choosing one of some sheets would settle.
fn ask<'a>(message: String, sheets: impl Iterator<Item = &'a Worksheet>) -> Problem {
    Problem::whole(message).with(Remedy::Sheet(sheets.filter_map(|sheet| sheet.name.clone()).collect()))
}

/// Keeps the sheets that are wanted, unless none is.
fn keep_if_any(sheets: &mut Vec<&Worksheet>, is_wanted: impl Fn(&Worksheet) -> bool) {
    if sheets.iter().any(|sheet| is_wanted(sheet)) {
        sheets.retain(|sheet| is_wanted(sheet));
    }
}

/// Whether some row near the top has a value for an input. A table that is read for no inputs always has.
fn has_input_values(sheet: &Worksheet, variables: &Variables, options: &ReadOptions) -> bool {
    let Ok(mut table) = Table::of(sheet, variables, options) else { return false };
    let (mut row, inputs) = (Row::default(), Vec::from_iter(table.columns().take(variables.required.len()).flatten()));
    while !inputs.is_empty() && table.read(&mut row) == Ok(true) {
        if inputs.iter().any(|&at| row.is_stored(at) || cell::is_number(row.cell(at)) || table.names_a_choice(&row, at))
        {
            return true;
        }
    }
    variables.required.is_empty()
}

fn names<'a>(sheets: impl Iterator<Item = &'a Worksheet>, conjunction: &str) -> String {
    name::list(sheets.filter_map(|sheet| sheet.name.as_deref()).map(name::quoted), conjunction)
}
