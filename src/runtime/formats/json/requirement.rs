//! The `Requirements` of a preset or a project.

use serde_json::Value;

use super::fields::{Fields, Node, Read};
use super::layout::{self, Object};
use crate::runtime::model::{Claim, Ends, Extent, Requirement, limits, name};

pub const KEY: &str = "Requirements";

/// Takes the requirements out of an `Editor` object.
///
/// Any tool may write there, so an entry that is not understood does not keep the file from opening. Nor is it taken
/// in part, which could turn it into a weaker claim. It is kept whole, for `check` to report.
pub fn take(editor: &mut Fields) -> Read<Vec<Requirement>> {
    let listed = |value: &Value| match value {
        Value::Array(_) => Some(value.clone()),
        Value::Object(_) => Some(Value::Array(vec![value.clone()])),
        _ => None,
    };
    let Some(value) = editor.take_if(KEY, listed) else { return Ok(Vec::new()) };
    Node { path: format!("Editor.{KEY}"), value }.at_most(limits::REQUIREMENTS, "requirements")?.each(|node| {
        let source = node.value.clone();
        Ok(read(node).unwrap_or_else(|why| Requirement::everywhere(Claim::Unreadable { source, why: why.to_string() })))
    })
}

fn read(node: Node) -> Read<Requirement> {
    let whole = node.clone();
    let mut fields = node.fields()?;
    let region = fields.or_default("Where", |node| {
        node.fields()?.rest().into_iter().map(|(input, node)| Ok((input, read_extent(node)?))).collect()
    })?;
    let (output, decision) = (fields.optional("Output", Node::text)?, fields.optional("Decision", Node::text)?);
    let (ends, slack) = (take_ends(&mut fields)?, fields.optional("Slack", Node::number)?);
    let winner = take_either(&mut fields, ["Always", "Never"])?;
    let trend = take_either(&mut fields, ["Rises", "Falls"])?;
    let note = fields.or_default("Note", Node::text)?;
    fields.refuse_rest()?;
    let claim = match (output, decision, ends != Ends::default(), winner, trend, slack) {
        (Some(output), None, true, None, None, None) => Claim::Within { output, ends },
        (None, Some(decision), false, Some((contender, wins)), None, None) => {
            Claim::Winner { decision, contender, wins }
        }
        (Some(output), None, false, None, Some((input, rises)), slack) => {
            Claim::Trend { output, input, rises, slack: slack.unwrap_or(0.0) }
        }
        _ => {
            return Err(whole.error(
                "a requirement makes one claim: \"Output\" with \"Min\" or \"Max\", \"Output\" with \"Rises\" or \
                 \"Falls\" and perhaps \"Slack\", or \"Decision\" with \"Always\" or \"Never\"",
            ));
        }
    };
    Ok(Requirement { region, claim, note })
}

/// Takes the text of whichever of two keys is there, and says whether it was the first.
fn take_either(fields: &mut Fields, keys: [&'static str; 2]) -> Read<Option<(String, bool)>> {
    match (fields.optional(keys[0], Node::text)?, fields.optional(keys[1], Node::text)?) {
        (Some(_), Some(_)) => {
            let keys = name::list(keys.map(name::quoted), "and");
            Err(fields.error(format!("it has both {keys}; give each a requirement of its own")))
        }
        (first, second) => Ok(first.map(|text| (text, true)).or(second.map(|text| (text, false)))),
    }
}

fn take_ends(fields: &mut Fields) -> Read<Ends> {
    Ok(Ends { min: fields.optional("Min", Node::number)?, max: fields.optional("Max", Node::number)? })
}

fn read_extent(node: Node) -> Read<Extent> {
    match node.value {
        Value::Bool(flag) => Ok(Extent::Value(f64::from(flag))),
        Value::String(text) => Ok(Extent::Named(vec![text])),
        Value::Array(_) => node.each(Node::text).map(Extent::Named),
        Value::Number(_) => node.number().map(Extent::Value),
        Value::Object(_) => {
            let mut fields = node.fields()?;
            let ends = take_ends(&mut fields)?;
            fields.refuse_rest().map(|()| Extent::Between(ends))
        }
        _ => Err(node.error("expected one value, a list of names, or a range such as { \"Min\": 2, \"Max\": 5 }")),
    }
}

pub fn write(requirement: &Requirement) -> Value {
    let extent = |extent: &Extent| match extent {
        Extent::Between(ends) => write_ends(*ends).into(),
        Extent::Value(value) => layout::number(*value),
        Extent::Named(texts) if let [text] = &texts[..] => Value::from(text.as_str()),
        Extent::Named(texts) => Value::from(texts.clone()),
    };
    let region = requirement.region.iter().fold(Object::default(), |all, (input, own)| all.put(input, extent(own)));
    let object = Object::default().maybe("Where", region.non_empty());
    let object = match &requirement.claim {
        Claim::Within { output, ends } => object.put("Output", output.as_str()).merge(write_ends(*ends)),
        Claim::Winner { decision, contender, wins } => {
            object.put("Decision", decision.as_str()).put(if *wins { "Always" } else { "Never" }, contender.as_str())
        }
        Claim::Trend { output, input, rises, slack } => object
            .put("Output", output.as_str())
            .put(if *rises { "Rises" } else { "Falls" }, input.as_str())
            .maybe("Slack", (*slack != 0.0).then(|| layout::number(*slack))),
        Claim::Unreadable { source, .. } => return source.clone(),
    };
    object.text("Note", &requirement.note).into()
}

fn write_ends(ends: Ends) -> Object {
    Object::default().maybe("Min", ends.min.map(layout::number)).maybe("Max", ends.max.map(layout::number))
}
