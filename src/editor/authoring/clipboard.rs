//! Rules, sets and variables as text, for cutting, copying and pasting.
//!
//! Rules are plain lines, with `[Name]` above a group and a note after `#`, and a last line has their variables.
//! Whatever lines cannot hold is a small preset whose `Copied` key says which part of it is meant.
//! That is so for sets, variables, and rules that are switched off or have operators of their own.

use std::sync::Arc;

use fuzzyforge::internal::formats::ReadError;
use fuzzyforge::internal::model::rule::{Keyword, TokenKind, tokens};
use fuzzyforge::internal::model::{Edit, Rule, Rules, Set, SetId, Side, System, Variable, VariableId, name};

use super::usage::{self, Names};

const KEY: &str = "Copied";
/// The start of the line below copied rules that has their variables, as a preset.
const VARIABLES: &str = "# Variables: ";

/// What the clipboard holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Clip {
    /// Rules, with any variables that came with them and the settings of those.
    Rules(Box<System>),
    /// Copied sets, in a variable that has the name and the range of the one they came from.
    Sets(Box<Variable>),
    /// Some of a system's variables, with its settings.
    Variables(Box<System>),
}

impl Clip {
    pub fn of_rules(system: &System, indices: &[usize]) -> Self {
        let rules: Rules = indices.iter().filter_map(|&index| system.rules.get(index)).cloned().collect();
        let named = Names::in_rules(rules.iter());
        let is_used = |variable: &&Variable| {
            let mut outputs = system.outputs.iter().filter(|output| named.has(&output.name));
            named.has(&variable.name) || outputs.any(|output| usage::reads(output, &variable.name))
        };
        let [inputs, outputs] = Side::BOTH.map(|side| system.side(side).iter().filter(is_used).cloned().collect());
        Self::Rules(System { inputs, outputs, rules, settings: system.settings.clone(), ..System::default() }.into())
    }

    pub fn of_sets(variable: &Variable, indices: &[usize]) -> Self {
        let sets = indices.iter().filter_map(|&index| variable.sets.get(index)).cloned().collect();
        Self::Sets(Variable { sets, ..Variable::new(Side::Output, &variable.name, variable.range) }.into())
    }

    pub fn of_variable(system: &System, id: VariableId) -> Self {
        let mut part = System { settings: system.settings.clone(), ..System::default() };
        part.side_mut(id.side).extend(system.variable(id).cloned());
        Self::Variables(part.into())
    }

    /// The clip's contents in a few words, such as "3 rules".
    pub fn describe(&self) -> String {
        match self {
            Self::Rules(part) => name::count(part.rules.len(), "rule"),
            Self::Sets(variable) => name::count(variable.sets.len(), "set"),
            Self::Variables(part) => name::list(part.variables().map(|(_, variable)| &variable.name), "and"),
        }
    }

    pub fn to_text(&self) -> String {
        let (what, mut part) = match self {
            Self::Rules(part) => match (write_lines(&part.rules), write_variables(part)) {
                (lines, Some(variables)) if read_lines(&lines) == *part.rules => {
                    return format!("{lines}\n\n{VARIABLES}{variables}");
                }
                _ => ("Rules", (**part).clone()),
            },
            Self::Sets(variable) => ("Sets", System { outputs: vec![(**variable).clone()], ..System::default() }),
            Self::Variables(part) => ("Variables", (**part).clone()),
        };
        part.extras.push((KEY.into(), what.into()));
        part.to_json()
    }

    /// Reads copied text. A whole preset gives its variables, and any other text gives rules.
    pub fn from_text(text: &str) -> Result<Self, ReadError> {
        fuzzyforge::internal::formats::check_size(text.as_bytes())?;
        let text = text.trim_start_matches('\u{feff}');
        if !text.trim_start().starts_with('{') {
            // The variables of several copies may have been put together in a text editor, or cut short there.
            let presets = text.lines().filter_map(|line| line.trim().strip_prefix(VARIABLES));
            let mut parts = presets.filter_map(|preset| System::from_bytes(preset.as_bytes()).ok());
            let mut whole = parts.next().unwrap_or_default();
            for part in parts {
                for (id, variable) in part.variables() {
                    let is_new = !whole.has_name(&variable.name);
                    whole.side_mut(id.side).extend(is_new.then(|| variable.clone()));
                }
            }
            return Ok(Self::Rules(System { rules: read_lines(text).into_iter().collect(), ..whole }.into()));
        }
        let mut part = System::from_bytes(text.as_bytes())?;
        let what = part.extras.drain(..).find(|(key, _)| key == KEY).map(|(_, what)| what);
        Ok(match what.as_ref().and_then(|what| what.as_str()) {
            Some("Rules") => Self::Rules(part.into()),
            Some("Sets") if part.outputs.len() == 1 => Self::Sets(part.outputs.remove(0).into()),
            _ => Self::Variables(part.into()),
        })
    }
}

