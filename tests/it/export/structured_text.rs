//! Structured Text keeps to what matiec, the compiler of OpenPLC and Beremiz, accepts.
//!
//! No package of matiec is to be had, so the text is checked against its rules and then run as C,
//! into which it is put line by line.

use fuzzyforge::Chain;
use serde_json::{Value, json};

use super::claims::tied;
use super::{attempt, concluding};
use crate::cli::Folder;
use crate::generate::schema_103;
use crate::generated::{HOSTILE, random, random_designs, trial};
use crate::generated_programs::{Script, c_agrees};
use crate::support::{fan, in_repository, with};
use crate::type_2::unsure_fan;

const STANDARD_FUNCTIONS: &str = "#include <math.h>
typedef double LREAL; typedef int DINT; typedef int BOOL;
#define TRUE 1\n#define FALSE 0\n#define AND &&\n#define OR ||\n#define NOT !\n#define EXIT break
#define ABS fabs\n#define SQRT sqrt\n#define EXP exp\n#define EXPT pow\n#define LN log\n#define LOG log10
#define SIN sin\n#define COS cos\n#define TAN tan\n#define ASIN asin\n#define ACOS acos\n#define ATAN atan
#define TRUNC (int)\n#define DINT_TO_LREAL (double)\n#define LINT_TO_LREAL (double)\n#define LREAL_TO_LINT llrint
";

/// The code alone, once it is seen to have only comments and literals that matiec takes.
pub fn checked_code(text: &str) -> String {
    let mut pieces = text.split("(*");
    let first = pieces.next().unwrap();
    let rest = pieces.map(|piece| piece.split_once("*)").unwrap_or_else(|| panic!("a comment is open: {piece}")).1);
    let code: String = [first].into_iter().chain(rest).collect();
    for refused in ["//", "*)", "VAR_GLOBAL"] {
        assert!(!code.contains(refused), "{refused} in {text}");
    }
    let code = code.replace("LREAL#", "");
    let unsigned = code.replace("E-", "E~");
    let words = unsigned.split(|c: char| !c.is_alphanumeric() && !"._~".contains(c));
    for word in words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains("..")) {
        let value: f64 = word.replace('~', "-").parse().unwrap();
        assert!(value == 0.0 || (value as f32).is_normal(), "{word} is beyond single precision");
    }
    code
}

fn expression(text: &str) -> String {
    let mut depth = 0;
    let indexed = text.chars().map(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        if c == ',' && depth > 0 { "][".into() } else { c.to_string() }
    });
    indexed.collect::<String>().replace(" = ", " == ").replace(" <> ", " != ").replace(":=", "=")
}

pub fn statement(line: &str, unit: &str, leave: &str) -> String {
    let between = |start, end| line.strip_prefix(start).and_then(|rest: &str| rest.strip_suffix(end));
    if let Some(test) = between("IF ", " THEN") {
        format!("if ({}) {{", expression(test))
    } else if let Some(test) = between("WHILE ", " DO") {
        format!("while ({}) {{", expression(test))
    } else if let Some((counter, last)) = between("FOR ", " DO").and_then(|it| it.split_once(" := 0 TO ")) {
        format!("for ({counter} = 0; {counter} <= {last}; {counter}++) {{")
    } else if let Some(value) = line.strip_prefix(&format!("{unit} := ")) {
        format!("result = {}", expression(value))
    } else {
        match line {
            "END_IF;" | "END_WHILE;" | "END_FOR;" => "}".into(),
            "RETURN;" => leave.into(),
            _ => expression(line),
        }
    }
}

