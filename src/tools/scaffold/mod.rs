//! Even sets and whole tables of rules, which new systems start from.

mod levels;
mod partition;
mod worded;

pub use levels::Levels;
pub use partition::{Partition, PartitionStyle};
pub use worded::worded_variable;

use crate::runtime::model::rule::{Clause, Statement};
use crate::runtime::model::{Rule, System, Variable};

/// The clause that a variable is in the set at this index.
pub fn clause(variable: &Variable, set: usize) -> Clause {
    Clause::new(&variable.name, &variable.sets[set].name)
}

/// A rule for each combination of the inputs' sets. `concluded` gives the index of each output's set for the indices of
/// the inputs'.
pub fn rule_table(system: &System, concluded: impl Fn(&[usize]) -> Vec<usize>) -> impl Iterator<Item = Rule> {
    let combinations = system.inputs.iter().fold(vec![Vec::new()], |combinations: Vec<Vec<usize>>, input| {
        let extended = |sets: Vec<usize>| (0..input.sets.len()).map(move |set| [&sets[..], &[set]].concat());
        combinations.into_iter().flat_map(extended).collect()
    });
    combinations.into_iter().filter_map(move |sets| {
        let conditions = system.inputs.iter().zip(&sets).map(|(input, &set)| clause(input, set)).collect();
        let mut conclusions = system.outputs.iter().zip(concluded(&sets)).map(|(output, set)| clause(output, set));
        let mut statement = Statement::simple(conditions, conclusions.next()?);
        statement.conclusions.extend(conclusions.map(Into::into));
        Some(Rule::from(&statement))
    })
}
