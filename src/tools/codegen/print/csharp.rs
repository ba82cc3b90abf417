//! One static class in C# 7, which allocates nothing but a large rule base's arrays, once for each thread.

use super::parts::{self, Field, FieldKind, Parts, Signature, or_minus_one};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::Type;
use crate::tools::codegen::words::{camel, pascal, snake};

/// The members that every object has, whose names no other member may take.
const INHERITED: [&str; 7] =
    ["Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"];
/// The structs that have a field for each input or output, which no field may be named after.
const STRUCTS: [&str; 3] = ["Inputs", "Outputs", "InputNumbers"];
/// The other names that the class itself uses.
const OWN: &str = "InputNames OutputNames DecisionNames OutputLabels State RememberedNumbers Update Evaluate Decide \
    InputList NamedOutputs NewUpdater NumbersOf CopyOutputs CopyWinners AdvanceState WorkOut Math System Unknown \
    InputChoices AgentNeeds SelfTest";

pub struct CSharp {
    class: String,
}

/// The names that neither the class nor a generated member may have.
fn taken_names() -> impl Iterator<Item = &'static str> {
    INHERITED.into_iter().chain(STRUCTS).chain(OWN.split(' '))
}

fn kind(kind: Type) -> &'static str {
    if kind == Type::Real { "double" } else { "int" }
}

fn field_kind(field: &Field) -> &str {
    match &field.kind {
        FieldKind::Number => "double",
        FieldKind::Category(choices) => &choices.name,
        FieldKind::YesNo(_) | FieldKind::Flag => "bool",
        FieldKind::Winner => "int",
    }
}

/// A named input as a number.
fn number_of(field: &Field) -> String {
    match field.kind {
        FieldKind::YesNo(_) => format!("inputs.{} ? 1.0 : 0.0", field.name),
        FieldKind::Category(_) => format!("(double)inputs.{}", field.name),
        _ => format!("inputs.{}", field.name),
    }
}

/// A struct with these fields set.
fn made<'a>(name: &str, fields: impl IntoIterator<Item = &'a Field>, values: impl Iterator<Item = String>) -> String {
    let lines = fields.into_iter().zip(values).map(|(field, value)| format!("    {} = {value},\n", field.name));
    format!("new {name}\n{{\n{}}}", lines.collect::<String>())
}

fn block(head: &str, body: &str) -> String {
    format!("{head}\n{{\n{}}}\n", indented(body, "    "))
}

fn documented(about: &str, head: &str, body: &str) -> String {
    format!("/// <summary>{about}</summary>\n{}", block(&format!("public {head}"), body))
}

fn enums(parts: &Parts<'_>) -> Vec<String> {
    let each = parts.fields.categories().map(|(field, choices)| {
        let variants: String = choices.variants.iter().map(|variant| format!("{variant},\n")).collect();
        format!("// {}\n{}", field.about, block(&format!("public enum {}", choices.name), &variants))
    });
    each.collect()
}

fn structs(parts: &Parts<'_>) -> [String; 3] {
    let fields = &parts.fields;
    let member = |it: &Field| format!("// {}\npublic {} {};\n", or_minus_one(&it.about), field_kind(it), it.name);
    let mut inputs: String = fields.inputs.iter().map(member).collect();
    if !fields.inputs.is_empty() {
        // The order of the parameters does not follow that of the inputs, so that swapping those changes no call.
        let mut sorted = Vec::from_iter(&fields.inputs);
        sorted.sort_by_key(|field| &field.name);
        let head = format!("Inputs({})", listed(sorted.iter().map(|it| format!("{} {}", field_kind(it), it.name))));
        let body: String = sorted.iter().map(|Field { name, .. }| format!("this.{name} = {name};\n")).collect();
        inputs += &format!("\n{}", documented("Takes every input, so that none can be left out.", &head, &body));
    }
    let nothing = fields.outputs.iter().map(|_| "double.NaN".into()).chain(fields.winners.iter().map(|_| "-1".into()));
    let unknown = made("Outputs", fields.results(), nothing);
    [
        documented("The inputs by name.", "struct Inputs", &inputs),
        documented("The results by name.", "struct Outputs", &fields.results().map(member).collect::<String>()),
        format!("/// <summary>No results.</summary>\npublic static readonly Outputs Unknown = {unknown};\n"),
    ]
}

