//! Making a controller: templates, the grid's keys and patterns, Takagi-Sugeno, Tidy and the viewer.

use egui::{Event, Key, Modifiers, OutputCommand, vec2};
use fuzzyforge::internal::model::{Range, Side, System, SystemType};

use super::Editor;

impl Editor {
    /// A system from a template with its stock answers, made with the keys.
    pub(super) fn of_template(caption: &str) -> Self {
        let mut editor = Self::new();
        editor.ctrl(Key::N);
        editor.click(caption);
        editor.click("Create");
        // A game's template comes with a fight, which takes room and never rests.
        if editor.app().session.has_preview() {
            editor.key(Key::F5);
            editor.click("Hide the preview");
        }
        editor
    }

    pub(super) fn paste_text(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.into()));
        self.settle();
    }

    /// What Copy or Cut puts in the clipboard.
    pub(super) fn copied(&mut self, event: Event) -> String {
        self.harness.event(event);
        let mut copied = String::new();
        for _ in 0..4 {
            self.harness.step();
            for command in &self.harness.output().platform_output.commands {
                if let OutputCommand::CopyText(text) = command {
                    copied.clone_from(text);
                }
            }
        }
        copied
    }

    fn table(&mut self) -> String {
        self.copied(Event::Copy).replace('\t', " ")
    }
}

#[test]
fn a_controller_with_its_own_names_is_made_filled_in_and_saved_with_no_mouse() {
    let (mut editor, folder) = (Editor::new(), tempfile::tempdir().unwrap());
    editor.ctrl(Key::N);
    for text in ["Servo", "Angle", "-30", "", "°", "spin rate", "-90", "", "", "Torque", "0", "12"] {
        if !text.is_empty() {
            editor.write(text);
        }
        editor.key(Key::Tab);
    }
    editor.enter("N m");
    let system = editor.system();
    let variables: Vec<_> = system.variables().map(|(_, it)| (it.caption(), it.range.to_string())).collect();
    let expected = [("Angle (°)", "-30 to 30"), ("spin rate", "-90 to 90"), ("Torque (N m)", "0 to 12")];
    assert_eq!(variables, expected.map(|(caption, range)| (caption.to_owned(), range.to_owned())));
    assert!(system.rules.len() == 49 && editor.document().is_modified() && editor.shows("Control surface"));

    editor.ctrl(Key::G);
    editor.key(Key::ArrowDown);
    editor.enter("pm");
    editor.key(Key::Delete);
    editor.save_as(&folder.path().join("Servo.json"));
    let saved = System::load(folder.path().join("Servo.json")).unwrap();
    assert_eq!(
        (saved.rules[1].text(), saved.rules.len()),
        ("IF Angle IS NB AND spin_rate IS NM THEN Torque IS PM", 48)
    );
}

#[test]
fn even_sets_follow_their_range_even_through_one_that_is_backwards() {
    let mut editor = Editor::of_template("Rating");
    editor.click("Variables");
    editor.fill("Minimum", "20");
    editor.fill("Maximum", "60");
    assert_eq!(editor.params("Service", "Fair"), [20.0, 40.0, 60.0]);
    assert_eq!((editor.system().inputs[0].default, editor.system().inputs[0].range), (40.0, Range::new(20.0, 60.0)));
    assert!(!editor.shows("Rescale sets"));
    editor.fill("Minimum", "-10");
    editor.click_containing("Leave them on");
    assert_eq!(
        (editor.params("Service", "Fair"), editor.system().inputs[0].range),
        (&[0.0, 5.0, 10.0][..], Range::new(-10.0, 60.0))
    );
}

#[test]
fn the_grid_is_filled_mirrored_and_pasted_into() {
    let mut editor = Editor::of_template("Rating");
    editor.ctrl(Key::G);
    editor.choose("Fill", "Erase every cell");
    editor.paste_text("Bad\tPoor\tPoor\r\nPoor\tFair\t\r\n");
    editor.run("Mirror the grid");
    assert_eq!(
        editor.table(),
        "Food \\ Service Poor Fair Good\nPoor Bad Poor Poor\nFair Poor Fair Good\nGood Good Good Excellent\n"
    );
    editor.choose("Fill", "Rising to the top left");
    assert!(editor.table().ends_with("Good Fair Poor Bad\n"));
    editor.enter("x");
    assert!(editor.shows("Rating has no set \"x\""));
    editor.key(Key::Escape);
    editor.paste_text("Bad\tAwful");
    assert!(editor.shows("Row 1, column 2"));
}

