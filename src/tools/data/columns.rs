//! Matches a table's headings to variables.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::choices::Choices;
use super::{Problem, ReadOptions, Remedy, cell, column_units, unit};
use crate::runtime::design::Design;
use crate::runtime::model::{System, Variable, name};

/// What a heading may call a variable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VariableName {
    /// The variable's name, which is also used in messages.
    pub name: String,
    /// The variable's label, or nothing.
    pub label: String,
    /// The variable's unit, or nothing.
    pub unit: String,
    /// Whether the variable is a percentage whose range goes far beyond 1.
    pub is_percentage: bool,
    /// What the cells of a yes/no or category input may say.
    pub choices: Option<Choices>,
}

impl VariableName {
    /// A name with no label and no unit.
    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl From<&Variable> for VariableName {
    fn from(variable: &Variable) -> Self {
        let (label, choices) = (variable.about.label.trim(), Choices::of(variable));
        let unit = if choices.is_some() { "" } else { variable.unit.trim() };
        let is_percentage = unit::same(unit, "%") && variable.range.max.max(-variable.range.min) >= 10.0;
        Self { name: variable.name.clone(), label: label.to_owned(), unit: unit.to_owned(), is_percentage, choices }
    }
}

/// The variables to look for in a table. Those of the same name get the same column.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables {
    /// The variables that must have a column: the inputs.
    pub required: Vec<VariableName>,
    /// The variables that may have a column, such as the outputs.
    pub optional: Vec<VariableName>,
    /// The decisions, which may have a column of text.
    pub decisions: Vec<VariableName>,
}

impl Variables {
    /// A system's inputs, outputs and decisions.
    pub fn of(system: &System) -> Self {
        let names = |variables: &[Variable]| variables.iter().map(VariableName::from).collect();
        let decisions = system.decisions.iter().map(|it| VariableName::plain(&it.name));
        Self { required: names(&system.inputs), optional: names(&system.outputs), decisions: decisions.collect() }
    }

    /// A design's inputs, outputs and decisions. With a controller, those differ from the fuzzy part's.
    pub fn of_design(design: &Design) -> Self {
        Self { decisions: design.decision_names().map(VariableName::plain).collect(), ..Self::of(design.interface()) }
    }

    /// The required variables, the optional ones, and then the decisions.
    pub fn all(&self) -> impl Iterator<Item = &VariableName> {
        self.required.iter().chain(&self.optional).chain(&self.decisions)
    }
}

/// A column that the user chose. It has both parts, because headings repeat and columns get moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Column {
    /// The column's place, from 0.
    pub index: usize,
    pub heading: String,
}

impl Column {
    fn find(&self, headings: &[String]) -> Option<usize> {
        let is_in_place = headings.get(self.index) == Some(&self.heading);
        if is_in_place { Some(self.index) } else { headings.iter().position(|heading| *heading == self.heading) }
    }
}

/// What a column of a table holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// The column belongs to no variable.
    Other,
    /// The column has a variable's numbers, or a decision's classes.
    Values,
    /// The column has the values of a yes/no or category input.
    Choices(Choices),
}

impl Contents {
    pub fn is_variable(&self) -> bool {
        !matches!(self, Self::Other)
    }

    #[inline]
    pub fn choices(&self) -> Option<&Choices> {
        if let Self::Choices(choices) = self { Some(choices) } else { None }
    }
}

/// How a heading fits a variable, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fit {
    Name,
    Label,
    /// The heading differs only by spaces and the like.
    Spelling,
    /// The heading fits once a unit in brackets is taken off.
    WithUnit,
    /// The heading fits without its unit in brackets, but the variable has another unit.
    WithOtherUnit,
}

/// The column of one variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    None,
    Column(usize),
    /// These columns fit equally well.
    Both(usize, usize),
    /// This column is spelt much like the variable, and like another one too.
    Shared(usize),
    /// This column has the variable's name, and another unit.
    OtherUnit(usize),
    /// The column that the user chose is not there.
    ChosenIsAbsent,
}

