//! One ES module, with its types in JSDoc.

use super::parts::{Entry, Parts, Signature};
use super::{Math, Printer, Role, joined, listed};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Comparison};
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::{camel, snake};

pub struct JavaScript;

/// What the main entry returns.
fn returned(parts: &Parts<'_>, outputs: &str, winners: &str) -> String {
    match parts.main_entry() {
        Entry::Decide => format!("return {{ outputs: [{outputs}], winners: [{winners}] }};"),
        _ => format!("return [{outputs}];"),
    }
}

fn nans(parts: &Parts<'_>) -> String {
    listed(parts.outputs.iter().map(|_| "NaN"))
}

fn entry(parts: &Parts<'_>, entry: Entry) -> String {
    let main = parts.main_entry();
    let body = if entry == main {
        let result = returned(parts, &listed(&parts.results), &listed(&parts.winners));
        joined([parts.body.clone(), format!("  {result}\n")], "\n")
    } else {
        let arguments = parts.forwarded(entry, "inputs", &format!("[{}]", nans(parts)));
        format!("  return {}({arguments}){};\n", main.name(), if main == Entry::Decide { ".outputs" } else { "" })
    };
    let parameters = &["inputs", "last"][..1 + usize::from(parts.takes_last(entry))];
    let types: String = parameters.iter().map(|name| format!(" * @param {{ArrayLike<number>}} {name}\n")).collect();
    let returns = if entry == Entry::Decide { "{ outputs: number[], winners: number[] }" } else { "number[]" };
    let (about, name) = (entry.about().replace(", if any", ", or -1"), entry.name());
    format!(
        "/**\n * {about}\n{types} * @returns {{{returns}}}\n */\nexport function {name}({}) {{\n{body}}}\n",
        listed(parameters)
    )
}

impl Printer for JavaScript {
    fn name(&self, role: Role, name: &str) -> String {
        if matches!(role, Role::Constant | Role::Table) { name.to_ascii_uppercase() } else { camel(name) }
    }

    fn indent(&self) -> &'static str {
        "  "
    }

    fn non_finite(&self) -> Option<[String; 2]> {
        Some(["NaN", "Infinity"].map(String::from))
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        match builtin {
            // The last three treat NaN or halves in another way than the engine does.
            Add | Subtract | Multiply | Divide | Negate | Min | Max | Round => None,
            Remainder => Some(Math::Operator("%")),
            Power => Some(Math::Guarded("return a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b;")),
            other => Some(Math::Call(format!("Math.{}", other.caption()))),
        }
    }

    fn is_nan(&self, value: &str) -> String {
        format!("Number.isNaN({value})")
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("!Number.isFinite({value})")
    }

    fn index_of(&self, real: &str) -> String {
        format!("Math.floor({real})")
    }

    fn half(&self, index: &str) -> String {
        format!("{index} >> 1")
    }

    fn comparison(&self, comparison: Comparison) -> &'static str {
        match comparison {
            Comparison::Equal => "===",
            Comparison::NotEqual => "!==",
            other => other.caption(),
        }
    }

    fn declare(&self, name: &str, _: Type, changes: bool, value: &str) -> String {
        format!("{} {name} = {value};", if changes { "let" } else { "const" })
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for (let {counter} = 0; {counter} < {count}; {counter}++) {{"), "}".into()]
    }

    fn refuse(&self, parts: &Parts<'_>) -> String {
        returned(parts, &nans(parts), &listed(parts.decisions.iter().map(|_| "-1")))
    }

    fn table(&self, name: &str, _: usize, rows: &[String]) -> String {
        format!("const {name} = [\n{}];\n", rows.iter().map(|row| format!("  [{row}],\n")).collect::<String>())
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let names = parameters.iter().map(|it| &it.0);
        let types = listed(names.clone().map(|name| format!("{name}: number")));
        format!("/** @type {{({types}) => number}} */\nfunction {name}({}) {{\n{body}}}\n", listed(names))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let opening =
            [parts.heading("//"), parts.constants("//", |name, value| format!("export const {name} = {value};"))];
        let entries = parts.entries().into_iter().rev().map(|it| entry(parts, it));
        joined(opening.into_iter().chain(entries).chain(parts.functions.iter().chain(&parts.tables).cloned()), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let (module, inputs) = (camel(&snake(stem)), listed(parts.examples()));
        let call = match parts.example_decision() {
            Some((decision, output)) => format!(
                "const {{ outputs, winners }} = {module}.decide([{inputs}]);\n\
                 if (winners[{module}.{decision}] === {module}.{output}) {{ /* It won. */ }}\n"
            ),
            None => format!("const outputs = {module}.evaluate([{inputs}]);\n"),
        };
        format!("import * as {module} from {:?};\n\n{call}", format!("./{stem}.js"))
            + &parts.example_output(|output| format!("const result = outputs[{module}.{output}];"))
    }
}
