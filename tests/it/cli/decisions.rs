//! Decisions in `eval` and `check`.

use serde_json::json;

use super::Folder;
use crate::support::assert_mentions;

const SAMPLE: &str = include_str!("../../samples/preset-2-editor.json");

fn folder() -> Folder {
    Folder::new().with("orc.json", SAMPLE)
}

#[test]
fn eval_gives_the_winner_by_its_label() {
    let folder = folder();
    folder.run("eval orc.json Health=20").prints("Attack = 0.25\nFlee = 0.75\nAction = Run, \"now\"\n");
    assert!(folder.run("eval orc.json Health=60 --explain").stdout.ends_with("Action = Attack  (by 0.5)\n"));
    assert_eq!(folder.run("eval orc.json Health=60 --json").json()["decisions"], json!({ "Action": "Attack" }));
    assert_eq!(folder.run("eval orc.json Health=95 --json").json()["decisions"], json!({ "Action": null }));
    assert_eq!(folder.run("eval fan.json --json").json().get("decisions"), None);
}

#[test]
fn a_table_gets_a_last_column_for_each_decision() {
    let folder = folder().with("rows.csv", "Id,Health\na,20\nb,\nc,95\nd,60\n");
    let expected = "Id,Health,Attack,Flee,Action\na,20,0.25,0.75,\"Run, \"\"now\"\"\"\nb,,nan,nan,\nc,95,0.5,0.5,\nd,60,0.75,0.25,Attack\n";
    assert_eq!(folder.run("eval orc.json --csv rows.csv").stdout, expected);
    let fuzzy = folder.run("eval orc.json --csv rows.csv --activations").stdout;
    assert!(
        fuzzy.lines().next().unwrap().ends_with("Flee (strongest),Action") && fuzzy.ends_with(",Attack\n"),
        "{fuzzy}"
    );
}

#[test]
fn check_tests_an_expected_winner_and_finds_an_action_that_never_wins() {
    assert_eq!(folder().run("check orc.json").status, 0);
    let fearless = SAMPLE.replace("IF Health IS Low THEN Flee IS Yes", "IF Health IS Low THEN Flee IS No");
    let run = Folder::new().with("orc.json", fearless).run("check orc.json");
    assert_eq!(run.status, 1);
    assert_mentions(
        &run.stdout,
        &["pin 1: Attack wins Action, and Flee should, at Health = 10", "Flee never wins Action"],
    );
}
