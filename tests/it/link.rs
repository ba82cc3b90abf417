//! `fuzzyforge serve`, as clients meet it. Each test starts a server of its own.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cli::{Folder, noise};
use crate::support::{assert_mentions, fan, with};

/// Only a test that is failing waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    process: Child,
    pub port: u16,
}

pub struct Client(BufReader<TcpStream>);

impl Server {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("serve {arguments} --port 0"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { process, port: line.strip_prefix("listening on 127.0.0.1:").unwrap().parse().unwrap() }
    }

    pub fn connect(&self) -> Client {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Client(BufReader::new(stream))
    }

    /// Reads stderr up to a line with these words, and gives all of that.
    pub fn wait_for(&mut self, words: &str) -> String {
        let (stderr, mut said) = (self.process.stderr.as_mut().unwrap(), Vec::new());
        while !(said.ends_with(b"\n") && String::from_utf8_lossy(&said).contains(words)) {
            let mut byte = [0];
            stderr.read_exact(&mut byte).unwrap();
            said.extend(byte);
        }
        String::from_utf8(said).unwrap()
    }

    fn still_answers(&self) {
        assert_eq!(self.connect().fan(2.0), 20.0);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Client {
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    pub fn read(&mut self) -> Value {
        serde_json::from_str(&self.0.by_ref().lines().next().unwrap().unwrap()).unwrap()
    }

    pub fn ask(&mut self, request: impl std::fmt::Display) -> Value {
        self.send(format!("{request}\n"));
        self.read()
    }

    fn fan(&mut self, heat: f64) -> f64 {
        self.ask(json!({ "system": "fan", "inputs": { "Heat": heat } }))["outputs"]["Fan"].as_f64().unwrap()
    }

    fn is_closed_without_a_word(&mut self) -> bool {
        self.0.read(&mut [0]).map_or_else(|error| error.kind() == ErrorKind::ConnectionReset, |count| count == 0)
    }
}

/// `fan` with a decision between its output and another. No rule fires at a heat of 0.
pub fn deciding() -> Value {
    let other = with(fan()["Outputs"][0].clone(), "/Name", "Vent");
    let rules =
        ["IF Heat IS High THEN Fan IS Full", "IF Heat IS High AND Heat IS Low THEN Fan IS Off AND Vent IS Full"];
    let preset = with(with(fan(), "/Outputs", json!([fan()["Outputs"][0], other])), "/Rules", rules.as_slice());
    let editor = json!({
        "Variables": [{ "Name": "Vent", "Label": "Open \"it\" \\ é" }],
        "Decisions": [{ "Name": "Action", "Outputs": ["Fan", "Vent"] }]
    });
    with(preset, "/Editor", editor)
}

#[test]
fn answers_come_in_order_however_the_lines_are_cut() {
    let server = Server::start(&Folder::new(), "fan.json");
    let mut client = server.connect();
    client.send("\u{feff}{\"inputs\": {\"heat\": 1}}\r\n{}\n{\"agent\": 7, \"time\": 1.5, \"inp");
    assert_eq!(client.read(), json!({ "outputs": { "Fan": 10.0 } }));
    assert!(client.read()["outputs"]["Fan"].is_number());
    client.send("uts\": {\"Heat\": 6}}");
    client.0.get_ref().shutdown(Shutdown::Write).unwrap();
    assert_eq!(client.read(), json!({ "outputs": { "Fan": 60.0 } }));
}

#[test]
fn a_wrong_request_gets_an_error_and_the_connection_stays() {
    let folder = Folder::new().with("noise.json", noise());
    let server = Server::start(&folder, "fan.json noise.json");
    let mut client = server.connect();
    for (request, words) in [
        ("{}", "say which system: fan or noise"),
        (r#"{"system": "../fan.json"}"#, "there is no system ../fan.json"),
        (r#"{"system": "fan", "inputs": {"Haet": 1}}"#, "fan has no input Haet; did you mean Heat?"),
        (r#"{"system": "fan", "input": {}}"#, "did you mean inputs?"),
        (r#"{"system": "fan", "inputs": [1]}"#, "inputs must be an object"),
        (r#"{"system": "fan", "inputs": {"Heat": "1"}}"#, "Heat must be a number"),
        (r#"{"system": "fan", "inputs": {"Heat": 1e999}}"#, "out of range"),
        (r#"{"system": "fan", "agent": []}"#, "agent must be"),
        (r#"{"system": "fan", "time": "now"}"#, "time must be a number"),
    ] {
        assert_mentions(client.ask(request)["error"].as_str().unwrap(), &[words]);
    }
    assert_eq!(client.fan(2.0), 20.0);
}

#[test]
fn an_input_that_is_left_out_or_out_of_range_gets_a_warning_whose_words_stay_the_same() {
    let server = Server::start(&Folder::new(), "fan.json");
    let mut client = server.connect();
    let mut warnings = |inputs: Value| client.ask(json!({ "inputs": inputs }))["warnings"].clone();
    assert_eq!(warnings(json!({})), json!(["fan's input Heat was not sent, so its default was used"]));
    let above = json!(["fan's input Heat was above its range, so the top of the range was used"]);
    assert_eq!([11, 5000].map(|heat| warnings(json!({ "Heat": heat }))), [above.clone(), above]);
    assert_mentions(warnings(json!({ "Heat": -1 }))[0].as_str().unwrap(), &["below its range"]);
    assert_eq!([0, 8].map(|heat| warnings(json!({ "heat": heat }))), [Value::Null, Value::Null]);
}

#[test]
fn winners_are_answered_and_recorded() {
    let folder = Folder::new().with("vent.json", deciding().to_string());
    let server = Server::start(&folder, "vent.json --record run.csv");
    let mut client = server.connect();
    let mut winner =
        |heat| client.ask(json!({ "agent": "=a,b", "time": heat, "inputs": { "Heat": heat } }))["decisions"].clone();
    assert_eq!(
        [0, 2, 8].map(&mut winner),
        [json!(null), json!("Open \"it\" \\ é"), json!("Fan")].map(|it| json!({ "Action": it }))
    );
    while folder.read("run.csv").lines().count() < 4 {
        thread::sleep(Duration::from_millis(10));
    }
    let table = folder.read("run.csv");
    assert_mentions(&table, &["system,agent,time,Heat,Fan,Vent,Action\n", "vent,\"'=a,b\",8,8,80,40,Fan\n"]);
    assert_eq!(folder.run("eval vent.json --csv run.csv").stdout.lines().count(), 4);
    folder.run("serve vent.json --port 0 --record vent.json").fails(2, &["is being served"]);
}

#[test]
fn an_http_request_or_other_text_closes_the_connection() {
    let mut server = Server::start(&Folder::new(), "fan.json");
    for text in ["POST / HTTP/1.1\r\nHost: localhost\r\n\r\n{}\n", "[1]\n{}\n", "\n{}\n", "{\"inputs\": \n{}}\n"] {
        let mut client = server.connect();
        client.send(text);
        assert!(client.is_closed_without_a_word(), "{text}");
    }
    server.wait_for("not a JSON object");
    server.still_answers();
}

#[test]
fn a_line_may_be_one_mebibyte_and_no_more() {
    let mut server = Server::start(&Folder::new(), "fan.json");
    let (mut client, padded) = (server.connect(), |length: usize| format!("{{{}}}", " ".repeat(length - 2)));
    assert!(client.ask(padded(1 << 20))["outputs"].is_object());
    // The server may close the connection before all of it is sent.
    let _ = client.0.get_mut().write_all(padded((1 << 20) + 9).as_bytes());
    assert!(client.is_closed_without_a_word());
    server.wait_for("longer than 1 MiB");
    server.still_answers();
}

#[test]
fn a_client_that_stalls_holds_up_no_other() {
    let server = Server::start(&Folder::new(), "fan.json");
    let (mut silent, mut deaf) = (server.connect(), server.connect());
    silent.send("{\"inputs\":");
    // It never reads, so once the buffers are full the server must stop reading too.
    deaf.0.get_ref().set_write_timeout(Some(Duration::from_millis(500))).unwrap();
    let requests = format!("{{\"{}\": 1}}\n", "x".repeat(30)).repeat(1000);
    assert!((0..20_000).any(|_| deaf.0.get_mut().write_all(requests.as_bytes()).is_err()));
    server.still_answers();
    assert_eq!(silent.ask("{\"Heat\": 3}}")["outputs"]["Fan"], 30.0);
}

#[test]
fn a_flood_is_answered_whole_while_others_go_on() {
    const COUNT: usize = 50_000;
    let server = Server::start(&Folder::new(), "fan.json");
    let mut flood = server.connect();
    let mut sender = flood.0.get_ref().try_clone().unwrap();
    let lines: String = (0..COUNT).map(|at| format!("{{\"inputs\":{{\"Heat\":{}}}}}\n", at % 8)).collect();
    let sending = thread::spawn(move || sender.write_all(lines.as_bytes()).unwrap());
    for at in 0..COUNT {
        assert_eq!(flood.read()["outputs"]["Fan"], (at % 8 * 10) as f64);
        if at % 10_000 == 0 {
            server.still_answers();
        }
    }
    sending.join().unwrap();
}

#[test]
fn there_may_be_64_clients_and_one_that_vanishes_frees_its_place() {
    let server = Server::start(&Folder::new(), "fan.json");
    let mut clients: Vec<Client> = (0..64).map(|_| server.connect()).collect();
    clients.iter_mut().for_each(|client| assert_eq!(client.fan(1.0), 10.0));
    assert_mentions(server.connect().read()["error"].as_str().unwrap(), &["64 connections"]);
    // It leaves an answer unread and a line unfinished.
    clients.pop().unwrap().send("{}\n{\"inputs\"");
    let is_admitted = |_| {
        thread::sleep(Duration::from_millis(20));
        let (mut client, mut line) = (server.connect(), String::new());
        let asked = client.0.get_mut().write_all(b"{}\n").and_then(|()| client.0.read_line(&mut line));
        asked.is_ok() && line.contains("outputs")
    };
    assert!((0..3000).any(is_admitted));
}

#[test]
fn a_port_in_use_and_a_bad_file_are_refused_at_the_start() {
    let folder =
        Folder::new().with("faulty.json", with(fan(), "/Rules/0", "IF Heat IS Lwo THEN Fan IS Off").to_string());
    let server = Server::start(&folder, "fan.json");
    folder
        .run(&format!("serve fan.json --port {}", server.port))
        .fails(1, &[&server.port.to_string(), "in use", "--port"]);
    folder.run("serve faulty.json --port 0").fails(1, &["faulty.json", "Lwo"]);
    folder.run("serve fan.json ./fan.json --port 0").fails(2, &["both be called fan"]);
}

#[test]
fn a_changed_member_is_loaded_again_and_a_broken_one_is_not() {
    let folder =
        Folder::new().with("noise.json", noise()).with("all.json", r#"{ "Systems": ["fan.json", "noise.json"] }"#);
    let mut server = Server::start(&folder, "all.json");
    let mut client = server.connect();
    let mut fan_now = || client.ask(json!({ "inputs": { "Heat": 8 } }))["outputs"]["Fan"].clone();
    let folder = folder.with("fan.json", "{ broken");
    assert_mentions(&server.wait_for("last sound version"), &["fan.json"]);
    assert_eq!(fan_now(), 80.0);
    let _folder = folder.with("fan.json", with(fan(), "/Outputs/0/Sets/1/Function/Value", 70).to_string());
    server.wait_for("loaded all.json again");
    assert_eq!(fan_now(), 70.0);
}
