//! Keeping what a file's comments say, as notes, since no writer of ours keeps the comments.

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
