//! Spells a [`Program`] in each language.
//!
//! [`writer`] walks the program and asks a [`Printer`] how to spell each part. A new language is one
//! file with a printer, and a line in [`Language`].

mod c;
mod csharp;
mod for_clients;
mod gdscript;
mod javascript;
mod literals;
mod naming;
mod parts;
mod python;
mod rust;
mod self_test;
mod structured_text;
mod writer;

use super::program::{Precision, Program, Type};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Comparison};
use parts::{Parts, Signature};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Rust,
    CSharp,
    GdScript,
    Python,
    JavaScript,
    StructuredText,
}

impl Language {
    /// The language's printer for a file whose name has this stem.
    fn printer(self, stem: &str, precision: Precision) -> Box<dyn Printer> {
        match self {
            Self::C => Box::new(c::C::new(stem, precision)),
            Self::Rust => Box::new(rust::Rust),
            Self::CSharp => Box::new(csharp::CSharp::new(stem)),
            Self::GdScript => Box::new(gdscript::GdScript),
            Self::Python => Box::new(python::Python),
            Self::JavaScript => Box::new(javascript::JavaScript),
            Self::StructuredText => Box::new(structured_text::StructuredText::new(stem)),
        }
    }

    /// Whether the language has a standard function.
    pub(super) fn has(self, builtin: Builtin, precision: Precision) -> bool {
        builtin == Builtin::Divide || self.printer("", precision).math(builtin).is_some()
    }

    /// The file's text, and a few lines that call it.
    ///
    /// # Errors
    /// Fails if the language cannot hold the program.
    pub(super) fn print(self, program: &Program, stem: &str) -> Result<(String, String), String> {
        let printer = self.printer(stem, program.precision);
        printer.refusal(program).map_or(Ok(()), Err)?;
        let parts = writer::write(program, &*printer)?;
        Ok((printer.file(&parts), printer.usage(&parts, stem)))
    }
}

/// What an identifier is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A public count, index or setting.
    Constant,
    /// The enum of a category's choices.
    Enum,
    /// A field of the inputs or the outputs.
    Field,
    /// A field of the state.
    Remembered,
    Table,
    Function,
    Local(Type),
}

