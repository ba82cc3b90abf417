//! MATLAB's `.fis`: sections of `Key=value`, then a row of set numbers for each rule.

pub mod row;
mod sections;
mod type_2;

use sections::Section;
pub use sections::uncommented;

use super::draft::{Dialect, Draft, Term};
use super::keys::{Entry, Keys};
use super::{Read, Remarks, choose, flag, implication, is_one_of, refusal};
use crate::runtime::formats::names::{FIS_AND, FIS_DEFUZZIFIERS, FIS_OR, Words};
use crate::runtime::model::formula::{CONSTANTS, Expression, Formula};
use crate::runtime::model::{Defuzzifier, Range, SNorm, Side, name};

#[rustfmt::skip]
const SYSTEM_KEYS: &[&str] = &[
    "Name", "Type", "Version", "DisableStructuralChecks", "NumInputs", "NumOutputs", "NumRules", "AndMethod",
    "OrMethod", "ImpMethod", "AggMethod", "DefuzzMethod", "TypeReductionMethod", "TypeRedMethod", "outputType",
];
/// A variable's keys besides its sets. After `NumMFs` come FuzzyLite's, and last one of `.t2fis`.
const VARIABLE_KEYS: &[&str] =
    &["Name", "Range", "NumMFs", "Enabled", "Default", "LockPrevious", "LockValid", "LockRange", "CrispInterval"];

/// Whether only a `.fis` can have this line.
pub fn starts(line: &str) -> bool {
    matches!(Section::headed(line), Some(Section::System | Section::Variable(..)))
}

/// What `[System]` says of all outputs, and the counts that it declares.
#[derive(Default)]
struct Header<'a> {
    is_sugeno: bool,
    defuzzifier: Option<Defuzzifier>,
    implication: Option<Entry<'a>>,
    aggregation: Option<Entry<'a>>,
    /// The declared numbers of inputs, outputs and rules.
    counts: [Option<Entry<'a>>; 3],
}

pub fn read(text: &str, report: &mut Remarks) -> Read<Draft> {
    let mut draft = Draft::new(Dialect::Matlab);
    let block = draft.open_block("", 1)?;
    let mut header = Header::default();
    let (mut section, mut keys) = (Section::System, Keys::default());
    let mut set_counts = std::collections::BTreeMap::new();
    for (line, content) in sections::lines(text) {
        if let Some(next) = Section::headed(content) {
            (section, keys) = (next, Keys::default());
            if let Section::Variable(side, number) = section {
                let place = draft.declare(side, "", line)? + 1;
                if number != place {
                    report.warn(line, format!("this is {} {place} by its place, whatever its number", side.noun()));
                }
                section = Section::Variable(side, place);
            }
            continue;
        }
        match section {
            Section::Rules => draft.add_rule(block, line, "", content)?,
            Section::System => {
                let entry = Entry::of(content, line)?;
                keys.check(entry, SYSTEM_KEYS, VARIABLE_KEYS, report)?;
                system(entry, &mut header, &mut draft)?;
            }
            Section::Variable(side, number) => {
                let entry = Entry::of(content, line)?;
                if !entry.key.to_ascii_lowercase().starts_with("mf") {
                    keys.check(entry, VARIABLE_KEYS, SYSTEM_KEYS, report)?;
                }
                set_counts.extend(entry.is("NumMFs").then_some((side.at(number - 1), entry)));
                variable(entry, side, number - 1, &mut draft, report)?;
            }
        }
    }

    for (side, declared) in Side::BOTH.into_iter().zip(header.counts) {
        let found = draft.side(side).len();
        if let Some(entry) = declared.filter(|entry| entry.value.parse().is_ok_and(|count: f64| count > found as f64)) {
            return Err(refusal(entry.line, format!("{}; it may be cut short", entry.mismatch(found))));
        }
    }
    let found = [draft.side(Side::Input).len(), draft.side(Side::Output).len(), draft.blocks[block].rules.len()];
    let counts = header.counts.into_iter().zip(found).filter_map(|(entry, found)| Some((entry?, found)));
    let set_counts = set_counts.into_iter().map(|(id, entry)| (entry, draft.side(id.side)[id.index].terms.len()));
    for (entry, found) in counts.chain(set_counts).filter(|(entry, found)| entry.value.parse() != Ok(*found as f64)) {
        report.warn(entry.line, entry.mismatch(found));
    }
    if section != Section::Rules && found[2] == 0 {
        report.warn(text.lines().count(), "the file ends without [Rules]; it may be cut short");
    }
    methods(&header, &mut draft, report)?;
    Ok(draft)
}

fn system<'a>(entry: Entry<'a>, header: &mut Header<'a>, draft: &mut Draft) -> Read<()> {
    let Entry { value, line, .. } = entry;
    let kind = value.to_ascii_lowercase().replace("type2", "").replace("type-2", "");
    let (kind, operators) = (kind.trim(), &mut draft.blocks[0].operators);
    match entry.key.to_ascii_lowercase().as_str() {
        "name" => draft.title = entry.text(),
        "type" if is_one_of(kind, &["sugeno", "takagi-sugeno", "tsukamoto", "inverse tsukamoto"]) => {
            header.is_sugeno = true;
        }
        "type" if is_one_of(kind, &["mamdani", "larsen", "hybrid", "unknown", ""]) => {}
        "type" => {
            return Err(refusal(
                line,
                format!("the type {} is not supported; use mamdani or sugeno", name::quoted(value)),
            ));
        }
        key if key.starts_with("typered") => draft.reduction = type_2::reduction(entry)?,
        "ninputs" | "noutputs" | "nrules" | "nexceptions" => {
            let message = "this is FisPro's format, which shares MATLAB's extension and cannot be read; \
                           use a MATLAB .fis, an .fcl or an .fll";
            return Err(refusal(line, message));
        }
        "numinputs" => header.counts[0] = Some(entry),
        "numoutputs" => header.counts[1] = Some(entry),
        "numrules" => header.counts[2] = Some(entry),
        "andmethod" => operators.and = method(FIS_AND, Some(entry))?,
        "ormethod" => operators.or = method(FIS_OR, Some(entry))?,
        "impmethod" => header.implication = Some(entry),
        "aggmethod" => header.aggregation = Some(entry),
        "defuzzmethod" => header.defuzzifier = method(FIS_DEFUZZIFIERS, Some(entry))?,
        _ => {}
    }
    Ok(())
}

