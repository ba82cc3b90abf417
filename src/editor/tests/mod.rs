//! The editor as a user meets it.

mod analysis;
mod arena;
mod authoring;
mod calm;
mod categories;
mod commitment;
mod controller;
mod controls;
mod data;
mod data_updates;
mod deciding;
mod editing;
mod exceptions;
mod exporting;
mod extracting;
mod fields;
mod figures;
mod files;
#[path = "../../runtime/testing.rs"]
mod fixtures;
mod foreign;
mod game;
mod grid;
mod groups;
mod inference;
mod learning;
mod log_fit;
mod loop_form;
mod margins;
mod overview;
mod own_preview;
mod pasting_rules;
mod plant;
mod pointer;
mod preview;
mod probing;
mod projects;
mod random;
mod recovery;
mod requirements;
mod rescaling;
mod rule_rows;
mod saving;
mod scorecard;
mod session;
mod snapshots;
mod spreadsheets;
mod tuning;
mod type_2;
mod units;
mod visibility;
mod watching;
mod worlds;

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, Pos2, Role, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use fuzzyforge::internal::model::{Range, System};

use super::ui::action::{Action, UiAction};
use super::ui::{App, Environment};
use crate::editor::session::document::Document;

/// A running editor with no window.
struct Editor {
    harness: Harness<'static, Option<App>>,
}

impl Editor {
    /// The first start, which shows FireControl's AimError.
    fn new() -> Self {
        Self::start(None, Vec::new())
    }

    fn start(home: Option<&Path>, files: Vec<PathBuf>) -> Self {
        let home = home.map(Path::to_owned);
        // Fonts take effect a frame after they are set, so the first frame only builds the app.
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            Some(app) => app.frame(ui),
            None => *app = Some(App::new(ui.ctx(), Environment { home: home.clone(), desktop_dialogs: false }, &files)),
        };
        let mut editor = Self { harness: Harness::builder().with_size([1280.0, 800.0]).build_ui_state(frame, None) };
        editor.settle();
        editor
    }

    /// Draws a few frames, and waits for a paused preview to do what was asked of it.
    fn settle(&mut self) {
        self.harness.run_steps(4);
        self.until(|editor| editor.preview().running || !editor.preview().is_pending());
    }

    fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    fn app_mut(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// Does what a control would ask for, without looking for the control.
    fn act(&mut self, action: impl Into<UiAction>) {
        self.app_mut().act(action);
    }

    fn document(&self) -> &Document {
        self.app().session.workspace().active().unwrap()
    }

    fn system(&self) -> &System {
        self.document().system()
    }

    fn open_names(&self) -> Vec<String> {
        let listed = self.app().session.workspace().listed();
        listed.into_iter().map(|(document, _)| document.name()).collect()
    }

    fn rule_texts(&self) -> Vec<&str> {
        self.system().rules.iter().map(|rule| rule.text()).collect()
    }

    /// The numbers of a set's curve.
    fn params(&self, variable: &str, set: &str) -> &[f64] {
        let id = self.system().find_set(variable, set).unwrap();
        self.system().set(id).unwrap().function.curve().unwrap().values()
    }

    /// The first output, as the probe has it.
    fn result(&self) -> f64 {
        self.document().probe.outputs()[0]
    }

    /// The topmost control with this name.
    fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let control = self.harness.query_all_by_label(name).rfind(|node| node.accesskit_node().role() != Role::Label);
        control.unwrap_or_else(|| panic!("nothing is called {name:?}"))
    }

    fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    fn click(&mut self, name: &str) {
        self.control(name).click();
        self.settle();
    }

    fn click_containing(&mut self, words: &str) {
        self.harness.get_all_by_label_contains(words).last().unwrap().click();
        self.settle();
    }

    fn click_at(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.harness.drag_at(at);
        self.release(at);
    }

    fn choose(&mut self, dropdown: &str, item: &str) {
        self.click(dropdown);
        let is_item = |node: &Node<'_>| !matches!(node.accesskit_node().role(), Role::Label | Role::CheckBox);
        self.harness.get_all_by_label(item).rfind(is_item).unwrap().click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn ctrl(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Types into whatever has the keyboard.
    fn write(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
    }

    /// Types, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.write(text);
        self.key(Key::Enter);
    }

    /// Replaces a field's text.
    fn fill(&mut self, field: &str, text: &str) {
        self.control(field).focus();
        self.settle();
        self.ctrl(Key::A);
        self.enter(text);
    }

    /// Starts a system with nothing in it.
    fn new_blank(&mut self) {
        self.ctrl(Key::N);
        self.click("Blank");
        self.click("Create");
    }

    /// Runs a command from the palette.
    fn run(&mut self, command: &str) {
        self.ctrl(Key::K);
        self.enter(command);
    }

    fn open(&mut self, path: &Path) {
        self.ctrl(Key::O);
        self.fill("Path", path.to_str().unwrap());
    }

    fn save_as(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.fill("Path", path.to_str().unwrap());
    }

    /// Presses the button and moves the pointer in several steps, without letting go.
    fn hold(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        for step in 1..=4 {
            self.harness.hover_at(from + by * step as f32 / 4.0);
        }
        self.settle();
    }

    fn release(&mut self, at: Pos2) {
        self.harness.drop_at(at);
        self.settle();
    }

    fn drag(&mut self, from: Pos2, by: Vec2) {
        self.hold(from, by);
        self.release(from + by);
    }

    fn centre(&self, name: &str) -> Pos2 {
        self.control(name).rect().center()
    }

    /// Points on the screen for each unit of the plot's axis, from two of a set's handles.
    fn scale(&self, [left, right]: [&str; 2], values: Range) -> f32 {
        (self.centre(right).x - self.centre(left).x) / values.span() as f32
    }

    /// Drags the edge of FireControl's Locked, so that the document has a change.
    fn widen_locked(&mut self) {
        self.drag(self.centre("Right foot handle of Locked"), Vec2::new(40.0, 0.0));
    }
}
