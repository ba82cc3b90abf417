//! Finds the rows that only sum up or average other rows.
//!
//! Arithmetic decides, since a label may be in any language, be missing, or be a real name. A row is
//! taken for a summary only if an ordinary row would hardly ever fit so well by chance.

use super::{Row, Table, cell};
use crate::runtime::model::math;

/// The chance of an ordinary row fitting as well, below which a row is a summary.
const MAX_CHANCE: f64 = 1e-3;
/// How many times likelier a row is to be ordinary for each column that fits no sum or mean.
const MISFIT_ODDS: f64 = 30.0;
/// How many rows at the end are searched for labelled averages, besides the first row.
const FOOTER_ROWS: usize = 8;
/// The fewest rows that a subtotal with no label must sum up.
const MIN_TERMS: usize = 3;
const MIN_TERMS_AT_AN_END: usize = 6;
const MIN_TERMS_IN_THE_MIDDLE: usize = 10;
/// How many cells at the start of a row are searched for a label.
const LABEL_CELLS: usize = 3;
/// The most labels on rows that sum up nothing, before labels stop counting.
const MAX_IDLE_LABELS: usize = 3;
/// How many rows show how a column is rounded, and whether it repeats another.
const SAMPLE: usize = 100;
const MAX_CELLS: usize = 20_000_000;

/// Words that make a lesser fit enough, in lower case.
const TOTAL_WORDS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "insgesamt",
    "zwischensumme",
    "totaal",
    "totale",
    "totalt",
    "totaux",
    "somme",
    "suma",
    "summa",
    "soma",
    "razem",
    "celkem",
    "összesen",
    "toplam",
    "yhteensä",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
    "小計",
    "小计",
    "합계",
];
const AVERAGE_WORDS: &[&str] = &["average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio", "平均"];

/// What a row's text says of it, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    None,
    /// The row has text that is no value in a variable's column.
    Text,
    Average,
    Total,
}

impl Label {
    fn of(cell: &str) -> Self {
        const MAX_BYTES: usize = 40;
        if cell.len() > MAX_BYTES || !cell.trim_ascii_start().starts_with(char::is_alphabetic) {
            return Self::None;
        }
        let has_one_of = |known: &[&str]| {
            cell.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).any(|word| match word.is_ascii() {
                true => known.iter().any(|it| it.eq_ignore_ascii_case(word)),
                false => known.contains(&&*word.to_lowercase()),
            })
        };
        [(TOTAL_WORDS, Self::Total), (AVERAGE_WORDS, Self::Average)]
            .into_iter()
            .find_map(|(known, label)| has_one_of(known).then_some(label))
            .unwrap_or(Self::None)
    }
}

/// Whether the cell has a word such as Total.
#[inline]
pub fn is_label(cell: &str) -> bool {
    Label::of(cell) == Label::Total
}

/// The lines of the summary rows, in order. A fault in the table ends the search, and is left for
/// whoever reads its rows to report.
pub fn lines(mut table: Table<'_>) -> Vec<usize> {
    let mut numbers = Numbers::read(&mut table);
    let mut found = numbers.summaries();
    // A label that is on many ordinary rows, such as Total loss, says nothing of any row.
    let labelled = numbers.labels.iter().filter(|&&label| label != Label::None).count();
    if labelled > found.iter().filter(|&&row| numbers.labels[row] != Label::None).count() + MAX_IDLE_LABELS {
        numbers.labels.fill(Label::None);
        found = numbers.summaries();
    }
    found.into_iter().map(|row| numbers.lines[row]).collect()
}

/// The variables' columns of a whole table.
struct Numbers {
    /// Each column that is mostly numbers, with NaN for its other cells.
    columns: Vec<Vec<f64>>,
    /// What each column is rounded to.
    steps: Vec<f64>,
    labels: Vec<Label>,
    /// Whether each row has no label and names a value of every yes/no or category input, as no summary does.
    is_ordinary: Vec<bool>,
    lines: Vec<usize>,
}

