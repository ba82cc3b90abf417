//! The link's answers for designs that remember, and for their yes/no and category inputs.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cli::Folder;
use crate::link::{Client, Server, deciding};
use crate::support::{assert_mentions, fan, in_repository, with};

/// `fan` in a controller whose `Total` grows by `gain * 10 * Power / Load` each second.
pub fn accumulating(gain: f64) -> Value {
    let controller = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Power" }, { "Name": "Load" }],
        "Parameters": { "Gain": gain },
        "Signals": { "Heat": "Power", "Total": "previous(Total, 0) + Gain * Fan * dt / Load" },
        "Outputs": ["Total"]
    });
    with(with(fan(), "/SchemaVersion", 104), "/Controller", controller)
}

pub fn orc() -> Value {
    serde_json::from_slice(&std::fs::read(in_repository("examples/link/Orc.json")).unwrap()).unwrap()
}

fn serving(preset: &Value, options: &str) -> (Folder, Server) {
    let folder = Folder::new().with("it.json", preset.to_string());
    let server = Server::start(&folder, format!("it.json {options}").trim_end());
    (folder, server)
}

/// The recording, once it has so many rows.
fn recorded(folder: &Folder, rows: usize) -> String {
    while folder.read("run.csv").matches('\n').count() <= rows {
        thread::sleep(Duration::from_millis(10));
    }
    folder.read("run.csv")
}

impl Client {
    fn loaded(&mut self, agent: &str, time: f64, load: Value) -> Value {
        self.ask(json!({ "agent": agent, "time": time, "inputs": { "Power": 1, "Load": load } }))
    }

    fn total(&mut self, agent: &str, time: f64) -> f64 {
        let answer = self.loaded(agent, time, json!(1));
        answer["outputs"]["Total"].as_f64().unwrap_or_else(|| panic!("{answer}"))
    }

    /// The answer for an orc near the knight.
    fn orc(&mut self, time: f64, health: f64, knight: Value) -> Value {
        self.ask(json!({ "time": time, "inputs": { "Health": health, "Distance": 5, "Knight": knight } }))
    }
}

#[test]
fn each_agent_has_a_state_on_any_connection_until_its_time_goes_back() {
    let (folder, server) = serving(&accumulating(1.0), "--record run.csv");
    let mut client = server.connect();
    assert_eq!([100.0, 102.0].map(|time| client.total("a", time)), [5.0, 25.0]);
    assert_eq!(client.total("b", 102.0), 5.0);
    assert_eq!(server.connect().total("a", 103.0), 35.0);
    assert_eq!([1.0, 2.0].map(|time| client.total("a", time)), [5.0, 15.0]);
    assert_eq!(client.total("b", 104.0), 25.0);
    assert_mentions(&recorded(&folder, 7), &["system,agent,time,Power,Load,Total\nit,a,100,1,1,5\nit,a,102,1,1,25\n"]);
}

#[test]
fn a_refused_request_spoils_neither_the_state_nor_its_time() {
    let (_folder, server) = serving(&accumulating(1.0), "");
    let mut client = server.connect();
    assert_eq!(client.total("a", 10.0), 5.0);
    for (time, load, words) in [
        (10.0, json!(1), "dt must be above 0"),
        (11.0, json!(0), "the signal Total runs away"),
        (3.0, json!(0), "the signal Total runs away"),
        (11.5, json!(null), "Load must be a number"),
    ] {
        assert_mentions(client.loaded("a", time, load)["error"].as_str().unwrap(), &[words]);
    }
    assert_mentions(client.ask(json!({ "inputs": { "Heat": 1 } }))["error"].as_str().unwrap(), &["no input Heat"]);
    assert_eq!(client.total("a", 12.0), 25.0);
}

#[test]
fn requests_with_no_time_go_by_the_links_clock() {
    let (_folder, server) = serving(&accumulating(1.0), "");
    let mut client = server.connect();
    client.send("{\"inputs\": {\"Power\": 1, \"Load\": 1}}\n".repeat(3));
    let totals = [(); 3].map(|()| client.read()["outputs"]["Total"].as_f64().unwrap());
    assert!(totals[0] == 5.0 && totals[0] < totals[1] && totals[1] < totals[2], "{totals:?}");
}

