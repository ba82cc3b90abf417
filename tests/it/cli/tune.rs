mod claims;
mod pins;
mod requirements;
mod robust;

use super::Folder;
use super::sim::preset;
use crate::support::assert_mentions;

fn folder() -> Folder {
    Folder::new().with("fire.json", preset("turret/FireControl")).with("dweeb.json", preset("swarm/Dweeb"))
}

#[test]
fn the_tuned_turret_scores_higher_on_other_seeds() {
    let folder = folder();
    let run = folder.run("tune turret --system fire.json --out new.json --particles 8 --iterations 6 --runs 1");
    assert_mentions(&run.stdout, &["Better. Score on 30 unseen seeds", "the tuned system to new.json"]);
    let total = |system: &str| -> f64 {
        let run = folder.run(&format!("sim turret --system {system} --runs 6 --json"));
        let score = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["score"].as_f64().unwrap();
        run.stdout.lines().map(score).sum()
    };
    assert!(total("new.json") > total("fire.json"));
    assert_eq!(folder.read("fire.json"), preset("turret/FireControl"));
}

#[test]
fn finding_nothing_better_is_said_and_changes_nothing() {
    let folder = folder();
    let run = folder.run("tune swarm --system dweeb.json --out new.json --set bullies=0 --set steps=2 --iterations 1");
    assert_eq!(run.status, 0);
    assert_mentions(&run.stdout, &["Found nothing better", "2 before, 2 after", "unchanged"]);
    assert_eq!(folder.read("new.json"), folder.read("dweeb.json").replace('\r', ""));
}

#[test]
fn what_cannot_work_is_refused_before_the_search() {
    let folder = folder().with("broken.json", preset("turret/FireControl").replace("IS Hot", "IS Molten"));
    for (call, status, part) in [
        ("--system fire.json --out new.fis", 2, ".json"),
        ("--system fire.json --out new.json --pattern decoy", 2, "tune swarm"),
        ("--system fire.json --out new.json --particles 1", 2, "--particles"),
        ("--system fire.json --out new.json --move nothing", 1, "nothing is free"),
        ("--system fire.json --out absent/new.json", 1, "absent"),
        ("--system dweeb.json --out new.json", 1, "no role"),
        ("--system broken.json --out new.json", 1, "Molten"),
    ] {
        let run = folder.run(&format!("tune turret {call}"));
        run.fails(status, &[part]);
        assert!(!run.stderr.contains("Tuning") && !folder.path("new.json").exists(), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_still_writes_a_sound_system() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = folder();
    let mut command =
        folder.command("tune turret --system fire.json --out new.json --set drones=5 --iterations 100000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    // The handler is in place before this is said.
    assert_mentions(&messages.next().unwrap(), &["Tuning"]);
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();

    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_mentions(&messages.collect::<String>(), &["Stopped early"]);
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &["unseen seeds", "new.json"]);
    assert_eq!(folder.run("check new.json").status, 0);
}
