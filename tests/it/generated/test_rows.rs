//! The test rows that come with generated code pass on a sound port, and fail on a spoilt one.

use std::fs;

use serde_json::{Value, json};

use super::random_designs;
use crate::cli::{Folder, Run};
use crate::export::structured_text::{as_c, checked_code, statement};
use crate::generated_programs::{
    C_FLAGS, GODOT_PROJECT, build, build_c, build_cpp, build_rust, godot, program, tool, tries_every_language,
};
use crate::support::{assert_mentions, fan, in_repository, with};

const MAIN_GD: &str = "extends SceneTree\nfunc _init():\n\tvar text: String = \"\"\n@\tprint(text)\n\tquit()\n";

fn stored(path: &str) -> Value {
    serde_json::from_slice(&fs::read(in_repository(path)).unwrap()).unwrap()
}

/// The fan with an integrator and limits around it, whose `Gain` is a number that appears once in its code.
fn controller() -> Value {
    let controller = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Setpoint" }, { "Name": "Measured" }],
        "Parameters": { "Gain": 0.0731 },
        "Signals": { "Heat": "5 + Gain * (Setpoint - Measured)", "Drive": "clamp(Fan + integral(Heat - 5), 0, 60)" },
        "Outputs": ["Drive"],
    });
    with(with(fan(), "/SchemaVersion", 104), "/Controller", controller)
}

fn convert(folder: &Folder, arguments: &str) {
    let run = folder.run(&format!("convert {arguments}"));
    assert_eq!(run.status, 0, "{run:?}");
}

/// The numbers in the table of test rows of a header.
fn rows(header: &str) -> Vec<Vec<f64>> {
    let lines = header.lines().skip_while(|line| !line.contains("_test_rows[")).skip(1).take_while(|it| *it != "};");
    let cell = |cell: &str| cell.trim_matches([' ', '{', '}', 'f']).parse().ok();
    lines.map(|line| line.split(',').filter_map(cell).collect()).collect()
}

/// A header whose self-test is that of a file of Structured Text, put into C line by line.
fn block_as_c(text: &str, stem: &str) -> String {
    let (block, test) = text.split_at(text.find("(* Runs the test rows").unwrap());
    let (code, test) = (checked_code(block), checked_code(test));
    let declared = code.split("FUNCTION_BLOCK").nth(1).unwrap().lines().filter_map(|it| it.trim().split_once(" : "));
    let mut test = test.replace("fb_Tested.time_Step", "dt").replace("fb_Tested.do_Reset", "state.is_fresh");
    for (prefix, array) in [("in_", "in"), ("out_", "out"), ("decision_", "state.winners")] {
        for (at, (name, _)) in declared.clone().filter(|(name, _)| name.starts_with(prefix)).enumerate() {
            for end in [' ', ')'] {
                test = test.replace(&format!("fb_Tested.{name}{end}"), &format!("{array}[{at}]{end}"));
            }
        }
    }
    let test = test.replace("fb_Tested.is_Valid", "(out[0] == out[0])");
    let (name, rest) = test.split_once("VAR CONSTANT").unwrap().1.split_once(" : ARRAY[0..").unwrap();
    let (width, rest) = rest.split_once(", 0..").unwrap().1.split_once("] OF LREAL := [").unwrap();
    let (cells, statements) = (rest.split_once("];").unwrap().0, test.rsplit_once("END_VAR").unwrap().1);
    let line = |line: &str| match line {
        "fb_Tested();" => format!("{stem}_update(&state, dt, in, out);\n"),
        _ => statement(line, "is_Passed", "return result;") + "\n",
    };
    let statements = statements.lines().map(str::trim).take_while(|it| *it != "END_FUNCTION_BLOCK").map(line);
    format!(
        "{}static int {stem}_self_test(void) {{\nstatic const double {name}[][{width} + 1] = {{{cells}}};\n\
         double in[64], out[64] = {{0}}, dt = 1; int result, di_row; {stem}_state state; {stem}_reset(&state);\n{}\
         return result;\n}}\n",
        as_c(block, stem),
        String::from_iter(statements),
    )
}

