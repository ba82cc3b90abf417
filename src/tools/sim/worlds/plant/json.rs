//! The `Plant` section of a scenario file.
//!
//! Only a file of the wrong shape is refused here. A plant with a faulty formula must open, so
//! that it can be fixed, and the compiler finds those faults.

use serde_json::Value;

use super::definition::{Plant, Section, StateVariable, Track, TransferFunction};
use super::limits;
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::formats::json::layout::Object;
use crate::runtime::formats::json::signal::{
    read_formula, read_list, read_parameter, write_formula, write_list, write_parameter,
};
use crate::runtime::model::signal::Formula;
use crate::runtime::model::{self, Choice};

pub fn read(node: Node) -> Read<Plant> {
    let mut fields = node.fields()?;
    let plant = Plant {
        step: fields.required("Step", Node::number)?,
        duration: fields.required("Duration", Node::number)?,
        parameters: read_list(&mut fields, Section::Parameters.key(), read_parameter)?,
        states: read_list(&mut fields, Section::States.key(), read_state)?,
        transfer_functions: read_list(&mut fields, Section::TransferFunctions.key(), read_transfer_function)?,
        signals: read_list(&mut fields, Section::Signals.key(), read_formula)?,
        baseline: read_list(&mut fields, Section::Baseline.key(), read_formula)?,
        track: fields.optional("Track", read_track)?,
        stop: fields.optional("Stop", read_formula)?,
        picture: fields.optional("Picture", Node::choice)?,
    };
    if plant.names().count() > model::limits::SIGNAL_NAMES {
        return Err(fields.error(model::limits::too_many_signal_names()));
    }
    fields.refuse_rest().map(|()| plant)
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
        unit: fields.or_default("Unit", Node::text)?,
        effort_unit: fields.or_default("EffortUnit", Node::text)?,
    };
    fields.refuse_rest().map(|()| track)
}

pub fn write(plant: &Plant) -> Value {
    Object::default()
        .number("Step", plant.step)
        .number("Duration", plant.duration)
        .maybe(Section::Parameters.key(), write_list(&plant.parameters, write_parameter))
        .maybe(Section::States.key(), write_list(&plant.states, write_state))
        .maybe(Section::TransferFunctions.key(), write_list(&plant.transfer_functions, write_transfer_function))
        .maybe(Section::Signals.key(), write_list(&plant.signals, write_formula))
        .maybe(Section::Baseline.key(), write_list(&plant.baseline, write_formula))
        .maybe("Track", plant.track.as_ref().map(write_track))
        .maybe("Stop", plant.stop.as_ref().map(write_formula))
        .choice("Picture", plant.picture)
        .into()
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
        .text("Unit", &track.unit)
        .text("EffortUnit", &track.effort_unit)
}
