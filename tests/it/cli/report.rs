//! `fuzzyforge report`.

use std::process::Command;

use serde_json::{Value, json};

use super::{Folder, Run};
use crate::support::{assert_mentions, in_repository};

const SAMPLE: &str = include_str!("../../samples/preset-2-editor.json");
const NOTE: &str = "=1+1 <b>50%</b> | a_b & \\end{tabular}\n[x](y)";

/// The sample, with markup in every place that takes an author's text.
fn folder() -> Folder {
    let mut system: Value = serde_json::from_str(SAMPLE).unwrap();
    let editor = &mut system["Editor"];
    (editor["Note"], editor["Rules"][0]["Note"], editor["Rules"][1]["Group"]) = (NOTE.into(), NOTE.into(), NOTE.into());
    editor["Variables"] = json!([{ "Name": "Health", "Unit": NOTE, "Note": NOTE }, { "Name": "Flee", "Label": NOTE }]);
    editor["Sets"] = json!([{ "Variable": "Health", "Name": "Low", "Label": NOTE }]);
    Folder::new().with("orc.json", system.to_string())
}

fn written(folder: &Folder, name: &str, flags: &str) -> String {
    folder.run(format!("report orc.json {name} {flags}").trim_end()).prints("");
    folder.read(name)
}

#[test]
fn the_page_has_its_plots_and_no_markup_of_the_authors() {
    let page = written(&folder(), "orc.html", "");
    assert_eq!(page.matches("<svg").count(), 6, "three variables, a decision and two outputs");
    assert_mentions(
        &page,
        &["&#60;b&#62;50%", "Action is the highest of Attack and Flee.", "no rule fires for Attack"],
    );
    assert!(["<b>", "<script", "src=", "href="].iter().all(|markup| !page.contains(markup)));
}

#[test]
fn a_note_stays_text_in_each_table() {
    let folder = folder();
    let csv = written(&folder, "rules.csv", "");
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    assert_eq!(
        reader.headers().unwrap(),
        vec!["Rule", "Group", "IF Health", "THEN Attack", "THEN Flee", "State", "Note"]
    );
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows[0], vec!["1", "Fighting", "High", "Yes", "", "", &format!("'{NOTE}")]);
    assert_eq!(rows[4], vec!["5", "Berserk", "Low", "Yes", "", "Off", ""]);

    let markdown = r"| =1+1 \<b\>50%\</b\> \| a\_b \& \\end{tabular} \[x\](y) |";
    assert_mentions(&written(&folder, "rules.md", ""), &[markdown]);
    let latex = r"=1+1 \textless{}b\textgreater{}50\%\textless{}/b\textgreater{} \textbar{} a\_b \& \textbackslash{}end\{tabular\} {[}x{]}(y) \\";
    assert_mentions(&written(&folder, "rules.tex", ""), &[latex]);
}

#[test]
fn a_grid_lists_the_rules_that_it_cannot_show() {
    let table = written(&folder(), "rules.md", "--grid");
    assert_mentions(
        &table,
        &["| Health | Low | High |\n| --- | --- | --- |\n| **Attack** | No | Yes |", "| 5 | Berserk |"],
    );
    folder().run("report orc.json orc.pdf").fails(2, &["must end in .html, .csv, .md or .tex"]);
}

pub fn tipper() -> Folder {
    Folder::new().with("Tipper.json", std::fs::read(in_repository("presets/starters/Tipper.json")).unwrap())
}

#[test]
fn rules_with_or_read_as_one_table() {
    let folder = tipper();
    folder.run("report Tipper.json rules.md").prints("");
    let rows = [
        "| Rule | IF Service | AND/OR | IF Food | THEN Tip |",
        "| 1 | Poor | OR | Bland | Small |",
        "| 2 | Fair |  |  | Usual |",
    ];
    assert_mentions(&folder.read("rules.md"), &rows);

    let mut system: Value = serde_json::from_str(&folder.read("Tipper.json")).unwrap();
    system["Rules"] = json!([
        "IF (Service IS Poor OR Service IS Fair) AND Food IS NOT Tasty THEN Tip IS Small",
        "IF Service IS Superb OR Food IS Tasty THEN Tip IS Large",
        "IF Service IS Poor OR (Service IS Fair AND Food IS Bland) THEN Tip IS Small",
    ]);
    let folder = folder.with("Tipper.json", system.to_string());
    folder.run("report Tipper.json rules.md").prints("");
    let rows =
        ["| 1 | (Poor OR Fair) | AND | NOT Tasty | Small |  |", "| 3 |  |  |  |  | IF Service IS Poor OR (Service"];
    assert_mentions(&folder.read("rules.md"), &rows);
}

