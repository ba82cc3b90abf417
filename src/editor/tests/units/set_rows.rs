//! Rows of sets, as papers, spreadsheets and MATLAB write them.

use fuzzyforge::internal::model::{Kind, Range, Side, System, name};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::editor::authoring::set_rows::{entering, looks_like, read};
use crate::editor::session::editing::add_variable;
use fuzzyforge::internal::scaffold::Partition;

fn rows(text: &str) -> Vec<(String, Kind, Vec<f64>)> {
    let sets = read(text).unwrap_or_else(|fault| panic!("{text:?}: {fault}"));
    let curves = sets.iter().map(|set| (set.title().to_owned(), *set.function.curve().unwrap()));
    curves.map(|(name, curve)| (name, curve.kind, curve.values().to_vec())).collect()
}

#[test]
fn one_table_reads_alike_however_it_is_written() {
    let wanted = [
        ("Very low".to_owned(), Kind::Trapezoid, vec![-5.0, -5.0, 0.5, 2.25]),
        ("Stage-2".to_owned(), Kind::Triangle, vec![0.5, 2.25, 1500.0]),
    ];
    for text in [
        "Very low [-5 -5 0.5 2.25]\nStage-2 [0.5 2.25 1500]",
        "\u{feff}Very low: (−5, −5, 0.5, 2.25)\r\n\r\nStage-2: (0.5, 2.25, 1500)\r\n",
        "Very low [-5,-5,0.5,2.25];\rStage-2 [0.5,2.25,1500];",
        "Very low [–5 –5 0,5 2,25]\nStage-2 [0,5; 2,25; 1500]",
        "Very low -5 -5 0.5 2.25\nStage-2 0.5 2.25 1.5e3",
        "Name,a,b,c,d\nVery low,-5,-5,0.5,2.25\nStage-2,0.5,2.25,1500,",
        "\"Very low\";-5;-5;0,5;2,25\n\"Stage-2\";0,5;2,25;1500;",
        "Set\tx1\tx2\tx3\tx4\nVery low\t-5\t-5\t0,5\t2,25\nStage-2\t0,5\t2,25\t1500\t-",
        "LDL\tVery low\tTrapezoidal\t[-5 -5 0.5 2.25]\n\tStage-2\tTriangular\t[0.5 2.25 1500]",
        "| Set | Numbers |\n|---|---|\n| Very low | [-5 -5 0.5 2.25] |\n| Stage-2 | [0.5 2.25 1500] |",
        "\\hline\nVery low & trapmf & -5 & -5 & 0.5 & 2.25 \\\\\nStage-2 & trimf & 0.5 & 2.25 & 1500 \\\\",
        "MF1='Very low':'trapmf',[-5 -5 0.5 2.25]\nMF2='Stage-2':'trimf',[0.5 2.25 1500]",
    ] {
        assert!(looks_like(text), "{text:?}");
        assert_eq!(rows(text), wanted, "{text:?}");
    }
}

#[test]
fn matlabs_words_give_the_order_of_the_numbers() {
    assert_eq!(rows("good gaussmf [1.5 5]"), [("good".into(), Kind::Gaussian, vec![5.0, 1.5])]);
    assert_eq!(rows("Stage 1\t120\t130\t140"), [("Stage 1".into(), Kind::Triangle, vec![120.0, 130.0, 140.0])]);
    assert_eq!(rows("Off 0"), [("Off".into(), Kind::Singleton, vec![0.0, 0.0])]);
}

#[test]
fn a_row_that_could_be_read_two_ways_is_refused_with_the_cause() {
    for (text, cause) in [
        ("good Gaussian [1.5 5]", "write gaussmf [sigma center]"),
        ("good gaussian c=6.9, σ=0.42", "without their names"),
        ("good [1.5 5]", "2 numbers need a shape"),
        ("Low\t(2.5)\t5\t10", "could mean a negative number"),
        ("Low [0 1,000 2,000]", "could be decimal or group thousands"),
        ("Low [0,5, 1,5, 2,5]", "could be decimal commas"),
        ("Stage 1 120 130 140\nStage 2 130 140 160", "line 2: two rows are called \"Stage\""),
        ("Low [0 1 2]\nHigh [3 2 1]", "line 2: High cannot be a triangle"),
        ("Low [0 1 2]\nHigh [1 2 inf]", "\"inf\" is not a finite number"),
        ("Low trimf [0 1 2 3]", "trimf takes 3, not 4 numbers"),
        ("Low [0 1 2]\nHigh", "line 2: write a name and its numbers"),
        ("[0 1 2]", "write a name and its numbers"),
    ] {
        let fault = read(text).unwrap_err();
        assert!(fault.contains(cause), "{text:?}: {fault}");
    }
    assert!(!looks_like("12.5") && !looks_like("Stage 1") && !looks_like("{\n\"Version\": 2\n}"));
}

#[test]
fn rows_replace_only_the_sets_that_nobody_has_shaped_or_used() {
    let (mut system, id) = (System::default(), Side::Input.at(0));
    add_variable(&system, Side::Input).edit.apply(&mut system);
    let mut enter = |text: &str| {
        entering(&system, id, &read(text).unwrap()).unwrap().apply(&mut system);
        let input = &system.inputs[0];
        (input.sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>().join(" "), input.range)
    };
    assert_eq!(enter("Low [10 15 20]"), ("Low".into(), Range::new(10.0, 20.0)));
    assert_eq!(enter("High [15 30 40]"), ("Low High".into(), Range::new(10.0, 40.0)));
    // A foot may lie outside the range, as it does in many papers.
    assert_eq!(enter("low [0 10 20]\nMid [10 20 30]"), ("Low High Mid".into(), Range::new(10.0, 40.0)));
    assert_eq!(system.inputs[0].sets[0].function.positions(), [0.0, 10.0, 20.0]);
}

#[test]
fn a_first_row_called_low_replaces_a_new_variables_sets_too() {
    let (mut system, id) = (System::default(), Side::Input.at(0));
    add_variable(&system, Side::Input).edit.apply(&mut system);
    let range = Range::new(3.5, 42.5);
    (system.inputs[0].sets, system.inputs[0].range) = (Partition::of(&system.inputs[0]).unwrap().sets(range), range);
    for row in ["low [3.5 3.5 7 15]", "moderate [10 17 26]"] {
        entering(&system, id, &read(row).unwrap()).unwrap().apply(&mut system);
    }
    assert_eq!(Vec::from_iter(system.inputs[0].sets.iter().map(|set| &set.name)), ["low", "moderate"]);
}

#[test]
fn no_text_makes_the_reader_panic_or_gives_a_faulty_set() {
    let pieces = [
        "Low", "é", "水", "trimf", "Gaussian", "MF1='", "1", "2.5", "−3", "–", "1e999", ",", ";", ":", " ", "\u{a0}",
        "\t", "|", "&", "[", "]", "(", ")", "\"", "\n", "\r", "\\", "∞",
    ];
    let (mut random, mut accepted) = (rand_pcg::Pcg64::seed_from_u64(1), 0);
    for _ in 0..20_000 {
        let text: String = (0..random.random_range(1..12)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        looks_like(&text);
        for set in read(&text).unwrap_or_default() {
            assert!(name::fault(&set.name).is_none() && set.function.fault().is_none(), "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 100, "{accepted}");
}
