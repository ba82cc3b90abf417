//! From a system to a JSON preset. A key beyond schema 2 is written only where it is needed.

use serde_json::Value;

use super::layout::{self, Object, number};
use super::{activation, controller, editor_data, function, schema};
use crate::runtime::model::{Fallback, Grid, Rule, RuleOperators, Sampling, Set, Settings, Side, System, Variable};

pub fn write(system: &System) -> String {
    layout::print(&to_value(system))
}

fn to_value(system: &System) -> Value {
    let variables = |side| system.side(side).iter().map(|each| variable(each, side)).collect::<Value>();
    let version = schema::version(system);
    Object::default()
        .put("SchemaVersion", version)
        .put("Settings", settings(&system.settings, version >= schema::WITH_REDUCTION && system.is_type_2()))
        .put("Inputs", variables(Side::Input))
        .put("Outputs", variables(Side::Output))
        .put("Rules", system.rules.iter().filter(|rule| rule.enabled).map(write_rule).collect::<Value>())
        .maybe(controller::KEY, system.controller.as_deref().map(controller::write))
        .maybe("Editor", editor_data::write(system))
        .extras(&system.extras)
        .into()
}

fn settings(settings: &Settings, has_reduction: bool) -> Object {
    Object::default()
        .choice("AndOperator", Some(settings.and))
        .choice("OrOperator", Some(settings.or))
        .maybe(activation::KEY, (!settings.activation.is_general()).then(|| activation::write(settings.activation)))
        .choice("Implication", Some(settings.implication))
        .choice("Aggregation", Some(settings.aggregation))
        .choice("DefuzzificationMethod", Some(settings.defuzzifier))
        .merge(sampling(settings.sampling))
        .choice("TypeReduction", has_reduction.then_some(settings.reduction))
        .extras(&settings.extras)
}

fn sampling(sampling: Sampling) -> Object {
    Object::default()
        .put("SampleCount", sampling.count)
        .choice("Sampling", Some(sampling.grid).filter(|&grid| grid != Grid::Automatic))
}

fn variable(variable: &Variable, side: Side) -> Object {
    let own = variable.output;
    let fallback = match own.fallback {
        Fallback::Middle => None,
        Fallback::Value(value) => Some(number(value)),
        Fallback::Undefined => Some("Undefined".into()),
    };
    Object::default()
        .put("Name", variable.name.as_str())
        .put("Range", Object::default().range(variable.range).extras(&variable.range_extras))
        .number("DefaultValue", variable.default)
        .maybe("Clamp", Some(variable.clamp).filter(|&clamp| clamp != side.clamps_by_default()))
        .choice("Implication", own.implication)
        .choice("Aggregation", own.aggregation)
        .choice("DefuzzificationMethod", own.defuzzifier)
        .merge(own.sampling.map(sampling).unwrap_or_default())
        .maybe("Fallback", fallback)
        .maybe("HoldLastValue", own.hold.then_some(true))
        .put("Sets", variable.sets.iter().map(set).collect::<Value>())
        .extras(&variable.extras)
}

fn set(set: &Set) -> Object {
    Object::default()
        .put("Name", set.name.as_str())
        .maybe("Function", function::write(&set.function))
        .maybe("LowerFunction", set.function.lower.as_deref().and_then(function::write))
        .extras(&set.extras)
}

pub fn write_rule(rule: &Rule) -> Value {
    if rule.operators == RuleOperators::default() && rule.activation_group.is_none() && rule.extras.is_empty() {
        return rule.text().into();
    }
    Object::default()
        .put("Text", rule.text())
        .choice("AndOperator", rule.operators.and)
        .choice("OrOperator", rule.operators.or)
        .choice("Implication", rule.operators.implication)
        .maybe(activation::KEY, rule.activation_group.as_deref().map(activation::write_group))
        .extras(&rule.extras)
        .into()
}
