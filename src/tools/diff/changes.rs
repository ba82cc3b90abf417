//! What changed between two versions, in words.
//!
//! Renames, rules and requirements are compared as the model has them. All the rest is compared as it is saved, so that
//! no difference between two files goes unmentioned.

use serde_json::{Map, Value, json};

use super::{matching, rules};
use crate::runtime::model::{Decision, Edit, Place, Requirement, Side, System, Variable, name};
use crate::runtime::project::Chain;

/// The keys that only group others, and would add nothing to a sentence.
const SILENT_KEYS: [&str; 3] = ["Editor", "Function", "Settings"];
/// The most characters of a value that are quoted.
const MAX_QUOTED: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// A sentence without its capital and its full stop.
    pub words: String,
    /// Where to look in the new version.
    pub place: Option<Place>,
}

impl Change {
    pub(super) fn new(words: String, place: Option<Place>) -> Self {
        Self { words, place }
    }
}

pub fn between(old: &Chain, new: &Chain) -> Vec<Change> {
    if old.is_one_system() && new.is_one_system() {
        return of_system(old.interface(), new.interface());
    }
    let mut changes = Vec::new();
    let matches = matching::matched(old.members(), new.members(), |it| &it.name, |a, b| a.system == b.system);
    let gone = old.members().iter().enumerate().filter(|(index, _)| !matches.contains(&Some(*index)));
    changes.extend(gone.map(|(_, member)| Change::new(format!("system {} was removed", member.name), None)));
    for ((index, member), before) in new.members().iter().enumerate().zip(&matches) {
        let (title, place) = (format!("system {}", member.name), Some(Place::member(index)));
        match before.map(|before| &old.members()[before]) {
            None => changes.push(Change::new(format!("{title} was added"), place)),
            Some(before) if before.name != member.name => {
                changes.push(Change::new(format!("system {} was renamed {}", before.name, member.name), place));
            }
            Some(before) => changes.extend(of_system(&before.system, &member.system).into_iter().map(|own| {
                let place = own.place.map(|place| Place::Member(index, Box::new(place)));
                Change::new(format!("{title}: {}", own.words), place)
            })),
        }
    }
    let wires = |chain: &Chain| {
        let ends = chain.links().map(|(from, to)| (chain.address(Side::Output, from), chain.address(Side::Input, to)));
        Vec::from_iter(ends.map(|(from, to)| format!("the wire from {from} to {to}")))
    };
    changes.extend(came_and_went(&wires(old), &wires(new), |_| None));
    let whole =
        |chain: &Chain| Some(&**chain.interface()).filter(|_| !chain.is_one_system()).cloned().unwrap_or_default();
    let [before, after] = [old, new].map(whole);
    let own =
        |whole: &System| System { inputs: Vec::new(), outputs: Vec::new(), requirements: Vec::new(), ..whole.clone() };
    changes.extend(of_system(&own(&before), &own(&after)));
    changes.extend(of_requirements(&with_new_names(&before, &after).0, &after));
    changes
}

fn of_system(old: &System, new: &System) -> Vec<Change> {
    let (mut old, mut changes) = with_new_names(old, new);
    if old == System::default() {
        old.settings = new.settings.clone();
    }
    let mut walk = Walk { new, changes: Vec::new() };
    walk.compare(&[], Some(&saved(&old)), Some(&saved(new)));
    changes.extend(walk.changes);
    changes.extend(rules::between(&old, new));
    changes.extend(of_requirements(&old, new));
    changes
}