fn state(parts: &Parts<'_>) -> String {
    let about = or_minus_one(parts::ABOUT_WINNERS);
    let mut members =
        format!("/// <summary>{about}</summary>\npublic readonly int[] Winners = new int[DecisionCount];\n");
    let mut reset = "CopyWinners(Unknown, Winners);\n".to_owned();
    if !parts.memory.is_empty() {
        members += "internal RememberedNumbers Numbers;\n";
        reset += "Numbers = new RememberedNumbers();\n";
    }
    let methods = [
        documented("A fresh state.", "State()", "Reset();"),
        documented("Forgets everything.", "void Reset()", &reset),
    ];
    documented(parts::ABOUT_STATE, "sealed class State", &joined([members].into_iter().chain(methods), "\n"))
}

fn updates(parts: &Parts<'_>) -> [String; 5] {
    let (fields, is_valid) = (&parts.fields, &parts.fields.is_valid.name);
    let outputs = parts.outputs.iter().map(|it| format!("outputs[{}]", it.name));
    let winners = parts.decisions.iter().map(|it| format!("winners[{}]", it.name));
    let named = made("Outputs", fields.results(), outputs.chain(winners).chain(["isValid".into()]));
    [
        documented(
            parts::ABOUT_UPDATE_NAMED,
            "static Outputs Update(State state, double dt, Inputs inputs)",
            "return AdvanceState(state, dt, NumbersOf(inputs));",
        ),
        documented(
            &[parts::ABOUT_UPDATE, parts::ABOUT_REFUSAL, "It then returns false, and every output is NaN."]
                .join("\n/// "),
            "static bool Update(State state, double dt, double[] inputs, double[] outputs)",
            &format!(
                "Outputs results = AdvanceState(state, dt, NumbersOf(inputs));\nCopyOutputs(results, outputs);\n\
                 return results.{is_valid};"
            ),
        ),
        documented(
            "An update of a new state, which takes dt, the inputs, and arrays for the outputs and the winners.",
            "static System.Func<double, double[], double[], int[], bool> NewUpdater()",
            "State state = new State();\nreturn (dt, inputs, outputs, winners) =>\n{\n    \
             bool isValid = Update(state, dt, inputs, outputs);\n    state.Winners.CopyTo(winners, 0);\n    \
             return isValid;\n};",
        ),
        documented(
            "Named inputs in order, in a new array.",
            "static double[] InputList(Inputs inputs)",
            &format!("return new double[] {{ {} }};", listed(fields.inputs.iter().map(number_of))),
        ),
        documented(
            "Outputs and winners by name.",
            "static Outputs NamedOutputs(double[] outputs, int[] winners, bool isValid = true)",
            &format!("return {named};"),
        ),
    ]
}

fn stateless_entries(parts: &Parts<'_>) -> Vec<String> {
    let fresh = if parts.memory.is_empty() { "" } else { "RememberedNumbers state = new RememberedNumbers();\n" };
    let results = format!("WorkOut({})", parts.given("ref state", "1.0", "NumbersOf(inputs)"));
    let evaluate = format!("{fresh}Outputs results = {results};\nCopyOutputs(results, outputs);\n");
    let mut entries = vec![
        documented(
            parts::ABOUT_EVALUATE_NAMED,
            "static Outputs Evaluate(Inputs inputs)",
            &format!("{fresh}return {results};"),
        ),
        documented(parts::ABOUT_EVALUATE, "static void Evaluate(double[] inputs, double[] outputs)", &evaluate),
    ];
    if !parts.decisions.is_empty() {
        let head = "static void Decide(double[] inputs, double[] outputs, int[] winners)";
        entries.push(documented(
            &or_minus_one(parts::ABOUT_DECIDE),
            head,
            &(evaluate + "CopyWinners(results, winners);"),
        ));
    }
    entries
}

