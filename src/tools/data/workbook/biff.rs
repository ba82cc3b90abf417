//! What calamine does not tell of an `.xls`: each number's format, which formulas were never calculated, and how large
//! its text would be in memory. The records are those of Microsoft's specification MS-XLS.

use std::collections::HashMap;

use super::notation::Notation;
use super::rows::{MAX_TEXT_BYTES, too_much_text};
use super::{Problem, check_sheet_count, damaged, encrypted};

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const PASSWORD: u16 = 0x002f;
const CONTINUE: u16 = 0x003c;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const MERGED_CELLS: u16 = 0x00e5;
const SHARED_TEXTS: u16 = 0x00fc;
const SHARED_TEXT_CELL: u16 = 0x00fd;
const NUMBER: u16 = 0x0203;
const ARRAY_FORMULA: u16 = 0x0221;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;
const SHARED_FORMULA: u16 = 0x04bc;
const BEGIN: u16 = 0x0809;
/// The version of Excel 97, since which text is Unicode.
const UNICODE_VERSION: u16 = 0x0600;

/// What the records say beyond the cells' values.
#[derive(Default)]
pub struct Survey {
    /// The notation of each style.
    notations: Vec<Notation>,
    plain: Notation,
    /// For each sheet, the cells that are formulas or have a notation.
    sheets: Vec<HashMap<(u32, u32), Cell>>,
    /// Whether some formula has a value that only calculating could have given it.
    is_calculated: bool,
    /// The length of each shared text.
    text_lengths: Vec<usize>,
    /// The sizes of all cells' records, texts and formulas so far.
    bytes: usize,
}

#[derive(Clone, Copy)]
struct Cell {
    style: usize,
    is_formula: bool,
}

impl Survey {
    pub fn of(stream: &[u8]) -> Result<Self, Problem> {
        let (mut survey, mut formats, mut styles, mut starts) =
            (Self::default(), HashMap::new(), Vec::new(), Vec::new());
        let (mut all, mut is_unicode) = (records(stream).take_while(|&(kind, _)| kind != END).peekable(), true);
        while let Some((kind, data)) = all.next() {
            match kind {
                BEGIN => is_unicode = !(1..UNICODE_VERSION).contains(&word(data, 0)?),
                PASSWORD => return Err(encrypted()),
                FORMAT => drop(formats.insert(word(data, 0)?, Notation::of_code(&format_code(data, is_unicode)))),
                STYLE => styles.push(word(data, 2)?),
                SHEET => starts.push(double_word(data, 0)?),
                SHARED_TEXTS => {
                    let more = std::iter::from_fn(|| Some(all.next_if(|&(kind, _)| kind == CONTINUE)?.1));
                    survey.text_lengths = text_lengths(data.get(8..).unwrap_or_default(), more);
                }
                _ => {}
            }
        }
        let notation = |format| formats.get(&format).cloned().unwrap_or_else(|| Notation::of_code(built_in(format)));
        survey.notations = styles.into_iter().map(notation).collect();
        check_sheet_count(starts.len())?;
        starts.into_iter().try_for_each(|start| survey.add_sheet(stream.get(start..).unwrap_or_default()))?;
        Ok(survey)
    }

    /// The notation of a cell, unless it is a formula that was never calculated.
    pub fn notation(&self, sheet: usize, place: (u32, u32)) -> Option<&Notation> {
        match self.sheets.get(sheet).and_then(|cells| cells.get(&place)) {
            Some(cell) if cell.is_formula && !self.is_calculated => None,
            cell => Some(cell.and_then(|cell| self.notations.get(cell.style)).unwrap_or(&self.plain)),
        }
    }

