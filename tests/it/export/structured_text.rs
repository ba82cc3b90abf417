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
use crate::generated::{HOSTILE, random, trial};
use crate::generated_programs::c_agrees;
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
fn checked_code(text: &str) -> String {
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

fn statement(line: &str, unit: &str, leave: &str) -> String {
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

/// A header with the entry points of generated C, which make one call of a new instance of the block.
pub fn as_c(text: &str, stem: &str) -> String {
    let (code, mut c) = (checked_code(text), STANDARD_FUNCTIONS.to_owned());
    let (mut unit, mut returns, mut section, mut body) = ("", "", "", String::new());
    let (mut inputs, mut outputs, mut winners) = (Vec::new(), Vec::new(), Vec::new());
    let mut lines = code.lines().map(str::trim).filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        if let Some(heading) = line.strip_prefix("FUNCTION ").or(line.strip_prefix("FUNCTION_BLOCK ")) {
            (unit, returns) = heading.split_once(" : ").unwrap_or((heading, ""));
        } else if line.starts_with("VAR") || line == "END_VAR" {
            assert_ne!(unit, "", "{line} is outside any function");
            section = if line == "END_VAR" { "" } else { line };
        } else if line == "END_FUNCTION" {
            let parameters = inputs.drain(..).map(|(name, kind)| format!("{kind} {name}")).collect::<Vec<_>>();
            c += &format!("static {returns} {unit}({}) {{\n{returns} result;\n", parameters.join(", "));
            c += &format!("{}return result;\n}}\n", std::mem::take(&mut body));
            unit = "";
        } else if section == "VAR CONSTANT" {
            let (name, bounds) = line.split_once(" : ARRAY[0..").unwrap();
            let (rows, columns) = bounds.split_once(']').unwrap().0.split_once(", 0..").unwrap();
            let cells: String = lines.by_ref().take_while(|line| *line != "];").collect();
            body += &format!("static const LREAL {name}[{rows} + 1][{columns} + 1] = {{{cells}}};\n");
        } else if let Some((name, rest)) = line.trim_end_matches(';').split_once(" : ").filter(|_| !section.is_empty())
        {
            let (kind, initial) = rest.split_once(" := ").unwrap_or((rest, "0"));
            match (section, kind) {
                ("VAR_INPUT", _) => inputs.push((name, kind)),
                ("VAR_OUTPUT", "LREAL") => outputs.push(name),
                ("VAR_OUTPUT", "DINT") => winners.push(name),
                _ => {}
            }
            match section {
                "VAR_INPUT" if returns.is_empty() => body += &format!("LREAL {name} = in[{}];\n", inputs.len() - 1),
                "VAR_INPUT" => {}
                _ => body += &format!("{kind} {name} = {initial};\n"),
            }
        } else if line != "END_FUNCTION_BLOCK" {
            body += &(statement(line, unit, if returns.is_empty() { "goto done;" } else { "return result;" }) + "\n");
        }
    }
    c += &format!("static void {stem}_decide(const double *in, double *out, int *winners) {{\n{body}done:;\n");
    c.extend(outputs.iter().enumerate().map(|(at, name)| format!("out[{at}] = is_Valid ? {name} : NAN;\n")));
    c.extend(winners.iter().enumerate().map(|(at, name)| format!("winners[{at}] = {name};\n")));
    c += &format!("}}\n#define {stem}_eval(in, out) {stem}_decide(in, out, 0)\n");
    let counts = [("INPUTS", inputs.len()), ("OUTPUTS", outputs.len()), ("DECISIONS", winners.len())];
    c + &counts.map(|(name, count)| format!("#define {}_{name} {count}\n", stem.to_uppercase())).concat()
}

fn agree(presets: &[Value]) {
    let mut folder = Folder::new();
    let mut trials = Vec::new();
    for (at, preset) in presets.iter().enumerate() {
        folder = folder.with("system.json", preset.to_string());
        assert_eq!(folder.run(&format!("convert system.json s{at}.st")).status, 0);
        let header = as_c(&folder.read(&format!("s{at}.st")), &format!("s{at}"));
        folder = folder.with(&format!("s{at}.h"), header);
        trials.push((Chain::load(folder.path("system.json")).unwrap(), trial(preset.clone()).1));
    }
    c_agrees(&folder, &trials, "cc -w");
}

#[test]
fn tables_decisions_and_intervals() {
    let read = |path| serde_json::from_slice(&std::fs::read(in_repository(path)).unwrap()).unwrap();
    let stored = ["presets/starters/Guard.json", "presets/starters/Tipper.json", "tests/samples/type-2.json"].map(read);
    agree(&[stored.as_slice(), &[fan(), unsure_fan(), tied("Bisector")]].concat());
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
