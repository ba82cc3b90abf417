//! One row of the list: a rule with its note, or the heading of a group.

use egui::{Align2, Checkbox, Color32, Rect, Response, Role, Sense, Ui, UiBuilder, pos2, vec2};
use fuzzyforge::internal::model::{System, name, number};

use super::rows::RULE_HEIGHT;
use crate::editor::authoring::groups;
use crate::editor::session::editing;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::widgets::rule_text::{self, Naming};
use crate::editor::ui::widgets::{Icon, Named, icon_button, layout};

/// Where the switch and the strength go in a row's first line.
fn columns(line: Rect, system: &System) -> (Rect, Rect) {
    let digits = system.rules.len().max(10).ilog10() as f32 + 1.0;
    let switch = Rect::from_center_size(pos2(line.left() + 24.0 + 7.0 * digits, line.center().y), vec2(20.0, ROW));
    (switch, line.with_min_x(line.right() - if line.width() > 640.0 { 92.0 } else { 68.0 }).shrink2(vec2(6.0, 0.0)))
}

pub fn rule(ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, index: usize, brief: bool) -> Response {
    let (colors, document) = (colors(ui), scene.document);
    let (system, faults) = (document.system(), document.rule_faults(index));
    let (rule, id) = (&system.rules[index], ui.scope_id().with(index));
    let response = ui
        .interact(rect, id, Sense::CLICK | Sense::DRAG)
        .named(Role::ListItem, &format!("Rule {}: {}", index + 1, rule.text()));
    layout::highlight(ui, rect.shrink2(vec2(0.0, 0.5)), &response, document.selection.has_rule(index));

    let line = rect.with_max_y(rect.top() + RULE_HEIGHT);
    let (switch, status) = columns(line, system);
    ui.painter().text(
        switch.left_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        index + 1,
        theme::SMALL_NUMBER,
        colors.weak,
    );
    let switched = ui
        .new_child(UiBuilder::new().scope_id(id.with("on")).max_rect(switch))
        .add(Checkbox::without_text(&mut { rule.enabled }));
    if switched
        .accessible_name(format!("Rule {} is on", index + 1))
        .on_hover_text(Command::ToggleRule.caption())
        .changed()
    {
        scene.out.take(editing::toggle_rules(system, &[index]));
    }
    match document.engine().rules().get(index) {
        Some(_) => strength(
            ui,
            status,
            document.probe.trace.strengths()[index],
            rule_text::conclusion_color(rule, system, colors),
        ),
        None => left_out(ui, status, rule.enabled),
    }

    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if rule.enabled { 1.0 } else { 0.45 });
    let share = scene.session.live_link().firing(document).map(|shares| shares[index]);
    let end = share.map_or(status.left(), |share| firing(ui, status, share));
    let (left, room) = (switch.right() + 2.0, end - switch.right() - 8.0);
    let mut galley = layout::one_line(&painter, rule_text::full(rule, system, faults, colors), room);
    let shortened = brief || galley.elided;
    for (font, naming) in [(theme::BODY, Naming::All), (theme::SMALL, Naming::All), (theme::BODY, Naming::Outputs)] {
        if faults.is_empty() && (galley.elided || (brief && font == theme::BODY && naming == Naming::All)) {
            galley = layout::one_line(&painter, rule_text::brief(rule, system, naming, None, font, colors), room);
        }
    }
    painter.galley(pos2(left, line.center().y - galley.size().y / 2.0), galley, colors.text);
    let note = pos2(left, line.bottom() - 4.0);
    layout::text(
        &painter,
        note,
        Align2::LEFT_TOP,
        &rule.about.note.replace('\n', " "),
        theme::SMALL,
        colors.weak,
        rect.right() - left - 8.0,
    );
    if !rule.about.note.is_empty() {
        let rect = Rect::from_min_max(note, rect.max);
        ui.interact(rect, id.with("note"), Sense::hover()).named(Role::Label, &rule.about.note);
    }

    let in_game = share.map(|share| format!("It fires in {} of the game's moments", percent(share)));
    let tips =
        [shortened.then(|| rule.text().to_owned()), Some(rule.about.note.clone()), in_game].into_iter().flatten();
    let tips: Vec<String> =
        tips.chain(faults.iter().map(|fault| layout::sentence(&fault.message))).filter(|tip| !tip.is_empty()).collect();
    if tips.is_empty() { response } else { response.on_hover_text(tips.join("\n")) }
}

/// Draws the heading above `rules`, which share a group. Also says whether it was folded or unfolded.
pub fn heading(ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>, rules: &[usize], is_folded: bool) -> (Response, bool) {
    let (colors, document, system) = (colors(ui), scene.document, scene.document.system());
    let group = system.rules[rules[0]].group.as_deref();
    let (name, id) = (group.unwrap_or("No group"), ui.scope_id().with(("heading", rules[0])));
    let rect = rect.with_min_y(rect.top() + 3.0).with_max_y(rect.bottom() - 1.0);
    let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG).named(Role::ListItem, &format!("Group {name}"));
    ui.painter().rect_filled(rect, RADIUS, colors.control.gamma_multiply(0.55));
    layout::highlight(ui, rect, &response, rules.iter().all(|&rule| document.selection.has_rule(rule)));

    let (switch, status) = columns(rect, system);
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

    let (at, room) = (switch.right_center() + vec2(2.0, 0.0), status.left() - switch.right() - 8.0);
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
        strength(ui, status, strengths.fold(0.0, f64::max), colors.accent);
    }
    (response, fold.clicked())
}

/// A share as a percentage. Only a rule that never fires has 0%.
fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.01 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

/// Shows how often the game fires a rule, to the left of `status`. Returns the x where the free room ends.
fn firing(ui: &Ui, status: Rect, share: f64) -> f32 {
    let (colors, right) = (colors(ui), status.left_center() - vec2(8.0, 0.0));
    let color = if share > 0.0 { colors.weak } else { colors.warning };
    ui.painter().text(right, Align2::RIGHT_CENTER, format!("{} in game", percent(share)), theme::SMALL, color);
    right.x - 76.0
}

fn left_out(ui: &Ui, rect: Rect, is_faulty: bool) {
    let (word, color) = if is_faulty { ("Faulty", colors(ui).error) } else { ("Off", colors(ui).weak) };
    let text = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, word, theme::SMALL, color);
    if is_faulty {
        Icon::Error.paint(ui.painter(), text.left_center() - vec2(10.0, 0.0), color);
    }
}

fn strength(ui: &Ui, rect: Rect, strength: f64, color: Color32) {
    let ink = if strength > 0.0 { colors(ui).strong } else { colors(ui).weak };
    let text = ui.painter().text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        number::fixed(strength, 2),
        theme::SMALL_NUMBER,
        ink,
    );
    layout::bar(
        ui,
        rect.with_max_x(text.left() - 6.0).shrink2(vec2(0.0, (rect.height() - 6.0) / 2.0)),
        strength,
        color,
    );
}
