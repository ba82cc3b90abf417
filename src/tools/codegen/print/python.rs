//! One Python module, with type hints and only the standard library.

use super::parts::{self, Field, FieldKind, ORIGIN, Parts, Signature};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed, unlike_keywords};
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

/// Reads any table through its own methods, so that neither NumPy nor pandas is imported.
const ROWS_OF: &str = r#"def _rows_of(table: Any) -> list[list[float]]:
    if hasattr(table, "columns"):
        # A heading such as "Speed (m/s)" stands for the input Speed_m_s.
        spelt = {_letters_of(heading): heading for heading in table.columns}
        table = table[[it if it in table.columns else spelt.get(_letters_of(it), it) for it in INPUT_NAMES]].to_numpy()
    rows = list(table.tolist() if hasattr(table, "tolist") else table)
    for number, row in enumerate(rows):
        if not hasattr(row, "__len__") or len(row) != INPUTS:
            raise ValueError(f"row {number} must have a number for each of {INPUT_NAMES}")
    return [[_number_in(cell, index) for index, cell in enumerate(row)] for row in rows]


def _letters_of(name: object) -> str:
    return "".join(filter(str.isalnum, str(name).lower()))


def _number_in(cell: Any, index: int) -> float:
    if not isinstance(cell, str):
        return float(cell) if hasattr(cell, "__float__") else math.nan
    yes_no_inputs: list[int] = [YES_NO]
    choices = INPUT_CHOICES[index]
    word, words = cell.strip().lower(), ["no", "yes"] if index in yes_no_inputs else choices.lower().split()
    if choices and word not in words:
        raise ValueError(f"{cell!r} is none of {choices.split()}")
    return words.index(word) if word in words else float(cell)
"#;

/// The keywords, and the names that a class of fields itself uses.
const KEYWORDS: &str = "and as assert async await bool break class continue def del elif else except finally float \
    for from global if import in int is lambda nonlocal not or pass raise return self str try while with yield";

/// The type of the outputs and the winners together.
const RESULTS: &str = "tuple[list[float], list[int | None]]";

fn entry(head: &str, about: &str, body: &str) -> String {
    format!("def {head}:\n{}", indented(&format!("\"\"\"{about}\"\"\"\n{body}"), "    "))
}

/// A class whose instances have these attributes and no others.
fn class<'a>(name: &str, about: &str, attributes: impl Iterator<Item = &'a str>, methods: &str) -> String {
    let slots: String = attributes.map(|name| format!("\"{name}\", ")).collect();
    let body = format!("\"\"\"{about}\"\"\"\n\n__slots__ = ({})\n\n{methods}", slots.trim_end());
    format!("class {name}:\n{}", indented(&body, "    "))
}

/// A class of fields that are given by keyword, so that a missing or misspelt one is an error.
fn record(name: &str, about: &str, fields: &[&Field]) -> String {
    let parameter = |field: &&Field| {
        let kind = match field.kind {
            FieldKind::Number => "float",
            FieldKind::Category(_) => "int",
            FieldKind::YesNo(_) | FieldKind::Flag => "bool",
            FieldKind::Winner => "int | None",
        };
        format!("    {}: {kind},\n", field.name)
    };
    let lines = fields.iter().map(|Field { name, about, .. }| format!("    # {about}\n    self.{name} = {name}\n"));
    let make = match fields {
        [] => String::new(),
        _ => {
            let parameters: String = fields.iter().map(parameter).collect();
            format!("def __init__(\n    self,\n    *,\n{parameters}) -> None:\n{}\n", lines.collect::<String>())
        }
    };
    let shown = listed(fields.iter().map(|Field { name, .. }| format!("{name}={{self.{name}!r}}")));
    let show = format!(
        "def __repr__(self) -> str:\n    return {}\"{name}({shown})\"",
        if shown.is_empty() { "" } else { "f" }
    );
    class(name, about, fields.iter().map(|field| field.name.as_str()), &(make + &show))
}

fn classes(parts: &Parts<'_>) -> [String; 3] {
    let memory: String =
        parts.memory.iter().map(|it| format!("    # {}\n    self.{} = 0.0\n", it.about, it.name)).collect();
    let make = format!(
        "def __init__(self) -> None:\n    # {}\n    self.winners: list[int | None] = [None] * DECISIONS\n{memory}",
        parts::ABOUT_WINNERS
    );
    let attributes = ["winners"].into_iter().chain(parts.memory.iter().map(|it| it.name.as_str()));
    [
        record("Inputs", "The inputs by name.", &Vec::from_iter(&parts.fields.inputs)),
        record("Outputs", "The results by name.", &Vec::from_iter(parts.fields.results())),
        class("State", parts::ABOUT_STATE, attributes, &make),
    ]
}

