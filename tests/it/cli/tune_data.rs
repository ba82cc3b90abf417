//! `tune data`.

use fuzzyforge::{Engine, SetShape, System};
use serde_json::{Value, json};

use super::Folder;
use super::learn::{known, largest_gap, rows_of};
use super::sim::preset;
use crate::support::{assert_mentions, engine, fan, with};

/// So many rows of the tipper's inputs, spread evenly from the `first` of a sequence, with `engine`'s tips.
fn tips(engine: &Engine, first: u32, count: u32) -> Vec<[f64; 3]> {
    let row = |n| {
        let [service, food] = [0.754_877_7, 0.569_840_3].map(|step: f64| 10.0 * (f64::from(n) * step).fract());
        [service, food, engine.trace(&[service, food]).unwrap().outputs()[0]]
    };
    (first..first + count).map(row).collect()
}

#[test]
fn fitting_a_displaced_tipper_removes_three_quarters_of_its_error() {
    // Few samples and rows keep the default search quick in a build without optimisation.
    let tipper: Value = serde_json::from_str(&preset("starters/Tipper")).unwrap();
    let original = with(tipper, "/Settings/SampleCount", 26);
    let mut displaced = original.clone();
    for (variable, shift) in [("/Inputs/0", 1.0), ("/Inputs/1", -1.0), ("/Outputs/0", 2.5)] {
        let sets = displaced.pointer_mut(variable).unwrap()["Sets"].as_array_mut().unwrap();
        for (set, sign) in sets.iter_mut().zip([-1.0, 1.0, -1.0]) {
            for (_, value) in set["Function"].as_object_mut().unwrap().iter_mut().filter(|(key, _)| *key != "Sigma") {
                *value = value.as_f64().map_or(value.clone(), |x| json!(x + sign * shift));
            }
        }
    }
    let rows: String = tips(&engine(&original), 0, 80).iter().map(|[a, b, tip]| format!("{a},{b},{tip}\n")).collect();
    let folder = Folder::new().with("a.json", displaced.to_string()).with("t.csv", format!("Service,Food,Tip\n{rows}"));
    let run = folder.run("tune data --system a.json --csv t.csv --out new.json");
    assert_mentions(
        &run.stdout,
        &["Better. RMS error of Tip on 20 rows kept out of the fit", "the tuned system to new.json"],
    );

    let [before, after] = ["a.json", "new.json"].map(|file| {
        let [got, wanted] = [Engine::new(&System::load(folder.path(file)).unwrap()), engine(&original)]
            .map(|engine| tips(&engine, 1000, 500));
        got.iter().zip(wanted).map(|(got, wanted)| (got[2] - wanted[2]).powi(2)).sum::<f64>().sqrt()
    });
    assert!(after < before / 4.0, "{before} before, {after} after");
}

#[test]
fn a_system_that_already_fits_is_written_unchanged() {
    let rows: String = (0..=8).map(|heat| format!("{heat},{}\n", 10 * heat)).collect();
    let folder = Folder::new().with("t.csv", format!("Heat,Fan\n{rows}"));
    let run = folder.run("tune data --system fan.json --csv t.csv --out new.json --iterations 3");
    assert_mentions(&run.stdout, &["Found nothing better", "0 before, 0 after", "unchanged"]);
    assert_eq!(folder.read("new.json"), crate::support::load(&fan()).to_json());
}

#[test]
fn wrong_calls_and_bad_tables_are_refused_before_the_search() {
    let folder = Folder::new()
        .with("in.csv", "Heat\n1\n")
        .with("few.csv", "Heat,Fan\n1,2\n")
        .with("bad.csv", "Heat,Fan\n1,2\nwarm,3\n")
        .with("quote.csv", "Heat,Fan,Note\n1,2,\"\n3,4,a\n");
    for (call, status, part) in [
        ("data", 2, "--csv"),
        ("turret --csv few.csv", 2, "--csv goes with `tune data`"),
        ("data --csv few.csv --scenario stock", 2, "--scenario goes with"),
        ("data --csv few.csv --set steps=2", 2, "--set goes with"),
        ("data --csv few.csv --runs 2", 2, "--runs goes with"),
        ("data --csv few.csv --pattern decoy", 2, "--pattern goes with"),
        ("data --csv gone.csv", 1, "gone.csv"),
        ("data --csv in.csv", 1, "add a column named Fan"),
        ("data --csv few.csv", 1, "at least 8 rows"),
        ("turret --decimal comma", 2, "--csv"),
        ("data --csv quote.csv", 1, "quote.csv: line 2: a quote opens"),
        ("data --csv bad.csv", 1, "bad.csv: line 3"),
    ] {
        let run = folder.run(&format!("tune {call} --system fan.json --out new.json"));
        run.fails(status, &[part]);
        assert!(!folder.path("new.json").exists(), "{run:?}");
    }
}

