//! A card for each variable, with its sets ready to be dragged.

use egui::{Align2, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use fuzzyforge::internal::model::{Place, System, Variable, VariableId};

use crate::editor::session::document::Part;
use crate::editor::ui::panels::{Scene, sets};
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::layout::{self, GAP};
use crate::editor::ui::widgets::{Icon, Named, icon_toggle};

const LEAST_SIZE: Vec2 = vec2(176.0, 112.0);
const MOST_SIZE: Vec2 = vec2(380.0, 200.0);

/// How the cards are laid out.
pub struct Grid {
    columns: usize,
    card: Vec2,
    /// The height that the cards take. Those that do not fit in it are a scroll away.
    pub height: f32,
}

impl Grid {
    /// Rows of about even length, in up to half of `room`.
    pub fn new(system: &System, room: Vec2) -> Self {
        let count = system.variables().count().max(1);
        let rows = count.div_ceil((((room.x + GAP) / (LEAST_SIZE.x + GAP)) as usize).max(1));
        let columns = count.div_ceil(rows);
        let share = room.y * if rows == 1 { 0.4 } else { 0.55 };
        let width = ((room.x + GAP) / columns as f32 - GAP).floor().min(MOST_SIZE.x);
        let tallest = MOST_SIZE.y.min(width * 0.75).max(LEAST_SIZE.y).floor();
        let height = ((share + GAP) / rows as f32 - GAP).floor().clamp(LEAST_SIZE.y, tallest);
        let all = rows as f32 * (height + GAP) - GAP;
        // The top of the next row shows that there is more.
        let whole_rows = ((share + GAP) / (height + GAP)).floor().max(1.0) * (height + GAP) - GAP;
        Self { columns, card: vec2(width, height), height: all.min(whole_rows + GAP + 16.0) }
    }

    /// Draws the cards, and returns the variable whose Edit button was pressed. `edited` has its table open.
    pub fn show(
        &self,
        ui: &mut Ui,
        state: &mut sets::State,
        edited: Option<VariableId>,
        scene: &mut Scene<'_>,
    ) -> Option<VariableId> {
        let (document, step) = (scene.document, self.card + Vec2::splat(GAP));
        let rows = document.system().variables().count().div_ceil(self.columns);
        let mut pressed = None;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let (_, whole) = ui.allocate_space(vec2(ui.available_width(), rows as f32 * step.y - GAP));
            for (at, (id, variable)) in document.system().variables().enumerate() {
                let place = vec2((at % self.columns) as f32, (at / self.columns) as f32);
                let rect = Rect::from_min_size(whole.min + place * step, self.card);
                if document.selection.variable == Some(id) && scene.requests.contains(&ViewRequest::ScrollToSelection) {
                    ui.scroll_to_rect(rect, None);
                }
                if ui.is_rect_visible(rect) && card(ui, rect, state, scene, id, variable, edited == Some(id)) {
                    scene.out.select(Place::Variable(id));
                    pressed = Some(id);
                }
            }
        });
        pressed
    }
}

/// Draws one card, and says whether it was asked to open or close its table.
fn card(
    ui: &mut Ui,
    rect: Rect,
    state: &mut sets::State,
    scene: &mut Scene<'_>,
    id: VariableId,
    variable: &Variable,
    is_edited: bool,
) -> bool {
    let (colors, document) = (colors(ui), scene.document);
    let is_selected = document.selection.variable == Some(id) && document.selection.latest != Part::Rule;
    let outline = if is_selected { colors.accent } else { colors.border };
    ui.painter().rect(rect, RADIUS, colors.card, (1.0, outline), StrokeKind::Inside);

    let head = rect.with_max_y(rect.top() + ROW + 2.0);
    let response = ui.interact(head, ui.scope_id().with((id, "name")), Sense::click());
    let response = response.named(Role::Button, &format!("Variable {}", variable.name));
    if response.clicked() || response.secondary_clicked() {
        scene.out.select(Place::Variable(id));
    }
    response.context_menu(|ui| scene.selection_menu(ui));
    let button = Rect::from_min_size(head.right_top() + vec2(-ROW - 2.0, 2.0), Vec2::splat(ROW));
    let is_faulty = document.is_faulty(id);
    let icon = if is_faulty { Icon::Error } else { Icon::Edit };
    let place = UiBuilder::new().scope_id(ui.scope_id().with((id, "edit"))).max_rect(button);
    let edit =
        icon_toggle(&mut ui.new_child(place), icon, &format!("Edit {}", variable.title()), is_edited || is_faulty);

    let room = head.with_min_x(head.left() + 9.0).with_max_x(button.left()).translate(vec2(0.0, 1.0));
    let side = layout::text_in(ui.painter(), room, Align2::LEFT_CENTER, side_word(id), theme::TINY, colors.weak);
    let room = room.with_min_x(side.right() + 6.0);
    let name = layout::text_in(ui.painter(), room, Align2::LEFT_CENTER, variable.title(), theme::BODY, colors.strong);
    let unit = layout::short_name(ui.painter(), variable.unit_after_title(), theme::SMALL);
    if name.right() + 5.0 + unit.size().x <= room.right() {
        ui.painter().galley(name.right_center() + vec2(5.0, -unit.size().y / 2.0), unit, colors.weak);
    }
    let is_cut = name.width() > room.width() - 10.0;

    let body = rect.with_min_y(head.bottom() - 4.0).shrink(1.0);
    if variable.sets.is_empty() {
        let is_term = document.system().sets().any(|(.., set)| set.has_term(&variable.name));
        let text = if is_term { "Used in formulas" } else { "No sets yet" };
        layout::text_in(ui.painter(), body, Align2::CENTER_CENTER, text, theme::SMALL, colors.weak);
    }
    let has_handles = is_selected && document.selection.latest == Part::Set;
    sets::plot::small(ui, body, state, scene, id, has_handles);
    let response = if is_cut { response.on_hover_text(variable.title()) } else { response };
    edit.clicked() || (response.double_clicked() && !is_edited)
}

fn side_word(id: VariableId) -> &'static str {
    if id.side == fuzzyforge::internal::model::Side::Input { "in" } else { "out" }
}
