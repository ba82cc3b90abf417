//! From a file's names, which may be anything and may repeat, to legal and distinct ones.

use std::collections::{HashMap, HashSet};

use super::Remarks;
use super::draft::{Dialect, Draft};
use crate::runtime::model::{Side, VariableId, name};

/// The most characters that a name keeps, since every rule that uses the name repeats it.
const MAX_LENGTH: usize = 100;

/// Finds things by their written names. Of two with one name, the first is found.
#[derive(Default)]
pub struct Index {
    exact: HashMap<String, usize>,
    folded: HashMap<String, usize>,
}

impl Index {
    pub fn add(&mut self, written: &str, index: usize) {
        self.exact.entry(written.to_owned()).or_insert(index);
        self.folded.entry(name::fold(written)).or_insert(index);
    }

    /// Finds a name in the same letter case if there is one, else in any.
    pub fn find(&self, word: &str) -> Option<usize> {
        self.exact.get(word).or_else(|| self.folded.get(&name::fold(word))).copied()
    }
}

/// The names of one side's variables, or of one variable's sets.
pub struct Names {
    legal: Vec<String>,
    index: Index,
    /// Whether a word in another letter case is another name.
    strict: bool,
}

impl Names {
    fn new<'a>(written: impl Iterator<Item = &'a str>, legal: Vec<String>, dialect: Dialect) -> Self {
        let mut index = Index::default();
        written.enumerate().for_each(|(at, written)| index.add(written, at));
        Self { legal, index, strict: matches!(dialect, Dialect::FuzzyLite | Dialect::PyFuzzyLite) }
    }

    pub fn name(&self, index: usize) -> Option<&str> {
        self.legal.get(index).map(String::as_str)
    }

    pub fn find(&self, word: &str) -> Option<usize> {
        if self.strict { self.index.exact.get(word).copied() } else { self.index.find(word) }
    }

    /// Why a word that is not found looks as if it should be.
    pub fn excuse(&self, word: &str) -> &'static str {
        if self.index.find(word).is_some() { " (to FuzzyLite, letter case matters)" } else { "" }
    }
}

/// Every name in a file. Both fields are by side.
pub struct Scope {
    variables: [Names; 2],
    sets: [Vec<Names>; 2],
}

impl Scope {
    pub fn of(draft: &Draft, report: &mut Remarks) -> Self {
        let all = Side::BOTH.iter().flat_map(|&side| draft.side(side));
        let mut legal = legalise(all.map(|variable| (variable.name.as_str(), variable.line)), "Variable", report);
        let variables = Side::BOTH.map(|side| {
            let written = draft.side(side).iter().map(|variable| variable.name.as_str());
            Names::new(written, legal.drain(..draft.side(side).len()).collect(), draft.dialect)
        });
        let sets = Side::BOTH.map(|side| {
            let names = draft.side(side).iter().map(|variable| {
                let written = variable.terms.iter().map(|term| (term.name.as_str(), term.line));
                Names::new(written.clone().map(|(name, _)| name), legalise(written, "Set", report), draft.dialect)
            });
            names.collect()
        });
        Self { variables, sets }
    }

    pub fn variables(&self, side: Side) -> &Names {
        &self.variables[side as usize]
    }

    pub fn variable(&self, id: VariableId) -> &str {
        &self.variables(id.side).legal[id.index]
    }

    pub fn sets(&self, id: VariableId) -> &Names {
        &self.sets[id.side as usize][id.index]
    }

    /// The variable that a word means, looking on the `likely` side first.
    pub fn find(&self, word: &str, likely: Side) -> Option<VariableId> {
        [likely, Side::Input, Side::Output].into_iter().find_map(|side| Some(side.at(self.variables(side).find(word)?)))
    }

    /// The set to put after ANY. A variable that has none is given one of this name.
    pub fn any_set(&self, id: VariableId) -> &str {
        self.sets(id).name(0).unwrap_or("Value")
    }

    /// A formula with its variables' names made legal.
    pub fn translate(&self, formula: &str) -> String {
        let is_part = |c: char| name::continues(c) || c == '.';
        let (mut translated, mut rest) = (String::new(), formula);
        while let Some(start) = rest.find(is_part) {
            let end = rest[start..].find(|c| !is_part(c)).map_or(rest.len(), |length| start + length);
            let word = &rest[start..end];
            let is_name = word.parse::<f64>().is_err() && !rest[end..].trim_start().starts_with('(');
            translated += &rest[..start];
            translated += self.find(word, Side::Input).filter(|_| is_name).map_or(word, |id| self.variable(id));
            rest = &rest[end..];
        }
        translated + rest
    }
}

fn stem(written: &str, prefix: &str) -> String {
    name::legal(&written.chars().take(MAX_LENGTH).collect::<String>(), prefix)
}

/// Whether an import could have made the name `legal` of a file's name `written`.
pub fn is_made_from(legal: &str, written: &str) -> bool {
    let is_count = |rest: &str| rest.strip_prefix('_').is_some_and(|count| count.parse::<usize>().is_ok());
    let follows =
        |prefix| legal.strip_prefix(&stem(written, prefix)).is_some_and(|rest| rest.is_empty() || is_count(rest));
    !written.is_empty() && (follows("Variable") || follows("Set"))
}

/// A legal and distinct name for each written one. Names that are fine stay, and the others make way.
fn legalise<'a>(
    written: impl Iterator<Item = (&'a str, usize)> + Clone,
    prefix: &str,
    report: &mut Remarks,
) -> Vec<String> {
    let mut taken = HashSet::new();
    let is_fine = |(text, _): (&str, usize)| {
        text.chars().count() <= MAX_LENGTH && name::fault(text).is_none() && taken.insert(name::fold(text))
    };
    let fine: Vec<bool> = written.clone().map(is_fine).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut renamed = Vec::new();
    let legal = written.zip(fine).map(|((text, line), is_fine)| {
        if is_fine {
            return text.to_owned();
        }
        let stem = stem(text, prefix);
        let count = counts.entry(name::fold(&stem)).or_insert(1);
        let mut legal = stem.clone();
        while !taken.insert(name::fold(&legal)) {
            *count += 1;
            legal = format!("{stem}_{count}");
        }
        renamed.push((line, format!("{} to {legal}", name::quoted(text))));
        legal
    });
    let legal = legal.collect();
    if let Some(&(line, _)) = renamed.first() {
        let list = name::list(renamed.iter().map(|(_, change)| change), "and");
        report.note(line, format!("renamed {list}; the file's names stay as labels"));
    }
    legal
}
