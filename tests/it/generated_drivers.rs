//! For each language, a program that runs generated code on the numbers in the file `inputs`.
//!
//! It writes each row's outputs and then its winners to the file `outputs`. Both files hold doubles.

/// One generated file, whose stem is `s` and then `at`.
pub struct Call {
    pub at: usize,
    pub rows: usize,
    /// Whether the code has decisions. No system here both decides and holds an output.
    pub decides: bool,
}

fn each(calls: &[Call], line: impl Fn(usize, usize, bool) -> String) -> String {
    calls.iter().map(|call| line(call.at, call.rows, call.decides) + "\n").collect()
}

pub fn c(calls: &[Call]) -> String {
    let includes = each(calls, |at, _, _| format!("#include \"s{at}.h\""));
    let calls = each(calls, |at, rows, decides| {
        let (call, decisions) = if decides {
            ("decide(in, out, winners)", format!("S{at}_DECISIONS"))
        } else {
            ("eval(in, out)", "0".into())
        };
        format!(
            "for (int r = 0; r < {rows}; r++) {{ take(S{at}_INPUTS); s{at}_{call}; give(S{at}_OUTPUTS, {decisions}); }}"
        )
    });
    let before = r#"
#include <stdio.h>
#include <stdlib.h>
static FILE *source, *sink;
static double given[64], results[64];
static int won[64];
static void take(size_t count) { if (fread(given, 8, count, source) != count) exit(1); }
static void give(size_t count, int decisions) {
    fwrite(results, 8, count, sink);
    for (int i = 0; i < decisions; i++) { double winner = won[i]; fwrite(&winner, 8, 1, sink); }
}
int main(void) {
    double *in = given, *out = results;
    int *winners = won;
    (void)winners;
    source = fopen("inputs", "rb");
    sink = fopen("outputs", "wb");
"#;
    format!("{includes}{before}{calls}return fclose(sink);\n}}\n")
}

pub fn rust(calls: &[Call]) -> String {
    let modules = each(calls, |at, _, _| format!("mod s{at};"));
    let calls = each(calls, |at, rows, decides| {
        let row = format!("&[0; s{at}::INPUTS].map(|_| given.next().unwrap())");
        let body = match decides {
            true => format!(
                "let (o, w) = s{at}::decide({row}); out.extend(o); out.extend(w.map(|w| w.map_or(-1.0, |w| w as f64)));"
            ),
            false => format!("out.extend(s{at}::eval({row}));"),
        };
        format!("for _ in 0..{rows} {{ {body} }}")
    });
    let before = r#"
fn main() {
    let (bytes, mut out) = (std::fs::read("inputs").unwrap(), Vec::<f64>::new());
    let mut given = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
"#;
    let after = r#"std::fs::write("outputs", Vec::from_iter(out.into_iter().flat_map(f64::to_le_bytes))).unwrap(); }"#;
    format!("{modules}{before}{calls}{after}")
}

pub fn csharp(calls: &[Call]) -> String {
    let calls = each(calls, |at, rows, decides| {
        let (call, decisions) =
            if decides { ("Decide(i, o, w)", format!("S{at}.DecisionCount")) } else { ("Evaluate(i, o)", "0".into()) };
        format!("Run({rows}, S{at}.InputCount, S{at}.OutputCount, {decisions}, (i, o, w) => S{at}.{call});")
    });
    let before = r#"
using System.IO;
static class Driver {
    static BinaryReader source = new BinaryReader(File.OpenRead("inputs"));
    static BinaryWriter sink = new BinaryWriter(File.Create("outputs"));
    static void Run(int rows, int inputs, int outputs, int decisions, System.Action<double[], double[], int[]> call) {
        double[] given = new double[inputs], results = new double[outputs];
        int[] winners = new int[decisions];
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < inputs; i++) given[i] = source.ReadDouble();
            call(given, results, winners);
            foreach (double value in results) sink.Write(value);
            foreach (double value in winners) sink.Write(value);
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
def run(name, rows, decides):
    code = importlib.import_module(name)
    for _ in range(rows):
        row = [next(given) for _ in range(code.INPUTS)]
        out.extend(code.evaluate(row))
        if decides:
            out.extend(-1 if winner is None else winner for winner in code.decide(row)[1])
"#;
    let calls = each(calls, |at, rows, decides| format!("run('s{at}', {rows}, {})", u8::from(decides)));
    format!("{before}{calls}pathlib.Path('outputs').write_bytes(out.tobytes())\n")
}

pub fn javascript(calls: &[Call]) -> String {
    let before = r#"
import fs from "node:fs";
const given = Array.from(new Float64Array(new Uint8Array(fs.readFileSync("inputs")).buffer)).reverse(), out = [];
function run(code, rows, decides) {
  while (rows--) {
    const row = Array.from({ length: code.INPUTS }, () => given.pop());
    out.push(...code.evaluate(row), ...(decides ? code.decide(row).winners : []));
  }
}
"#;
    let calls = each(calls, |at, rows, decides| format!("run(await import('./s{at}.js'), {rows}, {decides});"));
    format!("{before}{calls}fs.writeFileSync('outputs', new Float64Array(out));\n")
}

pub fn gdscript(calls: &[Call]) -> String {
    let before = r#"
extends SceneTree
var source = File.new()
var sink = File.new()
func run(code, rows, decides):
    for _row in range(rows):
        var row = []
        for _input in range(code.INPUTS):
            row.append(source.get_double())
        for value in code.evaluate(row) + (code.decide(row).winners if decides else []):
            sink.store_double(value)
func _init():
    source.open("res://inputs", File.READ)
    sink.open("res://outputs", File.WRITE)
"#;
    let calls = each(calls, |at, rows, decides| format!("    run(load('res://s{at}.gd'), {rows}, {decides})"));
    format!("{before}{calls}    sink.close()\n    quit()\n")
}