fn of_requirements(old: &System, new: &System) -> Vec<Change> {
    let words = |requirement: &Requirement| match requirement.note.trim() {
        "" => format!("\"{}\"", requirement.sentence(new)),
        note => format!("\"{}\" ({})", requirement.sentence(new), shortened(note)),
    };
    let (original, after) = (with_named_values(old), &with_named_values(new));
    let mut before = original.clone();
    let mut changes = Vec::new();
    for (index, (then, now)) in before.iter_mut().zip(after).enumerate() {
        if then.subject() == now.subject() && !after.contains(then) && !original.contains(now) {
            let said = format!("requirement {} changed from {} to {}", index + 1, words(then), words(now));
            changes.push(Change::new(said, Some(Place::Requirement(index))));
            then.clone_from(now);
        }
    }
    let [before, after] =
        [&before, after].map(|all| Vec::from_iter(all.iter().map(|it| format!("the requirement {}", words(it)))));
    changes.extend(came_and_went(&before, &after, |index| Some(Place::Requirement(index))));
    changes
}

/// A system's requirements with each category's values given by name, since the two versions may number them differently.
fn with_named_values(system: &System) -> Vec<Requirement> {
    let mut requirements = system.requirements.clone();
    for (input, extent) in requirements.iter_mut().flat_map(|requirement| &mut requirement.region) {
        if let Some(index) = system.find_on(Side::Input, input) {
            *extent = extent.by_name(&system.inputs[index]);
        }
    }
    requirements
}

/// Says which of some things, each given in words, were removed and which were added.
fn came_and_went(old: &[String], new: &[String], place: impl Fn(usize) -> Option<Place>) -> Vec<Change> {
    let removed = old.iter().filter(|it| !new.contains(it)).map(|it| Change::new(format!("{it} was removed"), None));
    let added = new.iter().enumerate().filter(|(_, it)| !old.contains(it));
    removed.chain(added.map(|(index, it)| Change::new(format!("{it} was added"), place(index)))).collect()
}

/// The old system with its variables, sets and decisions renamed as in the new, so that a rename is one change and not
/// one for each rule.
fn with_new_names(old: &System, new: &System) -> (System, Vec<Change>) {
    let (mut renamed, mut changes) = (old.clone(), Vec::new());
    for side in Side::BOTH {
        for (index, before) in matching::variables(old.side(side), new.side(side)).into_iter().enumerate() {
            let Some(id) = before.map(|before| side.at(before)) else { continue };
            let (before, after) = (&old.side(side)[id.index], &new.side(side)[index]);
            if before.name != after.name {
                let words = format!("{} {} was renamed {}", side.noun(), before.name, after.name);
                changes.push(Change::new(words, Some(Place::Variable(side.at(index)))));
                Edit::RenameVariable(id, after.name.clone()).apply(&mut renamed);
            }
            for ((at, set), found) in after.sets.iter().enumerate().zip(matching::sets(&before.sets, &after.sets)) {
                if let Some(found) = found.filter(|&found| before.sets[found].name != set.name) {
                    let words = format!("set {}.{} was renamed {}", after.name, before.sets[found].name, set.name);
                    changes.push(Change::new(words, Some(Place::Set(side.at(index).set(at)))));
                    Edit::RenameSet(id.set(found), set.name.clone()).apply(&mut renamed);
                }
            }
        }
    }
    for (after, found) in
        new.decisions.iter().zip(matching::matched(&old.decisions, &new.decisions, |it| &it.name, |_, _| true))
    {
        if let Some(found) = found.filter(|&found| old.decisions[found].name != after.name) {
            changes
                .push(Change::new(format!("decision {} was renamed {}", old.decisions[found].name, after.name), None));
            let decision = Decision { name: after.name.clone(), ..renamed.decisions[found].clone() };
            Edit::ReplaceDecision(found, decision).apply(&mut renamed);
        }
    }
    (renamed, changes)
}

