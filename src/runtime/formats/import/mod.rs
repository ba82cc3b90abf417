//! MATLAB `.fis`, IEC 61131-7 `.fcl` and FuzzyLite `.fll` files.
//!
//! Each format's reader fills a `Draft` with what the file says. `variables` and `rules` then
//! spell out what its home tool makes of that, so that no quirk reaches the model.

mod detect;
mod draft;
mod fcl;
mod fis;
mod fll;
mod formula;
mod keys;
mod naming;
mod polyline;
mod range;
mod remarks;
mod repair;
mod rules;
mod sentence;
mod terms;
mod variables;
mod weights;

pub use detect::detect;
pub use naming::is_made_from;

use super::names::Words;
use super::{Format, Loaded, Location, ReadError, json};
use crate::runtime::model::{Choice, Implication, System, TNorm, name};
use draft::{Budget, Draft};
use keys::Entry;
use remarks::Remarks;

type Read<T> = Result<T, ReadError>;

const MAX_FUNCTION_BLOCKS: usize = 100;

/// Reads text that is known to be in `format`.
pub fn read(text: &str, format: Format) -> Read<Loaded> {
    let mut report = Remarks::default();
    let draft = match format {
        Format::Json => return json::read(text),
        Format::Fis => fis::read(text, &mut report)?,
        Format::Fcl => fcl::read(text, &mut report)?,
        Format::Fll => fll::read(text, &mut report)?,
    };
    build(draft, format, report, &mut Budget::default())
}

/// Reads every function block of FCL text. The limits on size hold for all of them together.
pub fn read_function_blocks(text: &str) -> Read<Vec<Loaded>> {
    let text = fcl::without_comments(text);
    let (mut blocks, mut budget, mut systems) = (fcl::Blocks::new(&text), Budget::default(), Vec::new());
    loop {
        let mut report = Remarks::default();
        let draft = blocks.read(&mut report)?;
        systems.push(build(draft, Format::Fcl, report, &mut budget)?);
        let Some(line) = blocks.find_next() else { return Ok(systems) };
        if systems.len() == MAX_FUNCTION_BLOCKS {
            let message = format!("there are more function blocks than the limit of {MAX_FUNCTION_BLOCKS}");
            return Err(refusal(line, message));
        }
    }
}

/// Where the comments are in another tool's file.
pub fn comments(text: &str, format: Format) -> Vec<std::ops::Range<usize>> {
    if format == Format::Fcl {
        return fcl::comments(text);
    }
    let code = |line: &str| match format {
        Format::Fis => fis::uncommented(line).len(),
        _ if line.trim_start().starts_with("//") => line.len() - line.trim_start().len(),
        _ => line.find('#').unwrap_or(line.len()),
    };
    let mut end = 0;
    let spans = text.split_inclusive('\n').map(|line| {
        let (start, content) = (end, line.trim_end());
        end += line.len();
        start + code(content)..start + content.len()
    });
    spans.filter(|span| !span.is_empty()).collect()
}

fn build(mut draft: Draft, format: Format, mut report: Remarks, budget: &mut Budget) -> Read<Loaded> {
    let scope = naming::Scope::of(&draft, &mut report);
    let mut system = System::default();
    system.about.label = std::mem::take(&mut draft.title);
    system.about.note = std::mem::take(&mut draft.description);
    variables::build(&draft, &scope, &mut system, budget, &mut report)?;
    rules::build(&draft, &scope, &mut system, budget, &mut report)?;
    variables::share_settings(&mut system);
    Ok(Loaded { system, remarks: report.finish(draft.dialect.summary()), format })
}

fn refusal(line: usize, message: impl Into<String>) -> ReadError {
    ReadError::new(Location::Line(line), message)
}

/// What an entry's value means in the first table that has it, or a refusal that names it. It may mean none.
fn choose<T: Copy + PartialEq>(tables: &[Words<T>], Entry { key, value, line }: Entry<'_>) -> Read<Option<T>> {
    if is_one_of(value, &["none", ""]) {
        return Ok(None);
    }
    tables.iter().find_map(|table| table.find(value)).map(Some).ok_or_else(|| {
        let hint = name::hint(value, tables[0].all());
        refusal(line, format!("the {key} {} is not supported; {hint}", name::quoted(value)))
    })
}

fn implication(norm: TNorm) -> Implication {
    Implication::ALL.iter().copied().find(|implication| implication.norm() == norm).unwrap_or_default()
}

/// A number, which may be infinite or NaN.
fn number(word: &str) -> Result<f64, String> {
    let word = word.trim();
    word.parse().or_else(|_| word.replace('−', "-").parse()).map_err(|_| match word {
        "" => "a number is missing".into(),
        _ => format!("{} is not a number", name::quoted(word)),
    })
}

fn flag(word: &str, line: usize) -> Read<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(refusal(line, format!("expected true or false, but found {}", name::quoted(word)))),
    }
}

/// The first word, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
