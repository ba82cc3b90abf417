//! The parameters and formulas of a controller or a plant, as JSON.

use serde_json::Value;

use super::fields::{Fields, Node, Read};
use super::layout::{self, Object};
use crate::runtime::model::signal::{Formula, Named, Parameter};
use crate::runtime::model::{limits, number};

/// Reads the object under `key`, whose own keys are names.
pub fn read_list<T>(fields: &mut Fields, key: &'static str, read: fn(Node) -> Read<T>) -> Read<Vec<Named<T>>> {
    fields.or_default(key, |node| {
        let too_many = node.error(limits::too_many_signal_names());
        let entries = node.fields()?.rest();
        if entries.len() > limits::SIGNAL_NAMES {
            return Err(too_many);
        }
        entries.into_iter().map(|(name, node)| Ok(Named { name, value: read(node)? })).collect()
    })
}

pub fn read_formula(node: Node) -> Read<Formula> {
    match &node.value {
        Value::String(text) if text.len() > limits::TEXT_BYTES => {
            Err(node.error(format!("the formula is longer than the limit of {} bytes", limits::TEXT_BYTES)))
        }
        Value::String(text) => Ok(Formula::new(text)),
        Value::Number(_) => node.number().map(Formula::from),
        _ => Err(node.error("expected a number, or a formula in quotes")),
    }
}

pub fn read_parameter(node: Node) -> Read<Parameter> {
    if !node.value.is_object() {
        return node.number().map(Parameter::from);
    }
    let mut fields = node.fields()?;
    let mut parameter = Parameter {
        value: fields.required("Value", Node::number)?,
        bounds: (fields.has("Min") || fields.has("Max")).then(|| fields.range()).transpose()?,
        is_locked: fields.optional("Locked", Node::flag)?,
    };
    parameter.set(parameter.value);
    fields.refuse_rest().map(|()| parameter)
}

/// The entries as an object, unless there are none.
pub fn write_list<T>(entries: &[Named<T>], write: fn(&T) -> Value) -> Option<Object> {
    entries.iter().fold(Object::default(), |object, entry| object.put(&entry.name, write(&entry.value))).non_empty()
}

/// A formula as JSON. A plain number is written as one, if that reads back as the same text.
pub fn write_formula(formula: &Formula) -> Value {
    let plain = formula.number().filter(|&value| number::exact(value) == formula.text());
    plain.map_or_else(|| formula.text().into(), layout::number)
}

pub fn write_parameter(parameter: &Parameter) -> Value {
    if *parameter == parameter.value.into() {
        return layout::number(parameter.value);
    }
    let object = parameter.bounds.into_iter().fold(Object::default().number("Value", parameter.value), Object::range);
    object.maybe("Locked", parameter.is_locked).into()
}
