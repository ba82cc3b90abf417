//! The `Activation` object of the settings or of a rule, in both directions.

use super::fields::{Fields, Node, Read};
use super::layout::{Object, number};
use crate::runtime::model::{Activation, ActivationGroup, limits, name};

/// The key of the activation object.
pub const KEY: &str = "Activation";

pub fn read(node: Node) -> Read<Activation> {
    read_rest(node.fields()?)
}

pub fn read_group(node: Node) -> Read<ActivationGroup> {
    let mut fields = node.fields()?;
    Ok(ActivationGroup { name: fields.or_default("Group", Node::text)?, activation: read_rest(fields)? })
}

/// Reads a method and its numbers. A missing or unknown key is refused, since it would change which rules fire.
fn read_rest(mut fields: Fields) -> Read<Activation> {
    let mut activation = Activation { method: fields.required("Method", Node::choice)?, ..Activation::default() };
    let method = activation.method;
    if method.has_count() || fields.has("Count") {
        activation.count = fields.required("Count", |node| node.whole(0..=limits::RULES))?;
    }
    if method.has_comparison() || fields.has("Comparison") {
        activation.comparison = fields.required("Comparison", Node::choice)?;
    }
    if method.has_threshold() || fields.has("Threshold") {
        activation.threshold = fields.required("Threshold", Node::number)?;
    }
    match fields.rest().first() {
        Some((key, node)) => {
            Err(node.error(format!("this key is not known; {}", name::hint(key, ["Count", "Threshold", "Comparison"]))))
        }
        None => Ok(activation),
    }
}

pub fn write(activation: Activation) -> Object {
    let method = activation.method;
    Object::default()
        .choice("Method", Some(method))
        .maybe("Count", method.has_count().then_some(activation.count))
        .choice("Comparison", method.has_comparison().then_some(activation.comparison))
        .maybe("Threshold", method.has_threshold().then(|| number(activation.threshold)))
}

pub fn write_group(group: &ActivationGroup) -> Object {
    Object::default().text("Group", &group.name).merge(write(group.activation))
}