/// What some rows of one column come to.
#[derive(Clone, Copy)]
struct Terms {
    count: usize,
    sum: f64,
    min: f64,
    max: f64,
}

/// How one cell compares with the terms of its column.
enum Fit {
    /// The cell is the terms' sum and lies far beyond them all, as an ordinary cell does with this chance.
    Beyond(f64),
    /// The cell is the terms' mean, or a sum that lies among them, as an ordinary cell is with this chance.
    Among(f64),
    Neither,
}

impl Numbers {
    fn read(table: &mut Table<'_>) -> Self {
        let (discrete, wanted): (Vec<usize>, Vec<usize>) =
            table.numeric_columns().into_iter().partition(|&column| table.choices(column).is_some());
        let (mut row, mut values) = (Row::default(), vec![f64::NAN; table.headings().len()]);
        // Each column's numbers, and the rows in which it has text.
        let mut read = vec![(Vec::new(), Vec::new()); wanted.len()];
        let (mut labels, mut lines, mut is_ordinary) = (Vec::new(), Vec::new(), Vec::new());
        while lines.len() * wanted.len().max(1) <= MAX_CELLS && table.read(&mut row) == Ok(true) {
            for (&column, (numbers, texts)) in wanted.iter().zip(&mut read) {
                let has_digit = row.cell(column).bytes().any(|byte| byte.is_ascii_digit());
                let is_read = has_digit && table.numbers(&row, &[column], &mut values).is_ok();
                numbers.push(if is_read { values[column] } else { f64::NAN });
                if !has_digit && !cell::is_missing(row.cell(column)) {
                    texts.push(lines.len());
                }
            }
            let is_named = |column: &usize| table.names_a_choice(&row, *column);
            let words = (0..LABEL_CELLS).filter(|column| !is_named(column)).map(|column| Label::of(row.cell(column)));
            let label = words.max().unwrap_or(Label::None);
            let is_stray = |&column: &usize| table.choices(column).is_some_and(|it| it.read(row.cell(column)).is_err());
            labels.push(if discrete.iter().any(is_stray) { label.max(Label::Text) } else { label });
            is_ordinary.push(label == Label::None && !discrete.is_empty() && discrete.iter().all(is_named));
            lines.push(row.line);
        }
        // On more than one row, Average is a grade.
        if labels.iter().filter(|&&label| label == Label::Average).count() > 1 {
            labels.iter_mut().filter(|label| **label == Label::Average).for_each(|label| *label = Label::None);
        }
        read.retain(|(numbers, texts)| numbers.iter().filter(|number| !number.is_nan()).count() > texts.len());
        read.iter().flat_map(|(_, texts)| texts).for_each(|&row| labels[row] = labels[row].max(Label::Text));
        let mut columns: Vec<(Vec<f64>, f64)> = Vec::new();
        for (numbers, _) in read {
            // A column that repeats another in a different unit fits whenever that does, so only the coarser counts.
            let step = column_step(&numbers);
            match columns.iter_mut().find_map(|known| Some((ratio(&numbers, &known.0)?, known))) {
                Some((ratio, known)) if step > known.1 * ratio.abs() => *known = (numbers, step),
                Some(_) => {}
                None => columns.push((numbers, step)),
            }
        }
        let (columns, steps) = columns.into_iter().unzip();
        Self { columns, steps, labels, is_ordinary, lines }
    }

