//! Workbooks as tables, and as results. LibreOffice saved the three `rooms` samples, and xlwt the other.

use std::io::{Cursor, Write};

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Folder, Run};
use crate::support::{assert_mentions, fan, with};

const ROOMS: [(&str, &[u8]); 3] = [
    ("rooms.xlsx", include_bytes!("../../samples/workbooks/rooms.xlsx")),
    ("rooms.xls", include_bytes!("../../samples/workbooks/rooms.xls")),
    ("rooms.ods", include_bytes!("../../samples/workbooks/rooms.ods")),
];
const ROOMS_AS_CSV: &str = "\
Id,Room,Day,Read at,Open for,Heat,Area,Rent,Used,Half,Remark,Fan
007,Hall,2026-03-01,2026-03-01 14:02:07,25:30:00,7%,1.234 m²,1500.5 €,TRUE,0.617,\"say \"\"hi\"\"\nagain\",70
012,Café,2026-12-24,2026-03-02 00:00:00,00:01:30,2.5%,20 m²,-18 €,FALSE,#DIV/0!,\"1,5\",25
";

/// A sheet whose rows are parted by `;` and cells by `|`. A cell is a number or a formula if it looks like one, unless
/// it starts with `'`.
pub fn sheet(name: &str, cells: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, line) in (0..).zip(cells.split(';')) {
        for (column, cell) in (0..).zip(line.split('|')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) if cell.starts_with('=') => sheet.write(row, column, Formula::new(cell)),
                Err(_) => sheet.write(row, column, cell.trim_start_matches('\'')),
            }
            .unwrap();
        }
    }
    sheet
}