#[test]
fn a_state_survives_an_edit_as_far_as_its_names_do() {
    let (folder, mut server) = serving(&accumulating(1.0), "");
    let mut client = server.connect();
    assert_eq!([0.0, 1.0].map(|time| client.total("a", time)), [5.0, 15.0]);
    let signals = json!({ "Heat": "previous(Power, 2)", "Total": "previous(Total, 0) + Gain * Fan * dt / Load" });
    let _folder = folder.with("it.json", with(accumulating(10.0), "/Controller/Signals", signals).to_string());
    server.wait_for("loaded it.json again");
    assert_eq!([2.0, 3.0].map(|time| client.total("a", time)), [215.0, 315.0]);
}

#[test]
fn an_output_is_held_and_a_design_with_no_memory_takes_any_time() {
    let sparse = with(fan(), "/Rules", json!(["IF Heat IS High THEN Fan IS Full"]));
    let held = with(with(sparse.clone(), "/SchemaVersion", 102), "/Outputs/0/HoldLastValue", true);
    for (preset, times, expected) in [(held, [0, 1], [80.0, 80.0]), (sparse, [1, 1], [80.0, 40.0])] {
        let (_folder, server) = serving(&preset, "");
        let mut client = server.connect();
        let fan = |at: usize| client.ask(json!({ "time": times[at], "inputs": { "Heat": ([8, 0][at]) } }));
        assert_eq!([0, 1].map(fan).map(|answer| answer["outputs"]["Fan"].clone()), expected.map(Value::from));
    }
}

#[test]
fn a_decision_keeps_its_least_time_its_cooldown_and_its_veto() {
    let (_folder, server) = serving(&orc(), "");
    let mut client = server.connect();
    for (time, health, knight, action) in [
        (0.0, 100.0, "Open", "Attack"),
        (0.5, 20.0, "Open", "Attack"),
        (1.0, 20.0, "Open", "Flee"),
        (3.5, 100.0, "Open", "Flee"),
        (4.0, 100.0, "Open", "Attack"),
        (4.1, 100.0, "Shielded", "Flee"),
    ] {
        assert_eq!(client.orc(time, health, json!(knight))["decisions"]["Action"], action, "at {time}");
    }
}

#[test]
fn a_category_is_taken_by_name_or_index_and_recorded_by_name() {
    let (folder, server) = serving(&with(orc(), "/Editor/Decisions/0/Cooldowns", json!({})), "--record run.csv");
    let (mut client, mut times) = (server.connect(), (0..).step_by(5).map(f64::from));
    let mut ask = |knight: Value| client.orc(times.next().unwrap(), 100.0, knight);
    let actions = [json!("sHIELDED"), json!(0), json!(1.0), json!("open")].map(&mut ask);
    assert_eq!(actions.map(|it| it["decisions"]["Action"].clone()), ["Flee", "Attack", "Flee", "Attack"]);
    for wrong in [json!("Asleep"), json!(0.6), json!(2), json!(-1), json!(true), json!(null), json!([0])] {
        assert_mentions(ask(wrong)["error"].as_str().unwrap(), &["Knight cannot be", "use Open or Shielded"]);
    }
    assert_mentions(&recorded(&folder, 4), &[",100,5,Shielded,", ",100,5,Open,"]);
    assert_eq!(folder.run("eval it.json --csv run.csv").stdout.lines().count(), 5);
}

#[test]
fn yes_and_no_are_taken_as_true_and_false_too() {
    let text = orc().to_string().replace("Shielded", "Yes").replace("Open", "No").replace("Category", "YesNo");
    let (_folder, server) = serving(&serde_json::from_str(&text).unwrap(), "");
    let mut client = server.connect();
    // Each time is before the last, so each request stands alone.
    let values = [json!(true), json!(false), json!("YES"), json!("false"), json!(1)].into_iter().zip((0..5).rev());
    let actions = values.map(|(knight, time)| client.orc(time.into(), 100.0, knight)["decisions"]["Action"].clone());
    assert_eq!(actions.collect::<Vec<_>>(), ["Flee", "Attack", "Flee", "Attack", "Flee"]);
}

#[test]
fn a_winner_that_has_a_label_is_also_named_even_if_a_controller_leaves_its_score_out() {
    let controller = json!({ "Step": 1, "Signals": { "Noise": "2 * Fan" }, "Outputs": ["Noise"] });
    let (_folder, server) = serving(&with(with(deciding(), "/SchemaVersion", 104), "/Controller", controller), "");
    let answer = server.connect().ask(json!({ "inputs": { "Heat": 2 } }));
    assert_eq!(answer["outputs"].as_object().unwrap().keys().collect::<Vec<_>>(), ["Noise"]);
    assert_eq!([&answer["decisions"]["Action"], &answer["winners"]["Action"]], ["Open \"it\" \\ é", "Vent"]);
}
