//! The columns of a table's results, and its rows in the order of one of them.

use std::cmp::Ordering;

use fuzzyforge::internal::model::name;
use fuzzyforge::internal::progress::Progress;

use super::Results;

/// A column of a table's results, with the index of what it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResultColumn {
    /// The column has each row's line in the file.
    Line,
    /// The column belongs to no variable.
    Other(usize),
    Input(usize),
    Winner(usize),
    ExpectedWinner(usize),
    Result(usize),
    /// The column has an output's strongest set.
    Words(usize),
    Expected(usize),
    Miss(usize),
}

/// An order of the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sort {
    pub column: ResultColumn,
    pub is_descending: bool,
}

impl Results {
    /// The rows in an order. Rows with no value come last either way, and rows that tie keep their own order.
    pub fn sorted(&self, Sort { column, is_descending }: Sort, progress: &Progress) -> Vec<usize> {
        let (data, rows) = (&self.data, 0..self.data.rows());
        let by_number = |key: &dyn Fn(usize) -> f64| {
            let keys = rows.clone().map(|row| Some(key(row) + 0.0).filter(|key| !key.is_nan()));
            order(keys.collect(), is_descending, f64::total_cmp)
        };
        let by_text = |text: &dyn Fn(usize) -> Option<String>| {
            order(rows.clone().map(text).collect(), is_descending, |a: &String, b| natural(a, b))
        };
        match column {
            ResultColumn::Line => by_number(&|row| row as f64),
            ResultColumn::Other(at) => match &self.others[at].numbers {
                Some(numbers) => by_number(&|row| numbers[row]),
                None => by_text(&|row| Some(name::fold(self.others[at].cell(row))).filter(|it| !it.is_empty())),
            },
            ResultColumn::Input(at) => by_number(&|row| data.row(row)[at]),
            ResultColumn::Winner(at) => by_text(&|row| self.decisions[at].winner(row).map(name::fold)),
            ResultColumn::ExpectedWinner(at) => by_text(&|row| data.classes[at].as_ref()?.of(row).map(name::fold)),
            ResultColumn::Result(at) => by_number(&|row| self.result(row, at)),
            ResultColumn::Words(at) => {
                let set = |row| (!progress.is_cancelled()).then(|| self.strongest_set(row, at)).flatten();
                let keys = rows.clone().map(|row| Some((set(row)?, self.result(row, at))));
                order(keys.collect(), is_descending, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            }
            ResultColumn::Expected(at) => by_number(&|row| self.expected(row, at)),
            ResultColumn::Miss(at) => by_number(&|row| self.result(row, at) - self.expected(row, at)),
        }
    }
}

fn order<K>(keys: Vec<Option<K>>, is_descending: bool, compare: impl Fn(&K, &K) -> Ordering) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..keys.len()).collect();
    rows.sort_by(|&a, &b| match (&keys[a], &keys[b]) {
        (Some(a), Some(b)) if is_descending => compare(b, a),
        (Some(a), Some(b)) => compare(a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
    rows
}

/// Compares texts with each run of digits taken as a number, so that P9 comes before P10.
fn natural(a: &str, b: &str) -> Ordering {
    fn parts(text: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|part| {
            let digits = &part[part.iter().take_while(|&&byte| byte == b'0').count()..];
            if part[0].is_ascii_digit() { (false, digits.len(), digits) } else { (true, 0, part) }
        })
    }
    parts(a).cmp(parts(b))
}
