//! Makes a whole system type-2, by one slider.

use egui::{Align2, Slider, Ui, vec2};
use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::model::{Code, Severity, Side, System};

use super::{buttons, title};
use crate::editor::authoring::conversion;
use crate::editor::session::document::{Document, Version};
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, RADIUS, colors};
use crate::editor::ui::widgets::{Axes, curves, layout};

const MAX_SHOWN: usize = 3;

pub struct WidenDialog {
    percent: f64,
    /// The system as it would be and its engine, with what they were made from.
    tried: Option<((Version, f64), System, Engine)>,
}

impl Default for WidenDialog {
    fn default() -> Self {
        Self { percent: 20.0, tried: None }
    }
}

impl WidenDialog {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, out: &mut Outbox) {
        title(ui, "Make it type-2");
        ui.weak("Each set keeps its curve and gains a lower one. The band between them says how unsure you are.");
        layout::row(ui, "Band", |ui| {
            ui.spacing_mut().slider_width = ui.available_width() - 64.0;
            let slider = ui.add(Slider::new(&mut self.percent, 0.0..=80.0).step_by(1.0).max_decimals(0).suffix("%"));
            slider.widget_info(|| egui::WidgetInfo::slider(true, self.percent, "Band"));
        });
        let (edit, key) =
            (conversion::widening(document.system(), self.percent / 100.0), (document.version(), self.percent));
        self.tried.take_if(|(known, ..)| *known != key);
        let (_, system, engine) = self.tried.get_or_insert_with(|| {
            let mut system = System::clone(document.system());
            edit.clone().apply(&mut system);
            let engine = document.engine().recompiled(&system);
            (key, system, engine)
        });
        preview(ui, system, engine, document.probe.shown());
        if let Some(fault) = engine.diagnostics().iter().find(|fault| fault.code == Code::NotForType2) {
            layout::banner(ui, Severity::Warning, &fault.located(system), |_| {});
        } else if document.system().is_type_2() {
            layout::banner(ui, Severity::Note, "The present lower curves are replaced", |_| {});
        }
        if buttons::confirm(ui, "Widen the sets") {
            out.document = document.id;
            out.edit("Make it type-2", edit);
        }
    }
}

/// The first inputs' sets, and the first output's result at the probe.
fn preview(ui: &mut Ui, system: &System, engine: &Engine, probed: &[f64]) {
    let (colors, trace) = (colors(ui), engine.trace(probed).ok());
    let inputs = system.variables().filter(|(id, it)| id.side == Side::Input && !it.is_discrete()).take(MAX_SHOWN - 1);
    for (id, variable) in inputs.chain(system.variables().find(|(id, _)| id.side == Side::Output)) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 84.0));
        ui.painter().rect_filled(rect, RADIUS, colors.canvas);
        let axes = Axes::degrees(rect.shrink2(vec2(12.0, 9.0)).with_min_y(rect.top() + 24.0), variable.range);
        curves::paint_sets(ui, &axes, variable, 1.0);
        let mut caption = variable.name.clone();
        if let Some(interval) = trace.as_ref().filter(|_| id.side == Side::Output).and_then(|it| it.outputs[0].interval)
        {
            curves::paint_interval(ui, &axes, interval);
            let [left, right] = [interval.lower, interval.upper].map(|end| variable.range.format(end));
            caption = format!("{caption} at the probe: {left} to {right}");
        }
        let at = rect.min + vec2(12.0, 5.0);
        layout::text(ui.painter(), at, Align2::LEFT_TOP, &caption, theme::SMALL, colors.text, rect.width() - 24.0);
    }
}
