//! The line that says whose inputs the probe shows: a run's, the game's or its own sliders'.

use egui::{Label, RichText, Ui};
use fuzzyforge::internal::model::number;
use fuzzyforge::internal::sim::Pace;

use crate::editor::session::Session;
use crate::editor::session::document::Document;
use crate::editor::session::live_link::LinkAction;
use crate::editor::session::preview::{Preview, PreviewAction, RunProbe};
use crate::editor::session::probing::ProbeAction;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::layout;

/// Says whose inputs the probe shows, unless there is no moment on show that it could be taken for.
pub fn show(ui: &mut Ui, session: &Session, document: &Document, out: &mut Outbox) {
    if session.settings.shows_game {
        game(ui, session, document, out);
    } else if session.has_world() {
        run(ui, session.preview(), document, out);
    }
    let is_led = match session.settings.shows_game {
        true => session.live_link().probe_follows && session.live_link().is_about(document, session.workspace()),
        false => matches!(session.preview().probe(document), Some(RunProbe::Follows(_))),
    };
    let remembers = document.probe.update().is_some_and(|update| update.state != document.design().state());
    if remembers && !is_led {
        advice(ui, "With the memory of a moment", |ui| {
            if ui.button("Forget").on_hover_text("Show the first update of a fresh state").clicked() {
                out.push(Action::Probe(document.id, ProbeAction::Forget));
            }
        });
    }
}

fn run(ui: &mut Ui, preview: &Preview, document: &Document, out: &mut Outbox) {
    let has_started = preview.runs.position() > 0;
    match preview.probe(document) {
        Some(RunProbe::Follows(step)) => {
            let words = match preview.ran_another_version(document) {
                true if preview.is_tuned => "Untuned, at",
                true => "Edited since",
                false if step < preview.runs.position() => "Last asked at",
                false => "The run at",
            };
            following(ui, format!("{words} {}", preview.describe(step)), "run", out);
        }
        Some(RunProbe::Apart) if has_started => {
            apart(ui, "run", Action::Preview(preview.kind, PreviewAction::ProbeFollows(true)), out);
        }
        // The line comes and goes with the pointer, so its room is kept for it.
        Some(RunProbe::Apart) if preview.pace() == Pace::Whole => {
            advice(ui, "Point at the response to probe it", |_| {})
        }
        Some(RunProbe::Unable(reason)) if has_started => advice(ui, reason, |_| {}),
        _ => {}
    }
}

fn game(ui: &mut Ui, session: &Session, document: &Document, out: &mut Outbox) {
    let (link, workspace) = (session.live_link(), session.workspace());
    let Some(review) = link.review(workspace).filter(|_| link.is_about(document, workspace)) else { return };
    let Some((_, moment)) = link.moment(review) else { return };
    if link.probe_follows {
        let agent = Some(review.timeline.agent.as_str()).filter(|name| !name.is_empty()).unwrap_or("The game");
        following(ui, format!("{agent} at {} s", number::fixed(moment.time, 2)), "game", out);
    } else {
        apart(ui, "game", Action::Link(LinkAction::ProbeFollows(true)), out);
    }
}

fn following(ui: &mut Ui, words: String, whose: &str, out: &mut Outbox) {
    let label = Label::new(RichText::new(words).small().color(colors(ui).accent)).truncate();
    let tip = format!("These are the {whose}'s inputs, worked through the system as it is now");
    let button = |ui: &mut Ui| {
        if ui.button("Copy to sliders").clicked() {
            out.push(Action::KeepProbe);
        }
    };
    layout::sides(ui, |ui| drop(ui.add(label).on_hover_text(tip)), button);
}

fn apart(ui: &mut Ui, whose: &str, follow: Action, out: &mut Outbox) {
    advice(ui, &format!("Not the {whose}'s inputs"), |ui| {
        if ui.button("Follow").accessible_name(format!("Follow the {whose}")).clicked() {
            out.push(follow);
        }
    });
}

fn advice(ui: &mut Ui, words: &str, button: impl FnOnce(&mut Ui)) {
    layout::sides(ui, |ui| layout::short_hint(ui, words), button);
}
