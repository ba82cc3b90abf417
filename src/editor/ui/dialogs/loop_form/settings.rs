//! The settings of each of the loop's blocks.

use egui::{TextEdit, Ui};
use fuzzyforge::internal::control::{self, Feed, Loop, Model, Structure, Use, Wiring};
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::{Choice, Range, System, limits};

use super::diagram::Block;
use super::{DEFAULT_NAME, LoopForm, Subject, SubjectKind};
use crate::editor::session::Workspace;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Icon, Number, entry, icon_button, labelled_button, layout, one_of, segments};

const LABEL_WIDTH: f32 = 112.0;
const NUMBER_WIDTH: f32 = 84.0;
const LIST_WIDTH: f32 = 200.0;

impl LoopForm {
    /// Draws the chosen block's settings. `found` is the sample time and the hold that the loop has come to.
    pub(super) fn settings(&mut self, ui: &mut Ui, workspace: &Workspace, found: Option<(f64, f64)>, out: &mut Outbox) {
        ui.spacing_mut().item_spacing = egui::vec2(6.0, 5.0);
        let (own, proposals) = (&mut self.description, self.proposals);
        match self.block {
            Block::Plant => plant(ui, own, out),
            Block::Setpoint => setpoints(ui, own, found.map(|(_, hold)| hold)),
            Block::Controller => self.controller(ui, workspace, found.map(|(step, _)| step)),
            Block::Drive => {
                number_row(ui, "Lower limit", &mut own.drive.min, &own.drive_unit);
                number_row(ui, "Upper limit", &mut own.drive.max, &own.drive_unit);
                unit_row(ui, "The drive's unit", &mut own.drive_unit, "%");
                layout::hint(
                    ui,
                    "The fuzzy controller and the PID both keep to these limits, and neither winds up at them.",
                );
            }
            Block::Load => {
                optional_row(
                    ui,
                    "Add a load step",
                    "Load",
                    &mut own.load,
                    proposals.map(|it| it.load),
                    &own.drive_unit,
                );
                layout::hint(
                    ui,
                    "It is added to the drive after the last setpoint. Tuning then also counts how the loop recovers.",
                );
            }
            Block::Sensor => {
                optional_row(ui, "Add noise", "Noise", &mut own.noise, proposals.map(|it| it.noise), &own.unit);
                layout::hint(
                    ui,
                    "This is the standard deviation of each reading. New gains keep the drive calm under it.",
                );
            }
        }
    }

    /// The structure of the design's present controller, if the form made that.
    pub(super) fn present_structure(&self) -> Option<Structure> {
        self.subject.chain.0.interface().controller.as_deref().and_then(Structure::of)
    }

    fn controller(&mut self, ui: &mut Ui, workspace: &Workspace, step: Option<f64>) {
        self.design(ui, workspace);
        let chain = self.subject.chain.0.clone();
        let shown = self.wiring.structure.or(self.present_structure());
        let picked = layout::wide_row(ui, "Structure", LABEL_WIDTH, |ui| {
            let all = Structure::ALL.iter().copied().map(Some);
            one_of(ui, "Structure", shown, all, LIST_WIDTH, |it| it.map_or("The design's own", Choice::caption))
                .flatten()
        });
        match (picked, &self.subject.kind) {
            (None, _) => {}
            (Some(structure), SubjectKind::New { name, set_count }) => {
                self.subject = Subject::new(structure, name.clone(), *set_count);
                self.wiring = Wiring::of_new_system(structure);
            }
            (Some(structure), SubjectKind::Open(_)) => {
                let old = if self.wiring.structure.is_some() { self.wiring.clone() } else { Wiring::guess(&chain) };
                self.wiring = old.with_structure(structure, &chain);
            }
        }
        if let Some(structure) = picked.or(shown) {
            layout::hint(ui, format!("{}.", structure.help()));
        }
        time_row(ui, "Sample time", &mut self.description.step, step);
        if let SubjectKind::Open(_) = self.subject.kind {
            let mut is_new = self.wiring.structure.is_some();
            let help = "Replaces the design's gains and formulas, and the PID's gains, with some that suit this loop";
            if chain.has_controller() && ui.checkbox(&mut is_new, "Find new gains").on_hover_text(help).changed() {
                let kept = self
                    .subject
                    .earlier
                    .as_ref()
                    .and_then(|earlier| control::read(earlier, &chain))
                    .map(|(_, wiring)| wiring);
                self.wiring =
                    if is_new { Wiring::guess(&chain) } else { kept.unwrap_or_else(|| Wiring::of_design(&chain)) };
            }
            match self.wiring.structure {
                Some(_) => variables(ui, chain.interface(), &mut self.wiring),
                None if shown.is_none() => variables(ui, Design::of(&chain).interface(), &mut self.wiring),
                None => {}
            }
        }
    }

