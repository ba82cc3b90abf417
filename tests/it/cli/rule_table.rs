//! A table of rules, which `convert` makes into a system.

use fuzzyforge::System;
use rust_xlsxwriter::Format;

use super::workbook::{book, sheet};
use super::{Folder, Run};

/// What `convert` says of a table, and each of the system's variables with its sets, and then its rules.
fn convert(table: impl AsRef<[u8]>) -> (Run, Vec<String>) {
    let folder = Folder::new().with("t.csv", table);
    let run = folder.run("convert t.csv o.json");
    let system = System::load(folder.path("o.json")).unwrap_or_default();
    let variables = system.inputs.iter().chain(&system.outputs).map(|variable| {
        format!("{}: {}", variable.name, Vec::from_iter(variable.sets.iter().map(|set| set.title())).join(", "))
    });
    (run, variables.chain(system.rules.iter().map(|rule| rule.text().to_owned())).collect())
}

#[test]
fn a_list_has_its_sets_in_the_order_that_they_mean() {
    let (run, system) = convert(
        "The fan\n\nRule,Heat (°C),Load,Fan speed,Weight\n1,Hot,High,Very fast,\n2,Cold,any,Off,\n\
         3,Warm,Low or Medium,Slow,0.5\n4,hot,not High,Fast,\n5,-,Medium,Slow,1\n",
    );
    assert_eq!(run.stderr, "note: t.csv: read 5 rules from Heat and Load to Fan_speed\n");
    let expected = [
        "Heat: Cold, Warm, Hot",
        "Load: Low, Medium, High",
        "Fan_speed: Off, Slow, Fast, Very fast",
        "IF Heat IS Hot AND Load IS High THEN Fan_speed IS Very_fast",
        "IF Heat IS Cold THEN Fan_speed IS Off",
        "IF Heat IS Warm AND (Load IS Low OR Load IS Medium) THEN Fan_speed IS Slow WITH 0.5",
        "IF Heat IS Hot AND Load IS NOT High THEN Fan_speed IS Fast",
        "IF Load IS Medium THEN Fan_speed IS Slow",
    ];
    assert_eq!(system, expected);
}

#[test]
fn a_textbooks_grid_is_odd_about_zero() {
    let grid = "Push\ne \\ de;N;ZE;P\nP;ZE;PS;PB\nZE;NS;ZE;PS\nN;NB;NS;ZE\n";
    let (run, system) = convert(grid);
    assert_eq!(run.stderr, "note: t.csv: read 9 rules from e and de to Push\n");
    assert_eq!(
        system[..4],
        ["e: N, ZE, P", "de: N, ZE, P", "Push: NB, NS, ZE, PS, PB", "IF e IS P AND de IS N THEN Push IS ZE"]
    );
    let folder = Folder::new().with("t.csv", grid);
    folder.run("convert t.csv o.json").fails(0, &["9 rules"]);
    let push =
        |inputs: &str| folder.run(&format!("eval o.json {inputs} --json")).json()["outputs"]["Push"].as_f64().unwrap();
    assert!(push("e=0 de=0").abs() < 1e-9 && push("e=0.5 de=0.2") > 0.1);
    assert!((push("e=0.5 de=0.2") + push("e=-0.5 de=-0.2")).abs() < 1e-9);
}

#[test]
fn a_grid_in_any_words_keeps_its_own_order() {
    let (_, system) = convert("Luft,Trocken,Normal,Feucht\nKalt,Aus,Aus,Halb\nWarm,Aus,Halb,An\nHeiß,Halb,An,An\n");
    assert_eq!(system[..2], ["Luft: Kalt, Warm, Heiß", "Column: Trocken, Normal, Feucht"]);
    assert_eq!(system.len(), 3 + 9);
}

#[test]
fn the_line_that_gives_excel_the_separator_names_no_output() {
    let (_, system) = convert("sep=;\ne \\ de;N;P\nN;NB;ZE\nP;ZE;PB\n");
    assert_eq!(system[2], "Output: NB, ZE, PB");
}

#[test]
fn merged_cells_name_a_grids_inputs_and_repeat_a_lists_conditions() {
    let mut grid = sheet("Grid", ";||Dry|Wet;|Cold|Off|Slow;|Hot|Slow|Fast");
    for (top, left, bottom, right, text) in [(0, 0, 1, 1, "Fan"), (0, 2, 0, 3, "Air"), (2, 0, 3, 0, "Heat")] {
        grid.merge_range(top, left, bottom, right, text, &Format::new()).unwrap();
    }
    let (run, system) = convert(book([sheet("Read me", "From the expert"), grid]));
    run.fails(0, &["read the sheet \"Grid\""]);
    assert_eq!(system[..3], ["Heat: Cold, Hot", "Air: Dry, Wet", "Fan: Off, Slow, Fast"]);

    let mut list = sheet("List", "Heat|Load|Fan;|Low|Slow;|High|Fast");
    list.merge_range(1, 0, 2, 0, "Hot", &Format::new()).unwrap();
    assert_eq!(convert(book([list])).1[4], "IF Heat IS Hot AND Load IS High THEN Fan IS Fast");
}

