//! A requirement that held before tuning holds after it.

use serde_json::json;

use crate::cli::Folder;
use crate::cli::sim::preset;
use crate::support::{assert_mentions, assert_near, engine, fan, with};

/// A table in which `Fan` is 20 + 2 Heat, far from the fan's 10 Heat.
fn table() -> String {
    (0..=40).fold("Heat,Fan\n".into(), |text, row| {
        format!("{text}{},{}\n", f64::from(row) / 5.0, 20.0 + 0.4 * f64::from(row))
    })
}

#[test]
fn a_fit_gets_as_close_to_the_table_as_its_requirements_allow() {
    let requirements =
        json!([{ "Where": { "Heat": { "Min": 7 } }, "Output": "Fan", "Min": 45 }, { "Output": "Fan", "Max": 1 }]);
    let folder = Folder::new()
        .with("a.json", with(fan(), "/Editor/Requirements", requirements).to_string())
        .with("t.csv", table());
    for method in ["", " --particles 12 --iterations 30"] {
        folder.run(&format!("tune data --system a.json --csv t.csv --move outputs --out new.json{method}"));
        let verdicts = &folder.run("check new.json --json").json()["requirements"];
        assert_eq!(
            (&verdicts[0]["verdict"], &verdicts[1]["verdict"]),
            (&json!("proved"), &json!("broken")),
            "{method}"
        );
        let fitted = engine(&serde_json::from_str(&folder.read("new.json")).unwrap());
        assert_near(fitted.trace(&[7.0]).unwrap().outputs()[0], 45.5, 0.6);
    }
}

#[test]
fn tuning_the_turret_keeps_a_requirement_that_it_would_otherwise_break() {
    let free = with(serde_json::from_str(&preset("turret/FireControl")).unwrap(), "/Editor/Requirements", json!([]));
    let strict = json!([{ "Where": { "WeaponHeat": { "Min": 0.6 } }, "Output": "FireAuthorization", "Max": 0.75 }]);
    let folder = Folder::new().with("free.json", free.to_string());
    let folder = folder.with("held.json", with(free, "/Editor/Requirements", strict.clone()).to_string());
    for name in ["free", "held"] {
        let options = "--set drones=20 --particles 8 --iterations 4 --runs 2";
        let run = folder.run(&format!("tune turret --system {name}.json {options} --out {name}-new.json"));
        assert_mentions(&run.stdout, &["Wrote the tuned"]);
    }
    let loose = with(serde_json::from_str(&folder.read("free-new.json")).unwrap(), "/Editor/Requirements", strict);
    let folder = folder.with("free-new.json", loose.to_string());
    let verdicts = &folder.run("check free-new.json held-new.json --json").json()["requirements"];
    assert_eq!((&verdicts[0]["verdict"], &verdicts[1]["verdict"]), (&json!("broken"), &json!("proved")));
}

#[test]
fn a_fit_leaves_alone_what_its_outputs_do_not_depend_on() {
    let mut system = fan();
    system["Outputs"].as_array_mut().unwrap().push(with(fan()["Outputs"][0].clone(), "/Name", "Alarm"));
    system["Rules"].as_array_mut().unwrap().push("IF Heat IS High THEN Alarm IS Full".into());
    let folder = Folder::new().with("a.json", system.to_string()).with("t.csv", table());
    folder.run("tune data --system a.json --csv t.csv --move everything --particles 12 --iterations 10 --out new.json");
    let changes = folder.run("diff a.json new.json --json").json()["changes"].to_string();
    assert!(changes.contains("set Fan.") && !changes.contains("Alarm"), "{changes}");
}

#[test]
fn a_requirement_with_a_slow_proof_is_kept_too() {
    let trend = json!([{ "Output": "FireAuthorization", "Falls": "WeaponHeat", "Slack": 0.05 }]);
    let system = with(serde_json::from_str(&preset("turret/FireControl")).unwrap(), "/Editor/Requirements", trend);
    let row = |n: u8| format!("{},1,{},{}\n", n % 7, f64::from(n) / 60.0, 0.3 + f64::from(n) / 120.0);
    let table: String = ["AimError,ThreatPriority,WeaponHeat,FireAuthorization\n".to_owned()]
        .into_iter()
        .chain((0..60).map(row))
        .collect();
    let folder = Folder::new().with("a.json", system.to_string()).with("t.csv", table);
    let run = folder
        .run("tune data --system a.json --csv t.csv --move everything --particles 12 --iterations 12 --out new.json");
    assert_mentions(&run.stdout, &["It keeps 1 requirement that held before.", "Wrote the tuned"]);
    assert_mentions(&folder.run("check new.json").stdout, &["proved: new.json: requirement 1"]);
}
