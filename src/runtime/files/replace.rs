//! Whether a result may take the place of the file that is at its path. Every command and the
//! editor write their results through here.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::kind::{self, FileKind};
use super::seal::{Checksum, Seal};
use super::{Cause, FileError, save};
use crate::runtime::formats::{self, Format, text};
use crate::runtime::model::limits;

/// What the user lets a result replace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Consent {
    /// The user named the file, so it may be replaced if it is of the result's own kind.
    #[default]
    SameKind,
    /// The file is the very one that the result was made from, and must be of the result's kind.
    Source,
    /// An export is made again unasked, so the file must still be the last export, which had this checksum.
    Unedited(Checksum),
    /// The user gave `--force`, or answered the editor's question.
    Anything,
}

/// Why a file is not replaced unasked. `Display` gives what follows the file's name in a sentence.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Objection {
    #[error("holds {0}")]
    OtherKind(FileKind),
    #[error("is not {0}")]
    Unrecognised(FileKind),
    #[error("has been edited since it was exported")]
    Edited,
    #[error("has no checksum of fuzzyforge's, and may be written by hand")]
    HandWritten,
    #[error("has {0} function blocks, and some would be lost")]
    MoreBlocks(usize),
    #[error("has comments that would be lost")]
    Comments,
    #[error("holds an earlier recording, which cannot be made again")]
    Recording,
    #[error("is not part of the project that is being replaced")]
    NotMember,
}

/// Finds out ahead of long work whether [`save_result`] is likely to succeed, and changes nothing.
pub fn check_result(path: &Path, kind: FileKind, consent: Consent) -> Result<(), FileError> {
    save::check_writable(path)?;
    check_replace(path, kind, None, consent)
}

/// Saves a result, unless that would lose a file that the user has not given up.
pub fn save_result(path: &Path, kind: FileKind, bytes: &[u8], consent: Consent) -> Result<(), FileError> {
    // No consent would help with a file that cannot be written, so that is said first.
    save::check_writable(path)?;
    let text = text::decode(bytes);
    check_replace(path, kind, Some(&text), consent)?;
    match kind {
        FileKind::Preset | FileKind::Project | FileKind::Scenario => save::save_preset(path, &text),
        _ => save::save(path, bytes),
    }
}

/// Saves results that belong together, in order. None is written unless all may be.
pub fn save_results(results: &[(PathBuf, FileKind, &[u8])], consent: Consent) -> Result<(), FileError> {
    for (path, kind, bytes) in results {
        save::check_writable(path)?;
        check_replace(path, *kind, Some(&text::decode(bytes)), consent)?;
    }
    results.iter().try_for_each(|(path, kind, bytes)| save_result(path, *kind, bytes, consent))
}

/// Decides whether a result of this kind may go to `path`. `new` is its text, once that is known.
pub fn check_replace(path: &Path, kind: FileKind, new: Option<&str>, consent: Consent) -> Result<(), FileError> {
    // A device or a pipe has nothing to lose, and a folder gives its own error on saving.
    if consent == Consent::Anything || !path.is_file() {
        return Ok(());
    }
    let (mut old, most) = (Vec::new(), limits::FILE_BYTES + 4 * new.map_or(0, str::len));
    let read = File::open(path).and_then(|file| file.take(most as u64).read_to_end(&mut old));
    read.map_err(|error| FileError::reading(path, error))?;
    objection(&text::decode(&old), kind, new, consent).map_or(Ok(()), |objection| Err(objection.at(path)))
}

fn objection(old: &str, wanted: FileKind, new: Option<&str>, consent: Consent) -> Option<Objection> {
    if old.trim().is_empty() || new.is_some_and(|new| new.lines().eq(old.lines())) {
        return None;
    }
    let new = new.unwrap_or("");
    match (FileKind::of(old), wanted) {
        (FileKind::Other, FileKind::RuleTable) if have_same_row_headings(old, new) => None,
        (FileKind::Other, _) => Some(Objection::Unrecognised(wanted)),
        (FileKind::Trace, _) if !is_computed(old) && old.lines().next() != new.lines().next() => {
            Some(Objection::Unrecognised(wanted))
        }
        (found, _) if found != wanted => Some(Objection::OtherKind(found)),
        (FileKind::Code | FileKind::Foreign(_) | FileKind::Report, _) if is_edited(old, consent) => {
            Some(Objection::Edited)
        }
        (FileKind::Code, _) if Seal::of(old).is_none() => Some(Objection::HandWritten),
        (FileKind::Recording, _) => Some(Objection::Recording),
        (FileKind::Foreign(format), _) => loss_in_foreign(old, new)
            .or((consent != Consent::Source && is_hand_written(old, format)).then_some(Objection::HandWritten)),
        _ => None,
    }
}

/// Whether an export was edited. A `.fis` has no seal, so that shows only against a checksum that was kept.
fn is_edited(export: &str, consent: Consent) -> bool {
    match (Seal::of(export), consent) {
        (Some(seal), _) => seal == Seal::Broken,
        (None, Consent::Unedited(last)) => last != Checksum::of(export),
        (None, _) => false,
    }
}

/// Whether a file may be written by hand: FCL or FLL without our checksum. Only tools write a `.fis`.
fn is_hand_written(text: &str, format: Format) -> bool {
    format != Format::Fis && Seal::of(text).is_none()
}

/// Whether two tables have the same names down their side, which is all that marks a grid of one input.
fn have_same_row_headings(old: &str, new: &str) -> bool {
    let side = |text| Some(kind::table_rows(text)?.into_iter().map(|row| row[0]).collect::<Vec<_>>());
    side(old).is_some_and(|old| Some(old) == side(new))
}

/// Whether a table has numbers with more digits than any instrument measures.
fn is_computed(table: &str) -> bool {
    table
        .lines()
        .skip(1)
        .flat_map(|row| row.split(','))
        .any(|cell| cell.bytes().filter(u8::is_ascii_digit).count() > 14)
}

/// What another tool's file holds, besides a system, that `new` does not.
fn loss_in_foreign(old: &str, new: &str) -> Option<Objection> {
    let read = |text: &str| formats::read_all(text.as_bytes()).unwrap_or_default();
    let blocks = read(old);
    if blocks.len() > 1 && blocks.len() > read(new).len() {
        return Some(Objection::MoreBlocks(blocks.len()));
    }
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let (kept, mut comments) = (letters(new), blocks.iter().map(|block| letters(&block.loaded.system.about.note)));
    (Seal::of(old).is_none() && comments.any(|comment| !kept.contains(&comment))).then_some(Objection::Comments)
}

impl Objection {
    /// The error that refuses to replace the file at `path`.
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), cause: Cause::WouldLose(self) }
    }
}
