//! The edits behind the Edit menu, which act on what is selected in the tab on show.

use std::collections::BTreeSet;
use std::sync::Arc;

use fuzzyforge::internal::model::rule::Clause;
use fuzzyforge::internal::model::rule::Statement;
use fuzzyforge::internal::model::shape::{Curve, Outline};
use fuzzyforge::internal::model::{
    Decision, Edit, Function, Kind, Place, Range, Rule, Set, Shape, Side, System, SystemType, Variable, VariableId,
    Veto, name,
};
use fuzzyforge::internal::scaffold::{Partition, PartitionStyle};

use super::Action;
use super::document::{Document, DocumentId};
use super::settings::Tab;
use crate::editor::authoring::clipboard::{self, Clip};
use crate::editor::authoring::rewording::fresh_clause;
use crate::editor::authoring::{controller, groups};

/// What Undo calls the step that adds a rule.
pub const ADD_RULE: &str = "Add rule";

/// An edit, with the name of its undo step.
#[derive(Clone)]
pub struct Step {
    /// What Undo calls the step.
    pub name: String,
    pub edit: Edit,
    /// What to select afterwards, where the edit would not select it by itself.
    selects: Option<(Place, Vec<usize>)>,
}

impl Step {
    pub fn new(name: impl Into<String>, edit: Edit) -> Self {
        Self { name: name.into(), edit, selects: None }
    }

    pub(super) fn selecting_rules(self, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices = Vec::from_iter(indices);
        Self { selects: indices.first().copied().map(|first| (Place::Rule(first, None), indices)), ..self }
    }

    pub(super) fn selecting_sets(self, variable: VariableId, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices = Vec::from_iter(indices);
        Self { selects: indices.first().copied().map(|first| (Place::Set(variable.set(first)), indices)), ..self }
    }

    /// The actions that take the step in a document.
    pub fn actions(self, document: DocumentId) -> impl Iterator<Item = Action> {
        let edit = Action::Edit { document, name: self.name, change: self.edit.into(), gesture: None };
        std::iter::once(edit).chain(self.selects.map(|(place, all)| Action::SelectSeveral(document, place, all)))
    }
}

