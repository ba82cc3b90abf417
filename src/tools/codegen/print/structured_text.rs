//! One function block in IEC 61131-3 Structured Text, with the functions and tables that it needs.
//!
//! Each maker adds keywords of its own, so every name has a prefix that none of them uses. The text keeps to
//! what matiec takes: comments in brackets, tables that are local, and literals within single precision.

use super::parts::{Constant, ORIGIN, Parts, Signature};
use super::{Math, Printer, Role, indented, joined, listed, literals};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Comparison};
use crate::tools::codegen::program::{Program, Type};
use crate::tools::codegen::words::{comment, pascal, snake};

/// The body of a function that rounds down. From 2 to the power of 52, every number is whole.
const FLOOR: &str = "\
@ := lr_a;
IF ABS(lr_a) < 4503599627370496.0 THEN
    @ := LINT_TO_LREAL(LREAL_TO_LINT(lr_a));
    IF LINT_TO_LREAL(LREAL_TO_LINT(lr_a)) > lr_a THEN
        @ := LINT_TO_LREAL(LREAL_TO_LINT(lr_a) - 1);
    END_IF;
END_IF;";

pub struct StructuredText {
    /// The file's stem, as part of a name.
    stem: String,
}

impl StructuredText {
    pub fn new(stem: &str) -> Self {
        Self { stem: pascal(&snake(stem)) }
    }

    fn block_name(&self) -> String {
        format!("FB_{}", self.stem)
    }

    /// A variable of the block, with its first value.
    fn port(&self, constant: &Constant, initial: f64) -> String {
        format!("{}\n{} : LREAL := {};\n", self.comment(&constant.about), constant.name, first_value(initial))
    }
}

fn literal(number: f64) -> String {
    match format!("{number:?}").split_once('e') {
        Some((digits, exponent)) => format!("{digits}{}E{exponent}", if digits.contains('.') { "" } else { ".0" }),
        None => format!("{number:?}"),
    }
}

/// A variable's first value. Only a literal will do, so a number that is too small for one becomes 0.
fn first_value(number: f64) -> String {
    literal(if literals::fits(number) { number } else { 0.0 })
}

fn kind(kind: Type) -> &'static str {
    if kind == Type::Real { "LREAL" } else { "DINT" }
}

/// A section of declarations, or nothing if there are no lines.
fn section(word: &str, lines: &str) -> String {
    if lines.is_empty() { String::new() } else { format!("{word}\n{}END_VAR\n", indented(lines, "    ")) }
}

fn variables(word: &str, variables: &[(String, Type)]) -> String {
    section(word, &variables.iter().map(|(name, own)| format!("{name} : {};\n", kind(*own))).collect::<String>())
}

fn constants(tables: &[String]) -> String {
    section("VAR CONSTANT", &tables.join("\n"))
}

impl Printer for StructuredText {
    fn name(&self, role: Role, name: &str) -> String {
        match (role, name.split_once('_')) {
            (Role::Constant, Some((side, name))) => format!("{side}_{}", pascal(name)),
            (Role::Constant, None) => name.into(),
            (Role::Table, _) => format!("TBL_{}_{}", self.stem, pascal(name)),
            (Role::Function, _) => format!("FUN_{}_{}", self.stem, pascal(name)),
            (Role::Local(Type::Real), _) => format!("lr_{name}"),
            (Role::Local(_), _) => format!("di_{name}"),
        }
    }

    fn folded(&self, name: &str) -> String {
        name.to_ascii_lowercase()
    }

    fn non_finite(&self) -> Option<[String; 2]> {
        None
    }

    fn number(&self, finite: f64) -> String {
        match literals::split(finite) {
            (_, 0) => literal(finite),
            (scaled, exponent) => format!("({} * EXPT(LREAL#2.0, LREAL#{exponent}.0))", literal(scaled)),
        }
    }

    fn comment(&self, words: &str) -> String {
        format!("(* {words} *)")
    }

    fn has_local_tables(&self) -> bool {
        true
    }

    fn has_narrow_literals(&self) -> bool {
        true
    }

    fn refusal(&self, program: &Program) -> Option<String> {
        let port = program.inputs.iter().chain(&program.outputs).find(|it| it.initial.abs() > f32::MAX.into())?;
        Some(format!(
            "the first value of {} is beyond ±3.4e38, which matiec refuses; give it a smaller default or fallback",
            port.name
        ))
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        let name = match builtin {
            Floor => return Some(Math::Guarded(FLOOR)),
            Power => "expt",
            Log => "ln",
            Log10 => "log",
            Abs | Sqrt | Exp | Sin | Cos | Tan | Asin | Acos | Atan => builtin.caption(),
            _ => return None,
        };
        Some(Math::Call(name.to_ascii_uppercase()))
    }

    fn is_nan(&self, value: &str) -> String {
        format!("{value} <> {value}")
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("NOT (ABS({value}) <= {})", self.number(f64::MAX))
    }

