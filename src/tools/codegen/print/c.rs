//! One C99 header, which is also C++.

use super::parts::{Constant, Entry, Parts, Signature};
use super::{Math, Printer, Role, joined, listed};
use crate::runtime::model::Choice;
use crate::runtime::model::formula::Builtin;
use crate::tools::codegen::program::{Precision, Type};
use crate::tools::codegen::words::identifier;

/// Turns fast maths off. GCC does not inline across a change of options, so it is asked only if need be.
const STRICT_MATHS: &str = r#"// Results depend on NaN and on the order of operations, so fast maths is off in this file.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#elif defined(_MSC_VER)
#pragma float_control(precise, on, push)
#elif defined(__GNUC__) && (__FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__))
#pragma GCC push_options
#pragma GCC optimize("no-fast-math", "fp-contract=off")
#endif
"#;

/// Gives the including file its own options back.
const END_OF_STRICT_MATHS: &str = "#if defined(__clang__)
#pragma float_control(pop)
#pragma clang diagnostic pop
#elif defined(_MSC_VER)
#pragma float_control(pop)
#elif defined(__GNUC__) && (__FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__))
#pragma GCC pop_options
#endif
";

/// The functions that make and recognise NaN.
const NAN_FUNCTIONS: [&str; 3] = ["nan", "is_nan", "is_finite"];

pub struct C {
    /// What every name starts with.
    prefix: String,
    precision: Precision,
}

impl C {
    pub fn new(stem: &str, precision: Precision) -> Self {
        Self { prefix: identifier(stem), precision }
    }

    fn kind(&self, kind: Type) -> &'static str {
        match (kind, self.precision) {
            (Type::Real, Precision::Double) => "double",
            (Type::Real, Precision::Single) => "float",
            (Type::Index | Type::Winner, _) => "int",
        }
    }

    /// The suffix that puts a number or a function in single precision.
    fn suffix(&self) -> &'static str {
        if self.precision == Precision::Single { "f" } else { "" }
    }

    fn entry_name(&self, entry: Entry) -> String {
        self.name(Role::Function, if entry == Entry::Evaluate { "eval" } else { entry.name() })
    }

    /// A call that gives NaN.
    fn nan(&self) -> String {
        self.name(Role::Function, "nan") + "()"
    }

    /// The definitions of the [`NAN_FUNCTIONS`] that `code` calls.
    ///
    /// The pragmas do not reach `math.h`, and clang still assumes that no argument or result is NaN.
    fn nan_functions(&self, code: &str) -> String {
        let (real, [nan, is_nan, is_finite]) =
            (self.kind(Type::Real), NAN_FUNCTIONS.map(|it| self.name(Role::Function, it)));
        let lines = [
            (
                &nan,
                format!(
                    "{real} {nan}(void) {{ volatile {real} zero = 0; return fabs{}(zero / zero); }}",
                    self.suffix()
                ),
            ),
            (&is_nan, format!("int {is_nan}({real} x) {{ volatile {real} seen = x; return seen != seen; }}")),
            (&is_finite, format!("int {is_finite}({real} x) {{ volatile {real} seen = x; return seen - seen == 0; }}")),
        ];
        let used = lines.iter().filter(|(name, _)| code.contains(&format!("{name}(")));
        match used.map(|(_, line)| format!("static inline {line}\n")).collect::<String>() {
            lines if lines.is_empty() => lines,
            lines => format!("// No compiler may assume that a volatile number is finite.\n{lines}"),
        }
    }

    /// Macros that keep the tables out of an AVR's few bytes of RAM. Its numbers have 32 bits.
    fn flash(&self, parts: &Parts<'_>) -> String {
        if parts.tables.is_empty() {
            return String::new();
        }
        let [store, read] = ["flash", "read"].map(|name| self.name(Role::Constant, name));
        let is_avr =
            "defined(__AVR__)".to_owned() + if self.suffix().is_empty() { " && __SIZEOF_DOUBLE__ == 4" } else { "" };
        format!(
            "// On an AVR the tables stay in flash.\n#if {is_avr}\n#include <avr/pgmspace.h>\n#define {store} PROGMEM\n\
             #define {read}(cell) pgm_read_float(&(cell))\n#else\n#define {store}\n#define {read}(cell) (cell)\n#endif\n"
        )
    }

    fn entry(&self, parts: &Parts<'_>, entry: Entry) -> String {
        let (real, main) = (self.kind(Type::Real), parts.main_entry());
        let last = if parts.takes_last(entry) { format!("const {real} *last, ") } else { String::new() };
        let winners = if entry == Entry::Decide { ", int *winners" } else { "" };
        let mut body = String::new();
        if entry == main {
            let unused = [("in", &parts.inputs), ("out", &parts.outputs)].into_iter().filter(|it| it.1.is_empty());
            body.extend(unused.map(|(name, _)| format!("    (void){name};\n")));
            let lines =
                store("out", &parts.outputs, &parts.results).chain(store("winners", &parts.decisions, &parts.winners));
            body += &joined([parts.body.clone(), lines.map(|line| format!("    {line}")).collect()], "\n");
        } else {
            if parts.program.holds && !parts.takes_last(entry) {
                body +=
                    &format!("    const {real} last[] = {{{}}};\n", listed(parts.outputs.iter().map(|_| self.nan())));
            }
            let mut arguments = parts.forwarded(entry, "in", "last") + ", out";
            if main == Entry::Decide {
                body += &format!("    int winners[{}];\n", parts.counts[2].name);
                arguments += ", winners";
            }
            body += &format!("    {}({arguments});\n", self.entry_name(main));
        }
        let (about, name) = (entry.about().replace(", if any", ", or -1"), self.entry_name(entry));
        format!("// {about}\nstatic inline void {name}(const {real} *in, {last}{real} *out{winners}) {{\n{body}}}\n")
    }
}

