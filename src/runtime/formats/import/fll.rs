//! FuzzyLite's `.fll`: lines of `key: value`, each about the latest variable or rule block.

use super::draft::{Block, Declared, Dialect, Draft, Term};
use super::keys::{Entry, Keys};
use super::{Read, Remarks, choose, first_word, flag, implication, is_one_of, number, refusal};
use crate::runtime::formats::names::{FLL_AND, FLL_DEFUZZIFIERS, FLL_OR, FLL_SHAPES, PYFUZZYLITE_KINDS};
use crate::runtime::model::{Activation, ActivationMethod, Choice, Comparison, Defuzzifier, Range, Side, limits, name};

const ENGINE_KEYS: &[&str] = &["description", "Engine", "InputVariable", "OutputVariable"];
#[rustfmt::skip]
const VARIABLE_KEYS: &[&str] = &[
    "description", "enabled", "range", "lock-range", "lock-previous", "lock-valid", "default", "aggregation",
    "accumulation", "defuzzifier", "term", "InputVariable", "OutputVariable", "RuleBlock",
];
const BLOCK_KEYS: &[&str] =
    &["description", "enabled", "conjunction", "disjunction", "implication", "activation", "rule", "RuleBlock"];

#[derive(Clone, Copy)]
enum Section {
    Engine,
    Variable(Side, usize),
    Block(usize),
}

/// Whether only an `.fll` can have this line.
pub fn starts(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| is_one_of(key.trim(), &["Engine", "InputVariable", "OutputVariable"]))
}

pub fn read(text: &str, report: &mut Remarks) -> Read<Draft> {
    let mut draft = Draft::new(Dialect::FuzzyLite);
    let (mut section, mut keys) = (Section::Engine, Keys::default());
    for (line, content) in (1..).zip(text.lines()) {
        let content = content.split('#').next().unwrap_or("").trim();
        if content.is_empty() || content.starts_with("//") {
            continue;
        }
        let Some((written, value)) = content.split_once(':') else {
            return Err(refusal(line, format!("expected key: value, but found {}", name::quoted(content))));
        };
        let (key, value) = (&written.trim().to_ascii_lowercase(), value.trim());
        let entry = Entry { key, value, line };
        match (entry.key, section) {
            ("engine", Section::Engine) => draft.title = value.to_owned(),
            ("engine", _) => {
                report.warn(line, "only the file's first engine is read");
                break;
            }
            ("inputvariable" | "outputvariable", _) => {
                let side = if key.starts_with('i') { Side::Input } else { Side::Output };
                (section, keys) = (Section::Variable(side, draft.declare(side, value, line)?), Keys::default());
            }
            ("ruleblock", _) => (section, keys) = (Section::Block(draft.open_block(value, line)?), Keys::default()),
            ("term", Section::Variable(side, index)) => draft.add_term(side, index, term(entry))?,
            ("term", _) => return Err(refusal(line, "a term belongs under an InputVariable or OutputVariable")),
            ("rule", Section::Block(block)) => draft.add_rule(block, line, "", value)?,
            ("rule", _) => return Err(refusal(line, "a rule belongs under a RuleBlock")),
            (_, Section::Variable(side, index)) => {
                keys.check(entry, VARIABLE_KEYS, BLOCK_KEYS, report)?;
                variable(&mut draft.side_mut(side)[index], entry, report)?;
            }
            (_, Section::Block(index)) => {
                keys.check(entry, BLOCK_KEYS, VARIABLE_KEYS, report)?;
                block(&mut draft.blocks[index], entry)?;
            }
            (_, Section::Engine) => {
                keys.check(entry, ENGINE_KEYS, &[VARIABLE_KEYS, BLOCK_KEYS].concat(), report)?;
                if key == "description" {
                    draft.description = value.to_owned();
                }
            }
        }
    }
    if Side::BOTH.iter().flat_map(|&side| draft.side(side)).any(is_from_pyfuzzylite) {
        draft.dialect = Dialect::PyFuzzyLite;
    }
    Ok(draft)
}

/// Whether a variable shows pyfuzzylite 8's habits: its further shapes, `**`, or no resolution, which
/// fuzzylite 6 always writes.
fn is_from_pyfuzzylite(variable: &Declared) -> bool {
    let is_its_own = |term: &Term| {
        FLL_SHAPES.find(&term.shape).is_some_and(|shape| PYFUZZYLITE_KINDS.contains(&shape.kind))
            || term.parameters.contains("**")
    };
    (variable.defuzzifier.is_some_and(Defuzzifier::uses_curve) && variable.samples.is_none())
        || variable.terms.iter().any(is_its_own)
}

