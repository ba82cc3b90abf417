//! One function block in IEC 61131-3 Structured Text, with the functions and tables that it needs.
//!
//! Each maker adds keywords of its own, so every name has a prefix that none of them uses. The text keeps to
//! what matiec takes: comments in brackets, tables that are local, and literals within single precision.

use super::parts::{Choices, Field, FieldKind, NamedNumber, ORIGIN, Parts, Signature};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed, literals};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Comparison};
use crate::tools::codegen::program::{Port, Program, Type};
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

    /// The block's inputs: the design's, and then those for time and memory if it has any.
    fn inputs(&self, parts: &Parts<'_>) -> String {
        let initial = parts.examples(["FALSE", "TRUE"], enum_value);
        let each = initial.into_iter().zip(&parts.program.inputs).map(|((field, value), port)| {
            let (kind, value) = match &field.kind {
                FieldKind::Category(choices) => (choices.name.as_str(), value),
                FieldKind::YesNo(_) => ("BOOL", value),
                _ => ("LREAL", first_value(port.initial)),
            };
            format!("(* {} *)\nin_{} : {kind} := {value};\n", field.about, field.name)
        });
        let mut inputs: String = each.collect();
        if parts.reads_dt {
            inputs += &format!(
                "(* The seconds since the last call, which must be above 0 *)\n{} : LREAL := 0.0;\n",
                self.dt()
            );
        }
        if !parts.memory.is_empty() {
            inputs += "(* While this is true, each call starts afresh *)\ndo_Reset : BOOL := FALSE;\n";
        }
        inputs
    }

    /// A second block, which runs the test rows on an instance of the first.
    fn self_test(&self, parts: &Parts<'_>, test: &SelfTest) -> String {
        let mut update = String::new();
        for (field, cell) in parts.fields.inputs.iter().zip(&test.inputs) {
            let input = format!("fb_Tested.in_{}", field.name);
            match discrete_values(&field.kind) {
                None => update += &format!("{input} := {cell};\n"),
                Some(values) => {
                    update.extend(values.iter().enumerate().map(|(number, value)| {
                        format!("IF {cell} = {number}.0 THEN\n    {input} := {value};\nEND_IF;\n")
                    }))
                }
            }
        }
        update.extend(parts.reads_dt.then(|| format!("fb_Tested.{} := {};\n", self.dt(), test.dt)));
        update.extend((!parts.memory.is_empty()).then(|| format!("fb_Tested.do_Reset := {} > 0.5;\n", test.is_fresh)));
        let phrases = Phrases {
            reset: "",
            update: &(update + "fb_Tested();\nIF NOT fb_Tested.is_Valid THEN\n    RETURN;\nEND_IF;"),
            not: "NOT ",
            abs: "ABS",
            output: &|at| format!("fb_Tested.out_{}", parts.fields.outputs[at].name),
            winner: &|at| self.real_of(&format!("fb_Tested.decision_{}", parts.fields.winners[at].name)),
            fail: "RETURN;",
        };
        let block = self.block_name();
        let sections = [
            section("VAR_OUTPUT", "is_Passed : BOOL;"),
            constants(std::slice::from_ref(&test.table)),
            section("VAR", &format!("fb_Tested : {block};")),
            variables("VAR_TEMP", &[(test.counter.clone(), Type::Index)]),
        ];
        let body = indented(&format!("is_Passed := FALSE;\n{}is_Passed := TRUE;", test.run(self, &phrases)), "    ");
        let about = self.comment(self_test::ABOUT);
        format!("{about}\nFUNCTION_BLOCK {block}_SelfTest\n{}{body}END_FUNCTION_BLOCK\n", sections.concat())
    }

    /// The statements before the body, which reset the memory, check the time and number the discrete inputs.
    fn opening(&self, parts: &Parts<'_>) -> String {
        let mut text = String::new();
        if !parts.memory.is_empty() {
            let memory = parts.memory.iter().map(|it| format!("    {} := 0.0;\n", it.name));
            let winners = parts.fields.winners.iter().map(|it| format!("    decision_{} := -1;\n", it.name));
            text += &format!("IF do_Reset THEN\n{}END_IF;\n", memory.chain(winners).collect::<String>());
        }
        if parts.reads_dt {
            let (dt, refuse) = (self.dt(), indented(&self.refuse(parts), "    "));
            text += &format!("IF {} OR {dt} <= 0.0 THEN\n{refuse}END_IF;\n", self.is_not_finite(dt));
        }
        for Field { name, kind, .. } in &parts.fields.inputs {
            let Some(values) = discrete_values(kind) else { continue };
            text += &format!("num_{name} := -1.0;\n");
            for (number, value) in values.iter().enumerate() {
                text += &format!("IF in_{name} = {value} THEN\n    num_{name} := {number}.0;\nEND_IF;\n");
            }
        }
        indented(&text, "    ")
    }
}