#[test]
fn inputs_add_the_worked_calculation_in_each_format() {
    let folder = tipper();
    let tex = r"\frac{x - a}{b - a} = \frac{8 - 5.5}{9 - 5.5} = 0.7143";
    for (name, formula) in
        [("a.html", "<mfrac><mrow><mn>8</mn><mo>−</mo><mn>5.5</mn></mrow>"), ("a.md", tex), ("a.tex", tex)]
    {
        folder.run(&format!("report Tipper.json {name} Service=3 Food=8")).prints("");
        assert_mentions(
            &folder.read(name),
            &["Worked calculation", "The rules at Service = 3 and Food = 8", formula, "13.89"],
        );
    }
    assert_mentions(&folder.read("a.md"), &["](a-figure-6.svg)"]);
    assert_mentions(&folder.read("a-figure-6.svg"), &["Tip = 13.89 %"]);
    assert_mentions(&folder.read("a.tex"), &["{a-figure-6.pdf}"]);
    assert!(std::fs::read(folder.path("a-figure-6.pdf")).unwrap().starts_with(b"%PDF"));

    folder.run("report Tipper.json b.md --full").prints("");
    assert!(folder.read("b.md").contains("## Surfaces") && !folder.read("b.md").contains("Worked calculation"));
    folder.run("report Tipper.json b.csv Food=1").fails(2, &["b.csv", ".html, .md or .tex"]);
    folder.run("report Tipper.json b.md Fod=1").fails(2, &["did you mean \"Food\""]);
}

#[test]
fn pins_are_further_cases_and_names_read_as_they_were_typed() {
    let folder = tipper();
    let mut system: Value = serde_json::from_str(&folder.read("Tipper.json").replace("Food", "Food_quality")).unwrap();
    system["Editor"]["Variables"] = json!([{"Name": "Food_quality", "Label": "Food quality"}]);
    system["Editor"]["Pins"] =
        json!([{"Inputs": {"Service": 7.125, "Food_quality": 2}, "Expect": [], "Note": "A cold steak"}]);
    system["Rules"] = json!(["if Food_quality is Tasty then Tip is Large"]);
    let folder = folder.with("Tipper.json", system.to_string());
    folder.run("report Tipper.json a.html --pins Service=3 Food_quality=8").prints("");
    let page = folder.read("a.html");
    let rule = "Rule 1: IF Food quality IS Tasty THEN Tip IS Large";
    assert_mentions(&page, &["Worked calculation 2", "A cold steak", "Service = 7.125", rule, "Findings"]);
    assert!(!page.contains("Food_quality"));

    folder.run("report Tipper.json b.md --no-findings").prints("");
    assert!(folder.read("b.md").contains("## Surfaces") && !folder.read("b.md").contains("Findings"));
}

#[test]
fn a_table_adds_how_well_the_results_match_it() {
    let folder = Folder::new().with("days.csv", "Heat,Fan\n1,13\n2,16\n").with("bare.csv", "Heat\n1\n");
    folder.run("report fan.json fan.md --fit days.csv").prints("");
    // The misses are 3 and 4.
    assert_mentions(&folder.read("fan.md"), &["2 rows of days.csv", "3.54"]);
    folder.run("report fan.json fan.html --fit bare.csv").fails(1, &["bare.csv", "add a column headed Fan"]);
}

#[test]
fn a_report_is_written_whole_or_not_at_all() {
    let folder = tipper().with("a-figure-3.svg", "<svg>A drawing of my own</svg>");
    folder.run("report Tipper.json a.md --full").fails(1, &["a-figure-3.svg", "--force"]);
    assert!(!folder.path("a.md").exists() && !folder.path("a-figure-1.svg").exists());
    folder.run("report Tipper.json a.md --full --force").prints("");
    folder.run("report Tipper.json a.md Service=1 Food=2").prints("");

    let edited = folder.read("a.md").replace("## Findings", "## Discussion");
    folder.with("a.md", edited).run("report Tipper.json a.md --full").fails(1, &["a.md", "has been edited"]);
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_report_builds_whatever_the_names() {
    let latin: String = ('\u{a1}'..='\u{17f}').chain('Ά'..='ώ').chain('Ѐ'..='џ').flat_map(|c| [c, ' ']).collect();
    let tipper = tipper().read("Tipper.json").replace("Service", "Качество_ß").replace("Poor", "Φτωχό_é");
    let mut awkward: Value = serde_json::from_str(&tipper).unwrap();
    awkward["Editor"]["Note"] = format!("{NOTE} {latin} 水 😀 € -- `?` $ ^ ~").into();
    awkward["Editor"]["Variables"][2] = json!({ "Name": "Tip", "Label": "Tip %&#", "Unit": "µ°_%&#{" });
    let folder = folder().with("a_%&#.json", awkward.to_string());
    let [type_2, project] = ["tests/samples/type-2.json", "presets/turret/projects/Turret.json"].map(in_repository);
    for (source, value) in
        [("a_%&#.json", "Food=8"), ("orc.json", "Health=30"), (&type_2, "Noise=60"), (&project, "AimError=5")]
    {
        assert_eq!(Run::of(folder.command("report").args([source, "é report.tex", value])).status, 0);
        let mut latex = Command::new("pdflatex");
        latex.current_dir(folder.path("")).args(["-interaction=nonstopmode", "-halt-on-error", "é report.tex"]);
        let built = latex.output().unwrap();
        let log = String::from_utf8_lossy(&built.stdout);
        assert!(built.status.success() && !log.contains("Overfull"), "{source}: {log}");
    }
}