/// A system as it is saved, without its rules and requirements, and with each thing's editor data beside the rest of it.
fn saved(system: &System) -> Value {
    let bare = System { rules: Default::default(), requirements: Vec::new(), ..system.clone() };
    let Ok(Value::Object(mut saved)) = serde_json::from_str(&bare.to_json()) else { return Value::Null };
    saved.shift_remove("SchemaVersion");
    let editor = saved.entry("Editor").or_insert(json!({})).as_object_mut();
    let take = |editor: &mut Map<String, Value>, key: &str| {
        let Some(Value::Array(entries)) = editor.shift_remove(key) else { return Default::default() };
        let keyed = entries.into_iter().filter_map(|entry| {
            let Value::Object(mut entry) = entry else { return None };
            let names =
                ["Variable", "Name"].map(|key| entry.shift_remove(key).and_then(|it| Some(it.as_str()?.to_owned())));
            Some((names, entry))
        });
        keyed.collect::<std::collections::HashMap<_, _>>()
    };
    let [mut of_variables, mut of_sets] =
        editor.map(|it| ["Variables", "Sets"].map(|key| take(it, key))).unwrap_or_default();
    for (key, side) in [("Inputs", Side::Input), ("Outputs", Side::Output)] {
        let entries = saved.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        for (entry, variable) in entries.filter_map(Value::as_object_mut).zip(system.side(side)) {
            entry.extend(of_variables.remove(&[None, Some(variable.name.clone())]).unwrap_or_default());
            let sets = entry.get_mut("Sets").and_then(Value::as_array_mut).into_iter().flatten();
            for (own, set) in sets.filter_map(Value::as_object_mut).zip(&variable.sets) {
                own.extend(of_sets.remove(&[Some(variable.name.clone()), Some(set.name.clone())]).unwrap_or_default());
                // A category's shapes and range only number its values.
                own.retain(|key, _| key != "Function" || !variable.is_discrete());
            }
            entry.insert("Clamp".into(), if variable.clamp { "on" } else { "off" }.into());
            entry.retain(|key, _| key != "Range" || !variable.is_discrete());
        }
    }
    saved.into()
}

/// One step on the way to a saved value.
#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    /// An item of the list with this key, by its name or else by its number.
    Item(&'a str, &'a str),
}

struct Walk<'a> {
    new: &'a System,
    changes: Vec<Change>,
}

