//! The two ways in which a `.fis` gives a set a lower curve.
//!
//! MATLAB writes a scale and a lag after the shape. An older toolbox, whose files end in `.t2fis`,
//! writes a line for each curve, and two values for each Takagi-Sugeno conclusion.

use super::list;
use crate::runtime::formats::import::draft::{Lower, Term};
use crate::runtime::formats::import::keys::Entry;
use crate::runtime::formats::import::{Read, refusal};
use crate::runtime::model::shape::Lag;
use crate::runtime::model::{Reduction, name, number};

/// The names of the methods that all find the exact interval, in lower case and without dashes.
const EXACT_METHODS: [&str; 7] = ["karnikmendel", "km", "ekm", "enhancedkm", "iasc", "eiasc", "eods"];

/// The names of Nie-Tan's method, in lower case and without dashes.
const NIE_TAN: [&str; 2] = ["nt", "nietan"];

pub fn reduction(entry: Entry<'_>) -> Read<Reduction> {
    match entry.value.to_ascii_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str() {
        key if key.is_empty() || EXACT_METHODS.contains(&key) => Ok(Reduction::KarnikMendel),
        key if NIE_TAN.contains(&key) => Ok(Reduction::NieTan),
        _ => {
            let method = name::quoted(entry.value);
            let message = format!("the type reduction {method} is not supported; use KM, EKM, IASC, EIASC, EODS or NT");
            Err(refusal(entry.line, message))
        }
    }
}

/// Reads the scale and lags in `MF1='low':'trimf',[0 1 2],[scale],[left right]`.
pub fn lag(after: &str, line: usize) -> Read<Option<Lower>> {
    let numbers = list(&after.replace(['[', ']', ','], " ")).map_err(|why| refusal(line, why))?;
    let lag = match numbers[..] {
        [] => return Ok(None),
        [scale] => Lag { scale, sides: [0.0; 2] },
        [scale, both] => Lag { scale, sides: [both; 2] },
        [scale, left, right] => Lag { scale, sides: [left, right] },
        _ => return Err(refusal(line, "a type-2 set ends in a scale and one or two lags, as in ,[1],[0.2 0.2]")),
    };
    if lag.scale > 0.0 && lag.scale <= 1.0 && lag.sides.iter().all(|side| (0.0..=1.0).contains(side)) {
        return Ok(Some(Lower::Lagged(lag)));
    }
    Err(refusal(line, "a type-2 set's scale must be above 0 and at most 1, and its lags must lie from 0 to 1"))
}

/// Gives the set that was read last the curve on an `MF1L` line.
pub fn add_lower(terms: &mut [Term], number: &str, lower: Term) -> Read<()> {
    let is_its_turn = number.trim().parse() == Ok(terms.len());
    let Some(upper) = terms.last_mut().filter(|upper| is_its_turn && upper.lower.is_none()) else {
        return Err(refusal(
            lower.line,
            format!("this lower curve must come right after MF{}U", name::excerpt(number)),
        ));
    };
    if let Some(stem) = upper.name.strip_suffix('U').filter(|&stem| lower.name.strip_suffix('L') == Some(stem)) {
        upper.name.truncate(if stem.is_empty() { 1 } else { stem.len() });
    }
    upper.lower = Some(Lower::Own(lower.into()));
    Ok(())
}

/// Parts a conclusion that has twice its usual count of numbers into its two ends.
pub fn split_conclusion(term: &mut Term, inputs: usize) {
    let count = match term.shape.to_ascii_lowercase().as_str() {
        "constant" => 1,
        "linear" => inputs + 1,
        _ => return,
    };
    let Some(numbers) = list(&term.parameters).ok().filter(|numbers| numbers.len() == 2 * count) else { return };
    let text = |numbers: &[f64]| numbers.iter().map(|&value| number::exact(value)).collect::<Vec<_>>().join(" ");
    let (first, second) = numbers.split_at(count);
    term.parameters = text(second);
    term.lower =
        (first != second).then(|| Lower::Own(Term::new(&term.name, term.line, &term.shape, &text(first)).into()));
}
