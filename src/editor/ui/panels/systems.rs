//! The open systems and projects, with a thumbnail for each variable.

use egui::{Align2, Frame, Margin, Panel, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2};
use fuzzyforge::internal::model::{Place, Severity, Side, Variable, VariableId};

use super::starts;
use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, Origin, Revision};
use crate::editor::session::settings::Tab;
use crate::editor::session::storage::Then;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Axes, Icon, Named, curves, dropdown, icon_button, layout};

/// With more variables than this in all, only the active system lists its own unless it is asked.
const MAX_UNFOLDED: usize = 14;

/// A drop-down that stands in for the list while that is hidden.
pub fn switcher(ui: &mut Ui, workspace: &Workspace, out: &mut Outbox) {
    let Some(active) = workspace.active() else { return };
    let name = |document: &Document| document.name() + if document.is_modified() { " •" } else { "" };
    dropdown(ui, "Open systems", name(active), None, |ui| {
        for (document, is_member) in workspace.listed() {
            let caption = if is_member { "   " } else { "" }.to_owned() + &name(document);
            if ui.selectable_label(document.id == active.id, caption).clicked() {
                out.push(Action::Select(document.id, Place::System));
            }
        }
    });
}

pub fn show(ui: &mut Ui, workspace: &Workspace, tab: Tab, out: &mut Outbox) {
    if starts::are_wanted(workspace) {
        Panel::bottom("starts").frame(Frame::NONE.inner_margin(6)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            Frame::NONE.inner_margin(Margin::symmetric(8, 3)).show(ui, |ui| layout::hint(ui, "Start your own"));
            starts::show(ui, out);
            ui.separator();
            starts::examples(ui, out);
        });
    }
    Frame::NONE.inner_margin(Margin { left: 12, right: 6, top: 4, bottom: 0 }).show(ui, |ui| {
        layout::heading(ui, "Systems", |ui| {
            if icon_button(ui, Icon::Add, Command::New.caption()).clicked() {
                out.command(Command::New);
            }
        });
    });
    let (key, now) = (ui.scope_id().with("active"), workspace.active().map(|document| document.id));
    let newly_active = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(key), now)) != now;
    let systems = workspace.documents().iter().filter(|document| document.is_system());
    let is_crowded = systems.map(|document| document.system().variables().count()).sum::<usize>() > MAX_UNFOLDED;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::NONE.inner_margin(Margin::symmetric(6, 0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (document, is_member) in workspace.listed() {
                let active = workspace.active().is_some_and(|active| active.id == document.id);
                let indent = Frame::NONE.inner_margin(Margin { left: if is_member { 8 } else { 0 }, ..Margin::ZERO });
                let entry = indent
                    .show(ui, |ui| ui.push_id(document.id, |ui| system(ui, document, active, is_crowded, tab, out)))
                    .response;
                if is_member {
                    ui.painter().vline(entry.rect.left() + 4.0, entry.rect.expand(4.5).y_range(), colors(ui).outline());
                }
                if active && newly_active {
                    ui.scroll_to_rect(entry.rect.with_max_y(entry.rect.bottom().min(entry.rect.top() + 200.0)), None);
                }
                ui.add_space(if entry.rect.height() > 2.0 * ROW { 8.0 } else { 2.0 });
            }
        });
    });
}

