//! The user's own game as a preview: the live link's switch, its agents and their timelines.

mod agents;
mod timeline;

use egui::{Align, Button, Label, Layout, Popup, Rect, RichText, Ui, vec2};
use fuzzyforge::internal::link::CLIENTS;
use fuzzyforge::internal::model::{Severity, name, number};

use crate::editor::session::Session;
use crate::editor::session::document::Document;
use crate::editor::session::live_link::{LinkAction, LiveLink, REFRESH};
use crate::editor::session::review::Review;
use crate::editor::session::storage::{Payload, Purpose};
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, Number, hinted_icon_button, icon_button, icon_toggle, layout, primary_button};

/// The most warnings that are shown. More would leave the timeline no room.
const MAX_WARNINGS: usize = 2;

/// The controls at the right of the preview's header, from right to left.
pub fn header(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let (link, quiet) = (session.live_link(), |caption| Button::new(caption).frame_when_inactive(false));
    let switch = link.address().map(|_| "Turn off").or(link.subject.as_ref().map(|_| "Turn on"));
    if switch.is_some_and(|caption| ui.add(quiet(caption)).clicked()) {
        out.command(Command::ToggleLink);
    }
    let clients =
        ui.add(quiet("Clients")).on_hover_text("A file for your game, which asks here or else runs the exported code");
    Popup::menu(&clients).show(|ui| {
        layout::menu_heading(ui, "Save a client for your game");
        for client in &CLIENTS {
            if ui.button(client.caption).clicked() {
                let payload = Payload::new(client.stem.into(), client.extension, |_, _| Ok(client.text.into()));
                out.push(UiAction::Pick(Purpose::Export(payload)));
            }
        }
    });
}

pub fn body(ui: &mut Ui, rect: Rect, session: &Session, out: &mut Outbox) {
    let (link, workspace) = (session.live_link(), session.workspace());
    let ui = &mut layout::child(ui, rect, "game");
    let subject = link.subject.and_then(|id| workspace.get(id));
    if let Some(fault) = link.failure.as_ref().or(link.status.fault.as_ref()) {
        let severity = if link.failure.is_some() { Severity::Error } else { Severity::Warning };
        layout::banner(ui, severity, &layout::sentence(fault), |_| {});
    } else if let Some(subject) = subject.filter(|it| link.is_behind(it)) {
        let message = format!("{} has errors, so the game gets its last sound version", subject.name());
        layout::banner(ui, Severity::Warning, &message, |_| {});
    }
    let Some((subject, review)) = subject.zip(link.review(workspace)) else { return waiting(ui, session, out) };
    warnings(ui, &review.warnings);
    let room = ui.available_rect_before_wrap();
    let (main, bar) = layout::split_down(room, room.height() - theme::ROW - 4.0 - layout::GAP);
    let (list, strips) = layout::split(main, (main.width() * 0.26).clamp(120.0, 190.0));
    agents::show(&mut layout::child(ui, list, "agents"), subject, review, out);
    timeline::show(&mut layout::child(ui, strips, "timeline"), link, review, out);
    layout::child(ui, bar, "transport").horizontal(|ui| transport(ui, session, subject, review, out));
}

/// What is wrong with the inputs that the game sends. The pointer brings up all that do not fit.
fn warnings(ui: &mut Ui, warnings: &[String]) {
    let (shown, rest) = warnings.split_at(warnings.len().min(MAX_WARNINGS));
    if !shown.is_empty() {
        layout::banner(ui, Severity::Warning, &shown.join("\n"), |ui| {
            if !rest.is_empty() {
                layout::hint(ui, format!("And {} more", rest.len())).on_hover_text(rest.join("\n"));
            }
        });
    }
}