impl Match {
    pub fn column(self) -> Option<usize> {
        if let Self::Column(column) = self { Some(column) } else { None }
    }

    /// The variable's column, if any, or an error where that is unclear. The header is on `line`.
    pub fn resolve(self, wanted: &VariableName, headings: &[String], line: usize) -> Result<Option<usize>, Problem> {
        let variable = &wanted.name;
        let message = match self {
            Self::None | Self::Column(_) => return Ok(self.column()),
            Self::OtherUnit(index) => {
                let heading = &headings[index];
                let written = name_and_unit(heading).map_or("", |(_, unit)| unit);
                return Err(column_units::other_unit(
                    wanted,
                    written,
                    Column { index, heading: heading.clone() },
                    line,
                ));
            }
            Self::ChosenIsAbsent => {
                let known = name::list(headings.iter().filter(|it| !it.is_empty()), "or");
                let message = format!("the column that was chosen for {variable} is not there; choose {known}");
                return Err(Problem::at(line, message));
            }
            Self::Both(first, second) => {
                format!("columns {} and {} are both {variable}; rename one", first + 1, second + 1)
            }
            Self::Shared(column) => {
                let heading = name::quoted(&headings[column]);
                format!("{heading} fits both {variable} and another variable; spell the heading exactly")
            }
        };
        Err(Problem::at(line, message).with(Remedy::Column(variable.into())))
    }
}

/// Looks up variables by heading. They are numbered as in [`Variables::all`].
pub struct Matcher {
    /// Each variable's name, folded.
    names: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
    by_label: HashMap<String, Vec<usize>>,
    by_spelling: HashMap<String, Vec<usize>>,
    /// The choices of each yes/no or category input.
    choices: Vec<Choices>,
}

impl Matcher {
    pub fn new(variables: &Variables) -> Self {
        let index = |keys: &dyn Fn(&VariableName) -> Vec<String>| {
            let mut map: HashMap<String, Vec<usize>> = HashMap::new();
            for (at, variable) in variables.all().enumerate() {
                let mut keys = keys(variable);
                keys.dedup();
                keys.into_iter().filter(|key| !key.is_empty()).for_each(|key| map.entry(key).or_default().push(at));
            }
            map
        };
        Self {
            names: variables.all().map(|variable| name::fold(&variable.name)).collect(),
            by_name: index(&|variable| vec![name::fold(&variable.name)]),
            by_label: index(&|variable| vec![name::fold(&variable.label)]),
            by_spelling: index(&|variable| vec![spelling(&variable.name), spelling(&variable.label)]),
            choices: variables.all().filter_map(|variable| variable.choices.clone()).collect(),
        }
    }

    /// Whether a cell is a number, or names a value of some yes/no or category input.
    pub fn is_value(&self, text: &str) -> bool {
        cell::is_number(text) || self.choices.iter().any(|choices| choices.is_named_by(text.trim_matches('"')))
    }

    /// The variables that a heading could stand for.
    pub fn variables(&self, heading: &str) -> impl Iterator<Item = usize> {
        self.fits(heading).into_iter().flat_map(|(_, variables)| variables).copied()
    }

    /// Whether a heading is exactly some variable's name or label.
    pub fn is_exact(&self, heading: &str) -> bool {
        self.fits(heading).iter().any(|(fit, _)| *fit <= Fit::Label)
    }

