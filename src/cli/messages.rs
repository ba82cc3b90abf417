//! Diagnostics as a terminal shows them.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use fuzzyforge::internal::files::LoadedChain;
use fuzzyforge::internal::formats::json::layout::Object;
use fuzzyforge::internal::model::rule::Span;
use fuzzyforge::internal::model::{Code, Diagnostic, Place, Severity, System, Variable};

/// Writes a line to stderr. If even that is closed, there is nobody to tell.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a file's errors and warnings to stderr.
pub fn say_faults<'a>(path: &Path, system: &System, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    const MAX_LISTED: usize = 20;
    let mut faults = diagnostics.into_iter().filter(|diagnostic| diagnostic.severity != Severity::Note);
    faults.by_ref().take(MAX_LISTED).for_each(|fault| say(render(path, system, fault)));
    match faults.count() {
        0 => {}
        more => say(format_args!("{}: and {more} more, which `fuzzyforge check` lists", path.display())),
    }
}

/// A diagnostic on one line and, if it is about part of a rule, that part marked on the lines below.
pub fn render(path: &Path, system: &System, diagnostic: &Diagnostic) -> String {
    let line = format!("{}: {}: {}", diagnostic.severity, path.display(), diagnostic.located(system));
    match diagnostic.place {
        Place::Rule(index, Some(span)) if span.start < span.end => line + &marked(system.rules[index].text(), span),
        _ if matches!(diagnostic.code, Code::Gap | Code::BlendedException) => {
            diagnostic.fixes.iter().fold(line, |line, fix| format!("{line}\n    {}", fix.describe()))
        }
        _ => line,
    }
}

fn marked(text: &str, span: Span) -> String {
    const CONTEXT: usize = 40;
    let printable = |text: &str| text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect::<Vec<char>>();
    let (mut before, mut after) = (printable(&text[..span.start]), printable(&text[span.start..]));
    let width = span.of(text).chars().count().min(CONTEXT);
    if before.len() > CONTEXT {
        before.splice(..before.len() - CONTEXT, ['…']);
    }
    if after.len() > width + CONTEXT {
        after.splice(width + CONTEXT.., ['…']);
    }
    let shown: String = before.iter().chain(&after).collect();
    format!("\n    {shown}\n    {}{}", " ".repeat(before.len()), "^".repeat(width))
}

/// Writes the readers' errors and warnings on a system's file, or on a project's and its members'.
pub fn say_remarks(path: &Path, loaded: &LoadedChain) {
    for_each_file(path, loaded, Source::Readers, |path, system, found| say_faults(path, system, found));
}

/// Writes all the errors and warnings of a system, or of a project and its members.
pub fn say_chain_faults(path: &Path, loaded: &LoadedChain) {
    for_each_file(path, loaded, Source::Both, |path, system, found| say_faults(path, system, found));
}

/// Whose diagnostics are wanted.
#[derive(Clone, Copy)]
pub enum Source {
    Readers,
    Compiler,
    Both,
}

/// Visits each member's file and then the project's, which is at `path`, with the system that its
/// diagnostics' places are in. Function blocks share a file, so their diagnostics name the block.
pub fn for_each_file(path: &Path, loaded: &LoadedChain, source: Source, visit: impl Fn(&Path, &System, &[Diagnostic])) {
    let chosen = |compiled: &[Diagnostic], read: &[Diagnostic]| match source {
        Source::Readers => read.to_vec(),
        Source::Compiler => compiled.to_vec(),
        Source::Both => [compiled, read].concat(),
    };
    for (index, (member, (file, remarks))) in loaded.chain.members().iter().zip(&loaded.files).enumerate() {
        let mut found = chosen(member.engine.diagnostics(), remarks);
        if loaded.project.is_some() && file == path {
            found.iter_mut().for_each(|diagnostic| *diagnostic = member.attribute(index, diagnostic));
        }
        visit(file, &member.system, &found);
    }
    visit(path, loaded.chain.interface(), &chosen(loaded.chain.diagnostics(), &loaded.remarks));
}

/// A value for each input, by its name.
pub fn point_as_json(inputs: &[Variable], point: &[f64]) -> Object {
    inputs.iter().zip(point).fold(Object::default(), |at, (input, &value)| at.put(&input.name, value))
}
