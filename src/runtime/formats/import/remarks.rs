//! The import report. Its places are the file's lines, which stay true while the system is edited.

use std::collections::HashMap;

use crate::runtime::model::{Code, Diagnostic, Place, Severity, name};

/// How many remarks of one severity are listed. The rest are only counted.
const MAX_LISTED: usize = 100;

#[derive(Default)]
pub struct Remarks {
    /// Each remark, with how many more times it was made.
    remarks: Vec<(Diagnostic, usize)>,
    by_message: HashMap<String, usize>,
    /// How many notes and warnings there were, repeats aside.
    notes: usize,
    warnings: usize,
}

impl Remarks {
    /// Notes an assumption that leaves the numbers as the home tool's.
    pub fn note(&mut self, line: usize, message: impl Into<String>) {
        self.add(Severity::Note, line, message.into());
    }

    /// Warns that the file is probably not as its author meant, or that our numbers may differ from its tool's.
    pub fn warn(&mut self, line: usize, message: impl Into<String>) {
        self.add(Severity::Warning, line, message.into());
    }

    /// Adds a note whose repeats are not worth counting.
    pub fn note_once(&mut self, line: usize, message: String) {
        if !self.by_message.contains_key(&message) {
            self.note(line, message);
        }
    }

    fn add(&mut self, severity: Severity, line: usize, message: String) {
        if let Some(&index) = self.by_message.get(&message) {
            self.remarks[index].1 += 1;
            return;
        }
        let count = if severity == Severity::Note { &mut self.notes } else { &mut self.warnings };
        *count += 1;
        if *count <= MAX_LISTED {
            self.by_message.insert(message.clone(), self.remarks.len());
            self.remarks.push((Diagnostic::new(severity, Code::Assumed, Place::Line(line), message), 0));
        }
    }

    /// The summary, then the remarks in the order of the file.
    pub fn finish(mut self, summary: &str) -> Vec<Diagnostic> {
        self.remarks.sort_by_key(|(remark, _)| if let Place::Line(line) = remark.place { line } else { 0 });
        let remarks = self.remarks.into_iter().map(|(mut remark, repeats)| {
            if repeats > 0 {
                remark.message += &format!(" (and in {})", name::count(repeats, "more place"));
            }
            remark
        });
        let counts = [(Severity::Warning, self.warnings), (Severity::Note, self.notes)];
        let unlisted = counts.into_iter().filter(|(_, count)| *count > MAX_LISTED).map(|(severity, count)| {
            let message = format!(
                "the import report leaves out {}",
                name::count(count - MAX_LISTED, &format!("more {severity}"))
            );
            Diagnostic::new(severity, Code::Assumed, Place::System, message)
        });
        [Diagnostic::note(Code::Assumed, Place::System, summary)].into_iter().chain(remarks).chain(unlisted).collect()
    }
}
