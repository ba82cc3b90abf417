//! A caller of the named form is not changed by the order of the inputs, and is told of a missing or misspelt one.

use fuzzyforge::Chain;
use fuzzyforge::internal::export::{Target, export_chain};
use serde_json::{Value, json};

use super::random_designs::discrete;
use crate::cli::{Folder, Run};
use crate::generated_programs::{GODOT_PROJECT, convert, godot, tool, tries_every_language};
use crate::support::{fan, with};

/// A language's program, and how to run it.
struct Caller {
    target: Target,
    file: &'static str,
    /// A shell command that builds and runs the file. Godot has none.
    command: &'static str,
    /// A whole program, in which `@` stands for statements.
    frame: &'static str,
    /// Statements that print `Fan`, the winner, and 1 if an update with a `dt` of 0 is refused.
    calls: &'static str,
    /// The part of `calls` that gives `Heat`.
    heat: &'static str,
}

const CALLERS: [Caller; 6] = [
    Caller {
        target: Target::C,
        file: "main.c",
        command: "cc -std=c99 -Wall -Werror -Wno-unused main.c -lm -o program && ./program",
        frame: "#include <stdio.h>\n#include \"brain.h\"\nint main(void) {\n@\nreturn 0; }\n",
        calls: r#"brain_state state; brain_reset(&state); brain_inputs in = brain_unset_inputs();
            in.heat = 6; in.class_ = 1; in.weapon = BRAIN_WEAPON_IS_BOW; in.has_cover = 1;
            brain_outputs out = brain_update_named(&state, 0.1, &in);
            if (!out.is_valid || brain_eval_named(&in).fan != out.fan) return 1;
            printf("%g %d %d", out.fan, out.action == BRAIN_OUT_HIDE, !brain_update_named(&state, 0, &in).is_valid);"#,
        heat: "in.heat = 6;",
    },
    Caller {
        target: Target::Rust,
        file: "main.rs",
        command: "rustc -A unused --edition 2024 main.rs -o program && ./program",
        frame: "fn main() {\n@\n}\nmod brain;",
        calls: r#"let mut state = brain::State::default();
            let inputs = brain::Inputs { heat: 6.0, class: 1.0, weapon: brain::WeaponChoice::Bow, has_cover: true };
            let out = brain::update_named(&mut state, 0.1, &inputs).unwrap();
            assert_eq!(brain::eval_named(&inputs), Some(out));
            let is_refused = brain::update_named(&mut state, 0.0, &inputs).is_none();
            print!("{} {} {}", out.fan, u8::from(out.action == Some(brain::OUT_HIDE)), u8::from(is_refused));"#,
        heat: "heat: 6.0,",
    },
    Caller {
        target: Target::CSharp,
        file: "Main.cs",
        command: "mcs -langversion:7 -warn:0 Main.cs brain.cs && mono Main.exe",
        frame: "static class Driver { static void Main() {\n@\n} }",
        calls: r#"var state = new Brain.State();
            var inputs = new Brain.Inputs(Heat: 6, Class: 1, Weapon: Brain.WeaponChoice.Bow, HasCover: true);
            var result = Brain.Update(state, 0.1, inputs);
            if (Brain.Evaluate(inputs).Fan != result.Fan) throw new System.Exception();
            int refused = Brain.Update(state, 0, inputs).IsValid ? 0 : 1;
            System.Console.Write(result.Fan + " " + (result.Action == Brain.OutHide ? 1 : 0) + " " + refused);"#,
        heat: "Heat: 6,",
    },
    Caller {
        target: Target::Python,
        file: "main.py",
        command: "python3 -B main.py",
        frame: "import brain\n@\n",
        calls: "state = brain.State()
inputs = brain.Inputs(heat=6, class_=1, weapon=brain.WEAPON_IS_BOW, has_cover=True)
out = brain.update_named(state, 0.1, inputs)
assert brain.evaluate_named(inputs).fan == out.fan
print(int(out.fan), int(out.action == brain.OUT_HIDE), int(not brain.update_named(state, 0, inputs).is_valid))",
        heat: "heat=6,",
    },
    Caller {
        target: Target::JavaScript,
        file: "main.js",
        command: "node main.js",
        frame: "import * as brain from './brain.js';\n@\n",
        calls: "const state = new brain.State(), inputs = { heat: 6, class: 1, weapon: brain.WEAPON_IS_BOW, hasCover: true };
            const out = brain.updateNamed(state, 0.1, inputs);
            if (brain.evaluateNamed(inputs).fan !== out.fan) throw new Error();
            console.log(out.fan, +(out.action === brain.OUT_HIDE), +!brain.updateNamed(state, 0, inputs).isValid);",
        heat: "heat: 6,",
    },
    Caller {
        target: Target::GdScript,
        file: "main.gd",
        command: "",
        frame: "extends SceneTree\nconst Brain = preload(\"res://brain.gd\")\nfunc _init():\n@\n\tquit()\n",
        calls: "\tvar state = Brain.new_state()
\tvar inputs = {heat = 6, class_ = 1, weapon = Brain.WEAPON_IS_BOW, has_cover = true}
\tvar out = Brain.update_named(state, 0.1, inputs)
\tif out.is_valid and Brain.evaluate_named(inputs).fan == out.fan:
\t\tprints(out.fan, int(out.action == Brain.OUT_HIDE), int(not Brain.update_named(state, 0, inputs).is_valid))",
        heat: "heat = 6,",
    },
];