    /// Each variable's column: the one chosen for it, or else the one that fits best.
    pub fn columns(&self, headings: &[String], variables: &Variables, options: &ReadOptions) -> Vec<Match> {
        let mut best: Vec<Option<(Fit, Match)>> = vec![None; self.names.len()];
        let units: Vec<&str> = variables.all().map(|variable| variable.unit.as_str()).collect();
        for (column, heading) in headings.iter().enumerate() {
            for (fit, fitting) in self.fits(heading) {
                let is_shared = fit > Fit::Label && fitting.iter().any(|&at| self.names[at] != self.names[fitting[0]]);
                let found = if is_shared { Match::Shared(column) } else { Match::Column(column) };
                for &variable in fitting {
                    let is_other = |(_, written)| !units[variable].is_empty() && !unit::same(written, units[variable]);
                    let (fit, found) = match fit {
                        Fit::WithUnit if name_and_unit(heading).is_some_and(is_other) => {
                            (Fit::WithOtherUnit, Match::OtherUnit(column))
                        }
                        _ => (fit, found),
                    };
                    best[variable] = match best[variable] {
                        Some((known, Match::Column(first))) if known == fit => Some((fit, Match::Both(first, column))),
                        Some((known, earlier)) if known <= fit => Some((known, earlier)),
                        _ => Some((fit, found)),
                    };
                }
            }
        }
        let choose = |(variable, best): (&VariableName, Option<(Fit, Match)>)| match options.columns.get(&variable.name)
        {
            Some(Some(chosen)) => chosen.find(headings).map_or(Match::ChosenIsAbsent, Match::Column),
            Some(None) => Match::None,
            None => best.map_or(Match::None, |(_, found)| found),
        };
        let mut matches: Vec<Match> = variables.all().zip(best).map(choose).collect();
        // In a column headed Fraud, one of the classes may be Fraud too. The column is the decision's.
        let (others, decisions) = matches.split_at_mut(variables.required.len() + variables.optional.len());
        others[variables.required.len()..]
            .iter_mut()
            .filter(|it| decisions.contains(it))
            .for_each(|it| *it = Match::None);
        matches
    }

    /// The variables that a heading fits, in groups by how well. One that fits exactly fits no other loosely.
    fn fits(&self, heading: &str) -> Vec<(Fit, &[usize])> {
        let folded = name::fold(heading);
        let exact = [(Fit::Name, &self.by_name), (Fit::Label, &self.by_label)];
        let mut fits: Vec<_> = exact.into_iter().filter_map(|(fit, map)| Some((fit, &map.get(&folded)?[..]))).collect();
        if fits.is_empty() {
            let loose = |fit, text| Some((fit, &self.by_spelling.get(&spelling(text))?[..]));
            fits.extend(loose(Fit::Spelling, heading).or_else(|| loose(Fit::WithUnit, name_and_unit(heading)?.0)));
        }
        fits
    }
}

/// The form in which `Aim Error`, `aim_error`, R's `Aim.Error` and numpy's `# AimError` are the same.
fn spelling(text: &str) -> String {
    let mut key = name::fold(text.trim_start_matches('#').trim_start());
    // A leading dash is a minus sign.
    let is_negated = key.starts_with('-');
    key.retain(|c| !c.is_whitespace() && !matches!(c, '_' | '-' | '.'));
    if is_negated { format!("-{key}") } else { key }
}

/// Splits `Heat (°C)` or `Heat [°C]` into name and unit. The brackets of a result that we wrote hold no unit.
pub fn name_and_unit(heading: &str) -> Option<(&str, &str)> {
    let (name, unit) = heading.strip_suffix([')', ']'])?.split_once(['(', '['])?;
    (!unit.starts_with("computed") && unit != "strongest").then_some((name, unit))
}

/// The error for an input with no column, in a header on `line`. `contents` has an entry for each heading.
pub fn no_column(input: &str, headings: &[String], contents: &[Contents], line: usize) -> Problem {
    let free = headings.iter().zip(contents).filter(|(_, it)| !it.is_variable()).map(|(heading, _)| heading.as_str());
    let found = match name::nearest(input, free.filter(|heading| !heading.is_empty())) {
        Some(slip) => format!("is {} a slip for it? If not,", name::quoted(slip)),
        None => format!("the header has {}, so", name::list(headings.iter().filter(|it| !it.is_empty()), "and")),
    };
    Problem::at(line, format!("no column for the input {input}; {found} add one")).with(Remedy::Column(input.into()))
}