#[test]
fn outputs_can_be_marked_and_the_table_that_report_writes_comes_back() {
    let rules = ["IF Heat IS Low OR Load IS Low THEN Fan IS Slow AND Pump IS Off", "IF Load IS High THEN Pump IS On"];
    let table = "IF Heat,AND/OR,IF Load,THEN Fan,THEN Pump\nLow,OR,Low,Slow,Off\n,,High,,On\n";
    let folder = Folder::new().with("t.csv", table);
    folder.run("convert t.csv o.json").fails(0, &["from Heat and Load to Fan and Pump"]);
    assert_eq!(folder.run("report o.json again.csv").status, 0);
    assert_eq!(convert(folder.read("again.csv")).1[4..], rules);
    let (_, banded) = convert("Inputs,,Outputs,\nHeat,Load,Fan,Pump\nLow,Low,Slow,Off\n,High,,On\n");
    assert_eq!(banded[5], rules[1]);
}

#[test]
fn whatever_is_assumed_is_said() {
    let (run, _) = convert("Sky,Heat,Wind,Play\nSunny,Hot,No,No\nRain,Mild,Yes,Yes\nSunny,Hot,No,Yes\nBy Ann,,,\n");
    run.fails(0, &["Play is taken for the only output", "order of Sky's sets", "if the rows are cases, use learn"]);
    run.fails(0, &["line 4: the rule has the conditions of line 2", "line 5: the row has no conclusion"]);
}

#[test]
fn what_is_no_table_of_rules_is_refused() {
    for (table, refusal) in [
        ("Heat,Fan\n1,2\n1,3\n", "line 2: \"1\" for Heat is no name of a set"),
        ("Low,Low,High\nLow,High,Low\nHigh,Low,Low\n", "no header"),
        (
            "Heat,Load,Fan\nLow,Low,Slow,ask Ann\nHigh,Low,Fast\nHigh,High,Fast\n",
            "line 1: some column below has no heading",
        ),
        ("A \\ B,Low,High\nLow,Off,On\nA \\ B,Low,High\nLow,On,On\n", "line 4: the row needs a set of its own"),
        ("Heat,Fan,Weight\nLow,Slow,2\n", "line 2: \"2\" under Weight is no weight"),
    ] {
        let (run, system) = convert(table);
        run.fails(1, &[refusal]);
        assert!(system.is_empty());
    }
}

#[test]
fn a_column_of_yes_and_no_is_a_yes_or_no_input() {
    let folder = Folder::new().with("t.csv", "Open?,Heat,Fan\nyes,High,Slow\nNo,High,Fast\nany,Low,Off\n");
    assert_eq!(folder.run("convert t.csv o.json").status, 0);
    let folder = folder.with("rows.csv", "Open?,Heat\nY,1\nNo,1\n");
    let run = folder.run("eval o.json --csv rows.csv --activations");
    assert_eq!(Vec::from_iter(run.stdout.lines().skip(1).filter_map(|it| it.rsplit(',').next())), ["Slow", "Fast"]);
}

#[test]
fn no_condition_is_dropped_for_its_name() {
    let rules = |table: &str| Vec::from_iter(convert(table).1.into_iter().filter(|line| line.starts_with("IF ")));
    assert_eq!(
        rules("IF Grade,THEN Pay\nA+,High\nA or B,Low\n"),
        ["IF Grade IS A THEN Pay IS High", "IF Grade IS A2 OR Grade IS B THEN Pay IS Low"]
    );
    assert_eq!(rules("IF Doors,THEN Fan\nNone,Fast\nAll,Off\n")[1], "IF Doors IS All THEN Fan IS Off");
    assert_eq!(
        rules("IF Heat,State,THEN Fan\nHigh,Running,Fast\nHigh,Off,Slow\n")[1],
        "IF Heat IS High AND State IS Off THEN Fan IS Slow"
    );
}

#[test]
fn brackets_within_a_cell_are_refused() {
    for cell in ["not (Low or High)", "(Low OR Medium) AND NOT High", "(Low) or (High)"] {
        let (run, _) = convert(format!("IF Heat,THEN Fan\nLow,Slow\nHigh,Fast\n{cell},Off\n"));
        run.fails(1, &["line 4", "brackets", "Low or Medium"]);
    }
    assert_eq!(convert("IF Heat,THEN Fan\nLow (0-5),Slow\nHigh (5-9),Fast\n").0.status, 0);
}

#[test]
fn a_footnote_or_a_byline_changes_no_grid() {
    let grid = ",,Trend,,\n,,Falling,Steady,Rising\nLevel,Low,Open,Open,Hold\n,High,Hold,Close,Close\n";
    let (_, clean) = convert(grid);
    assert_eq!((clean.len(), &*clean[3]), (9, "IF Level IS Low AND Trend IS Falling THEN Output IS Open"));
    for footnote in ["Ask before you change this,,,,", "Rev. B,,,,", ",,,,Ask before you change this"] {
        let (run, system) = convert(format!("{grid},,,,\n{footnote}\n"));
        assert!(system == clean && run.stderr.contains("line 6"), "{footnote}: {run:?}");
    }
    assert_eq!(convert(format!("Typed by hand,,,,\n{grid}")).1, clean);
}