    fn summaries(&self) -> Vec<usize> {
        let (rows, mut found) = (self.lines.len(), self.subtotals());
        let (mut above, mut footers) = (self.no_terms(), Vec::new());
        for (row, is_found) in found.iter_mut().enumerate() {
            let is_in_footer = row + FOOTER_ROWS >= rows;
            // Rows such as Min and Max may come between the terms and their sum.
            if is_in_footer {
                footers.push(above.clone());
            }
            let is_summary = match is_in_footer {
                true => footers.iter().any(|terms| self.is_summary(row, terms, MIN_TERMS_AT_AN_END, true)),
                false => self.is_summary(row, &above, MIN_TERMS_IN_THE_MIDDLE, false),
            };
            *is_found |= is_summary || (row + 1 == rows && self.is_stale_total(row, &above));
            if !*is_found {
                self.add(row, &mut above);
            }
        }
        // Some sheets keep their totals in view under the header.
        let mut below = self.no_terms();
        (1..rows).filter(|&row| !found[row]).for_each(|row| self.add(row, &mut below));
        (0..rows)
            .filter(|&row| found[row] || (row == 0 && self.is_summary(0, &below, MIN_TERMS_AT_AN_END, true)))
            .collect()
    }

    /// For each row, whether it sums up the rows since the last one that did. With no label, such rows
    /// count only if there are several, and they go on to the end.
    fn subtotals(&self) -> Vec<bool> {
        let (rows, mut block, mut fitting) = (self.lines.len(), self.no_terms(), Vec::new());
        for row in 0..rows {
            if self.is_summary(row, &block, MIN_TERMS, false) {
                fitting.push(row);
                block = self.no_terms();
            } else {
                self.add(row, &mut block);
            }
        }
        let is_series = matches!(fitting[..], [_, .., last] if last + FOOTER_ROWS >= rows);
        let mut found = vec![false; rows];
        fitting.into_iter().for_each(|row| found[row] = is_series || self.labels[row] != Label::None);
        found
    }

    /// Whether a row sums up each column's `terms`. One that lies among them counts only if it `may_be_average`.
    fn is_summary(&self, row: usize, terms: &[Terms], min_terms: usize, may_be_average: bool) -> bool {
        if self.is_ordinary[row] {
            return false;
        }
        let label = self.labels[row];
        let min_terms = if label == Label::None { min_terms } else { 2 };
        let (mut beyond, mut among, mut close_among, mut fits, mut misfits) = (1.0, 1.0, 0, 0, 0);
        let mut has_round_mean = false;
        for ((column, terms), &step) in self.columns.iter().zip(terms).zip(&self.steps) {
            if column[row].is_nan() || terms.count < min_terms {
                continue;
            }
            match terms.fit(column[row], step, may_be_average) {
                Fit::Beyond(chance) => (beyond, fits) = (beyond * chance, fits + 1),
                Fit::Among(chance) => {
                    (among, fits) = (among * chance, fits + 1);
                    // A mean that is a round number may as well be an ordinary value.
                    let is_round = (column[row] - terms.sum / terms.count as f64).abs() <= 1e-9 * step;
                    has_round_mean |= is_round && terms.min < terms.max && rounding_step(column[row]) >= step;
                    close_among += usize::from(chance < 0.01);
                }
                Fit::Neither => misfits += 1,
            }
        }
        let max_chance = MAX_CHANCE * if label == Label::None { 1.0 } else { 200.0 };
        let is_total = misfits <= fits && beyond * math::powi(MISFIT_ODDS, misfits) < max_chance;
        // An average looks like any row, and one column may follow from another, so more is asked of it.
        let is_average = match label {
            Label::None if has_round_mean || (row > 0 && row + 2 < self.lines.len()) => false,
            Label::None => close_among >= 2 && among < MAX_CHANCE / 100.0,
            Label::Text => among < MAX_CHANCE,
            Label::Average | Label::Total => among < 0.02,
        };
        is_total || (may_be_average && misfits == 0 && is_average)
    }

    /// Whether a row is called a total and dwarfs the others in every column, as when some were deleted since.
    fn is_stale_total(&self, row: usize, terms: &[Terms]) -> bool {
        let filled = || self.columns.iter().zip(terms).filter(|(column, _)| !column[row].is_nan());
        let dwarfs = |(column, terms): (&Vec<f64>, &Terms)| {
            terms.count >= MIN_TERMS && column[row].abs() > (2.0 * terms.largest()).max(terms.sum.abs() / 2.0)
        };
        self.labels[row] == Label::Total && filled().count() > 0 && filled().all(dwarfs)
    }

