//! One ES module, with its types in JSDoc.

use super::parts::{self, Field, FieldKind, Parts, Signature, or_minus_one};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Comparison};
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::{camel, snake};

/// The type of the outputs and the winners together.
const RESULTS: &str = "{ outputs: number[], winners: number[] }";

// Parameters, each as its type and its name.
const STATE: [&str; 2] = ["State", "state"];
const DT: [&str; 2] = ["number", "dt"];
const ROW: [&str; 2] = ["ArrayLike<number>", "inputs"];
const NAMED: [&str; 2] = ["Inputs", "inputs"];

/// Stops a caller who passes the last outputs, since JavaScript would drop them without a word.
const NO_LAST_OUTPUTS: &str = "if (typeof arguments[1] === \"object\") {
  throw new TypeError(\"decide remembers nothing; call update with a State\");
}
";

pub struct JavaScript;

/// A function with its documentation. `head` is all that comes before the parameters.
fn documented(about: &str, head: &str, parameters: &[[&str; 2]], returns: &str, body: &str) -> String {
    let types: String = parameters.iter().map(|[kind, name]| format!(" * @param {{{kind}}} {name}\n")).collect();
    let names = listed(parameters.iter().map(|[_, name]| name));
    format!("/**\n * {about}\n{types} * @returns {{{returns}}}\n */\n{head}({names}) {{\n{}}}\n", indented(body, "  "))
}

fn entry(about: &str, name: &str, parameters: &[[&str; 2]], returns: &str, body: &str) -> String {
    documented(about, &format!("export function {name}"), parameters, returns, body)
}

fn type_of_fields<'a>(name: &str, fields: impl Iterator<Item = &'a Field>) -> String {
    let line = |Field { name, about, kind }: &Field| {
        let kind = if matches!(kind, FieldKind::YesNo(_) | FieldKind::Flag) { "boolean" } else { "number" };
        // An at sign would start a tag.
        format!(" * @property {{{kind}}} {name} {}\n", or_minus_one(about).replace('@', "(at)"))
    };
    format!("/**\n * @typedef {{object}} {name}\n{} */\n", fields.map(line).collect::<String>())
}

fn types(parts: &Parts<'_>) -> [String; 3] {
    let memory: String =
        parts.memory.iter().map(|it| format!("    // {}\n    this.{} = 0;\n", it.about, it.name)).collect();
    let state = format!(
        "/** {} */\nexport class State {{\n  constructor() {{\n    /** @type {{number[]}} {} */\n    \
         this.winners = Array(DECISIONS).fill(-1);\n{memory}  }}\n}}\n",
        parts::ABOUT_STATE,
        or_minus_one(parts::ABOUT_WINNERS),
    );
    [type_of_fields("Inputs", parts.fields.inputs.iter()), type_of_fields("Outputs", parts.fields.results()), state]
}

fn updates(parts: &Parts<'_>) -> [String; 2] {
    let fields = &parts.fields;
    let given = fields.inputs.iter().map(|Field { name, .. }| format!("  required(inputs.{name}, \"{name}\"),\n"));
    let outputs = parts.outputs.iter().map(|it| format!("outputs[{}]", it.name));
    let winners = parts.decisions.iter().map(|it| format!("winners[{}]", it.name));
    let results = fields.results().zip(outputs.chain(winners).chain(["results !== null".into()]));
    let named = format!(
        "const results = advance(state, dt, [\n{}]);\nconst {{ outputs, winners }} = results ?? noResults();\n\
         return {{\n{}}};",
        given.collect::<String>(),
        results.map(|(field, value)| format!("  {}: {value},\n", field.name)).collect::<String>(),
    );
    let about = [parts::ABOUT_UPDATE, parts::ABOUT_REFUSAL, "Every output is then NaN."].join("\n * ");
    let update = "return (advance(state, dt, inputs) ?? noResults()).outputs;";
    [
        entry(parts::ABOUT_UPDATE_NAMED, "updateNamed", &[STATE, DT, NAMED], "Outputs", &named),
        entry(&about, "update", &[STATE, DT, ROW], "number[]", update),
    ]
}

fn stateless_entries(parts: &Parts<'_>) -> Vec<String> {
    let results = format!("workOut({}) ?? noResults()", parts.given("new State()", "1", "inputs"));
    let named = "return updateNamed(new State(), 1, inputs);";
    let mut entries = vec![
        entry(parts::ABOUT_EVALUATE_NAMED, "evaluateNamed", &[NAMED], "Outputs", named),
        entry(parts::ABOUT_EVALUATE, "evaluate", &[ROW], "number[]", &format!("return ({results}).outputs;")),
    ];
    if !parts.decisions.is_empty() {
        let body = format!("{}return {results};", if parts.program.needs_state { NO_LAST_OUTPUTS } else { "" });
        entries.push(entry(&or_minus_one(parts::ABOUT_DECIDE), "decide", &[ROW], RESULTS, &body));
    }
    entries
}

