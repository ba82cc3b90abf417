//! One system's box: its name, and a row for each input and output.

use egui::{Align2, Button, CursorIcon, Label, Popup, Rect, RichText, Role, ScrollArea, Sense, Ui, vec2};
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::{Place, Range, Severity, Side, name};
use fuzzyforge::internal::project::{Feed, Port};

use super::placement::HEADER;
use super::{Diagram, wire_to, wires};
use crate::editor::authoring::project_edit::ProjectEdit;
use crate::editor::session::storage::Purpose;
use crate::editor::ui::action::{Action, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Icon, Named, icon_button, layout};

pub fn show(ui: &mut Ui, diagram: Diagram<'_>, member: usize, scene: &mut Scene<'_>) {
    let (colors, rect, each) = (colors(ui), diagram.placement.boxes[member], &diagram.chain.members()[member]);
    if !ui.is_rect_visible(rect.expand(wires::REACH)) {
        return;
    }
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(member).max_rect(rect));
    let missing = diagram.chain.why_missing(member);
    let response = ui.interact(rect, ui.scope_id().with("box"), Sense::click());
    let is_lit = response.hovered() || response.has_focus();
    let edge = if is_lit { colors.accent } else { colors.hover };
    ui.painter().rect_filled(rect, RADIUS, colors.card);
    let top = egui::CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
    ui.painter().rect_filled(rect.with_max_y(rect.top() + HEADER), top, colors.control);
    ui.painter().rect_stroke(
        rect,
        RADIUS,
        (1.0, if missing.is_some() { colors.error } else { edge }),
        egui::StrokeKind::Inside,
    );
    header(ui, diagram, member, scene);

    let body = rect.with_min_y(rect.top() + HEADER).shrink2(vec2(9.0, 5.0));
    if let Some(fault) = missing {
        response.named(Role::Label, &format!("{} is missing", each.name)).on_hover_text(&fault.message);
        let ui = &mut layout::child(ui, body, "missing");
        ui.spacing_mut().item_spacing.y = 3.0;
        // The cause comes last in the message, after a path that there is no room for.
        let cause = fault.message.split_once(": ").map_or(&*fault.message, |(_, cause)| cause);
        let mut job = egui::text::LayoutJob::simple(layout::sentence(cause), theme::SMALL, colors.error, body.width());
        job.wrap.max_rows = 3;
        ui.add(Label::new(ui.painter().layout_job(job)).sense(Sense::empty()));
        if ui.button("Locate…").accessible_name(format!("Locate {}", each.name)).clicked() {
            scene.out.push(UiAction::Pick(Purpose::AddMember(scene.document.id, Some(member))));
        }
        return;
    }
    if response.named(Role::Button, &format!("Open {}", each.name)).on_hover_cursor(CursorIcon::PointingHand).clicked()
    {
        scene.out.push(Action::OpenMember(scene.document.id, member));
    }
    if each.system.variables().next().is_none() {
        ui.painter().text(body.center(), Align2::CENTER_CENTER, "No variables yet", theme::SMALL, colors.weak);
    }
    for (id, _) in each.system.variables() {
        row(ui, diagram, id.side, Port { member, index: id.index }, scene);
    }
}

fn header(ui: &mut Ui, diagram: Diagram<'_>, member: usize, scene: &mut Scene<'_>) {
    let (colors, name) = (colors(ui), &diagram.chain.members()[member].name);
    let rect = ui.max_rect().with_max_y(ui.max_rect().top() + HEADER);
    let corner = Rect::from_center_size(rect.right_center() - vec2(ROW / 2.0 + 2.0, 0.0), vec2(ROW, ROW));
    let more = icon_button(&mut layout::child(ui, corner, "more"), Icon::More, &format!("More for {name}"));
    Popup::menu(&more).show(|ui| {
        if ui.button("Replace with a file…").clicked() {
            scene.out.push(UiAction::Pick(Purpose::AddMember(scene.document.id, Some(member))));
        }
        if ui.button("Remove from the project").on_hover_text("Its file is left as it is").clicked() {
            scene.out.edit(format!("Remove {name}"), ProjectEdit::RemoveSystem(member));
        }
    });

    let own = scene.document.problems().filter(|it| matches!(it.place, Place::Member(index, _) if index == member));
    let worst = own.filter(|problem| problem.severity != Severity::Note).min_by_key(|problem| problem.severity);
    let mut right = corner.left();
    if let Some(problem) = worst {
        let icon = Rect::from_center_size(egui::pos2(right - 7.0, rect.center().y), vec2(16.0, 16.0));
        Icon::of(problem.severity).paint(ui.painter(), icon.center(), colors.severity(problem.severity));
        let response = ui.interact(icon, ui.scope_id().with("problem"), Sense::click());
        if response.named(Role::Button, &format!("Problems of {name}")).on_hover_text(&problem.message).clicked() {
            scene.out.command(Command::ToggleProblems);
        }
        right = icon.left();
    }
    let at = rect.left_center() + vec2(9.0, 0.0);
    layout::text(ui.painter(), at, Align2::LEFT_CENTER, name, theme::BODY, colors.strong, right - at.x);
}

