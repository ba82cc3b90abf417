//! Categories, several outputs, codes and logs.

use fuzzyforge::System;

use super::table;
use crate::cli::Folder;
use crate::support::assert_mentions;

fn crops(rows: usize, seed: u64) -> String {
    table("Farmer,Rain,Soil,Watered,Yield", rows, seed, |[a, b, noise], row| {
        let (soil, base) = [("clay", 2.0), ("Sandy loam", 9.0), ("peat", 4.0)][row % 3];
        let (watered, more) = if b > 0.5 { ("Y", 1.5) } else { ("N", 0.0) };
        format!("Farmer {seed}-{row},{},{soil},{watered},{}", 10.0 * a, base + 3.0 * a + more + noise / 5.0)
    })
}

#[test]
fn text_and_yes_or_no_columns_are_inputs_under_every_method() {
    let folder = Folder::new().with("t.csv", crops(120, 1)).with("new.csv", crops(60, 2));
    for (method, most) in [("auto", 0.08), ("words", 0.8), ("clusters", 0.1), ("grid", 0.15), ("rules", 1.0)] {
        let run =
            folder.run(&format!("learn t.csv --output Yield --out y.json --check new.csv --json --method {method}"));
        assert_mentions(&run.stderr, &["Farmer is text"]);
        assert!(run.json()["check"].as_f64().unwrap() < most, "{method}: {run:?}");
        let at = |soil: &str| {
            let mut command = folder.command("eval y.json Rain=5 Watered=yes --json");
            crate::cli::Run::of(command.arg(format!("Soil={soil}"))).json()["outputs"]["Yield"].as_f64().unwrap()
        };
        assert!((at("sandy loam") - at("clay") - 7.0).abs() < 1.5, "{method}");
    }
    assert_mentions(&folder.read("y.json"), &["Soil IS Sandy_loam", r#""Kind": "YesNo""#]);
}

#[test]
fn a_value_that_only_one_row_has_is_pointed_out() {
    let folder = Folder::new().with("t.csv", crops(40, 1).replacen("peat", "peat.", 1));
    let run = folder.run("learn t.csv --output Yield --out y.json --max-rules 2");
    assert_mentions(&run.stderr, &["under Soil, only one row has \"peat.\""]);
}

#[test]
fn a_table_of_nothing_but_categories_is_learned() {
    let rows = table("Sky,Wind,Play", 80, 1, |[a, b, _], _| {
        let (sky, is_windy) = (["sun", "cloud", "rain"][(3.0 * a) as usize], b > 0.5);
        format!("{sky},{is_windy},{}", if sky == "cloud" || (sky == "sun" && !is_windy) { "yes" } else { "no" })
    });
    let folder = Folder::new().with("t.csv", rows);
    for method in ["auto", "clusters", "grid", "rules"] {
        let run = folder.run(&format!("learn t.csv --output Play --out p.json --check t.csv --json --method {method}"));
        assert_eq!(run.json()["check"], 1.0, "{method}: {run:?}");
        assert_mentions(&folder.read("p.json"), &["THEN Play_yes IS Likely"]);
    }
}

#[test]
fn several_outputs_share_one_system_and_its_sets() {
    let robot = |rows: usize, seed: u64| {
        table(r#"Near,Side,"Speed, top",Turn,Mood"#, rows, seed, |[a, b, _], _| {
            format!("{a},{b},{},{},{}", 2.0 * a * a, (3.0 * (b - 0.5)).tanh(), if a > 0.6 { "bold" } else { "shy" })
        })
    };
    let folder = Folder::new().with("t.csv", robot(100, 1)).with("new.csv", robot(100, 2));
    let mut command =
        folder.command("learn t.csv --output Turn,Mood --out r.json --check new.csv --json --max-rules 7");
    let report = crate::cli::Run::of(command.args(["--output", "Speed, top"])).json();
    let [turn, mood, speed] = [0, 1, 2].map(|output| report["outputs"][output]["check"].as_f64().unwrap());
    assert!(turn < 0.05 && mood > 0.93 && speed < 0.05, "{report}");
    let outputs = &folder.run("eval r.json Near=0.6 Side=0.5 --json").json()["outputs"];
    assert!((outputs["bold"].as_f64().unwrap() + outputs["shy"].as_f64().unwrap() - 1.0).abs() < 1e-9, "{outputs}");
}

#[test]
fn codes_are_pointed_out_and_learned_as_classes_when_asked() {
    let zones = |spelling: &'static str| {
        table("A,Zone", 90, 1, move |[a, ..], _| format!("{a},{}{spelling}", [7, -1, 3][(3.0 * a) as usize]))
    };
    let folder = Folder::new().with("t.csv", zones("")).with("floats.csv", zones(".0"));
    let run = folder.run("learn t.csv --output Zone --out z.json --json");
    assert!(run.json()["measure"] == "rms" && run.stderr.contains("add --classes"), "{run:?}");
    let run = folder.run("learn t.csv --output Zone --out z.json --classes --check floats.csv --json");
    assert!(run.json()["check"].as_f64().unwrap() > 0.95 && run.stderr.is_empty(), "{run:?}");
    assert_eq!(folder.run("eval z.json A=0.5 --json").json()["decisions"]["Zone"], "-1");
}

