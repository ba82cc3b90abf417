//! A decision's entry under `Editor`.

use serde_json::Value;

use super::fields::{Fields, Node, Read};
use super::layout::{self, Object};
use crate::runtime::model::{Decision, Diagnostic, Veto, limits};

/// A value of the wrong shape stays among the unknown keys, where it is a fault that the editor can mend.
pub fn read(mut fields: Fields, remarks: &mut Vec<Diagnostic>) -> Read<Decision> {
    let number = |value: &Value| Node::root(value.clone()).number().ok();
    let cooldown = |(output, value): (&String, &Value)| Some((output.clone(), number(value)?));
    let veto = |(output, value): (&String, &Value)| Some(Veto::new(output, value.as_str()?));
    fn entries(value: &Value) -> Option<serde_json::map::Iter<'_>> {
        value.as_object().filter(|object| object.len() <= limits::VARIABLES).map(|object| object.iter())
    }
    Ok(Decision {
        name: fields.required("Name", Node::text)?,
        outputs: fields.required("Outputs", |node| node.at_most(limits::VARIABLES, "outputs")?.each(Node::text))?,
        margin: fields.take_if("Margin", number).unwrap_or(0.0),
        min_time: fields.take_if("MinTime", number).unwrap_or(0.0),
        cooldowns: fields.take_if("Cooldowns", |value| entries(value)?.map(cooldown).collect()).unwrap_or_default(),
        vetoes: fields.take_if("Vetoes", |value| entries(value)?.map(veto).collect()).unwrap_or_default(),
        extras: fields.finish(remarks),
    })
}

pub fn write(decision: &Decision) -> Value {
    let unless_zero = |value: f64| (value != 0.0).then(|| layout::number(value));
    let cooldowns = decision.cooldowns.iter().fold(Object::default(), |all, (output, time)| all.number(output, *time));
    let vetoes = decision.vetoes.iter().fold(Object::default(), |all, veto| all.put(&veto.output, veto.rule.text()));
    Object::default()
        .put("Name", decision.name.as_str())
        .put("Outputs", decision.outputs.clone())
        .maybe("Margin", unless_zero(decision.margin))
        .maybe("MinTime", unless_zero(decision.min_time))
        .maybe("Cooldowns", cooldowns.non_empty())
        .maybe("Vetoes", vetoes.non_empty())
        .extras(&decision.extras)
        .into()
}