/// Draws an input's or an output's row, with its value unless a wire shows that.
fn row(ui: &mut Ui, diagram: Diagram<'_>, side: Side, port: Port, scene: &mut Scene<'_>) {
    let (Diagram { chain, trace, placement, .. }, colors) = (diagram, colors(ui));
    let rect = placement.row(side, port);
    let (variable, value, is_wired) = match side {
        Side::Input => {
            (chain.input(port), trace.given[port.member][port.index], matches!(chain.feed(port), Feed::Output(_)))
        }
        Side::Output => {
            (chain.output(port), trace.outputs[chain.output_index(port)], chain.links().any(|(from, _)| from == port))
        }
    };
    let (address, shown) = (chain.address(side, port), variable.range.format(value));
    let response =
        ui.interact(rect.expand2(vec2(wires::REACH, 0.0)), ui.scope_id().with((side, port)), Sense::click_and_drag());
    let response = response.named(Role::Button, &format!("{} {address} is {shown}", layout::sentence(side.noun())));
    layout::highlight(ui, rect.shrink2(vec2(2.0, 0.0)), &response, false);

    let inner = rect.shrink2(vec2(10.0, 0.0));
    let color = if side == Side::Output { colors.strong } else { colors.weak };
    let number = if is_wired { "" } else { &shown };
    let number = ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, number, theme::SMALL_NUMBER, color);
    let room = number.left() - inner.left() - if is_wired { 0.0 } else { 6.0 };
    let (at, anchor) = match side {
        Side::Input => (inner.left_center(), Align2::LEFT_CENTER),
        Side::Output => (inner.left_center() + vec2(room, 0.0), Align2::RIGHT_CENTER),
    };
    layout::text(ui.painter(), at, anchor, variable.title(), theme::SMALL, colors.text, room);
    let (fill, ring) = if is_wired { (colors.accent, colors.accent) } else { (colors.canvas, colors.weak) };
    ui.painter().circle(placement.port(side, port), 3.8, fill, (1.3, ring));

    wires::offer(ui, &response, side, port);
    let response = response.on_hover_cursor(CursorIcon::Crosshair);
    if side == Side::Input {
        Popup::menu(&response).show(|ui| feed_menu(ui, diagram, port, scene));
        return;
    }
    let range = if variable.range == Range::UNBOUNDED { String::new() } else { format!(", from {}", variable.range) };
    if response.on_hover_text(format!("{address}{range}. Drag it to an input.")).clicked() {
        let fuzzy = scene.document.chain().members()[port.member].system.find_on(side, &variable.name);
        let place = fuzzy.map_or(Place::Controller(ControllerPart::Whole), |index| Place::Set(side.at(index).set(0)));
        scene.out.reveal(Place::Member(port.member, place.into()));
    }
}

/// The way to wire an input without dragging.
fn feed_menu(ui: &mut Ui, diagram: Diagram<'_>, input: Port, scene: &mut Scene<'_>) {
    let Diagram { project, chain, .. } = diagram;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let reason = match chain.feed(input) {
        Feed::Output(_) => "It is fed because the names match. Rename one of the two",
        Feed::Input(_) => "No wire goes to it",
    };
    let disconnect = ui.add_enabled(wire_to(project, chain, input).is_some(), Button::new("Disconnect"));
    if disconnect.on_disabled_hover_text(reason).clicked() {
        diagram.disconnect(input, scene);
    }
    layout::menu_heading(ui, &format!("Feed {} from", name::excerpt(&chain.input(input).name)));
    let outputs: Vec<Port> = chain.output_ports().filter(|from| from.member != input.member).collect();
    if outputs.is_empty() {
        ui.label(RichText::new("No other system has an output").weak());
    }
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for from in outputs {
            let is_current = chain.feed(input) == Feed::Output(from);
            if ui.selectable_label(is_current, chain.address(Side::Output, from).to_string()).clicked() && !is_current {
                diagram.connect(from, input, scene);
            }
        }
    });
}
