//! What is wrong or worth knowing, and the range that each output reaches.

use egui::{Align2, Rect, Role, Sense, Ui, vec2};
use fuzzyforge::internal::analysis::Reach;
use fuzzyforge::internal::model::{Code, Diagnostic, Place, Severity, Variable};

use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, Icon, Named, layout};

/// The most faults, or notes, that are listed. The Problems panel lays out only what is in view, so it has the rest.
const MAX_LISTED: usize = 40;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (colors, document) = (colors(ui), scene.document);
    let mut all: Vec<&Diagnostic> = document.problems().filter(|problem| problem.code != Code::OutputReach).collect();
    all.sort_by_key(|problem| problem.severity);
    let (faults, notes) = all.split_at(all.partition_point(|problem| problem.severity != Severity::Note));
    if !document.is_analysed() {
        // What is listed is for the system as it was a moment ago.
        ui.multiply_opacity(0.6);
    }
    match (document.analysis_crash(), document.findings()) {
        (Some(crash), _) => layout::crash_banner(ui, crash),
        (_, None) => drop(ui.weak("Looking…")),
        _ if faults.is_empty() => drop(ui.horizontal(|ui| {
            Icon::Check.show(ui, vec2(16.0, 16.0), colors.good);
            ui.label("No gaps, conflicts or faults");
        })),
        _ => {}
    }
    problems::list(ui, document, faults, MAX_LISTED, scene.out);
    if let Some(findings) = document.findings() {
        layout::menu_heading(ui, "What the outputs reach");
        for (output, reach) in document.system().outputs.iter().zip(&findings.reach) {
            reach_bar(ui, scene, output, reach.as_ref());
        }
    }
    if !notes.is_empty() {
        layout::menu_heading(ui, "Notes");
        problems::list(ui, document, notes, MAX_LISTED, scene.out);
    }
}

fn reach_bar(ui: &mut Ui, scene: &mut Scene<'_>, output: &Variable, reach: Option<&Reach>) {
    let colors = colors(ui);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 28.0));
    let words = reach.map_or("nothing fires".into(), |reach| {
        format!("{} – {}", output.range.format(reach.least.0), output.with_unit(reach.most.0))
    });
    let numbers = ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, words, theme::SMALL_NUMBER, colors.text);
    let mut room = rect.with_max_x(numbers.left() - 6.0);
    let is_certain = reach.is_some_and(|reach| reach.is_proved && !reach.may_fall_back);
    if is_certain {
        let word = ui.painter().text(room.right_top(), Align2::RIGHT_TOP, "proved", theme::SMALL, colors.weak);
        room.max.x = word.left() - 6.0;
    }
    layout::text_in(ui.painter(), room, Align2::LEFT_TOP, output.title(), theme::SMALL, colors.text);
    let rail = Rect::from_min_size(rect.min + vec2(4.0, 19.0), vec2(rect.width() - 8.0, 4.0));
    layout::bar(ui, rail, 0.0, colors.accent);
    let Some(reach) = reach else { return };
    let axes = Axes::degrees(rail, output.range);
    let [left, right] = [reach.least.0, reach.most.0].map(|value| axes.screen_x(axes.x.clamp(value)));
    ui.painter().rect_filled(rail.with_min_x(left).with_max_x(right), 2, colors.accent);
    for (x, (_, inputs), word) in [(left, &reach.least, "least"), (right, &reach.most, "greatest")] {
        let name = format!("Probe where {} is {word}", output.name);
        let response = ui.interact(
            Rect::from_center_size(egui::pos2(x, rail.center().y), vec2(14.0, 14.0)),
            ui.scope_id().with(&name),
            Sense::click(),
        );
        ui.painter().circle_filled(
            response.rect.center(),
            4.0,
            if response.hovered() || response.has_focus() { colors.strong } else { colors.accent },
        );
        if response.named(Role::Button, &name).on_hover_text(&name).clicked() {
            scene.out.reveal(Place::Point(inputs.clone()));
        }
    }
    if !is_certain {
        layout::hint(ui, layout::sentence(&reach.certainty(output.range)));
        ui.add_space(8.0);
    }
}