pub fn book(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An `.ods` with the heading Heat over these rows.
fn ods(rows: &str) -> Vec<u8> {
    let heading = "<t:table-row><t:table-cell o:value-type='string'><x:p>Heat</x:p></t:table-cell></t:table-row>";
    zipped(&[("content.xml", &format!("<o:spreadsheet><t:table t:name='A'>{heading}{rows}</t:table></o:spreadsheet>"))])
}

fn eval(bytes: impl AsRef<[u8]>, options: &str) -> Run {
    Folder::new().with("t.xlsx", bytes).run(format!("eval fan.json --csv t.xlsx {options}").trim())
}

/// Forty cases in which Fan is the square of Heat.
fn cases() -> String {
    (0..40)
        .map(|row| f64::from(row * 7 % 40) / 8.0)
        .fold("Heat|Fan".into(), |all, it| format!("{all};{it}|{}", it * it))
}

#[test]
fn each_format_gives_what_its_cells_mean_with_all_their_digits() {
    for (name, bytes) in ROOMS {
        let folder = Folder::new().with(name, bytes);
        let run = folder.run(&format!("eval fan.json --csv {name}"));
        assert_eq!(run.stdout, ROOMS_AS_CSV, "{name}");
        assert_eq!(run.stderr, format!("note: {name}: read the sheet \"Rooms\", and not \"Notes\" or \"Old\"\n"));
        folder.run(&format!("eval fan.json --csv {name} --sheet old")).prints("Heat,Fan\n8,80\n");
        let piped =
            Run::of(folder.command("eval fan.json --csv -").stdin(std::fs::File::open(folder.path(name)).unwrap()));
        assert_eq!(piped.stdout, ROOMS_AS_CSV);
    }
}

#[test]
fn a_fault_has_its_sheet_and_the_sheets_own_row() {
    for (name, bytes) in ROOMS {
        let run = Folder::new().with(name, bytes).run(&format!("eval fan.json --csv {name} --column Heat=Half"));
        run.fails(1, &["sheet \"Rooms\": line 5: \"#DIV/0!\" under Half"]);
    }
}

#[test]
fn a_sheet_is_never_guessed_among_those_that_suit() {
    let two = book([sheet("May", "Heat;1"), sheet("June", "Heat;2"), sheet("Empty", "")]);
    eval(&two, "").fails(1, &["\"May\" or \"June\"; choose one with --sheet"]);
    eval(&two, "--sheet June").prints("Heat,Fan\n2,20\n");
    eval(&two, "--sheet July").fails(1, &["no sheet \"July\"", "\"May\" and \"June\""]);
    eval(&two, "--sheet Empty").fails(1, &["is empty"]);
    eval("Heat\n1\n", "--sheet May").fails(1, &["no workbook"]);

    let (mut shown, mut hidden) = (sheet("Cover", ""), sheet("Old", "Heat;1"));
    shown.set_active(true);
    hidden.set_hidden(true);
    eval(book([shown, hidden]), "").fails(1, &["only hidden sheets", "--sheet"]);
}

#[test]
fn the_decimal_mark_concerns_only_numbers_that_are_text() {
    eval(book([sheet("A", "Heat;1.125;'2,5")]), "").prints("Heat,Fan\n1.125,11.25\n2.5,25\n");
    let unclear = book([sheet("A", "Heat;1.125;'1,500")]);
    eval(&unclear, "").fails(1, &["line 3", "may be 1.5", "--decimal"]);
    eval(&unclear, "--decimal comma").prints("Heat,Fan\n1.125,11.25\n1.5,15\n");
}

#[test]
fn a_formula_that_was_never_calculated_is_no_zero_and_no_gap() {
    let no_value = "<t:table-row><t:table-cell t:formula='of:=1+1'/></t:table-row>";
    let xls = include_bytes!("../../samples/workbooks/uncalculated.xls").to_vec();
    for bytes in [book([sheet("A", "Heat;=1+1")]), ods(no_value), xls] {
        eval(bytes, "").fails(1, &["line 2: the cell under Heat is a formula with no saved value"]);
    }
    let mut saved = sheet("A", "Heat;0;=1+1");
    saved.set_formula_result(2, 0, "2");
    eval(book([saved]), "").prints("Heat,Fan\n0,0\n2,20\n");

    let total = eval(book([sheet("A", "Room|Heat;Hall|2;Total|=SUM(B2)")]), "");
    assert_eq!(total.stdout, "Room,Heat,Fan\nHall,2,20\n");
    total.fails(0, &["line 3: the row has the totals"]);
}

#[test]
fn learning_checking_fitting_and_plotting_take_a_sheet() {
    let with_total = format!("{};97.5|320.9375", cases());
    let sheets =
        [sheet("Notes", "Fan|What is blown;Heat|What is felt"), sheet("Train", &with_total), sheet("Test", &cases())];
    let folder =
        Folder::new().with("t.xlsx", book(sheets)).with("t.csv", with_total.replace(';', "\n").replace('|', ","));
    let learn = |options: &str| folder.run(&format!("learn {options} --output Fan --out o.json --json"));
    learn("t.xlsx").fails(1, &["\"Train\" or \"Test\"; choose one with --sheet"]);
    let from_sheet = learn("t.xlsx --sheet Train");
    from_sheet.fails(0, &["line 42: the row has the totals"]);
    assert_eq!(from_sheet.json(), learn("t.csv").json());
    learn("t.xlsx --sheet Train --check t.xlsx").fails(1, &["choose one with --check-sheet"]);
    let checked = learn("t.xlsx --sheet Train --check t.xlsx --check-sheet Test").json();
    assert_eq!(checked["check"], learn("t.xlsx --sheet Train --check t.csv").json()["check"]);
    assert!(checked["check"].is_number());

    let tune =
        |table: &str| folder.run(&format!("tune data --system fan.json --csv {table} --out f.json --iterations 2"));
    assert_eq!(tune("t.xlsx --sheet Train").stdout, tune("t.csv").stdout);
    folder.run("plot fan.json a.svg --fit t.xlsx --sheet Train").fails(0, &["line 42"]);
    folder.run("plot fan.json b.svg --fit t.csv").fails(0, &["line 42"]);
    assert_eq!(folder.read("a.svg"), folder.read("b.svg"));
}

#[test]
fn a_logs_times_are_times_and_not_days() {
    for (start, code) in [(46_082.998, "yyyy-mm-dd hh:mm"), (0.998, "hh:mm:ss"), (0.0, "[mm]:ss")] {
        let (mut log, format) = (sheet("Log", "Time|Power|Warmth"), Format::new().set_num_format(code));
        for row in 0..300 {
            let seconds = f64::from(row) * 1.5;
            log.write_with_format(row + 1, 0, start + seconds / 86_400.0, &format).unwrap();
            let (power, warmth) =
                if seconds < 45.0 { (0.0, 0.0) } else { (10.0, 20.0 * -((45.0 - seconds) / 60.0).exp_m1()) };
            log.write_row(row + 1, 1, [power, warmth]).unwrap();
        }
        let folder = Folder::new().with("log.xlsx", book([log]));
        let fit = folder.run("identify log.xlsx --time Time --input Power --output Warmth --json").json();
        assert!((fit["time_constants"][0].as_f64().unwrap() - 60.0).abs() < 0.5, "{code}: {fit}");
    }
}

#[test]
fn a_workbook_past_a_limit_is_refused() {
    let mut far = sheet("A", "Heat;1");
    far.write(1_048_575, 16_383, 1).unwrap();
    eval(book([far]), "").fails(1, &["XFD1048576", "20000000 cells"]);

    let repeated = |rows: &str, columns: &str, cell: &str| {
        format!(
            "<t:table-row t:number-rows-repeated='{rows}'><t:table-cell t:number-columns-repeated='{columns}' {cell}/></t:table-row>"
        )
    };
    let (two, long) = ("o:value-type='float' o:value='2'", format!("o:string-value='{}'", "a".repeat(100_000)));
    eval(ods(&(repeated("2", "1", two) + &repeated("1048000", "16384", ""))), "").prints("Heat,Fan\n2,20\n2,20\n");
    eval(ods(&(repeated("99999999999", "1", "") + &repeated("1", "1", two))), "").fails(1, &["20000000 cells"]);
    eval(ods(&repeated("1", "1000", &long)), "").fails(1, &["32 MiB of text"]);

    // An archive's list of parts gives each one's size 22 bytes before its name.
    for (part, size, refusal) in [
        ("xl/worksheets/sheet1.xml", 600 << 20, "512 MiB when it is unpacked"),
        ("xl/sharedStrings.xml", 65 << 20, "64 MiB of texts"),
        ("xl/worksheets/sheet1.xml", 10u32, "damaged"),
    ] {
        let mut bytes = book([sheet("A", "Heat;1")]);
        let at = bytes.windows(part.len()).rposition(|it| it == part.as_bytes()).unwrap() - 22;
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        eval(bytes, "").fails(1, &[refusal]);
    }
}

#[test]
fn a_workbook_that_cannot_be_read_says_why() {
    for (_, bytes) in ROOMS {
        eval(&bytes[..bytes.len() / 2], "").fails(1, &["t.xlsx: the workbook is damaged"]);
    }
    for (stream, contents) in [("EncryptedPackage", &[0; 6]), ("Workbook", &[0x2f, 0, 2, 0, 0, 0])] {
        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        file.create_stream(stream).unwrap().write_all(contents).unwrap();
        eval(file.into_inner().into_inner(), "").fails(1, &["has a password"]);
    }
    eval(zipped(&[("content.xml", "?"), ("META-INF/manifest.xml", "<m:encryption-data/>")]), "")
        .fails(1, &["has a password"]);
    eval(zipped(&[("word/document.xml", "")]), "").fails(1, &["save it as .xlsx or CSV"]);
    eval(book([sheet("A", "")]), "").fails(1, &["every sheet of the workbook is empty"]);
}

fn second_row(folder: &Folder, name: &str) -> Vec<Data> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(folder.path(name)).unwrap();
    assert!(workbook.worksheet_formula("Results").unwrap().is_empty());
    workbook.worksheet_range("Results").unwrap().rows().nth(1).unwrap().to_vec()
}

