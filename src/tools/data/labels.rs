//! A column of text that sorts rows into a few classes.

use std::collections::HashMap;

use super::cell;
use crate::runtime::model::name;

/// Each row's class. Spellings that differ only in case, in their spaces or in how an accent is stored are one class, and so
/// are `Y` and `Yes`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// Each class as most of its rows spell it, if they agree.
    pub classes: Vec<String>,
    /// Each row's index among the classes, unless its cell is missing.
    pub rows: Vec<Option<usize>>,
    by_folded: HashMap<String, usize>,
    /// For each class, by how many rows its spelling leads, as in Boyer and Moore's majority vote.
    leads: Vec<usize>,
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
                    self.leads.push(0);
                    self.classes.len() - 1
                })
        });
        self.rows.push(class);
        class.into_iter().for_each(|class| self.vote(class, text));
    }

    fn vote(&mut self, class: usize, spelling: &str) {
        let (own, lead) = (&mut self.classes[class], &mut self.leads[class]);
        match *lead {
            _ if own == spelling => *lead += 1,
            0 => (*own, *lead) = (spelling.into(), 1),
            _ => *lead -= 1,
        }
    }

    /// A row's class in words.
    pub fn of(&self, row: usize) -> Option<&str> {
        self.rows[row].map(|class| self.classes[class].as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_in_the_first_row_does_not_name_the_class() {
        let mut labels = Labels::default();
        ["quickship", "Rail", "QuickShip", "rail", "QuickShip", "QUICKSHIP", "QuickShip"]
            .iter()
            .for_each(|it| labels.push(it));
        assert_eq!(labels.classes, ["QuickShip", "Rail"]);
    }
}
