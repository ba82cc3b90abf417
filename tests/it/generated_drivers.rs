//! For each language, a program that runs generated code on the numbers in the file `inputs`.
//!
//! Each row there is a `dt` and the inputs. For each, the program writes to the file `outputs` the outputs of an update
//! and the state's winners. Then, if the code has stateless entry points, it writes their outputs and winners.
//! Both files hold doubles.

/// One generated file, whose stem is `s` and then `at`.
pub struct Call {
    pub at: usize,
    pub rows: usize,
    pub stateless: Stateless,
}

/// The stateless entry point to call.
#[derive(Clone, Copy)]
pub enum Stateless {
    None,
    Evaluate,
    Decide,
}

impl Call {
    /// The text for the call's stateless entry point, which is `none` if it has none.
    fn choose(&self, [none, evaluate, decide]: [&str; 3]) -> String {
        let text = [none, evaluate, decide][self.stateless as usize];
        text.replace('@', &self.at.to_string())
    }
}

fn each(calls: &[Call], line: impl Fn(&Call) -> String) -> String {
    calls.iter().map(|call| line(call) + "\n").collect()
}

pub fn c(calls: &[Call]) -> String {
    let includes = each(calls, |Call { at, .. }| format!("#include \"s{at}.h\""));
    let calls = each(calls, |call @ Call { at, rows, .. }| {
        let stateless = call.choose([
            "",
            "s@_eval(in, out); give(S@_OUTPUTS, won, 0);",
            "s@_decide(in, out, won); give(S@_OUTPUTS, won, S@_DECISIONS);",
        ]);
        format!(
            "{{ s{at}_state state; s{at}_reset(&state); for (int r = 0; r < {rows}; r++) {{ take(S{at}_INPUTS + 1); \
             s{at}_update(&state, given[0], in, out); give(S{at}_OUTPUTS, state.winners, S{at}_DECISIONS); {stateless} }} }}"
        )
    });
    let before = r#"
#include <stdio.h>
#include <stdlib.h>
static FILE *source, *sink;
static double given[64], results[64];
static void take(size_t count) { if (fread(given, 8, count, source) != count) exit(1); }
static void give(size_t count, const int *winners, int decisions) {
    fwrite(results, 8, count, sink);
    for (int i = 0; i < decisions; i++) { double winner = winners[i]; fwrite(&winner, 8, 1, sink); }
}
int main(void) {
    double *in = given + 1, *out = results;
    int won[64] = {0};
    (void)won;
    source = fopen("inputs", "rb");
    sink = fopen("outputs", "wb");
"#;
    format!("{includes}{before}{calls}return fclose(sink);\n}}\n")
}

pub fn rust(calls: &[Call]) -> String {
    let modules = each(calls, |Call { at, .. }| format!("mod s{at};"));
    let calls = each(calls, |call @ Call { at, rows, .. }| {
        let stateless =
            call.choose(["", "give(&s@::eval(&row), &[]);", "let (o, w) = s@::decide(&row); give(&o, &w);"]);
        format!(
            "let mut state = s{at}::State::new(); for _ in 0..{rows} {{ \
             let (dt, row) = (take(), [0; s{at}::INPUTS].map(|_| take())); \
             let o = s{at}::update(&mut state, dt, &row).unwrap_or([f64::NAN; s{at}::OUTPUTS]); \
             give(&o, &state.winners); {stateless} }}"
        )
    });
    let before = r#"
fn main() {
    let (bytes, mut out) = (std::fs::read("inputs").unwrap(), Vec::<f64>::new());
    let mut given = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
    let mut take = || given.next().unwrap();
    let mut give = |outputs: &[f64], winners: &[Option<usize>]| {
        out.extend(outputs);
        out.extend(winners.iter().map(|winner| winner.map_or(-1.0, |winner| winner as f64)));
    };
"#;
    let after = r#"std::fs::write("outputs", Vec::from_iter(out.into_iter().flat_map(f64::to_le_bytes))).unwrap(); }"#;
    format!("{modules}{before}{calls}{after}")
}

pub fn csharp(calls: &[Call]) -> String {
    let calls = each(calls, |call @ Call { at, rows, .. }| {
        let stateless = call.choose(["null", "(i, o, w) => S@.Evaluate(i, o)", "S@.Decide"]);
        format!(
            "Run({rows}, S{at}.InputCount, S{at}.OutputCount, S{at}.DecisionCount, S{at}.NewUpdater(), {stateless});"
        )
    });
    let before = r#"
using System;
using System.IO;
static class Driver {
    static BinaryReader source = new BinaryReader(File.OpenRead("inputs"));
    static BinaryWriter sink = new BinaryWriter(File.Create("outputs"));
    static void Give(double[] results, int[] winners) {
        foreach (double value in results) sink.Write(value);
        foreach (double value in winners) sink.Write(value);
    }
    static void Run(int rows, int inputs, int outputs, int decisions,
            Func<double, double[], double[], int[], bool> update, Action<double[], double[], int[]> stateless) {
        double[] given = new double[inputs], results = new double[outputs];
        int[] winners = new int[decisions];
        for (int row = 0; row < rows; row++) {
            double dt = source.ReadDouble();
            for (int i = 0; i < inputs; i++) given[i] = source.ReadDouble();
            update(dt, given, results, winners);
            Give(results, winners);
            if (stateless == null) continue;
            stateless(given, results, winners);
            Give(results, winners);
        }
    }
    static void Main() {
"#;
    format!("{before}{calls}sink.Close(); }} }}")
}

pub fn python(calls: &[Call]) -> String {
    let before = r#"
import array, importlib, pathlib
given, out = iter(array.array("d", pathlib.Path("inputs").read_bytes())), array.array("d")
def give(outputs, winners):
    out.extend(outputs + [-1 if winner is None else winner for winner in winners])
def run(name, rows):
    code = importlib.import_module(name)
    state = code.State()
    for _ in range(rows):
        dt, *row = [next(given) for _ in range(code.INPUTS + 1)]
        give(code.update(state, dt, row), state.winners)
        if hasattr(code, "evaluate"):
            give(code.evaluate(row), code.decide(row)[1] if code.DECISIONS else [])
"#;
    let calls = each(calls, |Call { at, rows, .. }| format!("run('s{at}', {rows})"));
    format!("{before}{calls}pathlib.Path('outputs').write_bytes(out.tobytes())\n")
}

pub fn javascript(calls: &[Call]) -> String {
    let before = r#"
import fs from "node:fs";
const given = Array.from(new Float64Array(new Uint8Array(fs.readFileSync("inputs")).buffer)).reverse(), out = [];
function run(code, rows) {
  const state = new code.State();
  while (rows--) {
    const [dt, ...row] = Array.from({ length: code.INPUTS + 1 }, () => given.pop());
    out.push(...code.update(state, dt, row), ...state.winners);
    if (code.evaluate) out.push(...code.evaluate(row), ...(code.DECISIONS ? code.decide(row).winners : []));
  }
}
"#;
    let calls = each(calls, |Call { at, rows, .. }| format!("run(await import('./s{at}.js'), {rows});"));
    format!("{before}{calls}fs.writeFileSync('outputs', new Float64Array(out));\n")
}

pub fn gdscript(calls: &[Call]) -> String {
    let before = r#"
extends SceneTree
var source = File.new()
var sink = File.new()
func run(code, rows, has_stateless):
    var state = code.new_state()
    for _row in range(rows):
        var dt = source.get_double()
        var row = []
        for _input in range(code.INPUTS):
            row.append(source.get_double())
        var values = code.update(state, dt, row)
        values += state.winners
        if has_stateless:
            values += code.evaluate(row) + (code.decide(row).winners if code.DECISIONS else [])
        for value in values:
            sink.store_double(value)
func _init():
    source.open("res://inputs", File.READ)
    sink.open("res://outputs", File.WRITE)
"#;
    let calls = each(calls, |call @ Call { at, rows, .. }| {
        format!("    run(load('res://s{at}.gd'), {rows}, {})", call.choose(["false", "true", "true"]))
    });
    format!("{before}{calls}    sink.close()\n    quit()\n")
}