/// Builds the files `s0`, `s1` and so on that have an extension, and gives a 1 for each self-test that passes, or a 0.
fn verdicts(folder: &Folder, extension: &str, count: usize) -> String {
    let each = |line: &str| (0..count).map(|at| line.replace('@', &at.to_string())).collect::<String>();
    let write = |name: &str, text: String| fs::write(folder.path(name), text).unwrap();
    let (files, includes) = (each(&format!("s@.{extension} ")), each("#include \"s@.h\"\n"));
    let calls = each("printf(\"%d\", s@_self_test());");
    write("main.c", format!("#include <stdio.h>\n{includes}int main(void) {{ {calls} return 0; }}\n"));
    let mut driver = match extension {
        "h" => {
            build_cpp(folder);
            build_c(folder, "");
            program(folder)
        }
        "st" => {
            for stem in (0..count).map(|at| format!("s{at}")) {
                write(&format!("{stem}.h"), block_as_c(&folder.read(&format!("{stem}.st")), &stem));
            }
            build(folder, "cc -w main.c -lm -o program");
            program(folder)
        }
        "rs" => {
            let calls = each("print!(\"{}\", u8::from(s@::self_test()));");
            write("main.rs", format!("{}fn main() {{ {calls} }}", each("mod s@;\n")));
            build_rust(folder);
            program(folder)
        }
        "cs" => {
            let calls = each("System.Console.Write(S@.SelfTest() ? 1 : 0);");
            write("Main.cs", format!("class Program {{ static void Main() {{ {calls} }} }}"));
            build(folder, &format!("mcs -langversion:7 -warn:4 -warnaserror Main.cs {files}"));
            tool(folder, "mono Main.exe")
        }
        "py" => {
            write("main.py", each("import s@\nprint(int(s@.self_test()), end='')\n"));
            build(folder, &format!("ruff check --quiet --no-cache --select E9,F {files}"));
            build(folder, &format!("mypy --strict {files}"));
            tool(folder, "python3 -B -W error main.py")
        }
        "js" => {
            write("package.json", r#"{ "type": "module" }"#.into());
            write(
                "main.js",
                each("import * as s@ from './s@.js';\nprocess.stdout.write(s@.selfTest() ? '1' : '0');\n"),
            );
            tool(folder, "node main.js")
        }
        _ => {
            write("project.godot", GODOT_PROJECT.into());
            write("main.gd", MAIN_GD.replace('@', &each("\ttext += str(int(load(\"res://s@.gd\").self_test()))\n")));
            build(folder, &format!("gdparse {files}"));
            godot(folder)
        }
    };
    let run = Run::of(&mut driver);
    assert!(run.status == 0 && !run.stderr.contains("SCRIPT"), "{extension}: {run:?}");
    run.stdout.lines().rfind(|line| line.len() == count).unwrap_or_else(|| panic!("{extension}: {run:?}")).into()
}

#[test]
fn the_self_test_passes_in_each_language_until_a_number_is_changed() {
    let defined = |design: &random_designs::RandomDesign| !design.preset.to_string().contains("Undefined");
    let random = [random_designs::controllers(6), random_designs::decisions(4)].into_iter().flatten().filter(defined);
    let weighted = with(fan(), "/Outputs/0/Sets/1/Function/Value", 73.1);
    let designs = [controller(), weighted, controller(), stored("presets/starters/Guard.json")];
    let designs = Vec::from_iter(designs.into_iter().chain(random.map(|design| design.preset)));
    let folder = Folder::new();
    for extension in &["h", "rs", "st", "cs", "py", "js", "gd"][..if tries_every_language() { 7 } else { 3 }] {
        for (at, design) in designs.iter().enumerate() {
            fs::write(folder.path("design.json"), design.to_string()).unwrap();
            convert(&folder, &format!("design.json s{at}.{extension} --test-rows"));
        }
        for (at, [right, wrong]) in [["0.0731", "0.07311"], ["73.1", "73.11"]].into_iter().enumerate() {
            let name = format!("s{at}.{extension}");
            let code = folder.read(&name);
            assert!(code.contains(right), "{code}");
            fs::write(folder.path(&name), code.replace(right, wrong)).unwrap();
        }
        let expected = format!("00{}", "1".repeat(designs.len() - 2));
        assert_eq!(verdicts(&folder, extension, designs.len()), expected, "{extension}");
    }
    if tries_every_language() {
        build(&folder, "blark parse s2.st");
    }
}

#[test]
fn the_tolerance_suits_an_approximation_and_still_shows_a_fault() {
    let folder = Folder::new().with("loop.json", controller().to_string());
    let folder = folder.with("tipper.json", stored("presets/starters/Tipper.json").to_string());
    let options = ["loop.json --float", "loop.json --float", "loop.json --float --table 9", "tipper.json --table 5"];
    for (at, (file, options)) in options.iter().filter_map(|it| it.split_once(' ')).enumerate() {
        convert(&folder, &format!("{file} s{at}.h --test-rows {options}"));
    }
    fs::write(folder.path("s0.h"), folder.read("s0.h").replace("0.0731f", "0.0735f")).unwrap();
    assert_eq!(verdicts(&folder, "h", 4), "0111");
    build(&folder, &format!("cc -std=c99 {C_FLAGS} -O2 -ffast-math main.c -lm -o program"));
    Run::of(&mut program(&folder)).prints("0111");
}

#[test]
fn the_rows_come_from_the_preview_and_are_not_all_at_a_limit() {
    let preview = json!({
        "ScenarioVersion": 2,
        "World": "plant",
        "Plant": {
            "Step": 0.5,
            "Duration": 200,
            "TransferFunctions": { "Level": { "Input": "Drive", "Numerator": [9], "Denominator": [60, 1] } },
            "Signals": { "Setpoint": "321", "Measured": "Level" },
        },
    });
    let folder =
        Folder::new().with("loop.json", with(controller(), "/Editor", json!({ "Preview": preview })).to_string());
    convert(&folder, "loop.json loop.h --test-rows");
    let rows = rows(&folder.read("loop.h"));
    assert!(rows.len() == 36 && rows.iter().all(|row| row[1..3] == [0.5, 321.0]), "{rows:?}");
    assert_eq!(rows.iter().filter(|row| row[0] == 1.0).count(), 3);
    assert!(rows.iter().filter(|row| row[4] > 0.0 && row[4] < 60.0).count() > 24, "{rows:?}");
}

#[test]
fn test_rows_only_add_to_code() {
    let folder = Folder::new();
    convert(&folder, "fan.json fan.h");
    let plain = folder.read("fan.h");
    convert(&folder, "fan.json fan.h --test-rows");
    let tested = folder.read("fan.h");
    let mut lines = tested.lines();
    let code = plain.trim_end().rsplit_once('\n').unwrap().0;
    assert!(!plain.contains("test") && code.lines().all(|line| lines.any(|other| other == line)), "{tested}");
    assert_eq!(rows(&tested).len(), 16);
    assert_mentions(&tested, &["dt; Heat; expected Fan"]);
    folder.run("convert fan.json fan.fis --test-rows").fails(2, &["--test-rows needs code"]);
}