fn term(Entry { value, line, .. }: Entry<'_>) -> Term {
    let (name, rest) = first_word(value);
    let (shape, parameters) = first_word(rest);
    Term::new(name, line, shape, parameters)
}

fn variable(variable: &mut Declared, entry: Entry<'_>, report: &mut Remarks) -> Read<()> {
    let Entry { key, value, line } = entry;
    let number = |word| number(word).map_err(|why| refusal(line, why));
    match key {
        "description" => variable.description = value.to_owned(),
        "enabled" => variable.disabled = !flag(value, line)?,
        "range" => {
            let (min, max) = first_word(value);
            variable.range = Some(Range::new(number(min)?, number(max)?));
        }
        "lock-range" => variable.clamp = flag(value, line)?,
        "lock-previous" | "lock-valid" => variable.hold = flag(value, line)?,
        "default" => variable.default = Some(number(value)?),
        "aggregation" | "accumulation" => variable.aggregation = choose(&[FLL_OR], entry)?,
        "defuzzifier" => defuzzifier(variable, entry, report)?,
        _ => {}
    }
    Ok(())
}

fn defuzzifier(variable: &mut Declared, entry: Entry<'_>, report: &mut Remarks) -> Read<()> {
    let (method, detail) = first_word(entry.value);
    variable.defuzzifier = choose(&[FLL_DEFUZZIFIERS], Entry { value: method, ..entry })?;
    variable.never_tsukamoto = detail.eq_ignore_ascii_case("TakagiSugeno");
    if detail.is_empty() || is_one_of(detail, &["TakagiSugeno", "Tsukamoto", "Automatic"]) {
        return Ok(());
    }
    let asked = number(detail).map_err(|why| refusal(entry.line, why))? as usize;
    let count = asked.clamp(*limits::SAMPLES.start(), *limits::SAMPLES.end());
    if count != asked {
        report
            .warn(entry.line, format!("a resolution of {} is past the limit; {count} is used", name::excerpt(detail)));
    }
    variable.samples = Some(count);
    Ok(())
}

fn block(block: &mut Block, entry: Entry<'_>) -> Read<()> {
    let Entry { key, value, line } = entry;
    match key {
        "enabled" => block.disabled = !flag(value, line)?,
        "conjunction" => block.operators.and = choose(&[FLL_AND], entry)?,
        "disjunction" => block.operators.or = choose(&[FLL_OR], entry)?,
        "activation" if is_one_of(value, &["none", ""]) => {}
        "activation" if FLL_AND.find(value).is_none() => {
            block.activation = activation(value).map_err(|why| refusal(line, why))?;
        }
        // Up to version 5, the implication was called activation.
        "implication" | "activation" => block.operators.implication = choose(&[FLL_AND], entry)?.map(implication),
        _ => {}
    }
    Ok(())
}

/// Reads an activation method, alone or with all its parameters.
fn activation(text: &str) -> Result<Activation, String> {
    let (word, parameters) = first_word(text);
    let method = ActivationMethod::from_key(word).ok_or_else(|| {
        format!("the activation {} is not known; {}", name::quoted(word), name::hint(word, ActivationMethod::keys()))
    })?;
    let comparison = if method.has_comparison() { Comparison::Above } else { Comparison::default() };
    let usual = Activation { method, comparison, ..Activation::default() };
    let with_parameters = || {
        let (mut given, mut words) = (usual, parameters.split_whitespace());
        if method.has_count() {
            let count = number(words.next()?).ok().filter(|count| count.fract() == 0.0)?;
            given.count = (count as usize).min(limits::RULES);
        }
        if method.has_comparison() {
            let symbol = words.next()?;
            given.comparison = *Comparison::ALL.iter().find(|comparison| comparison.caption() == symbol)?;
        }
        if method.has_threshold() {
            given.threshold = number(words.next()?).ok().filter(|threshold| threshold.is_finite())?;
        }
        words.next().is_none().then_some(given)
    };
    let fault = || format!("the activation {} should be written as in \"{usual}\"", name::quoted(text));
    if parameters.is_empty() { Ok(usual) } else { with_parameters().ok_or_else(fault) }
}
