//! The controller's signals, each a name and a formula.

use egui::{Button, Label, Popup, RichText, Ui};
use fuzzyforge::internal::model::controller::{ControllerInput, ControllerPart};
use fuzzyforge::internal::model::signal::{Formula, Function, Named, STEP, TIME};
use fuzzyforge::internal::model::{Choice, Side, limits, name};

use super::form::{Form, SPACING, VALUE_WIDTH};
use crate::editor::authoring::controller;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::formula::{self, Names};
use crate::editor::ui::widgets::layout;

/// In a column that is narrower than this, the formulas take the room of their values.
const LEAST_WIDTH_FOR_VALUES: f32 = 400.0;
/// What a new signal is called until it is named.
const UNNAMED: [&str; 2] = ["Signal", "Output"];

impl Form<'_, '_> {
    pub fn formulas(&mut self, ui: &mut Ui) {
        layout::heading(ui, "Formulas", |ui| {
            Popup::menu(&self.add_button(ui, "Add a formula")).show(|ui| self.new_formulas(ui));
        });
        let (signals, names) = (&self.controller.signals, self.names());
        if signals.is_empty() {
            layout::hint(ui, "A formula feeds the fuzzy input of its name, and can read the fuzzy outputs.");
        }
        for (index, signal) in signals.iter().enumerate() {
            self.row(ui, ControllerPart::Signal(index), |form, ui| form.signal(ui, index, signal, &names));
            layout::stable(ui, &format!("offer {index}"), |ui| self.offer_to_declare(ui, &signal.value, &names));
        }
    }

    fn names(&self) -> Names {
        let own = self.controller.names().map(|(_, own)| own);
        let fuzzy = self.inner.variables().map(|(_, it)| it.name.as_str());
        let functions = Function::ALL.iter().filter(|function| !function.is_for_plants());
        Names {
            declared: own.chain(fuzzy.filter(|it| self.controller.find(it).is_none())).map(str::to_owned).collect(),
            built_in: &[STEP],
            functions: functions.map(|function| (function.caption(), function.help())).collect(),
        }
    }

    /// The menu of what a new formula can be for.
    fn new_formulas(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let (old, inner) = (self.controller, self.inner);
        let (part, mut chosen) = (ControllerPart::Signal(old.signals.len()), None);
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for input in inner.names(Side::Input).filter(|input| old.find(input).is_none()) {
                if ui.button(format!("For the fuzzy input {}", name::excerpt(input))).clicked() {
                    chosen = Some(input.to_owned());
                }
            }
        });
        if ui.button("For a new output").clicked() {
            self.add("Add a formula", part, |new| controller::add_output(new, inner));
        }
        if ui.button("For other formulas to read").clicked() {
            chosen = Some(controller::unused_name(old, inner, UNNAMED[0]));
        }
        if let Some(own) = chosen {
            self.add("Add a formula", part, |new| new.signals.push(Named::new(own, "0")));
        }
    }

    fn signal(&mut self, ui: &mut Ui, index: usize, Named { name: own, value }: &Named<Formula>, names: &Names) {
        let part = ControllerPart::Signal(index);
        let (is_wanted, has_value) = (self.wanted == Some(part), ui.available_width() >= LEAST_WIDTH_FOR_VALUES);
        let is_unnamed = UNNAMED.contains(&own.trim_end_matches(|c: char| c.is_ascii_digit()));
        self.name(ui, "signal", own, is_wanted && is_unnamed);
        ui.add_sized([8.0, ROW], Label::new(RichText::new("=").weak()));
        let label = format!("the formula of {own}");
        if is_wanted && !is_unnamed {
            formula::focus(ui, &label, value.number().is_some());
        }
        let width = ui.available_width() - ROW - SPACING - if has_value { VALUE_WIDTH + SPACING } else { 0.0 };
        if let Some(change) = formula::field(ui, &label, value.text(), "A formula", width, names) {
            self.edit(format!("Change {label}"), change.gesture, |new| {
                new.signals[index].value = Formula::new(change.value)
            });
        }
        if has_value {
            self.value(ui, own);
        }
        self.delete_button(ui, part, own);
    }

    /// Offers to make a gain or an input of the first name in a formula that is not known.
    fn offer_to_declare(&mut self, ui: &mut Ui, formula: &Formula, names: &Names) {
        let unknown = formula.names().find(|&read| !names.has(read) && read != TIME);
        let Some(unknown) = unknown.filter(|_| self.controller.names().count() < limits::SIGNAL_NAMES) else { return };
        ui.horizontal(|ui| {
            let mut offer = |noun: &str| {
                let caption = RichText::new(format!("Add {noun} {}", name::excerpt(unknown))).small();
                ui.add(Button::new(caption).truncate()).clicked()
            };
            if offer("a gain") {
                self.edit(format!("Add {unknown}"), None, |new| new.parameters.push(controller::gain(unknown, 1.0)));
            }
            if offer("an input") {
                self.edit(format!("Add {unknown}"), None, |new| new.inputs.push(ControllerInput::new(unknown)));
            }
        });
    }
}
