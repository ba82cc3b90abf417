//! The three clients ask the link while it is there, and use the generated code when it is not.
//!
//! They need the tools that `.ci/languages` installs.

use std::process::Command;

use crate::cli::{Folder, Run};
use crate::generated_programs::{GODOT_PROJECT, build, convert, godot, tool};
use crate::link::{Server, deciding};
use crate::support::{in_repository, with};

// Each waits a little for the connection, and then prints the last of 500 answers and a refused one.
// The second and third of the 500 are out of range.
const PYTHON: &str = r#"
import brain, math, time
from fuzzy_link import FuzzyLink
link = FuzzyLink("system", brain, PORT)
for _ in range(100):
    if not link.is_live and link.evaluate([8]):
        time.sleep(0.01)
answer = link.ask([[8], [11], [12]] + [[8]] * 496 + [[2]], ["é\"\n"] * 500, 1.5)[499]
print("got", round(link.evaluate([8])[0]), answer.decisions["Action"], math.isnan(link.evaluate([math.nan])[0]))
"#;
const CSHARP: &str = r#"
using System.Linq;
static class Game {
    static void Main() {
        var link = new FuzzyLink("system", Brain.InputNames, Brain.OutputNames, Brain.DecisionNames, Brain.OutputLabels, Brain.Decide, PORT);
        double[] full = new double[2], refused = new double[2];
        for (int i = 0; i < 100 && !link.IsLive; i++) { link.Evaluate(new[] { 8.0 }, full); System.Threading.Thread.Sleep(10); }
        var rows = Enumerable.Range(0, 500);
        var winners = rows.Select(_ => new string[1]).ToArray();
        link.Ask(rows.Select(i => new[] { i == 1 || i == 2 ? 10.0 + i : i < 499 ? 8.0 : 2.0 }).ToArray(), rows.Select(_ => new double[2]).ToArray(), rows.Select(_ => "é\"\n").ToArray(), 1.5, winners);
        link.Evaluate(new[] { 8.0 }, full);
        link.Evaluate(new[] { double.NaN }, refused);
        System.Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        System.Console.WriteLine("got " + full[0] + " " + winners[499][0] + " " + double.IsNaN(refused[0]));
    }
}
"#;
const GDSCRIPT: &str = r#"
extends SceneTree
func _init():
    var link = preload("res://fuzzy_link.gd").new("system", preload("res://brain.gd"), PORT)
    var rows = []
    var agents = []
    for i in range(500):
        rows.append([10 + i if i in [1, 2] else (8 if i < 499 else 2)])
        agents.append("é\"\n")
        if i < 100 and not link.is_live() and link.evaluate([8]):
            OS.delay_msec(10)
    var answer = link.ask(rows, agents, 1.5)[499]
    print("got ", link.evaluate([8])[0], " ", answer.decisions.Action, " ", is_nan(link.evaluate([NAN])[0]))
    quit()
"#;

/// A client's source with a long timeout, since the machine that runs the tests may be too busy for a game's.
pub fn patient_client(file: &str) -> String {
    let source = std::fs::read_to_string(in_repository(&format!("assets/clients/{file}"))).unwrap();
    source.replace("TIMEOUT = 0.05", "TIMEOUT = 20").replace(" = 50\n", " = 20000\n").replace(" = 50;", " = 20000;")
}

/// Runs a game against a server whose design differs from the exported one, and then with no server.
fn plays(client: &str, [main, game]: [&str; 2], command: impl Fn(&Folder) -> Command) {
    let folder = Folder::new().with(client, patient_client(client)).with("project.godot", GODOT_PROJECT);
    convert(&folder, &deciding(), "brain");
    let edited =
        with(with(deciding(), "/Outputs/0/Sets/1/Function/Value", 70), "/Editor/Variables/0/Label", "Now \"é\"");
    let unsent = with(edited["Inputs"][0].clone(), "/Name", "Wind");
    let edited = with(edited.clone(), "/Inputs", serde_json::json!([edited["Inputs"][0], unsent]));
    let folder = folder.with("system.json", edited.to_string());
    let server = Server::start(&folder, "system.json");
    let folder = folder.with(main, game.replace("PORT", &server.port.to_string()));
    let says = |expected: &str, reports: usize| {
        let run = Run::of(command(&folder).env("LC_ALL", "C.UTF-8"));
        assert_eq!(run.stdout.lines().find(|line| line.starts_with("got ")), Some(expected), "{run:?}");
        for words in ["Heat was above its range", "Wind was not sent", "Heat must be a number"] {
            assert_eq!(run.stderr.matches(words).count(), reports, "{words}: {run:?}");
        }
    };
    says("got 70 Now \"é\" True", 1);
    drop(server);
    says("got 80 Open \"it\" \\ é True", 0);
}

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn python() {
    plays("fuzzy_link.py", ["main.py", PYTHON], |folder| tool(folder, "python3 -W error::SyntaxWarning main.py"));
}

/// Once its queue is full, a listener that accepts nobody leaves a connection pending, as Windows
/// does for two seconds with a port that nobody listens on.
const PYTHON_WITH_A_PENDING_CONNECTION: &str = r#"
import brain, faulthandler, fuzzy_link, socket
faulthandler.dump_traceback_later(20, exit=True)
fuzzy_link.TIMEOUT = 600
listener = socket.create_server(("127.0.0.1", 0), backlog=0)
queue = [socket.socket() for _ in range(8)]
for waiting in queue:
    waiting.setblocking(False)
    waiting.connect_ex(listener.getsockname())
link = fuzzy_link.FuzzyLink("system", brain, listener.getsockname()[1])
print([round(link.evaluate([8])[0]) for _ in range(3)], link.is_live)
"#;

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn python_does_not_wait_for_a_connection() {
    let client = std::fs::read_to_string(in_repository("assets/clients/fuzzy_link.py")).unwrap();
    let folder = Folder::new().with("fuzzy_link.py", client).with("main.py", PYTHON_WITH_A_PENDING_CONNECTION);
    convert(&folder, &deciding(), "brain");
    let run = Run::of(&mut tool(&folder, "python3 main.py"));
    assert_eq!(run.stdout.trim(), "[80, 80, 80] False", "{run:?}");
}

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn csharp() {
    plays("FuzzyLink.cs", ["Game.cs", CSHARP], |folder| {
        build(folder, "mcs -langversion:7 -warn:4 -warnaserror -codepage:utf8 Game.cs brain.cs FuzzyLink.cs");
        tool(folder, "mono Game.exe")
    });
}

#[test]
#[ignore = "needs the tools of .ci/languages"]
fn gdscript() {
    plays("fuzzy_link.gd", ["main.gd", GDSCRIPT], godot);
}