/// Inserts copied sets, stretched from their variable's range to that of the one they go into.
pub fn pasting_sets(system: &System, from: &Variable, at: SetId) -> Option<Edit> {
    let mut target = system.variable(at.variable)?.clone();
    let mut part = System { outputs: vec![Variable { range: target.range, ..from.clone() }], ..System::default() };
    Edit::RescaleSets(Side::Output.at(0), from.range).apply(&mut part);
    let mut edits = Vec::new();
    for (offset, set) in part.outputs.remove(0).sets.into_iter().enumerate() {
        let is_taken = target.find_set(&set.name).is_some();
        let mut set = Set { name: target.unused_set_name(&set.name), ..set };
        // A category's value is also known by its label.
        if is_taken && target.is_discrete() {
            set.about.label.clear();
        }
        target.sets.push(set.clone());
        edits.push(Edit::InsertSet(at.variable.set(at.index + offset), set.into()));
    }
    Some(Edit::All(edits))
}

/// Adds copied variables under names that are free. An output keeps its kind of conclusion.
pub fn pasting_variables(system: &System, part: &System) -> Edit {
    let mut added = Vec::<String>::new();
    let pasted = part.variables().map(|(id, original)| {
        let mut variable = original.clone();
        let is_taken = |name: &str| system.has_name(name) || added.iter().any(|other| name::same(other, name));
        variable.name = name::unused(&original.name, is_taken);
        added.push(variable.name.clone());
        let defuzzifier = part.inference(original).defuzzifier;
        if id.side == Side::Output && defuzzifier.uses_curve() != system.inference(original).defuzzifier.uses_curve() {
            variable.output.defuzzifier = Some(defuzzifier);
        }
        Edit::InsertVariable(id.side.at(usize::MAX), variable.into())
    });
    Edit::All(pasted.collect())
}

/// A system without its rules, as a preset on one line.
fn write_variables(part: &System) -> Option<String> {
    let preset = System { rules: Rules::default(), ..part.clone() }.to_json();
    Some(serde_json::from_str::<serde_json::Value>(&preset).ok()?.to_string())
}

fn write_lines(rules: &[Rule]) -> String {
    let (mut lines, mut group) = (Vec::new(), None);
    for rule in rules {
        if std::mem::replace(&mut group, rule.group.as_deref()) != group {
            lines.push(format!("[{}]", group.unwrap_or("")));
        }
        lines.push(match rule.about.note.as_str() {
            "" => rule.text().to_owned(),
            note => format!("{}  # {note}", rule.text()),
        });
    }
    lines.join("\n")
}

/// A rule for each line, without the numbers, quotes and punctuation that a book or a JSON file adds.
/// A rule that a page's width has broken is put together again.
fn read_lines(text: &str) -> Vec<Rule> {
    let mut group: Option<Arc<str>> = None;
    let mut read: Vec<(String, String, Option<Arc<str>>)> = Vec::new();
    // These say whether the line above belongs to a rule that began with IF, and whether that has its THEN.
    let (mut is_open, mut has_then, mut dangles) = (false, false, false);
    for line in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim) {
            (group, is_open) = ((!name.is_empty()).then(|| name.into()), false);
            continue;
        }
        let (line, note) = line.split_once('#').unwrap_or((line, ""));
        let line = bare_rule(line);
        let keywords = Vec::from_iter(tokens(&line).map(|token| match token.kind {
            TokenKind::Keyword(keyword) => Some(keyword),
            _ => None,
        }));
        let goes_on = keywords.first().is_some_and(|first| first.is_some() || !has_then || dangles);
        let has = |wanted| keywords.contains(&Some(wanted));
        match read.last_mut().filter(|_| is_open && goes_on && !has(Keyword::If)) {
            Some((above, notes, _)) => {
                (*above, *notes) = (std::mem::take(above) + " " + &line, std::mem::take(notes) + note);
                has_then |= has(Keyword::Then);
            }
            None => {
                (is_open, has_then) = (has(Keyword::If), has(Keyword::Then));
                read.extend((!line.is_empty()).then(|| (line, note.to_owned(), group.clone())));
            }
        }
        dangles = keywords.last().is_some_and(Option::is_some);
    }
    let rule = |(text, note, group): (String, String, _)| {
        let mut rule = Rule::new(text);
        (rule.group, rule.about.note) = (group, note.trim().into());
        rule
    };
    read.into_iter().map(rule).collect()
}

/// A line without its number and its punctuation, and with WITH for a closing `(weight 0.5)`.
pub fn bare_rule(line: &str) -> String {
    let line = line.trim_end().trim_end_matches([',', ';', '.']).trim_matches('"');
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches(['.', ')', ':']).trim();
    let starts_with_if = |text: &&str| tokens(text).next().is_some_and(|it| it.kind == TokenKind::Keyword(Keyword::If));
    let numbered = line.split_once(':').map(|(_, rule)| rule.trim()).filter(starts_with_if);
    let line = numbered.unwrap_or(line).replace(", then ", " then ").replace(", THEN ", " THEN ");
    let weighted = line.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).and_then(|(rule, bracketed)| {
        let (word, weight) = bracketed.split_once([' ', '=', ':'])?;
        let weight = weight.trim_start_matches([' ', '=']);
        word.eq_ignore_ascii_case("weight").then(|| format!("{} WITH {weight}", rule.trim_end()))
    });
    weighted.unwrap_or(line)
}