#[test]
fn each_input_can_have_its_own_number_of_sets() {
    let folder = Folder::new().with("t.csv", super::wave(150, 1));
    for method in ["auto", "rules"] {
        let run = folder
            .run(&format!("learn t.csv --output Y --inputs B,A --sets 2,4 --out g.json --json --method {method}"));
        let preset: serde_json::Value = serde_json::from_str(&folder.read("g.json")).unwrap();
        let sets = [0, 1].map(|input| preset["Inputs"][input]["Sets"].as_array().unwrap().len());
        assert_eq!((sets, &run.json()["rules"], &preset["Inputs"][1]["Name"]), ([2, 4], &8.into(), &"A".into()));
    }
}

#[test]
fn the_conditions_of_a_rule_can_be_limited_and_allowed() {
    let corner = table("A,B,C,D,Hit", 400, 1, |[a, b, c], row| {
        let d = (row as f64 * 0.618).fract();
        format!("{a},{b},{c},{d},{}", if [a, b, c, d].iter().all(|&it| it > 0.25) { "inside" } else { "outside" })
    });
    let folder = Folder::new().with("t.csv", corner);
    for most in [1, 4] {
        folder.run(&format!("learn t.csv --output Hit --out h.json --max-rules 5 --max-conditions {most}"));
        let system = System::load(folder.path("h.json")).unwrap();
        assert_eq!(system.rule_texts().map(|rule| 1 + rule.matches(" AND ").count()).max(), Some(most));
    }
}

#[test]
fn a_class_that_is_silent_where_another_fires_leaves_no_gap() {
    let halves = table("A,B,Kind", 200, 1, |[a, b, _], _| format!("{a},{b},{}", if a > 0.5 { "plum" } else { "pear" }));
    let diagonal = table("A,B,Kind", 60, 1, |[a, b, _], _| {
        format!("{a},{},{}", a + b / 20.0, if a > 0.5 { "plum" } else { "pear" })
    });
    let folder = Folder::new().with("halves.csv", halves).with("diagonal.csv", diagonal);
    let learn =
        |table: &str| folder.run(&format!("learn {table} --output Kind --out k.json --method rules --sets 4")).stderr;
    assert_eq!(learn("halves.csv"), "");
    assert_eq!(["A=0.1 B=0.5", "--csv halves.csv"].map(|it| folder.run(&format!("eval k.json {it}")).stderr), ["", ""]);
    assert!(!folder.run("check k.json").stdout.contains("no rule fires"));
    let gaps = learn("diagonal.csv");
    assert!(gaps.contains("no rule fires for any class of Kind") && !gaps.contains("THEN"), "{gaps}");
}

#[test]
fn a_log_against_time_is_pointed_to_the_fit_of_a_plant() {
    let log = table("Time (s),Heater,Temperature", 80, 1, |_, row| {
        format!("{row},{},{}", u8::from(row >= 10), 20.0 + 30.0 * (1.0 - (-(row.max(10) as f64 - 10.0) / 20.0).exp()))
    });
    let run = Folder::new().with("t.csv", log).run("learn t.csv --output Temperature --out t.json --max-rules 2");
    assert_mentions(&run.stderr, &["a log against time", "fuzzyforge identify"]);
}

#[test]
fn texts_that_look_alike_are_one_value() {
    let spelt = |table: String| {
        let table = table.replacen("peat", "tourbe\u{301}e", 7).replace("peat", "tourbée");
        table.replacen("Sandy loam", "Sandy\u{a0} loam", 5)
    };
    let folder = Folder::new().with("t.csv", spelt(crops(60, 1))).with("new.csv", spelt(crops(30, 2)));
    let run = folder.run("learn t.csv --output Yield --out y.json --check new.csv --json");
    assert!(run.json()["check"].as_f64().unwrap() < 0.1, "{run:?}");
    let system = System::load(folder.path("y.json")).unwrap();
    let soil = system.inputs.iter().find(|input| input.name == "Soil").unwrap();
    assert_eq!(Vec::from_iter(soil.sets.iter().map(|set| set.name.as_str())), ["clay", "Sandy_loam", "tourbée"]);
}