    fn add_sheet(&mut self, stream: &[u8]) -> Result<(), Problem> {
        let (mut cells, mut depth, mut sharers, mut longest_shared) = (HashMap::new(), 0, 0, 0);
        for (kind, data) in records(stream) {
            let mut add = |offset: usize, style_at: usize| {
                let cell = Cell { style: word(data, style_at)?.into(), is_formula: kind == FORMULA };
                if cell.is_formula || self.notations.get(cell.style).is_some_and(|it| *it != self.plain) {
                    cells.insert((word(data, 0)?.into(), u32::from(word(data, 2)?) + offset as u32), cell);
                }
                Ok::<(), Problem>(())
            };
            match kind {
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                // A chart on the sheet has cells of its own.
                _ if depth > 1 => {}
                NUMBER | SHORT_NUMBER => add(0, 4)?,
                SHORT_NUMBERS => (0..data.len().saturating_sub(6) / 6).try_for_each(|at| add(at, 4 + 6 * at))?,
                FORMULA => {
                    add(0, 4)?;
                    self.is_calculated |= is_calculated(data);
                    // A formula that starts with this token stands for a shared one, which calamine copies for it.
                    sharers += usize::from(data.get(22) == Some(&1));
                }
                SHARED_FORMULA | ARRAY_FORMULA => longest_shared = data.len().max(longest_shared),
                SHARED_TEXT_CELL => self.bytes += self.text_lengths.get(double_word(data, 6)?).unwrap_or(&0),
                MERGED_CELLS if data.len() < 2 + 8 * usize::from(word(data, 0)?) => return Err(cut_short()),
                _ => {}
            }
            self.bytes += 4 + data.len();
            if self.bytes + sharers * longest_shared > MAX_TEXT_BYTES {
                return Err(too_much_text());
            }
        }
        self.bytes += sharers * longest_shared;
        self.sheets.push(cells);
        Ok(())
    }
}

/// Whether a formula's value is other than the empty text, or the 0 that asks to be calculated, which libraries save.
fn is_calculated(formula: &[u8]) -> bool {
    match formula.get(6..15) {
        Some([3, .., 0xff, 0xff, _]) => false,
        Some([0, 0, 0, 0, 0, 0, 0, 0, flags]) => flags & 3 == 0,
        _ => true,
    }
}

/// The kind and the data of each record.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (word(stream, 0).ok()?, word(stream, 2).ok()?);
        let (data, rest) = stream[4..].split_at_checked(length.into())?;
        stream = rest;
        Some((kind, data))
    })
}

fn word(data: &[u8], at: usize) -> Result<u16, Problem> {
    data.get(at..).and_then(<[u8]>::first_chunk).map(|&bytes| u16::from_le_bytes(bytes)).ok_or_else(cut_short)
}

fn double_word(data: &[u8], at: usize) -> Result<usize, Problem> {
    Ok(usize::from(word(data, at)?) | usize::from(word(data, at + 2)?) << 16)
}

fn cut_short() -> Problem {
    damaged("a record is cut short")
}

fn format_code(record: &[u8], is_unicode: bool) -> String {
    let text = record.get(if is_unicode { 5 } else { 3 }..).unwrap_or_default();
    let is_wide = is_unicode && record.get(4).is_some_and(|flags| flags & 1 == 1);
    let encoding = if is_wide { encoding_rs::UTF_16LE } else { encoding_rs::WINDOWS_1252 };
    encoding.decode_without_bom_handling(text).0.into_owned()
}

/// A code with the meaning of a format that a workbook need not spell out.
fn built_in(format: u16) -> &'static str {
    match format {
        5..=8 | 42 | 44 => "$0",
        9 | 10 => "0%",
        14..=17 => "d",
        18..=21 | 45..=47 => "h",
        22 => "d h",
        _ => "",
    }
}

/// The length of each text in a table of shared texts that starts with `data` and goes on in `more` records.
fn text_lengths<'a>(mut data: &'a [u8], mut more: impl Iterator<Item = &'a [u8]>) -> Vec<usize> {
    let mut next = || {
        if data.is_empty() {
            data = more.next()?;
        }
        let (length, flags) = (usize::from(word(data, 0).ok()?), *data.get(2)?);
        let (has_runs, has_phonetics) = (flags & 8 != 0, flags & 4 != 0);
        let runs = if has_runs { 4 * usize::from(word(data, 3).ok()?) } else { 0 };
        let after_runs = 3 + 2 * usize::from(has_runs);
        let mut extra = runs + if has_phonetics { double_word(data, after_runs).ok()? } else { 0 };
        data = data.get(after_runs + 4 * usize::from(has_phonetics)..)?;
        // Where a text goes on in the next record, that says again how wide its letters are.
        let (mut letters, mut width) = (length, 1 + usize::from(flags & 1));
        while letters * width > data.len() {
            letters -= data.len() / width;
            let (flags, rest) = more.next()?.split_first()?;
            (data, width) = (rest, 1 + usize::from(flags & 1));
        }
        data = &data[letters * width..];
        while extra > data.len() {
            extra -= data.len();
            data = more.next()?;
        }
        data = &data[extra..];
        Some(length)
    };
    std::iter::from_fn(&mut next).collect()
}
