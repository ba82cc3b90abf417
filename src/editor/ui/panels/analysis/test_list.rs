//! The one list of a design's tests: its requirements and its pins.

use egui::{Color32, Frame, Label, Rect, Response, RichText, Role, Sense, Ui, UiBuilder, vec2};
use fuzzyforge::internal::model::{Edit, Place, Requirement, System};
use fuzzyforge::internal::proof::{Judgement, Verdict, every_requirement, rule_name};

use super::{pins, requirement_form};
use crate::editor::ui::action::Action;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{RADIUS, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Icon, Named, icon_button, icon_toggle, labelled_button, layout};

const MAX_LISTED: usize = 200;

/// The requirement that is picked out, whose region the plot shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Picked {
    pub index: usize,
    /// Whether the requirement's form is open.
    pub is_edited: bool,
}

pub fn show(ui: &mut Ui, picked: &mut Option<Picked>, sought: &mut Option<usize>, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    ui.horizontal_wrapped(|ui| {
        scene.command(ui, Command::AddRequirement, |ui| labelled_button(ui, Icon::Add, "Requirement"));
        scene.command(ui, Command::Pin, |ui| labelled_button(ui, Icon::Pin, "Pin"));
    });
    if system.pins.is_empty() && every_requirement(document.chain()).next().is_none() {
        layout::hint(
            ui,
            "A requirement is proved for every point of a region, or shown to fail. Drag a region on the plot to make one.",
        );
        layout::hint(ui, "A pin holds the probe's inputs and the outputs that you expect there.");
        layout::hint(ui, "Both turn red when an edit breaks them, and fail the check command. The tuner keeps them.");
    } else if document.chain().has_controller() {
        layout::hint(ui, "Tests are of the fuzzy part, without the controller");
    }
    document.verdicts().crash().into_iter().for_each(|crash| layout::crash_banner(ui, crash));
    for (index, requirement) in system.requirements.iter().enumerate().take(MAX_LISTED) {
        let judgement = document.judgement(index);
        let is_broken = judgement.is_some_and(is_failing);
        let is_picked = picked.is_some_and(|it| it.index == index);
        let rect = card(ui, ("requirement", index), is_broken, is_picked, |ui| {
            contents(ui, index, requirement, picked, scene)
        });
        if *sought == Some(index) {
            bring_into_view(ui, rect);
        }
    }
    // The cards grow as their verdicts come in, which can push the sought one out of view again.
    sought.take_if(|_| !document.verdicts().judgements(&document.version()).is_empty());
    // The newest pin is first, since that is the one to fill in.
    for (index, pin) in system.pins.iter().enumerate().rev().take(MAX_LISTED) {
        let is_broken = document.broken_pins().iter().any(|fault| fault.place == Place::Pin(index));
        let rect = card(ui, ("pin", index), is_broken, false, |ui| pins::card(ui, scene, index, pin, is_broken));
        if scene.requests.contains(&ViewRequest::ShowPin(index)) {
            bring_into_view(ui, rect);
        }
    }
    of_members(ui, scene);
}

/// The requirements that a project's systems have of their own. Each is edited in its system, where a click leads.
fn of_members(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (document, mut next) = (scene.document, scene.document.system().requirements.len());
    for (at, member) in document.chain().members().iter().enumerate().filter(|_| !document.is_system()) {
        if !member.system.requirements.is_empty() {
            layout::menu_heading(ui, &format!("In {}", member.name));
        }
        for (index, requirement) in member.system.requirements.iter().enumerate().take(MAX_LISTED.saturating_sub(next))
        {
            let judgement = document.judgement(next + index);
            card(ui, ("requirement", next + index), judgement.is_some_and(is_failing), false, |ui| {
                ui.horizontal(|ui| verdict(ui, index, judgement));
                if link(ui, requirement, &member.system, true).on_hover_text(format!("Go to {}", member.name)).clicked()
                {
                    scene.out.reveal(Place::Member(at, Box::new(Place::Requirement(index))));
                }
                if let Some(judgement) = judgement.filter(|it| !it.reason.is_empty()) {
                    layout::short_hint(ui, layout::sentence(&judgement.reason));
                }
            });
        }
        next += member.system.requirements.len();
    }
}

fn is_failing(judgement: &Judgement) -> bool {
    matches!(judgement.verdict, None | Some(Verdict::Broken(_)))
}

fn verdict(ui: &mut Ui, index: usize, judgement: Option<&Judgement>) {
    let Some(judgement) = judgement else { return drop(ui.weak("Proving…")) };
    let (icon, color) = mark(ui, judgement);
    icon.show(ui, vec2(14.0, 14.0), color);
    ui.colored_label(color, judgement.caption());
    layout::short_hint(ui, format!("no. {}", index + 1));
}

/// A requirement's sentence, and perhaps its note, as one thing to click.
fn link(ui: &mut Ui, requirement: &Requirement, system: &System, shows_note: bool) -> Response {
    let sentence = requirement.sentence(system);
    let words = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        ui.set_width(ui.available_width());
        ui.style_mut().interaction.selectable_labels = false;
        ui.add(Label::new(&sentence).wrap());
        if shows_note && !requirement.note.trim().is_empty() {
            layout::hint(ui, requirement.note.trim());
        }
    });
    words.response.named(Role::Link, &format!("Go to: {sentence}")).on_hover_cursor(egui::CursorIcon::PointingHand)
}

