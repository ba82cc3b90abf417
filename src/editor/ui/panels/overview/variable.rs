//! The selected variable's name, range and unit, and its sets as a table.

use egui::{Align2, Ui, vec2};
use fuzzyforge::internal::model::{Place, Side, VariableId};

use crate::editor::session::document::Part;
use crate::editor::ui::panels::controller::choices::{self, Arrangement};
use crate::editor::ui::panels::{Scene, sets, variables};
use crate::editor::ui::problems;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::layout;

const RANGE_WIDTH: f32 = 134.0;
const UNIT_WIDTH: f32 = 58.0;
const KIND_WIDTH: f32 = 90.0;

/// Draws the form in all of `ui`, and says whether the user is done with it.
pub fn show(ui: &mut Ui, state: &mut variables::State, id: VariableId, scene: &mut Scene<'_>) -> bool {
    let (document, rect) = (scene.document, ui.max_rect());
    let Some(variable) = document.system().variable(id) else { return true };
    let ground = ui.painter().add(egui::Shape::Noop);
    let (painter, ui) = (ui.painter().clone(), &mut layout::child(ui, rect.shrink(layout::GAP), id));
    let is_variable_meant = document.selection.latest == Part::Variable;

    let line = ui.horizontal(|ui| {
        let slot = |ui: &mut Ui, name: &str, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
            let (_, rect) = ui.allocate_space(vec2(width, ROW));
            let builder = egui::UiBuilder::new().scope_id(ui.scope_id().with(name)).max_rect(rect);
            contents(&mut ui.new_child(builder));
        };
        let focus = is_variable_meant && scene.requests.contains(&ViewRequest::Rename);
        let kind_width = if id.side == Side::Input { KIND_WIDTH } else { 40.0 };
        let width = (ui.available_width() - kind_width - RANGE_WIDTH - UNIT_WIDTH - 82.0).clamp(70.0, 220.0);
        slot(ui, "name", width, &mut |ui| variables::inspector::name(ui, scene, id, variable, focus));
        let kind_place = ui.allocate_space(vec2(kind_width, ROW)).1;
        if id.side == Side::Output {
            layout::text_in(ui.painter(), kind_place, Align2::RIGHT_CENTER, "Range", theme::BODY, colors(ui).weak);
        } else if variable.is_discrete() {
            return kind_place;
        }
        slot(ui, "range", RANGE_WIDTH, &mut |ui| variables::range::fields(ui, state, scene, id, variable));
        slot(ui, "unit", UNIT_WIDTH, &mut |ui| variables::inspector::unit(ui, scene, id, variable, "Unit"));
        kind_place
    });
    for fault in document.declaration_faults().filter(|fault| fault.place == Place::Variable(id)) {
        problems::banner(ui, document, fault, scene.out);
    }
    if id.side == Side::Output {
        variables::decisions::membership(ui, scene, variable);
    }
    choices::show(ui, scene, id, variable, Arrangement::Line);
    variables::range::rescale_offer(ui, state, scene, id, variable);
    layout::stable(ui, "sets", |ui| {
        scene.for_part(!is_variable_meant, |scene| sets::table::show(ui, scene, id, variable));
    });
    // Below the table, the offer moves nothing that the pointer is on its way to.
    variables::range::unstretch_offer(ui, state, scene, id, variable);
    let used = rect.with_max_y((ui.min_rect().bottom() + layout::GAP).min(rect.bottom()));
    painter.set(ground, layout::card_shape(ui, used));
    // These are added last, so that Tab goes from the name to the range, and from the unit to the table's rows.
    if id.side == Side::Input {
        variables::inspector::kind(&mut layout::child(ui, line.inner, "kind"), scene, id, variable);
    }
    let corner = egui::Rect::from_min_size(rect.right_top() + vec2(-layout::GAP - 52.0, layout::GAP), vec2(52.0, ROW));
    ui.place(corner, egui::Button::new("Done")).on_hover_text("Back to the rules").clicked()
}
