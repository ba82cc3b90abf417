//! Figures, the worked calculation and the report, from the window.

use std::fs;
use std::path::Path;

use egui::OutputCommand;
use fuzzyforge::internal::figure::{Figure, Subject};
use fuzzyforge::internal::model::Side;

use super::Editor;

impl Editor {
    fn tipper() -> Self {
        let mut editor = Self::new();
        editor.run("Open Tipper");
        editor.fill("Service value", "3");
        editor.fill("Food value", "8");
        editor
    }

    fn write_to(&mut self, path: &Path) {
        self.fill("Path", path.to_str().unwrap());
        self.until(|editor| editor.app().session.storage().export.is_none());
        self.settle();
    }

    fn save_figure(&mut self, button: &str, path: &Path) {
        self.until(|editor| editor.shows(" mm"));
        self.click(button);
        self.write_to(path);
    }
}

#[test]
fn a_plot_is_copied_as_the_figure_that_the_writer_draws() {
    let mut editor = Editor::tipper();
    editor.control("Plot of Service").click_secondary();
    editor.settle();
    editor.control("Copy image").click();
    let copied = |editor: &Editor| {
        let mut commands = editor.harness.output().platform_output.commands.iter();
        commands.find_map(|it| if let OutputCommand::CopyImage(image) = it { Some(image.clone()) } else { None })
    };
    editor.until(|editor| copied(editor).is_some());
    let subject = Subject::Variable { member: 0, id: Side::Input.at(0) };
    let figure = Figure::draw(editor.document().chain(), subject, None, &Default::default()).unwrap();
    assert_eq!(copied(&editor).unwrap().as_raw(), figure.pixels(300.0 / 72.0).rgba);
}

#[test]
fn several_figures_are_saved_in_turn_and_a_strangers_image_is_not_replaced_unasked() {
    let (mut editor, folder) = (Editor::tipper(), tempfile::tempdir().unwrap());
    let [drawing, photo] = ["rules.svg", "photo.png"].map(|name| folder.path().join(name));
    editor.click("Variables");
    editor.fill("Unit", "<b>&");
    editor.run("Export figure");
    editor.click("Rule viewer");
    editor.save_figure("Save SVG…", &drawing);
    let text = fs::read_to_string(&drawing).unwrap();
    assert!(text.contains("13.89"), "the viewer is at the probe's inputs");
    assert!(text.contains("Service (&#60;b&#62;&#38;)"), "the user's text stays text");

    editor.click("Surface of Tip");
    editor.save_figure("Save PNG…", &photo);
    editor.save_figure("Save PNG…", &photo);
    assert!(!editor.shows("Replace"), "our own figure can be made again");
    fs::write(&photo, b"\x89PNG a photograph").unwrap();
    editor.save_figure("Save PNG…", &photo);
    assert!(editor.shows("Replace") && fs::read(&photo).unwrap().ends_with(b"photograph"));
}

#[test]
fn a_response_is_drawn_from_the_runs_on_show() {
    let (mut editor, folder) = (Editor::new(), tempfile::tempdir().unwrap());
    editor.run("Open TankControl");
    editor.choose("Export the run", "Export figure…");
    editor.save_figure("Save SVG…", &folder.path().join("run.svg"));
    let drawing = fs::read_to_string(folder.path().join("run.svg")).unwrap();
    assert!(drawing.contains(">Fuzzy controller<") && drawing.contains(">PID<"));
}

#[test]
fn the_calculation_follows_the_probe_into_the_report() {
    let (mut editor, folder) = (Editor::tipper(), tempfile::tempdir().unwrap());
    editor.click("Show the worked calculation");
    assert!(editor.shows("(8 − 5.5) / (9 − 5.5) = 0.7143"));
    editor.fill("Food value", "7");
    assert!(editor.shows("(7 − 5.5) / (9 − 5.5) = 0.4286"));

    editor.click("Report…");
    editor.click("LaTeX");
    editor.click("Export…");
    editor.write_to(&folder.path().join("homework"));
    let report = fs::read_to_string(folder.path().join("homework.tex")).unwrap();
    assert!(report.contains("0.4286") && report.contains("homework-figure-1.pdf"));
    assert!(fs::read(folder.path().join("homework-figure-1.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn the_tutorial_stays_open_while_it_is_followed() {
    let mut editor = Editor::new();
    editor.click("Help");
    editor.click_containing("Tutorial");
    editor.click("Next");
    assert!(editor.shows("Press A blank system at the lower left"));
    editor.click("A blank system");
    assert!(editor.shows("Start with an input") && editor.shows("1. Variables"));
}

#[test]
fn each_guide_can_be_followed_in_the_tutorials_window() {
    let mut editor = Editor::new();
    editor.click("Help");
    editor.click_containing("Tutorial");
    editor.click("Next");
    editor.click("Guide");
    editor.click("A textbook system and its report");
    assert!(editor.shows("How much should you tip?"));
    editor.click("Next");
    assert!(editor.shows("poor gaussmf") && !editor.shows("with its three bell curves"));
}
