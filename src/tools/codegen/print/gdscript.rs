//! One script of static functions, in the GDScript that Godot 3 and 4 share.

use super::parts::{self, Parts, Signature, or_minus_one};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed, unlike_keywords};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::{pascal, snake};

/// The keywords of Godot 3 and 4.
const KEYWORDS: &str = "and as assert await bool break breakpoint class class_name const continue elif else enum \
    export extends false float for func if in int is master mastersync match namespace not null onready or pass \
    preload puppet puppetsync remote remotesync return self setget signal slave static super sync tool trait true var \
    void when while yield";

pub struct GdScript;

fn kind(kind: Type) -> &'static str {
    if kind == Type::Real { "float" } else { "int" }
}

fn entry(about: &str, head: &str, body: &str) -> String {
    format!("# {about}\nstatic func {head}:\n{}", indented(body, "\t"))
}

/// An array of so many of one value.
fn repeated(value: &str, count: usize) -> String {
    format!("[{}]", listed(vec![value; count]))
}

/// A parameter's name, marked so that Godot does not warn if it is unused.
fn parameter(name: &str, is_unused: bool) -> String {
    if is_unused { format!("_{name}") } else { name.into() }
}

/// The class of a state. Godot refuses an inner class that has a global class's name, and many games have a `State`.
fn state(parts: &Parts<'_>) -> String {
    let memory: String =
        parts.memory.iter().map(|it| format!("\t# {}\n\tvar {}: float = 0.0\n", it.about, it.name)).collect();
    format!(
        "# {}\nclass FuzzyforgeState:\n\t# {}\n\tvar winners: Array = {}\n{memory}",
        parts::ABOUT_STATE,
        or_minus_one(parts::ABOUT_WINNERS),
        repeated("-1", parts.decisions.len()),
    )
}

fn updates(parts: &Parts<'_>) -> [String; 5] {
    let fields = &parts.fields;
    let keys = listed(fields.inputs.iter().map(|field| format!("\"{}\"", field.name)));
    let input_list = format!(
        "var keys: Array = [{keys}]\nif inputs.size() != INPUTS or not inputs.has_all(keys):\n\
         \tpush_error(\"The inputs must be %s, and are %s\" % [keys, inputs.keys()])\n\treturn {}\nreturn [{}]",
        repeated("NAN", parts.inputs.len()),
        listed(fields.inputs.iter().map(|field| format!("float(inputs[\"{}\"])", field.name))),
    );
    let outputs = parts.outputs.iter().map(|it| format!("outputs[{}]", it.name));
    let winners = parts.decisions.iter().map(|it| format!("winners[{}]", it.name));
    let results = fields.results().zip(outputs.chain(winners).chain(["is_valid".into()]));
    let results: String = results.map(|(field, value)| format!("\t\"{}\": {value},\n", field.name)).collect();
    let [outputs, winners] =
        [("outputs", &parts.outputs), ("winners", &parts.decisions)].map(|(name, all)| parameter(name, all.is_empty()));
    [
        entry("A fresh state.", "new_state() -> FuzzyforgeState", "return FuzzyforgeState.new()"),
        entry(
            parts::ABOUT_UPDATE_NAMED,
            "update_named(state: FuzzyforgeState, dt: float, inputs: Dictionary) -> Dictionary",
            "var results: Dictionary = _advance(state, dt, input_list(inputs))\n\
             var given: Dictionary = _or_no_results(results)\n\
             return named_outputs(given[\"outputs\"], given[\"winners\"], results.size() > 0)",
        ),
        entry(
            &[parts::ABOUT_UPDATE, parts::ABOUT_REFUSAL, "Every output is then NaN."].join("\n# "),
            "update(state: FuzzyforgeState, dt: float, inputs: Array) -> Array",
            "return _or_no_results(_advance(state, dt, inputs))[\"outputs\"]",
        ),
        entry(
            "Named inputs in order. A missing or unknown key is an error, and makes them all NaN.",
            "input_list(inputs: Dictionary) -> Array",
            &input_list,
        ),
        entry(
            "Outputs and winners by name.",
            &format!("named_outputs({outputs}: Array, {winners}: Array, is_valid: bool = true) -> Dictionary"),
            &format!("return {{\n{results}}}"),
        ),
    ]
}

fn stateless_entries(parts: &Parts<'_>) -> Vec<String> {
    let results = format!("return _or_no_results(_work_out({}))", parts.given("new_state()", "1.0", "inputs"));
    let named = "return update_named(new_state(), 1.0, inputs)";
    let mut entries = vec![
        entry(parts::ABOUT_EVALUATE_NAMED, "evaluate_named(inputs: Dictionary) -> Dictionary", named),
        entry(parts::ABOUT_EVALUATE, "evaluate(inputs: Array) -> Array", &format!("{results}[\"outputs\"]")),
    ];
    if !parts.decisions.is_empty() {
        entries.push(entry(&or_minus_one(parts::ABOUT_DECIDE), "decide(inputs: Array) -> Dictionary", &results));
    }
    entries
}

