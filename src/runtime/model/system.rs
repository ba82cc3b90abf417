//! The whole system.

use std::sync::Arc;

use super::controller::Controller;
use super::rule::Clause;
use super::{
    About, Activation, Decision, Extras, Grid, Inference, Pin, RememberedExport, Requirement, Rule, Sampling, Set,
    SetId, Settings, Side, Variable, VariableId, limits, name,
};

/// A fuzzy system as its author wrote it, faults and all.
///
/// Read one with [`System::load`] or [`System::from_bytes`], or start from [`System::new`], then
/// make an [`Engine`](crate::Engine) of it. Cloning is cheap: the rules are shared until one changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct System {
    /// How inference is done.
    #[doc(hidden)]
    pub settings: Settings,
    /// The inputs, in the order in which their values are passed.
    #[doc(hidden)]
    pub inputs: Vec<Variable>,
    /// The outputs, in the order in which they are worked out and returned.
    #[doc(hidden)]
    pub outputs: Vec<Variable>,
    /// The rules, sound or not, and switched on or off.
    #[doc(hidden)]
    pub rules: Rules,
    /// The gains, rates and limits around the fuzzy part, if there are any.
    #[doc(hidden)]
    pub controller: Option<Arc<Controller>>,
    /// The groups of outputs that compete.
    #[doc(hidden)]
    pub decisions: Vec<Decision>,
    /// Tests of the system's results.
    #[doc(hidden)]
    pub pins: Vec<Pin>,
    /// What must be true of the system's results throughout a region of its inputs.
    #[doc(hidden)]
    pub requirements: Vec<Requirement>,
    /// The exports that the system remembers.
    #[doc(hidden)]
    pub exports: Vec<RememberedExport>,
    /// The scenario in which the design is previewed, as the file has it. Only the tools can read a scenario.
    #[doc(hidden)]
    pub preview: Option<Arc<serde_json::Value>>,
    /// The system's label and note.
    #[doc(hidden)]
    pub about: About,
    /// The unknown keys at the top of the preset.
    #[doc(hidden)]
    pub extras: Extras,
    /// Editor data for things that another tool renamed or removed, by the list that held it.
    #[doc(hidden)]
    pub orphans: Extras,
}

#[doc(hidden)]
impl System {
    /// Whether two systems are equal in all but their previews, which are no part of what they do.
    pub fn is_same_design(&self, other: &Self) -> bool {
        let Self {
            settings,
            inputs,
            outputs,
            rules,
            controller,
            decisions,
            pins,
            requirements,
            exports,
            preview: _,
            about,
            extras,
            orphans,
        } = self;
        (settings, inputs, outputs, rules) == (&other.settings, &other.inputs, &other.outputs, &other.rules)
            && (controller, decisions) == (&other.controller, &other.decisions)
            && (pins, requirements) == (&other.pins, &other.requirements)
            && (exports, about, extras, orphans) == (&other.exports, &other.about, &other.extras, &other.orphans)
    }

    pub fn side(&self, side: Side) -> &[Variable] {
        match side {
            Side::Input => &self.inputs,
            Side::Output => &self.outputs,
        }
    }

    pub fn side_mut(&mut self, side: Side) -> &mut Vec<Variable> {
        match side {
            Side::Input => &mut self.inputs,
            Side::Output => &mut self.outputs,
        }
    }

    /// Every variable: inputs, then outputs.
    pub fn variables(&self) -> impl Iterator<Item = (VariableId, &Variable)> + Clone {
        Side::BOTH.into_iter().flat_map(|side| {
            self.side(side).iter().enumerate().map(move |(index, variable)| (side.at(index), variable))
        })
    }

    /// Every set, with its variable.
    pub fn sets(&self) -> impl Iterator<Item = (SetId, &Variable, &Set)> {
        self.variables().flat_map(|(id, variable)| {
            variable.sets.iter().enumerate().map(move |(index, set)| (id.set(index), variable, set))
        })
    }

    pub fn variable(&self, id: VariableId) -> Option<&Variable> {
        self.side(id.side).get(id.index)
    }

    pub(crate) fn variable_mut(&mut self, id: VariableId) -> Option<&mut Variable> {
        self.side_mut(id.side).get_mut(id.index)
    }

    pub fn set(&self, id: SetId) -> Option<&Set> {
        self.variable(id.variable)?.sets.get(id.index)
    }

    pub fn set_mut(&mut self, id: SetId) -> Option<&mut Set> {
        self.variable_mut(id.variable)?.sets.get_mut(id.index)
    }

    /// The first variable called `wanted`.
    pub fn find(&self, wanted: &str) -> Option<VariableId> {
        self.variables().find(|(_, variable)| name::same(&variable.name, wanted)).map(|(id, _)| id)
    }