fn waiting(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let link = session.live_link();
    let Some(address) = link.address() else {
        let advice = "Your running game asks the editor for each answer, so an edit shows in it at once. \
                      Only programs on this computer can connect.";
        return layout::empty(ui, "Preview in your own game", advice, |ui| {
            ui.allocate_ui_with_layout(vec2(220.0, theme::ROW), Layout::left_to_right(Align::Center), |ui| {
                if primary_button(ui, "Turn on the link").clicked() {
                    out.command(Command::ToggleLink);
                }
                layout::hint(ui, "Port");
                if let Some(port) =
                    Number::whole("Port", session.settings.link_port.into(), 0..=65535).width(56.0).show(ui)
                {
                    out.push(UiAction::LinkPort(port.value as u16));
                }
            });
        });
    };
    let title = if link.status.clients.is_empty() {
        format!("Waiting for a game on {address}")
    } else {
        "Connected, and waiting for a request".into()
    };
    let system = session.workspace().active().map(Document::name).unwrap_or_default();
    let advice = format!(
        "Export {system} as code, put it in your game with a client, and call the client with the name {}.",
        name::quoted(&system)
    );
    layout::empty(ui, &title, &advice, |ui| {
        if ui.button("Export the code…").clicked() {
            out.command(Command::Export);
        }
    });
}

fn transport(ui: &mut Ui, session: &Session, subject: &Document, review: &Review, out: &mut Outbox) {
    let (link, workspace) = (session.live_link(), session.workspace());
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut act = |clicked: bool, action| clicked.then(|| out.push(Action::Link(action)));
    let (icon, caption) =
        if link.is_paused { (Icon::Play, "Back to the present") } else { (Icon::Pause, "Pause the timeline") };
    act(hinted_icon_button(ui, icon, caption, "the game is answered either way").clicked(), LinkAction::PauseOrResume);
    let can_follow = workspace.active().is_some_and(|active| link.is_about(active, workspace));
    let follows = can_follow && link.probe_follows;
    let toggle = ui.add_enabled_ui(can_follow, |ui| icon_toggle(ui, Icon::Probe, "Follow in the probe", follows)).inner;
    let toggle = toggle.on_disabled_hover_text(format!("Select {} first", subject.name()));
    act(toggle.clicked(), LinkAction::ProbeFollows(!follows));
    if let Some((_, moment)) = link.moment(review) {
        ui.add_sized(
            [84.0, theme::ROW],
            Label::new(RichText::new(format!("{} s", number::fixed(moment.time, 2))).font(theme::SMALL_NUMBER)),
        );
    }
    let mut saves = false;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        act(icon_button(ui, Icon::Delete, "Clear the recording").clicked(), LinkAction::Clear);
        saves = icon_button(ui, Icon::Export, "Save the recording as CSV…").clicked();
        let moments =
            if review.is_cut_short { "the latest " } else { "" }.to_owned() + &name::count(review.moments, "moment");
        if review.differing == 0 {
            layout::short_hint(ui, layout::sentence(&moments));
        } else {
            let words = RichText::new(format!("{} of {moments} would now differ", review.differing))
                .small()
                .color(colors(ui).warning);
            let button = ui.add(Button::new(words).frame_when_inactive(false).truncate());
            act(button.on_hover_text("Go to this agent's next one").clicked(), LinkAction::NextDifference);
        }
    });
    if saves {
        let (snapshot, name) = (link.snapshot.clone(), subject.name());
        let stem = format!("{name}-recording");
        let payload = Payload::new(stem, "csv", move |_, _| snapshot.to_csv(&name).map_err(|error| error.to_string()));
        out.push(UiAction::Pick(Purpose::Export(payload)));
    }
}

/// The status bar's words for the live link while it is on, and a line for each client.
pub fn status(ui: &Ui, link: &LiveLink) -> Option<(String, String)> {
    let (address, clients) = (link.address()?, &link.status.clients);
    if link.has_news() {
        ui.request_repaint_after(REFRESH);
    }
    let lines =
        clients.iter().map(|(client, requests)| format!("\n{client} has made {}", name::count(*requests, "request")));
    let words = if clients.is_empty() {
        "Link on".into()
    } else {
        format!("Link on · {}", name::count(clients.len(), "client"))
    };
    Some((words, format!("Listening on {address}{}", lines.collect::<String>())))
}