fn updates(parts: &Parts<'_>) -> [String; 5] {
    let fields = &parts.fields;
    let given = listed(fields.inputs.iter().map(|field| format!("inputs.{}", field.name)));
    let outputs = parts.outputs.iter().map(|it| format!("outputs[{}]", it.name));
    let winners = parts.decisions.iter().map(|it| format!("winners[{}]", it.name));
    let results = fields.results().zip(outputs.chain(winners).chain(["is_valid".into()]));
    let results: String = results.map(|(field, value)| format!("    {}={value},\n", field.name)).collect();
    [
        entry(
            "update_named(state: State, dt: float, inputs: Inputs) -> Outputs",
            parts::ABOUT_UPDATE_NAMED,
            "results = _advance(state, dt, input_list(inputs))\n\
             return named_outputs(*(results or _no_results()), results is not None)",
        ),
        entry(
            "update(state: State, dt: float, inputs: Sequence[float]) -> list[float]",
            &format!("{}\n\n{}\nEvery output is then NaN.\n", parts::ABOUT_UPDATE, parts::ABOUT_REFUSAL),
            "return (_advance(state, dt, inputs) or _no_results())[0]",
        ),
        entry(
            "update_rows(state: State, dt: float, rows: Iterable[Any]) -> list[list[float]]",
            "An update for each row of a table in turn, dt seconds apart.",
            "return [update(state, dt, row) for row in _rows_of(rows)]",
        ),
        entry("input_list(inputs: Inputs) -> list[float]", "Named inputs in order.", &format!("return [{given}]")),
        entry(
            "named_outputs(outputs: Sequence[float], winners: Sequence[int | None], is_valid: bool = True) -> Outputs",
            "Outputs and winners by name.",
            &format!("return Outputs(\n{results})"),
        ),
    ]
}

fn stateless_entries(parts: &Parts<'_>) -> Vec<String> {
    let results = format!("_work_out({}) or _no_results()", parts.given("State()", "1.0", "inputs"));
    let named = "return update_named(State(), 1.0, inputs)";
    let evaluate = format!("return ({results})[0]");
    let mut entries = vec![
        entry("evaluate_named(inputs: Inputs) -> Outputs", parts::ABOUT_EVALUATE_NAMED, named),
        entry("evaluate(inputs: Sequence[float]) -> list[float]", parts::ABOUT_EVALUATE, &evaluate),
        entry(
            "evaluate_rows(rows: Iterable[Any]) -> list[list[float]]",
            "The outputs for each row of a list, a NumPy array, or a data frame with a column for each input.",
            "return [evaluate(row) for row in _rows_of(rows)]",
        ),
    ];
    if !parts.decisions.is_empty() {
        let head = format!("decide(inputs: Sequence[float]) -> {RESULTS}");
        entries.push(entry(&head, parts::ABOUT_DECIDE, &format!("return {results}")));
    }
    entries
}

/// The private functions that the entry points share. The last holds the body.
fn shared(parts: &Parts<'_>) -> [String; 4] {
    let advance = format!(
        "results = _work_out({}) if math.isfinite(dt) and dt > 0.0 else None\n\
         if results is not None:\n    state.winners = results[1]\nreturn results",
        parts.given("state", "float(dt)", "inputs")
    );
    let parameters = parts.given("state: State", "dt: float", "inputs: Sequence[float]");
    let yes_no = parts.fields.inputs.iter().enumerate().filter(|(_, it)| matches!(it.kind, FieldKind::YesNo(_)));
    let last = format!("    return [{}], [{}]\n", listed(&parts.results), listed(&parts.winners));
    [
        ROWS_OF.replace("YES_NO", &listed(yes_no.map(|(index, _)| index.to_string()))),
        format!("def _no_results() -> {RESULTS}:\n    return [math.nan] * OUTPUTS, [None] * DECISIONS\n"),
        format!(
            "def _advance(state: State, dt: float, inputs: Sequence[float]) -> {RESULTS} | None:\n{}",
            indented(&advance, "    ")
        ),
        format!("def _work_out({parameters}) -> {RESULTS} | None:\n{}", parts.body_then(last)),
    ]
}

