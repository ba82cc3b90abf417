//! One Python module, with type hints and only the standard library.

use super::parts::{Entry, ORIGIN, Parts, Signature};
use super::{Math, Printer, Role, joined, listed};
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::identifier;

pub struct Python;

const POWER: &str = "\
sign = math.copysign(1.0, a) if b % 2.0 == 1.0 else 1.0
try:
    return math.pow(a, b)
except OverflowError:
    return sign * math.inf
except ValueError:
    return sign * math.inf if a == 0.0 else math.nan";

fn kind(kind: Type) -> &'static str {
    match kind {
        Type::Real => "float",
        Type::Index => "int",
        Type::Winner => "int | None",
    }
}

/// What the main entry returns.
fn returned(parts: &Parts<'_>, outputs: String, winners: String) -> String {
    if parts.main_entry() == Entry::Decide {
        format!("return {outputs}, {winners}")
    } else {
        format!("return {outputs}")
    }
}

fn entry(parts: &Parts<'_>, entry: Entry) -> String {
    let main = parts.main_entry();
    let body = if entry == main {
        let [outputs, winners] = [&parts.results, &parts.winners].map(|values| format!("[{}]", listed(values)));
        joined([parts.body.clone(), format!("    {}\n", returned(parts, outputs, winners))], "\n")
    } else {
        let arguments = parts.forwarded(entry, "inputs", "[math.nan] * OUTPUTS");
        format!("    return {}({arguments}){}\n", main.name(), if main == Entry::Decide { "[0]" } else { "" })
    };
    let last = if parts.takes_last(entry) { ", last: Sequence[float]" } else { "" };
    let returns = if entry == Entry::Decide { "tuple[list[float], list[int | None]]" } else { "list[float]" };
    format!(
        "def {}(inputs: Sequence[float]{last}) -> {returns}:\n    \"\"\"{}\"\"\"\n{body}",
        entry.name(),
        entry.about()
    )
}

impl Printer for Python {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant => name.to_ascii_uppercase(),
            Role::Table => format!("_{}", name.to_ascii_uppercase()),
            Role::Function => format!("_{name}"),
            Role::Local(_) => name.into(),
        }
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
        Some(["math.nan", "math.inf"].map(String::from))
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        let call = |name: &str| Some(Math::Call(name.into()));
        Some(Math::Guarded(match builtin {
            Abs => return call("abs"),
            Atan2 => return call("math.atan2"),
            Atan => return call("math.atan"),
            Tanh => return call("math.tanh"),
            Asinh => return call("math.asinh"),
            Divide => "return a * math.copysign(math.inf, b) if b == 0.0 else a / b",
            Remainder => "return math.fmod(a, b) if b != 0.0 and math.isfinite(a) else math.nan",
            Power => POWER,
            Sqrt => "return math.sqrt(a) if a >= 0.0 else math.nan",
            Exp => "return math.inf if a > 709.782712893384 else math.exp(a)",
            Log => "return math.log(a) if a > 0.0 else -math.inf if a == 0.0 else math.nan",
            Sin => "return math.sin(a) if math.isfinite(a) else math.nan",
            Cos => "return math.cos(a) if math.isfinite(a) else math.nan",
            Tan => "return math.tan(a) if math.isfinite(a) else math.nan",
            Asin => "return math.asin(a) if abs(a) <= 1.0 else math.nan",
            Acos => "return math.acos(a) if abs(a) <= 1.0 else math.nan",
            Floor => "return float(math.floor(a)) if math.isfinite(a) else a",
            _ => return None,
        }))
    }

    fn is_nan(&self, value: &str) -> String {
        format!("math.isnan({value})")
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("not math.isfinite({value})")
    }

    fn input(&self, parts: &Parts<'_>, index: usize) -> String {
        format!("float(inputs[{}])", parts.inputs[index].name)
    }

    fn winner(&self, parts: &Parts<'_>, output: Option<usize>) -> String {
        output.map_or("None".into(), |index| parts.outputs[index].name.clone())
    }

    fn index_of(&self, real: &str) -> String {
        format!("int({real})")
    }

    fn half(&self, index: &str) -> String {
        format!("{index} // 2")
    }

    fn connectives(&self) -> [&'static str; 2] {
        ["and", "or"]
    }

    fn declare(&self, name: &str, own: Type, _: bool, value: &str) -> String {
        if own == Type::Winner { format!("{name}: {} = {value}", kind(own)) } else { self.assign(name, value) }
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
        returned(parts, "[math.nan] * OUTPUTS".into(), "[None] * DECISIONS".into())
    }

    fn table(&self, name: &str, _: usize, rows: &[String]) -> String {
        format!(
            "{name}: list[list[float]] = [\n{}]\n",
            rows.iter().map(|row| format!("    [{row}],\n")).collect::<String>()
        )
    }

    fn function(&self, Signature { name, parameters, returns, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|(name, own)| format!("{name}: {}", kind(*own))));
        format!("def {name}({parameters}) -> {}:\n{body}", kind(*returns))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let entries = parts.entries().into_iter().rev().map(|it| entry(parts, it));
        let code = joined(entries.chain(parts.functions.iter().chain(&parts.tables).cloned()), "\n\n");
        let math = if code.contains("math.") { "import math\n" } else { "" };
        // A comment in the first two lines could name an encoding, so the author's words come later.
        let imports = format!(
            "\"\"\"{ORIGIN}\"\"\"\n\nfrom __future__ import annotations\n\n{math}from collections.abc import Sequence\n"
        );
        let constants = parts.constants("#", |name, value| format!("{name} = {value}"));
        let names =
            parts.name_lists("#", |name, items| format!("{}: list[str] = [{items}]", name.to_ascii_uppercase()));
        joined([imports, parts.about("#"), constants, names], "\n") + "\n\n" + &code
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let (module, inputs) = (identifier(stem), listed(parts.examples()));
        let import = match module == stem {
            true => format!("import {module}"),
            false => format!("import importlib\n\n{module} = importlib.import_module({stem:?})"),
        };
        let call = match parts.example_decision() {
            Some((decision, output)) => format!(
                "outputs, winners = {module}.decide([{inputs}])\n\
                 if winners[{module}.{decision}] == {module}.{output}:\n    pass  # It won.\n"
            ),
            None => format!("outputs = {module}.evaluate([{inputs}])\n"),
        };
        format!("{import}\n\n{call}") + &parts.example_output(|output| format!("result = outputs[{module}.{output}]"))
    }
}
