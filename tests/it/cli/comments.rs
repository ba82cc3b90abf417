//! What a file's comments say outlives saving it.

use serde_json::{Value, json};

use super::Folder;
use crate::support::{assert_mentions, fan, in_repository};

const PRESET: &str = r#"// Agreed with the night shift
{
  "Inputs": [
    /* Read at the
     * north wall */
    { "Name": "Heat",
      "Range": { "Min": 0, "Max": 8 }, // kelvin over ambient
      "Sets": [
        { "Name": "Low", "Function": { "Type": "Ramp", "Foot": 8, "Shoulder": 0 } }, # see "http://x/#1"
        { "Name": "High", "Function": { "Type": "Ramp", "Foot": 0, "Shoulder": 8 } }
      ] }
  ],
  "Outputs": [{ "Name": "Fan", "Range": { "Min": 0, "Max": 80 }, "Sets": [
    { "Name": "On", "Function": { "Type": "Triangle", "Left": 0, "Peak": 40, "Right": 80 } }] }],
  "Rules": [
    "IF Heat IS Low THEN Fan IS On",
    // Never remove this one
    "IF Heat IS High THEN Fan IS On",
  ],
  "Editor": { "Note": "Not a // comment, \" # nor this" }
}
"#;

fn saved(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn a_presets_comments_become_the_notes_of_what_they_are_about() {
    let folder = Folder::new().with("a.json", PRESET.replace('\n', "\r\n"));
    folder.run("convert a.json a.json").prints("");
    let editor = &saved(&folder, "a.json")["Editor"];
    assert_eq!(editor["Note"], "Not a // comment, \" # nor this\nAgreed with the night shift");
    assert_eq!(editor["Variables"][0]["Note"], "Read at the\nnorth wall\nRange: kelvin over ambient");
    assert_eq!(editor["Sets"], json!([{ "Variable": "Heat", "Name": "Low", "Note": "see \"http://x/#1\"" }]));
    assert_eq!(editor["Rules"], json!([{ "Text": "IF Heat IS High THEN Fan IS On", "Note": "Never remove this one" }]));
    folder.run("convert a.json a.json --check").fails(0, &["up to date"]);
}

#[test]
fn a_projects_and_a_scenarios_comments_become_their_notes() {
    let folder = Folder::new().with("room.json", "{ \"Systems\": [\n\"fan.json\" // the old fan\n] }");
    for _ in 0..2 {
        folder.run("convert room.json room.json").prints("");
        assert_eq!(saved(&folder, "room.json")["Editor"]["Notes"], json!(["Systems[0]: the old fan"]));
    }

    let sample = std::fs::read_to_string(in_repository("tests/samples/scenario-3.json")).unwrap();
    let folder = folder.with("rig.json", sample.replace("\"Step\": 0.5,", "\"Step\": 0.5, // as the PLC scans"));
    let run =
        folder.run("tune plant --scenario rig.json --baseline --particles 2 --iterations 1 --scenario-out rig.json");
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(saved(&folder, "rig.json")["Notes"], json!(["Measured on a cold day", "Plant.Step: as the PLC scans"]));
}

#[test]
fn the_comments_of_another_tools_file_become_the_systems_note() {
    for (name, comment) in [("a.fcl", "(* Tuned in May *)"), ("a.fll", "# Tuned in May"), ("a.fis", "% Tuned in May")] {
        let folder = Folder::new().with("fan.json", fan().to_string());
        assert_eq!(folder.run(&format!("convert fan.json {name}")).status, 0);
        let unsealed: String = folder.read(name).split_inclusive('\n').filter(|it| !it.contains("checksum")).collect();
        let folder = folder.with(name, format!("{unsealed}{comment}\n"));
        assert_eq!(folder.run(&format!("convert {name} b.json")).status, 0);
        assert_eq!(saved(&folder, "b.json")["Editor"]["Note"], "Tuned in May", "{name}");

        folder.run(&format!("convert fan.json {name}")).fails(1, &["comments that would be lost"]);
        // A .fis that we write has no comments, so it cannot be tidied in place.
        for _ in 0..2 {
            assert_eq!(folder.run(&format!("convert {name} {name}")).status, i32::from(name == "a.fis"), "{name}");
            assert_mentions(&folder.read(name), &["Tuned in May\n"]);
        }
    }
}