fn system(ui: &mut Ui, document: &Document, active: bool, is_crowded: bool, tab: Tab, out: &mut Outbox) {
    let (colors, name) = (colors(ui), document.name());
    let folded_id = ui.scope_id().with("folded");
    let folded = ui.data(|data| data.get_temp(folded_id)).unwrap_or(is_crowded && !active);

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 2.0), Sense::click());
    let hovered = ui.rect_contains_pointer(rect);
    layout::highlight(ui, rect, &response, false);
    if active {
        ui.painter().rect_filled(rect, theme::RADIUS, colors.control);
    }
    let mut button = |left: f32, icon, name: String| {
        let rect = Rect::from_min_size(pos2(left, rect.top() + 1.0), vec2(ROW, ROW));
        icon_button(&mut ui.new_child(UiBuilder::new().max_rect(rect)), icon, &name).clicked()
    };
    let fold = if folded { Icon::Right } else { Icon::Down };
    let toggled = document.is_system() && button(rect.left(), fold, format!("Show or hide the variables of {name}"));
    if hovered && button(rect.right() - ROW, Icon::Close, format!("Close {name}")) {
        out.push(Action::Proceed(Then::Close(document.id)));
    }
    if toggled {
        ui.data_mut(|data| data.insert_temp(folded_id, !folded));
    }

    let faulty = document
        .chain()
        .is_partial()
        .then_some(Severity::Error)
        .or(document.conflict.as_ref().map(|_| Severity::Warning));
    let color = if active { colors.strong } else { colors.text };
    let at = rect.left_center() + vec2(ROW, 0.0);
    if !document.is_system() {
        Icon::Project.paint(ui.painter(), at - vec2(ROW / 2.0, 0.0), colors.weak);
    }
    let text = layout::text(
        ui.painter(),
        at,
        Align2::LEFT_CENTER,
        &name,
        theme::BODY,
        color,
        rect.width() - ROW - if hovered || faulty.is_some() { ROW + 12.0 } else { 14.0 },
    );
    if document.is_modified() {
        ui.painter().circle_filled(text.right_center() + vec2(7.0, 0.0), 3.0, colors.accent);
    }
    if let Some(severity) = faulty.filter(|_| !hovered) {
        Icon::of(severity).paint(ui.painter(), rect.right_center() - vec2(ROW / 2.0, 0.0), colors.severity(severity));
    }
    let noun = document.content(Revision::Present).noun();
    let origin = match document.origin() {
        Origin::New(_) => "Not saved yet".into(),
        Origin::Preset(_) => format!("A copy of a built-in {noun}"),
        Origin::File(path) => path.display().to_string(),
        Origin::Imported(path, _) => format!("Imported from {}", path.display()),
    };
    let state = if document.is_modified() { ", with unsaved changes" } else { "" };
    if response
        .named(Role::Button, &format!("{} {name}{state}", layout::sentence(noun)))
        .on_hover_text(format!("{name}\n{origin}{state}"))
        .clicked()
    {
        out.push(Action::Select(document.id, Place::System));
    }

    for (id, each) in document.system().variables().filter(|_| !folded && document.is_system()) {
        let response = variable(ui, id, each, active && document.selection.variable == Some(id));
        if response.named(Role::Button, &format!("{} of {name}", each.name)).clicked() {
            out.push(Action::Select(document.id, Place::Variable(id)));
            if !matches!(tab, Tab::Overview | Tab::Variables) {
                out.command(Command::ShowSets);
            }
        }
    }
}

fn variable(ui: &mut Ui, id: VariableId, variable: &Variable, selected: bool) -> egui::Response {
    let colors = colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    layout::highlight(ui, rect, &response, selected);
    let side = if id.side == Side::Input { "in" } else { "out" };
    ui.painter().text(rect.left_center() + vec2(12.0, 0.0), Align2::CENTER_CENTER, side, theme::TINY, colors.weak);
    // The name matters more than the picture, which narrows for it and then goes.
    let spare = rect.width() - ROW - 14.0 - layout::short_name(ui.painter(), variable.title(), theme::SMALL).size().x;
    let width = Some((rect.width() - 146.0).clamp(28.0, 80.0).min(spare)).filter(|&width| width >= 24.0).unwrap_or(0.0);
    let thumbnail = Rect::from_min_max(pos2(rect.right() - width - 5.0, rect.top() + 5.0), rect.max - vec2(5.0, 5.0));
    if width > 0.0 {
        curves::paint_thumbnail(ui, &Axes::degrees(thumbnail, variable.range), variable);
    }
    let color = if selected { colors.strong } else { colors.text };
    let (at, room) = (rect.left_center() + vec2(ROW + 2.0, 0.0), thumbnail.left() - rect.left() - ROW - 6.0);
    layout::text(ui.painter(), at, Align2::LEFT_CENTER, variable.title(), theme::SMALL, color, room);
    if spare < 0.0 { response.on_hover_text(variable.title()) } else { response }
}