#[test]
fn a_third_input_has_a_grid_for_each_of_its_sets() {
    let mut editor = Editor::new();
    editor.ctrl(Key::N);
    for button in ["Rating", "Add input", "Create", "Rules", "Grid", "Paint with Bad", "Cell Good, Fair, Good"] {
        editor.click(button);
    }
    assert!(editor.rule_texts().contains(&"IF Service IS Good AND Food IS Fair AND Input IS Good THEN Rating IS Bad"));
    assert_eq!(editor.system().rules.len(), 27);
}

#[test]
fn takagi_sugeno_conclusions_are_numbers_in_the_grid_and_rows_of_a_table() {
    let mut editor = Editor::of_template("Rating");
    editor.click("System");
    editor.click_containing("Make it Takagi-Sugeno");
    assert_eq!((SystemType::of(editor.system()), editor.result()), (Some(SystemType::TakagiSugeno), 50.0));
    editor.click("Rating of Rating");
    editor.click("Sets");
    editor.fill("Food in Fair", "2");
    assert_eq!(editor.result(), 60.0);
    editor.fill("Food in Fair", "0");
    assert!(editor.document().obstacles().is_empty(), "with no coefficient it is a constant again");

    editor.ctrl(Key::G);
    editor.click("Cell Fair, Fair");
    editor.enter("42,5");
    assert_eq!(editor.result(), 42.5);
}

#[test]
fn tidy_shows_its_merges_first_and_keeps_the_result() {
    let mut editor = Editor::of_template("PD controller");
    editor.fill("Error value", "0.8");
    let before = editor.result();
    editor.run("Tidy rules");
    editor.until(|editor| editor.shows("Merge 49 rules into"));
    assert!(editor.shows(" IS NB OR Error") && editor.system().rules.len() == 49);
    editor.key(Key::Enter);
    assert!(editor.system().rules.len() < 40 && (editor.result() - before).abs() < 1e-12);
}

#[test]
fn dragging_a_line_in_the_viewer_moves_the_probe() {
    let mut editor = Editor::of_template("PD controller");
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    assert!(editor.shows("1 of 49 rules fire"));
    editor.drag(editor.centre("Line of Error"), vec2(50.0, 0.0));
    assert!(editor.document().probe.shown()[0] > 0.3 && editor.result() > 0.3 && editor.shows("2 of 49 rules fire"));
    editor.click("Rule 32: IF Error IS PS AND ErrorRate IS ZE THEN Control IS PS");
    assert!(editor.shows("Edit as text") && editor.document().selection.rule == Some(31));
}

#[test]
fn a_table_of_the_rules_is_exported() {
    let (mut editor, folder) = (Editor::of_template("Rating"), tempfile::tempdir().unwrap());
    let path = folder.path().join("rules.md");
    editor.run("Export report");
    editor.click("Table of rules");
    editor.click("Markdown");
    editor.click("Grid");
    editor.click("Export…");
    editor.fill("Path", path.to_str().unwrap());
    editor.until(|editor| editor.shows("Wrote"));
    assert!(std::fs::read_to_string(path).unwrap().ends_with("| **Good** | Fair | Good | Excellent |\n"));
}

#[test]
fn a_table_shows_the_winner_of_each_row() {
    let (mut editor, folder) = (Editor::of_template("Game decision"), tempfile::tempdir().unwrap());
    let headings = editor.system().names(Side::Input).collect::<Vec<_>>().join(",");
    let row = |at: f64| editor.system().inputs.iter().map(|input| input.range.at(at).to_string()).collect::<Vec<_>>();
    let path = folder.path().join("moments.csv");
    std::fs::write(&path, format!("{headings}\n{}\n{}\n", row(0.1).join(","), row(0.9).join(","))).unwrap();
    editor.open(&path);
    editor.until(|editor| editor.shows("Line 3"));
    for (row, line) in ["Line 2", "Line 3"].into_iter().enumerate() {
        editor.click(line);
        let (document, engine) = (editor.document(), editor.document().engine());
        let (mut outputs, mut scratch) = (vec![0.0; editor.system().outputs.len()], engine.scratch());
        engine.evaluate(document.probe.shown(), &mut outputs, &mut scratch).unwrap();
        let results = document.table.as_ref().unwrap().current(editor.document().chain()).unwrap().unwrap();
        assert_eq!(results.decisions[0].winner(row), Some(engine.winner(0, &outputs, &scratch).unwrap().label));
        assert_ne!(results.decisions[0].winner(0), results.decisions[0].winner(1));
    }
}

#[test]
fn the_first_screen_offers_four_starts_until_something_of_ones_own_is_open() {
    let mut editor = Editor::new();
    assert!(["A controller…", "From a table…", "From a file…"].iter().all(|start| editor.shows(start)));
    editor.click_containing("A game enemy…");
    editor.click("Create");
    assert_eq!(editor.system().decisions.len(), 1);
    assert!(!editor.shows("A game enemy…"));
}