/// What Cut, Copy, Rename, Duplicate, Delete and Move act on. The indices rise, and there is at least one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject<'a> {
    Variable(VariableId),
    Sets(VariableId, &'a [usize]),
    Rules(&'a [usize]),
}

impl<'a> Subject<'a> {
    /// What is selected in a tab, whether or not it can be seen.
    pub fn of(document: &'a Document, tab: Tab) -> Option<Self> {
        let selection = &document.selection;
        match tab {
            Tab::Variables => selection.variable.map(Self::Variable),
            Tab::Sets if !selection.sets().is_empty() => Some(Self::Sets(selection.variable?, selection.sets())),
            Tab::Rules if !selection.rules().is_empty() => Some(Self::Rules(selection.rules())),
            _ => None,
        }
    }

    pub fn name(self, system: &System) -> String {
        match self {
            Self::Variable(id) => system.variable(id).map(|variable| variable.title().to_owned()),
            Self::Sets(id, &[index]) => system.set(id.set(index)).map(|set| set.title().to_owned()),
            Self::Rules(&[index]) => Place::Rule(index, None).describe(system),
            Self::Sets(_, indices) => Some(name::count(indices.len(), "set")),
            Self::Rules(indices) => Some(name::count(indices.len(), "rule")),
        }
        .unwrap_or_default()
    }

    pub fn copy(self, system: &System) -> Option<Clip> {
        Some(match self {
            Self::Variable(id) => Clip::of_variable(system, id),
            Self::Sets(id, indices) => Clip::of_sets(system.variable(id)?, indices),
            Self::Rules(indices) => Clip::of_rules(system, indices),
        })
    }

    pub fn duplicate(self, system: &System) -> Option<Step> {
        let name = format!("Duplicate {}", self.name(system));
        Some(match self {
            Self::Variable(id) => {
                let original = system.variable(id)?;
                // A winner goes by its label, so the copy must not have the original's.
                let mut copy = Variable { name: system.unused_name(&original.name), ..original.clone() };
                copy.about.label.clear();
                Step::new(name, Edit::InsertVariable(id.side.at(id.index + 1), copy.into()))
            }
            Self::Sets(id, indices) => {
                let Clip::Sets(mut copy) = self.copy(system)? else { return None };
                let (range, at) = (copy.range.or_drawable(), indices.last()? + 1);
                // Moved aside, toward the roomier side, so that both can be seen and grabbed.
                let leftward = copy.sets[0].function.outline().is_some_and(|outline| outline.centre() > range.at(0.7));
                let aside = range.round(range.span() / if leftward { -10.0 } else { 10.0 });
                copy.sets.iter_mut().for_each(|set| set.function = set.function.shifted(aside));
                Step::new(name, clipboard::pasting_sets(system, &copy, id.set(at))?)
                    .selecting_sets(id, at..at + indices.len())
            }
            Self::Rules(indices) => {
                let mut copies: Vec<Rule> = indices.iter().map(|&index| system.rules[index].clone()).collect();
                if let Some(group) = whole_group(system, indices).filter(|_| indices.len() > 1) {
                    let new: Arc<str> = groups::unused_name(system, group).into();
                    copies.iter_mut().for_each(|rule| rule.group = Some(new.clone()));
                }
                let at = indices.last()? + 1;
                Step::new(name, Edit::InsertRules(at, copies)).selecting_rules(at..at + indices.len())
            }
        })
    }

    /// Whether the subject can move one place toward the start of its list, or toward the end.
    pub fn can_shift(self, system: &System, by: isize) -> bool {
        let (indices, count) = match &self {
            Self::Variable(id) => (std::slice::from_ref(&id.index), system.side(id.side).len()),
            Self::Sets(id, indices) => (*indices, system.variable(*id).map_or(0, |variable| variable.sets.len())),
            Self::Rules(indices) => (*indices, system.rules.len()),
        };
        if by < 0 { indices[0] > 0 } else { indices[indices.len() - 1] + 1 < count }
    }

    /// The step that moves the subject one place, unless it is at the end of its list. `by` is 1 or -1.
    pub fn shift(self, system: &System, by: isize) -> Option<Step> {
        let name = Some(format!("Move {}", self.name(system))).filter(|_| self.can_shift(system, by))?;
        let moved = |index: &usize| index.saturating_add_signed(by);
        match self {
            Self::Variable(id) => Some(Step::new(name, Edit::MoveVariable(id, moved(&id.index)))),
            Self::Sets(id, indices) => {
                let mut edits: Vec<Edit> =
                    indices.iter().map(|index| Edit::MoveSet(id.set(*index), moved(index))).collect();
                if by > 0 {
                    edits.reverse();
                }
                Some(Step::new(name, Edit::All(edits)).selecting_sets(id, indices.iter().map(moved)))
            }
            Self::Rules(indices) => {
                let edge = if by < 0 { indices.first()? } else { indices.last()? };
                // At the edge of a group, the first step only crosses into the next one.
                let crosses = system.rules[*edge].group != system.rules[moved(edge)].group;
                let stays = crosses && (indices.len() == 1 || whole_group(system, indices).is_none());
                move_rules(system, indices, moved(edge), (by > 0) != stays)
            }
        }
    }

    pub fn delete(self, system: &System) -> Step {
        let name = format!("Delete {}", self.name(system));
        match self {
            Self::Variable(id) => Step::new(name, Edit::RemoveVariable(id)),
            Self::Sets(id, indices) => {
                let edits = indices.iter().rev().map(|&index| Edit::RemoveSet(id.set(index)));
                Step::new(name, Edit::All(edits.collect())).selecting_sets(id, [indices[0]])
            }
            Self::Rules(indices) => Step::new(name, Edit::RemoveRules(indices.to_vec())).selecting_rules([indices[0]]),
        }
    }

    /// What deleting the subject would break.
    pub fn dependants(self, system: &System) -> Broken {
        let (Self::Variable(id) | Self::Sets(id, _)) = self else { return Broken::default() };
        // Of two things with one name, rules mean the first.
        let Some(variable) = system.variable(id).filter(|it| system.find(&it.name) == Some(id)) else {
            return Broken::default();
        };
        let sets: Vec<Option<&str>> = match self {
            Self::Sets(_, indices) => {
                let meant =
                    indices.iter().filter(|&&index| variable.find_set(&variable.sets[index].name) == Some(index));
                meant.map(|&index| Some(variable.sets[index].name.as_str())).collect()
            }
            _ => vec![None],
        };
        let rules = sets.iter().flat_map(|&set| system.rules_using(&variable.name, set));
        let is_named = |clause: &&Clause| sets.iter().any(|&set| clause.names(&variable.name, set));
        // An action's own veto goes with it.
        let is_gone = |veto: &Veto| sets == [None] && name::same(&veto.output, &variable.name);
        let vetoes = system.decisions.iter().flat_map(|decision| &decision.vetoes);
        let vetoes = vetoes.filter(|veto| !is_gone(veto) && veto.rule.syntax().clauses().iter().any(is_named));
        let vetoes = vetoes.map(|veto| format!("the veto of {}", system.message_as_typed(&veto.output)));
        let controller = system.controller.as_ref().filter(|it| sets == [None] && it.find(&variable.name).is_none());
        let formulas = controller.filter(|it| it.reads(&variable.name)).map(|_| "the controller".to_owned());
        Broken { rules: BTreeSet::from_iter(rules).into_iter().collect(), others: vetoes.chain(formulas).collect() }
    }
}

/// What uses a variable or a set that is to be deleted.
#[derive(Default)]
pub struct Broken {
    /// The rules' indices, in rising order.
    pub rules: Vec<usize>,
    /// The vetoes and the controller, each in words.
    pub others: Vec<String>,
}

impl Broken {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.others.is_empty()
    }
}