/// One value of a category. The values of all enums share one space of names, so each starts with its enum's.
fn enum_value(choices: &Choices, at: usize) -> String {
    format!("{}_{}", choices.name, choices.variants[at])
}

/// The values of a yes/no or a category input, in the order of their numbers.
fn discrete_values(kind: &FieldKind) -> Option<Vec<String>> {
    match kind {
        FieldKind::YesNo(_) => Some(vec!["FALSE".into(), "TRUE".into()]),
        FieldKind::Category(choices) => Some((0..choices.variants.len()).map(|at| enum_value(choices, at)).collect()),
        _ => None,
    }
}

fn enums(parts: &Parts<'_>) -> String {
    let each = parts.fields.categories().map(|(_, choices)| {
        let values = listed((0..choices.variants.len()).map(|at| enum_value(choices, at)));
        format!("TYPE\n    {} : ({values});\nEND_TYPE\n", choices.name)
    });
    joined(each, "\n")
}

fn outputs(parts: &Parts<'_>) -> String {
    let (program, fields) = (parts.program, &parts.fields);
    let output = |(it, port): (&Field, &Port)| {
        format!("(* {} *)\nout_{} : LREAL := {};\n", it.about, it.name, first_value(port.initial))
    };
    let mut outputs: String = fields.outputs.iter().zip(&program.outputs).map(output).collect();
    for (field, decision) in fields.winners.iter().zip(&program.decisions) {
        let meaning = |(index, label): &(usize, String)| format!("{index} for {}", comment(label));
        let meanings = listed(decision.contenders.iter().map(meaning));
        outputs += &format!("(* The winner: {meanings}, or -1 *)\ndecision_{} : DINT := -1;\n", field.name);
    }
    outputs
        + "(* False if the call was refused. The outputs and the memory then stay as they were. *)\nis_Valid : BOOL;\n"
}

