//! The `Editor` object: what only this editor uses.
//!
//! Other tools edit the file too, so each entry finds its subject by name or rule text, never by
//! index. Where several subjects share one, `Occurrence` says which, counting from 1.

use std::collections::HashMap;

use serde_json::Value;

use super::exports::{read_exports, write_export};
use super::fields::{Fields, Node, Read};
use super::function::{read_named_numbers, write_named_numbers};
use super::layout::Object;
use super::read::read_rule;
use super::requirement;
use super::write::write_rule;
use super::{decision, preview, schema};
use crate::runtime::model::{
    About, Choice, Code, Diagnostic, Expectation, ExpectedWinner, Hue, InputKind, Pin, Place, Rule, Set, System,
    Tuning, limits, name, rule,
};

/// Finds things by a key that several may share.
struct Index<T>(HashMap<String, Vec<T>>);

impl<T: Copy> Index<T> {
    fn of(items: impl Iterator<Item = (String, T)>) -> Self {
        let mut index = Self(HashMap::new());
        for (key, item) in items {
            index.add(key, item);
        }
        index
    }

    /// Adds an item, and returns its occurrence unless it is the first with that key.
    fn add(&mut self, key: String, item: T) -> Option<usize> {
        let items = self.0.entry(key).or_default();
        items.push(item);
        Some(items.len()).filter(|&occurrence| occurrence > 1)
    }

    fn find(&self, key: &str, fields: &mut Fields, occurrence: &'static str) -> Read<Option<T>> {
        let occurrence = fields.optional(occurrence, |node| node.whole(1..=usize::MAX))?.unwrap_or(1);
        Ok(self.0.get(key).and_then(|items| items.get(occurrence - 1)).copied())
    }
}

fn set_key(variable: &str, set: &str) -> String {
    name::fold(&format!("{variable}\0{set}"))
}

/// A rule's text in a form that survives another tool's changes to spacing or letter case.
fn rule_key(text: &str) -> String {
    rule::tokens(text).map(|token| name::fold(token.span.of(text)) + " ").collect()
}

pub fn read(mut fields: Fields, system: &mut System, remarks: &mut Vec<Diagnostic>) -> Read<()> {
    let variables = Index::of(system.variables().map(|(id, variable)| (name::fold(&variable.name), id)));
    read_list(&mut fields, "Variables", system, remarks, |mut entry, system, remarks| {
        let id = variables.find(&name::fold(&entry.required("Name", Node::text)?), &mut entry, "Occurrence")?;
        let variable = id.and_then(|id| system.variable_mut(id));
        let Some(variable) = variable.filter(|variable| variable.unit.is_empty() && variable.about == About::default())
        else {
            return Ok(false);
        };
        // Another tool's word for a kind stays in the file as an unknown key.
        variable.kind = entry.take_if("Kind", |value| InputKind::from_key(value.as_str()?)).unwrap_or(variable.kind);
        variable.unit = entry.or_default("Unit", Node::text)?;
        variable.about = read_about(entry, remarks)?;
        Ok(true)
    })?;

    let sets = Index::of(system.sets().map(|(id, variable, set)| (set_key(&variable.name, &set.name), id)));
    read_list(&mut fields, "Sets", system, remarks, |mut entry, system, remarks| {
        let key = set_key(&entry.required("Variable", Node::text)?, &entry.required("Name", Node::text)?);
        let set = sets.find(&key, &mut entry, "Occurrence")?.and_then(|id| system.set_mut(id));
        set.map_or(Ok(false), |set| attach_to_set(entry, set, remarks))
    })?;

    let rules = std::cell::OnceCell::new();
    let rules = |system: &System| {
        rules.get_or_init(|| {
            Index::of(system.rules.iter().enumerate().map(|(index, rule)| (rule_key(rule.text()), index)))
        })
    };
    read_list(&mut fields, "Rules", system, remarks, |mut entry, system, remarks| {
        let index = rules(system).find(&rule_key(&entry.required("Text", Node::text)?), &mut entry, "Occurrence")?;
        let rule = index.map(|index| &mut system.rules.make_mut()[index]);
        rule.map_or(Ok(false), |rule| attach_to_rule(entry, rule, remarks))
    })?;

    // For each rule that is on, the ones that are off before it; then those at the end.
    let mut switched_off: HashMap<usize, Vec<Rule>> = HashMap::new();
    read_list(&mut fields, "SwitchedOffRules", system, remarks, |mut entry, system, remarks| {
        let mut rule = entry.required("Rule", |node| read_rule(node, schema::WITH_ACTIVATION, remarks))?;
        let before = match entry.optional("After", Node::text)? {
            Some(text) => rules(system).find(&rule_key(&text), &mut entry, "AfterOccurrence")?.map(|index| index + 1),
            None => Some(0),
        };
        rule.enabled = false;
        rule.off_with_group = entry.or_default("OffWithGroup", Node::flag)?;
        attach_to_rule(entry, &mut rule, remarks)?;
        switched_off.entry(before.unwrap_or(system.rules.len())).or_default().push(rule);
        Ok(true)
    })?;
    if !switched_off.is_empty() {
        let places = system.rules.iter().cloned().map(Some).chain([None]).enumerate();
        system.rules =
            places.flat_map(|(index, on)| switched_off.remove(&index).into_iter().flatten().chain(on)).collect();
    }

    system.decisions = fields.or_default("Decisions", |node| {
        node.at_most(limits::DECISIONS, "decisions")?.each(|node| decision::read(node.fields()?, remarks))
    })?;
    system.pins = fields.or_default("Pins", |node| node.each(|node| read_pin(node.fields()?, remarks)))?;
    system.requirements = requirement::take(&mut fields)?;
    system.exports = fields.or_default("Exports", |node| read_exports(node, remarks))?;
    system.preview = preview::take(&mut fields);
    system.about = read_about(fields, remarks)?;
    Ok(())
}

