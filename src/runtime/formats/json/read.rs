//! From a JSON preset to a system.

use std::sync::Arc;

use serde_json::Value;

use super::fields::{Fields, Node, Read};
use super::schema::{self, UNREAL, VERSIONS, WITH_ACTIVATION, WITH_CONTROLLER, WITH_REDUCTION};
use super::{activation, controller, editor_data, function, syntax};
use crate::runtime::formats::{Format, Loaded};
use crate::runtime::model::{
    Code, Diagnostic, Fallback, Grid, OutputSettings, Place, Reduction, Rule, RuleOperators, Sampling, Set, Settings,
    Side, System, Variable, limits, name, number,
};

pub fn read(text: &str) -> Read<Loaded> {
    let value = syntax::parse(text)?;
    let mut reader = Reader { remarks: Vec::new(), version: UNREAL };
    let system = reader.system(Node::root(value).fields()?)?;
    Ok(Loaded { system, remarks: reader.remarks, format: Format::Json })
}

struct Reader {
    remarks: Vec<Diagnostic>,
    /// The schema that the file declares.
    version: u32,
}

impl Reader {
    fn system(&mut self, mut fields: Fields) -> Read<System> {
        let version = fields.optional("SchemaVersion", |node| self.version(node))?;
        let inputs = fields.optional("Inputs", |node| self.variables(node, Side::Input))?;
        let outputs = fields.optional("Outputs", |node| self.variables(node, Side::Output))?;
        if version.is_none() && inputs.is_none() && outputs.is_none() {
            return Err(fields.error("this is not a preset: it has no \"SchemaVersion\", \"Inputs\" or \"Outputs\""));
        }
        let rules = fields.or_default("Rules", |node| {
            node.at_most(limits::RULES, "rules")?.each(|node| read_rule(node, self.version, &mut self.remarks))
        })?;
        let mut system = System {
            settings: fields.or_default("Settings", |node| self.settings(node.fields()?))?,
            inputs: inputs.unwrap_or_default(),
            outputs: outputs.unwrap_or_default(),
            rules: rules.into_iter().collect(),
            ..System::default()
        };
        // An older schema did not know the key, so there it may be another tool's.
        if self.version >= WITH_CONTROLLER {
            system.controller = fields.optional(controller::KEY, controller::read)?;
        }
        fields.optional("Editor", |node| editor_data::read(node.fields()?, &mut system, &mut self.remarks))?;
        system.extras = fields.into_extras();
        Ok(system)
    }

    fn version(&mut self, node: Node) -> Read<()> {
        let version = node.clone().number()?;
        if let Some(known) = VERSIONS.into_iter().find(|&known| f64::from(known) == version) {
            self.version = known;
        } else if version == 1.0 {
            let message =
                format!("SchemaVersion 1 is read as if it were {UNREAL}; check that the system is as you expect");
            self.remarks.push(Diagnostic::warning(Code::Assumed, Place::System, message));
        } else {
            let version = number::short(version);
            let known = name::list(VERSIONS.map(|known| known.to_string()), "and");
            let known = format!("this fuzzyforge reads {known}, so the file may need a newer one");
            return Err(node.error(format!("version {version} is not known; {known}")));
        }
        Ok(())
    }

    fn settings(&mut self, mut fields: Fields) -> Read<Settings> {
        Ok(Settings {
            and: fields.or_default("AndOperator", Node::choice)?,
            or: fields.or_default("OrOperator", Node::choice)?,
            activation: read_activation(&mut fields, self.version, &mut self.remarks, activation::read)?
                .unwrap_or_default(),
            implication: fields.or_default("Implication", Node::choice)?,
            aggregation: fields.or_default("Aggregation", Node::choice)?,
            defuzzifier: fields.or_default("DefuzzificationMethod", Node::choice)?,
            sampling: self.sampling(&mut fields)?.unwrap_or_default(),
            reduction: match self.version >= WITH_REDUCTION {
                true => fields.or_default("TypeReduction", Node::choice)?,
                false => Reduction::default(),
            },
            extras: fields.into_extras(),
        })
    }

