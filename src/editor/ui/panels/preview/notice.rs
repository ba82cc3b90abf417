//! A line above the world that says when edits cannot show in it, with the button that cures that.

use egui::{Frame, Label, Margin, Rect, RichText, Ui, vec2};
use fuzzyforge::internal::model::{Severity, name};
use fuzzyforge::internal::project::Source;

use crate::editor::session::document::{Origin, ScenarioEdit};
use crate::editor::ui::action::Action;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Icon, layout};
use crate::editor::ui::worlds::WorldScene;

const HEIGHT: f32 = ROW + 6.0;

enum Cure {
    /// Gives this system or project its roles, and selects it.
    Run(Source),
    /// Gives the constant with this key its default.
    Restore(&'static str),
    /// Offers to move the scenario's gains into its design.
    MoveGains,
}

/// Draws the notice, if there is one, at the top of `rect`, and returns the rest.
pub fn show(ui: &mut Ui, rect: Rect, scene: &mut WorldScene<'_>) -> Rect {
    let Some((message, cure)) = hindrance(scene) else { return rect };
    // An example that runs no system is meant so, and is no fault until the user has work that it leaves out.
    let is_example =
        scene.workspace.active().is_some_and(|it| matches!(it.origin(), Origin::Preset(_)) && !it.is_modified());
    let severity =
        if is_example && scene.preview.switch_that_is_off().is_some() { Severity::Note } else { Severity::Warning };
    let (color, fill) = colors(ui).tint(severity);
    let frame = Frame::NONE.fill(fill).corner_radius(RADIUS).inner_margin(Margin { left: 8, ..Margin::same(3) });
    frame.show(&mut layout::child(ui, rect.with_max_y(rect.top() + HEIGHT), "notice"), |ui| {
        let words = |ui: &mut Ui| {
            Icon::of(severity).show(ui, vec2(14.0, 15.0), color);
            ui.add(Label::new(RichText::new(layout::sentence(&message)).small().color(colors(ui).text)).truncate());
        };
        layout::sides(ui, words, |ui| cure.into_iter().for_each(|cure| button(ui, cure, scene)));
    });
    rect.with_min_y(rect.top() + HEIGHT + 6.0)
}

/// What keeps the selected system, or else any, from having the effect that it will have when it ships.
fn hindrance(scene: &WorldScene<'_>) -> Option<(String, Option<Cure>)> {
    let (preview, active) = (scene.preview, scene.workspace.active());
    let left_out = active.filter(|it| preview.part_of(it).is_none() && preview.could_run(it, scene.workspace));
    let own_role = active.and_then(|it| preview.part_of(it));
    if let Some(switch) = preview.switch_that_is_off() {
        let system = left_out.map(|it| it.source().clone()).or_else(|| preview.holder(own_role.unwrap_or(0)))?;
        let switch = own_role.and_then(|role| preview.switch_of(role)).unwrap_or(switch);
        return Some((format!("{}, so no fuzzy system runs here", switch.otherwise), Some(Cure::Run(system))));
    }
    if let Some((role, switch)) = own_role.and_then(|role| Some((role, preview.switch_of(role)?))) {
        let system = preview.holder(role)?;
        return Some((
            format!("{}, so {} does not run here", switch.otherwise, system.name()),
            Some(Cure::Run(system)),
        ));
    }
    if let Some(document) = left_out {
        let message = format!("Edits to {} do not show here, since this scenario runs another system", document.name());
        return Some((message, Some(Cure::Run(document.source().clone()))));
    }
    let has_gains = preview.outside_gains.as_ref().is_some_and(|outside| !outside.gains.is_empty());
    if let Some(design) = preview.taker_of_gains(scene.workspace).filter(|_| has_gains) {
        let message = format!("The gains are in this scenario, so an export of {} leaves them out", design.name());
        return Some((message, (!preview.is_tuned).then_some(Cure::MoveGains)));
    }
    if let Some(departure) = preview.departures.first() {
        return Some((departure.clone(), None));
    }
    if let Some(rival) = preview.comparison.as_ref().and_then(|it| it.rival.as_ref()) {
        let fault = rival.setup.as_ref().err().or(preview.runs.compared.faults.first().map(|it| &it.message));
        let fault = fault.filter(|_| preview.runs.edited.faults.is_empty());
        let fault = fault.map(|fault| format!("{} cannot be compared: {fault}", rival.name));
        if let Some(message) = fault.or_else(|| rival.setup.as_ref().ok()?.departures().into_iter().next()) {
            return Some((message, None));
        }
    }
    let mut roles =
        own_role.into_iter().chain(0..preview.roles().len()).filter(|&role| preview.switch_of(role).is_none());
    let world = preview.setup.constants.world();
    let (system, idleness) = roles.find_map(|role| {
        let idleness = world.idleness(role, &preview.setup)?;
        let main = preview.roles()[role].main.and_then(|id| scene.workspace.get(id));
        // Nobody edits a system that is not open, so it is named only if a constant is to blame.
        let closed = || Some(preview.holder(role).filter(|_| idleness.constant.is_some())?.name());
        Some((main.map(|it| it.name()).or_else(closed)?, idleness))
    })?;
    Some((format!("{}, so edits to {system} have no effect", idleness.cause), idleness.constant.map(Cure::Restore)))
}

fn button(ui: &mut Ui, cure: Cure, scene: &mut WorldScene<'_>) {
    match cure {
        Cure::Run(system) => {
            if ui.button(format!("Run {}", name::excerpt(&system.name()))).clicked() {
                scene.out.push(Action::GiveRoles(scene.preview.kind, system.clone()));
                scene.out.push(Action::Open(system));
            }
        }
        Cure::MoveGains => {
            if ui.button("Move them…").accessible_name("Move the gains into the design").clicked() {
                scene.out.command(Command::MoveGains);
            }
        }
        Cure::Restore(key) => {
            let Some(constant) = scene.preview.setup.spec().constants.iter().find(|it| it.key == key) else { return };
            let value = constant.domain.write(constant.default);
            let caption = format!("Set {} to {value}", key.replace('_', " "));
            if ui.button(&caption).clicked() {
                scene.edit(caption, ScenarioEdit::Constant(key.into(), value), None);
            }
        }
    }
}
