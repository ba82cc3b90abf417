//! A column of text that sorts rows into a few classes.

use std::collections::HashMap;

use super::cell;
use crate::runtime::model::name;

/// Each row's class. Spellings that differ only in case, in their spaces or in how an accent is stored are one class, and so
/// are `Y` and `Yes`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// Each class as the table first spelt it.
    pub classes: Vec<String>,
    /// Each row's index among the classes, unless its cell is missing.
    pub rows: Vec<Option<usize>>,
    by_folded: HashMap<String, usize>,
}

impl Labels {
    pub(super) fn push(&mut self, text: &str) {
        let text = &cell::words(text);
        let class = (!cell::is_missing_word(text)).then(|| {
            *self
                .by_folded
                .entry(cell::truth(text).map_or_else(|| name::fold(text), |truth| truth.to_string()))
                .or_insert_with(|| {
                    self.classes.push(text.clone());
                    self.classes.len() - 1
                })
        });
        self.rows.push(class);
    }

    /// A row's class in words.
    pub fn of(&self, row: usize) -> Option<&str> {
        self.rows[row].map(|class| self.classes[class].as_str())
    }
}
