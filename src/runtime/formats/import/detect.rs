//! Telling the formats apart by content, since files go by any name.

use super::{Read, fcl, fis, fll};
use crate::runtime::formats::{Format, Location, ReadError};

/// The format of `text`, or why it has none that we read.
pub fn detect(text: &str) -> Read<Format> {
    let start = text.trim_start();
    if start.starts_with('{') {
        return Ok(Format::Json);
    }
    let other = if start.starts_with("MATLAB ") && text.contains("MAT-file") {
        "a MAT-file cannot be read; save the system from MATLAB with writeFIS"
    } else if start.starts_with('<') {
        "XML (such as IEEE 1855 FML, or a web page) cannot be read; use a JSON preset, .fis, .fcl or .fll"
    } else if let Some(format) = fcl::without_comments(text).lines().find_map(sign) {
        return Ok(format);
    } else if start.starts_with(['[', '/', '"']) {
        return Ok(Format::Json);
    } else if ["mamfis", "sugfis", "newfis"].iter().any(|call| text.contains(call)) {
        "a MATLAB script cannot be read; run it, and save the system with writeFIS"
    } else {
        "this is not a JSON preset, a MATLAB .fis, an IEC 61131-7 .fcl or a FuzzyLite .fll"
    };
    Err(ReadError::new(Location::Whole, other))
}

/// The one format that can have this line, if any.
fn sign(line: &str) -> Option<Format> {
    let line = line.trim();
    let signs = [
        (line.starts_with('{'), Format::Json),
        (fis::starts(line), Format::Fis),
        (fll::starts(line), Format::Fll),
        (fcl::starts(line), Format::Fcl),
    ];
    signs.into_iter().find_map(|(found, format)| found.then_some(format))
}
