//! Yes/no and category inputs in tables, findings, figures and tuning.

use serde_json::{Value, json};

use super::Folder;
use crate::support::{assert_mentions, with};

/// Sets with no width at 0, 1, 2 and so on, between which no rule would fire.
fn discrete(name: &str, values: &[&str]) -> Value {
    let set = |(at, name)| json!({ "Name": name, "Function": { "Type": "Singleton", "Value": at, "Tolerance": 0 } });
    let sets: Vec<Value> = values.iter().enumerate().map(set).collect();
    json!({ "Name": name, "Range": { "Min": 0, "Max": values.len() - 1 }, "Sets": sets })
}

/// A system whose Attack is 0 without cover, and with cover 8, 4 or 1 by the weapon. Distance adds up to 1.
fn archer() -> Value {
    let constant =
        |(name, at)| json!({ "Name": name, "Function": { "Type": "Singleton", "Value": at, "Tolerance": 0 } });
    let far = json!({ "Name": "Far", "Function": { "Type": "Ramp", "Foot": 0, "Shoulder": 10 } });
    json!({
        "SchemaVersion": 102,
        "Settings": { "DefuzzificationMethod": "WeightedSum" },
        "Inputs": [
            discrete("Weapon", &["Total", "Rifle", "None"]),
            discrete("HasCover", &["No", "Yes"]),
            { "Name": "Distance", "Range": { "Min": 0, "Max": 10 }, "Sets": [far] },
        ],
        "Outputs": [{
            "Name": "Attack",
            "Range": { "Min": 0, "Max": 10 },
            "Sets": ([("Off", 0), ("Low", 1), ("Mid", 4), ("High", 8)].map(constant)),
        }],
        "Rules": [
            "IF HasCover IS No THEN Attack IS Off",
            "IF HasCover IS Yes AND Weapon IS Total THEN Attack IS High",
            "IF HasCover IS Yes AND Weapon IS Rifle THEN Attack IS Mid",
            "IF HasCover IS Yes AND Weapon IS None THEN Attack IS Low",
            "IF Distance IS Far THEN Attack IS Low",
        ],
        "Editor": { "Variables": [
            { "Name": "Weapon", "Kind": "Category" },
            { "Name": "HasCover", "Kind": "YesNo" },
        ], "Sets": [{ "Variable": "Weapon", "Name": "Rifle", "Label": "7.62 mm" }] },
    })
}

fn folder(system: &Value, table: &str) -> Folder {
    Folder::new().with("a.json", system.to_string()).with("t.csv", table)
}

#[test]
fn a_column_takes_names_labels_and_indices_and_keeps_them() {
    let table = "Weapon;HasCover;Distance\nTotal;yes;2,5\n7.62 MM;TRUE;0\nnone;1;5\n1,0;false;0\n";
    folder(&archer(), table)
        .run("eval a.json --csv t.csv")
        .prints("Weapon,HasCover,Distance,Attack\nTotal,yes,2.5,8.25\n7.62 MM,TRUE,0,4\nnone,1,5,1.5\n1,false,0,0\n");
}

#[test]
fn a_table_with_no_number_has_no_row_of_units() {
    let run = |table| folder(&archer(), table).run("eval a.json Distance=0 --csv t.csv");
    run("Weapon and HasCover by turn\n\nWeapon,HasCover\nRifle,Yes\nNone,Yes\n")
        .prints("Weapon,HasCover,Attack\nRifle,Yes,4\nNone,Yes,1\n");
    run("Weapon,HasCover\nRifel,Yess\n").fails(1, &["line 2", "\"Rifel\" under Weapon"]);
    run("Rifle,Yes\nNone,No\n").fails(1, &["the table has no header"]);
}

#[test]
fn any_other_cell_is_refused_with_its_place_and_the_choices() {
    for (row, parts) in [
        ("Axe,No,1", ["\"Axe\" under Weapon", "Total, Rifle or None"]),
        ("0.6,No,1", ["\"0.6\" under Weapon", "Total, Rifle or None"]),
        ("3,No,1", ["\"3\" under Weapon", "Total, Rifle or None"]),
        ("true,No,1", ["\"true\" under Weapon", "Total, Rifle or None"]),
        ("Rifle,None,1", ["\"None\" under HasCover", "No or Yes"]),
    ] {
        let table = format!("Weapon,HasCover,Distance\nRifle,No,1\n{row}\n");
        folder(&archer(), &table).run("eval a.json --csv t.csv").fails(1, &["t.csv: line 3", parts[0], parts[1]]);
    }
}