/// Lines that put values in their places in an array.
fn store<'a>(array: &'a str, places: &'a [Constant], values: &'a [String]) -> impl Iterator<Item = String> + 'a {
    places.iter().zip(values).map(move |(place, value)| format!("{array}[{}] = {value};\n", place.name))
}

impl Printer for C {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant => format!("{}_{name}", self.prefix).to_ascii_uppercase(),
            Role::Table | Role::Function => format!("{}_{name}", self.prefix),
            Role::Local(_) => name.into(),
        }
    }

    fn reserved(&self) -> Vec<String> {
        let entries = [Entry::Evaluate, Entry::Step, Entry::Decide].map(|entry| self.entry_name(entry));
        [entries, NAN_FUNCTIONS.map(|name| self.name(Role::Function, name))].concat()
    }

    fn non_finite(&self) -> Option<[String; 2]> {
        Some([self.nan(), "INFINITY".into()])
    }

    fn number(&self, finite: f64) -> String {
        if self.precision == Precision::Single { format!("{:?}f", finite as f32) } else { format!("{finite:?}") }
    }

    fn math(&self, builtin: Builtin) -> Option<Math> {
        use Builtin::*;
        let name = match builtin {
            Add | Subtract | Multiply | Divide | Negate => return None,
            // The library for AVR chips lacks these.
            Log1p | Asinh | Acosh | Atanh if self.precision == Precision::Single => return None,
            Remainder => "fmod",
            Power => "pow",
            Min => "fmin",
            Max => "fmax",
            Abs => "fabs",
            other => other.caption(),
        };
        Some(Math::Call(format!("{name}{}", self.suffix())))
    }

    fn is_nan(&self, value: &str) -> String {
        format!("{}({value})", self.name(Role::Function, "is_nan"))
    }

    fn is_not_finite(&self, value: &str) -> String {
        format!("!{}({value})", self.name(Role::Function, "is_finite"))
    }

    fn input(&self, parts: &Parts<'_>, index: usize) -> String {
        format!("in[{}]", parts.inputs[index].name)
    }

    fn cell(&self, table: &str, row: &str, column: usize) -> String {
        format!("{}({table}[{row}][{column}])", self.name(Role::Constant, "read"))
    }

    fn real_of(&self, index: &str) -> String {
        format!("({}){index}", self.kind(Type::Real))
    }

    fn declare(&self, name: &str, kind: Type, changes: bool, value: &str) -> String {
        format!("{}{} {name} = {value};", if changes { "" } else { "const " }, self.kind(kind))
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for (int {counter} = 0; {counter} < {count}; {counter}++) {{"), "}".into()]
    }

    fn refuse(&self, parts: &Parts<'_>) -> String {
        let (nans, nones) = (vec![self.nan(); parts.outputs.len()], vec!["-1".into(); parts.decisions.len()]);
        store("out", &parts.outputs, &nans).chain(store("winners", &parts.decisions, &nones)).collect::<String>()
            + "return;"
    }

    fn table(&self, name: &str, width: usize, rows: &[String]) -> String {
        let (real, flash) = (self.kind(Type::Real), self.name(Role::Constant, "flash"));
        let lines: String = rows.iter().map(|row| format!("    {{{row}}},\n")).collect();
        format!("static const {real} {name}[{}][{width}] {flash} = {{\n{lines}}};\n", rows.len())
    }

    fn function(&self, Signature { name, parameters, returns, .. }: &Signature, body: &str) -> String {
        let parameters = listed(parameters.iter().map(|(name, kind)| format!("{} {name}", self.kind(*kind))));
        format!("static inline {} {name}({parameters}) {{\n{body}}}\n", self.kind(*returns))
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let guard = format!("FUZZYFORGE_{}_H", self.prefix);
        let opening = [
            parts.heading("//"),
            format!("#ifndef {guard}\n#define {guard}\n\n#include <math.h>\n"),
            parts.constants("//", |name, value| format!("#define {name} {value}")),
            self.flash(parts),
        ];
        let entries = parts.entries().into_iter().map(|entry| self.entry(parts, entry));
        let definitions = parts.tables.iter().chain(&parts.functions).cloned();
        let code = joined(definitions.chain(entries), "\n");
        let strict = [STRICT_MATHS.into(), self.nan_functions(&code), code, END_OF_STRICT_MATHS.into()];
        joined(opening.into_iter().chain(strict).chain(["#endif\n".into()]), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let (real, [inputs, outputs, decisions]) = (self.kind(Type::Real), &parts.counts);
        let mut text = format!("#include \"{stem}.h\"\n\n{real} in[{}], out[{}];\n", inputs.name, outputs.name);
        text.extend(store("in", &parts.inputs, &parts.examples().map(|it| it + self.suffix()).collect::<Vec<_>>()));
        text += &match parts.example_decision() {
            Some((decision, output)) => format!(
                "int winners[{}];\n{}(in, out, winners);\nif (winners[{decision}] == {output}) {{ /* It won. */ }}\n",
                decisions.name,
                self.entry_name(Entry::Decide)
            ),
            None => format!("{}(in, out);\n", self.entry_name(Entry::Evaluate)),
        };
        text + &parts.example_output(|output| format!("{real} result = out[{output}];"))
    }
}
