//! `sim arena` and `tune arena`.

use serde_json::{Value, json};

use super::Folder;
use super::sim::preset;
use crate::support::assert_mentions;

/// The soldier under names that mean nothing to the arena, with this preview.
fn drone(preview: Value) -> String {
    let mut json: Value =
        serde_json::from_str(&preset("arena/Soldier").replace("Ammo", "Juice").replace("Attack", "Zap")).unwrap();
    json["Editor"]["Preview"] = preview;
    json.to_string()
}

fn bound() -> Value {
    json!({ "World": "arena", "Bindings": { "Inputs": { "Juice": "Ammo" }, "Actions": { "Zap": "Attack" } } })
}

fn share_won(folder: &Folder, call: &str) -> f64 {
    let stdout = folder.run(&format!("sim arena {call} --json")).stdout;
    let won: Vec<f64> =
        stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["won"].as_f64().unwrap()).collect();
    won.iter().sum::<f64>() / won.len() as f64
}

#[test]
fn a_designs_own_bindings_hold_in_its_preview_and_in_any_scenario() {
    let folder = Folder::new().with("drone.json", drone(bound())).with("bare.json", drone(json!({ "World": "arena" })));
    for scenario in ["", " --scenario duel"] {
        let [own, stock] =
            [" --system drone.json", ""].map(|system| folder.run(&format!("sim arena{system}{scenario} --json")));
        assert_eq!(
            (&own.json()["damage_dealt"], &own.json()["shares"]["Zap"]),
            (&stock.json()["damage_dealt"], &stock.json()["shares"]["Attack"])
        );
        assert_eq!(own.stderr, "");
    }
    let bare = folder.run("sim arena --system bare.json --json");
    assert_mentions(&bare.stderr, &["warning: Juice is unbound", "Zap is unbound"]);
    assert_eq!(bare.json()["damage_dealt"], 0);
    assert_mentions(&folder.run("check bare.json").stdout, &["Juice is unbound"]);
    assert_mentions(
        &folder.run("sim arena --system drone.json --runs 3").stdout,
        &["Won", "Time in Zap", "Time in Take cover"],
    );
}

#[test]
fn a_wrong_call_says_what_would_do() {
    let folder = Folder::new()
        .with("drone.json", drone(json!({ "World": "arena", "Bindings": { "Actions": { "Zap": "Atack" } } })));
    folder.run("sim arena --system fan.json").fails(1, &["fan.json", "no decision"]);
    folder.run("tune arena --system fan.json --out o.json").fails(1, &["fan.json", "no decision"]);
    folder.run("sim arena --system drone.json").fails(1, &["drone.json", "Bindings.Actions.Zap", "Attack"]);
    folder.run("sim arena --set agents=501").fails(2, &["agents", "1 to 500"]);
    folder.run("tune arena --system drone.json --out o.json --wins 40").fails(2, &["--wins", "0% to 100%"]);
    folder.run("tune turret --system fan.json --out o.json --wins 40%").fails(2, &["--wins goes with `tune arena`"]);
}

#[test]
fn tuning_reaches_the_asked_share_of_wins_on_unseen_seeds() {
    let folder = Folder::new().with("drone.json", drone(bound()));
    assert!(share_won(&folder, "--system drone.json --runs 200") > 0.6);
    let run = folder.run("tune arena --system drone.json --out weak.json --wins 30%");
    assert_mentions(&run.stdout, &["Better. Fights won on 2000 unseen seeds", "(not near 30%) before"]);
    let won = share_won(&folder, "--system weak.json --runs 600 --seed 70000");
    assert!((won - 0.3).abs() < 0.06, "{won}");
}

#[test]
fn a_share_that_rests_on_stalemates_is_not_called_reached() {
    // Nobody can win so short a fight.
    let folder = Folder::new().with("drone.json", drone(bound()));
    assert_eq!(folder.run("sim arena --system drone.json --set time_limit=1 --json").json()["timed_out"], 1.0);
    let run = folder.run("tune arena --system drone.json --out o.json --wins 0% --set time_limit=1 --iterations 1");
    assert_mentions(&run.stdout, &["0% (100% ran out of time) after"]);
}

#[test]
fn a_share_that_is_out_of_reach_is_not_called_reached() {
    let mut preview = bound();
    preview["Tuning"] = json!({ "Wins": 0.5 });
    let folder = Folder::new().with("drone.json", drone(preview));
    let call =
        "tune arena --system drone.json --out o.json --set damage=0 --set time_limit=1 --particles 2 --iterations 1";
    assert_mentions(
        &folder.run(call).stdout,
        &["Found nothing better", "0% (not near 50%) after", "Search for longer", "unchanged"],
    );
}

#[test]
fn a_bully_that_is_given_runs_and_is_tuned_to_shorten_the_dweebs_lives() {
    let weak = preset("swarm/Bully").replace(r#""Value": 0.85"#, r#""Value": 0.6"#);
    let folder = Folder::new().with("bully.json", preset("swarm/Bully")).with("weak.json", weak);
    let life = |call: &str| {
        folder.run(&format!("sim swarm --set steps=600 {call} --json")).json()["median_life"].as_f64().unwrap()
    };
    assert!(2.0 * life("--system bully.json") < life("--system bully.json --set bully_brain=chase"));
    let run = folder.run("tune swarm --scenario fuzzy-bullies --set steps=400 --set dweebs=12 --set bully_speed=1.5 --system weak.json --out out.json --particles 16 --iterations 6");
    assert!(run.stdout.starts_with("Better. Median life"), "{run:?}");
    assert!(
        life("--scenario fuzzy-bullies --set bully_speed=1.5 --system out.json")
            < life("--scenario fuzzy-bullies --set bully_speed=1.5 --system weak.json")
    );
}
