//! Who has asked, with the share of each one's moments that an edit has changed.

use egui::{Align2, Role, ScrollArea, Sense, Ui, vec2};
use fuzzyforge::internal::model::name;

use crate::editor::session::document::Document;
use crate::editor::session::live_link::LinkAction;
use crate::editor::session::review::Review;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};

const HEIGHT: f32 = 20.0;

pub fn show(ui: &mut Ui, subject: &Document, review: &Review, out: &mut Outbox) {
    let colors = colors(ui);
    let heading = format!("{} · {}", subject.name(), name::count(review.agents.len(), "agent"));
    layout::short_hint(ui, heading);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, HEIGHT, review.agents.len(), |ui, rows| {
        for agent in &review.agents[rows] {
            let shown = if agent.name.is_empty() { "No name" } else { &agent.name };
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
            let response = response.named(Role::ListItem, &format!("Agent {shown}"));
            layout::highlight(ui, rect, &response, agent.name == review.timeline.agent);
            let (rect, painter) = (rect.shrink2(vec2(8.0, 0.0)), ui.painter());
            let room = rect.with_max_x(rect.right() - 40.0);
            layout::text_in(painter, room, Align2::LEFT_CENTER, shown, theme::SMALL, colors.text);
            if agent.differing > 0 {
                // Neither 0% nor 100% is said unless it is so.
                let most = if agent.differing < agent.moments { 99.0 } else { 100.0 };
                let share = format!("{:.0}%", (100.0 * agent.differing as f64 / agent.moments as f64).clamp(1.0, most));
                painter.text(rect.right_center(), Align2::RIGHT_CENTER, share, theme::SMALL_NUMBER, colors.warning);
            }
            let tip =
                format!("{shown}: {} of {} would now differ", agent.differing, name::count(agent.moments, "moment"));
            if response.on_hover_text(tip).clicked() {
                out.push(Action::Link(LinkAction::Pick(agent.name.clone())));
            }
        }
    });
}