#[test]
fn results_in_a_workbook_have_numbers_as_numbers_and_text_as_text() {
    let table = "Id;Note;Phone;Card;Code;Size;Share;Heat\n007;=1+1;+4930123;4111111111111111;12E3;1.234,5;12,5%;2,5\n";
    let in_percent = with(fan(), "/Editor", json!({ "Variables": [{ "Name": "Fan", "Unit": "%" }] })).to_string();
    let folder = Folder::new().with("t.csv", table).with("percent.json", in_percent);
    folder.run("eval fan.json --csv t.csv --out r.xlsx").prints("");
    let texts = ["007", "=1+1", "+4930123", "4111111111111111", "12E3"].map(|text| Data::String(text.into()));
    assert_eq!(second_row(&folder, "r.xlsx"), [&texts[..], &[1234.5, 0.125, 2.5, 25.0].map(Data::Float)].concat());
    folder.run("eval percent.json --csv t.csv --out p.xlsx").prints("");
    assert_eq!(second_row(&folder, "p.xlsx")[8], Data::Float(0.25));
    assert_mentions(&folder.run("eval percent.json --csv p.xlsx").stdout, &["12.5%,2.5,25%,25\n"]);
}

#[test]
fn a_result_in_a_workbook_is_headed_and_shown_as_its_variable_is() {
    let about = json!({ "Variables": [{ "Name": "Fan", "Label": "Fan!", "Unit": "£" }] });
    let folder =
        Folder::new().with("t.csv", "Heat,Fan!\n2.5,£20\n").with("a.json", with(fan(), "/Editor", about).to_string());
    folder.run("eval a.json --csv t.csv --out r.xlsx").prints("");
    folder.run("eval a.json --csv r.xlsx").prints("Heat,Fan!,Fan! (computed),Fan\n2.5,£20,£25,25\n");
}

