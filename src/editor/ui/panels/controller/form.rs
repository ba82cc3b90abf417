//! The controller as a form in two columns, with each fault under the field that causes it.

use egui::{Align, Align2, Label, RichText, Role, ScrollArea, Sense, Ui, vec2};
use fuzzyforge::internal::model::controller::{Controller, ControllerPart};
use fuzzyforge::internal::model::{Place, Range, Severity, System, limits, name};

use crate::editor::authoring::controller;
use crate::editor::session::document::Gesture;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Icon, Named, Number, enabled_unless, icon_button, layout, name_field};

pub const NAME_WIDTH: f32 = 92.0;
pub const VALUE_WIDTH: f32 = 54.0;
pub const SPACING: f32 = 4.0;

/// What the fields draw on.
pub struct Form<'a, 's> {
    pub controller: &'a Controller,
    /// The inputs and outputs of what the controller is around.
    pub inner: &'a System,
    /// The part to bring into view in this frame.
    pub wanted: Option<ControllerPart>,
    pub scene: &'a mut Scene<'s>,
}

pub fn show(ui: &mut Ui, controller: &Controller, wanted: Option<ControllerPart>, scene: &mut Scene<'_>) {
    let mut form = Form { controller, inner: scene.document.inside_controller(), wanted, scene };
    let (_, whole) = ui.allocate_space(ui.available_size());
    let (left, right) = layout::split(whole, whole.width() - (whole.width() * 0.38).clamp(256.0, 340.0) - layout::GAP);
    ui.painter().vline(left.right(), whole.y_range().shrink(4.0), colors(ui).outline());
    column(&mut layout::child(ui, left, "formulas"), 10.0, |ui| {
        form.faults(ui, ControllerPart::Whole);
        layout::stable(ui, "inputs", |ui| form.inputs(ui));
        layout::stable(ui, "formulas", |ui| form.formulas(ui));
        layout::stable(ui, "outputs", |ui| form.outputs(ui));
    });
    column(&mut layout::child(ui, right, "gains"), 0.0, |ui| {
        layout::stable(ui, "gains", |ui| form.gains(ui));
        layout::stable(ui, "step", |ui| form.step(ui));
    });
}

/// A column that scrolls, and leaves a `margin` at its right.
fn column(ui: &mut Ui, margin: f32, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - margin);
        ui.spacing_mut().item_spacing = vec2(SPACING, 3.0);
        contents(ui);
        ui.add_space(layout::GAP);
    });
}

impl Form<'_, '_> {
    /// Asks for a change to the controller, as an undo step or as part of a gesture's.
    pub fn edit(&mut self, step: impl Into<String>, gesture: Option<Gesture>, change: impl FnOnce(&mut Controller)) {
        let mut changed = self.controller.clone();
        change(&mut changed);
        self.scene.out.edit_during(gesture, step, controller::setting(changed));
    }

    /// Asks for a change that adds a `part`, and for the keyboard to go to that.
    pub fn add(&mut self, step: &str, part: ControllerPart, change: impl FnOnce(&mut Controller)) {
        self.edit(step, None, change);
        self.scene.out.request(ViewRequest::ShowController(part));
    }

    /// A button that adds a name, while there is room for one.
    pub fn add_button(&self, ui: &mut Ui, caption: &str) -> egui::Response {
        let is_full = self.controller.names().count() >= limits::SIGNAL_NAMES;
        let reason = is_full.then_some("The controller has as many names as it may");
        enabled_unless(ui, reason, |ui| icon_button(ui, Icon::Add, caption))
    }

    /// One part's line, with its faults below it. It comes into view if it is wanted.
    pub fn row(&mut self, ui: &mut Ui, part: ControllerPart, fields: impl FnOnce(&mut Self, &mut Ui)) {
        layout::stable(ui, &format!("{part:?}"), |ui| {
            ui.horizontal_top(|ui| fields(self, ui));
            self.faults(ui, part);
            if self.wanted == Some(part) {
                ui.scroll_to_rect(ui.min_rect(), None::<Align>);
            }
        });
    }

    pub fn faults(&mut self, ui: &mut Ui, part: ControllerPart) {
        let own = self.scene.document.controller_faults().filter(|fault| fault.place == Place::Controller(part));
        for fault in own.take(2) {
            let color = if fault.severity == Severity::Error { colors(ui).error } else { colors(ui).warning };
            ui.add(Label::new(RichText::new(layout::sentence(&fault.message)).small().color(color)).wrap());
        }
    }

    /// The field for the name of an input, a parameter or a signal. A new name rewrites the uses of the old one.
    pub fn name(&mut self, ui: &mut Ui, noun: &str, current: &str, focus: bool) {
        let (_, rect) = ui.allocate_space(vec2(NAME_WIDTH, ROW));
        let fault = |wanted: &str| {
            controller::name_fault(self.controller, self.inner, wanted).filter(|_| !name::same(wanted, current))
        };
        let field = &mut ui.new_child(egui::UiBuilder::new().scope_id(ui.scope_id().with("name")).max_rect(rect));
        if let Some(new) = name_field(field, &format!("Name of the {noun} {current}"), current, focus, fault) {
            let own = Some(self.inner).filter(|_| self.scene.document.is_system());
            self.scene.out.edit(format!("Rename {current}"), controller::renaming(self.controller, own, current, &new));
        }
    }

    /// The value that a name has at the probe.
    pub fn value(&self, ui: &mut Ui, own: &str) {
        let (rect, response) = ui.allocate_exact_size(vec2(VALUE_WIDTH, ROW), Sense::hover());
        let figure = self.scene.document.figure_of(own).unwrap_or("–".into());
        layout::text_in(ui.painter(), rect, Align2::RIGHT_CENTER, &figure, theme::SMALL_NUMBER, colors(ui).text);
        response.named(Role::Label, &format!("{own} is now {figure}"));
    }

    /// Asks for an input, a parameter or a signal to go.
    pub fn remove(&mut self, part: ControllerPart, own: &str) {
        let inner = self.inner;
        self.edit(format!("Delete {own}"), None, |changed| controller::remove(changed, inner, part));
    }

    pub fn delete_button(&mut self, ui: &mut Ui, part: ControllerPart, own: &str) {
        if icon_button(ui, Icon::Close, &format!("Delete {own}")).clicked() {
            self.remove(part, own);
        }
    }
}

/// A check box for whether there is a range, and fields for its ends. A new range starts as `first`.
pub fn optional_range(ui: &mut Ui, caption: &str, range: Option<Range>, first: Range) -> Option<Change<Option<Range>>> {
    let is_switched = ui.checkbox(&mut range.is_some(), caption).changed();
    let mut change = is_switched.then(|| Change { value: range.xor(Some(first)), gesture: None });
    if let Some(range) = range {
        let min = Number::new("Min", range.min, range).row(ui, "Min").map(|it| it.map(|min| Range { min, ..range }));
        let max = Number::new("Max", range.max, range).row(ui, "Max").map(|it| it.map(|max| Range { max, ..range }));
        change = change.or(min.or(max).map(|it| it.map(Some)));
    }
    change
}