    fn no_terms(&self) -> Vec<Terms> {
        vec![Terms { count: 0, sum: 0.0, min: f64::INFINITY, max: f64::NEG_INFINITY }; self.columns.len()]
    }

    fn add(&self, row: usize, terms: &mut [Terms]) {
        for (value, terms) in self.columns.iter().map(|column| column[row]).zip(terms).filter(|it| !it.0.is_nan()) {
            let Terms { count, sum, min, max } = *terms;
            *terms = Terms { count: count + 1, sum: sum + value, min: min.min(value), max: max.max(value) };
        }
    }
}

impl Terms {
    fn largest(&self) -> f64 {
        self.min.abs().max(self.max.abs())
    }

    /// How `value` fits the terms, which are rounded to `step` and may have been added up before they were.
    fn fit(&self, value: f64, step: f64, may_be_average: bool) -> Fit {
        let count = self.count as f64;
        // The width of the band around `wanted` that the value lies in, if rounding accounts for the gap.
        let band = |wanted: f64, slack: f64| {
            let (gap, slack) = ((value - wanted).abs(), slack + 1e-5 * wanted.abs());
            let own_step = (gap <= slack + 0.5).then(|| rounding_step(value))?;
            (gap <= slack + own_step / 2.0).then_some(2.0 * gap + own_step)
        };
        let chance = |band: f64, room: f64| if band < room { band / room } else { 1.0 };
        let (mean, spread) = (self.sum / count, self.max - self.min);
        if let Some(band) = band(self.sum, step * count.sqrt()) {
            // In a series that doubles, every row is about the sum of those before it.
            let is_doubling = self.count > MIN_TERMS && (2.0 * self.largest() - value.abs()).abs() <= 2.0 * band;
            return match value.abs() - self.largest() {
                _ if is_doubling || value.abs() <= band => Fit::Among(1.0),
                excess if excess > 0.5 * self.largest() => Fit::Beyond(chance(band, excess)),
                _ => Fit::Among(chance(band, spread)),
            };
        }
        match band(mean, step / count.sqrt()) {
            // The centre of a planned experiment is a real row, and is the mean of the others.
            Some(band) if !may_be_average || (mean - (self.min + self.max) / 2.0).abs() <= band / 2.0 => {
                Fit::Among(1.0)
            }
            // Values are commoner near their mean than their spread suggests.
            Some(band) => Fit::Among(chance(band, (mean - self.min).min(self.max - mean))),
            None => Fit::Neither,
        }
    }
}

/// The factor that turns the first numbers of `b` into those of `a`, if there is one.
fn ratio(a: &[f64], b: &[f64]) -> Option<f64> {
    let pairs = || a.iter().zip(b).take(SAMPLE).filter(|(a, b)| !a.is_nan() && !b.is_nan());
    let ratio = pairs().find(|(_, b)| **b != 0.0).map(|(a, b)| a / b)?;
    pairs().all(|(a, b)| (a - ratio * b).abs() <= 0.02 * a.abs()).then_some(ratio).filter(|&ratio| ratio != 0.0)
}

/// What most of a column's numbers are rounded to. An average may show more decimals than they do.
fn column_step(column: &[f64]) -> f64 {
    let mut steps: Vec<f64> =
        column.iter().filter(|it| !it.is_nan()).take(SAMPLE).map(|&it| rounding_step(it)).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 3).copied().unwrap_or(1.0)
}

/// The place of a number's last decimal, which is 1 for a whole number.
fn rounding_step(value: f64) -> f64 {
    let is_multiple = |step: &f64| (value / step - (value / step).round()).abs() <= 1e-12 * (value / step).abs();
    (0..30).map(|decimals| math::powi(10.0, -decimals)).find(is_multiple).unwrap_or(0.0)
}