fn callers() -> &'static [Caller] {
    &CALLERS[..if tries_every_language() { CALLERS.len() } else { 2 }]
}

impl Caller {
    fn run(&self, folder: &Folder, statements: &str) -> Run {
        std::fs::write(folder.path(self.file), self.frame.replace('@', statements)).unwrap();
        if self.command.is_empty() {
            Run::of(&mut godot(folder))
        } else {
            Run::of(tool(folder, "sh -c").arg(self.command))
        }
    }
}

/// A system with each kind of input, of which one is named after a keyword.
pub fn archer() -> Value {
    let (heat, fan) = (&fan()["Inputs"][0], &fan()["Outputs"][0]);
    json!({
        "SchemaVersion": 102, "Settings": { "DefuzzificationMethod": "WeightedAverage" },
        "Inputs": [heat, with(heat.clone(), "/Name", "Class"), discrete("Weapon", &["Sword", "Bow"]), discrete("HasCover", &["No", "Yes"])],
        "Outputs": [fan, with(fan.clone(), "/Name", "Hide")],
        "Rules": [
            "IF Heat IS Low THEN Fan IS Off", "IF Heat IS High THEN Fan IS Full",
            "IF Weapon IS Bow AND HasCover IS Yes AND Class IS Low THEN Hide IS Full"
        ],
        "Editor": {
            "Variables": [{ "Name": "Weapon", "Kind": "Category" }, { "Name": "HasCover", "Kind": "YesNo" }],
            "Decisions": [{ "Name": "Action", "Outputs": ["Fan", "Hide"], "MinTime": 1 }]
        }
    })
}

fn exported(preset: &Value) -> Folder {
    // The game has a class of its own that is called `State`.
    let classes = r#"_global_script_classes=[{"base": "Reference", "class": "State", "language": "GDScript", "path": "res://own.gd"}]"#;
    let folder = Folder::new()
        .with("package.json", r#"{ "type": "module" }"#)
        .with("project.godot", GODOT_PROJECT.replacen('\n', &format!("\n{classes}\n"), 1))
        .with("own.gd", "class_name State\n");
    convert(&folder, preset, "brain");
    folder
}

#[test]
fn the_order_of_inputs_and_outputs_changes_no_caller() {
    let mut swapped = archer();
    ["Inputs", "Outputs"].iter().for_each(|side| swapped[side].as_array_mut().unwrap().reverse());
    for folder in [archer(), swapped].iter().map(exported) {
        for caller in callers() {
            let run = caller.run(&folder, caller.calls);
            assert!(run.stdout.lines().any(|line| line == "60 1 1"), "{}: {run:?}", caller.file);
        }
    }
}

#[test]
fn a_missing_or_misspelt_input_fails() {
    let folder = exported(&archer());
    for caller in callers() {
        for heat in [String::new(), caller.heat.replace("eat", "aet")] {
            let run = caller.run(&folder, &caller.calls.replace(caller.heat, &heat));
            assert!(run.status != 0 || run.stderr.contains("The inputs must be"), "{}: {run:?}", caller.file);
            assert!(!run.stdout.contains(" 1 1"), "{}: {run:?}", caller.file);
        }
    }
}

#[test]
fn inputs_whose_names_come_out_alike_keep_their_fields() {
    let fields = |names: [&str; 2]| {
        let inputs = ["Heat", names[0], names[1]].map(|name| with(fan()["Inputs"][0].clone(), "/Name", name));
        exported(&with(fan(), "/Inputs", inputs.as_slice())).read("brain.h")
    };
    for header in [fields(["aB", "a_b"]), fields(["a_b", "aB"])] {
        assert!(header.contains("// a_b, 0 to 8\n    double a_b_2;"), "{header}");
    }
}

#[test]
fn the_usage_text_runs() {
    for preset in [fan(), archer(), super::memory::accumulating()] {
        let folder = exported(&preset);
        let chain = Chain::load(folder.path("system.json")).unwrap();
        for caller in callers() {
            let usage = export_chain(&chain, "brain", caller.target.into()).unwrap().usage.unwrap();
            // The frame has the line that imports the code.
            let is_import =
                |line: &&str| ["#include", "mod ", "import ", "const Brain"].iter().any(|it| line.starts_with(it));
            let indent = if caller.target == Target::GdScript { "\t" } else { "" };
            let statements: String =
                usage.lines().filter(|it| !is_import(it)).map(|it| format!("{indent}{it}\n")).collect();
            // Godot warns of a variable that nothing reads.
            let run = caller.run(&folder, &statements.replace("var result", "var _result"));
            let complains = run.stderr.contains("SCRIPT") || run.stdout.contains("Debugger Break");
            assert!(run.status == 0 && !complains, "{usage}: {run:?}");
        }
    }
}

#[test]
#[ignore = "needs Node.js, which .ci/languages installs"]
fn javascript_stops_a_caller_who_passes_the_last_outputs() {
    let folder = exported(&with(archer(), "/Outputs/0/HoldLastValue", true));
    assert_eq!(folder.run("convert system.json brain.js").status, 0);
    CALLERS[4].run(&folder, "brain.decide([6, 1, 1, 1], [NaN, NaN]);").fails(1, &["call update"]);
}