    fn input(&self, parts: &Parts<'_>, index: usize) -> String {
        parts.inputs[index].name.clone()
    }

    fn last(&self, parts: &Parts<'_>, index: usize) -> String {
        parts.outputs[index].name.clone()
    }

    fn winner(&self, _: &Parts<'_>, output: Option<usize>) -> String {
        output.map_or("-1".into(), |index| index.to_string())
    }

    fn cell(&self, table: &str, row: &str, column: usize) -> String {
        format!("{table}[{row}, {column}]")
    }

    fn real_of(&self, index: &str) -> String {
        format!("DINT_TO_LREAL({index})")
    }

    fn index_of(&self, real: &str) -> String {
        format!("TRUNC({real})")
    }

    fn comparison(&self, comparison: Comparison) -> &'static str {
        match comparison {
            Comparison::Equal => "=",
            Comparison::NotEqual => "<>",
            other => other.caption(),
        }
    }

    fn connectives(&self) -> [&'static str; 2] {
        ["AND", "OR"]
    }

    fn declare(&self, name: &str, _: Type, _: bool, value: &str) -> String {
        self.assign(name, value)
    }

    fn assign(&self, name: &str, value: &str) -> String {
        format!("{name} := {value};")
    }

    fn increase(&self, name: &str, value: &str) -> String {
        format!("{name} := {name} + {};", if value.contains([' ', '-']) { format!("({value})") } else { value.into() })
    }

    fn when(&self, test: &str) -> [String; 2] {
        [format!("IF {test} THEN"), "END_IF;".into()]
    }

    fn repeat_while(&self, test: &str) -> [String; 2] {
        [format!("WHILE {test} DO"), "END_WHILE;".into()]
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("FOR {counter} := 0 TO {} DO", count as i64 - 1), "END_FOR;".into()]
    }

    fn leave_loop(&self) -> String {
        "EXIT;".into()
    }

    fn give(&self, function: &str, value: &str, is_last: bool) -> String {
        self.assign(function, value) + if is_last { "" } else { "\nRETURN;" }
    }

    fn refuse(&self, _: &Parts<'_>) -> String {
        "is_Valid := FALSE;\nRETURN;".into()
    }

    fn table(&self, name: &str, width: usize, rows: &[String]) -> String {
        format!(
            "{name} : ARRAY[0..{}, 0..{}] OF LREAL := [\n    {}\n];\n",
            rows.len() - 1,
            width - 1,
            rows.join(",\n    ")
        )
    }

    fn function(&self, Signature { name, parameters, locals, tables, returns }: &Signature, body: &str) -> String {
        let declarations = variables("VAR_INPUT", parameters) + &constants(tables) + &variables("VAR", locals);
        format!("FUNCTION {name} : {}\n{declarations}{body}END_FUNCTION\n", kind(*returns))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let program = parts.program;
        let inputs: String =
            parts.inputs.iter().zip(&program.inputs).map(|(it, port)| self.port(it, port.initial)).collect();
        let mut outputs: String =
            parts.outputs.iter().zip(&program.outputs).map(|(it, port)| self.port(it, port.initial)).collect();
        for (constant, decision) in parts.decisions.iter().zip(&program.decisions) {
            let meanings = listed(
                decision.contenders.iter().map(|&(index, _)| format!("{index} for {}", parts.outputs[index].name)),
            );
            outputs += &format!("(* The winner: {meanings}, or -1 *)\n{} : DINT := -1;\n", constant.name);
        }
        outputs += "(* False while an input is NaN, or infinite and not clamped. The outputs then stay as they were. *)\nis_Valid : BOOL;\n";
        let results = parts.outputs.iter().zip(&parts.results).chain(parts.decisions.iter().zip(&parts.winners));
        let results: String = results.map(|(it, local)| format!("    {} := {local};\n", it.name)).collect();
        let block = format!(
            "FUNCTION_BLOCK {}\n{}{}{}{}{}END_FUNCTION_BLOCK\n",
            self.block_name(),
            section("VAR_INPUT", &inputs),
            section("VAR_OUTPUT", &outputs),
            constants(&parts.tables),
            variables("VAR_TEMP", &parts.locals),
            joined([parts.body.clone(), results + "    is_Valid := TRUE;\n"], "\n"),
        );
        let about = [ORIGIN.into()].into_iter().chain(program.about.iter().map(|line| comment(line)));
        let heading = about.filter(|line| !line.is_empty()).map(|line| self.comment(&line) + "\n").collect();
        joined([heading].into_iter().chain(parts.functions.clone()).chain([block]), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, _: &str) -> String {
        let inputs = parts.inputs.iter().zip(&parts.program.inputs);
        let inputs = listed(inputs.map(|(it, port)| format!("{} := {}", it.name, first_value(port.initial))));
        format!("VAR\n    fuzzy : {};\n    result : LREAL;\nEND_VAR\n\nfuzzy({inputs});\n", self.block_name())
            + &parts.example_output(|output| format!("result := fuzzy.{output};"))
    }
}
