//! One script of static functions, in the GDScript that Godot 3 and 4 share.

use super::parts::{Entry, Parts, Signature};
use super::{Math, Printer, Role, joined, listed};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::{pascal, snake};

pub struct GdScript;

fn kind(kind: Type) -> &'static str {
    if kind == Type::Real { "float" } else { "int" }
}

/// What the main entry returns.
fn returned(parts: &Parts<'_>, outputs: &str, winners: &str) -> String {
    match parts.main_entry() {
        Entry::Decide => format!("return {{\"outputs\": [{outputs}], \"winners\": [{winners}]}}"),
        _ => format!("return [{outputs}]"),
    }
}

fn nans(parts: &Parts<'_>) -> String {
    listed(parts.outputs.iter().map(|_| "NAN"))
}

fn entry(parts: &Parts<'_>, entry: Entry) -> String {
    let main = parts.main_entry();
    let body = if entry == main {
        let result = returned(parts, &listed(&parts.results), &listed(&parts.winners));
        joined([parts.body.clone(), format!("\t{result}\n")], "\n")
    } else {
        let arguments = parts.forwarded(entry, "inputs", &format!("[{}]", nans(parts)));
        format!("\treturn {}({arguments}){}\n", main.name(), if main == Entry::Decide { "[\"outputs\"]" } else { "" })
    };
    let (about, name) = (entry.about().replace(", if any", ", or -1"), entry.name());
    let last = if parts.takes_last(entry) { ", last: Array" } else { "" };
    let returns = if entry == Entry::Decide { "Dictionary" } else { "Array" };
    let unused = if entry == main && parts.inputs.is_empty() { "_" } else { "" };
    format!("# {about}\nstatic func {name}({unused}inputs: Array{last}) -> {returns}:\n{body}")
}

impl Printer for GdScript {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant => name.to_ascii_uppercase(),
            Role::Table => format!("_{}", name.to_ascii_uppercase()),
            Role::Function => format!("_{name}"),
            Role::Local(_) => name.into(),
        }
    }

    fn indent(&self) -> &'static str {
        "\t"
    }

    fn reserved(&self) -> Vec<String> {
        vec!["DECISION_NAMES".into()]
    }

    fn comment(&self, words: &str) -> String {
        format!("# {words}")
    }

    fn end(&self) -> &'static str {
        ""
    }

    fn non_finite(&self) -> Option<[String; 2]> {
        Some(["NAN", "INF"].map(String::from))
    }

    /// Spells a number. Godot divides the digits by a power of ten, which overflows for the smallest numbers.
    fn number(&self, finite: f64) -> String {
        if finite > 0.0 && finite < 1e-280 { format!("({:?} * 1e-200)", finite * 1e200) } else { format!("{finite:?}") }
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        let name = match builtin {
            // Godot 3 stops at a division by 0, and Godot 4 clamps what asin and acos are given.
            Divide => return Some(Math::Guarded("return a * pow(b, -1.0) if b == 0.0 else a / b")),
            Asin => return Some(Math::Guarded("return asin(a) if abs(a) <= 1.0 else NAN")),
            Acos => return Some(Math::Guarded("return acos(a) if abs(a) <= 1.0 else NAN")),
            Remainder => "fmod",
            Power => "pow",
            Atan2 | Abs | Sqrt | Exp | Log | Sin | Cos | Tan | Atan | Sinh | Cosh | Tanh | Floor | Ceil => {
                builtin.caption()
            }
            _ => return None,
        };
        Some(Math::Call(name.into()))
    }

    fn is_nan(&self, value: &str) -> String {
        format!("is_nan({value})")
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("not abs({value}) < INF")
    }

    fn real_of(&self, index: &str) -> String {
        format!("float({index})")
    }

    fn index_of(&self, real: &str) -> String {
        format!("int({real})")
    }

    fn half(&self, index: &str) -> String {
        format!("{index} >> 1")
    }

    fn connectives(&self) -> [&'static str; 2] {
        ["and", "or"]
    }

    fn declare(&self, name: &str, own: Type, _: bool, value: &str) -> String {
        format!("var {name}: {} = {value}", kind(own))
    }

    fn when(&self, test: &str) -> [String; 2] {
        [format!("if {test}:"), String::new()]
    }

    fn repeat_while(&self, test: &str) -> [String; 2] {
        [format!("while {test}:"), String::new()]
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for {counter} in range({count}):"), String::new()]
    }

    fn refuse(&self, parts: &Parts<'_>) -> String {
        returned(parts, &nans(parts), &listed(parts.decisions.iter().map(|_| "-1")))
    }

    fn table(&self, name: &str, _: usize, rows: &[String]) -> String {
        format!("const {name}: Array = [\n{}]\n", rows.iter().map(|row| format!("\t[{row}],\n")).collect::<String>())
    }

    fn function(&self, Signature { name, parameters, returns, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|(name, own)| format!("{name}: {}", kind(*own))));
        format!("static func {name}({parameters}) -> {}:\n{body}", kind(*returns))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let constants = parts.constants("#", |name, value| format!("const {name}: int = {value}"));
        let names =
            parts.name_lists("#", |name, items| format!("const {}: Array = [{items}]", name.to_ascii_uppercase()));
        let opening = joined([parts.heading("#"), constants, names].into_iter().chain(parts.tables.clone()), "\n");
        let entries = parts.entries().into_iter().rev().map(|it| entry(parts, it));
        joined([opening].into_iter().chain(entries).chain(parts.functions.clone()), "\n\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let (script, inputs) = (pascal(&snake(stem)), listed(parts.examples()));
        let call = match parts.example_decision() {
            Some((decision, output)) => format!(
                "var answer: Dictionary = {script}.decide([{inputs}])\nvar outputs: Array = answer.outputs\n\
                 if answer.winners[{script}.{decision}] == {script}.{output}:\n\tpass # It won.\n"
            ),
            None => format!("var outputs: Array = {script}.evaluate([{inputs}])\n"),
        };
        format!("const {script} = preload({:?})\n\n{call}", format!("res://{stem}.gd"))
            + &parts.example_output(|output| format!("var result: float = outputs[{script}.{output}]"))
    }
}
