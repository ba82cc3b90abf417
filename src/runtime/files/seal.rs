//! The checksum at the end of an export, by which an edit to it is noticed.

use serde::{Deserialize, Serialize};

use crate::runtime::formats::comments::SEAL;

/// The CRC-32 of a text without its spacing, which Git and text editors change unasked. Exports and
/// settings hold it, so its definition may not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checksum(u32);

/// Whether an export is still as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seal {
    Intact,
    Broken,
}

/// `text` with its checksum as a last line, in a comment that `open` and `close` delimit.
pub fn sealed(text: &str, open: &str, close: &str) -> String {
    let comment = format!("{open} {SEAL} {:08x} {close}", Checksum::of(text).0);
    format!("{text}{}\n", comment.trim_end())
}

impl Seal {
    /// The state of the text's checksum, if it has one.
    pub fn of(text: &str) -> Option<Self> {
        let (place, line) = text.lines().enumerate().filter(|(_, line)| line.contains(SEAL)).last()?;
        let others = text.lines().enumerate().filter(|&(index, _)| index != place).map(|(_, line)| line);
        Some(if line.contains(&format!("{SEAL} {:08x}", Checksum::of_lines(others).0)) {
            Self::Intact
        } else {
            Self::Broken
        })
    }
}

impl Checksum {
    pub fn of(text: &str) -> Self {
        Self::of_lines(text.lines())
    }

    fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        lines.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
        Self(hasher.finalize())
    }
}
