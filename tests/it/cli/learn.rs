//! `learn`.

mod agreement;
mod columns;
mod truth;

use fuzzyforge::{Defuzzifier, Engine, SNorm, SetShape, System, TNorm};
use rand::{RngExt, SeedableRng};

use super::{Folder, Run};
use crate::support::assert_mentions;

/// A table whose lines come from three random numbers between 0 and 1, and the row's index.
fn table(header: &str, rows: usize, seed: u64, line: impl Fn([f64; 3], usize) -> String) -> String {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    (0..rows).fold(format!("{header}\n"), |text, row| text + &line(random.random(), row) + "\n")
}

fn wave(rows: usize, seed: u64) -> String {
    table("A,B,Noise,Y", rows, seed, |[a, b, c], _| format!("{a},{b},{c},{}", (4.0 * a).sin() + b * b))
}

fn birds(rows: usize, seed: u64) -> String {
    table("Wing (mm),Beak,Kind of bird", rows, seed, |[a, b, _], row| {
        let (wing, beak, kind) = [(60.0, 9.0, "Blue tit"), (90.0, 9.0, "None"), (90.0, 15.0, "2nd, rare")][row % 3];
        format!("{},{},\"{kind}\"", wing + 20.0 * a, beak + 4.0 * b)
    })
}

/// Two rules, which part on `A`.
pub fn known() -> System {
    let mut system = System::new();
    system.set_defuzzifier(Defuzzifier::WeightedAverage);
    system.set_operators(TNorm::Product, SNorm::Maximum);
    system.add_input("A", 0.0..=10.0).unwrap();
    system.add_input("B", 100.0..=101.0).unwrap();
    system.add_output("Y", -20.0..=20.0).unwrap();
    for (set, centre, line) in [("Low", 2.0, [2.0, 3.0, -300.0]), ("High", 8.0, [-1.0, -4.0, 420.0])] {
        system.add_set("A", set, SetShape::gaussian(centre, 2.0)).unwrap();
        system.add_set("Y", set, SetShape::linear(&[("A", line[0]), ("B", line[1])], line[2])).unwrap();
        system.add_rule(&format!("IF A IS {set} THEN Y IS {set}")).unwrap();
    }
    system
}

pub fn rows_of(system: &System, rows: usize, seed: u64) -> String {
    let engine = Engine::new(system);
    table("A,B,Y", rows, seed, |[a, b, _], _| {
        format!("{},{},{}", 10.0 * a, 100.0 + b, engine.trace(&[10.0 * a, 100.0 + b]).unwrap().outputs()[0])
    })
}

/// The largest difference between two systems like [`known`], on a grid.
pub fn largest_gap(a: &System, b: &System) -> f64 {
    let (a, b) = (Engine::new(a), Engine::new(b));
    let points = (0..121).map(|index| [f64::from(index / 11), 100.0 + f64::from(index % 11) / 10.0]);
    points.map(|at| (a.trace(&at).unwrap().outputs()[0] - b.trace(&at).unwrap().outputs()[0]).abs()).fold(0.0, f64::max)
}

#[test]
fn a_known_system_is_recovered_from_its_own_rows() {
    let folder = Folder::new().with("t.csv", rows_of(&known(), 200, 1));
    assert_mentions(&folder.run("learn t.csv --output Y --out new.json").stdout, &["Learned 2 rules", "linear fit"]);
    let learned = System::load(folder.path("new.json")).unwrap();
    assert!(largest_gap(&learned, &known()) < 0.02, "{}", folder.read("new.json"));
    let rules = ["IF A IS Low THEN Y IS Formula1", "IF A IS High THEN Y IS Formula2"];
    assert_eq!(Vec::from_iter(learned.rule_texts()), rules);
}

#[test]
fn neither_the_check_table_nor_the_threads_change_the_system() {
    let wrong = table("A,B,Noise,Y", 40, 3, |[a, b, c], _| format!("{a},{b},{c},{}", 50.0 * c));
    let folder = Folder::new().with("t.csv", wave(100, 1)).with("same.csv", wave(50, 2)).with("wrong.csv", wrong);
    let learn = |more: &str, threads: &str| {
        let mut command = folder.command(&format!("learn t.csv --output y --out new.json --max-rules 4 --json{more}"));
        (Run::of(command.env("RAYON_NUM_THREADS", threads)).json(), folder.read("new.json"))
    };
    let (plain, same, wrong) = (learn("", "1"), learn(" --check same.csv", "3"), learn(" --check wrong.csv", "2"));
    assert!(plain.1 == same.1 && plain.1 == wrong.1 && plain.0["candidates"] == wrong.0["candidates"]);
    let figure = |report: &serde_json::Value, key: &str| report[key].as_f64().unwrap();
    assert!(figure(&same.0, "check") < figure(&same.0, "baseline") / 4.0 && figure(&wrong.0, "check") > 10.0);
    assert_eq!(plain.0["inputs"], serde_json::json!(["A", "B"]), "the useless input is dropped");
}

