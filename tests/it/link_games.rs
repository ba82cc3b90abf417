//! Games with named fields and a memory, in each client's language: the example, and one whose editor leaves.
//!
//! They need the tools that `.ci/languages` installs.

use std::process::Command;

use serde_json::{Value, json};

use crate::cli::{Folder, Run};
use crate::generated_programs::{GODOT_PROJECT, build, godot, tool};
use crate::link::Server;
use crate::link_clients::patient_client;
use crate::link_memory::orc;
use crate::support::{in_repository, with};

struct Language {
    /// The files of the client, of the exported code, of the example game, and of the program that is run.
    files: [&'static str; 4],
    /// The example's wait between frames.
    sleep: &'static str,
    /// Where the client looks whether it has connected, and that with a wait, so that the editor gets every frame.
    connecting: [&'static str; 2],
    /// Where the client is switched on, and that switched off.
    enabling: [&'static str; 2],
    /// A game for [`wounded`], which prints its wounds and action at each of [`HANDOVER_TIMES`]. It stops asking the
    /// editor after the second.
    handover: &'static str,
    command: fn(&Folder) -> Command,
}

const HANDOVER_TIMES: &str = "10, 12, 13, 13, 14, 1";

const PYTHON: Language = Language {
    files: ["fuzzy_link.py", "orc.py", "game.py", "main.py"],
    sleep: "time.sleep(STEP)",
    connecting: ["selector.select(0)", "selector.select(20)"],
    enabling: ["enabled = True", "enabled = False"],
    handover: r#"
import orc
from fuzzy_link import FuzzyLink
link = FuzzyLink("Orc", orc)
for at, time in enumerate([TIMES]):
    link.enabled = at < 2
    it = link.update(orc.Inputs(hits=1, distance=5, knight=orc.KNIGHT_IS_SHIELDED), "a", time)
    print("got", f"{it.wounds:g} {orc.OUTPUT_LABELS[it.action]}" if it.is_valid else f"refused {it.action is None}")
"#,
    command: |folder| tool(folder, "python3 main.py 60"),
};

const CSHARP: Language = Language {
    files: ["FuzzyLink.cs", "Orc.cs", "Game.cs", "Game.cs"],
    sleep: "Thread.Sleep((int)(Step * 1000))",
    connecting: ["connecting.IsCompleted", "connecting.AsyncWaitHandle.WaitOne()"],
    enabling: ["Enabled = true", "Enabled = false"],
    handover: r#"
static class Game {
    static void Main() {
        var link = new FuzzyLink<Orc.Inputs, Orc.Outputs>("Orc");
        int at = 0;
        foreach (int time in new[] { TIMES }) {
            link.Enabled = at++ < 2;
            var it = link.Update(new Orc.Inputs(Hits: 1, Distance: 5, Knight: Orc.KnightChoice.Shielded), "a", time);
            System.Console.WriteLine(it.IsValid ? $"got {it.Wounds} {Orc.OutputLabels[it.Action]}" : $"got refused {it.Action < 0}");
        }
    }
}
"#,
    command: |folder| {
        build(folder, "mcs -langversion:7 -warn:4 -warnaserror Game.cs Orc.cs FuzzyLink.cs");
        tool(folder, "mono Game.exe 60")
    },
};

const GDSCRIPT: Language = Language {
    files: ["fuzzy_link.gd", "orc.gd", "game.gd", "main.gd"],
    sleep: "OS.delay_msec(int(STEP * 1000.0))",
    connecting: [
        "\treturn is_live()\n",
        "\twhile _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:\n\t\tOS.delay_msec(1)\n\treturn is_live()\n",
    ],
    enabling: ["OS.is_debug_build()", "false"],
    handover: r#"
extends SceneTree
const Orc = preload("res://orc.gd")
func _init():
    var link = preload("res://fuzzy_link.gd").new("Orc", Orc)
    var times = [TIMES]
    for at in range(times.size()):
        link.enabled = at < 2
        var it = link.update({hits = 1, distance = 5, knight = Orc.KNIGHT_IS_SHIELDED}, "a", times[at])
        print("got ", str(it.wounds, " ", Orc.OUTPUT_LABELS[it.action]) if it.is_valid else str("refused ", it.action < 0))
    quit()
"#,
    command: |folder| {
        let mut command = godot(folder);
        command.env("DURATION", "60");
        command
    },
};

fn replaced(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "{old}");
    text.replace(old, new)
}

impl Language {
    /// Runs a game with the code of `exported`, and with an editor that has `served`, if any. Gives its output.
    fn run(&self, game: &str, exported: &Value, served: Option<&Value>) -> String {
        let [client, code, _, main] = self.files;
        let folder = Folder::new().with("exported.json", exported.to_string()).with("project.godot", GODOT_PROJECT);
        assert_eq!(folder.run(&format!("convert exported.json {code}")).status, 0);
        let folder = folder.with("Orc.json", served.unwrap_or(exported).to_string());
        let server = Server::start(&folder, "Orc.json");
        let source = patient_client(client).replace("7455", &server.port.to_string());
        let [old, new] = if served.is_some() { self.connecting } else { self.enabling };
        let folder = folder.with(client, replaced(&source, old, new)).with(main, game);
        let run = Run::of(&mut (self.command)(&folder));
        assert!(run.status == 0 && !(run.stdout.clone() + &run.stderr).contains("Debugger Break"), "{run:?}");
        run.stdout
    }

    /// Each choice that an orc makes in a minute of the example game. All must come from the editor, if there is one.
    fn choices(&self, exported: &Value, served: Option<&Value>) -> Vec<String> {
        let game = std::fs::read_to_string(in_repository(&format!("examples/link/{}", self.files[2]))).unwrap();
        let hurried = replaced(&game, self.sleep, &self.sleep.replace("STEP", "0").replace("Step", "0"));
        let (output, source) = (self.run(&hurried, exported, served), if served.is_some() { "editor" } else { "code" });
        let lines = output.lines().filter(|line| line.contains(" chooses "));
        lines.map(|line| line.strip_prefix(source).unwrap_or_else(|| panic!("{line}")).to_owned()).collect()
    }
}

/// The orc with its veto, and no margin, least time or cooldown.
fn forgetful() -> Value {
    let mut preset = orc();
    preset["Editor"]["Decisions"][0]
        .as_object_mut()
        .unwrap()
        .retain(|key, _| ["Name", "Outputs", "Vetoes"].contains(&&**key));
    preset
}

/// The orc in a controller that adds up its hits, and leaves the scores out.
fn wounded(gain: f64) -> Value {
    let controller = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Hits" }],
        "Parameters": { "Gain": gain },
        "Signals": { "Wounds": "previous(Wounds, 0) + Gain * Hits * dt", "Health": "100 - Wounds" },
        "Outputs": ["Wounds"]
    });
    with(with(orc(), "/SchemaVersion", 104), "/Controller", controller)
}

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn the_example_game_makes_the_same_choices_over_the_link_and_from_its_code_in_each_language() {
    for language in [PYTHON, CSHARP, GDSCRIPT] {
        let expected = language.choices(&orc(), None);
        assert!(["Attack", "Flee", "Rest"].iter().all(|action| expected.iter().any(|line| line.ends_with(action))));
        // The exported code would choose otherwise, so these choices can only be the editor's.
        assert_eq!(language.choices(&forgetful(), Some(&orc())), expected, "{}", language.files[0]);
    }
}

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn the_example_game_dithers_only_without_its_decisions_memory() {
    // The switches of all three orcs, and how many of those ended an action that had lasted under half a second.
    let switches = |preset: &Value| {
        let (choices, mut gaps) = (PYTHON.choices(preset, None), Vec::new());
        for name in ["orc-1", "orc-2", "orc-3"] {
            let own = choices.iter().filter(|line| line.contains(name));
            let frames: Vec<u32> = own.map(|line| line.split([' ', ':']).nth(3).unwrap().parse().unwrap()).collect();
            gaps.extend(frames.windows(2).map(|pair| pair[1] - pair[0]));
        }
        (gaps.len(), gaps.iter().filter(|&&frames| frames < 30).count())
    };
    let (kept, dithering) = (switches(&orc()), switches(&forgetful()));
    println!("switches, and hasty ones: {kept:?} with the memory, {dithering:?} without");
    assert!(kept.1 == 0 && dithering.1 > 100 && dithering.0 > 3 * kept.0, "{kept:?} against {dithering:?}");
}

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn the_exported_code_takes_over_with_the_agents_memory() {
    // The editor has another gain, and the knight's values in another order.
    let edited = with(with(wounded(4.0), "/Inputs/2/Sets/0/Name", "Shielded"), "/Inputs/2/Sets/1/Name", "Open");
    for language in [PYTHON, CSHARP, GDSCRIPT] {
        let output = language.run(&language.handover.replace("TIMES", HANDOVER_TIMES), &wounded(2.0), Some(&edited));
        let got: Vec<&str> = output.lines().filter_map(|line| line.strip_prefix("got ")).collect();
        assert_eq!(got, ["2 Flee", "10 Flee", "7 Flee", "refused True", "9 Flee", "1 Flee"], "{}", language.files[0]);
    }
}