/// The private functions that the entry points share. The last holds the body.
fn shared(parts: &Parts<'_>) -> [String; 3] {
    let together =
        |outputs: String, winners: String| format!("return {{\"outputs\": {outputs}, \"winners\": {winners}}}");
    let nothing = together(repeated("NAN", parts.outputs.len()), repeated("-1", parts.decisions.len()));
    let advance = format!(
        "if not (dt > 0.0 and dt < INF):\n\treturn {{}}\nvar results: Dictionary = _work_out({})\n\
         if results.size() > 0:\n\tstate.winners = results[\"winners\"]\nreturn results",
        parts.given("state", "dt", "inputs")
    );
    let inputs = parameter("inputs: Array", parts.inputs.is_empty());
    let [outputs, winners] = [&parts.results, &parts.winners].map(|values| format!("[{}]", listed(values)));
    [
        entry(
            "The results, or what stands for them after a refusal.",
            "_or_no_results(results: Dictionary) -> Dictionary",
            &format!("if results.size() > 0:\n\treturn results\n{nothing}"),
        ),
        entry(
            "An update's results, which are empty if it is refused.",
            "_advance(state: FuzzyforgeState, dt: float, inputs: Array) -> Dictionary",
            &advance,
        ),
        format!(
            "static func _work_out({}) -> Dictionary:\n{}",
            parts.given("state: FuzzyforgeState", "dt: float", &inputs),
            parts.body_then(format!("\t{}\n", together(outputs, winners))),
        ),
    ]
}

fn self_test(parts: &Parts<'_>, test: &SelfTest) -> [String; 2] {
    let outputs = parameter("outputs", parts.outputs.is_empty());
    let phrases = Phrases {
        reset: "state = new_state()",
        update: &format!("var {outputs}: Array = update(state, {}, [{}])", test.dt, listed(&test.inputs)),
        not: "not ",
        abs: "abs",
        output: &|at| format!("outputs[{}]", parts.outputs[at].name),
        winner: &|at| format!("state.winners[{}]", parts.decisions[at].name),
        fail: "return false",
    };
    let body = format!("var state: FuzzyforgeState = new_state()\n{}return true", test.run(&GdScript, &phrases));
    [test.table.clone(), entry(self_test::ABOUT, "self_test() -> bool", &body)]
}

impl Printer for GdScript {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant => name.to_ascii_uppercase(),
            Role::Table => format!("_{}", name.to_ascii_uppercase()),
            Role::Function => format!("_{name}"),
            Role::Field => unlike_keywords(name, KEYWORDS),
            Role::Local(_) | Role::Remembered | Role::Enum => name.into(),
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

    fn unread_counter(&self, name: &str) -> String {
        parameter(name, true)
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

    fn connectives(&self) -> [&'static str; 2] {
        ["and", "or"]
    }

    fn declare(&self, name: &str, own: Type, _: bool, value: &str) -> String {
        format!("var {name}: {} = {value}", kind(own))
    }

    fn declare_array(&self, name: &str, length: usize) -> String {
        format!("var {name}: Array = []\n{name}.resize({length})")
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
        "return {}".into()
    }

    fn table(&self, name: &str, _: &[usize], lines: &str) -> String {
        format!("const {name}: Array = [\n{lines}]\n")
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|name| format!("{name}: float")));
        format!("static func {name}({parameters}) -> float:\n{body}")
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let declare = |name: &str, value| format!("const {name}: int = {value}");
        let opening = [
            parts.heading("#"),
            parts.constants("#", declare),
            parts.choice_constants("#", declare),
            parts.settings("#", |name, value| format!("const {name}: float = {value}")),
            parts.name_lists("#", |name, items| format!("const {}: Array = [{items}]", name.to_ascii_uppercase())),
        ];
        let opening = joined(opening.into_iter().chain(parts.tables.clone()), "\n");
        let stateless = parts.has_stateless().then(|| stateless_entries(parts)).into_iter().flatten();
        let code = [opening, state(parts)].into_iter().chain(stateless).chain(updates(parts)).chain(shared(parts));
        let self_test = parts.self_test.iter().flat_map(|test| self_test(parts, test));
        joined(code.chain(parts.functions.clone()).chain(self_test), "\n\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let script = pascal(&snake(stem));
        let inputs = parts.examples(["false", "true"], |choices, at| format!("{script}.{}", choices.constants[at]));
        let inputs = listed(inputs.iter().map(|(field, value)| format!("{} = {value}", field.name)));
        let opening =
            [format!("var state = {script}.new_state()"), format!("var dt: float = {:?}", parts.example_dt())];
        let (before, call) = parts.example_call("#", opening, ["update_named(state, dt, ", "evaluate_named("]);
        format!("const {script} = preload({:?})\n\n{before}", format!("res://{stem}.gd"))
            + &format!("var outputs: Dictionary = {script}.{call}{{{inputs}}})\n")
            + &parts
                .example_decision(|field, output| format!("if outputs.{field} == {script}.{output}:\n\tpass # It won."))
            + &parts.example_output(|field| format!("var result: float = outputs.{field}"))
            + &parts.example_self_test("#", &format!("var agrees: bool = {script}.self_test()"))
    }
}