/// Gives each entry to `place`, and keeps those for which it finds no subject.
fn read_list(
    fields: &mut Fields,
    key: &'static str,
    system: &mut System,
    remarks: &mut Vec<Diagnostic>,
    mut place: impl FnMut(Fields, &mut System, &mut Vec<Diagnostic>) -> Read<bool>,
) -> Read<()> {
    let read_entry = |node: Node| {
        if !place(node.clone().fields()?, system, remarks)? {
            let subject = node.value.get("Name").or(node.value.get("Text")).and_then(Value::as_str).unwrap_or("");
            let message =
                format!("{} is about {}, which is gone; it is kept in the file", node.path, name::quoted(subject));
            remarks.push(Diagnostic::note(Code::OrphanedData, Place::System, message));
            system.orphans.push((key.to_owned(), node.value));
        }
        Ok(())
    };
    fields.optional(key, |node| node.each(read_entry)).map(drop)
}

fn attach_to_set(mut entry: Fields, set: &mut Set, remarks: &mut Vec<Diagnostic>) -> Read<bool> {
    // Another tool's colour, such as "#ff0000", stays in the file as an unknown key.
    let hue = entry.take_if("Color", |value| Hue::from_key(value.as_str()?));
    let is_attached = set.hue.is_none() && attach(entry, &mut set.tuning, &mut set.about, remarks)?;
    if is_attached {
        set.hue = hue;
    }
    Ok(is_attached)
}

fn attach_to_rule(mut entry: Fields, rule: &mut Rule, remarks: &mut Vec<Diagnostic>) -> Read<bool> {
    let group = entry.or_default("Group", Node::text)?;
    let is_attached = rule.group.is_none() && attach(entry, &mut rule.tuning, &mut rule.about, remarks)?;
    if is_attached && !group.trim().is_empty() {
        rule.group = Some(group.trim().into());
    }
    Ok(is_attached)
}

/// Reads the rest of an entry into a set or rule, unless an earlier entry has.
fn attach(mut entry: Fields, tuning: &mut Tuning, about: &mut About, remarks: &mut Vec<Diagnostic>) -> Read<bool> {
    if *tuning != Tuning::Default || *about != About::default() {
        return Ok(false);
    }
    let mut tuning_extras = Vec::new();
    *tuning = entry.or_default("Tuning", |node| match node.value.as_str() {
        Some(text) if name::same_key(text, "Locked") => Ok(Tuning::Locked),
        _ => {
            let mut fields = node.fields()?;
            let bounds = fields.range()?;
            tuning_extras = fields.finish(remarks);
            Ok(Tuning::Within(bounds))
        }
    })?;
    *about = About { tuning_extras, ..read_about(entry, remarks)? };
    Ok(true)
}

fn read_about(mut fields: Fields, remarks: &mut Vec<Diagnostic>) -> Read<About> {
    Ok(About {
        label: fields.or_default("Label", Node::text)?,
        note: fields.or_default("Note", Node::text)?,
        extras: fields.finish(remarks),
        ..About::default()
    })
}

pub fn read_pin(mut fields: Fields, remarks: &mut Vec<Diagnostic>) -> Read<Pin> {
    let expectation = |node: Node| {
        let mut fields = node.fields()?;
        Ok(Expectation {
            output: fields.required("Output", Node::text)?,
            range: fields.range()?,
            extras: fields.finish(remarks),
        })
    };
    let winner = |(decision, node): (String, Node)| Ok(ExpectedWinner { decision, output: node.text()? });
    let winners: Vec<_> =
        fields.or_default("Winners", |node| node.fields()?.rest().into_iter().map(winner).collect())?;
    Ok(Pin {
        inputs: fields.or_default("Inputs", read_named_numbers)?,
        expectations: match winners.is_empty() {
            true => fields.required("Expect", |node| node.each(expectation))?,
            false => fields.or_default("Expect", |node| node.each(expectation))?,
        },
        winners,
        note: fields.or_default("Note", Node::text)?,
        extras: fields.finish(remarks),
    })
}