#[test]
fn a_row_of_totals_is_left_out_and_a_value_called_total_is_not() {
    let rows = "Rifle,Yes,1,4\nNone,No,2,1\nRifle,No,1.5,2\nTotal,Yes,4.5,7\nRifle,Yes,3,5\nSum,3,12,19\n";
    let folder = folder(&archer(), &format!("Weapon,HasCover,Distance,Attack\n{rows}"));
    let run = folder.run("plot a.json fit.svg --fit t.csv");
    assert_eq!(run.stderr, "warning: t.csv: line 7: the row has the totals or averages of others, and is left out\n");
}

#[test]
fn findings_try_only_the_values_and_name_them() {
    let check = |system: &Value| folder(system, "").run("check a.json");
    let sound = check(&archer());
    assert!(sound.status == 0 && !sound.stdout.contains("no rule fires"), "{sound:?}");
    assert_mentions(&sound.stdout, &["it reaches 0.00 to 9.00"]);

    let mut gapped = archer();
    gapped["Rules"].as_array_mut().unwrap().drain(2..);
    let expected = [
        "no rule fires for Attack where Weapon is Rifle or None and HasCover is Yes",
        "Add the missing rule: IF Weapon IS None AND HasCover IS Yes THEN",
    ];
    assert_mentions(&check(&gapped).stdout, &expected);

    let pin =
        json!([{ "Inputs": { "Weapon": 2, "HasCover": 1 }, "Expect": [{ "Output": "Attack", "Min": 7, "Max": 9 }] }]);
    let mut pinned = archer();
    pinned["Editor"]["Pins"] = pin;
    assert_mentions(&check(&pinned).stdout, &["at Weapon = None and HasCover = Yes"]);
}

#[test]
fn a_veto_counts_in_the_findings() {
    let mut system = archer();
    system["Rules"] = json!(["IF Distance IS Far THEN Attack IS Low"]);
    let decision = |veto| json!([{ "Name": "Act", "Outputs": ["Attack"], "Vetoes": { "Attack": veto } }]);
    system["Editor"]["Decisions"] = decision("Weapon IS None");
    let found = folder(&system, "").run("check a.json").stdout;
    assert_mentions(&found, &["input HasCover: no rule uses it"]);
    assert!(!["input Weapon", "Weapon.None", "never wins"].iter().any(|it| found.contains(it)), "{found}");

    system["Editor"]["Decisions"] = decision("HasCover IS Yes OR HasCover IS No");
    let found = folder(&system, "").run("check a.json").stdout;
    assert_mentions(&found, &["Attack never wins Act", "its veto held wherever a rule gave it a value"]);
}

#[test]
fn a_file_that_is_not_laid_out_is_refused() {
    for (pointer, value, message) in [
        ("/Inputs/0/Sets/1/Function/Value", json!(5), "input Weapon: its sets must stand at 0, 1, 2"),
        ("/Inputs/0/Range/Max", json!(1), "its range must hold its values, which are 0 to 2"),
        ("/Inputs/1/Sets/0/Name", json!("Maybe"), "has the two sets No and Yes"),
        ("/Editor/Variables/1/Name", json!("Attack"), "output Attack: only an input can have the Kind YesNo"),
    ] {
        let run = folder(&with(archer(), pointer, value), "").run("check a.json");
        assert_eq!(run.status, 1, "{run:?}");
        assert_mentions(&run.stdout, &[message]);
    }
    let misspelt = folder(&with(archer(), "/Editor/Variables/1/Kind", "Boolean"), "").run("check a.json");
    assert_mentions(&misspelt.stdout, &["input HasCover: its Kind is ignored; use Number, Category or YesNo"]);
}

#[test]
fn figures_name_the_values() {
    let folder = folder(&archer(), "");
    for (arguments, parts) in [
        ("--surface Attack --against Distance,Weapon", &[">Rifle<", ">At HasCover = No.<"][..]),
        ("--surface Attack --against Weapon,HasCover --3d", &[">Rifle<", ">Yes<"]),
        ("--surface Attack --against Weapon Weapon=rifle HasCover=true Distance=0", &[">At Rifle<", "HasCover = Yes"]),
        ("--variable Weapon Weapon=None HasCover=No Distance=0", &[">Weapon = None<", ">Total<"]),
        ("--rules Weapon=None HasCover=Yes Distance=0", &[">Input: None<", ">Input: Yes<"]),
    ] {
        let run = folder.run(&format!("plot a.json out.svg {arguments}"));
        assert_eq!(run.status, 0, "{run:?}");
        assert_mentions(&folder.read("out.svg"), parts);
        assert!(!folder.read("out.svg").contains("No rule fires"), "{arguments}");
    }
}