/// The private functions that the entry points share. The last holds the body.
fn shared(parts: &Parts<'_>) -> [String; 4] {
    let required = "if (typeof value !== \"number\" && typeof value !== \"boolean\") {\n  \
                    throw new TypeError(`The input ${name} is missing, or is not a number`);\n}\nreturn Number(value);";
    let nothing = "return { outputs: Array(OUTPUTS).fill(NaN), winners: Array(DECISIONS).fill(-1) };";
    let advance = format!(
        "const results = Number.isFinite(dt) && dt > 0 ? workOut({}) : null;\n\
         if (results !== null) {{\n  state.winners = results.winners;\n}}\nreturn results;",
        parts.given("state", "dt", "inputs")
    );
    let last =
        format!("  return {{ outputs: [{}], winners: [{}] }};\n", listed(&parts.results), listed(&parts.winners));
    let (or_null, field) = (format!("{RESULTS} | null"), [["unknown", "value"], ["string", "name"]]);
    [
        documented("A named input as a number.", "function required", &field, "number", required),
        documented("What stands for the results after a refusal.", "function noResults", &[], RESULTS, nothing),
        documented(
            "An update's results, unless it is refused.",
            "function advance",
            &[STATE, DT, ROW],
            &or_null,
            &advance,
        ),
        format!(
            "/** @type {{({}) => {or_null}}} */\nfunction workOut({}) {{\n{}}}\n",
            parts.given("state: State", "dt: number", "inputs: ArrayLike<number>"),
            parts.given("state", "dt", "inputs"),
            parts.body_then(last),
        ),
    ]
}

fn self_test(parts: &Parts<'_>, test: &SelfTest) -> [String; 2] {
    let phrases = Phrases {
        reset: "state = new State();",
        update: &format!("const outputs = update(state, {}, [{}]);", test.dt, listed(&test.inputs)),
        not: "!",
        abs: "Math.abs",
        output: &|at| format!("outputs[{}]", parts.outputs[at].name),
        winner: &|at| format!("state.winners[{}]", parts.decisions[at].name),
        fail: "return false;",
    };
    let body = format!("let state = new State();\n{}return true;", test.run(&JavaScript, &phrases));
    [test.table.clone(), entry(self_test::ABOUT, "selfTest", &[], "boolean", &body)]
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

    fn declare_array(&self, name: &str, length: usize) -> String {
        format!("const {name} = new Float64Array({length});")
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for (let {counter} = 0; {counter} < {count}; {counter}++) {{"), "}".into()]
    }

    fn refuse(&self, _: &Parts<'_>) -> String {
        "return null;".into()
    }

    fn table(&self, name: &str, _: &[usize], lines: &str) -> String {
        format!("const {name} = [\n{lines}];\n")
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let types = listed(parameters.iter().map(|name| format!("{name}: number")));
        format!("/** @type {{({types}) => number}} */\nfunction {name}({}) {{\n{body}}}\n", listed(parameters))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let declare = |name: &str, value| format!("export const {name} = {value};");
        let opening = [
            parts.heading("//"),
            parts.constants("//", declare),
            parts.choice_constants("//", declare),
            parts.settings("//", |name, value| format!("export const {name} = {value};")),
        ];
        let stateless = parts.has_stateless().then(|| stateless_entries(parts)).into_iter().flatten();
        let code = opening.into_iter().chain(types(parts)).chain(stateless).chain(updates(parts)).chain(shared(parts));
        let self_test = parts.self_test.iter().flat_map(|test| self_test(parts, test));
        joined(code.chain(parts.functions.iter().chain(&parts.tables).cloned()).chain(self_test), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let module = camel(&snake(stem));
        let inputs = parts.examples(["false", "true"], |choices, at| format!("{module}.{}", choices.constants[at]));
        let inputs = listed(inputs.iter().map(|(field, value)| format!("{}: {value}", field.name)));
        let opening = [format!("const state = new {module}.State();"), format!("const dt = {:?};", parts.example_dt())];
        let (before, call) = parts.example_call("//", opening, ["updateNamed(state, dt, ", "evaluateNamed("]);
        format!("import * as {module} from {:?};\n\n{before}", format!("./{stem}.js"))
            + &format!("const outputs = {module}.{call}{{ {inputs} }});\n")
            + &parts.example_decision(|field, output| {
                format!("if (outputs.{field} === {module}.{output}) {{ /* It won. */ }}")
            })
            + &parts.example_output(|field| format!("const result = outputs.{field};"))
            + &parts.example_self_test("//", &format!("const agrees = {module}.selfTest();"))
    }
}