/// The `Editor` object, if there is anything to keep.
pub fn write(system: &System) -> Option<Object> {
    let mut seen = Index::of(std::iter::empty());
    let variables = system.variables().filter_map(|(_, variable)| {
        let subject = Object::default().put("Name", variable.name.as_str());
        let subject = subject.maybe("Occurrence", seen.add(name::fold(&variable.name), ()));
        let data = Object::default().choice("Kind", variable.is_discrete().then_some(variable.kind));
        let mut about = variable.about.clone();
        about.extras.retain(|(key, _)| !variable.is_discrete() || !name::same_key(key, "Kind"));
        let data = data.text("Unit", &variable.unit).merge(write_data(Tuning::Default, &about));
        Some(subject.merge(data.non_empty()?).into())
    });
    let variables = variables.collect();

    let mut seen = Index::of(std::iter::empty());
    let sets = system.sets().filter_map(|(_, variable, set)| {
        let subject = Object::default().put("Variable", variable.name.as_str()).put("Name", set.name.as_str());
        let subject = subject.maybe("Occurrence", seen.add(set_key(&variable.name, &set.name), ()));
        let mut about = set.about.clone();
        about.extras.retain(|(key, _)| set.hue.is_none() || !name::same_key(key, "Color"));
        let data = Object::default().maybe("Color", set.hue.map(Hue::key)).merge(write_data(set.tuning, &about));
        Some(subject.merge(data.non_empty()?).into())
    });
    let sets = sets.collect();

    let (rules, switched_off) = write_rules(system);
    let with_orphans = |key: &str, mut entries: Vec<Value>| {
        entries.extend(system.orphans.iter().filter(|(list, _)| list == key).map(|(_, entry)| entry.clone()));
        Object::default().list(key, entries)
    };
    Object::default()
        .text("Label", &system.about.label)
        .text("Note", &system.about.note)
        .merge(with_orphans("Variables", variables))
        .merge(with_orphans("Sets", sets))
        .merge(with_orphans("Rules", rules))
        .list("SwitchedOffRules", switched_off)
        .list("Decisions", system.decisions.iter().map(decision::write).collect())
        .list("Pins", system.pins.iter().map(write_pin).collect())
        .list(requirement::KEY, system.requirements.iter().map(requirement::write).collect())
        .list("Exports", system.exports.iter().map(write_export).collect())
        .maybe(preview::KEY, system.preview.as_deref().cloned())
        .extras(&system.about.extras)
        .non_empty()
}

/// The entries of the rules that are on, and of the rules that are off.
fn write_rules(system: &System) -> (Vec<Value>, Vec<Value>) {
    let (mut on, mut off) = (Vec::new(), Vec::new());
    let data = |rule: &Rule| {
        let is_off_with_group = rule.off_with_group && !rule.enabled;
        let group = Object::default().maybe("Group", rule.group.as_deref());
        group.maybe("OffWithGroup", is_off_with_group.then_some(true)).merge(write_data(rule.tuning, &rule.about))
    };
    let count = system.rules.iter().rposition(|rule| !rule.enabled || data(rule).non_empty().is_some());
    let mut seen = Index::of(std::iter::empty());
    let (mut last_text, mut last_occurrence) = (None, None);
    for rule in &system.rules[..count.map_or(0, |last| last + 1)] {
        if rule.enabled {
            (last_text, last_occurrence) = (Some(rule.text()), seen.add(rule_key(rule.text()), ()));
            let subject = Object::default().put("Text", rule.text()).maybe("Occurrence", last_occurrence);
            on.extend(data(rule).non_empty().map(|data| Value::from(subject.merge(data))));
        } else {
            let entry = Object::default().put("Rule", write_rule(rule)).maybe("After", last_text);
            off.push(entry.maybe("AfterOccurrence", last_occurrence).merge(data(rule)).into());
        }
    }
    (on, off)
}

fn write_data(tuning: Tuning, about: &About) -> Object {
    let tuning = match tuning {
        Tuning::Default => None,
        Tuning::Locked => Some(Value::from("Locked")),
        Tuning::Within(bounds) => Some(Object::default().range(bounds).extras(&about.tuning_extras).into()),
    };
    Object::default()
        .text("Label", &about.label)
        .text("Note", &about.note)
        .maybe("Tuning", tuning)
        .extras(&about.extras)
}

pub fn write_pin(pin: &Pin) -> Value {
    let winners = pin.winners.iter().fold(Object::default(), |all, each| all.put(&each.decision, each.output.as_str()));
    let expectation = |each: &Expectation| {
        Object::default().put("Output", each.output.as_str()).range(each.range).extras(&each.extras)
    };
    Object::default()
        .put("Inputs", write_named_numbers(&pin.inputs))
        .put("Expect", pin.expectations.iter().map(expectation).collect::<Value>())
        .maybe("Winners", winners.non_empty())
        .text("Note", &pin.note)
        .extras(&pin.extras)
        .into()
}