/// The private structs and methods that the entry points share. The last holds the body.
fn shared(parts: &Parts<'_>) -> Vec<String> {
    let fields = &parts.fields;
    let numbers: String = fields.inputs.iter().map(|it| format!("public double {};\n", it.name)).collect();
    let memory: String =
        parts.memory.iter().map(|it| format!("// {}\npublic double {};\n", it.about, it.name)).collect();
    let numbers_of = |kind: &str, values: Vec<String>| {
        let body = format!("return {};", made("InputNumbers", &fields.inputs, values.into_iter()));
        block(&format!("private static InputNumbers NumbersOf({kind} inputs)"), &body)
    };
    let copies =
        [("Outputs", "double", &parts.outputs, &fields.outputs), ("Winners", "int", &parts.decisions, &fields.winners)];
    let copies = copies.map(|(name, kind, places, fields)| {
        let lines =
            places.iter().zip(fields).map(|(place, field)| format!("to[{}] = results.{};\n", place.name, field.name));
        block(&format!("private static void Copy{name}(Outputs results, {kind}[] to)"), &lines.collect::<String>())
    });
    let advance = format!(
        "Outputs results = dt > 0.0 && dt <= double.MaxValue ? WorkOut({}) : Unknown;\n{}return results;",
        parts.given("ref state.Numbers", "dt", "inputs"),
        block(&format!("if (results.{})", fields.is_valid.name), "CopyWinners(results, state.Winners);"),
    );
    let values = parts.results.iter().chain(&parts.winners).cloned().chain(["true".into()]);
    let body = parts.body_then(indented(&format!("return {};", made("Outputs", fields.results(), values)), "    "));
    let parameters = parts.given("ref RememberedNumbers state", "double dt", "InputNumbers inputs");
    let mut members = vec![
        block("private struct InputNumbers", &numbers),
        if memory.is_empty() { memory } else { block("internal struct RememberedNumbers", &memory) },
        numbers_of("Inputs", fields.inputs.iter().map(number_of).collect()),
        numbers_of("double[]", parts.inputs.iter().map(|it| format!("inputs[{}]", it.name)).collect()),
    ];
    members.extend(copies);
    let arrays = parts.locals.iter().filter(|(_, kind)| matches!(kind, Type::Array(_)));
    members.push(arrays.map(|(name, _)| format!("[System.ThreadStatic] private static double[] _{name};\n")).collect());
    members.push(block("private static Outputs AdvanceState(State state, double dt, InputNumbers inputs)", &advance));
    members.push(format!("private static Outputs WorkOut({parameters})\n{{\n{body}}}\n"));
    members
}

impl CSharp {
    pub fn new(stem: &str) -> Self {
        let class = pascal(&snake(stem));
        Self { class: if taken_names().any(|name| name == class) { format!("Fuzzy{class}") } else { class } }
    }

    fn self_test(&self, parts: &Parts<'_>, test: &SelfTest) -> [String; 2] {
        let phrases = Phrases {
            reset: "state.Reset();",
            update: &format!("Update(state, {}, new double[] {{ {} }}, outputs);", test.dt, listed(&test.inputs)),
            not: "!",
            abs: "System.Math.Abs",
            output: &|at| format!("outputs[{}]", parts.outputs[at].name),
            winner: &|at| format!("state.Winners[{}]", parts.decisions[at].name),
            fail: "return false;",
        };
        let opening = "State state = new State();\ndouble[] outputs = new double[OutputCount];";
        let body = format!("{opening}\n{}return true;", test.run(self, &phrases));
        [test.table.clone(), documented(self_test::ABOUT, "static bool SelfTest()", &body)]
    }
}

impl Printer for CSharp {
    fn name(&self, role: Role, name: &str) -> String {
        match (role, name) {
            (Role::Constant, "inputs" | "outputs" | "decisions") => pascal(name.trim_end_matches('s')) + "Count",
            (Role::Constant, "step") => "DesignedStep".into(),
            (Role::Local(_), _) => camel(name),
            (Role::Field, _) if INHERITED.iter().chain(&STRUCTS).any(|taken| *taken == pascal(name)) => {
                pascal(name) + "_2"
            }
            _ => pascal(name),
        }
    }

    fn reserved(&self) -> Vec<String> {
        taken_names().map(String::from).chain([self.class.clone()]).collect()
    }

