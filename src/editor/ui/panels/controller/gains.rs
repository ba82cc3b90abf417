//! The controller's gains, and the step that it is designed for.

use egui::{Checkbox, Label, RichText, Ui};
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::signal::{Named, Parameter};
use fuzzyforge::internal::model::{Range, limits};

use super::form::{self, Form, SPACING};
use crate::editor::authoring::controller;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::{Change, Icon, Number, enabled_unless, icon_button, layout, slider_and_number};

impl Form<'_, '_> {
    pub fn gains(&mut self, ui: &mut Ui) {
        let parameters = &self.controller.parameters;
        layout::heading(ui, "Gains", |ui| {
            if self.add_button(ui, "Add a gain").clicked() {
                let gain = controller::gain(&controller::unused_name(self.controller, self.inner, "Gain"), 1.0);
                self.add("Add a gain", ControllerPart::Parameter(parameters.len()), |new| new.parameters.push(gain));
            }
        });
        if parameters.is_empty() {
            layout::hint(ui, "A gain is a number that formulas know by name, and that the tuner can move.");
        }
        for (index, parameter) in parameters.iter().enumerate() {
            self.row(ui, ControllerPart::Parameter(index), |form, ui| form.gain(ui, index, parameter));
        }
    }

    fn gain(&mut self, ui: &mut Ui, index: usize, Named { name: own, value: parameter }: &Named<Parameter>) {
        self.name(ui, "gain", own, self.wanted == Some(ControllerPart::Parameter(index)));
        let width = ui.available_width() - ROW - SPACING;
        let bounds = parameter.bounds.filter(|bounds| bounds.is_sound());
        if let Some(Change { value, gesture }) = slider_and_number(ui, own, parameter.value, bounds, width) {
            self.edit(format!("Change {own}"), gesture, |new| new.parameters[index].value.set(value));
        }
        let more = icon_button(ui, Icon::More, &format!("More for {own}"));
        layout::flyout(&more, 210.0, |ui| self.bounds(ui, index, own, parameter));
    }

    fn bounds(&mut self, ui: &mut Ui, index: usize, own: &str, parameter: &Parameter) {
        let first = controller::bounds_around(parameter.value);
        if let Some(Change { value: bounds, gesture }) =
            form::optional_range(ui, "It has a slider", parameter.bounds, first)
        {
            let value = bounds.filter(|it| it.is_sound()).map_or(parameter.value, |it| it.clamp(parameter.value));
            let changed = Parameter { value, bounds, is_locked: parameter.is_locked.filter(|_| bounds.is_some()) };
            self.edit(format!("Change the bounds of {own}"), gesture, |new| new.parameters[index].value = changed);
        }
        let mut is_free = parameter.bounds.is_some() && parameter.is_locked != Some(true);
        let reason = parameter.bounds.is_none().then_some("The tuner moves only a gain that has a slider");
        if enabled_unless(ui, reason, |ui| ui.add(Checkbox::new(&mut is_free, "The tuner may move it"))).changed() {
            let step = format!("{} {own}", if is_free { "Unlock" } else { "Lock" });
            self.edit(step, None, |new| new.parameters[index].value.is_locked = (!is_free).then_some(true));
        }
        if ui.button("Delete").accessible_name(format!("Delete {own}")).clicked() {
            self.remove(ControllerPart::Parameter(index), own);
            ui.close();
        }
    }

    pub fn step(&mut self, ui: &mut Ui) {
        ui.add_space(layout::GAP);
        self.row(ui, ControllerPart::Step, |form, ui| {
            let (step, tip) = (form.controller.step, "The time between updates that the controller is designed for");
            ui.add_sized([28.0, ROW], Label::new(RichText::new("Step").weak())).on_hover_text(tip);
            let field = Number::new("Step of the controller", step, Range::new(0.0, 4.0 * step.abs()));
            if let Some(change) = field.within(Range::new(0.0, limits::MAGNITUDE)).width(56.0).show(ui) {
                form.edit("Change the step", change.gesture, |new| new.step = change.value);
            }
            ui.add_sized([8.0, ROW], Label::new(RichText::new("s").weak()));
        });
        ui.add_space(layout::GAP);
        self.scene.command(ui, Command::RemoveController, |ui| ui.button(Command::RemoveController.caption()));
    }
}
