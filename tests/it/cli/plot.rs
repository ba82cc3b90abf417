//! `fuzzyforge plot`.

use std::fs;

use serde_json::json;

use super::report::tipper;
use super::{Folder, Run};
use crate::support::{assert_mentions, fan, in_repository, with};

/// The SVG that some arguments draw of a file.
fn drawn(folder: &Folder, source: &str, arguments: &str) -> String {
    let run = Run::of(folder.command("plot").args([source, "out.svg"]).args(arguments.split_whitespace()));
    assert_eq!(run.status, 0, "{run:?}");
    folder.read("out.svg")
}

#[test]
fn each_figure_of_a_system_has_its_titles_and_numbers() {
    let folder = tipper().with("meals.csv", "Service,Food,Tip\n3,8,15.89\n3,8,11.89\n");
    for (arguments, parts) in [
        ("", &["width=\"170mm\"", ">Service<", ">Food<", ">Tip (%)<", ">Superb<"][..]),
        ("--variable service Service=3", &["width=\"85mm\"", ">Service = 3<", ">Poor: 0.325<", ">Fair: 0.458<"]),
        (
            "--rules Service=3 Food=8",
            &[">2. IF Service IS Fair THEN Tip IS Usual<", ">Large: 0.714<", ">Tip = 13.89 %<"],
        ),
        ("--surface Tip", &["<title>Tip (%) against Service and Food<"]),
        ("--surface Tip --against Food Service=2", &["<title>Tip (%) against Food<", ">At Service = 2.<"]),
        ("--surface Tip --3d --against Food,Service", &["against Food and Service, in three dimensions"]),
        ("--fit meals.csv", &[">Actual Tip (%)<", ">2 rows: RMS error 2,"]),
    ] {
        assert_mentions(&drawn(&folder, "Tipper.json", arguments), parts);
    }
}

#[test]
fn decisions_projects_and_scenarios_have_figures() {
    let folder = Folder::new().with("fights.csv", "Health,Action\n70,Attack\n60,Attack\n10,Attack\n");
    let [orc, project, tank] = [
        "tests/samples/preset-2-editor.json",
        "presets/turret/projects/Turret.json",
        "presets/plant/scenarios/tank.json",
    ]
    .map(in_repository);
    assert_mentions(&drawn(&folder, &orc, "--surface Action"), &[">Attack<", ">No winner<"]);
    assert_mentions(&drawn(&folder, &orc, "--fit fights.csv"), &["right in 2 of 3 rows"]);
    assert_mentions(&drawn(&folder, &project, "--rules --system FireControl"), &["FireAuthorization"]);
    assert_mentions(&drawn(&folder, &tank, "--response"), &[">Time (s)<", ">Setpoint<", ">PID<", ">Valve"]);
    Run::of(folder.command("plot").args([&project, "out.svg", "--rules"])).fails(2, &["--system", "FireControl"]);
    Run::of(folder.command("plot").args([&tank, "out.svg"])).fails(2, &["add --response"]);
}

#[test]
fn a_label_names_a_variable_as_it_does_for_eval() {
    let mut system: serde_json::Value = serde_json::from_str(&fan().to_string().replace("Heat", "LDL_Level")).unwrap();
    system["Editor"] = json!({ "Variables": [{ "Name": "LDL_Level", "Label": "LDL-Level" }] });
    let folder = Folder::new().with("ldl.json", system.to_string());
    assert_mentions(&drawn(&folder, "ldl.json", "--variable LDL-Level LDL-Level=1"), &[">LDL-Level = 1<"]);
}

#[test]
fn a_png_has_the_size_and_the_resolution_of_a_column() {
    let folder = tipper();
    folder.run("plot Tipper.json tip.png --variable Tip").prints("");
    let reader =
        png::Decoder::new(std::io::Cursor::new(fs::read(folder.path("tip.png")).unwrap())).read_info().unwrap();
    let per_metre = reader.info().pixel_dims.unwrap().xppu;
    assert_eq!((per_metre, (f64::from(reader.info().width) * 1000.0 / f64::from(per_metre)).round()), (11_811, 85.0));
}

#[test]
fn only_a_figure_of_ours_is_replaced_unasked() {
    for (name, strangers) in
        [("a.svg", &b"<svg></svg>"[..]), ("a.png", b"\x89PNG\r\n\x1a\n"), ("a.pdf", b"%PDF-1.7\n%%EOF")]
    {
        let folder = tipper().with(name, strangers);
        folder
            .run(&format!("plot Tipper.json {name} --variable Tip"))
            .fails(1, &[name, "not a figure that fuzzyforge drew", "--force"]);
        assert_eq!(fs::read(folder.path(name)).unwrap(), strangers);
        folder.run(&format!("plot Tipper.json {name} --variable Tip --force")).prints("");
        folder.run(&format!("plot Tipper.json {name} --variable Food")).prints("");
    }
}

#[test]
fn a_refusal_says_what_to_do() {
    let folder =
        tipper().with("idle.json", with(fan(), "/Rules", json!([])).to_string()).with("t.csv", "Service,Food\n1,2\n");
    for (arguments, status, part) in [
        ("Tipper.json a.jpg", 2, "must end in .svg, .png or .pdf"),
        ("Tipper.json a.svg --variable Tipp", 2, "did you mean \"Tip\""),
        ("Tipper.json a.svg --surface Food", 2, "there is no output or decision \"Food\""),
        ("Tipper.json a.svg --surface Tip --against Food,Food", 2, "two different ones"),
        ("Tipper.json a.svg --surface Tip --against Food --3d", 2, "two inputs"),
        ("Tipper.json a.svg --response", 2, "needs a scenario"),
        ("Tipper.json a.svg Food", 2, "write NAME=VALUE"),
        ("Tipper.json a.svg --fit t.csv", 1, "add a column headed Tip"),
        ("idle.json a.svg --rules", 1, "idle.json: there is no rule to show"),
    ] {
        folder.run(&format!("plot {arguments}")).fails(status, &[part]);
    }
    assert!(!folder.path("a.svg").exists());
}

#[test]
#[ignore = "needs a Chinese font"]
fn a_name_in_another_script_is_drawn_in_an_installed_font() {
    let folder = tipper();
    let [water, fire] = ["水位", "火力"].map(|name| {
        let folder = Folder::new().with("a.json", folder.read("Tipper.json").replace("Service", name));
        folder.run("plot a.json a.pdf").prints("");
        folder.run("plot a.json a.png").prints("");
        fs::read(folder.path("a.png")).unwrap()
    });
    assert!(water != fire, "both names are drawn as the same boxes");
}