/// The group that has exactly these rules, if there is one.
pub fn whole_group<'a>(system: &'a System, indices: &[usize]) -> Option<&'a str> {
    system.rules[*indices.first()?].group.as_deref().filter(|group| groups::rules_in(system, group) == indices)
}

/// Moves rules to before the one at `target`, or after it, and into its group. A whole group
/// stays a group, and goes before or after all of the target's.
pub fn move_rules(system: &System, indices: &[usize], mut target: usize, after: bool) -> Option<Step> {
    let group = &system.rules.get(target).filter(|_| !indices.contains(&target))?.group;
    let is_group = indices.len() > 1 && whole_group(system, indices).is_some();
    let next = |index: usize| index.checked_add_signed(if after { 1 } else { -1 });
    while let Some(further) = next(target)
        .filter(|&it| is_group && group.is_some() && system.rules.get(it).is_some_and(|rule| rule.group == *group))
    {
        target = further;
    }
    let at = target + usize::from(after) - indices.partition_point(|&index| index < target);
    let rules = indices.iter().map(|&index| &system.rules[index]);
    let rules = rules.map(|rule| if is_group { rule.clone() } else { rule.filed_under(group.clone()) }).collect();
    let edit = Edit::All(vec![Edit::RemoveRules(indices.to_vec()), Edit::InsertRules(at, rules)]);
    Some(
        Step::new(format!("Move {}", Subject::Rules(indices).name(system)), edit)
            .selecting_rules(at..at + indices.len()),
    )
}

/// Puts rules in a group, or in none. If they are a whole group and the name is new, that renames it.
pub fn group_rules(system: &System, indices: &[usize], group: Option<&str>) -> Step {
    let is_new = group.is_none_or(|group| groups::rules_in(system, group).is_empty());
    if let Some(old) = whole_group(system, indices).filter(|_| is_new) {
        let verb = if group.is_some() { "Rename" } else { "Ungroup" };
        return Step::new(format!("{verb} {old}"), groups::renaming(system, old, group));
    }
    let (edit, moved) = groups::grouping(system, indices, group);
    let verb = if group.is_some() { "Group" } else { "Ungroup" };
    Step::new(format!("{verb} {}", Subject::Rules(indices).name(system)), edit).selecting_rules(moved)
}

/// Switches rules off if any of them is on, and otherwise on.
pub fn toggle_rules(system: &System, indices: &[usize]) -> Step {
    let on = indices.iter().all(|&index| !system.rules[index].enabled);
    let verb = if on { "Switch on" } else { "Switch off" };
    if let Some(group) = whole_group(system, indices).filter(|_| indices.len() > 1) {
        return Step::new(format!("{verb} {group}"), groups::switching(system, group, on));
    }
    let edits = indices.iter().map(|&index| Edit::ReplaceRule(index, system.rules[index].switched(on)));
    Step::new(format!("{verb} {}", Subject::Rules(indices).name(system)), Edit::All(edits.collect()))
}

