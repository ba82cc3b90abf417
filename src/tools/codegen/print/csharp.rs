//! One static class in C# 7, which allocates nothing when it is called.

use super::parts::{Constant, Entry, Parts, Signature};
use super::{Math, Printer, Role, indented, joined, listed};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::{Program, Type};
use crate::tools::codegen::words::{Names, camel, pascal, snake};

/// The members that every object has, whose names no other member may take.
const INHERITED: [&str; 7] =
    ["Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"];
/// The names that the class itself uses.
const OWN: [&str; 12] = [
    "InputNames",
    "OutputNames",
    "DecisionNames",
    "OutputLabels",
    "Inputs",
    "Outputs",
    "Evaluate",
    "Step",
    "Decide",
    "Math",
    "System",
    "Unknown",
];

pub struct CSharp {
    class: String,
}

/// The fields of the input and output structs.
struct Fields {
    inputs: Vec<String>,
    outputs: Vec<String>,
    decisions: Vec<String>,
}

impl Fields {
    fn of(program: &Program) -> Self {
        let mut taken = Names::default();
        INHERITED.iter().chain(&["Inputs", "Outputs"]).for_each(|name| taken.reserve(name));
        let claim = |taken: &mut Names, name: &str| taken.claim(&pascal(&snake(name)));
        let mut own = taken.clone();
        Self {
            inputs: program.inputs.iter().map(|it| claim(&mut own, &it.name)).collect(),
            outputs: program.outputs.iter().map(|it| claim(&mut taken, &it.name)).collect(),
            decisions: program.decisions.iter().map(|it| claim(&mut taken, &it.name)).collect(),
        }
    }
}

fn kind(kind: Type) -> &'static str {
    if kind == Type::Real { "double" } else { "int" }
}

/// A struct with these fields set.
fn made<'a>(name: &str, fields: impl Iterator<Item = (&'a String, String)>) -> String {
    format!(
        "new {name}\n{{\n{}}}",
        fields.map(|(field, value)| format!("    {field} = {value},\n")).collect::<String>()
    )
}

fn block(head: &str, body: &str) -> String {
    format!("{head}\n{{\n{body}}}\n")
}

fn method(about: &str, head: &str, body: &str) -> String {
    format!("/// <summary>{about}</summary>\n{}", block(&format!("public static {head}"), body))
}

impl CSharp {
    pub fn new(stem: &str) -> Self {
        let class = pascal(&snake(stem));
        let is_taken = INHERITED.iter().chain(&OWN).any(|name| *name == class);
        Self { class: if is_taken { format!("Fuzzy{class}") } else { class } }
    }

    fn structs(parts: &Parts<'_>, fields: &Fields) -> [String; 2] {
        let declare = |kind: &str, note: &str, names: &[String], constants: &[Constant]| -> String {
            let field =
                |(name, it): (&String, &Constant)| format!("    // {}{note}\n    public {kind} {name};\n", it.about);
            names.iter().zip(constants).map(field).collect()
        };
        let winners = declare("int", ". The index of the output that wins, or -1", &fields.decisions, &parts.decisions);
        [
            block("public struct Inputs", &declare("double", "", &fields.inputs, &parts.inputs)),
            block("public struct Outputs", &(declare("double", "", &fields.outputs, &parts.outputs) + &winners)),
        ]
    }

    /// The methods with named fields. The last holds the evaluation.
    fn named_methods(parts: &Parts<'_>, fields: &Fields) -> Vec<String> {
        let values = parts.results.iter().chain(&parts.winners).cloned();
        let result = format!("return {};", made("Outputs", fields.outputs.iter().chain(&fields.decisions).zip(values)));
        let body = joined([parts.body.clone(), indented(&result, "    ")], "\n");
        let evaluate = |body: &str| method(Entry::Evaluate.about(), "Outputs Evaluate(Inputs inputs)", body);
        if !parts.program.holds {
            return vec![evaluate(&body)];
        }
        let step = method(Entry::Step.about(), "Outputs Step(Inputs inputs, Outputs last)", &body);
        vec![evaluate("    return Step(inputs, Unknown);\n"), step]
    }

