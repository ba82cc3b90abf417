//! One C99 header, which is also C++.

use super::parts::{self, Constant, Field, FieldKind, Parts, Signature, or_minus_one};
use super::self_test::{self, Phrases, SelfTest};
use super::{Math, Printer, Role, indented, joined, listed, unlike_keywords};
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

/// The header's own types and functions, each of which has the prefix.
const OWN: [&str; 12] = [
    "state",
    "inputs",
    "outputs",
    "reset",
    "work_out",
    "update",
    "update_named",
    "unset_inputs",
    "eval",
    "eval_named",
    "decide",
    "self_test",
];

/// The keywords of C and C++, and the macros in lower case that compilers and common headers define.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t \
    char8_t class co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum errno explicit export extern false far float \
    for friend goto i386 if imaginary inline int interface linux long math_errhandling mutable namespace near new \
    noexcept noreturn not not_eq nullptr operator or or_eq private protected public register reinterpret_cast \
    requires restrict return short signed sizeof small static static_assert static_cast stderr stdin stdout struct \
    switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned \
    using virtual void volatile wchar_t while xor xor_eq";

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
            (Type::Real | Type::Array(_), Precision::Double) => "double",
            (Type::Real | Type::Array(_), Precision::Single) => "float",
            (Type::Index | Type::Winner, _) => "int",
        }
    }

    /// The suffix that puts a number or a function in single precision.
    fn suffix(&self) -> &'static str {
        if self.precision == Precision::Single { "f" } else { "" }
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
        let seen = format!("{} {real} seen = x;", self.name(Role::Constant, "volatile"));
        let lines = [
            (
                &nan,
                format!(
                    "{real} {nan}(void) {{ volatile {real} zero = 0; return fabs{}(zero / zero); }}",
                    self.suffix()
                ),
            ),
            (&is_nan, format!("int {is_nan}({real} x) {{ {seen} return seen != seen; }}")),
            (&is_finite, format!("int {is_finite}({real} x) {{ {seen} return seen - seen == 0; }}")),
        ];
        let used = lines.iter().filter(|(name, _)| code.contains(&format!("{name}(")));
        used.map(|(_, line)| format!("static inline {line}\n")).collect()
    }

    /// The macro by which the [`NAN_FUNCTIONS`] hide a number from the optimiser.
    fn volatile(&self) -> String {
        let name = self.name(Role::Constant, "volatile");
        format!(
            "// No compiler may assume that a volatile number is finite. GCC does so only under fast maths.\n\
             #if defined(__GNUC__) && !defined(__clang__) && !__FINITE_MATH_ONLY__ && !defined(__ASSOCIATIVE_MATH__)\n\
             #define {name}\n#else\n#define {name} volatile\n#endif\n"
        )
    }

    /// Macros that keep the tables out of an AVR's few bytes of RAM. Its numbers have 32 bits.
    fn flash(&self, parts: &Parts<'_>) -> String {
        if parts.tables.is_empty() && parts.self_test.is_none() {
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

    /// The three structs: the state, the inputs and the outputs.
    fn types(&self, parts: &Parts<'_>) -> [String; 3] {
        let (prefix, real) = (&self.prefix, self.kind(Type::Real));
        let declare = |about: &str, name: &str, members: String| {
            // C has no empty structs.
            let members = indented(if members.is_empty() { "char nothing;" } else { &members }, "    ");
            format!("// {about}\ntypedef struct {{\n{members}}} {prefix}_{name};\n")
        };
        let member = |Field { name, about, kind }: &Field| {
            let kind = if matches!(kind, FieldKind::Number) { real } else { "int" };
            format!("// {}\n{kind} {name};\n", or_minus_one(about))
        };
        let winners =
            format!("// {}\nint winners[{}];\n", or_minus_one(parts::ABOUT_WINNERS), length(&parts.counts[2]));
        let memory = parts.memory.iter().map(|it| format!("// {}\n{real} {};\n", it.about, it.name));
        [
            declare(parts::ABOUT_STATE, "state", winners + &memory.collect::<String>()),
            declare("The inputs by name.", "inputs", parts.fields.inputs.iter().map(member).collect()),
            declare("The results by name.", "outputs", parts.fields.results().map(member).collect()),
        ]
    }

    /// A call of the function that holds the body.
    fn work_out(&self, parts: &Parts<'_>, state: &str, dt: &str, winners: &str) -> String {
        let rest = if parts.decisions.is_empty() { "in, out".into() } else { format!("in, out, {winners}") };
        format!("{}_work_out({})", self.prefix, parts.given(state, dt, &rest))
    }

    /// The function that holds the body, and the entry points that take a state and arrays.
    fn updates(&self, parts: &Parts<'_>) -> [String; 3] {
        let (prefix, real) = (&self.prefix, self.kind(Type::Real));
        let (state, dt) = (format!("{prefix}_state *state"), format!("{real} dt"));
        let arrays = format!("const {real} *in, {real} *out");

        let unused = [("in", &parts.inputs), ("out", &parts.outputs)].into_iter().filter(|it| it.1.is_empty());
        let last = unused.map(|(name, _)| format!("(void){name};\n"));
        let last = last.chain(store("out", &parts.outputs, &parts.results));
        let last: String = last.chain(store("winners", &parts.decisions, &parts.winners)).collect();
        let rest = arrays.clone() + if parts.decisions.is_empty() { "" } else { ", int *winners" };
        let work_out = format!(
            "// The calculation, which the functions below share.\nstatic inline int {prefix}_work_out({}) {{\n{}}}\n",
            parts.given(&state, &dt, &rest),
            parts.body_then(indented(&(last + "return 1;"), "    ")),
        );

        let winners = (0..parts.decisions.len().max(1)).map(|index| format!("state->winners[{index}] = -1;\n"));
        let fresh: String = winners.chain(parts.memory.iter().map(|it| format!("state->{} = 0;\n", it.name))).collect();
        let unused = if parts.memory.is_empty() && parts.decisions.is_empty() { "(void)state;\n" } else { "" };
        let update = format!(
            "{unused}if ({} || dt <= 0) {{\n{}}}\nreturn {};",
            self.is_not_finite("dt"),
            indented(&self.refuse(parts), "    "),
            self.work_out(parts, "state", "dt", "state->winners"),
        );
        let about = [parts::ABOUT_UPDATE, parts::ABOUT_REFUSAL, "It then returns 0, and every output is NaN."];
        [
            work_out,
            entry(
                "Makes a state fresh. Call it before the first update.",
                &format!("void {prefix}_reset({state})"),
                &fresh,
            ),
            entry(&about.join("\n// "), &format!("int {prefix}_update({state}, {dt}, {arrays})"), &update),
        ]
    }

    fn named_entries(&self, parts: &Parts<'_>) -> [String; 2] {
        let (prefix, real, fields) = (&self.prefix, self.kind(Type::Real), &parts.fields);
        let or_zero = |items: String| if items.is_empty() { "0".into() } else { items };
        let is_number = |field: &Field| matches!(field.kind, FieldKind::Number);

        let unset = listed(fields.inputs.iter().map(|it| if is_number(it) { self.nan() } else { "-1".into() }));
        let unset = format!("const {prefix}_inputs inputs = {{{}}};\nreturn inputs;", or_zero(unset));

        let cast = |field: &Field| if is_number(field) { String::new() } else { format!("({real})") };
        let given = or_zero(listed(fields.inputs.iter().map(|it| format!("{}inputs->{}", cast(it), it.name))));
        let unused = if fields.inputs.is_empty() { "(void)inputs;\n" } else { "" };
        let outputs = parts.outputs.iter().map(|it| format!("out[{}]", it.name));
        let winners = parts.decisions.iter().map(|it| format!("valid ? state->winners[{}] : -1", it.name));
        let results = fields.results().zip(outputs.chain(winners).chain(["valid".into()]));
        let update = format!(
            "{unused}const {real} in[] = {{{given}}};\n{real} out[{}];\n\
             const int valid = {prefix}_update(state, dt, in, out);\n{prefix}_outputs outputs;\n{}return outputs;",
            length(&parts.counts[1]),
            results.map(|(field, value)| format!("outputs.{} = {value};\n", field.name)).collect::<String>(),
        );
        let parameters = format!("{prefix}_state *state, {real} dt, const {prefix}_inputs *inputs");
        [
            entry(
                "Inputs to start from. One that is left unset is then refused, and not taken for 0.",
                &format!("{prefix}_inputs {prefix}_unset_inputs(void)"),
                &unset,
            ),
            entry(parts::ABOUT_UPDATE_NAMED, &format!("{prefix}_outputs {prefix}_update_named({parameters})"), &update),
        ]
    }

    fn self_test(&self, parts: &Parts<'_>, test: &SelfTest) -> String {
        let (prefix, real) = (&self.prefix, self.kind(Type::Real));
        let inputs = if test.inputs.is_empty() { "0".into() } else { listed(&test.inputs) };
        let (outputs, dt) = (length(&parts.counts[1]), &test.dt);
        let phrases = Phrases {
            reset: &format!("{prefix}_reset(&state);"),
            update: &format!(
                "const {real} in[] = {{{inputs}}};\n{real} out[{outputs}];\n\
                 if (!{prefix}_update(&state, {dt}, in, out)) {{\n    return 0;\n}}"
            ),
            not: "!",
            abs: &format!("fabs{}", self.suffix()),
            output: &|at| format!("out[{}]", parts.outputs[at].name),
            winner: &|at| format!("({real})state.winners[{}]", parts.decisions[at].name),
            fail: "return 0;",
        };
        let body = format!("{prefix}_state state;\n{}\n{}return 1;", phrases.reset, test.run(self, &phrases));
        format!("{}\n{}", test.table, entry(self_test::ABOUT, &format!("int {prefix}_self_test(void)"), &body))
    }

    fn stateless_entries(&self, parts: &Parts<'_>) -> Vec<String> {
        let (prefix, real) = (&self.prefix, self.kind(Type::Real));
        let arrays = format!("const {real} *in, {real} *out");
        let fresh = format!("{prefix}_state state;\n{prefix}_reset(&state);\n");
        let mut evaluate = if parts.memory.is_empty() { String::new() } else { fresh.clone() };
        evaluate += &(self.work_out(parts, "&state", "1", "winners") + ";");
        let mut entries = Vec::new();
        if !parts.decisions.is_empty() {
            let none: String = parts.decisions.iter().map(|it| format!("winners[{}] = -1;\n", it.name)).collect();
            let head = format!("void {prefix}_decide({arrays}, int *winners)");
            entries.push(entry(&or_minus_one(parts::ABOUT_DECIDE), &head, &(none + &evaluate)));
            evaluate = format!("int winners[{}];\n{prefix}_decide(in, out, winners);", parts.counts[2].name);
        }
        entries.push(entry(parts::ABOUT_EVALUATE, &format!("void {prefix}_eval({arrays})"), &evaluate));
        let head = format!("{prefix}_outputs {prefix}_eval_named(const {prefix}_inputs *inputs)");
        let named = format!("{fresh}return {prefix}_update_named(&state, 1, inputs);");
        entries.push(entry(parts::ABOUT_EVALUATE_NAMED, &head, &named));
        entries
    }
}

fn entry(about: &str, head: &str, body: &str) -> String {
    format!("// {about}\nstatic inline {head} {{\n{}}}\n", indented(body, "    "))
}

/// The length of an array that holds so many. C has no empty arrays.
fn length(count: &Constant) -> &str {
    if count.value == 0 { "1" } else { &count.name }
}

/// Lines that put values in their places in an array.
fn store<'a>(array: &'a str, places: &'a [Constant], values: &'a [String]) -> impl Iterator<Item = String> + 'a {
    places.iter().zip(values).map(move |(place, value)| format!("{array}[{}] = {value};\n", place.name))
}

