//! A slider, a field and the degrees for each input.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use fuzzyforge::internal::model::{InputKind, Place, Set, Side, Variable, number};
use fuzzyforge::internal::project::Feed;

use super::Size;
use crate::editor::session::Workspace;
use crate::editor::session::document::Document;
use crate::editor::session::probing::{self, ProbeAction};
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{
    Axes, Icon, Named, Number, arrow_steps, curves, icon_toggle, layout, one_of, primary_pointer,
};

/// With more sets than this, only the strongest are listed.
const MAX_LISTED: usize = 6;

pub fn show(ui: &mut Ui, workspace: &Workspace, document: &Document, size: Size, out: &mut Outbox) {
    let feeds: Vec<_> =
        (0..document.system().inputs.len()).map(|index| probing::feed(workspace, document, index)).collect();
    let shared = |feed: &Option<(_, Feed)>| if let Some((_, Feed::Input(index))) = feed { Some(*index) } else { None };
    let mut shown: Vec<usize> = feeds.iter().filter_map(shared).collect();
    for (index, feed) in feeds.into_iter().enumerate() {
        let Some((project, Feed::Output(from))) = feed else {
            input(ui, document, index, None, size, out);
            continue;
        };
        let feeder = &project.chain().members()[from.member].name;
        input(ui, document, index, Some(feeder), size, out);
        // The chain is probed from its start, without leaving this system.
        let mut behind = project.chain().inputs_behind(from.member);
        behind.retain(|input| !shown.contains(input));
        if document.probe.inputs[index].follows && !behind.is_empty() {
            ui.indent(index, |ui| {
                layout::hint(ui, format!("From {feeder}, given"));
                behind.iter().for_each(|&index| input(ui, project, index, None, size, out));
            });
            shown.extend(behind);
        }
    }
}

/// Draws one input. `feeder` is the name of the system that feeds it in a project.
fn input(ui: &mut Ui, document: &Document, index: usize, feeder: Option<&str>, size: Size, out: &mut Outbox) {
    let (variable, value) = (&document.system().inputs[index], document.probe.shown()[index]);
    ui.push_id((document.id, index), |ui| {
        let (mut typed, mut followed) = (None, None);
        let height = if size == Size::Compact { 20.0 } else { theme::ROW };
        let right = |ui: &mut Ui| {
            let name = format!("{} value", variable.name);
            typed = match variable.is_discrete() {
                true => choice(ui, &name, variable, value),
                false => {
                    Number::new(&name, value, variable.range).steady().size(64.0, height).show(ui).map(|it| it.value)
                }
            };
            if let Some(feeder) = feeder {
                let follows = document.probe.inputs[index].follows;
                let toggle = icon_toggle(ui, Icon::Link, &format!("Follow {feeder}"), follows);
                followed = toggle.clicked().then_some(ProbeAction::Follow(index, !follows));
            } else if document.probe.is_worked_out(index) {
                let follows = document.probe.update().is_some();
                let toggle = icon_toggle(ui, Icon::Link, &format!("Follow the formula of {}", variable.name), follows);
                followed = toggle.clicked().then_some(ProbeAction::FollowFormulas(!follows));
            }
            if !variable.range.contains(value) {
                let (rect, response) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::hover());
                Icon::Warning.paint(ui.painter(), rect.center(), colors(ui).warning);
                let used = number::short(document.used_input(index));
                response.on_hover_text(format!("Outside the range of {}; {used} is used", variable.range));
            }
        };
        let left = |ui: &mut Ui| {
            super::name_link(ui, document, Side::Input.at(index), out);
            if variable.is_discrete() {
                return;
            }
            // On one line, the strongest set's name matters more than the unit.
            let name_width = |set: &Set| layout::short_name(ui.painter(), set.title(), theme::SMALL).size().x;
            let widest = variable.sets.iter().take(MAX_LISTED * 2).map(name_width).fold(0.0, f32::max);
            if size != Size::Compact || ui.available_width() > widest + 76.0 {
                super::unit(ui, variable.unit_after_title());
            }
            if size == Size::Compact {
                strongest(ui, document, index);
            }
        };
        layout::sides_of_height(ui, height, left, right);
        if !variable.is_discrete() {
            typed = typed.or(slider(ui, variable, document.used_input(index), size));
        }
        let moved = typed.filter(|&new| new != value).map(|new| ProbeAction::Set(index, new));
        followed.into_iter().chain(moved).for_each(|action| out.push(Action::Probe(document.id, action)));
        if size != Size::Compact {
            if !variable.is_discrete() {
                degrees(ui, document, index, out);
            }
            ui.add_space(5.0);
        }
    });
}

/// A check box for a yes/no input, or a drop-down of a category's values.
fn choice(ui: &mut Ui, name: &str, variable: &Variable, value: f64) -> Option<f64> {
    let caption = |value: f64| variable.spelling(value);
    if variable.kind == InputKind::YesNo {
        let mut is_yes = value >= 0.5;
        let (_, rect) = ui.allocate_space(vec2(64.0, ui.spacing().interact_size.y));
        let check_box = layout::child(ui, rect.expand(1.0), "check box").checkbox(&mut is_yes, caption(value));
        return check_box.accessible_name(name).changed().then_some(f64::from(is_yes));
    }
    let values = (0..variable.sets.len()).map(|index| index as f64);
    one_of(ui, name, value, values, (ui.available_width() * 0.5).round(), caption)
}