#[test]
fn a_report_on_a_classifier_has_its_rules_as_sentences_and_no_figure_of_a_lone_singleton() {
    let rows = table("Size,Age,Speed,Kind", 150, 1, |[a, b, c], _| {
        format!(
            "{a},{b},{c},{}",
            ["ant", "bee", "cow", "dog"][if a < 0.5 { usize::from(b < 0.5) } else { 2 + usize::from(c < 0.5) }]
        )
    });
    let folder = Folder::new().with("t.csv", rows);
    assert_eq!(folder.run("learn t.csv --output Kind --out k.json").status, 0);
    assert_eq!(folder.run("report k.json k.html").status, 0);
    let report = folder.read("k.html");
    assert_mentions(&report, &["THEN cow IS Likely", "Sets of Size"]);
    assert!(!report.contains("Sets of cow"));
}

#[test]
fn y_and_yes_are_one_answer() {
    let mixed = |table: String| table.replacen(",Y,", ",yes,", 9).replacen(",N,", ",No,", 9);
    let folder = Folder::new().with("t.csv", mixed(crops(60, 1))).with("new.csv", crops(30, 2));
    let run = folder.run("learn t.csv --output Yield --out y.json --check new.csv --json");
    assert!(run.json()["check"].as_f64().unwrap() < 0.1, "{run:?}");
    assert_mentions(&folder.read("y.json"), &[r#""Kind": "YesNo""#]);
}

#[test]
fn numbers_that_count_orders_are_ids_and_other_numbers_are_not() {
    let rows = table("PO number,Tag,Reynolds number,Y", 30, 1, |[a, ..], row| {
        format!("{},{:05},{},{a}", 4100 + row, 37 * row, 1000 * row)
    });
    let stderr = Folder::new().with("t.csv", rows).run("learn t.csv --output Y --out y.json --max-rules 2").stderr;
    assert_mentions(&stderr, &["PO number looks like an id", "Tag looks like an id"]);
    assert!(!stderr.contains("Reynolds"), "{stderr}");
}

#[test]
fn a_mistyped_row_is_pointed_out() {
    let costs = |slip: f64| {
        table("Miles,Cost", 80, 1, |[a, _, noise], row| {
            format!("{a},{}", (100.0 + 300.0 * a + 10.0 * noise) * if row == 40 { slip } else { 1.0 })
        })
    };
    let learn = |slip| Folder::new().with("t.csv", costs(slip)).run("learn t.csv --output Cost --out c.json").stderr;
    assert_mentions(&learn(10.0), &["misses line 42 by more than all other rows together"]);
    assert!(!learn(1.0).contains("misses line"));
}

#[test]
fn a_code_for_a_missing_value_is_pointed_out() {
    let learn = |scale: f64| {
        let rows = table("Miles,Cost", 80, 1, |[a, _, noise], row| {
            format!("{},{}", if row % 30 == 7 { -999.0 } else { scale * (a - 0.5) }, 300.0 * a + 10.0 * noise)
        });
        Folder::new().with("t.csv", rows).run("learn t.csv --output Cost --out c.json").stderr
    };
    assert_mentions(&learn(40.0), &["under Miles, -999 in 3 rows is far from the rest", "empty those cells"]);
    assert!(!learn(1500.0).contains("far from the rest"));
}

#[test]
fn next_months_rows_with_a_new_value_or_a_far_number_are_pointed_out() {
    let folder = Folder::new().with("t.csv", crops(60, 1)).with("new.csv", "Rain,Soil,Watered\n5,chalk,Y\n90,clay,N\n");
    assert_eq!(folder.run("learn t.csv --output Yield --out y.json").status, 0);
    let refused = folder.run("eval y.json --csv new.csv");
    assert!(refused.status == 1 && refused.stderr.contains("--skip-unknown"), "{refused:?}");
    let run = folder.run("eval y.json --csv new.csv --skip-unknown");
    assert_mentions(&run.stdout, &["5,chalk,Y,nan\n90,clay,N,2"]);
    assert_mentions(&run.stderr, &["line 2: \"chalk\" under Soil", "1 input value lay outside the range, under Rain"]);
}
