//! `eval --csv`.

mod totals;
mod units;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use super::{Folder, Run, noise};
use crate::support::{assert_mentions, fan, with};

fn eval(table: impl AsRef<[u8]>) -> Run {
    eval_with("", table)
}

fn eval_with(options: &str, table: impl AsRef<[u8]>) -> Run {
    Folder::new().with("t.csv", table).run(format!("eval fan.json --csv t.csv {options}").trim_end())
}

impl Run {
    /// Asserts success with a warning.
    #[track_caller]
    fn warns(&self, expected: &str, parts: &[&str]) {
        assert_eq!((self.status, &*self.stdout), (0, expected), "{}", self.stderr);
        assert_mentions(&self.stderr, parts);
    }
}

#[test]
fn reads_stdin_and_keeps_the_tables_own_columns() {
    let folder = Folder::new().with("t.csv", "Id,HEAT\n\"a, b\",2\nc,0.123456789012345\n");
    let run = Run::of(folder.command("eval fan.json --csv -").stdin(File::open(folder.path("t.csv")).unwrap()));
    let full = crate::support::engine(&fan()).trace(&[0.123456789012345]).unwrap().outputs()[0];
    run.prints(&format!("Id,HEAT,Fan\n\"a, b\",2,20\nc,0.123456789012345,{full}\n"));
}

#[test]
fn matches_labels_and_marks_a_taken_heading() {
    let preset = with(fan(), "/Editor/Variables", serde_json::json!([{ "Name": "Heat", "Label": "Core heat" }]));
    let folder = Folder::new().with("a.json", preset.to_string()).with("t.csv", "core heat,fan\n2,19\n");
    folder.run("eval a.json --csv t.csv").prints("core heat,fan,Fan (computed)\n2,19,20\n");
}

#[test]
fn an_input_needs_a_column_or_a_value() {
    let folder = Folder::new().with("t.csv", "Haet\n2\n");
    folder.run("eval fan.json --csv t.csv").fails(1, &["t.csv: line 1", "Haet", "Heat=VALUE"]);
    folder.run("eval fan.json --csv t.csv Heat=4").prints("Haet,Fan\n2,40\n");
}

#[test]
fn reads_what_spreadsheets_save() {
    let utf16: Vec<u8> = "\u{feff}Id\tHeat\r\né\t2.5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for table in [
        "\u{feff}Id,Heat\r\né,2.5".as_bytes(),
        "Id;Heat;;\ré;2,5;;\r;;;\r".as_bytes(),
        "Readings, March\n\nId,Heat\n\né,\"2,5\"\n".as_bytes(),
        b"sep=;\nId;Heat\n\xe9;2.5\n",
        &utf16,
    ] {
        eval(table).prints("Id,Heat,Fan\né,2.5,25\n");
    }
}

#[test]
fn rows_are_not_skipped_for_a_later_line_that_looks_like_a_header() {
    eval("Heat,Note\n2,\"see\nHeat;a;b\n3\"\n").prints("Heat,Note,Fan\n2,\"see\nHeat;a;b\n3\",20\n");
    eval("Heat\n2\nHeat,Id\n3,a\n").fails(1, &["line 3"]);
    eval("Heat\nHeat,Id\n3,a\n").prints("Heat,Id,Fan\n3,a,30\n");
}

#[test]
fn text_like_a_formula_stays_text() {
    eval("Id,Heat\n=1+1,2\n@x,2\n-3,2\n").prints("Id,Heat,Fan\n'=1+1,2,20\n'@x,2,20\n-3,2,20\n");
}

#[test]
fn a_bad_row_is_named_after_the_rows_before_it() {
    for (row, cause) in [
        ("b,inf", "not a finite number"),
        ("b,warm", "not a finite number"),
        ("b,2,5", "semicolons"),
        ("b,\"1,234\"", "thousands"),
    ] {
        let run = eval(format!("Id,Heat\r\n\"a\r\nz\",2\r\n\r\n{row}\r\n"));
        run.fails(1, &["t.csv: line 5", cause]);
        assert_eq!(run.stdout, "Id,Heat,Fan\n\"a\nz\",2,20\n");
    }
    eval("").fails(1, &["t.csv", "empty"]);
    eval(b"PK\x03\x04").fails(1, &["the workbook is damaged"]);
}