fn card(ui: &mut Ui, salt: (&str, usize), is_broken: bool, is_picked: bool, contents: impl FnOnce(&mut Ui)) -> Rect {
    let colors = colors(ui);
    let edge = [(is_broken, colors.error), (is_picked, colors.accent)].into_iter().find(|(holds, _)| *holds);
    let frame = Frame::NONE.fill(colors.card).stroke((1.0, edge.map_or(colors.border, |(_, color)| color)));
    frame.corner_radius(RADIUS).inner_margin(6).show(ui, |ui| ui.push_id(salt, contents)).response.rect
}

/// Scrolls to a card or, if it is too tall for that, to its top.
fn bring_into_view(ui: &Ui, card: Rect) {
    let top = card.with_max_y(card.bottom().min(card.top() + ui.clip_rect().height() - 16.0));
    ui.scroll_to_rect_animation(top, None, egui::style::ScrollAnimation::none());
}

fn mark(ui: &Ui, judgement: &Judgement) -> (Icon, Color32) {
    match judgement.verdict {
        Some(Verdict::Proved) => (Icon::Check, colors(ui).good),
        Some(Verdict::Undecided(_)) => (Icon::Warning, colors(ui).warning),
        Some(Verdict::Broken(_)) | None => (Icon::Error, colors(ui).error),
    }
}

fn contents(ui: &mut Ui, index: usize, requirement: &Requirement, picked: &mut Option<Picked>, scene: &mut Scene<'_>) {
    let (document, name) = (scene.document, format!("requirement {}", index + 1));
    let (judgement, is_edited) = (document.judgement(index), *picked == Some(Picked { index, is_edited: true }));
    let mut is_stopped = false;
    layout::sides(
        ui,
        |ui| {
            verdict(ui, index, judgement);
            is_stopped = judgement.is_none() && document.verdicts().is_proving() && ui.small_button("Stop").clicked();
        },
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, Icon::Delete, &format!("Delete {name}")).clicked() {
                scene.out.edit(format!("Delete {name}"), Edit::RemoveRequirement(index));
                *picked = None;
            }
            if icon_toggle(ui, Icon::Edit, &format!("Edit {name}"), is_edited).clicked() {
                *picked = Some(Picked { index, is_edited: false });
                if !is_edited {
                    scene.out.request(ViewRequest::ShowRequirement { index, is_edited: true });
                }
            }
        },
    );
    if is_stopped {
        scene.out.push(Action::StopProving(document.id));
    }

    let hint =
        if judgement.and_then(Judgement::witness).is_some() { "Probe the worst point" } else { "Show the region" };
    if link(ui, requirement, document.system(), !is_edited).on_hover_text(hint).clicked() {
        scene.out.reveal(Place::Requirement(index));
    }
    // The form comes before the reason, so that its fields stay where they are as the verdict changes.
    if is_edited {
        requirement_form::show(ui, index, requirement, scene);
    }
    match judgement {
        // What a proof leaves out is often the same on every card, so only the picked one gives it in full.
        Some(Judgement { verdict: Some(Verdict::Proved), reason, .. }) if picked.is_none_or(|it| it.index != index) => {
            (!reason.is_empty()).then(|| layout::short_hint(ui, layout::sentence(reason)));
        }
        Some(judgement) => reason(ui, index, judgement, scene),
        None => {}
    }
}

/// Why a requirement is not proved, with the rules to blame.
fn reason(ui: &mut Ui, index: usize, judgement: &Judgement, scene: &mut Scene<'_>) {
    let is_proved = judgement.verdict == Some(Verdict::Proved);
    let (chain, color) = (scene.document.chain(), if is_proved { colors(ui).weak } else { mark(ui, judgement).1 });
    if !judgement.reason.is_empty() {
        let words = RichText::new(layout::sentence(&judgement.reason)).small().color(color);
        let against = judgement.witness().and_then(|witness| witness.against.as_ref());
        ui.add(Label::new(words).wrap());
        if let Some(point) = against.filter(|_| ui.small_button("Probe after the rise").clicked()) {
            scene.out.reveal(Place::Point(point.clone()));
            scene.out.request(ViewRequest::ShowRequirement { index, is_edited: false });
        }
    }
    for culprit in &judgement.culprits {
        let system = chain.members().get(culprit.member).map(|member| &member.system);
        let Some((system, rule)) = system.and_then(|it| Some((it, it.rules.get(culprit.rule)?))) else { continue };
        let (name, strength) = (layout::sentence(&rule_name(chain, culprit)), culprit.strength);
        let title = match culprit.later_strength {
            Some(later) => format!("{name} goes from {strength:.2} to {later:.2}"),
            None => format!("{name} fires at {strength:.2}"),
        };
        if ui.link(RichText::new(title).small()).on_hover_text("Go to the rule").clicked() {
            scene.out.reveal(culprit.place(chain));
        }
        layout::hint(ui, system.message_as_typed(rule.text()));
    }
}
