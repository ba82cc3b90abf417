//! The `Plant` section of a scenario file.
//!
//! Only a file of the wrong shape is refused here. A plant with a faulty formula must open, so
//! that it can be fixed, and the compiler finds those faults.

use serde_json::Value;

use super::definition::{Named, Parameter, Plant, Section, StateVariable, Track, TransferFunction};
use super::formula::Formula;
use super::limits;
use crate::runtime::formats::json::fields::{Fields, Node, Read};
use crate::runtime::formats::json::layout::{self, Object};
use crate::runtime::model::{self, Choice, number};

pub fn read(node: Node) -> Read<Plant> {
    let mut fields = node.fields()?;
    let plant = Plant {
        step: fields.required("Step", Node::number)?,
        duration: fields.required("Duration", Node::number)?,
        parameters: list(&mut fields, Section::Parameters, read_parameter)?,
        states: list(&mut fields, Section::States, read_state)?,
        transfer_functions: list(&mut fields, Section::TransferFunctions, read_transfer_function)?,
        signals: list(&mut fields, Section::Signals, read_formula)?,
        baseline: list(&mut fields, Section::Baseline, read_formula)?,
        track: fields.optional("Track", read_track)?,
        stop: fields.optional("Stop", read_formula)?,
        picture: fields.optional("Picture", Node::choice)?,
    };
    if plant.names().count() > limits::NAMES {
        return Err(fields.error(too_many_names()));
    }
    fields.refuse_rest().map(|()| plant)
}

fn too_many_names() -> String {
    format!("the plant has more than the limit of {} names", limits::NAMES)
}

fn list<T>(fields: &mut Fields, section: Section, read: fn(Node) -> Read<T>) -> Read<Vec<Named<T>>> {
    fields.or_default(section.key(), |node| {
        let too_many = node.error(too_many_names());
        let entries = node.fields()?.rest();
        if entries.len() > limits::NAMES {
            return Err(too_many);
        }
        entries.into_iter().map(|(name, node)| Ok(Named { name, value: read(node)? })).collect()
    })
}

fn read_formula(node: Node) -> Read<Formula> {
    match &node.value {
        Value::String(text) if text.len() > model::limits::TEXT_BYTES => {
            Err(node.error(format!("the formula is longer than the limit of {} bytes", model::limits::TEXT_BYTES)))
        }
        Value::String(text) => Ok(Formula::new(text)),
        Value::Number(_) => node.number().map(Formula::from),
        _ => Err(node.error("expected a number, or a formula in quotes")),
    }
}

fn read_parameter(node: Node) -> Read<Parameter> {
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

fn read_state(node: Node) -> Read<StateVariable> {
    let mut fields = node.fields()?;
    let state = StateVariable {
        start: fields.optional("Start", read_formula)?,
        rate: fields.required("Rate", read_formula)?,
        min: fields.optional("Min", read_formula)?,
        max: fields.optional("Max", read_formula)?,
    };
    fields.refuse_rest().map(|()| state)
}

fn read_transfer_function(node: Node) -> Read<TransferFunction> {
    let mut fields = node.fields()?;
    let block = TransferFunction {
        input: fields.required("Input", read_formula)?,
        numerator: fields.required("Numerator", read_coefficients)?,
        denominator: fields.required("Denominator", read_coefficients)?,
        delay: fields.optional("Delay", read_formula)?,
    };
    fields.refuse_rest().map(|()| block)
}

fn read_coefficients(node: Node) -> Read<Vec<Formula>> {
    match &node.value {
        Value::Number(_) => Ok(vec![read_formula(node)?]),
        Value::Array(items) if items.len() > limits::STATES + 1 => {
            Err(node.error(format!("its order is above the limit of {} states", limits::STATES)))
        }
        _ => node.each(read_formula),
    }
}

fn read_track(node: Node) -> Read<Track> {
    let mut fields = node.fields()?;
    let track = Track {
        actual: fields.required("Actual", read_formula)?,
        target: fields.required("Target", read_formula)?,
        effort: fields.optional("Effort", read_formula)?,
    };
    fields.refuse_rest().map(|()| track)
}

pub fn write(plant: &Plant) -> Value {
    fn list<T>(entries: &[Named<T>], write: fn(&T) -> Value) -> Option<Object> {
        entries.iter().fold(Object::default(), |object, entry| object.put(&entry.name, write(&entry.value))).non_empty()
    }
    Object::default()
        .number("Step", plant.step)
        .number("Duration", plant.duration)
        .maybe(Section::Parameters.key(), list(&plant.parameters, write_parameter))
        .maybe(Section::States.key(), list(&plant.states, write_state))
        .maybe(Section::TransferFunctions.key(), list(&plant.transfer_functions, write_transfer_function))
        .maybe(Section::Signals.key(), list(&plant.signals, write_formula))
        .maybe(Section::Baseline.key(), list(&plant.baseline, write_formula))
        .maybe("Track", plant.track.as_ref().map(write_track))
        .maybe("Stop", plant.stop.as_ref().map(write_formula))
        .choice("Picture", plant.picture)
        .into()
}

/// A formula as JSON. A plain number is written as one, if that reads back as the same text.
fn write_formula(formula: &Formula) -> Value {
    let plain = formula.number().filter(|&value| number::exact(value) == formula.text());
    plain.map_or_else(|| formula.text().into(), layout::number)
}

fn write_parameter(parameter: &Parameter) -> Value {
    if *parameter == parameter.value.into() {
        return layout::number(parameter.value);
    }
    let object = parameter.bounds.into_iter().fold(Object::default().number("Value", parameter.value), Object::range);
    object.maybe("Locked", parameter.is_locked).into()
}

fn write_state(state: &StateVariable) -> Value {
    Object::default()
        .maybe("Start", state.start.as_ref().map(write_formula))
        .put("Rate", write_formula(&state.rate))
        .maybe("Min", state.min.as_ref().map(write_formula))
        .maybe("Max", state.max.as_ref().map(write_formula))
        .into()
}

fn write_transfer_function(block: &TransferFunction) -> Value {
    Object::default()
        .put("Input", write_formula(&block.input))
        .put("Numerator", block.numerator.iter().map(write_formula).collect::<Value>())
        .put("Denominator", block.denominator.iter().map(write_formula).collect::<Value>())
        .maybe("Delay", block.delay.as_ref().map(write_formula))
        .into()
}

fn write_track(track: &Track) -> Object {
    Object::default()
        .put("Actual", write_formula(&track.actual))
        .put("Target", write_formula(&track.target))
        .maybe("Effort", track.effort.as_ref().map(write_formula))
}
