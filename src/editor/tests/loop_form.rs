//! The form that makes a control loop and edits it.

use egui::Key;
use fuzzyforge::internal::control::{self, Structure};
use fuzzyforge::internal::model::{Range, Side, SystemType};

use super::{Action, Editor};

impl Editor {
    /// Presses the form's main button, and waits for the loop.
    pub(super) fn confirm_loop(&mut self, caption: &str) {
        self.click(caption);
        self.until(|editor| !editor.shows("Plant block"));
        self.settle();
    }

    /// Types a transfer function, whose field takes no Enter.
    fn type_plant(&mut self, text: &str) {
        self.click("Transfer function");
        self.ctrl(Key::A);
        self.write(text);
    }

    fn last_value(&self) -> f64 {
        let run = self.response();
        run.channel(run.channels.find("Actual").unwrap()).last().unwrap()
    }
}

#[test]
fn a_heater_reaches_its_setpoint_and_an_edit_keeps_the_gains() {
    let mut editor = Editor::new();
    editor.run("New control loop");
    editor.type_plant("2.5 exp(-8s) / (60s + 1)");
    editor.fill("Value at rest", "20");
    editor.click("Setpoint block");
    editor.fill("Setpoint", "700");
    editor.until(|editor| editor.shows("The drive cannot reach the setpoint of 700"));
    editor.click("Create");
    assert!(editor.shows("Plant block") && !editor.shows("Fuzzy: "));
    editor.fill("Setpoint", "70");
    editor.confirm_loop("Create");
    assert!((editor.last_value() - 70.0).abs() < 0.3);

    editor.set_gain("OutputGain", 77.0);
    let tuned = editor.system().clone();
    editor.click("Loop…");
    editor.click("Drive block");
    editor.fill("Upper limit", "60");
    editor.confirm_loop("Apply");
    let chain = editor.document().chain();
    assert_eq!(["OutputGain", "DriveMax"].map(|name| chain.parameter(name)), [Some(77.0), Some(60.0)]);
    assert_eq!(editor.preview().setup.constants.get("DriveMax"), Some(60.0));
    editor.ctrl(Key::Z);
    assert_eq!(*editor.system(), tuned);

    editor.run("Edit the control loop");
    editor.click("Controller block");
    editor.choose("Structure", "Fuzzy PD");
    editor.confirm_loop("Apply");
    assert_eq!(editor.system().controller.as_deref().and_then(Structure::of), Some(Structure::Pd));
    assert!(editor.system().inputs == tuned.inputs && (editor.last_value() - 70.0).abs() < 0.3);
}

#[test]
fn a_gain_scheduler_is_asked_about_every_output() {
    let mut system = control::new_system(Structure::Scheduled, 3);
    for (output, name) in system.outputs.iter_mut().zip(["dKp", "dKi", "Alarm"]) {
        (output.name, output.range) = (name.into(), Range::new(-0.3, 0.3));
    }
    control::fill_rule_base(&mut system, Structure::Scheduled, 3, SystemType::TakagiSugeno);
    let mut editor = Editor::new();
    editor.act(Action::NewSystem("Paper".into(), system.into()));
    editor.run("Preview this system");
    assert!(["dKp sets", "dKi sets", "Alarm sets"].iter().all(|label| editor.shows(label)));
    editor.confirm_loop("Create");
    assert!(editor.document().design().interface().names(Side::Output).eq(["Drive", "Alarm"]));
    assert!(editor.response().channels.find("ActiveKi").is_some() && (editor.last_value() - 50.0).abs() < 0.3);
}

#[test]
fn a_template_goes_into_the_loop_with_its_own_structure() {
    for (template, structure) in [("PI controller", Structure::Pi), ("Scheduled PID", Structure::Scheduled)] {
        let mut editor = Editor::new();
        editor.ctrl(Key::N);
        editor.click(template);
        editor.click("3");
        editor.click("Create and preview…");
        editor.confirm_loop("Create");
        assert_eq!(editor.system().controller.as_deref().and_then(Structure::of), Some(structure));
        assert!((editor.last_value() - 50.0).abs() < 0.5, "{template}");
    }
}
