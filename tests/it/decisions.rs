//! Decisions and groups of rules, as the library reads, writes and evaluates them.

use fuzzyforge::{Chain, Engine, System};

const SAMPLE: &str = include_str!("../samples/preset-2-editor.json");

fn read(text: &str) -> System {
    System::from_bytes(text.as_bytes()).unwrap()
}

fn winner(text: &str, health: f64) -> Option<(usize, String, f64)> {
    let engine = Engine::new(&read(text));
    let (mut outputs, mut scratch) = ([0.0; 2], engine.scratch());
    engine.evaluate(&[health], &mut outputs, &mut scratch).unwrap();
    engine.winner(0, &outputs, &scratch).map(|winner| (winner.output, winner.label.to_owned(), winner.margin))
}

#[test]
fn the_highest_output_wins_and_the_first_wins_a_tie() {
    assert_eq!(winner(SAMPLE, 20.0), Some((1, "Run, \"now\"".into(), 0.5)));
    assert_eq!(winner(SAMPLE, 60.0), Some((0, "Attack".into(), 0.5)));
    assert_eq!(winner(SAMPLE, 40.0), Some((0, "Attack".into(), 0.0)));
    let reversed = SAMPLE.replace(r#"["Attack", "Flee"]"#, r#"["flee", "Attack", "Flee"]"#);
    assert_eq!(winner(&reversed, 40.0).unwrap().0, 1);
    assert_eq!(winner(&reversed, 20.0).unwrap().2, 0.5);
}

#[test]
fn nothing_wins_where_no_rule_fires_or_nothing_was_evaluated() {
    assert_eq!(winner(SAMPLE, 95.0), None);
    let engine = Engine::new(&read(SAMPLE));
    assert_eq!(engine.winner(0, &[0.0; 2], &Default::default()), None);
    assert_eq!(engine.winner(1, &[0.0; 2], &engine.scratch()), None);
}

#[test]
fn an_unknown_contender_is_an_error_and_the_rest_still_compete() {
    let text = SAMPLE.replace(r#"["Attack", "Flee"]"#, r#"["Atack", "Flee"]"#);
    let engine = Engine::new(&read(&text));
    let [fault] = engine.diagnostics() else { panic!("expected one fault") };
    assert_eq!(fault.code(), "bad-decision");
    assert!(fault.to_string().contains("did you mean \"Attack\"?"), "{fault}");
    assert_eq!(winner(&text, 60.0).unwrap().2, f64::INFINITY);
}

#[test]
fn decisions_groups_and_expected_winners_are_saved_under_the_editor_key() {
    let system = read(SAMPLE);
    let [saved, given] =
        [&system.to_json(), SAMPLE].map(|text| serde_json::from_str::<serde_json::Value>(text).unwrap());
    assert_eq!((&saved["SchemaVersion"], &saved["Rules"]), (&given["SchemaVersion"], &given["Rules"]));
    assert_eq!(saved["Editor"], given["Editor"]);
    assert_eq!(read(&system.to_json()), system);
}

#[test]
fn a_project_has_its_systems_decisions() {
    let folder = tempfile::tempdir().unwrap();
    let project = r#"{ "Systems": ["Orc.json", "Elf.json"] }"#;
    for (name, text) in [("Orc.json", SAMPLE), ("Elf.json", SAMPLE), ("Party.json", project)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let chain = Chain::load(folder.path().join("Party.json")).unwrap();
    assert!(chain.decision_names().eq(["Orc.Action", "Elf.Action"]));
    let (mut outputs, mut scratch) = ([0.0; 4], chain.scratch());
    for (health, winners) in [(20.0, [Some(1), Some(3)]), (95.0, [None, None])] {
        chain.evaluate(&[health], &mut outputs, &mut scratch).unwrap();
        assert_eq!([0, 1].map(|decision| chain.winner(decision, &outputs, &scratch).map(|it| it.output)), winners);
    }
}
