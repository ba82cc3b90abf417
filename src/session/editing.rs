//! The edits behind the Edit menu, which act on what is selected in the tab on show.

use super::document::Document;
use super::settings::Tab;
use crate::model::rule::{Clause, Statement};
use crate::model::shape::{Curve, Outline};
use crate::model::{Edit, Kind, Partition, Place, Range, Rule, Set, SetId, Shape, Side, System, Variable, VariableId};

/// An edit, with the name of its undo step.
pub type Step = (String, Edit);

/// The thing that Rename, Duplicate, Delete and Move act on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Variable(VariableId),
    Set(SetId),
    Rule(usize),
}

impl Subject {
    /// What is selected in a tab, whether or not it can be seen.
    pub fn of(document: &Document, tab: Tab) -> Option<Self> {
        let selection = document.selection;
        match tab {
            Tab::Variables => selection.variable.map(Self::Variable),
            Tab::Sets => selection.set().filter(|&id| document.system().set(id).is_some()).map(Self::Set),
            Tab::Rules => selection.rule.map(Self::Rule),
            _ => None,
        }
    }

    pub fn name(self, system: &System) -> String {
        match self {
            Self::Variable(id) => system.variable(id).map(|variable| variable.name.clone()),
            Self::Set(id) => system.set(id).map(|set| set.name.clone()),
            Self::Rule(index) => Place::Rule(index, None).describe(system),
        }
        .unwrap_or_default()
    }

    pub fn duplicate(self, system: &System) -> Option<Step> {
        let edit = match self {
            Self::Variable(id) => {
                let original = system.variable(id)?;
                let copy = Variable { name: system.unused_name(&original.name), ..original.clone() };
                Edit::InsertVariable(id.side.at(id.index + 1), copy.into())
            }
            Self::Set(id) => {
                let (variable, original) = (system.variable(id.variable)?, system.set(id)?);
                let range = variable.range.or_drawable();
                // Moved aside, toward the roomier side, so that both can be seen and grabbed.
                let leftward = original.function.outline().is_some_and(|outline| outline.centre() > range.at(0.7));
                let function =
                    original.function.shifted(range.round(range.span() / if leftward { -10.0 } else { 10.0 }));
                let copy = Set { name: variable.unused_set_name(&original.name), function, ..original.clone() };
                Edit::InsertSet(id.variable.set(id.index + 1), copy.into())
            }
            Self::Rule(index) => Edit::InsertRules(index + 1, vec![system.rules.get(index)?.clone()]),
        };
        Some((format!("Duplicate {}", self.name(system)), edit))
    }

    /// `None` at the end of its list.
    pub fn shift(self, system: &System, by: isize) -> Option<Step> {
        let to = |index: usize, count: usize| index.checked_add_signed(by).filter(|&to| to < count);
        let edit = match self {
            Self::Variable(id) => Edit::MoveVariable(id, to(id.index, system.side(id.side).len())?),
            Self::Set(id) => Edit::MoveSet(id, to(id.index, system.variable(id.variable)?.sets.len())?),
            Self::Rule(index) => Edit::MoveRule(index, to(index, system.rules.len())?),
        };
        Some((format!("Move {}", self.name(system)), edit))
    }

    pub fn delete(self, system: &System) -> Step {
        let edit = match self {
            Self::Variable(id) => Edit::RemoveVariable(id),
            Self::Set(id) => Edit::RemoveSet(id),
            Self::Rule(index) => Edit::RemoveRules(vec![index]),
        };
        (format!("Delete {}", self.name(system)), edit)
    }

    /// The rules that deleting it would break.
    pub fn dependants(self, system: &System) -> Vec<usize> {
        let name = self.name(system);
        match self {
            Self::Variable(id) if system.find(&name) == Some(id) => system.rules_using(&name, None),
            Self::Set(id) => {
                let variable = Self::Variable(id.variable).name(system);
                let is_meant = system.find_set(&variable, &name) == Some(id);
                if is_meant { system.rules_using(&variable, Some(&name)) } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }
}

/// A variable with three sets, so that it can be used in a rule at once.
pub fn add_variable(system: &System, side: Side) -> Step {
    let name = system.unused_name(if side == Side::Input { "Input" } else { "Output" });
    let variable = Variable {
        default: 0.5,
        sets: Partition::default().sets(Range::UNIT),
        ..Variable::new(side, name, Range::UNIT)
    };
    (format!("Add {}", side.noun()), Edit::InsertVariable(side.at(usize::MAX), variable.into()))
}

/// A triangle where the variable's sets cover least.
pub fn add_set(system: &System, id: VariableId) -> Option<Step> {
    let variable = system.variable(id)?;
    let range = variable.range.or_drawable();
    let cover = |x: &f64| variable.sets.iter().map(|set| set.function.degree(*x)).fold(0.0, f64::max);
    let from_the_middle = [5, 4, 6, 3, 7, 2, 8].map(|tenths| range.at(f64::from(tenths) / 10.0));
    let centre = from_the_middle.into_iter().min_by(|a, b| cover(a).total_cmp(&cover(b)))?;
    let shape = Shape::Curve(Curve::fitted(Kind::Triangle, Outline::around(centre, range.span() * 0.4)));
    Some((
        "Add set".into(),
        Edit::InsertSet(id.set(usize::MAX), Set::new(variable.unused_set_name("Set"), shape).into()),
    ))
}

/// The first variable on one side that has a set and passes `test`, with its first set.
pub fn first_clause(system: &System, side: Side, test: impl Fn(&Variable) -> bool) -> Option<Clause> {
    let mut usable = system.side(side).iter().filter(|variable| test(variable));
    usable.find_map(|variable| Some(Clause::new(&variable.name, &variable.sets.first()?.name)))
}

/// A sound rule after the selected one, if the system has the makings of one.
pub fn add_rule(document: &Document) -> Option<Step> {
    let clause = |side| first_clause(document.system(), side, |_| true);
    let rule = Rule::from(&Statement::simple(vec![clause(Side::Input)?], clause(Side::Output)?));
    Some(("Add rule".into(), Edit::InsertRules(after_selection(document), vec![rule])))
}

/// A rule for each line of `text` that is not blank, after the selected one.
pub fn paste_rules(document: &Document, text: &str) -> Option<Step> {
    let rules: Vec<Rule> = rule_lines(text).map(Rule::new).collect();
    let name = format!("Paste {}", crate::model::name::count(rules.len(), "rule"));
    (!rules.is_empty()).then(|| (name, Edit::InsertRules(after_selection(document), rules)))
}

/// Lines without the numbers, quotes and commas that they bring from a list or a JSON file.
pub fn rule_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.trim().trim_end_matches([',', ';']).trim_matches('"'));
    let bare = lines
        .map(|line| line.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches(['.', ')', ':']).trim());
    bare.filter(|line| !line.is_empty())
}

pub fn toggle_rule(system: &System, index: usize) -> Option<Step> {
    let mut rule = system.rules.get(index)?.clone();
    rule.enabled = !rule.enabled;
    Some((
        format!("Switch {} rule {}", if rule.enabled { "on" } else { "off" }, index + 1),
        Edit::ReplaceRule(index, rule),
    ))
}

fn after_selection(document: &Document) -> usize {
    document.selection.rule.map_or(0, |index| index + 1)
}