/// How a language works out a standard function.
enum Math {
    /// A call of the language's function of this name.
    Call(String),
    /// The body of a function of our own, of `a` and perhaps `b`. It gives NaN or infinity where the language's own
    /// would raise an error. `@` stands for its name.
    Guarded(&'static str),
    Operator(&'static str),
}

/// How a language spells things. The defaults are those that C's relatives share.
///
/// A statement may have several lines, which the writer indents.
trait Printer {
    /// The identifier for a name in snake case.
    fn name(&self, role: Role, name: &str) -> String;
    /// The spelling of NaN and of infinity, if there is one.
    fn non_finite(&self) -> Option<[String; 2]>;
    /// How the language works out a standard function, if it has it. Without `Divide`, division is unguarded.
    fn math(&self, builtin: Builtin) -> Option<Math>;
    fn is_nan(&self, value: &str) -> String;
    fn is_not_finite(&self, value: &str) -> String;
    /// The statement that declares a local, with its first value.
    fn declare(&self, name: &str, kind: Type, changes: bool, value: &str) -> String;
    /// The statements that declare an array.
    fn declare_array(&self, name: &str, length: usize) -> String;
    /// The line that starts a loop from 0 to just below `count`, and the line that ends it.
    fn count(&self, counter: &str, count: usize) -> [String; 2];
    /// The statements that end an update with no results.
    fn refuse(&self, parts: &Parts<'_>) -> String;
    /// A table, given its length and its width unless it is a plain list, and its indented lines.
    fn table(&self, name: &str, lengths: &[usize], lines: &str) -> String;
    /// A function, whose body has been indented.
    fn function(&self, signature: &Signature, body: &str) -> String;
    fn file(&self, parts: &Parts<'_>) -> String;
    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String;

    /// Identifiers of the file's own text that [`name`](Self::name) could also give.
    fn reserved(&self) -> Vec<String> {
        Vec::new()
    }

    /// One level of indentation.
    fn indent(&self) -> &'static str {
        "    "
    }

    /// A comment of one line, whose words have been made safe.
    fn comment(&self, words: &str) -> String {
        format!("// {words}")
    }

    /// Whether each function, and not the file, declares the tables that it reads.
    fn has_local_tables(&self) -> bool {
        false
    }

    /// Whether a literal must lie within single precision's range: see [`literals`].
    fn has_narrow_literals(&self) -> bool {
        false
    }

    /// Why the language cannot hold the program, if that is not for want of NaN.
    fn refusal(&self, _program: &Program) -> Option<String> {
        None
    }

    /// The name of a loop's counter that the loop's body does not read.
    fn unread_counter(&self, name: &str) -> String {
        name.into()
    }

    /// What ends a statement.
    fn end(&self) -> &'static str {
        ";"
    }

    /// What a name is compared by, to tell whether it is taken.
    fn folded(&self, name: &str) -> String {
        name.into()
    }

    fn number(&self, finite: f64) -> String {
        format!("{finite:?}")
    }

    fn input(&self, parts: &Parts<'_>, index: usize) -> String {
        format!("inputs[{}]", parts.inputs[index].name)
    }

    /// The time since the last update.
    fn dt(&self) -> &'static str {
        "dt"
    }

    /// A field of the state.
    fn remembered(&self, name: &str) -> String {
        format!("state.{name}")
    }

    fn winner(&self, parts: &Parts<'_>, output: Option<usize>) -> String {
        output.map_or("-1".into(), |index| parts.winner(index).into())
    }

    /// What goes before and after the numbers of a table's row.
    fn row_brackets(&self) -> [&'static str; 2] {
        ["[", "]"]
    }

    /// A number of a table, given its row and, unless the table is a plain list, its column.
    fn cell(&self, table: &str, indices: &[String]) -> String {
        format!("{table}[{}]", indices.join("]["))
    }

    /// An index as a number. The operand needs no more brackets.
    fn real_of(&self, index: &str) -> String {
        index.into()
    }

    /// A number that is not negative, rounded down. The operand needs no more brackets.
    fn index_of(&self, real: &str) -> String {
        format!("(int){real}")
    }

    fn comparison(&self, comparison: Comparison) -> &'static str {
        comparison.caption()
    }

    /// The words for AND and OR.
    fn connectives(&self) -> [&'static str; 2] {
        ["&&", "||"]
    }

    fn assign(&self, name: &str, value: &str) -> String {
        format!("{name} = {value}{}", self.end())
    }

    fn increase(&self, name: &str, value: &str) -> String {
        format!("{name} += {value}{}", self.end())
    }

    /// The lines that start and end a block that runs if the test holds. The last may be empty.
    fn when(&self, test: &str) -> [String; 2] {
        [format!("if ({test}) {{"), "}".into()]
    }

    fn repeat_while(&self, test: &str) -> [String; 2] {
        [format!("while ({test}) {{"), "}".into()]
    }

    fn leave_loop(&self) -> String {
        format!("break{}", self.end())
    }

    /// Returns a value from `function`. `is_last` says that no statement follows.
    fn give(&self, _function: &str, value: &str, _is_last: bool) -> String {
        format!("return {value}{}", self.end())
    }
}

/// `text` with each line that is not empty moved in.
fn indented(text: &str, indent: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("{indent}{line}\n") }).collect()
}

/// Blocks of lines, with `gap` between those that are not empty.
fn joined(blocks: impl IntoIterator<Item = String>, gap: &str) -> String {
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join(gap)
}

/// A field's name, with `_` after it if it is among the `keywords`, which have spaces between them.
fn unlike_keywords(name: &str, keywords: &str) -> String {
    if keywords.split(' ').any(|keyword| keyword == name) { format!("{name}_") } else { name.into() }
}

/// Items with commas between.
fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(", ")
}