impl Printer for C {
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Constant => format!("{}_{name}", self.prefix).to_ascii_uppercase(),
            Role::Table | Role::Function | Role::Enum => format!("{}_{name}", self.prefix),
            Role::Field => unlike_keywords(name, KEYWORDS),
            Role::Local(_) | Role::Remembered => name.into(),
        }
    }

    fn reserved(&self) -> Vec<String> {
        OWN.iter().chain(&NAN_FUNCTIONS).map(|name| self.name(Role::Function, name)).collect()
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

    fn remembered(&self, name: &str) -> String {
        format!("state->{name}")
    }

    fn row_brackets(&self) -> [&'static str; 2] {
        ["{", "}"]
    }

    fn cell(&self, table: &str, indices: &[String]) -> String {
        format!("{}({table}[{}])", self.name(Role::Constant, "read"), indices.join("]["))
    }

    fn real_of(&self, index: &str) -> String {
        format!("({}){index}", self.kind(Type::Real))
    }

    fn declare(&self, name: &str, kind: Type, changes: bool, value: &str) -> String {
        format!("{}{} {name} = {value};", if changes { "" } else { "const " }, self.kind(kind))
    }

    fn declare_array(&self, name: &str, length: usize) -> String {
        format!("{} {name}[{length}] = {{0}};", self.kind(Type::Real))
    }

    fn count(&self, counter: &str, count: usize) -> [String; 2] {
        [format!("for (int {counter} = 0; {counter} < {count}; {counter}++) {{"), "}".into()]
    }

    fn refuse(&self, parts: &Parts<'_>) -> String {
        store("out", &parts.outputs, &vec![self.nan(); parts.outputs.len()]).collect::<String>() + "return 0;"
    }

    fn table(&self, name: &str, lengths: &[usize], lines: &str) -> String {
        let (real, flash) = (self.kind(Type::Real), self.name(Role::Constant, "flash"));
        let lengths: String = lengths.iter().map(|length| format!("[{length}]")).collect();
        format!("static const {real} {name}{lengths} {flash} = {{\n{lines}}};\n")
    }

    fn function(&self, Signature { name, parameters, .. }: &Signature, body: &str) -> String {
        let real = self.kind(Type::Real);
        let parameters = listed(parameters.iter().map(|name| format!("{real} {name}")));
        format!("static inline {real} {name}({parameters}) {{\n{body}}}\n")
    }

    fn file(&self, parts: &Parts<'_>) -> String {
        let guard = format!("FUZZYFORGE_{}_H", self.prefix);
        let define = |name: &str, value| format!("#define {name} {value}");
        let opening = [
            parts.heading("//"),
            format!("#ifndef {guard}\n#define {guard}\n\n#include <math.h>\n"),
            parts.constants("//", define),
            parts.choice_constants("//", define),
            parts.settings("//", |name, value| format!("#define {name} ({value})")),
            self.flash(parts),
            self.volatile(),
        ];
        let stateless = parts.has_stateless().then(|| self.stateless_entries(parts)).into_iter().flatten();
        let entries = self.updates(parts).into_iter().chain(self.named_entries(parts)).chain(stateless);
        let definitions = parts.tables.iter().chain(&parts.functions).cloned();
        let self_test = parts.self_test.as_ref().map(|test| self.self_test(parts, test));
        let code = joined(definitions.chain(entries).chain(self_test), "\n");
        let strict = [STRICT_MATHS.into(), self.nan_functions(&code), code, END_OF_STRICT_MATHS.into()];
        joined(opening.into_iter().chain(self.types(parts)).chain(strict).chain(["#endif\n".into()]), "\n")
    }

    fn usage(&self, parts: &Parts<'_>, stem: &str) -> String {
        let (prefix, real, suffix) = (&self.prefix, self.kind(Type::Real), self.suffix());
        let dt = format!("{real} dt = {};", self.number(parts.example_dt()));
        let opening = [format!("{prefix}_state state;\n{prefix}_reset(&state);"), dt];
        let (before, call) = parts.example_call("//", opening, ["update_named(&state, dt, &in)", "eval_named(&in)"]);
        let mut text = format!("#include \"{stem}.h\"\n\n{before}");
        text += &format!("{prefix}_inputs in = {prefix}_unset_inputs();\n");
        for (field, value) in parts.examples(["0", "1"], |choices, at| choices.constants[at].clone()) {
            let suffix = if matches!(field.kind, FieldKind::Number) { suffix } else { "" };
            text += &format!("in.{} = {value}{suffix};\n", field.name);
        }
        text += &format!("{prefix}_outputs out = {prefix}_{call};\n");
        text += &format!("if (!out.{}) {{ /* It was refused. */ }}\n", parts.fields.is_valid.name);
        text += &parts.example_decision(|field, output| format!("if (out.{field} == {output}) {{ /* It won. */ }}"));
        text += &parts.example_output(|field| format!("{real} result = out.{field};"));
        text + &parts.example_self_test("//", &format!("int agrees = {prefix}_self_test();"))
    }
}
