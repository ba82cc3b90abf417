//! Unknown keys of a preset that were meant to change its results.
//!
//! A preset keeps the keys that we do not know, because other tools add their own. One is taken for
//! a slip only if both its name and its value suit a key of ours. The file still opens, with an
//! error, so that the editor can mend it.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Bound, Choice, Code, Defuzzifier, Diagnostic, Edit, Extras, Grid, Implication, Place, Reduction, SNorm, SetId,
    Side, System, TNorm, VariableId, name,
};

/// The most slips that are listed. More would say nothing new.
const MAX_LISTED: usize = 100;

/// An object of a preset that can have unknown keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Preset,
    Settings,
    Editor,
    Variable(VariableId),
    Range(VariableId),
    Set(SetId),
    Function(SetId, Bound),
    Rule(usize),
}

/// The kinds of object that a key can belong in.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Preset,
    Settings,
    Editor,
    Input,
    Output,
    Range,
    Set,
    Function,
    Rule,
}

/// A key of ours that bears on results.
struct Key {
    name: &'static str,
    homes: &'static [Home],
    /// What other tools, or a guess, would call the key.
    aliases: &'static [&'static str],
    content: Content,
}

/// What a key's value looks like.
#[derive(Clone, Copy)]
enum Content {
    /// One of a few words, which the function knows.
    Word(fn(&str) -> bool),
    /// Whatever the function accepts.
    Other(fn(&Value) -> bool),
}

const METHOD: &[Home] = &[Home::Settings, Home::Output];
const VARIABLE: &[Home] = &[Home::Input, Home::Output];

/// The keys that bear on results. Where several suit, the first is suggested.
#[rustfmt::skip]
const KEYS: &[Key] = {
    use Content::{Other, Word};
    const fn key(name: &'static str, homes: &'static [Home], aliases: &'static [&'static str], content: Content) -> Key {
        Key { name, homes, aliases, content }
    }
    &[
        key("DefuzzificationMethod", METHOD, &["DefuzzMethod", "Defuzzifier"], Word(is::<Defuzzifier>)),
        key("AndOperator", &[Home::Settings, Home::Rule], &["And", "AndMethod", "Conjunction", "TNorm"], Word(is::<TNorm>)),
        key("OrOperator", &[Home::Settings, Home::Rule], &["Or", "OrMethod", "Disjunction", "SNorm"], Word(is::<SNorm>)),
        key("Implication", &[Home::Settings, Home::Output, Home::Rule], &["ImpMethod", "ImplicationMethod"], Word(is::<Implication>)),
        key("Aggregation", METHOD, &["AggMethod", "AggregationMethod", "Accumulation"], Word(is::<SNorm>)),
        key("Sampling", METHOD, &["SamplingMethod"], Word(is::<Grid>)),
        key("TypeReduction", &[Home::Settings], &["TypeReductionMethod", "TypeRedMethod", "Reduction"], Word(is::<Reduction>)),
        key("SampleCount", METHOD, &["Samples", "NumSamples", "SamplePoints", "Resolution"], Other(|it| number(it).is_some_and(|n| n >= 2.0))),
        key("Activation", &[Home::Settings, Home::Rule], &["ActivationMethod"], Other(|it| has(it, "Method"))),
        key("Fallback", &[Home::Output], &["Default", "FallbackValue"], Other(is_fallback)),
        key("DefaultValue", VARIABLE, &[], Other(|it| number(it).is_some())),
        key("Clamp", VARIABLE, &["Clamped", "LockRange"], Other(|it| flag(it).is_some())),
        key("HoldLastValue", &[Home::Output], &["HoldValue", "LockPrevious"], Other(|it| flag(it) == Some(true))),
        key("Sets", VARIABLE, &["Terms", "FuzzySets", "MembershipFunctions"], Other(|it| has(&it[0], "Function"))),
        key("LowerFunction", &[Home::Set], &["LowerMF"], Other(|it| has(it, "Type"))),
        key("Inverted", &[Home::Function], &["Inverse", "IsInverted", "Negated"], Other(|it| flag(it) == Some(true))),
        key("Height", &[Home::Function], &[], Other(|it| number(it).is_some_and(|n| n > 0.0 && n < 1.0))),
        key("Coefficients", &[Home::Function], &["Coeffs", "Factors"], Other(|it| it.is_object() || it.is_array())),
        key("Settings", &[Home::Preset], &["Options", "Config", "Inference"], Other(holds_a_setting)),
        key("Inputs", &[Home::Preset], &["InputVariables"], Other(|it| has(&it[0], "Range"))),
        key("Outputs", &[Home::Preset], &["OutputVariables"], Other(|it| has(&it[0], "Range"))),
        key("Rules", &[Home::Preset], &["RuleBase", "RuleBlock"], Other(|it| is_rule(&it[0]))),
        key("Controller", &[Home::Preset], &[], Other(is_controller)),
        key("Editor", &[Home::Preset], &[], Other(|it| has(it, "Decisions") || has(it, "Requirements"))),
        key("Decisions", &[Home::Editor], &[], Other(|it| has(&it[0], "Outputs"))),
        key("Requirements", &[Home::Editor], &[], Other(are_requirements)),
    ]
};