#[test]
fn fitting_never_moves_the_values() {
    let mut system = archer();
    let triangle = json!({ "Type": "Triangle", "Left": 0, "Peak": 1, "Right": 2 });
    system["Inputs"][0]["Sets"][1]["Function"] = triangle;
    let row = |at: usize| {
        let (weapon, attack) = [("Total", 7.0), ("Rifle", 5.0), ("None", 3.0)][at % 3];
        format!("{weapon},Yes,0,{attack}\n")
    };
    let folder = folder(&system, &format!("Weapon,HasCover,Distance,Attack\n{}", (0..48).map(row).collect::<String>()));
    assert_mentions(&folder.run("tune data --system a.json --csv t.csv --out new.json").stdout, &["Better"]);
    let [old, new] = ["a.json", "new.json"].map(|file| fuzzyforge::System::load(folder.path(file)).unwrap());
    assert_eq!(old.inputs[..2], new.inputs[..2]);
}

#[test]
fn a_fit_multiplies_nothing_by_a_category() {
    let line = json!({ "Type": "Linear", "Coefficients": { "Distance": 0.1 }, "Constant": 1 });
    let system = with(archer(), "/Outputs/0/Sets/2/Function", line);
    let rows: String = (0..40).map(|at| format!("Rifle,Yes,{},{}\n", at % 4, 3 + at % 4)).collect();
    let folder = folder(&system, &format!("Weapon,HasCover,Distance,Attack\n{rows}"));
    assert_mentions(&folder.run("tune data --system a.json --csv t.csv --out new.json").stdout, &["Better"]);
    let fitted: Value = serde_json::from_str(&folder.read("new.json")).unwrap();
    let factors = &fitted["Outputs"][0]["Sets"][2]["Function"]["Coefficients"];
    assert!(factors["Distance"].is_number() && factors["Weapon"].is_null(), "{factors}");
}

#[test]
fn a_controller_is_fitted_to_consecutive_rows() {
    let mut system = with(archer(), "/SchemaVersion", 104);
    system["Controller"] = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Metres" }],
        "Signals": { "Distance": "Metres / 10", "Damage": "previous(Damage, 0) + Attack * dt" },
        "Outputs": ["Damage"],
    });
    // A rifle in cover is meant to give 5 a second, and gives 4.
    let rows: String = (1..=40).map(|at| format!("Rifle,Yes,0,{}\n", 2.5 * f64::from(at))).collect();
    let folder = folder(&system, &format!("Weapon,HasCover,Metres,Damage\n{rows}"));
    let run = folder.run("tune data --system a.json --csv t.csv --out new.json");
    assert_mentions(&run.stdout, &["Better. RMS error of Damage on 10 rows kept out of the fit"]);

    let fitted = fuzzyforge::System::load(folder.path("new.json")).unwrap();
    let rifle = fitted.outputs[0].sets[2].function.as_constant().unwrap();
    assert!((rifle - 5.0).abs() < 0.01, "{rifle}");
    assert_eq!(folder.run("plot new.json fit.svg --fit t.csv --output Damage").status, 0);
    assert_mentions(&folder.read("fit.svg"), &["Damage"]);
}

#[test]
fn a_project_gives_such_an_input_only_what_it_means() {
    let mut other =
        with(with(archer(), "/Inputs/0", discrete("Weapon", &["Rifle", "Total", "None"])), "/Outputs/0/Name", "Aim");
    other["Rules"] = json!(["IF Weapon IS Rifle THEN Aim IS High"]);
    let project = json!({ "Systems": ["a.json", "b.json"], "Wires": [{ "From": "a.Attack", "To": "b.HasCover" }] });
    let folder = folder(&archer(), "").with("b.json", other.to_string()).with("p.json", project.to_string());
    let run = folder.run("check p.json");
    assert_eq!(run.status, 1, "{run:?}");
    let faults = [
        "a.Weapon takes Total, Rifle or None, but b.Weapon takes Rifle, Total or None",
        "feeds b.HasCover, which takes No or Yes",
    ];
    assert_mentions(&run.stdout, &faults);
}