/// A header with the entry points of generated C, whose state is an instance of the block.
pub fn as_c(text: &str, stem: &str) -> String {
    let (code, mut c) = (checked_code(text), STANDARD_FUNCTIONS.to_owned());
    let (mut unit, mut returns, mut section, mut body) = ("", "", "", String::new());
    let (mut inputs, mut outputs, mut winners) = (Vec::new(), Vec::new(), Vec::new());
    // The variables that an instance keeps between calls, each with its first value, and where its statements start.
    let (mut kept, mut statements_start) = (Vec::new(), 0);
    let mut lines = code.lines().map(str::trim).filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        if let Some(heading) = line.strip_prefix("FUNCTION ").or(line.strip_prefix("FUNCTION_BLOCK ")) {
            (unit, returns) = heading.split_once(" : ").unwrap_or((heading, ""));
        } else if line == "TYPE" {
            let (name, values) = lines.next().unwrap().split_once(" : (").unwrap();
            c += &format!("enum {name} {{{}}};\n", values.trim_end_matches(");"));
            assert_eq!(lines.next(), Some("END_TYPE"));
        } else if line.starts_with("VAR") || line == "END_VAR" {
            assert_ne!(unit, "", "{line} is outside any function");
            statements_start = body.len();
            section = if line == "END_VAR" { "" } else { line };
        } else if line == "END_FUNCTION" {
            let parameters = inputs.drain(..).map(|(name, kind)| format!("{kind} {name}")).collect::<Vec<_>>();
            c += &format!("static {returns} {unit}({}) {{\n{returns} result;\n", parameters.join(", "));
            c += &format!("{}return result;\n}}\n", std::mem::take(&mut body));
            unit = "";
        } else if let Some((name, bounds)) = line.split_once(" : ARRAY[0..") {
            let lengths = bounds.split_once(']').unwrap().0.replace(", 0..", " + 1][");
            body += &if section == "VAR CONSTANT" {
                let cells: String = lines.by_ref().take_while(|line| *line != "];").collect();
                format!("static const LREAL {name}[{lengths} + 1] = {{{cells}}};\n")
            } else {
                format!("LREAL {name}[{lengths} + 1];\n")
            };
        } else if let Some((name, rest)) = line.trim_end_matches(';').split_once(" : ").filter(|_| !section.is_empty())
        {
            let (kind, initial) = rest.split_once(" := ").unwrap_or((rest, "0"));
            let is_block = returns.is_empty();
            let value = match (section, name) {
                ("VAR_INPUT", "time_Step") => "dt".into(),
                ("VAR_INPUT", "do_Reset") => "state->is_fresh".into(),
                ("VAR_INPUT", _) => {
                    inputs.push((name, kind));
                    format!("in[{}]", inputs.len() - 1)
                }
                ("VAR_OUTPUT" | "VAR", _) if is_block => {
                    outputs.extend((section == "VAR_OUTPUT" && kind == "LREAL").then_some(name));
                    winners.extend((kind == "DINT").then_some(name));
                    // The memory starts spoilt, so that only the block's own reset can make it right.
                    kept.push((name, if section == "VAR" { "3" } else { initial }));
                    format!("state->kept[{}]", kept.len() - 1)
                }
                _ => initial.into(),
            };
            if section != "VAR_INPUT" {
                body += &format!("{kind} {name} = {value};\n");
            } else if is_block {
                body += &format!("LREAL {name} = {value};\n");
            }
        } else if line != "END_FUNCTION_BLOCK" {
            body += &(statement(line, unit, if returns.is_empty() { "goto done;" } else { "return result;" }) + "\n");
        }
    }
    let first = kept.iter().map(|(_, initial)| *initial).collect::<Vec<_>>().join(", ");
    // A block that does not read the time cannot refuse it.
    let check =
        if code.contains("time_Step") { "" } else { "if (!(dt > 0 && dt < INFINITY)) { is_Valid = 0; goto done; }" };
    let (declarations, statements) = body.split_at(statements_start);
    c += &format!(
        "typedef struct {{ double kept[{}]; int winners[64], is_fresh; }} {stem}_state;\n\
         static void {stem}_reset({stem}_state *state) {{ {stem}_state fresh = {{{{{first}}}, {{0}}, 1}}; *state = fresh; }}\n\
         static void {stem}_update({stem}_state *state, double dt, const double *in, double *out) {{\n\
         {declarations}{check}\n{statements}state->is_fresh = 0;\ndone:;\n",
        kept.len()
    );
    c.extend(kept.iter().enumerate().map(|(at, (name, _))| format!("state->kept[{at}] = {name};\n")));
    c.extend(outputs.iter().enumerate().map(|(at, name)| format!("out[{at}] = is_Valid ? {name} : NAN;\n")));
    c.extend(winners.iter().enumerate().map(|(at, name)| format!("state->winners[{at}] = {name};\n")));
    c += &format!(
        "}}\nstatic void {stem}_decide(const double *in, double *out, int *winners) {{\n\
         {stem}_state state; {stem}_reset(&state); {stem}_update(&state, 1, in, out);\n\
         for (int i = 0; i < {}; i++) winners[i] = state.winners[i];\n}}\n\
         #define {stem}_eval(in, out) {stem}_decide(in, out, 0)\n",
        winners.len()
    );
    let counts = [("INPUTS", inputs.len()), ("OUTPUTS", outputs.len()), ("DECISIONS", winners.len())];
    c + &counts.map(|(name, count)| format!("#define {}_{name} {count}\n", stem.to_uppercase())).concat()
}

