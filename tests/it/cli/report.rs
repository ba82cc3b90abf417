//! `fuzzyforge report`.

use serde_json::{Value, json};

use super::Folder;
use crate::support::assert_mentions;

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
