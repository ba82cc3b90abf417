//! Units beside numbers, in headings and in a row of their own.

use serde_json::json;

use super::eval;
use crate::cli::{Folder, Run};
use crate::support::{assert_mentions, fan, with};

/// A folder in which the `Heat` of `fan.json` is in metres, and its `Fan` in percent.
fn in_metres(table: &str) -> Folder {
    let units = json!([{ "Name": "Heat", "Unit": "m" }, { "Name": "Fan", "Unit": "%" }]);
    Folder::new().with("fan.json", with(fan(), "/Editor/Variables", units).to_string()).with("t.csv", table)
}

#[test]
fn a_number_with_a_sign_is_read_as_typed() {
    let unclamped = with(fan(), "/Inputs/0/Range/Min", -8).to_string();
    let forms = ["2%", "2 %", "%2", "$2", "$ 2.00", "2€", "2,0\u{a0}€", "R$ 2", "CHF 2.-", "2 kr.", "£2", "2°", "2 kg"];
    let negative = ["-2%", "−2 %", "-$2", "$-2", "($2.00)", "$ (2)", "-2,00 €", "2 €-"];
    let cases = forms.map(|it| (it, "2")).into_iter().chain(negative.map(|it| (it, "-2")));
    for (cell, plain) in cases.chain([("$.5", "0.5"), ("$ -", "0")]) {
        let folder = Folder::new().with("a.json", &unclamped).with("t.csv", format!("Id;Heat\na;{cell}\nb;{plain}\n"));
        let run = folder.run("eval a.json --csv t.csv --activations");
        let results: Vec<Vec<&str>> = run.stdout.lines().map(|line| line.rsplit(',').take(4).collect()).collect();
        assert!(run.status == 0 && results[1] == results[2], "{cell}: {run:?}");
    }
    eval("Id;Heat\na;2,5 €\nb;3 €\n").prints("Id,Heat,Fan\na,2.5 €,25\nb,3 €,30\n");
    assert_mentions(&eval("Id,Heat\na,\"$1,234\"\nb,-$2\n").stdout, &["a,\"$1,234\",80\nb,-$2,0\n"]);
}

#[test]
fn signs_are_learned_and_fitted_as_the_plain_numbers_are() {
    let table = |line: fn(i32, i32) -> String| {
        format!("Heat,Fan\n{}", (0..30).map(|at| line(at % 9, at % 9 * 7 + at % 4)).collect::<String>())
    };
    let folder = Folder::new().with("plain.csv", table(|heat, fan| format!("{heat},{fan}\n")));
    let folder = folder.with("signs.csv", table(|heat, fan| format!("${heat},{fan}%\n")));
    for call in ["tune data --system fan.json --iterations 3 --csv", "learn --output Fan --json"] {
        let [plain, signs] = ["plain", "signs"].map(|it| folder.run(&format!("{call} {it}.csv --out new.json")));
        assert_eq!((signs.status, signs.stdout), (0, plain.stdout), "{}", signs.stderr);
    }
    let learned: serde_json::Value = serde_json::from_str(&folder.read("new.json")).unwrap();
    assert_eq!([0, 1].map(|at| learned["Editor"]["Variables"][at]["Unit"].as_str()), [Some("$"), Some("%")]);
}

#[test]
fn a_column_keeps_to_one_unit() {
    eval("Id,Heat\na,$2\nb,3 €\n").fails(1, &["line 3", "in € here, and in $ on line 2"]);
    eval("Id,Heat\na,0.05\nb,3%\n").fails(1, &["line 2", "write it with %"]);
    eval("Id,Heat\na,$2\nb,3\nc,4 USD\n").prints("Id,Heat,Fan\na,$2,20\nb,3,30\nc,4 USD,40\n");
}

#[test]
fn a_column_in_another_unit_is_refused_unless_it_is_chosen() {
    for table in ["Heat (km)\n2\n", "heat [km]\n2\n", "Heat\nkm\n2\n", "Heat\n2 km\n"] {
        let (folder, heading) = (in_metres(table), table.lines().next().unwrap());
        let option = format!("--column \"Heat={heading}\"");
        folder.run("eval fan.json --csv t.csv").fails(1, &["is in km, but Heat is in m", &option]);
        let chosen = Run::of(folder.command("eval fan.json --csv t.csv --column").arg(format!("heat={heading}")));
        assert!(chosen.stdout.ends_with(",20\n"), "{chosen:?}");
    }
    let folder = in_metres("Heat,Fan (rpm)\n2,900\n");
    folder.run("tune data --system fan.json --csv t.csv --out new.json").fails(1, &["is in rpm, but Fan is in %"]);
    folder.run("eval fan.json --csv t.csv").prints("Heat,Fan (rpm),Fan\n2,900,20\n");
    folder.run("eval fan.json --csv t.csv --column Heat=Warmth").fails(1, &["chosen for Heat is not there"]);
    folder.run("eval fan.json --csv t.csv --column Haet=Heat").fails(2, &["no variable \"Haet\""]);
}

#[test]
fn the_same_unit_may_be_spelt_another_way() {
    for (heading, row) in [("Heat (m)", "2"), ("Heat [Metres]", "2"), ("Heat (km),Heat (meter)", "7,2")] {
        let run = in_metres(&format!("{heading}\n{row}\n")).run("eval fan.json --csv t.csv");
        run.prints(&format!("{heading},Fan\n{row},20\n"));
    }
}
