//! The cells of a yes/no or category input's column, which hold names.

use std::sync::Arc;

use super::cell;
use crate::runtime::model::{About, Function, Set, Side, Variable, name};

/// What the cells of a yes/no or category input may say.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices(Arc<Variable>);

impl Choices {
    /// An input's choices, unless it takes numbers. Two are equal if they read every cell alike.
    pub fn of(input: &Variable) -> Option<Self> {
        let bare = |set: &Set| Set {
            about: About { label: set.about.label.clone(), ..About::default() },
            ..Set::new(&set.name, Function::constant(0.0))
        };
        input.is_discrete().then(|| {
            let sets = input.sets.iter().map(bare).collect();
            Self(Arc::new(Variable { kind: input.kind, sets, ..Variable::new(Side::Input, "", input.range) }))
        })
    }

    fn find(&self, cell: &str) -> Option<usize> {
        let by_truth = || self.0.sets.iter().position(|set| cell::are_same_truth(set.title(), cell));
        self.0.find_choice(cell).or_else(|| self.0.find_choice(&cell::words(cell))).or_else(by_truth)
    }

    /// Whether a cell gives a value in words.
    pub(super) fn is_named_by(&self, cell: &str) -> bool {
        self.find(cell).is_some() && !cell::is_number(cell)
    }

    /// A cell's value, which is NaN if the cell is missing.
    ///
    /// # Errors
    /// Fails with a list of the choices.
    pub(super) fn read(&self, cell: &str) -> Result<f64, String> {
        let value = self.find(cell).map(|index| index as f64);
        let value = value.or_else(|| cell::is_missing_word(cell).then_some(f64::NAN));
        value.ok_or_else(|| name::list(self.0.sets.iter().map(Set::title), "or"))
    }
}
