//! The common formulas as a choice on a fuzzy variable: an input's rate or smoothing, an output's sum or limits.

use egui::{Button, Ui};
use fuzzyforge::internal::model::controller::{Controller, ControllerPart};
use fuzzyforge::internal::model::{Place, Range, Side, Variable, VariableId, limits};

use crate::editor::authoring::controller::recipe::{self, Applied, Recipe, Treatment};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::{Number, dropdown, enabled_unless, layout, one_of};

/// How the fields are laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrangement {
    /// A row for each field, as in an inspector.
    Rows,
    /// The fields side by side.
    Line,
}

/// Draws the choice for a variable, with the numbers of the one that is made.
pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable, arrangement: Arrangement) {
    let system = scene.document.system();
    let treatment = Treatment::of(system, id);
    // A category has no rate, and a decision compares its scores as the rules give them.
    let competes = id.side == Side::Output && system.decisions.iter().any(|decision| decision.has(&variable.name));
    if treatment == Treatment::Plain && (variable.is_discrete() || competes) {
        return;
    }
    let mut chooser = Chooser { scene, id, variable, arrangement };
    layout::stable(ui, "treatment", |ui| {
        match arrangement {
            Arrangement::Rows => chooser.fields(ui, &treatment),
            Arrangement::Line => drop(ui.horizontal_wrapped(|ui| chooser.fields(ui, &treatment))),
        }
        if let Treatment::Recipe(applied) = &treatment {
            let place = Place::Controller(ControllerPart::Signal(applied.signal));
            let errors = chooser.scene.document.controller_faults().filter(|it| it.place == place && it.is_error());
            errors.for_each(|fault| layout::complain(ui, &fault.message));
        }
    });
}

struct Chooser<'a, 's> {
    scene: &'a mut Scene<'s>,
    id: VariableId,
    variable: &'a Variable,
    arrangement: Arrangement,
}

impl Chooser<'_, '_> {
    /// A field after its label. It is given the width to take, which in a line is `least`.
    fn field<R>(&self, ui: &mut Ui, label: &str, least: f32, control: impl FnOnce(&mut Ui, f32) -> R) -> R {
        if self.arrangement == Arrangement::Rows {
            return layout::wide_row(ui, label, 48.0, |ui| control(ui, ui.available_width()));
        }
        if ui.available_size_before_wrap().x < least + 44.0 {
            next_line(ui);
        }
        ui.weak(label);
        control(ui, least)
    }

    fn fields(&mut self, ui: &mut Ui, treatment: &Treatment) {
        let system = self.scene.document.system();
        let label = if self.id.side == Side::Input { "Value" } else { "Result" };
        let applied = match treatment {
            Treatment::Plain => None,
            Treatment::Recipe(applied) => Some(applied),
            Treatment::Formula(signal) => {
                let words = if self.id.side == Side::Input { "From a formula" } else { "Goes to a formula" };
                if self.field(ui, label, 120.0, |ui, _| ui.add(Button::new(words).truncate())).clicked() {
                    self.scene.out.reveal(Place::Controller(ControllerPart::Signal(*signal)));
                }
                return;
            }
        };
        let current = applied.map(|applied| applied.recipe);
        let picked = self.field(ui, label, 112.0, |ui, width| self.recipes(ui, current, width));
        if picked != current {
            let step = format!("Change how {} is treated", self.variable.name);
            self.scene.out.edit(step, recipe::choosing(system, self.id, picked));
        }
        if let Some((applied, controller)) = applied.zip(system.controller.as_deref()) {
            self.numbers(ui, applied, controller);
        }
    }

    /// The drop-down of the recipes. Returns the one that is chosen now.
    fn recipes(&self, ui: &mut Ui, current: Option<Recipe>, width: f32) -> Option<Recipe> {
        let (system, mut picked) = (self.scene.document.system(), current);
        let plain = if self.id.side == Side::Input { "As given" } else { "As it is" };
        let name = format!("Treatment of {}", self.variable.name);
        dropdown(ui, &name, current.map_or(plain, Recipe::caption), Some(width), |ui| {
            ui.selectable_value(&mut picked, None, plain);
            for each in Recipe::for_side(self.id.side) {
                let lacks_source = each == Recipe::Rate && recipe::rate_sources(system, self.id.index).is_empty();
                let reason = lacks_source.then_some("There is no other input to take the rate of");
                let item =
                    enabled_unless(ui, reason, |ui| ui.selectable_value(&mut picked, Some(each), each.caption()));
                item.on_hover_text(each.help());
            }
        });
        picked
    }

    fn numbers(&mut self, ui: &mut Ui, applied: &Applied, controller: &Controller) {
        let own = &self.variable.name;
        if applied.recipe == Recipe::Rate {
            let sources = recipe::rate_sources(self.scene.document.system(), self.id.index);
            let name = format!("What {own} is the rate of");
            let list = |ui: &mut Ui, width| one_of(ui, &name, applied.source(), sources, width, str::to_owned);
            if let Some(source) = self.field(ui, "Input", 104.0, list) {
                self.scene.out.edit(format!("Change {own}"), applied.changing_source(controller, source));
            }
        }
        let mut remark = match applied.recipe {
            Recipe::Rate => None,
            Recipe::Smoothed => Some(format!("The caller gives {}", applied.source())),
            _ => Some(format!("The caller gets {}", controller.signals[applied.signal].name)),
        };
        let amounts = applied.amounts(controller);
        // Many numbers stay together on a line of their own.
        if let Some(remark) = remark.take_if(|_| self.arrangement == Arrangement::Line && amounts.len() > 2) {
            layout::hint(ui, remark);
            next_line(ui);
        }
        for amount in amounts {
            let name = format!("{} of {own}", amount.caption);
            let scale = if amount.is_level { self.variable.range } else { Range::new(0.0, 4.0 * amount.value.abs()) };
            let least = if amount.is_time { 0.0 } else { -limits::MAGNITUDE };
            let field = Number::new(&name, amount.value, scale).within(Range::new(least, limits::MAGNITUDE));
            let label = if amount.is_time { "Time, s" } else { amount.caption };
            if let Some(change) = self.field(ui, label, 52.0, |ui, width| field.width(width).show(ui)) {
                let step = format!("Change the {} of {own}", amount.caption.to_lowercase());
                self.scene.out.edit_during(change.gesture, step, applied.changing(controller, &amount, change.value));
            }
        }
        remark.into_iter().for_each(|remark| drop(layout::hint(ui, remark)));
    }
}

/// Starts a line that is as tall as a field, so that its first label is level with the rest.
fn next_line(ui: &mut Ui) {
    ui.end_row();
    ui.set_row_height(ROW);
}
