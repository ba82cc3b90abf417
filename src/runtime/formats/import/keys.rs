//! Keys that are misspelt, misplaced or repeated, any of which would lose a setting.

use std::collections::HashMap;

use super::{Read, Remarks, is_one_of, refusal};
use crate::runtime::model::name;
use crate::runtime::model::stray_keys::is_slip_for;

/// The keys on which no result depends, so that a slip in one only draws a warning.
const DESCRIPTIVE: &[&str] = &[
    "Engine",
    "description",
    "Version",
    "DisableStructuralChecks",
    "NumInputs",
    "NumOutputs",
    "NumRules",
    "NumMFs",
    "outputType",
    "CrispInterval",
];
/// The keys that a section may repeat, and which then add up.
const CUMULATIVE: &[&str] = &["LOCK"];

/// One setting in a file.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// The key, which in an `.fll` is in lower case.
    pub key: &'a str,
    /// The value, which in a `.fis` is without its quotation marks.
    pub value: &'a str,
    /// The entry's line, counted from 1.
    pub line: usize,
}

/// The keys that one section has given so far, each with its line and its value.
#[derive(Default)]
pub struct Keys(HashMap<String, (usize, String)>);

impl Keys {
    /// Refuses a key that was meant to be one of the `known`, that belongs `elsewhere`, or that
    /// contradicts an earlier one. Any other unknown or repeated key draws a warning.
    pub fn check(&mut self, entry: Entry<'_>, known: &[&str], elsewhere: &[&str], report: &mut Remarks) -> Read<()> {
        let Entry { key, value, line } = entry;
        let (quoted, matters) = (name::quoted(key), |key: &str| !is_one_of(key, DESCRIPTIVE));
        if is_one_of(key, known) {
            let Some((earlier, first)) = self.0.insert(key.to_ascii_lowercase(), (line, value.into())) else {
                return Ok(());
            };
            let message = format!("duplicate key {quoted}, which line {earlier} gives too; remove one of the two");
            if matters(key) && !is_one_of(key, CUMULATIVE) && !first.eq_ignore_ascii_case(value) {
                return Err(refusal(line, message));
            }
            report.warn(line, message);
            return Ok(());
        }
        if matters(key) && is_one_of(key, elsewhere) {
            return Err(refusal(line, format!("{quoted} belongs in another section; move it or remove it")));
        }
        let nearest = name::nearest(key, known.iter().copied());
        match nearest.into_iter().chain(known.iter().copied()).find(|meant| is_slip_for(key, meant)) {
            Some(meant) if matters(meant) => {
                return Err(refusal(line, format!("{quoted} is not known here; did you mean \"{meant}\"?")));
            }
            _ => {}
        }
        let meant = nearest.map(|meant| format!("; did you mean \"{meant}\"?"));
        report.warn(line, format!("{quoted} is not known here, and is ignored{}", meant.unwrap_or_default()));
        Ok(())
    }
}
