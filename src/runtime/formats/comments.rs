//! Keeping what a file's comments say, as notes, since no writer of ours keeps the comments.

use super::{Format, Loaded, import, json};
use crate::runtime::model::name;

/// The words before the checksum in an export's last comment.
pub const SEAL: &str = "fuzzyforge notices edits to this file by its checksum:";

/// The text of a comment, without its marks and without the rules that decorate it.
pub fn words(comment: &str) -> String {
    let inner = |open, close| comment.strip_prefix(open)?.strip_suffix(close);
    let text = inner("/*", "*/").or_else(|| inner("(*", "*)")).unwrap_or(comment);
    let lines = text.lines().map(|line| line.trim().trim_start_matches(['/', '#', '%', '*']).trim());
    lines.filter(|line| line.contains(char::is_alphanumeric)).collect::<Vec<_>>().join("\n")
}

/// Adds text to a note, on a line of its own.
pub fn append(note: &mut String, text: &str) {
    if !note.is_empty() && !text.is_empty() {
        note.push('\n');
    }
    note.push_str(text);
}

/// Adds each comment in `text` to the note of the system that it is in, or is before. `systems` were
/// read from `text`, in order.
pub(super) fn keep(text: &str, format: Format, systems: &mut [Loaded]) {
    if format == Format::Json {
        return json::comments::keep_as_notes(text, &mut systems[0].system);
    }
    let mut spans = import::comments(text, format);
    // After the first, the comments in an export of ours only spell out units and labels.
    let is_ours = spans.last().is_some_and(|last| text[last.clone()].contains(SEAL));
    spans.retain(|span| !is_ours || (span.start == 0 && !text[span.clone()].contains(SEAL)));
    let (mut block, mut read) = (0, 0);
    for span in spans {
        let between = &text[read..span.start];
        block += between.to_ascii_uppercase().matches("END_FUNCTION_BLOCK").count();
        let beside = between.rsplit('\n').next().unwrap_or("").trim();
        let (comment, last) = (words(&text[span.clone()]), systems.len() - 1);
        let about = &mut systems[block.min(last)].system.about;
        let after_label = comment.strip_prefix(&about.label).filter(|_| is_ours);
        match after_label.and_then(|rest| rest.strip_prefix("; ").or(rest.is_empty().then_some(rest))) {
            Some(note) => append(&mut about.note, note),
            None if beside.is_empty() || comment.is_empty() => append(&mut about.note, &comment),
            None => append(&mut about.note, &format!("{} {comment}", name::quoted(beside))),
        }
        read = span.end;
    }
}