impl Walk<'_> {
    fn compare(&mut self, path: &[Step<'_>], old: Option<&Value>, new: Option<&Value>) {
        let is_item = matches!(path.last(), Some(Step::Item(..)));
        let outcome = match (old, new) {
            _ if old == new => return,
            (Some(Value::Object(old)), Some(Value::Object(new))) if old.get("Type") == new.get("Type") => {
                for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
                    self.compare(&[path, &[Step::Key(key)]].concat(), old.get(key), new.get(key));
                }
                return;
            }
            _ if let (Some(old), Some(new), [rest @ .., Step::Key(key)]) = (items(old), items(new), path) => {
                return self.compare_lists(rest, key, old, new);
            }
            (Some(old), Some(new)) => format!("changed from {} to {}", in_words(old), in_words(new)),
            (None, Some(Value::Object(_))) if is_item || path.len() == 1 => "was added".into(),
            (None, Some(new)) => format!("was set to {}", in_words(new)),
            (Some(Value::Object(_)), None) if is_item || path.len() == 1 => "was removed".into(),
            (Some(old), None) => format!("is no longer {}", in_words(old)),
            (None, None) => return,
        };
        self.say(path, &outcome);
    }

    fn compare_lists(&mut self, path: &[Step<'_>], key: &str, old: &[Value], new: &[Value]) {
        fn name_of(item: &Value) -> &str {
            item.get("Name").and_then(Value::as_str).unwrap_or_default()
        }
        let mut matches = matching::matched(old, new, name_of, |_, _| false);
        if old.len() != new.len() && new.iter().chain(old).all(|item| name_of(item).is_empty()) {
            matches = new.iter().map(|item| old.iter().position(|it| it == item)).collect();
        }
        let mut compare = |item: &Value, index: usize, old: Option<&Value>, new: Option<&Value>| {
            let number = (index + 1).to_string();
            let step = Step::Item(key, Some(name_of(item)).filter(|it| !it.is_empty()).unwrap_or(&number));
            self.compare(&[path, &[step]].concat(), old, new);
        };
        for (index, item) in old.iter().enumerate().filter(|(index, _)| !matches.contains(&Some(*index))) {
            compare(item, index, Some(item), None);
        }
        for ((index, item), found) in new.iter().enumerate().zip(&matches) {
            compare(item, index, found.map(|found| &old[found]), Some(item));
        }
        if !matches.iter().flatten().is_sorted() {
            self.say(&[path, &[Step::Key(key)]].concat(), "are in another order");
        }
    }

    fn say(&mut self, path: &[Step<'_>], outcome: &str) {
        let variable = |key: &str, wanted: &str| {
            let side = [("Inputs", Side::Input), ("Outputs", Side::Output)].into_iter().find(|it| it.0 == key)?.1;
            Some(side.at(self.new.find_on(side, wanted)?))
        };
        let (subject, place, rest) = match *path {
            [Step::Item(key, own), Step::Item("Sets", set), ref rest @ ..] => {
                let id = variable(key, own);
                let is_value = id.and_then(|id| self.new.variable(id)).is_some_and(Variable::is_discrete);
                let place = self.new.find_set(own, set).map(Place::Set).or(id.map(Place::Variable));
                (format!("{} {own}.{set}", if is_value { "value" } else { "set" }), place, rest)
            }
            [first @ Step::Item(key, own), ref rest @ ..] => {
                (steps_in_words(&[first]), variable(key, own).map(Place::Variable), rest)
            }
            [Step::Key("Settings"), ..] => (String::new(), Some(Place::System), path),
            _ => (String::new(), None, path),
        };
        let words = match (subject.as_str(), steps_in_words(rest).as_str()) {
            ("", what) => format!("{what} {outcome}"),
            (subject, "") if rest.is_empty() => format!("{subject} {outcome}"),
            (subject, "") => format!("{subject}: the shape {outcome}"),
            (subject, what) => format!("{subject}: {what} {outcome}"),
        };
        self.changes.push(Change::new(words, place));
    }
}

/// The items of a list of objects. A list that is left out has none.
fn items(list: Option<&Value>) -> Option<&[Value]> {
    list.map_or(Some(&[]), |list| Some(&list.as_array().filter(|items| items.iter().all(Value::is_object))?[..]))
}

/// A way to a value, such as "controller parameter Gain value". Names that the user chose stay as they are.
fn steps_in_words(steps: &[Step<'_>]) -> String {
    let mut words = Vec::new();
    let mut is_users = false;
    for step in steps {
        words.extend(match *step {
            Step::Key(key) if is_users => Some(key.to_owned()),
            Step::Key(key) if SILENT_KEYS.contains(&key) => None,
            Step::Key(key) => Some(key_in_words(key)),
            Step::Item(key, own) => Some(format!("{} {own}", key_in_words(key.trim_end_matches('s')))),
        });
        is_users = matches!(
            step,
            Step::Key("Parameters" | "Signals" | "Coefficients" | "Inputs" | "Cooldowns" | "Vetoes" | "Winners")
        );
    }
    words.join(" ")
}

fn key_in_words(key: &str) -> String {
    match key {
        "AndOperator" => "AND".into(),
        "OrOperator" => "OR".into(),
        key => name::in_words(key),
    }
}

fn in_words(value: &Value) -> String {
    let whole = match value {
        Value::String(text) if text.chars().all(char::is_alphanumeric) && !text.is_empty() => text.clone(),
        Value::Object(shape) if let Some(Value::String(kind)) = shape.get("Type") => {
            let rest = shape.iter().filter(|(key, _)| *key != "Type").map(|(_, value)| in_words(value));
            format!("{kind} ({})", Vec::from_iter(rest).join(", "))
        }
        other => other.to_string(),
    };
    shortened(&whole)
}

fn shortened(text: &str) -> String {
    let mut start: String = text.chars().take(MAX_QUOTED).map(|c| if c.is_control() { ' ' } else { c }).collect();
    start.extend(text.chars().nth(MAX_QUOTED).map(|_| '…'));
    start
}
