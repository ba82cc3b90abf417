use std::io::Read;

use proptest::prelude::*;
use serde_json::json;

use super::row::Delimiter;
use super::*;
use crate::runtime::model::{Range, Side, System, Variable};
use crate::runtime::testing::seeded;

/// A system with no rules, so that its output `Y` is always 5.
fn system(inputs: &[&str]) -> System {
    let variable = |side, name: &str| Variable::new(side, name, Range::new(0.0, 10.0));
    let inputs = inputs.iter().map(|name| variable(Side::Input, name)).collect();
    System { inputs, outputs: vec![variable(Side::Output, "Y")], ..System::default() }
}

fn read(table: &str, inputs: &[&str]) -> Result<Data, Problem> {
    Data::read(table.as_bytes(), &Variables::of(&system(inputs)), &ReadOptions::default())
}

#[test]
fn unknown_outputs_are_left_out_of_the_error() {
    let data = read("y,note,b,a\n8,x,1,2\n,x,3,4\n\n4,x,5,6\nNA,x,7,8\n", &["A", "B"]).unwrap();
    assert_eq!((data.row(1), &data.lines[..]), (&[4.0, 3.0][..], &[2, 3, 5, 6][..]));
    let error = data.error(&data.results(&crate::runtime::testing::chain(&system(&["A", "B"]))), 0).unwrap();
    let (mean_absolute, r_squared) = (2.0, Some(-0.25));
    assert_eq!(error, ErrorMeasures { rms: 5f64.sqrt(), mean_absolute, r_squared, worst: 3.0, rows: 2, undefined: 0 });
}

