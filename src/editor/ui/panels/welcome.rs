//! What the window shows when no system is open, and while a file is dragged over it.

use egui::{Align2, Button, LayerId, Order, Ui, vec2};

use super::starts;
use crate::editor::session::settings::Settings;
use crate::editor::session::storage::Purpose;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::layout;

pub fn show(ui: &mut Ui, settings: &Settings, out: &mut Outbox) {
    let rect = egui::Rect::from_center_size(ui.max_rect().center(), vec2(600.0, 464.0)).intersect(ui.max_rect());
    let page = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    egui::ScrollArea::vertical().auto_shrink(false).show(page, |ui| choices(ui, settings, out));
    paint_drop_target(ui);
}

fn choices(ui: &mut Ui, settings: &Settings, out: &mut Outbox) {
    ui.label(egui::RichText::new("No system is open").heading().color(colors(ui).strong));
    ui.weak("Start one, open a file, or drop a file here.");
    ui.spacing_mut().item_spacing.y = 1.0;
    let item = |ui: &mut Ui, name: &str, detail: &str| {
        let button = Button::new(name).shortcut_text(detail).frame_when_inactive(false).truncate();
        ui.add(button.min_size(vec2(ui.available_width(), theme::ROW))).clicked()
    };
    ui.add_space(6.0);
    layout::menu_heading(ui, "Start your own");
    starts::show(ui, out);
    ui.separator();
    starts::examples(ui, out);
    if !settings.recent.is_empty() {
        layout::menu_heading(ui, "Recent");
    }
    for path in settings.recent.iter().take(4) {
        if item(
            ui,
            &fuzzyforge::internal::files::system_name(path),
            &fuzzyforge::internal::model::name::excerpt(&path.to_string_lossy()),
        ) {
            out.push(Action::UseFile(Purpose::Open, path.clone()));
        }
    }
}

pub fn paint_drop_target(ui: &Ui) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (colors, rect) = (colors(ui), ui.content_rect());
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, egui::Id::unique("drop")));
        painter.rect(
            rect.shrink(8.0),
            8,
            colors.canvas.gamma_multiply(0.85),
            (2.0, colors.accent),
            egui::StrokeKind::Inside,
        );
        painter.text(rect.center(), Align2::CENTER_CENTER, "Drop to open", theme::HEADING, colors.strong);
    }
}
