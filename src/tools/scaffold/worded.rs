//! A variable of which only the words are known.

use super::{Levels, Partition, PartitionStyle};
use crate::runtime::model::{Range, Set, Side, Variable, name};

/// A variable with an even set for each of `sets`, in that order. Words that are no legal name become a label.
pub fn worded_variable(side: Side, words: &str, sets: &[String], style: PartitionStyle, range: Range) -> Variable {
    // A set on its own rises across the range, or falls if its name says that it is low.
    let rises = matches!(Levels::of(sets).of_sets[..], [only] if only.is_none_or(|level| level >= 0.0));
    let shapes = Partition { count: sets.len(), style }.sets(range).into_iter().skip(usize::from(rises));
    let label = |words: &str, name: &str| if words == name { String::new() } else { words.to_owned() };
    let mut variable = Variable::new(side, name::legal(words, "Variable"), range);
    (variable.default, variable.about.label) = (range.middle(), label(words, &variable.name));
    for (words, even) in sets.iter().zip(shapes) {
        let mut set = Set::new(variable.unused_set_name(&name::legal(words, "Set")), even.function);
        set.about.label = label(words, &set.name);
        variable.sets.push(set);
    }
    variable
}