#[test]
fn classes_are_named_as_the_table_spelt_them() {
    let folder = Folder::new().with("t.csv", birds(60, 1)).with("new.csv", birds(30, 2));
    assert_mentions(&folder.run("learn t.csv --output kind_of_bird --out b.json").stdout, &["commonest class"]);
    assert_mentions(
        &folder.read("b.json"),
        &["As learned, fires for 20 of 60 rows, and is right for 100% of them", "Wing_mm IS Low"],
    );
    let results = folder.run("eval b.json --csv new.csv").stdout;
    let rows: Vec<_> = csv::Reader::from_reader(results.as_bytes()).records().map(Result::unwrap).collect();
    assert!(rows.len() == 30 && rows.iter().all(|row| row[2] == row[row.len() - 1]), "{results}");
}

#[test]
fn plain_rules_say_where_they_leave_gaps() {
    let diagonal = table("A,B,Y", 60, 1, |[a, b, _], _| format!("{a},{},{}", a + b / 20.0, a * a));
    let run = Folder::new().with("t.csv", diagonal).run("learn t.csv --output Y --out r.json --method rules --sets 5");
    assert_mentions(&run.stderr, &["r.json", "no rule"]);
    assert_eq!(run.status, 0);
}

#[test]
fn what_is_left_out_is_named_and_counted() {
    let messy = table("Row,Site,Probe,A,Y", 40, 1, |[a, ..], row| {
        format!("{},north,7,{},{}", row + 1, if row % 10 == 3 { "NA".into() } else { a.to_string() }, a * a)
    });
    let run = Folder::new().with("t.csv", messy).run("learn t.csv --output Y --out new.json --json");
    let notes = ["Row looks like an id", "Site is constant", "Probe is constant", "4 rows (the first on line 5)"];
    assert_mentions(&run.stderr, &notes);
    assert_eq!((run.json()["rows"].as_u64(), &run.json()["inputs"]), (Some(36), &serde_json::json!(["A"])));
}

#[test]
fn an_input_that_counts_is_used() {
    for heading in ["Temp", "Heat index", "HUMID"] {
        let counting =
            table(&format!("{heading},Noise,Y"), 40, 1, |[a, ..], row| format!("{},{a},{}", row + 1, row * row));
        let run =
            Folder::new().with("t.csv", counting).run("learn t.csv --output Y --out new.json --max-rules 3 --json");
        assert_eq!(run.json()["inputs"][0], heading.replace(' ', "_"), "{run:?}");
    }
}

