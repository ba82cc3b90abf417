//! The `Controller` section of a preset or a project.
//!
//! Only a section of the wrong shape is refused here. One with a faulty formula must open, so that it can be fixed.

use std::sync::Arc;

use serde_json::Value;

use super::fields::{Fields, Node, Read};
use super::layout::Object;
use super::signal::{read_formula, read_list, read_parameter, write_formula, write_list, write_parameter};
use crate::runtime::model::controller::{Controller, ControllerInput};
use crate::runtime::model::limits;

pub const KEY: &str = "Controller";

pub fn read(node: Node) -> Read<Arc<Controller>> {
    let mut fields = node.fields()?;
    let controller = Controller {
        step: fields.required("Step", Node::number)?,
        inputs: fields.or_default("Inputs", |node| node.at_most(limits::SIGNAL_NAMES, "inputs")?.each(read_input))?,
        parameters: read_list(&mut fields, "Parameters", read_parameter)?,
        signals: read_list(&mut fields, "Signals", read_formula)?,
        outputs: fields.optional("Outputs", |node| node.at_most(limits::SIGNAL_NAMES, "outputs")?.each(read_name))?,
    };
    if controller.names().count() > limits::SIGNAL_NAMES {
        return Err(fields.error(limits::too_many_signal_names()));
    }
    fields.refuse_rest().map(|()| Arc::new(controller))
}

/// A name in quotes, or an object that has nothing but a name.
fn read_name(node: Node) -> Read<String> {
    if !node.value.is_object() {
        return node.text();
    }
    let mut fields = node.fields()?;
    let name = fields.required("Name", Node::text)?;
    fields.refuse_rest().map(|()| name)
}

fn read_input(node: Node) -> Read<ControllerInput> {
    if node.value.is_string() {
        return node.text().map(ControllerInput::new);
    }
    let mut fields = node.fields()?;
    let read_range = |node: Node| {
        let mut fields = node.fields()?;
        let range = fields.range()?;
        fields.refuse_rest().map(|()| range)
    };
    // A parameter has its bounds beside its value, so people write an input's range that way too.
    let beside = |fields: &mut Fields| (fields.has("Min") || fields.has("Max")).then(|| fields.range()).transpose();
    let input = ControllerInput {
        name: fields.required("Name", Node::text)?,
        range: fields.optional("Range", read_range)?.map_or_else(|| beside(&mut fields), |range| Ok(Some(range)))?,
        unit: fields.or_default("Unit", Node::text)?,
        default: fields.or_default("DefaultValue", Node::number)?,
    };
    fields.refuse_rest().map(|()| input)
}

pub fn write(controller: &Controller) -> Value {
    let input = |input: &ControllerInput| {
        let object = Object::default().put("Name", input.name.as_str());
        let object = object.maybe("Range", input.range.map(|range| Object::default().range(range)));
        let default = (input.default != 0.0).then(|| super::layout::number(input.default));
        object.maybe("DefaultValue", default).text("Unit", &input.unit).into()
    };
    Object::default()
        .number("Step", controller.step)
        .list("Inputs", controller.inputs.iter().map(input).collect())
        .maybe("Parameters", write_list(&controller.parameters, write_parameter))
        .maybe("Signals", write_list(&controller.signals, write_formula))
        .maybe("Outputs", controller.outputs.clone())
        .into()
}