    /// The choice between a new design and the open one, and a new one's name and sets.
    fn design(&mut self, ui: &mut Ui, workspace: &Workspace) {
        if let Some(offered) = self.offered.and_then(|id| workspace.get(id)) {
            let is_open = matches!(self.subject.kind, SubjectKind::Open(_));
            let caption = |is_open: bool| if is_open { offered.name() } else { "A new one".into() };
            match layout::wide_row(ui, "Design", LABEL_WIDTH, |ui| {
                one_of(ui, "Design", is_open, [false, true], LIST_WIDTH, caption)
            }) {
                Some(true) => self.choose(Subject::of(offered)),
                Some(false) => {
                    self.choose(Subject::new(Structure::default(), String::new(), control::DEFAULT_SET_COUNT))
                }
                None => {}
            }
        }
        let SubjectKind::New { name, set_count } = &mut self.subject.kind else { return };
        layout::wide_row(ui, "Name", LABEL_WIDTH, |ui| entry(ui, "System name", name, DEFAULT_NAME, LIST_WIDTH));
        let counts = control::SET_COUNTS.map(|count| (count, count.to_string()));
        if let Some(count) = layout::wide_row(ui, "Sets", LABEL_WIDTH, |ui| segments(ui, Some(*set_count), counts)) {
            self.subject = Subject::new(self.wiring.structure.unwrap_or_default(), name.clone(), count);
        }
    }
}

fn plant(ui: &mut Ui, own: &mut Loop, out: &mut Outbox) {
    let field = TextEdit::multiline(&mut own.plant).char_limit(limits::TEXT_BYTES / 4).desired_rows(2).return_key(None);
    ui.add(field.margin(egui::Margin::symmetric(6, 4)).desired_width(ui.available_width()))
        .accessible_name("Transfer function");
    ui.horizontal(|ui| {
        let caption = |model: Option<Model>| model.map_or("Start from…", Choice::caption);
        if let Some(Some(model)) = one_of(ui, "Start from", None, Model::ALL.iter().copied().map(Some), 120.0, caption)
        {
            own.plant = model.transfer_function().into();
        }
        if ui.button("Fit to a log…").on_hover_text("Find the plant from a logged drive and measurement").clicked() {
            out.command(Command::FitLog);
        }
    });
    layout::hint(
        ui,
        "The transfer function from the drive to the controlled value, with times in seconds. You can also paste tf([1], [1 2 1]).",
    );
    number_row(ui, "Value at rest", &mut own.rest.output, &own.unit);
    number_row(ui, "Drive at rest", &mut own.rest.drive, &own.drive_unit);
    layout::hint(ui, "The run starts here, and the transfer function counts from here.");
}

fn setpoints(ui: &mut Ui, own: &mut Loop, hold: Option<f64>) {
    let (count, mut removed) = (own.setpoints.len(), None);
    for (index, value) in own.setpoints.iter_mut().enumerate() {
        let name = if index == 0 { "Setpoint".into() } else { format!("Setpoint {}", index + 1) };
        layout::wide_row(ui, if index == 0 { "Setpoint" } else { "Then" }, LABEL_WIDTH, |ui| {
            number(ui, &name, value, &own.unit);
            if count > 1 && icon_button(ui, Icon::Close, &format!("Remove setpoint {}", index + 1)).clicked() {
                removed = Some(index);
            }
        });
    }
    removed.into_iter().for_each(|index| _ = own.setpoints.remove(index));
    if count < Loop::MAX_SETPOINTS
        && layout::wide_row(ui, "", LABEL_WIDTH, |ui| labelled_button(ui, Icon::Add, "Add a step")).clicked()
    {
        own.setpoints.push(own.next_setpoint());
    }
    unit_row(ui, "The setpoint's unit", &mut own.unit, "°C");
    time_row(ui, if count > 1 { "Each lasts" } else { "It lasts" }, &mut own.hold, hold);
}

