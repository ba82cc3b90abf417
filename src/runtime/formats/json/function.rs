//! A set's `Function` object, in both directions.

use serde_json::Value;

use super::fields::{Fields, Node, Read};
use super::layout::{Object, number};
use crate::runtime::model::formula::Formula;
use crate::runtime::model::shape::{Form, Linear};
use crate::runtime::model::{Function, Shape, name};

/// Reads a function. What is not one is kept as it is, to be fixed or saved again.
pub fn read(node: Node) -> Function {
    let source = node.value.clone();
    read_sound(node).unwrap_or_else(|error| {
        if source.is_null() { Shape::missing() } else { Shape::Unreadable { source, why: error.to_string() } }.into()
    })
}

fn read_sound(node: Node) -> Read<Function> {
    let mut fields = node.fields()?;
    let form = fields.required("Type", |node| {
        let text = node.clone().text()?;
        let unknown = || node.error(name::unknown("shape", &text, Form::all().map(Form::key)));
        Form::all().find(|form| name::same_key(form.key(), &text.replace('-', ""))).ok_or_else(unknown)
    })?;
    Ok(Function {
        shape: read_shape(form, &mut fields)?,
        inverted: fields.or_default("Inverted", Node::flag)?,
        height: fields.optional("Height", Node::number)?.unwrap_or(1.0),
        lower: None,
        extras: fields.into_extras(),
    })
}

fn read_shape(form: Form, fields: &mut Fields) -> Read<Shape> {
    let point = |node: Node| {
        let error = node.error("a point is [position, degree]");
        <[f64; 2]>::try_from(node.each(Node::number)?).map_err(|_| error)
    };
    Ok(match form {
        Form::Curve(kind) => {
            let params = kind.spec().params.iter().map(|param| fields.required(param.key, Node::number));
            Shape::new(kind, &params.collect::<Read<Vec<f64>>>()?)
        }
        Form::Points => Shape::Points(fields.required("Points", |node| node.each(point))?.into()),
        Form::Linear => Shape::Linear(Linear {
            coefficients: fields.or_default("Coefficients", read_named_numbers)?,
            constant: fields.required("Constant", Node::number)?,
        }),
        Form::Formula => Shape::Formula(Formula::new(fields.required("Expression", Node::text)?)),
    })
}

/// The `Function` object, unless the file had none either.
pub fn write(function: &Function) -> Option<Value> {
    let object = Object::default().maybe("Type", function.form().map(Form::key));
    let object = match &function.shape {
        Shape::Curve(curve) => {
            let params = curve.kind.spec().params.iter().zip(curve.params);
            params.fold(object, |object, (param, value)| object.number(param.key, value))
        }
        Shape::Points(points) => object.put("Points", points.iter().map(|point| point.map(number)).collect::<Value>()),
        Shape::Linear(linear) => {
            object.put("Coefficients", write_named_numbers(&linear.coefficients)).number("Constant", linear.constant)
        }
        Shape::Formula(formula) => object.put("Expression", formula.text()),
        Shape::Unreadable { source, .. } => return Some(source.clone()).filter(|source| !source.is_null()),
    };
    let height = (function.height != 1.0).then(|| number(function.height));
    Some(
        object
            .maybe("Inverted", function.inverted.then_some(true))
            .maybe("Height", height)
            .extras(&function.extras)
            .into(),
    )
}

pub fn read_named_numbers(node: Node) -> Read<Vec<(String, f64)>> {
    node.fields()?.rest().into_iter().map(|(name, node)| Ok((name, node.number()?))).collect()
}

pub fn write_named_numbers(numbers: &[(String, f64)]) -> Object {
    numbers.iter().fold(Object::default(), |object, (name, value)| object.number(name, *value))
}
