//! Chooses which of the plots on the screen to export.

use egui::{Button, LayerId, Order, Ui};

use super::{buttons, title};
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::svg::Plot;
use crate::editor::ui::theme::{RADIUS, colors};

pub fn show(ui: &mut Ui, plots: &[Plot], out: &mut Outbox) {
    title(ui, "Export a plot as SVG");
    ui.weak("It is written as it looks now. The light theme suits print.");
    egui::ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).auto_shrink([false, true]).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for plot in plots {
                let button = Button::new((plot.name.as_str(), egui::Atom::grow())).frame_when_inactive(false);
                let response = ui.add(button.min_size(egui::vec2(ui.available_width(), 24.0)));
                if response.hovered() || response.has_focus() {
                    let painter = ui.ctx().layer_painter(LayerId::new(Order::Middle, response.id));
                    painter.rect_stroke(plot.rect, RADIUS, (3.0, colors(ui).accent), egui::StrokeKind::Outside);
                }
                if response.clicked() {
                    out.push(UiAction::ExportPlot(plot.clone()));
                    ui.close();
                }
            }
        },
    );
    buttons::close(ui, "Cancel");
}