/// What each input gets and each output does.
fn variables(ui: &mut Ui, system: &System, wiring: &mut Wiring) {
    for (input, feed) in system.inputs.iter().zip(&mut wiring.feeds) {
        let label = format!("{} gets", input.title());
        let picked = layout::wide_row(ui, &label, LABEL_WIDTH, |ui| {
            one_of(ui, &label, *feed, Feed::ALL.iter().copied(), LIST_WIDTH, Choice::caption)
        });
        *feed = picked.unwrap_or(*feed);
    }
    for (index, output) in system.outputs.iter().enumerate().take(wiring.uses.len()) {
        let (label, uses, is_added_up) =
            (format!("{} sets", output.title()), wiring.possible_uses(), wiring.is_incremental());
        let caption = |it: Use| if it == Use::Drive && is_added_up { "The change of the drive" } else { it.caption() };
        match layout::wide_row(ui, &label, LABEL_WIDTH, |ui| {
            one_of(ui, &label, wiring.uses[index], uses.iter().copied(), LIST_WIDTH, caption)
        }) {
            Some(Use::Drive) => wiring.drive_by(index),
            Some(other) => wiring.uses[index] = other,
            None => {}
        }
    }
}

fn number(ui: &mut Ui, name: &str, value: &mut f64, unit: &str) {
    let scale = Range::new(0.0, if *value == 0.0 { 10.0 } else { 2.0 * value.abs() });
    *value = Number::new(name, *value, scale).width(NUMBER_WIDTH).show(ui).map_or(*value, |change| change.value);
    if !unit.trim().is_empty() {
        beside(ui, unit.trim());
    }
}

/// A few weak words at the height of the field before them.
fn beside(ui: &mut Ui, words: &str) {
    let galley = layout::short_name(ui.painter(), words, theme::BODY);
    let (_, rect) = ui.allocate_space(egui::vec2(galley.size().x, ROW));
    layout::text_in(ui.painter(), rect.expand(1.0), egui::Align2::LEFT_CENTER, words, theme::BODY, colors(ui).weak);
}

fn number_row(ui: &mut Ui, label: &str, value: &mut f64, unit: &str) {
    layout::wide_row(ui, label, LABEL_WIDTH, |ui| number(ui, label, value, unit));
}

fn unit_row(ui: &mut Ui, name: &str, unit: &mut String, example: &str) {
    layout::wide_row(ui, "Unit", LABEL_WIDTH, |ui| entry(ui, name, unit, &format!("such as {example}"), NUMBER_WIDTH));
}

/// A time that is `found` for the user until one is given.
fn time_row(ui: &mut Ui, label: &str, given: &mut Option<f64>, found: Option<f64>) {
    layout::wide_row(ui, label, LABEL_WIDTH, |ui| {
        let shown = given.or(found).unwrap_or(1.0);
        let mut value = shown;
        number(ui, label, &mut value, "s");
        *given = if value == shown { *given } else { Some(value) };
        match given {
            Some(_) if ui.button("Propose").on_hover_text("Use a time that suits the plant").clicked() => *given = None,
            Some(_) => {}
            None => beside(ui, "(proposed)"),
        }
    });
}

/// A number that can be left out, and that starts as `proposed`.
fn optional_row(ui: &mut Ui, caption: &str, name: &str, value: &mut Option<f64>, proposed: Option<f64>, unit: &str) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, caption).changed() {
        *value = is_on.then(|| proposed.unwrap_or(1.0));
    }
    value.iter_mut().for_each(|value| number_row(ui, name, value, unit));
}
