//! Which of a new version's variables, values and decisions are which of the old one's.

use crate::runtime::model::{Range, Set, Variable, name};
use crate::runtime::project::Chain;

#[derive(Clone, Debug, PartialEq)]
pub struct Matching {
    /// The inputs of both versions: the new one's, and then those that only the old one has. Each spans both its ranges.
    pub inputs: Vec<Variable>,
    /// Where each of the old version's inputs gets its value.
    pub sources: Vec<Source>,
    /// For each of the new version's outputs, the index of the old one's.
    pub outputs: Vec<Option<usize>>,
    /// For each of the new version's decisions, the index of the old one's.
    pub decisions: Vec<Option<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The index among [`Matching::inputs`].
    pub input: usize,
    /// If the input is yes/no or a category in both versions, the old index of each of its values.
    pub choices: Option<Vec<Option<usize>>>,
}

impl Matching {
    pub fn of(old: &Chain, new: &Chain) -> Self {
        let (before, after) = (old.interface(), new.interface());
        let (mut inputs, matches) = (after.inputs.clone(), variables(&before.inputs, &after.inputs));
        let mut source = |(index, own): (usize, &Variable)| {
            let Some(input) = matches.iter().position(|&it| it == Some(index)) else {
                inputs.push(own.clone());
                return Source { input: inputs.len() - 1, choices: None };
            };
            let joint = &mut inputs[input];
            if !joint.is_discrete() {
                joint.range = Range::new(joint.range.min.min(own.range.min), joint.range.max.max(own.range.max));
            }
            Source { input, choices: (own.is_discrete() && joint.is_discrete()).then(|| sets(&own.sets, &joint.sets)) }
        };
        let sources = before.inputs.iter().enumerate().map(&mut source).collect();
        let decisions = matched(old.decisions(), new.decisions(), |it| &it.name, |_, _| true);
        Self { inputs, sources, outputs: variables(&before.outputs, &after.outputs), decisions }
    }

    /// The old version's inputs at a point. There are none if a category has a value there that the old version lacks.
    pub fn old_point(&self, point: &[f64]) -> Option<Vec<f64>> {
        let value = |Source { input, choices }: &Source| match choices {
            Some(choices) => Some((*choices.get(point[*input] as usize)?)? as f64),
            None => Some(point.get(*input).copied().unwrap_or(self.inputs[*input].default)),
        };
        self.sources.iter().map(value).collect()
    }
}

/// For each new variable, the index of the old one that it is.
pub fn variables(old: &[Variable], new: &[Variable]) -> Vec<Option<usize>> {
    let has_same_sets =
        |a: &Variable, b: &Variable| a.sets.iter().map(|it| &it.name).eq(b.sets.iter().map(|it| &it.name));
    matched(old, new, |it| &it.name, has_same_sets)
}

/// For each new set, the index of the old one that it is.
pub fn sets(old: &[Set], new: &[Set]) -> Vec<Option<usize>> {
    matched(old, new, |it| &it.name, |a, b| a.function == b.function)
}

/// For each new item, the index of the old one with its name. Failing that, it was renamed if it has the place of an
/// old one whose name is gone, and `is_alike` holds for the two.
pub fn matched<T>(
    old: &[T],
    new: &[T],
    name_of: fn(&T) -> &str,
    is_alike: impl Fn(&T, &T) -> bool,
) -> Vec<Option<usize>> {
    let mut places = std::collections::HashMap::<String, Vec<usize>>::new();
    old.iter().enumerate().rev().for_each(|(index, it)| places.entry(name::fold(name_of(it))).or_default().push(index));
    let by_name = Vec::from_iter(new.iter().map(|it| places.get_mut(&name::fold(name_of(it)))?.pop()));
    let is_left = |index: usize| places[&name::fold(name_of(&old[index]))].contains(&index);
    let renamed = |index: usize| (is_alike(old.get(index)?, &new[index]) && is_left(index)).then_some(index);
    by_name.iter().enumerate().map(|(index, found)| found.or_else(|| renamed(index))).collect()
}