#[test]
fn a_bad_table_is_refused_with_its_place() {
    for (table, parts) in [
        ("A,B\n3,\n", ["line 2", "missing input"]),
        ("A,B,Y\n1,2,lots\n", ["line 2", "lots"]),
        ("A,Y\n1,2\n", ["column", "B"]),
        ("A,B\n", ["header", "no rows"]),
        ("A,B,Note\n1,2,\"\n3,4,x\n", ["line 2", "quote"]),
    ] {
        let error = read(table, &["A", "B"]).unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn exported_results_follow_the_tables_own_columns_and_keep_every_row() {
    let (system, table) = (system(&["A"]), b"Id;A;Y\n007;1,5;2,5\n008;NA;1\n009;2;\n");
    let (file, mut exported) = (TableFile::read(table, &Default::default()).unwrap(), Vec::new());
    let (design, writer) = (crate::runtime::design::Design::new(system), &mut Writer::new(&mut exported));
    write_results(&file, &ReadOptions::default(), &design, false, writer, &Default::default()).unwrap();
    assert_eq!(exported, b"Id,A,Y,Y (computed)\n007,1.5,2.5,5\n008,NA,1,nan\n009,2,,5\n");
}

#[test]
fn a_heading_is_matched_loosely_when_only_one_variable_fits() {
    for heading in ["Aim Error", "aim_error", "AimError (°)", "aim-error[deg]", "Aim.Error"] {
        assert_eq!(read(&format!("Id,{heading}\n1,2\n"), &["AimError"]).unwrap().inputs, [2.0], "{heading}");
    }
    assert_eq!(read("Aim Error,aimerror\n1,2\n", &["AimError"]).unwrap().inputs, [2.0]);
    assert_eq!(read("a_b,ab\n1,2\n", &["AB", "A_B"]).unwrap().inputs, [2.0, 1.0]);
    assert!(read("a b\n1\n", &["AB", "A_B"]).unwrap_err().to_string().contains("fits both"));
    assert!(read("-A\n1\n", &["A"]).is_err());
    assert!(!read("A,Y (computed)\n1,2\n", &["A"]).unwrap().has_expected());
}

#[test]
fn stored_options_find_a_chosen_column_that_has_moved() {
    let stored = json!({ "DecimalMark": "Comma", "Columns": { "A": { "Index": 0, "Heading": "Temp" }, "Y": null } });
    let options: ReadOptions = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(serde_json::to_value(&options).unwrap(), stored);
    let data = Data::read(b"A;Y;Temp\n1;2;1.500\n", &Variables::of(&system(&["A"])), &options).unwrap();
    assert_eq!((&data.inputs[..], data.has_expected()), (&[1500.0][..], false));
}

#[test]
fn any_row_of_a_whole_table_can_show_the_decimal_mark() {
    let data = read(&format!("A;B\n1.500;1\n{}2,5;1\n", "1;1\n".repeat(30_000)), &["A"]).unwrap();
    assert_eq!((data.inputs[0], data.notes), (1500.0, Vec::new()));
}

/// Small whole numbers, columns that follow from each other and long tails make sums and means by chance.
#[test]
fn ordinary_rows_are_never_taken_for_totals() {
    use rand::RngExt;
    let mut random = crate::tools::sim::stream(1, 0);
    for case in 0..3000 {
        let mut value = || match case % 5 {
            0 => f64::from(random.random_range(0..2)),
            1 => f64::from(random.random_range(1..=10)),
            2 => f64::from(random.random_range(-20..=20)),
            3 => (1.0 / random.random_range(0.002..1.0f64)).round(),
            _ => f64::from(random.random_range(0..1000)) / 10.0,
        };
        let rows = 4 + case % 37;
        let mut line = || match (value(), value(), value()) {
            (a, b, y) if case % 3 == 0 => format!("{a},{b},{y}\n"),
            (a, b, _) if case % 3 == 1 => format!("{a},{b},{:.3}\n", 1.237 * a + 0.519 * b),
            (a, ..) => format!("{a},{:.2},{:.4}\n", 2.54 * a, 0.4536 * a),
        };
        let table = (0..rows).fold("Claim,A,B,Y\n".to_owned(), |table, row| {
            table + if rows > 20 && row % 3 == 0 { "Total loss," } else { "Repair," } + &line()
        });
        assert_eq!(read(&table, &["A", "B"]).unwrap().rows(), rows, "{table}");
    }
}

/// A source that gives a fixed number of bytes at a time.
struct Pieces<'a>(&'a [u8], usize);

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

/// Each row's line and cells.
fn stream(source: impl Read) -> Result<Vec<(usize, Vec<String>)>, Problem> {
    let mut table = Table::open(source, &Variables::of(&system(&["A"])), &ReadOptions::default())?;
    let (mut rows, mut row) = (Vec::new(), Row::default());
    loop {
        while table.read(&mut row)? {
            rows.push((row.line, row.cells().map(String::from).collect()));
        }
        if !table.fill()? {
            return Ok(rows);
        }
    }
}

#[test]
fn rows_do_not_depend_on_how_the_bytes_arrive() {
    let text = "\u{feff}Log of A today\r\n\r\nA;Note\r\n1;\"é\r\nß\"\r\r\n2;温";
    let expected = [(4, ["1", "é\nß"]), (7, ["2", "温"])].map(|(line, cells)| (line, cells.map(String::from).into()));
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>()] {
        for size in 1..=bytes.len() {
            assert_eq!(stream(Pieces(&bytes, size)).unwrap(), expected, "{size} at a time");
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn splitting_undoes_what_the_csv_crate_writes(cells in prop::collection::vec("[a é,;\"\n]{0,5}", 1..5)) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(&cells).unwrap();
        let (text, mut row) = (String::from_utf8(writer.into_inner().unwrap()).unwrap(), Row::default());
        let extent = row.split(&text, Delimiter::Comma).unwrap();
        prop_assert_eq!(row.cells().collect::<Vec<_>>(), cells);
        prop_assert_eq!((extent.bytes, extent.lines), (text.len(), text.matches('\n').count()));
    }

    #[test]
    fn stray_quotes_never_lose_a_row_silently(notes in prop::collection::vec("[x \"]{0,3}", 1..6), note_first: bool) {
        let line = |a: &str, note: &str| if note_first { format!("{note},{a}\n") } else { format!("{a},{note}\n") };
        let table = line("A", "Note") + &notes.iter().map(|note| line("1", note)).collect::<String>();
        if let Ok(data) = read(&table, &["A"]) {
            prop_assert!(data.rows() == notes.len() || !data.notes.is_empty(), "{table}");
        }
    }

    #[test]
    fn any_text_is_read_or_refused(table in "[AY#12.,;\t \"(é\r\n]{0,40}") {
        if let Ok(data) = read(&table, &["A"]) {
            prop_assert!(data.inputs.len() == data.rows() && data.inputs.iter().all(|value| value.is_finite()));
        }
    }
}