#[test]
fn shares_of_one_for_a_percentage_are_pointed_out() {
    let wide = with(fan(), "/Inputs/0/Range/Max", json!(100));
    let in_percent = with(wide, "/Editor", json!({ "Variables": [{ "Name": "Heat", "Unit": "%" }] })).to_string();
    let folder = Folder::new().with("a.json", in_percent).with("shares.xlsx", book([sheet("A", "Heat;0.25;1")]));
    assert_mentions(&folder.run("eval a.json --csv shares.xlsx").stderr, &["under Heat", "0.5 is read as 0.5%"]);
    let run = folder.with("t.csv", "Heat\n0.25\n2\n").run("eval a.json --csv t.csv");
    assert_eq!((run.status, &*run.stderr), (0, ""));
}

#[test]
fn a_workbooks_cells_come_back_from_its_results_as_they_were() {
    let folder = Folder::new().with("rooms.ods", ROOMS[2].1);
    folder.run("eval fan.json --csv rooms.ods --sheet Rooms --out r.xlsx").prints("");
    let day = ExcelDateTime::from_ymd(2026, 3, 1).unwrap().to_excel();
    let row = second_row(&folder, "r.xlsx");
    assert!(matches!(&row[2], Data::DateTime(own) if own.as_f64() == day), "{row:?}");
    assert_eq!([&row[5], &row[8]], [&Data::Float(0.07), &Data::Bool(true)]);
    let again = folder.run("eval fan.json --csv r.xlsx").stdout;
    assert_eq!(again.replace(",Fan (computed)", "").replace("70,70", "70").replace("25,25", "25"), ROOMS_AS_CSV);
}

#[test]
fn results_replace_a_file_only_on_purpose() {
    let own = book([sheet("A", "Heat;1")]);
    let folder = Folder::new().with("t.xlsx", &own).with("bad.csv", "Heat\n1\nwarm\n");
    folder.run("eval fan.json --csv t.xlsx --out t.xlsx").fails(1, &["t.xlsx: was not replaced", "--force"]);
    assert_eq!(std::fs::read(folder.path("t.xlsx")).unwrap(), own);
    for _ in 0..2 {
        folder.run("eval fan.json --csv t.xlsx --out r.xlsx").prints("");
    }
    folder.run("eval fan.json --csv t.xlsx --out r.csv").prints("");
    folder.run("eval fan.json --csv bad.csv --out r.csv --force").fails(1, &["line 3"]);
    assert_eq!(folder.read("r.csv"), "Heat,Fan\n1,10\n");
    folder.run("eval fan.json --csv t.xlsx --out r.ods").fails(2, &[".csv or .xlsx"]);
}
