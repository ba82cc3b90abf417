//! What each schema can express, and so which one a system is saved in.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::runtime::model::formula::Builtin;
use crate::runtime::model::shape::Form;
use crate::runtime::model::{
    ActivationMethod, Choice, Defuzzifier, Grid, Hedge, Implication, Kind, OutputSettings, Place, Reduction, Rule,
    RuleOperators, SNorm, Sampling, Shape, Side, System, TNorm, name,
};

/// The schema of Unreal's Fuzzy Logic plugin.
pub const UNREAL: u32 = 2;
/// Our first extended schema, which the plugin refuses rather than misreading it.
pub const EXTENDED: u32 = 102;
/// The first schema with activation methods, type-2 sets and a few more shapes.
pub const WITH_ACTIVATION: u32 = 103;
/// The first schema with a choice of type reduction.
pub const WITH_REDUCTION: u32 = 104;
/// The first schema with a controller.
pub const WITH_CONTROLLER: u32 = 104;
/// Every schema that is read, oldest first. Each has all that those before it have.
pub const VERSIONS: [u32; 4] = [UNREAL, EXTENDED, WITH_ACTIVATION, WITH_REDUCTION];

pub const SAMPLES: RangeInclusive<usize> = 11..=4001;
pub const ANDS: &[TNorm] = &[TNorm::Minimum, TNorm::Product];
pub const ORS: &[SNorm] = &[SNorm::Maximum, SNorm::ProbabilisticSum];
pub const IMPLICATIONS: &[Implication] = &[Implication::Clip, Implication::Scale];
pub const AGGREGATIONS: &[SNorm] = &[SNorm::Maximum, SNorm::ProbabilisticSum, SNorm::BoundedSum];
pub const DEFUZZIFIERS: &[Defuzzifier] = Defuzzifier::ALL.split_at(Defuzzifier::WeightedAverage as usize + 1).0;

/// Whether schema 2 has this type of shape.
pub fn has_form(form: Form) -> bool {
    matches!(form, Form::Curve(kind) if kind <= Kind::Constant)
}

/// Something that schema 2 cannot express.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Where in the system the obstacle is.
    pub place: Place,
    /// The obstacle as a noun phrase, such as "brackets".
    pub what: String,
}

/// The lowest version that holds the system.
pub fn version(system: &System) -> u32 {
    if system.controller.is_some() {
        WITH_CONTROLLER
    } else if system.settings.reduction != Reduction::default() && system.is_type_2() {
        WITH_REDUCTION
    } else if needs_103(system) {
        WITH_ACTIVATION
    } else if obstacles(system).is_empty() {
        UNREAL
    } else {
        EXTENDED
    }
}

/// Whether the system has anything that schema 103 added.
fn needs_103(system: &System) -> bool {
    let is_new_method = |defuzzifier: Option<Defuzzifier>, sampling: Option<Sampling>| {
        defuzzifier == Some(Defuzzifier::ValueAverage) || sampling.is_some_and(|it| it.grid == Grid::LeftEnds)
    };
    let is_new_function = |builtin: Builtin| {
        builtin.is_comparison() || matches!(builtin, Builtin::Log1p | Builtin::Asinh | Builtin::Acosh | Builtin::Atanh)
    };
    let is_new_shape = |shape: &Shape| match shape {
        Shape::Curve(curve) => curve.kind > Kind::SigmoidProduct,
        Shape::Formula(formula) => formula.builtins().into_iter().any(is_new_function),
        _ => false,
    };
    let settings = &system.settings;
    !settings.activation.is_general()
        || system.is_type_2()
        || is_new_method(Some(settings.defuzzifier), Some(settings.sampling))
        || system.outputs.iter().any(|output| is_new_method(output.output.defuzzifier, output.output.sampling))
        || system.sets().any(|(.., set)| is_new_shape(&set.function.shape))
        || system.rules.iter().any(|rule| rule.enabled && rule.activation_group.is_some())
}

/// Everything that makes the system need more than schema 2.
pub fn obstacles(system: &System) -> Vec<Obstacle> {
    fn beyond<C: Choice>(setting: &str, choice: C, known: &[C]) -> Option<String> {
        (!known.contains(&choice)).then(|| format!("{} as the {setting}", choice.caption()))
    }
    let mut found = Vec::new();
    let mut add = |place: Place, whats: &[Option<String>]| {
        found.extend(whats.iter().flatten().map(|what| Obstacle { place: place.clone(), what: what.clone() }));
    };
    let when = |condition: bool, what: &str| condition.then(|| what.to_owned());

    let settings = &system.settings;
    let count = settings.sampling.count;
    add(
        Place::System,
        &[
            when(system.controller.is_some(), "a controller"),
            beyond("AND operator", settings.and, ANDS),
            beyond("OR operator", settings.or, ORS),
            beyond("activation", settings.activation.method, &[ActivationMethod::General]),
            beyond("implication", settings.implication, IMPLICATIONS),
            beyond("aggregation", settings.aggregation, AGGREGATIONS),
            beyond("defuzzifier", settings.defuzzifier, DEFUZZIFIERS),
            beyond("sampling", settings.sampling.grid, &[Grid::Automatic, Grid::Ends]),
            when(settings.sampling.grid == Grid::Ends, "Even samples in place of Automatic sampling"),
            (!SAMPLES.contains(&count)).then(|| format!("{count} samples")),
        ],
    );
    for (id, variable) in system.variables() {
        add(
            Place::Variable(id),
            &[
                when(
                    variable.clamp != id.side.clamps_by_default(),
                    if variable.clamp { "clamping" } else { "no clamping" },
                ),
                when(variable.output != OutputSettings::default(), "settings of its own"),
            ],
        );
    }
    for (id, _, set) in system.sets() {
        let form = set.function.form().filter(|&form| !has_form(form));
        add(
            Place::Set(id),
            &[
                form.map(|form| format!("the shape {}", form.caption())),
                when(set.function.height != 1.0, "a height"),
                when(set.function.lower.is_some(), "a lower curve"),
            ],
        );
    }
    let outputs: HashSet<String> = system.names(Side::Output).map(name::fold).collect();
    for (index, rule) in system.rules.iter().enumerate().filter(|(_, rule)| rule.enabled) {
        add(Place::Rule(index, None), &[rule_obstacle(rule, &outputs).map(str::to_owned)]);
    }
    found
}

fn rule_obstacle(rule: &Rule, outputs: &HashSet<String>) -> Option<&'static str> {
    let statement = rule.syntax();
    let conditions = statement.condition.clauses();
    if rule.operators != RuleOperators::default() || !rule.extras.is_empty() {
        Some("operators of its own")
    } else if rule.activation_group.is_some() {
        Some("an activation of its own")
    } else if statement.conclusions.len() > 1 {
        Some("several conclusions")
    } else if rule.text().contains('(') {
        Some("brackets")
    } else if statement.condition.flat().is_none() && rule.errors().is_empty() {
        Some("NOT before a condition")
    } else if statement.clauses().iter().any(|clause| !matches!(clause.hedges[..], [] | [Hedge::Not])) {
        Some("a hedge")
    } else if conditions.iter().any(|clause| outputs.contains(&name::fold(&clause.variable.text))) {
        Some("an output as a condition")
    } else {
        None
    }
}