/// The step that adds a variable with three sets, so that it can be used in a rule at once. A new output joins a
/// decision that all the others are in, and a controller's list of outputs.
pub fn add_variable(system: &System, side: Side) -> Step {
    let wanted = if side == Side::Input { "Input" } else { "Output" };
    let name = controller::unused_name(system.controller.as_deref().unwrap_or(&controller::blank()), system, wanted);
    let is_constant = side == Side::Output && SystemType::of(system) == Some(SystemType::TakagiSugeno);
    let style = if is_constant { PartitionStyle::Singletons } else { PartitionStyle::Triangles };
    let has_all = |decision: &Decision| side == Side::Output && system.names(side).all(|output| decision.has(output));
    // An action is compared with the others as it is, so it needs their range.
    let rival = system.outputs.last().filter(|_| system.decisions.iter().any(has_all));
    let range = rival.map_or(Range::UNIT, |output| output.range.or_drawable());
    let variable = Variable {
        default: range.middle(),
        sets: Partition { style, ..Partition::default() }.sets(range),
        ..Variable::new(side, &name, range)
    };
    let joined =
        system.decisions.iter().enumerate().filter(|(_, decision)| has_all(decision)).map(|(index, decision)| {
            Edit::ReplaceDecision(
                index,
                Decision { outputs: [&decision.outputs[..], std::slice::from_ref(&name)].concat(), ..decision.clone() },
            )
        });
    let listing = system.controller.as_deref().filter(|it| side == Side::Output && it.outputs.is_some()).map(|it| {
        let mut changed = it.clone();
        changed.outputs.iter_mut().for_each(|outputs| outputs.push(name.clone()));
        controller::setting(changed)
    });
    let edits = joined.chain(listing).chain([Edit::InsertVariable(side.at(usize::MAX), variable.into())]);
    Step::new(format!("Add {}", side.noun()), Edit::All(edits.collect()))
}

/// The step that adds a decision among the outputs that are in none yet, or among all if too few are left.
pub fn add_decision(system: &System) -> Step {
    let is_free = |output: &&str| !system.decisions.iter().any(|decision| decision.has(output));
    let takes_all = system.names(Side::Output).filter(is_free).count() < 2;
    let outputs = system.names(Side::Output).filter(|output| takes_all || is_free(output)).map(str::to_owned);
    let name = system.unused_name("Action");
    Step::new("Add decision", Edit::AddDecision(Decision::new(name, outputs.collect())))
}

/// The step that adds a triangle where a variable's sets cover least, or for a Takagi-Sugeno output a constant.
pub fn add_set(system: &System, id: VariableId) -> Option<Step> {
    let variable = system.variable(id)?;
    let range = variable.range.or_drawable();
    let cover = |x: &f64| variable.sets.iter().map(|set| set.function.degree(*x)).fold(0.0, f64::max);
    let from_the_middle = [5, 4, 6, 3, 7, 2, 8].map(|tenths| range.round(range.at(f64::from(tenths) / 10.0)));
    let centre = from_the_middle.into_iter().min_by(|a, b| cover(a).total_cmp(&cover(b)))?;
    let function =
        match id.side == Side::Output && SystemType::of_output(system, variable) == Some(SystemType::TakagiSugeno) {
            true => Function::constant(centre),
            false => Shape::Curve(Curve::fitted(Kind::Triangle, Outline::around(centre, range.span() * 0.4))).into(),
        };
    Some(Step::new(
        "Add set",
        Edit::InsertSet(id.set(usize::MAX), Set::new(variable.unused_set_name("Set"), function).into()),
    ))
}

/// The step that adds a sound rule after the selected one and in its group, if the system has the makings of one.
pub fn add_rule(document: &Document) -> Option<Step> {
    let (system, last) = (document.system(), document.selection.rules().last());
    let clause = |side| fresh_clause(system, side, None);
    let rule = Rule::from(&Statement::simple(vec![clause(Side::Input)?], clause(Side::Output)?));
    let rule = rule.filed_under(last.and_then(|&last| system.rules[last].group.clone()));
    Some(Step::new(ADD_RULE, Edit::InsertRules(last.map_or(0, |last| last + 1), vec![rule])))
}
