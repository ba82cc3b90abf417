//! One Rust module, for `mod` or `include!`.

use super::parts::{self, Field, FieldKind, Parts, Signature};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed, unlike_keywords};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::{pascal, snake};

/// The attributes of each function. A program may use any part of the module, and its numbers are the author's.
const ALLOW: &str =
    "#[allow(dead_code, unused_assignments, unused_variables, clippy::all, clippy::pedantic)]\n#[rustfmt::skip]";

/// The attributes of each constant.
const ALLOW_CONSTANT: &str = "#[allow(dead_code, missing_docs, clippy::all, clippy::pedantic)]";
/// The attributes of each type.
const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, missing_docs, non_camel_case_types, clippy::all, clippy::pedantic)]";

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

/// The type of the outputs and the winners together.
const RESULTS: &str = "([f64; OUTPUTS], [Option<usize>; DECISIONS])";

pub struct Rust;

fn entry(about: &str, head: &str, body: &str) -> String {
    format!("/// {about}\n{ALLOW}\npub fn {head} {{\n{}}}\n", indented(body, "    "))
}

/// The enum of each category, and the structs of the inputs, the outputs and the state.
fn types(parts: &Parts<'_>) -> Vec<String> {
    let declare = |about: &str, head: &str, members: String| {
        format!("/// {about}\n{DERIVE}\npub {head} {{\n{}}}\n", indented(&members, "    "))
    };
    let member = |Field { name, about, kind }: &Field| {
        let kind = match kind {
            FieldKind::Number => "f64",
            FieldKind::Category(choices) => &choices.name,
            FieldKind::YesNo(_) | FieldKind::Flag => "bool",
            FieldKind::Winner => "Option<usize>",
        };
        format!("// {about}\npub {name}: {kind},\n")
    };
    let fields = &parts.fields;
    let enums = fields.categories().map(|(_, choices)| {
        let variants = choices.variants.iter().map(|variant| format!("{variant},\n")).collect();
        declare("The values of a category, in the order of their numbers.", &format!("enum {}", choices.name), variants)
    });
    let winners = format!("/// {}\npub winners: [Option<usize>; DECISIONS],\n", parts::ABOUT_WINNERS);
    let memory: String = parts.memory.iter().map(|it| format!("// {}\n{}: f64,\n", it.about, it.name)).collect();
    let structs = [
        declare("The inputs by name.", "struct Inputs", fields.inputs.iter().map(member).collect()),
        declare(
            "The results by name.",
            "struct Outputs",
            fields.outputs.iter().chain(&fields.winners).map(member).collect(),
        ),
        declare(parts::ABOUT_STATE, "struct State", winners + &memory),
    ];
    enums.chain(structs).collect()
}

/// The state's functions. One holds the body and its helpers, which so cannot clash with code that includes the file.
fn state_functions(parts: &Parts<'_>) -> [String; 2] {
    let memory: String = parts.memory.iter().map(|it| format!(", {}: 0.0", it.name)).collect();
    let definitions = parts.functions.iter().chain(&parts.tables).map(|it| indented(it, "    "));
    let last = format!("    Some(([{}], [{}]))\n", listed(&parts.results), listed(&parts.winners));
    let functions = format!(
        "/// A fresh state.\npub const fn new() -> Self {{\n    Self {{ winners: [None; DECISIONS]{memory} }}\n}}\n\n\
         #[inline]\nfn work_out({}) -> Option<{RESULTS}> {{\n{}}}",
        parts.given("state: &mut Self", "dt: f64", "inputs: &[f64; INPUTS]"),
        parts.body_then(joined(definitions.chain([last]), "\n")),
    );
    [
        "impl Default for State {\n    fn default() -> Self {\n        Self::new()\n    }\n}\n".into(),
        format!("{ALLOW}\nimpl State {{\n{}}}\n", indented(&functions, "    ")),
    ]
}

fn updates(parts: &Parts<'_>) -> [String; 2] {
    let fields = &parts.fields;
    let cast = |field: &Field| if matches!(field.kind, FieldKind::Number) { "" } else { " as usize as f64" };
    let given = listed(fields.inputs.iter().map(|field| format!("inputs.{}{}", field.name, cast(field))));
    let outputs = parts.outputs.iter().map(|it| format!("outputs[{}]", it.name));
    let winners = parts.decisions.iter().map(|it| format!("state.winners[{}]", it.name));
    let results = fields.results().zip(outputs.chain(winners));
    let results: String = results.map(|(field, value)| format!("    {}: {value},\n", field.name)).collect();
    let update = format!(
        "if !dt.is_finite() || dt <= 0.0 {{\n    return None;\n}}\nlet (outputs, winners) = State::work_out({})?;\n\
         state.winners = winners;\nSome(outputs)",
        parts.given("state", "dt", "inputs")
    );
    [
        entry(
            parts::ABOUT_UPDATE_NAMED,
            "update_named(state: &mut State, dt: f64, inputs: &Inputs) -> Option<Outputs>",
            &format!("let outputs = update(state, dt, &[{given}])?;\nSome(Outputs {{\n{results}}})"),
        ),
        entry(
            &[parts::ABOUT_UPDATE, parts::ABOUT_REFUSAL, "It then gives `None`."].join("\n/// "),
            "update(state: &mut State, dt: f64, inputs: &[f64; INPUTS]) -> Option<[f64; OUTPUTS]>",
            &update,
        ),
    ]
}

