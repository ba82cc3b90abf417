//! What the caller gives to the design, and what it gets back.

use egui::{Button, RichText, Ui, vec2};
use fuzzyforge::internal::model::controller::{ControllerInput, ControllerPart};
use fuzzyforge::internal::model::{Range, Side, name};

use super::form::{self, Form, SPACING};
use crate::editor::authoring::controller;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::{Change, Number, layout, text_field};

const UNIT_WIDTH: f32 = 58.0;

impl Form<'_, '_> {
    pub fn inputs(&mut self, ui: &mut Ui) {
        let (old, inner) = (self.controller, self.inner);
        layout::heading(ui, "Inputs", |ui| {
            if self.add_button(ui, "Add an input of the controller").clicked() {
                let input = ControllerInput::new(controller::unused_name(old, inner, "Input"));
                self.add("Add an input", ControllerPart::Input(old.inputs.len()), |new| new.inputs.push(input));
            }
        });
        for (index, input) in old.inputs.iter().enumerate() {
            self.row(ui, ControllerPart::Input(index), |form, ui| form.input(ui, index, input));
        }
        let unfed = name::list(inner.names(Side::Input).filter(|input| old.find(input).is_none()), "and");
        if !unfed.is_empty() {
            layout::hint(ui, format!("The caller{} gives {unfed}.", if old.inputs.is_empty() { "" } else { " also" }));
        }
    }

    fn input(&mut self, ui: &mut Ui, index: usize, input: &ControllerInput) {
        let (part, own) = (ControllerPart::Input(index), &input.name);
        self.name(ui, "input", own, self.wanted == Some(part));
        let width = (ui.available_width() - UNIT_WIDTH - ROW - 2.0 * SPACING).min(132.0);
        let words = input.range.map_or(RichText::new("No range").weak(), |range| range.to_string().into());
        let button =
            ui.add_sized([width, ROW], Button::new(words).truncate()).accessible_name(format!("Range of {own}"));
        layout::flyout(&button, 210.0, |ui| self.range(ui, index, input));
        let (_, rect) = ui.allocate_space(vec2(UNIT_WIDTH, ROW));
        let field = &mut ui.new_child(egui::UiBuilder::new().scope_id(ui.scope_id().with("unit")).max_rect(rect));
        if let Some(Change { value, gesture }) = text_field(field, &format!("Unit of {own}"), &input.unit, "Unit", 1) {
            self.edit(format!("Change the unit of {own}"), gesture, |new| new.inputs[index].unit = value);
        }
        layout::sides(ui, |_| {}, |ui| self.delete_button(ui, part, own));
    }

    fn range(&mut self, ui: &mut Ui, index: usize, input: &ControllerInput) {
        let own = &input.name;
        if let Some(Change { value, gesture }) = form::optional_range(ui, "It has a range", input.range, Range::UNIT) {
            self.edit(format!("Change the range of {own}"), gesture, |new| new.inputs[index].range = value);
        }
        let default = Number::new("Default", input.default, input.range.unwrap_or(Range::UNIT)).row(ui, "Default");
        if let Some(Change { value, gesture }) = default {
            self.edit(format!("Change the default of {own}"), gesture, |new| new.inputs[index].default = value);
        }
        layout::hint(ui, "The range is for sliders and plots. It clamps nothing.");
    }

    /// The design's outputs in their order, and then the names that could be outputs.
    pub fn outputs(&mut self, ui: &mut Ui) {
        let (old, inner) = (self.controller, self.inner);
        let listed = controller::outputs(old, inner);
        let mut changed = listed.clone();
        layout::heading(ui, "Outputs", |_| {});
        let chips = ui.horizontal_wrapped(|ui| {
            for (at, output) in listed.iter().enumerate() {
                let tip = if listed.len() == 1 { "To take it out, add another first" } else { "Click to take it out" };
                let chip = ui.add(Button::selectable(true, name::excerpt(output))).on_hover_text(tip);
                if chip.accessible_name(format!("Take {output} out of the outputs")).clicked() {
                    changed.remove(at);
                }
            }
            let names = old.signals.iter().map(|signal| signal.name.as_str()).chain(inner.names(Side::Output));
            for other in names.filter(|other| !listed.iter().any(|output| name::same(output, other))) {
                let button = Button::new(RichText::new(format!("+ {}", name::excerpt(other))).weak());
                if ui
                    .add(button.frame_when_inactive(false))
                    .accessible_name(format!("Make {other} an output"))
                    .clicked()
                {
                    changed.push(other.to_owned());
                }
            }
        });
        (0..listed.len()).for_each(|index| self.faults(ui, ControllerPart::Output(index)));
        if matches!(self.wanted, Some(ControllerPart::Output(_))) {
            ui.scroll_to_rect(chips.response.rect.with_max_y(ui.min_rect().bottom()), None);
        }
        if changed != listed && !changed.is_empty() {
            self.edit("Change the outputs", None, |new| controller::set_outputs(new, inner, changed));
        }
    }
}