#[test]
fn fitting_counts_the_rows_that_it_leaves_out_and_takes_the_decimal_mark() {
    let rows: String = (1..=8).map(|heat| format!("{heat}.000;{heat}0\n")).collect();
    let folder = Folder::new().with("t.csv", format!("Heat;Fan\n{rows};5\nNA;6\n"));
    let fit =
        |more| folder.run(&format!("tune data --system fan.json --csv t.csv --out new.json --iterations 1{more}"));
    let with_point = fit(" --decimal point");
    assert_mentions(&with_point.stderr, &["2 rows (the first on line 10)", "left out"]);
    assert_mentions(&with_point.stdout, &["0 before"]);
    let stated = fit(" --decimal comma");
    assert!(
        stated.status == 0 && !stated.stderr.contains("guess") && !stated.stdout.contains(" 0 before"),
        "{stated:?}"
    );
}

#[test]
fn a_sugeno_system_is_fitted_by_least_squares_within_its_locks_and_bounds() {
    let mut start = known();
    start.set_shape("A", "Low", SetShape::gaussian(3.0, 2.5)).unwrap();
    ["Low", "High"].iter().for_each(|set| start.set_shape("Y", set, SetShape::linear(&[], 0.0)).unwrap());
    let mut held: Value = serde_json::from_str(&start.to_json()).unwrap();
    held["Editor"] = json!({ "Sets": [
        { "Variable": "A", "Name": "Low", "Tuning": { "Min": 2.6, "Max": 4 } },
        { "Variable": "Y", "Name": "High", "Tuning": "Locked" },
    ] });
    let folder = Folder::new().with("t.csv", rows_of(&known(), 200, 1));
    let folder = folder.with("free.json", start.to_json()).with("held.json", held.to_string());
    let fit = |file: &str| {
        let run = folder.run(&format!("tune data --system {file} --csv t.csv --out new.json"));
        assert!(run.stderr.contains("by least squares") && run.stdout.starts_with("Better."), "{run:?}");
        System::load(folder.path("new.json")).unwrap()
    };
    assert!(largest_gap(&fit("free.json"), &known()) < 0.01, "{}", folder.read("new.json"));
    let held = fit("held.json");
    assert_eq!(held.shape("Y", "High"), start.shape("Y", "High"));
    assert!((2.6..=4.0).contains(&held.shape("A", "Low").unwrap().parameters().unwrap().1[0]));
}

#[test]
fn a_fit_opens_no_gap_where_the_table_has_no_rows() {
    let ramp = |foot: f64, shoulder: f64| json!({ "Type": "Ramp", "Foot": foot, "Shoulder": shoulder });
    let start =
        with(with(fan(), "/Inputs/0/Sets/0/Function", ramp(5.0, 1.0)), "/Inputs/0/Sets/1/Function", ramp(3.0, 7.0));
    // Only sets that stay clear of each other's rows fit these exactly, and the rows do not say how far.
    let rows: String = (0..=20).map(|n| f64::from(n) * 0.19).map(|x| format!("{x},10\n{},70\n", 8.0 - x)).collect();
    let folder = Folder::new().with("a.json", start.to_string()).with("t.csv", format!("Heat,Fan\n{rows}"));
    for seed in 2..=6 {
        let call = format!(
            "tune data --system a.json --csv t.csv --out new.json --particles 12 --iterations 40 --seed {seed}"
        );
        assert!(folder.run(&call).stdout.contains("the tuned system"));
        let fitted = System::load(folder.path("new.json")).unwrap();
        let degree =
            |x: f64| ["Low", "High"].map(|set| fitted.shape("Heat", set).unwrap().degree(x)).iter().sum::<f64>();
        assert!((0..800).all(|step| degree(f64::from(step) / 100.0 + 0.00123) > 0.0), "{}", folder.read("new.json"));
    }
}
