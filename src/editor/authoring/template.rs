//! Generates a system to start from, given a few names and ranges.

use std::collections::HashSet;

use fuzzyforge::internal::control::{self, Structure};
use fuzzyforge::internal::model::rule::{Clause, Statement};
use fuzzyforge::internal::model::{
    Decision, Hedge, InputKind, Range, Rule, Side, System, SystemType, TNorm, Variable, choices, name, number,
};
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::scaffold::{Partition, PartitionStyle, clause, rule_table};

use crate::editor::authoring::values;

choices! {
    /// What a new system is for.
    TemplateKind {
        Pd: "PD controller", "Drives an error to zero, and damps it by how fast it changes";
        Pi: "PI controller", "Drives an error to zero, and removes what is left by its integral";
        Pid: "PID controller", "Acts on an error and its rate, and has an integral that removes what is left";
        Scheduled: "Scheduled PID", "A PID whose three gains the rules raise and lower";
        Decision: "Game decision", "Scores several actions, and picks the highest";
        Rating: "Rating", "Combines several qualities into one score";
        Blank: "Blank", "No variables and no rules";
    }
}

impl TemplateKind {
    pub fn is_controller(self) -> bool {
        self.structure().is_some()
    }

    pub fn structure(self) -> Option<Structure> {
        match self {
            Self::Pd => Some(Structure::Pd),
            Self::Pi => Some(Structure::Pi),
            Self::Pid => Some(Structure::Pid),
            Self::Scheduled => Some(Structure::Scheduled),
            Self::Decision | Self::Rating | Self::Blank => None,
        }
    }

    /// How many variables this kind of system can have on one side.
    pub fn counts(self, side: Side) -> std::ops::RangeInclusive<usize> {
        match (self, side) {
            (Self::Blank, _) => 0..=0,
            (Self::Decision, Side::Input) => 1..=12,
            (Self::Decision, Side::Output) => 2..=12,
            (Self::Rating, Side::Input) => 1..=4,
            (Self::Scheduled, Side::Output) => 3..=3,
            (_, Side::Input) => 2..=2,
            (_, Side::Output) => 1..=1,
        }
    }
}

/// The answers from which a system is generated.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// What the system is for.
    pub kind: TemplateKind,
    /// The system's inputs, in order.
    pub inputs: Vec<Plan>,
    /// The system's outputs, which are a game decision's actions.
    pub outputs: Vec<Plan>,
    /// How many sets each of a controller's variables has: one of [`control::SET_COUNTS`].
    pub set_count: usize,
    /// Whether the rules conclude Mamdani sets or Takagi-Sugeno constants.
    pub method: SystemType,
}

/// What is asked about one variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The variable's name as it was typed, which may not be a legal name.
    pub name: String,
    /// The range that the variable's sets are spread over.
    pub range: Range,
    /// The variable's unit, which may be empty.
    pub unit: String,
    /// For a yes/no or category input, its values as they were typed: `yes/no`, or `Sword, Bow`.
    pub values: Option<String>,
    /// For an action of a game decision, what calls for it.
    pub trigger: Trigger,
}

/// One end of an input's range, or one of its values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trigger {
    /// The input's index.
    pub input: usize,
    /// The index of the input's set.
    pub set: usize,
}

const LEVELS: [&str; 3] = ["Low", "Medium", "High"];
const LOW: usize = 0;
const HIGH: usize = LEVELS.len() - 1;

/// A game decision keeps to its winner until another leads by this much, and for at least this many seconds.
const MARGIN: f64 = 0.05;
const MIN_TIME: f64 = 0.5;

impl Plan {
    fn new(name: &str, min: f64, max: f64) -> Self {
        Self {
            name: name.into(),
            range: Range::new(min, max),
            unit: String::new(),
            values: None,
            trigger: Trigger::default(),
        }
    }

    fn action(name: &str, input: usize, set: usize) -> Self {
        Self { trigger: Trigger { input, set }, ..Self::new(name, 0.0, 1.0) }
    }

    /// Takes what follows a colon in the name for the values, as in `Weapon: Sword, Bow`. Says whether there was one.
    pub fn split_name(&mut self) -> bool {
        let Some((name, values)) = self.name.split_once(':') else { return false };
        (self.values, self.name) = (Some(values.trim_start().to_owned()), name.trim_end().to_owned());
        true
    }

    /// The yes/no or category input that the values make, if there are any.
    fn discrete(&self) -> Option<Result<Variable, String>> {
        let (name, text) = (self.legal_name(), self.values.as_deref()?);
        if values::are_yes_and_no(text) {
            return Some(Ok(Variable::yes_no(name)));
        }
        Some(values::read(text).and_then(|sets| match sets.len() {
            0 | 1 => Err(format!("list two or more values of {}, with commas between them", name::excerpt(&name))),
            _ => Ok(Variable { sets: sets.clone(), ..Variable::category(name, sets.iter().map(|set| &set.name)) }),
        }))
    }