/// An error for each slip outside the rules.
pub fn in_declarations(system: &System) -> Vec<Diagnostic> {
    let whole = [
        (Holder::Preset, &system.extras),
        (Holder::Settings, &system.settings.extras),
        (Holder::Editor, &system.about.extras),
    ];
    let variables = system
        .variables()
        .flat_map(|(id, it)| [(Holder::Variable(id), &it.extras), (Holder::Range(id), &it.range_extras)]);
    let sets = system.sets().flat_map(|(id, _, set)| {
        let lower = set.function.lower.as_ref().map(|lower| (Holder::Function(id, Bound::Lower), &lower.extras));
        [(Holder::Set(id), &set.extras), (Holder::Function(id, Bound::Upper), &set.function.extras)]
            .into_iter()
            .chain(lower)
    });
    faults(whole.into_iter().chain(variables).chain(sets))
}

/// An error for each slip in a rule that is switched on.
pub fn in_rules(system: &System) -> Vec<Diagnostic> {
    let rules = system.rules.iter().enumerate().filter(|(_, rule)| rule.enabled);
    faults(rules.map(|(index, rule)| (Holder::Rule(index), &rule.extras)))
}

/// Whether a value looks like a list of requirements, which would go unchecked under any other key.
pub fn are_requirements(value: &Value) -> bool {
    has(&value[0], "Output") || has(&value[0], "Decision")
}

/// Whether `written` is `key`, a few keystrokes away from it, or the start of it.
pub fn is_slip_for(written: &str, key: &str) -> bool {
    let letters = |text: &str| text.replace([' ', '_', '-'], "").to_lowercase();
    let (written, key) = (letters(written), letters(key));
    let allowed = if key.len() < 4 { 0 } else { 1 + key.len() / 9 };
    (written.len() >= 4 && key.starts_with(&written))
        || (written.len().abs_diff(key.len()) <= allowed && strsim::osa_distance(&written, &key) <= allowed)
}

fn faults<'a>(holders: impl Iterator<Item = (Holder, &'a Extras)>) -> Vec<Diagnostic> {
    let keys = holders.flat_map(|(holder, extras)| extras.iter().map(move |(key, value)| (holder, key, value)));
    let fault = |(holder, key, value): (Holder, &String, &Value)| {
        let advice = advice(holder.home(), key, value)?;
        let message = format!("{} in {} would be ignored; {advice}", name::quoted(key), holder.home().caption());
        let fault = Diagnostic::error(Code::UnknownKey, holder.place(), message);
        Some(fault.with_fix("Remove the key", Edit::RemoveKey(holder, key.clone())))
    };
    keys.filter_map(fault).take(MAX_LISTED).collect()
}

/// What to write in place of an unknown key, unless it seems to be another tool's.
fn advice(home: Home, written: &str, value: &Value) -> Option<String> {
    if let Some(advice) = advice_on_rule(written, value).filter(|_| home == Home::Rule) {
        return Some(advice.into());
    }
    let is_at_home = |key: &&Key| key.homes.contains(&home);
    if let Some(key) = KEYS.iter().filter(is_at_home).find(|key| name::same_key(key.name, written)) {
        // Only a key that is newer than the file's schema is left unread in its own place.
        return (["TypeReduction", "Controller"].contains(&key.name) && key.suits(value))
            .then(|| "set SchemaVersion to 104".into());
    }
    // Beside a name that is nearly right, even another tool's word for a method shows what was meant.
    let is_plausible = |key: &Key| key.suits(value) || (key.is_word() && value.is_string());
    let misspelt = KEYS.iter().filter(is_at_home).find(|key| is_plausible(key) && key.resembles(written));
    let by_value = || KEYS.iter().find(|key| home == Home::Settings && key.is_word() && key.suits(value));
    if let Some(key) = misspelt.or_else(by_value) {
        return Some(format!("did you mean \"{}\"?", key.name));
    }
    let is_named = |key: &Key| name::same_key(key.name, written) || (key.is_word() && key.resembles(written));
    let key = KEYS.iter().find(|key| key.suits(value) && is_named(key))?;
    Some(format!("\"{}\" belongs in {}", key.name, name::list(key.homes.iter().map(|home| home.caption()), "or")))
}

