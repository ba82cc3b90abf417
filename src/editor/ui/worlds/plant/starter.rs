//! The questions that take a system to a running loop.

use egui::{Margin, TextEdit, Ui};
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::{Choice, limits};
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::sim::worlds::plant::template::{self, Model, Wiring};

use crate::editor::session::document::{Document, Version};
use crate::editor::ui::widgets::{choice, layout, one_of};
use crate::editor::ui::worlds::{NewPreview, Starter};

const LABEL_WIDTH: f32 = 130.0;

pub struct LoopStarter {
    text: String,
    /// The wiring, with the design that it is for and that design's version.
    wiring: Option<(Version, Design, Wiring)>,
    /// Whether a design that has a controller is to get a new one.
    replaces_controller: bool,
    /// The loop for the present answers, which takes a few runs to make.
    made: Option<Result<NewPreview, String>>,
}

impl Default for LoopStarter {
    fn default() -> Self {
        Self { text: Model::default().transfer_function().into(), wiring: None, replaces_controller: false, made: None }
    }
}

impl Starter for LoopStarter {
    fn show(&mut self, ui: &mut Ui, document: &Document) -> Result<NewPreview, String> {
        if self.wiring.take_if(|(version, ..)| *version != document.version()).is_some() {
            self.made = None;
        }
        let (_, design, wiring) = self.wiring.get_or_insert_with(|| {
            let own = document.chain();
            let design =
                Design::of(&if self.replaces_controller { own.with_controller(None, None) } else { Chain::clone(own) });
            let wiring = Wiring::guess(design.chain());
            (document.version(), design, wiring)
        });
        let before = (self.text.clone(), wiring.clone());

        layout::heading(ui, "The plant", |_| {});
        ui.horizontal(|ui| {
            for model in Model::ALL {
                let text = model.transfer_function().to_owned();
                ui.selectable_value(&mut self.text, text, model.caption()).on_hover_text(model.help());
            }
        });
        layout::wide_row(ui, "Transfer function", LABEL_WIDTH, |ui| {
            let field =
                TextEdit::singleline(&mut self.text).char_limit(limits::TEXT_BYTES / 4).margin(Margin::symmetric(6, 4));
            ui.add(field.desired_width(ui.available_width())).accessible_name("Transfer function");
        });
        layout::hint(
            ui,
            "Type or paste your own, also as tf([1], [1 2 1]). States and nonlinear formulas can be added afterwards.",
        );

        ui.add_space(4.0);
        layout::heading(ui, "The loop", |_| {});
        // A project cannot replace the controllers of its members.
        let chain = document.chain();
        let can_replace =
            chain.has_controller() && chain.controllers().all(|(owner, _)| owner.is_none() || chain.is_one_system());
        let is_toggled = can_replace
            && ui
                .checkbox(&mut self.replaces_controller, "Make a new controller")
                .on_hover_text("Replaces the design's gains and formulas with some that suit this plant")
                .changed();
        let system = design.interface();
        egui::ScrollArea::vertical().max_height(180.0).show(ui, |ui| {
            for (input, feed) in system.inputs.iter().zip(&mut wiring.feeds) {
                let label = format!("{} gets", input.title());
                let picked = layout::wide_row(ui, &label, LABEL_WIDTH, |ui| choice(ui, &label, *feed, 200.0));
                *feed = picked.unwrap_or(*feed);
            }
        });
        let name = |index: usize| system.outputs.get(index).map_or("", |output| &output.name);
        let driver = name(wiring.output);
        if system.outputs.len() > 1 {
            layout::wide_row(ui, "The output to use", LABEL_WIDTH, |ui| {
                let picked = one_of(ui, "The output to use", wiring.output, 0..system.outputs.len(), 200.0, name);
                wiring.output = picked.unwrap_or(wiring.output);
            });
        }
        if design.has_controller() {
            layout::hint(ui, "The design keeps its own controller, and runs at that controller's step.");
        } else {
            let label = format!("{driver} sets");
            let picked = layout::wide_row(ui, &label, LABEL_WIDTH, |ui| choice(ui, &label, wiring.drive, 200.0));
            wiring.drive = picked.unwrap_or(wiring.drive);
            layout::hint(ui, "The gains go into the design's controller, so that an export has them too.");
        }

        self.made.take_if(|_| before.0 != self.text || before.1 != *wiring);
        let make = || {
            template::closed_loop(design.chain(), wiring, &self.text)
                .map(|made| NewPreview { constants: made.plant.into_constants(), controller: made.controller })
        };
        let made = self.made.get_or_insert_with(make).clone();
        if is_toggled {
            (self.wiring, self.made) = (None, None);
        }
        made
    }
}