    /// Each set that can call for an action, with its word.
    fn triggers(&self) -> Vec<(usize, String)> {
        match self.discrete() {
            None => vec![(LOW, "low".into()), (HIGH, "high".into())],
            Some(input) => input.iter().flat_map(|it| &it.sets).map(|set| set.title().to_owned()).enumerate().collect(),
        }
    }
}

impl Template {
    pub fn new(kind: TemplateKind) -> Self {
        let signed = |side: Side| {
            let names = kind.structure().into_iter().flat_map(|structure| structure.variable_names(side));
            names.map(|name| Plan::new(name, -1.0, 1.0)).collect()
        };
        let (inputs, outputs) = match kind {
            TemplateKind::Decision => (
                vec![Plan::new("Health", 0.0, 100.0), Plan::new("Distance", 0.0, 50.0)],
                vec![Plan::action("Attack", 1, LOW), Plan::action("Flee", 0, LOW), Plan::action("Patrol", 1, HIGH)],
            ),
            TemplateKind::Rating => (
                vec![Plan::new("Service", 0.0, 10.0), Plan::new("Food", 0.0, 10.0)],
                vec![Plan::new("Rating", 0.0, 100.0)],
            ),
            _ => (signed(Side::Input), signed(Side::Output)),
        };
        Self { kind, inputs, outputs, set_count: 7, method: SystemType::Mamdani }
    }

    pub fn side_mut(&mut self, side: Side) -> &mut Vec<Plan> {
        if side == Side::Input { &mut self.inputs } else { &mut self.outputs }
    }

    /// Adds a variable like the last one on its side. A new action takes a trigger that is free.
    pub fn add(&mut self, side: Side) {
        let is_taken = |name: &str| self.plans().any(|plan| name::same(&plan.name, name));
        let name = name::unused(if side == Side::Input { "Input" } else { "Choice" }, is_taken);
        let mut triggers = self.triggers().into_iter().rev().map(|(trigger, _)| trigger);
        let trigger = triggers.find(|free| self.outputs.iter().all(|plan| plan.trigger != *free)).unwrap_or_default();
        let plans = self.side_mut(side);
        let range = plans.last().map_or(Range::UNIT, |last| last.range);
        plans.push(Plan { name, range, unit: String::new(), values: None, trigger });
    }

    /// Adds a yes/no input, or a category whose values are yet to be typed.
    pub fn add_discrete(&mut self, kind: InputKind) {
        self.add(Side::Input);
        let values = if kind == InputKind::YesNo { "yes/no" } else { "" };
        self.inputs.last_mut().into_iter().for_each(|plan| plan.values = Some(values.into()));
    }

    /// All that can call for an action, each in words such as "Health is low".
    pub fn triggers(&self) -> Vec<(Trigger, String)> {
        let of_input = |(input, plan): (usize, &Plan)| {
            let words = |(set, word)| (Trigger { input, set }, format!("{} is {word}", plan.name));
            plan.triggers().into_iter().map(words).collect::<Vec<_>>()
        };
        self.inputs.iter().enumerate().flat_map(of_input).collect()
    }

    /// The trigger that is in force for `wanted`, whose input may have lost that set since it was chosen.
    pub fn trigger_in_force(&self, wanted: Trigger) -> Trigger {
        let sets = self.inputs[wanted.input].triggers().into_iter().map(|(set, _)| set);
        Trigger { set: sets.min_by_key(|set| set.abs_diff(wanted.set)).unwrap_or(LOW), ..wanted }
    }

    /// Removes a variable. The actions keep their triggers, unless that was this input.
    pub fn remove(&mut self, side: Side, index: usize) {
        self.side_mut(side).remove(index);
        for trigger in self.outputs.iter_mut().map(|plan| &mut plan.trigger).filter(|_| side == Side::Input) {
            trigger.input = trigger.input.saturating_sub(usize::from(trigger.input >= index));
        }
    }

    /// What keeps the answers from making a sound system, if anything does.
    pub fn fault(&self) -> Option<String> {
        let mut names = HashSet::new();
        self.plans().find_map(|plan| match plan.legal_name() {
            name if name.is_empty() => Some("every variable needs a name".into()),
            name if !names.insert(name::fold(&name)) => {
                Some(format!("two variables are called {}", name::excerpt(&name)))
            }
            _ if plan.values.is_some() => plan.discrete()?.err(),
            name => (!plan.range.is_sound()).then(|| format!("the range of {} must rise", name::excerpt(&name))),
        })
    }