    fn array_method(parts: &Parts<'_>, fields: &Fields, entry: Entry) -> String {
        let read = |name, array: &str, fields: &[String], places: &[Constant]| {
            made(name, fields.iter().zip(places.iter().map(|it| format!("{array}[{}]", it.name))))
        };
        let mut body = format!("Inputs given = {};\n", read("Inputs", "inputs", &fields.inputs, &parts.inputs));
        let (mut parameters, mut call) = ("double[] inputs, ".to_owned(), "Evaluate(given)");
        if parts.takes_last(entry) {
            body += &format!("Outputs held = {};\n", read("Outputs", "last", &fields.outputs, &parts.outputs));
            (parameters, call) = (parameters + "double[] last, ", "Step(given, held)");
        }
        parameters += "double[] outputs";
        body += &format!("{}{call};\n", if parts.outputs.is_empty() { "" } else { "Outputs result = " });
        body.extend(
            parts
                .outputs
                .iter()
                .zip(&fields.outputs)
                .map(|(it, field)| format!("outputs[{}] = result.{field};\n", it.name)),
        );
        if entry == Entry::Decide {
            parameters += ", int[] winners";
            body.extend(
                parts
                    .decisions
                    .iter()
                    .zip(&fields.decisions)
                    .map(|(it, field)| format!("winners[{}] = result.{field};\n", it.name)),
            );
        }
        let head = format!("void {}({parameters})", pascal(entry.name()));
        method(&entry.about().replace(", if any", ", or -1"), &head, &indented(&body, "    "))
    }
}

impl Printer for CSharp {
    fn name(&self, role: Role, name: &str) -> String {
        match (role, name) {
            (Role::Constant, "inputs" | "outputs" | "decisions") => pascal(name.trim_end_matches('s')) + "Count",
            (Role::Local(_), _) => camel(name),
            _ => pascal(name),
        }
    }

    fn reserved(&self) -> Vec<String> {
        INHERITED.iter().chain(&OWN).map(|&name| name.into()).chain([self.class.clone()]).collect()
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
        format!("inputs.{}", Fields::of(parts.program).inputs[index])
    }

    fn last(&self, parts: &Parts<'_>, index: usize) -> String {
        format!("last.{}", Fields::of(parts.program).outputs[index])
    }

    fn cell(&self, table: &str, row: &str, column: usize) -> String {
        format!("{table}[{row}, {column}]")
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

    fn table(&self, name: &str, _: usize, rows: &[String]) -> String {
        let lines: String = rows.iter().map(|row| format!("    {{ {row} }},\n")).collect();
        format!("private static readonly double[,] {name} =\n{{\n{lines}}};\n")
    }

    fn function(&self, Signature { name, parameters, returns, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|(name, own)| format!("{} {name}", kind(*own))));
        block(&format!("private static {} {name}({parameters})", kind(*returns)), body)
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let fields = &Fields::of(parts.program);
        let nothing = fields
            .outputs
            .iter()
            .map(|it| (it, "double.NaN".into()))
            .chain(fields.decisions.iter().map(|it| (it, "-1".into())));
        let unknown = format!(
            "/// <summary>No results.</summary>\npublic static readonly Outputs Unknown = {};\n",
            made("Outputs", nothing)
        );
        let constants = parts.constants("//", |name, value| format!("public const int {name} = {value};"));
        let arrays = parts.entries().into_iter().rev().map(|entry| Self::array_method(parts, fields, entry));
        let names = parts.name_lists("//", |name, items| {
            format!("public static readonly string[] {} = {{ {items} }};", pascal(name))
        });
        let members = [constants, names].into_iter().chain(Self::structs(parts, fields)).chain([unknown]).chain(arrays);
        let members = members
            .chain(Self::named_methods(parts, fields))
            .chain(parts.functions.iter().chain(&parts.tables).cloned());
        let class = block(&format!("public static class {}", self.class), &indented(&joined(members, "\n"), "    "));
        format!("{}\n{class}", parts.heading("//"))
    }

    fn usage(&self, parts: &Parts<'_>, _: &str) -> String {
        let (class, fields) = (&self.class, Fields::of(parts.program));
        let inputs = made(&format!("{class}.Inputs"), fields.inputs.iter().zip(parts.examples()));
        let mut text =
            format!("// Put the file among the project's scripts.\nvar outputs = {class}.Evaluate({inputs});\n");
        if let Some((_, output)) = parts.example_decision() {
            text += &format!("if (outputs.{} == {class}.{output}) {{ /* It won. */ }}\n", fields.decisions[0]);
        }
        text + &parts.example_output(|_| format!("double result = outputs.{};", fields.outputs[0]))
    }
}