/// Advice on another tool's key for a rule's weight or state, which a preset says in other ways.
fn advice_on_rule(written: &str, value: &Value) -> Option<&'static str> {
    let is_any = |keys: &[&str]| keys.iter().any(|key| is_slip_for(written, key));
    let switches_off = |is_on: bool| if is_on { is_any(&["Disabled"]) } else { is_any(&["Enabled", "Active"]) };
    if number(value).is_some_and(|weight| weight != 1.0) && is_any(&["Weight"]) {
        Some("end the rule's text with its weight, as in WITH 0.5")
    } else {
        flag(value).is_some_and(switches_off).then_some("a rule that is off belongs in Editor's SwitchedOffRules")
    }
}

impl Key {
    fn is_word(&self) -> bool {
        matches!(self.content, Content::Word(_))
    }

    fn suits(&self, value: &Value) -> bool {
        match self.content {
            Content::Word(is_known) => value.as_str().is_some_and(is_known),
            Content::Other(accepts) => accepts(value),
        }
    }

    fn resembles(&self, written: &str) -> bool {
        is_slip_for(written, self.name) || self.aliases.iter().any(|alias| is_slip_for(written, alias))
    }
}

fn is<C: Choice>(word: &str) -> bool {
    C::from_key(word).is_some()
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok())
}

/// Whether `value` is an object with this key, however that is spelt.
pub fn has(value: &Value, key: &str) -> bool {
    value.as_object().is_some_and(|object| object.keys().any(|own| name::same_key(own, key)))
}

/// Whether `value` looks like our `Controller` section, and not another tool's.
pub fn is_controller(value: &Value) -> bool {
    has(value, "Signals") || (has(value, "Step") && has(value, "Parameters"))
}

fn is_fallback(value: &Value) -> bool {
    number(value).is_some() || value.as_str().is_some_and(|word| name::same_key(word, "Undefined"))
}

fn is_rule(value: &Value) -> bool {
    has(value, "Text")
        || value.as_str().is_some_and(|text| text.split_whitespace().any(|word| name::same(word, "THEN")))
}

fn holds_a_setting(value: &Value) -> bool {
    KEYS.iter().any(|key| key.homes.contains(&Home::Settings) && has(value, key.name))
}

impl Home {
    fn caption(self) -> &'static str {
        match self {
            Self::Preset => "the top level",
            Self::Settings => "Settings",
            Self::Editor => "Editor",
            Self::Input => "an input",
            Self::Output => "an output",
            Self::Range => "a Range",
            Self::Set => "a set",
            Self::Function => "a set's Function",
            Self::Rule => "a rule",
        }
    }
}

impl Holder {
    fn home(self) -> Home {
        match self {
            Self::Preset => Home::Preset,
            Self::Settings => Home::Settings,
            Self::Editor => Home::Editor,
            Self::Variable(id) if id.side == Side::Input => Home::Input,
            Self::Variable(_) => Home::Output,
            Self::Range(_) => Home::Range,
            Self::Set(_) => Home::Set,
            Self::Function(..) => Home::Function,
            Self::Rule(_) => Home::Rule,
        }
    }

    fn place(self) -> Place {
        match self {
            Self::Preset | Self::Settings | Self::Editor => Place::System,
            Self::Variable(id) | Self::Range(id) => Place::Variable(id),
            Self::Set(id) | Self::Function(id, _) => Place::Set(id),
            Self::Rule(index) => Place::Rule(index, None),
        }
    }

    /// The object's unknown keys, unless it is gone from the system.
    pub(super) fn extras_mut(self, system: &mut System) -> Option<&mut Extras> {
        Some(match self {
            Self::Preset => &mut system.extras,
            Self::Settings => &mut system.settings.extras,
            Self::Editor => &mut system.about.extras,
            Self::Variable(id) => &mut system.variable_mut(id)?.extras,
            Self::Range(id) => &mut system.variable_mut(id)?.range_extras,
            Self::Set(id) => &mut system.set_mut(id)?.extras,
            Self::Function(id, Bound::Upper) => &mut system.set_mut(id)?.function.extras,
            Self::Function(id, Bound::Lower) => &mut Arc::make_mut(system.set_mut(id)?.function.lower.as_mut()?).extras,
            Self::Rule(index) => &mut system.rules.make_mut().get_mut(index)?.extras,
        })
    }
}