fn agree(presets: &[Value]) {
    let folder = Folder::new();
    let scripts = presets.iter().enumerate().map(|(at, preset)| {
        let path = folder.path(&format!("s{at}.json"));
        std::fs::write(&path, preset.to_string()).unwrap();
        Script::steady(&Chain::load(path).unwrap(), trial(preset.clone()).1)
    });
    blocks_agree(&folder, &scripts.collect::<Vec<_>>());
}

/// Asserts that the blocks agree with the designs, whose files are in the folder with the stems `s0`, `s1` and so on.
pub fn blocks_agree(folder: &Folder, scripts: &[Script]) {
    for at in 0..scripts.len() {
        let run = folder.run(&format!("convert s{at}.json s{at}.st"));
        assert_eq!(run.status, 0, "{run:?}");
        let header = as_c(&folder.read(&format!("s{at}.st")), &format!("s{at}"));
        std::fs::write(folder.path(&format!("s{at}.h")), header).unwrap();
    }
    c_agrees(folder, scripts, "cc -w");
}

#[test]
fn controllers_and_decisions_with_a_memory() {
    let (folder, designs) = (Folder::new(), [random_designs::controllers(20), random_designs::decisions(12)]);
    let defined = designs.iter().flatten().filter(|design| !design.preset.to_string().contains("Undefined"));
    let scripts: Vec<Script> = defined.enumerate().map(|(at, design)| design.write(&folder, at)).collect();
    assert!(scripts.len() > 16);
    blocks_agree(&folder, &scripts);
}

#[test]
fn tables_decisions_and_intervals() {
    let read = |path| serde_json::from_slice(&std::fs::read(in_repository(path)).unwrap()).unwrap();
    let stored = ["presets/starters/Guard.json", "presets/starters/Tipper.json", "tests/samples/type-2.json"].map(read);
    agree(&[stored.as_slice(), &[fan(), unsure_fan(), tied("Bisector")]].concat());
}

#[test]
fn rules_in_tables() {
    agree(&crate::generated::large::grids(5));
}

#[test]
fn random_systems() {
    let presets = random(16, schema_103(), 103).into_iter().map(|(preset, _)| preset);
    let presets: Vec<Value> = presets.filter(|preset| !preset.to_string().contains("Undefined")).collect();
    assert!(presets.len() > 4);
    agree(&presets);
}

#[test]
fn numbers_beyond_single_precision_keep_their_values() {
    // Far from its set the one rule is so weak that it clips the output's tails at 1e-38 and below.
    let gaussian = |center: f64, sigma: f64| json!({ "Type": "Gaussian", "Center": center, "Sigma": sigma });
    let tails = with(concluding(gaussian(70.0, 2.0)), "/Inputs/0/Sets/1/Function", gaussian(8.0, 0.3));
    let tails = with(tails, "/Rules", ["IF Heat IS High THEN Fan IS Full"].as_slice());
    let by = |method| with(tails.clone(), "/Settings/DefuzzificationMethod", method);
    let formula = concluding(json!({ "Type": "Formula", "Expression": "Heat * 1e-60 * 3e61 + floor(Heat)" }));
    agree(&[by("Centroid"), by("MeanOfMaxima"), formula, with(fan(), "/Inputs/0/DefaultValue", 1e-50)]);

    let vast = with(with(fan(), "/Outputs/0/Range/Max", 1e60), "/Outputs/0/Sets/1/Function/Value", 1e60);
    attempt(&vast, "out.st").1.fails(1, &["Fan", "first value"]);
}

#[test]
fn no_note_ends_its_comment() {
    let noted = |note: &str| {
        let variables = json!([{ "Name": "Heat", "Unit": note, "Note": note }]);
        with(fan(), "/Editor", json!({ "Label": note, "Note": note, "Variables": variables }))
    };
    agree(&HOSTILE.into_iter().chain(["(*)", "ends in (", ") starts **"]).map(noted).collect::<Vec<_>>());
}