#[test]
fn an_undefined_output_is_nan_and_stops_a_chain_at_its_row() {
    let preset = with(with(fan(), "/Outputs/0/Fallback", "Undefined"), "/Rules", ["IF Heat IS Low THEN Fan IS Off"]);
    let folder = Folder::new().with("a.json", preset.to_string()).with("noise.json", noise());
    let folder = folder.with("t.csv", "Heat\n2\n8\n2\n");
    let alone = folder.run("eval a.json --csv t.csv");
    assert_eq!((alone.status, &*alone.stdout), (0, "Heat,Fan\n2,0\n8,nan\n2,0\n"));
    let chained = folder.run("eval a.json noise.json --csv t.csv");
    chained.fails(1, &["t.csv: line 3", "noise.json", "Fan is undefined"]);
    assert_eq!(chained.stdout, "Heat,Fan,Noise\n2,0,0\n");
}

#[test]
fn a_long_table_comes_out_whole_and_in_order() {
    let rows = |row: fn(usize) -> String| (0..20_000).map(row).collect::<String>();
    let expected = rows(|at| format!("{at},{},{}\n", at % 9, at % 9 * 10));
    eval(format!("Id,Heat\n{}", rows(|at| format!("{at},{}\n", at % 9)))).prints(&format!("Id,Heat,Fan\n{expected}"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    // More than a pipe holds, so a write fails whenever the reader leaves.
    let folder = Folder::new().with("t.csv", format!("Heat\n{}", "2\n".repeat(100_000)));
    let mut command = folder.command("eval fan.json --csv t.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_stray_quote_loses_no_row_silently() {
    for rows in [
        "3,\"\n4,c\n",
        "3,\"",
        "3,\"\n4,\"\n5,d\n",
        "3,\"\n4,c\n5,\"\n",
        "3,\"big\n4,c\n5,\"d, e\"\n",
        &format!("3,\"big\n{}", "4,c\n".repeat(40_000)),
    ] {
        let run = eval(format!("Heat,Note\n2,a\n{rows}"));
        run.fails(1, &["t.csv: line 3: a quote opens here"]);
        assert_eq!(run.stdout, "Heat,Note,Fan\n2,a,20\n");
    }
    eval("Note,Heat\na,2\n\",3\n\",4\n").fails(1, &["line 3", "ditto"]);
    eval("A,B,Heat,C\n\",\",3,4\n").fails(1, &["line 2", "ditto"]);
    eval("A,Heat,B\n\"x\ny\",2,\"z\n").fails(1, &["line 3", "never closed"]);
    eval("\"Heat,Note\n2,a\n").fails(1, &["line 1", "never closed"]);
    // This is valid CSV, and may be meant.
    eval("Heat,Note\n2,\"big\n3,5\"\n").warns("Heat,Note,Fan\n2,\"big\n3,5\",20\n", &["line 2", "line 3", "one row"]);
    eval("Heat,\"Size\n2,5\"\n3,a\n").warns("Heat,\"Size\n2,5\",Fan\n3,a,30\n", &["line 1", "one row"]);
    eval("\"Pipes\nHeat,Note\n2,5\" pipe\n").prints("Heat,Note,Fan\n2,\"5\"\" pipe\",20\n");
}

#[test]
fn a_number_that_the_variables_columns_do_not_settle_is_refused() {
    for table in [
        "Id;Heat\na;1.500\nb;2.500\n",
        "Id;Heat\na;1,500\n",
        "Id\tHeat\na\t1.500\n",
        "Heat\n1.500\n",
        "Date;Heat\n01.03;1.500\n",
        "Version;Heat\n1.2;1.500 €\n",
        "Cost;Heat\n2,5;1.500\n",
        "Cost,Heat\n\"2,5\",1.500\n",
    ] {
        let folder = Folder::new().with("t.csv", table);
        for call in ["eval fan.json --csv t.csv", "tune data --system fan.json --csv t.csv --out new.json"] {
            folder.run(call).fails(1, &["t.csv: line 2", "under Heat may be 1.5", "1500", "--decimal comma"]);
        }
    }
}

#[test]
fn the_decimal_mark_can_be_stated() {
    let table = "Id;Heat\na;1.500\nb;2.500\n";
    eval_with("--decimal point", table).prints("Id,Heat,Fan\na,1.500,15\nb,2.500,25\n");
    eval_with("--decimal comma", table).warns("Id,Heat,Fan\na,1500,80\nb,2500,80\n", &["clamped"]);
    eval_with("--decimal comma", "Heat\n2,5\n").prints("Heat,Fan\n2.5,25\n");
    eval_with("--decimal comma", "Id;Heat\na;2.5\n").fails(1, &["line 2", "has a decimal point"]);
}

#[test]
fn a_column_shows_the_value_that_was_used() {
    eval_with("Heat=4", "Id,Heat\na,2\nb,warm\n").prints("Id,Heat,Fan\na,4,40\nb,4,40\n");
}

#[test]
fn a_decimal_mark_that_the_table_shows_needs_no_note() {
    eval("Id;Heat\na;1.500\nb;2.5\n").prints("Id,Heat,Fan\na,1.500,15\nb,2.5,25\n");
    eval("Id;Heat\na;1,500\nb;2,5\n").prints("Id,Heat,Fan\na,1.5,15\nb,2.5,25\n");
    eval("Fan;Heat\n0.5;2\n1;1,500\n").warns("Fan,Heat,Fan (computed)\n0.5,2,20\n1,\"1,500\",80\n", &["clamped"]);
    eval("Id,Heat\na,1.500\n").prints("Id,Heat,Fan\na,1.500,15\n");
}

#[test]
fn a_mark_that_a_far_later_row_disproves_ends_the_run() {
    let rows = "b;1.500\n".repeat(30_000);
    eval(format!("Id;Heat\na;0.5\n{rows}z;2,5\n")).fails(1, &["line 30003", "has a decimal comma"]);
}

#[test]
fn a_missing_input_gives_nan_or_the_default_or_an_error() {
    let table = "Id,Heat\na,2\nb,\nc,NaN\nd, NA\ne\nf,3\n";
    let with_nan = "Id,Heat,Fan\na,2,20\nb,,nan\nc,NaN,nan\nd, NA,nan\ne,,nan\nf,3,30\n";
    eval(table).warns(with_nan, &["4 rows", "line 3", "nan"]);
    let with_default = "Id,Heat,Fan\na,2,20\nb,1,10\nc,1,10\nd,1,10\ne,1,10\nf,3,30\n";
    eval_with("--missing default", table).warns(with_default, &["4 rows", "default"]);
    let stopped = eval_with("--missing stop", table);
    stopped.fails(1, &["t.csv: line 3", "under Heat is empty"]);
    assert_eq!(stopped.stdout, "Id,Heat,Fan\na,2,20\n");

    eval("Heat\nNA\n\"\"\n2\n").warns("Heat,Fan\nNA,nan\n,nan\n2,20\n", &["2 rows"]);
    eval("Heat\n2\n\n3\n").warns("Heat,Fan\n2,20\n3,30\n", &["line 3", "empty"]);
    let chain = Folder::new().with("noise.json", noise()).with("t.csv", "Heat\nNA\n0.5\n");
    chain.run("eval fan.json noise.json --csv t.csv").warns("Heat,Fan,Noise\nNA,nan,nan\n0.5,5,50\n", &["1 row"]);
}

#[test]
fn a_row_of_units_is_skipped_but_a_faulty_value_is_not() {
    for units in ["s,°C", ",[m/s2]", "-,-", ",1/min"] {
        eval(format!("Id,Heat\n{units}\na,2\n")).warns("Id,Heat,Fan\na,2,20\n", &["line 2", "units"]);
    }
    for row in ["a,2..5", "a,about 2", "a,inf", "a,#DIV/0!", "a,2k", "1,warm"] {
        eval(format!("Id,Heat\n{row}\na,2\n")).fails(1, &["line 2", "not a finite number"]);
    }
}

#[test]
fn reads_what_numpy_and_r_write() {
    for table in ["# Heat,Id\n2,7\n", "#Heat,Id\n2,7\n", "# Run 4\n# Heat Id\n2 7\n", "  Heat \t Id\n   2    7 \n"] {
        eval(table).prints("Heat,Id,Fan\n2,7,20\n");
    }
    eval("#,Heat\n1,2\n").prints("#,Heat,Fan\n1,2,20\n");
    eval("\"Id\" \"Heat\"\n\"1\" \"a b\" 2\n\"2\" \"\" 3\n").prints(",Id,Heat,Fan\n1,a b,2,20\n2,,3,30\n");
    eval("\"Heat\"\n\"1\" 2\n").prints(",Heat,Fan\n1,2,20\n");
    eval("Id Heat (K)\na 2\n").prints("Id,Heat (K),Fan\na,2,20\n");
    eval("Id, Heat\n \"a, b\", 2\n").prints("Id,Heat,Fan\n\"a, b\", 2,20\n");
}

#[test]
fn a_table_whose_columns_are_unclear_is_refused_with_the_cause() {
    for (table, cause) in [
        ("2.0e+00 3.0e+00\n4.0e+00 5.0e+00\n", "no header"),
        ("2,3\n4,5\n", "no header"),
        ("# Heat,Id\n2 7\n", "separated by spaces and the header by commas"),
        ("# Heat Fan\n2,7\n", "separated by commas and the header by spaces"),
        ("Id Heat\n1 2\n3\n", "which cell is empty"),
        ("Id Heat\n1 a 2\n", "row names"),
        ("Heat index\n2\n", "no column for the input Heat"),
        ("Heat (C),Heat (F)\n2,3\n", "columns 1 and 2 are both Heat"),
        (&format!("{}\n", "Remark".repeat(100)).repeat(2000), "first 1 MiB"),
    ] {
        eval(table).fails(1, &[cause]);
    }
}

#[test]
fn a_header_is_found_far_down() {
    for remarks in [60, 9000] {
        eval(format!("{}Id,Heat\na,2\n", "Probe,on bench\n".repeat(remarks))).prints("Id,Heat,Fan\na,2,20\n");
    }
    eval("1,2\n3,4\nId,Heat\na,2\n").warns("Id,Heat,Fan\na,2,20\n", &["line 1", "skipped"]);
    eval("Heat,Id\n2,a\nHeat,Fan\n3,4\n").fails(1, &["line 3"]);
}

#[test]
fn a_row_of_totals_is_pointed_out() {
    eval("Id,Heat\na,2\nTotal,2\n").warns("Id,Heat,Fan\na,2,20\nTotal,2,20\n", &["line 3", "totals"]);
}

#[test]
fn reads_short_tables_in_windows_1252() {
    use encoding_rs::WINDOWS_1252;
    for word in ["°", "µ", "é", "5 µm"] {
        let table = format!("Heat,Id\n2,{word}\n");
        eval(WINDOWS_1252.encode(&table).0).prints(&format!("Heat,Id,Fan\n2,{word},20\n"));
    }
    eval(b"Heat,Id\n2,\xc3\xa9\n2,\xe9\n").prints("Heat,Id,Fan\n2,é,20\n2,é,20\n");
}

#[test]
fn activations_follow_the_results() {
    let expected =
        "Heat,Fan,Fan.Off,Fan.Full,Fan (strongest)\n2,20,0.75,0.25,Off\nNA,nan,nan,nan,\n6,60,0.25,0.75,Full\n";
    eval_with("--activations", "Heat\n2\nNA\n6\n").warns(expected, &["1 row"]);
}

#[test]
fn each_row_on_stdin_is_answered_before_the_next_is_sent() {
    let folder = Folder::new();
    let mut command = folder.command("eval fan.json --csv -");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    for (sent, answer) in
        [("Id;Heat\r\n", "Id,Heat,Fan"), ("a;2\r\nb;", "a,2,20"), ("2,5\r", "b,2.5,25"), ("\nc;NA\n", "c,NA,nan")]
    {
        stdin.write_all(sent.as_bytes()).unwrap();
        // The limit only keeps a failure from hanging the tests.
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).as_deref(), Ok(answer));
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn spaces_in_the_headings_and_cells_of_a_table_with_tabs_separate_nothing() {
    eval("Id no\tHeat\tFan\na b\t2\t1\n").prints("Id no,Heat,Fan,Fan (computed)\na b,2,1,20\n");
    eval("Heat\tOld Fan\n2\t1 234\n").prints("Heat,Old Fan,Fan\n2,1 234,20\n");
}