fn stateless_entries(parts: &Parts<'_>) -> Vec<String> {
    let given = parts.given("&mut State::new()", "1.0", "inputs");
    let results = format!("State::work_out({given}).unwrap_or(([f64::NAN; OUTPUTS], [None; DECISIONS]))");
    let named = "update_named(&mut State::new(), 1.0, inputs)";
    let mut entries = vec![
        entry(parts::ABOUT_EVALUATE_NAMED, "eval_named(inputs: &Inputs) -> Option<Outputs>", named),
        entry(parts::ABOUT_EVALUATE, "eval(inputs: &[f64; INPUTS]) -> [f64; OUTPUTS]", &format!("{results}.0")),
    ];
    if !parts.decisions.is_empty() {
        entries.push(entry(parts::ABOUT_DECIDE, &format!("decide(inputs: &[f64; INPUTS]) -> {RESULTS}"), &results));
    }
    entries
}

fn self_test(parts: &Parts<'_>, test: &SelfTest) -> String {
    let (dt, inputs) = (&test.dt, listed(&test.inputs));
    let phrases = Phrases {
        reset: "state = State::new();",
        update: &format!("let Some(outputs) = update(&mut state, {dt}, &[{inputs}]) else {{ return false }};"),
        not: "!",
        abs: "f64::abs",
        output: &|at| format!("outputs[{}]", parts.outputs[at].name),
        winner: &|at| format!("state.winners[{}].map_or(-1.0, |winner| winner as f64)", parts.decisions[at].name),
        fail: "return false;",
    };
    let body = format!("{}\nlet mut state = State::new();\n{}true", test.table, test.run(&Rust, &phrases));
    entry(self_test::ABOUT, "self_test() -> bool", &body)
}

impl Printer for Rust {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant | Role::Table => name.to_ascii_uppercase(),
            Role::Enum => pascal(name),
            Role::Field => unlike_keywords(name, KEYWORDS),
            Role::Function | Role::Local(_) | Role::Remembered => name.into(),
        }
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
        output.map_or("None".into(), |index| format!("Some({})", parts.winner(index)))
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

    fn declare_array(&self, name: &str, length: usize) -> String {
        format!("let mut {name} = [0.0; {length}];")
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

    fn refuse(&self, _: &Parts<'_>) -> String {
        "return None;".into()
    }

    fn table(&self, name: &str, lengths: &[usize], lines: &str) -> String {
        let kind = lengths.iter().rfold("f64".to_owned(), |item, length| format!("[{item}; {length}]"));
        format!("static {name}: {kind} = [\n{lines}];\n")
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|name| format!("{name}: f64")));
        format!("#[inline]\nfn {name}({parameters}) -> f64 {{\n{body}}}\n")
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        // The author's words stay out of the documentation, where they could become a doctest.
        let opening = [
            parts.heading("//"),
            parts.constants("//", |name, value| format!("{ALLOW_CONSTANT}\npub const {name}: usize = {value};")),
            parts.settings("//", |name, value| format!("{ALLOW_CONSTANT}\npub const {name}: f64 = {value};")),
        ];
        let stateless = parts.has_stateless().then(|| stateless_entries(parts)).into_iter().flatten();
        let code = opening.into_iter().chain(types(parts)).chain(stateless).chain(updates(parts));
        let self_test = parts.self_test.as_ref().map(|test| self_test(parts, test));
        joined(code.chain(state_functions(parts)).chain(self_test), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let module = snake(stem);
        let path = if module == stem { String::new() } else { format!("#[path = {:?}]\n", format!("{stem}.rs")) };
        let inputs = parts.examples(["false", "true"], |it, at| format!("{module}::{}::{}", it.name, it.variants[at]));
        let inputs = listed(inputs.iter().map(|(field, value)| format!("{}: {value}", field.name)));
        let opening =
            [format!("let mut state = {module}::State::new();"), format!("let dt = {:?};", parts.example_dt())];
        let (before, call) =
            parts.example_call("//", opening, ["update_named(&mut state, dt, &inputs)", "eval_named(&inputs)"]);
        let uses = parts.example_decision(|field, output| {
            format!("    if outputs.{field} == Some({module}::{output}) {{ /* It won. */ }}")
        }) + &parts.example_output(|field| format!("    let result = outputs.{field};"));
        format!(
            "{path}mod {module};\n\n{before}let inputs = {module}::Inputs {{ {inputs} }};\n\
             if let Some(outputs) = {module}::{call} {{\n{uses}}}\n"
        ) + &parts.example_self_test("//", &format!("let agrees = {module}::self_test();"))
    }
}
