use serde_json::Value;

use super::{Folder, Run};
use crate::support::{assert_mentions, in_repository};

pub fn preset(name: &str) -> String {
    std::fs::read_to_string(in_repository(&format!("presets/{name}.json"))).unwrap()
}

#[test]
fn json_has_a_line_for_each_seed_with_the_promised_keys() {
    let turret = "seed score kills breaches shots hit_rate first_shot_s max_aim_error_at_shot \
        mean_authorization_at_shot mean_shot_distance peak_heat jams";
    let swarm = "seed score median_life caught dweebs steps death_spots worst_ten_share killing_steps \
        single_kill_share massacres straightness bully_positions on_voronoi corner_watch on_diagonal crossings decoy \
        playing_dead alignment";
    let arena = "seed score won damage_dealt survivors duration switches_per_minute timed_out shares";
    let folder = Folder::new();
    for (call, keys) in [
        ("sim turret --set drones=3", turret),
        ("sim swarm --set steps=20", swarm),
        ("sim arena --set time_limit=1", arena),
    ] {
        let run = folder.run(&format!("{call} --seed 7 --runs 34 --json"));
        let lines: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(lines.iter().map(|line| line["seed"].as_u64().unwrap()).eq(7..41), "{run:?}");
        assert!(lines[0].as_object().unwrap().keys().eq(keys.split(' ')), "{}", lines[0]);
        assert_eq!(folder.run(&format!("{call} --seed 40 --json")).json(), lines[33]);
    }
}

#[test]
fn a_measure_with_no_meaning_is_null_or_a_dash() {
    let folder = Folder::new();
    let json = folder.run("sim turret --set gate=1 --set drones=2 --json").json();
    assert!(json["hit_rate"].is_null() && json["breaches"].as_u64() == Some(2), "{json}");
    let table = folder.run("sim turret --set gate=1 --set drones=2 --runs 2").stdout;
    let table = table.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(&table, &["2 runs, seeds 1 to 2", "mean least most", "Breaches 2.0 2 2", "Hit rate - - -"]);
}

#[test]
fn a_system_replaces_the_one_with_the_same_outputs() {
    let stock = preset("turret/FireControl");
    let folder = Folder::new()
        .with("never.json", stock.replace("IS Authorize", "IS Inhibit"))
        .with("misnamed.json", stock.replace("WeaponHeat", "Warmth"))
        .with("broken.json", stock.replace("IS Hot", "IS Molten"))
        .with("dweeb.json", preset("swarm/Dweeb"));
    assert_eq!(folder.run("sim turret --system never.json --set drones=5 --json").json()["shots"], 0);
    folder.run("sim turret --system never.json --system never.json").fails(2, &["same outputs"]);
    folder.run("sim turret --system misnamed.json").fails(1, &["misnamed.json", "Warmth", "WeaponHeat"]);
    folder.run("sim turret --system broken.json").fails(1, &["broken.json", "Molten"]);
    folder.run("sim turret --system fan.json").fails(1, &["fan.json", "FireAuthorization"]);
    folder.run("sim turret --system absent.json").fails(1, &["absent.json"]);
    folder.run("sim swarm --scenario drunk --set steps=1 --system dweeb.json").fails(0, &["brain=fuzzy"]);
}

#[test]
fn a_wrong_call_says_what_would_do() {
    let folder = Folder::new();
    folder.run("sim swarm --scenario masacre").fails(2, &["masacre", "massacre", "possum"]);
    folder.run("sim turret --set gat=0.5").fails(2, &["gat", "gate"]);
    folder.run("sim turret --set gate").fails(2, &["KEY=VALUE"]);
    folder.run("sim turret --set gate=2").fails(2, &["gate", "0 to 1"]);
    folder.run("sim swarm --set dweebs=1000001").fails(2, &["dweebs", "whole number from 0"]);
    folder.run("sim swarm --set bullies=10001").fails(2, &["bullies", "whole number from 0"]);
    folder.run("sim swarm --set bullies=2.5").fails(2, &["bullies", "whole number"]);
    folder.run("sim swarm --set brain=big").fails(2, &["flee or fuzzy"]);
    folder.run("sim swarm --runs 0").fails(2, &["--runs"]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let folder = Folder::new();
    let call = "sim swarm --scenario mob --set steps=60 --runs 3 --json";
    let [one, five] = ["1", "5"].map(|threads| Run::of(folder.command(call).env("RAYON_NUM_THREADS", threads)));
    assert_eq!(one.stdout.lines().count(), 3);
    five.prints(&one.stdout);
}