    fn non_finite(&self) -> Option<[String; 2]> {
        Some(["double.NaN", "double.PositiveInfinity"].map(String::from))
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        let name = match builtin {
            Remainder => return Some(Math::Operator("%")),
            Power => "pow",
            Ceil => "ceiling",
            Atan2 | Abs | Sqrt | Exp | Log | Log10 | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh
            | Floor => builtin.caption(),
            _ => return None,
        };
        Some(Math::Call(format!("System.Math.{}", pascal(name))))
    }

    fn is_nan(&self, value: &str) -> String {
        format!("double.IsNaN({value})")
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("!(System.Math.Abs({value}) <= double.MaxValue)")
    }

    fn input(&self, parts: &Parts<'_>, index: usize) -> String {
        format!("inputs.{}", parts.fields.inputs[index].name)
    }

    fn row_brackets(&self) -> [&'static str; 2] {
        ["{ ", " }"]
    }

    fn cell(&self, table: &str, indices: &[String]) -> String {
        format!("{table}[{}]", listed(indices))
    }

    fn declare_array(&self, name: &str, length: usize) -> String {
        format!("double[] {name} = _{name} ?? (_{name} = new double[{length}]);")
    }

    fn declare(&self, name: &str, own: Type, _: bool, value: &str) -> String {
        format!("{} {name} = {value};", kind(own))
    }

    fn when(&self, test: &str) -> [String; 2] {
        [format!("if ({test})\n{{"), "}".into()]
    }

    fn repeat_while(&self, test: &str) -> [String; 2] {
        [format!("while ({test})\n{{"), "}".into()]
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for (int {counter} = 0; {counter} < {count}; {counter}++)\n{{"), "}".into()]
    }

    fn refuse(&self, _: &Parts<'_>) -> String {
        "return Unknown;".into()
    }

    fn table(&self, name: &str, lengths: &[usize], lines: &str) -> String {
        format!("private static readonly double[{}] {name} =\n{{\n{lines}}};\n", ",".repeat(lengths.len() - 1))
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|name| format!("double {name}")));
        format!("private static double {name}({parameters})\n{{\n{body}}}\n")
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let opening = [
            parts.constants("//", |name, value| format!("public const int {name} = {value};")),
            parts.settings("//", |name, value| format!("public const double {name} = {value};")),
            parts.name_lists("//", |name, items| {
                format!("public static readonly string[] {} = {{ {items} }};", pascal(name))
            }),
        ];
        let types = enums(parts).into_iter().chain(structs(parts)).chain([state(parts)]);
        let stateless = parts.has_stateless().then(|| stateless_entries(parts)).into_iter().flatten();
        let members = opening.into_iter().chain(types).chain(stateless).chain(updates(parts)).chain(shared(parts));
        let self_test = parts.self_test.iter().flat_map(|test| self.self_test(parts, test));
        let members =
            joined(members.chain(parts.functions.iter().chain(&parts.tables).cloned()).chain(self_test), "\n");
        format!("{}\n{}", parts.heading("//"), block(&format!("public static class {}", self.class), &members))
    }

    fn usage(&self, parts: &Parts<'_>, _: &str) -> String {
        let class = &self.class;
        let inputs = parts.examples(["false", "true"], |it, at| format!("{class}.{}.{}", it.name, it.variants[at]));
        let inputs = listed(inputs.iter().map(|(field, value)| format!("{}: {value}", field.name)));
        let opening = [format!("var state = new {class}.State();"), format!("double dt = {:?};", parts.example_dt())];
        let (before, call) = parts.example_call("//", opening, ["Update(state, dt, inputs)", "Evaluate(inputs)"]);
        format!("// Put the file among the project's scripts.\n{before}var inputs = new {class}.Inputs({inputs});\n")
            + &format!("var outputs = {class}.{call};\n")
            + &parts.example_decision(|field, output| {
                format!("if (outputs.{field} == {class}.{output}) {{ /* It won. */ }}")
            })
            + &parts.example_output(|field| format!("double result = outputs.{field};"))
            + &parts.example_self_test("//", &format!("bool agrees = {class}.SelfTest();"))
    }
}
