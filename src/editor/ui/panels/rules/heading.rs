//! The row above a group's rules, which folds, switches and renames it.

use egui::{Align2, Checkbox, Rect, Response, Role, Sense, Ui, UiBuilder, vec2};
use fuzzyforge::internal::model::name;

use super::row::{Columns, is_selected};
use super::status::{left_out, strength};
use crate::editor::authoring::groups;
use crate::editor::session::editing;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Icon, Named, icon_button, layout, name_field};

/// Draws the heading above `rules`, which share a group. Also says whether it was folded or unfolded.
pub fn show(
    ui: &mut Ui,
    rect: Rect,
    scene: &mut Scene<'_>,
    rules: &[usize],
    is_folded: bool,
    is_renamed: bool,
) -> (Response, bool) {
    let (colors, document, system) = (colors(ui), scene.document, scene.document.system());
    let group = system.rules[rules[0]].group.as_deref();
    let (name, id) = (group.unwrap_or("No group"), ui.scope_id().with(("heading", rules[0])));
    let rect = rect.with_min_y(rect.top() + 3.0).with_max_y(rect.bottom() - 1.0);
    let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG).named(Role::ListItem, &format!("Group {name}"));
    ui.painter().rect_filled(rect, RADIUS, colors.control.gamma_multiply(0.55));
    layout::highlight(ui, rect, &response, rules.iter().all(|&rule| is_selected(scene, rule)));

    let Columns { switch, status, .. } = Columns::new(rect, scene);
    let mut place = |salt: &str, rect: Rect| ui.new_child(UiBuilder::new().scope_id(id.with(salt)).max_rect(rect));
    let (icon, verb) = if is_folded { (Icon::Right, "Unfold") } else { (Icon::Down, "Fold") };
    let fold = icon_button(&mut place("fold", rect.with_min_y(switch.top())), icon, &format!("{verb} {name}"));
    let on = rules.iter().filter(|&&rule| system.rules[rule].enabled).count();
    let mut is_on = on > 0;
    let checkbox = Checkbox::without_text(&mut is_on).indeterminate(on > 0 && on < rules.len());
    if place("on", switch)
        .add(checkbox)
        .accessible_name(format!("{name} is on"))
        .on_hover_text("Switch the group on or off")
        .clicked()
    {
        scene.out.take(editing::toggle_rules(
            system,
            &group.map_or(rules.to_vec(), |group| groups::rules_in(system, group)),
        ));
    }

    let (at, room) = (switch.right_center() + vec2(3.0, 0.0), status.left() - switch.right() - 8.0);
    if is_renamed && let Some(group) = group {
        rename(ui, Rect::from_min_size(at - vec2(6.0, ROW / 2.0), vec2(room.min(240.0), ROW)), scene, group);
        return (response, fold.clicked());
    }
    let color = if on > 0 && group.is_some() { colors.strong } else { colors.weak };
    let title = layout::text(ui.painter(), at, Align2::LEFT_CENTER, name, theme::BODY, color, room - 60.0);
    let strengths = rules.iter().map(|&rule| document.probe.trace.strengths()[rule]);
    let count = match strengths.clone().filter(|&strength| strength > 0.0).count() {
        0 => name::count(rules.len(), "rule"),
        firing => format!("{}, {firing} firing", name::count(rules.len(), "rule")),
    };
    layout::text(
        ui.painter(),
        title.right_center() + vec2(8.0, 0.5),
        Align2::LEFT_CENTER,
        &count,
        theme::SMALL,
        colors.weak,
        room - title.width() - 8.0,
    );
    if is_folded
        && rules.iter().any(|&rule| system.rules[rule].enabled && document.engine().rules().get(rule).is_none())
    {
        left_out(ui, status, true);
    } else if on == 0 {
        left_out(ui, status, false);
    } else if is_folded {
        strength(ui, status, strengths.fold(0.0, f64::max), Some(colors.accent));
    }
    (response, fold.clicked())
}

/// A field for a group's name. Another group's name merges the two, and none dissolves it.
fn rename(ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, group: &str) {
    let starts = scene.requests.iter().any(|request| matches!(request, ViewRequest::Rename | ViewRequest::RenameGroup));
    let ui = &mut ui.new_child(UiBuilder::new().scope_id(ui.scope_id().with("group name")).max_rect(rect));
    if let Some(new) = name_field(ui, "Name of the group", group, starts, |_| None) {
        let (system, new) = (scene.document.system(), Some(new.as_str()).filter(|new| !new.is_empty()));
        let step = editing::group_rules(system, &groups::rules_in(system, group), new);
        scene.out.take(step);
    }
}