    /// The index of the first variable called `wanted` on one side.
    pub fn find_on(&self, side: Side, wanted: &str) -> Option<usize> {
        self.side(side).iter().position(|variable| name::same(&variable.name, wanted))
    }

    /// The set that `variable IS set` refers to.
    pub fn find_set(&self, variable: &str, set: &str) -> Option<SetId> {
        let id = self.find(variable)?;
        Some(id.set(self.variable(id)?.find_set(set)?))
    }

    /// The names on one side, in order.
    pub fn names(&self, side: Side) -> impl Iterator<Item = &str> + Clone {
        self.side(side).iter().map(|variable| variable.name.as_str())
    }

    /// Whether a variable or a decision is called `wanted`.
    pub fn has_name(&self, wanted: &str) -> bool {
        self.find(wanted).is_some() || self.decisions.iter().any(|decision| name::same(&decision.name, wanted))
    }

    /// `wanted`, numbered if a variable or a decision has that name.
    pub fn unused_name(&self, wanted: &str) -> String {
        name::unused(wanted, |name| self.has_name(name))
    }

    /// Each input's default value.
    pub fn defaults(&self) -> Vec<f64> {
        self.inputs.iter().map(|input| input.default).collect()
    }

    /// The settings in force for an output.
    pub fn inference(&self, output: &Variable) -> Inference {
        self.settings.for_output(&output.output)
    }

    /// The rules that name a variable, or one set of it.
    pub fn rules_using(&self, variable: &str, set: Option<&str>) -> Vec<usize> {
        let uses = |rule: &Rule| rule.syntax().clauses().iter().any(|clause| clause.names(variable, set));
        self.rules.iter().enumerate().filter(|(_, rule)| uses(rule)).map(|(index, _)| index).collect()
    }

    /// The clauses of every rule and veto, even those that are faulty or switched off.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        let vetoes = self.decisions.iter().flat_map(|decision| &decision.vetoes).map(|veto| &veto.rule);
        self.rules.iter().chain(vetoes).flat_map(|rule| rule.syntax().clauses())
    }

    /// Whether a variable's sets count by their curves, and do not stand for values.
    pub fn uses_curves(&self, id: VariableId) -> bool {
        id.side == Side::Input
            || self.variable(id).is_some_and(|output| self.inference(output).defuzzifier.uses_curve())
    }

    /// Whether any set has a lower function.
    pub fn is_type_2(&self) -> bool {
        self.sets().any(|(.., set)| set.function.lower.is_some())
    }

    /// Whether an activation other than General applies to some rule that is switched on.
    pub fn chooses_rules(&self) -> bool {
        self.rules.iter().any(|rule| rule.enabled && !self.activation(rule).is_general())
    }

    /// The activation in force for a rule.
    pub fn activation(&self, rule: &Rule) -> Activation {
        rule.activation_group.as_ref().map_or(self.settings.activation, |group| group.activation)
    }

    /// A copy with every output's sampling changed.
    pub fn resampled(&self, change: impl Fn(Sampling) -> Sampling) -> Self {
        let mut system = self.clone();
        system.settings.sampling = change(system.settings.sampling);
        for output in &mut system.outputs {
            output.output.sampling = output.output.sampling.map(&change);
        }
        system
    }

    /// A copy that gives the continuous answer for every output.
    pub fn exact(&self) -> Self {
        self.resampled(|sampling| Sampling { grid: Grid::Exact, ..sampling })
    }

    /// The limit on size that the system is past, if any.
    pub fn excess(&self) -> Option<String> {
        let set_counts = self.variables().map(|(_, variable)| variable.sets.len());
        [
            (self.inputs.len() + self.outputs.len(), limits::VARIABLES, "variables"),
            (set_counts.clone().max().unwrap_or(0), limits::SETS, "sets in one variable"),
            (set_counts.sum(), limits::SETS_IN_ALL, "sets"),
            (self.rules.len(), limits::RULES, "rules"),
            (self.decisions.len(), limits::DECISIONS, "decisions"),
            (self.requirements.len(), limits::REQUIREMENTS, "requirements"),
        ]
        .into_iter()
        .find(|(count, limit, _)| count > limit)
        .map(|(count, limit, what)| format!("there are {count} {what}, and the limit is {limit}"))
    }
}

/// A list of rules that is shared between copies of a system until one of them changes it.
#[derive(Clone, Debug, Default)]
pub struct Rules(Arc<Vec<Rule>>);

impl Rules {
    /// The list, copied first if it is shared.
    pub fn make_mut(&mut self) -> &mut Vec<Rule> {
        Arc::make_mut(&mut self.0)
    }

    /// Whether both are the very same list, which takes no time to find out.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.0 == other.0
    }
}

impl std::ops::Deref for Rules {
    type Target = [Rule];

    fn deref(&self) -> &[Rule] {
        &self.0
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(Arc::new(rules.into_iter().collect()))
    }
}