/// A slider whose track is the variable's sets.
fn slider(ui: &mut Ui, variable: &Variable, value: f64, size: Size) -> Option<f64> {
    let colors = colors(ui);
    let height = match size {
        Size::Roomy => 36.0,
        Size::Medium => 26.0,
        Size::Compact => 19.0,
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, value, format!("{} slider", variable.name)));
    let axes = Axes::degrees(
        Rect::from_min_max(rect.min + vec2(5.0, height / 12.0), rect.max - vec2(5.0, 6.0)),
        variable.range,
    );
    if ui.is_rect_visible(rect) {
        curves::paint_sets(ui, &axes, variable, 0.8);
        let knob = axes.screen(axes.x.clamp(value), 0.0);
        let lit = response.hovered() || response.dragged() || response.has_focus();
        ui.painter().hline(axes.rect.x_range(), knob.y, (2.0, colors.hover));
        ui.painter().vline(knob.x, axes.rect.y_range(), (1.0, colors.strong));
        curves::paint_degrees(ui, &axes, variable, value, if size == Size::Compact { 2.0 } else { 2.8 });
        ui.painter().circle(knob, 5.0, if lit { colors.accent } else { colors.strong }, (1.5, colors.panel));
    }
    if let Some(pointer) = primary_pointer(&response) {
        response.request_focus();
        return Some(axes.pointed_x(pointer));
    }
    let steps = arrow_steps(ui, &response) as f64;
    let step = number::round_step(axes.x.span() / 200.0);
    (steps != 0.0).then(|| axes.x.clamp(number::round_to(value + steps * step, step)))
}

/// The set that the input belongs to most, and its degree, at the right of what room there is.
fn strongest(ui: &mut Ui, document: &Document, input: usize) {
    let (colors, rect, sets) = (colors(ui), ui.available_rect_before_wrap(), &document.system().inputs[input].sets);
    let degrees = (0..sets.len()).rev().map(|set| (set, document.degree(Side::Input.at(input).set(set))));
    let Some((set, degree)) = degrees.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let (name, color) = match degree > 0.0 {
        true => (sets[set].title(), colors.set(&document.system().inputs[input], set)),
        false => ("no set", colors.warning),
    };
    // What does not fit whole is left out: first the degree, and then the name.
    let (name, mut right) = (ui.painter().layout_no_wrap(name.into(), theme::SMALL, color), rect.right() - 4.0);
    if name.size().x + 36.0 <= rect.width() {
        let (at, figure) = (pos2(right, rect.center().y), number::fixed(degree, 2));
        right = ui.painter().text(at, Align2::RIGHT_CENTER, figure, theme::SMALL_NUMBER, colors.text).left() - 4.0;
    }
    if name.size().x <= right - rect.left() {
        ui.painter().galley(pos2(right - name.size().x, rect.center().y - name.size().y / 2.0), name, color);
    }
}

/// Each set's degree, in cells of fixed size so that nothing moves as they change.
fn degrees(ui: &mut Ui, document: &Document, input: usize, out: &mut Outbox) {
    let (colors, id) = (colors(ui), Side::Input.at(input));
    let variable = &document.system().inputs[input];
    let degree = |set: usize| document.degree(id.set(set));
    let mut listed: Vec<usize> = (0..variable.sets.len()).collect();
    if listed.len() > MAX_LISTED {
        listed.sort_by(|&a, &b| degree(b).total_cmp(&degree(a)));
        listed.truncate(2);
        listed.sort_unstable();
    }
    let name = |set: usize, width| {
        layout::one_line(
            ui.painter(),
            egui::text::LayoutJob::simple_singleline(
                variable.sets[set].title().into(),
                theme::SMALL,
                colors.set(variable, set),
            ),
            width,
        )
    };
    let names: Vec<_> = listed.iter().map(|&set| name(set, ui.available_width() / 2.0 - 40.0)).collect();
    ui.spacing_mut().interact_size.y = 15.0;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(9.0, 1.0);
        for (&set, name) in listed.iter().zip(names) {
            let interval = document.degree_interval(id.set(set));
            let (figure, room) = interval.map_or((number::fixed(degree(set), 2), 30.0), |it| (it.format(2), 64.0));
            let (rect, response) = ui.allocate_exact_size(vec2(name.size().x + room, 15.0), Sense::CLICK);
            let mut painter = ui.painter().clone();
            painter.multiply_opacity(if degree(set) > 0.0 || response.hovered() { 1.0 } else { 0.7 });
            painter.galley(pos2(rect.left(), rect.center().y - name.size().y / 2.0), name, colors.text);
            painter.text(rect.right_center(), Align2::RIGHT_CENTER, figure, theme::SMALL_NUMBER, colors.text);
            let response =
                response.named(Role::Link, &format!("Degree of {} {}", variable.name, variable.sets[set].name));
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                out.push(UiAction::Reveal(document.id, Place::Set(id.set(set))));
            }
        }
    });
}