    fn sampling(&self, fields: &mut Fields) -> Read<Option<Sampling>> {
        let bounds = if self.version == UNREAL { schema::SAMPLES } else { limits::SAMPLES };
        let count = fields.optional("SampleCount", |node| node.whole(bounds))?;
        let grid = fields.optional("Sampling", Node::choice::<Grid>)?;
        let sampling = Sampling { grid: grid.unwrap_or_default(), count: count.unwrap_or(Sampling::default().count) };
        Ok((count.is_some() || grid.is_some()).then_some(sampling))
    }

    fn variables(&mut self, node: Node, side: Side) -> Read<Vec<Variable>> {
        node.at_most(limits::VARIABLES, "variables")?.each(|node| self.variable(node.fields()?, side))
    }

    fn variable(&mut self, mut fields: Fields, side: Side) -> Read<Variable> {
        let name = fields.required("Name", Node::text)?;
        let mut range = fields.required("Range", Node::fields)?;
        let mut variable = Variable::new(side, name, range.range()?);
        variable.range_extras = range.into_extras();
        variable.default = fields.or_default("DefaultValue", Node::number)?;
        variable.clamp = fields.optional("Clamp", Node::flag)?.unwrap_or(variable.clamp);
        if side == Side::Output {
            variable.output = OutputSettings {
                implication: fields.optional("Implication", Node::choice)?,
                aggregation: fields.optional("Aggregation", Node::choice)?,
                defuzzifier: fields.optional("DefuzzificationMethod", Node::choice)?,
                sampling: self.sampling(&mut fields)?,
                fallback: fields.or_default("Fallback", fallback)?,
                hold: fields.or_default("HoldLastValue", Node::flag)?,
            };
        }
        variable.sets = fields.or_default("Sets", |node| {
            node.at_most(limits::SETS, "sets in one variable")?.each(|node| self.set(node.fields()?))
        })?;
        variable.extras = fields.into_extras();
        Ok(variable)
    }

    fn set(&mut self, mut fields: Fields) -> Read<Set> {
        let name = fields.required("Name", Node::text)?;
        let function = function::read(fields.take("Function")?.unwrap_or(Node::root(Value::Null)));
        let lower = fields.take("LowerFunction")?.filter(|node| !node.value.is_null());
        let function = function.with_lower(lower.map(function::read));
        Ok(Set { extras: fields.into_extras(), ..Set::new(name, function) })
    }
}

/// A rule's text, or an object with its text and its own operators.
pub fn read_rule(node: Node, version: u32, remarks: &mut Vec<Diagnostic>) -> Read<Rule> {
    if !node.value.is_object() {
        return Ok(Rule::new(node.text()?));
    }
    let mut fields = node.fields()?;
    let mut rule = Rule::new(fields.required("Text", Node::text)?);
    rule.operators = RuleOperators {
        and: fields.optional("AndOperator", Node::choice)?,
        or: fields.optional("OrOperator", Node::choice)?,
        implication: fields.optional("Implication", Node::choice)?,
    };
    rule.activation_group = read_activation(&mut fields, version, remarks, activation::read_group)?.map(Arc::new);
    rule.extras = fields.into_extras();
    Ok(rule)
}

/// Reads an `Activation` key. A preset before schema 103 did not know it, and has to go on ignoring it.
fn read_activation<T>(
    fields: &mut Fields,
    version: u32,
    remarks: &mut Vec<Diagnostic>,
    read: fn(Node) -> Read<T>,
) -> Read<Option<T>> {
    if version >= WITH_ACTIVATION {
        return fields.optional(activation::KEY, read);
    }
    if fields.has(activation::KEY) {
        let message =
            format!("\"{}\" has no effect unless SchemaVersion is {WITH_ACTIVATION} or later", activation::KEY);
        let remark = Diagnostic::warning(Code::UnknownKey, Place::System, message);
        if remarks.last() != Some(&remark) {
            remarks.push(remark);
        }
    }
    Ok(None)
}

fn fallback(node: Node) -> Read<Fallback> {
    match node.value.as_str() {
        Some(text) if name::same_key(text, "Middle") => Ok(Fallback::Middle),
        Some(text) if name::same_key(text, "Undefined") => Ok(Fallback::Undefined),
        _ => node
            .clone()
            .number()
            .map(Fallback::Value)
            .map_err(|_| node.error("expected a number, \"Middle\" or \"Undefined\"")),
    }
}