/// The declarations of numbers, each with its value or else `otherwise`, if there is one.
fn numbers(numbers: &[NamedNumber], otherwise: Option<&str>) -> String {
    let one = |it: &NamedNumber| {
        Some(format!("(* {} *)\n{} : LREAL := {};\n", it.about, it.name, it.value.as_deref().or(otherwise)?))
    };
    numbers.iter().filter_map(one).collect()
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

fn kind(kind: Type) -> String {
    match kind {
        Type::Real => "LREAL".into(),
        Type::Index | Type::Winner => "DINT".into(),
        Type::Array(length) => array(&[length]),
    }
}

/// The type of an array with these lengths.
fn array(lengths: &[usize]) -> String {
    format!("ARRAY[{}] OF LREAL", listed(lengths.iter().map(|length| format!("0..{}", length - 1))))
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
            (Role::Constant, None) if name == "step" => "designed_Step".into(),
            (Role::Constant, Some((side, name))) => format!("{side}_{}", pascal(name)),
            (Role::Constant, None) => name.into(),
            (Role::Enum, _) => format!("E_{}_{}", self.stem, pascal(name)),
            (Role::Field, _) => pascal(name),
            (Role::Remembered, _) => format!("mem_{name}"),
            (Role::Table, _) => format!("TBL_{}_{}", self.stem, pascal(name)),
            (Role::Function, _) => format!("FUN_{}_{}", self.stem, pascal(name)),
            (Role::Local(Type::Real | Type::Array(_)), _) => format!("lr_{name}"),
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
        let Field { name, kind, .. } = &parts.fields.inputs[index];
        if matches!(kind, FieldKind::Number) { format!("in_{name}") } else { format!("num_{name}") }
    }

    fn dt(&self) -> &'static str {
        "time_Step"
    }

    fn remembered(&self, name: &str) -> String {
        name.into()
    }

    fn winner(&self, _: &Parts<'_>, output: Option<usize>) -> String {
        output.map_or("-1".into(), |index| index.to_string())
    }

    fn row_brackets(&self) -> [&'static str; 2] {
        ["", ""]
    }

    fn cell(&self, table: &str, indices: &[String]) -> String {
        format!("{table}[{}]", listed(indices))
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

    fn declare_array(&self, _: &str, _: usize) -> String {
        String::new()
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

    fn table(&self, name: &str, lengths: &[usize], lines: &str) -> String {
        format!("{name} : {} := [\n{lines}];\n", array(lengths))
    }

    fn function(&self, Signature { name, parameters, locals, tables }: &Signature, body: &str) -> String {
        let parameters = Vec::from_iter(parameters.iter().map(|name| (name.clone(), Type::Real)));
        let declarations = variables("VAR_INPUT", &parameters) + &constants(tables) + &variables("VAR", locals);
        format!("FUNCTION {name} : LREAL\n{declarations}{body}END_FUNCTION\n")
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let fields = &parts.fields;
        let results = fields.outputs.iter().map(|it| format!("out_{}", it.name)).zip(&parts.results);
        let results =
            results.chain(fields.winners.iter().map(|it| format!("decision_{}", it.name)).zip(&parts.winners));
        let results: String = results.map(|(name, local)| format!("    {name} := {local};\n")).collect();
        let discrete = fields.inputs.iter().filter(|it| !matches!(it.kind, FieldKind::Number));
        let locals = discrete.map(|it| (format!("num_{}", it.name), Type::Real)).chain(parts.locals.iter().cloned());
        let sections = [
            section("VAR_INPUT", &self.inputs(parts)),
            section("VAR_OUTPUT", &outputs(parts)),
            section("VAR CONSTANT", &numbers(&parts.settings, None)),
            constants(&parts.tables),
            section("VAR", &numbers(&parts.memory, Some("0.0"))),
            variables("VAR_TEMP", &locals.collect::<Vec<_>>()),
        ];
        let body = joined([self.opening(parts), parts.body_then(results + "    is_Valid := TRUE;\n")], "\n");
        let block = format!("FUNCTION_BLOCK {}\n{}{body}END_FUNCTION_BLOCK\n", self.block_name(), sections.concat());
        let about = [ORIGIN.into()].into_iter().chain(parts.program.about.iter().map(|line| comment(line)));
        let heading = about.filter(|line| !line.is_empty()).map(|line| self.comment(&line) + "\n").collect();
        let blocks = [block].into_iter().chain(parts.self_test.as_ref().map(|test| self.self_test(parts, test)));
        joined([heading, enums(parts)].into_iter().chain(parts.functions.clone()).chain(blocks), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, _: &str) -> String {
        let inputs = parts.examples(["FALSE", "TRUE"], enum_value).into_iter().zip(&parts.program.inputs);
        let inputs = inputs.map(|((field, value), port)| {
            let value = if matches!(field.kind, FieldKind::Number) { first_value(port.initial) } else { value };
            format!("in_{} := {value}", field.name)
        });
        let dt = parts.reads_dt.then(|| format!("{} := {}", self.dt(), first_value(parts.example_dt())));
        let inputs = listed(inputs.chain(dt));
        format!("VAR\n    fuzzy : {};\n    result : LREAL;\nEND_VAR\n\nfuzzy({inputs});\n", self.block_name())
            + &parts.example_output(|field| format!("result := fuzzy.out_{field};"))
            + &parts.self_test.as_ref().map_or(String::new(), |_| {
                format!(
                    "\n(* On the target, call an instance of {}_SelfTest once, and read is_Passed *)\n",
                    self.block_name()
                )
            })
    }
}