#[test]
fn only_the_columns_that_are_learned_from_settle_the_decimal_mark() {
    let with = |other: fn(usize) -> String| {
        table("Far;Other;Y", 20, 1, |_, row| format!("{}.{};{};{}", 1 + row % 7, 100 + 37 * row, other(row), row * row))
    };
    let folder = Folder::new().with("dates.csv", with(|row| format!("{:02}.03", row + 1)));
    let folder = folder.with("versions.csv", with(|row| format!("1.{}", row % 4)));
    let learn = |call: &str| folder.run(&format!("learn {call} --output Y --out new.json --max-rules 2"));
    for call in ["dates.csv", "versions.csv --inputs Far"] {
        learn(call).fails(1, &["line 2", "\"1.100\" under Far may be 1.1", "--decimal"]);
    }
    assert_eq!(learn("versions.csv").status, 0);
    assert_mentions(&learn("dates.csv --decimal comma").stderr, &["Other is text"]);
    let learned: serde_json::Value = serde_json::from_str(&folder.read("new.json")).unwrap();
    assert!(learned["Inputs"][0]["Range"]["Max"].as_f64().unwrap() > 7000.0);
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_gives_the_same_system() {
    let clean = table("A,Y", 40, 1, |[a, ..], _| format!("{a:.4},{:.4}", a * a));
    let saved = format!("\u{feff}Trial 7\r\n\r\n{}", clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    let folder = Folder::new().with("a.csv", clean).with("b.csv", saved);
    ["a", "b"]
        .iter()
        .for_each(|it| assert_eq!(folder.run(&format!("learn {it}.csv --output Y --out {it}.json")).status, 0));
    assert_eq!(folder.read("a.json"), folder.read("b.json"));
}

#[test]
fn tables_and_options_that_cannot_work_are_refused() {
    let folder = Folder::new()
        .with("t.csv", wave(40, 1))
        .with("few.csv", wave(5, 1))
        .with("birds.csv", birds(30, 1))
        .with("bare.csv", wave(40, 1).replace("A,B,Noise,Y\n", ""))
        .with("slip.csv", wave(40, 1) + "0.5,O.7,0.1,1\n")
        .with("flat.csv", table("A,Y", 40, 1, |[a, ..], _| format!("{a},3")));
    for (call, status, parts) in [
        ("t.csv --output Y --method grid --sets 5", 1, &["125 rules", "40 rows", "clusters"][..]),
        ("t.csv --output Y --method clusters --sets 3", 2, &["--sets goes with"]),
        ("t.csv --output Y --method grid --max-conditions 2", 2, &["--max-conditions goes with"]),
        ("t.csv --output Y --sets 2,3", 1, &["2 numbers of sets", "A, B and Noise"]),
        ("t.csv --output Y --classes", 1, &["Y looks like an id"]),
        ("birds.csv --output KindOfBird --method formulas", 1, &["cannot conclude a class"]),
        ("t.csv --output Nois", 1, &["t.csv", "did you mean \"Noise\""]),
        ("t.csv --output Y --inputs A,Y", 1, &["Y is the output"]),
        ("few.csv --output Y", 1, &["5 complete rows", "at least 12"]),
        ("bare.csv --output Y", 1, &["no header"]),
        ("slip.csv --output Y", 1, &["line 42", "\"O.7\" under B", "correct the cell"]),
        ("flat.csv --output Y", 1, &["Y is constant"]),
        ("birds.csv --output KindOfBird --max-rules 2", 1, &["3 classes"]),
    ] {
        folder.run(&format!("learn {call} --out new.json")).fails(status, parts);
        assert!(!folder.path("new.json").exists(), "{call}");
    }
}

#[test]
fn a_learned_system_gives_the_same_results_as_a_fis_file() {
    let folder = Folder::new().with("t.csv", wave(100, 1));
    folder.run("learn t.csv --output Y --out new.json --max-rules 4 --method clusters");
    assert_eq!(folder.run("convert new.json new.fis").status, 0);
    let [own, exported] = ["new.json", "new.fis"].map(|file| Engine::new(&System::load(folder.path(file)).unwrap()));
    for at in [[0.1, 0.9], [0.5, 0.5], [0.8, 0.2]] {
        assert!((own.trace(&at).unwrap().outputs()[0] - exported.trace(&at).unwrap().outputs()[0]).abs() < 1e-9);
    }
}

#[test]
fn a_games_own_currency_is_a_unit_and_numbered_words_stay_classes() {
    let rows = table("Level,Price,Rare", 60, 1, |[a, ..], _| {
        let level = (40.0 * a).round();
        format!("{level},{} gold,{}", 30.0 + 10.0 * level, if level > 30.0 { "1 Yes" } else { "0 No" })
    });
    let folder = Folder::new().with("t.csv", rows);
    assert_eq!(folder.run("learn t.csv --output Price --out p.json --json").json()["measure"], "rms");
    let price = folder.run("eval p.json Level=12 --json").json()["outputs"]["Price"].as_f64().unwrap();
    assert!((price - 150.0).abs() < 0.1 && folder.read("p.json").contains(r#""Unit": "gold""#), "{price}");
    assert_eq!(folder.run("learn t.csv --output Rare --out r.json --json").json()["measure"], "accuracy");
    let slipped = folder.read("t.csv") + "7,100 glod,0 No\n";
    folder.with("t.csv", slipped).run("learn t.csv --output Price --out p.json").fails(1, &["line 62", "glod"]);
}

#[test]
fn a_share_among_percentages_is_named_and_not_called_text() {
    let rows = table("Damage,Crit,Price", 60, 1, |[a, b, _], _| format!("{a},{:.0}%,{}", 5.0 + 40.0 * b, a + b));
    let folder = Folder::new().with("t.csv", rows.replacen('\n', "\n0.5,0.08,0.6\n", 1));
    folder.run("learn t.csv --output Price --out p.json --inputs Damage,Crit").fails(1, &["line 2", "write it with %"]);
}