    pub fn system(&self) -> System {
        let mut system = System::default();
        system.settings.defuzzifier = self.method.defuzzifier();
        if self.method == SystemType::TakagiSugeno {
            // The product makes the surface flat between the rules, where the minimum ripples.
            system.settings.and = TNorm::Product;
        }
        system.inputs = self.inputs.iter().map(|plan| self.variable(Side::Input, plan)).collect();
        system.outputs = self.outputs.iter().map(|plan| self.variable(Side::Output, plan)).collect();
        match self.kind {
            _ if let Some(structure) = self.kind.structure() => {
                control::fill_rule_base(&mut system, structure, self.set_count, self.method);
                // The rules alone make a PD or a PI. The other two are nothing without the formulas around them.
                if matches!(structure, Structure::Pid | Structure::Scheduled) && self.fault().is_none() {
                    system.controller = control::placeholder(&Member::new("", system.clone()).into(), structure);
                }
            }
            TemplateKind::Rating => {
                let count = self.inputs.len();
                system.rules =
                    rule_table(&system, |sets| vec![(4 * sets.iter().sum::<usize>() + count) / (2 * count)]).collect();
            }
            TemplateKind::Decision => {
                self.add_action_rules(&mut system);
                let contenders = system.names(Side::Output).map(str::to_owned).collect();
                let decision = Decision::new(system.unused_name("Action"), contenders);
                system.decisions.push(Decision { margin: MARGIN, min_time: MIN_TIME, ..decision });
            }
            _ => {}
        }
        system
    }

    /// Gives each action its rules, and each input a default at which the first action wins.
    ///
    /// If the first input calls for just one action, as low health calls for flight, that one is urgent. Its trigger's
    /// set alone decides it, and the others give way to it.
    fn add_action_rules(&self, system: &mut System) {
        let triggers: Vec<Trigger> = self.outputs.iter().map(|plan| self.trigger_in_force(plan.trigger)).collect();
        let urgent = match Vec::from_iter(triggers.iter().filter(|trigger| trigger.input == 0))[..] {
            [only] => Some(*only),
            _ => None,
        };
        let mut all = Vec::new();
        for (&trigger, action) in triggers.iter().zip(&system.outputs) {
            let mut rules = action_rules(&system.inputs[trigger.input], trigger.set, urgent == Some(trigger));
            rules.extend(urgent.filter(|&it| it != trigger).map(|it| (clause(&system.inputs[0], it.set), LOW)));
            all.extend(rules.into_iter().map(|(tested, level)| {
                let mut rule = Rule::from(&Statement::simple(vec![tested], clause(action, level)));
                rule.group = Some(action.title().into());
                rule
            }));
        }
        system.rules = all.into_iter().collect();
        for (index, input) in system.inputs.iter_mut().enumerate() {
            let Some(first) = triggers.iter().position(|trigger| trigger.input == index) else { continue };
            let (set, is_wanted) = (triggers[first].set, first == 0);
            input.default = match input.is_discrete() {
                true => (if is_wanted { set } else { usize::from(set == 0) }) as f64,
                false => number::tidy(input.range.at(if (set == HIGH) == is_wanted { 0.8 } else { 0.2 })),
            };
        }
    }

    fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.inputs.iter().chain(&self.outputs)
    }

    fn variable(&self, side: Side, plan: &Plan) -> Variable {
        let mut variable = plan.discrete().and_then(Result::ok).unwrap_or_else(|| self.number(side, plan));
        if variable.name != plan.name.trim() {
            variable.about.label = plan.name.trim().into();
        }
        variable
    }

    fn number(&self, side: Side, plan: &Plan) -> Variable {
        let names: &[&str] = match (self.kind, side) {
            (TemplateKind::Rating, Side::Input) => &["Poor", "Fair", "Good"],
            (TemplateKind::Rating, Side::Output) => &["Bad", "Poor", "Fair", "Good", "Excellent"],
            _ => &LEVELS,
        };
        let is_constant = side == Side::Output && self.method == SystemType::TakagiSugeno;
        let style = if is_constant { PartitionStyle::Singletons } else { PartitionStyle::Triangles };
        let range = plan.range.or_drawable();
        let mut variable = Variable::new(side, plan.legal_name(), range);
        variable.sets = Partition { count: names.len(), style }.sets(range);
        variable.sets.iter_mut().zip(names).for_each(|(set, &name)| set.name = name.into());
        Variable { default: range.middle(), unit: plan.unit.trim().into(), ..variable }
    }
}

impl Plan {
    /// The name that rules will use. What was typed is kept as the label if it differs.
    fn legal_name(&self) -> String {
        if self.name.trim().is_empty() { String::new() } else { name::legal(self.name.trim(), "Variable") }
    }
}

/// A test and a level for each rule of an action, which score it at every value of its trigger so that it has no gap.
fn action_rules(input: &Variable, set: usize, is_urgent: bool) -> Vec<(Clause, usize)> {
    if input.is_discrete() || is_urgent {
        let otherwise = match input.sets.len() {
            2 => clause(input, 1 - set),
            _ => Clause { hedges: vec![Hedge::Not], ..clause(input, set) },
        };
        return vec![(clause(input, set), HIGH), (otherwise, LOW)];
    }
    let tested = |level: usize| clause(input, if set == HIGH { level } else { HIGH - level });
    (LOW..=HIGH).rev().map(|level| (tested(level), level)).collect()
}