fn methods(header: &Header<'_>, draft: &mut Draft, report: &mut Remarks) -> Read<()> {
    let defuzzifier = header.defuzzifier.or(header.is_sugeno.then_some(Defuzzifier::WeightedAverage));
    let aggregation = if defuzzifier.is_none_or(Defuzzifier::uses_curve) {
        draft.blocks[0].operators.implication = method(FIS_AND, header.implication)?.map(implication);
        method(FIS_OR, header.aggregation)?
    } else {
        if let Some(entry) = header.aggregation.filter(|entry| !is_one_of(entry.value, &["sum", ""])) {
            report.note(entry.line, "a weighted output adds up its rules, so ImpMethod and AggMethod are ignored");
        }
        Some(SNorm::Sum)
    };
    for output in draft.side_mut(Side::Output) {
        (output.defuzzifier, output.aggregation) = (defuzzifier, aggregation);
    }
    Ok(())
}

fn method<T: Copy + PartialEq>(words: Words<T>, entry: Option<Entry<'_>>) -> Read<Option<T>> {
    entry.map_or(Ok(None), |entry| choose(&[words], entry))
}

fn variable(entry: Entry<'_>, side: Side, index: usize, draft: &mut Draft, report: &mut Remarks) -> Read<()> {
    let Entry { value, line, .. } = entry;
    let variable = &mut draft.side_mut(side)[index];
    match entry.key.to_ascii_lowercase().as_str() {
        "name" => variable.name = entry.text(),
        "range" => match list(value.trim_matches(['[', ']'])).map_err(|why| refusal(line, why))?[..] {
            [min, max] => variable.range = Some(Range::new(min, max)),
            _ => return Err(refusal(line, "a range is two numbers, as in Range=[0 10]")),
        },
        "enabled" => variable.disabled = !flag(value, line)?,
        "default" => variable.default = Some(number(value).map_err(|why| refusal(line, why))?),
        "lockprevious" | "lockvalid" => variable.hold = flag(value, line)?,
        "lockrange" => variable.clamp = flag(value, line)?,
        key if key.starts_with("mf") => {
            let (mut term, place) = (term(entry)?, variable.terms.len() + 1);
            term.has_height = key.ends_with(['u', 'l']);
            let written = key[2..].trim_end_matches(['u', 'l']);
            if key.ends_with('l') {
                return type_2::add_lower(&mut variable.terms, written, term);
            }
            let inputs = draft.side(Side::Input);
            if side == Side::Output && inputs.iter().flat_map(|input| input.terms.first()).any(|it| it.has_height) {
                type_2::split_conclusion(&mut term, inputs.len());
            }
            if written.trim().parse() != Ok(place) {
                report.warn(
                    line,
                    format!("{} is set {place} by its place, and rules count it so", name::excerpt(entry.key)),
                );
            }
            draft.add_term(side, index, term)?;
        }
        _ => {}
    }
    Ok(())
}

/// Reads `MF1='name':'shape',[numbers]`, where the name may hold anything.
fn term(entry: Entry<'_>) -> Read<Term> {
    let parts = entry.value.rsplit_once(':').and_then(|(name, rest)| {
        let (shape, rest) = rest.split_once('[')?;
        Some((name, sections::unquoted(shape.trim().trim_end_matches(',')), rest.split_once(']')?))
    });
    let Some((name, shape, (parameters, after))) = parts else {
        return Err(refusal(entry.line, "a set is written as in MF1='low':'trimf',[0 1 2]"));
    };
    let name = Entry { value: sections::unquoted(name), ..entry }.text();
    let lower = if after.contains(|c: char| c.is_ascii_digit()) { type_2::lag(after, entry.line)? } else { None };
    Ok(Term { lower, ..Term::new(&name, entry.line, shape, parameters) })
}

/// The numbers inside a `[...]`.
pub fn list(text: &str) -> Result<Vec<f64>, String> {
    // MATLAB would part the numbers at these commas too, but hardly anyone mixes the two on purpose.
    let words = Vec::from_iter(text.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty()));
    let is_spaced = words.windows(2).any(|pair| !pair[0].ends_with(',') && !pair[1].starts_with(','));
    match words.iter().find(|word| is_spaced && word.trim_matches(',').contains(',')) {
        Some(word) => Err(format!("{} seems to have a decimal comma; use a point", name::quoted(word))),
        None => numbers(text),
    }
}

fn numbers(text: &str) -> Result<Vec<f64>, String> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'))
        .filter(|word| !word.is_empty())
        .map(number)
        .collect()
}

/// Reads a number, which may be written as `-pi/4` since MATLAB evaluates what it reads.
fn number(word: &str) -> Result<f64, String> {
    super::number(word).or_else(|why| {
        let (pi, value) = CONSTANTS[0];
        let formula = Formula::new(word);
        let expression = formula.expression().map_err(|_| &why)?;
        let bound = expression.bind(&|word| if word.text == pi { Ok(Expression::Number(value)) } else { Err(&why) })?;
        Ok(bound.evaluate(&[]))
    })
}
