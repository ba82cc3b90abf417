//! Each agent's actions over time, as a lane of bands. A click on a band goes back to that choice.

use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, name, number};
use fuzzyforge::internal::sim::worlds::arena::{Fight, STEP};

use super::picture::action_color;
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Axes, Named, layout};
use crate::editor::ui::worlds::WorldScene;

/// The axis grows by so many steps at a time, so that it does not creep.
const STRIDE: usize = (10.0 / STEP) as usize;
/// The least width of a band, so that the briefest action shows.
const SLIVER: f32 = 1.5;
/// The widths of a lane's number and of its count of changes.
const ENDS: [f32; 2] = [20.0, 24.0];
const FOOT: f32 = 16.0;

/// Draws the legend and the lanes. `fight` is at the step on show, and the lanes go on to the latest.
pub fn show(ui: &mut Ui, fight: &Fight, scene: &mut WorldScene<'_>) {
    let timeline = scene.preview.runs.edited.timeline.as_ref();
    let latest = timeline.and_then(|it| it.latest().downcast::<Fight>()).unwrap_or(fight);
    legend(ui, latest);
    let (count, room) = (latest.agents.len(), (ui.available_height() - FOOT - 3.0).max(12.0));
    let (height, end) =
        ((room / count as f32).clamp(12.0, 24.0).floor(), latest.steps.div_ceil(STRIDE).max(2) * STRIDE);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(0.0).auto_shrink([false, true]).show_rows(
        ui,
        height,
        count,
        |ui, rows| {
            for agent in rows {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
                lane(ui, rect, agent, latest, end, scene);
            }
        },
    );
    ui.add_space(3.0);
    let changes = name::count((0..count).map(|agent| latest.record.switches(agent)).sum(), "change");
    let rate = latest.record.switches_per_minute().filter(|_| latest.time() >= 3.0);
    let rate = rate.map(|rate| format!(", {} a minute for each agent", number::fixed(rate, 0)));
    layout::short_hint(ui, changes + &rate.unwrap_or_default());
}

/// Each action's colour, with its share of the time.
fn legend(ui: &mut Ui, fight: &Fight) {
    let colors = colors(ui);
    layout::legend(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        for (action, share) in fight.record.shares() {
            let (label, percent) =
                (layout::short_name(ui.painter(), &action.label, theme::TINY), format!("{:.0}%", 100.0 * share));
            // The room for the share is fixed, so that nothing moves as it changes.
            let (rect, response) = ui.allocate_exact_size(vec2(label.size().x + 44.0, 14.0), Sense::hover());
            ui.painter().circle_filled(rect.left_center() + vec2(4.0, 0.0), 4.0, action_color(Some(action), colors));
            let at = pos2(rect.left() + 11.0, rect.center().y - label.size().y / 2.0);
            ui.painter().text(
                pos2(at.x + label.size().x + 3.0, rect.center().y),
                Align2::LEFT_CENTER,
                &percent,
                theme::TINY,
                colors.weak,
            );
            ui.painter().galley(at, label, colors.text);
            response.named(Role::Label, &format!("{}: {percent} of the time", action.label));
        }
    });
}

fn lane(ui: &mut Ui, rect: Rect, agent: usize, fight: &Fight, end: usize, scene: &mut WorldScene<'_>) {
    let (colors, painter, record, preview) = (colors(ui), ui.painter(), &fight.record, scene.preview);
    let plot =
        Rect::from_x_y_ranges(rect.left() + ENDS[0]..=rect.right() - ENDS[1], rect.top() + 1.0..=rect.bottom() - 1.0);
    let (axes, is_followed) =
        (Axes::degrees(plot, Range::new(0.0, end as f64)), preview.followed == Some(agent as u32));
    let (choices, body) = (&record.choices[agent], &fight.agents[agent].body);
    let last = if body.is_alive() { fight.steps } else { (body.hurt_at / STEP).round() as usize };
    let ink = if is_followed { colors.strong } else { colors.weak };
    painter.rect_filled(rect, 2, if is_followed { colors.selected } else { Color32::TRANSPARENT });
    painter.text(pos2(plot.left() - 4.0, rect.center().y), Align2::RIGHT_CENTER, agent + 1, theme::TINY, ink);
    painter.text(rect.right_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, record.switches(agent), theme::TINY, ink);
    painter.rect_filled(plot, 1, colors.canvas);

    let ends = choices.iter().skip(1).map(|next| next.step).chain([last]);
    let band = |from: usize, to: usize| {
        Rect::from_x_y_ranges(axes.screen_x(from as f64)..=axes.screen_x(to as f64), plot.y_range())
    };
    let mut bands: Vec<_> = choices.iter().zip(ends).map(|(choice, to)| (band(choice.step, to), choice)).collect();
    // The slivers go last, so that no longer band covers them.
    bands.sort_by_key(|(band, _)| band.width() < SLIVER);
    for (band, choice) in &mut bands {
        let action = &record.actions[choice.action];
        band.max.x = band.max.x.max(band.min.x + SLIVER);
        painter.rect_filled(*band, 0, action_color(Some(action), colors));
        let label =
            (band.width() > 20.0).then(|| painter.layout_no_wrap(action.label.clone(), theme::TINY, colors.on_accent));
        if let Some(label) = label.filter(|label| label.size().x + 4.0 < band.width()) {
            painter.galley(band.center() - label.size() / 2.0, label, colors.on_accent);
        }
    }
    if !body.is_alive() {
        painter.text(
            pos2(axes.screen_x(last as f64) + 2.0, rect.center().y),
            Align2::LEFT_CENTER,
            "×",
            theme::SMALL,
            colors.weak,
        );
    }
    if preview.runs.position() < fight.steps {
        painter.vline(axes.screen_x(preview.runs.position() as f64), rect.y_range(), (1.0, colors.strong));
    }

    let name = format!("Agent {}: {}", agent + 1, name::count(record.switches(agent), "change"));
    let response = ui.interact(rect, ui.scope_id().with(agent), Sense::click()).named(Role::Button, &name);
    let under =
        |x: f32| bands.iter().rfind(|(band, _)| band.expand(0.5).x_range().contains(x)).map(|(_, choice)| **choice);
    if response.clicked() {
        scene.act(PreviewAction::Follow(Some(agent as u32)));
        let choice = response.interact_pointer_pos().and_then(|at| under(at.x));
        choice.into_iter().for_each(|choice| scene.act(PreviewAction::Seek(choice.step)));
    }
    if let Some(choice) = response.hover_pos().and_then(|at| under(at.x)) {
        let action = name::excerpt(&record.actions[choice.action].label);
        response
            .on_hover_text_at_pointer(format!("{action} from {}. Click to see why.", preview.describe(choice.step)));
    }
}
