//! Fit a plant to a log.

use std::fs;

use fuzzyforge::internal::identify::{Fit, ModelKind};
use tempfile::TempDir;

use super::Editor;

/// A heater with a gain of 2.5, a time constant of 20 s and a dead time of 4 s, whose input steps by `step` at 10 s.
fn heater_log(header: &str, step: f64) -> String {
    let line = |second: u32| {
        let rise = 1.0 - (-(f64::from(second) - 14.0).max(0.0) / 20.0).exp();
        let (power, noise) = (if second < 10 { 5.0 } else { 5.0 + step }, f64::from(second * 37 % 11) / 50.0 - 0.1);
        format!("12:{:02}:{:02},{second},{:.2},{power}\n", second / 60, second % 60, 20.0 + 2.5 * step * rise + noise)
    };
    format!("{header}\n{}", (0..120).map(line).collect::<String>())
}

fn opened(log: String) -> (Editor, TempDir) {
    let (mut editor, folder) = (Editor::new(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("oven.csv"), log).unwrap();
    editor.open(&folder.path().join("oven.csv"));
    editor.until_fitted();
    (editor, folder)
}

impl Editor {
    fn until_fitted(&mut self) {
        self.until(|editor| editor.app().session.log_fitting().is_none_or(|fitting| !fitting.is_busy()));
        self.settle();
    }

    fn fit(&self) -> &Fit {
        self.app().session.log_fitting().unwrap().outcome.as_ref().unwrap().as_ref().unwrap()
    }
}

#[test]
fn an_opened_log_is_fitted_with_its_columns_guessed_and_one_click_goes_on() {
    let (mut editor, _folder) = opened(heater_log("Clock,Row,A (°C),B (%)", 20.0));
    let model = editor.fit().model.clone();
    assert!((model.gain - 2.5).abs() < 0.02 && (model.delay - 4.0).abs() < 0.2, "{model:?}");
    assert!(editor.shows("First order: gain 2.") && editor.shows("°C per %"));
    editor.choose("Model", "Second order");
    editor.until_fitted();
    assert_eq!(editor.fit().model.kind, ModelKind::SecondOrder);
    editor.click("Design a controller");
    assert!(editor.app().session.log_fitting().is_none());

    editor.fill("Setpoint", "65");
    editor.confirm_loop("Create");
    let (run, plant) = (editor.response(), editor.plant());
    let actual: Vec<f64> = run.channel(run.channels.find("Actual").unwrap()).collect();
    assert!((actual[0] - 20.0).abs() < 0.2 && (actual[actual.len() - 1] - 65.0).abs() < 0.5, "{actual:?}");
    assert_eq!(plant.track.map(|it| [it.unit, it.effort_unit]).unwrap(), ["°C", "%"]);
}

#[test]
fn swapped_columns_are_noticed_and_put_right() {
    let (mut editor, _folder) = opened(heater_log("Clock,Row,A,B", 20.0));
    editor.choose("Input, which drives the plant", "A");
    editor.until_fitted();
    editor.click("Design a controller");
    assert!(editor.shows("probably swapped"));
    editor.click("Swap them");
    editor.until_fitted();
    assert_eq!((&*editor.fit().series.input.name, editor.fit().doubts.len()), ("B", 0));
}

#[test]
fn an_input_that_does_not_move_gives_a_message_and_no_curve() {
    let (editor, _folder) = opened(heater_log("Clock,Row,Temperature,Heater", 0.0));
    assert!(editor.shows("The input Heater does not move") && !editor.shows("gain"));
}

#[test]
fn fitting_learning_and_data_are_each_one_click_from_the_other() {
    let (mut editor, _folder) = opened(heater_log("Clock,Row,AimError,Heater", 20.0));
    editor.click("Learn rules instead");
    assert!(editor.app().session.log_fitting().is_none() && editor.app().session.learning().is_some());
    editor.until(|editor| editor.shows("Fit a plant instead"));
    editor.click("Fit a plant instead");
    editor.until_fitted();
    assert!(editor.app().session.learning().is_none());
    editor.click("Open as data");
    assert!(editor.document().table.is_some() && editor.app().session.log_fitting().is_none());
    editor.click("Fit a plant…");
    editor.until_fitted();
    assert_eq!(editor.fit().series.output.name, "AimError");
}
