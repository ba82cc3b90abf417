//! One Rust module, for `mod` or `include!`.

use super::parts::{Entry, Parts, Signature};
use super::{Math, Printer, Role, indented, joined, listed};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::snake;

/// The attributes of each function. A program may use any part of the module, and its numbers are the author's.
const ALLOW: &str =
    "#[allow(dead_code, unused_assignments, unused_variables, clippy::all, clippy::pedantic)]\n#[rustfmt::skip]";

pub struct Rust;

fn kind(kind: Type) -> &'static str {
    match kind {
        Type::Real => "f64",
        Type::Index => "usize",
        Type::Winner => "Option<usize>",
    }
}

fn entry_name(entry: Entry) -> &'static str {
    if entry == Entry::Evaluate { "eval" } else { entry.name() }
}

/// What the main entry returns.
fn returned(parts: &Parts<'_>, outputs: &str, winners: &str) -> String {
    if parts.main_entry() == Entry::Decide { format!("([{outputs}], [{winners}])") } else { format!("[{outputs}]") }
}

fn entry(parts: &Parts<'_>, entry: Entry) -> String {
    let main = parts.main_entry();
    let (body, returns) = if entry == main {
        // The helpers are inside, so that they cannot clash with the code that includes the file.
        let definitions = parts.functions.iter().chain(&parts.tables).map(|it| indented(it, "    "));
        let result = format!("    {}\n", returned(parts, &listed(&parts.results), &listed(&parts.winners)));
        let body = joined([parts.body.clone()].into_iter().chain(definitions).chain([result]), "\n");
        (body, returned(parts, "f64; OUTPUTS", "Option<usize>; DECISIONS"))
    } else {
        let (arguments, field) =
            (parts.forwarded(entry, "inputs", "&[f64::NAN; OUTPUTS]"), if main == Entry::Decide { ".0" } else { "" });
        (format!("    {}({arguments}){field}\n", entry_name(main)), "[f64; OUTPUTS]".into())
    };
    let (about, name) = (entry.about(), entry_name(entry));
    let last = if parts.takes_last(entry) { ", last: &[f64; OUTPUTS]" } else { "" };
    format!("/// {about}\n{ALLOW}\npub fn {name}(inputs: &[f64; INPUTS]{last}) -> {returns} {{\n{body}}}\n")
}

impl Printer for Rust {
    fn name(&self, role: Role, name: &str) -> String {
        if matches!(role, Role::Constant | Role::Table) { name.to_ascii_uppercase() } else { name.into() }
    }

    fn non_finite(&self) -> Option<[String; 2]> {
        Some(["f64::NAN", "f64::INFINITY"].map(String::from))
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        let name = match builtin {
            Add | Subtract | Multiply | Divide | Negate => return None,
            Remainder => return Some(Math::Operator("%")),
            Power => "powf",
            Log => "ln",
            Log1p => "ln_1p",
            other => other.caption(),
        };
        Some(Math::Call(format!("f64::{name}")))
    }

    fn is_nan(&self, value: &str) -> String {
        format!("f64::is_nan({value})")
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("!f64::is_finite({value})")
    }

    fn winner(&self, parts: &Parts<'_>, output: Option<usize>) -> String {
        output.map_or("None".into(), |index| format!("Some({})", parts.outputs[index].name))
    }

    fn real_of(&self, index: &str) -> String {
        format!("{index} as f64")
    }

    fn index_of(&self, real: &str) -> String {
        format!("{real} as usize")
    }

    fn declare(&self, name: &str, _: Type, changes: bool, value: &str) -> String {
        format!("let {}{name} = {value};", if changes { "mut " } else { "" })
    }

    fn when(&self, test: &str) -> [String; 2] {
        [format!("if {test} {{"), "}".into()]
    }

    fn repeat_while(&self, test: &str) -> [String; 2] {
        [format!("while {test} {{"), "}".into()]
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for {counter} in 0..{count} {{"), "}".into()]
    }

    fn give(&self, _: &str, value: &str, is_last: bool) -> String {
        if is_last { value.into() } else { format!("return {value};") }
    }

    fn refuse(&self, parts: &Parts<'_>) -> String {
        format!("return {};", returned(parts, "f64::NAN; OUTPUTS", "None; DECISIONS"))
    }

    fn table(&self, name: &str, width: usize, rows: &[String]) -> String {
        let lines: String = rows.iter().map(|row| format!("    [{row}],\n")).collect();
        format!("static {name}: [[f64; {width}]; {}] = [\n{lines}];\n", rows.len())
    }

    fn function(&self, Signature { name, parameters, returns, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|(name, own)| format!("{name}: {}", kind(*own))));
        format!("#[inline]\nfn {name}({parameters}) -> {} {{\n{body}}}\n", kind(*returns))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        // The author's words stay out of the documentation, where they could become a doctest.
        let declare =
            |name: &str, value| format!("#[allow(dead_code, missing_docs)]\npub const {name}: usize = {value};");
        let entries = parts.entries().into_iter().rev().map(|it| entry(parts, it));
        joined([parts.heading("//"), parts.constants("//", declare)].into_iter().chain(entries), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let (module, inputs) = (snake(stem), listed(parts.examples()));
        let path = if module == stem { String::new() } else { format!("#[path = {:?}]\n", format!("{stem}.rs")) };
        let call = match parts.example_decision() {
            Some((decision, output)) => format!(
                "let (outputs, winners) = {module}::decide(&[{inputs}]);\n\
                 if winners[{module}::{decision}] == Some({module}::{output}) {{ /* It won. */ }}\n"
            ),
            None => format!("let outputs = {module}::eval(&[{inputs}]);\n"),
        };
        format!("{path}mod {module};\n\n{call}")
            + &parts.example_output(|it| format!("let result = outputs[{module}::{it}];"))
    }
}