fn self_test(parts: &Parts<'_>, test: &SelfTest) -> [String; 2] {
    let winners =
        if test.winners.is_empty() { "" } else { "winners = [-1 if it is None else it for it in state.winners]" };
    let phrases = Phrases {
        reset: "state = State()",
        update: &format!("outputs = update(state, {}, [{}])\n{winners}", test.dt, listed(&test.inputs)),
        not: "not ",
        abs: "abs",
        output: &|at| format!("outputs[{}]", parts.outputs[at].name),
        winner: &|at| format!("winners[{}]", parts.decisions[at].name),
        fail: "return False",
    };
    let body = format!("state = State()\n{}return True", test.run(&Python, &phrases));
    [test.table.clone(), entry("self_test() -> bool", self_test::ABOUT, &body)]
}

impl Printer for Python {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant => name.to_ascii_uppercase(),
            Role::Table => format!("_{}", name.to_ascii_uppercase()),
            Role::Function | Role::Remembered => format!("_{name}"),
            Role::Field => unlike_keywords(name, KEYWORDS),
            Role::Local(_) | Role::Enum => name.into(),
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
        output.map_or("None".into(), |index| parts.winner(index).into())
    }

    fn index_of(&self, real: &str) -> String {
        format!("int({real})")
    }

    fn connectives(&self) -> [&'static str; 2] {
        ["and", "or"]
    }

    fn declare(&self, name: &str, own: Type, _: bool, value: &str) -> String {
        if own == Type::Winner { format!("{name}: int | None = {value}") } else { self.assign(name, value) }
    }

    fn declare_array(&self, name: &str, length: usize) -> String {
        format!("{name} = [0.0] * {length}")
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

    fn refuse(&self, _: &Parts<'_>) -> String {
        "return None".into()
    }

    fn table(&self, name: &str, lengths: &[usize], lines: &str) -> String {
        let kind = lengths.iter().fold("float".to_owned(), |item, _| format!("list[{item}]"));
        format!("{name}: {kind} = [\n{lines}]\n")
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|name| format!("{name}: float")));
        format!("def {name}({parameters}) -> float:\n{body}")
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let stateless = parts.has_stateless().then(|| stateless_entries(parts)).into_iter().flatten();
        let code = classes(parts).into_iter().chain(stateless).chain(updates(parts)).chain(shared(parts));
        let self_test = parts.self_test.iter().flat_map(|test| self_test(parts, test));
        let code = joined(code.chain(parts.functions.iter().chain(&parts.tables).cloned()).chain(self_test), "\n\n");
        // A comment in the first two lines could name an encoding, so the author's words come later.
        let imports = format!(
            "\"\"\"{ORIGIN}\"\"\"\n\nfrom __future__ import annotations\n\nimport math\n\
             from collections.abc import Iterable, Sequence\nfrom typing import Any\n"
        );
        let declare = |name: &str, value| format!("{name} = {value}");
        let (constants, choices) = (parts.constants("#", declare), parts.choice_constants("#", declare));
        let settings = parts.settings("#", |name, value| format!("{name} = {value}"));
        let names =
            parts.name_lists("#", |name, items| format!("{}: list[str] = [{items}]", name.to_ascii_uppercase()));
        joined([imports, parts.about("#"), constants, choices, settings, names], "\n") + "\n\n" + &code
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let module = identifier(stem);
        let import = match module == stem {
            true => format!("import {module}"),
            false => format!("import importlib\n\n{module} = importlib.import_module({stem:?})"),
        };
        let inputs = parts.examples(["False", "True"], |choices, at| format!("{module}.{}", choices.constants[at]));
        let inputs = listed(inputs.iter().map(|(field, value)| format!("{}={value}", field.name)));
        let opening = [format!("state = {module}.State()"), format!("dt = {:?}", parts.example_dt())];
        let (before, call) =
            parts.example_call("#", opening, ["update_named(state, dt, inputs)", "evaluate_named(inputs)"]);
        format!("{import}\n\n{before}inputs = {module}.Inputs({inputs})\noutputs = {module}.{call}\n")
            + &parts.example_decision(|field, output| {
                format!("if outputs.{field} == {module}.{output}:\n    pass  # It won.")
            })
            + &parts.example_output(|field| format!("result = outputs.{field}"))
            + &parts.example_self_test("#", &format!("agrees = {module}.self_test()"))
    }
}
