//! The order that the user has asked for by clicking a heading, which is worked out in the background.

use std::sync::Arc;

use crate::editor::session::document::{ResultColumn, Results, Sort};
use crate::editor::session::{Derived, Jobs};

/// The column that the rows are sorted by, and their order.
#[derive(Default)]
pub struct Sorting {
    /// The order, and the results that it was chosen for.
    chosen: Option<(Sort, Same)>,
    order: Derived<(Sort, Same), Vec<usize>>,
}

/// Results that are equal only to themselves.
#[derive(Clone)]
struct Same(Arc<Results>);

impl PartialEq for Same {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Sorting {
    pub fn sort(&self) -> Option<Sort> {
        self.chosen.as_ref().map(|(sort, _)| *sort)
    }

    /// Sorts upwards at a first click and downwards at a second. A third goes back to the table's own order.
    pub fn click(&mut self, column: ResultColumn, results: &Arc<Results>) {
        let sort = match self.sort().filter(|sort| sort.column == column) {
            None => Some(Sort { column, is_descending: false }),
            Some(sort) => (!sort.is_descending).then_some(Sort { is_descending: true, ..sort }),
        };
        self.chosen = sort.map(|sort| (sort, Same(results.clone())));
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Keeps the order up to date. It is given up when the table is read again, since the columns may then be others.
    pub fn update(&mut self, jobs: &Jobs, results: &Arc<Results>, in_words: bool) {
        let Some((sort, known)) = &mut self.chosen else { return };
        if !Arc::ptr_eq(&known.0.data, &results.data) || (matches!(sort.column, ResultColumn::Words(_)) && !in_words) {
            return self.clear();
        }
        known.0 = results.clone();
        self.order
            .update(jobs, (*sort, known.clone()), |(sort, Same(results)), progress| results.sorted(sort, progress));
    }

    /// The latest order of these rows. During an edit it may be a moment behind their results.
    pub fn order(&self, results: &Results) -> Option<&[usize]> {
        let ((_, Same(sorted)), order) = self.order.latest().filter(|_| self.chosen.is_some())?;
        Arc::ptr_eq(&sorted.data, &results.data).then_some(order)
    }
}
